import hashlib

from convert.dataset.folder import read_cases, read_manifest, read_rejected, read_rows
from convert.dataset.rows import json_lines
from convert.pipeline import converter
from tests.small_conversions import convert, convert_own_file, question

PICTURE = "QUJD" * 300_000
ROWS = [question(0), question(1, explanation=PICTURE), question(2)]


def test_a_row_of_over_a_megabyte_is_kept_whole(tmp_path):
    out = convert(tmp_path / "out", ROWS, to=("interactive", "gradient"))
    assert [case.reasoning for case in read_cases(out)] == [None, PICTURE, None]
    for target, tables in read_manifest(out).targets.items():
        assert hashlib.sha256(json_lines(read_rows(out, target))).hexdigest() == tables["test"].row_hash


def test_a_row_past_the_limit_is_rejected_with_its_line(tmp_path, monkeypatch):
    monkeypatch.setattr(converter, "MAX_STORED_BYTES", 1_000_000)
    out = convert(tmp_path / "out", ROWS)
    (rejected,) = read_rejected(out / "rejected.jsonl")
    assert (rejected.reason, read_manifest(out).counts.kept) == ("too_large", 2)
    assert rejected.message.startswith("test.jsonl, line 2: the case takes 1.2 MB to store, and the limit is 1 MB.")


def test_an_answer_that_would_take_minutes_to_look_for_is_rejected(tmp_path):
    out = convert_own_file(tmp_path / "out", [{"vignette": question(0)["question"], "answer": "gout " * 30_000}])
    (rejected,) = read_rejected(out / "rejected.jsonl")
    assert (rejected.reason, "the answer has" in rejected.message) == ("too_long", True)
