"""`convert compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from convert.cli.options import AsJson
from convert.cli.output import plain_console, print_summary, printable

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


def register(app: Typer) -> None:
    app.command("compare")(compare)


def compare(
    runs: Runs, out: Out, by: By = None, name: Names = None, cases: Cases = None, as_json: AsJson = False
) -> None:
    """Compare consultations on the cases that they share, in tables, figures and a page."""
    from convert.api.compare import compare_runs

    print_summary(compare_runs(runs, out=out, by=by or (), names=name or (), cases=cases), as_json, _show)


def _show(summary: "ComparisonSummary") -> None:
    from rich.table import Table

    from convert.comparison.tables import difference_tables, score_tables

    console = plain_console()
    # A figure that is folded in two can't be read.
    console.width = max(console.width, 200)
    accuracies = [each for each in summary.scores if each.metric == "accuracy" and each.by is None]
    for result in (*score_tables(accuracies), *difference_tables(summary.differences)):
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
    console.print(f"Tables and figures: {summary.out}. To read the dialogues, open {summary.out / summary.files[0]}")
