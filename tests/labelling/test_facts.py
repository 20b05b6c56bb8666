import pytest

from convert import split_facts

OPENING = "A 50-year-old man comes to the clinic because of a cough. "


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("", "chief_complaint"),
        ("The cough is worse at night.", "present_illness"),
        ("He has hypertension.", "past_history"),
        ("He had an appendectomy 20 years ago.", "past_history"),
        ("He takes ramipril.", "medications"),
        ("He is allergic to penicillin.", "allergies"),
        ("His father died of a stroke.", "family_history"),
        ("He drinks two beers a day.", "social_history"),
        ("His pulse is 88/min.", "vital_signs"),
        ("He has a history of high blood pressure.", "past_history"),
        ("His pulse is 88/min. The fingers are clubbed.", "physical_exam"),
        ("Sputum cultures grow yeast.", "laboratory"),
        ("A CT scan shows enlarged, tender nodes.", "imaging"),
        ("A CT scan shows a mass. The mass is cystic.", "imaging"),
        ("Spirometry shows obstruction.", "other_tests"),
        ("Examination shows wheezing. He is started on prednisone.", "treatment"),
    ],
)
def test_the_section_of_the_last_fact(text, section):
    assert split_facts(OPENING + text)[-1].section == section


@pytest.mark.parametrize(
    ("text", "subject", "assertion"),
    [
        ("His sister has asthma.", "other", "present"),
        ("He says that his sister has asthma.", "other", "present"),
        ("His sister says that he has no fever.", "patient", "absent"),
        ("There is no family history of cancer.", "other", "absent"),
        ("He lives with his sister.", "patient", "present"),
    ],
)
def test_whom_a_fact_is_about(text, subject, assertion):
    fact = split_facts(OPENING + text)[-1]
    assert (fact.subject, fact.assertion) == (subject, assertion)
