"""Whole conversions with --llm and --judge."""

import json
from dataclasses import replace

import pytest

from convert import CaseSettings, ConvertError, RunSettings, build_dataset
from convert.dataset.folder import read_cases
from tests.model_server import ModelServer, error
from tests.reviewers import Reviewer, revision

KEY = "sk-not-a-real-key-0123456789"


@pytest.fixture
def obliging():
    """Finds one better label in each case, and passes everything."""

    def script(call):
        if call.task not in ("Revision", "Repair"):
            return reviewer(call)
        return revision(call, {1: [{"text": "He tolerates milk.", "section": "allergies"}]})

    with Reviewer() as reviewer:
        yield script


@pytest.fixture
def convert(tmp_path):
    def run(server, rows=3, **options):
        record = "man presents with a cough. He tolerates milk. What is the diagnosis?"
        lines = [json.dumps({"vignette": f"A {30 + n}-year-old {record}", "answer": "Asthma"}) for n in range(rows)]
        (tmp_path / "cases.jsonl").write_text("\n".join(lines))
        return build_dataset(
            tmp_path / "cases.jsonl",
            to="interactive",
            out=tmp_path / "out",
            case_settings=CaseSettings(llm="splitter", judge="judge") if server else None,
            endpoint=server.endpoint(tmp_path / "cache", concurrency=1) if server else None,
            **options,
        )

    return run


def test_each_case_costs_one_request_a_stage_and_only_once(convert, obliging, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ModelServer(obliging) as server:
        estimate = convert(server, run=RunSettings(dry_run=True))
        assert (estimate.usage.requests, estimate.manifest.flags.get("judge_unchecked"), server.calls) == (12, None, [])
        first = convert(server)
        assert (first.usage.requests, first.problems, first.manifest.llm.improved) == (12, (), 3)
        assert convert(server).usage.requests == 0
        grown = convert(server, rows=4).usage
    assert (grown.requests, grown.cached_requests, grown.prompt_tokens, grown.cached_prompt_tokens) == (
        4,
        12,
        400,
        1200,
    )
    for case in read_cases(tmp_path / "out"):
        assert (case.facts[-1].section, case.facts[-1].method) == ("allergies", "llm")
        assert case.quality.judge == "passed"
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_a_useless_model_gives_the_rule_result_and_fails(convert, tmp_path):
    with ModelServer(lambda call: "I love pigeons.") as server:
        convert(None)
        by_rule = list(read_cases(tmp_path / "out"))
        summary = convert(server)
    manifest = summary.manifest
    assert manifest.llm.refusals == {"unreadable_reply": 6}
    assert "splitter contributed nothing" in summary.problems[0]
    assert (manifest.llm.sentences, manifest.llm.fallbacks, manifest.judge.unchecked) == (6, 6, 3)
    for ruled, case in zip(by_rule, read_cases(tmp_path / "out"), strict=True):
        assert replace(case, quality=ruled.quality) == ruled.flagged("judge_unchecked")


def test_a_run_that_ran_out_of_quota_goes_on_where_it_stopped(convert, obliging, tmp_path):
    with ModelServer(
        lambda call: error(429, code="insufficient_quota") if call.number == 4 else obliging(call)
    ) as server:
        with pytest.raises(ConvertError, match="quota"):
            convert(server)
        assert not (tmp_path / "out").exists()
        assert convert(server).usage.requests == 8
