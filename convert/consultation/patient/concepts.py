"""The concepts that a doctor's question and a fact can have in common, from the cue files beside this module.

In those files a group is a concept, and its name and phrases all mean it. Four prefixes say more:

    >knee       a narrower concept: asking about joints finds a knee, but asking about knees finds no other joint
    =pain       a part: "headache" is the same as pain and head together, in any wording
    ~lung       a related concept: a chest film shows the lungs; metformin is the nearest answer on diabetes
    *ectomy     any word with this ending

A narrower concept that starts with @ stands for the facts of a section.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, get_args

import snowballstemmer

from convert.text.lexicon import cue_groups, cues
from convert.text.phrases import Phrasebook
from convert.text.spelling import american
from convert.text.words import written_words

Kind = Literal["sites", "findings", "symptoms", "history", "aspects", "tests"]

_SKIPPED = frozenset({"any", "some"})
_POSSESSIVES = frozenset({"his", "her", "my", "their"})
_LONGEST_WORD = 40


@dataclass(frozen=True)
class Mention:
    """A phrase of the vocabulary, or else one word that it doesn't have."""

    # More than one where the phrase is ambiguous, as "drugs" is.
    concepts: frozenset[str]
    stems: tuple[str, ...]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    if word in _POSSESSIVES:
        return "your"
    if not 3 < len(word) <= _LONGEST_WORD or word in cues("consultation/patient/turns", "unstemmed"):
        return word
    # A stemmer keeps state, so threads can't share one.
    return str(snowballstemmer.stemmer("english").stemWord(american(word)))


def words_of(text: str) -> list[str]:
    return [word for word in written_words(text.lower()) if word not in _SKIPPED]


class Concepts:
    def __init__(self) -> None:
        self._kinds: dict[str, Kind] = {}
        self._phrases: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._endings: dict[str, str] = {}
        self._broader: dict[str, set[str]] = defaultdict(set)
        self._parts: dict[str, set[str]] = defaultdict(set)
        self._related: dict[str, set[str]] = defaultdict(set)
        for kind in get_args(Kind):
            for concept, entries in cue_groups(f"consultation/patient/{kind}").items():
                self._kinds[concept] = kind
                for entry in entries:
                    self._add(concept, entry)
        for narrower, broader in self._broader.items():
            self._kinds.setdefault(narrower, self._kinds[min(broader)])
        for concept in self._kinds:
            if not concept.startswith("@"):
                self._add(concept, concept)
        self._phrasebook = Phrasebook((words, one) for words, concepts in self._phrases.items() for one in concepts)

    def _add(self, concept: str, entry: str) -> None:
        if entry.startswith(">"):
            self._broader[entry[1:]].add(concept)
        elif entry.startswith("="):
            self._parts[concept].add(entry[1:])
        elif entry.startswith("~"):
            self._related[concept].add(entry[1:])
        elif entry.startswith("*"):
            self._endings[entry[1:]] = concept
        else:
            self._phrases[tuple(map(stem, words_of(entry)))].add(concept)

    def of_kind(self, kind: Kind, concepts: Iterable[str]) -> frozenset[str]:
        return frozenset(concept for concept in concepts if self._kinds.get(concept) == kind)

    def mentions(self, text: str) -> Iterator[Mention]:
        """What a text names, longest phrase first and without filler words."""
        words = words_of(text)
        stems = tuple(map(stem, words))
        filler = cues("consultation/patient/turns", "filler")
        for start, end, concepts in self._phrasebook.segments(stems):
            if end - start > 1 or not (words[start] in filler or words[start].isdigit()):
                yield Mention(frozenset(concepts), stems[start:end])

    def concepts_in(self, text: str) -> frozenset[str]:
        named = {concept for mention in self.mentions(text) for concept in mention.concepts}
        endings = tuple(self._endings)
        words = [word.removesuffix("s") for word in words_of(text) if word.removesuffix("s").endswith(endings)]
        return frozenset(named | {self._endings[end] for word in words for end in endings if word.endswith(end)})

    def with_parts(self, concepts: Iterable[str]) -> frozenset[str]:
        return frozenset(part for concept in concepts for part in (concept, *self._parts.get(concept, ())))

    def with_related(self, concepts: Iterable[str]) -> frozenset[str]:
        return frozenset(related for concept in concepts for related in (concept, *self._related.get(concept, ())))

    def with_broader(self, concepts: Iterable[str]) -> frozenset[str]:
        found = set(concepts)
        while more := {broader for concept in found for broader in self._broader.get(concept, ())} - found:
            found |= more
        return frozenset(found)

    def implied_by(self, concepts: Iterable[str]) -> frozenset[str]:
        """Every concept that a fact with these concepts answers a question about."""
        found = self.with_broader(self.with_parts(concepts))
        return self.with_broader(found | {whole for whole, parts in self._parts.items() if parts <= found})


@cache
def vocabulary() -> Concepts:
    return Concepts()
