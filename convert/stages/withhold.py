"""Withholds the facts that give a case report's diagnosis, treatment or outcome, or a note's verdict."""

from dataclasses import replace

from convert.case import Case
from convert.questions.verdict import closing_sections
from convert.reports.withholding import placed_facts


def withhold_facts(case: Case) -> Case:
    if case.report is None:
        return _without_verdict(case)
    case = replace(case, facts=placed_facts(case, case.report))
    if case.diagnosis is None:
        return case.flagged("diagnosis_unknown", "leak_unchecked")
    return replace(case, flags=tuple(flag for flag in case.flags if flag != "diagnosis_unknown"))


def _without_verdict(case: Case) -> Case:
    closing = closing_sections(case)
    if not closing:
        return case
    groups = case.facts_by_sentence()
    sections = {fact.id: section for number, section in closing.items() for fact in groups[number]}
    facts = (
        replace(fact, visibility="withheld", section=sections[fact.id])
        if fact.id in sections and fact.method != "correction"
        else fact
        for fact in case.facts
    )
    return replace(case, facts=tuple(facts))
