"""`convert publish`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from convert.cli.options import AsJson, CardTemplate, Folder
from convert.cli.output import plain_console, print_summary

if TYPE_CHECKING:
    from convert.api.publish import PublishSummary

_FILES_SHOWN = 30


def register(app: Typer) -> None:
    app.command("publish")(publish)


def publish(
    folder: Folder,
    repo_id: Annotated[str, Argument(metavar="OWNER/NAME", help="The data set repository; created if need be.")],
    version: Annotated[str, Option("--version", metavar="X.Y.Z", help="The version, which becomes the tag vX.Y.Z.")],
    public: Annotated[bool, Option("--public", help="Make a new repository public. Default: private.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Check offline, and show what would be sent.")] = False,
    card_template: CardTemplate = None,
    as_json: AsJson = False,
) -> None:
    """Check a converted folder and put it on the Hugging Face Hub as a version that never changes.

    The token comes from HF_TOKEN or `hf auth login`, and needs write access.
    """
    from huggingface_hub.utils.tqdm import disable_progress_bars

    from convert.api.publish import publish_dataset

    progress = plain_console(stderr=True)
    if progress.is_terminal:
        progress.print(f"Checking {folder}, which reads every row...")
    else:
        disable_progress_bars()
    summary = publish_dataset(
        folder, repo_id, version=version, public=public, dry_run=dry_run, card_template=card_template
    )
    print_summary(summary, as_json, show_publication)


def show_publication(summary: "PublishSummary") -> None:
    from rich.filesize import decimal

    say = plain_console().print
    release = f"{summary.repo_id}@{summary.tag}"
    visibility = {True: "private", False: "public", None: "visibility unknown"}[summary.private]
    say(f"Checked {summary.cases:,} cases: the files match the manifest, every config loads, the audit has no errors.")
    say(f"Audit warnings: {summary.audit_warnings:,}; waived findings: {summary.audit_waived:,}.")
    say("Licences: " + ", ".join(f"{name} ({terms})" for name, terms in summary.licenses.items()) + ".")
    if summary.previous_version:
        say(f"Against {summary.previous_version}:{'' if summary.changes else ' the rows are the same.'}")
        for change in summary.changes:
            say(f"  {change.step}: {change.description}")
    if summary.files:
        say(f"{'Would send' if summary.status == 'dry_run' else 'Sent'} {decimal(sum(summary.files.values()))}:")
    lines = [f"{decimal(size):>12}  {name}" for name, size in summary.files.items()]
    lines += [f"{'removed':>12}  {name}" for name in summary.deleted]
    for line in lines[:_FILES_SHOWN]:
        say(line)
    if len(lines) > _FILES_SHOWN:
        say(f"  and {len(lines) - _FILES_SHOWN:,} more, which --json lists")
    for note in summary.notes:
        say(f"Note: {note}")
    if summary.status == "dry_run":
        say(f"Dry run: nothing was sent. This would be {release}.", style="bold")
        say(f"A new repository would be {visibility}; one that exists keeps its visibility.")
        say("The Hub was not asked, so earlier versions are not compared; `convert diff` does that.")
        return
    done = "Published" if summary.status == "published" else "Nothing changed: these rows are already"
    say(f"{done} {release} ({visibility}): {summary.url}", style="bold")
    say(f"\n    {summary.load}")
