"""The folder of transcripts: one JSON Lines file for each setting, written as consultations finish."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from convert.consultation.conditions import differences, shared
from convert.consultation.settings import SettingName
from convert.consultation.transcript import FORMAT_VERSION, Conditions, Transcript
from convert.errors import ConvertError, require_known_format
from convert.files import replacing

_TRANSCRIPT = TypeAdapter(Transcript)


class _Line(NamedTuple):
    start: int
    checksum: int
    conditions: Conditions


class TranscriptFile(Mapping[str, Transcript]):
    """By id; of two for one id, the later. It remembers only where each stands, and reads one when it is asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines = dict(_lines_in(path)) if path.exists() else {}

    @staticmethod
    def path_in(folder: Path, setting: SettingName) -> Path:
        return folder / f"{setting}.jsonl"

    def __getitem__(self, transcript_id: str) -> Transcript:
        return _TRANSCRIPT.validate_python(json.loads(self._read(self._lines[transcript_id])))

    def __iter__(self) -> Iterator[str]:
        return iter(self._lines)

    def __len__(self) -> int:
        return len(self._lines)

    @property
    def conditions(self) -> list[Conditions]:
        """Each kind that it holds, in order."""
        return list(dict.fromkeys(line.conditions for line in self._lines.values()))

    def require_only(self, conditions: Conditions) -> None:
        """Transcripts that were made in another way are neither mixed in nor lost."""
        if other := next((saved for saved in self.conditions if saved != conditions), None):
            changed = differences(other, conditions)
            changes = "; ".join(f"{name} was {then}, now {now}" for name, (then, now) in changed.items())
            raise ConvertError(
                f"{self.path} holds consultations of another kind ({changes}). "
                "Choose another --out, or replace them with --overwrite."
            )

    def save(self, transcript: Transcript) -> None:
        """Adds it at the end, unless the file has it already just as it is."""
        text = _TRANSCRIPT.dump_json(transcript)
        earlier = self._lines.get(transcript.id)
        if earlier and earlier.checksum == hash(text):
            return
        with self.path.open("ab") as file:
            line = _Line(file.tell(), hash(text), shared(transcript.conditions))
            file.write(text + b"\n")
        self._lines[transcript.id] = line

    def tidy(self, first: Iterable[str] = ()) -> None:
        """Writes the file anew with one whole line for each id, starting with the ids in `first`."""
        moved = {}
        with replacing(self.path) as draft, draft.open("wb") as file:
            for transcript_id in dict.fromkeys([*first, *self._lines]):
                line = self._lines[transcript_id]
                moved[transcript_id] = line._replace(start=file.tell())
                file.write(self._read(line) + b"\n")
        self._lines = moved

    def _read(self, line: _Line) -> bytes:
        try:
            with self.path.open("rb") as file:
                file.seek(line.start)
                text = file.readline().strip()
        except FileNotFoundError:
            text = b""
        if hash(text) != line.checksum:
            raise ConvertError(f"{self.path} was changed while it was being read. Run the same command again.")
        return text


def _lines_in(path: Path) -> Iterator[tuple[str, _Line]]:
    start = 0
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if line.strip() and not _is_cut_off(line):
                transcript = _parse(path, line, number)
                yield transcript.id, _Line(start, hash(line.strip()), shared(transcript.conditions))
            start += len(line)


def _is_cut_off(line: bytes) -> bool:
    """A run that was killed may have left half a line."""
    return not line.endswith(b"\n") and line.startswith(b'{"format_version"'[: len(line)]) and not _json_in(line)


def _parse(path: Path, line: bytes, number: int) -> Transcript:
    values = _json_in(line)
    if isinstance(values, dict):
        require_known_format(path, values.get("format_version"), FORMAT_VERSION)
    try:
        return _TRANSCRIPT.validate_python(values)
    except ValidationError as error:
        raise ConvertError(
            f"{path}, line {number}: this is not a transcript. Delete the line, and `convert consult` will play its "
            "case again; or name another folder."
        ) from error


def _json_in(line: bytes) -> object:
    try:
        return json.loads(line)
    except ValueError:
        return None
