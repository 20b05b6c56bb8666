"""`convert show`."""

from typing import Annotated

from typer import Argument, Option, Typer

from convert.cli.options import Folder
from convert.cli.output import print_summary


def register(app: Typer) -> None:
    app.command()(show)


def show(
    folder: Folder,
    case_id: Annotated[
        str, Argument(metavar="CASE_ID", help="A case's id, the source's own id or row number, or the start of an id.")
    ],
    as_json: Annotated[bool, Option("--json", help="Print the case's row as JSON.")] = False,
    summary: Annotated[bool, Option("--summary", help="Print the case as a structured summary, in Markdown.")] = False,
) -> None:
    """Print a converted case, with each fact beside its source text."""
    from convert.cli.case_view import show_case, show_summary
    from convert.dataset.lookup import find_case
    from convert.publishing.references import local_folder

    found = find_case(local_folder(folder), case_id)
    print_summary(found.row, as_json, lambda _: (show_summary if summary else show_case)(found.case))
