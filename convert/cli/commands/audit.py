"""`convert audit`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from convert.cli import options
from convert.cli.option_groups import with_option_groups
from convert.cli.output import plain_console, print_summary, printable
from convert.errors import CheckFailedError
from convert.settings import EndpointSettings

if TYPE_CHECKING:
    from convert.api.audit import AuditSummary

Audited = Annotated[
    str,
    Argument(metavar="PATH", help="A converted folder, OWNER/NAME@v1.0.0, or a file of MediQ's or AgentClinic's."),
]
Report = Annotated[
    Path | None, Option("--report", metavar="FILE", help="Write an HTML page of the cases, worst first.")
]
Encoding = Annotated[str | None, Option("--encoding", metavar="NAME", help="The input's text encoding.")]
Judge = Annotated[str | None, Option("--judge", metavar="MODEL", help="Have this model check the result.")]
_FORMATS = {
    "medconvert": "",
    "mediq": ", in MediQ's format",
    "agentclinic": ", in AgentClinic's format (it has no source text, so only leaks and empty cases can be found)",
}


def register(app: Typer) -> None:
    app.command()(audit)


@with_option_groups
def audit(
    path: Audited,
    *,
    findings: options.Findings = None,
    report: Report = None,
    encoding: Encoding = None,
    judge: Judge = None,
    endpoint: EndpointSettings,
    as_json: options.AsJson = False,
) -> None:
    """Check converted cases, ours or another benchmark's, against their source text."""
    from convert.api.audit import audit_dataset

    summary = audit_dataset(
        path, findings=findings, report=report, judge=judge, endpoint=endpoint, encoding=encoding, progress=True
    )
    print_summary(summary, as_json, lambda summary: plain_console().print("\n".join(_lines(summary))))
    judged = summary.judged or {}
    is_unjudged = 0 < judged.get("unchecked", 0) == sum(judged.values())
    if is_unjudged:
        plain_console(stderr=True).print(f"error: {judge} gave no verdict on any case, so --judge checked nothing.")
    if summary.errors or is_unjudged:
        raise Exit(CheckFailedError.exit_code)


def _lines(summary: "AuditSummary") -> Iterator[str]:
    from convert.llm.exchange import describe_usage

    yield f"Audited {_count(summary.cases, 'case')} in {summary.path}{_FORMATS[summary.format]}."
    for check in summary.checks:
        cases = f" in {_count(check.cases, 'case')}" if check.cases else ""
        yield f"\n{check.check}: {_count(check.findings, check.severity)}{cases}"
        for example in check.examples[: None if check.severity == "error" else 1]:
            yield "  " + ": ".join(map(_line, filter(None, (example.case_id, example.message))))
            yield from (
                f"    {name}{_line(text)}"
                for name, text in (("fact:   ", example.fact), ("source: ", example.source))
                if text
            )
    if summary.judged and summary.usage:
        yield "\nJudge: " + ", ".join(f"{count:,} {verdict}" for verdict, count in summary.judged.items())
        yield from describe_usage(summary.usage)
    errors = f"{_count(summary.errors, 'error')} in {_count(summary.cases_with_errors, 'case')}"
    waived = f", {summary.waived:,} waived" if summary.waived else ""
    yield f"\n{errors if summary.errors else 'No errors'}, {_count(summary.warnings, 'warning')}{waived}."
    if summary.findings:
        yield f"Findings: {summary.findings}"
    elif summary.checks:
        yield "Add --findings FILE to list them all, or --report FILE to see them beside the text."
    if summary.report:
        yield f"Report: {summary.report}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _line(text: str) -> str:
    line = printable(" ".join(text.split()))
    return line[:200] + "…" if len(line) > 200 else line
