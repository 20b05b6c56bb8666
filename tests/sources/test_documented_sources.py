"""The pages on sources stay true to the code."""

import re
from pathlib import Path

import yaml

from convert.sources.fields.columns import is_usual_name
from convert.sources.registry import builtin_names, builtin_source
from convert.sources.spec import parse_spec

DOCS = Path(__file__).parents[2] / "docs"
OWN_DATA = (DOCS / "own-data.md").read_text(encoding="utf-8")


def test_every_source_is_listed_with_its_hub_id():
    page = (DOCS / "sources.md").read_text(encoding="utf-8").partition("\n## ")[0]
    rows = {row[1]: row[0] for row in re.finditer(r"^\| \[?`([a-z][\w-]+)`.*", page, re.MULTILINE)}
    assert sorted(rows) == builtin_names()
    for name, row in rows.items():
        assert (builtin_source(name).info.hub_id or "--input") in row


def test_the_example_spec_is_valid():
    example = re.search(r"```yaml\n(.*?)```", OWN_DATA, re.DOTALL)[1]
    assert parse_spec(yaml.safe_load(example), "own-data.md").columns.vignette == "Clinical picture"


def test_the_usual_names_are_usual():
    table = OWN_DATA.partition("| Field |")[2].partition("\n\n")[0]
    names = [name for line in table.splitlines()[2:] for name in re.findall(r"`(\w+)`", line.split("|")[2])]
    assert len(names) > 20 and all(map(is_usual_name, names))
