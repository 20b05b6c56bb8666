import json
import re

import pytest

from convert import ConvertError
from convert.cli.main import run
from convert.dataset.folder import read_cases, read_rejected, read_rows
from tests.small_conversions import OPTIONS, convert, question


@pytest.fixture(scope="module", params=["interactive", "gradient"])
def folder(request, tmp_path_factory):
    marked = question(1, options=OPTIONS | {"B": "[bold]Cellulitis[/bold] :smile:"})
    splits = {"test": [question(0), marked, question(2, answer="Z", answer_idx="Z")], "train": [question(3)]}
    return convert(tmp_path_factory.mktemp("show") / "out", splits, to=request.param)


@pytest.fixture
def show(folder, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")

    def shown(*arguments):
        with pytest.raises(SystemExit):
            run(["show", str(folder), *arguments])
        return capsys.readouterr().out

    return shown


def test_facts_stand_beside_their_sentence_and_text_stays_text(show):
    printed = show("1")
    assert re.search(r"He has no fever\. +\d He has no fever\. \[\w+, absent\]", printed)
    assert "B. [bold]Cellulitis[/bold] :smile:" in printed
    assert "Answer: A. Gout" in printed


def test_a_case_is_found_by_its_id_or_the_start_of_it(show, folder):
    case_id = list(read_cases(folder))[1].id
    assert show(case_id) == show(case_id[:12]) == show(case_id.removeprefix("medqa-")) == show(f"{case_id}@40")
    assert show(case_id) == show("1")


def test_json_is_the_stored_row(show, folder):
    target = "gradient" if (folder / "gradient").exists() else "interactive"
    row = next(read_rows(folder, target))
    assert json.loads(show(row["id"], "--json")) == row


def test_a_miss_says_why(show, folder):
    (rejected,) = read_rejected(folder / "rejected.jsonl")
    for typed, message in {
        "0": "fits 2 cases",
        "77": "has no case .* first ids are medqa-",
        rejected.id: "was rejected .*line 3",
    }.items():
        with pytest.raises(ConvertError, match=message):
            show(typed)


def test_summary_is_markdown_under_clinical_headings(show):
    printed = show("1", "--summary")
    assert printed.startswith("- **Patient Information:** ") and "No fever." in printed
