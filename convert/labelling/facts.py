"""Gives each fact its section, assertion and subject."""

import re
from dataclasses import replace

from convert.case import TEST_SECTIONS, Case, Fact
from convert.labelling.assertions import assertion_of
from convert.labelling.persons import cast_of, patient_names, subject_of
from convert.labelling.places import Place, places_of
from convert.labelling.sections import Course, is_told_in_past
from convert.text.demographics import is_about_patient

_STEP = re.compile(r"(?i)\b(?:after|once) ")


def label_facts(case: Case) -> Case:
    """A fact that already has a section, from its reader or a model, keeps its labels."""
    has_patient = is_about_patient(case)
    places = places_of(case)
    cast, names = cast_of(case), patient_names(case)
    course = Course(is_told_in_past=is_told_in_past([fact.text for fact in case.facts]))
    facts: list[Fact] = []
    for fact in case.facts:
        if fact.section == "other":
            stated = _without_step(fact, case.vignette)
            text = names.sub("the patient", stated)
            subject = subject_of(text, cast)
            place = (places.get(fact.id) or Place())._replace(test=fact.test, subject=subject)
            section = course.section(text, place)
            # Without a patient, a statement is at most a test's result.
            section = section if has_patient or section in TEST_SECTIONS else "other"
            subject = subject if has_patient else "other"
            fact = replace(fact, section=section, assertion=assertion_of(stated), subject=subject)
        else:
            course.note(fact.section)
        facts.append(fact)
    return replace(case, facts=tuple(facts))


def _without_step(fact: Fact, vignette: str) -> str:
    """ "After heparin is given, his pulse is 80/min" tells of a vital sign, and not of a treatment."""
    if len(fact.spans) < 2 or ", " not in fact.text or not _STEP.search(fact.text):
        return fact.text
    steps = "|".join(re.escape(span.of(vignette)) for span in fact.spans[:-1])
    return re.sub(rf"(?i)\b(?:after|once) (?:{steps}), ", "", fact.text)
