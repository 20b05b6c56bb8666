"""Notes with no verb, and statements after a label: "Cardiac: regular rhythm; no murmurs or rubs"."""

from collections.abc import Callable

from convert.grammar.clauses import Clause
from convert.grammar.noun_phrases import is_finding, is_measure, takes_list
from convert.grammar.tokens import Tokens, cued, has, index_of, says, supplied
from convert.splitting.context import leans_back
from convert.splitting.lists import distributed

_LONGEST_LABEL = 7


def has_label(clause: Clause) -> bool:
    tokens = clause.tokens
    colon = index_of(tokens[:_LONGEST_LABEL], ":")
    label, rest = tokens[: colon + 1], tokens[colon + 1 :]
    return bool(rest) and label[-1].tag == ":" and not has(label, "finite", ",", ";") and not has(rest, ":")


def split_labelled(clause: Clause, split: Callable[[Tokens], list[Tokens]]) -> list[Tokens]:
    tokens = clause.tokens
    end = index_of(tokens, ":") + 1
    pieces = split(tokens[end:]) if has_label(clause) else []
    return [tokens[:end] + piece for piece in pieces] if len(pieces) > 1 else []


def is_fragment(clause: Clause) -> bool:
    return not clause.verb


def split_fragment(clause: Clause) -> list[Tokens]:
    if not is_fragment(clause):
        return []
    tokens = clause.tokens
    cut = index_of(tokens, ";")
    if cut < len(tokens):
        first, second = tokens[:cut], tokens[cut + 1 :]
        stands_alone = has(second[:1], "noun", "adjective", "determiner") and not leans_back(second)
        return [first, second] if first and stands_alone and not has(first, ":", "finite") else []
    if tokens[0].word == "no" and not has(tokens, "finite"):
        return _after_cue(tokens) or distributed([], tokens)
    if cued(tokens[:1], "speech") and tokens[0].can_be("s", "past") and not has(tokens[1:], "finite"):
        return _after_cue(tokens) or [tokens[:1] + item for item in distributed(tokens[:1], tokens[1:])]
    return [] if has(tokens, "finite") else _after_cue(tokens) or _findings(tokens)


def split_subjectless(clause: Clause, split: Callable[[Tokens], list[Tokens]]) -> list[Tokens]:
    """A note that leaves out "she" is cut as if it had the word: "Does not smoke or drink"."""
    tokens = clause.tokens
    if clause.verb or not says(tokens[:1], "does", "has"):
        return []
    subject = supplied("she", "pronoun")
    pieces = split([subject, *tokens])
    return [piece[1:] for piece in pieces] if pieces[1:] and all(piece[0] is subject for piece in pieces) else []


def _after_cue(tokens: Tokens) -> list[Tokens]:
    """The list after "No history of" or "Significant for", where those words stand before its first joint."""
    for start in range(2, index_of(tokens[:_LONGEST_LABEL], ",", "conjunction", "pronoun")):
        if takes_list(tokens[start - 2], tokens[start - 1]):
            frame = tokens[:start]
            return [frame + item for item in distributed(frame, tokens[start:], is_history=says(frame, "history"))]
    return []


def _findings(tokens: Tokens) -> list[Tokens]:
    """A bare list, if each item is a finding or a value. Anything else may be a sentence whose verb was missed."""
    items = distributed([], tokens) if not has(tokens, "gerund", "participle", "base", "pronoun", "relative") else []
    return items if all(is_finding(item) or is_measure(item) for item in items) else []
