"""Writing a file so that no failure leaves half of it."""

import pytest

from convert.files import replacing


def test_a_draft_takes_the_place_of_the_file_only_at_the_end(tmp_path):
    path = tmp_path / "new folder" / "notes.txt"
    with replacing(path) as draft:
        draft.write_text("whole")
        assert not path.exists()
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [("notes.txt", "whole")]


def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("ha")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("notes.txt", "old")]
