"""What kind of thing a noun phrase names, and which of its trailing words govern a whole list."""

from functools import cache
from typing import Literal

from convert.grammar.tokens import Token, Tokens, cued, has, index_of, says
from convert.text.lexicon import cues

# "whole" findings need no site, "local" ones have one, and a "quality" is a finding once it has a modifier.
Kind = Literal["whole", "local", "quality", "site", "modifier", "other"]
RELATIVES = ("female relatives", "male relatives", "kin")
OTHER_PEOPLE = (*RELATIVES, "companions", "clinicians")
_AFTER_CORE = ("preposition", "relative", "subordinator", "to", ",", "conjunction", "pronoun", "finite", ":")
_AFTER_NOUN = ("participle", "gerund", "adverb", "determiner", "doubtful")
_ENDS_TAIL_SEARCH = (",", "relative", "subordinator", "finite", "pronoun", "gerund", "participle")
_ANATOMICAL_ENDINGS = ("al", "ar", "ic", "ary", "or", "oid")


def core(phrase: Tokens) -> Tokens:
    """The phrase up to and with its head: "severe chest pain" of "severe chest pain at rest"."""
    for index in range(1, len(phrase)):
        token = phrase[index]
        if token.tag in _AFTER_CORE:
            return phrase[:index]
        if phrase[index - 1].tag == "noun" and (token.tag in _AFTER_NOUN or _trails(phrase, index)):
            return phrase[:index]
    return phrase


def _trails(phrase: Tokens, index: int) -> bool:
    """Whether a number or adjective starts the words after the head: "surgery 2 years ago", "pain worse at night"."""
    token, following = phrase[index], phrase[index + 1 : index + 2]
    if token.tag == "number":
        return cued(following, "time units")
    return token.tag == "adjective" and has(following, "preposition", "to")


def without_adjective_joints(phrase: Tokens) -> Tokens:
    """With "episodic, bilateral pain" as "episodic bilateral pain", the head is found."""
    first_noun = index_of(phrase, "noun", "preposition")
    return [token for index, token in enumerate(phrase) if index > first_noun or token.tag not in (",", "conjunction")]


def trailing(phrase: Tokens) -> Tokens:
    return phrase[len(core(phrase)) :]


def head(phrase: Tokens) -> Token:
    """The core's last word, passing over a type or grade as in "hepatitis B" and "diabetes type 2"."""
    tokens = core(phrase)
    for token in reversed(tokens):
        is_grade = len(token.word) <= 2 or token.tag == "number" or token.word in ("type", "iii")
        if not is_grade:
            # In "normal PT", the short word is the noun.
            return token if token.tag == "noun" or tokens[-1].tag != "noun" else tokens[-1]
    return tokens[-1]


def modifiers(phrase: Tokens) -> Tokens:
    before = phrase[: phrase.index(head(phrase))]
    return [token for token in before if token.tag != "determiner"]


@cache
def _finding_endings() -> tuple[str, ...]:
    return tuple(cues("text/findings", "endings"))


def kind_of(phrase: Tokens) -> Kind:
    token = head(phrase)
    if token.tag in ("adjective", "adverb", "participle", "determiner"):
        return "modifier"
    if token.cued("local"):
        return "local"
    if token.cued("whole", "diseases"):
        return "whole"
    if token.cued("sites"):
        return "site"
    if token.cued("qualities"):
        return "quality"
    return "whole" if token.classes.singular.endswith(_finding_endings()) else "other"


def is_finding(phrase: Tokens) -> bool:
    """Whether the phrase states something on its own: "nausea" and "dry skin" do, "the left knee" doesn't."""
    kind = kind_of(phrase)
    if kind in ("whole", "local", "modifier"):
        return kind != "modifier"
    adjectives = [token for token in modifiers(phrase) if token.tag in ("adjective", "participle", "number")]
    # "Bleeding gums", "thinning hair".
    adjectives += [token for token in modifiers(phrase) if token.can_be("ing") and token.cued("local")]
    if any(token.cued("essential") and not token.cued("positions") for token in adjectives):
        return True
    if kind == "other" or phrase[0].word in ("the", "his", "her", "both"):
        return False
    is_indefinite = phrase[0].word in ("a", "an") and has(adjectives, "adjective")
    is_sized = cued(adjectives, "sizes") and not head(phrase).cued("sized parts")
    return is_indefinite or is_sized or not all(map(may_name_place, adjectives))


def may_name_place(word: Token) -> bool:
    is_anatomical = word.tag == "adjective" and word.word.endswith(_ANATOMICAL_ENDINGS)
    is_anatomical &= not word.cued("spreading", "affirming")
    is_compound = "-" in word.word and word.word.partition("-")[0] in cues("text/body", "positions")
    return word.cued("positions", "sites", "identifying") or is_anatomical or is_compound


def is_own_site(phrase: Tokens) -> bool:
    """Whether a finding says for itself where it is: "injected conjunctivae" does, "dry skin" and "swelling" don't."""
    noun = head(phrase)
    if kind_of(phrase) == "site":
        return is_finding(phrase) and not noun.cued("aspects", "found anywhere")
    return cued(core(phrase), "of one place")


def is_measure(phrase: Tokens) -> bool:
    """Whether the phrase is a name and its value: "a pulse of 80/min", "sodium 139 mEq/L"."""
    number = index_of(phrase, "number")
    if not 0 < number < len(phrase) or not has(phrase[:number], "noun") or has(phrase[:number], "conjunction"):
        return False
    before = phrase[number - 1]
    is_linked = before.word in ("of", "at", "above", "below") or (before.tag == "noun" and not before.cued("numbered"))
    return is_linked and not cued(phrase[number + 1 : number + 3], "times") and not before.cued("local", "whole")


def is_person(phrase: Tokens) -> bool:
    noun = head(phrase)
    return (
        phrase[0].word in ("he", "she", "you", "i", "we")
        or noun.cued("female", "male", "neutral", *OTHER_PEOPLE)
        or noun.word.endswith(("ologist", "ician", "iatrist"))
    )


def is_known_finding(subject: Tokens) -> bool:
    """Whether the subject names a finding that a later "it" can stand for, such as "the pain"."""
    return says(subject[:1], "the", "his", "her") and len(subject) <= 4 and kind_of(subject) in ("whole", "local")


def takes_list(word: Token, preposition: Token) -> bool:
    """Whether a list can follow the two words: "history of", "significant for"."""
    return f"{word.word} {preposition.word}" in cues("grammar/splitting", "takes list")


def ends_in_time_unit(word: Token) -> bool:
    """True of "days" and of "2-month"."""
    return word.word.rpartition("-")[2] in cues("text/words", "time units")


def shared_tail(last: Tokens) -> Tokens:
    """The closing words of a list's last item, if they say for how long, since when or how all items were found."""
    for index in range(1, len(last)):
        # "For the past month" after "difficulty walking" is not the length of the walk.
        is_recent = last[index - 1].tag == "gerund" and cued(last, "recency")
        # The commas of "thick, green sputum" and "of the lips, tongue, and throat" open no clause.
        is_inner = last[index - 1].tag == "," and (last[index - 2].tag == "adjective" or last[index - 2].cued("sites"))
        if index > 2 and last[index - 1].tag in _ENDS_TAIL_SEARCH and not (is_recent or is_inner):
            break
        tail = last[index:]
        if tail[0].tag != "noun" and (_is_duration(tail) or _is_onset(tail) or _is_examination(tail)):
            return [] if has(tail, "conjunction", ",") else _with_frequency(last, index)
    return []


def _with_frequency(tokens: Tokens, start: int) -> Tokens:
    """The tail from `start`, with any "on most days" or "every night" before it."""
    for length in (3, 2):
        phrase = tokens[max(1, start - length) : start]
        if says(phrase[:1], "on", "every", "each", "most") and cued(phrase[-1:], "time units"):
            return phrase + tokens[start:]
    return tokens[start:]


def _is_duration(tail: Tokens) -> bool:
    word = tail[0].word
    if word in ("since", "ever since"):
        return True
    first = tail[: 1 + index_of(tail[1:], "preposition", "relative", "subordinator")]
    if word == "of":
        return says(first, "duration")
    is_stretch = word in ("for", "over", "lasting") or (word in ("in", "during", "within") and cued(first, "recency"))
    nouns = [token for token in first[1:] if token.tag == "noun"]
    is_plain = all(noun.cued("time units", "stretches", "recency") for noun in nouns) and not says(first, "his", "her")
    is_same_stretch = says(first[1:3], "this", "same", "these") and first[-1].cued("stretches", "bouts")
    is_counted = is_stretch and is_plain and cued(tail[:8], "time units")
    return is_counted or (is_same_stretch and word in ("over", "during", "for"))


def _is_onset(tail: Tokens) -> bool:
    is_relative = tail[0].word in ("that", "which") and says(tail[1:3], "began", "started", "developed", "occurred")
    is_timed = cued(tail, "time units") or says(tail, "yesterday", "today")
    is_timed |= says(tail[2:4], "after", "while", "when")
    return (is_relative or tail[0].word in ("starting", "beginning")) and is_timed


def _is_examination(tail: Tokens) -> bool:
    return tail[0].word in ("on", "upon", "at") and len(tail) <= 4 and tail[-1].cued("examining")
