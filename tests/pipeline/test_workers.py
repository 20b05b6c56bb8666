"""Workers change nothing but the time."""

import multiprocessing

import pytest

from convert import CaseSettings, ConvertError, RunSettings, build_dataset
from convert.dataset.folder import read_rejected
from convert.pipeline import plan, processes
from tests.small_conversions import questions, write_lines

forked = pytest.mark.skipif(not processes.FORKS, reason="only forked workers see a patched stage")


@pytest.fixture
def build(tmp_path):
    source = write_lines(tmp_path / "cases.jsonl", questions(70))

    def run(out, jobs):
        settings = {"case_settings": CaseSettings(order="random"), "run": RunSettings(jobs=jobs)}
        return build_dataset("medqa", to=("structured", "gradient"), inputs=source, out=tmp_path / out, **settings)

    return run


def fail_at_row_40(monkeypatch, error):
    def flag_case(case, flag=plan.flag_case):
        if case.source_id == "40":
            raise error
        return flag(case)

    monkeypatch.setattr(plan, "flag_case", flag_case)


@pytest.mark.parametrize("forks", sorted({processes.FORKS, False}))
def test_any_number_of_workers_writes_the_same_bytes(build, monkeypatch, forks):
    monkeypatch.setattr(processes, "FORKS", forks)
    one, two = build("one", 1).out, build("two", 2).out
    files = [path.relative_to(one) for path in one.rglob("*.*")]
    assert len(files) == 6
    assert [(one / name).read_bytes() for name in files] == [(two / name).read_bytes() for name in files]
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=forked)])
def test_a_stage_that_raises_costs_only_its_case(build, monkeypatch, jobs):
    fail_at_row_40(monkeypatch, IndexError("no such token"))
    summary = build("out", jobs)
    (rejected,) = read_rejected(summary.out / "rejected.jsonl")
    assert (summary.counts.kept, summary.problems, rejected.reason) == (69, (), "stage_error")
    assert rejected.message == "cases.jsonl, line 41: flag_case raised IndexError: no such token"


@forked
def test_a_fault_that_every_case_would_meet_ends_the_run(build, monkeypatch, tmp_path):
    fail_at_row_40(monkeypatch, ConvertError("The cue list is damaged."))
    with pytest.raises(ConvertError) as raised:
        build("out", 2)
    assert str(raised.value) == "The cue list is damaged."
    assert not (tmp_path / "out").exists()
    assert multiprocessing.active_children() == []
