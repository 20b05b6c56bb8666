"""Cuts a sentence into tokens. Brackets ride on the word before them, and a quotation is one token."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Literal, cast

from convert.grammar.word_classes import WordClasses, word_classes
from convert.text.lexicon import cue_groups
from convert.text.phrases import Phrasebook
from convert.text.words import lower_case

Tag = Literal[
    "noun",
    "adjective",
    "adverb",
    "number",
    "determiner",
    "pronoun",
    "object",
    "finite",
    "base",
    "participle",
    "gerund",
    "to",
    "preposition",
    "conjunction",
    "subordinator",
    "relative",
    ",",
    ";",
    ":",
    # A plural noun or a verb; nothing is cut next to one.
    "doubtful",
    "untagged",
]


@dataclass(slots=True, eq=False)
class Token:
    # As written, with any brackets that follow it.
    text: str
    # In lower case, without those brackets.
    word: str
    tag: Tag
    classes: WordClasses
    # Both 0 for a word that a rule supplied.
    start: int = 0
    end: int = 0

    def cued(self, *groups: str) -> bool:
        return not self.classes.groups.isdisjoint(groups)

    def can_be(self, *forms: str) -> bool:
        return not self.classes.forms.isdisjoint(forms)

    def reworded(self, text: str, tag: Tag) -> "Token":
        """Another word in this one's place."""
        return Token(text, text.lower(), tag, word_classes(text.lower()), self.start, self.end)

    def retagged(self, tag: Tag) -> "Token":
        return Token(self.text, self.word, tag, self.classes, self.start, self.end)


Tokens = list[Token]

# Each choice starts with its mark and only then looks behind, so that the search can skip to the marks.
_ENCLOSED = re.compile(
    r"""\((?:[^()]|\([^()]{0,200}\)){0,400}\)|\[[^\[\]]{0,400}\]|“[^“”]{0,600}”|"(?<![\w.,]")[^"]{0,600}"|"""
    r"""‘(?<!\w‘)[^‘’]{0,200}’(?!\w)|'(?<!\w')[^']{0,80}'(?!\w)"""
)
# Only spaces and clause punctuation divide, so that "mg/dL", "2-year-old", "1,200", "1:80" and "9;22" stay whole.
_TOKEN = re.compile(r"(?:[^\s,;:]+|(?:,(?![a-z])|:)(?=[^\s,;:])|(?<=\d);(?=\d))+|[,;:]")
_ASIDE = "\ue000"
_QUOTE = "\ue001"


def supplied(text: str, tag: Tag) -> Token:
    return Token(text, text.lower(), tag, word_classes(text.lower()))


def has(tokens: Iterable[Token], *tags: Tag) -> bool:
    for token in tokens:  # noqa: SIM110 (any() costs twice as much, and these are the splitter's hottest loops)
        if token.tag in tags:
            return True
    return False


def cued(tokens: Iterable[Token], *groups: str) -> bool:
    for token in tokens:  # noqa: SIM110
        if not token.classes.groups.isdisjoint(groups):
            return True
    return False


def says(tokens: Iterable[Token], *words: str) -> bool:
    for token in tokens:  # noqa: SIM110
        if token.word in words:
            return True
    return False


def index_of(tokens: Tokens, *tags: Tag) -> int:
    """Where the first token with one of the tags stands, or the length if there is none."""
    index = 0
    for token in tokens:
        if token.tag in tags:
            break
        index += 1
    return index


def last_index_of(tokens: Tokens, *tags: Tag) -> int:
    """Where the last token with one of the tags stands, or -1."""
    return len(tokens) - 1 - index_of(tokens[::-1], *tags)


@cache
def _fixed_phrases() -> Phrasebook[Tag]:
    groups = [(name, listed) for name, listed in cue_groups("grammar/splitting").items() if name.startswith("phrases:")]
    return Phrasebook(
        (one.split(), cast(Tag, name.removeprefix("phrases:"))) for name, listed in groups for one in listed
    )


def _masked(sentence: str) -> str:
    """In lower case and of the same length, with brackets and quotations blanked out."""
    masked = _ENCLOSED.sub(lambda found: (_ASIDE if found[0][0] in "([" else _QUOTE) * len(found[0]), sentence)
    lowered = lower_case(masked.replace("\n", " "))
    return lowered.replace(" " + _ASIDE, _ASIDE * 2).replace("’", "'")


def tokenise(text: str) -> Tokens:
    """The tokens of one sentence without its full stop. Only fixed phrases are tagged yet."""
    sentence = text.rstrip(". ")
    tokens: Tokens = []
    for found in _TOKEN.finditer(_masked(sentence)):
        word, (start, end) = found[0], found.span()
        if not word.isascii():
            word = "" if _QUOTE in word else word.replace(_ASIDE, "")
        tokens.append(Token(sentence[start:end], word, "untagged" if word else "noun", word_classes(word), start, end))
    words = [token.word for token in tokens]
    for first, after, tags in reversed(_fixed_phrases().find(words)):
        start, end, word = tokens[first].start, tokens[after - 1].end, " ".join(words[first:after])
        tokens[first:after] = [Token(sentence[start:end], word, tags[-1], word_classes(word), start, end)]
    return tokens
