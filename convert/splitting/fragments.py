"""Notes with no verb, and statements after a label: "Cardiac: regular rhythm; no murmurs or rubs"."""

from collections.abc import Callable

from convert.grammar.tokens import Tokens, cued, has, index_of
from convert.splitting.context import leans_back
from convert.splitting.lists import distributed

_LONGEST_LABEL = 7


def split_labelled(tokens: Tokens, split: Callable[[Tokens], list[Tokens]]) -> list[Tokens] | None:
    colon = index_of(tokens[:_LONGEST_LABEL], ":")
    label, rest = tokens[: colon + 1], tokens[colon + 1 :]
    if not rest or label[-1].tag != ":" or has(label, "finite", ",", ";") or has(rest, ":"):
        return None
    return [label + piece for piece in split(rest)]


def split_fragment(tokens: Tokens) -> list[Tokens] | None:
    cut = index_of(tokens, ";")
    if cut < len(tokens):
        first, second = tokens[:cut], tokens[cut + 1 :]
        stands_alone = has(second[:1], "noun", "adjective", "determiner") and not leans_back(second)
        return [first, second] if first and stands_alone and not has(first, ":", "finite") else None
    if tokens[0].word == "no" and not has(tokens, "finite"):
        return distributed([], tokens) or None
    if cued(tokens[:1], "speech") and tokens[0].can_be("s", "past") and not has(tokens[1:], "finite"):
        return [tokens[:1] + item for item in distributed(tokens[:1], tokens[1:])] or None
    return None
