"""One input row through every stage: the work that each engine spreads over its workers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from convert.case import Case, Rejected, Stage
from convert.dataset.parts import Converted
from convert.dataset.rows import ROW_TYPES, Kept, json_lines
from convert.errors import ConvertError
from convert.settings import CaseSettings, Target

Item = TypeVar("Item")
Batch = list[Case | Rejected]
# Of one case's rows in one target, as JSON. Every reader of the folder holds a hundred rows or so at once.
MAX_STORED_BYTES = 20_000_000
# Stages share what they read of a sentence through small caches, which have to hold all of a run's sentences.
_CHARACTERS_A_RUN = 20_000


@dataclass(frozen=True)
class Converter:
    stages: Sequence[Stage]
    targets: Sequence[Target]
    settings: CaseSettings

    def convert(self, row: Case | Rejected) -> Converted:
        return self.convert_batch([row])[0]

    def convert_batch(self, batch: Batch) -> list[Converted]:
        """A stage takes several cases in a row, which is quicker: its code and word lists stay in the CPU's cache."""
        converted: list[Converted] = []
        for rows in _short_runs(batch):
            for stage in self.stages:
                rows = [_after(stage, row) for row in rows]
            converted += map(self._stored, rows)
        return converted

    def _stored(self, case: Case | Rejected) -> Converted:
        if isinstance(case, Rejected):
            return case
        try:
            lines = {target: json_lines(ROW_TYPES[target].rows_of(case, self.settings)) for target in self.targets}
        except Exception as error:
            return _failed(case, "write", error)
        if (size := max(map(len, lines.values()))) > MAX_STORED_BYTES:
            message = (
                f"the case takes {size / 1e6:,.1f} MB to store, and the limit is {MAX_STORED_BYTES / 1e6:.0f} MB. "
                "Take embedded images or files out of the row."
            )
            return case.rejected("write", "too_large", message, broken=True)
        return Kept(case.split, lines)


def run_stages(stages: Iterable[Stage], case: Case) -> Case | Rejected:
    row: Case | Rejected = case
    for stage in stages:
        row = _after(stage, row)
    return row


def _after(stage: Stage, row: Case | Rejected) -> Case | Rejected:
    """A stage that raises costs its case only, unless every case would meet the same fault."""
    if isinstance(row, Rejected):
        return row
    try:
        return stage(row)
    except (ConvertError, OSError, MemoryError, ImportError):
        raise
    except Exception as error:
        return _failed(row, getattr(stage, "__name__", type(stage).__name__), error)


def _short_runs(batch: Batch) -> Iterator[Batch]:
    run: Batch = []
    characters = 0
    for row in batch:
        run.append(row)
        characters += len(row.vignette) if isinstance(row, Case) else 0
        if characters >= _CHARACTERS_A_RUN:
            yield run
            run, characters = [], 0
    yield run


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def _failed(case: Case, stage: str, error: Exception) -> Rejected:
    return case.rejected(stage, "stage_error", f"{stage} raised {type(error).__name__}: {error}", broken=True)
