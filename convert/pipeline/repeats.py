"""--drop near_duplicate: rejects each row that repeats or nearly repeats an earlier one, in any split."""

from array import array
from collections.abc import Callable, Iterator

from convert.auditing.overlap import CaseIndex
from convert.case import Case, Rejected


def without_repeats(read: Callable[[], Iterator[Case | Rejected]]) -> Iterator[Case | Rejected]:
    """Reads the rows twice: likeness is found for all of them at once, and before any is converted."""
    index, positions = CaseIndex(), array("q")
    for position, row in enumerate(read()):
        if isinstance(row, Case):
            index.add(row)
            positions.append(position)
    matches = {positions[match.case]: match for match in index.matches(index)}
    for position, row in enumerate(read()):
        if isinstance(row, Case) and (match := matches.get(position)):
            yield row.rejected("drop", match.repeat, f"the case {match.describe(index)}.")
        else:
            yield row
