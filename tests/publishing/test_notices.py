"""What publishing says about who may, and who should, read the cases."""

import pytest

from convert.api.build import build_dataset
from convert.api.curate import merge_datasets, select_cases
from convert.api.publish import publish_dataset
from convert.cli.commands.publish import show_publication
from convert.dataset.folder import read_rows
from tests.publishing.test_publish_faults import REPO, no_waiting  # noqa: F401
from tests.small_conversions import convert, question, questions, write_lines

REQUEST = "authors ask that none of its examples be put online"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return convert(tmp_path_factory.mktemp("notices") / "plain", questions(2))


@pytest.fixture(scope="module")
def expert(plain):
    rows = write_lines(plain.parent / "test.jsonl", [question(7)])
    return build_dataset("medxpertqa", to="interactive", inputs=rows, out=plain.parent / "expert").out


def test_the_card_has_the_authors_request_and_no_case(plain, expert):
    for folder, is_asked in ((plain, False), (expert, True)):
        card = (folder / "README.md").read_text(encoding="utf-8")
        has_case = any(row["initial_presentation"] in card for row in read_rows(folder, "interactive"))
        assert (REQUEST in card, has_case) == (is_asked, not is_asked)


def test_the_request_is_told_before_anything_is_sent(hub, expert, caplog):
    told = []
    hub.before("info", lambda: told.append(caplog.text))
    assert REQUEST in publish_dataset(expert, REPO, version="1.0.0", public=True).notes[0]
    assert REQUEST in told[0]


def test_the_request_follows_the_cases_through_merging_and_selecting(plain, expert, tmp_path):
    merged = merge_datasets([plain, expert], out=tmp_path / "merged").out
    others = select_cases(merged, where="source=medqa", out=tmp_path / "others").out
    for folder, is_asked in ((merged, True), (others, False)):
        notes = publish_dataset(folder, REPO, version="1.0.0", public=True, dry_run=True).notes
        assert any(REQUEST in note for note in notes) is is_asked


@pytest.mark.parametrize(
    ("private", "shown", "note"), [(None, "(visibility unknown)", "did not say"), (False, "(public)", "public already")]
)
def test_the_visibility_is_the_hubs_word_and_not_the_flags(hub, plain, capsys, private, shown, note):
    hub.add(REPO, {}, private=private)
    summary = publish_dataset(plain, REPO, version="1.0.0")
    show_publication(summary)
    printed = capsys.readouterr().out
    assert summary.private is private
    assert shown in printed and note in printed and "private" not in printed
