"""The source spec: a YAML file that says where a set of cases is, how to read it and whom to credit."""

from collections.abc import Mapping
from glob import glob
from pathlib import Path
from typing import Annotated, Literal

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from convert.case import SourceInfo
from convert.errors import ConvertError, require_known_format
from convert.settings import SourceSettings, joined_columns
from convert.sources.fields.table_reader import TableReader
from convert.sources.files.text_files import parse_yaml_file
from convert.sources.source import Source
from convert.sources.splits import split_name

FORMAT_VERSION = 1


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, coerce_numbers_to_str=True)


class SpecColumns(_Model):
    """The column of each field. One that is left out is looked for under its usual names; "" means there is none."""

    vignette: str | list[str] | None = None
    """The case text, with or without its question. Several columns make one case, with their names as headings."""
    question: str | None = None
    options: str | list[str] | None = None
    """One column that holds all the options, or one column for each."""
    answer: str | None = None
    """The answer, as a letter, a number or text."""
    answer_key: str | None = None
    """A letter or number that `answer` has to agree with."""
    id: str | None = None
    """The source's own id for a row."""
    reasoning: str | None = None
    license: str | None = None
    """Each row's own licence."""
    metadata: str | list[str] | None = None
    """The columns to carry along. By default, all other columns with short values."""


class SpecHub(_Model):
    """A data set on the Hugging Face Hub."""

    id: str
    """OWNER/NAME."""
    config: str | None = None
    revision: str | None = None
    """A branch, tag or commit."""


class SourceSpec(_Model):
    """Where a set of cases is, how to read it and whom to credit."""

    format_version: Literal[1] = 1
    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")
    """Starts every case id, so keep it once ids are in use."""
    title: str | None = None
    license: str | None = None
    """An SPDX id, such as CC-BY-4.0."""
    citation: str | None = None
    homepage: str | None = None
    files: str | list[str] | dict[str, str | list[str]] = Field(default_factory=list)
    """Files, folders or glob patterns, relative to the spec; or a mapping from split to those."""
    hub: SpecHub | None = None
    """Where to download the cases when there are no local files."""
    columns: Annotated[SpecColumns, BeforeValidator(lambda value: value or {})] = SpecColumns()
    answer_base: Literal[0, 1] | None = None
    """What numeric answers count from, where the file doesn't tell."""
    encoding: str | None = None
    case_reports: bool = False
    """The cases tell their own ending, so their diagnosis, treatment and outcome are to be withheld."""


def load_spec(path: Path) -> SourceSpec:
    return parse_yaml_file(path, lambda text: parse_spec(yaml.safe_load(text.replace("\u00a0", " ")), path.name))


def parse_spec(content: object, place: str) -> SourceSpec:
    if not isinstance(content, Mapping):
        raise ConvertError(
            f"{place} is not a source spec. A spec has lines such as `name: my-cases` and `files: a.csv`."
        )
    quoted = {key: int(content[key]) for key in ("format_version", "answer_base") if str(content.get(key)).isdecimal()}
    content = {**content, **quoted}
    require_known_format(place, content.get("format_version"), FORMAT_VERSION)
    try:
        return SourceSpec.model_validate(content)
    except ValidationError as error:
        raise ConvertError(f"{place}: {_problem(error)}") from None


def _problem(error: ValidationError) -> str:
    problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    models: dict[str, type[BaseModel]] = {"columns": SpecColumns, "hub": SpecHub}
    nested = models.get(str(problem["loc"][0])) if len(problem["loc"]) > 1 else None
    key = ".".join(map(str, problem["loc"][: 2 if nested else 1]))
    if problem["type"] == "extra_forbidden":
        return f"`{key}` is not a key of a source spec. Choose from {', '.join((nested or SourceSpec).model_fields)}."
    if problem["type"] == "missing":
        return f"`{key}` is missing. Add it."
    if problem["type"] == "string_pattern_mismatch":
        return f"`{key}` is {problem['input']!r}. Use letters, digits, hyphens and underscores only."
    return f"`{key}` is {str(problem['input'])[:60]!r}. {problem['msg']}."


def source_from(spec: SourceSpec, folder: Path) -> Source:
    """`folder` is what the spec's paths are relative to."""
    columns = {
        field: joined_columns(names) if isinstance(names, list) else names
        for field, names in spec.columns.model_dump(exclude_none=True).items()
    }
    by_split = spec.files.items() if isinstance(spec.files, dict) else [("", spec.files)]
    return Source(
        SourceInfo(
            name=spec.name,
            title=spec.title or spec.name,
            citation=spec.citation and spec.citation.strip(),
            homepage=spec.homepage,
            hub_id=spec.hub.id if spec.hub else None,
        ),
        TableReader(spec.name, own_data=True),
        defaults=SourceSettings(
            columns=columns,
            answer_base=spec.answer_base,
            encoding=spec.encoding,
            license=spec.license,
            revision=spec.hub.revision if spec.hub else None,
            config=spec.hub.config if spec.hub else None,
            case_reports=spec.case_reports,
        ),
        files=tuple(
            (path, split_name(split) if split else None)
            for split, patterns in by_split
            for pattern in ([patterns] if isinstance(patterns, str) else patterns)
            for path in _expand(pattern, folder)
        ),
    )


def _expand(pattern: str, folder: Path) -> list[Path]:
    """A pattern that matches nothing stays, to be reported as a missing file."""
    relative = Path(pattern.replace("\\", "/")).expanduser()
    # Path.glob refuses absolute patterns.
    matches = [] if (folder / relative).exists() else glob(str(relative), root_dir=folder, recursive=True)  # noqa: PTH207
    return [folder / match for match in sorted(matches)] or [folder / relative]
