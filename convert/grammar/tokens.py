"""Cuts a sentence into tokens with spaCy. Brackets ride on the word before them, and a quotation is one token."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, cast

from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab

from convert.case import Span
from convert.grammar.word_classes import WordClasses, word_classes
from convert.text.lexicon import cue_groups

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
_MAY_DIVIDE = re.compile(r"[,;:\s]")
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
    for index, token in enumerate(tokens):
        if token.tag in tags:
            return index
    return len(tokens)


def last_index_of(tokens: Tokens, *tags: Tag) -> int:
    """Where the last token with one of the tags stands, or -1."""
    return len(tokens) - 1 - index_of(tokens[::-1], *tags)


@cache
def _tokenizer() -> Tokenizer:
    """Splits at spaces and clause punctuation only, so that "mg/dL" and "2-year-old" stay whole."""
    return Tokenizer(
        Vocab(), suffix_search=re.compile(r"[,;:]$").search, infix_finditer=re.compile(r";|,(?=[a-z])").finditer
    )


@cache
def _phrases() -> dict[str, dict[str, Tag]]:
    """The fixed phrases and their tags by first word, longest first."""
    groups = [(name, listed) for name, listed in cue_groups("grammar/splitting").items() if name.startswith("phrases:")]
    tags = {phrase: cast(Tag, name.removeprefix("phrases:")) for name, listed in groups for phrase in listed}
    phrases: dict[str, dict[str, Tag]] = {}
    for phrase in sorted(tags, key=len, reverse=True):
        phrases.setdefault(phrase.split()[0], {})[phrase] = tags[phrase]
    return phrases


def _masked(sentence: str) -> str:
    """In lower case and of the same length, with brackets and quotations blanked out."""
    masked = _ENCLOSED.sub(lambda found: (_ASIDE if found[0][0] in "([" else _QUOTE) * len(found[0]), sentence)
    lowered = masked.replace("\n", " ").replace("İ", "I").lower()
    return lowered.replace(" " + _ASIDE, _ASIDE * 2).replace("’", "'")


def tokenise(text: str, span: Span) -> Tokens:
    """The tokens of one sentence without its full stop. Only fixed phrases are tagged yet."""
    sentence = span.of(text).rstrip(". ")
    masked = _masked(sentence)
    phrases = _phrases()
    tokens: Tokens = []
    at = done = 0
    for chunk in masked.split(" "):
        for first, last, word, tag, classes in _chunk_words(chunk):
            start, end = at + first, at + last
            if start < done:
                continue
            if word in phrases and (phrase := _phrase_at(masked, start, phrases[word])):
                word, tag, classes, end = phrase, phrases[word][phrase], word_classes(phrase), start + len(phrase)
            tokens.append(Token(sentence[start:end], word, tag, classes, span.start + start, span.start + end))
            done = end
        at += len(chunk) + 1
    return tokens


@lru_cache(maxsize=50_000)
def _chunk_words(chunk: str) -> tuple[tuple[int, int, str, Tag, WordClasses], ...]:
    """The words between two spaces. Most chunks recur, and a spaCy document costs far more than a look-up."""
    parts = [(part.idx, part.text) for part in _tokenizer()(chunk)] if _MAY_DIVIDE.search(chunk) else [(0, chunk)]
    words = []
    for start, part in parts:
        word = "" if _QUOTE in part else part.replace(_ASIDE, "")
        tag: Tag = "untagged" if word else "noun"
        if part.strip():
            words.append((start, start + len(part), word, tag, word_classes(word)))
    return tuple(words)


def _phrase_at(masked: str, start: int, phrases: Collection[str]) -> str | None:
    """The first of the phrases that stands here and ends where a word does."""
    for phrase in phrases if masked.startswith(tuple(phrases), start) else ():
        if masked.startswith(phrase, start):
            end = start + len(phrase)
            chunk_start = masked.rfind(" ", 0, end) + 1
            words = _chunk_words(masked[chunk_start:].partition(" ")[0])
            if any(chunk_start + last == end for _, last, *_ in words):
                return phrase
    return None
