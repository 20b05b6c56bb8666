"""What is known of each case beside its dialogues, and the groups of cases that --by makes of it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import quantiles

from convert.case import Case
from convert.comparison.runs import Arm, Trial
from convert.consultation.columns import columns_of
from convert.consultation.scenes import scene_of
from convert.consultation.transcript import Transcript
from convert.dataset.columns import plain_name
from convert.errors import ConvertError

MOST_GROUPS = 50
_NONE = "none"
_MOST_UNBINNED_NUMBERS = 12
_ALIASES = {
    "rare": "rarity",
    "body_system": "body_systems",
    "disorder_type": "disorder_types",
    "flag": "flags",
    "sex": "patient.sex",
    "age": "patient.age_years",
    "rare_diseases.name": "rare_diseases",
}


def with_cases(arms: Sequence[Arm], cases: Iterable[Case]) -> list[Arm]:
    """With the columns of those cases, and the text of their facts if they are still the ones that were played."""
    played = {each.case_id for arm in arms for each in arm.transcripts.values()}
    by_id = {case.id: case for case in cases if case.id in played}
    if not by_id:
        raise ConvertError("--cases has none of the cases that were played. Give the folder that the runs played.")
    columns = {case_id: columns_of(case) for case_id, case in by_id.items()}

    def described(saved: Transcript) -> Transcript:
        if saved.case_id not in by_id:
            return saved
        now = scene_of(by_id[saved.case_id], saved.conditions.setting).blank_transcript(saved.conditions)
        facts = now.hidden_facts if now.case_hash == saved.case_hash else saved.hidden_facts
        return replace(saved, columns=columns[saved.case_id], hidden_facts=facts)

    return [replace(arm, transcripts={key: described(each) for key, each in arm.transcripts.items()}) for arm in arms]


def column_named(typed: str, trials: Sequence[Trial]) -> str:
    known = {name for trial in trials for key in trial.ids for name in _columns(trial, key)}
    name = plain_name(typed)
    by_plain = {plain_name(column): column for column in known}
    for candidate in (name, _ALIASES.get(name), f"metadata.{name}"):
        if candidate in by_plain:
            return by_plain[candidate]
    # Every case has a rarity, unless its transcript is of the first release.
    remedy = (
        ""
        if "rarity" in known
        else " These transcripts keep few columns: add --cases with the folder that they played."
    )
    raise ConvertError(
        f"--by {typed}: no case has a value for that. They have: {', '.join(sorted(known)) or 'none'}.{remedy}"
    )


def groups_of(trial: Trial, column: str) -> dict[str, list[str]]:
    """Transcript ids by value. A case with several values is in the group of each."""
    values = {key: _columns(trial, key).get(column, ()) for key in trial.ids}
    labels = _labels({value for found in values.values() for value in found})
    groups: dict[str, list[str]] = {label: [] for label in (*labels.values(), _NONE)}
    for key, found in values.items():
        for label in {labels[value] for value in found} or {_NONE}:
            groups[label].append(key)
    if len(groups) > MOST_GROUPS + 1:
        raise ConvertError(
            f"--by {column} makes {len(groups) - 1:,} groups. Choose a column with up to {MOST_GROUPS} values."
        )
    return {label: keys for label, keys in groups.items() if keys}


def _labels(values: set[str]) -> dict[str, str]:
    """In order. Many different numbers are put into four ranges."""
    try:
        numbers = dict(sorted(((value, float(value)) for value in values), key=lambda pair: pair[1]))
    except ValueError:
        return {value: value for value in sorted(values)}
    if len(numbers) <= _MOST_UNBINNED_NUMBERS or not all(map(math.isfinite, numbers.values())):
        return {value: value for value in numbers}
    cuts = quantiles(numbers.values())
    quarter = {value: sum(number > cut for cut in cuts) for value, number in numbers.items()}
    members = {place: [numbers[value] for value in numbers if quarter[value] == place] for place in quarter.values()}
    return {value: f"{members[place][0]:g} to {members[place][-1]:g}" for value, place in quarter.items()}


def _columns(trial: Trial, key: str) -> Mapping[str, tuple[str, ...]]:
    transcripts = [arm.transcripts[key] for arm in trial.arms]
    columns = max((each.columns for each in transcripts), key=len)
    return columns if transcripts[0].level is None else columns | {"level": (str(transcripts[0].level),)}
