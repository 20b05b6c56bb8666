"""The job of copying other folders' cases, all of them or a choice, into a new one."""

from collections.abc import Callable, Container, Generator, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from convert.case import Rejected, SourceInfo
from convert.curation.correcting import Corrector
from convert.curation.parents import ParentFolder, as_case_row, in_order
from convert.dataset.lineage import Made, conversions, deriving_command, distinct_sources
from convert.dataset.manifest import CorrectedCase, CorrectionsUse, SelectOptions, Settings
from convert.dataset.parts import Converted
from convert.pipeline.tally import RunTally
from convert.settings import Target

# From a case's position among the parents' cases to the reason for leaving it out and a message, if it is.
Verdicts = Callable[[int], tuple[str, str] | None]


@dataclass(frozen=True)
class Derivation:
    """A job for `Output`."""

    folders: Sequence[ParentFolder]
    targets: tuple[Target, ...]
    selection: SelectOptions | None = None
    verdicts: Verdicts = lambda _: None
    corrector: Corrector | None = None

    @property
    def splits(self) -> Container[str]:
        return {split for split, _ in in_order(self.folders)}

    @property
    def corrected_ids(self) -> Container[str]:
        new = self.corrector.corrections.cases if self.corrector else ()
        return {*new, *(name for use in self._corrections() for name in use.cases)}

    def deciding(self) -> object:
        return [[folder.record for folder in self.folders], self.selection]

    def expected_rows(self) -> int:
        return sum(folder.manifest.counts.kept for folder in self.folders)

    def outcomes(self, finished: int) -> Generator[Converted]:
        cases = (
            (folder, split, rows)
            for split, folder in in_order(self.folders)
            for rows in folder.cases(self.targets, split)
        )
        for position, (folder, split, stored) in islice(enumerate(cases), finished, None):
            rows = self.corrector(stored, split) if self.corrector else stored
            if isinstance(rows, Rejected):
                yield rows
            elif verdict := self.verdicts(position):
                yield folder.outline(as_case_row(rows[self.targets[0]][0], split)).rejected("select", *verdict)
            else:
                yield folder.kept(rows, split)

    def require_unchanged(self) -> None:
        for folder in self.folders:
            folder.require_unchanged()

    def origin(self, tally: RunTally) -> dict[str, Any]:
        parents = [folder.record for folder in self.folders]
        made = conversions(parents, tally.sources)
        llm, judge = _named(one.settings.llm for one in made), _named(one.settings.judge for one in made)
        vocabularies = [one.orphanet for one in made if one.orphanet]
        return {
            "source": _source(distinct_sources(made)),
            "command": deriving_command(parents, self.selection, self.targets),
            "settings": _shared_settings(made),
            "llm": tally.llm_use(llm) if llm else None,
            "judge": tally.judge_use(judge) if judge else None,
            "corrections": self._all_corrections(tally),
            # The poorest, whose limits the whole has.
            "orphanet": min(vocabularies, key=lambda vocabulary: vocabulary.diseases, default=None),
            "parents": parents,
            "selection": self.selection,
        }

    def _corrections(self) -> list[CorrectionsUse]:
        return [use for folder in self.folders if (use := folder.manifest.corrections)]

    def _all_corrections(self, tally: RunTally) -> CorrectionsUse | None:
        """Earlier reasons and waivers stay with the cases that are kept. Each parent's record has the rest."""
        uses = self._corrections()
        unmatched: tuple[str, ...] = ()
        cases = {name: one for use in uses for name, one in use.cases.items() if name in tally.corrected_kept_ids}
        if self.corrector:
            new = self.corrector.corrections.use(tally.corrected_ids, tally.reviews)
            cases |= {name: _after(cases.get(name), one) for name, one in new.cases.items()}
            uses, unmatched = [*uses, new], new.unmatched
        elif not cases:
            return None
        first, *more = dict.fromkeys(file for use in uses for file in (use.file, *use.more_files))
        return CorrectionsUse(file=first, cases=cases, unmatched=unmatched, more_files=tuple(more))


def _after(earlier: CorrectedCase | None, later: CorrectedCase) -> CorrectedCase:
    if earlier is None:
        return later
    both = {
        "reason": later.reason or earlier.reason,
        "changes": tuple(dict.fromkeys(earlier.changes + later.changes)),
        "waivers": earlier.waivers | later.waivers,
        "reviewed": earlier.reviewed or later.reviewed,
    }
    return later.model_copy(update=both)


def _named(models: Iterable[str | None]) -> str:
    return ", ".join(dict.fromkeys(filter(None, models)))


def _source(sources: Sequence[SourceInfo]) -> SourceInfo:
    if len(sources) == 1:
        return sources[0]
    *others, last = (source.title for source in sources)
    licenses = {source.license for source in sources}
    return SourceInfo(
        name="merged",
        title=f"{', '.join(others)} and {last}",
        license=licenses.pop() if len(licenses) == 1 else None,
        synthetic=all(source.synthetic for source in sources),
    )


def _shared_settings(made: Sequence[Made]) -> Settings:
    """Those on which all agree. One source that was cut short is enough for the whole to be."""
    first, *others = (dict(one.settings) for one in made)
    shared = {name: value for name, value in first.items() if all(other[name] == value for other in others)}
    return Settings.model_validate(shared | {"limit": max(one.settings.limit or 0 for one in made) or None})
