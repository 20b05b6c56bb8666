import subprocess
import sys

import pytest

from convert import split_facts
from scripts import check_guards

EXAMPLES = check_guards.read_examples(check_guards.SPLITS)


def facts(text):
    return [fact.text for fact in split_facts(text)]


@pytest.mark.parametrize("text", EXAMPLES)
def test_an_example_gives_the_facts_below_it(text):
    assert facts(text) == (EXAMPLES[text] or [text])


def test_every_guard_is_pinned_by_an_example():
    result = subprocess.run([sys.executable, check_guards.__file__], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_filler_that_points_at_another_sentence_is_left_out():
    assert facts("Additionally, she has a limp.") == ["She has a limp."]


def test_spans_point_at_the_words_of_each_fact():
    text = "He has no fever or cough."
    assert [[span.of(text) for span in fact.spans] for fact in split_facts(text)] == [
        ["He has no fever"],
        ["He has no", "cough"],
    ]


def test_a_study_is_not_said_to_be_the_size_of_its_finding():
    assert facts("A man has a cough.\nCXR: 3 cm cavity\nSodium: 130 mEq/L")[-2] == "CXR: 3 cm cavity."
