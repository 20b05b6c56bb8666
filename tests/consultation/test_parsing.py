import pytest

from convert.consultation.doctor import parsing

OPTIONS = {"A": "Hepatitis", "B": "Autoimmune hepatitis", "C": "Vitamin A excess", "D": "E. coli", "E": "Gout"}


@pytest.mark.parametrize(
    ("reply", "key"),
    [
        ("B", "B"),
        ("(c).", "C"),
        ("**Answer:** D\nConfidence: 0.9", "D"),
        ("ANSWER: B, confidence 0.8", "B"),
        ("REASONING: A is tempting.\nANSWER: C. Vitamin A excess", "C"),
        ("<think>ANSWER: A</think>The answer is (E).", "E"),
        ("The correct answer is B because of the antibodies.", "B"),
        ("B. Autoimmune hepatitis\nThe antibodies settle it.", "B"),
        ("The most likely diagnosis is:\n\nE. Gout", "E"),
        ("Most probably autoimmune hepatitis", "B"),
        ("Vitamin A excess", "C"),
        ("E. coli", "D"),
        ("A patient like this needs more tests.", None),
        ("ANSWER: A or B", None),
        ("ANSWER: A, C", None),
        ("ANSWER: A. Gout", None),
        ("ANSWER: F", None),
        ("It is not gout.", None),
        ("Could it be gout?", None),
        ("A. Hepatitis\nB. Autoimmune hepatitis", None),
        ("ANSWER: <the letter of one option>", None),
        ("<think>The answer is A", None),
        ("", None),
    ],
)
def test_reads_the_option_or_nothing(reply, key):
    assert parsing.read_answer(reply, OPTIONS) == key


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("REASONING: The toe.\nANSWER: Gout\nCONFIDENCE: 0.7", "Gout"),
        ("The diagnosis is gout.", "gout"),
        ("ANSWER: The diagnosis is E. coli sepsis. It often follows cystitis.", "E. coli sepsis"),
        ("To settle this I would first take a history, then examine the toe, and then think it over.", None),
        ("I cannot tell.", None),
        ("Does it hurt?", None),
        ("Many things.\nSo many.", None),
    ],
)
def test_reads_an_open_answer(reply, answer):
    assert parsing.read_answer(reply, {}) == answer


@pytest.mark.parametrize(
    ("reply", "confidence"),
    [
        ("CONFIDENCE: 0.8", 0.8),
        ("Confidence: 80%", 0.8),
        ("confidence: 8/10", 0.8),
        ("0", 0.0),
        ("CONFIDENCE: 4", None),
        ("CONFIDENCE: 180", None),
        ("CONFIDENCE: 1/0", None),
        ("She is 58.", None),
    ],
)
def test_reads_a_confidence(reply, confidence):
    assert parsing.read_confidence(reply) == confidence


@pytest.mark.parametrize(("reply", "rating"), [("RATING: 4/5", 4), ("2", 2), ("RATING: 3 or 4", None), ("45", None)])
def test_reads_a_rating(reply, rating):
    assert parsing.read_rating(reply) == rating


def test_an_order_that_is_also_an_option_is_no_answer():
    assert not parsing.is_answer("Chest x-ray", {"A": "Chest x-ray", "B": "CT"})
    assert parsing.is_answer("answer: Chest x-ray", {"A": "Chest x-ray", "B": "CT"})


def test_reads_a_list_of_tests():
    reply = "REASONING: Sepsis, perhaps.\nTESTS:\n1. CBC, and lactate\n- CT (chest, abdomen); cbc\n12-lead ECG"
    assert parsing.read_tests(reply) == ["cbc", "lactate", "CT (chest, abdomen)", "12-lead ECG"]
    assert parsing.read_tests("TESTS: None.") == []


@pytest.mark.parametrize(
    ("reply", "request_"),
    [
        ("QUESTION: Any fever?", "Any fever?"),
        ("Order a chest x-ray.", "Order a chest x-ray."),
        ("REASONING: A lipase would help.\nPlease check the serum lipase.", "Please check the serum lipase."),
        ("ORDER: serum lipase", "serum lipase"),
        ("Tell me about your diet.", "Tell me about your diet."),
        ("REASONING: We should order a CT.", None),
        ("A hard case, this.", None),
    ],
)
def test_reads_a_question_or_an_order_with_or_without_its_label(reply, request_):
    assert parsing.read_question(reply) == request_


@pytest.mark.parametrize(
    "reply",
    [
        "ANSWER: Gout\nDIFFERENTIAL: Cellulitis; Diabetes, type 2\nCONFIDENCE: 0.5",
        "ANSWER: Gout\nDifferential diagnosis:\n1. Cellulitis\n2. Diabetes, type 2\n\nI hope this helps.",
        "answer: Gout. Differential: Cellulitis; Diabetes, type 2",
    ],
)
def test_reads_a_differential_beside_the_answer(reply):
    assert parsing.read_answer(reply, {}) == "Gout"
    assert parsing.read_differential(reply) == ("Cellulitis", "Diabetes, type 2")
