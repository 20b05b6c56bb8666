"""Gives each fact its section, assertion and subject."""

from dataclasses import replace

from convert.case import TEST_SECTIONS, Case, Fact
from convert.labelling.assertions import assertion_of
from convert.labelling.persons import cast_of, subject_of
from convert.labelling.places import Place, places_of
from convert.labelling.sections import Course, is_told_in_past
from convert.text.demographics import is_about_patient


def label_facts(case: Case) -> Case:
    """A fact that already has a section, from its reader or a model, keeps its labels."""
    has_patient = is_about_patient(case)
    places = places_of(case)
    cast = cast_of(case)
    course = Course(is_told_in_past=is_told_in_past([fact.text for fact in case.facts]))
    facts: list[Fact] = []
    for fact in case.facts:
        if fact.section == "other":
            subject = subject_of(fact.text, cast)
            place = (places.get(fact.id) or Place())._replace(test=fact.test, subject=subject)
            section = course.section(fact.text, place)
            # Without a patient, a statement is at most a test's result.
            section = section if has_patient or section in TEST_SECTIONS else "other"
            subject = subject if has_patient else "other"
            fact = replace(fact, section=section, assertion=assertion_of(fact.text), subject=subject)
        else:
            course.note(fact.section)
        facts.append(fact)
    return replace(case, facts=tuple(facts))
