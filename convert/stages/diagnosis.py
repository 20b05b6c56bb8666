"""Finds a case's diagnosis by rule."""

import re
from dataclasses import replace

from convert.case import Case
from convert.reports.diagnosis import weigh_diagnosis

_NAMES_NOTHING = re.compile(r"(?:(?:figure|image|option) )?\w\W*$|(?:all|none|both|neither)\b", re.IGNORECASE)


def find_diagnosis(case: Case) -> Case:
    if case.diagnosis and case.answer_origin != "correction":
        return case
    if case.report is None or case.answer:
        is_given = case.question_type == "diagnosis" and case.answer and not _NAMES_NOTHING.match(case.answer)
        return replace(case, diagnosis=case.answer) if is_given else case
    diagnosis = weigh_diagnosis(case.title, case.vignette, case.report).diagnosis
    if diagnosis is None:
        return case.flagged("diagnosis_unknown")
    return replace(case, diagnosis=diagnosis, answer=diagnosis, answer_origin="rule")
