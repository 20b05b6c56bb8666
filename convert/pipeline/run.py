"""One conversion, from an opened source to a folder."""

import errno
import hashlib
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from pydantic_core import to_json

from convert.dataset.folder import CARD, MANIFEST, REJECTED, REPORT
from convert.dataset.hashing import hash_file, hash_folder
from convert.dataset.manifest import Manifest
from convert.dataset.parts import Converted, Parts
from convert.dataset.rows import Kept
from convert.dataset.staging import existing_output, staging_for
from convert.errors import ConvertError
from convert.llm.client import Usage
from convert.llm.endpoint import resolve_endpoint
from convert.pipeline.engines import Runner
from convert.pipeline.plan import Plan
from convert.pipeline.progress import expected_rows, progress_meter
from convert.pipeline.recipe import Recipe
from convert.pipeline.tally import RunTally
from convert.reporting.card import render_card
from convert.reporting.counts import ranked
from convert.reporting.report import Report
from convert.settings import RunSettings, Target
from convert.sources.stream import OpenedSource
from convert.version import VERSION

Shards = dict[tuple[Target, str], list[str]]


@dataclass
class Conversion:
    source: OpenedSource
    plan: Plan
    recipe: Recipe
    run: RunSettings
    tally: RunTally = field(default_factory=RunTally)
    report: Report = field(default_factory=Report)
    usage: Usage | None = None
    corrected_ids: set[str] = field(default_factory=set)
    resumed_rows: int = 0
    # Targets and splits of the previous output that the result lacks. If there are any, nothing was written.
    vanishing: list[str] = field(default_factory=list)

    def rehearse(self, out: Path) -> Manifest:
        """Convert and count, but write nothing."""
        self._require_replaceable(out)
        self._convert(lambda outcomes: sum(1 for _ in outcomes))
        return self._manifest({}, out)

    def write(self, out: Path) -> Manifest:
        with staging_for(out) as staging:
            self._require_replaceable(out)
            parts = Parts(staging.parts_folder(self._fingerprint()), self.plan.targets)
            try:
                self._convert(parts.write, parts.replay())
                manifest = self._fill(staging.new_folder(), parts)
                self.vanishing = self._vanishing(out, manifest.targets[self.plan.targets[0]])
                if not self.vanishing:
                    staging.commit()
            except OSError as error:
                if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                    raise
                raise ConvertError(
                    f"There is no room to write {out} ({error.strerror}). Any previous output is unchanged. "
                    "Free some space and run the same command again to resume, or name another --out."
                ) from error
            finally:
                staging.tidy(keep_parts=bool(parts.finished()) and not self.vanishing)
        return manifest

    def _convert(self, consume: Callable[[Iterable[Converted]], object], finished: Iterable[Converted] = ()) -> None:
        corrections, runner = self.plan.references.corrections, Runner(self.plan, self.run)
        rows = self.source.cases(corrections.keyed_ids if corrections else ())
        with progress_meter(self.run.progress, lambda: expected_rows(self.source)) as show:
            self.resumed_rows = sum(1 for _ in self._counted(finished, show))
            # The finished rows are read again, since they decide which later rows are repeats.
            with closing(runner.outcomes(islice(rows, self.resumed_rows, None))) as outcomes:
                consume(self._counted(outcomes, show))
        self.usage = runner.usage

    def _counted(self, outcomes: Iterable[Converted], show: Callable[[int], None]) -> Iterator[Converted]:
        corrections = self.plan.references.corrections
        for outcome in outcomes:
            if isinstance(outcome, Kept):
                case = outcome.stored_case()
                self.tally.add_kept(outcome, case)
                self.report.add(case)
                case_id = case.id
            else:
                self.tally.add_rejected(outcome)
                case_id = outcome.id
            if corrections and case_id in corrections.cases:
                self.corrected_ids.add(case_id)
            show(self.tally.read)
            yield outcome

    def _fill(self, folder: Path, parts: Parts) -> Manifest:
        manifest = self._manifest(parts.assemble(folder), folder)
        (folder / MANIFEST).write_bytes(manifest.model_dump_json(indent=2).encode() + b"\n")
        (folder / CARD).write_bytes(render_card(manifest, folder, template=self.run.card_template).encode())
        self.report.write(folder / REPORT, manifest.source.title, rejected=manifest.rejections)
        return manifest

    def _manifest(self, shards: Shards, folder: Path) -> Manifest:
        tally, settings, corrections = self.tally, self.recipe.settings, self.plan.references.corrections
        files = [] if self.plan.dry_run else [*(name for names in shards.values() for name in names), REJECTED]
        return Manifest(
            tool_version=VERSION,
            **vars(self.recipe),
            counts=tally.counts(),
            splits=tally.splits(),
            broken=tally.broken,
            rejections=ranked(tally.rejections),
            flags=ranked(tally.flags),
            licenses=ranked(tally.licenses),
            question_types=ranked(tally.question_types),
            answer_origins=ranked(tally.answer_origins),
            rare_disease_cases=tally.rare_disease_cases,
            quality=tally.quality(),
            llm=tally.llm_use(settings.llm) if settings.llm else None,
            judge=tally.judge_use(settings.judge) if settings.judge else None,
            corrections=corrections.use(self.corrected_ids) if corrections else None,
            orphanet=self.plan.references.tagger.vocabulary_info,
            targets={
                target: {
                    split: tally.table(target, split, names) for (of, split), names in shards.items() if of == target
                }
                for target in self.plan.targets
            },
            files={name: hash_file(folder / name) for name in files},
        )

    def _fingerprint(self) -> str:
        """Of all that decides the rows. That includes our own code and cue lists, which people edit between runs."""
        references = self.plan.references
        deciding = [
            self.recipe,
            self.plan.targets,
            self.plan.settings,
            references.tagger.vocabulary_info,
            references.corrections and references.corrections.file,
            resolve_endpoint(self.plan.endpoint).url if self.plan.uses_model else None,
            hash_folder(Path(__file__).parents[1]),
        ]
        return hashlib.sha256(to_json(deciding)).hexdigest()[:32]

    def _require_replaceable(self, out: Path) -> None:
        if vanishing := self._vanishing(out, {file.split for file in self.recipe.inputs}):
            raise ConvertError(
                f"{out} holds {', '.join(vanishing)}, which this run would remove. "
                "Add --overwrite to replace the folder anyway, or name another --out."
            )

    def _vanishing(self, out: Path, splits: Container[str]) -> list[str]:
        previous = existing_output(out)
        if previous is None or self.run.overwrite:
            return []
        return [
            f"{target}/{split}"
            for target, tables in previous.targets.items()
            for split in tables
            if target not in self.plan.targets or split not in splits
        ]
