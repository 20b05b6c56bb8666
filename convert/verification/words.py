"""Cuts text into words, each with the key that it is compared by and the role that it plays."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from typing import Literal

from convert.text.lexicon import cue_groups, cues
from convert.text.phrases import Phrasebook
from convert.text.spelling import number_words, spell
from convert.text.word_cache import word_cache

Role = Literal["word", "label", "number", "unit", "frame", "negation", "grammar", "break"]

_TOKEN = re.compile(
    r"""\ ?(
        [xX](?=\d)
      | (?:[Nn]on-)?[^\W\d_][^\W_]*(?:['’][a-z]{1,2}\b|\^\d)?
      | (?:(?<![^\s(=])[-−–])?(?:\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|(?<![\w.])\.\d+)
        (?:/\d+(?:\.\d+)?)?(?:\+|(?:st|nd|rd|th)\b)?
      | \([-+]\) | \+{2,4} | [,;|\n:()/%<>≤≥↑↓&?!] | \.(?!\ ?[a-z,])
    )""",
    re.VERBOSE,
)
# The full stop of "E. coli" is no token. Nothing else about a token depends on what lies beyond a space.
_INNER_STOP = re.compile(r"\.(?= [a-z,])")
SENTENCE_BREAKS = frozenset(".|\n?!")
CLAUSE_BREAKS = SENTENCE_BREAKS | {";", "but", "however", "although", "though", "whereas", "while"}
_BREAKS = CLAUSE_BREAKS | {",", "and", "or"}


@dataclass(frozen=True, slots=True)
class Term:
    # In lower case, without a possessive ending.
    text: str
    key: str
    role: Role
    # It holds its own negation, as "nontender" and "afebrile" do.
    negated: bool = False
    possessive: bool = False


BLANK = Term("", "", "grammar")
# The key of "normal" too, which holds its own negation.
ABNORMAL = "abnormal"


def read_terms(text: str) -> list[Term]:
    """One word for each of `term_offsets`. A phrase stands in its first word's place, and leaves the others blank."""
    first, *others = text.split("\n")
    words = _line_terms(first)
    for line in others:
        words.append(_word("\n"))
        words += _line_terms(line)
    return words


def _line_terms(line: str) -> list[Term]:
    words = list(chain.from_iterable(map(_terms_of, _INNER_STOP.sub("", line).split())))
    for start, end, meanings in _phrases().find([word.text for word in words]):
        words[start:end] = [meanings[0]] + [BLANK] * (end - start - 1)
    return words


@word_cache
def _terms_of(unspaced: str) -> tuple[Term, ...]:
    return tuple(map(_word, _TOKEN.findall(unspaced)))


def term_offsets(text: str) -> list[tuple[int, int]]:
    return [token.span(1) for token in _TOKEN.finditer(text)]


@cache
def keys(name: str, *groups: str) -> frozenset[str]:
    """The keys of the single words in a cue list."""
    return frozenset(_word(phrase).key for phrase in cues(name, *groups) if " " not in phrase)


def key_of(word: str) -> str:
    return _word(word).key


@word_cache
def _word(token: str) -> Term:
    if token == "A":
        # The passage decides whether this is the article or the A of "hepatitis A".
        return Term("A", "a", "grammar")
    if token == "HR":
        # Unlike "hr", not an hour.
        return _meaning("pulse", "hr")
    if token[0].isdecimal() or (token[0] in "-−–." and len(token) > 1):
        return Term(token, _number(token), "number")
    text = unicodedata.normalize("NFKC", token.lower()).replace("’", "'").replace("^", "")
    if text.endswith("n't"):
        return Term("not", "not", "negation")
    base, _, ending = text.partition("'")
    word = _plain_word(base)
    return replace(word, possessive=True) if ending == "s" else word


def _plain_word(text: str) -> Term:
    if text in _BREAKS:
        return Term(text, text, "break")
    if text in cues("text/negation", "lists", "nouns", "verbs", "inability"):
        return Term(text, _stem(text), "negation")
    if text in cues("verification/words", "grammar") or text in ":()/":
        return Term(text, text, "grammar")
    if text in _numbers():
        return Term(text, _numbers()[text], "number")
    if unit := _units().get(text.replace("μ", "u")):
        return Term(text, unit, "unit")
    if text in _paraphrases():
        return _meaning(_paraphrases()[text], text)
    if text.startswith("non") and len(text) > 5 and text != "nonetheless":
        return replace(_plain_word(text[3:].lstrip("-")), text=text, role="word", negated=True)
    stem = _stem(text)
    return Term(text, stem, _roles().get(stem, "word"))


def _meaning(name: str, text: str) -> Term:
    if name.startswith("no "):
        return Term(text, _stem(name[3:]), "word", negated=True)
    word = _plain_word(name)
    return word if word.role in ("break", "negation", "grammar") else replace(word, text=text)


def _number(token: str) -> str:
    digits = token.replace(",", "").replace("−", "-").replace("–", "-").rstrip("stndrh")
    if "." in digits and "/" not in digits:
        digits = digits.rstrip("0").rstrip(".")
    return "0" + digits if digits[:1] in ("", ".") else digits


def _stem(word: str) -> str:
    if len(word) < 4 or not word.isalpha():
        return word
    word = spell(word)
    if word.endswith("ied") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith("ly") and len(word) > 5 and not word.endswith(("ily", "aly")):
        word = word[:-2]
    if word.endswith("ing") and len(word) > 4:
        word = word[:-3] if len(word) > 5 else word[:-3] + "e"
    elif word.endswith("ed") and not word.endswith("eed") and len(word) > 3:
        word = word[:-2] if len(word) > 4 else word[:-1]
    if len(word) > 3 and (word[-1] == "e" or word[-1] == word[-2]):
        word = word[:-1]
    return word


@cache
def _roles() -> dict[str, Role]:
    roles: dict[str, Role] = {_stem(word): "frame" for word in cues("verification/words", "frames")}
    return roles | {_stem(word): "label" for word in cues("verification/words", "labels")}


@cache
def _numbers() -> dict[str, str]:
    return {word: str(value) for word, value in number_words().items()} | {"twice": "2", "thrice": "3"}


@cache
def _units() -> dict[str, str]:
    groups = dict(cue_groups("text/units"))
    plain = {unit: unit for unit in (*groups.pop("as written"), *groups)}
    return plain | {spelling: unit for unit, spellings in groups.items() for spelling in spellings}


@cache
def _paraphrases() -> dict[str, str]:
    return {wording: name for name, wordings in cue_groups("verification/paraphrases").items() for wording in wordings}


@cache
def _phrases() -> Phrasebook[Term]:
    meanings = {phrase: _meaning(name, phrase) for phrase, name in _paraphrases().items()}
    meanings |= {phrase: Term(phrase, unit, "unit") for phrase, unit in _units().items()}
    meanings |= {phrase: Term(phrase, value, "number") for phrase, value in _numbers().items()}
    return Phrasebook((phrase.split(), term) for phrase, term in meanings.items() if " " in phrase)
