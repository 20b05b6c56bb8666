"""convert consult"""

import shlex
import sys
from itertools import count
from pathlib import Path
from typing import Annotated, cast, get_args

import typer
from typer import Option

from convert.cli import options
from convert.cli.option_groups import with_option_groups
from convert.cli.output import print_summary
from convert.consultation.settings import (
    ConfidenceSettings,
    DoctorSettings,
    PatientSettings,
    ScoringSettings,
    SettingName,
)
from convert.settings import EndpointSettings

HUMAN = "human"

DoctorName = Annotated[
    list[str],
    Option("--doctor", metavar="MODEL", help=f"The model to examine, or {HUMAN} to play in the terminal. Repeatable."),
]
Settings = Annotated[
    list[str] | None,
    Option("--setting", metavar="NAME", help=f"{', '.join(get_args(SettingName))}. Default: interactive. Repeatable."),
]
Cases = Annotated[list[str] | None, Option("--case", metavar="ID", help="Play only this case. Repeatable.")]
Limit = Annotated[int | None, Option("--limit", min=1, metavar="N", help="Play only the first N cases.")]
MaxTurns = Annotated[
    int | None, Option("--max-turns", min=0, metavar="N", help="Default: 10 questions, or 5 rounds in free-turn.")
]
HideQuestion = Annotated[bool, Option("--hide-question", help="Show the question and options only after the asking.")]
Judge = Annotated[str | None, Option("--judge", metavar="MODEL", help="Have this model mark open-ended answers.")]
TopK = Annotated[
    int | None, Option("--top-k", min=1, metavar="K", help="Also score a ranked differential of K answers.")
]
Out = Annotated[
    Path | None, Option("--out", metavar="DIR", help="For transcripts and scores. Default: under out/consultations.")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Discard the saved transcripts of these settings.")]


def register(app: typer.Typer) -> None:
    app.command("consult")(consult)


@with_option_groups
def consult(
    folder: options.Folder,
    *,
    doctor: DoctorName,
    setting: Settings = None,
    split: options.FolderSplit = None,
    case: Cases = None,
    limit: Limit = None,
    max_turns: MaxTurns = None,
    hide_question: HideQuestion = False,
    expert: DoctorSettings,
    patient: PatientSettings,
    confidence: ConfidenceSettings,
    judge: Judge = None,
    scoring: ScoringSettings,
    top_k: TopK = None,
    out: Out = None,
    overwrite: Overwrite = False,
    endpoint: EndpointSettings,
    as_json: options.AsJson = False,
) -> None:
    """Play a converted split with a simulated patient, and score the doctor."""
    from pydantic import TypeAdapter

    from convert.api.consult import ConsultationSummary, folders_for, run_consultations
    from convert.cli.score_tables import show_scores
    from convert.cli.terminal_doctor import TerminalDoctor
    from convert.pipeline.progress import progress_meter

    def examine(name: str, place: Path | None) -> ConsultationSummary:
        screen = sys.stderr if as_json else sys.stdout
        person = TerminalDoctor(screen, repeats_cases=len(set(setting or ())) > 1) if name == HUMAN else None
        done = count(1)
        with progress_meter(person is None, lambda: None, "Consulting") as show_progress:
            return run_consultations(
                folder,
                doctor=person or name,
                doctor_name=name,
                setting=cast(list[SettingName], setting or []),
                split=split,
                case_ids=case or (),
                limit=limit,
                max_turns=max_turns,
                # Beside a model, a person simply has no strategy.
                expert=None if person and len(places) > 1 else expert,
                patient=patient,
                judge=judge,
                endpoint=endpoint,
                out=place,
                overwrite=overwrite,
                on_transcript=person.debrief if person else lambda _: show_progress(next(done)),
                top_k=top_k,
                scoring=scoring,
                hide_question=hide_question,
                confidence=() if person and len(places) > 1 else confidence,
            )

    places = folders_for(doctor, out)
    summaries = []
    for name, place in places.items():
        summaries.append(examine(name, place))
        if not as_json or len(places) == 1:
            print_summary(summaries[-1], as_json, show_scores)
    if len(places) > 1 and as_json:
        print(TypeAdapter(list[ConsultationSummary]).dump_json(summaries, indent=2).decode())
    elif len(places) > 1:
        print(f"\nTo compare them: convert compare {shlex.join(str(each.out) for each in summaries)} --out DIR")
    has_failed = any(scores.outcomes["failed"] for summary in summaries for scores in summary.scores.values())
    if has_failed or any(summary.problems for summary in summaries):
        raise typer.Exit(1)
