"""The audit's checks of one case."""

import re
from collections.abc import Collection, Iterator
from typing import Literal, get_args

from convert.auditing.findings import Finding, Severity
from convert.case import Case
from convert.context.clarity import dangling_words, rival_values
from convert.diagnoses.naming import leaking_fact, names_diagnosis
from convert.questions.figures import cites_missing_figure
from convert.questions.finding import find_question
from convert.sources.ids import letters_and_digits
from convert.verification.cases import case_faults
from convert.verification.pairing import FaultKind
from convert.verification.record import RecordCheck

ErrorCheck = Literal[
    FaultKind, "empty_case", "key_mismatch", "bad_span", "judge_unsupported_fact", "judge_uncovered_text"
]
WarningCheck = Literal[
    "compound_fact",
    "unclear_fact",
    "ambiguous_values",
    "data_in_question",
    "answer_leak",
    "opening_unsupported",
    "missing_figure",
    "judge_opening_leak",
    "judge_unclear_fact",
    "judge_leak",
    "judge_hidden_evidence",
    "judge_bad_opening",
    "judge_unreachable",
]
# The checks of a case, which a correction may waive.
CHECKS: tuple[str, ...] = (*get_args(ErrorCheck), *get_args(WarningCheck))

_SINGLE_THINGS = re.compile(r"\([^()]{0,200}\)|“[^“”]{0,400}”|\"[^\"]{0,400}\"|\bbetween [^,;]{1,40}? and\b")
_JOINT = re.compile(r"; | (?:and|but) |, [^,]{1,60}, or ")


def finding(
    case: Case, check: ErrorCheck | WarningCheck, message: str, *, fact: str | None = None, source: str | None = None
) -> Finding:
    severity: Severity = "warning" if check in get_args(WarningCheck) else "error"
    return Finding(case.id, check, severity, message, case.place or case.split, fact, source)


def audit_case(case: Case) -> Iterator[Finding]:
    yield from _key_findings(case)
    if not any(letters_and_digits(fact.text) for fact in case.facts):
        yield finding(case, "empty_case", "The case has no facts, so there is nothing to ask about.")
    else:
        yield from _fact_findings(case)
        yield from _clarity_findings(case)
        yield from leak_findings(case)
    if _holds_case_data(case.question):
        message = "The question holds case data, which the doctor sees without asking."
        yield finding(case, "data_in_question", message, source=case.question[:600])
    if cites_missing_figure(case.vignette):
        yield finding(case, "missing_figure", "The text points at a figure that the case doesn't hold.")


def _fact_findings(case: Case) -> Iterator[Finding]:
    for fault in case_faults(case):
        if fault.statement is None:
            yield finding(case, fault.kind, f"N{fault.message[1:]}.", source=fault.source)
        else:
            text = case.facts[fault.statement].text
            yield finding(case, fault.kind, f"The fact {fault.message}.", fact=text, source=fault.source)
    opening = case.initial_presentation
    for fault in RecordCheck(case.vignette).summary_faults(opening) if opening not in case.vignette else ():
        yield finding(case, "opening_unsupported", f"The opening {fault.message}.", fact=opening, source=fault.source)
    for fact in case.facts:
        if any(not 0 <= span.start < span.end <= len(case.vignette) for span in fact.spans):
            yield finding(case, "bad_span", "The fact has a span that is not within the vignette.", fact=fact.text)
        if _JOINT.search(_SINGLE_THINGS.sub("", fact.text)):
            yield finding(case, "compound_fact", "The fact joins several things.", fact=fact.text)


def _clarity_findings(case: Case) -> Iterator[Finding]:
    for fact in case.known_facts:
        if words := dangling_words(fact, case.initial_presentation, case.patient.sex):
            yield finding(
                case, "unclear_fact", f'Read alone, the fact doesn\'t say what "{words}" means.', fact=fact.text
            )
    for one, other in rival_values(case.known_facts):
        yield finding(case, "ambiguous_values", f'Nothing tells the fact from "{one.text}"', fact=other.text)


def _key_findings(case: Case) -> Iterator[Finding]:
    texts = {option.key: option.text for option in case.options}
    if not texts or not case.answer:
        if texts and case.answer_key and case.answer_key not in texts:
            yield _unknown_key(case)
    elif not case.answer_key:
        if case.answer not in texts and not any(_names(case.answer, text, texts.values()) for text in texts.values()):
            yield finding(case, "key_mismatch", f'The answer "{case.answer}" is not among the options.')
    elif case.answer_key not in texts:
        yield _unknown_key(case)
    elif case.answer != case.answer_key and not _names(case.answer, keyed := texts[case.answer_key], texts.values()):
        message = f'The key {case.answer_key} names "{keyed}", but the answer is "{case.answer}".'
        yield finding(case, "key_mismatch", message)


def _unknown_key(case: Case) -> Finding:
    keys = ", ".join(option.key for option in case.options)
    return finding(case, "key_mismatch", f"The key {case.answer_key} is not among the options ({keys}).")


def _names(answer: str, option: str, options: Collection[str]) -> bool:
    # Options that differ only in signs, such as arrows, have the same letters.
    return answer == option if answer in options else letters_and_digits(answer) == letters_and_digits(option)


def leak_findings(case: Case) -> Iterator[Finding]:
    if names_diagnosis(case.initial_presentation, case.answer):
        yield finding(
            case, "answer_leak", f'The opening names the answer, "{case.answer}".', fact=case.initial_presentation
        )
    elif leak := leaking_fact(case):
        yield finding(case, "answer_leak", f'A fact names the diagnosis, "{case.answer}".', fact=leak.text)


def _holds_case_data(question: str) -> bool:
    parts = find_question(question)
    return len(parts.record) > (0 if parts.spans else 1)
