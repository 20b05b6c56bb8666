"""An estimate in words, the same in the terminal and in every table."""

from convert.consultation.scoring.estimates import Estimate

UNKNOWN = "-"


def value_text(estimate: Estimate | None, *, signed: bool = False) -> str:
    """Both bounds, where undecided answers leave it open."""
    if estimate is None or not estimate.n:
        return UNKNOWN
    ends = (estimate.value,) if estimate.at_most in (None, estimate.value) else (estimate.value, estimate.at_most)
    return " to ".join(_number(end, estimate.is_share, signed) for end in ends)


def interval_text(estimate: Estimate | None, *, signed: bool = False) -> str:
    if estimate is None or estimate.low is None or estimate.high is None:
        return UNKNOWN
    return " to ".join(_number(end, estimate.is_share, signed) for end in (estimate.low, estimate.high))


def _number(value: float | None, is_share: bool, signed: bool) -> str:
    return f"{value:{'+' if signed else ''}z{'.1%' if is_share else '.2f'}}"
