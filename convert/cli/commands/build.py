"""`convert SOURCE --to TARGET`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, cast, get_args

from typer import Option, Typer

from convert.cli import options
from convert.cli.build_summary import show_build
from convert.cli.loading import load_converter
from convert.cli.option_groups import with_option_groups
from convert.cli.output import print_summary
from convert.errors import CheckFailedError
from convert.settings import CaseSettings, EndpointSettings, RunSettings, SourceSettings, Target

Targets = Annotated[
    list[str] | None, Option("--to", metavar="TARGET", help=f"Any of {', '.join(get_args(Target))}; repeatable.")
]
Out = Annotated[Path | None, Option("--out", metavar="DIR", help="The output folder. Default: out/SOURCE.")]


def register(app: Typer) -> None:
    app.command()(build)


@contextmanager
def _explained_interrupt() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        print("Interrupted. Any previous output is whole. Run the same command again to resume.", file=sys.stderr)
        raise


@_explained_interrupt()
@with_option_groups
def build(
    source: options.SourceName,
    *,
    to: Targets = None,
    inputs: options.Inputs = None,
    out: Out = None,
    split: options.Split = None,
    sample: options.Sample = False,
    limit: options.Limit = None,
    source_settings: SourceSettings,
    case_settings: CaseSettings,
    endpoint: EndpointSettings,
    run: RunSettings,
    as_json: options.AsJson = False,
) -> None:
    """Convert a source into a data set. The word `build` may be left out."""
    load_converter()
    from convert.api.build import build_dataset
    from convert.pipeline.processes import collect_garbage_rarely

    collect_garbage_rarely()
    summary = build_dataset(
        source,
        # `build_dataset` checks the names, so that Python callers get the same messages.
        to=cast(Any, to or ()),
        inputs=inputs or (),
        out=out,
        split=split,
        sample=sample,
        limit=limit,
        source_settings=source_settings,
        case_settings=case_settings,
        endpoint=endpoint,
        run=replace(run, progress=True),
    )
    print_summary(summary, as_json, lambda summary: show_build(summary, dry_run=run.dry_run))
    if summary.problems:
        raise CheckFailedError("\n".join(summary.problems))
