"""Finds the files of each split in a Hub data set: where the source says, or else where the card says."""

import re
from dataclasses import replace
from glob import escape
from pathlib import Path
from typing import Any

import yaml

from convert.case import SourceInfo
from convert.errors import ConvertError
from convert.hub.download import HubRepository
from convert.licenses import normalise_license
from convert.settings import SourceSettings
from convert.sources.files.tables import is_data_file
from convert.sources.source import Source
from convert.sources.splits import split_in, split_name

_REMEDY = "Pass a local copy with --input PATH, or try the bundled cases with `convert medqa --sample`."
_CARD = "README.md"
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---", re.DOTALL)
_NOT_DATA = ("dataset_infos.json", "dataset_info.json", "dataset_dict.json", "state.json", "config.json")


def download_source(
    source: Source, split: str | None, settings: SourceSettings
) -> tuple[SourceInfo, dict[str, list[Path]]]:
    """The source's credit with the commit that was read, and the files of each split."""
    info = source.info
    assert info.hub_id is not None
    if source.hub and settings.config and not source.defaults.config:
        raise ConvertError(f"{info.name} has no configurations. Leave out --config.")
    repository = HubRepository(info.hub_id, settings.revision, _REMEDY)
    if source.hub:
        config = escape(settings.config or "")
        patterns = {split_name(name): [file.replace("{config}", config)] for name, file in source.hub.splits.items()}
    else:
        card = _read_card(repository)
        patterns = _patterns(repository, _choose_config(repository.id, card, settings.config))
        info = replace(info, license=info.license or _card_license(card))
    commit, files = repository.download_splits(patterns, split, source.hub.companions if source.hub else ())
    return replace(info, hub_revision=commit), files


def _read_card(repository: HubRepository) -> dict[str, Any]:
    if _CARD not in repository.files:
        return {}
    text = (repository.download([_CARD]) / _CARD).read_text(encoding="utf-8-sig", errors="replace")
    try:
        card = yaml.safe_load(match[1]) if (match := _FRONT_MATTER.match(text)) else None
    except yaml.YAMLError as error:
        raise ConvertError(f"The card of {repository.id} is not valid YAML. Pass its files with --input.") from error
    return card if isinstance(card, dict) else {}


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _card_license(card: dict[str, Any]) -> str | None:
    stated = [name for name in _as_list(card.get("license")) if str(name).lower() not in ("unknown", "other", "cc", "")]
    return normalise_license(str(stated[0])) if len(stated) == 1 else None


def _choose_config(repo_id: str, card: dict[str, Any], wanted: str | None) -> dict[str, Any]:
    configs = {str(item.get("config_name")): item for item in _as_list(card.get("configs")) if isinstance(item, dict)}
    configs = configs or {"default": {}}
    defaults = [name for name, item in configs.items() if item.get("default") or name == "default" or len(configs) == 1]
    name = wanted or next(iter(defaults), None)
    if name not in configs:
        problem = f"has no configuration {wanted!r}" if wanted else "has several configurations"
        raise ConvertError(f"{repo_id} {problem}. Choose one with --config: {', '.join(configs)}.")
    return configs[name]


def _patterns(repository: HubRepository, config: dict[str, Any]) -> dict[str, list[str]]:
    folder = f"{config['data_dir']}/" if config.get("data_dir") else ""
    entries = _as_list(config.get("data_files"))
    declared: dict[str, list[str]] = {}
    for entry in entries:
        # As in `datasets`, files that a card lists without a split are the training split.
        name, paths = (entry.get("split", "train"), entry.get("path")) if isinstance(entry, dict) else ("train", entry)
        declared.setdefault(str(name), []).extend(f"{folder}{path}" for path in _as_list(paths))
    if declared:
        # MMLU and others have both `dev` and `validation`, which must not be merged.
        return {name if split_name(name) in declared else split_name(name): paths for name, paths in declared.items()}
    return _patterns_by_name(repository, folder)


def _patterns_by_name(repository: HubRepository, folder: str) -> dict[str, list[str]]:
    files = [
        name
        for name in repository.files
        if name.startswith(folder) and is_data_file(name) and Path(name).name not in _NOT_DATA
    ]
    if not files:
        raise ConvertError(
            f"{repository.id} holds no CSV, JSON, Parquet or xlsx file. Loading scripts are not run: "
            "download its data and pass it with --input."
        )
    splits = {name: split_in(Path(name).name) or split_in(name) for name in files}
    patterns: dict[str, list[str]] = {}
    for name, split in splits.items():
        # Beside files that name their split, the others are documentation or lookup tables.
        if split or not any(splits.values()):
            patterns.setdefault(split or "train", []).append(escape(name))
    return patterns
