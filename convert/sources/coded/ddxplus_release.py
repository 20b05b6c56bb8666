"""The two JSON files of a DDXPlus release, which say what the codes in its patient files mean."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unicodedata import normalize

from convert.errors import ConvertError
from convert.sources.coded.ddxplus_wording import EvidenceWording, find_wording
from convert.sources.files.rows import RowError

EVIDENCES_FILE = "release_evidences.json"
CONDITIONS_FILE = "release_conditions.json"
_SAME_RELEASE = "Use the JSON files of the release, English or French, that the patients came from."


@dataclass(frozen=True, slots=True)
class CodedFinding:
    """An evidence with its value, the same in both releases."""

    wording: EvidenceWording
    # In the release's English; empty for a binary evidence.
    value: str
    is_default: bool
    # The code of the evidence that this one details, such as pain for the pain's site; else its own.
    parent: str


@dataclass(frozen=True, slots=True)
class Condition:
    name: str
    icd10: str
    severity: str


class Codebook:
    def __init__(self, folder: Path) -> None:
        self._evidences = _load(folder / EVIDENCES_FILE)
        self._conditions = {
            name: Condition(
                str(entry.get("cond-name-eng") or name), str(entry.get("icd10-id", "")), str(entry.get("severity", ""))
            )
            for name, entry in _load(folder / CONDITIONS_FILE).items()
        }
        self._findings: dict[str, CodedFinding] = {}

    def condition(self, name: str) -> Condition:
        name = normalize("NFKC", name)
        if name not in self._conditions:
            raise RowError("unknown_code", f'the condition "{name}" is not in {CONDITIONS_FILE}. {_SAME_RELEASE}')
        return self._conditions[name]

    def finding(self, token: str) -> CodedFinding:
        if token not in self._findings:
            self._findings[token] = self._decode(normalize("NFKC", token))
        return self._findings[token]

    def _decode(self, token: str) -> CodedFinding:
        code, _, value = token.partition("_@_")
        wording = self._wording(code)
        entry = self._evidences[code]
        allowed = [str(possible) for possible in entry.get("possible-values") or [""]]
        if value not in allowed:
            problem = f'has no value "{value}" in {EVIDENCES_FILE}' if value else "needs a value, written CODE_@_VALUE"
            raise RowError("unknown_code", f'the evidence "{code}" {problem}. {_SAME_RELEASE}')
        meaning = value if not value or value.isdecimal() else entry.get("value_meaning", {}).get(value, {}).get("en")
        if meaning is None:
            raise RowError("unknown_code", f'{EVIDENCES_FILE} has no English for "{token}". {_SAME_RELEASE}')
        parent = entry.get("code_question", code)
        is_default = value == str(entry.get("default_value"))
        return CodedFinding(
            wording, meaning, is_default, self._wording(parent if parent in self._evidences else code).code
        )

    def _wording(self, code: str) -> EvidenceWording:
        if code not in self._evidences:
            raise RowError("unknown_code", f'the evidence "{code}" is not in {EVIDENCES_FILE}. {_SAME_RELEASE}')
        questions = [str(self._evidences[code].get(key, "")) for key in ("question_en", "question_fr")]
        wording = find_wording(code, questions)
        if wording is None:
            raise RowError(
                "unknown_code",
                f'the evidence "{code}" is not one of the 223 that DDXPlus published, so there is no statement for it. '
                "Remove it from the row.",
            )
        return wording


def _load(path: Path) -> dict[str, dict[str, Any]]:
    if not path.is_file():
        raise ConvertError(f"{path} is missing. Put DDXPlus's {path.name} beside the patients file.")
    try:
        entries = json.loads(path.read_bytes())
    except ValueError as error:
        raise ConvertError(f"{path.name} is not valid JSON ({error}). Download it again.") from error
    if not isinstance(entries, dict) or not all(isinstance(entry, dict) for entry in entries.values()):
        raise ConvertError(
            f"{path.name} is not DDXPlus's file, which holds an object for each code. Download it again."
        )
    return entries
