"""Finds listed phrases among words, with spaCy's PhraseMatcher."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

Meaning = TypeVar("Meaning")

# Stands for every word that is in no phrase, so that spaCy's vocabulary doesn't grow with the text.
_OTHER = "\0"


class Phrase(NamedTuple, Generic[Meaning]):
    # Positions of words; `end` is exclusive.
    start: int
    end: int
    # More than one where the phrase is listed several times.
    meanings: tuple[Meaning, ...]


class Phrasebook(Generic[Meaning]):
    """The caller spells the phrases' words and the text's words in the same way."""

    def __init__(self, phrases: Iterable[tuple[Sequence[str], Meaning]]) -> None:
        self._meanings: dict[tuple[str, ...], tuple[Meaning, ...]] = {}
        for words, meaning in phrases:
            self._meanings[tuple(words)] = (*self._meanings.get(tuple(words), ()), meaning)
        self._known = {word for words in self._meanings for word in words}
        self._openers = {words[:2] for words in self._meanings}
        self._vocab = Vocab()
        self._matcher = PhraseMatcher(self._vocab)
        self._matcher.add("phrase", [Doc(self._vocab, words=list(words)) for words in self._meanings if words])

    def find(self, words: Sequence[str]) -> list[Phrase[Meaning]]:
        """From left to right, the longest phrase at each place; they don't overlap."""
        if self._openers.isdisjoint(zip(words)) and self._openers.isdisjoint(pairwise(words)):
            return []
        doc = Doc(self._vocab, words=[word if word in self._known else _OTHER for word in words])
        found: list[Phrase[Meaning]] = []
        for _, start, end in sorted(self._matcher(doc), key=lambda match: (match[1], -match[2])):
            if not found or start >= found[-1].end:
                found.append(Phrase(start, end, self._meanings[tuple(words[start:end])]))
        return found

    def segments(self, words: Sequence[str]) -> list[Phrase[Meaning]]:
        """The phrases, and between them each other word alone, with no meanings."""
        found = self.find(words)
        taken = {at for phrase in found for at in range(phrase.start, phrase.end)}
        return sorted([*found, *(Phrase(at, at + 1, ()) for at in range(len(words)) if at not in taken)])
