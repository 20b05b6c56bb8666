"""The scores of `convert consult` as tables."""

import re
from dataclasses import asdict

from rich.table import Table

from convert.api.consult import ConsultationSummary
from convert.cli.output import plain_console
from convert.consultation.scoring.case_scores import LEVEL_CONTROL
from convert.consultation.scoring.estimates import Estimate
from convert.consultation.scoring.scores import Scores
from convert.consultation.scoring.wording import interval_text, value_text
from convert.consultation.settings import CONFIDENCE_METHODS
from convert.llm.exchange import describe_usage

_IDS_SHOWN = 5


def show_scores(summary: ConsultationSummary) -> None:
    console = plain_console()
    for setting, scores in summary.scores.items():
        _show_setting(summary, setting, scores)
    console.print()
    for warning in summary.warnings:
        console.print(f"Warning: {warning}")
    lists = {"Solved from the opening alone": summary.solved_from_opening, "Unsolved in full": summary.unsolved_in_full}
    for title, ids in lists.items():
        if ids is not None:
            shown = ", ".join(ids[:_IDS_SHOWN]) + (", ..." if len(ids) > _IDS_SHOWN else "")
            console.print(f"{title}: {len(ids):,}" + (f" ({shown})" if ids else ""))
    if summary.solved_from_opening or summary.unsolved_in_full:
        console.print(
            f"To drop these cases, run `convert select` on the folder with --corrections {summary.corrections}"
        )
    if gap := summary.gap_closed:
        console.print(
            f"Share of the gap from initial to full that asking closed: {value_text(gap)} "
            f"(95% interval: {interval_text(gap)}; {gap.n:,} cases)"
        )
    for line in describe_usage(summary.usage) if summary.usage else ():
        console.print(line)
    for problem in summary.problems:
        console.print(f"Error: {problem}")
    resumed = f" ({summary.resumed:,} saved earlier)" if summary.resumed else ""
    console.print(f"Transcripts and scores: {summary.out}{resumed}")


def _show_setting(summary: ConsultationSummary, setting: str, scores: Scores) -> None:
    console = plain_console()
    console.print(f"\n{summary.source}, {summary.split}, {setting}: {scores.consultations:,} played")
    conditions = asdict(scores.conditions) | {"judge": summary.judge, "setting": None, "prompts_version": None}
    del conditions["patient_version"]
    conditions["clean_history"] = "+".join(scores.conditions.clean_history or ()) or None
    console.print(
        ", ".join(f"{name}={value}" for name, value in conditions.items() if value is not None and value is not False)
    )
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in scores.outcomes.items())
    console.print(f"Answers: {counts}. Unparsable replies of any kind: {scores.unparsable_replies:,}.")
    endings = [f"{count:,} {ending.replace('_', ' ')}" for ending, count in scores.endings.items() if count]
    if endings and scores.conditions.max_turns:
        console.print(f"How the asking ended: {', '.join(endings)}.")
    if scores.conditions.patient_llm:
        console.print(f"Replies of the patient's model that failed their checks: {scores.patient_fallbacks:,}.")
    if scores.judged_by:
        console.print(
            "Judged: " + "; ".join(f"{what} by {' and '.join(who)}" for what, who in scores.judged_by.items())
        )
    for table in (
        _metrics_table(scores, scores.metrics, "Metric"),
        _metrics_table(scores, scores.rare_metrics, "Rare diseases only"),
        _levels_table(scores),
        *_confidence_tables(scores),
        _turns_table(scores),
    ):
        if table.rows:
            console.print()
            console.print(table)


def _metrics_table(scores: Scores, metrics: dict[str, Estimate], title: str) -> Table:
    same = () if scores.outcomes["unparsable"] else ("accuracy_with_unparsable",)
    # Further measures of confidence have tables of their own, and the rest of their figures are in scores.json.
    elsewhere = (*CONFIDENCE_METHODS, LEVEL_CONTROL, "confidence_auroc_at_")
    shown = (name for name in metrics if name not in same and not name.startswith(elsewhere))
    return estimates_table({name: metrics[name] for name in shown}, title)


def _confidence_tables(scores: Scores) -> tuple[Table, Table]:
    metrics, levels = scores.metrics, [each.level for each in scores.levels]
    overall = _table("Confidence", "Mean", "AUROC", "95% interval", "Pearson", *(["By level"] if levels else []), "n")
    within = _table("AUROC within", *(f"{level}%" for level in levels), "Levels")
    measures = (name for name in metrics if name.startswith((*CONFIDENCE_METHODS, LEVEL_CONTROL)))
    for name in (name for name in measures if not re.search("_(?:auroc|pearson|spearman)", name)):
        correlations = [f"{name}_pearson", *([f"{name}_level_pearson"] if levels else [])]
        cells = [*_cells(metrics.get(f"{name}_auroc")), *(value_text(metrics.get(each)) for each in correlations)]
        overall.add_row(name, value_text(metrics[name]), *cells, f"{metrics[name].n:,}")
        if f"{name}_auroc_within_levels" in metrics:
            parts = [*(f"at_{level}" for level in levels), "within_levels"]
            within.add_row(name, *(value_text(metrics.get(f"{name}_auroc_{part}")) for part in parts))
    return overall, within


def _turns_table(scores: Scores) -> Table:
    table = _table("Turn", "Accuracy", "95% interval", "Confidence", "Rating", "Its AUROC")
    for each in scores.by_turn:
        others = map(value_text, (each.confidence, each.rating, each.rating_auroc))
        table.add_row(str(each.turn), *_cells(each.accuracy), *others)
    return table


def estimates_table(metrics: dict[str, Estimate], title: str = "Metric") -> Table:
    table = _table(title, "Value", "95% interval", "n")
    for name, estimate in metrics.items():
        table.add_row(name, *_cells(estimate), f"{estimate.n:,}")
    return table


def _levels_table(scores: Scores) -> Table:
    table = _table("Level", "Accuracy", "95% interval", "Confidence", "95% interval")
    for level in scores.levels:
        table.add_row(f"{level.level}%", *_cells(level.accuracy), *_cells(level.confidence))
    return table


def _table(first: str, *figures: str) -> Table:
    table = Table(first, box=None)
    for heading in figures:
        table.add_column(heading, justify="right")
    return table


def _cells(estimate: Estimate | None) -> tuple[str, str]:
    return value_text(estimate), interval_text(estimate)
