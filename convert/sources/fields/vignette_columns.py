"""Finds the columns that hold the case, and says so where others might."""

import shlex
from collections.abc import Iterable, Sequence

from convert.sources.fields.chats import chat_turns
from convert.sources.fields.columns import has_word, leaf, name_words, names_part, usual_names
from convert.sources.fields.contents import Column

# Fewer words than this may be a tag, such as a topic or the name of an exam.
_PROSE_WORDS = 5
_SHORTEST_VIGNETTE = 20
_MOST_NAMED = 8


def unnamed_vignette(free: Sequence[Column], question: Column | None) -> Column | None:
    """Where no column has a name that can only mean the vignette."""
    order = usual_names("vignette or other")
    others = sorted((one for one in free if leaf(one.name) in order), key=lambda one: order.index(leaf(one.name)))
    shortest = max(_SHORTEST_VIGNETTE, question.length if question else 0)
    chosen = max((one for one in others if one.length > shortest), key=lambda one: one.length, default=None)
    is_remark = chosen and leaf(chosen.name) in ("note", "description") and chosen.mentions_patients < 0.25
    if is_remark and question and question.opens_cases > 0.5:
        chosen = None
    rival = chosen or question
    reports = [one for one in free if leaf(one.name) in usual_names("vignette or report")]
    chats = [one for one in free if one.mostly(chat_turns) and not has_word(one.name, "commentary")]
    if rival is None and chats:
        return chats[0]
    told = [one for one in (*others, *reports, *chats) if one.opens_cases > 0.5]
    best = max(told, key=lambda one: one.length, default=None)
    if best and (rival is None or rival.opens_cases < 0.25 or (chosen and best.length > 2 * chosen.length)):
        return best
    return chosen


def with_parts(main: Column | None, free: Sequence[Column]) -> list[Column]:
    """The vignette's column together with those that hold other parts of the case, such as the examination."""
    parts = [one for one in free if one is not main and names_part(one.name)]
    # A word or two under "Pathology" is the diagnosis.
    parts = [one for one in parts if leaf(one.name) != "pathology" or one.words >= _PROSE_WORDS]
    if main is None or names_part(main.name):
        if not any("subjective" in name_words(one.name) for one in parts):
            parts = [one for one in parts if "objective" not in name_words(one.name)]
        clinical = [one for one in parts if not has_word(one.name, "person") and one.words]
        if any(one.adds_to(main) if main else one.words >= 2 for one in clinical):
            return sorted([*parts, *([main] if main else [])], key=_place)
        return [main] if main else []
    added = [one for one in parts if has_word(one.name, "part") and one.words >= 3 and one.adds_to(main)]
    return [main, *sorted(added, key=_place)]


def _place(part: Column) -> tuple[int, int, str]:
    """So that a case and its id don't depend on the order of the columns. "History" comes before "Past history"."""
    order, words = usual_names("part order"), name_words(part.name)
    return min((order.index(word) for word in words if word in order), default=len(order)), len(words), leaf(part.name)


def passed_over(vignette: Sequence[Column], rest: Sequence[Column]) -> str:
    """A warning if a column that is not read may hold the case or a part of it."""
    names, length = [one.name for one in vignette], sum(one.length for one in vignette)
    prose = [one for one in rest if one.words >= _PROSE_WORDS and not has_word(one.name, "commentary")]
    keep = f"If not, confirm the choice with {map_hint(names)}."
    for one in sorted(prose, key=lambda one: -one.length):
        is_longer = one.length > 2 * length
        if is_longer or (one.opens_cases > 0.5 and all(part.opens_cases < 0.25 for part in vignette)):
            cause = "holds far more text than" if is_longer else "introduces the patients, unlike"
            hint = map_hint([one.name] if one.opens_cases > 0.5 else [*names, one.name])
            return (
                f"The column {one.name!r} is not read, but {cause} the vignette ({', '.join(map(repr, names))}). "
                f"If it is the case, pass {hint}. {keep}"
            )
    is_in_parts = len(vignette) > 1 or names_part(names[0])
    parts = [one for one in prose if is_in_parts or (names_part(one.name) and "objective" not in name_words(one.name))]
    if more := [one.name for one in parts if all(map(one.adds_to, vignette))][:_MOST_NAMED]:
        listed = ", ".join(map(repr, more))
        return f"The text of {listed} is not read. If it is part of the case, pass {map_hint([*names, *more])}. {keep}"
    return ""


def map_hint(columns: Iterable[str]) -> str:
    """As it has to be typed in a shell."""
    pairs = [f"vignette={column}" for column in columns]
    return " ".join(
        f'--map "{pair}"' if set(pair).isdisjoint('"$`\\!') else f"--map {shlex.quote(pair)}" for pair in pairs
    )
