"""Gives each fact its section, assertion and subject."""

from dataclasses import replace

from convert.case import TEST_SECTIONS, Case, Fact, Section, Sentence
from convert.labelling.assertions import assertion_of
from convert.labelling.persons import subject_of
from convert.labelling.sections import section_of
from convert.layout.headings import part_of
from convert.text.demographics import is_about_patient


def label_facts(case: Case) -> Case:
    """A fact that already has a section, from its reader or a model, keeps its labels."""
    has_patient = is_about_patient(case)
    groups = zip(case.sentences, case.facts_by_sentence(), strict=True)
    sentences = {fact.id: sentence for sentence, own in groups for fact in own}
    facts: list[Fact] = []
    for fact in case.facts:
        if fact.section == "other":
            section = _section(case, fact, sentences.get(fact.id), facts[-1].section if facts else None)
            # Without a patient, a statement is at most a test's result.
            section = section if has_patient or section in TEST_SECTIONS else "other"
            subject = subject_of(fact.text) if has_patient else "other"
            fact = replace(fact, section=section, assertion=assertion_of(fact.text), subject=subject)
        facts.append(fact)
    return replace(case, facts=tuple(facts))


def _section(case: Case, fact: Fact, sentence: Sentence | None, previous: Section | None) -> Section:
    if sentence is None or not fact.spans:
        return section_of(fact.text, previous)
    part = part_of(case.vignette, sentence) or ""
    headings = [part if span == sentence.section_heading else span.of(case.vignette) for span in sentence.headings]
    return section_of(fact.text, previous, headings, is_row=sentence.is_row, is_first=sentence is case.sentences[0])
