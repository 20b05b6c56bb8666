"""Turns tokens back into a sentence, and says which characters of the source it came from."""

from itertools import pairwise, starmap

from convert.case import Span
from convert.grammar.tokens import Token, Tokens, supplied
from convert.text.words import article_for

# Words that start with a vowel sound: "an ulcer" and "an 80-year-old", but "a urinary" and "a one-sided".


def with_article(phrase: Tokens, replaced: Token | None = None) -> Tokens:
    """The phrase after "a" or "an", which keeps the place of any determiner that it replaces."""
    article = article_for(phrase[0].word)
    if replaced and replaced.tag == "determiner":
        return [replaced.reworded(article, "determiner"), *phrase]
    return [supplied(article, "determiner"), *phrase]


def render(tokens: Tokens) -> str:
    text = tokens[0].text
    for before, token in pairwise(tokens):
        is_attached = token.tag in (",", ";", ":") or 0 < before.end == token.start
        text += token.text if is_attached else f" {_uncapitalised(token)}"
    return as_sentence(text)


def as_sentence(text: str) -> str:
    text = " ".join(text.split()).rstrip(",;: ")
    if text.endswith((",”", ',"')):
        text = f"{text[:-2]}.{text[-1]}"
    first = text.partition(" ")[0]
    # "pH" and "β-hCG" keep their case.
    if first[:1].isascii() and first[1:] == first[1:].lower():
        text = text[:1].upper() + text[1:]
    return text if text.rstrip("\"”’'").endswith((".", "?", "!")) else f"{text}."


def _uncapitalised(token: Token) -> str:
    """A word that opened its sentence may now follow a lead-in."""
    if not token.text.istitle() or token.tag == "noun":
        return token.text
    return token.text.lower() if token.cued("determiners", "subject pronouns", "prepositions") else token.text


def spans_of(tokens: Tokens) -> tuple[Span, ...]:
    """In order, with neighbours joined across a space."""
    joined: list[list[int]] = []
    for start, end in sorted([(token.start, token.end) for token in tokens if token.end]):
        if joined and start <= joined[-1][1] + 1:
            joined[-1][1] = max(end, joined[-1][1])
        else:
            joined.append([start, end])
    return tuple(starmap(Span, joined))
