"""Check converted cases, ours or another benchmark's."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from convert.auditing.benchmarks import open_benchmark, with_spans
from convert.auditing.findings import Finding, Severity, findings_writer
from convert.auditing.outcomes import Audited, folder_cases
from convert.dataset.folder import CARD, MANIFEST, read_manifest
from convert.errors import ConvertError
from convert.files import AnyPath, is_one_of
from convert.flags import explains_flags
from convert.llm.client import ChatClient
from convert.llm.exchange import Usage
from convert.pipeline.progress import progress_meter
from convert.publishing.references import local_folder
from convert.reporting.report import Report
from convert.settings import EndpointSettings
from convert.stages.judge import JudgeCase
from convert.threads import map_in_threads

AuditedFormat = Literal["medconvert", "mediq", "agentclinic"]
_EXAMPLES = 3


@dataclass(frozen=True, kw_only=True)
class CheckCount:
    check: str
    severity: Severity
    findings: int
    cases: int
    examples: tuple[Finding, ...]
    """The first few."""


@dataclass(frozen=True, kw_only=True)
class AuditSummary:
    path: str
    format: AuditedFormat
    cases: int
    cases_with_errors: int
    errors: int
    """If there are any, the command exits with 1."""
    warnings: int
    waived: int
    """Findings that a correction accepts. They count as neither errors nor warnings."""
    checks: tuple[CheckCount, ...]
    """The checks that found something, errors first."""
    judged: dict[str, int] | None
    """Cases by the judge's verdict: passed, failed or unchecked."""
    usage: Usage | None
    findings: Path | None
    report: Path | None


@explains_flags
def audit_dataset(
    path: AnyPath,
    *,
    findings: AnyPath | None = None,
    report: AnyPath | None = None,
    judge: str | None = None,
    endpoint: EndpointSettings | None = None,
    encoding: str | None = None,
    progress: bool = False,
) -> AuditSummary:
    """Audit a converted folder, a release (OWNER/NAME@v1.0.0), or a file in MediQ's or AgentClinic's format.

    `findings` gets every finding as a JSON line and `report` an HTML page. `judge` names a model that checks each case
    as well. Unreadable input raises ConvertError. Faulty cases don't: see the summary's `errors`.
    """
    name = os.fspath(path)
    place = local_folder(name)
    kind, outcomes = _open(place, encoding)
    findings_path, report_path = _output("--findings", findings, place), _output("--report", report, place)
    if findings_path and findings_path == report_path:
        raise ConvertError(f"--findings and --report both name {findings_path}. Give each its own file.")
    if kind != "medconvert" and (judge or report):
        outcomes = (replace(one, case=one.case and with_spans(one.case)) for one in outcomes)
    tally, page, client = _Tally(), Report(), None
    with ExitStack() as stack:
        write = stack.enter_context(findings_writer(findings_path))
        show_progress = stack.enter_context(progress_meter(progress, lambda: None, "Auditing"))
        if judge:
            endpoint = endpoint or EndpointSettings()
            client = stack.enter_context(ChatClient(endpoint))
            ask = partial(Audited.judged, judge=JudgeCase(client, judge))
            outcomes = stack.enter_context(closing(map_in_threads(ask, outcomes, endpoint.concurrency)))
        for outcome in outcomes:
            tally.add(outcome)
            show_progress(tally.cases)
            for finding in outcome.findings:
                write(finding)
            if report_path and outcome.case:
                page.add(outcome.case, outcome.findings)
            elif report_path:
                page.add_file_findings(outcome.findings)
    if report_path:
        report_path.parent.mkdir(parents=True, exist_ok=True)
        folder = place if place.is_dir() else place.parent
        source = read_manifest(folder).source.name if kind == "medconvert" else None
        page.write(
            report_path, f"Audit of {Path(name).name or place.resolve().name}", source_name=source, is_audit=True
        )
    return AuditSummary(
        path=name,
        format=kind,
        cases=tally.cases,
        cases_with_errors=tally.cases_with_errors,
        errors=tally.total("error"),
        warnings=tally.total("warning"),
        waived=tally.waived,
        checks=tally.checks(),
        judged={verdict: tally.verdicts[verdict] for verdict in ("passed", "failed", "unchecked")} if judge else None,
        usage=client.usage if client else None,
        findings=findings_path,
        report=report_path,
    )


def _open(place: Path, encoding: str | None) -> tuple[AuditedFormat, Iterator[Audited]]:
    if not place.exists():
        raise ConvertError(
            f"{place} does not exist. Name a converted folder, or a file in MediQ's or AgentClinic's format."
        )
    if place.is_dir():
        read_manifest(place)
        return "medconvert", folder_cases(place)
    if place.name == MANIFEST:
        return _open(place.parent, encoding)
    return open_benchmark(place, encoding)


def _output(flag: str, name: AnyPath | None, audited: Path) -> Path | None:
    if name is None:
        return None
    path = Path(name).expanduser()
    if path.is_dir():
        raise ConvertError(f"{flag} {path} is a folder. Name a file.")
    own = [audited]
    if audited.is_dir():
        own = [audited / file for file in (MANIFEST, CARD, *read_manifest(audited).files)]
    if is_one_of(path, own):
        raise ConvertError(f"{flag} {path} would overwrite what is being audited. Name another file.")
    return path


class _Tally:
    def __init__(self) -> None:
        self.cases = self.cases_with_errors = self.waived = 0
        self.verdicts: Counter[str | None] = Counter()
        self._counts: dict[str, CheckCount] = {}

    def add(self, outcome: Audited) -> None:
        standing = [finding for finding in outcome.findings if finding.waived is None]
        self.waived += len(outcome.findings) - len(standing)
        is_case = outcome.case is not None or any(finding.case_id for finding in standing)
        self.cases += is_case
        self.cases_with_errors += is_case and any(finding.severity == "error" for finding in standing)
        self.verdicts[outcome.case.quality.judge if outcome.case else None] += 1
        for check in dict.fromkeys(finding.check for finding in standing):
            new = [finding for finding in standing if finding.check == check]
            old = self._counts.get(check) or CheckCount(
                check=check, severity=new[0].severity, findings=0, cases=0, examples=()
            )
            examples = (*old.examples, new[0])[:_EXAMPLES]
            self._counts[check] = replace(
                old, findings=old.findings + len(new), cases=old.cases + is_case, examples=examples
            )

    def total(self, severity: Severity) -> int:
        return sum(count.findings for count in self._counts.values() if count.severity == severity)

    def checks(self) -> tuple[CheckCount, ...]:
        return tuple(sorted(self._counts.values(), key=lambda count: (count.severity, -count.findings, count.check)))
