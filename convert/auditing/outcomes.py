"""A case with what the audit and a judge found in it, and the audit of a folder that we wrote."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from convert.auditing.checks import ErrorCheck, WarningCheck, audit_case, finding
from convert.auditing.findings import Finding
from convert.case import Case, Stage
from convert.dataset.folder import check_files, read_cases, read_manifest


@dataclass(frozen=True)
class Audited:
    # None where the findings are about a file, or a row that can't be read.
    case: Case | None
    findings: tuple[Finding, ...] = ()
    # A check's name, and why a correction accepts its findings.
    waivers: Mapping[str, str] = field(default_factory=dict)

    def adding(self, findings: Iterable[Finding]) -> Self:
        added = (
            replace(one, severity="warning", waived=self.waivers[one.check]) if one.check in self.waivers else one
            for one in findings
        )
        return replace(self, findings=(*self.findings, *added))

    def judged(self, judge: Stage) -> Self:
        case = judge(self.case) if self.case and self.case.facts else None
        return replace(self, case=case).adding(_verdicts(case)) if isinstance(case, Case) else self


def _verdicts(case: Case) -> Iterator[Finding]:
    quality = case.quality
    if quality.judge == "unchecked":
        message = (
            "The judge gave no usable verdict or missed a planted fault, so only the rules have checked this case."
        )
        yield Finding(case.id, "judge_unchecked", "warning", message, case.place or case.split)
    doubted: list[tuple[ErrorCheck | WarningCheck, tuple[int, ...] | None, str]] = [
        ("judge_unsupported_fact", quality.judge_unsupported_facts, "The judge finds no support for the fact."),
        ("judge_unclear_fact", quality.judge_unclear_facts, "The judge finds that the fact is not clear alone."),
        ("judge_leak", quality.judge_leaking_facts, "The judge finds that the fact gives the answer away."),
        ("judge_hidden_evidence", quality.judge_hidden_facts, "The judge finds that this evidence should be askable."),
    ]
    for check, ids, message in doubted:
        yield from (finding(case, check, message, fact=fact.text) for fact in case.facts if fact.id in (ids or ()))
    for span in quality.judge_uncovered or ():
        message = "The judge finds that the facts leave out part of a sentence."
        yield finding(case, "judge_uncovered_text", message, source=span.of(case.vignette))
    if quality.judge_opening_leaks:
        message = "The judge finds that the opening gives the answer away."
        yield finding(case, "judge_opening_leak", message, fact=case.initial_presentation)
    if quality.judge_opening_sound is False:
        message = "The judge finds the opening untrue, broken or without its complaint."
        yield finding(case, "judge_bad_opening", message, fact=case.initial_presentation)
    if quality.judge_reachable is False:
        yield finding(case, "judge_unreachable", "The judge finds that the askable facts don't lead to the answer.")


def audit_folder(folder: Path) -> Iterator[Finding]:
    for audited in folder_cases(folder):
        yield from audited.findings


def folder_cases(folder: Path) -> Iterator[Audited]:
    manifest = read_manifest(folder)
    if problems := check_files(folder):
        remedy = "Convert the source again; to change a case, use --corrections."
        yield Audited(None, tuple(Finding("", "changed_file", "error", f"{problem} {remedy}") for problem in problems))
    for case in read_cases(folder):
        yield Audited(case, (), manifest.waivers(case.id)).adding(audit_case(case))
