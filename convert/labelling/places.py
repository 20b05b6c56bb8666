"""Where in a record a fact stands."""

from collections.abc import Sequence
from typing import NamedTuple

from convert.case import Case, Span, Subject
from convert.layout.headings import part_of


class Place(NamedTuple):
    """Where in the record a statement stands."""

    # Outermost first.
    headings: Sequence[str] = ()
    # What stands before a colon in its sentence: "Age", "Skin".
    label: str = ""
    is_row: bool = False
    # In the sentence that opens the record.
    is_first: bool = False
    # The last that is cut from its sentence.
    is_last: bool = True
    # Cut from the same sentence as the statement before it.
    goes_on: bool = False
    # The first that stands under its headings.
    opens_block: bool = True
    # The test that it is a result of, and whom it is about.
    test: str | None = None
    subject: Subject = "patient"


def places_of(case: Case) -> dict[int, Place]:
    """By the fact's id."""
    places = {}
    block: tuple[Span, ...] = ()
    for number, (sentence, facts) in enumerate(zip(case.sentences, case.facts_by_sentence(), strict=True)):
        part = part_of(case.vignette, sentence) or ""
        headings = [part if span == sentence.section_heading else span.of(case.vignette) for span in sentence.headings]
        label, colon, _ = sentence.span.of(case.vignette).partition(":")
        for at, fact in enumerate(facts):
            if fact.spans:
                is_last = at == len(facts) - 1
                opens_block, block = sentence.headings != block, sentence.headings
                places[fact.id] = Place(
                    headings, label if colon else "", sentence.is_row, number == 0, is_last, at > 0, opens_block
                )
    return places
