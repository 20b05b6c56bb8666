"""Turns the fields of a settings class into a command's options, and their values back into one settings object."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import is_dataclass
from datetime import date
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any, Literal, get_origin, get_type_hints

import typer

from convert.errors import ConvertError
from convert.flags import options_of
from convert.settings import joined_columns


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer a settings class's options in place of each keyword-only parameter of that class."""
    declared = signature(command).parameters
    groups: dict[str, Any] = {name: one.annotation for name, one in declared.items() if is_dataclass(one.annotation)}
    shown = [one for name in declared for one in (_parameters(groups[name]) if name in groups else [declared[name]])]

    @wraps(command)
    def call(**values: Any) -> None:
        for name, group in groups.items():
            typed = {field: value for field in options_of(group) if (value := values.pop(field)) is not None}
            values[name] = group(**typed | {field: _PARSERS[field](typed[field]) for field in typed.keys() & _PARSERS})
        command(**values)

    call.__signature__ = signature(command).replace(parameters=shown)  # type: ignore[attr-defined]
    return call


def _parameters(group: type) -> Iterator[Parameter]:
    hints, defaults = get_type_hints(group), group()
    for name, option in options_of(group).items():
        kind, default = hints[name], getattr(defaults, name)
        if name == "levels":
            kind, default = str, ",".join(map(str, default))
        elif name in ("columns", "corrections") or get_origin(kind) is Sequence:
            kind, default = list[str] | None, None
        # The settings class reads a date, and checks a choice that has a metavar in place of the list of choices.
        elif kind == date | None or name == "evidence" or (get_origin(kind) is Literal and option.metavar):
            kind = str | None
        shown = typer.Option(option.flag, metavar=option.metavar, help=option.help)
        yield Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, shown])


def _parse_columns(pairs: list[str]) -> dict[str, str]:
    columns: dict[str, list[str]] = {}
    for pair in pairs:
        field, equals, column = (part.strip() for part in pair.partition("="))
        if not equals:
            raise ConvertError(f"--map {pair}: write FIELD=COLUMN, as in --map vignette=stem.")
        field = field.lower().replace("-", "_")
        if column not in columns.setdefault(field, []):
            columns[field].append(column)
        if len(columns[field]) > 1 and field not in ("vignette", "options", "metadata"):
            raise ConvertError(f"--map names {field} twice. Only vignette, options and metadata take several columns.")
    return {field: joined_columns(names) if names[1:] else names[0] for field, names in columns.items()}


def _parse_levels(typed: str) -> list[int]:
    try:
        return [int(level) for level in typed.replace("%", "").replace(",", " ").split()]
    except ValueError:
        raise ConvertError(f"--levels is {typed!r}. Give whole percentages from 0 to 100, such as 1,50,100.") from None


_PARSERS: dict[str, Callable[[Any], object]] = {"columns": _parse_columns, "levels": _parse_levels}
