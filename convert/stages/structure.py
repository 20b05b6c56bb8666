"""Fills the reasoning, differential, treatment and outcome, where a reader or a model has not."""

from dataclasses import replace

from convert.case import Case, Fact, Section
from convert.reports.concision import is_operative_step, without_apparatus, without_connective
from convert.reports.differential import differential_of
from convert.reports.passages import passages
from convert.reports.reasoning import reasoning_of
from convert.reports.role_cues import INTERVENTIONS, cues_in


def find_reasoning(case: Case) -> Case:
    """Every target has `reasoning`, since consultations are scored against it."""
    return case if case.reasoning else replace(case, reasoning=reasoning_of(case))


def fill_structure(case: Case) -> Case:
    is_treatment_question = case.question_type == "treatment"
    return replace(
        case,
        differential=case.differential or differential_of(case),
        treatment=case.treatment or (case.answer if is_treatment_question else None) or _told(case, "treatment"),
        outcome=case.outcome or _told(case, "outcome"),
    )


def _told(case: Case, section: Section) -> str | None:
    """For case reports only: in an exam question, the treatment so far belongs to the history."""
    if case.report is None:
        return None
    facts = [fact for fact in case.facts if _tells(fact, section)]
    texts = dict.fromkeys(without_connective(without_apparatus(passage.text)) for passage in passages(case, facts))
    return " ".join([text for text in texts if not is_operative_step(text)] or texts) or None


def _tells(fact: Fact, section: Section) -> bool:
    if section == "treatment" and fact.section == "outcome":
        # "Chemotherapy brought a remission" tells both.
        cues = cues_in(fact.text)
        return bool(cues & INTERVENTIONS) and cues.isdisjoint({"follow-up", "result"})
    return fact.section == section
