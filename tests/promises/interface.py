"""Describes the installed package's public interface, and finds what a later description breaks.

To record a release, run this file with that release's Python: python interface.py > released/VERSION.json
"""

import dataclasses
import inspect
import io
import json
import shlex
import sys
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from typing import Literal, get_args, get_origin, get_type_hints
from unittest.mock import patch

from pydantic import BaseModel, TypeAdapter
from typer.main import get_group

import convert
from convert.api.fetch_orphanet import fetch_orphanet
from convert.api.fetch_pmc import fetch_pmc
from convert.cli.main import make_app, run

# Callers rely on the order of these lists. The other lists are sets.
ORDERED = ("parameters", "fields", "arguments")
REQUIRED = "(required)"
RUNS = (
    "build medqa --sample --limit 1 --to interactive --out cases",
    "validate medqa --sample --limit 1",
    "audit cases",
    "diff cases cases",
    "export cases --format jsonl --out rows.jsonl",
    "publish cases someone/cases --version 1.0.0 --dry-run",
    "consult cases --doctor human --setting full --out played",
    "show cases 0",
    "sources",
)


def describe():
    """Lists of strings, by place: `BuildSummary.counts: fields`. Types that aren't exported go by their path."""
    described = {"convert: names": list(convert.__all__)}
    for name in convert.__all__:
        value = getattr(convert, name)
        described.update(_exported_class(name, value) if inspect.isclass(value) else _function(name, value))
    described.update(_command("convert", get_group(make_app())))
    described.update(_summaries())
    return described


def breaches(released, current):
    """What a program written against `released` would miss in `current`."""
    found = []
    for place, before in released.items():
        now, kind = current.get(place, []), place.rpartition(": ")[2]
        # An option that may now be repeated still works when it is given once.
        now = [once if (once := item.replace(", repeatable", "")) in before else item for item in now]
        found += [f"{place} lost {item}" for item in before if item not in now]
        if kind in ORDERED and set(before) <= set(now) and now[: len(before)] != before:
            found.append(f"{place} changed order")
        found += [f"{place} gained {item}" for item in now if item not in before and item.endswith(REQUIRED)]
    return found


def _exported_class(name, kind):
    if issubclass(kind, Exception):
        yield f"{name}: bases", [base.__name__ for base in kind.__mro__[1:]]
    else:
        yield f"{name}: parameters", _parameters(kind)
    yield from _class(name, kind)


def _function(place, function):
    yield f"{place}: parameters", _parameters(function)
    for name, hint in get_type_hints(function).items():
        yield from _hint(f"{place}()" if name == "return" else f"{place}({name})", hint)


def _parameters(function):
    parameters = inspect.signature(function).parameters.values()
    return [
        f"{one.name}, {one.kind.description}, {REQUIRED if one.default is one.empty else repr(one.default)}"
        for one in parameters
    ]


def _class(place, kind, within=()):
    fields = _fields(kind)
    yield f"{place}: fields", list(fields)
    for name, hint in fields.items():
        yield from _hint(f"{place}.{name}", hint, (*within, kind))
    own = [base for base in kind.__mro__ if _is_ours(base)]
    members = sorted({name for base in own for name in vars(base) if not name.startswith(("_", "model_"))} - {*fields})
    yield f"{place}: members", members
    for name in members:
        if inspect.isroutine(method := getattr(kind, name)):
            yield f"{place}.{name}: parameters", _parameters(method)


def _fields(kind):
    if issubclass(kind, BaseModel):
        kind.model_rebuild()
        return {name: field.annotation for name, field in kind.model_fields.items()}
    is_dataclass = dataclasses.is_dataclass(kind)
    names = [field.name for field in dataclasses.fields(kind)] if is_dataclass else getattr(kind, "_fields", ())
    return {name: get_type_hints(kind)[name] for name in names}


def _hint(place, hint, within=()):
    parts = list(_parts(hint))
    if choices := [str(choice) for part in parts if get_origin(part) is Literal for choice in get_args(part)]:
        yield f"{place}: choices", list(dict.fromkeys(choices))
    for kind in filter(_is_ours, parts):
        # A type may hold itself, as a folder's parents have parents.
        yield from _class(place, kind, within) if kind not in within else ()


def _parts(hint):
    yield hint
    for argument in get_args(hint):
        yield from _parts(argument)


def _is_ours(kind):
    return inspect.isclass(kind) and kind.__module__.startswith("convert.")


def _command(place, command):
    # The types come from the command's function, since the parser's own classes differ between versions of Typer.
    declared = inspect.signature(command.callback).parameters if command.callback else {}
    arguments, options = [], []
    for parameter in command.params:
        hint = declared[parameter.name].annotation
        takes = next((part.__name__ for part in _parts(hint) if part in (bool, int, float)), "text")
        repeats = ", repeatable" if parameter.multiple or parameter.nargs == -1 else ""
        usage = f"{takes}{repeats}, {REQUIRED if parameter.required else parameter.default}"
        if parameter.param_type_name == "argument":
            arguments.append(f"{parameter.metavar}, {usage}")
        else:
            options += [f"{flag}, {usage}" for flag in parameter.opts]
            yield from _hint(f"{place} {parameter.opts[0]}", hint)
    commands = getattr(command, "commands", {})
    yield f"{place}: arguments", arguments
    yield f"{place}: options", options
    yield f"{place}: commands", list(commands)
    for name, inner in commands.items():
        yield from _command(f"{place} {name}", inner)


def _summaries():
    """The keys that each command prints. Those further in are the fields of the types described above."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder), patch("sys.stdin", io.StringIO("A\n")):
        for line in RUNS:
            with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()), suppress(SystemExit):
                run([*shlex.split(line), "--json"])
            summary = json.loads(printed.getvalue())
            yield f"convert {line.split()[0]} --json: keys", list(summary)
            if line == "sources":
                yield "convert sources --json, each source: keys", list(summary["sources"][0])
                yield "convert sources: names", [source["name"] for source in summary["sources"]]
    # These two would need a server.
    for name, function in {"pmc": fetch_pmc, "orphanet": fetch_orphanet}.items():
        schema = TypeAdapter(get_type_hints(function)["return"]).json_schema(mode="serialization")
        yield f"convert fetch {name} --json: keys", list(schema["properties"])


if __name__ == "__main__":
    places = (
        f"{json.dumps(place)}: {json.dumps(items)}"
        for place, items in describe().items()
        if items or place.endswith(("parameters", "arguments", "options"))
    )
    sys.stdout.write("{\n" + ",\n".join(places) + "\n}\n")
