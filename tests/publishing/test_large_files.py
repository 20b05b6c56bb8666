"""Sets of many files, and Xet, which moves the large ones."""

import os
import subprocess
import sys

import pytest

from convert.api.publish import publish_dataset
from convert.errors import ConvertError
from convert.publishing import repository
from tests.publishing.test_publish_faults import REPO, no_waiting  # noqa: F401
from tests.small_conversions import convert, questions
from tests.source_files import RECORDS, as_parquet


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return convert(tmp_path_factory.mktemp("large") / "cases", questions(2), to=("interactive", "gradient"))


def test_many_files_go_in_several_commits_and_one_tag(hub, folder, monkeypatch):
    monkeypatch.setattr(repository, "FILES_IN_A_COMMIT", 2)
    summary = publish_dataset(folder, REPO, version="1.0.0")
    stored = hub.repositories[REPO]
    counts = [len(files) for files in stored.commits.values()]
    assert counts == [*range(1, len(summary.files) + 1, 2), len(summary.files) + 1]
    assert ["README.md" in files for files in stored.commits.values()].count(True) == 1
    assert stored.tags == {"v1.0.0": stored.head}


def test_other_rows_can_follow_a_run_that_broke_off_between_commits(hub, folder, monkeypatch, tmp_path):
    monkeypatch.setattr(repository, "FILES_IN_A_COMMIT", 5)
    hub.before("commit", lambda: None)
    hub.fail("commit", 403)
    with pytest.raises(ConvertError):
        publish_dataset(folder, REPO, version="1.0.0")
    stored = hub.repositories[REPO]
    assert any(name.endswith(".parquet") for name in stored.files()) and not stored.tags
    summary = publish_dataset(convert(tmp_path / "other", questions(3)), REPO, version="1.0.0")
    assert set(stored.files("v1.0.0")) == {*summary.files, ".gitattributes"}


@pytest.mark.parametrize("direction", ["up", "down"])
def test_xet_behind_a_firewall_gets_a_remedy(hub, folder, tmp_path, direction):
    hub.add("lab/source", {"test.parquet": as_parquet(RECORDS)})
    arguments = {
        "up": ["publish", str(folder), REPO, "--version", "1.0.0"],
        "down": ["hf:lab/source", "--to", "interactive", "--out", str(tmp_path / "out")],
    }[direction]
    # The proxy keeps Xet's library on loopback, whatever hosts are built into it.
    xet = {"HF_HUB_DISABLE_XET": "0", "HF_XET_TELEMETRY_ENABLED": "false", "HTTPS_PROXY": hub.url}
    done = subprocess.run(
        [sys.executable, "-m", "convert", *arguments], env=os.environ | xet, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 2
    assert "*.xethub.hf.co" in done.stderr and "HF_HUB_DISABLE_XET=1" in done.stderr, done.stderr
    assert "unexpected" not in done.stderr
