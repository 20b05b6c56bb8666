"""A clause that closes a list and speaks of all of it: "..., both of which began today", "..., for which he takes"."""

from itertools import pairwise

from convert.grammar.clauses import (
    Clause,
    agreeing,
    is_negated,
    is_plural,
    is_plural_verb,
    parse_clause,
    trimmed,
    verb_group,
    without_adverbs,
)
from convert.grammar.noun_phrases import head, is_finding, shared_tail
from convert.grammar.tokens import Tokens, cued, has, index_of, last_index_of, says, supplied
from convert.splitting.lists import split_lists


def split_list_ending(clause: Clause) -> list[Tokens]:
    if pieces := _with_shared_care(clause):
        return pieces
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
    return _with_course(clause.up_to(len(trimmed(before))), clause.rest[len(trimmed(before)) :])


def _with_shared_care(clause: Clause) -> list[Tokens]:
    """What is done for each illness: "gout and asthma, both managed medically"."""
    comma = last_index_of(clause.rest, ",")
    total, ending = clause.rest[comma + 1 : comma + 2], clause.rest[comma + 2 :]
    is_care = has(without_adverbs(ending)[:1], "participle") and not has(ending, "noun", "conjunction")
    if comma < 0 or not says(total, "both", "all") or not is_care:
        return []
    return [[*piece, clause.rest[comma], *ending] for piece in split_lists(clause.up_to(comma))]


def _with_course(listed: Clause, ending: Tokens) -> list[Tokens]:
    """What became of all the findings: "had fever and cough a week ago, which resolved", "... that have worsened"."""
    which = index_of(ending, "relative")
    said = ending[which + 1 :]
    if not says(ending[which:][:1], "which", "that") or not has(without_adverbs(said)[:1], "finite"):
        return []
    verbs = verb_group(without_adverbs(said))
    last = listed.rest[last_index_of(listed.rest, "conjunction") + 1 :]
    if not last or has(said, "conjunction") or cued(said, "joint") or is_negated(listed.verb + listed.rest):
        return []
    # In "bouts of nausea and vertigo that last an hour", it is the bouts that last.
    is_counted = any(
        is_plural(word) and after.word == "of" for word, after in pairwise(listed.rest) if not word.cued("inventories")
    )
    is_of_several = is_plural_verb(verbs[0]) and not any(map(is_plural, last)) and not is_counted
    is_of_episode = bool(shared_tail(last) or says(last[-1:], "ago")) and verbs[-1].cued(
        "of complaints", "consequences"
    )
    pieces = split_lists(listed) if is_finding(last) and (is_of_several or is_of_episode) else []
    if not all(is_finding(_own_item(piece, pieces)) for piece in pieces):
        return []
    return [piece + ending[: which + 1] + _agreeing(said, piece, pieces) for piece in pieces]


def _agreeing(said: Tokens, piece: Tokens, pieces: list[Tokens]) -> Tokens:
    return said if _is_several(piece, pieces) else agreeing(said, plural=False)


def _own_item(piece: Tokens, pieces: list[Tokens]) -> Tokens:
    return [token for token in piece if not all(token in other for other in pieces)] or piece


def _is_several(piece: Tokens, pieces: list[Tokens]) -> bool:
    return is_plural(head(_own_item(piece, pieces)))


def _with_treatments(illnesses: Clause, tokens: Tokens) -> list[Tokens]:
    """Of several illnesses and several drugs, the sentence doesn't say which is for which."""
    treated = parse_clause(tokens)
    if treated is None or has(treated.rest, "finite") or cued(treated.rest, "whole", "diseases", "local"):
        return []
    ills = split_lists(illnesses)
    are_several = has(treated.rest, "conjunction") and not cued(tokens, "joint")
    return [*ills, tokens] if ills and are_several and treated.main_verb.cued("providing", "care") else []
