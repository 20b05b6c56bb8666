import csv
import json

import pytest

from convert import Answer, ConvertError, compare_runs, run_consultations
from convert.cli.main import run
from convert.comparison.preferences import CRITERIA
from tests.labelled_cases import labelled_case, write_folder
from tests.model_server import ModelServer, error


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    place = tmp_path_factory.mktemp("pairs")
    write_folder(place / "cases", [labelled_case(number, question=f"Which fits bed {number}?") for number in range(6)])
    for name, question in {"curt": "Do you smoke?", "kind": "I am sorry. Does the pain spread?"}.items():

        def doctor(visit, question=question):
            return Answer("B") if visit.turns else question

        run_consultations(place / "cases", doctor=doctor, doctor_name=name, out=place / "runs" / name)
    return place / "runs"


def reader(call):
    """Sees who is kind, always finds the first doctor more logical, and forgets clarity in one order of one case."""
    kind = "A" if "sorry" in json.dumps(call.data["doctor_A"]) else "B"
    better = dict.fromkeys(CRITERIA, "tie") | {"patient_empathy": kind, "physician_logic": "A"}
    if "bed 0" in call.data["question"] and kind == "A":
        del better["patient_clarity"]
    return {"verdicts": [{"criterion": name, "better": choice} for name, choice in better.items()]}


def test_a_doctor_wins_only_from_both_places(runs, tmp_path):
    with ModelServer(reader) as server:
        summary = compare_runs(runs, out=tmp_path, judge="reader", endpoint=server.endpoint(tmp_path / "cache"))
    found = {each.criterion: each for each in summary.preferences}
    empathy, logic = found["patient_empathy"], found["physician_logic"]
    assert (empathy.second, empathy.wins, empathy.losses, empathy.win_rate.value) == ("kind", 6, 0, 1)
    assert empathy.p_value == pytest.approx(2 / 64)
    assert (logic.wins, logic.losses, logic.ties, logic.win_rate, logic.p_value) == (0, 0, 6, None, None)
    assert found["patient_clarity"].ties == 5
    assert "The judge left verdicts out for 1 of 6 pairs of dialogues." in summary.warnings
    assert len(server.calls) == 12
    assert not any(word in call.prompt for call in server.calls for word in ("curt", "kind", "zebrafish"))

    rows = csv.DictReader((tmp_path / "preferences.csv").read_text("utf-8").splitlines())
    assert {row["criterion"]: row["value"] for row in rows if row["value"]} == {"patient_empathy": "1.0"}
    bout = json.loads((tmp_path / "preferences.jsonl").read_text("utf-8").splitlines()[0])
    assert (bout["id"], bout["winners"]["patient_empathy"]) == ("ward-0", "second")
    assert "kind against curt, judged by reader" in (tmp_path / "comparison.html").read_text("utf-8")


def test_failed_requests_are_no_ties(runs, tmp_path, capsys):
    with ModelServer(lambda call: error(400, "too long") if "bed 0" in call.prompt else reader(call)) as server:
        options = ["--judge", "reader", "--base-url", server.url, "--cache-dir", str(tmp_path / "cache")]
        with pytest.raises(SystemExit, match="1"):
            run(["compare", str(runs), "--out", str(tmp_path), *options])
    (line,) = (line for line in capsys.readouterr().out.splitlines() if "physician_logic" in line)
    assert line.split()[1:4] == ["0", "0", "5"]


def test_one_run_has_nobody_to_meet(runs, tmp_path):
    with ModelServer(reader) as server, pytest.raises(ConvertError, match="two runs of the interactive setting"):
        compare_runs(runs / "curt", out=tmp_path, judge="reader", endpoint=server.endpoint(tmp_path / "cache"))
