"""What `audit` and `validate` report, and the file that `--findings` writes."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from convert.files import replacing

Severity = Literal["error", "warning"]


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing that is wrong, or may be, with one case."""

    case_id: str
    """The case's id in the file that was checked."""
    check: str
    severity: Severity
    message: str
    place: str | None = None
    """The file and line, or the split."""
    fact: str | None = None
    """The fact in question, where there is one."""
    source: str | None = None
    """The source text that the fact was compared with, or that no fact states."""
    waived: str | None = None
    """The reason that a correction gives for accepting it. A waived finding is a warning."""


@contextmanager
def findings_writer(path: Path | None) -> Iterator[Callable[[Finding], None]]:
    """A function that writes each finding as a JSON line, or does nothing if there is no path.

    The file takes its name only when the block ends well, so a failed run never looks like a clean one.
    """
    if path is None:
        yield lambda finding: None
        return
    # A pipe or a device, such as /dev/stdout, can't be renamed into place.
    direct = path.is_symlink() or (path.exists() and not path.is_file())
    with (
        nullcontext(path) if direct else replacing(path) as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace") as file,
    ):

        def write(finding: Finding) -> None:
            fields = {name: value for name, value in asdict(finding).items() if value is not None}
            file.write(json.dumps(fields, ensure_ascii=False) + "\n")

        yield write


def capitalised(message: str) -> str:
    """A reader's message as a finding's sentence. A file's name at its start keeps its case."""
    starts_with_file = "." in message.partition(" ")[0].rstrip(".")
    return message if starts_with_file else message[:1].upper() + message[1:]
