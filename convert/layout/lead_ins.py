"""Joins a list item to the words that lead in to its list: "He denies:" and "Fever" give "He denies fever"."""

import re
from functools import cache

from convert.grammar.word_classes import verb_forms, word_classes
from convert.layout.lines import is_clause, words_in
from convert.text.lexicon import any_of, cues
from convert.text.rewriting import Edit, Rewritten
from convert.text.shorthand import in_full

_EPONYM = re.compile(r"\w+(?:['’]s\b| (?:sign|disease|syndrome|lymphoma|palsy|test|stain|bodies|cells)\b)")
_ITEM_LETTER = re.compile(r"(?:\(?(?:[A-Za-z]|[ivx]{2,4})\)|(?:[a-z]|[ivx]{2,4}|[A-D])\.) (?=\S)")
_DENIED_ITEM = re.compile(r"(?:no|not|denies|denied|never|without|negative for)\b", re.IGNORECASE)


@cache
def _pointer() -> re.Pattern[str]:
    noun = any_of(cues("layout/parts", "placeholders"))
    return re.compile(
        rf"(?: (?:(?P<none>none of )|any of |all of )?(?:the following|these)(?: {noun})?| as follows)? ?:?$",
        re.IGNORECASE,
    )


def denies(lead_in: str) -> bool:
    negations = cues("text/negation", "lists", "nouns", "verbs") | {"negatives", "excluded", "ruled"}
    return any(word in negations or word.endswith(("n't", "n’t")) for word in words_in(lead_in))


def is_lead_in(line: str) -> bool:
    """Whether each item of a list below it would finish it as a statement."""
    return len(line) <= 300 and "?" not in line and _joining(line) is not None


def is_about_person(lead_in: str) -> bool:
    """As "He takes:" is. "His tests show:" may have a table under it instead of a list."""
    words = set(words_in(lead_in))
    is_personal = not words.isdisjoint({"he", "she", "patient", "history", "medications", "takes", "denies", "reports"})
    return is_personal and words.isdisjoint(cues("layout/parts", "of tests"))


def _joining(lead_in: str) -> Edit | None:
    """What to change at its end, so that an item can follow."""
    if lead_in.lower().rstrip(": ") in cues("layout/parts", "denials"):
        return 0, len(lead_in), "No"
    pointer = _pointer().search(lead_in)
    words = words_in(lead_in[: pointer.start()]) if pointer else []
    if pointer is None or not words:
        return None
    if words[:2] == ["the", "following"] or words[:4] == ["none", "of", "the", "following"]:
        return (0, len(lead_in), "No") if denies(lead_in) and len(words) <= 9 else None
    if pointer["none"]:
        return pointer.start(), len(lead_in), " no"
    last = words[-1]
    is_link = last in cues("text/words", "prepositions", "be", "have") - {"below", "above", "following", "past", "off"}
    # "Symptoms include:" has a subject, and a note's "Denies:" needs none. "Drug use:" and "Report:" are labels.
    has_subject = is_clause(lead_in) or (len(words) > 1 and last in ("include", "included", "show", "reveal"))
    is_verb = last in _leading_verbs() and (
        has_subject or (len(words) == 1 and last in verb_forms("speech") and last[-1] in "sd")
    )
    return (pointer.start(), len(lead_in), "") if is_link or is_verb or last in ("no", "any") else None


@cache
def _leading_verbs() -> frozenset[str]:
    others = {"take", "takes", "taking", "took", "use", "uses", "using", "tried", "received", "receives", "prescribed"}
    states = {"developed", "develops", "experiences", "experienced", "experiencing", "underwent", "undergone", "having"}
    return (verb_forms("finding", "speech") | others | states) - {"shown", "found", "documented", "displayed"}


def led_in(lead_in: Rewritten, item: Rewritten) -> Rewritten:
    joining = _joining(lead_in.text)
    # "No fever" under "Pertinent negatives:" is denied once.
    if denies(lead_in.text) and _DENIED_ITEM.match(item.text):
        return item
    if mark := _ITEM_LETTER.match(item.text):
        item = item.edited([(0, mark.end(), "")])
    if joining is None:
        return lead_in.followed_by(item)
    if _is_common_word(item.text):
        item = item.edited([(0, 1, item.text[0].lower())])
    return in_full(lead_in.edited([joining] if joining[0] < joining[1] else [])).followed_by(item)


def _is_common_word(item: str) -> bool:
    """Whether its capital is only for starting the item, unlike that of "Crohn disease" or "Hb"."""
    first = re.match(r"[A-Z][a-z]*\b", item)
    if first is None:
        return False
    word = first[0].lower()
    if _EPONYM.match(item) and not word_classes(word).groups and not word_classes(word).adjective:
        return False
    return len(word) > 2 or (word in cues("text/words") and item[len(word) : len(word) + 1] == " ")
