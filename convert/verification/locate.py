"""Finds where in a vignette a fact that was written freely came from."""

from collections.abc import Sequence
from itertools import islice

from convert.case import Span
from convert.verification.pairing import SourceText, Statement
from convert.verification.words import SENTENCE_BREAKS

# How many words of grammar a span takes in on either side of a term.
_REACH = 12


def locate_facts(vignette: str, texts: Sequence[str], *, within: Sequence[Span] = ()) -> list[tuple[Span, ...]]:
    """The spans of each text, or none where it shares no word with the vignette.

    `within` limits the search, for example to a sentence and its headings.
    """
    parts = sorted(within) or [Span(0, len(vignette))]
    source = SourceText("\n".join(part.of(vignette) for part in parts))
    return [_in_vignette(spans_of(Statement(text, source, exact=False)), parts) for text in texts]


def spans_of(statement: Statement) -> list[Span]:
    """The source words that a statement repeats, in runs that reach over the grammar between and before them."""
    source = statement.source
    own = {word.key for word in statement.words if word.role != "break"}
    runs: list[list[int]] = []
    for place in sorted(_repeated_places(statement, own)):
        first, last = _widened(source, place, own)
        if runs and not any(_parts_runs(source, at) for at in range(runs[-1][1] + 1, first)):
            runs[-1][1] = max(last, runs[-1][1])
        else:
            runs.append([first, last])
    return [Span(source.offsets[first][0], source.offsets[last][1]) for first, last in runs]


def _repeated_places(statement: Statement, own: set[str]) -> set[int]:
    source = statement.source
    places = {
        at for at in statement.pairs.values() if source.segment_at[at].sentence in statement.home or at in source.units
    }
    if not places:
        # "Laboratory tests are ordered" has no term to go by.
        frames = (at for at, word in enumerate(source.words) if word.role in ("frame", "negation") and word.key in own)
        return set(islice(frames, len(own)))
    # A negation that the items of a list share may stand far from this one.
    denials = source.negations.denial_at if statement.has_negation else {}
    return places | {denials[at].cue for at in places if at in denials}


def _widened(source: SourceText, place: int, own: set[str]) -> tuple[int, int]:
    first, last = place, source.units[place][1] - 1 if place in source.units else place
    while first > max(0, place - _REACH) and first - 1 not in source.segment_at and source.words[first - 1].key in own:
        first -= 1
    for at in range(last + 1, min(len(source.words), last + _REACH)):
        word = source.words[at]
        is_repeated = word.key in own and (word.role != "grammar" or word.text == ")")
        if at in source.segment_at or (word.text and not is_repeated):
            break
        last = at
    return first, last


def _parts_runs(source: SourceText, at: int) -> bool:
    return at in source.segment_at or source.words[at].text in SENTENCE_BREAKS


def _in_vignette(spans: Sequence[Span], parts: Sequence[Span]) -> tuple[Span, ...]:
    found = []
    start = 0
    for part in parts:
        end = start + part.end - part.start
        shift = part.start - start
        found += [
            Span(max(s.start, start) + shift, min(s.end, end) + shift) for s in spans if s.overlaps(Span(start, end))
        ]
        start = end + 1
    return tuple(found)
