"""Whatever fails, the last version stays whole, and running again finishes the job."""

import time
from types import SimpleNamespace

import pytest
from huggingface_hub.utils import _http

from convert.api.diff import diff_datasets
from convert.api.publish import publish_dataset
from convert.dataset.releases import read_releases
from convert.errors import CheckFailedError, ConvertError
from convert.publishing import checks
from convert.publishing.references import local_folder
from tests.hub_routes import READ_TOKEN
from tests.small_conversions import convert, questions

REPO = "lab/cases"
# The client tries some routes six times before it gives up.
ATTEMPTS = {"preupload": 6, "lfs_batch": 6, "lfs_upload": 6}


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    # The check that configs load is slow, comes before any request, and has tests of its own.
    monkeypatch.setattr(checks, "require_loadable", lambda *arguments: None)
    monkeypatch.setattr(_http, "time", SimpleNamespace(**{**vars(time), "sleep": lambda seconds: None}))


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return [convert(tmp_path_factory.mktemp("faults") / "cases", questions(count)) for count in (2, 3, 4)]


@pytest.fixture
def repository(hub, folders):
    publish_dataset(folders[0], REPO, version="1.0.0")
    return hub.repositories[REPO]


def versions_in_card(tag):
    return [release.version for release in read_releases(local_folder(f"{REPO}@{tag}"))]


def assert_running_again_finishes(repository, folders):
    publish_dataset(folders[1], REPO, version="1.1.0")
    assert len(repository.commits) == 3
    assert repository.tags["v1.1.0"] == repository.head
    assert versions_in_card("v1.1.0") == ["1.0.0", "1.1.0"]
    assert diff_datasets(f"{REPO}@v1.0.0", folders[0]).step == "none"
    assert diff_datasets(f"{REPO}@v1.1.0", folders[1]).step == "none"


@pytest.mark.parametrize("status", [500, None])
@pytest.mark.parametrize(
    "route", ["info", "refs", "validate_card", "preupload", "lfs_batch", "lfs_upload", "commit", "tag"]
)
def test_a_failure_at_any_step(hub, repository, folders, route, status):
    tags = dict(repository.tags)
    hub.fail(route, status, times=ATTEMPTS.get(route, 1))
    with pytest.raises(ConvertError, match="run the same command again"):
        publish_dataset(folders[1], REPO, version="1.1.0")
    assert repository.tags == tags
    assert_running_again_finishes(repository, folders)


@pytest.mark.parametrize("route", ["commit", "tag"])
def test_a_step_that_took_effect_but_whose_reply_was_lost(hub, repository, folders, route):
    hub.lose_reply(route)
    with pytest.raises(ConvertError, match="run the same command again"):
        publish_dataset(folders[1], REPO, version="1.1.0")
    assert_running_again_finishes(repository, folders)


@pytest.mark.parametrize("route", ["create", "commit", "tag"])
def test_a_first_version_that_fails(hub, folders, route):
    hub.fail(route, 503)
    with pytest.raises(ConvertError, match="run the same command again"):
        publish_dataset(folders[0], REPO, version="1.0.0")
    assert publish_dataset(folders[0], REPO, version="1.0.0").status == "published"
    assert len(hub.repositories[REPO].commits) == 2


def test_a_commit_that_was_never_tagged_is_no_version(hub, repository, folders):
    hub.fail("tag", 500)
    with pytest.raises(ConvertError):
        publish_dataset(folders[2], REPO, version="1.1.0")

    summary = publish_dataset(folders[1], REPO, version="1.2.0")

    assert [change.description for change in summary.changes] == ["1 case added."]
    assert versions_in_card("v1.2.0") == ["1.0.0", "1.2.0"]


def test_a_branch_that_moves_meanwhile(hub, repository, folders):
    hub.before("commit", lambda: hub.add(REPO, {"NOTES.md": b"mine"}))
    with pytest.raises(ConvertError, match=r"main branch of lab/cases moved"):
        publish_dataset(folders[1], REPO, version="1.1.0")
    assert list(repository.tags) == ["v1.0.0"]

    publish_dataset(folders[1], REPO, version="1.1.0")
    assert repository.files("v1.1.0")["NOTES.md"] == b"mine"


def test_the_tag_goes_on_our_commit_and_not_on_a_later_one(hub, repository, folders):
    hub.before("tag", lambda: hub.add(REPO, {"README.md": b"rewritten"}))
    publish_dataset(folders[1], REPO, version="1.1.0")
    assert repository.files("v1.1.0")["README.md"].startswith(b"---")


def test_a_tag_that_somebody_else_takes_first(hub, repository, folders):
    hub.before("tag", lambda: repository.tags.update({"v1.1.0": repository.tags["v1.0.0"]}))
    with pytest.raises(CheckFailedError, match="with other rows"):
        publish_dataset(folders[1], REPO, version="1.1.0")


def test_a_commit_that_lacks_a_shard_is_not_tagged(hub, repository, folders):
    hub.add(REPO, {".gitignore": b"interactive/test-00000-of-00001.parquet\n"})
    with pytest.raises(ConvertError, match=r"does not hold our interactive/test.*\.gitignore"):
        publish_dataset(folders[1], REPO, version="1.1.0")
    assert list(repository.tags) == ["v1.0.0"]


@pytest.mark.parametrize("route", ["refs", "lfs_upload", "commit", "tag"])
def test_a_rate_limit_says_how_long_to_wait(hub, repository, folders, route):
    hub.fail(route, 429, times=ATTEMPTS.get(route, 1), headers={"RateLimit": '"api";r=0;t=55'})
    with pytest.raises(ConvertError, match=r"rate limit was reached\. Wait 55 seconds"):
        publish_dataset(folders[1], REPO, version="1.1.0")
    assert_running_again_finishes(repository, folders)


def test_a_passing_rate_limit_is_waited_out(hub, repository, folders):
    hub.fail("lfs_batch", 429, times=2, headers={"Retry-After": "1"})
    assert publish_dataset(folders[1], REPO, version="1.1.0").status == "published"


def test_a_missing_token(hub, folders, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(ConvertError, match=r"needs a Hugging Face token.*HF_TOKEN"):
        publish_dataset(folders[0], REPO, version="1.0.0")
    assert hub.requests == []


@pytest.mark.parametrize("name", [REPO, "lab/new"])
@pytest.mark.parametrize(("token", "cause"), [(READ_TOKEN, "no permission to write"), ("hf_old", "refused the token")])
def test_a_token_that_may_not_write(repository, folders, monkeypatch, name, token, cause):
    monkeypatch.setenv("HF_TOKEN", token)
    with pytest.raises(ConvertError, match=cause) as failure:
        publish_dataset(folders[1], name, version="1.1.0")
    assert token not in str(failure.value)
    assert len(repository.commits) == 2


def test_a_card_that_the_hub_refuses(hub, repository, folders):
    hub.fail("validate_card", 400)
    with pytest.raises(ConvertError, match=r"refused the upload.*README\.md"):
        publish_dataset(folders[1], REPO, version="1.1.0")
