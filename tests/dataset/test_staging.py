"""Replacing an output folder."""

import json
from pathlib import Path

import pytest

from convert import ConvertError, RunSettings
from convert.dataset.folder import check_files, read_manifest
from convert.dataset.staging import staging_for
from tests.small_conversions import convert, questions

OVERWRITE = RunSettings(overwrite=True)


@pytest.mark.parametrize("name", ["thesis.tex", "manifest.json"])
def test_a_folder_that_is_not_ours_is_left_alone(tmp_path, name):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_text("{}")
    with pytest.raises(ConvertError, match="left alone"):
        convert(tmp_path / "out", questions(1), run=OVERWRITE)
    assert [path.name for path in (tmp_path / "out").iterdir()] == [name]


def test_a_folder_in_a_newer_format_is_left_alone(tmp_path):
    manifest = convert(tmp_path / "out", questions(1)) / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 2}))
    with pytest.raises(ConvertError, match="format version 2"):
        convert(tmp_path / "out", questions(1), run=OVERWRITE)


def test_a_file_and_the_current_folder_are_refused(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(ConvertError, match="is a file"):
        convert(tmp_path / "file", questions(1))
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    with pytest.raises(ConvertError, match="current folder"):
        convert(tmp_path / "here", questions(1))


@pytest.mark.parametrize(
    ("rows", "to", "lost"),
    [({"dev": questions(2)}, "gradient", "gradient/test"), ({"test": questions(2)}, "structured", "gradient/test")],
)
def test_losing_a_split_or_target_needs_overwrite(tmp_path, rows, to, lost):
    out = convert(tmp_path / "out", questions(1), to="gradient")
    with pytest.raises(ConvertError, match=f"holds {lost}.*--overwrite"):
        convert(out, rows, to=to)
    convert(out, rows, to=to, run=OVERWRITE)
    assert (read_manifest(out).counts.kept, check_files(out), len(list(out.rglob("*.parquet")))) == (2, [], 1)


def test_the_users_own_files_survive_a_rerun(tmp_path):
    out = convert(tmp_path / "out", questions(1))
    own = [out / "notes.txt", out / ".git" / "HEAD", out / "interactive" / "remarks.md"]
    for path in own:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    convert(out, questions(2))
    assert ([path.read_text() for path in own], read_manifest(out).counts.kept) == (["mine"] * 3, 2)


def test_a_link_to_the_output_stays_a_link(tmp_path):
    (tmp_path / "link").symlink_to(convert(tmp_path / "real", questions(1)))
    convert(tmp_path / "link", questions(2))
    assert ((tmp_path / "link").is_symlink(), read_manifest(tmp_path / "real").counts.kept) == (True, 2)


def test_an_interruption_between_the_two_renames_puts_the_old_folder_back(tmp_path, monkeypatch):
    out = convert(tmp_path / "out", questions(1))

    def rename(path, target, rename=Path.rename):
        if path.name == "next":
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(KeyboardInterrupt):
        convert(out, questions(2))
    assert (read_manifest(out).counts.kept, check_files(out)) == (1, [])


def test_after_a_kill_between_the_two_renames_the_next_run_puts_it_back(tmp_path):
    out = convert(tmp_path / "out", questions(1))
    (tmp_path / ".out.medconvert-work").mkdir()
    out.rename(tmp_path / ".out.medconvert-work" / "previous")
    with staging_for(out):
        assert check_files(out) == []


@pytest.mark.parametrize("name", ["gradient", "interactive/train-00000-of-00001.parquet"])
def test_a_users_file_whose_name_the_output_needs_is_kept_under_another(tmp_path, name, caplog):
    out = convert(tmp_path / "out", questions(1))
    (out / name).write_text("mine")
    convert(out, {"test": questions(1), "train": questions(2)}, to=("interactive", "gradient"))
    assert ((out / f"{name}.kept").read_text(), check_files(out)) == ("mine", [])
    assert ".kept" in caplog.text
    assert not list(tmp_path.glob(".*"))


def test_a_link_named_like_a_target_is_not_emptied(tmp_path):
    out = convert(tmp_path / "out", questions(1))
    (tmp_path / "plots").mkdir()
    (tmp_path / "plots" / "curve.png").touch()
    (out / "gradient").symlink_to(tmp_path / "plots")
    convert(out, questions(1), to=("interactive", "gradient"))
    assert (out / "gradient.kept" / "curve.png").samefile(tmp_path / "plots" / "curve.png")
