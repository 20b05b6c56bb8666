"""Splits a case's record into facts by rule."""

from dataclasses import replace

from convert.case import Case, Demographics
from convert.splitting.record import split_into_facts
from convert.text.demographics import find_demographics, is_about_patient


def split_record(case: Case) -> Case:
    """The patient is found first, since the facts refer to them."""
    if case.patient == Demographics() and is_about_patient(case):
        case = replace(case, patient=find_demographics(case.vignette))
    if case.facts:
        return replace(case, facts_given=True)
    is_prose = case.report is not None and not case.report.is_summary
    return replace(case, facts=split_into_facts(case.vignette, case.sentences, case.patient, cautious=is_prose))
