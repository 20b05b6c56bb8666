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
        ("He does not recall the accident.", "the accident"),
        ("She was recently diagnosed.", "diagnosed"),
        ("She drinks tea instead.", "instead"),
        ("The operation (appendectomy) went well.", None),
        ("She was recently diagnosed with gout.", None),
        ("The rash itches, and it keeps her awake.", None),
        ("It is hard for him to dress.", None),
        ("He fell this morning.", None),
        ("She has a rash. It keeps her awake.", None),
    ],
)
def test_words_that_point_outside_a_fact_are_named(text, words):
    assert dangling_words(*facts(text)) == words


def test_what_the_opening_tells_needs_no_name():
    assert dangling_words(*facts("He does not recall the accident."), "A man is seen after a collision.") is None


def test_a_pronoun_of_the_other_sex_needs_a_name():
    unnamed, named = facts("He often dreams about her.", "He misses his wife and dreams about her.")
    assert (dangling_words(unnamed, sex="male"), dangling_words(named, sex="male")) == ("her", None)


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
