"""Decides how far a model's sections may overrule the rules'."""

from dataclasses import replace

from convert.case import ENDING_SECTIONS, Case, Fact, Section
from convert.labelling.facts import label_facts
from convert.labelling.sections import cued_sections

# A model that agrees with the rules on fewer of a case's facts than this is guessing.
LEAST_AGREEMENT = 0.6
# The opening is built from the first two, and the third follows from whom the fact is about.
_SETTLED: tuple[Section, ...] = ("demographics", "chief_complaint", "family_history")
# A statement can belong to these without a word that says so.
_UNMARKED: tuple[Section, ...] = ("present_illness", "past_history", "social_history", "physical_exam")


def label_model_facts(case: Case) -> Case:
    """The model's facts come with its sections. Assertion and subject are read from their verified words."""
    unlabelled = tuple(replace(fact, section="other") if fact.method == "llm" else fact for fact in case.facts)
    pairs = list(zip(case.facts, label_facts(replace(case, facts=unlabelled)).facts, strict=True))
    agreements = [
        proposed.section == ruled.section
        for proposed, ruled in pairs
        if proposed.method == "llm" and ruled.section not in _SETTLED
    ]
    is_trusted = sum(agreements) >= LEAST_AGREEMENT * len(agreements)
    facts = (
        replace(ruled, section=_section(ruled, proposed.section if is_trusted else None, case))
        if proposed.method == "llm"
        else proposed
        for proposed, ruled in pairs
    )
    return replace(case, facts=tuple(facts))


def _section(ruled: Fact, proposed: Section | None, case: Case) -> Section:
    if proposed and (proposed == ruled.section or _may_move(ruled, proposed)):
        return proposed
    # In a report, a model's fact with such a label is withheld, so the rules' guess alone must not give it one.
    return "present_illness" if case.report and ruled.section in ENDING_SECTIONS else ruled.section


def _may_move(ruled: Fact, proposed: Section) -> bool:
    if ruled.section in (*_SETTLED, "other") or proposed in _SETTLED:
        return False
    return proposed in cued_sections(ruled.text) or (
        proposed in _UNMARKED and ruled.section in _UNMARKED + ENDING_SECTIONS
    )
