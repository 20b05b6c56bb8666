"""Names the period that "during this time" stands for."""

import re
from dataclasses import replace

from convert.context.memory import Memory
from convert.context.reading import Quote, Wording
from convert.text.durations import AMOUNT, TIME_UNIT

_DURATION = re.compile(
    rf"\b(?:(?:past|the last) (?P<past>(?:{AMOUNT} )?{TIME_UNIT})|for (?P<for>{AMOUNT} {TIME_UNIT})"
    rf"|(?P<history>{AMOUNT}-{TIME_UNIT}) history|with (?P<with>{AMOUNT} {TIME_UNIT}) of)\b",
    re.IGNORECASE,
)
# In the first sentence, the time since the trouble began is the length of the illness.
_ONSET = re.compile(
    rf"(?i)\b(?P<ago>{AMOUNT} {TIME_UNIT}) ago"
    rf"|(?:^|(?:presents|department|physician) )(?P<after>{AMOUNT} {TIME_UNIT}) after"
)
_OTHER_PERIOD = re.compile(rf"\b(?:{TIME_UNIT} ago|since|recent {TIME_UNIT}|recently|lately)\b", re.IGNORECASE)


def period_meant(memory: Memory) -> Wording | None:
    """The length of the illness, if the last sentence to give a time gave just that."""
    for readings in reversed(memory.sentences):
        found = [(one, match) for one in readings for match in _DURATION.finditer(one.fact.text)]
        if readings is memory.sentences[0] and not found:
            found = [(one, match) for one in readings for match in _ONSET.finditer(one.fact.text)]
        if len({match[match.lastgroup or 0] for _, match in found}) == 1:
            earlier, match = found[-1]
            length = match[match.lastgroup or 0]
            # "The past 3 months" may itself have been made from "a 3-month history".
            quote = earlier.quote_text(length) or earlier.quote_text(re.sub(r" (\w+)s$", r"-\1", length))
            is_ongoing = match.lastgroup == "past" or not earlier.is_past
            if quote is None or not is_ongoing or re.match(r"(?i)a few|a couple", quote.text):
                return None
            return _the_past(quote)
        if found or any(_OTHER_PERIOD.search(one.fact.text) for one in readings):
            return None
    return None


def _the_past(length: Quote) -> Wording:
    """ "The past 6 weeks" for "6-week", and "the past week" for "1 week"."""
    unit = re.split("[ -]", length.text)[-1]
    amount = length.text.removesuffix(unit)[:-1]
    if amount.lower() in ("", "1", "one", "a", "an"):
        return f"the past {unit}", (Quote(unit, replace(length.span, start=length.span.end - len(unit))),)
    return f"the past {amount.lower()} {unit.removesuffix('s')}s", (length,)
