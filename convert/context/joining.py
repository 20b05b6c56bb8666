"""Joins a fact to the sentence that it can't be understood without."""

import re
from collections.abc import Iterator
from dataclasses import replace

from convert.case import Case, Fact, Sentence, Span
from convert.context.care import is_arrival
from convert.context.clarity import dangling_words
from convert.context.gaps import is_sequel
from convert.context.glosses import is_birth_weight
from convert.context.pieces import is_bare_treatment
from convert.context.reading import Quote, Reading
from convert.context.ties import without_ties
from convert.grammar.rendering import as_sentence
from convert.grammar.tokens import says
from convert.layout.headings import is_kind, part_of

_LONGEST_JOINED = 300


def as_written(sentence: Sentence, vignette: str) -> Reading:
    return Reading(Fact(0, as_sentence(sentence.span.of(vignette)), (sentence.span,)), sentence, vignette)


def rejoined(pieces: list[Reading], first: int, last: int) -> list[Reading]:
    """The pieces of a sentence, with the clauses that hold those from `first` to `last` as they were written."""
    cuts = [at for at in range(1, len(pieces)) if _starts_clause(pieces, at)]
    start = max((at for at in cuts if at <= first), default=0)
    end = min((at for at in cuts if at > last), default=len(pieces))
    sentence = pieces[0].sentence
    span = Span(
        min(one.fact.spans[0] for one in pieces[start:]).start if start else sentence.span.start,
        max(one.end for one in pieces[:end]) if end < len(pieces) else sentence.span.end,
    )
    written = replace(as_written(Sentence(span), pieces[0].vignette), sentence=sentence)
    return [*pieces[:start], without_ties(_named_as(pieces[start], written)), *pieces[end:]]


def _starts_clause(pieces: list[Reading], at: int) -> bool:
    """Whether the pieces from here on have a subject of their own, and share no word with those before."""
    first = min(one.fact.spans[0] for one in pieces[at:])
    is_apart = all(one.end <= first.start for one in pieces[:at])
    return is_apart and pieces[at].fact.text.lower().startswith(first.of(pieces[at].vignette).lower().partition(" ")[0])


def _named_as(piece: Reading, whole: Reading) -> Reading:
    """A "she" at the start is still named as the first piece names her."""
    named = re.match(r"The (?!patient)[\w']+", piece.fact.text)
    if named is None or not says(whole.tokens[:1], "he", "she", "his", "her"):
        return whole
    return whole.reworded(0, whole.tokens[0].end, named[0])


def goes_on_from(earlier: list[Reading], first: Reading, *, names_care: bool) -> bool:
    """Whether a sentence's first fact is the next step of what the sentence before told, and has no word of that."""
    if not earlier or first.fact.spans[0].start < first.sentence.span.start:
        return False
    last = earlier[-1]
    if not is_sequel(first):
        return is_birth_weight(last, first) or (names_care and is_bare_treatment(first))
    # After findings or advice, "a week later" counts from the visit.
    if last.is_result or last.leads or (is_arrival(first) and not last.is_care and not last.is_past):
        return False
    # A report's care would give its diagnosis away.
    return names_care or not (last.is_care or (last.clause is not None and last.clause.is_passive))


def keep_together(told: list[list[Reading]], unsure: Reading, number: int, case: Case) -> None:
    """Puts sentence `number` before the last sentence's first fact. `unsure` is that fact without its time and test."""
    sentence = case.sentences[number]
    if not _is_prose(sentence, case) or sentence.headings != unsure.sentence.headings or sentence == unsure.sentence:
        return
    earlier, written = told[number], as_written(sentence, unsure.vignette).fact.text
    # A sentence that gave one fact is taken in with its context, unless it introduces the patient. A report's finding
    # stays apart as well, since the joined fact may be withheld.
    is_whole = 0 < number == len(told) - 2 and len(earlier) == 1 and not (case.report and earlier[0].is_result)
    if is_whole and _can_take_in(earlier[0], written):
        taken = earlier.pop().fact
        spans = tuple(sorted({*taken.spans, *unsure.fact.spans}))
        told[-1][0] = replace(unsure, fact=replace(taken, text=f"{taken.text} {unsure.fact.text}", spans=spans))
    # Further back, the story may have moved on since, and the fact's own time or test matters more.
    elif number == len(told) - 2 or not told[-1][0].leads:
        joined = unsure
        for quote in _quotes_up_to(number, case):
            joined = joined.reworded(0, 0, f"{quote.text} ", quote)
        for lead, quotes in earlier[0].leads if earlier else ():
            joined = joined.led_by(lead, *quotes)
        told[-1][0] = joined


def _is_prose(sentence: Sentence, case: Case) -> bool:
    """Whether it is no row, and has no heading but one such as "History", which its facts don't repeat."""
    is_unspoken = len(sentence.headings) == 1 and is_kind(part_of(case.vignette, sentence), "unspoken")
    has_label = ":" in sentence.span.of(case.vignette)
    return not sentence.is_row and ((is_unspoken and not has_label) or not sentence.headings)


def _quotes_up_to(number: int, case: Case) -> Iterator[Quote]:
    """The sentence as written, and then the one before it if it leans on that in its turn."""
    for sentence in reversed(case.sentences[max(number - 1, min(number, 1)) : number + 1]):
        if not _is_prose(sentence, case):
            return
        written = as_written(sentence, case.vignette).fact
        yield Quote(written.text, sentence.span)
        if not dangling_words(written, case.sentences[0].span.of(case.vignette)):
            return


def _can_take_in(only: Reading, written: str) -> bool:
    """The verifier finds the sentence in the joined fact only if no carried word stands inside it."""
    text = only.fact.text
    # A sentence that had to be joined to the one before it can't be quoted alone, however long they are.
    if text.endswith(f". {written}"):
        return len(text) < 3 * _LONGEST_JOINED
    leading = {quote.span for _, quotes in only.leads for quote in quotes}
    carried = [span for span in only.fact.spans if span.end <= only.sentence.span.start and span not in leading]
    is_unbroken = text.endswith(written.partition(" ")[2]) or all(span.of(only.vignette)[-1] == "." for span in carried)
    return is_unbroken and len(text) < _LONGEST_JOINED
