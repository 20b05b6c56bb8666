"""Find out whether a source is fit to convert."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from convert.auditing.findings import Finding, findings_writer
from convert.auditing.overlap import CaseIndex
from convert.auditing.source_checks import case_findings, option_findings, rejection_finding, skew_findings
from convert.auditing.source_report import (
    CasePreview,
    CheckResult,
    CheckTally,
    FileReading,
    build_command,
    describe_reading,
    preview_of,
    write_spec,
)
from convert.case import Case, Rejected
from convert.dataset.folder import MANIFEST, read_cases
from convert.errors import ConvertError, require_count
from convert.files import AnyPath, is_one_of, listed, local_paths
from convert.flags import explains_flags
from convert.pipeline.converter import run_stages
from convert.pipeline.own_rows import refuse_own_rows
from convert.pipeline.plan import plan_stages
from convert.settings import CaseSettings, SourceSettings
from convert.sources.registry import needs_spec
from convert.sources.stream import OpenedSource, open_source
from convert.text.demographics import has_patient

_PREVIEWS = 2


@dataclass(frozen=True, kw_only=True)
class ValidationSummary:
    source: str
    verdict: Literal["ready", "has_errors", "unusable", "check_columns"]
    """`has_errors` if some rows are broken, `unusable` if no row makes a case. The command then exits with 1.

    `check_columns` if the rows convert, but a column that was not read may hold the case, or a part of it.
    """
    read: int
    usable: int
    """The rows that a conversion with the default settings keeps."""
    unusable: dict[str, int]
    """The other rows, by reason."""
    errors: int
    warnings: int
    patient_share: float | None
    """The share of readable rows that are about a patient."""
    compared_with: int
    """How many cases `against` has."""
    licenses: dict[str, int]
    """Usable cases by licence."""
    files: tuple[FileReading, ...]
    checks: tuple[CheckResult, ...]
    preview: tuple[CasePreview, ...]
    command: str
    """The command that converts the source."""
    spec: str | None
    """For a data file or a Hub data set, YAML that records how it was read."""


@explains_flags
def validate_source(
    source: AnyPath,
    *,
    inputs: AnyPath | Iterable[AnyPath] = (),
    split: str | None = None,
    sample: bool = False,
    limit: int | None = None,
    source_settings: SourceSettings | None = None,
    against: AnyPath | Iterable[AnyPath] = (),
    findings: AnyPath | None = None,
) -> ValidationSummary:
    """Convert `source` in memory, and report how it was read and what is wrong with it.

    `against` names sources or converted folders to look for the same cases in. `findings` is a file for every
    finding, as JSON lines. Input that cannot be read at all raises ConvertError.
    """
    name, paths, settings = os.fspath(source), local_paths(inputs), source_settings or SourceSettings()
    require_count("--limit", limit)
    opened = open_source(name, inputs=paths, split=split, sample=sample, limit=limit, settings=settings)
    refuse_own_rows(opened)
    others = CaseIndex()
    read_files = [Path(name), *(file.path for file in opened.files)]
    for other in listed(against):
        read_files += _index_other(os.fspath(other), others)
    findings_path = None if findings is None else Path(findings).expanduser()
    if findings_path and is_one_of(findings_path, read_files):
        raise ConvertError(f"--findings {findings_path} would overwrite an input. Name another file.")

    readers = [(file, opened.source.read(file.path, opened.settings)) for file in opened.files]
    with findings_writer(findings_path) as write:
        survey = _Survey(write)
        for row in opened.identified(readers):
            survey.add(row)
        files = tuple(describe_reading(file, cases, opened.settings) for file, cases in readers)
        survey.finish(opened, files, others)

    checks = survey.tally.results()
    errors = sum(check.count for check in checks if check.severity == "error")
    usable = survey.licenses.total()
    is_doubtful = any(file.doubt for file in files)
    pinned = replace(settings, revision=opened.info.hub_revision)
    return ValidationSummary(
        source=opened.info.name,
        verdict="unusable" if not usable else "has_errors" if errors else "check_columns" if is_doubtful else "ready",
        read=usable + survey.unusable.total(),
        usable=usable,
        unusable=dict(survey.unusable.most_common()),
        errors=errors,
        warnings=sum(check.count for check in checks) - errors,
        patient_share=round(survey.patients / survey.readable, 4) if survey.readable else None,
        compared_with=len(others),
        licenses={license or "unknown": count for license, count in survey.licenses.most_common()},
        files=files,
        checks=checks,
        preview=tuple(preview_of(case) for case in survey.previews),
        command=build_command(name, paths, split, sample, pinned),
        spec=write_spec(opened, files) if needs_spec(name) else None,
    )


def _index_other(name: str, index: CaseIndex) -> list[Path]:
    """Adds another set's cases, and returns the files that they came from."""
    before, folder = len(index), Path(name).expanduser()
    rows: Iterable[Case | Rejected]
    try:
        if (folder / MANIFEST).is_file():
            rows, files = read_cases(folder), []
        else:
            # Its answers don't matter here, so neither does what they count from.
            opened = open_source(name, settings=SourceSettings(columns={"answer": "", "answer_key": ""}))
            rows, files = opened.cases(), [file.path for file in opened.files]
        for row in rows:
            if isinstance(row, Case):
                index.add(row)
    except ConvertError as error:
        raise ConvertError(f"--against {name}: {error} (Options for that set go in a source spec.)") from error
    if len(index) == before:
        raise ConvertError(f"--against {name} has no readable case. Check it with `convert validate`.")
    return files


class _Survey:
    """Runs each row through the default conversion, and keeps only counts, a few examples, and hashes."""

    def __init__(self, write: Callable[[Finding], None]) -> None:
        self._write = write
        self._stages = plan_stages(CaseSettings(), ["interactive"])
        self._index = CaseIndex()
        self._keys: Counter[str] = Counter()
        self.tally = CheckTally()
        self.unusable: Counter[str] = Counter()
        self.licenses: Counter[str | None] = Counter()
        self.previews: list[Case] = []
        self.readable = self.patients = 0

    def add(self, row: Case | Rejected) -> None:
        outcome = run_stages(self._stages, row) if isinstance(row, Case) else row
        if isinstance(row, Case):
            self._index.add(row)
            self._keys.update([row.answer_key] if row.answer_key else [])
            self._report(option_findings(row))
            self.readable += 1
            self.patients += _is_about_patient(row, outcome)
        if isinstance(outcome, Rejected):
            self.unusable[outcome.reason] += 1
            self._report([rejection_finding(outcome)], unusable=True)
            return
        self.licenses[outcome.license] += 1
        self._report(case_findings(outcome))
        # Patient cases show the conversion best.
        self.previews = sorted([*self.previews, outcome], key=lambda case: "no_patient" in case.flags)[:_PREVIEWS]

    def finish(self, opened: OpenedSource, files: Iterable[FileReading], others: CaseIndex) -> None:
        self._report(self._index.repeats())
        self._report(self._index.overlap(others))
        self._report(skew_findings(self._keys))
        self._report(self._source_findings(opened, files))

    def _source_findings(self, opened: OpenedSource, files: Iterable[FileReading]) -> Iterator[Finding]:
        if not self.licenses:
            cause = "No row makes a case." if self.unusable else "The source has no rows. Check the input."
            yield Finding("", "nothing_usable", "error", cause)
        if self.licenses[None]:
            message = f"No licence is stated for {self.licenses[None]:,} of the cases. Declare one with --license."
            yield Finding("", "missing_license", "warning", message)
        for file in files:
            if file.doubt:
                yield Finding("", "unused_text", "warning", file.doubt, file.path.name)
            if file.encoding == "cp1252" and not opened.settings.encoding:
                message = "The file is not UTF-8 and is read as Windows-1252. If signs look wrong, pass --encoding."
                yield Finding("", "assumed_encoding", "warning", message, file.path.name)

    def _report(self, findings: Iterable[Finding], *, unusable: bool = False) -> None:
        for finding in findings:
            self._write(finding)
            self.tally.add(finding, unusable=unusable)


def _is_about_patient(row: Case, outcome: Case | Rejected) -> bool:
    if isinstance(outcome, Case):
        return "no_patient" not in outcome.flags
    return outcome.reason != "no_patient" and has_patient(row.vignette)
