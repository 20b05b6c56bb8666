"""Reading a folder, and the promise that stored ones stay readable."""

import hashlib
import json
from pathlib import Path

import pytest

from convert import ConvertError
from convert.dataset.columns import arrow_schema
from convert.dataset.folder import check_files, read_cases, read_manifest, read_rows
from convert.dataset.rows import ROW_TYPES, json_lines
from tests.small_conversions import convert, questions

# Written by the first release. Never regenerate it.
FORMAT_1 = Path(__file__).with_name("format_1")


@pytest.fixture
def folder(tmp_path):
    return convert(tmp_path / "out", {"test": questions(2), "train": questions(5)[2:]}, to=tuple(ROW_TYPES))


def edit_manifest(folder, **values):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | values))


def test_a_folder_of_the_first_release_still_reads():
    assert check_files(FORMAT_1) == []
    assert [(case.answer_key is None, bool(case.facts)) for case in read_cases(FORMAT_1)] == [(False, True)]
    for target, row_type in ROW_TYPES.items():
        stored = next(read_rows(FORMAT_1, target))
        assert row_type.model_validate(stored)
        assert set(stored) <= set(arrow_schema(target).names)


def test_row_hashes_are_of_the_rows_as_read_back(folder):
    for target, tables in read_manifest(folder).targets.items():
        for split, table in tables.items():
            rows = list(read_rows(folder, target, split))
            assert (len(rows), hashlib.sha256(json_lines(rows)).hexdigest()) == (table.rows, table.row_hash)


def test_interactive_and_gradient_folders_give_the_same_cases(tmp_path):
    folders = [convert(tmp_path / target, questions(3), to=target) for target in ("interactive", "gradient")]
    interactive, gradient = (list(read_cases(folder)) for folder in folders)
    assert (len(interactive), interactive) == (3, gradient)


def test_fields_that_a_later_release_adds_are_ignored(folder):
    before = read_manifest(folder)
    edit_manifest(folder, added_later=[1])
    assert read_manifest(folder) == before


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"format_version": 2}, "Upgrade"),
        ({"tool": "webpack"}, "another tool's"),
        ({"counts": None}, r"damaged \(counts"),
        ({"files": {"../notes.txt": {"sha256": "0", "size": 1}}}, "outside its folder"),
    ],
)
def test_a_manifest_that_cannot_be_trusted_is_refused(folder, values, message):
    edit_manifest(folder, **values)
    with pytest.raises(ConvertError, match=message):
        read_manifest(folder)


def test_changed_missing_and_stray_files_are_named(folder):
    (folder / "interactive/test-00000-of-00001.parquet").write_bytes(b"cut")
    (folder / "gradient/train-00000-of-00001.parquet").rename(folder / "gradient/old.parquet")
    assert check_files(folder) == [
        "interactive/test-00000-of-00001.parquet has changed since it was written.",
        "gradient/train-00000-of-00001.parquet is missing.",
        "gradient/old.parquet is not in the manifest.",
    ]
    with pytest.raises(ConvertError, match="can't be read"):
        list(read_rows(folder, "interactive"))
