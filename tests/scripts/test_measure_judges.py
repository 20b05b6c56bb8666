import json
import os
from pathlib import Path

import pytest

from scripts.measure_judges import count_reproduced, main, read_rows
from tests.model_server import ModelServer

CASE = {"case_summary": "A hot toe.", "differential_diagnosis": "Urate was high.", "diagnosis_results": "Gout"}
ROW = {
    "pmcid": "PMC1",
    "judge": "theirs",
    "steps": [
        {"text": "The toe is hot.", "kind": "Citation", "factual": None},
        {"text": "High urate means gout.", "kind": "Reasoning", "factual": True},
    ],
    "reference_steps": [{"text": "Urate was high.", "hit": True}, {"text": "Cultures were sterile.", "hit": False}],
    "efficiency": 0.5,
    "factuality": 1.0,
    "completeness": 0.5,
}


def agreeable(call):
    if call.task is None:
        return "RIGHT: yes"
    steps = call.data.get("steps") or call.data["reference_steps"]
    return {"steps": [{"id": step["id"], "kind": "reasoning", "verdict": "right", "covered": True} for step in steps]}


def test_a_judge_that_always_agrees_is_shown_up(tmp_path, monkeypatch, capsys):
    files = {
        "cases": {"PMC1": {"generate_case": CASE}},
        "reasoning": ROW,
        "diagnoses": {"gold": "Gout", "predicted": "Asthma", "gpt": False},
        "plans": CASE | {"treatment_plan_results": "Colchicine.", "outputs": {"deepseek-r1": "Answer: Rest."}},
    }
    for name, content in files.items():
        (tmp_path / name).write_text(json.dumps(content), encoding="utf-8")
    with ModelServer(agreeable) as server:
        options = [f"--{name}={tmp_path / name}" for name in files]
        endpoint = ["--judge=ours", f"--base-url={server.url}", f"--cache-dir={tmp_path / 'cache'}"]
        monkeypatch.setattr("sys.argv", ["measure_judges.py", *options, *endpoint])
        assert main() == 0
    shown = capsys.readouterr().out
    assert "Reference step is found: 1 of 2 agree (50.0%); 1 of their 1 yes; 0 of their 1 no" in shown
    assert "efficiency 100.0% against 50.0%" in shown
    assert "Diagnosis is right: 0 of 1 agree" in shown
    assert len(server.calls) == 5


def test_a_score_that_does_not_follow_is_not_reproduced():
    assert count_reproduced([ROW, ROW | {"factuality": 0.5}]) == 1


@pytest.mark.parametrize("name", ["medr_reasoning_gpt4o", "medr_reasoning_gemma9b_deepseek-r1"])
def test_the_released_scores_are_reproduced(name):
    path = Path(os.environ.get("MEDCONVERT_TEST_DATA", "missing"), "verdicts", f"{name}.jsonl")
    if not path.exists():
        pytest.skip("MEDCONVERT_TEST_DATA doesn't hold the released verdicts")
    rows = read_rows(path)
    assert count_reproduced(rows) == len(rows) >= 14
