"""Tells the cells of a table that were measured before treatment from those measured after it."""

import re

from convert.reports.acts import names_care
from convert.reports.role_cues import cues_in
from convert.text.durations import DAY_OR_LONGER

_LABEL = re.compile(r"\(([^()]*)\)(?=.*(?: is | are |: ))|^([^:()]+): ")
# A row may give all its values in one fact: "Sodium is 122 (Day 1), 134 (Day 5)".
_CELL = re.compile(r"(?:(?<= is )|(?<= are )|(?<=: )|, )(?:(?! is | are )[^(),:]|,(?=\d))+ \(([^()]*)\)")
_AFTER = re.compile(r"(?i)\b(?:after|post|following|on|during|under|with)\b")
_LATER = re.compile(r"(?i)discharge|follow[ -]?up|\bpost-?(?:op|treat|surg|therap)|\bpod\b")
_DATE = re.compile(
    rf"(?i)\b(?:{DAY_OR_LONGER}|visit)s? ?[+#]?\d|\d(?:st|nd|rd|th)?[ -]?{DAY_OR_LONGER}"
    r"|^\D*(?:19|20)\d\d$|\b\d\d?/\d\d?/\d\d"
)
_BEFORE = re.compile(
    r"(?i)\b(?:before|prior|earlier|ago|previous|admission|presentation|baseline|initial|pre)\b|\bpre-?op"
)


class DatedTable:
    """Feed it each fact of one table in turn. Its first date is that on which the patient came."""

    def __init__(self) -> None:
        self._first: str | None = None

    def before_treatment(self, fact: str) -> str | None:
        """The fact without its later values, which may leave nothing. None if no heading dates it."""
        cells = [cell for cell in _CELL.finditer(fact) if _is_time(cell[1])]
        if len(cells) > 1:
            kept = [cell[0].removeprefix(", ") for cell in cells if self._is_baseline(cell[1])]
            return fact[: cells[0].start()] + ", ".join(kept) + fact[cells[-1].end() :] if kept else ""
        labels = [*(found[1] or found[2] or "" for found in _LABEL.finditer(fact)), *(cell[1] for cell in cells)]
        time = next(filter(_is_time, labels), None)
        return None if time is None else fact if self._is_baseline(time) else ""

    def _is_baseline(self, time: str) -> bool:
        self._first = self._first or time
        is_before = _BEFORE.search(time) and not re.search(r"(?i)\b(?:after|post)", time)
        return not _is_after_care(time) and (bool(is_before) or time == self._first)


def _is_time(label: str) -> bool:
    is_range = re.search(r"(?i)reference|range|normal", label)
    return not is_range and (bool(_DATE.search(label) or _BEFORE.search(label)) or _is_after_care(label))


def _is_after_care(label: str) -> bool:
    is_treated = _AFTER.search(label) and (names_care(label) or "follow-up" in cues_in(label))
    return bool(is_treated or _LATER.search(label))
