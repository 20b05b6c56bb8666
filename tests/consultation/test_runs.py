import io
import json
from dataclasses import replace

import pytest
import yaml
from datasets import Dataset

from convert import Answer, ConvertError, run_consultations
from convert.cli.main import run
from tests.labelled_cases import OPENING, labelled_case, write_folder


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "ward", [labelled_case(number) for number in range(4)], ("interactive", "gradient"))


def saved(summary, setting="interactive"):
    return [json.loads(line) for line in (summary.out / f"{setting}.jsonl").read_text("utf-8").splitlines()]


def scripted(*moves):
    return lambda visit: "B" if visit.must_answer else moves[len(visit.turns)]


def test_a_callable_asks_and_answers(folder):
    summary = run_consultations(folder, doctor=scripted("Do you smoke?", "Any rash?", "Tell me everything", "B"))
    metrics = {name: estimate.value for name, estimate in summary.scores["interactive"].metrics.items()}
    assert (metrics["accuracy"], metrics["turns"], metrics["facts_uncovered"]) == (1, 3, 1 / 19)
    assert (metrics["inquiry_accuracy"], metrics["inquiry_specificity"]) == (1 / 3, 2 / 3)
    first = saved(summary)[0]
    assert (first["format_version"], first["conditions"]["unrecorded"], first["answer"]) == (1, "unknown", "B")
    assert [turn["fact_ids"] for turn in first["turns"]] == [[11], [], []]
    assert json.loads((summary.out / "scores.json").read_text())["scores"]["interactive"]["outcomes"]["correct"] == 4


@pytest.mark.parametrize(("moves", "turns"), [(["Any rash?"] * 9, 2), (["Goodbye."], 1)])
def test_the_turn_limit_or_a_farewell_forces_the_answer(folder, moves, turns):
    summary = run_consultations(folder, doctor=scripted(*moves), max_turns=2, limit=1)
    assert [(len(each["turns"]), each["outcome"]) for each in saved(summary)] == [(turns, "correct")]


def test_each_setting_shows_its_part_and_none_shows_a_withheld_fact(folder):
    seen = {}

    def doctor(visit):
        seen[visit.setting] = visit
        return Answer("B")

    settings = ["none", "initial", "interactive", "one-turn", "free-turn", "full", "gradient"]
    summary = run_consultations(folder, doctor=doctor, setting=settings, limit=1)
    assert [seen[name].context for name in settings[:3]] == ["", OPENING, OPENING]
    assert [seen[name].turns_left for name in settings] == [0, 0, 10, 1, 5, 0, 0]
    assert "tenderness" in seen["one-turn"].context and "lipase" not in seen["one-turn"].context
    assert "lipase" in seen["full"].context
    assert "zebrafish" not in repr(seen) + "".join(path.read_text("utf-8") for path in summary.out.glob("*.json*"))


def test_precision_and_recall_of_ordered_tests(folder):
    def doctor(visit):
        return "B" if visit.must_answer else "none" if len(visit.turns) > 3 else "ECG" if visit.turns else tests

    tests = "CBC; lipase\nMRI of the brain"
    scores = run_consultations(folder, doctor=doctor, setting=["one-turn", "free-turn"]).scores
    figures = [
        [each.metrics[name].value for name in ("test_precision", "test_recall", "turns")] for each in scores.values()
    ]
    assert figures == [pytest.approx([2 / 3, 2 / 5, 1]), pytest.approx([3 / 4, 3 / 5, 2])]


def test_an_unparsable_answer_is_neither_wrong_nor_option_a(tmp_path):
    cases = [labelled_case(number, answer_key="A") for number in range(3)] + [labelled_case(3, answer_key=None)]
    replies = iter(["A", "A tricky one.", "C", "A"])
    summary = run_consultations(write_folder(tmp_path / "ward", cases), doctor=lambda _: next(replies), setting="full")
    scores = summary.scores["full"]
    assert scores.outcomes == {"correct": 1, "wrong": 1, "unparsable": 1, "ungraded": 1, "failed": 0}
    assert (scores.metrics["accuracy"].value, scores.metrics["accuracy_with_unparsable"].value) == (1 / 2, 1 / 3)
    assert summary.unsolved_in_full == ("ward-2",)


def test_a_gradient_records_answer_and_confidence_at_each_level(tmp_path):
    folder = write_folder(tmp_path / "levels", [labelled_case(number) for number in range(3)], ("gradient",))
    summary = run_consultations(
        folder, doctor=lambda visit: Answer("B", 0.9) if "lipase" in visit.context else Answer("A", 0.3), limit=2
    )
    scores = summary.scores["gradient"]
    assert [(each["level"], each["confidence"]) for each in saved(summary, "gradient")][::5][:2] == [
        (1, 0.3),
        (100, 0.9),
    ]
    assert (scores.consultations, scores.levels[0].accuracy.value, scores.levels[-1].accuracy.value) == (12, 0, 1)
    for name in ("confidence_auroc", "confidence_pearson", "level_pearson", "level_spearman"):
        assert scores.metrics[name].value == pytest.approx(1)


def test_baselines_from_separate_runs_make_one_corrections_file(folder):
    def doctor(visit):
        return "B" if visit.case_id == "ward-0" or (visit.setting == "full" and visit.case_id != "ward-3") else "A"

    assert run_consultations(folder, doctor=doctor, doctor_name="mine", setting="initial").unsolved_in_full is None
    summary = run_consultations(folder, doctor=doctor, doctor_name="mine", setting="full")
    assert (summary.solved_from_opening, summary.unsolved_in_full) == (("ward-0",), ("ward-3",))
    assert list(yaml.safe_load(summary.corrections.read_text())["cases"]) == ["ward-0", "ward-3"]


class Counting:
    def __init__(self, crash_at=None):
        self.cases = []
        self._crash_at = crash_at

    def __call__(self, visit):
        if visit.case_id == self._crash_at:
            raise KeyboardInterrupt
        self.cases.append(visit.case_id)
        return "B"


def test_a_killed_run_resumes_and_a_changed_case_is_played_again(folder, tmp_path):
    options = {"doctor_name": "mine", "out": tmp_path / "run"}
    with pytest.raises(KeyboardInterrupt):
        run_consultations(folder, doctor=Counting(crash_at="ward-2"), **options)
    with (tmp_path / "run" / "interactive.jsonl").open("a") as file:
        file.write('{"format_version":1,"id":"wa')
    cases = [labelled_case(number) for number in range(4)]
    write_folder(folder, [replace(cases[0], answer_key="C"), *cases[1:]])
    doctor = Counting()
    summary = run_consultations(folder, doctor=doctor, **options)
    assert (doctor.cases, summary.resumed) == (["ward-0", "ward-2", "ward-3"], 1)
    assert [each["outcome"] for each in saved(summary)] == ["wrong", "correct", "correct", "correct"]
    assert len(saved(run_consultations(folder, doctor=doctor, limit=1, **options))) == 4


def test_a_second_run_on_one_folder_is_refused_and_no_lock_is_left(folder, tmp_path):
    out, refusals = tmp_path / "run", []

    def doctor(visit):
        with pytest.raises(ConvertError, match="Another run is writing") as refusal:
            run_consultations(folder, doctor=scripted("A"), out=out)
        refusals.append(refusal)
        return Answer("A")

    run_consultations(folder, doctor=doctor, out=out)
    assert refusals
    assert not list(out.glob(".*"))


def test_an_unnamed_callable_never_gets_another_ones_results(folder):
    first, second = (run_consultations(folder, doctor=lambda _, key=key: key) for key in "BA")
    assert [each.scores["interactive"].outcomes["correct"] for each in (first, second)] == [4, 0]


def test_transcripts_of_another_kind_are_kept_unless_overwritten(folder):
    options = {"doctor": Counting(), "doctor_name": "mine", "out": "run"}
    before = saved(summary := run_consultations(folder, **options))
    with pytest.raises(ConvertError, match="max_turns was 10, now 3"):
        run_consultations(folder, max_turns=3, **options)
    assert saved(summary) == before
    assert run_consultations(folder, max_turns=3, overwrite=True, **options).resumed == 0


@pytest.mark.parametrize(
    ("content", "message"), [('{"format_version": 2}\n', "format version 2"), ("my notes", "line 1: this is not")]
)
def test_a_file_that_cannot_be_resumed_is_left_alone(folder, tmp_path, content, message):
    (tmp_path / "interactive.jsonl").write_text(content)
    with pytest.raises(ConvertError, match=message):
        run_consultations(folder, doctor=Counting(), out=tmp_path)
    assert (tmp_path / "interactive.jsonl").read_text() == content


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"setting": "oracle"}, "Choose from: interactive"),
        ({"split": "train"}, "--split: test"),
        ({"case_ids": ["ward-9"]}, "no case ward-9"),
        ({"doctor": lambda _: None}, "Return a string"),
        ({"doctor": lambda _: Answer("B", 80)}, "from 0 to 1"),
    ],
)
def test_wrong_calls(folder, options, message):
    with pytest.raises(ConvertError, match=message):
        run_consultations(folder, **{"doctor": Counting(), **options})


def test_a_person_plays_in_the_terminal(folder, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("do you smoke\n\nanswer: Z\nanswer: b, confidence 0.7\nquit\n"))
    with pytest.raises(SystemExit) as stop:
        run(["consult", str(folder), "--doctor", "human"])
    screen = capsys.readouterr().out
    assert stop.value.code == 0
    for line in (
        OPENING,
        "Patient: She has smoked",
        "Choose one of A, B",
        "Right. The answer is B",
        "1 correct",
        "70.0%",
    ):
        assert line in screen


def screen_of(arguments, typed, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    with pytest.raises(SystemExit):
        run(["consult", *map(str, arguments), "--doctor", "human"])
    return capsys.readouterr().out


def test_help_costs_no_turn_and_a_wrong_answer_is_called_wrong(folder, monkeypatch, capsys):
    screen = screen_of([folder, "--limit", 1], "help\nanswer: A\n", monkeypatch, capsys)
    assert (screen.count("You (10 left)"), screen.count('"quit" ends')) == (2, 2)
    assert "Wrong. The answer is B. Acute pancreatitis" in screen


@pytest.mark.parametrize("settings", [["--setting", "gradient"], ["--setting", "initial", "--setting", "full"]])
def test_a_person_is_not_told_the_answer_to_a_case_that_comes_again(folder, settings, monkeypatch, capsys):
    screen = screen_of([folder, "--limit", 1, *settings], "answer: A\nanswer: A\n", monkeypatch, capsys)
    assert screen.count("The answer is not shown") == 2
    assert "The answer is B" not in screen and "Wrong." not in screen


def test_a_rate_with_nothing_to_count_shows_no_value(folder, monkeypatch, capsys):
    screen = screen_of([folder, "--limit", 1], "Any rash?\nanswer: A\n", monkeypatch, capsys)
    values = {line.split()[0]: line.split()[1] for line in screen.splitlines() if "_accuracy" in line}
    assert values == {"inquiry_accuracy": "0.0%", "advice_accuracy": "-"}


def test_undecided_answers_give_accuracy_its_bounds(tmp_path, monkeypatch, capsys):
    folder = write_folder(tmp_path / "open", [labelled_case(n, options=(), answer_key=None) for n in range(4)])
    typed = "Pancreatitis\nInflamed pancreas\nPancreatic cancer\nGout\n"
    screen = screen_of([folder, "--setting", "full", "--out", "run"], typed, monkeypatch, capsys)
    assert "25.0% to 75.0%" in screen and "2 of 4 answers are undecided" in screen
    summary = json.loads((tmp_path / "run" / "scores.json").read_text())
    accuracy = summary["scores"]["full"]["metrics"]["accuracy"]
    assert (accuracy["value"], accuracy["at_most"], accuracy["n"]) == (0.25, 0.75, 4)
    assert accuracy["low"] < 0.25 and accuracy["high"] > 0.75
    assert summary["unsolved_in_full"] == ["ward-3"]


def test_a_newly_accepted_answer_counts_without_a_replay(folder):
    options = {"doctor": lambda _: "C", "doctor_name": "mine", "out": "run"}
    assert run_consultations(folder, **options).scores["interactive"].outcomes["correct"] == 0
    write_folder(folder, [labelled_case(0, accepted_answers=("C",)), labelled_case(1)])
    summary = run_consultations(folder, **options)
    assert (summary.resumed, summary.scores["interactive"].outcomes["correct"]) == (2, 1)


@pytest.mark.parametrize(("wrong", "warning"), [(2, None), (3, "3 of the 4 cases"), (4, "every case")])
def test_corrections_that_drop_most_cases_say_so(folder, wrong, warning):
    summary = run_consultations(folder, doctor=lambda visit: "AB"[int(visit.case_id[-1]) >= wrong], setting="full")
    assert [warning in each for each in summary.warnings] == ([True] if warning else [])
    assert summary.corrections.read_text().startswith("# WARNING") == bool(warning)


def test_loaded_rows_are_pointed_to_consultation():
    with pytest.raises(ConvertError, match=r"is a Dataset.*Consultation\(row\)"):
        run_consultations(Dataset.from_list([{"id": "ward-0"}]), doctor=Counting())
