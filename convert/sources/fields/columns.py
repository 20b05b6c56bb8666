"""Works out which column holds which field."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from string import ascii_lowercase

from convert.errors import ConvertError
from convert.sources.files.rows import plain_name
from convert.text.lexicon import cue_groups

FIELDS = ("vignette", "question", "options", "answer", "answer_key", "id", "reasoning", "license", "metadata")
_LISTS = ("options", "metadata")
# Longer columns are not carried as metadata: a whole article, say, may be under another licence.
_LONGEST_METADATA = 300
_ROW_INDEX = re.compile(r"#\d+|Unnamed: \d+|__index_level_\d+__")


@cache
def _usual(*groups: str) -> tuple[str, ...]:
    names = cue_groups("sources/fields/columns")
    return tuple(plain_name(name) for group in groups or names for name in names[group])


@cache
def _option_column() -> re.Pattern[str]:
    return re.compile(rf"({'|'.join(_usual('option prefix'))}|(?=[a-z]))([a-z]|\d\d?)(?:text)?")


def is_usual_name(column: str, *fields: str) -> bool:
    """Whether the name is a usual one for these fields, or for any."""
    name = plain_name(column)
    if "vignette" in fields:
        fields = (*fields, "vignette or other")
    return name in _usual(*fields) or (not fields and _option_column().fullmatch(name) is not None)


def split_columns(names: str) -> list[str]:
    """Several columns are written as a line of CSV, so that a name may hold a comma."""
    return next(csv.reader([" ".join(names.splitlines())], skipinitialspace=True), [])


def joined_columns(names: Sequence[str]) -> str:
    return ",".join('"' + name.replace('"', '""') + '"' if "," in name or '"' in name else name for name in names)


@dataclass(frozen=True)
class ColumnLayout:
    """The columns of each field that the file has. Only `options` and `metadata` can have several."""

    fields: Mapping[str, tuple[str, ...]]
    unused: tuple[str, ...] = ()

    def columns(self, field: str) -> tuple[str, ...]:
        return self.fields.get(field, ())

    def value(self, field: str, values: Mapping[str, object]) -> object:
        return values.get(self.fields[field][0]) if self.fields.get(field) else None


def find_layout(lengths: Mapping[str, float], mapped: Mapping[str, str], file: str) -> ColumnLayout:
    """`lengths` gives each column's usual length of text, and `mapped` the columns that the user named."""
    fields = {field: _named(field, wanted, list(lengths), file) for field, wanted in mapped.items()}
    free = [column for column in lengths if not any(column in columns for columns in fields.values())]
    has_header = not all(name.startswith("#") for name in lengths)
    usual = _recognise(free, lengths) if has_header else {} if any(mapped.values()) else _headerless(lengths)
    if "vignette" in fields:
        usual.pop("vignette", None)
    fields = {**usual, **fields}
    if not fields.get("vignette") and fields.get("question"):
        fields["vignette"] = fields.pop("question")
    if not fields.get("vignette"):
        longest = max(lengths, key=lengths.__getitem__, default="COLUMN")
        raise ConvertError(
            f"{file}: no column has a usual name for the vignette. The columns are {_listed(list(lengths))}. "
            f'Name the right one, as in --map "vignette={longest}".'
        )
    used = {column for columns in fields.values() for column in columns}
    rest = [name for name in free if name not in used and not _ROW_INDEX.fullmatch(name)]
    fields.setdefault("metadata", tuple(name for name in rest if lengths[name] <= _LONGEST_METADATA))
    unused = tuple(name for name in rest if name not in fields["metadata"])
    return ColumnLayout({field: fields[field] for field in FIELDS if fields.get(field)}, unused)


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(repr(column[:40]) for column in columns[:30]) + (", …" if len(columns) > 30 else "")


def _named(field: str, wanted: str, columns: list[str], file: str) -> tuple[str, ...]:
    if field not in FIELDS:
        raise ConvertError(f"--map {field}={wanted}: {field!r} is not a field. The fields are {', '.join(FIELDS)}.")
    names = split_columns(wanted) if field in _LISTS and wanted not in columns else [wanted]
    found = []
    for name in filter(None, map(str.strip, names)):
        alike = [column for column in columns if plain_name(name) in (plain_name(column), _leaf(column))]
        if name not in columns and not alike:
            raise ConvertError(f"{file}: there is no column {name!r} for {field}. The columns are {_listed(columns)}.")
        found.append(name if name in columns else alike[0])
    return tuple(found)


def _leaf(column: str) -> str:
    """ "data.Question" is known by its last part."""
    return plain_name(column.rpartition(".")[2]) or plain_name(column)


def _headerless(lengths: Mapping[str, float]) -> dict[str, tuple[str, ...]]:
    """MMLU's layout: the stem, the options, the answer."""
    columns = list(lengths)
    if len(columns) < 4 or lengths[columns[-1]] > max(3, min(lengths.values())):
        return {}
    return {"vignette": (columns[0],), "options": tuple(columns[1:-1]), "answer": (columns[-1],)}


def _recognise(columns: list[str], lengths: Mapping[str, float]) -> dict[str, tuple[str, ...]]:
    # Where names are alike, the outermost and then the first wins.
    by_name = {_leaf(column): column for column in sorted(columns, key=lambda column: column.count("."))[::-1]}
    fields: dict[str, tuple[str, ...]] = {}
    for field in FIELDS[:-1]:
        if names := [name for name in _usual(field) if name in by_name]:
            fields[field] = (by_name[names[0]],)
    if "vignette" not in fields:
        shortest = max(20, lengths[fields["question"][0]] if "question" in fields else 0)
        others = [by_name[name] for name in _usual("vignette or other") if name in by_name]
        if (longest := max(others, key=lengths.__getitem__, default=None)) and lengths[longest] > shortest:
            fields["vignette"] = (longest,)
    if "options" not in fields and (options := _option_columns(by_name)):
        fields["options"] = options
    return fields


def _option_columns(by_name: Mapping[str, str]) -> tuple[str, ...]:
    """The longest run of columns such as opa, opb, opc, in the order of their letters or numbers."""
    families: dict[str, dict[str, str]] = {}
    for name, column in by_name.items():
        if match := _option_column().fullmatch(name):
            families.setdefault(match[1], {})[match[2]] = column
    runs = []
    for family in families.values():
        first = 0 if "0" in family else 1
        for labels in (list(ascii_lowercase), [str(number) for number in range(first, first + 26)]):
            count = next((index for index, label in enumerate(labels) if label not in family), len(labels))
            runs.append(tuple(family[label] for label in labels[:count]))
    longest = max(runs, key=len, default=())
    return longest if len(longest) > 1 else ()
