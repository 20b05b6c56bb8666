"""Lists of what is used or taken: "She denies alcohol, tobacco, or illicit drug use"."""

from convert.grammar.clauses import Clause, cut_at, is_plural, joints
from convert.grammar.noun_phrases import trailing
from convert.grammar.tokens import Tokens, cued, says
from convert.splitting.items import find_items


def with_shared_use(clause: Clause) -> Clause:
    """The clause with "use" after each substance, so that its list can be cut like any other."""
    rest = clause.rest
    found = list(joints(rest))
    parts = cut_at(rest, found)
    if not found or not all(parts) or not cued(parts[-1][-2:-1], "substances") or rest[-1].word not in ("use", "abuse"):
        return clause
    completed: Tokens = []
    for part, joint in zip(parts, found, strict=False):
        is_bare = part[-1].cued("substances") and not is_plural(part[-1])
        completed += [*part, *(rest[-1:] if is_bare else []), *rest[joint.start : joint.end]]
    return Clause(clause.lead, clause.subject, clause.verb, completed + parts[-1])


def daily_drugs(frame: Tokens, listed: Tokens) -> list[Tokens]:
    """The items of "takes A, B, and C every day". Only the last is surely daily, so it alone says so."""
    start = len(listed) - (2 if says(listed[-2:-1], "every") else 1)
    if not says(frame[-1:], "takes", "taking") or not says(listed[-1:], "daily", "day"):
        return []
    found = find_items(listed[:start])
    if found is None or len(found.items) < 3 or any(map(trailing, found.items)):
        return []
    return [] if found.is_alternative else [*found.items[:-1], found.items[-1] + listed[start:]]
