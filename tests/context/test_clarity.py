import pytest

from convert.case import Fact
from convert.context.clarity import dangling_words, rival_values


def facts(*texts):
    return [Fact(number, text, ()) for number, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It keeps her awake.", "It"),
        ("Despite these measures, he is still in shock.", "these measures"),
        ("She lost 4 kg during this period.", "this period"),
        ("The rash itches, and it keeps her awake.", None),
        ("It is hard for him to dress.", None),
        ("He fell this morning.", None),
        ("She has a rash. It keeps her awake.", None),
    ],
)
def test_words_that_point_outside_a_fact_are_named(text, words):
    assert dangling_words(*facts(text)) == words


@pytest.mark.parametrize(
    ("other", "count"),
    [
        ("His pulse is 120/min.", 1),
        ("An hour later, his pulse is 120/min.", 0),
        ("His pulse is 80/min.", 0),
        ("His pulse was 60/min.", 0),
        ("His respirations are 20/min.", 0),
    ],
)
def test_two_values_are_rivals_unless_a_word_tells_them_apart(other, count):
    assert len(list(rival_values(facts("His pulse is 80/min.", other)))) == count
