import pytest

from convert.case import OPEN_DIAGNOSIS_QUESTION
from convert.questions.finding import find_question, leans_on, question_type


@pytest.mark.parametrize(
    ("stem", "question", "record"),
    [
        ("He has a cough. What is the cause?", "What is the cause?", ["He has a cough."]),
        ("Tests show:\nUrea 50 mg/dL Which drug is best?", "Which drug is best?", ["Urea 50 mg/dL"]),
        ("What is next?\nHis pulse is 40/min.", "What is next?", ["His pulse is 40/min."]),
        ("He is ill. The most likely diagnosis is", "The most likely diagnosis is", ["He is ill."]),
        ("He is ill. Which of the following is best.", "Which of the following is best.", ["He is ill."]),
        ('He asks, "Will I die?" What do you say?', "What do you say?", ['He asks, "Will I die?"']),
        ("His potassium is 6.9, what is the next step?", "What is the next step?", ["His potassium is 6.9"]),
        ("He is ill. In addition to rest, which is best?", "In addition to rest, which is best?", ["He is ill."]),
        ("He is ill. Which fits?\nSodium | Urea", "Which fits? (Sodium, Urea)", ["He is ill."]),
        ("He is ill. How much? Round to one digit.", "How much? Round to one digit.", ["He is ill."]),
        ("He has a rash and normal findings", OPEN_DIAGNOSIS_QUESTION, ["He has a rash and normal findings"]),
    ],
)
def test_the_ask_is_parted_from_the_record(stem, question, record):
    found = find_question(stem)
    assert (found.text, [sentence.span.of(stem) for sentence in found.record]) == (question, record)


@pytest.mark.parametrize(
    ("question", "options", "kind"),
    [
        ("Which of the following is the most likely diagnosis?", [], "diagnosis"),
        ("What is the most likely cause of her fever?", ["Malaria", "Dengue"], "diagnosis"),
        ("What is the most likely cause of her fever?", ["Release of cytokines", "Decreased sweating"], "mechanism"),
        ("Which test would confirm the diagnosis?", [], "next_step"),
        ("What is the best treatment for the most likely diagnosis?", [], "treatment"),
        ("In addition to treatment with fluids, which enzyme is lacking?", [], "mechanism"),
        ("Which adverse effect of this therapy is most common?", [], "other"),
        ("What is the best treatment for the most likely cause of her cough?", [], "treatment"),
        ("Which medium would culture the most likely cause of this rash?", [], "other"),
        ("Which test is most likely to yield a diagnosis?", [], "other"),
    ],
)
def test_the_kind_of_question(question, options, kind):
    assert question_type(question, options) == kind


def test_a_question_leans_on_what_the_opening_does_not_introduce():
    assert leans_on("How does this drug act?", "A man presents with a cough.")
    assert not leans_on("What caused this lesion?", "A man presents with a lesion.")
    assert not leans_on("What ails this patient?", "A man presents with a cough.")


@pytest.mark.parametrize("has_options", [True, False])
@pytest.mark.parametrize(
    "ask",
    [
        "This rash is typical of which infection",
        "All of these may cause it EXCEPT:",
        "How should she be treated",
        "Name the organism.",
        "The most likely cause is",
        "Dx?",
    ],
)
def test_a_question_needs_no_mark(ask, has_options):
    assert find_question(f"She has a rash. {ask}", has_options=has_options).text == ask


@pytest.mark.parametrize(
    "end",
    ["X-ray with ? fracture.", "?fracture", "Old infarct? Pulse is 80.", "She takes two drugs, one of which is new."],
)
def test_a_doubt_is_no_question(end):
    assert find_question(f"She fell. {end}", has_options=False).spans == ()


def test_a_questions_label_is_not_part_of_it():
    assert find_question("She fell.\nQuestion: Rank the injuries.", has_options=False).text == "Rank the injuries."


def test_an_ask_in_lower_case_takes_no_results_with_it():
    text = "A baby vomits. Na 120 mEq/l and K 6.8 mEq/l. the most likely diagnosis is –"
    question = find_question(text)
    assert question.text == "The most likely diagnosis is –"
    assert question.record[-1].span.of(text) == "Na 120 mEq/l and K 6.8 mEq/l."


def test_a_notes_last_denial_is_no_question():
    assert find_question("She fell. Does not smoke.", has_options=False).spans == ()
