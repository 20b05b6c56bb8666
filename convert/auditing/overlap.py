"""Finds the cases that a source repeats, or shares with another set. It keeps ids and hashes, never text."""

from collections.abc import Iterator
from dataclasses import dataclass
from zlib import crc32

from convert.auditing.findings import Finding
from convert.auditing.similarity import Signatures
from convert.case import Case
from convert.sources.ids import case_id, content_hash, distinctive_text, letters_and_digits


@dataclass(frozen=True, slots=True)
class _Entry:
    id: str
    place: str
    content: bytes
    # Hashes of the options and of the answer's text, which is None where the case has no answer.
    options: int
    answer: int | None

    def __str__(self) -> str:
        return f"{self.id} ({self.place})"


class CaseIndex:
    def __init__(self) -> None:
        self._entries: list[_Entry] = []
        self._first: dict[bytes, _Entry] = {}
        self._signatures = Signatures()

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, case: Case) -> None:
        options = crc32(case_id("", "", [option.text for option in case.options]).encode())
        answer = crc32(letters_and_digits(case.answer).encode()) if case.answer else None
        entry = _Entry(case.id, case.place or case.split, content_hash(case), options, answer)
        self._entries.append(entry)
        self._first.setdefault(entry.content, entry)
        self._signatures.append(distinctive_text(case))

    def repeats(self) -> Iterator[Finding]:
        """Each case that repeats an earlier one, exactly or nearly."""
        for entry in self._entries:
            first = self._first[entry.content]
            if first is entry:
                continue
            yield _warning(entry, "duplicate", f"repeats {first}.")
            if first.options == entry.options and len({first.answer, entry.answer} - {None}) > 1:
                yield _warning(entry, "conflicting_answers", f"is the same question as {first}, with another answer.")
        for index, other, likeness in self._signatures.nearest_in(self._signatures):
            entry = self._entries[index]
            if self._first[entry.content] is entry:
                yield _warning(entry, "near_duplicate", f"is about {likeness:.0%} like {self._entries[other]}.")

    def overlap(self, other: "CaseIndex") -> Iterator[Finding]:
        """Each case that is also in the other set, exactly or nearly."""
        for entry in self._entries:
            if entry.content in other._first:
                yield _warning(entry, "overlap", f"is also in the other set, as {other._first[entry.content]}.")
        for index, theirs, likeness in self._signatures.nearest_in(other._signatures):
            entry = self._entries[index]
            if entry.content not in other._first:
                message = f"is about {likeness:.0%} like {other._entries[theirs]} in the other set."
                yield _warning(entry, "near_overlap", message)


def _warning(entry: _Entry, check: str, message: str) -> Finding:
    return Finding(entry.id, check, "warning", f"The case {message}", entry.place)
