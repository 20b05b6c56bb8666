"""The corrections file: a reviewer's fixes, by case id. Users store this format."""

import json
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from convert.auditing.checks import CHECKS
from convert.dataset.hashing import named_hash
from convert.dataset.manifest import CorrectedCase, CorrectionsUse, NamedFile
from convert.errors import ConvertError, require_known_format
from convert.sources.files.text_files import parse_yaml_file

FORMAT_VERSION = 1

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_CHANGES = ("drop", "answer_key", "answer", "opening", "facts", "accepted_answers")
_EXPECTED = {
    "drop": "true or false",
    "facts": "a list of sentences, each on a line that starts with `- `, in quotes if it holds `: `",
    "accepted_answers": "a list of answers, each on a line that starts with `- `",
    "waive": "a check and the reason for waiving it, as in `waive: {lost_finding: The text is an aside.}`",
}


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, coerce_numbers_to_str=True)


class Correction(_Model):
    """What to change in one case."""

    reason: str | None = None
    """Why; it is recorded in the manifest."""
    drop: bool = False
    """Leave the case out."""
    answer_key: Text | None = None
    """The key of the right option."""
    answer: Text | None = None
    """The right answer of a case without options, such as a case report's diagnosis."""
    opening: Text | None = None
    """Replaces what the doctor is told at the start."""
    facts: Annotated[tuple[Text, ...], Field(min_length=1)] | None = None
    """Replaces all of the case's facts."""
    waive: dict[str, Text] = {}
    """An audit check's name, and why its findings in this case are accepted."""
    accepted_answers: tuple[Text, ...] = ()
    """Other answers that count as right."""


class CorrectionsFile(_Model):
    """A reviewer's fixes, which every rebuild applies."""

    format_version: Literal[1] = 1
    cases: dict[str, Correction]
    """By case id."""


@dataclass(frozen=True)
class Corrections:
    file: NamedFile
    cases: Mapping[str, Correction]

    @property
    def keyed_ids(self) -> frozenset[str]:
        """The cases whose answer in the source no longer matters, and so needn't be readable."""
        return frozenset(case_id for case_id, one in self.cases.items() if one.drop or one.answer_key)

    def use(self, seen_ids: Container[str]) -> CorrectionsUse:
        """The manifest's record, given the ids of the rows that were read."""
        matched = {
            case_id: CorrectedCase(
                reason=one.reason, changes=tuple(name for name in _CHANGES if getattr(one, name)), waivers=one.waive
            )
            for case_id, one in sorted(self.cases.items())
            if case_id in seen_ids
        }
        return CorrectionsUse(
            file=self.file, cases=matched, unmatched=tuple(sorted(self.cases.keys() - matched.keys()))
        )


def load_corrections(path: Path) -> Corrections:
    content = parse_yaml_file(path, _from_json if path.suffix.lower() == ".json" else _from_yaml)
    if not isinstance(content, dict) or "cases" not in content:
        raise ConvertError(f"{path.name} has no `cases:`. Under it, give each case's id and then its corrections.")
    version = str(content.get("format_version", FORMAT_VERSION))
    require_known_format(path.name, int(version) if version.isdecimal() else None, FORMAT_VERSION)
    if version != str(FORMAT_VERSION):
        raise ConvertError(f"{path.name} has format_version {version}. Write `format_version: {FORMAT_VERSION}`.")
    try:
        cases = CorrectionsFile.model_validate({**content, "format_version": 1, "cases": content["cases"] or {}}).cases
    except ValidationError as error:
        raise ConvertError(f"{path.name}{_problem(error)}") from None
    for case_id, correction in cases.items():
        if problem := _idle_part(correction):
            raise ConvertError(f"{path.name}, case {case_id}: {problem}")
    return Corrections(named_hash(path), cases)


def _from_json(text: str) -> object:
    return json.loads(text, object_pairs_hook=_without_repeats)


def _from_yaml(text: str) -> object:
    return yaml.load(text, _TextLoader)


class _TextLoader(yaml.BaseLoader):
    """Builds only texts, lists and mappings, so that the key N stays "N" and the id 007 stays "007"."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        return _without_repeats((str(key), value) for key, value in self.construct_pairs(node, deep))

    def construct_scalar(self, node: yaml.ScalarNode) -> Any:
        is_null = not node.style and node.value in ("", "~", "null")
        return None if is_null else super().construct_scalar(node)


def _without_repeats(pairs: Iterable[tuple[str, object]]) -> dict[str, object]:
    """Left alone, a case that is listed twice would silently lose its first corrections."""
    mapping: dict[str, object] = {}
    for key, value in pairs:
        if key.strip() in mapping:
            raise ValueError(f"`{key}` is given twice, and the two need to be merged")
        mapping[key.strip()] = value
    return mapping


def _problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    top, *rest = map(str, problem["loc"])
    if top != "cases":
        return f": `{top}` is not a key of a corrections file. Indent each case's id under `cases:`."
    if not rest:
        return ": `cases` is not a mapping. Under it, write each case's id and a colon, with no dash before it."
    if len(rest) == 1:
        return f", case {rest[0]}: no corrections are indented under it. Add one, such as `drop: true`."
    case_id, key = rest[:2]
    if problem["type"] == "extra_forbidden":
        return f", case {case_id}: `{key}` is not a correction. Choose from {', '.join(Correction.model_fields)}."
    return f", case {case_id}: `{key}` has {str(problem['input'])[:60]!r}. It takes {_EXPECTED.get(key, 'a text')}."


def _idle_part(correction: Correction) -> str | None:
    """A sentence on the part of a correction that would do nothing, if there is one."""
    for check in correction.waive:
        if check not in CHECKS:
            choices = get_close_matches(check, CHECKS, n=1) or CHECKS
            return f"`{check}` is not a check that can be waived. Use {' or '.join(choices)}."
    if correction.answer and correction.answer_key:
        return "it has both `answer_key` and `answer`. Keep the key if the case has options, else the answer."
    # `drop: false` is how a suggested drop is declined.
    is_empty = not any(getattr(correction, name) for name in (*_CHANGES, "waive"))
    if is_empty and "drop" not in correction.model_fields_set:
        return f"it changes nothing. Add one of {', '.join(_CHANGES)} or waive."
    return None
