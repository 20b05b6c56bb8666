"""What `validate` checks in each row, and in a source as a whole."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from convert.auditing.findings import Finding, Severity, capitalised
from convert.case import Case, Rejected
from convert.diagnoses.naming import names_diagnosis

# UTF-8 that was read as Windows-1252 ("38Â°C"), or a character that an earlier program lost.
_GARBLED = re.compile("[ÂÃ][\u00a0-\u00bf]|â€|â‰|Î[¼±²]|\ufffd")
_PLACE = re.compile(r"(.+?(?:, (?:line|row|record) \d+|\.\w+)): (.*)", re.DOTALL)
_FEWEST_FOR_SKEW = 30
_SKEWED = 0.75


def rejection_finding(rejected: Rejected) -> Finding:
    """A broken row is an error. A sound one that makes no case, such as a textbook question, is not."""
    located = _PLACE.fullmatch(rejected.message)
    place, message = located.groups() if located else (None, rejected.message)
    severity: Severity = "error" if rejected.broken else "warning"
    return Finding(rejected.id, rejected.reason, severity, capitalised(message), place)


def case_findings(case: Case) -> Iterator[Finding]:
    """Of a case that converts."""
    for check, message in _faults(case):
        yield Finding(case.id, check, "warning", message, case.place)


def _faults(case: Case) -> Iterator[tuple[str, str]]:
    if case.answer is None:
        yield "no_answer", "The row has no answer, so the case cannot be scored."
    if "no_patient" in case.flags:
        yield "no_patient", "The row is not about a patient."
    if "missing_figure" in case.flags:
        yield "missing_figure", "The case needs a figure that it doesn't hold."
    if "leak_unchecked" in case.flags and case.report is None:
        yield "tells_ending", "The case goes on to its diagnosis, treatment or discharge. Pass --case-reports."
    if _states_answer(case):
        yield "answer_in_stem", f'The vignette names the answer, "{case.answer}".'
    if garbled := _GARBLED.search(" ".join([case.vignette, *(option.text for option in case.options)])):
        yield "garbled_text", f'"{garbled[0]}" comes from a wrong encoding. Try --encoding, or export the file again.'


def _states_answer(case: Case) -> bool:
    """A vignette that names other options too, as a list of drugs does, gives nothing away."""
    shown = [*(fact.text for fact in case.known_facts), case.question]

    def is_named(answer: str | None) -> bool:
        return any(names_diagnosis(text, answer) for text in shown)

    others = (option.text for option in case.options if option.key != case.answer_key)
    return is_named(case.answer) and ("answer_in_facts" in case.flags or not any(map(is_named, others)))


def option_findings(case: Case) -> Iterator[Finding]:
    """Letter case and signs count, since options such as "Aa" and "aa", or "+" and "-", differ in nothing else."""
    keys = defaultdict(list)
    for option in case.options:
        text = " ".join(option.text.split()).rstrip(".")
        keys[text.casefold() if len(text) > 4 else text].append(option.key)
    for same in keys.values():
        if len(same) > 1:
            both = ", so the answer has more than one key" if case.answer_key in same else ""
            message = f"Options {' and '.join(same)} have the same text{both}."
            yield Finding(case.id, "duplicate_options", "warning", message, case.place)


def skew_findings(keys: Counter[str]) -> Iterator[Finding]:
    for key, count in keys.most_common(1):
        if keys.total() >= _FEWEST_FOR_SKEW and count > _SKEWED * keys.total():
            message = f"{key} is the answer in {count:,} of {keys.total():,} rows. Shuffle the options."
            yield Finding("", "skewed_answers", "warning", message)
