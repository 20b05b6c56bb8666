"""Finds listed phrases among words, with spaCy's PhraseMatcher."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby, pairwise
from typing import Generic, NamedTuple, TypeVar

Meaning = TypeVar("Meaning")

_MOST_RUNS_KEPT = 10_000


class Phrase(NamedTuple, Generic[Meaning]):
    # Positions of words; `end` is exclusive.
    start: int
    end: int
    # More than one where the phrase is listed several times.
    meanings: tuple[Meaning, ...]


class Phrasebook(Generic[Meaning]):
    """The caller spells the phrases' words and the text's words in the same way."""

    def __init__(self, phrases: Iterable[tuple[Sequence[str], Meaning]]) -> None:
        from spacy.matcher import PhraseMatcher
        from spacy.tokens import Doc
        from spacy.vocab import Vocab

        self._meanings: dict[tuple[str, ...], tuple[Meaning, ...]] = {}
        for words, meaning in phrases:
            self._meanings[tuple(words)] = (*self._meanings.get(tuple(words), ()), meaning)
        self._known = {word for words in self._meanings for word in words}
        self._openers = {words[:2] for words in self._meanings}
        self._in_runs: dict[tuple[str, ...], list[Phrase[Meaning]]] = {}
        vocab = Vocab()
        self._document = partial(Doc, vocab)
        self._matcher = PhraseMatcher(vocab)
        self._matcher.add("phrase", [self._document(words=list(words)) for words in self._meanings if words])

    def find(self, words: Sequence[str]) -> list[Phrase[Meaning]]:
        """From left to right, the longest phrase at each place; they don't overlap."""
        if not self._has_opener(words):
            return []
        found: list[Phrase[Meaning]] = []
        at = 0
        # A phrase lies within a run of listed words. Such runs are short, and the same ones come again and again.
        for is_listed, group in groupby(words, self._known.__contains__):
            run = tuple(group)
            if is_listed:
                known = self._in_runs.get(run)
                for start, end, meanings in self._match(run) if known is None else known:
                    found.append(Phrase(at + start, at + end, meanings))
            at += len(run)
        return found

    def _has_opener(self, words: Sequence[str]) -> bool:
        return not (self._openers.isdisjoint(zip(words)) and self._openers.isdisjoint(pairwise(words)))

    def _match(self, run: tuple[str, ...]) -> list[Phrase[Meaning]]:
        matches = self._matcher(self._document(words=list(run))) if self._has_opener(run) else []
        found: list[Phrase[Meaning]] = []
        for _, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
            if not found or start >= found[-1].end:
                found.append(Phrase(start, end, self._meanings[run[start:end]]))
        if len(self._in_runs) >= _MOST_RUNS_KEPT:
            self._in_runs.clear()
        self._in_runs[run] = found
        return found

    def segments(self, words: Sequence[str]) -> list[Phrase[Meaning]]:
        """The phrases, and between them each other word alone, with no meanings."""
        found = self.find(words)
        taken = {at for phrase in found for at in range(phrase.start, phrase.end)}
        return sorted([*found, *(Phrase(at, at + 1, ()) for at in range(len(words)) if at not in taken)])
