"""Checks that a conversion's settings fit each other and that their files exist, before any work is done."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar, get_args

from convert.errors import ConvertError
from convert.files import local_paths
from convert.flags import flag_of
from convert.llm.endpoint import resolve_endpoint
from convert.pipeline.ray_session import check_ray
from convert.settings import CaseSettings, EndpointSettings, RunSettings, Target, chosen

Group = TypeVar("Group", CaseSettings, RunSettings)
_log = logging.getLogger(__name__)


def checked_targets(to: str | Iterable[str]) -> tuple[Target, ...]:
    targets: tuple[Target, ...] = chosen("--to", to or (), get_args(Target))
    if not targets:
        raise ConvertError(f"Name a target with --to: {', '.join(get_args(Target))}.")
    return targets


def with_files(settings: Group, *names: str) -> Group:
    """The settings, with each of these fields as the path of a file that exists, or of several."""
    for name in names:
        if (typed := getattr(settings, name)) is not None:
            files = [path.expanduser() for path in local_paths(typed)]
            if missing := next((path for path in files if not path.is_file()), None):
                raise ConvertError(f"{flag_of(name)} {missing}: there is no such file. Check the path.")
            value: Any = files[0] if len(files) == 1 else tuple(files) or None
            settings = replace(settings, **{name: value})
    return settings


def check_together(
    targets: Sequence[Target], cases: CaseSettings, endpoint: EndpointSettings, run: RunSettings
) -> None:
    """An option that would change nothing is most likely a slip."""
    if "gradient" not in targets and (cases.levels, cases.order) != (CaseSettings.levels, CaseSettings.order):
        raise ConvertError("--levels and --order shape the gradient target only. Add --to gradient.")
    # Only a warning, since released commands may hold it.
    if cases.seed != CaseSettings.seed and cases.order != "random":
        _log.warning("--seed changes nothing without --order random.")
    if not cases.judge and (flags := [flag for flag in cases.drop if flag.startswith("judge_")]):
        raise ConvertError(f"--drop {flags[0]} needs the verdicts of a model. Add --judge MODEL.")
    _check_endpoint(endpoint, cases)
    if run.engine == "ray":
        check_ray(run.ray_address)
    elif run.ray_address is not None:
        raise ConvertError("--ray-address names a Ray cluster. Add --engine ray to use it.")


def _check_endpoint(endpoint: EndpointSettings, cases: CaseSettings) -> None:
    if cases.llm or cases.judge:
        resolve_endpoint(endpoint)
        return
    # Limits and the cache are harmless without a model. These show that the user expects one to run.
    for name in ("base_url", "temperature", "top_p", "max_tokens", "sampling_seed", "reasoning_effort"):
        if getattr(endpoint, name) is not None:
            raise ConvertError(f"{flag_of(name)} is for a model. Add --llm MODEL or --judge MODEL.")
