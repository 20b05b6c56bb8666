"""Finds where in the earlier text a fact's borrowed words come from, so that a model needn't list them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from convert.case import Span
from convert.verification.passage import Passage
from convert.verification.words import Term, keys, read_terms, term_offsets

# How far back a phrase is looked for, in characters. It is twice what a model is sent at once.
_REACH = 16_000
# These bound the work that a rambling reply can cause.
_MOST_WORDS = 40
_PLACES_TRIED = 40


class _Phrase(NamedTuple):
    # Its words' positions in the fact, and that of the first of them in the earlier text.
    words: range
    start: int


def borrowed_spans(text: str, vignette: str, known: Sequence[Span], before: int) -> list[Span]:
    """For the words that `known` lacks, the phrases before an offset that have most: of equals, the nearest."""
    given = Passage("\n".join(span.of(vignette) for span in known)).places
    fact = Passage(text)
    wanted = {at for key, places in fact.places.items() if key not in given for at in places}
    if not wanted:
        return []
    start = max(0, before - _REACH)
    earlier, offsets = read_terms(vignette[start:before]), term_offsets(vignette[start:before])
    places = defaultdict(list)
    for place, term in enumerate(earlier):
        places[term.key].append(place)
    phrases = [
        _shared_phrase(fact.words, at, earlier, place)
        for at in sorted(wanted)[:_MOST_WORDS]
        for place in places[fact.words[at].key][-_PLACES_TRIED:]
    ]
    phrases.sort(key=lambda one: (len(wanted.intersection(one.words)), len(one.words), one.start), reverse=True)
    spans = []
    for words, first in phrases:
        is_bare_value = len(words) == 1 and _is_value(fact.words[words[0]])
        if not wanted.isdisjoint(words) and not is_bare_value:
            wanted.difference_update(words)
            spans.append(Span(start + offsets[first][0], start + offsets[first + len(words) - 1][1]))
    return spans


def _shared_phrase(fact: Sequence[Term], at: int, earlier: Sequence[Term], place: int) -> _Phrase:
    """The fact's words around `at` that the earlier text has around `place`, within a clause."""

    def is_shared(index: int) -> bool:
        other = index + place - at
        is_inside = 0 <= index < len(fact) and 0 <= other < len(earlier)
        return is_inside and fact[index].key == earlier[other].key and fact[index].role != "break"

    first = last = at
    while is_shared(first - 1):
        first -= 1
    while is_shared(last + 1):
        last += 1
    # "Was" or "showed" at a phrase's edge is the fact's own.
    while first < at and fact[first].role in ("grammar", "frame"):
        first += 1
    while last > at and fact[last].role in ("grammar", "frame") and fact[last].text:
        last -= 1
    return _Phrase(range(first, last + 1), first + place - at)


def _is_value(term: Term) -> bool:
    """A number or a side is borrowed only with a word that it goes with. A year says what it is."""
    is_year = len(term.text) == 4 and term.text.startswith(("19", "20"))
    return (term.role == "number" and not is_year) or term.key in keys("verification/words", "side")
