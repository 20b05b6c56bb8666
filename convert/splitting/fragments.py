"""Notes with no verb, and statements after a label: "Cardiac: regular rhythm; no murmurs or rubs"."""

from collections.abc import Callable

from convert.grammar.clauses import Clause
from convert.grammar.tokens import Tokens, cued, has, index_of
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
        return distributed([], tokens)
    if cued(tokens[:1], "speech") and tokens[0].can_be("s", "past") and not has(tokens[1:], "finite"):
        return [tokens[:1] + item for item in distributed(tokens[:1], tokens[1:])]
    return []
