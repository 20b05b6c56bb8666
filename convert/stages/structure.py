"""Fills the reasoning, differential, treatment and outcome, where a reader or a model has not."""

from dataclasses import replace

from convert.case import Case
from convert.reports.course import treatment_and_outcome
from convert.reports.differential import differential_of
from convert.reports.reasoning import reasoning_of


def find_reasoning(case: Case) -> Case:
    """Every target has `reasoning`, since consultations are scored against it."""
    return case if case.reasoning else replace(case, reasoning=reasoning_of(case))


def fill_structure(case: Case) -> Case:
    # In an exam question, the treatment so far belongs to the history.
    treatment, outcome = treatment_and_outcome(case) if case.report else ("", "")
    asked_treatment = case.answer if case.question_type == "treatment" else None
    return replace(
        case,
        differential=case.differential or differential_of(case),
        treatment=case.treatment or asked_treatment or treatment or None,
        outcome=case.outcome or outcome or None,
    )
