"""Applies the constructions to a sentence until none cuts any further."""

from collections.abc import Callable
from itertools import pairwise

from convert.grammar.clauses import Clause, parse_clause
from convert.grammar.tokens import Tokens, has
from convert.splitting.actions import split_actions
from convert.splitting.clauses import split_clauses, split_concession, split_semicolons
from convert.splitting.fragments import split_fragment, split_labelled
from convert.splitting.lists import split_lists
from convert.splitting.measurements import split_attached_measurement, split_measurements
from convert.splitting.predicates import split_predicates
from convert.splitting.relatives import split_relative_clause, split_test_result
from convert.splitting.speech import split_speech
from convert.splitting.subjects import split_subjects
from convert.splitting.verbs import split_verbs

# A construction returns the pieces; or None, to let the next one try; or the one piece, to keep it whole.
Construction = Callable[[Clause], list[Tokens] | None]

# The widest come first.
CONSTRUCTIONS: tuple[Construction, ...] = (
    split_attached_measurement,
    split_semicolons,
    lambda clause: split_speech(clause, split_tokens),
    split_concession,
    split_test_result,
    split_clauses,
    split_verbs,
    split_predicates,
    split_subjects,
    split_actions,
    split_lists,
    split_relative_clause,
)


def split_tokens(tokens: Tokens) -> list[Tokens]:
    if not any(
        token.tag in ("conjunction", ",", ";", "relative", "gerund") or token.word == "with" for token in tokens
    ):
        return [tokens]
    pieces = [] if _is_tangled(tokens) else _cut(tokens)
    # A piece with all of its sentence's words could be cut for ever.
    if len(pieces) < 2 or max(map(_own_words, pieces)) >= _own_words(tokens) or not all(map(_is_finished, pieces)):
        return [tokens]
    return [part for piece in pieces for part in split_tokens(piece)]


def _cut(tokens: Tokens) -> list[Tokens]:
    if pieces := split_measurements(tokens) or split_labelled(tokens, split_tokens):
        return pieces
    clause = parse_clause(tokens)
    if clause is None or has(clause.head, ";"):
        return split_fragment(tokens) or []
    return next(filter(None, (construction(clause) for construction in CONSTRUCTIONS)), [])


def _is_tangled(tokens: Tokens) -> bool:
    """What stands between dashes has a grammar of its own, and so has a sentence after a missing full stop."""
    return any(
        "—" in token.word
        or token.word == "not only"
        or (token.text in ("The", "He", "She", "Physical") and token.end and before.tag in ("noun", "number"))
        for before, token in pairwise(tokens)
    )


def _is_finished(piece: Tokens) -> bool:
    if any(
        before.word == token.word and before.end != token.start - 1
        for before, token in pairwise(piece)
        if token.word.isalpha()
    ):
        return False
    return bool(piece) and piece[-1].tag not in ("conjunction", ",", "subordinator", "relative", ":")


def _own_words(piece: Tokens) -> int:
    return len({token.start for token in piece if token.end})
