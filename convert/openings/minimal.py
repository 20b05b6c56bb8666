"""Writes the minimal opening: the patient's age and sex, and the complaint or the reason for the visit."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from convert.case import Demographics, Fact, Section, Sentence
from convert.grammar.rendering import render, with_article
from convert.grammar.tokens import Tokens
from convert.openings.complaints import from_introduction, from_later_sentence, from_note, plain_words
from convert.splitting.introduction import find_introduction
from convert.splitting.record import stated_tokens
from convert.text.demographics import describe_person, is_child

_SENTENCES_SEARCHED = 12


def openings(text: str, sentences: Sequence[Sentence], facts: Sequence[Fact], patient: Demographics) -> Iterator[str]:
    """Every opening that states a complaint, the best first. The caller takes the first that leaks nothing."""
    person = _plain_person(patient)
    reports: list[Tokens] = []
    last_resorts: list[Tokens] = []
    for sentence in islice(sentences, _SENTENCES_SEARCHED):
        tokens = stated_tokens(text, sentence)
        if introduction := find_introduction(tokens, patient):
            person = introduction.age_and_sex or person
            predicates, others = from_introduction(introduction)
            last_resorts = last_resorts or others
        else:
            section = _section(sentence, facts)
            read = from_note if section == "chief_complaint" else from_later_sentence
            predicates = read(tokens) if tokens and section in ("chief_complaint", "present_illness") else []
            reports += [tokens] if section == "present_illness" else []
        yield from (_worded(person, predicate, patient) for predicate in predicates)
    for tokens in reports:
        yield from (_worded(person, predicate, patient) for predicate in from_later_sentence(tokens, any_report=True))
    yield from (_worded(person, predicate, patient) for predicate in last_resorts)


def _worded(person: Tokens, predicate: Tokens, patient: Demographics) -> str:
    """A second mention of the patient becomes a pronoun, as in "because her son coughs"."""
    sentence = render(person + predicate)
    if patient.sex is None:
        return sentence
    subject, owner = ("she", "her") if patient.sex == "female" else ("he", "his")
    names = "the (?:patient|child|infant|baby|boy|girl)" + (
        "|(?:her|his|their) (?:son|daughter|child)" if is_child(patient) else ""
    )
    sentence = re.sub(rf"\b(?:{names})['’]s\b", owner, sentence)
    return re.sub(rf"(?<=presents because )(?:{names})\b", subject, sentence)


def bare_opening(patient: Demographics) -> str:
    if patient.age is None:
        return f"The patient is {patient.sex}." if patient.sex else "A patient is to be seen."
    return render(plain_words("The patient is") + _plain_person(patient)).replace("-old patient", "-old")


def _section(sentence: Sentence, facts: Sequence[Fact]) -> Section | None:
    first = next((fact for fact in facts if fact.spans and fact.spans[-1].overlaps(sentence.span)), None)
    return first.section if first and first.visibility != "withheld" else None


def _plain_person(patient: Demographics) -> Tokens:
    return with_article(plain_words(describe_person(patient)))
