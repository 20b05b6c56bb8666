"""Applies the constructions to a sentence until none cuts any further."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from convert.grammar.clauses import Clause, parse_clause
from convert.grammar.tokens import Tag, Tokens, has, last_index_of
from convert.splitting.actions import split_actions
from convert.splitting.attachments import LINKS, split_attached_finding
from convert.splitting.caution import is_plain_cut
from convert.splitting.clauses import (
    has_semicolon,
    split_clauses,
    split_concession,
    split_contrast,
    split_semicolons,
)
from convert.splitting.descriptions import split_descriptions
from convert.splitting.fragments import has_label, is_fragment, split_fragment, split_labelled, split_subjectless
from convert.splitting.list_endings import split_list_ending
from convert.splitting.lists import split_lists
from convert.splitting.measurements import split_attached_measurement, split_measurements
from convert.splitting.pairings import split_pairings, split_second_value
from convert.splitting.predicates import split_background, split_predicates
from convert.splitting.relatives import split_onset_clause, split_relative_clause, split_test_result
from convert.splitting.speech import reports_speech, split_speech
from convert.splitting.subjects import split_studies, split_subject_scope, split_subjects
from convert.splitting.verbs import split_verbs
from convert.splitting.wholeness import are_whole

_SERIES: tuple[Tag, ...] = ("conjunction", ",")
_JOINTS = frozenset((*_SERIES, ";", "relative"))


class Construction(NamedTuple):
    # Gives the pieces, which are two or more, or an empty list if it does not cut the sentence.
    split: Callable[[Clause], list[Tokens]]
    # It is tried only on a clause with one of these tags, which spares most sentences most constructions.
    needs: tuple[Tag, ...] = ()
    # True of the sentences that no later construction may try, even if this one leaves them whole.
    claims: Callable[[Clause], bool] | None = None


def split_tokens(tokens: Tokens, *, cautious: bool = False) -> list[Tokens]:
    pieces = _cut(tokens) if _has_joint(tokens) else []
    # A piece with all of its sentence's words could be cut for ever.
    if not pieces or max(map(_own_words, pieces)) >= _own_words(tokens) or not are_whole(tokens, pieces):
        return [tokens]
    if cautious and not is_plain_cut(tokens, pieces):
        return [tokens]
    return [part for piece in pieces for part in split_tokens(piece, cautious=cautious)]


# Tried in this order, the widest first. Those before `split_fragment` also get sentences that have no verb.
CONSTRUCTIONS = (
    Construction(split_measurements, ("number",)),
    Construction(partial(split_labelled, split=split_tokens), (":",), claims=has_label),
    Construction(partial(split_subjectless, split=split_tokens)),
    Construction(split_fragment, claims=is_fragment),
    Construction(split_attached_measurement, ("number",)),
    Construction(split_semicolons, (";",), claims=has_semicolon),
    Construction(partial(split_speech, split=split_tokens), claims=reports_speech),
    Construction(split_concession, ("subordinator",)),
    Construction(split_test_result, ("participle",)),
    Construction(split_clauses, _SERIES),
    Construction(split_contrast, ("subordinator",)),
    Construction(split_pairings, _SERIES),
    Construction(split_verbs, _SERIES),
    Construction(split_predicates, _SERIES),
    Construction(split_subjects, ("conjunction",)),
    Construction(split_studies, ("conjunction",)),
    Construction(split_subject_scope, ("conjunction",)),
    Construction(split_background, ("preposition",)),
    Construction(split_actions, ("conjunction",)),
    Construction(split_second_value, ("number",)),
    Construction(split_list_ending, ("relative", "participle")),
    Construction(split_lists, _SERIES),
    Construction(split_relative_clause, ("relative",)),
    Construction(split_onset_clause, ("subordinator", "relative")),
    Construction(split_attached_finding, ("preposition",)),
    Construction(split_descriptions, _SERIES),
)


def _cut(tokens: Tokens) -> list[Tokens]:
    clause = parse_clause(tokens)
    if clause is None or has(clause.head, ";"):
        clause = Clause([], [], [], tokens)
    # Most pieces have a comma only after their lead-in, as in "On examination, the abdomen is soft".
    said = tokens if has(clause.lead, "finite", "number", ":") else tokens[len(clause.lead) :]
    if not _has_joint(said):
        return []
    tags = {token.tag for token in said}
    for split, needs, claims in CONSTRUCTIONS:
        if needs and tags.isdisjoint(needs):
            continue
        pieces = split(clause)
        if pieces or (claims and claims(clause)):
            return [] if _is_tangled(tokens) or _hides_clause(clause.lead) else pieces
    return []


def _has_joint(tokens: Tokens) -> bool:
    """Whether anything could part two facts. So does the "showing" of "A scan is done showing a mass"."""
    for token in tokens:
        if token.tag in _JOINTS or token.word in LINKS or (token.tag == "gerund" and token.cued("finding")):
            return True
    return False


def _is_tangled(tokens: Tokens) -> bool:
    """What stands between dashes has a grammar of its own, and so has a sentence after a missing full stop."""
    return any(
        "—" in token.word
        or token.word == "not only"
        or (token.text in ("The", "He", "She", "Physical") and token.end and before.tag in ("noun", "number"))
        for before, token in pairwise(tokens)
    )


def _hides_clause(lead: Tokens) -> bool:
    """Whether the lead ends in a clause whose verb was taken for a participle: "At review, his gait much improved,"."""
    phrase = lead[last_index_of(lead[:-1], ",") + 1 : -1]
    is_owned = has(phrase[:1], "determiner") and not has(phrase, "finite", "subordinator", "preposition")
    return is_owned and has(phrase[-1:], "participle") and phrase[-1].can_be("past")


def _own_words(piece: Tokens) -> int:
    return len({token.start for token in piece if token.end})
