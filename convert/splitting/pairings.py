"""Several values, each paired with its own name or place: "Height and weight are 90 cm and 13 kg, respectively"."""

from convert.grammar.clauses import Clause, agreeing, cut_at, is_negated, is_plural, joints, trimmed
from convert.grammar.noun_phrases import head, modifiers, trailing
from convert.grammar.tokens import Tokens, cued, has, index_of, says


def split_pairings(clause: Clause) -> list[Tokens]:
    if not says(clause.rest[-1:], "respectively") or not clause.is_copular:
        return []
    rest = trimmed(clause.rest[:-1])
    start = next((at for at, token in enumerate(rest) if token.word[:1].isdigit()), len(rest))
    names, values = _series(clause.subject), _series(rest[start:])
    if len(names) < 2 or len(names) != len(values) or has(rest[:start], "noun", "conjunction", ","):
        return []
    if any(head(name).cued("positions") or head(name).tag != "noun" for name in names):
        return []
    if any(map(trailing, names)) or (modifiers(names[0]) and not all(map(modifiers, names))):
        return []
    values = _with_unit(values)
    owner = names[0][: index_of(names[0], "noun", "adjective")]
    owned = [name if has(name[:1], "determiner") else owner + name for name in names]
    return [
        clause.lead + name + agreeing(clause.verb, plural=is_plural(head(name))) + rest[:start] + value
        for name, value in zip(owned, values, strict=False)
    ]


def split_second_value(clause: Clause) -> list[Tokens]:
    """One measure at two places: "shows a strength of 3/5 in the arms and 4/5 in the legs"."""
    rest = clause.rest
    start = index_of(rest, "number")
    values = _series(rest[start:]) if rest[start:] else []
    is_named = says(rest[start - 1 : start], "of") and not has(rest[:start], "conjunction", ",", "relative", "finite")
    if len(values) < 2 or not is_named or is_negated(clause.verb + rest) or cued(rest[:start], "joint"):
        return []
    are_placed = all(
        has(value[:1], "number") and cued(value[1:3], "places") and value[-1].cued("sites") for value in values
    )
    is_plain = not has(rest, "finite", "relative") and not any(joint.is_alternative for joint in joints(rest))
    return [clause.head + rest[:start] + value for value in values] if are_placed and is_plain else []


def _series(tokens: Tokens) -> list[Tokens]:
    parts = cut_at(tokens, list(joints(tokens)))
    return parts if all(parts) else []


def _with_unit(values: list[Tokens]) -> list[Tokens]:
    """Bare numbers take the last one's unit. None is given back unless each is a number and at most a unit."""
    if not all(value[0].word[:1].isdigit() and len(value) <= 2 for value in values):
        return []
    unit = values[-1][1:]
    if says(unit, "percentiles"):
        unit = [unit[0].reworded(unit[0].classes.singular, "noun")]
    are_bare = all(len(value) == 1 and value[0].word[-1] != "%" and "/" not in value[0].word for value in values[:-1])
    return [value[:1] + unit for value in values] if are_bare else values
