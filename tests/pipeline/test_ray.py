"""The Ray engine. One test starts a real Ray, on loopback."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from convert import CaseSettings, ConvertError, RunSettings, build_dataset
from convert.pipeline import ray_session
from tests.model_server import ModelServer
from tests.reviewers import blanket
from tests.small_conversions import question, questions, write_lines

KEY = "sk-not-a-real-key-0123456789"
# Small tasks, so that a few rows need several.
PROGRAM = """
import dataclasses, json, sys
from convert import CaseSettings, ConvertError, EndpointSettings, RunSettings, build_dataset
from convert.pipeline import ray_engine
from convert.pipeline.ray_session import ray_session

ray_engine.ROWS_PER_TASK = 5
job = dict(to=("interactive", "gradient"), inputs="cases.jsonl", run=RunSettings(engine="ray", jobs=2))
judged = dict(job, case_settings=CaseSettings(judge="judge"), out="judged")
endpoint = EndpointSettings(base_url=sys.argv[1], cache_dir="cache", concurrency=3)
with ray_session(None, 2):
    build_dataset("medqa", out="plain", **job)
    try:
        build_dataset("medqa", endpoint=dataclasses.replace(endpoint, max_requests=7), **judged)
    except ConvertError as error:
        stop = str(error)
    usage = build_dataset("medqa", endpoint=endpoint, **judged).usage
print(json.dumps([stop, usage.requests, usage.cached_requests]))
"""


def approve(call):
    time.sleep(0.05)
    return blanket("sound")(call)


@pytest.mark.skipif(not ray_session.find_spec("ray"), reason="needs medconvert[ray]")
def test_ray_gives_the_local_rows_and_keeps_the_limits_of_the_model(tmp_path):
    source = write_lines(tmp_path / "cases.jsonl", [*questions(30), question(30, answer_idx="Z", answer="Z")])
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    private = {"HOME": str(tmp_path), "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
    job = {"to": ("interactive", "gradient"), "inputs": source}
    with ModelServer(approve) as server:
        command, environment = (
            [sys.executable, "-c", PROGRAM, server.url],
            os.environ | private | {"OPENAI_API_KEY": KEY},
        )
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stderr
        judged = {"case_settings": CaseSettings(judge="judge"), "endpoint": server.endpoint(tmp_path / "cache")}
        build_dataset("medqa", out=tmp_path / "judged-here", **job, **judged)
    build_dataset("medqa", out=tmp_path / "plain-here", **job)

    stop, sent, cached = json.loads(done.stdout)
    assert ("--max-requests 7" in stop, sent, cached, len(server.calls)) == (True, 23, 7, 30)
    assert 1 < server.most_in_flight <= 3
    assert {call.authorization for call in server.calls} == {f"Bearer {KEY}"}
    for name in ("plain", "judged"):
        for file in ("manifest.json", "rejected.jsonl", "report.html"):
            assert (tmp_path / name / file).read_bytes() == (tmp_path / f"{name}-here" / file).read_bytes()


@pytest.mark.skipif(not ray_session.find_spec("ray"), reason="needs medconvert[ray]")
def test_a_killed_run_leaves_no_ray_process(tmp_path):
    import psutil

    program = """
import time
from convert.pipeline import ray_session
with ray_session.ray_session(None, 1):
    print(ray_session._private_home().name, flush=True)
    time.sleep(600)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True, cwd=tmp_path) as run:
        home = Path(run.stdout.readline().strip())
        started = psutil.Process(run.pid).children(recursive=True)
        run.kill()

    def living():
        return [one for one in started if one.is_running() and one.status() != psutil.STATUS_ZOMBIE]

    deadline = time.monotonic() + 20
    while living() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert (len(started) > 2, living(), home.exists()) == (True, [], False)


def test_a_ray_that_we_start_is_told_to_stay_on_this_machine(monkeypatch):
    seen = {}

    def init(**options):
        seen.update(os.environ, **options, marker=(Path.home() / "ray_bootstrap_config.yaml").read_text())

    stand_in = SimpleNamespace(init=init, is_initialized=lambda: False, shutdown=lambda: seen.update(stopped=True))
    monkeypatch.setitem(sys.modules, "ray", stand_in)
    before = dict(os.environ)
    with ray_session.ray_session(None, 2):
        assert os.environ.get("HOME") == before.get("HOME")
    assert dict(os.environ) == before
    assert (seen["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"], seen["RAY_USAGE_STATS_ENABLED"]) == ("0", "0")
    assert (seen["marker"], seen["address"], seen["include_dashboard"], seen["stopped"]) == ("{}", "local", False, True)


@pytest.mark.parametrize("address", ["ray://127.0.0.1:10001", "http://127.0.0.1:8265", "127.0.0.1", "127.0.0.1:port"])
def test_an_address_that_cannot_work_is_refused(monkeypatch, address):
    monkeypatch.setattr(ray_session, "find_spec", lambda _: True)
    with pytest.raises(ConvertError, match="Give HOST:PORT"):
        ray_session.check_ray(address)


def test_without_ray_the_error_names_the_extra(monkeypatch, tmp_path):
    monkeypatch.setattr(ray_session, "find_spec", lambda _: None)
    with pytest.raises(ConvertError, match=r"medconvert\[ray\]"):
        build_dataset("medqa", to="interactive", sample=True, out=tmp_path / "out", run=RunSettings(engine="ray"))
