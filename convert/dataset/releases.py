"""releases.json: the versions of a published data set, oldest first. Only folders on the Hub have it."""

import json
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Literal

from convert.dataset.manifest import Stored
from convert.errors import ConvertError, require_known_format

RELEASES = "releases.json"
FORMAT_VERSION = 1


class Release(Stored):
    version: str
    published: date
    cases: int
    # What differs from the version before, one sentence each.
    changes: tuple[str, ...]


class _History(Stored):
    format_version: Literal[1] = 1
    releases: tuple[Release, ...]


def read_releases(folder: Path) -> tuple[Release, ...]:
    path = folder / RELEASES
    if not path.is_file():
        return ()
    try:
        values = json.loads(path.read_bytes())
        if isinstance(values, dict):
            require_known_format(path, values.get("format_version"), FORMAT_VERSION)
        return _History.model_validate(values).releases
    except ValueError as error:
        raise ConvertError(f"{path} is damaged. Download the release again.") from error


def write_releases(folder: Path, releases: Sequence[Release]) -> None:
    text = _History(releases=tuple(releases)).model_dump_json(indent=2)
    (folder / RELEASES).write_bytes(f"{text}\n".encode())
