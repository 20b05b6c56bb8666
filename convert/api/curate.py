"""Make a benchmark from converted folders: merge them, and select among their cases."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from convert.auditing.overlap import CaseIndex
from convert.corrections.combining import load_corrections
from convert.curation import merging
from convert.curation.choosing import Selector
from convert.curation.correcting import Corrector
from convert.curation.derivation import Derivation
from convert.curation.fields import NONE
from convert.curation.parents import open_folders, outlines
from convert.dataset.manifest import Counts, Manifest, SelectOptions
from convert.errors import CheckFailedError, ConvertError, require_count
from convert.files import AnyPath, listed, local_paths
from convert.flags import explains_flags
from convert.pipeline.checks import with_files
from convert.pipeline.output import Output
from convert.reporting.card import load_template, local_load_call
from convert.settings import CaseSettings, Droppable, RunSettings, Target, chosen


@dataclass(frozen=True, kw_only=True)
class CurationSummary:
    out: Path
    counts: Counts
    """Of the cases in the folders that were read."""
    rejection_examples: dict[str, str]
    """The first message for each reason for leaving a case out."""
    notes: tuple[str, ...]
    load: str
    """Python that loads the result."""
    manifest: Manifest


@explains_flags
def merge_datasets(
    folders: Iterable[AnyPath],
    *,
    out: AnyPath,
    to: Target | Iterable[Target] = (),
    overwrite: bool = False,
    card_template: AnyPath | None = None,
    progress: bool = False,
) -> CurationSummary:
    """Write all cases of these converted folders or releases (OWNER/NAME@v1.0.0) to one folder, split by split.

    The folders must have the same targets, or else all those in `to`, and no id in common.
    """
    place, run = Path(out).expanduser(), _run_settings(overwrite, card_template, progress)
    parents = open_folders([os.fspath(folder) for folder in listed(folders)], place)
    if not parents:
        raise ConvertError("Name the converted folders to merge.")
    targets = merging.merged_targets(parents, chosen("--to", to, get_args(Target)))
    merging.require_one_license_a_source(parents)
    index = CaseIndex()
    for case in outlines(parents):
        index.add(case)
    if not len(index):
        raise CheckFailedError("The folders hold no cases. Their rejected.jsonl says why.")
    merging.require_distinct_ids(index)
    notes = tuple(merging.merge_notes(parents, targets, index, place))
    del index
    return _write(Derivation(parents, targets), place, run, notes)


@explains_flags
def select_cases(
    folder: AnyPath,
    *,
    out: AnyPath,
    where: str | Iterable[str] | Mapping[str, object] = (),
    drop: str | Iterable[str] = (),
    against: AnyPath | Iterable[AnyPath] = (),
    count: int | None = None,
    stratify: str | None = None,
    seed: int = 0,
    corrections: AnyPath | Iterable[AnyPath] = (),
    overwrite: bool = False,
    card_template: AnyPath | None = None,
    progress: bool = False,
) -> CurationSummary:
    """Write some cases of a converted folder or release to a new folder. The others go to its rejected.jsonl.

    `corrections` are applied first.
    `where` holds conditions such as "patient.age_years>=65", or maps a field to a value or to several. Cases with a
    flag in `drop`, or like one in a folder of `against`, are left out. From the rest, `count` are drawn.
    """
    require_count("--count", count)
    if type(seed) is not int:
        raise ConvertError(f"--seed is {seed!r}. Give a whole number.")
    if count is None and (stratify or seed):
        raise ConvertError(f"{'--stratify' if stratify else '--seed'} is for drawing a sample. Add --count N.")
    place, run = Path(out).expanduser(), _run_settings(overwrite, card_template, progress)
    flags = chosen("--drop", drop, get_args(Droppable))
    parent, *others = open_folders([os.fspath(one) for one in (folder, *listed(against))], place)
    files = with_files(CaseSettings(corrections=tuple(local_paths(corrections))), "corrections").corrections
    corrector = Corrector(parent, load_corrections(*local_paths(files))) if files else None
    selection = SelectOptions(
        corrections=corrector.corrections.files if corrector else (),
        where=_conditions(where),
        drop=flags,
        against=tuple(other.record for other in others),
        count=count,
        stratify=stratify,
        seed=seed,
    )
    choice = Selector(parent, selection, others, corrector)
    derivation = Derivation([parent], tuple(parent.manifest.targets), selection, choice.verdict, corrector)
    return _write(derivation, place, run, tuple(choice.notes()))


def _conditions(where: str | Iterable[str] | Mapping[str, object]) -> tuple[str, ...]:
    if not isinstance(where, Mapping):
        return (where,) if isinstance(where, str) else tuple(where)
    return tuple(
        f"{field}={NONE if value is None else value}"
        for field, values in where.items()
        for value in (values if isinstance(values, list | tuple) else [values])
    )


def _run_settings(overwrite: bool, card_template: AnyPath | None, progress: bool) -> RunSettings:
    template = Path(card_template).expanduser() if card_template else None
    if template:
        load_template(template)
    return RunSettings(overwrite=overwrite, card_template=template, progress=progress)


def _write(derivation: Derivation, out: Path, run: RunSettings, notes: tuple[str, ...]) -> CurationSummary:
    for folder in derivation.folders:
        folder.require_known_columns(derivation.targets)
    output = Output(derivation, out, run)
    manifest = output.write()
    if output.vanishing:
        raise ConvertError(
            f"{out} holds {', '.join(output.vanishing)}, of which no case is selected, so it is left as it was. "
            "Add --overwrite to replace it anyway, or name another --out."
        )
    return CurationSummary(
        out=out,
        counts=manifest.counts,
        rejection_examples=output.tally.first_rejections,
        notes=notes,
        load=local_load_call(manifest, out),
        manifest=manifest,
    )
