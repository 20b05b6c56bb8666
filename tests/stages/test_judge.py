import json
from dataclasses import replace

import pytest

from convert.case import Case, Fact, Span
from convert.llm import dispatcher
from convert.stages.judge import JudgeCase
from tests.model_server import completion, error, serving
from tests.reviewers import Reviewer, blanket

VIGNETTE = "A boy has a cough and a rash. He keeps pigeons. What is the cause?"
# As read back from a folder: facts and question spans, but no sentences.
CASE = Case(
    id="toy-1",
    source="toy",
    source_id="1",
    vignette=VIGNETTE,
    question="What is the cause?",
    question_spans=(Span(48, 66),),
    answer="Psittacosis",
    initial_presentation="A boy has a cough.",
    facts=(
        Fact(10, "A boy has a cough.", (Span(0, 17),)),
        Fact(11, "A boy has a rash.", (Span(0, 9), Span(22, 29))),
        Fact(12, "He keeps pigeons.", (Span(30, 47),)),
    ),
    flags=("missing_figure",),
)


@pytest.fixture
def judge(tmp_path, monkeypatch):
    monkeypatch.setattr(dispatcher, "FIRST_BACKOFF_SECONDS", 0.001)

    def run(objections=None, case=CASE, edit=lambda reply, call: reply, **whole):
        with (
            Reviewer(objections, **whole) as reviewer,
            serving(lambda call: edit(reviewer(call), call), tmp_path) as (server, client),
        ):
            return JudgeCase(client, "tiny")(case), server.calls

    return run


REPORT = replace(CASE, facts=(*CASE.facts[:2], replace(CASE.facts[2], visibility="withheld")))


def test_one_request_holds_the_record_the_facts_and_what_is_withheld(judge):
    case, (call,) = judge(case=REPORT)
    assert [sentence["text"] for sentence in call.data["source"]] == [VIGNETTE[:29], "He keeps pigeons."]
    shown = {one["text"]: (one["from"], one.get("withheld")) for one in call.data["facts"]}
    assert [shown[fact.text] for fact in CASE.facts] == [(0, None), (0, None), (1, True)]
    assert (call.data["openings"][0]["text"], call.data["answer"]) == ("A boy has a cough.", "Psittacosis")
    assert (case.quality.judge, case.flags, case.facts) == ("passed", CASE.flags, REPORT.facts)


@pytest.mark.parametrize(
    ("fact", "verdict", "field", "flag"),
    [
        (1, "untrue", "judge_unsupported_facts", "judge_unsupported_fact"),
        (1, "unclear", "judge_unclear_facts", "judge_unclear_fact"),
        (1, "leaks", "judge_leaking_facts", "judge_leak"),
        (2, "hidden", "judge_hidden_facts", "judge_hidden_evidence"),
    ],
)
def test_a_grave_fault_in_a_fact_fails_the_case(judge, fact, verdict, field, flag):
    case, _ = judge({CASE.facts[fact].text: verdict}, REPORT)
    assert (case.quality.judge, case.flags) == ("failed", (flag, "missing_figure"))
    assert getattr(case.quality, field) == (10 + fact,)


@pytest.mark.parametrize(("verdict", "flag"), [("leaks", "judge_opening_leak"), ("unclear", "judge_bad_opening")])
def test_so_does_one_in_the_opening(judge, verdict, flag):
    case, _ = judge({"A boy.": verdict}, replace(CASE, initial_presentation="A boy."))
    assert (case.quality.judge, case.flags) == ("failed", (flag, "missing_figure"))


def test_a_weak_fact_or_opening_passes(judge):
    case, _ = judge({"A boy has a rash.": "weak", "A boy.": "weak"}, replace(CASE, initial_presentation="A boy."))
    assert (case.quality.judge, case.flags) == ("passed", CASE.flags)


def test_a_lost_finding_or_an_answer_out_of_reach_fails(judge):
    case, _ = judge(uncovered=[1], reachable=False)
    assert case.flags == ("judge_uncovered_text", "judge_unreachable", "missing_figure")
    assert [span.of(VIGNETTE) for span in case.quality.judge_uncovered] == ["He keeps pigeons."]


@pytest.mark.parametrize(
    "edit",
    [
        lambda reply, call: error(500),
        lambda reply, call: completion(None, refusal="No."),
        lambda reply, call: completion(json.dumps(reply)[:-8], finish_reason="length"),
        lambda reply, call: "All good!",
        lambda reply, call: {},
        lambda reply, call: reply | {"verdicts": reply["verdicts"][1:]},
        lambda reply, call: reply | {"verdicts": [*reply["verdicts"], {"id": 99, "verdict": "sound"}]},
        lambda reply, call: reply | {"uncovered": None},
        lambda reply, call: reply | {"reachable": "perhaps"},
        lambda reply, call: blanket("sound")(call),
        lambda reply, call: blanket("untrue")(call),
    ],
)
def test_anything_short_of_a_full_verdict_that_finds_the_planted_faults_is_unchecked(judge, edit):
    case, _ = judge(edit=edit)
    assert (case.quality.judge, case.flags) == ("unchecked", ("judge_unchecked", "missing_figure"))
    assert case.quality.judge_unsupported_facts is None


def test_a_verdict_is_read_past_thinking_and_fences(judge):
    case, _ = judge(
        edit=lambda reply, _: f"<think>Is {{this}} so?</think>Here:\n```json\n{json.dumps(reply)}\n```\nBye!"
    )
    assert case.quality.judge == "passed"


def test_a_fact_that_is_both_passed_and_failed_fails(judge):
    def twice(reply, call):
        return reply | {"verdicts": reply["verdicts"] + blanket("sound")(call)["verdicts"]}

    assert judge({"He keeps pigeons.": "untrue"}, edit=twice)[0].quality.judge_unsupported_facts == (12,)


def test_nothing_can_leak_without_an_answer(judge):
    case, _ = judge({"A boy has a cough.": "leaks"}, replace(CASE, answer=None), reachable=None)
    assert (case.quality.judge, case.quality.judge_opening_leaks) == ("passed", None)


def test_an_earlier_judge_is_overruled(judge):
    assert judge(case=CASE.flagged("judge_opening_leak"))[0].flags == ("missing_figure",)
