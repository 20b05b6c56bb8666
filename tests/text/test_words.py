"""The quick ways to read words agree with the thorough ones."""

from hypothesis import given, settings
from hypothesis import strategies as st

from convert.text.spelling import spell
from convert.text.words import may_have_words, plain_words, read_words, written_words
from convert.verification.words import read_terms, term_offsets

PIECES = (
    " ",
    " ",
    "\n",
    "-",
    ". ",
    "'s",
    "non",
    "extra",
    "embryonic",
    "Hodgkin",
    "type",
    "IIb",
    "two",
    "2.5",
    "é",
    "β",
)
TEXTS = st.lists(st.sampled_from([*PIECES, "blood pressure", "\xa0"]) | st.text(max_size=2), max_size=15).map("".join)


@settings(max_examples=300)
@given(TEXTS)
def test_any_text(text):
    assert plain_words(text) == [spell(word) for word in written_words(text)]
    assert may_have_words(text, [word.spelling for word in read_words(text)])
    assert len(read_terms(text)) == len(term_offsets(text))


def test_a_missing_word_is_ruled_out():
    assert not may_have_words("She has type 2 diabetes insipidus.", ["type", "2", "diabete", "mellitus"])
