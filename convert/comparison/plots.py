"""Draws the figures at column width, in colours and markers that survive colour blindness and grey print."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from convert.comparison import curves
from convert.comparison.curves import Panel
from convert.comparison.results import RunScore
from convert.comparison.runs import SETTINGS, Trial
from convert.consultation.scoring.estimates import Estimate

# Okabe and Ito's palette, without its yellow.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "osD^vP"
_WIDTH = 3.4
_MOST_ACROSS = 3
_UNDECIDED: dict[str, Any] = {"linewidth": 4.5, "alpha": 0.25, "solid_capstyle": "butt"}
_STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "grid.linewidth": 0.5,
    "lines.markersize": 3.5,
    "lines.linewidth": 1,
    # Journals refuse the default Type 3 fonts.
    "pdf.fonttype": 42,
    # A dollar sign in a run's name is no formula.
    "text.parse_math": False,
}
_INTERVALS = "Thin lines are 95% intervals."


@dataclass(frozen=True)
class Plot:
    caption: str
    png: Path
    pdf: Path


def write_plots(out: Path, trials: Sequence[Trial], scores: Sequence[RunScore], columns: Sequence[str]) -> list[Plot]:
    """Those for which the runs have data. A run has the same colour in all."""
    arms = [arm for trial in trials for arm in trial.arms]
    names = list(dict.fromkeys([*(arm.run for arm in arms), *(arm.name for arm in arms)]))
    looks = {
        name: {"color": _COLOURS[place % len(_COLOURS)], "marker": _MARKERS[place % len(_MARKERS)]}
        for place, name in enumerate(names)
    }
    plots = []
    with matplotlib.rc_context(_STYLE):
        for stem, caption, figure in _figures(trials, scores, columns, looks):
            plot = Plot(f"{caption} {_INTERVALS}", out / f"{stem}.png", out / f"{stem}.pdf")
            figure.savefig(plot.png, dpi=300)
            figure.savefig(plot.pdf, metadata={"CreationDate": None})
            plots.append(plot)
    return plots


_Looks = Mapping[str, Mapping[str, Any]]


def _figures(
    trials: Sequence[Trial], scores: Sequence[RunScore], columns: Sequence[str], looks: _Looks
) -> Iterator[tuple[str, str, Figure]]:
    if dots := curves.by_setting(trials):
        yield "accuracy_by_setting", "Accuracy in each setting.", _dots(dots, looks, SETTINGS)
    if lines := curves.by_turn(trials):
        figure = _lines(lines, looks, "Turns", "Answered correctly by then (%)")
        yield (
            "accuracy_by_turn",
            "The share of cases that the doctor had answered correctly by each turn or, for a run with "
            "--answer-each-turn, would have if stopped there.",
            figure,
        )
    if lines := curves.by_level(trials):
        figure = _lines(lines, looks, "Level of information (%)", "Accuracy (%)")
        yield "accuracy_by_level", "Accuracy at each level of the gradient.", figure
    if lines := curves.calibration(trials):
        figure = _lines(lines, looks, "Confidence (%)", "Accuracy (%)")
        for axes in figure.axes:
            axes.plot([0, 100], [0, 100], color="grey", linestyle="--", linewidth=0.7, zorder=1)
        yield (
            "calibration",
            "Accuracy in each fifth of the answers, ordered by confidence. A calibrated doctor is on the diagonal.",
            figure,
        )
    for column in columns:
        if dots := curves.by_group(scores, column):
            # The prefix keeps a column named "level" from taking another figure's file.
            yield (
                f"groups_by_{re.sub(r'[^a-z0-9]+', '_', column.lower())}",
                f"Accuracy by {column}.",
                _dots(dots, looks),
            )


def _dots(panels: Sequence[Panel[str]], looks: _Looks, order: Sequence[str] = ()) -> Figure:
    """A row for each category, so that long names stay readable."""
    rows = [list(dict.fromkeys(name for points in panel.series.values() for name in points)) for panel in panels]
    runs = max(len(panel.series) for panel in panels)
    figure, all_axes = _canvas(panels, looks, 0.7 + max(map(len, rows)) * max(0.32, 0.1 + 0.1 * runs))
    for axes, panel, found in zip(all_axes, panels, rows, strict=True):
        names = [name for name in order if name in found] or found
        for place, (run, points) in enumerate(panel.series.items()):
            shift = (place - (len(panel.series) - 1) / 2) * 0.7 / len(panel.series)
            for name, estimate in points.items():
                _dot(axes, names.index(name) + shift, estimate, looks[run])
        counts = [max(points[name].n for points in panel.series.values() if name in points) for name in names]
        labels = [textwrap.fill(f"{name} (n\u00a0=\u00a0{n:,})", 24) for name, n in zip(names, counts, strict=True)]
        axes.set_yticks(range(len(names)), labels)
        axes.set(xlabel="Accuracy (%)", xlim=(-3, 103), ylim=(len(names) - 0.5, -0.5))
        axes.grid(axis="x")
    return figure


def _lines(panels: Sequence[Panel[float]], looks: _Looks, across: str, up: str) -> Figure:
    figure, all_axes = _canvas(panels, looks, 2.4)
    for axes, panel in zip(all_axes, panels, strict=True):
        span = max(x for points in panel.series.values() for x in points)
        # Where the runs share their places they stand a little apart, so that one's intervals don't hide another's.
        gap = span * 0.012 if len({tuple(points) for points in panel.series.values()}) == 1 else 0
        for place, (run, points) in enumerate(panel.series.items()):
            _curve(axes, points, (place - (len(panel.series) - 1) / 2) * gap, looks[run])
        axes.set(xlabel=across, ylabel=up, ylim=(-3, 103))
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.grid(axis="y")
    return figure


def _curve(axes: Axes, points: Mapping[float, Estimate], shift: float, look: Mapping[str, Any]) -> None:
    """Through the lower bounds, with a band up to the upper ones."""
    places = [x + shift for x in points]
    least = [100 * each.value for each in points.values()]
    most = [100 * (each.at_most or each.value) for each in points.values()]
    axes.plot(places, least, **look)
    axes.fill_between(places, least, most, color=look["color"], alpha=_UNDECIDED["alpha"], linewidth=0)
    for x, each in zip(places, points.values(), strict=True):
        if each.low is not None and each.high is not None:
            axes.plot([x, x], [100 * each.low, 100 * each.high], color=look["color"], linewidth=0.6)


def _dot(axes: Axes, row: float, estimate: Estimate, look: Mapping[str, Any]) -> None:
    if estimate.low is not None and estimate.high is not None:
        axes.plot([100 * estimate.low, 100 * estimate.high], [row, row], color=look["color"], linewidth=0.6)
    ends = [100 * estimate.value, 100 * (estimate.at_most or estimate.value)]
    axes.plot(ends, [row, row], color=look["color"], **_UNDECIDED)
    axes.plot(ends, [row, row], linestyle="none", **look)


def _canvas(panels: Sequence[Panel[Any]], looks: _Looks, height: float) -> tuple[Figure, list[Axes]]:
    across = 2 if len(panels) == 4 else min(len(panels), _MOST_ACROSS)
    down = -(-len(panels) // across)
    entries = {textwrap.fill(run, 50): Line2D([], [], **looks[run]) for panel in panels for run in panel.series}
    if any(each.at_most for panel in panels for points in panel.series.values() for each in points.values()):
        entries["undecided answers"] = Line2D([], [], color="grey", **_UNDECIDED)
    width = _WIDTH * across
    # About 15 letters go into an inch, and a legend's marker takes the room of 8.
    beside = max(1, min(len(entries), int(15 * width / (8 + min(50, max(map(len, entries)))))))
    if sum(8 + len(entry) for entry in entries) <= 15 * width:
        beside = len(entries)
    figure = Figure(figsize=(width, height * down + 0.18 * -(-len(entries) // beside)), layout="constrained")
    all_axes = [figure.add_subplot(down, across, place + 1, title=panel.title) for place, panel in enumerate(panels)]
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=beside, frameon=False)
    return figure, all_axes
