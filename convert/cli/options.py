"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

AsJson = Annotated[bool, Option("--json", help="Print the summary as JSON.")]
Findings = Annotated[Path | None, Option("--findings", metavar="FILE", help="Write every finding as a JSON line.")]
Folder = Annotated[str, Argument(metavar="DIR", help="A converted folder, or a release: OWNER/NAME@v1.0.0.")]
FolderSplit = Annotated[str | None, Option("--split", metavar="NAME", help="Default: the only split, or else test.")]
CardTemplate = Annotated[Path | None, Option("--card-template", metavar="FILE", help="A Jinja template for the card.")]

SourceName = Annotated[
    str, Argument(metavar="SOURCE", help="A built-in source, a data file, a source spec (.yaml) or hf:OWNER/NAME.")
]
Inputs = Annotated[
    list[Path] | None,
    Option("--input", metavar="PATH", help="A local file or folder; repeatable. Default: download from the Hub."),
]
Split = Annotated[
    str | None, Option("--split", metavar="NAME", help="Selects a split of a Hub source; names that of local input.")
]
Sample = Annotated[bool, Option("--sample", help="Use the bundled synthetic cases.")]
Limit = Annotated[int | None, Option("--limit", min=1, metavar="N", help="Read only the first N rows of each split.")]
