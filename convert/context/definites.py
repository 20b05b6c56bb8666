"""Tells whether "the" before a noun needs an earlier sentence. It may, unless the noun is known to speak for itself."""

from typing import Literal

from convert.context.gaps import follows_clause
from convert.context.named_tests import kind_of_test
from convert.context.reading import Reading
from convert.context.things import is_a
from convert.grammar.noun_phrases import is_person, kind_of
from convert.grammar.tokens import Token, Tokens, cued, has, says, supplied
from convert.text.word_cache import word_cache

# Nouns that say next to nothing until their referent is known.
OF_CARE = ("any operation", "care", "doses", "samples")
VAGUE = ("bouts", "mishaps", "general", *OF_CARE)
_KNOWN = ("times", "time units", "examining", "studies", "attributes", "vital signs", "analytes", "positions")
_EVIDENT = ("no things", "self-evident", "surroundings", "illness", "periods", "summing")
_DATING = ("after", "since", "during", "following", "before", "prior to", "despite")


def kind_of_definite(reading: Reading, start: int, end: int) -> Literal["vague", "definite"] | None:
    """ "Vague" where the fact means nothing without the referent, and "definite" where it may do as it is."""
    tokens = reading.tokens
    phrase, after = tokens[start:end], tokens[end : end + 1]
    noun = phrase[-1]
    if _says_which(tokens[end : end + 6]) or len(phrase) > 2 + is_a(phrase[1], "empty modifiers"):
        return None
    if phrase[0].word == "both":
        return "vague" if is_a(noun, "mishaps", "bouts") else None
    if phrase[0].word == "the" and is_a(noun, *VAGUE):
        return "definite" if _follows_statement(tokens[:start]) else "vague"
    if phrase[0].word != "the" or len(phrase) > 2:
        return None
    if kind_of(phrase) == "local" or is_a(noun, "paired"):
        return "definite"
    if reading.is_result or _speaks_for_itself(noun) or has(after, "adjective", "conjunction", "number", "to"):
        return None
    # In "He heard the noise" the noise is the point. In "He slipped on the ice", the ice is only the scene.
    is_object = reading.clause is not None and reading.clause.rest[:1] == phrase[:1] and not reading.clause.is_copular
    is_date = says(tokens[start - 1 : start], *_DATING) and not has(after, "finite")
    return "vague" if is_object or is_date else "definite"


@word_cache
def may_be_unclear(word: str) -> bool:
    """Whether "the" before it can point back. That of "the patient", "the abdomen" or "the left" can't."""
    noun = supplied(word, "noun")
    if is_a(noun, *VAGUE, "paired", "empty modifiers", "summing") or word in ("overlying", "surrounding"):
        return True
    return kind_of([noun]) == "local" or not (_speaks_for_itself(noun) or is_person([noun]))


def _follows_statement(before: Tokens) -> bool:
    """Whether the fact may have told which, as "She was started on iron but stopped the tablets" has."""
    return follows_clause(before) and sum(token.tag == "finite" for token in before) > 1


def _says_which(after: Tokens) -> bool:
    """As "in her neck", "for measles" and "that he takes" do."""
    is_purpose = says(after[:1], "for") and not cued(after, "time units")
    is_place = says(after[:1], "in", "on", "over", "at", "surrounding", "affected")
    return is_purpose or is_place or has(after[:1], "relative", "gerund")


def _speaks_for_itself(noun: Token) -> bool:
    """A part of the body, a finding, a measurement, a test, a name or a place of care needs no introduction."""
    if noun.cued(*_KNOWN, "objectless") or kind_of([noun]) != "other" or not noun.text.islower() or " " in noun.word:
        return True
    return is_a(noun, *_EVIDENT) or kind_of_test(noun.word) is not None
