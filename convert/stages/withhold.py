"""Withholds the facts that give a case report's diagnosis, treatment or outcome."""

from dataclasses import replace

from convert.case import Case
from convert.reports.withholding import placed_facts


def withhold_facts(case: Case) -> Case:
    if case.report is None:
        return case
    case = replace(case, facts=placed_facts(case, case.report))
    if case.diagnosis is None:
        return case.flagged("diagnosis_unknown", "leak_unchecked")
    return replace(case, flags=tuple(flag for flag in case.flags if flag != "diagnosis_unknown"))
