"""Withholds the facts that give a case report's diagnosis, treatment or outcome, or a note's verdict."""

from dataclasses import replace

from convert.case import WORK_UP_SECTIONS, Case
from convert.questions.verdict import closing_sections
from convert.reports.endings import tells_ending
from convert.reports.withholding import parted_facts


def withhold_facts(case: Case) -> Case:
    if case.report is None:
        case = _without_verdict(case)
        return case.flagged("leak_unchecked") if tells_ending(case) else case
    case = replace(case.unflagged("no_work_up"), facts=parted_facts(case, case.report))
    if not any(fact.section in WORK_UP_SECTIONS for fact in case.known_facts):
        case = case.flagged("no_work_up")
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
