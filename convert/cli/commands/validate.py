"""`convert validate`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option, Typer

from convert.cli import options
from convert.cli.option_groups import with_option_groups
from convert.cli.output import plain_console, print_summary, printable
from convert.settings import SourceSettings

if TYPE_CHECKING:
    from convert.api.validate import ValidationSummary
    from convert.auditing.source_report import CasePreview, CheckResult, FileReading

_MOST_FILES = 6
_MOST_FACTS = 8
_WARNING_EXAMPLES = 2
# The checks whose cases a conversion flags, so that --drop can leave them out.
_FLAGS = ("duplicate", "missing_figure", "no_patient")


def register(app: Typer) -> None:
    app.command("validate")(validate)


@with_option_groups
def validate(
    source: options.SourceName,
    *,
    inputs: options.Inputs = None,
    split: options.Split = None,
    sample: options.Sample = False,
    limit: options.Limit = None,
    source_settings: SourceSettings,
    against: Annotated[
        list[str] | None,
        Option("--against", metavar="SOURCE", help="A source or converted folder to look for overlap in. Repeatable."),
    ] = None,
    findings: options.Findings = None,
    as_json: options.AsJson = False,
) -> None:
    """Check whether a source is fit to convert. Writes no data set; exits with 1 if rows are broken."""
    from convert.api.validate import validate_source

    summary = validate_source(
        source,
        inputs=inputs or (),
        split=split,
        sample=sample,
        limit=limit,
        source_settings=source_settings,
        against=against or (),
        findings=findings,
    )
    print_summary(summary, as_json, _show)
    if summary.errors:
        raise Exit(1)


def _show(summary: "ValidationSummary") -> None:
    console = plain_console()
    for heading, lines in _sections(summary):
        if lines:
            console.print(heading, style="bold")
            # Messages quote the user's cells, which may hold line breaks and terminal codes.
            console.print("".join(printable(f"  {line}".replace("\n", " ")) + "\n" for line in lines))


def _sections(summary: "ValidationSummary") -> Iterator[tuple[str, list[str]]]:
    files = [line for file in summary.files[:_MOST_FILES] for line in _file_lines(file)]
    more = len(summary.files) - _MOST_FILES
    yield "Files", [*files, *([f"and {more:,} more"] if more > 0 else [])]
    yield "Rows", list(_row_lines(summary))
    yield "Unusable rows", [line for check in summary.checks if check.unusable for line in _check_lines(check)]
    yield "Findings", [line for check in summary.checks if not check.unusable for line in _check_lines(check)]
    yield "Preview", [line for case in summary.preview for line in _preview_lines(case)]
    if summary.spec and summary.usable and not any(file.doubt for file in summary.files):
        yield f"As a source spec (save it here as {summary.source}.yaml)", summary.spec.splitlines()
    yield "Verdict", list(_verdict_lines(summary))


def _file_lines(file: "FileReading") -> Iterator[str]:
    yield f"{file.path.name}: " + ", ".join(filter(None, [file.format, file.encoding, f"split {file.split}"]))
    for field, columns in (file.columns or {}).items():
        yield f"  {field:<11}{', '.join(columns)}"
    if file.unused_columns:
        yield f"  {'not used':<11}{', '.join(file.unused_columns)}"
    if file.answer_base is not None:
        yield f"  Answers are numbers that count from {file.answer_base}."


def _row_lines(summary: "ValidationSummary") -> Iterator[str]:
    yield f"{summary.read:,} read: {summary.usable:,} usable, {summary.read - summary.usable:,} unusable."
    if summary.patient_share is not None:
        yield f"{summary.patient_share:.0%} of the readable rows are about a patient."
    if summary.licenses:
        yield "Licence: " + ", ".join(f"{name} ({count:,})" for name, count in summary.licenses.items())
    if summary.compared_with:
        shared = sum(check.count for check in summary.checks if check.check in ("overlap", "near_overlap"))
        yield f"{shared:,} are, or nearly are, among the {summary.compared_with:,} cases of --against."


def _check_lines(check: "CheckResult") -> Iterator[str]:
    yield f"{check.severity}: {check.check} ({check.count:,})"
    shown = check.examples if check.severity == "error" else check.examples[:_WARNING_EXAMPLES]
    for finding in shown:
        # A correction needs the id.
        case = f" [{finding.case_id}]" if "--corrections" in finding.message else ""
        yield "  " + ": ".join(filter(None, [finding.place, finding.message])) + case
    if check.count > len(shown):
        yield f"  and {check.count - len(shown):,} more; --findings FILE lists them all"


def _preview_lines(case: "CasePreview") -> Iterator[str]:
    yield case.id
    yield f"  Opening:  {case.initial_presentation}"
    yield from (f"    - {fact}" for fact in case.facts[:_MOST_FACTS])
    if len(case.facts) > _MOST_FACTS:
        yield f"    and {len(case.facts) - _MOST_FACTS} more"
    yield f"  Question: {case.question}"
    yield from (f"    {key}. {text}" for key, text in case.options.items())
    yield "  Answer:   " + (". ".join(filter(None, [case.answer_key, case.answer])) or "unknown")


def _verdict_lines(summary: "ValidationSummary") -> Iterator[str]:
    if summary.verdict == "unusable":
        yield "Not fit to convert: no row makes a case. Check the columns above; --map FIELD=COLUMN changes them."
        return
    if doubt := next((file.doubt for file in summary.files if file.doubt), None):
        yield f"Check the columns first. {doubt}"
        return
    if summary.errors:
        rows = "1 row is" if summary.errors == 1 else f"{summary.errors:,} rows are"
        yield f"{rows} broken. Correct the input, or convert the usable rows with:"
    else:
        yield "Ready to convert with:"
    yield f"  {summary.command}"
    if any(check.check == "tells_ending" for check in summary.checks):
        yield "Some cases tell their own ending. To withhold it from the doctor, add: --case-reports"
    if flags := [check.check for check in summary.checks if check.check in _FLAGS and not check.unusable]:
        yield "To leave out flagged cases, add: " + " ".join(f"--drop {flag}" for flag in flags)
