"""`convert score-patient`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option, Typer

from convert.cli import options
from convert.cli.option_groups import with_option_groups
from convert.cli.output import plain_console, print_summary, printable
from convert.consultation.settings import PatientSettings
from convert.settings import EndpointSettings

if TYPE_CHECKING:
    from convert.api.score_patient import PatientSummary

Questions = Annotated[
    Path | None, Option("--questions", metavar="FILE", help="JSON Lines: your questions, or saved transcripts.")
]
Judge = Annotated[
    str | None,
    Option("--judge", metavar="MODEL", help="Checks the replies, and writes the questions if none are given."),
]
Limit = Annotated[int | None, Option("--limit", min=1, metavar="N", help="Only the first N cases.")]
Out = Annotated[Path | None, Option("--out", metavar="FILE", help="Save each reply with its statements and scores.")]

_DECIDED_BY = {
    "words": "their words. A paraphrase counts as unsupported, so for free text add --judge MODEL",
    "judge": "the judge",
}


def register(app: Typer) -> None:
    app.command("score-patient")(score)


@with_option_groups
def score(
    folder: options.Folder,
    *,
    questions: Questions = None,
    judge: Judge = None,
    split: options.FolderSplit = None,
    limit: Limit = None,
    patient: PatientSettings,
    out: Out = None,
    endpoint: EndpointSettings,
    as_json: options.AsJson = False,
) -> None:
    """Try a simulated patient with questions, and score its replies as MediQ and AIE do."""
    from convert.api.score_patient import score_patient

    summary = score_patient(
        folder, patient=patient, questions=questions, judge=judge, split=split, limit=limit, endpoint=endpoint, out=out
    )
    print_summary(summary, as_json, _show)
    if summary.failed or summary.problems:
        raise Exit(1)


def _show(summary: "PatientSummary") -> None:
    from convert.cli.score_tables import estimates_table
    from convert.llm.exchange import describe_usage

    console = plain_console()
    console.print(f"{summary.questions:,} questions to {summary.cases:,} cases.")
    judge = f", {summary.judge}" if summary.judge else ""
    console.print(f"Statements were matched to facts by {_DECIDED_BY[summary.agreement]}{judge}.")
    if summary.metrics:
        console.print(estimates_table(summary.metrics))
    if summary.unjudged:
        console.print(f"Replies of the judge that could not be used, and are in no metric: {summary.unjudged:,}.")
    if summary.patient_fallbacks:
        console.print(f"Replies that the rules gave because the patient's model failed: {summary.patient_fallbacks:,}.")
    for case_id, cause in summary.failed.items():
        console.print(printable(f"Case {case_id} failed: {cause}"))
    for line in describe_usage(summary.usage) if summary.usage else ():
        console.print(line)
    for problem in summary.problems:
        console.print(f"Error: {problem}")
