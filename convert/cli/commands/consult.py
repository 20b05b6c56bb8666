"""convert consult"""

import sys
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer
from typer import Option

from convert.cli import options
from convert.cli.option_groups import with_option_groups
from convert.cli.output import print_summary
from convert.settings import EndpointSettings

if TYPE_CHECKING:
    from convert.consultation.patient.replies import Unrecorded
    from convert.consultation.settings import SettingName, Strategy

HUMAN = "human"

DoctorName = Annotated[
    str, Option("--doctor", metavar="MODEL", help=f"The model to examine, or {HUMAN} to play in the terminal.")
]
Settings = Annotated[
    list[str] | None,
    Option(
        "--setting",
        metavar="NAME",
        help="interactive (default), full, initial, none, one-turn, free-turn or gradient. Repeatable.",
    ),
]
Split = Annotated[str | None, Option("--split", metavar="NAME", help="Default: the only split, or else test.")]
Cases = Annotated[list[str] | None, Option("--case", metavar="ID", help="Play only this case. Repeatable.")]
Limit = Annotated[int | None, Option("--limit", min=1, metavar="N", help="Play only the first N cases.")]
MaxTurns = Annotated[
    int | None, Option("--max-turns", min=0, metavar="N", help="Default: 10 questions, or 5 rounds in free-turn.")
]
StrategyName = Annotated[
    str, Option("--strategy", metavar="NAME", help="When the model answers: basic, fixed, binary, numerical or scale.")
]
Threshold = Annotated[
    float | None, Option("--threshold", help="The confidence to answer at. Default: 0.8 for numerical, 4 for scale.")
]
Rationale = Annotated[bool, Option("--rationale", help="Have the model reason before each decision.")]
SelfConsistency = Annotated[
    int, Option("--self-consistency", min=1, metavar="N", help="Draw each decision and answer N times.")
]
UnrecordedReply = Annotated[
    str, Option("--unrecorded", metavar="REPLY", help="For what the case doesn't mention: unknown, deny or normal.")
]
PatientLlm = Annotated[
    str | None, Option("--patient-llm", metavar="MODEL", help="Have this model choose the patient's state and facts.")
]
FirstPerson = Annotated[bool, Option("--first-person", help="Have that model word the facts as a patient would.")]
Judge = Annotated[str | None, Option("--judge", metavar="MODEL", help="Have this model mark open-ended answers.")]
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
    split: Split = None,
    case: Cases = None,
    limit: Limit = None,
    max_turns: MaxTurns = None,
    strategy: StrategyName = "basic",
    threshold: Threshold = None,
    rationale: Rationale = False,
    self_consistency: SelfConsistency = 1,
    unrecorded: UnrecordedReply = "unknown",
    patient_llm: PatientLlm = None,
    first_person: FirstPerson = False,
    judge: Judge = None,
    out: Out = None,
    overwrite: Overwrite = False,
    endpoint: EndpointSettings,
    as_json: options.AsJson = False,
) -> None:
    """Play a converted split with a simulated patient, and score the doctor."""
    from convert.api.consult import run_consultations
    from convert.cli.score_tables import show_scores
    from convert.cli.terminal_doctor import TerminalDoctor
    from convert.consultation.settings import DoctorSettings, PatientSettings
    from convert.pipeline.progress import progress_meter

    person = TerminalDoctor(sys.stderr if as_json else sys.stdout) if doctor == HUMAN else None
    done = count(1)
    with progress_meter(person is None, lambda: None, "Consulting") as show_progress:
        summary = run_consultations(
            folder,
            doctor=person or doctor,
            doctor_name=doctor,
            setting=cast("list[SettingName]", setting or []),
            split=split,
            case_ids=case or (),
            limit=limit,
            max_turns=max_turns,
            expert=DoctorSettings(
                strategy=cast("Strategy", strategy),
                threshold=threshold,
                rationale=rationale,
                self_consistency=self_consistency,
            ),
            patient=PatientSettings(
                unrecorded=cast("Unrecorded", unrecorded), llm=patient_llm, first_person=first_person
            ),
            judge=judge,
            endpoint=endpoint,
            out=out,
            overwrite=overwrite,
            on_transcript=person.debrief if person else lambda _: show_progress(next(done)),
        )
    print_summary(summary, as_json, show_scores)
    if any(scores.outcomes["failed"] for scores in summary.scores.values()):
        raise typer.Exit(1)
