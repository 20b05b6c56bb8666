"""The scores of `convert consult` as tables."""

from dataclasses import asdict

from rich.table import Table

from convert.api.consult import ConsultationSummary
from convert.cli.output import plain_console
from convert.consultation.scoring.estimates import Estimate
from convert.consultation.scoring.scores import Scores
from convert.consultation.scoring.wording import interval_text, value_text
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
        console.print(f"To drop these cases, convert again with --corrections {summary.corrections}")
    for line in describe_usage(summary.usage) if summary.usage else ():
        console.print(line)
    resumed = f" ({summary.resumed:,} saved earlier)" if summary.resumed else ""
    console.print(f"Transcripts and scores: {summary.out}{resumed}")


def _show_setting(summary: ConsultationSummary, setting: str, scores: Scores) -> None:
    console = plain_console()
    console.print(f"\n{summary.source}, {summary.split}, {setting}: {scores.consultations:,} played")
    conditions = asdict(scores.conditions) | {"judge": summary.judge, "setting": None, "prompts_version": None}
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
    ):
        if table.rows:
            console.print(table)


def _metrics_table(scores: Scores, metrics: dict[str, Estimate], title: str) -> Table:
    same = () if scores.outcomes["unparsable"] else ("accuracy_with_unparsable",)
    return estimates_table({name: estimate for name, estimate in metrics.items() if name not in same}, title)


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
