"""Write a converted split as the input of another benchmark's harness."""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import get_args

from convert.dataset.folder import CARD, MANIFEST, REPORT, choose_split, read_cases, read_manifest, read_rows
from convert.dataset.manifest import Manifest
from convert.errors import ConvertError, require_choice
from convert.exports import Format, Task, harnesses_of
from convert.exports.files import write_lines
from convert.exports.harness import Harness
from convert.exports.tally import CaseGroup, Tally, largest_first
from convert.files import replacing
from convert.flags import explains_flags
from convert.publishing.references import local_folder
from convert.settings import Target


@dataclass(frozen=True, kw_only=True)
class ExportSummary:
    format: Format
    split: str
    out: Path | None
    """Null if no case fits the harness: then nothing is written."""
    read: int
    exported: int
    skipped: dict[str, CaseGroup]
    """The cases that the harness can't take, by reason."""
    cautions: dict[str, CaseGroup]
    """Exported cases whose scores need care, by reason."""


@explains_flags
def export_dataset(
    folder: str | Path,
    *,
    format: Format,
    out: str | Path,
    split: str | None = None,
    config: Target | None = None,
    task: Task | None = None,
) -> ExportSummary:
    """Export one split to the file `out`; if that is a folder, under the name that the harness expects.

    `config` chooses the rows of a `jsonl` export, and `task` the file of a `medrbench` export.
    """
    _check_choices(format, config, task)
    local = local_folder(folder)
    manifest = read_manifest(local)
    split = choose_split(local, split)
    tally = Tally()
    if harness := _harness(format, task, manifest):
        name, write, records = harness.file_name, harness.write, tally.records(read_cases(local, split), harness)
    else:
        config = config or next(name for name in get_args(Target) if name in manifest.targets)
        name, write, records = f"{config}-{split}.jsonl", write_lines, tally.rows(read_rows(local, config, split))
    path = _destination(out, name, local, manifest)
    if harness and harness.needs_suffix and path.suffix != (suffix := Path(name).suffix):
        raise ConvertError(f"{format} reads only files that end in {suffix}. Give --out {path.with_suffix(suffix)}.")
    if first := next(records, None):
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            write(chain([first], records), file)
    return ExportSummary(
        format=format,
        split=split,
        out=path if first else None,
        read=tally.read,
        exported=tally.exported,
        skipped=largest_first(tally.skipped),
        cautions=largest_first(tally.cautions),
    )


def _check_choices(format: Format, config: Target | None, task: Task | None) -> None:
    for flag, value, choices in (("--format", format, Format), ("--config", config, Target), ("--task", task, Task)):
        if value is not None:
            require_choice(flag, value, get_args(choices))
    if config and format != "jsonl":
        raise ConvertError(
            "--config is for --format jsonl. A harness's file is the same from any config: leave it out."
        )
    if task and not _has_task(format, task):
        others = " or ".join(other for other in get_args(Format) if _has_task(other, task))
        raise ConvertError(f"--task is for --format {others}, which has a file for each task. Leave it out.")


def _has_task(format: Format, task: Task) -> bool:
    return any(harness.task == task for harness in harnesses_of(format))


def _harness(format: Format, task: Task | None, manifest: Manifest) -> Harness | None:
    """The one for that task, or else the first whose task the folder has questions for, or else the first."""
    tasks = [task] if task else manifest.question_types
    return max(harnesses_of(format), key=lambda harness: harness.task in tasks, default=None)


def _destination(out: str | Path, usual_name: str, folder: Path, manifest: Manifest) -> Path:
    path = Path(out).expanduser()
    if path.is_dir() or str(out).endswith(("/", "\\")):
        path /= usual_name
    if path.exists() and not path.is_file():
        raise ConvertError(f"--out {path} is not an ordinary file, and an export replaces its file. Name another.")
    if path.resolve() in {(folder / name).resolve() for name in (MANIFEST, CARD, REPORT, *manifest.files)}:
        raise ConvertError(f"--out {path} is part of the converted folder, which it would damage. Name another file.")
    return path
