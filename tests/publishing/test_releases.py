"""DIR as OWNER/NAME@v1.0.0."""

import json

import pytest

from convert.api.publish import publish_dataset
from convert.dataset.folder import read_rows
from convert.dataset.releases import read_releases
from convert.errors import ConvertError
from convert.publishing.references import local_folder
from tests.small_conversions import convert, questions


@pytest.fixture
def published(hub, tmp_path):
    folder = convert(tmp_path / "cases", questions(2))
    publish_dataset(folder, "lab/cases", version="1.0.0")
    return folder


@pytest.mark.parametrize("reference", ["lab/cases@v1.0.0", "lab/cases@1.0.0", "lab/cases@main"])
def test_a_release_is_downloaded_without_other_peoples_files(hub, published, reference):
    hub.add("lab/cases", {"weights.bin": b"large"})
    folder = local_folder(reference)
    assert list(read_rows(folder, "interactive")) == list(read_rows(published, "interactive"))
    assert not (folder / "weights.bin").exists()


def test_a_mistyped_path_never_reaches_the_hub(hub):
    with pytest.raises(ConvertError, match=r"out/medqaa does not exist.*@v1\.0\.0"):
        local_folder("out/medqaa")
    assert hub.requests == []


def test_a_folder_wins_over_a_release_of_the_same_name(hub, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out" / "cases@v1.0.0").mkdir(parents=True)
    assert local_folder("out/cases@v1.0.0").is_dir()
    assert hub.requests == []


@pytest.mark.parametrize(
    ("reference", "cause"),
    [
        ("lab/cases@v2.0.0", "has no revision 'v2.0.0'"),
        ("lab/missing@v1.0.0", "has no data set lab/missing"),
        ("lab/other@v1.0.0", "has no manifest.json"),
    ],
)
def test_a_release_that_is_not_there(hub, published, reference, cause):
    hub.add("lab/other", {"data.csv": b"a,b"}, tag="v1.0.0")
    with pytest.raises(ConvertError, match=cause):
        local_folder(reference)


def test_with_the_hub_down_a_version_comes_from_the_cache_and_never_as_another(hub, published, tmp_path):
    cached = local_folder("lab/cases@v1.0.0")
    publish_dataset(convert(tmp_path / "more", questions(3)), "lab/cases", version="1.1.0")
    hub.fail("info", None, times=9)

    assert local_folder("lab/cases@v1.0.0") == cached
    with pytest.raises(ConvertError, match="Cannot reach the Hub"):
        local_folder("lab/cases@v1.1.0")


def test_a_release_whose_files_were_replaced(hub, published):
    hub.add("lab/cases", {"rejected.jsonl": b"{}\n"})
    with pytest.raises(ConvertError, match=r"does not match its manifest: rejected\.jsonl has changed"):
        local_folder("lab/cases@main")


def test_a_history_in_a_newer_format(tmp_path):
    (tmp_path / "releases.json").write_text(json.dumps({"format_version": 2, "releases": []}))
    with pytest.raises(ConvertError, match=r"format version 2.*Upgrade medconvert"):
        read_releases(tmp_path)
