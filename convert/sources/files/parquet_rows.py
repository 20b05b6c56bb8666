"""Rows of a Parquet file."""

import json
from collections.abc import Iterator
from pathlib import Path

import pyarrow
import pyarrow.parquet

from convert.errors import ConvertError
from convert.sources.files.json_rows import PlacedValues
from convert.sources.files.text_files import open_archive


def parquet_records(path: Path) -> Iterator[PlacedValues]:
    try:
        with (
            open_archive(path) as data,
            pyarrow.parquet.ParquetFile(data, buffer_size=1 << 20, pre_buffer=False) as file,
        ):
            labels = _class_labels(file.schema_arrow.metadata or {})
            batches = file.iter_batches(batch_size=256, use_threads=False)
            rows = (row for batch in batches for row in batch.to_pylist(maps_as_pydicts="lossy"))
            for number, row in enumerate(rows, 1):
                for column, names in labels.items():
                    row[column] = names.get(row.get(column), row.get(column))
                yield f"row {number}", row
    except (pyarrow.ArrowException, OSError) as error:
        raise ConvertError(f"{path.name} is not a readable Parquet file ({error}). Copy or export it again.") from error


def _class_labels(metadata: dict[bytes, bytes]) -> dict[str, dict[int, str]]:
    """The `datasets` library stores a label as a number, and its meaning in the file's metadata."""
    features = json.loads(metadata.get(b"huggingface", b"{}")).get("info", {}).get("features", {})
    return {
        column: dict(enumerate(feature.get("names", ())))
        for column, feature in features.items()
        if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
    }
