"""Notes with no verb, and statements after a label: "Cardiac: regular rhythm; no murmurs or rubs"."""

from collections.abc import Callable
from itertools import groupby, pairwise, starmap

from convert.grammar.clauses import Clause, has_time, is_negated
from convert.grammar.noun_phrases import core, is_finding, is_measure, is_own_site, kind_of, takes_list, trailing
from convert.grammar.rendering import render
from convert.grammar.tokens import Tokens, cued, has, index_of, says, supplied
from convert.labelling.sections import cued_sections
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
    if len(pieces) < 2 or any(_is_other_vital_sign(tokens[: end - 1], piece) for piece in pieces[1:]):
        return []
    return [tokens[:end] + piece for piece in pieces]


def _is_other_vital_sign(label: Tokens, piece: Tokens) -> bool:
    """The "BP 90/60" of "Pulse: thready; BP 90/60" is no pulse."""
    names = (label, piece[: index_of(piece, "number")])
    return not cued(label, "panels") and all(name and cued_sections(render(name)) == {"vital_signs"} for name in names)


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
        return _after_cue(tokens) or distributed([], tokens) or _run_of_notes(tokens)
    if cued(tokens[:1], "speech") and tokens[0].can_be("s", "past") and not has(tokens[1:], "finite"):
        items = distributed(tokens[:1], tokens[1:]) or _bare_names(tokens[1:])
        return _after_cue(tokens) or [tokens[:1] + item for item in items]
    return [] if has(tokens, "finite") else _after_cue(tokens) or _findings(tokens) or _run_of_notes(tokens)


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


def _between_commas(tokens: Tokens) -> list[Tokens]:
    """Nothing, unless commas alone part two or more items."""
    items = [list(item) for is_comma, item in groupby(tokens, lambda token: token.tag == ",") if not is_comma]
    return items if items[1:] and not has(tokens, "conjunction", "pronoun", "relative", "subordinator", ":") else []


def _bare_names(tokens: Tokens) -> list[Tokens]:
    """The "fever, flank pain" of "Denies fever, flank pain". The "cramps" of "leg pain, cramps" may be the leg's."""
    items = _between_commas(tokens)
    is_plain = all(token.tag in ("noun", ",") for token in tokens) and not has_time(tokens)
    return items if is_plain and all(map(_names_sign, items)) else []


def _run_of_notes(tokens: Tokens) -> list[Tokens]:
    """The items of "JVP 12 cm, neck supple, no rash", if each says for itself what is found and where."""
    items = _between_commas(tokens)
    is_shared = has_time(tokens) or cued(tokens, "fluids") or any(starmap(_may_reach_on, pairwise(items)))
    return items if not is_shared and all(map(_stands_alone, items)) else []


def _may_reach_on(item: Tokens, following: Tokens) -> bool:
    """As the first word of "possible pneumonia, sepsis" and of "no rash, fever" may."""
    if is_negated(item):
        return not is_negated(following)
    is_plain = cued(item[:1], "sites", "positions", "essential", "local", "whole", "heard") or len(item) == 1
    return _names_sign(item) and not (is_plain or _describes_site(item) or _is_reading(item))


def _stands_alone(item: Tokens) -> bool:
    if says(item[:1], "no"):
        return bool(item[1:]) and _names_sign(item[1:])
    return _names_sign(item) or _describes_site(item) or _is_reading(item)


def _names_sign(item: Tokens) -> bool:
    """Whether it needs no site, or has its own."""
    if not has(item[:1], "noun", "adjective", "gerund") or has(core(item)[:-1], "preposition"):
        return False
    is_placed = cued(item, "sites") and not cued(item, "aspects") and is_finding(item)
    needs_no_site = kind_of(item) == "whole" or item[-1].cued("heard")
    return is_placed or is_own_site(item) or (needs_no_site and not trailing(item))


def _describes_site(item: Tokens) -> bool:
    """As "neck supple" does. "Surface rough" is of the item before it."""
    state = index_of(item, "adjective", "participle", "adverb")
    is_named = 0 < state < len(item) and all(word.cued("sites") for word in item[:state])
    return is_named and not cued(item[:state], "aspects", "positions")


def _is_reading(item: Tokens) -> bool:
    name = item[: index_of(item, "number")]
    is_known = cued_sections(render(name)) in ({"laboratory"}, {"vital_signs"}, {"physical_exam"}) if name else False
    return is_known and is_measure(item) and not has(name, "preposition")
