"""The settings of the public functions, each with its option and its check. Keep it light: --help imports it.

A class checks each value by itself. What depends on the rest of a conversion is checked in pipeline/checks.py.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Literal, TypeVar, get_args

from convert.case import Flag
from convert.errors import ConvertError, require_choice, require_count
from convert.flags import CliOption, explains_flags, flag_of

# Each has its row type in dataset/rows.py.
Target = Literal["interactive", "structured", "gradient"]
OpeningStyle = Literal["minimal", "first-sentence", "demographics"]
FactOrder = Literal["source", "clinical", "random"]
# Likeness to earlier cases is worked out only where it is to be dropped, so no row has it as a flag.
Droppable = Literal[Flag, "near_duplicate"]
Engine = Literal["local", "ray"]
Choice = TypeVar("Choice", bound=str)

_LEVELS = (1, 20, 40, 60, 80, 100)
_SENT = "Sent to the model only if given."


def joined_columns(names: Iterable[str]) -> str:
    """Several columns for one field, as a line of CSV."""
    return ",".join('"' + name.replace('"', '""') + '"' if "," in name or '"' in name else name for name in names)


@dataclass(frozen=True, kw_only=True)
class SourceSettings:
    """How to read a source. `columns` maps our field to the file's column, as in {"vignette": "stem"}."""

    columns: Annotated[
        Mapping[str, str], CliOption("Name a field's column: vignette=stem. Repeatable.", "FIELD=COLUMN", "--map")
    ] = field(default_factory=dict)
    answer_base: Annotated[int | None, CliOption("What numeric answers count from.", "0|1")] = None
    encoding: Annotated[str | None, CliOption("The input's text encoding.", "NAME")] = None
    license: Annotated[str | None, CliOption("The licence of cases that state none.", "SPDX")] = None
    revision: Annotated[str | None, CliOption("Pin a Hub source to a tag or commit.", "REF")] = None
    config: Annotated[str | None, CliOption("The configuration of a Hub source.", "NAME")] = None
    case_reports: Annotated[
        bool, CliOption("The cases tell their own ending: withhold the diagnosis, treatment and outcome.")
    ] = False

    @explains_flags
    def __post_init__(self) -> None:
        if self.answer_base not in (None, 0, 1):
            raise ConvertError(f"--answer-base is {self.answer_base!r}. Give 0 or 1.")
        if not isinstance(self.case_reports, bool):
            raise ConvertError(f"--case-reports is {self.case_reports!r}. Give True or False.")
        vars(self)["columns"] = {
            name: joined_columns(one) if isinstance(one, list | tuple) else one for name, one in self.columns.items()
        }


@dataclass(frozen=True, kw_only=True)
class CaseSettings:
    """What becomes of each case. These decide the rows, so the manifest records them."""

    opening: Annotated[OpeningStyle, CliOption("What the doctor is told at the start.")] = "minimal"
    drop: Annotated[
        Sequence[Droppable],
        CliOption(f"Reject cases with this flag; repeatable. {', '.join(get_args(Droppable))}.", "FLAG"),
    ] = ()
    open_ended: Annotated[bool, CliOption("Keep diagnosis questions only, and remove their options.")] = False
    corrections: Annotated[
        Path | Sequence[Path] | None, CliOption("A reviewer's fixes, by case id; repeatable.", "FILE")
    ] = None
    orphanet: Annotated[Path | None, CliOption("A copy of Orphanet's en_product1.xml.", "FILE")] = None
    allow_licenses: Annotated[
        Sequence[str], CliOption("Keep only cases under this licence; repeatable.", "SPDX", "--allow-license")
    ] = ()
    published_after: Annotated[date | None, CliOption("Keep only articles published after this day.", "YYYY-MM-DD")] = (
        None
    )
    levels: Annotated[Sequence[int], CliOption("The gradient's levels of information, per cent.", "N,N,...")] = _LEVELS
    order: Annotated[FactOrder, CliOption("The order in which the gradient reveals facts.")] = "source"
    seed: Annotated[int, CliOption("The seed of --order random.", "N")] = 0
    llm: Annotated[str | None, CliOption("Have this model split and label the facts.", "MODEL")] = None
    judge: Annotated[str | None, CliOption("Have this model check the result.", "MODEL")] = None

    @explains_flags
    def __post_init__(self) -> None:
        require_choice("--opening", self.opening, get_args(OpeningStyle))
        require_choice("--order", self.order, get_args(FactOrder))
        if type(self.seed) is not int:
            raise ConvertError(f"--seed is {self.seed!r}. Give a whole number.")
        for flag, model in {"--llm": self.llm, "--judge": self.judge}.items():
            if model is not None and not (isinstance(model, str) and model.strip()):
                raise ConvertError(f"{flag} is {model!r}. Give the name of a model, or leave the option out.")
        # One spelling, so that the same job always gives the same manifest. The class is frozen, hence `vars`.
        vars(self).update(
            drop=chosen("--drop", self.drop, get_args(Droppable)),
            allow_licenses=tuple(sorted(set(_split(self.allow_licenses)))),
            published_after=_day(self.published_after),
            levels=_levels(self.levels),
        )


@dataclass(frozen=True, kw_only=True)
class EndpointSettings:
    """How to reach an OpenAI-compatible endpoint. The key is read from OPENAI_API_KEY and nowhere else."""

    base_url: Annotated[str | None, CliOption("An OpenAI-compatible endpoint. Default: OPENAI_BASE_URL.", "URL")] = None
    concurrency: Annotated[int, CliOption("Model requests in flight at once.", "N")] = 8
    requests_per_minute: Annotated[float | None, CliOption("Send no more model requests a minute than this.", "N")] = (
        None
    )
    max_requests: Annotated[int | None, CliOption("Stop after N new model requests.", "N")] = None
    cache_dir: Annotated[Path | None, CliOption("Where model replies are cached.", "DIR")] = None
    timeout: Annotated[float, CliOption("How long to wait for a model's reply.", "SECONDS")] = 600.0
    temperature: Annotated[float | None, CliOption(_SENT)] = None
    top_p: Annotated[float | None, CliOption(_SENT)] = None
    max_tokens: Annotated[int | None, CliOption(_SENT, "N")] = None
    sampling_seed: Annotated[int | None, CliOption(_SENT, "N")] = None
    reasoning_effort: Annotated[str | None, CliOption(f"Such as low, medium or high. {_SENT}", "LEVEL")] = None

    @explains_flags
    def __post_init__(self) -> None:
        for name in ("concurrency", "requests_per_minute", "timeout", "max_tokens"):
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                raise ConvertError(f"{flag_of(name)} is {value}. Give a number above 0.")
        for name in ("max_requests", "temperature", "top_p"):
            if (value := getattr(self, name)) is not None and not 0 <= value < math.inf:
                raise ConvertError(f"{flag_of(name)} is {value}. Give 0 or more.")


@dataclass(frozen=True, kw_only=True)
class RunSettings:
    """How a conversion runs. None of these changes a row. A small input is converted in one process."""

    jobs: Annotated[int | None, CliOption("Worker processes. Default: all cores.", "N")] = None
    engine: Annotated[Engine, CliOption("ray needs medconvert[ray].")] = "local"
    ray_address: Annotated[str | None, CliOption("A Ray cluster. Default: start Ray on this machine.", "ADDRESS")] = (
        None
    )
    overwrite: Annotated[bool, CliOption("Replace --out even if a split or target in it would vanish.")] = False
    dry_run: Annotated[bool, CliOption("Write and send nothing; count cases, estimate requests and tokens.")] = False
    card_template: Annotated[Path | None, CliOption("A Jinja template for the dataset card.", "FILE")] = None
    progress: bool = False

    @explains_flags
    def __post_init__(self) -> None:
        require_choice("--engine", self.engine, get_args(Engine))
        require_count("--jobs", self.jobs)


def chosen(flag: str, typed: str | Iterable[str], choices: tuple[Choice, ...]) -> tuple[Choice, ...]:
    """Those of `choices` that were typed, one by one or with commas."""
    values = _split(typed)
    for value in values:
        require_choice(flag, value, choices)
    return tuple(choice for choice in choices if choice in values)


def _split(typed: str | Iterable[str]) -> list[str]:
    values = [typed] if isinstance(typed, str) else typed
    return [part.strip() for value in values for part in str(value).split(",") if part.strip()]


def _levels(levels: Sequence[int]) -> tuple[int, ...]:
    if not isinstance(levels, Iterable) or not levels or not all(type(n) is int and 0 <= n <= 100 for n in levels):
        raise ConvertError(f"--levels is {levels!r}. Give whole percentages from 0 to 100, such as 1,50,100.")
    return tuple(sorted(set(levels)))


def _day(day: date | str | None) -> date | None:
    if isinstance(day, datetime):
        return day.date()
    try:
        return None if day is None else date.fromisoformat(str(day))
    except ValueError:
        raise ConvertError(f"--published-after is {day!r}. Give a day as YYYY-MM-DD, such as 2024-06-30.") from None
