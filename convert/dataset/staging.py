"""Replacing an output folder so that no failure damages it.

A run works in a hidden folder beside the output, and swaps the result in by renaming. Whatever a killed run leaves
there, the next one resumes or puts back.
"""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from convert.dataset.folder import CARD, MANIFEST, REPORT, read_manifest
from convert.dataset.locking import holding
from convert.dataset.manifest import Manifest
from convert.dataset.parts import flush_to_disk, remove
from convert.errors import ConvertError

# File managers leave these in a folder that people take for empty.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}
_log = logging.getLogger(__name__)


def existing_output(out: Path) -> Manifest | None:
    """The manifest of what a run would replace. Refuses a place that isn't ours to replace."""
    real = out.resolve()
    if Path.cwd().is_relative_to(real) or os.path.ismount(real):
        raise ConvertError(
            f"--out {out} is the current folder, one above it or a mount point, and a run replaces its output folder "
            f"as a whole. Name a folder inside it, such as {out / 'converted'}."
        )
    if not real.exists():
        return None
    if not real.is_dir():
        raise ConvertError(f"--out {out} is a file. The output is a folder: name a new one.")
    if all(path.name in _LITTER for path in real.iterdir()):
        return None
    try:
        return read_manifest(out)
    except ConvertError as error:
        cause = f" {error}" if (real / MANIFEST).exists() else ""
        raise ConvertError(
            f"--out {out} holds files and no manifest that this medconvert can read, so it is left alone, even with "
            f"--overwrite. Name a new or empty folder.{cause}"
        ) from error


class Staging:
    def __init__(self, out: Path) -> None:
        self._out = out
        self._work = out.with_name(f".{out.name}.medconvert-work")
        self._previous = self._work / "previous"
        self._committed = False

    def parts_folder(self, fingerprint: str) -> Path:
        """Where the run with this fingerprint keeps its parts. What other runs left is deleted."""
        self._work.mkdir(exist_ok=True)
        for path in list(self._work.iterdir()):
            if path.name != fingerprint:
                _delete(path)
        return self._work / fingerprint

    def new_folder(self) -> Path:
        (self._work / "next").mkdir()
        return self._work / "next"

    def commit(self) -> None:
        """Make the new folder the output."""
        flush_to_disk(self._work / "next")
        # Someone may have put files there while the run was under way.
        existing_output(self._out)
        try:
            if self._out.exists():
                self._out.rename(self._previous)
            (self._work / "next").rename(self._out)
        finally:
            self.settle()
        self._committed = True

    def settle(self) -> None:
        """Undo a swap that stopped halfway, or finish one that is through."""
        if not self._previous.exists():
            return
        if not self._out.exists():
            self._previous.rename(self._out)
            return
        ours = {MANIFEST, CARD, REPORT}
        # With its manifest gone or damaged, all else in the old folder may be the user's.
        with suppress(ConvertError):
            ours.update(read_manifest(self._previous).files)
        self._keep_others_files(Path(), {Path(name) for name in ours})
        self._previous.rename(self._work / "replaced")

    def tidy(self, *, keep_parts: bool) -> None:
        """Leave nothing behind but what a later run can resume or must put back."""
        if (self._committed or not keep_parts) and not self._previous.exists():
            for path in list(self._work.iterdir()):
                _delete(path)
            self._work.rmdir()

    def _keep_others_files(self, folder: Path, ours: set[Path]) -> None:
        """Notes, exports or a .git that the user put into the old output move to the new one."""
        for path in list((self._previous / folder).iterdir()):
            name = folder / path.name
            is_shared = any(name in file.parents for file in ours) or (self._out / name).is_dir()
            if is_shared and path.is_dir() and not path.is_symlink():
                self._keep_others_files(name, ours)
            elif name not in ours:
                (self._out / folder).mkdir(parents=True, exist_ok=True)
                path.rename(_free_name(self._out / name))


def _free_name(path: Path) -> Path:
    """The path itself, unless the new output has a file or folder of that name."""
    if not os.path.lexists(path):
        return path
    names = (path.with_name(f"{path.name}.kept{number or ''}") for number in count())
    free = next(name for name in names if not os.path.lexists(name))
    _log.warning("The output needs the name %s, so your file of that name is now %s.", path, free.name)
    return free


@contextmanager
def staging_for(out: Path) -> Iterator[Staging]:
    """Holds the output folder against other runs."""
    existing_output(out)
    real = out.resolve()
    with holding(out, real.with_name(f".{real.name}.medconvert-lock")):
        staging = Staging(real)
        staging.settle()
        yield staging


def _delete(path: Path) -> None:
    # Renamed first, so that no half-deleted folder is ever put back as the previous output.
    remove(path.rename(path.with_name(f"deleted-{os.urandom(4).hex()}")))
