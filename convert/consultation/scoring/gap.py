"""MediQ's share of the gap closed: how much of what the full record adds to the opening the doctor gained by asking."""

from collections.abc import Mapping

from convert.consultation.scoring import estimates
from convert.consultation.scoring.estimates import Column, Estimate
from convert.consultation.transcript import Outcome

GAP_CLOSED = "gap_closed"
_DECIDED = frozenset({"correct", "wrong", "unparsable"})


def gap_closed(
    initial: Mapping[str, Outcome], interactive: Mapping[str, Outcome], full: Mapping[str, Outcome]
) -> Estimate | None:
    """From each setting's outcomes by case, over the cases that are decided in all three."""
    outcomes = ([each.get(case) for each in (initial, interactive, full)] for case in interactive)
    cases = [[tuple(float(each == "correct") for each in three)] for three in outcomes if _DECIDED.issuperset(three)]
    # Where the gap itself may be nothing, its share has no bounds.
    return estimates.bootstrap(_share, cases, least_defined=0.975)


def _share(initial: Column, interactive: Column, full: Column) -> float | None:
    gap = full.sum() - initial.sum()
    return float((interactive.sum() - initial.sum()) / gap) if gap > 0 else None
