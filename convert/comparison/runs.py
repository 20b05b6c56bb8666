"""Reads the transcripts of the runs, and lines them up case by case."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import get_args

from convert.consultation.scoring.case_scores import CaseScore, case_scores
from convert.consultation.scoring.grading import grade
from convert.consultation.settings import SettingName
from convert.consultation.store import read_transcripts
from convert.consultation.transcript import Conditions, Transcript
from convert.errors import ConvertError

SETTINGS: tuple[SettingName, ...] = ("none", "initial", "interactive", "one-turn", "free-turn", "full", "gradient")
ACROSS_SETTINGS = "across settings"


@dataclass(frozen=True)
class Arm:
    """One run in one setting."""

    run: str
    transcripts: Mapping[str, Transcript]
    # What it is called beside the others of its trial.
    name: str = ""
    # Outcomes that today's rules give otherwise than they were saved.
    regraded: int = 0

    @property
    def conditions(self) -> Conditions:
        return next(iter(self.transcripts.values())).conditions

    @cached_property
    def scores(self) -> dict[str, dict[str, CaseScore]]:
        """By transcript id, and then by name."""
        return {key: case_scores(transcript) for key, transcript in self.transcripts.items()}


@dataclass(frozen=True)
class Trial:
    """Arms that are compared with each other, each cut down to the consultations that all of them finished."""

    title: str
    arms: tuple[Arm, ...]
    # By arm, how many of its consultations that leaves out.
    left_out: Mapping[str, int]

    @property
    def ids(self) -> list[str]:
        return list(self.arms[0].transcripts)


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
    finished = [{key for key, each in arm.transcripts.items() if each.outcome != "failed"} for arm in arms]
    shared = [key for key in arms[0].transcripts if all(key in keys for keys in finished)]
    if not shared:
        raise ConvertError(
            f"{' and '.join(arm.name for arm in arms)} share no finished case ({title}). Play the same cases in each."
        )
    return Trial(
        title,
        tuple(replace(arm, transcripts={key: arm.transcripts[key] for key in shared}) for arm in arms),
        {arm.name: len(arm.transcripts) - len(shared) for arm in arms},
    )


def _files_of(run: Path) -> list[Path]:
    files = (run / f"{setting}.jsonl" for setting in get_args(SettingName))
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
    saved = read_transcripts(file)
    if all(transcript.failure for transcript in saved.values()):
        return None
    if len({transcript.conditions for transcript in saved.values()}) > 1:
        raise ConvertError(f"{file} mixes consultations under different conditions. Keep each kind in its own file.")
    source = _saved_source(file.with_name("scores.json"))
    # Runs of different releases have to meet one grader. A judge's verdict stands.
    graded = {key: each if each.judge else grade(each, None) for key, each in saved.items()}
    regraded = sum(graded[key].outcome != saved[key].outcome for key in saved)
    return Arm("", {key: replace(each, columns=each.columns or source) for key, each in graded.items()}, "", regraded)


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
