"""Picks the sentences that tell how a report's patient was treated, and how things ended."""

import re
from collections.abc import Iterable, Iterator

from convert.case import Case, Fact
from convert.reports.acts import Telling, read_statement
from convert.reports.concision import decluttered
from convert.reports.filler import is_technique
from convert.reports.passages import passages
from convert.reports.role_cues import AFTERMATH, INTERVENTIONS, cues_in
from convert.text.durations import DAY_OR_LONGER
from convert.text.lexicon import cue_pattern
from convert.text.operations import names_operation
from convert.text.words import plain_words

_GIVES_TIME = re.compile(rf"\b{DAY_OR_LONGER}s?\b")
# No patient is kept at 95 °C, and little but a reagent is measured in microlitres.
_AT_THE_BENCH = re.compile(r"\b[5-9]\d ?°C|\d ?[μµ][Ll]\b")
_OF_THIS_PATIENT = re.compile(r"\d|\b(?:was|were|had|he|she|his|her|underwent|received)\b")


def treatment_and_outcome(case: Case) -> tuple[str, str]:
    care = _sentences(case, filter(_tells_treatment, case.facts))
    ending = _sentences(case, (fact for fact in case.facts if fact.section == "outcome"))
    findings = [text for text in care if _is_only_finding(read_statement(text))]
    given = [text for text in care if text not in findings]
    treatment = list(_without_steps(given)) or given
    # A later finding in the midst of a treatment tells how things went.
    ending |= {text: care[text] for text in findings if _GIVES_TIME.search(text)}
    in_order = sorted(ending, key=lambda text: ending[text])
    outcome = [text for text in in_order if not _is_move(text) or _GIVES_TIME.search(text)]
    # A sentence that tells both is given as treatment, and again only if it is how things ended.
    outcome = [text for text in outcome[:-1] if text not in treatment] + outcome[-1:]
    return " ".join(treatment), " ".join(outcome)


def _sentences(case: Case, facts: Iterable[Fact]) -> dict[str, int]:
    """Each once, with the id of its first fact."""
    told = {decluttered(passage.text): passage.facts[0].id for passage in passages(case, facts)}
    return {text: at for text, at in told.items() if not _is_commentary(text) and not _is_method(read_statement(text))}


def _tells_treatment(fact: Fact) -> bool:
    """Also "Chemotherapy brought a remission" and "He was diagnosed with gout and treated with colchicine"."""
    if fact.section == "outcome":
        cues = cues_in(fact.text)
        return bool(cues & INTERVENTIONS) and cues.isdisjoint({"follow-up", "result"})
    if fact.section == "diagnosis" and fact.visibility == "withheld":
        told = read_statement(fact.text)
        return told.names_drug and "caring" in told.cues and told.cues.isdisjoint({"earlier", "weighing"})
    return fact.section == "treatment"


def _is_commentary(text: str) -> bool:
    """Whether it explains care at large, and tells nothing that was done: "Early surgery is essential."."""
    return _has_cue("commentary", text) and not _OF_THIS_PATIENT.search(text.lower())


def _is_method(statement: Telling) -> bool:
    """Whether it tells only that a test was done, or how."""
    cues = statement.cues
    if _AT_THE_BENCH.search(statement.text) and not statement.names_drug and not statement.is_about_person:
        return True
    is_operation = "operation" in cues and cues.isdisjoint({"specimen", "method"})
    if is_operation or statement.names_drug or cues & {"treatment", "decision", *AFTERMATH}:
        return False
    is_bare_test = bool(cues & {"test", "specimen"}) and statement.is_routine
    return is_bare_test or "method" in cues or is_technique(statement.text)


def _is_only_finding(statement: Telling) -> bool:
    names_care = statement.names_drug or statement.cues & {*INTERVENTIONS, "caring", "decision"}
    is_done_to_patient = statement.is_about_person and statement.tells_of_act
    return statement.role == "finding" and not names_care and not is_done_to_patient


def _without_steps(sentences: Iterable[str]) -> Iterator[str]:
    """An operation is named, and not told move by move."""
    is_under_way = False
    for text in sentences:
        statement = read_statement(text)
        is_under_way = is_under_way and not _is_new_matter(statement)
        is_detail = is_under_way and _is_detail(statement) and not _names_operation(text)
        if not is_detail and not _is_move(text):
            yield text
        is_under_way = is_under_way or "operation" in statement.cues or _is_move(text)


def _is_move(text: str) -> bool:
    """Whether it is plainly one step of an operation, wherever it stands: "The wound was sutured"."""
    return _has_cue("steps", text) and not _names_operation(text) and cues_in(text).isdisjoint(AFTERMATH)


def _names_operation(text: str) -> bool:
    """Whatever "was performed" is one, unless it is a step: "Hemostasis was performed"."""
    subject, performed, _ = text.partition(" performed")
    if performed and not _has_cue("steps", subject):
        return True
    return _has_cue("operations", text) or any(map(names_operation, plain_words(text)))


def _is_new_matter(statement: Telling) -> bool:
    """An account of an operation ends where the report turns to the patient, a later time or other care."""
    is_other_care = statement.names_drug or bool(statement.cues & {"treatment", "decision", *AFTERMATH})
    return is_other_care or statement.is_about_person or statement.is_dated or statement.is_planned


def _is_detail(statement: Telling) -> bool:
    """Within an operation, it tells of the means, or of nothing that is itself a treatment."""
    return bool(statement.cues & {"technique", "devices"}) or statement.cues.isdisjoint({"operation", "traces"})


def _has_cue(group: str, text: str) -> bool:
    return bool(cue_pattern("reports/summary", group).search(text.lower()))
