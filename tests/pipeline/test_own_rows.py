"""Converting what medconvert wrote."""

import csv
import json

import pytest

from convert import ConvertError, build_dataset, export_dataset, validate_source
from convert.dataset.folder import read_cases, read_rows
from tests.small_conversions import convert, convert_articles, question, questions, write_lines


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    return convert_articles(tmp_path_factory.mktemp("own") / "reports", ["by/4.0"])


def as_export(folder, target, path):
    return export_dataset(folder, format="jsonl", config=target, out=path.with_suffix(".jsonl")).out


def as_shard(folder, target, path):
    return next((folder / target).iterdir())


def after_other_rows(folder, target, path):
    return write_lines(path.with_suffix(".jsonl"), [*map(question, range(300)), *read_rows(folder, target)])


def as_spreadsheet(folder, target, path):
    (row,) = read_rows(folder, target)
    with path.with_suffix(".csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([row, row.values()])
    return path.with_suffix(".csv")


@pytest.mark.parametrize("target", ["interactive", "structured"])
@pytest.mark.parametrize("save", [as_export, as_shard, after_other_rows, as_spreadsheet])
def test_rows_with_withheld_facts_are_refused(reports, tmp_path, target, save):
    with pytest.raises(ConvertError, match=r"withheld facts.*convert merge"):
        build_dataset(save(reports, target, tmp_path / "again"), to="interactive", out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_validate_refuses_them_too_but_compares_with_them(reports, tmp_path):
    export = as_export(reports, "interactive", tmp_path / "again")
    with pytest.raises(ConvertError, match="withheld facts"):
        validate_source(export)
    row = json.loads(export.read_text())
    write_lines(export, [{name: value for name, value in row.items() if name != "options"}])
    assert validate_source("medqa", sample=True, limit=1, against=[export]).compared_with == 1


def test_a_row_whose_article_would_lose_its_credit_is_refused(reports, tmp_path):
    row = json.loads(as_export(reports, "interactive", tmp_path / "again").read_text()) | {"withheld_facts": []}
    with pytest.raises(ConvertError, match="credit of its article"):
        build_dataset(write_lines(tmp_path / "again.jsonl", [row]), to="interactive", out=tmp_path / "out")


def test_exam_questions_convert_again_to_the_same_facts(tmp_path):
    first = convert(tmp_path / "first", questions(2))
    again = build_dataset(as_export(first, "interactive", tmp_path / "again"), to="interactive", out=tmp_path / "out")
    for old, new in zip(read_cases(first), read_cases(again.out), strict=True):
        assert (new.facts, new.answer_key, new.license) == (old.facts, "A", "MIT")
