"""Dates a newborn's measurements that follow the sentence about the birth, and would be taken for today's."""

import re

from convert.case import Span
from convert.context.reading import Quote, Reading

_BORN = re.compile(r"\bwas (?P<word>born|delivered)\b(?:(?!\. )[^\n])*\. $")
_NEWBORN_WEIGHT = re.compile(r"\bweigh\w+ (?:was |of )?(?:\d,?\d{2,3}[ -]?g|[0-4]\.\d+ ?kg)")
_MEASURE = re.compile(r"(?i)\b(?:weigh\w+|length|height|circumference)\b")
_OTHER_TIME = re.compile(r"(?i)\b(?:birth|now|current\w*|admission|present\w+|exam\w*|age|days?|weeks?|months?)\b")
_LONGEST_SENTENCE = 300


def at_birth(reading: Reading) -> Reading:
    sentence, vignette = reading.sentence.span, reading.vignette
    weight = _NEWBORN_WEIGHT.search(vignette, sentence.start, sentence.end)
    if weight is None or _OTHER_TIME.search(reading.fact.text) or not _MEASURE.search(reading.fact.text):
        return reading
    born = _BORN.search(vignette, max(0, sentence.start - _LONGEST_SENTENCE), sentence.start)
    if born is None or _OTHER_TIME.search(sentence.of(vignette)):
        return reading
    quote = Quote(born["word"], Span(*born.span("word")))
    return reading.led_by(f"when {quote.text}", quote)
