"""A text in other words, which still knows where each of its parts stands in the source."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

from convert.case import Span

# A range of the text, and the words to put in its place.
Edit = tuple[int, int, str]


@dataclass(slots=True)
class Rewritten:
    text: str
    # For each character, the range of the source that it stands for.
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def quoting(cls, source: str, span: Span) -> Self:
        return cls(span.of(source), range(span.start, span.end), range(span.start + 1, span.end + 1))

    def edited(self, edits: Collection[Edit]) -> "Rewritten":
        """An edit that overlaps an earlier one is passed over."""
        if not edits:
            return self
        text, done = "", 0
        starts: list[int] = []
        ends: list[int] = []
        for start, end, words in sorted(edits):
            if start >= done:
                text += self.text[done:start] + words
                starts += [*self.starts[done:start], *[self.starts[start]] * len(words)]
                ends += [*self.ends[done:start], *[self.ends[end - 1]] * len(words)]
                done = end
        if not done:
            return self
        return Rewritten(text + self.text[done:], [*starts, *self.starts[done:]], [*ends, *self.ends[done:]])

    def in_source(self, span: Span) -> Span:
        return Span(self.starts[span.start], self.ends[span.end - 1])

    def in_text(self, span: Span) -> Span:
        """Where a range of the source now stands. The parts have to be in the source's order."""
        return Span(bisect_right(self.ends, span.start), bisect_left(self.starts, span.end))

    def followed_by(self, other: "Rewritten") -> "Rewritten":
        starts = [*self.starts, other.starts[0], *other.starts]
        return Rewritten(f"{self.text} {other.text}", starts, [*self.ends, other.starts[0], *other.ends])
