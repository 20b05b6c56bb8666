"""The folder of transcripts: one JSON Lines file for each setting, written as consultations finish."""

import json
from collections.abc import Iterable
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from convert.consultation.conditions import differences
from convert.consultation.settings import SettingName
from convert.consultation.transcript import FORMAT_VERSION, Conditions, Transcript
from convert.errors import ConvertError, require_known_format
from convert.files import replacing

_TRANSCRIPT = TypeAdapter(Transcript)


class TranscriptFile:
    def __init__(self, folder: Path, setting: SettingName) -> None:
        self.path = folder / f"{setting}.jsonl"

    def read(self) -> dict[str, Transcript]:
        return read_transcripts(self.path) if self.path.exists() else {}

    def read_for(self, conditions: Conditions) -> dict[str, Transcript]:
        """The transcripts to resume from. Ones made in another way are neither mixed in nor lost."""
        transcripts = self.read()
        if other := next((saved.conditions for saved in transcripts.values() if saved.conditions != conditions), None):
            changed = differences(other, conditions)
            changes = "; ".join(f"{name} was {then}, now {now}" for name, (then, now) in changed.items())
            raise ConvertError(
                f"{self.path} holds consultations of another kind ({changes}). "
                "Choose another --out, or replace them with --overwrite."
            )
        return transcripts

    def append(self, transcript: Transcript) -> None:
        with self.path.open("ab") as file:
            file.write(_TRANSCRIPT.dump_json(transcript) + b"\n")

    def replace(self, transcripts: Iterable[Transcript]) -> None:
        with replacing(self.path) as draft, draft.open("wb") as file:
            file.writelines(_TRANSCRIPT.dump_json(transcript) + b"\n" for transcript in transcripts)


def read_transcripts(path: Path) -> dict[str, Transcript]:
    """By id; of two for one id, the later."""
    *lines, last = path.read_bytes().split(b"\n")
    # A run that was killed may have left half a line.
    lines += [last] if _json_in(last) or not last.startswith(b'{"format_version"'[: len(last)]) else []
    transcripts = (_parse(path, line, number) for number, line in enumerate(lines, 1) if line.strip())
    return {transcript.id: transcript for transcript in transcripts}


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
