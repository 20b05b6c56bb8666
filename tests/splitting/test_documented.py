from pathlib import Path

import pytest

from convert import split_facts

PAGE = (Path(__file__).parents[2] / "docs" / "converting.md").read_text(encoding="utf-8")
TABLE = PAGE.partition("| Construction | Sentence | Facts |\n|---|---|---|\n")[2].partition("\n\n")[0]


@pytest.mark.parametrize("row", TABLE.split("\n"), ids=lambda row: row[:20])
def test_the_manuals_examples_are_what_the_splitter_gives(row):
    _, sentence, expected = row.strip("| ").split(" | ")
    assert [fact.text for fact in split_facts(sentence)] == expected.split(" / ")
