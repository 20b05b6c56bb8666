"""What each negation in a passage covers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from convert.text.lexicon import cues
from convert.verification.passage import Passage, Segment
from convert.verification.words import CLAUSE_BREAKS, Term, key_of, keys

# "tail" is under a negation but not what it denies: the "walking" of "no pain on walking".
# "unsure" could be read either way: the "chills" of "no fever and chills".
Polarity = Literal["negated", "tail", "unsure"]
_ALTERNATIVES = frozenset({"or", "nor"})


@dataclass(frozen=True, slots=True)
class Denial:
    """One thing that a passage denies, by the positions of its words."""

    cue: int
    terms: tuple[int, ...]


class Negations:
    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.denials: list[Denial] = []
        # Terms that aren't here are affirmed.
        self.polarity: dict[int, Polarity] = {}
        # Negated twice, and so affirmed: "not normal".
        self._cancelled: set[int] = set()
        if passage.has_negation:
            cue = None
            for number, segment in enumerate(passage.segments):
                cue = self._read(number, segment, cue)

    def _read(self, number: int, segment: Segment, cue: int | None) -> int | None:
        """Mark one segment, given the cue that is still open before it. Returns the one that is open after it."""
        words = self.passage.words
        if "nor" in segment.openers:
            cue = segment.start - 1
        if cue is not None:
            cue = self._carry(number, segment, cue)
        for at in range(segment.start, segment.end):
            word = words[at]
            if word.negated and at in self.passage.segment_at:
                self._negate_itself(at)
            elif word.role == "negation":
                if self._looks_back(at, segment):
                    self._deny_backward(number, at)
                    self.polarity.update(dict.fromkeys(range(at + 1, min(segment.end, at + 20)), "tail"))
                    cue = None
                else:
                    cue = at if self._deny(at, at + 1, segment.end) else None
        return cue

    def _negate_itself(self, at: int) -> None:
        if self.polarity.get(at) == "negated":
            self.polarity[at] = "tail"
        elif at not in self._cancelled:
            self.polarity[at] = "negated"
            self.denials.append(Denial(at, (at,)))

    def _carry(self, number: int, segment: Segment, cue: int) -> int | None:
        words = self.passage.words
        is_new = words[segment.start].text == "namely" or self._has_own_subject(segment)
        if is_new or not CLAUSE_BREAKS.isdisjoint(segment.openers):
            return None
        cue_text = words[cue].text
        if not self._in_alternatives[number]:
            is_affirmed = _opens_affirmed(words[segment.start]) or self._has_verb(segment) or self._has_cue(segment)
            # "Pressure 100/60 without a postural drop, pulse 92"
            is_affirmed = is_affirmed or (cue_text == "without" and "," in segment.openers and bool(segment.numbers))
            if is_affirmed or cue_text in cues("text/negation", "verbs", "inability"):
                return None
            is_list = "," in segment.openers and self._ends_list_with_and(number)
            # "A negative culture and a rash", unlike "negative for A and B", describes one thing.
            is_adjective = cue_text == "absent" or (cue_text == "negative" and words[cue + 1].text != "for")
            if is_adjective or (cue_text not in cues("text/negation", "lists") and not is_list):
                terms = (at for at in range(segment.start, segment.end) if at in self.passage.segment_at)
                self.polarity.update(dict.fromkeys(terms, "unsure"))
                return cue
        return cue if self._deny(cue, segment.start, segment.end) else None

    def _ends_list_with_and(self, number: int) -> bool:
        """Whether a segment is in a list of three or more: "no A, B, and C", but not "no A, and B"."""
        for segment in self.passage.segments[number : number + 12]:
            if self._has_verb(segment) or _opens_affirmed(self.passage.words[segment.start]):
                return False
            if "and" in segment.openers:
                before = self.passage.segments[number - 1]
                return segment is not self.passage.segments[number] or not self._has_cue(before)
        return False

    @cached_property
    def _in_alternatives(self) -> list[bool]:
        """For each segment, whether it is an item of a list that closes with "or"."""
        found = []
        closes = False
        for segment in reversed(self.passage.segments):
            closes = not _ALTERNATIVES.isdisjoint(segment.openers) or (
                closes
                and "and" not in segment.openers
                and not self._has_own_subject(segment)
                and (not self._has_cue(segment) or self.passage.words[segment.start].text == "inability")
            )
            found.append(closes)
            closes = closes and CLAUSE_BREAKS.isdisjoint(segment.openers)
        return found[::-1]

    def _deny(self, cue: int, start: int, end: int) -> bool:
        """Negate the words from `start` on. Returns whether the negation is still open at `end`."""
        terms: list[int] = []
        state: Polarity = "negated"
        has_content = False
        is_open = True
        depth = 0
        stops, prepositions = (
            cues("text/negation", "stops"),
            cues("text/words", "prepositions", "subordinators", "relatives"),
        )
        # "A man with no history presents": the verb is not what is denied.
        verbs = (
            cues("verification/words", "verbs")
            if self.passage.words[cue].text in cues("text/negation", "nouns")
            else ()
        )
        for at in range(start, end):
            word = self.passage.words[at]
            depth += (word.text == "(") - (word.text == ")")
            if word.role == "negation" or (depth < 0 and self._in_brackets(cue)) or (terms and word.text in stops):
                is_open = False
                break
            if terms and word.text in verbs and not self._is_seen(at):
                is_open = False
                break
            if (has_content and (word.text in prepositions or word.text == "(")) or (terms and word.text == "for"):
                state = "tail"
            if word.negated and not has_content:
                self._cancelled.add(at)
            elif at in self.passage.segment_at:
                self.polarity[at] = state
                has_content = has_content or word.role != "label"
                if state == "negated":
                    terms.append(at)
        if terms or (start == cue + 1 and self._cancelled.isdisjoint(range(start, end))):
            self.denials.append(Denial(cue, tuple(terms)))
        return is_open

    def _is_seen(self, verb: int) -> bool:
        """Whether it is the verb of "no deposits are seen in the cornea or lens", which the negation runs past."""
        return [word.role for word in self.passage.words[verb + 1 : verb + 2]] == ["frame"]

    def _in_brackets(self, cue: int) -> bool:
        brackets = [word.text for word in self.passage.words[max(0, cue - 20) : cue] if word.text in ("(", ")")]
        return brackets[-1:] == ["("]

    def _looks_back(self, cue: int, segment: Segment) -> bool:
        words, terms = self.passage.words, self.passage.segment_at
        if not any(at in terms for at in range(max(segment.start, cue - 20), cue)) and cue + 1 < segment.end:
            return words[cue].text in ("absent", "negative") and words[cue + 1].text in ("on", "in", "at")
        rest = range(cue + 1, min(segment.end, cue + 20))
        if words[cue].text in cues("text/negation", "backward") and rest:
            following = words[cue + 1]
            if following.text in ("for", "any", "having") or cue + 1 in terms or self._frames_a_term(cue, rest):
                return False
            return words[cue].text != "denied" or words[cue - 1].text in cues("text/words", "be")
        return not any(at in terms for at in rest)

    def _frames_a_term(self, cue: int, rest: range) -> bool:
        """True of "denied experiencing chills", but not of "none noted"."""
        return self.passage.words[cue + 1].role == "frame" and any(at in self.passage.segment_at for at in rest)

    def _deny_backward(self, number: int, cue: int) -> None:
        segments = self.passage.segments
        for place in range(number, max(-1, number - 30), -1):
            segment = segments[place]
            terms = tuple(at for at in range(segment.start, min(segment.end, cue)) if at in self.passage.segment_at)
            if place < number and (self._has_verb(segment) or self._has_cue(segment) or self._is_lead_in(segment)):
                return
            self.polarity.update(dict.fromkeys(terms, "negated"))
            if terms or place == number:
                self.denials.append(Denial(cue, terms))
            is_plural = any(word.text in ("are", "were") for word in self.passage.words[max(0, cue - 3) : cue])
            is_listed = place < number or (is_plural and not {"and", "or"}.isdisjoint(segment.openers))
            if (terms and not is_listed) or not CLAUSE_BREAKS.isdisjoint(segment.openers):
                return

    def _words(self, segment: Segment) -> list[Term]:
        return self.passage.words[segment.start : segment.end]

    def _has_verb(self, segment: Segment) -> bool:
        verbs = cues("verification/words", "verbs")
        return any(word.text in verbs for word in self._words(segment))

    def _has_cue(self, segment: Segment) -> bool:
        return any(word.role == "negation" for word in self._words(segment))

    def _has_own_subject(self, segment: Segment) -> bool:
        first = self.passage.words[segment.start].text
        return first in cues("text/words", "subject pronouns") and "nor" not in segment.openers

    def _is_lead_in(self, segment: Segment) -> bool:
        return self.passage.words[segment.start].text in cues("text/words", "prepositions", "subordinators", "adverbs")

    @cached_property
    def denial_at(self) -> dict[int, Denial]:
        return {at: denial for denial in self.denials for at in denial.terms}

    def affirmed_segments(self) -> Iterator[Segment]:
        """The segments that state something as present."""
        for segment in self.passage.segments:
            terms = segment.content + segment.numbers
            is_plain = not self._has_cue(segment) and not self._is_lead_in(segment)
            if terms and is_plain and all(at not in self.polarity for at in terms):
                yield segment


def _opens_affirmed(word: Term) -> bool:
    if word.negated or word.role in ("number", "negation") or word.text in cues("text/negation", "affirming"):
        return True
    if word.text.endswith("ed"):
        # "No fever and increased thirst" could be read either way.
        return word.key not in (key_of("increased"), key_of("decreased"))
    if word.text.endswith("ing"):
        return word.role == "frame"
    return word.text.endswith("s") and word.key in keys(
        "text/verbs", "finding", "speech", "personal", "intransitive", "basic acts"
    )
