"""Checks that each statement is about the same person as its source."""

from bisect import bisect_right
from collections.abc import Iterator

from convert.case import Sex
from convert.verification.pairing import Fault, SourceText, Statement
from convert.verification.passage import PRONOUN_SEX
from convert.verification.people import FAMILY, PATIENT, People, other_people, sex_of
from convert.verification.words import key_of, keys


def person_faults(statement: Statement, people: People | None, context: SourceText | None) -> Iterator[Fault]:
    """`people` describes the source, and is None where neither it nor its context names anybody else."""
    if fault := _sex_fault(statement):
        yield fault
    if people is None and other_people().isdisjoint(statement.places):
        return
    named = statement.places.keys() & other_people()
    for key in sorted(named):
        if not _is_nearby(statement, key, context, people.sex if people else None):
            yield Fault(
                "changed_person", f"speaks of the {statement.quote(statement.places[key][0])}, and its source doesn't"
            )
            return
    if people is None or any(_is_the_patient(statement.source, key) for key in named):
        return
    # "No personal or family history" is said of the patient too.
    if "personal or family" in statement.source.text and "personal history" in statement.text:
        return
    own = People(statement).owners
    terms = [at for at in statement.pairs if statement.words[at].key not in named]
    terms = [at for at in terms if statement.words[at].role != "label"] or terms
    moved = [at for at in terms if _differ(own.get(at), people.owners.get(statement.pairs[at]), named, statement.exact)]
    if moved and not statement.exact and _keeps_pronoun(statement, people.owners[statement.pairs[moved[0]]]):
        return
    # What a fact says first of its subject counts as much as the rest together.
    leads = bool(moved) and not named and moved[0] == min(terms) and own.get(moved[0]) == PATIENT
    if moved and (leads or 2 * len(moved) >= len(terms)):
        source, place = statement.source, statement.pairs[moved[0]]
        whose = people.owners[place]
        naming = (text.quote(text.places[whose][0]) for text in (source, context) if text and whose in text.places)
        name = next(naming, whose).lower()
        yield Fault(
            "changed_person", f'doesn\'t say that "{source.quote(place)}" is about the {name}, as the source does'
        )


def _is_the_patient(source: SourceText, key: str) -> bool:
    """Whether the record opens with "her 8-year-old son", who is then the one it is about."""
    first = source.places.get(key, [0])[0]
    return first > 0 and source.segment_at[first].sentence == 0 and source.words[first - 1].text == "old"


def _keeps_pronoun(statement: Statement, owner: str) -> bool:
    """Whether the statement only repeats the source's "she" for a relative: unclear, but not changed."""
    subject = next((word.text for word in statement.words if word.text in ("he", "she", PATIENT)), PATIENT)
    is_theirs = owner not in (PATIENT, FAMILY) and sex_of(owner) in (PRONOUN_SEX.get(subject), None)
    return subject != PATIENT and is_theirs and subject in statement.home_words


def _differ(ours: str | None, theirs: str | None, named: set[str], exact: bool) -> bool:
    if theirs is None or ours == theirs:
        return False
    if ours is None:
        return exact and theirs != PATIENT and not named
    if FAMILY in (ours, theirs):
        return PATIENT in (ours, theirs) and (ours == FAMILY or not named)
    return ours != PATIENT or theirs not in named


def _is_nearby(statement: Statement, key: str, context: SourceText | None, patient: Sex | None) -> bool:
    """Whether the source names this person where the statement comes from, or shortly before."""
    source = statement.source
    if (key == FAMILY or (key == key_of("parent") and not statement.exact)) and source.places_of(other_people()):
        return True
    if statement.exact:
        return key in source.places or (context is not None and _is_antecedent(key, source, context, patient))
    if key == key_of("mother") and any(
        _gives_birth(source, source.segment_at[at].sentence) for at in statement.pairs.values()
    ):
        return True
    others = {
        source.segment_at[place].sentence for at, place in statement.pairs.items() if statement.words[at].key != key
    }
    if not others or key not in source.places:
        return key in source.places
    texts = statement.home_words
    sex = sex_of(key)
    has_pronoun = not texts.isdisjoint(("they", "their")) or any(
        sex in (PRONOUN_SEX[text], None) for text in texts & PRONOUN_SEX.keys()
    )
    # A pronoun that can't be the patient's may reach back any distance.
    reach = 1 if not has_pronoun else 4 if patient in (sex, None) or sex is None else max(others)
    places = source.places[key]
    for sentence in others:
        later = bisect_right(places, sentence, key=lambda place: source.segment_at[place].sentence)
        if later and sentence - source.segment_at[places[later - 1]].sentence <= (
            reach if sentence == min(others) else 0
        ):
            return True
    return False


def _is_antecedent(key: str, source: SourceText, context: SourceText, patient: Sex | None) -> bool:
    """Whether a pronoun of the source may stand for this person of the context."""
    sex = sex_of(key)
    if key not in context.places or (sex and source.sexes and sex not in source.sexes):
        return False
    is_latest = context.segment_at[context.places[key][-1]].sentence == context.segments[-1].sentence
    return is_latest or sex is None or patient != sex


def _gives_birth(source: SourceText, sentence: int) -> bool:
    """Whether it has a child "born to a 30-year-old woman", who is then the mother."""
    texts = {word.text for word in source.words_of(sentence)}
    return "to" in texts and not texts.isdisjoint(("born", "delivered"))


def _sex_fault(statement: Statement) -> Fault | None:
    source = statement.source
    if not source.sexes or statement.sexes <= source.sexes:
        return None
    # A birth has two people in it, and the sentence may give the sex of only one.
    if source.has_any(map(key_of, ("born", "deliver", "newborn"))):
        return None
    other = min(statement.sexes - source.sexes)
    if source.places_of(keys("text/people", f"{other} relatives")):
        return None
    return Fault("changed_person", f"speaks of somebody {other}, and the source of somebody {min(source.sexes)}")
