"""The results as tables: to read (Markdown), to typeset (LaTeX) and to compute with (CSV)."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import TypeVar

from convert.comparison.preferences import Preference
from convert.comparison.results import RunDifference, RunScore
from convert.consultation.scoring.estimates import Estimate
from convert.consultation.scoring.wording import UNKNOWN, interval_text, value_text
from convert.exports.files import as_text
from convert.reporting.markdown import escape, one_line

Result = TypeVar("Result", RunScore, RunDifference)
Row = TypeVar("Row", RunScore, RunDifference, Preference)

_ESTIMATE_COLUMNS = ("value", "at_most", "low", "high", "n")
_LATEX_WORDS = {
    "\\": "textbackslash",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
}


@dataclass(frozen=True)
class ResultTable:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


def score_tables(scores: Sequence[RunScore]) -> list[ResultTable]:
    tables = []
    for title, label, section in _sections(scores):
        runs = list(dict.fromkeys(each.run for each in section))
        cells = {(each.group or each.metric, each.run): each.estimate for each in section}
        rows = []
        for name in dict.fromkeys(name for name, _ in cells):
            found = [cells.get((name, run)) for run in runs]
            counts = [f"{estimate.n:,}" if estimate else UNKNOWN for estimate in found]
            rows.append([name, *map(_with_interval, found), counts[0] if len(set(counts)) == 1 else " / ".join(counts)])
        tables.append(ResultTable(f"{title}, with 95% intervals", [label, *runs, "n"], rows))
    return tables


def difference_tables(differences: Sequence[RunDifference]) -> list[ResultTable]:
    tables = []
    for title, label, section in _sections(differences):
        for first, second in dict.fromkeys((each.first, each.second) for each in section):
            rows = [
                [
                    each.group or each.metric,
                    value_text(each.difference, signed=True),
                    interval_text(each.difference, signed=True),
                    _p_text(each.p_value),
                    _p_text(each.adjusted_p_value),
                    f"{each.difference.n:,}",
                ]
                for each in section
                if (each.first, each.second) == (first, second)
            ]
            headings = [label, "Difference", "95% interval", "p", "Adjusted p", "n"]
            tables.append(ResultTable(f"{title}: {second} minus {first}", headings, rows))
    return tables


def preference_tables(preferences: Sequence[Preference]) -> list[ResultTable]:
    tables = []
    for judge, first, second in dict.fromkeys((each.judge, each.first, each.second) for each in preferences):
        rows = [
            [
                each.criterion,
                *(f"{count:,}" for count in (each.wins, each.losses, each.ties)),
                _with_interval(each.win_rate),
                _p_text(each.p_value),
            ]
            for each in preferences
            if (each.first, each.second) == (first, second)
        ]
        headings = ["Criterion", "Wins", "Losses", "Ties", "Win rate", "p"]
        tables.append(ResultTable(f"Dialogues of {second} against {first}, judged by {judge}", headings, rows))
    return tables


def write_tables(stem: Path, kind: type[Row], results: Sequence[Row], tables: Sequence[ResultTable]) -> list[Path]:
    paths = [stem.with_suffix(suffix) for suffix in (".md", ".tex", ".csv")]
    paths[0].write_text("\n".join(map(_markdown, tables)), encoding="utf-8")
    paths[1].write_text("% Needs \\usepackage{booktabs}.\n" + "\n".join(map(_latex, tables)), encoding="utf-8")
    names = [
        name
        for field in fields(kind)
        for name in (_ESTIMATE_COLUMNS if field.type in (Estimate, Estimate | None) else [field.name])
    ]
    with paths[2].open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, names, extrasaction="ignore")
        writer.writeheader()
        for row in map(asdict, results):
            row |= row.get("estimate") or row.get("difference") or row["win_rate"] or {}
            writer.writerow({name: as_text(cell) if isinstance(cell, str) else cell for name, cell in row.items()})
    return paths


def _sections(results: Sequence[Result]) -> Iterator[tuple[str, str, list[Result]]]:
    """For each setting all metrics, and then accuracy by each column. Only rare diseases get every metric again."""
    for setting, by in dict.fromkeys((each.setting, each.by) for each in results):
        section = [each for each in results if (each.setting, each.by) == (setting, by)]
        if by is None:
            yield setting.capitalize(), "Metric", section
        elif accuracies := [each for each in section if each.metric == "accuracy"]:
            yield f"{setting.capitalize()}, accuracy by {by}", by, accuracies
        if by == "rarity" and (rare := [replace(each, group=None) for each in section if each.group == "rare"]):
            yield f"{setting.capitalize()}, rare diseases only", "Metric", rare


def _with_interval(estimate: Estimate | None) -> str:
    interval = interval_text(estimate)
    return value_text(estimate) + ("" if interval == UNKNOWN else f" ({interval})")


def _p_text(p_value: float | None) -> str:
    return UNKNOWN if p_value is None else "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def _markdown(table: ResultTable) -> str:
    rule = ["---", *["---:"] * (len(table.headings) - 1)]
    body = [[escape(row[0]), *(cell.replace("<", "\\<") for cell in row[1:])] for row in table.rows]
    lines = [f"| {' | '.join(cells)} |" for cells in (map(escape, table.headings), rule, *body)]
    return "\n".join([f"## {escape(table.title)}", "", *lines, ""])


def _latex(table: ResultTable) -> str:
    # A minus sign is longer than a hyphen.
    body = [[_tex(row[0]), *(re.sub(r"-(?=\d)", "$-$", _tex(cell)) for cell in row[1:])] for row in table.rows]
    heading, *rows = (" & ".join(cells) + r" \\" for cells in (map(_tex, table.headings), *body))
    alignment = "l" + "r" * (len(table.headings) - 1)
    opening = [
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{_tex(table.title)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
    ]
    return "\n".join(
        [*opening, r"\toprule", heading, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", r"\end{table}", ""]
    )


def _tex(text: str) -> str:
    def escaped(found: re.Match[str]) -> str:
        mark = found[0]
        # After a line break, a bracket or a star would be read as its argument.
        return rf"\{_LATEX_WORDS[mark]}{{}}" if mark in _LATEX_WORDS else f"{{{mark}}}" if mark in "[*" else rf"\{mark}"

    return re.sub(r"[\\~^<>|&%$#_{}\[*]", escaped, one_line(text))
