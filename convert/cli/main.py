"""The entry point: finds the commands, and turns errors into a message and an exit code."""

import pkgutil
import re
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer
from typer.main import get_group

from convert.cli import commands
from convert.cli.output import write_utf8
from convert.errors import ConvertError
from convert.version import VERSION

HELP = """Turn static medical cases into interactive benchmarks.

convert SOURCE --to TARGET converts a built-in source, a data file or a source spec; see convert build --help.

Try: convert medqa --sample --to interactive

Every command takes --debug, which shows a traceback in place of an error message."""
INTERRUPTED = 130


def make_app() -> typer.Typer:
    app = typer.Typer(
        help=HELP,
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}").register(app)
    # Left to itself, the list of commands cuts each summary short at the end of the line.
    for command in app.registered_commands:
        command.short_help = (command.callback.__doc__ or "").partition("\n")[0]
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"medconvert {VERSION}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None: ...


def run(arguments: list[str]) -> None:
    group = get_group(make_app())
    if arguments == ["help"]:
        arguments = ["--help"]
    if arguments and arguments[0] not in (*group.commands, "-h", "--help", "--version"):
        _refuse_unknown_command(arguments, group.commands)
        arguments = ["build", *arguments]
    group.main(arguments, prog_name="convert")


def _refuse_unknown_command(arguments: list[str], names: Iterable[str]) -> None:
    """It would be taken for a source, and get an error about the wrong command."""
    word = arguments[0]
    has_target = any(argument.partition("=")[0] == "--to" for argument in arguments)
    if has_target or not re.fullmatch(r"\w[\w-]*", word) or Path(word).exists() or _is_source(word):
        return
    close = get_close_matches(word.lower(), list(names), n=1, cutoff=0.7)
    hint = f"Did you mean {close[0]}?" if close else f"The commands are: {', '.join(sorted(names))}."
    raise ConvertError(
        f"{word!r} is not a command. {hint} "
        "To convert a source, run `convert SOURCE --to TARGET`; `convert sources` lists the built-in ones."
    )


def _is_source(name: str) -> bool:
    from convert.sources.registry import find_source

    try:
        find_source(name)
    except ConvertError:
        return False
    return True


def main() -> None:
    write_utf8()
    arguments = [argument for argument in sys.argv[1:] if argument != "--debug"]
    if "--debug" in sys.argv:
        run(arguments)
        return
    try:
        run(arguments)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (ConvertError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_code if isinstance(error, ConvertError) else ConvertError.exit_code)
    except Exception as error:
        print(
            f"error: unexpected {type(error).__name__}: {error}\nRun again with --debug to see where.", file=sys.stderr
        )
        sys.exit(ConvertError.exit_code)
