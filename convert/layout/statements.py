"""What a sentence says once its layout is put into words. Facts are cut from this, and verified against it."""

from convert.case import Sentence
from convert.layout.columns import readings
from convert.layout.lead_ins import led_in
from convert.text.rewriting import Rewritten
from convert.text.shorthand import in_full


def as_stated(text: str, sentence: Sentence) -> Rewritten:
    """A list item after its lead-in, a row's cells with their columns, and shorthand spelled out."""
    written = Rewritten.quoting(text, sentence.span)
    if sentence.is_row and "|" in written.text:
        labelled = (": ".join(filter(None, reading)) for reading in readings(written.text, columns_of(text, sentence)))
        return written.edited([(0, len(written.text), "; ".join(labelled))])
    stated = in_full(written)
    return led_in(Rewritten.quoting(text, sentence.lead_in), stated) if sentence.lead_in and stated.text else stated


def columns_of(text: str, sentence: Sentence) -> str:
    """The line of column headings above a row, if it has one."""
    return next((line for span in sentence.headings if "|" in (line := span.of(text))), "")


def labels_of(text: str, sentence: Sentence) -> list[str]:
    """The headings that are neither in its statement nor the name of a part of the record: "Serum", "Chest CT:"."""
    apart = (sentence.section_heading, sentence.lead_in)
    return [label for span in sentence.headings if span not in apart and "|" not in (label := span.of(text))]
