"""Needs the `inspect` extra. scripts/check_install.sh runs it on the wheel, so it imports nothing from tests/."""

import json

import pytest

from convert import build_dataset, compare_runs

inspect_ai = pytest.importorskip("inspect_ai")

CASES = """vignette,answer
A 50-year-old man presents with a painful toe. He takes hydrochlorothiazide. His serum uric acid is 11 mg/dL.,Gout
A 30-year-old woman presents with jaundice. She has fatigue. Her serum ALT is 900 U/L.,Autoimmune hepatitis
A 9-year-old boy presents with wheezing. He has eczema. He has no fever.,Asthma
"""


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    monkeypatch.chdir(tmp_path)
    (tmp_path / "ward.csv").write_text(CASES)
    build_dataset("ward.csv", to=["interactive", "gradient"], out="ward")

    def run(replies, task_args=None, **options):
        outputs = [ModelOutput.from_content("mockllm/model", reply) for reply in replies]
        # Without its usage, the mock model would download a tokenizer to count with.
        for output in outputs:
            output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
        model = get_model("mockllm/model", custom_outputs=outputs, memoize=False)
        task_args = {"folder": "ward", **(task_args or {})}
        (log,) = inspect_ai.eval(
            "convert/consult", model, task_args=task_args, max_samples=1, display="none", **options
        )
        assert log.status == "success", log.error
        return log

    return run


def accuracies(log):
    return {score.name: score.metrics["accuracy"].value for score in log.results.scores}


def test_the_model_asks_and_is_graded_between_bounds(evaluate, tmp_path):
    log = evaluate(["QUESTION: Any pills?", "ANSWER: Acute gout", "ANSWER: Hepatitis", "ANSWER: Scabies"])
    assert accuracies(log) == pytest.approx({"correct": 1 / 3, "correct_or_undecided": 2 / 3})
    first = next(sample for sample in log.samples if sample.target == "Gout")
    opening, _, reply, _ = (message.text for message in first.messages)
    assert "painful toe" in opening and "hydrochlorothiazide" not in opening and "Gout" not in opening
    assert "hydrochlorothiazide" in reply

    (tmp_path / "run.jsonl").write_text("".join(json.dumps(each.store["transcript"]) + "\n" for each in log.samples))
    accuracy = compare_runs("run.jsonl", out="comparison").scores[0].estimate
    assert (accuracy.value, accuracy.at_most) == pytest.approx((1 / 3, 2 / 3))


def test_the_answer_is_demanded_at_the_limit(evaluate):
    log = evaluate(["Any fever?", "Any rash?"], {"max_turns": 1}, limit=1)
    assert "Give your best answer now" in log.samples[0].messages[2].text
    assert log.samples[0].scores["correct"].explanation == "unparsable"


def test_a_consultation_that_inspect_stops_has_no_answer(evaluate):
    log = evaluate(["Any fever?"] * 3, limit=1, message_limit=3)
    assert log.samples[0].scores["correct"].value == "N"


def test_each_level_of_a_gradient_is_a_sample(evaluate):
    log = evaluate(["ANSWER: Gout"] * 18, {"setting": "gradient"})
    assert (len(log.samples), accuracies(log)["correct"]) == (18, pytest.approx(1 / 3))
