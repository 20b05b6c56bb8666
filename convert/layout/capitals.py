"""Gives a text that is all in capitals, or all in lower case, the capitals of ordinary writing."""

import re
from functools import cache

from convert.grammar.word_classes import is_known_word
from convert.layout.lines import is_clause
from convert.text.lexicon import cue_groups, cues

_WORD = re.compile(r"(?<![\w'’])[^\W\d_]\w*(?:['’][A-Za-z]{1,2}\b)?|(?<=\d)[A-Za-z]+\b")
_LOWER_START = re.compile(r"[a-z0-9)%][.?!] [a-z]{1,20}\b")
_UPPER_START = re.compile(r"(?:^|[.?!] )[A-Z]", re.MULTILINE)
_START = re.compile(
    r"(?:^(?:[ #*-]*|\d\d?[.)] )|(?P<before>[\w.]{0,12})[.?!][\"”)]? )[\"“]?(?P<word>[a-z]+)\b", re.MULTILINE
)
_LETTER_BEFORE = re.compile(r"(?i)(?:vitamin|hepatitis|group|type|influenza|hemoglobin|factor|figure|protein) $")


def in_sentence_case(text: str) -> str:
    """Its length is not changed. Which words were acronyms or names is judged from a word list."""
    if text.islower() or (text[:1].islower() and _LOWER_START.search(text) and not _UPPER_START.search(text)):
        return _recased(text) if _LOWER_START.search(text) or text.count("\n") else text
    if not re.search(r"[A-Z]{2} [A-Z]{2,} [A-Z]{2}", text):
        return text
    if _is_shouted(text):
        return _recased(text)
    return "\n".join(_recased(line) if _is_shouted(line) else line for line in text.split("\n"))


def _is_shouted(text: str) -> bool:
    """Units such as "mg/dL" are often typed as usual among the capitals."""
    return sum(map(str.islower, text)) * 12 < sum(map(str.isupper, text)) and len(text.split()) > 4 and is_clause(text)


@cache
def _written() -> dict[str, str]:
    return {word.lower(): word for word in cues("layout/capitals")}


def _recased(text: str) -> str:
    recased = _START.sub(_capitalised, _WORD.sub(_as_written, text))
    return recased if len(recased) == len(text) else text


def _as_written(found: re.Match[str]) -> str:
    word, text = found[0], found.string
    if not (word.isupper() or word.islower()) or not word[0].isascii():
        return word
    base, mark, ending = re.split(r"(['’]|$)", word.lower(), maxsplit=1)
    before, after = text[max(0, found.start() - 12) : found.start()], text[found.end() : found.end() + 2]
    if len(base) == 1 and base != "i":
        is_word = (base == "a" and not _LETTER_BEFORE.search(before)) or base == "x" or before.endswith(".")
        is_unit = base in "gmhsd" and re.search(r"(?:\d ?|/)$", before)
        is_shorthand = base in "cowhspry" and (after[:1] == "/" or re.search(r"\b[A-Za-z]/$", before))
        return (
            word.lower()
            if is_word or is_unit or is_shorthand or (after[:1] == "." and after[1:].isalpha())
            else base.upper() + mark + ending
        )
    if base in _written():
        return _written()[base] + mark + ending
    is_short_word = base in cues("text/units") or base in _unit_names() or base in ("st", "nd", "rd", "th")
    if is_short_word or re.fullmatch(r"x\d+[a-z]*", base) or (base.endswith("n") and ending == "t"):
        return word.lower()
    is_acronym = not base.isalpha() or (not is_known_word(base) and (len(base) < 4 or not re.search("[aeiouy]", base)))
    if is_acronym and (word.isupper() or not base.isalpha()):
        return base.upper() + mark + ending
    return word.lower()


@cache
def _unit_names() -> frozenset[str]:
    return frozenset(cue_groups("text/units")) | {
        "mr",
        "mrs",
        "dr",
        "vs",
        "pt",
        "hx",
        "neg",
        "pos",
        "non",
        "pre",
        "mid",
    }


def _capitalised(start: re.Match[str]) -> str:
    before, word = (start["before"] or "").lower(), start["word"]
    is_abbreviated = before in cues("layout/sentences", "abbreviations") or (len(before) == 1 and before.isalpha())
    if is_abbreviated and word not in cues("layout/sentences", "openers"):
        # After "hepatitis B." or "37 C." a sentence starts, but not after the "E." of "E. coli".
        is_initial = not re.search(r"[\d°] ?$", start.string[max(0, start.start() - 2) : start.start()])
        if is_initial and (len(before) > 1 or not is_known_word(word)):
            return start[0]
    return start[0][: -len(word)] + word.capitalize()
