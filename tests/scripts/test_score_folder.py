import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from convert import build_dataset
from scripts import score_folder
from scripts.score_folder import Case, tally

SOUND = Case(
    id="a",
    source="A 41-year-old woman has hiccups. She denies nausea. Her platelets are 210,000. What is the cause?",
    opening="A 41-year-old woman has hiccups.",
    question="What is the cause?",
    facts=["The patient is a 41-year-old female.", "She has a hiccup.", "She has no nausea.", "Platelets: 210000"],
)


def reworded(old, new):
    return replace(SOUND, facts=[fact.replace(old, new) for fact in SOUND.facts])


def faults_of(case):
    return {name for name, one in tally([case]).items() if one.faults}


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        (SOUND, set()),
        (reworded("a hiccup", "a complaint"), {"lost_word"}),
        (reworded("210000", "normal"), {"lost_number"}),
        (reworded("210000", "21000"), {"lost_number", "added_number"}),
        (reworded("female", "male"), {"lost_sex"}),
        (reworded("no nausea", "nausea"), {"lost_negation"}),
        (replace(SOUND, opening="A woman has hiccups."), {"opening_without_age"}),
        (replace(SOUND, question="Platelets 210,000\nWhat is the cause?"), {"data_in_question"}),
        (reworded("a hiccup", "hiccups and burps"), {"conjunction"}),
        (reworded("a hiccup", "hiccups (day and night)"), set()),
        (reworded("a hiccup", "hiccups, burps and yawns"), {"conjunction", "list"}),
        (reworded("a hiccup", "hiccups of"), {"fragment"}),
    ],
)
def test_each_fault_counts_under_its_own_measure(case, expected):
    assert faults_of(case) == expected


def printed(monkeypatch, capsys, *arguments):
    monkeypatch.setattr(sys, "argv", ["score_folder.py", *map(str, arguments)])
    score_folder.main()
    return capsys.readouterr().out


def test_a_converted_folder_is_scored(tmp_path, monkeypatch, capsys):
    summary = build_dataset("medqa", sample=True, to="interactive", out=tmp_path / "out")
    scores = json.loads(printed(monkeypatch, capsys, summary.out, "--json"))
    assert scores["lost_number"] == {"count": 0, "of": summary.counts.kept}
    assert scores["fragment"]["of"] > 5 * summary.counts.kept


def test_mediqs_release_is_scored_against_medqa(tmp_path, monkeypatch, capsys):
    facts = [f"{number}. {fact}" for number, fact in enumerate(SOUND.facts[:-1], 1)]
    release, medqa = tmp_path / "release.jsonl", tmp_path / "medqa.jsonl"
    release.write_text(json.dumps({"id": 7, "context": [SOUND.opening], "question": SOUND.question, "facts": facts}))
    medqa.write_text(json.dumps({"question": SOUND.source}))
    assert printed(monkeypatch, capsys, release, "--medqa", medqa, "--show", "lost_number") == "7: ['210000']\n"
    assert "added_number            0.00%  (0 of 1)" in printed(monkeypatch, capsys, release, "--medqa", medqa)


def test_a_folder_without_cases_is_refused(tmp_path, monkeypatch, capsys):
    with pytest.raises(SystemExit):
        printed(monkeypatch, capsys, tmp_path)
    assert "has no interactive cases" in capsys.readouterr().err


def test_the_scorer_loads_none_of_the_product():
    code = "import sys, scripts.score_folder; print('convert' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2], text=True) == "False\n"
