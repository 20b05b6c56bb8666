"""Reads the transcripts of the runs, and lines them up case by case."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from convert.consultation.scoring.grading import grade
from convert.consultation.scoring.scorecard import Scorecard, scorecard
from convert.consultation.settings import SettingName
from convert.consultation.store import TranscriptFile
from convert.consultation.transcript import Conditions, Transcript
from convert.errors import ConvertError

SETTINGS: tuple[SettingName, ...] = ("none", "initial", "interactive", "one-turn", "free-turn", "full", "gradient")
ACROSS_SETTINGS = "across settings"


@dataclass(frozen=True)
class Arm:
    """One run in one setting."""

    run: str
    cards: Mapping[str, Scorecard]
    file: TranscriptFile
    # For transcripts that have none of their own.
    columns: dict[str, tuple[str, ...]]
    # What it is called beside the others of its trial.
    name: str = ""
    # Outcomes that today's rules give otherwise than they were saved.
    regraded: int = 0

    @property
    def conditions(self) -> Conditions:
        return next(iter(self.cards.values())).conditions

    def transcript(self, key: str) -> Transcript:
        """Read from the file, and graded as its card was."""
        return _graded(self.file[key])


@dataclass(frozen=True)
class Trial:
    """Arms that are compared with each other, each cut down to the consultations that all of them finished."""

    title: str
    arms: tuple[Arm, ...]
    # By arm, how many of its consultations that leaves out.
    left_out: Mapping[str, int]

    @property
    def ids(self) -> list[str]:
        return list(self.arms[0].cards)


def read_arms(paths: Sequence[Path], names: Sequence[str]) -> list[Arm]:
    runs = [run for path in paths for run in _runs_in(path)]
    if not runs:
        raise ConvertError("No run was named. Give the folders that `convert consult` wrote.")
    if twice := [run for run, count in Counter(run.resolve() for run in runs).items() if count > 1]:
        raise ConvertError(f"{twice[0]} is named twice. Name each run once.")
    if names and not len(names) == len(set(names)) == len(runs):
        raise ConvertError(f"There are {len(runs)} runs. Give each a --name of its own, in their order, or give none.")
    read = [[arm for file in _files_of(run) if (arm := _read_arm(file))] for run in runs]
    for run, arms in zip(runs, read, strict=True):
        if not arms:
            raise ConvertError(f"{run} holds no finished consultation. Run `convert consult` again, or leave it out.")
    names = names or _names(runs, [arms[0].conditions.doctor for arms in read])
    return [replace(arm, run=name, name=name) for name, arms in zip(names, read, strict=True) for arm in arms]


def trials_of(arms: Sequence[Arm]) -> list[Trial]:
    """One for each setting. Where no two runs share a setting, it is the settings that are compared."""
    groups: dict[str, list[Arm]] = {
        setting: found for setting in SETTINGS if (found := [a for a in arms if a.conditions.setting == setting])
    }
    # A gradient's rows are levels, which no other setting has.
    whole = [arm for setting, found in groups.items() if setting != "gradient" for arm in found]
    if len(whole) > 1 and all(len(found) == 1 for found in groups.values()):
        prefix = "{}, " if len({arm.run for arm in whole}) > 1 else ""
        renamed = [replace(arm, name=prefix.format(arm.run) + arm.conditions.setting) for arm in whole]
        groups = {ACROSS_SETTINGS: renamed} | ({"gradient": groups["gradient"]} if "gradient" in groups else {})
    return [_trial(title, found) for title, found in groups.items()]


def _trial(title: str, arms: Sequence[Arm]) -> Trial:
    finished = [{key for key, each in arm.cards.items() if each.outcome != "failed"} for arm in arms]
    shared = [key for key in arms[0].cards if all(key in keys for keys in finished)]
    if not shared:
        raise ConvertError(
            f"{' and '.join(arm.name for arm in arms)} share no finished case ({title}). Play the same cases in each."
        )
    return Trial(
        title,
        tuple(replace(arm, cards={key: arm.cards[key] for key in shared}) for arm in arms),
        {arm.name: len(arm.cards) - len(shared) for arm in arms},
    )


def _files_of(run: Path) -> list[Path]:
    files = (TranscriptFile.path_in(run, setting) for setting in get_args(SettingName))
    return [run] if run.is_file() else [file for file in files if file.is_file()]


def _runs_in(path: Path) -> Iterator[Path]:
    """The path itself, or the runs of several doctors that `consult` put inside it."""
    if not path.exists():
        raise ConvertError(f"{path} does not exist. Give a folder that `convert consult` wrote.")
    runs = (
        [path]
        if _files_of(path)
        else [inner for inner in sorted(path.iterdir()) if inner.is_dir() and _files_of(inner)]
    )
    if not runs:
        raise ConvertError(f"{path} holds no transcripts. Give a folder that `convert consult` wrote.")
    yield from runs


def _read_arm(file: Path) -> Arm | None:
    saved = TranscriptFile(file)
    cards, regraded = {}, 0
    for key, transcript in saved.items():
        cards[key] = scorecard(_graded(transcript))
        regraded += cards[key].outcome != transcript.outcome
    if all(card.outcome == "failed" for card in cards.values()):
        return None
    if len(saved.conditions) > 1:
        raise ConvertError(f"{file} mixes consultations under different conditions. Keep each kind in its own file.")
    return Arm("", cards, saved, _saved_source(file.with_name("scores.json")), regraded=regraded)


def _graded(transcript: Transcript) -> Transcript:
    """Runs of different releases have to meet one grader. A judge's verdict stands."""
    return transcript if transcript.judge else grade(transcript, None)


def _saved_source(summary: Path) -> dict[str, tuple[str, ...]]:
    """The first release's transcripts have no columns, but the summary beside them names two."""
    try:
        saved = json.loads(summary.read_bytes())
        return {name: (str(saved[name]),) for name in ("source", "split")}
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def _names(runs: Sequence[Path], doctors: Sequence[str]) -> list[str]:
    """The shortest kind of name that tells all runs apart."""
    folders = [(run.parent if run.is_file() else run).resolve().name for run in runs]
    numbered = [f"{doctor} ({number})" for number, doctor in enumerate(doctors, 1)]
    return next(list(names) for names in (doctors, folders, numbered) if len(set(names)) == len(runs))
