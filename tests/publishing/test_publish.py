"""Publishing versions, through the real clients."""

import json
from functools import partial

import pytest

from convert.api.diff import diff_datasets
from convert.api.publish import publish_dataset
from convert.cli.main import run
from convert.dataset.folder import read_rows
from convert.errors import CheckFailedError, ConvertError
from convert.settings import RunSettings
from tests.small_conversions import convert, question, questions, rewrite

REPO = "lab/cases"


@pytest.fixture
def first(hub, tmp_path):
    folder = convert(tmp_path / "first", questions(4))
    publish_dataset(folder, REPO, version="1.0.0")
    return folder


def card(hub, revision="main"):
    return hub.repositories[REPO].files(revision)["README.md"].decode()


def test_a_version_gives_its_own_rows_after_later_ones(hub, load_from_hub, tmp_path):
    old = convert(tmp_path / "old", {"dev": questions(2), "test": [question(7)]}, to=("interactive", "gradient"))
    new = convert(tmp_path / "new", questions(3))
    publish_dataset(old, REPO, version="1.0.0")
    publish_dataset(new, REPO, version="2.0.0")

    for streaming in (False, True):
        load = partial(load_from_hub, REPO, streaming=streaming)
        for target in ("interactive", "gradient"):
            loaded = load(target, split="validation", revision="v1.0.0")
            assert list(loaded) == list(read_rows(old, target, "validation"))
        assert list(load(split="test", revision="v2.0.0")) == list(read_rows(new, "interactive"))


def test_a_version_is_one_commit_and_its_tag(hub, tmp_path):
    folder = convert(tmp_path / "cases", questions(3))
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    summary = publish_dataset(folder, REPO, version="v1.0.0")

    repository = hub.repositories[REPO]
    assert len(repository.commits) == 2
    assert repository.tags == {"v1.0.0": repository.head} == {summary.tag: summary.commit}
    assert summary.files == {name: len(data) for name, data in repository.files().items() if name != ".gitattributes"}
    assert summary.load == 'load_dataset("lab/cases", "interactive", split="test", revision="v1.0.0")'
    assert summary.load in card(hub)
    assert before == {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_no_local_path_or_token_is_sent(hub, first, tmp_path):
    for content in hub.repositories[REPO].files().values():
        assert str(tmp_path).encode() not in content
        assert hub.environment["HF_TOKEN"].encode() not in content


@pytest.mark.parametrize("public", [False, True])
def test_a_new_repository_is_private_unless_asked(hub, tmp_path, public):
    summary = publish_dataset(convert(tmp_path / "cases", questions(2)), REPO, version="1.0.0", public=public)
    assert hub.repositories[REPO].private is summary.private is (not public)


def test_public_does_not_open_a_private_repository(hub, first):
    summary = publish_dataset(first, REPO, version="1.0.1", public=True)
    assert hub.repositories[REPO].private
    assert "stays private" in summary.notes[0]


def test_the_same_rows_again_change_nothing(hub, first, tmp_path):
    publish_dataset(convert(tmp_path / "later", questions(5)), REPO, version="1.1.0")
    rebuilt = convert(tmp_path / "rebuilt", questions(4))
    hub.requests.clear()

    summary = publish_dataset(rebuilt, REPO, version="1.0.0")

    assert (summary.status, summary.files) == ("unchanged", {})
    assert summary.commit == hub.repositories[REPO].tags["v1.0.0"]
    assert set(hub.requests) <= {"info", "refs", "tree", "download"}


def test_other_rows_under_a_used_version_are_refused(hub, first, tmp_path):
    head = hub.repositories[REPO].head
    with pytest.raises(CheckFailedError, match=r"already has version 1\.0\.0, with other rows"):
        publish_dataset(convert(tmp_path / "other", questions(5)), REPO, version="1.0.0")
    assert hub.repositories[REPO].head == head


def test_versions_are_ordered_by_number_and_never_go_back(hub, first):
    publish_dataset(first, REPO, version="1.9.0")
    publish_dataset(first, REPO, version="1.10.0")
    with pytest.raises(CheckFailedError, match=r"at 1\.10\.0 already"):
        publish_dataset(first, REPO, version="1.9.1")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (questions(3), "1 case removed"),
        (
            [question(0, answer="Fracture", answer_idx="D"), *questions(4)[1:]],
            "The answer or its key changed in 1 case",
        ),
    ],
)
def test_breaking_changes_need_a_major_version(hub, first, tmp_path, rows, cause):
    folder = convert(tmp_path / "next", rows)
    with pytest.raises(CheckFailedError, match=rf"(?s){cause}.*--version 2\.0\.0"):
        publish_dataset(folder, REPO, version="1.1.0")
    assert len(hub.repositories[REPO].commits) == 2

    assert publish_dataset(folder, REPO, version="2.0.0").step == "major"
    assert cause in card(hub)


def test_a_folder_from_a_release_with_other_columns(hub, load_from_hub, first):
    rewrite(first, lambda table: table.append_column("ward", table["source"]))
    publish_dataset(first, REPO, version="1.1.0")
    assert "Columns added: ward." in card(hub)
    assert load_from_hub(REPO, split="test", revision="v1.1.0")[0]["ward"] == "medqa"


def test_the_card_lists_each_version_and_what_changed(hub, first, tmp_path):
    publish_dataset(convert(tmp_path / "more", questions(6)), REPO, version="1.1.0")
    publish_dataset(tmp_path / "more", REPO, version="1.1.1")

    rows = [[cell.strip() for cell in line.split("|")] for line in card(hub).splitlines() if line.startswith("| `v1")]
    assert [(row[1], row[3], row[4]) for row in rows] == [
        ("`v1.1.1`", "6", "None."),
        ("`v1.1.0`", "6", "2 cases added."),
        ("`v1.0.0`", "4", "First version."),
    ]
    assert "v1.1.0" not in card(hub, "v1.0.0")


def test_our_stale_shards_go_and_other_files_stay(hub, load_from_hub, tmp_path):
    old = convert(tmp_path / "old", {"train": [question(9)], "test": questions(2)}, to=("interactive", "gradient"))
    publish_dataset(old, REPO, version="1.0.0")
    theirs = {"NOTES.md": b"notes", "interactive/test-00000-of-00009.parquet": b"x", "gradient/scores.parquet": b"y"}
    hub.add(REPO, theirs)

    summary = publish_dataset(convert(tmp_path / "new", questions(2)), REPO, version="2.0.0")

    files = hub.repositories[REPO].files()
    assert {name for name in files if name.endswith(".parquet")} - set(theirs) == {
        "interactive/test-00000-of-00001.parquet"
    }
    assert theirs.items() <= files.items()
    assert len(summary.deleted) == 3
    assert len(load_from_hub(REPO, "interactive", split="test", revision="v2.0.0")) == 2
    assert diff_datasets(f"{REPO}@v2.0.0", tmp_path / "new").step == "none"


@pytest.mark.parametrize("name", ["manifest.json", "interactive/test-00000-of-00001.parquet", "report.html"])
def test_somebody_elses_file_is_never_overwritten(hub, tmp_path, name):
    head = hub.add(REPO, {name: b"{}"})
    with pytest.raises(ConvertError, match=rf"{name}.*another name"):
        publish_dataset(convert(tmp_path / "cases", questions(2)), REPO, version="1.0.0")
    assert hub.repositories[REPO].head == head


def test_a_repository_made_on_the_website_gets_the_card(hub, tmp_path):
    hub.add(REPO, {"README.md": b"---\nlicense: mit\n---\n"}, tag="v0.1.0")
    summary = publish_dataset(convert(tmp_path / "cases", questions(2)), REPO, version="1.0.0")
    assert "README.md on the Hub was in no version and was replaced" in summary.notes[-1]
    assert summary.previous_version is None
    assert "First version." in card(hub)


def test_replacing_a_card_that_was_edited_on_the_hub_is_reported(hub, first):
    assert publish_dataset(first, REPO, version="1.0.1").notes == ()
    edit = hub.add(REPO, {"README.md": b"Edited on the website."})
    assert f"commit {edit[:8]} has it" in publish_dataset(first, REPO, version="1.0.2").notes[0]


def test_edits_to_the_card_and_its_template_are_published(hub, tmp_path):
    template = tmp_path / "card.j2"
    template.write_text("# Our {{ manifest.counts.kept }} cases\n")
    folder = convert(tmp_path / "cases", questions(2), run=RunSettings(card_template=template))
    with (folder / "README.md").open("a") as readme:
        readme.write("\nFunded by nobody.\n")

    publish_dataset(folder, REPO, version="1.0.0")
    assert "# Our 2 cases\n\nFunded by nobody." in card(hub)
    assert 'revision="v1.0.0"' in card(hub)

    template.write_text("# Retitled\n")
    publish_dataset(folder, REPO, version="1.0.1", card_template=template)
    assert "# Retitled" in card(hub)
    assert "Funded" not in card(hub)


def test_a_release_can_be_published_elsewhere(hub, first):
    publish_dataset(f"{REPO}@v1.0.0", "lab/mirror", version="3.0.0")
    mirrored = hub.repositories["lab/mirror"].files()["README.md"].decode()
    assert mirrored.count("## Load") == 1
    assert REPO not in mirrored
    assert "v1.0.0" not in mirrored


def test_a_dry_run_shows_what_would_be_sent_with_no_token_and_no_request(hub, tmp_path, monkeypatch, capsys):
    folder = convert(tmp_path / "cases", questions(2))
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.delenv("HF_TOKEN")
        run(["publish", str(folder), REPO, "--version", "1.0.0", "--dry-run", "--json"])

    rehearsed = json.loads(capsys.readouterr().out)
    assert (stop.value.code, rehearsed["status"], hub.requests) == (0, "dry_run", [])
    assert rehearsed["files"] == publish_dataset(folder, REPO, version="1.0.0").files


def test_the_command_prints_the_changes_and_how_to_load(hub, first, tmp_path, capsys):
    with pytest.raises(SystemExit):
        run(["publish", str(convert(tmp_path / "more", questions(5))), REPO, "--version", "1.1.0"])
    printed = capsys.readouterr().out
    assert "minor: 1 case added." in printed
    assert "Published lab/cases@v1.1.0 (private)" in printed
    assert 'revision="v1.1.0"' in printed
