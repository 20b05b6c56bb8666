"""Cuts a doctor's sentence into the separate things that it asks about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from convert.consultation.patient.concepts import Kind, vocabulary
from convert.text.lexicon import any_of, cues

WHOLE_SECTIONS = frozenset(
    {"medical history", "medication", "allergy", "family", "social history"}
    | {"vital signs", "examination", "laboratory", "blood work", "imaging"}
)

_CLAUSE = re.compile(r";|\b(?:and|or|also),? (?=(?:if |whether |do |did |have |has |are |is |were |how |when |what ))")
_ITEM = re.compile(r"[,:()&+]|(?<!\bpet)/|\b(?:and|or|nor)\b")
_FEELS_LIKE = re.compile(r"\b(?:what|how) (?:does|did|do) (.{1,60}?) (?:feel|look)(?: like)?\b")
_PLACE = re.compile(r"\b(?:in|on|of|from|to|around|over|with|during|while|when)\b")


@dataclass(frozen=True)
class Topic:
    """One thing asked about. A fact has to have every term; a term is any one of its concepts."""

    terms: frozenset[frozenset[str]]
    # The stems of words that the vocabulary doesn't have.
    words: frozenset[str] = frozenset()
    # The term that was named first.
    lead: frozenset[str] = frozenset()
    of_family: bool = False
    of_past: bool = False
    of_result: bool = False
    # Put to the patient as "you", as against asked of the record.
    is_personal: bool = False

    @property
    def concepts(self) -> frozenset[str]:
        return frozenset().union(*self.terms)

    def terms_of(self, kind: Kind) -> frozenset[frozenset[str]]:
        return frozenset(term for term in self.terms if vocabulary().of_kind(kind, term))

    def is_only(self, kind: Kind) -> bool:
        return bool(self.terms) and self.terms == self.terms_of(kind)

    @property
    def names_test(self) -> bool:
        return bool(self.terms_of("tests")) or "vital signs" in vocabulary().with_broader(self.concepts)


Item = tuple[str, Topic]


@cache
def cue(group: str) -> re.Pattern[str]:
    """Finds a phrase of that group of patient_turns.txt in lower-case text."""
    return re.compile(rf"(?<!\w){any_of(cues('consultation/patient/turns', group))}(?!\w)")


def topics_of(sentence: str) -> list[Topic]:
    sentence = _FEELS_LIKE.sub(r"describe \1", sentence)
    return [topic for clause in _CLAUSE.split(sentence) for topic in _clause_topics(clause)]


def _clause_topics(clause: str) -> list[Topic]:
    items = [(text, topic) for text in _items(clause) if (topic := _topic_of(text)).terms or topic.words]
    topics = _share_findings(_share_sites(items))
    of_family = bool(cue("in the family").search(clause))
    of_past, of_result = bool(cue("past").search(clause)), bool(cue("result").search(clause))
    is_personal = bool(re.search(r"\byou\b", clause))
    marked = []
    for (text, _), topic in zip(items, topics, strict=True):
        names_family = "family" in vocabulary().with_broader(topic.concepts)
        marked.append(
            replace(
                topic,
                of_family=of_family or names_family,
                of_past=of_past,
                of_result=of_result,
                is_personal=is_personal,
            )
        )
        # In "a family history of gout or diabetes", relatives stay the subject to the end of the clause.
        of_family = of_family or (names_family and (len(topic.terms) > 1 or bool(topic.words) or " of " in text))
    return marked


def _items(clause: str) -> Iterator[str]:
    for part in cue("examples").split(clause):
        for piece in part.split(","):
            aside = cue("aside").search(piece)
            yield from _ITEM.split(piece[: aside.start()] if aside else piece)


def _topic_of(item: str) -> Topic:
    mentions = list(vocabulary().mentions(item))
    return Topic(
        terms=frozenset(mention.concepts for mention in mentions if mention.concepts),
        words=frozenset(mention.stems[0] for mention in mentions if not mention.concepts),
        lead=next((mention.concepts for mention in mentions if mention.concepts), frozenset()),
    )


def _share_sites(items: list[Item]) -> list[Item]:
    """In "pain or swelling in your legs", the pain is in the legs too."""
    shared = []
    sites: frozenset[frozenset[str]] = frozenset()
    for text, topic in reversed(items):
        if topic.is_only("findings") and sites:
            shared.append((text, replace(topic, terms=topic.terms | sites)))
            continue
        place = _PLACE.search(text)
        sites = _topic_of(text[place.end() :]).terms_of("sites") if place else frozenset()
        shared.append((text, topic))
    return shared[::-1]


def _share_findings(items: list[Item]) -> list[Topic]:
    """A bare site asks what its neighbour does: "a CT of the chest and abdomen", "joint or muscle pain"."""
    topics = [topic for _, topic in items]
    is_bare = [topic.is_only("sites") and not cue("trouble").search(text) for text, topic in items]
    ends_in_site = [bool(_PLACE.search(text) or topic.terms_of("tests")) for text, topic in items]
    for before, after in pairwise(range(len(items))):
        if is_bare[after] and ends_in_site[before] and len(topics[before].terms) > 1:
            topics[after], ends_in_site[after] = _asking_as(topics[after], topics[before]), True
            is_bare[after] = False
    for after, before in pairwise(reversed(range(len(items)))):
        if is_bare[before] and topics[after].terms_of("sites") and not _PLACE.search(items[after][0]):
            topics[before] = _asking_as(topics[before], topics[after])
    return topics


def _asking_as(site: Topic, neighbour: Topic) -> Topic:
    return replace(site, terms=site.terms | neighbour.terms_of("findings") | neighbour.terms_of("tests"))
