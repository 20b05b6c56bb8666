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
        ["The strain was type 4.", "rtPCR was negative."],
        ["1. He has a limp."],
        ["The lesion is Avg. 90 HU.", "His score was: 2.", "He slept."],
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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He had a scan (see below)Then he slept.", ["He had a scan (see below)", "Then he slept."]),
        ("TreatmentThe boy took cyclosporinA daily.", ["Treatment", "The boy took cyclosporinA daily."]),
        ("Signs: 1. He limps; 2. He is pale; 3. He coughs.", ["Signs: 1. He limps", "He is pale", "He coughs."]),
    ],
)
def test_a_sentence_may_end_with_no_full_stop(text, expected):
    assert [sentence.span.of(text) for sentence in find_sentences(text)] == expected


def test_a_sentence_knows_its_section_and_its_lead_in():
    text = "ROS:\nShe denies:\n- cough"
    (sentence,) = find_sentences(text)
    assert [span.of(text) for span in sentence.spans] == ["ROS:", "She denies:", "cough"]
    assert (sentence.section_heading, sentence.lead_in) == sentence.headings
