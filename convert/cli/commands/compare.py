"""`convert compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from convert.cli.option_groups import with_option_groups
from convert.cli.options import AsJson
from convert.cli.output import plain_console, print_summary, printable
from convert.settings import EndpointSettings

if TYPE_CHECKING:
    from convert.api.compare import ComparisonSummary

Runs = Annotated[list[Path], Argument(metavar="RUN...", help="Folders that consult wrote, or files of transcripts.")]
Out = Annotated[Path, Option("--out", metavar="DIR", help="For the tables, the figures and the page.")]
By = Annotated[
    list[str] | None,
    Option("--by", metavar="FIELD", help="Break down by source, rarity, body_system or any column. Repeatable."),
]
Names = Annotated[
    list[str] | None, Option("--name", metavar="NAME", help="What to call each run, in order. Default: its doctor.")
]
Cases = Annotated[
    str | None, Option("--cases", metavar="DIR", help="The folder that was played, for columns that transcripts lack.")
]
Judge = Annotated[
    str | None, Option("--judge", metavar="MODEL", help="Have this model judge the runs' dialogues in pairs.")
]


def register(app: Typer) -> None:
    app.command("compare")(compare)


@with_option_groups
def compare(
    runs: Runs,
    *,
    out: Out,
    by: By = None,
    name: Names = None,
    cases: Cases = None,
    judge: Judge = None,
    endpoint: EndpointSettings,
    as_json: AsJson = False,
) -> None:
    """Compare consultations on the cases that they share, in tables, figures and a page."""
    from convert.api.compare import compare_runs

    summary = compare_runs(runs, out=out, by=by or (), names=name or (), cases=cases, judge=judge, endpoint=endpoint)
    print_summary(summary, as_json, _show)
    if summary.usage and (summary.usage.failed or summary.usage.empty):
        raise Exit(1)


def _show(summary: "ComparisonSummary") -> None:
    from rich.table import Table

    from convert.comparison.tables import difference_tables, preference_tables, score_tables
    from convert.llm.exchange import describe_usage

    console = plain_console()
    # A figure that is folded in two can't be read.
    console.width = max(console.width, 200)
    accuracies = [each for each in summary.scores if each.metric == "accuracy" and each.by is None]
    for result in (
        *score_tables(accuracies),
        *difference_tables(summary.differences),
        *preference_tables(summary.preferences),
    ):
        table = Table(box=None)
        for place, heading in enumerate(result.headings):
            table.add_column(printable(heading), justify="right" if place else "left", overflow="fold")
        for row in result.rows:
            table.add_row(*map(printable, row))
        console.print(f"\n{printable(result.title)}", style="bold")
        console.print(table)
    console.print()
    for warning in summary.warnings:
        console.print(f"Warning: {printable(warning)}")
    for line in describe_usage(summary.usage) if summary.usage else ():
        console.print(line)
    console.print(f"Tables and figures: {summary.out}. To read the dialogues, open {summary.out / summary.files[0]}")
