"""What a sentence says once its layout is put into words. Facts are cut from this, and verified against it."""

from dataclasses import replace

from convert.case import Sentence, Span
from convert.layout.columns import readings
from convert.layout.lead_ins import denies, led_in
from convert.layout.sentences import find_sentences
from convert.layout.wrapping import sure_wraps
from convert.text.rewriting import Edit, Rewritten
from convert.text.shorthand import has_shorthand, in_full


def as_stated(text: str, sentence: Sentence) -> Rewritten:
    """A list item after its lead-in, a row's cells with their columns, and shorthand spelled out."""
    written = Rewritten.quoting(text, sentence.span)
    if sentence.is_row and "|" in written.text:
        labelled = (": ".join(filter(None, reading)) for reading in readings(written.text, columns_of(text, sentence)))
        return written.edited([(0, len(written.text), "; ".join(labelled))])
    stated = in_full(written)
    return led_in(Rewritten.quoting(text, sentence.lead_in), stated) if sentence.lead_in and stated.text else stated


def all_as_stated(text: str) -> Rewritten:
    """A whole text without its wraps, with each denied list item after its lead-in, and with shorthand spelled out."""
    edits: set[Edit] = {(at, at + 1, " ") for at in sure_wraps(text)}
    for sentence in find_sentences(text) if "\n" in text or ":" in text or has_shorthand(text) else ():
        # Under any other lead-in, an item is true alone, and a fact need not repeat the lead-in.
        span, lead_in = (
            sentence.span,
            sentence.lead_in if sentence.lead_in and denies(sentence.lead_in.of(text)) else None,
        )
        if lead_in or (not sentence.is_row and has_shorthand(span.of(text))):
            edits.add(
                (span.start, span.end, f"{as_stated(text, replace(sentence, lead_in=lead_in)).text.rstrip('.')}.")
            )
            edits.update([(lead_in.start, lead_in.end, "\n")] if lead_in else [])
    return Rewritten.quoting(text, Span(0, len(text))).edited(edits)


def columns_of(text: str, sentence: Sentence) -> str:
    """The line of column headings above a row, if it has one."""
    return next((line for span in sentence.headings if "|" in (line := span.of(text))), "")


def labels_of(text: str, sentence: Sentence) -> list[str]:
    """The headings that are neither in its statement nor the name of a part of the record: "Serum", "Chest CT:"."""
    apart = (sentence.section_heading, sentence.lead_in)
    return [label for span in sentence.headings if span not in apart and "|" not in (label := span.of(text))]
