"""Convert a source into a data set."""

import os
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from convert.dataset.hashing import named_hash
from convert.dataset.manifest import Counts, InputFile, Manifest
from convert.errors import require_count
from convert.files import AnyPath, local_paths
from convert.flags import explains_flags
from convert.llm.exchange import Usage
from convert.pipeline.checks import check_together, checked_targets, with_files
from convert.pipeline.output import Output
from convert.pipeline.own_rows import refuse_own_rows
from convert.pipeline.plan import Plan, References
from convert.pipeline.recipe import Recipe, input_files, rebuild_command, recorded_settings
from convert.pipeline.run import Conversion
from convert.pipeline.watch import WatchedInput
from convert.reporting.card import load_template, local_load_call
from convert.settings import CaseSettings, EndpointSettings, RunSettings, SourceSettings, Target
from convert.sources.stream import open_source

MOST_BROKEN = 0.05
# In so few sentences, a model that reads well may find nothing to mend.
_FEW_SENTENCES = 50


@dataclass(frozen=True, kw_only=True)
class BuildSummary:
    out: Path
    written: bool
    """False after a dry run, and where the result would have removed a split of the previous output."""
    problems: tuple[str, ...]
    """The checks that the data fails. If there are any, the command exits with 1."""
    counts: Counts
    rejection_examples: dict[str, str]
    """The first message for each reason of rejection."""
    load: str | None
    """Python that loads the result."""
    resumed_rows: int
    """Rows that an interrupted run had finished."""
    seconds: float
    usage: Usage | None
    """Model requests and tokens; estimates in a dry run."""
    manifest: Manifest
    """Settings, counts by split, reason and flag, quality and hashes, as in manifest.json."""


@explains_flags
def build_dataset(
    source: AnyPath,
    *,
    to: Target | Iterable[Target],
    inputs: AnyPath | Iterable[AnyPath] = (),
    out: AnyPath | None = None,
    split: str | None = None,
    sample: bool = False,
    limit: int | None = None,
    source_settings: SourceSettings | None = None,
    case_settings: CaseSettings | None = None,
    endpoint: EndpointSettings | None = None,
    run: RunSettings | None = None,
) -> BuildSummary:
    """Convert `source` to each target in `to`, and write a folder that `datasets.load_dataset` reads.

    `source` is a built-in name, a data file, a source spec or hf:OWNER/NAME. `out` defaults to out/SOURCE.
    A wrong call or unreadable input raises ConvertError. Data that fails a check doesn't: see the summary's `problems`.
    """
    started = time.monotonic()
    name = os.fspath(source)
    paths = local_paths(inputs)
    targets = checked_targets(to)
    require_count("--limit", limit)
    source_settings, endpoint = source_settings or SourceSettings(), endpoint or EndpointSettings()
    case_settings = with_files(case_settings or CaseSettings(), "corrections", "orphanet")
    run = with_files(run or RunSettings(), "card_template")
    check_together(targets, case_settings, endpoint, run)
    if run.card_template:
        load_template(run.card_template)
    plan = Plan(targets, case_settings, endpoint, References.load(case_settings), run.dry_run)

    opened = open_source(name, inputs=paths, split=split, sample=sample, limit=limit, settings=source_settings)
    refuse_own_rows(opened)
    pinned = replace(source_settings, revision=opened.info.hub_revision or source_settings.revision)
    settings = recorded_settings(pinned, case_settings, endpoint, sample=sample, split=split, limit=limit)
    files = input_files(opened)
    watched = [WatchedInput(file.path) for file in files]
    recipe = Recipe(
        source=opened.info,
        command=rebuild_command(name, paths, targets, settings, case_settings),
        settings=settings,
        spec=named_hash(Path(name).expanduser()) if Path(name).suffix.lower() in (".yaml", ".yml") else None,
        inputs=tuple(InputFile(split=file.split, **dict(one.hash)) for file, one in zip(files, watched, strict=True)),
    )
    folder = Path(out).expanduser() if out is not None else Path("out", "sample" if sample else opened.info.name)
    conversion = Conversion(opened, plan, recipe, run, watched)
    output = Output(conversion, folder, run)
    manifest = output.rehearse() if run.dry_run else output.write()
    written = not run.dry_run and not output.vanishing
    return BuildSummary(
        out=folder,
        written=written,
        problems=(
            *_problems(manifest, output.vanishing, folder),
            *(() if run.dry_run else (*_idle_model(manifest), *_idle_judge(manifest))),
        ),
        counts=manifest.counts,
        rejection_examples=output.tally.first_rejections,
        load=local_load_call(manifest, folder) if written and manifest.counts.kept else None,
        resumed_rows=output.resumed_rows,
        seconds=round(time.monotonic() - started, 2),
        usage=conversion.usage,
        manifest=manifest,
    )


def _idle_model(manifest: Manifest) -> tuple[str, ...]:
    llm = manifest.llm
    if llm is None or llm.improved or llm.fields or (not llm.fallbacks and llm.sentences <= _FEW_SENTENCES):
        return ()
    cause = f"most often for {next(iter(llm.refusals))}" if llm.refusals else "and it proposed no change"
    return (
        f"{llm.model} contributed nothing, so every case is as the rules made it: {llm.fallbacks:,} of "
        f"{llm.sentences:,} sentences were refused, {cause}. Use a more capable model, or leave out --llm.",
    )


def _idle_judge(manifest: Manifest) -> tuple[str, ...]:
    judge = manifest.judge
    if judge is None or judge.passed or judge.failed or not judge.unchecked:
        return ()
    return (f"{judge.model} gave no verdict on any case, so --judge checked nothing. Check the model and its server.",)


def _problems(manifest: Manifest, vanishing: list[str], folder: Path) -> tuple[str, ...]:
    counts, problems = manifest.counts, []
    if not counts.read:
        problems.append("The source has no rows. Check the input.")
    elif not counts.kept:
        problems.append("Every row was rejected. `convert validate` on the same source says what to change.")
    elif manifest.broken > MOST_BROKEN * counts.read:
        problems.append(
            f"{manifest.broken:,} of {counts.read:,} rows are broken, which is over {MOST_BROKEN:.0%}. "
            "rejected.jsonl gives the place and cause of each."
        )
    if vanishing:
        problems.append(
            f"No case was kept for {', '.join(vanishing)}, so {folder} is left as it was. "
            "Add --overwrite to replace it anyway, or name another --out."
        )
    return tuple(problems)
