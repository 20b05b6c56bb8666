import pytest

from convert.case import Demographics
from convert.layout.sentences import find_sentences
from convert.splitting.record import split_into_facts
from scripts import check_guards

EXAMPLES = check_guards.read_examples(check_guards.REPORT_SPLITS)


def cautiously(sentence):
    return [fact.text for fact in split_into_facts(sentence, find_sentences(sentence), Demographics(), cautious=True)]


@pytest.mark.parametrize(
    "sentence",
    [
        "Echocardiography revealed abnormal motion and increased thickness of the septum.",
        "Testing revealed sensitivity to touch and pressure.",
        "MRI showed swelling of the nerves, with abnormal signals and thick meninges.",
        "She had a biopsy which was inconclusive and treated with an injection.",
        "CT showed ground-glass-like and nodular opacities.",
        "He described the pain as dull and aggravated during meals.",
        "No other changes were detected, including TERT, EGFR, and PTEN.",
    ],
)
def test_items_that_may_share_words_stay_together(sentence):
    assert cautiously(sentence) == [sentence]


@pytest.mark.parametrize(
    ("sentence", "count"),
    [
        ("She denied fever, chills, or cough.", 3),
        ("CT showed ascites and splenomegaly.", 2),
        ("Blood tests showed a sodium of 120 mmol/L and a potassium of 6 mmol/L.", 2),
        ("The abdomen was soft, and the lungs were clear.", 2),
        ("He was febrile and had a rash on his arms.", 2),
    ],
)
def test_plain_cuts_are_still_made(sentence, count):
    assert len(cautiously(sentence)) == count


@pytest.mark.parametrize("sentence", EXAMPLES)
def test_an_example_gives_the_facts_below_it(sentence):
    assert cautiously(sentence) == (EXAMPLES[sentence] or [sentence])
