"""Checks that numbers, units, sides and opposites are the source's, and still belong to the same words."""

from collections.abc import Iterator
from functools import cache

from convert.text.lexicon import cues
from convert.verification.binding import FEW, anchors_of, displaced, overlap
from convert.verification.pairing import Fault, FaultKind, Statement
from convert.verification.words import key_of, keys

# "Pulse is 80" and "aged 45" need no unit to be understood.
_IMPLIED_UNITS = ((), ("min",), ("year",), ("inch",))


@cache
def rival_sets() -> dict[str, frozenset[str]]:
    """For each word with rivals, such as "left" or "increased", the whole set."""
    sets = [frozenset(map(key_of, line.split(" / "))) for line in cues("verification/words", "rivals")]
    return {key: rivals for rivals in (*sets, keys("verification/words", "side")) for key in rivals}


def value_faults(statement: Statement) -> Iterator[Fault]:
    source = statement.source
    for at in statement.units:
        if fault := _number_fault(statement, at) or _unit_fault(statement, at):
            yield fault
    for key in sorted(statement.places.keys() & rival_sets().keys()) if not statement.is_one_segment else ():
        if not statement.exact and key in keys("verification/words", "everyday"):
            continue
        rivals = rival_sets()[key]
        kind: FaultKind = "changed_side" if key in keys("verification/words", "side") else "invented_fact"
        for at in statement.places[key]:
            if (rival := displaced(statement, at, source.places_of(rivals))) is not None:
                yield _changed(kind, statement, at, rival)
            elif kind == "changed_side" and key not in source.places and not _says_both(statement, key):
                yield Fault(kind, f'says "{statement.quote(at)}", where the source names no such side')


def _says_both(statement: Statement, key: str) -> bool:
    return key == key_of("bilateral") and "both" in statement.source.all_keys


def _number_fault(statement: Statement, at: int) -> Fault | None:
    if statement.is_one_segment:
        return None
    source, key = statement.source, statement.words[at].key
    if (rival := displaced(statement, at, source.number_places)) is not None:
        return _changed("changed_number", statement, at, rival)
    # A paraphrase may turn "a pack" into "one pack".
    if key not in source.places and (statement.exact or statement.words[at].text != "one"):
        return Fault("changed_number", f'says "{statement.quote_term(at)}", a number that the source doesn\'t have')
    return None


def _unit_fault(statement: Statement, at: int) -> Fault | None:
    source, unit = statement.source, statement.units[at][0]
    places = source.places.get(statement.words[at].key)
    if not places:
        return None
    place = places[0] if len(places) == 1 else statement.pairs[at]
    if place not in source.units or unit == (given := source.units[place][0]):
        return None
    # The source may have the number twice, in different units.
    anchors = anchors_of(statement, at)
    for twin in places[:FEW]:
        if source.units.get(twin, (None,))[0] == unit:
            theirs = anchors_of(source, twin)
            is_beside = source.segment_at[twin].sentence == source.segment_at[place].sentence
            if is_beside or not theirs or overlap(anchors, theirs) >= overlap(anchors, anchors_of(source, place)):
                return None
    if not given:
        # "Between 5 and 10 mg" gives the unit once.
        following = (source.units[other][0] for other in range(place, place + 8) if other in source.units)
        # A table gives it in a column's heading.
        is_implied = not statement.exact and (
            unit in (*_IMPLIED_UNITS, ("%",)) or all(part in source.places for part in unit)
        )
        if unit in following or unit == ("year",) or is_implied:
            return None
    elif not statement.exact and _is_reworded(statement, unit, given):
        return None
    return _changed("changed_unit", statement, at, place)


def _is_reworded(statement: Statement, unit: tuple[str, ...], given: tuple[str, ...]) -> bool:
    """Whether the difference is an implied unit, or a part that stands elsewhere: "daily, 5 mg" for "5 mg daily"."""
    if not unit and given in _IMPLIED_UNITS:
        return True
    if unit == given[: len(unit)]:
        return all(part in statement.places for part in given[len(unit) :])
    return given == unit[: len(given)] and all(part in statement.source.places for part in unit[len(given) :])


def _changed(kind: FaultKind, statement: Statement, at: int, place: int) -> Fault:
    source = statement.source
    context = source.quote_segment(source.segment_at[place])
    message = f'says "{statement.quote_term(at)}" where the source has "{source.quote_term(place)}": "{context}"'
    return Fault(kind, message, places=(place,))
