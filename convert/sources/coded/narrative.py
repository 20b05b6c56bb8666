"""Makes a case of statements that a reader has worded itself. Each is one sentence of the vignette and one fact."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from convert.case import OPEN_DIAGNOSIS_QUESTION, Assertion, Case, Demographics, Fact, Section, Sentence, Sex, Span
from convert.text.demographics import describe_person
from convert.text.lexicon import cues
from convert.text.words import article_for


class WordedFact(NamedTuple):
    text: str
    section: Section
    assertion: Assertion = "present"


def narrate(case: Case, complaints: Iterable[WordedFact], opening: str, history: Iterable[WordedFact]) -> Case:
    """Fills in the vignette and facts of `case`, whose `patient` is set. `opening` states the complaints."""
    person = _person(case.patient)
    about = [WordedFact(f"The patient is {person}.", "demographics")] if person else []
    about += [complaint._replace(section="chief_complaint") for complaint in complaints]
    # Keyed by text, so that nothing is said twice.
    statements = {statement.text: statement for statement in about}
    opening_facts = len(statements)
    for statement in history:
        statements.setdefault(statement.text, statement)
    facts = tuple(_facts(statements.values(), opening_facts))
    subject = person or "a patient"
    return replace(
        case,
        vignette=" ".join(statements),
        facts=facts,
        sentences=tuple(Sentence(fact.spans[0]) for fact in facts),
        question=OPEN_DIAGNOSIS_QUESTION,
        question_type="diagnosis",
        initial_presentation=f"{subject[0].upper()}{subject[1:]} presents{f' with {opening}' if opening else ''}.",
    ).flagged(*(() if opening else ("no_complaint",)))


def demographics(years: int | None, sex: Sex | None) -> Demographics:
    if years is None:
        return Demographics(sex=sex)
    return Demographics({0: "under 1 year", 1: "1 year"}.get(years, f"{years} years"), float(years), sex)


@cache
def rewordings(name: str, group: str) -> dict[str, str]:
    """A cue group of "theirs = ours" pairs."""
    return dict(cue.split(" = ") for cue in cues(name, group))


def _person(patient: Demographics) -> str:
    if patient.age_years is None:
        return f"a {patient.sex}" if patient.sex else ""
    if patient.age_years == 0:
        return f"{f'a {patient.sex}' if patient.sex else 'an'} infant under 1 year of age"
    person = describe_person(patient, adult="adult")
    return f"{article_for(person)} {person}"


def _facts(statements: Iterable[WordedFact], opening_facts: int) -> Iterator[Fact]:
    start = 0
    for number, (text, section, assertion) in enumerate(statements):
        yield Fact(
            number,
            text,
            (Span(start, start + len(text)),),
            section,
            assertion,
            "other" if section == "family_history" else "patient",
            "opening" if number < opening_facts else "on_request",
        )
        start += len(text) + 1
