"""The FIELD of --where and --stratify: a column or a part of one, a key of the metadata, `split` or `rarity`."""

import dataclasses
import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from convert.dataset.columns import arrow_schema, leaf_names, plain_name
from convert.dataset.fields import NOT_RARE, RARE, SHORT_NAMES, rarity
from convert.dataset.manifest import UNKNOWN_LICENSE
from convert.dataset.rows import ROW_TYPES
from convert.errors import ConvertError
from convert.licenses import any_version, normalise_license
from convert.settings import Target
from convert.sources.splits import split_name

NONE = "none"
_CONDITION = re.compile(r"(?P<field>[^=<>!]+?)\s*(?P<sign>!=|>=|<=|==?|<|>)\s*(?P<value>.*)", re.DOTALL)
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)")
_DATE = re.compile(r"\d{4}(?:-\d\d){0,2}")
_RARITIES = dict.fromkeys((RARE, "true", "yes", "1"), RARE) | dict.fromkeys((NOT_RARE, "false", "no", "0"), NOT_RARE)
# They differ between the rows of one case, and a case is selected whole.
_OF_A_LEVEL = ("level", "context", "fact_ids", "case_id")


@dataclass(frozen=True)
class Field:
    # As it was typed: `sex` and `patient.sex` are one field.
    name: str = dataclasses.field(compare=False)
    # The column, then the parts within it. For a key of the metadata, ("metadata", KEY).
    path: tuple[str, ...]

    @property
    def is_metadata(self) -> bool:
        return self.path[0] == "metadata"

    @property
    def is_rarity(self) -> bool:
        return self.path == ("rarity",)

    @property
    def columns(self) -> set[str]:
        """Those that `values` reads."""
        return {"source", "metadata", "rare_diseases"} if self.is_rarity else {self.path[0]}

    @property
    def targets(self) -> list[Target]:
        return [target for target in ROW_TYPES if self.columns <= {"split", *arrow_schema(target).names}]

    def values(self, row: dict[str, Any]) -> list[str]:
        """As text. A list gives one for each item, and a null none."""
        stored = row.get(self.path[0])
        if self.is_rarity:
            keys = (item["key"] for item in row["metadata"])
            return [rarity(row["source"], keys, is_tagged=bool(row["rare_diseases"]))]
        if self.name == "license":
            return [stored or UNKNOWN_LICENSE]
        if self.is_metadata:
            return [item["value"] for item in stored or () if plain_name(item["key"]) == self.path[1]]
        return list(_leaves(stored, self.path[1:]))


def field_named(typed: str, flag: str) -> Field:
    """Any name that is no column's is taken for a key of the metadata, which only the rows can confirm."""
    name = plain_name(typed)
    leaves = {leaf for target in ROW_TYPES for leaf in leaf_names(arrow_schema(target))}
    if name in _OF_A_LEVEL:
        raise ConvertError(f"{flag} {typed}: a case is selected whole. To choose levels, convert with --levels.")
    column = SHORT_NAMES.get(name, name)
    if column in (*leaves, "split", "rarity") and not column.startswith("metadata."):
        return Field(name, tuple(column.split(".")))
    if parts := sorted(leaf for leaf in leaves if leaf.startswith(f"{name}.")):
        examples = "metadata.KEY" if name == "metadata" else ", ".join(parts)
        raise ConvertError(f"{flag} {typed}: that column has parts. Name one: {examples}.")
    return Field(typed.strip(), ("metadata", name.removeprefix("metadata.")))


@dataclass(frozen=True)
class Criterion:
    field: Field
    sign: str
    value: str

    def __str__(self) -> str:
        return f"{self.field.name}{self.sign}{self.value}"

    def holds(self, values: Sequence[str]) -> bool:
        if self.sign in _COMPARISONS:
            return any(map(self._is_in_range, values))
        return self.is_named_in(values) == (self.sign == "=")

    def is_named_in(self, values: Sequence[str]) -> bool:
        if self.field.name == "license":
            values = [*values, *map(any_version, values)]
        return _comparable(self.value) in map(_comparable, values or [NONE])

    def _is_in_range(self, value: str) -> bool:
        if _DATE.fullmatch(self.value) and _DATE.fullmatch(value):
            # As exactly as the condition says: 2023-06-01 is within <=2023. A year or month stands for its first day.
            return bool(_COMPARISONS[self.sign](f"{value}-01-01"[: len(self.value)], self.value))
        are_numbers = _NUMBER.fullmatch(self.value) and _NUMBER.fullmatch(value.strip())
        return bool(are_numbers and _COMPARISONS[self.sign](float(value), float(self.value)))


def parse_condition(typed: str) -> Criterion:
    if not (match := _CONDITION.fullmatch(typed.strip())):
        raise ConvertError(
            f"--where {typed}: write FIELD=VALUE, as in --where question_type=diagnosis. "
            "Put a condition with !=, <, <=, > or >= in quotes."
        )
    field, sign, value = field_named(match["field"], "--where"), match["sign"].replace("==", "="), match["value"]
    if sign in _COMPARISONS:
        if not (_NUMBER.fullmatch(value) or _DATE.fullmatch(value)):
            raise ConvertError(f"--where {typed}: {sign} compares numbers, or dates as YYYY-MM-DD. Give one.")
    elif not value:
        raise ConvertError(f"--where {typed} has no value. For cases that have none, write {field.name}{sign}{NONE}.")
    elif field.is_rarity:
        if not (value := _RARITIES.get(value.lower(), "")):
            raise ConvertError(f"--where {typed}: give rarity=rare or 'rarity=not rare', or use rare_diseases.name.")
    elif field.name == "license":
        value = UNKNOWN_LICENSE if value.lower() in (UNKNOWN_LICENSE, NONE) else normalise_license(value)
    elif field.name == "split":
        value = split_name(value)
    return Criterion(field, sign, value)


def _comparable(value: str) -> str | float:
    return float(value) if _NUMBER.fullmatch(value) and len(value) < 15 else " ".join(value.casefold().split())


def _leaves(value: object, path: Sequence[str]) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _leaves(item, path)
    elif isinstance(value, dict):
        yield from _leaves(value.get(path[0]), path[1:])
    elif value is not None and value != "":
        yield str(value).lower() if isinstance(value, bool) else str(value)
