"""The report's counts and charts, over every case."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from convert.case import Section
from convert.reporting.counts import MILLION, CaseCounts, ranked
from convert.reporting.report_cases import ReportedCase

HISTOGRAM_COLUMNS = 16
COVERAGE_BANDS = ((1.0, "100%"), (0.99, "99–100%"), (0.95, "95–99%"), (0.9, "90–95%"), (0.0, "under 90%"))


@dataclass(frozen=True)
class Tile:
    value: str
    name: str
    note: str = ""


@dataclass(frozen=True)
class BarChart:
    title: str
    bars: list[tuple[str, int]]
    kind: Literal["columns", "rows", "filters"] = "rows"


class Figures(CaseCounts):
    def __init__(self) -> None:
        super().__init__()
        self._facts_per_case: Counter[int] = Counter()
        self._labels: Counter[str] = Counter()
        self._bands: Counter[str] = Counter()

    def add(self, entry: ReportedCase) -> None:
        case, quality, sums = entry.case, entry.case.quality, self.sums
        self.count(case)
        self._facts_per_case[len(case.facts)] += 1
        self._labels.update(entry.labels)
        self._bands[next(name for least, name in COVERAGE_BANDS if quality.coverage >= least)] += 1
        sums["labelled"] += bool(case.flags or entry.findings)
        sums["findings"] += len(entry.findings)
        sums["errors"] += entry.errors

    def tiles(self, rejected: Mapping[str, int]) -> list[Tile]:
        sums, cases, facts = self.sums, self.cases, self.sections.total()
        tiles = [Tile(f"{cases:,}", "Cases", f"{sum(rejected.values()):,} more rejected" if rejected else "")]
        if not cases:
            return tiles
        tiles += [
            Tile(f"{facts:,}", "Facts", f"{facts / cases:.1f} per case"),
            Tile(_percent(sums["coverage"], cases * MILLION), "Coverage", "of source words kept"),
            Tile(_percent(sums["grounding"], cases * MILLION), "Grounding", "of fact words sourced"),
            Tile(f"{sums['labelled']:,}", "Flagged", f"{_percent(sums['labelled'], cases)} of cases"),
        ]
        if sums["findings"]:
            tiles.append(Tile(f"{sums['errors']:,}", "Errors", f"warnings: {sums['findings'] - sums['errors']:,}"))
        if sentences := sums["llm_sentences"]:
            share = _percent(sentences - sums["llm_fallbacks"], sentences)
            tiles.append(Tile(share, "Split by the model", f"sentences that fell back: {sums['llm_fallbacks']:,}"))
        if self.verdicts.keys() - {None}:
            note = f"{self.verdicts['failed']:,} failed, {self.verdicts['unchecked']:,} unchecked"
            tiles.append(Tile(f"{self.verdicts['passed']:,}", "Passed the judge", note))
        return tiles

    def charts(self, rejected: Mapping[str, int]) -> list[BarChart]:
        sections = [(name, self.sections[name]) for name in get_args(Section) if self.sections[name]]
        labels = "Cases by flag or finding" if self.sums["findings"] else "Cases by flag"
        charts = [
            BarChart("Facts per case", self._histogram(), "columns"),
            # Other benchmarks' facts have no sections.
            *([BarChart("Facts by section", sections)] if self.sections.keys() - {"other"} else ()),
            BarChart(labels, list(ranked(self._labels).items()), "filters"),
            BarChart("Cases by coverage", [(name, self._bands[name]) for _, name in COVERAGE_BANDS]),
        ]
        left_out = [BarChart("Rejected", list(ranked(rejected).items()))] if rejected else []
        return (charts if self.cases else []) + left_out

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


def _percent(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{part * 1000 // whole / 10:g}%"
