"""Paths as callers give them: text or path objects, one or several."""

import os
from collections.abc import Iterable
from pathlib import Path

AnyPath = str | os.PathLike[str]


def listed(given: AnyPath | Iterable[AnyPath]) -> list[AnyPath]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def local_paths(given: AnyPath | Iterable[AnyPath]) -> list[Path]:
    return [Path(path).expanduser() for path in listed(given)]
