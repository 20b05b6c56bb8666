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


@pytest.mark.parametrize(
    ("story", "fact"),
    [
        (
            "Cystoscopy showed a polyp. Pus was seen during insertion of the port. The ileum was thickened.",
            "The ileum was thickened.",
        ),
        (
            "Echocardiography showed an effusion. A jet was seen during systole.",
            "On echocardiography, a jet was seen during systole.",
        ),
        ("Stool analysis and abdominal radiography are done and show no changes.", "Stool analysis shows no changes."),
        (
            "An x-ray was followed by an MRI, which showed a cyst. There was marrow edema.",
            "There was marrow edema.",
        ),
        ("MRI showed a cyst. Of 12 children, 3 were twins.", "Of 12 children, 3 were twins."),
        (
            "MRI showed a cyst. The narrow artery and the squint are suggestive of compression.",
            "The narrow artery and the squint are suggestive of compression.",
        ),
        ("Immunohistochemistry showed S100. Mitoses were rare.", "Mitoses were rare."),
        (
            "Immunohistochemistry showed S100. The nuclei were positive for SOX10.",
            "On immunohistochemistry, the nuclei were positive for SOX10.",
        ),
        (
            "CT showed a cyst. MRI showed a scolex. These findings led to a diagnosis of cysticercosis.",
            "The findings led to a diagnosis of cysticercosis.",
        ),
    ],
)
def test_a_test_is_not_carried_past_its_report(story, fact):
    assert fact in told(story)


@pytest.mark.parametrize(
    ("story", "fact"),
    [
        ("She reports a positive skin test two years ago but denies ever coughing.", "She denies ever coughing."),
        (
            "Her pulse is 80/min. Over the next two days, her fever worsens. She says that she has no car.",
            "She says that she has no car.",
        ),
        ("Previously, an MRI was done, which showed a cyst. Endoscopy showed a polyp.", "Endoscopy showed a polyp."),
    ],
)
def test_a_time_is_not_carried_to_what_it_does_not_date(story, fact):
    assert fact in told(story)


@pytest.mark.parametrize(
    ("story", "ending"),
    [
        ("She came with her friends. They were at a concert.", "They were at a concert."),
        ("The tablets were stopped and cardiology was called. They advised waiting.", "They advised waiting."),
        ("Her heart raced. It settled within minutes.", "It settled within minutes."),
    ],
)
def test_a_pronoun_stays_where_the_nearest_noun_is_not_what_it_means(story, ending):
    assert told(story)[-1].endswith(ending)


def test_a_gloss_keeps_a_compound_whole():
    facts = told("Examination shows a tennis ball-sized mass in the left axilla. A biopsy shows granulomas.")
    assert facts[-1] == "A biopsy (tennis ball-sized mass in the left axilla) shows granulomas."
