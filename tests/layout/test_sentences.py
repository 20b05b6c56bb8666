import pytest

from convert.layout.sentences import find_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Cultures grow E. coli.", "Dr. Rao sees him."],
        ["It is approx. 3 cm wide.", "Lactate is 2.1 mmol/L.", "Liver tests are normal."],
        ["He has hepatitis B.", "He is well."],
        ['She says, "It hurts. Help me."', "She is pale."],
        ["The test (see Fig. 2. It is old) is normal.", "pH is 7.4."],
        ["1. He has a limp."],
    ],
)
def test_a_full_stop_ends_a_sentence_only_where_it_should(sentences):
    text = " ".join(sentences)
    assert [sentence.span.of(text) for sentence in find_sentences(text)] == sentences


def test_glued_sentences_are_parted():
    text = "The mass was 4 cm.In the liver there was a cyst."
    assert [sentence.span.of(text) for sentence in find_sentences(text)] == [
        "The mass was 4 cm.",
        "In the liver there was a cyst.",
    ]


def test_a_sentence_knows_its_section_and_its_lead_in():
    text = "ROS:\nShe denies:\n- cough"
    (sentence,) = find_sentences(text)
    assert [span.of(text) for span in sentence.spans] == ["ROS:", "She denies:", "cough"]
    assert (sentence.section_heading, sentence.lead_in) == sentence.headings
