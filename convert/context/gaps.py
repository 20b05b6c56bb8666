"""Finds the words of a fact that lack what they relate to: "afterwards" what, "the same" as what, "quit" what."""

import re
from typing import Literal

from convert.context.reading import Reading
from convert.context.things import is_a
from convert.grammar.noun_phrases import is_person, may_name_place
from convert.grammar.tokens import Token, Tokens, cued, has, index_of, says
from convert.grammar.word_classes import word_classes
from convert.text.durations import TIME_UNIT
from convert.text.lexicon import cues
from convert.text.word_cache import word_cache
from convert.text.words import lower_case

# Each of these words relates the fact to something that must have been told before it.
_RELATIONS = (
    r"afterwards?|thereafter|(?:since|until|by) (?:then|that time)(?! \()|(?:(?<=has )|(?<=had )|(?<=have ))since",
    r"(?:since|(?:soon|shortly|immediately) after|at the time|for the same)(?=[,.])|^(?:next|at other times)(?=,)",
    r"(?:after|following|before|prior to) (?:that|this)(?: time| point)?(?=[,.])",
    r"(?:after|since|upon) (?:s?he (?:was )?|his |her )(?:return|discharge|release)e?d?(?=[,.])",
    r"(?:in|during) that (?:admission|visit|stay)|(?<!earlier )(?<!later )(?:that|the same) (?:day|night|evening)",
    r"(?:both times|each time|time there|while there)(?=[,.]| [a-z]+ed )",
    r"the (?:latter|former(?! smoker)|(?:above-?|afore)?mentioned|(?:treatment|therapeutic) effect)",
    r"^the (?:left|right|others?|second|rest|\w{3,}est)(?= (?:is|was|are|were|has|had|appears)\b)",
    r"^the (?:current |largest |maximum )?(?:diameter|size)(?= (?:is|was|are|were)\b)",
    r"(?:do|does|did|doing|done) so(?! (?:much|many|well))|such (?!as |an? |symptoms|episodes|that)[a-z]+s",
    r"(?<!^)instead(?! of)|something else|(?:neither|both|either|one) of the two(?= [a-z]+(?:ed|as) )|^despite the",
    r"despite (?:his|her|these) (?:actions|efforts)(?=,)|between the two(?=[,.])|^the first time(?= was\b)",
    r"all (?:three|four)(?= (?:are|were|had|have)\b)|not (?:succeeded|been successful)(?! in| at)",
)
_RELATING = re.compile(rf"\b(?:{'|'.join(_RELATIONS)})\b|, [\"“]that (?:was|is)\b")
_NEEDING = cues("context/references", "needing an illness", "needing care")
_LATER = re.compile(rf"\b(?:(?:{TIME_UNIT}|while) later|the (?:next|following) (?:day|morning)|then|subsequently)\b")
_LATER_WORDS = ("later", "next", "following", "then", "subsequently")


def gap_in(reading: Reading) -> tuple[Literal["relation", "object"], Tokens] | None:
    if words := _unrelated(_RELATING, reading):
        return "relation", words
    words = _without_object(reading)
    return ("object", words) if words else None


def is_sequel(reading: Reading) -> bool:
    """Whether it tells the next step of a story, and not after what: "He then turned blue"."""
    if reading.words.isdisjoint(_LATER_WORDS) or not _unrelated(_LATER, reading):
        return False
    is_dated = says(reading.tokens, "after", "following", "ago", "before", "last", "follow-up")
    return not (reading.is_result or reading.is_care or is_dated)


def _unrelated(pattern: re.Pattern[str], reading: Reading) -> Tokens:
    """Only where the fact has not itself told what came first, as "He fell and has limped since" has."""
    found = pattern.search(lower_case(reading.fact.text))
    if found is None:
        return []
    before = [token for token in reading.tokens if token.end <= found.start()]
    # "The rash has since spread" means since it began.
    is_own_course = found[0] == "since" and says(before[:1], "the", "his", "her") and not is_person(before[:2])
    is_in_relative = has(_without_frame(before), "relative") and found[0] != "since then"
    is_dated = cued(before, "time units") and not found[0].startswith("such")
    names_both = found[0] == "between the two" and says(before, "and")
    if is_own_course or names_both or is_in_relative or follows_clause(before) or is_dated:
        return []
    return [token for token in reading.tokens[len(before) :] if token.start < found.end() and token.word]


def _without_object(reading: Reading) -> Tokens:
    """ "He was recently diagnosed" and "She has tried to quit" name nothing that they could be about."""
    found = [one for one in reading.tokens if _needs_object(one.word)] if any(map(_needs_object, reading.words)) else []
    if not found or reading.clause is None or says(reading.tokens, "any") or cued(reading.tokens, "narrated"):
        return []
    return [] if any(_is_specific(word) for word in reading.tokens if word not in found) else found[:1]


@word_cache
def _needs_object(word: str) -> bool:
    classes = word_classes(word)
    return classes.verb in _NEEDING or classes.singular in _NEEDING


def _is_specific(word: Token) -> bool:
    if word.tag not in ("noun", "doubtful"):
        return word.cued("whole", "local", "objectless", "diseases") or may_name_place(word)
    return not (is_person([word]) or word.cued("time units") or is_a(word, "care", "no things"))


def follows_clause(before: Tokens) -> bool:
    """Whether a clause has told something before this. "She says that" has not, nor has "She has a red and hot"."""
    told = _without_frame(before)
    for at in range(index_of(told, "finite"), len(told)):
        if told[at].tag in ("conjunction", ",", ";", "subordinator"):
            rest = told[at + 1 :]
            if has(rest, "finite", "base", "gerund", "participle") or not has(rest, "noun"):
                return True
    return False


def _without_frame(before: Tokens) -> Tokens:
    """Without an opening "She says that" or "The records show that"."""
    for at, token in enumerate(before[1:], 1):
        if token.word == "that" and before[at - 1].cued("speech", "opinion", "perceiving", "finding"):
            return before if follows_clause(before[:at]) else before[at + 1 :]
    return before
