"""A text read for verification: its words, in segments that run from one comma or conjunction to the next."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from convert.case import Sex
from convert.verification.words import SENTENCE_BREAKS, Term, key_of, read_terms, term_offsets

PRONOUN_SEX: dict[str, Sex] = {"he": "male", "him": "male", "his": "male", "she": "female", "her": "female"}
NOUN_SEX: dict[str, Sex] = {key_of("male"): "male", key_of("female"): "female"}
_SEX = PRONOUN_SEX | NOUN_SEX
# No real clause is longer. Cutting one that is keeps the time linear.
_LONGEST_SEGMENT = 80
_LONGEST_REMEMBERED = 600
_ACRONYM = re.compile(r"\b(?:[A-Z][a-z]?[A-Z][A-Za-z0-9]{0,6}|[TPR])\b")
_LETTER_A = Term("a", "a", "word")
_UNIT_LINKS = frozenset({"/", "per", "degrees", "degree", "a", "each", "every", ""})
TIME_UNITS = frozenset({"sec", "min", "hour", "day", "week", "month", "year"})


@dataclass(slots=True)
class Segment:
    """Its lists hold positions in the passage's words."""

    start: int
    sentence: int
    # The breaks before it, such as ("," , "and").
    openers: tuple[str, ...] = ()
    end: int = 0
    content: list[int] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)


class _Reading:
    """Passages of the same text share one, so none may change it."""

    def __init__(self, text: str) -> None:
        self.words = read_terms(text)
        self.segments: list[Segment] = []
        # Where each key of a content word, label or number stands.
        self.places: dict[str, list[int]] = {}
        self.segment_at: dict[int, Segment] = {}
        # The unit after each number, and where it ends.
        self.units: dict[int, tuple[tuple[str, ...], int]] = {}
        self.has_negation = False
        self._read()

    def _read(self) -> None:
        words = self.words
        segment = Segment(0, 0)
        unit_end = 0
        for at, word in enumerate(words):
            role = word.role
            if role == "grammar":
                if word.text != "A" or at == segment.start or words[at - 1].role not in ("word", "label"):
                    continue
                word = words[at] = _LETTER_A
            if role == "frame" or at < unit_end:
                continue
            self.has_negation |= role == "negation" or word.negated
            if role == "break" or word.text == "nor":
                segment = segment if word.text == "\n" and self._joins_heading(at) else self._break(segment, at)
                continue
            if at - segment.start > _LONGEST_SEGMENT:
                segment.end = at
                self.segments.append(segment)
                segment = Segment(at, segment.sentence, (",",))
            if role != "negation":
                unit_end = self._add_term(at, word, segment)
        if segment.start < len(words):
            self._break(segment, len(words))

    def _add_term(self, at: int, word: Term, segment: Segment) -> int:
        """Returns where the term ends, which for a number is after its unit."""
        self.places.setdefault(word.key, []).append(at)
        self.segment_at[at] = segment
        if word.role == "number":
            segment.numbers.append(at)
            self.units[at] = self._unit_after(at)
            return self.units[at][1]
        if word.role != "label":
            segment.content.append(at)
        return at + 1

    def _joins_heading(self, at: int) -> bool:
        """Whether a line break only parts a heading from its "None"."""
        if not 0 < at < len(self.words) - 1 or self.words[at - 1].text != ":":
            return False
        return self.words[at + 1].text in ("none", "not", "nil", "negative", "absent")

    def _break(self, segment: Segment, at: int) -> Segment:
        opener = self.words[at].text if at < len(self.words) else "."
        if not segment.content and not any(word.text for word in self.words[segment.start : at]):
            return Segment(at + 1, segment.sentence, (*segment.openers[-3:], opener))
        segment.end = at
        self.segments.append(segment)
        return Segment(at + 1, segment.sentence + (opener in SENTENCE_BREAKS), (opener,))

    def _unit_after(self, number: int) -> tuple[tuple[str, ...], int]:
        parts: list[str] = []
        end = number + 1
        link = ""
        for at, word in enumerate(self.words[end : end + 9], end):
            # "5 mg daily" is one unit, but in "2 days daily" and "139 mEq/L Mg" the second is something else.
            continues = not parts or link or (word.text.endswith("ly") and parts[-1] not in TIME_UNITS)
            if (word.role == "unit" and continues) or (word.role == "word" and link == "/"):
                parts.append(word.key)
                end, link = at + 1, ""
            elif word.text in _UNIT_LINKS:
                link = word.text or link
            else:
                break
        return tuple(parts), end


# A sentence or a fact is read for its own check, for its labels, and for the shares of its case.
_remembered = lru_cache(maxsize=2048)(_Reading)


class Passage:
    def __init__(self, text: str) -> None:
        reading = _remembered(text) if len(text) <= _LONGEST_REMEMBERED else _Reading(text)
        self.text = text
        self.words, self.segments, self.segment_at = reading.words, reading.segments, reading.segment_at
        self.places, self.units, self.has_negation = reading.places, reading.units, reading.has_negation
        self._places_of: dict[frozenset[str], list[int]] = {}

    @cached_property
    def offsets(self) -> list[tuple[int, int]]:
        return term_offsets(self.text)

    @cached_property
    def number_places(self) -> list[int]:
        return list(self.units)

    def places_of(self, wanted: frozenset[str]) -> list[int]:
        if wanted not in self._places_of:
            self._places_of[wanted] = sorted(at for key in wanted for at in self.places.get(key, ()))
        return self._places_of[wanted]

    @cached_property
    def capitals(self) -> set[str]:
        """Its acronyms, in lower case."""
        return {word.lower() for word in _ACRONYM.findall(self.text)}

    @cached_property
    def sexes(self) -> set[Sex]:
        return {_SEX[word.key] for word in self.words if word.key in _SEX}

    @cached_property
    def signatures(self) -> set[tuple[str, ...]]:
        return {self.signature(segment) for segment in self.segments}

    def signature(self, segment: Segment) -> tuple[str, ...]:
        """What a segment says, apart from its grammar and negation."""
        places = sorted(segment.content + segment.numbers) if segment.numbers else segment.content
        return tuple([self.words[at].key for at in places])

    def quote(self, first: int, last: int | None = None) -> str:
        """The text from one word to another, as written."""
        last = first if last is None else last
        while last + 1 < len(self.words) and not self.words[last + 1].text:
            last += 1
        return self.text[self.offsets[first][0] : self.offsets[last][1]]

    def quote_term(self, at: int) -> str:
        """A word, or a number with its unit."""
        return self.quote(at, self.units[at][1] - 1 if at in self.units else at)

    def quote_segment(self, segment: Segment) -> str:
        text = self.quote(segment.start, segment.end - 1)
        return text if len(text) <= 200 else text[:200] + "…"
