"""The report's counts and charts, over every case."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, get_args

from convert.case import Section
from convert.reporting.counts import MILLION, CaseCounts, ranked
from convert.reporting.report_cases import ReportedCase

if TYPE_CHECKING:
    from convert.auditing.findings import Finding

HISTOGRAM_BARS = 8
COVERAGE_BANDS = ((1.0, "100%"), (0.99, "99–100%"), (0.95, "95–99%"), (0.9, "90–95%"), (0.0, "under 90%"))


@dataclass(frozen=True)
class Tile:
    value: str
    name: str
    note: str = ""
    is_alarming: bool = False


@dataclass(frozen=True)
class BarChart:
    title: str
    bars: list[tuple[str, int]]


class Figures(CaseCounts):
    def __init__(self) -> None:
        super().__init__()
        self.rejections: Counter[str] = Counter()
        self.file_findings = 0
        self._facts_per_case: Counter[int] = Counter()
        self._labels: Counter[str] = Counter()
        self._bands: Counter[str] = Counter()

    def add(self, entry: ReportedCase) -> None:
        case = entry.case
        self.count(case)
        self._facts_per_case[len(case.facts)] += 1
        self._labels.update(entry.labels)
        self._bands[next(name for least, name in COVERAGE_BANDS if case.quality.coverage >= least)] += 1
        self.sums["labelled"] += bool(case.flags or entry.standing)
        for finding in entry.findings:
            self.add_finding(finding)

    def add_finding(self, finding: "Finding") -> None:
        self.sums.update(["findings", finding.severity if finding.waived is None else "waived"])

    def labels(self) -> dict[str, int]:
        return ranked(self._labels)

    def reasons(self) -> dict[str, int]:
        return ranked(self.rejections)

    def tiles(self, *, is_audit: bool) -> list[Tile]:
        sums, cases, facts, rejected = self.sums, self.cases, self.sections.total(), self.rejections.total()
        if is_audit:
            note = f"warnings: {sums['warning']:,}" + (f", waived: {sums['waived']:,}" if sums["waived"] else "")
            tiles = [Tile(f"{sums['error']:,}", "Errors", note, sums["error"] > 0), Tile(f"{cases:,}", "Cases")]
        else:
            read = Tile(f"{cases + rejected:,}", "Rows read", f"{rejected:,} rejected", not cases)
            tiles = [read, Tile(f"{cases:,}", "Cases", "kept")]
        if not cases:
            return tiles
        tiles += [
            Tile(f"{facts:,}", "Facts", f"{facts / cases:.1f} per case"),
            Tile(_percent(sums["coverage"], cases * MILLION), "Coverage", "of source words kept"),
            Tile(_percent(sums["grounding"], cases * MILLION), "Grounding", "of fact words sourced"),
            Tile(f"{sums['labelled']:,}", "Flagged", f"{_percent(sums['labelled'], cases)} of cases"),
        ]
        if sentences := sums["llm_sentences"]:
            share = _percent(sentences - sums["llm_fallbacks"], sentences)
            tiles.append(Tile(share, "Model's facts kept", f"sentences left to rules: {sums['llm_fallbacks']:,}"))
        if self.verdicts.keys() - {None}:
            note = f"{self.verdicts['failed']:,} failed, {self.verdicts['unchecked']:,} unchecked"
            tiles.append(Tile(f"{self.verdicts['passed']:,}", "Passed the judge", note))
        if review := self.review():
            tiles.append(Tile(f"{review.accepted + review.corrected:,}", "Reviewed", f"{review.corrected:,} corrected"))
        return tiles

    def charts(self) -> list[BarChart]:
        sections = [(name.replace("_", " "), self.sections[name]) for name in get_args(Section) if self.sections[name]]
        charts = [
            BarChart("Cases by number of facts", self._histogram()),
            # Other benchmarks' facts have no sections.
            *([BarChart("Facts by section", sections)] if self.sections.keys() - {"other"} else ()),
            BarChart("Cases by coverage", [(name, self._bands[name]) for _, name in COVERAGE_BANDS]),
        ]
        return charts if self.cases else []

    def _histogram(self) -> list[tuple[str, int]]:
        """The last bar takes the longest hundredth, so that one huge case doesn't flatten the rest."""
        counts = self._facts_per_case
        if not counts:
            return []
        low = usual = min(counts)
        beyond = self.cases
        for usual in sorted(counts):
            beyond -= counts[usual]
            if beyond <= self.cases / 100:
                break
        width = math.ceil((usual - low + 1) / HISTOGRAM_BARS)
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
