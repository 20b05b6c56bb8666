"""Finds the cases that a set repeats, or shares with another. It keeps ids and hashes, some 250 bytes a case."""

from array import array
from collections.abc import Iterator
from hashlib import blake2b
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from convert.auditing.findings import Finding
from convert.auditing.similarity import Signatures
from convert.case import Article, Case
from convert.sources.ids import case_id, distinctive_text, letters_and_digits

# The hashes that are kept of a case. One of 0 stands for a value that the case doesn't have.
_HASHED = ("id", "text", "options", "answer", "source", "pmcid", "doi")


class Match(NamedTuple):
    """A case and the one that it repeats, each by its position in its index."""

    case: int
    other: int
    kind: Literal["same", "alike", "article"]
    likeness: float = 1.0

    @property
    def repeat(self) -> str:
        """What it is called within one set."""
        return "duplicate" if self.kind == "same" else "near_duplicate"

    def describe(self, others: "CaseIndex") -> str:
        verbs = {"same": "repeats", "alike": f"is about {self.likeness:.0%} like", "article": "shares its article with"}
        return f"{verbs[self.kind]} {others.label(self.other)}"


class CaseIndex:
    def __init__(self) -> None:
        self._labels = bytearray()
        self._label_ends = array("q", [0])
        self._hashes = {name: array("q") for name in _HASHED}
        self._signatures = Signatures()

    def __len__(self) -> int:
        return len(self._label_ends) - 1

    def add(self, case: Case) -> None:
        self._labels += f"{case.id}\0{case.place or case.split}".encode(errors="backslashreplace")
        self._label_ends.append(len(self._labels))
        text, article = distinctive_text(case), case.article or Article()
        options = case_id("", "", [option.text for option in case.options])
        answer = case.answer and f"={letters_and_digits(case.answer)}"
        values = (case.id, f"={letters_and_digits(text)}", options, answer, case.source, article.pmcid, article.doi)
        for name, value in zip(_HASHED, values, strict=True):
            self._hashes[name].append(_hash(value))
        self._signatures.append(text)

    def id_and_place(self, position: int) -> tuple[str, str]:
        label = self._labels[self._label_ends[position] : self._label_ends[position + 1]]
        name, _, place = label.decode().partition("\0")
        return name, place

    def label(self, position: int) -> str:
        return "{} ({})".format(*self.id_and_place(position))

    def repeated_ids(self) -> Iterator[tuple[int, int]]:
        """The position of each case whose id an earlier one has, and that one's."""
        return self._equal("id", self)

    def matches(self, other: "CaseIndex") -> Iterator[Match]:
        """One for each case that is like a case of `other`, or like an earlier one if `other` is this index."""
        matched = np.zeros(len(self), dtype=bool)
        for match in self._all_matches(other):
            if not matched[match.case]:
                matched[match.case] = True
                yield match

    def repeats(self) -> Iterator[Finding]:
        """Each case that repeats an earlier one, exactly or nearly."""
        options, answers = self._hashes["options"], self._hashes["answer"]
        for match in self.matches(self):
            case, first = match.case, match.other
            yield self._warning(case, match.repeat, match.describe(self))
            is_same_question = match.kind == "same" and options[case] == options[first]
            if is_same_question and len({answers[case], answers[first]} - {0}) > 1:
                message = f"is the same question as {self.label(first)}, with another answer"
                yield self._warning(case, "conflicting_answers", message)

    def overlap(self, other: "CaseIndex") -> Iterator[Finding]:
        """Each case that is also in the other set, exactly or nearly."""
        for match in self.matches(other):
            if match.kind == "same":
                yield self._warning(match.case, "overlap", f"is also in the other set, as {other.label(match.other)}")
            else:
                yield self._warning(match.case, "near_overlap", f"{match.describe(other)} in the other set")

    def _all_matches(self, other: "CaseIndex") -> Iterator[Match]:
        for ours, theirs in self._equal("text", other):
            yield Match(ours, theirs, "same")
        for ours, theirs, likeness in self._signatures.nearest_in(other._signatures):
            yield Match(ours, theirs, "alike", likeness)
        # Sources retell one report in different words. Within a source, an article's cases are different patients.
        sources = self._hashes["source"]
        for name in ("pmcid", "doi"):
            for ours, theirs in self._equal(name, other):
                if other is not self or sources[ours] != sources[theirs]:
                    yield Match(ours, theirs, "article")

    def _equal(self, name: str, other: "CaseIndex") -> Iterator[tuple[int, int]]:
        """Each case that shares this hash with a case of `other` (within one index, an earlier one), and the first."""
        ours = self._column(name)
        values, firsts = np.unique(other._column(name), return_index=True)
        if not len(values):
            return
        places = np.searchsorted(values, ours).clip(max=len(values) - 1)
        for position in np.flatnonzero((values[places] == ours) & (ours != 0)):
            first = firsts[places[position]]
            if other is not self or first != position:
                yield int(position), int(first)

    def _column(self, name: str) -> NDArray[np.int64]:
        return np.array(self._hashes[name], dtype=np.int64)

    def _warning(self, position: int, check: str, message: str) -> Finding:
        name, place = self.id_and_place(position)
        return Finding(name, check, "warning", f"The case {message}.", place)


def _hash(value: str | None) -> int:
    if not value:
        return 0
    return int.from_bytes(blake2b(value.lower().encode(errors="backslashreplace"), digest_size=8).digest(), signed=True)
