"""Gives each fact its section, assertion and subject."""

from dataclasses import replace

from convert.case import TEST_SECTIONS, Case, Fact
from convert.labelling.assertions import assertion_of
from convert.labelling.persons import subject_of
from convert.labelling.sections import Course, Place
from convert.layout.headings import part_of
from convert.text.demographics import is_about_patient, is_child


def label_facts(case: Case) -> Case:
    """A fact that already has a section, from its reader or a model, keeps its labels."""
    has_patient = is_about_patient(case)
    places = _places(case)
    course = Course()
    facts: list[Fact] = []
    for fact in case.facts:
        if fact.section == "other":
            subject = subject_of(fact.text, is_child=is_child(case.patient))
            section = course.section(fact.text, replace(places.get(fact.id, Place()), test=fact.test, subject=subject))
            # Without a patient, a statement is at most a test's result.
            section = section if has_patient or section in TEST_SECTIONS else "other"
            subject = subject if has_patient else "other"
            fact = replace(fact, section=section, assertion=assertion_of(fact.text), subject=subject)
        else:
            course.note(fact.section)
        facts.append(fact)
    return replace(case, facts=tuple(facts))


def _places(case: Case) -> dict[int, Place]:
    """By the fact's id."""
    places = {}
    for number, (sentence, facts) in enumerate(zip(case.sentences, case.facts_by_sentence(), strict=True)):
        part = part_of(case.vignette, sentence) or ""
        headings = [part if span == sentence.section_heading else span.of(case.vignette) for span in sentence.headings]
        label, colon, _ = sentence.span.of(case.vignette).partition(":")
        for at, fact in enumerate(facts):
            if fact.spans:
                is_last = at == len(facts) - 1
                places[fact.id] = Place(headings, label if colon else "", sentence.is_row, number == 0, is_last, at > 0)
    return places
