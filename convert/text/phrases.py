"""Finds listed phrases among words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

Meaning = TypeVar("Meaning")


class Phrase(NamedTuple, Generic[Meaning]):
    # Positions of words; `end` is exclusive.
    start: int
    end: int
    # More than one where the phrase is listed several times.
    meanings: tuple[Meaning, ...]


@dataclass(slots=True)
class _Branch(Generic[Meaning]):
    """The phrases that start with the same words: the meanings of those that end here, and how the others go on."""

    meanings: tuple[Meaning, ...] = ()
    following: dict[str, "_Branch[Meaning]"] = field(default_factory=dict)


class Phrasebook(Generic[Meaning]):
    """The caller spells the phrases' words and the text's words in the same way."""

    def __init__(self, phrases: Iterable[tuple[Sequence[str], Meaning]]) -> None:
        self._root: _Branch[Meaning] = _Branch()
        for words, meaning in phrases:
            branch = self._root
            for word in words:
                branch = branch.following.setdefault(word, _Branch())
            branch.meanings += (meaning,)

    def find(self, words: Sequence[str]) -> list[Phrase[Meaning]]:
        """From left to right, the longest phrase at each place; they don't overlap."""
        found: list[Phrase[Meaning]] = []
        openers, taken = self._root.following, 0
        for start, word in enumerate(words):
            if word in openers and start >= taken and (phrase := self._longest(words, start)):
                found.append(phrase)
                taken = phrase.end
        return found

    def _longest(self, words: Sequence[str], start: int) -> Phrase[Meaning] | None:
        longest, branch, end = None, self._root, start
        while end < len(words) and words[end] in branch.following:
            branch = branch.following[words[end]]
            end += 1
            if branch.meanings:
                longest = Phrase(start, end, branch.meanings)
        return longest

    def segments(self, words: Sequence[str]) -> list[Phrase[Meaning]]:
        """The phrases, and between them each other word alone, with no meanings."""
        found = self.find(words)
        taken = {at for phrase in found for at in range(phrase.start, phrase.end)}
        return sorted([*found, *(Phrase(at, at + 1, ()) for at in range(len(words)) if at not in taken)])
