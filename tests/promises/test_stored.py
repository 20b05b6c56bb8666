"""What users stored with the first release still opens. That release wrote or read format_1/: never regenerate it."""

import json
import shutil
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from convert import CaseSettings, EndpointSettings, build_dataset, diff_datasets, run_consultations
from convert.consultation.patient.replies import PATIENT_VERSION
from convert.consultation.scoring.caveats import warnings_about
from convert.consultation.scoring.scorecard import scorecard
from convert.consultation.store import TranscriptFile
from convert.dataset.folder import read_cases
from convert.dataset.releases import read_releases
from convert.llm.client import ChatClient
from convert.llm.exchange import Request

STORED = Path(__file__).with_name("format_1")
FOLDER = Path(__file__).parents[1] / "dataset" / "format_1"
# The ids that the first release gave to the rows of ward.csv.
IDS = json.loads((STORED / "ids.json").read_text())


def convert_ward(out, spec="ward.yaml", **settings):
    summary = build_dataset(STORED / spec, to="interactive", out=out, case_settings=CaseSettings(**settings))
    return summary.manifest, list(read_cases(out))


@pytest.mark.parametrize("spec", ["ward.yaml", "printed_by_validate.yaml"])
def test_a_source_spec_gives_the_same_cases(spec, tmp_path):
    _, cases = convert_ward(tmp_path / "out", spec)
    assert [case.id for case in cases] == IDS
    assert [(case.answer, case.license) for case in cases] == [
        (answer, "CC0-1.0") for answer in ("Migraine", "Asthma", "Scabies")
    ]


def test_corrections_apply_as_they_did(tmp_path):
    manifest, (keyed, rewritten) = convert_ward(tmp_path / "out", corrections=STORED / "corrections.yaml")
    assert (
        manifest.corrections.model_validate_json((STORED / "corrections_use.json").read_text()) == manifest.corrections
    )
    assert (keyed.answer_key, keyed.answer_origin) == ("B", "correction")
    assert rewritten.initial_presentation == "A 19-year-old man presents with wheezing."
    assert rewritten.facts[-1].text == "He keeps two cats."


def test_suggested_corrections_drop_their_case(tmp_path):
    corrections = CaseSettings(corrections=STORED / "consultations" / "suggested-corrections.yaml")
    summary = build_dataset("medqa", to="interactive", sample=True, limit=2, out=tmp_path, case_settings=corrections)
    assert list(summary.manifest.corrections.cases) == [case.id for case in read_cases(FOLDER)]
    assert (summary.counts.kept, summary.counts.rejected) == (1, 1)


def test_a_cached_reply_is_found_without_a_request(tmp_path):
    cache = shutil.copytree(STORED / "replies", tmp_path / "replies")
    endpoint = EndpointSettings(base_url="http://127.0.0.1:9/v1", cache_dir=cache, max_requests=0, temperature=0)
    with ChatClient(endpoint) as client:
        reply = client.complete(Request("tiny", [{"role": "user", "content": "Does the rash itch at night?"}]))
    assert (reply.text, client.usage.cached_prompt_tokens) == ("It keeps her awake.", 100)


def test_transcripts_are_resumed_and_scored_as_they_were(tmp_path):
    out = shutil.copytree(STORED / "consultations", tmp_path / "played")
    before = json.loads((STORED / "scores.json").read_text())
    summary = run_consultations(
        FOLDER, doctor=lambda _: pytest.fail("played again"), doctor_name="stored", setting=list(before), out=out
    )
    assert summary.resumed == sum(scores["consultations"] for scores in before.values())
    for setting, scores in before.items():
        now = summary.scores[setting]
        assert scores["outcomes"].items() <= now.outcomes.items()
        assert scores["metrics"].keys() <= now.metrics.keys()
        assert scores["metrics"]["accuracy"]["value"] == now.metrics["accuracy"].value


def test_a_run_of_the_first_patient_is_not_taken_for_todays(tmp_path):
    out = shutil.copytree(STORED / "consultations", tmp_path / "played")
    options = {"doctor": lambda _: "A", "doctor_name": "stored", "setting": "interactive", "out": out}
    whole = run_consultations(FOLDER, **options)
    assert whole.scores["interactive"].conditions.patient_version is None
    assert "Different patients" not in " ".join(whole.warnings)
    (old,) = TranscriptFile(out / "interactive.jsonl").values()
    new = replace(old, conditions=replace(old.conditions, patient_version=PATIENT_VERSION))
    cards = list(map(scorecard, [old, old, new]))
    assert "2 by the first release's patient and 1 by patient version" in " ".join(warnings_about(cards))
    again = run_consultations(FOLDER, **options, overwrite=True)
    assert again.scores["interactive"].conditions.patient_version == PATIENT_VERSION


def test_the_history_of_releases_reads(tmp_path):
    release = shutil.copytree(FOLDER, tmp_path / "release")
    shutil.copy(STORED / "releases.json", release)
    first, second = read_releases(release)
    assert (first.version, first.published, second.changes) == ("1.0.0", date(2026, 3, 2), ("1 case was added.",))
    other = build_dataset("medqa", to="interactive", sample=True, limit=1, out=tmp_path / "other").out
    assert diff_datasets(release, other).next_version == "2.0.0"
