"""Printing that every command shares."""

import io
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.console import Console

Summary = TypeVar("Summary")


def write_utf8() -> None:
    """Windows writes to pipes and files in a code page that lacks such characters as "μ"."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal's encoding is what it can show.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def plain_console(*, stderr: bool = False) -> "Console":
    """A console that never reads case text as markup, and never breaks a line that the user may copy."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def printable(text: str) -> str:
    """Case text without the control characters that a terminal would obey."""
    return "".join(character if character.isprintable() or character == "\n" else " " for character in text)


def print_summary(summary: Summary, as_json: bool, show: Callable[[Summary], None]) -> None:
    if as_json:
        from pydantic import TypeAdapter

        print(TypeAdapter(type(summary)).dump_json(summary, indent=2).decode())
    else:
        show(summary)
