"""Compare saved consultations over the cases that they share."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from convert.case import Case
from convert.comparison.cautions import cautions_about
from convert.comparison.groups import Breakdown
from convert.comparison.preferences import Preference, judge_dialogues, preferences_of, write_bouts
from convert.comparison.results import RunDifference, RunScore, gaps_closed, results_of
from convert.comparison.runs import Arm, read_arms, trials_of
from convert.comparison.tables import difference_tables, preference_tables, score_tables, write_tables
from convert.consultation.judging.judge import Judge
from convert.dataset.folder import read_cases
from convert.errors import ConvertError
from convert.files import local_paths
from convert.flags import explains_flags
from convert.llm.client import ChatClient, Usage
from convert.publishing.references import local_folder
from convert.settings import EndpointSettings

_SUMMARY = "comparison.json"


@dataclass(frozen=True, kw_only=True)
class ComparisonSummary:
    out: Path
    runs: tuple[str, ...]
    shared: dict[str, int]
    """By setting, the consultations that every run finished."""
    scores: tuple[RunScore, ...]
    differences: tuple[RunDifference, ...]
    warnings: tuple[str, ...]
    files: tuple[str, ...]
    """The names of those written in `out`."""
    preferences: tuple[Preference, ...] = ()
    """With a judge, whose dialogues it preferred."""
    usage: Usage | None = None


@explains_flags
def compare_runs(
    runs: str | Path | Sequence[str | Path],
    *,
    out: str | Path,
    by: str | Sequence[str] = (),
    names: Sequence[str] = (),
    cases: str | Path | None = None,
    judge: str | None = None,
    endpoint: EndpointSettings | None = None,
) -> ComparisonSummary:
    """Write tables, figures and a page of dialogues for `runs`: folders of `run_consultations`, or transcript files.

    `by` names columns to break the scores down by. `cases`, the converted folder that was played, supplies them where
    the transcripts don't. A `judge` also reads each pair of `interactive` dialogues, and says which is the better.
    """
    from convert.comparison.page import write_page
    from convert.comparison.plots import write_plots

    arms = read_arms(local_paths(runs), [names] if isinstance(names, str) else names)
    folder = None if cases is None else _played_folder(cases, arms)
    trials = trials_of(arms)
    breakdown = Breakdown(trials, [by] if isinstance(by, str) else by, _cases_in(folder))
    scores, differences = results_of(trials, breakdown)
    scores += gaps_closed(arms, trials)
    warnings = [caution for trial in trials for caution in cautions_about(trial)]
    if not differences:
        warnings.append("No two runs have a score in common, so there are no differences.")
    bouts, usage = [], None
    if judge:
        endpoint = endpoint or EndpointSettings()
        with ChatClient(endpoint) as client:
            bouts = judge_dialogues(trials, Judge(client, judge), endpoint.concurrency)
            usage = client.usage
    preferences = preferences_of(bouts)
    if unjudged := sum(None in bout.winners.values() for bout in bouts):
        warnings.append(f"The judge left verdicts out for {unjudged:,} of {len(bouts):,} pairs of dialogues.")

    place = _cleared(Path(out).expanduser())
    of_scores, of_differences = score_tables(scores), difference_tables(differences)
    of_preferences = preference_tables(preferences)
    plots = write_plots(place, trials, scores, breakdown.columns)
    tables = [*of_differences, *of_preferences, *of_scores]
    write_page(page := place / "comparison.html", trials, warnings, tables, plots, _cases_in(folder))
    files = [
        page,
        *write_tables(place / "scores", RunScore, scores, of_scores),
        *write_tables(place / "differences", RunDifference, differences, of_differences),
        *(path for plot in plots for path in (plot.pdf, plot.png)),
    ]
    if bouts:
        files += write_tables(place / "preferences", Preference, preferences, of_preferences)
        files.append(write_bouts(place / "preferences.jsonl", bouts))
    summary = ComparisonSummary(
        out=place,
        runs=tuple(dict.fromkeys(arm.run for arm in arms)),
        shared={trial.title: len(trial.ids) for trial in trials},
        scores=tuple(scores),
        differences=tuple(differences),
        warnings=tuple(warnings),
        files=(*(path.name for path in files), _SUMMARY),
        preferences=tuple(preferences),
        usage=usage,
    )
    (place / _SUMMARY).write_bytes(TypeAdapter(ComparisonSummary).dump_json(summary, indent=2) + b"\n")
    return summary


def _played_folder(cases: str | Path, arms: Sequence[Arm]) -> Path:
    folder = local_folder(cases)
    played = {card.case_id for arm in arms for card in arm.cards.values()}
    if played.isdisjoint(case.id for case in read_cases(folder)):
        raise ConvertError("--cases has none of the cases that were played. Give the folder that the runs played.")
    return folder


def _cases_in(folder: Path | None) -> Iterable[Case]:
    return read_cases(folder) if folder else ()


def _cleared(out: Path) -> Path:
    """Without an earlier comparison's files, so that no stale figure is taken for this one's. Other files stay."""
    if out.is_file():
        raise ConvertError(f"--out {out} is a file. The comparison needs a folder: name a new one.")
    out.mkdir(parents=True, exist_ok=True)
    try:
        earlier = set(json.loads((out / _SUMMARY).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        earlier = set()
    for path in out.iterdir():
        if path.name in earlier:
            path.unlink()
    return out
