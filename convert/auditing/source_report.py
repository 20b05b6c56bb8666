"""The parts of `validate`'s summary: how each file was read, what each check found, and how to go on."""

import os
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from convert.auditing.findings import Finding, Severity
from convert.case import Case, Rejected
from convert.settings import SourceSettings
from convert.sources.fields.table_reader import TableCases
from convert.sources.files.tables import file_format
from convert.sources.files.text_files import detect_encoding
from convert.sources.spec import FORMAT_VERSION
from convert.sources.stream import OpenedSource, SourceFile

_EXAMPLES = 5


@dataclass(frozen=True, kw_only=True)
class FileReading:
    """How one input was read. For a source with a format of its own, only the first two are known."""

    path: Path
    split: str
    format: str | None = None
    encoding: str | None = None
    columns: dict[str, tuple[str, ...]] | None = None
    """Each field that was found, and its columns."""
    unused_columns: tuple[str, ...] = ()
    answer_base: int | None = None
    """What the answers count from, if they are numbers."""
    doubt: str | None = None
    """Why the vignette may be in other columns than those that were read, and how to settle it."""


@dataclass(frozen=True, kw_only=True)
class CheckResult:
    check: str
    severity: Severity
    unusable: bool
    """Whether these rows make no case."""
    count: int
    examples: tuple[Finding, ...]
    """The first few; the findings file has them all."""


@dataclass(frozen=True, kw_only=True)
class CasePreview:
    id: str
    initial_presentation: str
    facts: tuple[str, ...]
    """Those that the doctor must ask for."""
    question: str
    options: dict[str, str]
    answer_key: str | None
    answer: str | None


def preview_of(case: Case) -> CasePreview:
    return CasePreview(
        id=case.id,
        initial_presentation=case.initial_presentation,
        facts=tuple(fact.text for fact in case.facts if fact.visibility == "on_request"),
        question=case.question,
        options={option.key: option.text for option in case.options},
        answer_key=case.answer_key,
        answer=case.answer,
    )


def describe_reading(file: SourceFile, cases: Iterator[Case | Rejected], settings: SourceSettings) -> FileReading:
    """`cases` is what the source's reader gave for the file, once it has been read."""
    if not isinstance(cases, TableCases):
        return FileReading(path=file.path, split=file.split)
    kind = file_format(file.path, settings) if cases.is_plain_table else None
    is_text = kind in ("CSV", "JSON", "text", "HTML")
    encoding = (settings.encoding or detect_encoding(file.path)).replace("_", "-") if is_text else None
    return FileReading(
        path=file.path,
        split=file.split,
        format=kind,
        encoding=encoding,
        columns=dict(cases.layout.fields),
        unused_columns=cases.layout.unused,
        answer_base=cases.answers.used_base,
        doubt=cases.layout.doubt or None,
    )


class CheckTally:
    """Counts findings by check, and keeps the first few of each."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, Severity, bool]] = Counter()
        self._examples: defaultdict[tuple[str, Severity, bool], list[Finding]] = defaultdict(list)

    def add(self, finding: Finding, *, unusable: bool) -> None:
        kind = (finding.check, finding.severity, unusable)
        self._counts[kind] += 1
        if self._counts[kind] <= _EXAMPLES:
            self._examples[kind].append(finding)

    def results(self) -> tuple[CheckResult, ...]:
        """Errors first, then the commonest."""
        results = [
            CheckResult(
                check=kind[0], severity=kind[1], unusable=kind[2], count=count, examples=(*self._examples[kind],)
            )
            for kind, count in self._counts.most_common()
        ]
        return tuple(sorted(results, key=lambda result: result.severity != "error"))


def build_command(
    source: str, inputs: Sequence[Path], split: str | None, sample: bool, settings: SourceSettings
) -> str:
    words = ["convert", source, "--to", "interactive", *(["--sample"] if sample else [])]
    valueless = ("columns", "case_reports")
    options = [
        *(("--input", os.fspath(path)) for path in inputs),
        ("--split", split),
        *(("--map", f"{field}={column}") for field, column in settings.columns.items()),
        *((f"--{name.replace('_', '-')}", value) for name, value in vars(settings).items() if name not in valueless),
    ]
    words += ["--case-reports"] if settings.case_reports else []
    return shlex.join([*words, *(word for flag, value in options if value is not None for word in (flag, str(value)))])


def write_spec(opened: OpenedSource, readings: Sequence[FileReading]) -> str | None:
    """A spec that reads the source just as it was read now. Its paths start from the working folder."""
    layouts = [reading.columns for reading in readings if reading.columns]
    if not layouts:
        return None
    info, settings = opened.info, opened.settings
    shared = {field: list(names) for field, names in layouts[0].items() if all(o.get(field) == names for o in layouts)}
    columns = {field: "" for field, column in settings.columns.items() if not column} | {
        field: names if names[1:] or field in ("options", "metadata") else names[0] for field, names in shared.items()
    }
    bases = {reading.answer_base for reading in readings}
    files = defaultdict(list)
    for file in opened.files:
        files[file.split].append(file.path.as_posix())
    hub = {"id": info.hub_id, "config": settings.config, "revision": info.hub_revision}
    spec = {
        "format_version": FORMAT_VERSION,
        "name": info.name,
        "license": info.license,
        "citation": info.citation,
        **({"hub": {key: value for key, value in hub.items() if value}} if info.hub_id else {"files": dict(files)}),
        "columns": columns,
        **({"answer_base": bases.pop()} if len(bases) == 1 and bases != {None} else {}),
        **({"encoding": settings.encoding} if settings.encoding else {}),
        **({"case_reports": True} if settings.case_reports else {}),
    }
    return yaml.safe_dump(spec, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100)
