"""Words are neither carried to a fact that they are untrue of, nor dropped from one that needs them."""

import pytest

from convert import split_facts


def told(story):
    return [fact.text for fact in split_facts("A 44-year-old woman presents with tiredness. " + story)]


@pytest.mark.parametrize(
    ("story", "fact"),
    [
        ("Tests show:\nSodium 140 mEq/L\nAnti-Ro (SSA) antibodies negative", "Anti-Ro (SSA) antibodies are negative."),
        (
            "Her pulse is 80/min. Testing for cold agglutinins shows no clumping after 2 hours. ECG shows no changes.",
            "ECG shows no changes.",
        ),
        ("Tests show:\nNeutrophils:\nSegmented 61%\nBands 3%\nEosinophils 2%", "Eosinophils are 2%."),
        (
            "A thoracentesis is performed. Laboratory results are as follows:\nLeukocyte count 9,100/μL\n"
            "Hematocrit 38%\nPleural fluid analysis:\nGlucose 31 mg/dL\nTotal protein 4.2 g/dL",
            "Leukocyte count: 9,100/μL.",
        ),
    ],
)
def test_a_fact_takes_no_words_that_belong_to_another(story, fact):
    assert fact in told(story)


def test_however_stays_between_two_clauses():
    facts = told("She has gout for which she takes allopurinol, however, her son says that she often forgets it.")
    assert not any("allopurinol her son" in fact for fact in facts)


def test_findings_that_come_along_with_another_keep_their_site():
    facts = told("Examination reveals left-sided ptosis along with numbness and reduced sweating on the right arm.")
    assert ["right arm" in fact for fact in facts if "numbness" in fact] == [True]


def test_a_list_that_the_question_asks_about_keeps_its_numbers_and_takes_no_date():
    story = "A surgeon tests a stent. After two years of work, he has results.\n\nIts maker offers:\n"
    facts = split_facts(story + "1. A dinner\n2. A research grant\n\nWhich of these may he accept?")
    assert [fact.text for fact in facts[-2:]] == ["Maker offers: 1. A dinner.", "Maker offers: 2. A research grant."]
