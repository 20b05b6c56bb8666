"""Finds a value that has moved from the words it belongs to, as when two results are swapped."""

from bisect import bisect_left

from convert.text.lexicon import cues
from convert.verification.pairing import Statement
from convert.verification.passage import TIME_UNITS, Passage

# How many words on either side of a value say what it is the value of.
_REACH = 4
# Lists of places are cut to this, so that an endless list costs no more for each fact than a short one.
FEW = 40


def displaced(statement: Statement, at: int, theirs: list[int]) -> int | None:
    """Which of the source's values, at `theirs`, the words around `at` really go with, if it is not the one at `at`."""
    source, key = statement.source, statement.words[at].key
    if not theirs or (len(theirs) == 1 and source.words[theirs[0]].key == key):
        return None
    if at in statement.units and (paired := paired_value(statement)) is not None:
        return None if source.words[paired].key == key else paired
    if at not in statement.units and _reaches_next_item(statement, at, theirs):
        return None
    anchors = anchors_of(statement, at)
    fits = {place: overlap(anchors, anchors_of(source, place)) for place in _candidates(statement, at, theirs, anchors)}
    same = [place for place in fits if source.words[place].key == key]
    own = max((fits[place] for place in same), default=0.0)
    # A lead-in that a list's items share stands nearest to the first item's value, and takes nothing from the others.
    whole = [place for place in same if _holds_segment(statement, at, place)]
    for place in sorted(fits, key=fits.__getitem__, reverse=True):
        if fits[place] <= own:
            break
        if any(not _holds_segment(statement, at, place) or _says_more(source, other, place) for other in whole):
            continue
        if not same and not statement.exact and _stands_elsewhere(statement, at, place):
            continue
        if same and not _could_be_swapped(statement, at, place, same, own):
            continue
        if not _is_claimed(statement, at, place, fits[place]):
            return place
    return None


def _reaches_next_item(statement: Statement, at: int, theirs: list[int]) -> bool:
    """Whether the word is copied from the item just before, as "high" is to B in "low X, and high A and B levels"."""
    source, key = statement.source, statement.words[at].key
    place = statement.pairs.get(at + 1)
    if place not in source.segment_at or not statement.exact:
        return False
    segment = source.segment_at[place]
    before = [one for one in theirs if one < segment.end]
    if not before or segment.openers != ("and",) or source.words[before[-1]].key != key:
        return False
    is_rated = any(word.text in cues("text/words", "be") for word in source.words[before[-1] : segment.end])
    return source.segment_at[before[-1]].end == segment.start - 1 and not is_rated


def paired_value(statement: Statement) -> int | None:
    """The value that "respectively" gives to the statement's subject: the first to the first, and so on."""
    source = statement.source
    if len(statement.units) != 1 or not statement.exact or "respectively" not in source.text:
        return None
    values = list(source.units)
    if not values:
        return None
    subjects = [[at for at in one.content if at < values[0]] for one in source.segments if one.start < values[0]]
    named = [
        rank for rank, words in enumerate(subjects) if all(source.words[at].key in statement.places for at in words)
    ]
    return values[named[0]] if len(subjects) == len(values) and len(named) == 1 else None


def _candidates(statement: Statement, at: int, theirs: list[int], anchors: dict[str, float]) -> list[int]:
    """Those of the source's values that stand where the statement comes from."""
    source = statement.source
    if len(theirs) > FEW:
        words = sorted(
            statement.pairs[place] for place in statement.segment_at[at].content[:9] if place in statement.pairs
        )
        near = [bisect_left(theirs, place) for place in (*words, statement.pairs.get(at, 0))]
        theirs = sorted({place for middle in near for place in theirs[max(0, middle - 3) : middle + 3]})
    home = set(statement.home)
    if at in statement.units and at in statement.pairs:
        # A number that brings its own label or age along, from a sentence that the rest doesn't draw on.
        paired = statement.pairs[at]
        is_age = paired in source.units and measure_of(source, paired) == "age" == measure_of(statement, at)
        if is_age or overlap(anchors, anchors_of(source, paired)):
            home.add(source.segment_at[paired].sentence)
    return [place for place in theirs if source.segment_at[place].sentence in home]


def _says_more(source: Passage, own: int, rival: int) -> bool:
    """Whether the words around one value are more than a part of those around the other."""
    ours, theirs = source.segment_at[own], source.segment_at[rival]
    around = {source.words[at].key for at in ours.content if at != own}
    return not around <= set(source.signature(theirs))


def _stands_elsewhere(statement: Statement, at: int, rival: int) -> bool:
    """Whether a paraphrase may have a number from another sentence, as from a table's row, beside another measure."""
    if at not in statement.units or (at not in statement.pairs and statement.words[at].text != "one"):
        return False
    is_other_measure = measure_of(statement, at) != measure_of(statement.source, rival) or not statement.units[at][0]
    return is_other_measure and not _holds_segment(statement, at, rival)


def _could_be_swapped(statement: Statement, at: int, rival: int, same: list[int], own_fit: float) -> bool:
    """Whether a value that the source does have, at `same`, may stand here in place of the rival."""
    source = statement.source
    if not statement.exact:
        # A paraphrase moves words about, so any tie to its own place will do.
        is_listed = "respectively" in statement.home_words
        shares_number = any(
            source.words[number].key in statement.places
            for place in same
            for number in source.segment_at[place].numbers[:9]
            if at not in statement.units
        )
        is_apart = all(source.segment_at[place] is not source.segment_at[rival] for place in same)
        is_taken = (
            is_apart and len(anchors_of(source, rival).keys() - {"ago"}) > 0 and _holds_segment(statement, at, rival)
        )
        if is_listed or shares_number or (own_fit > 0 and not is_taken):
            return False
    if at not in statement.units:
        # In "left and right kidneys", the first has no words of its own.
        return statement.exact or any(source.segment_at[place].content[-1:] != [place] for place in same)
    # "For 2 days" can't have taken the place of "at 16 weeks".
    before = statement.words[at - 1].text
    keeps_preposition = before != source.words[rival - 1].text and any(before == source.words[p - 1].text for p in same)
    if keeps_preposition and before in cues("text/words", "prepositions") and not _holds_segment(statement, at, rival):
        return False
    ours, theirs = measure_of(statement, at), measure_of(source, rival)
    is_apart = own_fit == 0 or _holds_segment(statement, at, rival)
    return ours == theirs or (is_apart and not {ours, theirs} & {"age", "time"})


def measure_of(passage: Passage, at: int) -> str:
    unit, end = passage.units[at]
    if end < len(passage.words) and passage.words[end].text == "old":
        return "age"
    is_rate = passage.words[at + 1].text.startswith(("/", "per", "b")) if unit else False
    return "time" if len(unit) == 1 and unit[0] in TIME_UNITS and not is_rate else "/".join(unit)


def _holds_segment(statement: Statement, at: int, place: int) -> bool:
    """Whether all that the source says around its value at `place` is said around the statement's value at `at`."""
    theirs, ours = statement.source.segment_at[place], statement.segment_at[at]
    needed = {statement.source.words[other].key for other in theirs.content + theirs.numbers if other != place}
    return bool(needed) and needed <= set(statement.signature(ours))


def _is_claimed(statement: Statement, at: int, place: int, fit: float) -> bool:
    """Whether the statement has the source's value at `place` too, and where it belongs."""
    source = statement.source
    anchors = anchors_of(source, place)
    for other in statement.places.get(source.words[place].key, ())[:12]:
        if other != at:
            is_same_measure = statement.units.get(other, ((),))[0] == statement.units.get(at, ((),))[0]
            other_fit = overlap(anchors_of(statement, other), anchors)
            if other_fit >= fit or not is_same_measure:
                return True
    return False


def anchors_of(passage: Passage, at: int) -> dict[str, float]:
    """The words that a value goes with, the nearest counting most."""
    content = passage.segment_at[at].content
    if not content:
        # "Temperature, 37 °C"
        start = passage.segment_at[at].start
        before = next(
            (place for place in range(start - 1, max(-1, start - 4), -1) if place in passage.segment_at), None
        )
        content = passage.segment_at[before].content if before is not None and before not in passage.units else []
    middle = bisect_left(content, at)
    after = middle + (content[middle : middle + 1] == [at])
    anchors: dict[str, float] = {}
    for side in (content[max(0, middle - _REACH) : middle][::-1], content[after : after + _REACH]):
        for distance, place in enumerate(side, 1):
            key = passage.words[place].key
            anchors[key] = max(anchors.get(key, 0.0), 1 / distance)
    return anchors


def overlap(ours: dict[str, float], theirs: dict[str, float]) -> float:
    return sum(weight * theirs[key] for key, weight in ours.items() if key in theirs)
