"""What a later run may take over from an interrupted one."""

import os
import shutil

import pytest

from convert import CaseSettings, ConvertError, RunSettings, build_dataset
from convert.dataset import parts
from convert.dataset.folder import read_cases
from convert.pipeline import plan, workers
from tests.small_conversions import question, questions, write_lines

ALL_TARGETS = ("interactive", "structured", "gradient")


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Builds two splits, where an earlier run got to row 7 of the second."""
    monkeypatch.setattr(parts, "ROWS_PER_PART", 3)
    monkeypatch.setattr(workers, "ROWS_PER_BATCH", 1)
    inputs = [
        write_lines(tmp_path / "test.jsonl", questions(4)),
        write_lines(tmp_path / "train.jsonl", [question(number) for number in range(10, 20)]),
    ]
    corrections = tmp_path / "fixes.yaml"
    first = build_dataset("medqa", to="interactive", inputs=inputs, out=tmp_path / "first", limit=1)
    case_id = next(read_cases(first.out)).id
    corrections.write_text(f"cases:\n  {case_id}:\n    answer_key: B\n")

    def run(out="out", **settings):
        cases = CaseSettings(corrections=corrections, **settings)
        return build_dataset(
            "medqa", to=ALL_TARGETS, inputs=inputs, out=tmp_path / out, case_settings=cases, run=RunSettings(jobs=1)
        )

    def interrupt(case):
        if case.source_id == "7":
            raise KeyboardInterrupt
        return case

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(plan, "flag_case", lambda case, flag=plan.flag_case: flag(interrupt(case)))
        run()
    return run


def test_the_same_job_resumes_across_splits(build, tmp_path):
    resumed, unbroken = build(), build("unbroken")
    assert (resumed.resumed_rows, unbroken.resumed_rows) == (10, 0)
    assert resumed.manifest == unbroken.manifest
    assert len(resumed.manifest.corrections.cases) == 1
    assert resumed.manifest.targets["gradient"]["train"].files[-1] == "gradient/train-00003-of-00004.parquet"


def test_other_settings_start_afresh(build):
    assert build(opening="demographics").resumed_rows == 0


@pytest.mark.parametrize(("name", "old", "new"), [("test.jsonl", "82/min", "83/min"), ("fixes.yaml", ": B", ": C")])
def test_an_edited_file_starts_afresh(build, tmp_path, name, old, new):
    (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))
    assert build().resumed_rows == 0


def truncate(path):
    path.write_bytes(path.read_bytes()[:-20])


@pytest.mark.parametrize(
    ("name", "damage", "resumed"),
    [
        ("00002/gradient/train.parquet", os.remove, 4),
        ("00000/interactive/test.parquet", truncate, 0),
        ("00003/rejected.jsonl", lambda path: path.write_text("{"), 7),
        ("00001/.seal", os.remove, 3),
        ("00001", shutil.rmtree, 3),
        ("../.DS_Store", lambda path: path.touch(), 10),
    ],
)
def test_damaged_work_is_done_again(build, tmp_path, name, damage, resumed):
    (work,) = (tmp_path / ".out.medconvert-work").iterdir()
    damage(work / name)
    summary = build()
    assert (summary.resumed_rows, summary.manifest) == (resumed, build("unbroken").manifest)


def during_row(patch, source_id, act):
    def stage(case, flag=plan.flag_case):
        if case.source_id == source_id:
            act()
        return flag(case)

    patch.setattr(plan, "flag_case", stage)


def test_work_that_is_damaged_during_the_run_is_not_published(build, tmp_path, monkeypatch):
    (shard,) = tmp_path.glob(".out*/*/00000/gradient/test.parquet")
    with monkeypatch.context() as patch, pytest.raises(ConvertError, match="damaged during the run"):
        during_row(patch, "8", shard.unlink)
        build()
    assert build().manifest == build("unbroken").manifest


@pytest.mark.parametrize("keeps_size_and_time", [False, True])
def test_an_input_that_changes_stops_the_run_and_spoils_no_saved_work(
    build, tmp_path, monkeypatch, keeps_size_and_time
):
    source = tmp_path / "train.jsonl"
    text, before = source.read_text(), source.stat()

    def rewrite():
        source.write_text(text.replace("82/min", "99/min") if keeps_size_and_time else text[:900])
        if keeps_size_and_time:
            os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))

    with monkeypatch.context() as patch, pytest.raises(ConvertError, match=r"train\.jsonl changed while"):
        during_row(patch, "7", rewrite)
        build()
    assert not (tmp_path / "out").exists()
    source.write_text(text)
    summary = build()
    assert (summary.resumed_rows, summary.manifest) == (10, build("unbroken").manifest)


def test_a_change_of_an_inputs_permissions_stops_nothing(build, tmp_path, monkeypatch):
    during_row(monkeypatch, "7", lambda: (tmp_path / "train.jsonl").chmod(0o400))
    assert build().counts.kept == 14
