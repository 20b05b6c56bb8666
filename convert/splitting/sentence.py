"""Applies the constructions to a sentence until none cuts any further."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from convert.grammar.clauses import Clause, parse_clause
from convert.grammar.tokens import Tokens, has, says
from convert.splitting.actions import split_actions
from convert.splitting.attachments import split_attached_finding
from convert.splitting.caution import is_plain_cut
from convert.splitting.clauses import (
    has_semicolon,
    split_clauses,
    split_concession,
    split_contrast,
    split_semicolons,
)
from convert.splitting.descriptions import split_descriptions
from convert.splitting.fragments import has_label, is_fragment, split_fragment, split_labelled
from convert.splitting.list_endings import split_list_ending
from convert.splitting.lists import split_lists
from convert.splitting.measurements import split_attached_measurement, split_measurements
from convert.splitting.pairings import split_pairings, split_second_value
from convert.splitting.predicates import split_background, split_predicates
from convert.splitting.relatives import split_relative_clause, split_test_result
from convert.splitting.speech import reports_speech, split_speech
from convert.splitting.subjects import split_studies, split_subject_scope, split_subjects
from convert.splitting.verbs import split_verbs
from convert.splitting.wholeness import are_whole


class Construction(NamedTuple):
    # Gives the pieces, which are two or more, or an empty list if it does not cut the sentence.
    split: Callable[[Clause], list[Tokens]]
    # True of the sentences that no later construction may try, even if this one leaves them whole.
    claims: Callable[[Clause], bool] = lambda clause: False
    # Whether it also cuts the prose of case reports, where some constructions go wrong too often.
    in_reports: bool = True


def split_tokens(tokens: Tokens, *, cautious: bool = False) -> list[Tokens]:
    if not has(tokens, "conjunction", ",", ";", "relative", "gerund") and not says(tokens, "with"):
        return [tokens]
    pieces = [] if _is_tangled(tokens) else _cut(tokens, cautious)
    # A piece with all of its sentence's words could be cut for ever.
    if not pieces or max(map(_own_words, pieces)) >= _own_words(tokens) or not are_whole(tokens, pieces):
        return [tokens]
    if cautious and not is_plain_cut(tokens, pieces):
        return [tokens]
    return [part for piece in pieces for part in split_tokens(piece, cautious=cautious)]


# Tried in this order, the widest first. Those before `split_fragment` also get sentences that have no verb.
CONSTRUCTIONS = (
    Construction(split_measurements),
    Construction(partial(split_labelled, split=split_tokens), claims=has_label, in_reports=False),
    Construction(split_fragment, claims=is_fragment),
    Construction(split_attached_measurement),
    Construction(split_semicolons, claims=has_semicolon),
    Construction(partial(split_speech, split=split_tokens), claims=reports_speech, in_reports=False),
    Construction(split_concession),
    Construction(split_test_result),
    Construction(split_clauses),
    Construction(split_contrast),
    Construction(split_pairings),
    Construction(split_verbs),
    Construction(split_predicates),
    Construction(split_subjects),
    Construction(split_studies),
    Construction(split_subject_scope, in_reports=False),
    Construction(split_background),
    Construction(split_actions, in_reports=False),
    Construction(split_second_value),
    Construction(split_list_ending, in_reports=False),
    Construction(split_lists),
    Construction(split_relative_clause, in_reports=False),
    Construction(split_attached_finding, in_reports=False),
    Construction(split_descriptions, in_reports=False),
)


def _cut(tokens: Tokens, cautious: bool) -> list[Tokens]:
    clause = parse_clause(tokens)
    if clause is None or has(clause.head, ";"):
        clause = Clause([], [], [], tokens)
    for construction in CONSTRUCTIONS:
        pieces = construction.split(clause)
        if pieces or construction.claims(clause):
            return pieces if construction.in_reports or not cautious else []
    return []


def _is_tangled(tokens: Tokens) -> bool:
    """What stands between dashes has a grammar of its own, and so has a sentence after a missing full stop."""
    return any(
        "—" in token.word
        or token.word == "not only"
        or (token.text in ("The", "He", "She", "Physical") and token.end and before.tag in ("noun", "number"))
        for before, token in pairwise(tokens)
    )


def _own_words(piece: Tokens) -> int:
    return len({token.start for token in piece if token.end})
