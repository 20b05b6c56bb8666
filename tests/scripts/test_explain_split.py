import re
from pathlib import Path

import pytest

from convert.splitting import sharing
from scripts.explain_split import main


@pytest.fixture
def explained(monkeypatch, capsys):
    def run(sentence):
        monkeypatch.setattr("sys.argv", ["explain_split.py", sentence])
        main()
        return capsys.readouterr().out

    return run


def test_it_shows_the_tags_and_the_construction_that_cut(explained):
    output = explained("She has gout and asthma.")
    assert output.startswith("She/pronoun has/finite gout/noun and/conjunction asthma/noun\n")
    assert "split_lists cuts: She has gout. | She has asthma." in output
    assert "refused by split_predicates (predicates.py:" in output


def test_it_names_the_line_of_the_guard_that_refused(explained):
    output = explained("Tests show elevated ferritin and transferrin.")
    line = int(re.search(r"yes from shares_modifier \(sharing.py:(\d+)\)", output)[1])
    assert '"essential"' in Path(sharing.__file__).read_text(encoding="utf-8").splitlines()[line - 1]
    assert "stays whole" in output


def test_it_says_when_a_construction_keeps_the_later_ones_out(explained):
    output = explained("She has gout and asthma; both are mild.")
    assert "has_semicolon claims the sentence" in output
    assert "split_lists" not in output


def test_an_empty_sentence_is_a_usage_error(explained):
    with pytest.raises(SystemExit, match="2"):
        explained("")
