import pytest

from convert.case import Case, Option, Rejected
from convert.labelling.facts import label_facts
from convert.stages.clean import clean_case
from convert.stages.flags import DropFlagged, flag_case, require_askable_facts
from convert.stages.opening import ChooseOpening
from convert.stages.question import separate_question
from convert.stages.split import split_record


def convert(vignette, answer="Gout", style="minimal"):
    case = Case(id="1", source="s", source_id="0", vignette=vignette, options=(Option("A", answer),), answer=answer)
    for stage in (clean_case, separate_question, split_record, label_facts, ChooseOpening(style), flag_case):
        case = stage(case)
    return case


@pytest.mark.parametrize(
    ("vignette", "opening"),
    [
        (
            "A 70-year-old obese woman with asthma is brought to the clinic by her son because of a cough for 2 days.",
            "A 70-year-old woman presents with a cough for 2 days.",
        ),
        (
            "A 30-year-old man comes in for a routine examination.",
            "A 30-year-old man presents for a routine examination.",
        ),
        (
            "A 14-year-old boy is brought to the clinic by his mother because she is worried about his sleep.",
            "A 14-year-old boy presents because his mother is worried about his sleep.",
        ),
        ("A 9-year-old girl is brought in for a check-up by her aunt.", "A 9-year-old girl presents for a check-up."),
        (
            "One hour after delivery of a healthy newborn, a 31-year-old woman has a seizure.",
            "One hour after delivery of a healthy newborn, a 31-year-old woman has a seizure.",
        ),
        ("An 8-year-old boy is brought to the clinic after a fall.", "An 8-year-old boy presents after a fall."),
        (
            "A 22-year-old woman comes to the clinic because she has had a rash for a week.",
            "A 22-year-old woman presents with a rash for a week.",
        ),
        (
            "A 3-year-old girl is brought in by her father. She was born at term. He says that she has had diarrhea.",
            "A 3-year-old girl presents with diarrhea.",
        ),
        (
            "A 60-year-old man presents with chest pain and is found to have a murmur.",
            "A 60-year-old man presents with chest pain.",
        ),
        (
            "A 5-year-old boy presents with vomiting, a pulse of 150/min, and pallor.",
            "A 5-year-old boy presents with vomiting.",
        ),
        (
            "A 40-year-old woman who works as a cook presents with complaints of wrist pain.",
            "A 40-year-old woman presents with wrist pain.",
        ),
        (
            "Age: 35 years\nSex: M\nChief Complaint:\nHeadache for a month.",
            "A 35-year-old man presents with headache for a month.",
        ),
    ],
)
def test_the_minimal_opening(vignette, opening):
    assert convert(vignette).initial_presentation == opening


def test_the_opening_never_names_the_answer():
    case = convert("A 60-year-old man presents with gout and fatigue.")
    assert case.initial_presentation == "A 60-year-old man presents with fatigue."


def test_without_a_complaint_the_opening_is_bare_and_flagged():
    case = convert("A 60-year-old man presents with gout. He takes no medications.")
    assert (case.initial_presentation, "no_complaint" in case.flags) == ("The patient is a 60-year-old man.", True)


VIGNETTE = "A 60-year-old man with asthma presents with a cough. He has a fever. What is the most likely diagnosis?"


@pytest.mark.parametrize(
    ("style", "opening", "stated"),
    [
        ("minimal", "A 60-year-old man presents with a cough.", [0, 2]),
        ("first-sentence", "A 60-year-old man with asthma presents with a cough.", [0, 1, 2]),
        ("demographics", "The patient is a 60-year-old man.", [0]),
    ],
)
def test_each_style_marks_the_facts_that_it_states(style, opening, stated):
    case = convert(VIGNETTE, style=style)
    assert case.initial_presentation == opening
    assert [fact.id for fact in case.facts if fact.visibility == "opening"] == stated


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("He has a fever. What is the most likely diagnosis?", ()),
        ("An x-ray is shown. What is the most likely diagnosis?", ("missing_figure",)),
        ("Results are shown below.\nUrea 20 mg/dL\nWhat is the most likely diagnosis?", ()),
        ("He has had gout before. What is the most likely diagnosis?", ("answer_in_facts",)),
        ("He has gouty tophi. What is the most likely diagnosis?", ()),
        ("He has had gout before. Which condition runs in families?", ()),
        ("A drug is started. How does this drug act?", ("question_needs_context",)),
    ],
)
def test_flags(text, flags):
    assert convert(f"A 60-year-old man presents with toe pain. {text}").flags == flags


def test_drop_rejects_with_the_flag_as_its_reason():
    case = convert("A trial enrolls 200 people. Half get a placebo. What is the design?")
    assert DropFlagged(["missing_figure"])(case) is case
    assert DropFlagged(["no_patient"])(case).reason == "no_patient"


def test_a_case_that_leaves_only_the_visit_to_ask_about_is_rejected():
    rejected = require_askable_facts(convert("A 9-year-old boy comes to the clinic with a limp. What is next?"))
    assert rejected.reason == "nothing_to_ask"


@pytest.mark.parametrize(
    ("vignette", "reason", "broken"),
    [
        ("word " * 20_001, "too_long", True),
        (" \n ", "empty_vignette", True),
        ("患者，男，五十岁，咳嗽三天。", "not_english", False),
        ("Un homme de 50 ans se présente avec une toux depuis trois jours.", "not_english", False),
    ],
    ids=["long", "empty", "Chinese", "French"],
)
def test_unreadable_vignettes_are_rejected(vignette, reason, broken):
    result = clean_case(Case(id="1", source="s", source_id="0", vignette=vignette))
    assert isinstance(result, Rejected)
    assert (result.reason, result.broken) == (reason, broken)
