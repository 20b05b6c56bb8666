"""From a job's outcomes to an output folder, with its manifest, card and report."""

import errno
import hashlib
from collections.abc import Callable, Container, Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, Protocol

from pydantic_core import to_json

from convert.dataset.folder import CARD, MANIFEST, REJECTED, REPORT
from convert.dataset.hashing import hash_file, hash_folder
from convert.dataset.manifest import Manifest
from convert.dataset.parts import Converted, Parts
from convert.dataset.rows import Kept
from convert.dataset.staging import existing_output, staging_for
from convert.errors import ConvertError
from convert.pipeline.progress import progress_meter
from convert.pipeline.tally import RunTally
from convert.reporting.card import render_card
from convert.reporting.counts import ranked
from convert.reporting.report import Report
from convert.settings import RunSettings, Target
from convert.version import VERSION

Shards = dict[tuple[Target, str], list[str]]


class Job(Protocol):
    """What fills a folder: a conversion, or a choice among the cases of other folders."""

    @property
    def targets(self) -> tuple[Target, ...]: ...

    @property
    def splits(self) -> Container[str]: ...

    @property
    def corrected_ids(self) -> Container[str]:
        """The ids for which the tally is to note whether a row had them."""

    def deciding(self) -> object:
        """All that decides the rows. An interrupted job's work is taken over only if this is the same."""

    def expected_rows(self) -> int | None: ...

    def outcomes(self, finished: int) -> Generator[Converted]:
        """One for each row, split by split, but for the first `finished` rows."""

    def require_unchanged(self) -> None:
        """Raises ConvertError if what the job reads has changed since it began."""

    def origin(self, tally: RunTally) -> dict[str, Any]:
        """The fields of the manifest that say where the rows came from."""


class Output:
    def __init__(self, job: Job, out: Path, run: RunSettings) -> None:
        self._job, self._out, self._run = job, out, run
        self._report = Report()
        self.tally = RunTally(job.corrected_ids)
        self.resumed_rows = 0
        # Targets and splits of the previous output that the result lacks. If there are any, nothing was written.
        self.vanishing: list[str] = []

    def rehearse(self) -> Manifest:
        """Count, but write nothing."""
        self._require_replaceable()
        self._consume(lambda outcomes: sum(1 for _ in outcomes))
        self._job.require_unchanged()
        return self._manifest({}, self._out)

    def write(self) -> Manifest:
        with staging_for(self._out) as staging:
            self._require_replaceable()
            parts = Parts(staging.parts_folder(self._fingerprint()), self._job.targets, self._job.require_unchanged)
            try:
                self._consume(parts.write, parts.replay())
                manifest = self._fill(staging.new_folder(), parts)
                self.vanishing = self._vanishing(manifest.targets[self._job.targets[0]])
                if not self.vanishing:
                    staging.commit()
            except OSError as error:
                if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                    raise
                raise ConvertError(
                    f"There is no room to write {self._out} ({error.strerror}). Any previous output is unchanged. "
                    "Free some space and run the same command again to resume, or name another --out."
                ) from error
            finally:
                staging.tidy(keep_parts=bool(parts.finished) and not self.vanishing)
        return manifest

    def _consume(self, consume: Callable[[Iterable[Converted]], object], finished: Iterable[Converted] = ()) -> None:
        with progress_meter(self._run.progress, self._job.expected_rows) as show:
            self.resumed_rows = sum(1 for _ in self._counted(finished, show))
            with closing(self._job.outcomes(self.resumed_rows)) as outcomes:
                consume(self._counted(outcomes, show))

    def _counted(self, outcomes: Iterable[Converted], show: Callable[[int], None]) -> Iterator[Converted]:
        for outcome in outcomes:
            if isinstance(outcome, Kept):
                case = outcome.stored_case()
                self.tally.add_kept(outcome, case)
                self._report.add(case)
            else:
                self.tally.add_rejected(outcome)
                self._report.add_rejected(outcome)
            show(self.tally.read)
            yield outcome

    def _fill(self, folder: Path, parts: Parts) -> Manifest:
        manifest = self._manifest(parts.assemble(folder), folder)
        (folder / MANIFEST).write_bytes(manifest.model_dump_json(indent=2).encode() + b"\n")
        (folder / CARD).write_bytes(render_card(manifest, folder, template=self._run.card_template).encode())
        self._report.write(folder / REPORT, manifest.source.title, source_name=manifest.source.name)
        return manifest

    def _manifest(self, shards: Shards, folder: Path) -> Manifest:
        tally = self.tally
        files = [] if self._run.dry_run else [*(name for names in shards.values() for name in names), REJECTED]
        return Manifest(
            tool_version=VERSION,
            **self._job.origin(tally),
            counts=tally.counts(),
            splits=tally.splits(),
            broken=tally.broken,
            rejections=ranked(tally.rejections),
            sources=ranked(tally.sources),
            flags=ranked(tally.flags),
            licenses=ranked(tally.licenses),
            question_types=ranked(tally.question_types),
            answer_origins=ranked(tally.answer_origins),
            rare_disease_cases=tally.rare_disease_cases,
            quality=tally.quality(),
            review=tally.review(),
            targets={
                target: {
                    split: tally.table(target, split, names) for (of, split), names in shards.items() if of == target
                }
                for target in self._job.targets
            },
            files={name: hash_file(folder / name) for name in files},
        )

    def _fingerprint(self) -> str:
        # Our own code and cue lists decide the rows too, and people edit them between runs.
        deciding = [self._job.deciding(), self._job.targets, hash_folder(Path(__file__).parents[1])]
        return hashlib.sha256(to_json(deciding)).hexdigest()[:32]

    def _require_replaceable(self) -> None:
        if vanishing := self._vanishing(self._job.splits):
            raise ConvertError(
                f"{self._out} holds {', '.join(vanishing)}, which this run would remove. "
                "Add --overwrite to replace the folder anyway, or name another --out."
            )

    def _vanishing(self, splits: Container[str]) -> list[str]:
        previous = existing_output(self._out)
        if previous is None or self._run.overwrite:
            return []
        return [
            f"{target}/{split}"
            for target, tables in previous.targets.items()
            for split in tables
            if target not in self._job.targets or split not in splits
        ]
