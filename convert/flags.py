"""Ties a setting to its command-line flag, so that the option, the recorded command and the errors agree."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, is_dataclass, replace
from functools import wraps
from typing import ParamSpec, TypeVar, get_args, get_type_hints

from convert.errors import ConvertError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_ARGUMENT_FLAGS = {"inputs": "--input", "case_ids": "--case", "names": "--name"}


@dataclass(frozen=True)
class CliOption:
    """Annotates a field of a settings class, which makes it an option of each command that takes the class."""

    help: str
    metavar: str | None = None
    # By default the field's name, as in --open-ended.
    flag: str = ""


def options_of(settings: type) -> dict[str, CliOption]:
    return {
        name: replace(option, flag=option.flag or flag_of(name))
        for name, hint in get_type_hints(settings, include_extras=True).items()
        for option in get_args(hint)
        if isinstance(option, CliOption)
    }


def flag_of(name: str) -> str:
    return _ARGUMENT_FLAGS.get(name, f"--{name.replace('_', '-')}")


def explains_flags(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Errors name flags. This adds a note, which only a traceback shows, that says what they are called in Python."""

    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        try:
            return function(*arguments, **keywords)
        except ConvertError as error:
            # The first argument of a method is the settings that it checks.
            names = dict(_python_names(get_type_hints(function) | {"self": type(arguments[0]) if arguments else None}))
            flags = dict.fromkeys(flag for flag in re.findall(r"--[a-z-]+", str(error)) if flag in names)
            if flags and not hasattr(error, "__notes__"):
                error.add_note(f"In Python, {', '.join(f'{flag} is {names[flag]}' for flag in flags)}.")
            raise

    return call


def _python_names(hints: dict[str, object]) -> Iterator[tuple[str, str]]:
    for argument, hint in hints.items():
        yield flag_of(argument), f"{argument}=..."
        keyword = "" if argument == "self" else f"{argument}="
        for kind in get_args(hint) or [hint]:
            if isinstance(kind, type) and is_dataclass(kind):
                yield from (
                    (one.flag, f"{keyword}{kind.__name__}({name}=...)") for name, one in options_of(kind).items()
                )
