"""Substances that share the word "use": "She denies alcohol, tobacco, or illicit drug use"."""

from convert.grammar.clauses import Clause, cut_at, joints
from convert.grammar.tokens import Tokens, cued, has


def with_shared_use(clause: Clause) -> Clause:
    """The clause with "use" after each substance, so that its list can be cut like any other."""
    rest = clause.rest
    found = list(joints(rest))
    parts = cut_at(rest, found)
    if not found or not all(parts) or not cued(parts[-1][-2:-1], "substances") or rest[-1].word not in ("use", "abuse"):
        return clause
    completed: Tokens = []
    for part, joint in zip(parts, found, strict=False):
        is_bare = part[-1].cued("substances") and not has(part[-2:-1], "adjective")
        completed += [*part, *(rest[-1:] if is_bare else []), *rest[joint.start : joint.end]]
    return Clause(clause.lead, clause.subject, clause.verb, completed + parts[-1])
