"""Play a converted split with a simulated patient, and score the doctor."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import get_args

from pydantic import TypeAdapter

from convert.consultation.casebook import Casebook
from convert.consultation.conditions import chosen
from convert.consultation.confidence.meter import Meter
from convert.consultation.doctor.visit import Doctor
from convert.consultation.examiner import Examiner
from convert.consultation.judging.judge import EvidenceSource, Judge
from convert.consultation.scoring.caveats import warnings_about
from convert.consultation.scoring.estimates import Estimate
from convert.consultation.scoring.gap import gap_closed
from convert.consultation.scoring.scores import Scores, score
from convert.consultation.scoring.screening import write_corrections
from convert.consultation.settings import (
    ConfidenceMethod,
    ConfidenceSettings,
    DoctorSettings,
    PatientSettings,
    ScoringSettings,
    SettingName,
)
from convert.consultation.store import TranscriptFile
from convert.consultation.transcript import FORMAT_VERSION, Outcome, Transcript
from convert.dataset.folder import choose_split
from convert.dataset.locking import holding
from convert.errors import ConvertError, require_choice
from convert.flags import explains_flags
from convert.llm.client import ChatClient, Usage
from convert.llm.endpoint import resolve_endpoint
from convert.publishing.references import local_folder
from convert.settings import EndpointSettings

_BASELINES: tuple[SettingName, ...] = ("initial", "full")
_NO_REASONING = (
    "the doctor gave no reasoning to score. A model is asked for steps only in a new run, with another --out or with "
    "--overwrite; a function returns Answer(text, reasoning=...)."
)


@dataclass(frozen=True, kw_only=True)
class ConsultationSummary:
    format_version: int = FORMAT_VERSION
    source: str
    split: str
    out: Path
    judge: str | None
    scores: dict[SettingName, Scores]
    resumed: int
    """Consultations that were taken from saved transcripts."""
    solved_from_opening: tuple[str, ...] | None
    """Null until the `initial` setting has been played into `out`; `unsolved_in_full` likewise needs `full`."""
    unsolved_in_full: tuple[str, ...] | None
    corrections: Path | None
    """A file for --corrections that drops the cases of those two lists."""
    usage: Usage | None
    warnings: tuple[str, ...] = ()
    """What a reader of the scores should know first."""
    gap_closed: Estimate | None = None
    """(interactive - initial) / (full - initial) in accuracy, once all three are in `out` and full beats initial."""
    problems: tuple[str, ...] = ()
    """Each model that answered none of its requests. The command then exits with 1."""


@explains_flags
def run_consultations(
    folder: str | Path,
    *,
    doctor: str | Doctor,
    setting: SettingName | Sequence[SettingName] = (),
    split: str | None = None,
    case_ids: Sequence[str] = (),
    limit: int | None = None,
    max_turns: int | None = None,
    expert: DoctorSettings | None = None,
    patient: PatientSettings | None = None,
    judge: str | None = None,
    endpoint: EndpointSettings | None = None,
    out: str | Path | None = None,
    doctor_name: str | None = None,
    overwrite: bool = False,
    on_transcript: Callable[[Transcript], None] | None = None,
    top_k: int | None = None,
    scoring: ScoringSettings | None = None,
    hide_question: bool = False,
    confidence: Sequence[ConfidenceMethod] | ConfidenceSettings = (),
) -> ConsultationSummary:
    """Examine `doctor`, a model's name or a callable that takes a `Visit`, in one or several settings.

    The transcripts and scores are saved in `out`, and a second call resumes from them. A callable's are resumed only
    under a `doctor_name`, since nothing else tells whether it is still the same doctor.
    """
    if not isinstance(folder, str | PathLike):
        raise ConvertError(
            f"The folder is a {type(folder).__name__}. Give the path of a converted folder, or play the rows that you "
            "have loaded with convert.Consultation(row)."
        )
    local = local_folder(folder)
    book = Casebook(local, choose_split(local, split), [case_ids] if isinstance(case_ids, str) else case_ids, limit)
    settings = _settings(book, [setting] if isinstance(setting, str) else setting)
    if expert not in (None, DoctorSettings()) and not isinstance(doctor, str):
        raise ConvertError(
            "Strategy, rationale and the Expert's other options are for a model. Name one as the doctor."
        )
    endpoint = endpoint or EndpointSettings()
    patient = patient or PatientSettings()
    scoring = scoring or ScoringSettings()
    expert = expert or DoctorSettings()
    if not isinstance(confidence, ConfidenceSettings):
        confidence = ConfidenceSettings(methods=confidence)
    with ExitStack() as stack:
        client = stack.enter_context(ChatClient(endpoint))
        examiner = Examiner(
            doctor=doctor,
            doctor_name=doctor_name or _name_of(doctor),
            expert=expert,
            patient=patient,
            max_turns=max_turns,
            judge=_judge(client, judge, scoring),
            endpoint=endpoint,
            client=client,
            meter=Meter(confidence, client, doctor if isinstance(doctor, str) else None, expert.strategy),
            top_k=top_k,
            hide_question=hide_question,
            score_reasoning=scoring.score_reasoning,
            with_steps=frozenset(get_args(SettingName) if scoring.score_reasoning else ()),
        )
        # Checks the options before a folder is made.
        examiner.conditions(settings[0])
        place = Path(out).expanduser() if out else _default_out(book, examiner)
        stack.enter_context(_holding(place))
        files = {}
        for name in settings:
            path = TranscriptFile.path_in(place, name)
            if overwrite:
                path.unlink(missing_ok=True)
            file = files[name] = TranscriptFile(path)
            examiner = examiner.asking_as_before(name, file)
            # Fail now, not after hours spent on the settings before this one.
            file.require_only(examiner.conditions(name))
        scores, resumed, warnings = {}, 0, []
        for name, file in files.items():
            cards, reused = examiner.examine(name, book.scenes(name), file, on_transcript or (lambda _: None))
            scores[name] = score(examiner.conditions(name), cards)
            resumed += reused
            warnings += [f"{name}: {warning}" for warning in warnings_about(cards)]
            if scoring.score_reasoning and "reasoning" not in scores[name].judged_by:
                warnings.append(f"{name}: {_NO_REASONING}")
        opening, full = (_saved_outcomes(book, examiner, place, baseline) for baseline in _BASELINES)
        asked = _saved_outcomes(book, examiner, place, "interactive") if opening and full else {}
        too_easy, too_hard = _cases_with(opening, "correct"), _cases_with(full, "wrong")
        corrections = place / "suggested-corrections.yaml" if opening or full else None
        if corrections:
            played = len(opening | full)
            warning = write_corrections(corrections, examiner.doctor_name, too_easy or (), too_hard or (), played)
            warnings += [warning] if warning else []
        summary = ConsultationSummary(
            source=book.manifest.source.name,
            split=book.split,
            out=place,
            judge=judge,
            scores=scores,
            resumed=resumed,
            solved_from_opening=too_easy,
            unsolved_in_full=too_hard,
            corrections=corrections,
            usage=client.usage if isinstance(doctor, str) or patient.llm or judge or confidence.medconf_llm else None,
            warnings=tuple(warnings),
            problems=client.silent_models(),
            gap_closed=gap_closed(opening, asked, full),
        )
        (place / "scores.json").write_bytes(TypeAdapter(ConsultationSummary).dump_json(summary, indent=2) + b"\n")
        return summary


def folders_for(doctors: Sequence[str], out: Path | None) -> dict[str, Path | None]:
    """Where each doctor's transcripts go: several doctors get a folder each inside `out`."""
    if out is None or len(set(doctors)) == 1:
        return dict.fromkeys(doctors, out)
    names = {doctor: re.sub(r"[^\w.]+", "-", doctor).strip(".-")[:100] or "doctor" for doctor in doctors}
    # "org/model" and "org-model" would share one.
    taken = Counter(name.lower() for name in names.values())
    return {
        doctor: out
        / (name if taken[name.lower()] == 1 else f"{name}-{hashlib.sha256(doctor.encode()).hexdigest()[:6]}")
        for doctor, name in names.items()
    }


def _settings(book: Casebook, names: Sequence[SettingName]) -> list[SettingName]:
    targets = book.manifest.targets
    for name in names:
        require_choice("--setting", name, get_args(SettingName))
    if "gradient" in names and "gradient" not in targets:
        raise ConvertError(f"{book.folder} has no gradient config. Convert with --to gradient.")
    return list(dict.fromkeys(names)) or ["gradient" if set(targets) == {"gradient"} else "interactive"]


def _judge(client: ChatClient, model: str | None, scoring: ScoringSettings) -> Judge | None:
    if model:
        return Judge(client, model, scoring.rubric, EvidenceSource.of(scoring.evidence) if scoring.evidence else None)
    if scoring.evidence or scoring.rubric != "strict":
        raise ConvertError(f"{'--evidence' if scoring.evidence else '--rubric'} is for a judge. Add --judge MODEL.")
    return None


def _name_of(doctor: str | Doctor) -> str:
    if isinstance(doctor, str):
        return doctor
    return f"{getattr(doctor, '__name__', type(doctor).__name__)} at {datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}"


def _default_out(book: Casebook, examiner: Examiner) -> Path:
    """Runs that differ only in their settings or their choice of cases share a folder; all others get their own."""
    # Local servers often give different models one name.
    server = resolve_endpoint(examiner.endpoint).url if isinstance(examiner.doctor, str) else None
    options = chosen(examiner.conditions("interactive"))
    conditions = {name: value for name, value in options.items() if value is not None}
    digest = hashlib.sha256(ascii((str(book.folder.resolve()), server, conditions)).encode()).hexdigest()[:6]
    name = re.sub(r"[^\w.]+", "-", f"{book.manifest.source.name}-{book.split}-{examiner.doctor_name}")
    return Path("out", "consultations", f"{name[:100]}-{digest}")


def _holding(out: Path) -> AbstractContextManager[None]:
    if out.is_file():
        raise ConvertError(f"--out {out} is a file. The transcripts need a folder: name a new one.")
    return holding(out, out / ".lock")


def _saved_outcomes(book: Casebook, examiner: Examiner, out: Path, baseline: SettingName) -> dict[str, Outcome]:
    """By case, whether this run played the baseline or an earlier one with the same doctor."""
    file = TranscriptFile(TranscriptFile.path_in(out, baseline))
    conditions = examiner.asking_as_before(baseline, file).conditions(baseline)
    return {
        scene.id: examiner.grade(scene.described(saved)).outcome
        for scene in (book.scenes(baseline) if file else ())
        if (saved := file.get(scene.id)) and saved.is_of(scene.blank_transcript(conditions))
    }


def _cases_with(outcomes: dict[str, Outcome], outcome: Outcome) -> tuple[str, ...] | None:
    return tuple(case_id for case_id in outcomes if outcomes[case_id] == outcome) if outcomes else None
