import csv
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from lxml import html

from convert import Answer, ConvertError, PatientSettings, compare_runs, run_consultations
from convert.case import Demographics, MetadataItem, RareDisease
from convert.cli.main import run
from convert.comparison import curves
from convert.comparison.runs import read_arms, trials_of
from convert.consultation.scoring import case_scores
from tests.labelled_cases import labelled_case, write_folder

STORED = Path(__file__).parents[1] / "promises" / "format_1" / "consultations"
STORED_CASES = Path(__file__).parents[1] / "dataset" / "format_1"
ODD_NAME = "=<b>$x_1$ & 5%|"


def ward_case(number):
    return labelled_case(
        number,
        rare_diseases=(RareDisease(1, "Rare", "rare"),) if number >= 10 else (),
        metadata=(MetadataItem("Care unit", "AB"[number % 2]),),
        patient=Demographics(age_years=20 + number),
    )


def doctor(right_below, question):
    def move(visit):
        if not visit.must_answer and not visit.turns:
            return question
        return Answer("B", 0.9) if int(visit.case_id.split("-")[1]) < right_below else Answer("A", 0.4)

    return move


@pytest.fixture(scope="module")
def ward(tmp_path_factory):
    place = tmp_path_factory.mktemp("ward")
    write_folder(place / "cases", list(map(ward_case, range(16))), ("interactive", "gradient"))
    for name, moves in {"weak": (4, "Do you smoke?"), "strong": (12, "Order a lipase. <script>x</script>")}.items():
        options = {"doctor_name": name, "setting": ["interactive", "gradient"], "out": place / "runs" / name}
        run_consultations(place / "cases", doctor=doctor(*moves), **options)
    return place


@pytest.fixture(scope="module")
def compared(ward):
    runs = [ward / "runs" / name for name in ("weak", "strong")]
    return compare_runs(runs, out=ward / "out", by=["rare", "care unit", "age"], names=["weak", ODD_NAME])


def accuracy(summary, by=None, setting="interactive"):
    found = (each for each in summary.differences if (each.setting, each.by, each.metric) == (setting, by, "accuracy"))
    return {each.group: each for each in found}


def play(ward, out, name="other", folder="cases", **options):
    return run_consultations(ward / folder, doctor=doctor(8, "Any rash?"), doctor_name=name, out=out, **options).out


def test_the_paired_difference(compared):
    overall = accuracy(compared)[None]
    assert (overall.difference.value, overall.difference.n, overall.p_value) == (0.5, 16, 2 / 2**8)
    assert (compared.shared, compared.warnings) == ({"interactive": 16, "gradient": 96}, ())
    assert accuracy(compared, setting="gradient")[None].difference.n == 16


def test_breakdowns(compared):
    by_rarity = {
        name: (each.difference.value, each.difference.n) for name, each in accuracy(compared, "rarity").items()
    }
    assert by_rarity == {"not rare": (0.6, 10), "rare": (pytest.approx(1 / 3), 6)}
    assert accuracy(compared, "rarity")["not rare"].adjusted_p_value == 2 * (2 / 2**6)
    assert list(accuracy(compared, "metadata.Care unit")) == ["A", "B"]
    assert list(accuracy(compared, "patient.age_years")) == ["20 to 23", "24 to 27", "28 to 31", "32 to 35"]


def test_every_figure_is_written(compared):
    for name in ("accuracy_by_setting", "accuracy_by_turn", "accuracy_by_level", "calibration", "groups_by_rarity"):
        assert (compared.out / f"{name}.pdf").read_bytes().startswith(b"%PDF")
        assert (compared.out / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    assert sorted(compared.files) == sorted(path.name for path in compared.out.iterdir())


def test_the_points_of_the_figures(ward):
    trials = trials_of(read_arms([ward / "runs" / "weak"], ()))
    (turns,), (interactive, _) = curves.by_turn(trials), curves.calibration(trials)
    assert [each.value for each in turns.series["weak"].values()] == [0, *[0.25] * 10]
    assert [(round(x), each.value, each.n) for x, each in interactive.series["weak"].items()] == [
        (40, 0, 12),
        (90, 1, 4),
    ]


def test_a_name_stays_text_in_each_table(compared):
    with (compared.out / "differences.csv").open(encoding="utf-8") as file:
        first = next(csv.DictReader(file))
    assert (first["metric"], first["second"], first["value"]) == ("accuracy", f"'{ODD_NAME}", "0.5")
    assert r"\<b\>\$x_1\$ \& 5%\|" in (compared.out / "scores.md").read_text("utf-8")
    latex = (compared.out / "scores.tex").read_text("utf-8")
    assert r"\textless{}b\textgreater{}\$x\_1\$ \& 5\%\textbar{}" in latex and r"accuracy & 25.0\%" in latex


def test_the_page_sets_dialogues_beside_the_facts_that_were_never_asked_for(compared):
    page = html.parse(compared.out / "comparison.html").getroot()
    entry = page.find_class("entry")[0]
    weak, strong = ([item.text for item in side.iter("li")] for side in entry.iter("section"))
    assert entry.find(".//b").text == "ward-4"
    assert set(weak) - set(strong) == {"Serum lipase is 900 U/L."}
    assert "<script>x</script>" in entry.text_content() and len(page.findall(".//script")) == 1
    assert "zebrafish" not in page.text_content()


def test_a_page_at_its_limit_keeps_the_outcomes_that_differ(ward, tmp_path, monkeypatch):
    monkeypatch.setattr("convert.comparison.page.MOST_CASES_SHOWN", 9)
    summary = compare_runs([ward / "runs" / name / "interactive.jsonl" for name in ("weak", "strong")], out=tmp_path)
    page = html.parse(tmp_path / "comparison.html").getroot()
    assert [entry.find(".//b").text for entry in page.find_class("entry")] == [f"ward-{n}" for n in (*range(4, 12), 0)]
    assert "7 more are left off" in page.text_content() and accuracy(summary)[None].difference.n == 16


def test_unlike_runs_are_compared_on_shared_cases_with_warnings(ward, tmp_path):
    write_folder(tmp_path / "changed", [replace(ward_case(0), question="Why?"), *map(ward_case, range(1, 6))])
    other = play(ward, tmp_path / "run", folder=tmp_path / "changed", patient=PatientSettings(unrecorded="deny"))
    summary = compare_runs([ward / "runs" / "weak" / "interactive.jsonl", other], out=tmp_path / "out")
    assert (summary.runs, accuracy(summary)[None].difference.n) == (("weak", "other"), 6)
    for warning, part in zip(summary.warnings, ["weak: unknown, other: deny", "10 of weak", "1 of the"], strict=True):
        assert part in warning


def test_one_run_compares_its_settings_and_leaves_no_stale_figure(ward, compared, tmp_path):
    out = shutil.copytree(compared.out, tmp_path / "out")
    (out / "notes.txt").write_text("Mine.")
    summary = compare_runs(play(ward, tmp_path / "run", setting=["full", "initial"]), out=out)
    found = accuracy(summary, setting="across settings")[None]
    assert (found.first, found.second) == ("initial", "full")
    assert (out / "notes.txt").exists() and not (out / "accuracy_by_level.pdf").exists()


def test_the_same_undecided_answer_makes_no_difference(tmp_path):
    folder = write_folder(tmp_path / "open", [labelled_case(n, options=(), answer_key=None) for n in range(2)])
    for name, answers in {"a": ["Sore pancreas", "Sore pancreas"], "b": ["Sore pancreas", "Pancreatitis"]}.items():
        moves = {f"ward-{number}": answer for number, answer in enumerate(answers)}
        options = {"doctor_name": name, "setting": "full", "out": tmp_path / "runs" / name}
        run_consultations(folder, doctor=lambda visit, moves=moves: moves[visit.case_id], **options)
    found = accuracy(compare_runs(tmp_path / "runs", out=tmp_path / "out"), setting="full")[None]
    assert (found.difference.value, found.difference.at_most, found.p_value) == (0, 0.5, None)


def test_the_first_releases_transcripts_open(tmp_path):
    now = run_consultations(STORED_CASES, doctor=lambda _: "A", doctor_name="now", out=tmp_path / "now").out
    summary = compare_runs([STORED, now], out=tmp_path / "out")
    assert accuracy(summary) and "played by the first release's patient" in " ".join(summary.warnings)
    with pytest.raises(ConvertError, match="add --cases"):
        compare_runs(STORED, out=tmp_path / "out", by="rarity")
    compare_runs(STORED, out=tmp_path / "out")
    assert "Never asked for, as read off" in (tmp_path / "out" / "comparison.html").read_text("utf-8")
    summary = compare_runs(STORED, out=tmp_path / "out", by="rarity", cases=STORED_CASES)
    assert {each.group for each in summary.scores} >= {None, "not rare"}
    assert "as read off" not in (tmp_path / "out" / "comparison.html").read_text("utf-8")


def test_a_score_added_in_one_place_reaches_both_commands(ward, tmp_path, monkeypatch):
    def brevity(transcript):
        return {"brevity": case_scores.CaseScore(1 / len(transcript.turns[0].doctor))}

    monkeypatch.setattr(case_scores, "SCORERS", (*case_scores.SCORERS, brevity))
    played = run_consultations(ward / "cases", doctor=doctor(8, "Rash?"), out=tmp_path / "run", limit=2)
    assert played.scores["interactive"].metrics["brevity"].value == 1 / 5
    summary = compare_runs([ward / "runs" / "weak" / "interactive.jsonl", played.out], out=tmp_path / "out")
    assert [each.difference.value for each in summary.differences if each.metric == "brevity"] == [1 / 5 - 1 / 13]


@pytest.mark.parametrize("as_json", [False, True])
def test_the_command(ward, tmp_path, capsys, as_json):
    files = [str(ward / "runs" / name / "interactive.jsonl") for name in ("weak", "strong")]
    with pytest.raises(SystemExit) as stop:
        run(["compare", *files, "--out", str(tmp_path), *["--json"] * as_json])
    printed = capsys.readouterr().out
    assert stop.value.code == 0
    if as_json:
        assert json.loads(printed) == json.loads((tmp_path / "comparison.json").read_text("utf-8"))
    else:
        assert "strong minus weak" in printed and "+50.0%" in printed


@pytest.mark.parametrize(
    ("runs", "options", "message"),
    [
        (["nowhere"], {}, "does not exist"),
        (["cases"], {}, "holds no transcripts"),
        (["cases/manifest.json"], {}, "not a transcript"),
        (["runs/weak", "runs"], {}, "named twice"),
        (["runs"], {"names": ["one"]}, "There are 2 runs"),
        (["runs"], {"by": "colour"}, "They have: .*rarity"),
        (["runs"], {"cases": STORED_CASES}, "none of the cases"),
    ],
)
def test_wrong_calls_write_nothing(ward, tmp_path, runs, options, message):
    with pytest.raises(ConvertError, match=message):
        compare_runs([ward / each for each in runs], out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_runs_of_other_cases_cannot_be_compared(ward, tmp_path):
    runs = [play(ward, tmp_path / name, name, case_ids=f"ward-{number}") for number, name in enumerate("ab")]
    with pytest.raises(ConvertError, match="share no finished case"):
        compare_runs(runs, out=tmp_path / "out")
