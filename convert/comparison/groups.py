"""What is known of each case beside its dialogues, and the groups of cases that --by makes of it."""

import math
from collections.abc import Iterable, Sequence
from statistics import quantiles

from convert.case import Case
from convert.comparison.runs import Trial
from convert.dataset.columns import plain_name
from convert.dataset.fields import SHORT_NAMES, columns_of
from convert.errors import ConvertError

_Columns = dict[str, tuple[str, ...]]

MOST_GROUPS = 50
_NONE = "none"
_MOST_UNBINNED_NUMBERS = 12
# Transcripts keep only the names of the rare diseases.
_ALIASES = SHORT_NAMES | {"rare_diseases.name": "rare_diseases"}


class Breakdown:
    """The columns that --by names, and their values for each shared consultation. No other column is kept."""

    def __init__(self, trials: Sequence[Trial], typed: Sequence[str], cases: Iterable[Case]) -> None:
        """The columns of `cases` take the place of those that their transcripts have."""
        self._wanted = {name for one in typed for name in _meanings(one)}
        self._known: set[str] = set()
        self._values = self._read(trials, cases) if typed else {}
        self.columns = list(dict.fromkeys(map(self._column_named, typed)))

    def groups(self, trial: Trial, column: str) -> dict[str, list[str]]:
        """Transcript ids by value. A case with several values is in the group of each."""
        values = {key: self._values[trial.title, key].get(column, ()) for key in trial.ids}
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

    def _read(self, trials: Sequence[Trial], cases: Iterable[Case]) -> dict[tuple[str, str], _Columns]:
        played = {card.case_id for trial in trials for card in trial.arms[0].cards.values()}
        of_cases = {case.id: self._kept(columns_of(case)) for case in cases if case.id in played}
        values = {}
        for trial in trials:
            for key, card in trial.arms[0].cards.items():
                level: _Columns = {} if card.level is None else {"level": (str(card.level),)}
                own = of_cases[card.case_id] if card.case_id in of_cases else self._kept(_saved_columns(trial, key))
                values[trial.title, key] = own | self._kept(level)
        return values

    def _kept(self, columns: _Columns) -> _Columns:
        self._known.update(columns)
        return {name: values for name, values in columns.items() if plain_name(name) in self._wanted}

    def _column_named(self, typed: str) -> str:
        by_plain = {plain_name(column): column for column in self._known}
        for name in _meanings(typed):
            if name in by_plain:
                return by_plain[name]
        message = f"--by {typed}: no case has a value for that. They have: {', '.join(sorted(self._known)) or 'none'}."
        # Every case has a rarity, unless its transcript is of the first release.
        if "rarity" not in self._known:
            message += " These transcripts keep few columns: add --cases with the folder that they played."
        raise ConvertError(message)


def _meanings(typed: str) -> tuple[str, ...]:
    """The plain names of the columns that it may stand for, the likeliest first."""
    name = plain_name(typed)
    return name, _ALIASES.get(name, name), f"metadata.{name}"


def _saved_columns(trial: Trial, key: str) -> _Columns:
    return max((arm.file[key].columns or arm.columns for arm in trial.arms), key=len)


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
