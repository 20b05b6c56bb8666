"""Relative clauses: "A biopsy is taken, which shows granulomas", "a mass that is firm and fixed"."""

from itertools import pairwise

from convert.grammar.clauses import Clause, agreeing, is_negated, is_past, is_plural, parse_clause
from convert.grammar.noun_phrases import head
from convert.grammar.tokens import Tokens, cued, has, index_of, says
from convert.grammar.word_classes import finite_form
from convert.splitting.context import lead_for
from convert.splitting.lists import split_lists
from convert.splitting.predicates import split_predicates


def split_test_result(clause: Clause) -> list[Tokens]:
    """A test is done, and what it shows follows as a relative clause or a participle."""
    if not clause.is_passive or not clause.main_verb.cued("testing") or is_negated(clause.head):
        return []
    rest = clause.rest[1:] if has(clause.rest[:1], ",") else clause.rest
    result = rest[1:] if says(rest[:1], "which", "that") else rest
    if not result[1:] or not (result[0].cued("finding") or (result is not rest and says(result[:1], "is", "was"))):
        return []
    verb = result[0]
    if verb.can_be("ing"):
        form = finite_form(verb.classes.verb, past=is_past(clause.finite_verb))
        verb = verb.reworded(verb.classes.verb if clause.finite_verb.word == "are" else form, "finite")
    if verb.tag != "finite" or (verb.can_be("s") and is_plural(head(clause.subject))):
        return []
    shown = agreeing([verb, *result[1:]], plural=is_plural(head(clause.subject)))
    return [clause.head, lead_for(clause, shown) + clause.subject + shown]


def split_relative_clause(clause: Clause) -> list[Tokens]:
    """Cuts inside a closing relative clause, and repeats all that stands before it."""
    start = index_of(clause.rest, "relative")
    frame, relative = clause.head + clause.rest[:start], clause.rest[start:]
    before = clause.rest[:start]
    has_several_nouns = any(word.tag != "adjective" and joint.tag == "conjunction" for word, joint in pairwise(before))
    if not says(relative[:1], "that", "which", "who") or has(before, "finite", "subordinator") or has_several_nouns:
        return []
    if says(relative[1:2], "he", "she") and says(frame[-1:], "for"):
        return _split_treatments(frame + relative[:1], relative[1:])
    inner = parse_clause([relative[0].retagged("pronoun"), *relative[1:]])
    if inner is None or len(inner.subject) > 1 or has(inner.rest, "finite") or start == 0:
        return []
    if is_negated(frame[len(clause.lead) :]) or cued(frame, "joint"):
        return []
    # After an object, a list could be going on from the main verb.
    has_object = has(clause.rest[:1], "determiner", "noun", "adjective", "number") and not clause.is_passive
    may_go_on = has_object and clause.main_verb.cued("finding", "listing", "suffering")
    is_result = inner.main_verb.cued("finding") and clause.main_verb.cued("providing")
    may_go_on &= not (is_result or _tells_outcome(inner))
    pieces = split_predicates(inner) or ([] if may_go_on else split_lists(inner))
    return [[*frame, relative[0], *piece[1:]] for piece in pieces]


def split_onset_clause(clause: Clause) -> list[Tokens]:
    """The symptoms after "when": "She was well until Monday, when she developed fever and chills"."""
    start = index_of(clause.rest, "subordinator", "relative") + 1
    before, inner = clause.rest[:start], parse_clause(clause.rest[start:])
    if inner is None or not says(before[-1:], "when", "where") or has(before, "finite", "conjunction"):
        return []
    is_event = is_past(inner.finite_verb) and not is_negated(clause.verb + before) and not has(inner.rest, "finite")
    pieces = split_predicates(inner) or split_lists(inner) if is_event else []
    return [clause.head + before + piece for piece in pieces]


def _tells_outcome(inner: Clause) -> bool:
    return inner.main_verb.cued("consequences") and says(inner.rest[:1], "to", "in")


def _split_treatments(frame: Tokens, tokens: Tokens) -> list[Tokens]:
    """Cuts "..., for which he takes metformin and insulin", unless a finding there goes on from the main verb."""
    inner = parse_clause(tokens)
    if inner is None or has(inner.rest, "finite") or cued(inner.rest, "whole", "diseases", "local"):
        return []
    return [frame + piece for piece in split_lists(inner)]
