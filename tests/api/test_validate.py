import json
import shlex

import pytest
from typer.testing import CliRunner

from convert import ConvertError, SourceSettings, build_dataset, validate_source
from convert.cli.main import make_app
from convert.sources.registry import builtin_names
from tests.source_files import GRID, HEADER, RECORDS, as_csv, as_lines, read, save

MIT = SourceSettings(license="MIT")
FIRST = RECORDS[0]
REWORDED = {**FIRST, "question": FIRST["question"].replace("34-year", "35-year")}


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def found(summary):
    return {check.check: [finding.place for finding in check.examples] for check in summary.checks}


def run(*arguments):
    return CliRunner().invoke(make_app(), list(arguments), catch_exceptions=False)


def test_a_clean_file_is_ready_and_nothing_is_written(tmp_path):
    summary = validate_source(save(tmp_path / "a.csv", as_csv([HEADER, *GRID])), source_settings=MIT)
    assert (summary.verdict, summary.read, summary.usable, summary.patient_share) == ("ready", 4, 4, 1.0)
    assert summary.checks == ()
    assert summary.files[0].columns == {"vignette": ("question",), "options": (*HEADER[1:5],), "answer": ("answer",)}
    assert (summary.preview[0].answer, summary.preview[0].question[:5]) == ("Pneumonia", "Which")
    assert any("Crackles" in fact for fact in summary.preview[0].facts)
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def asking(stem, **values):
    record = "A 44-year-old man has a painful toe. He drinks beer daily. "
    return {
        "question": f"{record}{stem} What is the most likely diagnosis?",
        "options": ["Gout", "Lupus"],
        "answer": "A",
        **values,
    }


@pytest.mark.parametrize(
    ("record", "checks", "verdict"),
    [
        (asking("", answer="F"), ["answer_not_an_option"], "has_errors"),
        (asking("", answer_idx="B", answer="Gout"), ["answer_mismatch"], "has_errors"),
        ({"answer": "A"}, ["no_vignette"], "has_errors"),
        (asking("", answer=None), ["no_answer"], "ready"),
        (asking("", options=["Gout", "Lupus", "lupus."]), ["duplicate_options"], "ready"),
        (asking("The toe is shown in Figure 2."), ["missing_figure"], "ready"),
        (asking("He has had gout before."), ["answer_in_stem"], "ready"),
        (asking("His temperature is 38Â°C."), ["garbled_text"], "ready"),
        ({**FIRST, "question": "Which of these is a disease of the lung?"}, ["no_patient"], "ready"),
        (FIRST, ["duplicate"], "ready"),
        ({**FIRST, "answer": "B"}, ["conflicting_answers", "duplicate"], "ready"),
        (REWORDED, ["near_duplicate"], "ready"),
    ],
)
def test_each_fault_is_found_in_its_line_and_nowhere_else(tmp_path, record, checks, verdict):
    summary = validate_source(save(tmp_path / "a.jsonl", as_lines([*RECORDS, record])), source_settings=MIT)
    assert found(summary) == {check: ["a.jsonl, line 5"] for check in checks}
    assert summary.verdict == verdict


def test_faults_of_the_whole_source(tmp_path):
    records = [asking(f"His pulse is {pulse}/min. It is 37°C.") for pulse in range(60, 100)]
    summary = validate_source(save(tmp_path / "a.jsonl", as_lines(records).encode("cp1252")))
    assert {"missing_license", "skewed_answers", "assumed_encoding"} <= found(summary).keys()
    assert summary.licenses == {"unknown": 40}


@pytest.mark.parametrize("kind", ["file", "folder", "no header"])
def test_overlap_with_another_set(tmp_path, kind):
    other = save(tmp_path / "other.jsonl", as_lines([REWORDED, RECORDS[3]]))
    if kind == "folder":
        other = build_dataset(other, to="interactive").out
    elif kind == "no header":
        other = save(tmp_path / "other.csv", as_csv([[REWORDED["question"], *GRID[0][1:]], GRID[3]]))
    summary = validate_source(save(tmp_path / "a.jsonl", as_lines(RECORDS)), against=other, source_settings=MIT)
    assert found(summary) == {"overlap": ["a.jsonl, line 4"], "near_overlap": ["a.jsonl, line 1"]}
    assert summary.compared_with == 2


def test_the_command_and_the_spec_give_what_was_counted(tmp_path):
    rows = [
        ["The story", *HEADER[1:]],
        *([*row[:-1], 2] for row in GRID),
        ["Why?", "a", "b", "c", "d", 2],
    ]
    path = save(tmp_path / "my cases.csv", as_csv(rows))
    settings = {"columns": {"vignette": "The story"}, "answer_base": 0}
    summary = validate_source(path.name, source_settings=SourceSettings(**settings))
    assert (summary.usable, summary.unusable) == (4, {"no_patient": 1})
    built = json.loads(run("build", *shlex.split(summary.command)[1:], "--json").stdout)
    assert built["counts"] == {"read": 5, "kept": 4, "rejected": 1}
    assert read(save(tmp_path / "spec.yaml", summary.spec)) == read(path, **settings)


def test_findings_hold_every_fault_and_never_replace_an_input(tmp_path):
    path = save(tmp_path / "a.jsonl", as_lines(RECORDS) + "oops\n" * 9)
    result = run("validate", "a.jsonl", "--license", "MIT", "--findings", "f.jsonl", "--json")
    findings = [json.loads(line) for line in (tmp_path / "f.jsonl").read_text().splitlines()]
    assert (result.exit_code, json.loads(result.stdout)["errors"]) == (1, 9)
    assert [(finding["place"], finding["severity"]) for finding in findings] == [
        (f"a.jsonl, line {line}", "error") for line in range(5, 14)
    ]
    with pytest.raises(ConvertError, match="would overwrite"):
        validate_source(path, findings=path)


def test_the_report_ends_with_the_verdict_and_shows_text_as_text(tmp_path):
    save(tmp_path / "a.jsonl", as_lines([*RECORDS, asking("", answer="[red]Gout\x1b[2J")]))
    result = run("validate", "a.jsonl", "--map", "vignette=question")
    assert result.exit_code == 1 and "[red]Gout" in result.stdout and "\x1b" not in result.stdout
    assert result.stdout.strip().endswith("convert a.jsonl --to interactive --map vignette=question")


def test_a_file_without_rows_is_unusable(tmp_path):
    summary = validate_source(save(tmp_path / "a.csv", as_csv([HEADER])))
    assert (summary.verdict, summary.errors, run("validate", "a.csv").exit_code) == ("unusable", 1, 1)


def test_sources_lists_each_with_its_credit():
    listed = json.loads(run("sources", "--json").stdout)["sources"]
    assert [source["name"] for source in listed] == builtin_names()
    assert all(source["homepage"] for source in listed)
    assert "Hub: GBaker/MedQA-USMLE-4-options-hf" in run("sources").stdout


def test_a_finding_names_a_file_as_it_is_written(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "blank.txt").write_text("")
    (tmp_path / "notes" / "knee.txt").write_text("A 44-year-old man has a painful knee. He drinks beer daily.")
    (unreadable,) = (check for check in validate_source("notes").checks if check.check == "unreadable_row")
    assert unreadable.examples[0].message.startswith("blank.txt is empty")
