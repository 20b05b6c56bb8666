"""One conversion: a source's rows through the stages."""

from collections.abc import Container, Generator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from convert.dataset.parts import Converted
from convert.llm.client import Usage
from convert.llm.endpoint import resolve_endpoint
from convert.pipeline.engines import Runner
from convert.pipeline.plan import Plan
from convert.pipeline.progress import expected_rows
from convert.pipeline.recipe import Recipe
from convert.pipeline.repeats import without_repeats
from convert.pipeline.tally import RunTally
from convert.pipeline.watch import WatchedInput
from convert.settings import RunSettings, Target
from convert.sources.stream import OpenedSource


@dataclass
class Conversion:
    """A job for `Output`."""

    source: OpenedSource
    plan: Plan
    recipe: Recipe
    run: RunSettings
    inputs: list[WatchedInput]
    usage: Usage | None = None

    @property
    def targets(self) -> tuple[Target, ...]:
        return self.plan.targets

    @property
    def splits(self) -> Container[str]:
        return {file.split for file in self.recipe.inputs}

    @property
    def corrected_ids(self) -> Container[str]:
        corrections = self.plan.references.corrections
        return corrections.cases if corrections else ()

    def deciding(self) -> object:
        references = self.plan.references
        return [
            self.recipe,
            self.plan.settings,
            references.tagger.vocabulary_info,
            references.corrections and references.corrections.files,
            resolve_endpoint(self.plan.endpoint).url if self.plan.uses_model else None,
        ]

    def expected_rows(self) -> int | None:
        return expected_rows(self.source)

    def outcomes(self, finished: int) -> Generator[Converted]:
        corrections, runner = self.plan.references.corrections, Runner(self.plan, self.run)
        read = partial(self.source.cases, corrections.keyed_ids if corrections else ())
        rows = without_repeats(read) if "near_duplicate" in self.plan.settings.drop else read()
        try:
            # The finished rows are read again, since they decide which later rows are repeats.
            yield from runner.outcomes(islice(rows, finished, None))
        except Exception:
            # A file that is being rewritten looks damaged, which is not the cause to name.
            self.require_unchanged()
            raise
        self.require_unchanged()
        self.usage = runner.usage

    def require_unchanged(self) -> None:
        for watched in self.inputs:
            watched.require_unchanged()

    def origin(self, tally: RunTally) -> dict[str, Any]:
        settings, references = self.recipe.settings, self.plan.references
        return {
            **vars(self.recipe),
            "llm": tally.llm_use(settings.llm) if settings.llm else None,
            "judge": tally.judge_use(settings.judge) if settings.judge else None,
            "corrections": references.corrections and references.corrections.use(tally.corrected_ids, tally.reviews),
            "orphanet": references.tagger.vocabulary_info,
        }
