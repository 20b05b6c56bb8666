"""Keeps together what can't be told apart: the pieces of one event, or a fact and the sentence that it points at."""

import re
from collections.abc import Iterator
from dataclasses import replace

from convert.case import Case, Fact, Sentence
from convert.context.care import is_treated, is_treatment, tells_change
from convert.context.clarity import dangling_words
from convert.context.gaps import is_sequel
from convert.context.moments import is_arrival
from convert.context.reading import Quote, Reading
from convert.grammar.clauses import has_time, is_negated
from convert.grammar.rendering import as_sentence
from convert.grammar.tokens import cued, says

_LONGEST_JOINED = 300


def as_written(sentence: Sentence, vignette: str) -> Reading:
    return Reading(Fact(0, as_sentence(sentence.span.of(vignette)), (sentence.span,)), sentence, vignette)


def rejoined(pieces: list[Reading]) -> Reading:
    """Their whole sentence, in which a "she" at the start is still named as the first piece names her."""
    whole = as_written(pieces[0].sentence, pieces[0].vignette)
    named = re.match(r"The (?!patient)[\w']+", pieces[0].fact.text)
    if named is None or not says(whole.tokens[:1], "he", "she", "his", "her"):
        return whole
    return whole.reworded(0, whole.tokens[0].end, named[0])


def goes_on_from(earlier: list[Reading], first: Reading, *, names_care: bool) -> bool:
    """Whether a sentence's first fact is the next step of what the sentence before told, and has no word of that."""
    if not earlier or first.fact.spans[0].start < first.sentence.span.start or not is_sequel(first):
        return False
    last = earlier[-1]
    # After findings or advice, "a week later" counts from the visit.
    if last.is_result or last.leads or (is_arrival(first) and not last.is_care and not last.is_past):
        return False
    # A report's care would give its diagnosis away.
    return names_care or not (last.is_care or (last.clause is not None and last.clause.is_passive))


def leans_on(before: Reading, piece: Reading) -> bool:
    """Whether a piece of a sentence is dated or explained only by the piece before it."""
    if before.clause is None or piece.clause is None or before.clause.main_verb.word == piece.clause.main_verb.word:
        return False
    if _is_upshot(before, piece):
        return True
    if is_sequel(piece) and not is_sequel(before) and not before.is_result:
        return True
    if not (before.is_past and piece.is_past) or has_time(piece.tokens):
        return False
    # "She had a like attack a year ago and was found to have a clot", or "He fell asleep while driving and crashed."
    is_placed = cued(before.clause.rest, "time units", "ages") or says(before.clause.rest, "while", "when", "during")
    if is_placed and piece.clause.subject[-1].word == before.clause.subject[-1].word and not before.is_visit:
        return True
    # "She was born at term and weighed 3 kg."
    if says(before.clause.verb, "born", "delivered"):
        return piece.clause.main_verb.classes.verb == "weigh"
    # "He had thrush and was treated with nystatin."
    return is_treated(piece) and not before.is_visit and not before.is_result


def _is_upshot(before: Reading, piece: Reading) -> bool:
    """As in "He is given oxygen, and his pulse falls", "She took iron, but is still pale" and "but sought no care"."""
    if is_treatment(before) and not before.is_past and not before.is_background:
        return tells_change(piece) or piece.is_result
    assert before.clause and piece.clause
    if " but " not in piece.sentence.span.of(piece.vignette) or piece.is_result:
        return False
    is_tried = before.clause.main_verb.cued("providing") and (tells_change(piece) or says(piece.tokens, "relief"))
    return is_tried or (is_negated(piece.clause.verb) and piece.clause.main_verb.classes.verb == "seek")


def keep_together(told: list[list[Reading]], unsure: Reading, number: int, case: Case) -> None:
    """Puts sentence `number` before the last sentence's first fact. `unsure` is that fact without its time and test."""
    sentence = case.sentences[number]
    if sentence.is_row or sentence.headings or unsure.sentence.headings or sentence == unsure.sentence:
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


def _quotes_up_to(number: int, case: Case) -> Iterator[Quote]:
    """The sentence as written, and then the one before it if it leans on that in its turn."""
    for sentence in reversed(case.sentences[max(number - 1, min(number, 1)) : number + 1]):
        if sentence.is_row or sentence.headings:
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
