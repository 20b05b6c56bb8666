"""How much of a record its facts cover, and how much of the facts the record supports."""

from collections.abc import Iterable, Sequence

from convert.case import Span
from convert.verification.pairing import SourceText, Statement
from convert.verification.wording import added_words
from convert.verification.words import keys


def record_text(vignette: str, question_spans: Iterable[Span]) -> str:
    """The vignette with its question blanked out, so that offsets still hold."""
    for span in question_spans:
        vignette = vignette[: span.start] + "\n" * len(span.of(vignette)) + vignette[span.end :]
    return vignette


def shares(record: str, facts: Sequence[str], *, in_context: bool = False) -> tuple[float, float]:
    """Coverage and grounding: the share of each side's distinct words and numbers that the other side has too.

    Facts `in_context` have named what words such as "this time" pointed at, which takes a few linking words.
    """
    source = SourceText(record)
    statement = Statement("\n".join(facts), source, exact=True)
    needed = {key for key, places in source.places.items() if source.words[places[0]].role != "label"}
    needed -= keys("verification/words", "sections")
    needed -= keys("verification/words", "pointing") - statement.places.keys() if in_context else set()
    glue = keys("verification/words", "glue") if in_context else frozenset()
    new = sum(statement.words[at].key not in glue for at in added_words(statement)) + len(
        {statement.words[at].key for at in statement.units} - source.places.keys()
    )
    coverage = len(needed & statement.places.keys()) / len(needed) if needed else 1.0
    return round(coverage, 4), round(1 - new / max(1, len(statement.places)), 4)
