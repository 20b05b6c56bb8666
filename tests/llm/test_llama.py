"""Both stages against llama.cpp with SmolLM2-135M-Instruct, whose poor answers exercise the fall-back."""

import json
from dataclasses import replace

import pytest

from convert import CaseSettings, EndpointSettings, build_dataset
from convert.dataset.folder import read_cases
from convert.llm.client import ChatClient, Request
from tests.model_server import LLAMA_URL

pytestmark = pytest.mark.llama

VIGNETTES = [
    "A 30-year-old woman presents with a cough. She has no fever or rash. What is the most likely diagnosis?",
    "A 71-year-old man presents with knee pain. His pulse is 64/min. What is the most likely diagnosis?",
]


@pytest.fixture
def endpoint(tmp_path):
    return EndpointSettings(
        base_url=LLAMA_URL, cache_dir=tmp_path / "cache", concurrency=2, temperature=0, max_tokens=200
    )


def test_the_converted_model_talks_sense(endpoint):
    with ChatClient(replace(endpoint, max_tokens=12)) as client:
        reply = client.complete(Request("smollm2", [{"role": "user", "content": "What is the capital of France?"}]))
    assert "Paris" in reply.text
    assert reply.prompt_tokens > 0


def test_a_prompt_beyond_the_context_fails_alone(endpoint):
    with ChatClient(endpoint) as client:
        reply = client.complete(Request("smollm2", [{"role": "user", "content": "cough " * 9000}]))
    assert (reply.text, client.usage.requests) == (None, 1)
    assert "context" in reply.failure


def test_a_tiny_model_loses_and_invents_nothing(endpoint, tmp_path):
    source = tmp_path / "cases.jsonl"
    source.write_text("".join(json.dumps({"vignette": text, "answer": "Gout"}) + "\n" for text in VIGNETTES))
    options = {"to": "interactive", "case_settings": CaseSettings(llm="smollm2", judge="smollm2"), "endpoint": endpoint}
    build_dataset(source, to="interactive", out=tmp_path / "rules")
    first = build_dataset(source, out=tmp_path / "model", **options)
    again = build_dataset(source, out=tmp_path / "again", **options)

    assert (first.counts.kept, first.usage.failed) == (2, 0)
    assert 4 <= first.usage.requests <= 8
    assert (again.usage.requests, again.usage.cached_completion_tokens) == (0, first.usage.completion_tokens)
    assert list(read_cases(tmp_path / "again")) == list(read_cases(tmp_path / "model"))
    for ruled, case in zip(read_cases(tmp_path / "rules"), read_cases(tmp_path / "model"), strict=True):
        assert (case.quality.coverage, case.quality.grounding, case.quality.llm_sentences) == (1.0, 1.0, 2)
        assert case.facts == ruled.facts
        assert case.initial_presentation == ruled.initial_presentation
        assert (case.quality.judge == "unchecked") == ("judge_unchecked" in case.flags)
