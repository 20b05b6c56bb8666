"""Finds the words with which a fact says when it held."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from convert.context.care import is_arrival
from convert.context.reading import Quote, Reading
from convert.grammar.clauses import cut_at, joints
from convert.grammar.noun_phrases import is_person
from convert.grammar.tokens import Tokens, cued, has, says
from convert.labelling.words import key_words
from convert.text.durations import AMOUNT, TIME_UNIT
from convert.text.lexicon import cue_pattern, cues
from convert.text.word_cache import word_cache

# Seen from the visit that the case is told from. A stretch ("over the past month") dates only its own fact.
Direction = Literal["now", "stretch", "earlier", "later"]

_INNER_TIME = re.compile(
    rf"\b(?:(?:about |approximately )?{AMOUNT} {TIME_UNIT} (?:later|ago|earlier|previously)"
    rf"|after {AMOUNT} {TIME_UNIT}(?! of)"
    r"|the (?:next|following) (?:day|morning|week|month)|on (?:postoperative|hospital) day \w+)\b",
    re.IGNORECASE,
)
_INNER_TIME_WORDS = ("later", "ago", "earlier", "previously", "after", "next", "following", "day")
_DATE_OF_RETURN = re.compile(
    rf"\b(?:in (?:[A-Z][a-z]+ (?:of )?)?(?:19|20)\d\d|at (?:the age of|age) \d+(?: {TIME_UNIT})?"
    rf"|{AMOUNT} {TIME_UNIT} (?:after (?:the |his |her )?(?:first |initial |last )?|post-?)[a-z]+)"
    r"(?=[.,]| with| for| due)"
)
_EARLIER = re.compile(rf"\b(?:{AMOUNT} {TIME_UNIT} ago|(?<!the )last (?:week|month|year))\b")
_COUNTED = re.compile(rf"^(?:(?:on|at|by) (?:the )?\S+ {TIME_UNIT}\b|(?:on )?(?:\S+ )?day #?\d)")
_BARE = re.compile(
    rf"(?i)^(?!after).*\blater\b|^after {AMOUNT} {TIME_UNIT}$|^the (?:next|following) \w+$"
    r"|^(?:on|at) (?:follow-up|(?:the time of )?discharge)$"
    r"|after .*\bthe (?:medication|drug|regimen|treatment|therapy)$"
)
_RETURN = re.compile(
    r"(?:She|He|The patient) (?:then )?(?:(?:is|was) re-?admitted|re-present(?:s|ed)|present(?:s|ed) again"
    r"|returns(?! to| home)|return(?:s|ed) to (?:the|our) (?:clinic|hospital|office|emergency \w+))"
)
_PERIOD = re.compile(r"(?i)(?:over|within|during|for|in) the (?:next|following)\b")
_ASIDE = re.compile(r", (?:with|which|who) ")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_DATE = re.compile(r"\b(?:19|20)\d\d\b(?! ?[a-zµμ]*/)|\bday #?\d|\dth day")
_COARSE = re.compile(rf"(?i)\b(?:months?|years?|age)\b|{_YEAR.pattern}")
# A rate, such as "80/min", tells no time.
ANY_UNIT = re.compile(rf"(?<!/)(?<!per )\b{TIME_UNIT}\b")
_TIME_WORDS = key_words(cues("context/times", "now", "stretch", "earlier", "later", "after"))
_LONGEST_LEAD = 12


@dataclass(frozen=True)
class Moment:
    quote: Quote
    direction: Direction
    # Where the story moves on from a step of care, that step: "a central line is placed".
    step: Quote | None = None
    is_past: bool | None = None
    # The patient was seen or tested then, so the findings that follow were made then too.
    is_seen: bool = False
    # The patient came to care then, so the examination that follows is that visit's.
    is_arrival: bool = False
    # It opens its sentence, and so sets a scene. Further on, it may date one event of a history.
    leads: bool = False
    # The source gives no time, and the quote is the step of care that the story has moved past.
    is_step: bool = False
    # It dates only the rows that its sentence leads in.
    is_table: bool = False

    def is_given_in(self, reading: Reading) -> bool:
        """Whether the fact's own sentence gives this time."""
        return reading.sentence.span.overlaps(self.quote.span)

    @property
    def is_coarse(self) -> bool:
        """A time in months or years still holds after the next test or treatment. One in hours doesn't."""
        return not self.is_step and bool(_COARSE.search(self.quote.text))

    @property
    def is_period(self) -> bool:
        """ "Over the next week" tells how long something took, and not when the patient was next seen."""
        return bool(_PERIOD.match(self.quote.text))

    @property
    def is_bare(self) -> bool:
        """Whether it doesn't say what it counts from, as "two days later" doesn't."""
        return self.direction == "later" and bool(_BARE.search(self.quote.text))


def times_in(reading: Reading, *, is_examined: bool) -> Iterator[tuple[Quote, Direction]]:
    """`is_examined` says whether the case has come to its findings, where "after 2 hours" moves the story on."""
    if not any(map(_may_tell_time, reading.words)):
        return
    if reading.fact.text.startswith(("Compared", "In comparison", "Relative to", "Unlike")):
        return
    for words in (*_lead_parts(reading), *_inner_times(reading, is_examined=is_examined)):
        direction = direction_of(words.lower(), is_examined=is_examined or reading.is_result)
        if direction and (quote := reading.quote_text(words)):
            yield quote, direction


@word_cache
def _may_tell_time(word: str) -> bool:
    return word in _TIME_WORDS or bool(ANY_UNIT.fullmatch(word) or _YEAR.fullmatch(word))


def time_of_return(reading: Reading) -> Moment | None:
    """The visit that "She was readmitted" opens without giving its time."""
    found = _RETURN.match(reading.fact.text)
    quote = reading.quote_text(found[0]) if found else None
    if quote is None:
        return None
    return Moment(quote, "later", is_past=reading.is_past, is_seen=True, is_arrival=True, is_step=True)


def time_of_table(reading: Reading) -> Moment | None:
    """The one earlier time in a sentence that leads in a table: "Last year she had the following results:"."""
    end = reading.sentence.span.end
    if reading.sentence.is_row or ":" not in reading.vignette[end - 1 : end + 1]:
        return None
    times = _EARLIER.findall(reading.fact.text)
    is_of_today = says(reading.tokens, "today", "now", "current", "since")
    quote = reading.quote_text(times[0]) if len(times) == 1 and not is_of_today else None
    return Moment(quote, "earlier", is_past=True, is_table=True) if quote else None


def direction_of(words: str, *, is_examined: bool) -> Direction | None:
    def has_cue(group: str) -> bool:
        return bool(cue_pattern("context/times", group).search(words))

    if has_cue("after") and (has_cue("steps of care") or (is_examined and ANY_UNIT.search(words))):
        return "later"
    directions: tuple[Direction, ...] = ("now", "stretch", "earlier", "later")
    cued_direction = next(filter(has_cue, directions), None)
    if cued_direction is None and is_examined and _COUNTED.match(words):
        return "later"
    return cued_direction or ("earlier" if _YEAR.search(words) else None)


def has_own_date(reading: Reading) -> bool:
    """A rate or a length of time, such as "per minute" or "for 3 days", is no date. Nor is that of an aside."""
    text = _ASIDE.split(reading.fact.text)[0]
    return not reading.sentence.is_row and bool(
        cue_pattern("context/times", "dating").search(text.lower()) or _DATE.search(text)
    )


def _lead_parts(reading: Reading) -> list[str]:
    """ "Two days later" and "on examination" of "Two days later, on examination, ..."."""
    if reading.fact.text.startswith(("He ", "She ", "The patient ", "There ")):
        return []
    lead = (reading.clause and reading.clause.lead) or _before_comma(reading.tokens)
    if not lead:
        return []
    lead = lead[:-1] if has(lead[-1:], ",") else lead
    # The commas of "After fluids, oxygen and aspirin" part a list, not the lead.
    commas = [] if has(lead, "conjunction") else [joint for joint in joints(lead) if joint.has_comma]
    parts = cut_at(lead, commas) if lead else []
    short = [part for part in parts if 0 < len(part) <= _LONGEST_LEAD]
    # A lead that starts or ends with a person has run on into the subject.
    short = [part for part in short if not (is_person(part[-1:]) or says(part[:2], "patient", "he", "she"))]
    return [reading.fact.text[part[0].start : part[-1].end] for part in short]


def _before_comma(tokens: Tokens) -> Tokens:
    end = next((at for at, token in enumerate(tokens) if token.tag in (",", ":")), 0)
    return tokens[:end] if cued(tokens[: min(end, 5)], "time units") and not has(tokens[:end], "finite") else []


def _inner_times(reading: Reading, *, is_examined: bool) -> list[str]:
    """A time further on, if it dates the main verb: "He returns two weeks later", but not "a rash that began"."""
    found = _INNER_TIME.search(reading.fact.text) if not reading.words.isdisjoint(_INNER_TIME_WORDS) else None
    if found is None and is_examined and reading.may_be_past and reading.is_past and is_arrival(reading):
        found = _DATE_OF_RETURN.search(reading.fact.text)
    if found is None or reading.clause is None:
        return []
    between = [token for token in reading.clause.rest if token.start < found.start()]
    is_of_something_else = has(between, "relative", "subordinator", "finite", "gerund", "participle", "pronoun")
    before = reading.fact.text[: found.start()]
    is_of_something_else |= before.count("(") > before.count(")")
    return [] if is_of_something_else or says(between, "since", "from", "until", "of", "compared") else [found[0]]
