"""How much of a record its facts cover, and how much of the facts the record supports."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from convert.case import Span
from convert.verification.pairing import SourceText, Statement
from convert.verification.wording import added_words
from convert.verification.words import keys, read_terms


def record_text(vignette: str, question_spans: Iterable[Span]) -> str:
    """The vignette with its question blanked out, so that offsets still hold."""
    for span in question_spans:
        vignette = vignette[: span.start] + "\n" * len(span.of(vignette)) + vignette[span.end :]
    return vignette


def shares(record: str, facts: Sequence[str]) -> tuple[float, float]:
    """Coverage and grounding: the share of each side's distinct words and numbers that the other side has too."""
    if _have_same_terms(record, " ".join(facts)):
        return 1.0, 1.0
    # The quick comparison knows no phrases and no other forms of a word.
    source = SourceText(record)
    statement = Statement("\n".join(facts), source, exact=True)
    needed = {key for key, places in source.places.items() if source.words[places[0]].role != "label"}
    needed -= keys("verification/words", "sections")
    new = len(added_words(statement)) + len({statement.words[at].key for at in statement.units} - source.places.keys())
    coverage = len(needed & statement.places.keys()) / len(needed) if needed else 1.0
    return round(coverage, 4), round(1 - new / max(1, len(statement.places)), 4)


def _have_same_terms(one: str, other: str) -> bool:
    """Most chunks are in both texts, and those are read only if the rest differ."""
    ours, theirs = _chunks(one), _chunks(other)
    unmatched = _terms(ours - theirs) ^ _terms(theirs - ours)
    return not unmatched or unmatched <= _terms(ours & theirs)


def _chunks(text: str) -> set[str]:
    return {chunk.rstrip(".,;:") for chunk in text.split()}


def _terms(chunks: Iterable[str]) -> set[str]:
    return set(chain.from_iterable(map(_terms_of_chunk, chunks)))


@lru_cache(maxsize=1 << 16)
def _terms_of_chunk(chunk: str) -> tuple[str, ...]:
    return tuple(word.key for word in read_terms(chunk) if word.role in ("word", "number", "unit"))
