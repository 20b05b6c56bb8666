"""A clause that closes a list and speaks of all of it: "..., both of which began today", "..., for which he takes"."""

from convert.grammar.clauses import Clause, agreeing, is_plural, parse_clause, trimmed
from convert.grammar.noun_phrases import head
from convert.grammar.tokens import Tokens, cued, has, index_of, says, supplied
from convert.splitting.lists import split_lists


def split_list_ending(clause: Clause) -> list[Tokens]:
    which = index_of(clause.rest, "relative")
    before, after = clause.rest[:which], clause.rest[which + 1 :]
    if not after or not has(before, "conjunction") or has(before, "finite", "subordinator"):
        return []
    if says(before[-1:], "for"):
        return _with_treatments(clause.up_to(len(trimmed(before[:-1]))), after)
    if says(before[-2:-1], "all", "both") and has(after[:1], "finite") and not has(after, "conjunction"):
        pieces = split_lists(clause.up_to(len(trimmed(before[:-2]))))
        ending = [supplied(",", ","), clause.rest[which]]
        return [piece + ending + agreeing(after, plural=_is_several(piece, pieces)) for piece in pieces]
    return []


def _is_several(piece: Tokens, pieces: list[Tokens]) -> bool:
    item = [token for token in piece if not all(token in other for other in pieces)]
    return is_plural(head(item or piece))


def _with_treatments(illnesses: Clause, tokens: Tokens) -> list[Tokens]:
    """Of several illnesses and several drugs, the sentence doesn't say which is for which."""
    treated = parse_clause(tokens)
    if treated is None or has(treated.rest, "finite") or cued(treated.rest, "whole", "diseases", "local"):
        return []
    ills, drugs = split_lists(illnesses), split_lists(treated)
    return ills + drugs if ills and drugs and treated.main_verb.cued("providing", "care") else []
