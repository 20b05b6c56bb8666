"""Finds the facts that don't stand alone, whoever made them."""

import re
from collections.abc import Iterator, Sequence

from convert.case import Fact, Sentence, Sex, Span
from convert.context.antecedents import is_of_visit
from convert.context.pointers import Pointer, pointers_in
from convert.context.reading import Reading
from convert.context.things import brings_in, is_a
from convert.layout.sentences import find_sentences
from convert.verification.passage import Passage

_DIGIT = re.compile(r"\d")


def dangling_words(fact: Fact, opening: str = "", sex: Sex | None = None) -> str | None:
    """The first words that point outside the fact, such as "it" or "the accident". `sex` is the patient's."""
    first = next(iter(find_sentences(fact.text)), None)
    if first is None:
        return None
    for pointer in pointers_in(_alone(first.span.of(fact.text)), sex):
        if pointer.kind not in ("definite", "likeness") and not _is_told(pointer, fact, opening):
            return " ".join(token.text for token in pointer.tokens)
    return None


def _is_told(pointer: Pointer, fact: Fact, opening: str) -> bool:
    """Whether the opening, or brackets after the words, say what they mean."""
    if fact.text[pointer.end :].startswith(" ("):
        return True
    if pointer.kind == "object":
        return is_of_visit(_alone(fact.text))
    # With no others to go by, "the episodes" are those of the complaint.
    return pointer.kind == "vague" and (is_a(pointer.noun, "bouts") or brings_in(_alone(opening), pointer.noun))


def rival_values(facts: Sequence[Fact]) -> Iterator[tuple[Fact, Fact]]:
    """Pairs that give one measurement two values, with no word to tell them apart."""
    seen: dict[tuple[frozenset[str], tuple[str, ...]], tuple[Fact, str]] = {}
    for fact in facts:
        passage = Passage(fact.text) if _DIGIT.search(fact.text) else None
        if passage is None or not passage.units or len(passage.segments) > 1:
            continue
        first = min(passage.units)
        unit, value = passage.units[first][0], passage.words[first].key
        words = frozenset(passage.words[at].key for at in passage.segments[0].content)
        if words and unit and min(passage.segments[0].content) < first and "ago" not in words:
            other, other_value = seen.setdefault((words, unit), (fact, value))
            if other_value != value and bool(_alone(other.text).is_past) == bool(_alone(fact.text).is_past):
                yield other, fact


def _alone(text: str) -> Reading:
    return Reading(Fact(0, text, ()), Sentence(Span(0, len(text))), text)
