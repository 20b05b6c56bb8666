"""Weighs every fact against a short question, for the answer that the rules of each section may have passed over."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache

from convert.consultation.patient.concepts import readable, stem, vocabulary, words_of
from convert.consultation.patient.entries import Entry, weak_words
from convert.consultation.patient.topics import TOO_BROAD, Term, Topic, cue, of_kinds
from convert.text.lexicon import cues

# Fitted by logistic regression to model-labelled questions, rounded, and made stricter for lists and for the
# complaint that the doctor knows already. A heading is a word such as "medication".
_POINTS = {
    "has complaint": 7,
    "has aspect": 6,
    "has term": 5,
    "has related": 4,
    "has wider site": 3,
    "has heading": 0,
    "has subject": 3,
    "lacks words": -3,
    "has unanswered word": 5,
    "has rare word": 2,
    "has rare words": 2,
    "is of illness": 3,
    "is next to answer": 2,
    "is denial": -2,
    "is introduction": -4,
    "was told": -4,
    "is unknown to patient": -6,
    "no answer yet": 3,
    "answer is new": -2,
    "answer is whole": -3,
    "question is list": -4,
}
_ENOUGH = 8
# A longer question shares a word with some fact by chance.
_LONGEST_QUESTION = 12
# A word that more of a case's facts have singles out none of them.
_MOST_SHARING = 3
_MOST_FACTS = 2
_SHORTEST_STEM = 4
# What is left of a short ending once a word is stemmed: the "i" of "patchy".
_ENDINGS = frozenset({"i", "e", "s", "er", "or", "us", "ish", "ment", "less", "itus"})
_NEGATING = frozenset({"non", "un", "in", "im", "ir"})


@dataclass(frozen=True)
class Asked:
    """A question, with what the doctor has had so far."""

    question: str
    topics: Sequence[Topic]
    # What "it" stands for.
    subject: frozenset[Term]
    told: Set[int]
    # The ids of the facts that the rules found for it.
    found: Set[int]


def overlooked(entries: Sequence[Entry], asked: Asked) -> list[Entry]:
    if not _is_open_to_guesses(asked):
        return []
    scores = [(sum(_POINTS[name] for name in signs), entry) for entry, signs in _weighed(entries, asked)]
    best = max((score for score, _ in scores), default=0)
    found = {entry.fact.id: entry for score, entry in scores if score == best >= _ENOUGH}
    return list(found.values())[:_MOST_FACTS]


def _is_open_to_guesses(asked: Asked) -> bool:
    """No test stands in for another, and a question for the whole record gets none of it."""
    text = readable(asked.question)
    if len(words_of(text)) > _LONGEST_QUESTION or cue("everything").search(text):
        return False
    return not any(topic.methods for topic in asked.topics) if asked.topics else not vocabulary().concepts_in(text)


def _weighed(entries: Sequence[Entry], asked: Asked) -> Iterator[tuple[Entry, list[str]]]:
    """Each fact that may be told, once for each topic, with the names of what speaks for and against it."""
    holders = [{entry.fact.id for entry in entries if _has_stem(entry, one)} for one in _telling_stems(asked)]
    answered = [entry for entry in entries if entry.fact.id in asked.found]
    for topic in asked.topics or [Topic(frozenset())]:
        of_answer = _held(
            {
                "no answer yet": not answered,
                "answer is new": not asked.found <= asked.told,
                "answer is whole": bool(topic.terms) and any(entry.has(topic.terms) for entry in answered),
                "question is list": len(asked.topics) > 1,
            }
        )
        for entry in entries:
            if entry.fact.id in asked.found or not _may_answer(entry, topic):
                continue
            if (of_meaning := _of_meaning(entry, topic, asked)) is not None:
                of_words = _of_words(entry.fact.id, holders, asked.found)
                yield entry, [*of_answer, *of_words, *of_meaning, *_of_place(entry, topic, asked)]


def _telling_stems(asked: Asked) -> set[str]:
    """Without the words for what the question takes as known: to repeat "the headache" says nothing of it."""
    text = readable(asked.question)
    given = {term for topic in asked.topics for term in topic.given}
    known = {one for mention in vocabulary().mentions(text) if mention.concepts in given for one in mention.stems}
    return set(map(stem, words_of(text))) - _empty_stems() - known


def _of_words(fact_id: int, holders: Sequence[Set[int]], found: Set[int]) -> list[str]:
    """`holders` has, for each telling word of the question, the facts that say it."""
    rare = [ids for ids in holders if fact_id in ids and len(ids) <= _MOST_SHARING]
    return _held(
        {
            "has rare word": bool(rare),
            "has rare words": len(rare) > 1,
            "has unanswered word": any(ids.isdisjoint(found) for ids in rare),
        }
    )


def _of_meaning(entry: Entry, topic: Topic, asked: Asked) -> list[str] | None:
    """None if the fact lacks something that the question names: pain in one place is no answer about another."""
    aspects = topic.terms_of("aspects")
    about = topic.given or (asked.subject if topic.refers_back else frozenset())
    of_terms = {_of_term(entry, term) for term in topic.terms - aspects}
    is_undated = "onset" in topic.concepts and "onset" not in entry.implied
    if None in of_terms or is_undated or not entry.has(about):
        return None
    unknown = topic.words - weak_words()
    of_rest = {
        "has subject": bool(about),
        "has aspect": any(entry.has([aspect]) for aspect in aspects),
        "lacks words": bool(unknown) and not any(_has_stem(entry, one) for one in unknown),
    }
    return [*filter(None, of_terms), *_held(of_rest)]


def _of_term(entry: Entry, term: Term) -> str | None:
    words = vocabulary()
    if term & entry.implied:
        if of_kinds([term], "symptoms", "findings"):
            return "has complaint"
        return "has heading" if term & TOO_BROAD else "has term"
    if words.with_related(term) & entry.implied:
        return "has related"
    return "has wider site" if term & words.sites and words.next_broader(term) & entry.named else None


def _of_place(entry: Entry, topic: Topic, asked: Asked) -> list[str]:
    return _held(
        {
            "was told": entry.fact.id in asked.told,
            "is introduction": entry.is_introduction,
            "is of illness": entry.is_of_illness,
            "is denial": entry.fact.assertion == "absent",
            "is unknown to patient": topic.is_personal and not entry.is_history,
            "is next to answer": any(abs(entry.fact.id - other) == 1 for other in asked.found),
        }
    )


def _held(signs: dict[str, bool]) -> list[str]:
    return [name for name, holds in signs.items() if holds]


def _may_answer(entry: Entry, topic: Topic) -> bool:
    """Results have to be asked for as tests, and relatives' illnesses as family history."""
    is_of_family = entry.fact.section == "family_history"
    if topic.of_family:
        return is_of_family or (entry.is_history and entry.fact.subject == "other")
    if topic.is_order or topic.of_examination:
        return entry.is_observed or (entry.is_of_illness and entry.is_visible)
    if topic.of_before and entry.is_of_illness:
        return False
    if "sick contacts" in topic.concepts and entry.fact.subject != "other" and entry.is_of_illness:
        return False
    return (entry.is_history or entry.is_observed) and not (is_of_family or entry.is_of_doctor)


def _has_stem(entry: Entry, asked: str) -> bool:
    """Also with a short ending or prefix more or less: "patchy" for "patch", "immobile" for "mobile"."""
    for other in entry.stems:
        shorter, longer = sorted((asked, other), key=len)
        is_inflected = longer.startswith(shorter) and longer.removeprefix(shorter) in _ENDINGS
        is_negated = longer.endswith(shorter) and longer.removesuffix(shorter) in _NEGATING
        if asked == other or (len(shorter) >= _SHORTEST_STEM and (is_inflected or is_negated)):
            return True
    return False


@cache
def _empty_stems() -> frozenset[str]:
    return frozenset(map(stem, cues("text/words") | cues("consultation/patient/turns", "empty")))
