"""The corrections file: a reviewer's fixes, by case id. Users store this format."""

import json
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from convert.auditing.checks import CHECKS
from convert.errors import ConvertError, require_known_format
from convert.sources.files.text_files import parse_yaml_file

FORMAT_VERSION = 2

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
CHANGES = ("drop", "answer_key", "answer", "opening", "facts", "accepted_answers", "edits")
_EXPECTED = {
    **dict.fromkeys(("drop", "reviewed", "remove", "withhold"), "true or false"),
    "occurrence": "a number from 1 up",
    "edits": "a list, each entry of which starts with `- fact: ` or `- add: `",
    "facts": "a list of sentences, each on a line that starts with `- `, in quotes if it holds `: `",
    "accepted_answers": "a list of answers, each on a line that starts with `- `",
    "waive": "a check and the reason for waiving it, as in `waive: {lost_finding: The text is an aside.}`",
}


class _Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, coerce_numbers_to_str=True, defer_build=True
    )


class Edit(_Model):
    """A change of one fact, or a new one."""

    fact: Text | None = None
    """The text of the fact to change."""
    occurrence: Annotated[int, Field(ge=1)] | None = None
    """Which one, counted from 1, if several facts have that text."""
    source: Text | None = None
    """The source words that the fact was cut from. They find it if a rebuild has reworded it."""
    to: Text | None = None
    """Its new text."""
    remove: bool = False
    """Take the fact out."""
    add: Text | None = None
    """The text of a new fact."""
    withhold: bool | None = None
    """True keeps the fact from the doctor; false lets the doctor ask for it."""

    @property
    def key(self) -> tuple[str, int]:
        """The same for any two edits of one fact."""
        return " ".join((self.fact or self.add or "").split()), 0 if self.add else self.occurrence or 1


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
    accepted_answers: tuple[Text, ...] | None = None
    """Other answers that count as right."""
    edits: tuple[Edit, ...] = ()
    """Changes of single facts."""
    reviewed: bool = False
    """Somebody has read the case and vouches for it, as corrected here."""
    seen: Text | None = None
    """The report's digest of the facts that were read, by which a later change of them is noticed."""

    def changes(self, name: str) -> bool:
        # An empty list of accepted answers takes back an earlier review's.
        return self.accepted_answers is not None if name == "accepted_answers" else bool(getattr(self, name))


class CorrectionsFile(_Model):
    """A reviewer's fixes, which every rebuild applies."""

    format_version: Literal[1, 2] = 2
    cases: dict[str, Correction]
    """By case id."""
    reviewer: Text | None = None
    """Who reviewed the cases; it is stored with each."""
    apply_with: str | None = None
    """The command that the report suggests, for whoever gets the file. It is never run."""


def read_corrections(path: Path) -> CorrectionsFile:
    content = parse_yaml_file(path, _from_json if path.suffix.lower() == ".json" else _from_yaml)
    if not isinstance(content, dict) or "cases" not in content:
        raise ConvertError(f"{path.name} has no `cases:`. Under it, give each case's id and then its corrections.")
    version = str(content.get("format_version", FORMAT_VERSION))
    require_known_format(path.name, int(version) if version.isdecimal() else None, FORMAT_VERSION)
    if version not in ("1", "2"):
        raise ConvertError(f"{path.name} has format_version {version}. Write `format_version: {FORMAT_VERSION}`.")
    try:
        file = CorrectionsFile.model_validate(
            content | {"format_version": int(version), "cases": content["cases"] or {}}
        )
    except ValidationError as error:
        raise ConvertError(f"{path.name}{_problem(error)}") from None
    for case_id, correction in file.cases.items():
        if problem := _idle_part(correction):
            raise ConvertError(f"{path.name}, case {case_id}: {problem}")
    return file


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
    if top != "cases" and top in CorrectionsFile.model_fields:
        return f": `{top}` has {str(problem['input'])[:60]!r}. It takes a text."
    if top != "cases":
        return f": `{top}` is not a key of a corrections file. Indent each case's id under `cases:`."
    if not rest:
        return ": `cases` is not a mapping. Under it, write each case's id and a colon, with no dash before it."
    if len(rest) == 1:
        return f", case {rest[0]}: no corrections are indented under it. Add one, such as `drop: true`."
    case_id, key = rest[:2]
    if key == "edits" and len(rest) > 3:
        case_id, key = f"{case_id}, edit {int(rest[2]) + 1}", rest[3]
        if problem["type"] == "extra_forbidden":
            return f", case {case_id}: `{key}` is not part of an edit. Choose from {', '.join(Edit.model_fields)}."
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
    # `drop: false` declines a suggested drop, and `reviewed: false` goes with a note on a case that is still open.
    is_empty = not any(map(correction.changes, (*CHANGES, "waive")))
    if is_empty and correction.model_fields_set.isdisjoint({"drop", "reviewed"}):
        return f"it changes nothing. Add one of {', '.join(CHANGES)}, waive or `reviewed: true`."
    return _faulty_edit(correction.edits)


def _faulty_edit(edits: Sequence[Edit]) -> str | None:
    numbers: dict[tuple[str, int], int] = {}
    for number, edit in enumerate(edits, 1):
        if bool(edit.fact) == bool(edit.add) or (edit.add and (edit.to or edit.remove)):
            return f"edit {number} needs either `fact`, with the text of the fact to change, or `add`, with a new one."
        if edit.fact and edit.remove == bool(edit.to or edit.withhold is not None):
            return f"edit {number} needs either `remove: true`, or one or both of `to` and `withhold`."
        if numbers.setdefault(edit.key, number) != number:
            return f'edits {numbers[edit.key]} and {number} are both about "{edit.key[0]}" Make them one.'
    return None
