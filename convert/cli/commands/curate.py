"""`convert merge` and `convert select`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Option, Typer

from convert.cli.build_summary import correction_lines, listed_counts, rejection_lines, written_lines
from convert.cli.options import AsJson, CardTemplate, Folder
from convert.cli.output import print_summary, printable

if TYPE_CHECKING:
    from convert.api.curate import CurationSummary

Folders = Annotated[list[str], Argument(metavar="DIR", help="Converted folders, or releases: OWNER/NAME@v1.0.0.")]
Out = Annotated[Path, Option("--out", metavar="DIR", help="The folder to write.")]
Targets = Annotated[
    list[str] | None, Option("--to", metavar="TARGET", help="Keep only this target; repeatable. Default: all.")
]
Where = Annotated[
    list[str] | None,
    Option(
        "--where",
        metavar="FIELD=VALUE",
        help="Keep cases with this value; repeatable. FIELD is a column, a metadata key, split, flag, sex, age or "
        "rarity. Several values of one field are alternatives. In quotes, also != < <= > and >=.",
    ),
]
Drop = Annotated[
    list[str] | None,
    Option("--drop", metavar="FLAG", help="Leave out cases with this flag, or near_duplicate; repeatable."),
]
Against = Annotated[
    list[str] | None,
    Option("--against", metavar="DIR", help="Leave out cases that repeat or nearly repeat this folder's; repeatable."),
]
Count = Annotated[int | None, Option("--count", metavar="N", help="Draw this many of the remaining cases at random.")]
Stratify = Annotated[
    str | None, Option("--stratify", metavar="FIELD", help="Give each value of this field its share of the sample.")
]
Seed = Annotated[int, Option("--seed", metavar="N", help="The seed of the sample.")]
CorrectionsFiles = Annotated[
    list[Path] | None, Option("--corrections", metavar="FILE", help="A reviewer's fixes, applied first; repeatable.")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace --out even if a split or target in it would vanish.")]


def register(app: Typer) -> None:
    app.command()(merge)
    app.command()(select)


def merge(
    folders: Folders,
    out: Out,
    to: Targets = None,
    overwrite: Overwrite = False,
    card_template: CardTemplate = None,
    as_json: AsJson = False,
) -> None:
    """Join converted folders into one, with their rows, ids and licences as they are."""
    from convert.api.curate import merge_datasets

    # `merge_datasets` checks the names, so that Python callers get the same messages.
    targets = cast(Any, to or ())
    summary = merge_datasets(
        folders, out=out, to=targets, overwrite=overwrite, card_template=card_template, progress=True
    )
    print_summary(summary, as_json, _show)


def select(
    folder: Folder,
    out: Out,
    where: Where = None,
    drop: Drop = None,
    against: Against = None,
    count: Count = None,
    stratify: Stratify = None,
    seed: Seed = 0,
    corrections: CorrectionsFiles = None,
    overwrite: Overwrite = False,
    card_template: CardTemplate = None,
    as_json: AsJson = False,
) -> None:
    """Write a subset of a converted folder: filtered, free of overlap, sampled or corrected."""
    from convert.api.curate import select_cases

    summary = select_cases(
        folder,
        out=out,
        where=where or (),
        drop=drop or (),
        against=against or (),
        count=count,
        stratify=stratify,
        seed=seed,
        corrections=corrections or (),
        overwrite=overwrite,
        card_template=card_template,
        progress=True,
    )
    print_summary(summary, as_json, _show)


def _show(summary: "CurationSummary") -> None:
    manifest, counts = summary.manifest, summary.counts
    lines = [
        f"Selected {counts.kept:,} of {counts.read:,} cases" if manifest.selection else f"Merged {counts.kept:,} cases",
        f"Sources: {listed_counts(manifest.sources)}",
        f"Splits: {listed_counts({split: one.kept for split, one in manifest.splits.items() if one.kept})}",
        f"Licences: {listed_counts(manifest.licenses)}",
        *([f"Flags: {listed_counts(manifest.flags)}"] if manifest.flags else []),
        *rejection_lines(manifest, summary.rejection_examples),
        *correction_lines(manifest),
        *(f"Note: {note}" for note in summary.notes),
        "",
        *written_lines(manifest, summary.out, summary.load),
    ]
    print("\n".join(map(printable, lines)))
