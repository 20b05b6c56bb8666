"""`convert export`."""

from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option, Typer

from convert.cli.options import AsJson, Folder, FolderSplit
from convert.cli.output import plain_console, print_summary
from convert.exports import Format, Task
from convert.settings import Target

if TYPE_CHECKING:
    from convert.api.export import ExportSummary

FormatName = Annotated[
    Format,
    Option("--format", case_sensitive=False, help="The harness to write for, or jsonl for the rows as they are."),
]
# A string, as a Path would lose the final slash that marks a new folder.
Out = Annotated[str, Option("--out", metavar="PATH", help="The file to write, or a folder to write it in.")]
Config = Annotated[Target | None, Option("--config", help="For jsonl: whose rows. Default: the first that DIR has.")]
TaskName = Annotated[
    Task | None, Option("--task", help="For medrbench. Default: diagnosis, if DIR has such questions.")
]


def register(app: Typer) -> None:
    app.command("export")(export)


def export(
    folder: Folder,
    format: FormatName,
    out: Out,
    split: FolderSplit = None,
    config: Config = None,
    task: TaskName = None,
    as_json: AsJson = False,
) -> None:
    """Write a converted split as a file that another benchmark's harness runs unchanged."""
    from convert.api.export import export_dataset

    summary = export_dataset(folder, format=format, out=out, split=split, config=config, task=task)
    print_summary(summary, as_json, _show)
    if not summary.exported:
        raise Exit(1)


def _show(summary: "ExportSummary") -> None:
    console = plain_console()
    if summary.out:
        unit = "rows" if summary.format == "jsonl" else "cases"
        console.print(f"Exported {summary.exported:,} of {summary.read:,} {summary.split} {unit} to {summary.out}")
    else:
        console.print(f"None of the {summary.read:,} {summary.split} cases fits {summary.format}. Nothing was written.")
    for title, groups in (("Skipped", summary.skipped), ("Exported, but take care", summary.cautions)):
        if groups:
            console.print(f"{title}:")
        for name, group in groups.items():
            console.print(f"  {group.count:>6,}  {name}: {group.meaning} (such as {group.examples[0]})")
