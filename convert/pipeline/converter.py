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


@dataclass(frozen=True)
class Converter:
    stages: Sequence[Stage]
    targets: Sequence[Target]
    settings: CaseSettings

    def convert(self, row: Case | Rejected) -> Converted:
        if isinstance(row, Rejected):
            return row
        case = run_stages(self.stages, row)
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

    def convert_batch(self, batch: Batch) -> list[Converted]:
        return [self.convert(row) for row in batch]


def run_stages(stages: Iterable[Stage], case: Case) -> Case | Rejected:
    """A stage that raises costs its case only, unless every case would meet the same fault."""
    for stage in stages:
        try:
            outcome = stage(case)
        except (ConvertError, OSError, MemoryError, ImportError):
            raise
        except Exception as error:
            return _failed(case, getattr(stage, "__name__", type(stage).__name__), error)
        if isinstance(outcome, Rejected):
            return outcome
        case = outcome
    return case


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def _failed(case: Case, stage: str, error: Exception) -> Rejected:
    return case.rejected(stage, "stage_error", f"{stage} raised {type(error).__name__}: {error}", broken=True)
