"""Fills the reasoning, differential, treatment and outcome, where a reader or a model has not."""

from dataclasses import replace

from convert.case import Case, Fact, Section
from convert.reports.concision import decluttered
from convert.reports.differential import differential_of
from convert.reports.filler import is_commentary, is_operative_step
from convert.reports.passages import passages
from convert.reports.reasoning import reasoning_of
from convert.reports.role_cues import INTERVENTIONS, cues_in


def find_reasoning(case: Case) -> Case:
    """Every target has `reasoning`, since consultations are scored against it."""
    return case if case.reasoning else replace(case, reasoning=reasoning_of(case))


def fill_structure(case: Case) -> Case:
    treatment, outcome = _ending(case)
    asked_treatment = case.answer if case.question_type == "treatment" else None
    return replace(
        case,
        differential=case.differential or differential_of(case),
        treatment=case.treatment or asked_treatment or " ".join(treatment) or None,
        outcome=case.outcome or " ".join(outcome) or None,
    )


def _ending(case: Case) -> tuple[list[str], list[str]]:
    """The sentences of treatment and of outcome. In an exam question, the treatment so far belongs to the history."""
    if case.report is None:
        return [], []
    treatment, outcome = _told(case, "treatment"), _told(case, "outcome")
    # A sentence that tells both is given as treatment, and again only if it is how things ended.
    return treatment, [text for text in outcome[:-1] if text not in treatment] + outcome[-1:]


def _told(case: Case, section: Section) -> list[str]:
    told = passages(case, [fact for fact in case.facts if _tells(fact, section)])
    texts = dict.fromkeys(decluttered(passage.text) for passage in told)
    return [text for text in texts if not is_operative_step(text) and not is_commentary(text)] or list(texts)


def _tells(fact: Fact, section: Section) -> bool:
    if section == "treatment" and fact.section == "outcome":
        # "Chemotherapy brought a remission" tells both.
        cues = cues_in(fact.text)
        return bool(cues & INTERVENTIONS) and cues.isdisjoint({"follow-up", "result"})
    return fact.section == section
