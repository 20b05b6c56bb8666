"""Writes records one at a time, so that no export is ever held in memory.

JSON is written in ASCII: the harnesses open files in the system's encoding, whichever that is.
"""

import csv
import json
from collections.abc import Iterable
from typing import TextIO

from convert.exports.harness import Record

_FORMULA_STARTS = ("=", "+", "-", "@")


def write_lines(records: Iterable[Record], file: TextIO) -> None:
    file.writelines(json.dumps(record) + "\n" for record in records)


def write_array(records: Iterable[Record], file: TextIO) -> None:
    _write_items("[", map(json.dumps, records), "]", file)


def write_by_id(records: Iterable[Record], file: TextIO) -> None:
    _write_items("{", (f"{json.dumps(record['id'])}: {json.dumps(record)}" for record in records), "}", file)


def write_csv(records: Iterable[Record], file: TextIO) -> None:
    """With an unnamed index column, as pandas writes one."""
    # Without the byte-order mark, Excel misreads "°C". pandas skips it.
    file.write("\ufeff")
    writer = csv.writer(file)
    for index, record in enumerate(records):
        if index == 0:
            writer.writerow(["", *record])
        writer.writerow([index, *map(as_text, record.values())])


def _write_items(opener: str, items: Iterable[str], closer: str, file: TextIO) -> None:
    file.write(opener)
    for index, item in enumerate(items):
        file.write(f"{',' if index else ''}\n{item}")
    file.write(f"\n{closer}\n")


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
