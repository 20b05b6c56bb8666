"""`convert diff`: what changed between two conversions, and the version step that this calls for."""

from dataclasses import dataclass
from pathlib import Path

from convert.dataset.releases import read_releases
from convert.diffing.changes import Change, step_for
from convert.diffing.comparison import compare_folders
from convert.diffing.versions import Step, Version
from convert.errors import ConvertError
from convert.publishing.references import local_folder


@dataclass(frozen=True, kw_only=True)
class DiffSummary:
    """`added`, `removed`, `changed` and `unchanged` count cases, however many targets hold each."""

    old: str
    new: str
    added: int
    removed: int
    changed: int
    unchanged: int
    changes: tuple[Change, ...]
    """By kind, the largest step first. One case may be counted under several kinds."""
    step: Step
    next_version: str | None
    """The version to publish NEW as, where OLD is a release and something changed."""


def diff_datasets(old: str | Path, new: str | Path, *, examples: int = 3) -> DiffSummary:
    """Compare two converted folders or releases (OWNER/NAME@v1.0.0), with up to `examples` cases per kind of change."""
    if examples < 0:
        raise ConvertError(f"The number of examples can't be negative, and {examples} is.")
    old_folder = local_folder(old)
    comparison = compare_folders(old_folder, local_folder(new), examples)
    step = step_for(comparison.changes)
    releases = read_releases(old_folder)
    version = Version.parse(releases[-1].version) if releases else None
    return DiffSummary(
        old=str(old),
        new=str(new),
        **vars(comparison),
        step=step,
        next_version=str(version.after(step)) if version and step != "none" else None,
    )
