"""Tells the cells of a table that were measured before treatment from those measured after it."""

import re
from collections.abc import Sequence

from convert.reports.acts import names_care
from convert.reports.role_cues import cues_in

_LABEL = re.compile(r"\(([^()]*)\)(?=.*(?: is | are |: ))|^([^:()]+): ")
_AFTER = re.compile(r"(?i)\b(?:after|post|following|on|during|under|with)\b")
_LATER = re.compile(r"(?i)discharge|follow[ -]?up|\bpost-?(?:op|treat|surg|therap)|\bpod\b")
_DATE = re.compile(
    r"(?i)\b(?:day|week|month|year|visit)s? ?[+#]?\d|\d(?:st|nd|rd|th)?[ -]?(?:day|week|month|year)|\b(?:19|20)\d\d\b"
    r"|\b\d\d?/\d\d?/\d\d\b"
)
_BEFORE = re.compile(
    r"(?i)\b(?:before|prior|earlier|ago|previous|admission|presentation|baseline|initial|pre)\b|\bpre-?op"
)


def time_of(cell: str) -> str | None:
    """The heading that dates a cell's fact: "Day 5", of "Sodium (mmol/L) (Day 5) is 131"."""
    labels = (found[1] or found[2] for found in _LABEL.finditer(cell))
    return next((one for one in labels if _DATE.search(one) or _BEFORE.search(one) or _is_after_care(one)), None)


def is_baseline(time: str, times: Sequence[str]) -> bool:
    """`times` are all that the table has, in order. Its first is the state in which the patient came."""
    is_before = _BEFORE.search(time) and not re.search(r"(?i)\b(?:after|post)", time)
    return not _is_after_care(time) and (bool(is_before) or time == times[0])


def _is_after_care(label: str) -> bool:
    is_treated = _AFTER.search(label) and (names_care(label) or "follow-up" in cues_in(label))
    return bool(is_treated or _LATER.search(label))
