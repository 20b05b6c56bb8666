from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from convert import ConvertError, grade_answer


def examples():
    for line in Path(__file__).with_name("answers.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            allowed = line.strip("[]").split()
        elif line and not line.startswith("#"):
            yield pytest.param(*line.split(" <> "), allowed, id=line)


@pytest.mark.parametrize(("key", "answer", "allowed"), list(examples()))
def test_examples(key, answer, allowed):
    assert grade_answer(key, answer) in allowed


def test_an_accepted_answer_counts_as_the_key_does():
    assert grade_answer("Bronchiolitis", "Viral pneumonia") == "wrong"
    assert grade_answer("Bronchiolitis", "Acute viral pneumonia", accepted=["Viral pneumonia"]) == "correct"


@pytest.mark.parametrize(
    "ranked",
    [
        ["Asthma", "Gout", "Scabies"],
        "1. Asthma\n2. **Gout**\n3. Scabies",
        "1) Asthma 2) Gout 3) Scabies",
        "Asthma; gout",
        "Asthma, gout, scabies",
        "Differential diagnosis:\n- Asthma\n- Gout",
    ],
)
def test_a_ranked_differential_counts_down_to_k(ranked):
    assert [grade_answer("Gout", ranked, top_k=k) for k in (1, 2, 5)] == ["wrong", "correct", "correct"]


def test_guesses_cannot_share_a_rank():
    assert grade_answer("Gout", ["Asthma or gout", "Scabies"], top_k=2) == "wrong"


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((None, "Gout"), {}, "The key"),
        (("Gout", None), {}, "Give a string"),
        (("Gout", ["Gout", "Asthma"]), {}, "top_k"),
        (("Gout", "Gout"), {"top_k": 0}, "1 or more"),
    ],
)
def test_wrong_calls(arguments, options, message):
    with pytest.raises(ConvertError, match=message):
        grade_answer(*arguments, **options)


PIECES = st.lists(st.sampled_from([*"()[],;/-.:\n", "not", "or", "of", "with", "due to", "A", "2", "acute", "asthma"]))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(PIECES, PIECES)
def test_no_text_without_the_key_is_right(key_pieces, pieces):
    assert grade_answer(" ".join(["Gout", *key_pieces]), " ".join(pieces)) != "correct"
