"""Real processes, really interrupted. Each fault must leave the previous output whole and no worker behind."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from convert import ConvertError, build_dataset
from convert.dataset import parts
from convert.dataset.folder import check_files
from tests.small_conversions import question, questions, write_lines

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, and relies on forked workers")

ROWS, ROWS_PER_PART = 200, 40
# The command, with small parts and a stage that holds row 150 until the test lets go.
COMMAND = f"""
import os, pathlib, resource, time
from convert.cli.main import main
from convert.dataset import parts
from convert.pipeline import plan

def hold(case, flag=plan.flag_case):
    if case.source_id == "150":
        pathlib.Path("holding").write_text(str(os.getpid()))
        while pathlib.Path("hold").exists():
            time.sleep(0.01)
    return flag(case)

plan.flag_case = hold
parts.ROWS_PER_PART = {ROWS_PER_PART}
if limit := int(os.environ.get("LARGEST_FILE", 0)):
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
main()
"""
TARGETS = ("interactive", "gradient")


class Job:
    """A folder with an earlier, smaller output, and a conversion that would replace it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.out = folder, folder / "out"
        rows = questions(ROWS)
        # A rejection before the break, and a repeat that only the rows before the break reveal.
        rows[20], rows[190] = question(20, answer_idx="Z", answer="Z"), rows[3]
        self.source = write_lines(folder / "cases.jsonl", rows)
        self.build(limit=5)
        self.previous = contents(self.out)
        self.process = None

    def build(self, out="out", **options):
        return build_dataset("medqa", to=TARGETS, inputs=self.source, out=self.folder / out, **options)

    def start(self, **environment):
        targets = [word for target in TARGETS for word in ("--to", target)]
        arguments = ["medqa", *targets, "--input", "cases.jsonl", "--out", "out", "--jobs", "2", "--json"]
        self.process = subprocess.Popen(
            [sys.executable, "-c", COMMAND, *arguments],
            cwd=self.folder,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def start_and_hold(self) -> int:
        """Returns the id of the worker that is held, once a part is finished."""
        (self.folder / "hold").touch()
        self.start()
        holding = self.folder / "holding"
        wait_until(lambda: holding.exists() and holding.read_text() and any(self.folder.glob(".out*/*/00000")))
        return int(holding.read_text())

    def let_go(self) -> None:
        (self.folder / "hold").unlink()

    def finish(self) -> tuple[int, str, str]:
        output, errors = self.process.communicate(timeout=120)
        wait_until(lambda: not living_members(self.process.pid))
        return self.process.returncode, output, errors


@pytest.fixture
def job(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "ROWS_PER_PART", ROWS_PER_PART)
    job = Job(tmp_path)
    yield job
    if job.process and living_members(job.process.pid):
        os.killpg(job.process.pid, signal.SIGKILL)


def contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def wait_until(condition) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def living_members(group: int) -> list[str]:
    members = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _, its_group = path.read_text().rpartition(")")[2].split()[:3]
            members += [path.parent.name] if int(its_group) == group and state != "Z" else []
    return members


def test_ctrl_c_says_how_to_resume(job):
    job.start_and_hold()
    os.killpg(job.process.pid, signal.SIGINT)
    code, _, errors = job.finish()
    assert (code, errors.strip().startswith("Interrupted."), "Traceback" in errors) == (130, True, False)
    assert contents(job.out) == job.previous
    assert job.build().resumed_rows >= ROWS_PER_PART


def test_a_killed_run_resumes_and_ends_like_an_unbroken_one(job):
    job.start_and_hold()
    job.process.kill()
    assert job.finish()[0] == -signal.SIGKILL
    assert contents(job.out) == job.previous

    job.let_go()
    job.start()
    code, output, _ = job.finish()
    assert code == 0
    assert ROWS_PER_PART <= json.loads(output)["resumed_rows"] < 150
    unbroken = job.build("unbroken")
    assert (unbroken.resumed_rows, unbroken.manifest.flags["duplicate"], unbroken.counts.rejected) == (0, 1, 1)
    assert contents(job.out) == contents(job.folder / "unbroken")
    assert not list(job.folder.glob(".*medconvert*"))


def test_a_dead_worker_ends_the_run_with_a_message(job):
    os.kill(job.start_and_hold(), signal.SIGKILL)
    code, _, errors = job.finish()
    assert (code, errors.startswith("error: A worker process died"), "Traceback" in errors) == (2, True, False)
    assert contents(job.out) == job.previous


@pytest.mark.parametrize("largest_file", [3_000, 100_000], ids=["in a shard", "in the report"])
def test_running_out_of_room_ends_the_run_with_a_message(job, largest_file):
    # Under this limit, Python would leave cut-off bytecode behind for every later import.
    job.start(LARGEST_FILE=str(largest_file), PYTHONDONTWRITEBYTECODE="1")
    code, _, errors = job.finish()
    assert (code, errors.startswith("error: There is no room"), "Traceback" in errors) == (2, True, False)
    assert contents(job.out) == job.previous
    # The report's entries are written as the rows come, so room runs out after some parts are saved.
    assert (job.build().resumed_rows >= ROWS_PER_PART) == (largest_file > 3_000)
    assert check_files(job.out) == []


def test_a_second_run_on_the_same_folder_is_refused_and_the_first_goes_on(job):
    job.start_and_hold()
    with pytest.raises(ConvertError, match="Another run is writing"):
        job.build()
    assert contents(job.out) == job.previous
    job.let_go()
    code, output, _ = job.finish()
    assert (code, json.loads(output)["counts"]["read"], check_files(job.out)) == (0, ROWS, [])
