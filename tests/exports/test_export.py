"""Each file is read as its harness reads it."""

import csv
import json
import re

import pandas as pd
import pytest

from convert import ConvertError, export_dataset
from convert.case import MetadataItem
from convert.cli.main import run
from tests.labelled_cases import FACTS, OPENING, OPTIONS, labelled_case, options_of, stored_rows, write_folder

HARNESSES = ["mediq", "agentclinic", "medrbench", "aie", "craft-md"]
ASKABLE = [text for _, text, labels in FACTS if "visibility" not in labels]


@pytest.fixture
def export(tmp_path):
    def write(format, *cases, targets=("interactive",), **options):
        folder = write_folder(tmp_path / "ward", list(cases) or [labelled_case(0), labelled_case(1)], targets)
        return export_dataset(folder, format=format, out=f"{tmp_path}/exports/", **options)

    return write


def lines_of(summary):
    return [json.loads(line) for line in summary.out.read_text("ascii").splitlines()]


@pytest.mark.parametrize("target", ["interactive", "structured", "gradient"])
@pytest.mark.parametrize("format", HARNESSES)
def test_every_open_fact_is_exported_and_no_withheld_one(export, format, target):
    summary = export(format, targets=(target,))
    text = summary.out.read_text("utf-8").replace("\\u00b0", "°")
    assert (summary.read, summary.exported) == (2, 2)
    # MedR-Bench's summary is worded as a note, which keeps a fact's last words and all its figures.
    parts = [re.findall(r"\d[\d.,/]*\d|\w+(?=\.$)", fact) if format == "medrbench" else [fact] for fact in ASKABLE]
    assert [part for fact in parts for part in fact if part.lower() not in text.lower()] == []
    assert "zebrafish" not in text


def test_mediq(export):
    first, second = lines_of(export("mediq"))
    assert (first["id"], second["id"]) == ("ward-0", "ward-1")
    assert first["initial_info"] == first["context"][0] == OPENING
    assert first["options"][first["answer_idx"]] == first["answer"] == OPTIONS[1]
    assert first["facts"][2] == f"3. {first['atomic_facts'][2]}"


def test_agentclinic_gives_each_agent_its_part(export):
    summary = export("agentclinic")
    exam = lines_of(summary)[0]["OSCE_Examination"]
    holders = {word: [key for key in exam if word in str(exam[key])] for word in ("smoked", "tenderness", "lipase")}
    assert summary.out.name == "agentclinic_medqa.jsonl"
    assert list(holders.values()) == [["Patient_Actor"], ["Physical_Examination_Findings"], ["Test_Results"]]
    assert (exam["Objective_for_Doctor"].endswith(OPENING), exam["Correct_Diagnosis"]) == (True, OPTIONS[1])


def test_medrbench_can_hide_the_tests_of_every_case(export):
    summary = export("medrbench", labelled_case(0, reasoning="The lipase."), labelled_case(1, facts=FACTS[:5]))
    tested, untested = (record["generate_case"] for record in json.loads(summary.out.read_text()).values())
    shown, hidden = tested["case_summary"].split("\n- **Ancillary Tests:**")
    assert "tenderness" in shown and "lipase" not in shown and "lipase" in hidden
    assert (tested["differential_diagnosis"], tested["diagnosis_results"]) == ("The lipase.", OPTIONS[1])
    assert "Ancillary Tests" in untested["case_summary"].splitlines()[-1]
    assert {name: group.examples for name, group in summary.cautions.items()} == dict.fromkeys(
        ["no_reasoning", "no_tests"], ("ward-1",)
    )


def test_medrbench_groups_the_tests_and_lists_what_an_article_weighed(export):
    weighed = {"differential": ("cholecystitis",), "reasoning": "1. The lipase.", "answer_origin": "rule"}
    summary = export("medrbench", labelled_case(0, options=(), answer_key=None, **weighed), targets=("structured",))
    record = json.loads(summary.out.read_text())["ward-0"]["generate_case"]
    assert "\n  - **Ultrasonography of the abdomen:** Gallstones.\n" in record["case_summary"]
    assert record["differential_diagnosis"] == "Also considered: cholecystitis.\n1. The lipase."


def test_medrbench_has_a_file_for_each_task(export):
    treated = labelled_case(1, question_type="treatment", answer="Fluids")
    assert export("medrbench", treated).exported == 1
    summary = export("medrbench", labelled_case(0), treated, task="treatment")
    record = json.loads(summary.out.read_text())["ward-1"]
    assert record["generate_case"]["treatment_plan_results"] == record["parsed"]["treatment_plan_results"] == "Fluids"
    assert summary.skipped["not_treatment"].examples == ("ward-0",)


def test_aie_loses_nothing_by_cutting_at_the_last_full_stop(export):
    [case] = json.loads(export("aie", labelled_case(facts=[*FACTS, ("laboratory", "Urea 7.5", {})])).out.read_text())
    assert case["raw_data"]["question"].rsplit(".", 1)[0].endswith("Urea 7.5")
    assert [(turn["state"], turn["patient"]) for turn in case["history"]] == [("O", OPENING)]


def test_craft_md(export):
    summary = export("craft-md", labelled_case(0, metadata=(MetadataItem("category", "Surgery"),)), labelled_case(1))
    table = pd.read_csv(summary.out, index_col=0)
    assert list(table.loc[1, table.columns.str.contains("choice")]) == list(OPTIONS)
    assert (list(table.case_id), list(table.category)) == (["ward-0", "ward-1"], ["Surgery", "General Medicine"])
    assert table.case_vignette[0].split("\n")[1:] == ["What is the most likely diagnosis?"]
    assert table.index.name is None


def test_no_cell_is_a_formula(export):
    case = labelled_case(options=options_of("=1+1", "-70 mV", "+ Coombs", "@home"), initial_presentation="=A1")
    with export("craft-md", case).out.open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert [cell for cell in row.values() if cell.startswith(tuple("=+-@"))] == []
    assert row["answer"] == row["choice_2"] == "'-70 mV"


@pytest.mark.parametrize(
    ("format", "changes", "reason"),
    [
        ("mediq", {"options": options_of(*OPTIONS, "Gout")}, "too_many_options"),
        ("mediq", {"options": options_of(*OPTIONS[:3])}, "too_few_options"),
        ("mediq", {"options": (), "answer_key": None}, "no_options"),
        ("mediq", {"answer_key": None, "answer": None}, "no_answer"),
        ("aie", {"options": options_of(*"uvwxyz")}, "too_many_options"),
        ("agentclinic", {"question_type": "mechanism"}, "not_diagnosis"),
        ("agentclinic", {"answer": "None of the above"}, "needs_options"),
        ("medrbench", {"facts": [("other", "Ancillary Tests were refused.", {})]}, "reserved_phrase"),
        ("craft-md", {"options": options_of("None", *OPTIONS[1:])}, "option_read_as_missing"),
        ("craft-md", {"question": "Which drug treats E. coli?"}, "question_not_one_sentence"),
    ],
)
def test_a_case_that_does_not_fit_is_reported(export, format, changes, reason):
    summary = export(format, labelled_case(0), labelled_case(1, **changes))
    assert (summary.read, summary.exported) == (2, 1)
    assert {name: (group.count, group.examples) for name, group in summary.skipped.items()} == {
        reason: (1, ("ward-1",))
    }
    assert "ward-1" not in summary.out.read_text("utf-8")


def test_jsonl_has_the_rows_of_one_split_as_they_are(export):
    cases = labelled_case(0, split="train"), labelled_case(1)
    assert lines_of(export("jsonl", *cases)) == stored_rows(cases[1])
    levels = export("jsonl", *cases, targets=("interactive", "gradient"), config="gradient", split="train")
    assert lines_of(levels) == stored_rows(cases[0], "gradient")


def test_where_nothing_fits_the_old_file_stays_and_the_command_fails(tmp_path, capsys):
    folder = write_folder(tmp_path / "ward", [labelled_case(question_type="other")])
    (out := tmp_path / "old.jsonl").write_text("old")
    with pytest.raises(SystemExit) as stop:
        run(["export", str(folder), "--format", "agentclinic", "--out", str(out)])
    assert (stop.value.code, out.read_text()) == (1, "old")
    assert "not_diagnosis" in capsys.readouterr().out


def test_a_damaged_folder_leaves_no_half_file(tmp_path):
    folder = write_folder(tmp_path / "ward", [labelled_case()])
    next(folder.glob("interactive/*")).write_bytes(b"broken")
    with pytest.raises(ConvertError, match="can't be read"):
        export_dataset(folder, format="mediq", out=tmp_path / "new.jsonl")
    assert [path.name for path in tmp_path.iterdir()] == ["ward"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"format": "aie", "out": "cases.jsonl"}, r"end in \.json"),
        ({"format": "aie", "out": "ward/manifest.json"}, "part of the converted folder"),
        ({"format": "csv", "out": "cases.csv"}, "Choose from: mediq"),
        ({"format": "mediq", "out": "cases.jsonl", "task": "treatment"}, "--format medrbench"),
    ],
)
def test_wrong_calls(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ConvertError, match=message):
        export_dataset(write_folder(tmp_path / "ward", [labelled_case()]), **options)
