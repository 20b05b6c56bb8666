"""`convert SOURCE --to TARGET`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, cast, get_args

from typer import Option, Typer

from convert.case import Flag
from convert.cli import options
from convert.cli.build_summary import show_build
from convert.cli.option_groups import with_option_groups
from convert.cli.output import print_summary
from convert.errors import CheckFailedError, ConvertError
from convert.settings import (
    CaseSettings,
    EndpointSettings,
    Engine,
    FactOrder,
    OpeningStyle,
    RunSettings,
    SourceSettings,
)

DEFAULT_LEVELS = ",".join(map(str, CaseSettings.levels))

Targets = Annotated[
    list[str] | None, Option("--to", metavar="TARGET", help="interactive, structured or gradient; repeatable.")
]
Out = Annotated[Path | None, Option("--out", metavar="DIR", help="The output folder. Default: out/SOURCE.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace --out even if a split or target in it would vanish.")]
Opening = Annotated[OpeningStyle, Option("--opening", help="What the doctor is told at the start.")]
Drop = Annotated[
    list[str] | None,
    Option("--drop", metavar="FLAG", help=f"Reject cases with this flag; repeatable. {', '.join(get_args(Flag))}."),
]
OpenEnded = Annotated[bool, Option("--open-ended", help="Keep diagnosis questions only, and remove their options.")]
Corrections = Annotated[Path | None, Option("--corrections", metavar="FILE", help="A reviewer's fixes, by case id.")]
Orphanet = Annotated[Path | None, Option("--orphanet", metavar="FILE", help="A copy of Orphanet's en_product1.xml.")]
AllowLicense = Annotated[
    list[str] | None, Option("--allow-license", metavar="SPDX", help="Keep only cases under this licence; repeatable.")
]
PublishedAfter = Annotated[
    str | None, Option("--published-after", metavar="YYYY-MM-DD", help="Keep only articles published after this day.")
]
Levels = Annotated[str, Option("--levels", metavar="N,N,...", help="The gradient's levels of information, per cent.")]
Order = Annotated[FactOrder, Option("--order", help="The order in which the gradient reveals facts.")]
Seed = Annotated[int, Option("--seed", metavar="N", help="The seed of --order random.")]
Llm = Annotated[str | None, Option("--llm", metavar="MODEL", help="Have this model split and label the facts.")]
DryRun = Annotated[bool, Option("--dry-run", help="Write and send nothing; count cases, estimate requests and tokens.")]
Jobs = Annotated[int | None, Option("--jobs", min=1, metavar="N", help="Worker processes. Default: all cores.")]
EngineName = Annotated[Engine, Option("--engine", help="ray needs medconvert[ray].")]
RayAddress = Annotated[
    str | None, Option("--ray-address", metavar="ADDRESS", help="A Ray cluster. Default: start Ray on this machine.")
]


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
    overwrite: Overwrite = False,
    split: options.Split = None,
    sample: options.Sample = False,
    limit: options.Limit = None,
    source_settings: SourceSettings,
    opening: Opening = CaseSettings.opening,
    drop: Drop = None,
    open_ended: OpenEnded = False,
    corrections: Corrections = None,
    orphanet: Orphanet = None,
    allow_licenses: AllowLicense = None,
    published_after: PublishedAfter = None,
    levels: Levels = DEFAULT_LEVELS,
    order: Order = CaseSettings.order,
    seed: Seed = CaseSettings.seed,
    llm: Llm = None,
    judge: options.Judge = None,
    endpoint: EndpointSettings,
    dry_run: DryRun = False,
    jobs: Jobs = None,
    engine: EngineName = RunSettings.engine,
    ray_address: RayAddress = None,
    card_template: options.CardTemplate = None,
    as_json: options.AsJson = False,
) -> None:
    """Convert a source into a data set. The word `build` may be left out."""
    from convert.pipeline.processes import collect_garbage_rarely

    collect_garbage_rarely()
    from convert.api.build import build_dataset

    summary = build_dataset(
        source,
        # `build_dataset` checks the names and the date, so that Python callers get the same messages.
        to=cast(Any, to or ()),
        inputs=inputs or (),
        out=out,
        split=split,
        sample=sample,
        limit=limit,
        source_settings=source_settings,
        case_settings=CaseSettings(
            opening=opening,
            drop=cast(Any, drop or ()),
            open_ended=open_ended,
            corrections=corrections,
            orphanet=orphanet,
            allow_licenses=allow_licenses or (),
            published_after=cast(Any, published_after),
            levels=_parse_levels(levels),
            order=order,
            seed=seed,
            llm=llm,
            judge=judge,
        ),
        endpoint=endpoint,
        run=RunSettings(
            jobs=jobs,
            engine=engine,
            ray_address=ray_address,
            overwrite=overwrite,
            dry_run=dry_run,
            card_template=card_template,
            progress=True,
        ),
    )
    print_summary(summary, as_json, lambda summary: show_build(summary, dry_run=dry_run))
    if summary.problems:
        raise CheckFailedError("\n".join(summary.problems))


def _parse_levels(typed: str) -> list[int]:
    try:
        return [int(level) for level in typed.replace("%", "").replace(",", " ").split()]
    except ValueError:
        raise ConvertError(f"--levels is {typed!r}. Give whole percentages from 0 to 100, such as 1,50,100.") from None
