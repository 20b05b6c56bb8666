"""The report's counts and charts, over every case."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from convert.case import Section
from convert.reporting.report_cases import ReportedCase

HISTOGRAM_COLUMNS = 16
COVERAGE_BANDS = ((1.0, "100%"), (0.99, "99–100%"), (0.95, "95–99%"), (0.9, "90–95%"), (0.0, "under 90%"))
# Shares are summed as whole millionths: a sum of floats would depend on the order of the cases.
_MILLION = 1_000_000


@dataclass(frozen=True)
class Tile:
    value: str
    name: str
    note: str = ""


@dataclass(frozen=True)
class Chart:
    title: str
    bars: list[tuple[str, int]]
    kind: Literal["columns", "rows", "filters"] = "rows"


class Figures:
    def __init__(self) -> None:
        self.cases = 0
        self._sums: Counter[str] = Counter()
        self._facts_per_case: Counter[int] = Counter()
        self._sections: Counter[str] = Counter()
        self._labels: Counter[str] = Counter()
        self._bands: Counter[str] = Counter()

    def add(self, entry: ReportedCase) -> None:
        case, quality, sums = entry.case, entry.case.quality, self._sums
        self.cases += 1
        self._facts_per_case[len(case.facts)] += 1
        self._sections.update([fact.section for fact in case.facts])
        self._labels.update(entry.labels)
        self._bands[next(name for least, name in COVERAGE_BANDS if quality.coverage >= least)] += 1
        sums["coverage"] += round(quality.coverage * _MILLION)
        sums["grounding"] += round(quality.grounding * _MILLION)
        sums["labelled"] += bool(case.flags or entry.findings)
        sums["findings"] += len(entry.findings)
        sums["errors"] += entry.errors
        sums["llm_sentences"] += quality.llm_sentences or 0
        sums["llm_fallbacks"] += quality.llm_fallbacks or 0
        if quality.judge:
            sums["judged"] += 1
            sums[quality.judge] += 1

    def tiles(self, rejected: Mapping[str, int]) -> list[Tile]:
        sums, cases, facts = self._sums, self.cases, self._sections.total()
        tiles = [Tile(f"{cases:,}", "Cases", f"{sum(rejected.values()):,} more rejected" if rejected else "")]
        if not cases:
            return tiles
        tiles += [
            Tile(f"{facts:,}", "Facts", f"{facts / cases:.1f} per case"),
            Tile(_percent(sums["coverage"], cases * _MILLION), "Coverage", "of source words kept"),
            Tile(_percent(sums["grounding"], cases * _MILLION), "Grounding", "of fact words sourced"),
            Tile(f"{sums['labelled']:,}", "Flagged", f"{_percent(sums['labelled'], cases)} of cases"),
        ]
        if sums["findings"]:
            tiles.append(Tile(f"{sums['errors']:,}", "Errors", f"warnings: {sums['findings'] - sums['errors']:,}"))
        if sentences := sums["llm_sentences"]:
            share = _percent(sentences - sums["llm_fallbacks"], sentences)
            tiles.append(Tile(share, "Split by the model", f"sentences that fell back: {sums['llm_fallbacks']:,}"))
        if sums["judged"]:
            note = f"{sums['failed']:,} failed, {sums['unchecked']:,} unchecked"
            tiles.append(Tile(f"{sums['passed']:,}", "Passed the judge", note))
        return tiles

    def charts(self, rejected: Mapping[str, int]) -> list[Chart]:
        sections = [(name, self._sections[name]) for name in get_args(Section) if self._sections[name]]
        labels = "Cases by flag or finding" if self._sums["findings"] else "Cases by flag"
        charts = [
            Chart("Facts per case", self._histogram(), "columns"),
            # Other benchmarks' facts have no sections.
            *([Chart("Facts by section", sections)] if self._sections.keys() - {"other"} else ()),
            Chart(labels, _ranked(self._labels.items()), "filters"),
            Chart("Cases by coverage", [(name, self._bands[name]) for _, name in COVERAGE_BANDS]),
        ]
        return [*(charts if self.cases else ()), *([Chart("Rejected", _ranked(rejected.items()))] if rejected else ())]

    def _histogram(self) -> list[tuple[str, int]]:
        """The last column takes the longest hundredth, so that one huge case doesn't flatten the rest."""
        counts = self._facts_per_case
        if not counts:
            return []
        low = usual = min(counts)
        beyond = self.cases
        for usual in sorted(counts):
            beyond -= counts[usual]
            if beyond <= self.cases / 100:
                break
        width = math.ceil((usual - low + 1) / HISTOGRAM_COLUMNS)
        starts = range(low, usual + 1, width)
        columns: Counter[int] = Counter()
        for facts, cases in counts.items():
            columns[starts[min((facts - low) // width, len(starts) - 1)]] += cases
        names = [str(start) if width == 1 else f"{start}–{start + width - 1}" for start in starts]
        if max(counts) >= starts[-1] + width:
            names[-1] = f"{starts[-1]}+"
        return [(name, columns[start]) for name, start in zip(names, starts, strict=True)]


def _ranked(counts: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
    return sorted(counts, key=lambda item: (-item[1], item[0]))


def _percent(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{part * 1000 // whole / 10:g}%"
