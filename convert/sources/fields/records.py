"""Writes a case that lies in several columns, or in a nested record, as one text with their names as headings."""

import re
from collections.abc import Iterator, Mapping

from convert.sources.fields.chats import chat_case, chat_turns
from convert.sources.fields.columns import has_word, leaf, names_part, spelt_out, usual_names
from convert.sources.files.rows import RowError, cell_text, plain_name
from convert.text.demographics import describe_person, find_demographics
from convert.text.words import article_for

_DEEPEST = 12
_PERSON = re.compile(
    r"(?P<age>\d{1,3})(?:\.0+)?(?:[ -](?P<unit>year|month|week|day)s?(?:[ -]old)?)?,?"
    r"(?: (?P<sex>m|f|(?:fe)?male|(?:wo)?man|boy|girl))?",
    re.IGNORECASE,
)
_SEXES = {"m": "male", "f": "female"}
# What a form has in a field that was not filled in. "None" and "unknown" are findings.
_NOT_FILLED_IN = re.compile(
    r"(?:n/a|(?:information )?not (?:provided|specified|mentioned|applicable))\.?", re.IGNORECASE
)


def case_text(columns: Mapping[str, object]) -> str:
    """One column of text is returned as it is."""
    if len(columns) != 1:
        person, parts = _person(columns)
        sections = (block for column, value in parts.items() for block in _section(_title(column), value, 1))
        return "\n\n".join([*person, *sections])
    ((column, value),) = columns.items()
    if turns := chat_turns(value):
        return chat_case(column, turns)
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        # Without full stops, only a line break keeps the sentences apart.
        are_closed = all(part.rstrip(' "”)').endswith((".", "?", "!")) for part in value)
        return (" " if are_closed else "\n").join(value).strip()
    if isinstance(value, dict):
        return "\n\n".join(_section("", value, 1))
    if isinstance(value, str) or not cell_text(value):
        return cell_text(value)
    remedy = "Correct the row or, if the column is the wrong one, name the right one with --map."
    raise RowError("not_text", f"{column!r} is {str(value)[:60]}, not text. {remedy}")


def _person(record: Mapping[str, object]) -> tuple[list[str], dict[str, object]]:
    """The sentence that fields such as age and sex make, if they can be read whole, and the other fields."""
    own = {key: _scalar(one) for key, one in record.items() if leaf(str(key)) in usual_names("person")}
    words = " ".join(own.values())
    found = _PERSON.fullmatch(words.strip()) or _PERSON.fullmatch(" ".join(reversed(own.values())).strip())
    if not found:
        return [], dict(record)
    age, sex = f"{found['age']}-{(found['unit'] or 'year').lower()}-old", found["sex"] or "patient"
    who = describe_person(find_demographics(f"A {age} {_SEXES.get(sex.lower(), sex.lower())}"))
    return [f"The patient is {article_for(who)} {who}."], {key: one for key, one in record.items() if key not in own}


def _title(column: str) -> str:
    is_whole = leaf(column) in usual_names("vignette", "vignette or other", "vignette or report", "question")
    if (is_whole and not names_part(column)) or column.startswith("#"):
        return ""
    return column.rpartition(".")[2] if re.search(r"\w\.[^\W\d]", column) else column


def _label(name: object, *, is_outermost: bool = False) -> str:
    """Empty for a name such as "Findings", where the name above it says what they are of."""
    words = spelt_out(str(name)).rstrip(":")
    if plain_name(words) in usual_names("no heading") and not (is_outermost and words.lower().endswith("s")):
        return ""
    if re.fullmatch("[b-df-hj-np-tv-xz]{2,4}", words):
        return words.upper()
    return words.capitalize() if words.islower() else words


def _section(name: object, value: object, level: int) -> list[str]:
    """The blocks of one part: a heading, then its text, its items, or the parts inside it."""
    title = _label(name, is_outermost=level == 1)
    person: list[str] = []
    if isinstance(value, dict) and level == 1 and (not title or has_word(title, "person")):
        person, value = _person(value)
    if (
        isinstance(value, dict)
        and level < 3
        and (not title or (level == 1 and any(isinstance(one, dict) for one in value.values())))
    ):
        inner = level + bool(title)
        # Plain values come first, or they would seem to belong to the heading above them.
        plain = {key: one for key, one in value.items() if title and not isinstance(one, dict)}
        blocks = ["\n".join(_items(plain, 0))]
        blocks += [block for key, one in value.items() if key not in plain for block in _section(key, one, inner)]
    elif isinstance(value, dict | list):
        blocks = ["\n".join(_items(value, 0))]
    elif plain_name(title) in ("age", "sex", "gender"):
        return [f"{title}: {_scalar(value)}"] if plain_name(_scalar(value)) else []
    else:
        blocks = [_scalar(value)] if _scalar(value).strip("-–—") else []
    blocks = list(filter(None, blocks))
    return [*person, *([f"{'#' * level} {title}"] if title and blocks else []), *blocks]


def _items(value: object, depth: int) -> Iterator[str]:
    if depth > _DEEPEST:
        raise RowError("not_text", f"the record is nested more than {_DEEPEST} levels deep. Flatten it.")
    indent = "  " * depth
    if isinstance(value, list):
        for one in value:
            if isinstance(one, dict) and not any(isinstance(cell, dict | list) for cell in one.values()):
                # One drug with its dose, say, which must not come apart.
                one = _one_thing(one)
            yield from _items(one, depth + isinstance(one, list))
    elif not isinstance(value, dict):
        yield from [f"{indent}- {' '.join(_scalar(value).split())}"] if _scalar(value) else []
    else:
        for key, one in value.items():
            label, one = _label(key), _unwrapped(one)
            if not label:
                yield from _items(one, depth + isinstance(one, dict))
            elif not isinstance(one, dict | list):
                yield from _items(_scalar(one) and f"{label}: {_scalar(one)}", depth)
            elif below := list(_items(one, depth + 1)):
                yield from [f"{indent}- {label}:", *below]


def _unwrapped(value: object) -> object:
    """{"Findings": "Normal"} is "Normal", and {"value": 4.1, "unit": "mmol/L"} is "4.1 mmol/L"."""
    if not isinstance(value, dict) or any(isinstance(one, dict | list) for one in value.values()):
        return value
    named = {plain_name(str(key)) for key in value if _label(key)}
    return _one_thing(value) if len(value) - len(named) == 1 and (not named or named & {"unit", "units"}) else value


def _one_thing(record: Mapping[object, object]) -> str:
    cells = {str(key): _scalar(one) for key, one in record.items() if _scalar(one)}
    name = next((cells.pop(key) for key in list(cells) if plain_name(key) in ("name", "test", "drug")), "")
    values = [cells.pop(key) for key in list(cells) if not _label(key)]
    values += [cells.pop(key) for key in list(cells) if plain_name(key) in ("unit", "units")]
    main = ": ".join(filter(None, [name, " ".join(values)]))
    rest = ", ".join(f"{spelt_out(key)}: {text}" for key, text in cells.items())
    return f"{main} ({rest})" if main and rest else main or rest


def _scalar(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if isinstance(value, bytes) or _NOT_FILLED_IN.fullmatch(cell_text(value)) else cell_text(value)
