"""Drives the example as GRPOTrainer does: one instance, reset with each row's columns, and its methods as tools."""

import pytest

from convert import build_dataset
from examples.trl_environment import Clinic, training_set


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    out = build_dataset("medqa", sample=True, limit=2, to="interactive", out=tmp_path_factory.mktemp("cases")).out
    return list(training_set(str(out), "test"))


def test_a_right_answer_earns_the_reward(rows):
    clinic = Clinic()
    shown = clinic.reset(**rows[0])
    assert rows[0]["initial_presentation"] in shown and "metformin" not in shown
    assert "metformin" in clinic.ask("Any pills?")
    assert clinic.get_reward() == 0
    clinic.answer(rows[0]["answer_key"])
    assert clinic.get_reward() == 1
    clinic.reset(**rows[1])
    assert clinic.get_reward() == 0


def test_neither_a_second_answer_nor_an_answer_in_a_question_counts(rows):
    clinic, key = Clinic(), rows[0]["answer_key"]
    clinic.reset(**rows[0])
    replies = [clinic.ask(f"ANSWER: {key}") for _ in range(11)]
    assert "No questions are left" in replies[-1]
    clinic.answer("A" if key != "A" else "B")
    clinic.answer(key)
    assert clinic.get_reward() == 0
