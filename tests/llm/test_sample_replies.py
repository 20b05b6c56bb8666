"""Replies to the sample's prompts, written by a model: one set with care, and one with the slips of a weak model."""

import json
from pathlib import Path

import pytest

from convert import CaseSettings, audit_dataset, build_dataset
from convert.dataset.folder import read_cases
from tests.model_server import ModelServer
from tests.reviewers import Reviewer, blanket, revision

# The careless facts and labels that pass the checks, and what a reviewer says of them.
OBJECTIONS = {
    "He drinks wine on weekends for 30 years.": "untrue",
    "She reports blurred vision under her right ribs.": "untrue",
    "Her jaw aches in the morning.": "untrue",
    "They are weak.": "unclear",
    ("His father had a heart attack at the age of 54.", "past_history"): "mislabelled",
}


def replies(name):
    return json.loads((Path(__file__).parent / "replies" / f"{name}.json").read_text())


@pytest.fixture
def convert(tmp_path):
    def run(recorded, review):
        def script(call):
            if call.task == "Rulings":
                return review(call)
            first = call.data["sentences"][0]["text"]
            sentences = next((reply for start, reply in recorded.items() if first.startswith(start)), [])
            return revision(call, {one["id"]: one["facts"] for one in sentences})

        with ModelServer(script) as server:
            options = {"case_settings": CaseSettings(llm="reader"), "endpoint": server.endpoint(tmp_path / "cache")}
            return build_dataset("medqa", sample=True, to="interactive", out=tmp_path / "out", **options)

    return run


def test_every_capable_fact_is_taken_and_passes_the_audit(convert, tmp_path):
    recorded = replies("capable")
    with Reviewer() as reviewer:
        summary = convert(recorded, reviewer)
    assert (summary.problems, summary.manifest.llm.refusals) == ((), {})
    assert summary.usage.requests <= 2 * summary.counts.kept + len(recorded)
    written = {fact["text"] for sentences in recorded.values() for one in sentences for fact in one["facts"]}
    assert written <= {fact.text for case in read_cases(tmp_path / "out") for fact in case.facts}
    assert (summary.manifest.quality.grounding, audit_dataset(tmp_path / "out").errors) == (1.0, 0)


@pytest.mark.parametrize("reads", [True, False])
def test_no_careless_fact_gets_in_whether_the_reviewer_reads_or_not(convert, tmp_path, reads):
    with Reviewer(OBJECTIONS) as reviewer:
        summary = convert(replies("careless"), reviewer if reads else blanket("sound"))
    assert [fact.text for case in read_cases(tmp_path / "out") for fact in case.facts if fact.method == "llm"] == []
    assert "contributed nothing" in summary.problems[0]
