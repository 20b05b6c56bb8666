"""Fills the structured target's differential, treatment and outcome, where a reader or a model has not."""

from dataclasses import replace

from convert.case import Case, Fact, Section
from convert.reports.differential import alternatives, weighed_in
from convert.reports.role_cues import INTERVENTIONS, cues_in


def fill_structure(case: Case) -> Case:
    is_treatment_question = case.question_type == "treatment"
    return replace(
        case,
        differential=case.differential or _differential(case),
        treatment=case.treatment or (case.answer if is_treatment_question else None) or _told(case, "treatment"),
        outcome=case.outcome or _told(case, "outcome"),
    )


def _differential(case: Case) -> tuple[str, ...]:
    if case.report is None:
        is_choice = case.question_type == "diagnosis" and case.diagnosis is not None
        return tuple(option.text for option in case.options if is_choice and option.key != case.answer_key)
    sentences = (sentence.span.of(case.vignette) for sentence in case.sentences)
    return alternatives((name for sentence in sentences for name in weighed_in(sentence)), case.diagnosis)


def _told(case: Case, section: Section) -> str | None:
    """An exam item's treatment so far is part of its puzzle, not of its solution."""
    return " ".join(fact.text for fact in case.facts if case.report and _tells(fact, section)) or None


def _tells(fact: Fact, section: Section) -> bool:
    if section == "treatment" and fact.section == "outcome":
        # "Chemotherapy brought a remission" tells both.
        cues = cues_in(fact.text)
        return bool(cues & INTERVENTIONS) and cues.isdisjoint({"follow-up", "result"})
    return fact.section == section
