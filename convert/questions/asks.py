"""Tells a sentence that asks the examinee something from one that states a finding."""

import re

from convert.layout.lines import is_clause, words_in
from convert.text.lexicon import cue_pattern, cues
from convert.text.shorthand import is_query_mark

QUOTED = re.compile(r"""“[^“”]{0,600}”|(?<![\w.,?])"[^"]{0,600}"|(?<!\w)‘[^‘’]{0,300}’""")
QUESTION_LABEL = re.compile(r"(?:Q|Question|QUESTION)(?: ?\d{1,3})? ?: +(?=\S)")
_FIRST_WORD = re.compile(r"\W{0,3}([A-Za-z]+)")
# "How is he treated", unlike "How he fell is not known".
_INVERTED = re.compile(
    r"(?:(?:How|Why|Where|When|Who)(?: many \w+| much(?: \w+)?| long| often| best)? "
    r"(?:is|are|was|do|does|did|should|would|will|can|could)|Should|Would|Does(?! not)|Do you|Is (?:this|it|there)) "
)
# "An example of which sign", unlike "two drugs, one of which is new".
_ASKS_IN_PLACE = re.compile(
    r"\b(?:of|by|in|to|with|for|from|on|at|is|has|shows?|indicates?|suggests?) (?:which|what)\b(?P<rest>[^,;]*)$"
)


def first_word(sentence: str) -> str:
    word = _FIRST_WORD.match(sentence)
    return word[1].lower() if word else ""


def is_ask(sentence: str) -> bool:
    """Whether it is a question even if no options follow."""
    return is_marked_ask(sentence) or opens_as_ask(sentence) or is_plain_ask(sentence)


def is_marked_ask(sentence: str) -> bool:
    if "?" not in sentence:
        return False
    unquoted = QUOTED.sub("", sentence).replace("(?)", "")
    return any(not is_query_mark(unquoted, mark.start()) for mark in re.finditer(r"\?", unquoted))


def is_doubt(sentence: str) -> bool:
    """Whether its question mark only doubts a finding, as in a note's "Old infarct?"."""
    words = words_in(sentence)
    asks = cues("text/words", "interrogatives", "be", "do", "have", "modals") | {"who", "where", "when", "your"}
    has_cue = cue_pattern(
        "questions/asks", "asks", "diagnosis", "treatment", "next_step", "mechanism", "cause", "open ends"
    )
    is_short = len(words) <= 8 and sentence.endswith("?") and not QUESTION_LABEL.match(sentence)
    return is_short and asks.isdisjoint(words) and not has_cue.search(sentence.lower()) and not is_clause(sentence)


def opens_as_ask(sentence: str) -> bool:
    is_opened = sentence.startswith(("Which ", "What ", "What's ", "What’s ")) or QUESTION_LABEL.match(sentence)
    return bool(is_opened) or "which of the following" in QUOTED.sub("", sentence)


def is_plain_ask(sentence: str) -> bool:
    """Whether a last sentence asks by its wording alone, with no question mark."""
    unquoted = QUOTED.sub("", sentence)
    words = words_in(unquoted)
    in_place = _ASKS_IN_PLACE.search(unquoted)
    if (
        in_place
        and not is_clause(in_place["rest"])
        and len(in_place["rest"].split()) <= 4
        and not re.search(r"ed\b", in_place["rest"])
    ):
        return True
    if _INVERTED.match(unquoted) or words[-1:] == ["except"] or words == ["your", "diagnosis"]:
        return True
    is_order = (
        words[:1]
        and words[0] in cues("questions/asks", "orders")
        and not cues("text/words", "determiners").isdisjoint(words[1:3])
    )
    # "She has none of the following:" leads in to findings.
    has_cue = cue_pattern("questions/asks", "asks").search(unquoted.lower().replace("of the following", ""))
    return bool(is_order) or (bool(has_cue) and is_left_open(sentence))


def is_left_open(sentence: str) -> bool:
    """Whether it stops for the options to finish it."""
    last_word = sentence.rstrip(":-–_.… ").rpartition(" ")[2].lower()
    open_ends = cues("text/words", "be", "have", "prepositions", "determiners") | cues("questions/asks", "open ends")
    return sentence[-1] in ":-–_…" or (last_word in open_ends and not sentence.endswith("A."))
