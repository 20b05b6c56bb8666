"""What a run was asked to do, in the words of the manifest: no local path, host or key."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from convert.case import SourceInfo
from convert.dataset.manifest import InputFile, NamedFile, Settings
from convert.files import local_paths
from convert.flags import flag_of, options_of
from convert.settings import CaseSettings, EndpointSettings, SourceSettings, Target
from convert.sources.stream import OpenedSource, SourceFile


@dataclass(frozen=True)
class Recipe:
    """The fields of the manifest that are known before the run."""

    source: SourceInfo
    command: str
    settings: Settings
    spec: NamedFile | None
    inputs: tuple[InputFile, ...]


def input_files(opened: OpenedSource) -> list[SourceFile]:
    """The files that are read, then those that the reader consults beside them, such as DDXPlus's evidence codes."""
    names = opened.source.hub.companions if opened.source.hub else ()
    beside = {file.path.parent / Path(name).name: file.split for file in reversed(opened.files) for name in names}
    return [*opened.files, *(SourceFile(path, split) for path, split in beside.items() if path.is_file())]


def recorded_settings(
    source: SourceSettings,
    cases: CaseSettings,
    endpoint: EndpointSettings,
    *,
    sample: bool,
    split: str | None,
    limit: int | None,
) -> Settings:
    # `Settings` takes only the fields that it declares, which leaves out the endpoint's address and all paths.
    values = vars(source) | vars(cases) | (vars(endpoint) if cases.llm or cases.judge else {})
    models = {"llm": _model_name(cases.llm), "judge": _model_name(cases.judge)}
    return Settings.model_validate(values | models | {"sample": sample, "split": split, "limit": limit})


def rebuild_command(
    source: str, inputs: Sequence[Path], targets: Sequence[Target], settings: Settings, cases: CaseSettings
) -> str:
    words = ["convert", source if source.startswith("hf:") else Path(source).absolute().name]
    for target in targets:
        words += ["--to", target]
    files = [
        *(("--input", path) for path in inputs),
        *(("--corrections", path) for path in local_paths(cases.corrections or ())),
        ("--orphanet", cases.orphanet),
    ]
    for flag, path in files:
        if path:
            words += [flag, path.absolute().name]
    return shlex.join([*words, *_options(settings)])


def _options(settings: Settings) -> Iterator[str]:
    options = options_of(SourceSettings) | options_of(CaseSettings)
    for name, value in settings.model_dump(mode="json", exclude_defaults=True).items():
        flag = options[name].flag if name in options else flag_of(name)
        if value is True:
            yield flag
        elif name == "levels":
            yield from (flag, ",".join(map(str, value)))
        elif isinstance(value, dict):
            yield from (word for field, column in value.items() for word in (flag, f"{field}={column}"))
        else:
            yield from (word for item in (value if isinstance(value, list) else [value]) for word in (flag, str(item)))


def _model_name(model: str | None) -> str | None:
    """Local servers often name a model by its path."""
    if model and (PureWindowsPath(model).anchor or model.startswith(("~", "."))):
        return PureWindowsPath(model).name
    return model
