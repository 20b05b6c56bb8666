"""The YAML at the top of a dataset card, which `datasets` and the Hub read."""

import re
from pathlib import Path
from typing import Any

import pyarrow as pa
import yaml

from convert.dataset.folder import read_schema
from convert.dataset.lineage import conversions_of
from convert.dataset.manifest import Manifest
from convert.dataset.rows import ROW_TYPES
from convert.errors import ConvertError
from convert.licenses import terms_of
from convert.reporting.markdown import one_line
from convert.settings import Target

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_SIZES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M", "100M<n<1B")


def with_metadata(card: str, manifest: Manifest, folder: Path, place: str) -> str:
    """The card under complete front matter. It keeps keys of its own, but for those that state what the data is."""
    own, body = _split(card, place)
    metadata = {**_description(manifest), **own, **_data(manifest, folder)}
    text = yaml.dump(metadata, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, width=-1)
    return f"---\n{text}---\n\n{body.strip()}\n"


def default_target(manifest: Manifest) -> Target:
    return next(target for target in ROW_TYPES if target in manifest.targets)


def title_of(manifest: Manifest) -> str:
    *others, last = manifest.targets
    targets = f"{', '.join(others)} and {last}" if others else last
    return f"{one_line(manifest.source.title)}: {targets}"


def _split(card: str, place: str) -> tuple[dict[str, Any], str]:
    if not (match := _FRONT_MATTER.match(card)):
        return {}, card
    try:
        own = yaml.load(match[1], yaml.CSafeLoader) or {}
    except yaml.YAMLError as error:
        raise ConvertError(
            f"{place}: the YAML at the top is not valid ({one_line(str(error))}). Correct it."
        ) from error
    if not isinstance(own, dict):
        raise ConvertError(f"{place}: the text between the first two --- lines must be `key: value` pairs.")
    return own, card[match.end() :]


def _description(manifest: Manifest) -> dict[str, Any]:
    conversions = conversions_of(manifest)
    origins = (
        one.source.hub_id or ("original" if one.settings.sample else f"extended|{one.source.name}")
        for one in conversions
    )
    rows = sum(table.rows for tables in manifest.targets.values() for table in tables.values())
    tags = {
        "medical": True,
        "clinical-reasoning": True,
        "interactive": "interactive" in manifest.targets,
        "atomic-facts": True,
        "rare-diseases": manifest.rare_disease_cases > 0,
        "synthetic": any(one.source.synthetic for one in conversions),
        "medconvert": True,
    }
    return {
        "pretty_name": title_of(manifest),
        "language": ["en"],
        "task_categories": ["question-answering"],
        "tags": [tag for tag, applies in tags.items() if applies],
        "annotations_creators": ["machine-generated"],
        "size_categories": [_SIZES[min(max(len(str(rows)) - 3, 0), len(_SIZES) - 1)]],
        "source_datasets": list(dict.fromkeys(origins)),
    }


def _data(manifest: Manifest, folder: Path) -> dict[str, Any]:
    licenses = sorted({terms_of(name).hub_name for name in manifest.licenses}) or ["unknown"]
    default = default_target(manifest)
    return {
        "license": licenses if len(licenses) > 1 else licenses[0],
        "configs": [_config(manifest, target, target == default) for target in manifest.targets],
        "dataset_info": [
            _dataset_info(manifest, folder, target) for target in manifest.targets if manifest.targets[target]
        ],
    }


def _config(manifest: Manifest, target: Target, default: bool) -> dict[str, Any]:
    return {
        "config_name": target,
        **({"default": True} if default else {}),
        # `datasets` keys its cache of a local folder on this metadata, and not on the files.
        "description": f"rows {manifest.rows_digest(target)}",
        # Named one by one: a pattern could also match somebody else's file in the same repository.
        "data_files": [
            {"split": split, "path": list(table.files)} for split, table in manifest.targets[target].items()
        ],
    }


def _dataset_info(manifest: Manifest, folder: Path, target: Target) -> dict[str, Any]:
    tables = manifest.targets[target]
    sizes = {split: sum(manifest.files[name].size for name in table.files) for split, table in tables.items()}
    # From the files, as an earlier release may have written other columns than this one would.
    schema = read_schema(folder / next(iter(tables.values())).files[0])
    return {
        "config_name": target,
        "features": [_feature(field) for field in schema],
        "splits": [
            {"name": split, "num_bytes": sizes[split], "num_examples": table.rows} for split, table in tables.items()
        ],
        "download_size": sum(sizes.values()),
    }


def _feature(field: pa.Field) -> dict[str, Any]:
    if pa.types.is_list(field.type):
        return {"name": field.name, "list": _feature_type(field.type.value_type)}
    return {"name": field.name, "struct" if pa.types.is_struct(field.type) else "dtype": _feature_type(field.type)}


def _feature_type(kind: pa.DataType) -> str | list[dict[str, Any]]:
    if pa.types.is_struct(kind):
        return [_feature(field) for field in kind]
    return "float64" if pa.types.is_float64(kind) else str(kind)
