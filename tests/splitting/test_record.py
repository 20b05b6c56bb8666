import pytest

from convert import split_facts


def facts(text):
    return [fact.text for fact in split_facts(text)]


def test_the_introduction_gives_person_background_visit_and_complaints():
    text = "A 61-year-old homeless man with gout is brought to the clinic by a friend because of fever and chills."
    assert facts(text) == [
        "The patient is a 61-year-old man.",
        "He is a homeless man.",
        "He has gout.",
        "He is brought to the clinic by a friend.",
        "He presents with fever.",
        "He presents with chills.",
    ]


def test_an_obstetric_background_is_cut_into_its_parts():
    assert facts("A 26-year-old woman, gravida 2, para 1, at 30 weeks' gestation presents with cramps.")[1:3] == [
        "She is gravida 2, para 1.",
        "She is at 30 weeks' gestation.",
    ]


def test_a_case_reports_frame_stays_on_the_first_fact():
    assert facts("We report the case of a 44-year-old woman who presented with diplopia.") == [
        "We report the case of a 44-year-old woman.",
        "She presented with diplopia.",
    ]


def test_a_fact_about_the_mother_names_her():
    found = split_facts("A 2-year-old boy presents with a rash. His mother is with him. She has lupus and smokes.")
    assert [(fact.text, fact.subject) for fact in found[-2:]] == [
        ("The mother has lupus.", "other"),
        ("The mother smokes.", "other"),
    ]


def test_a_baby_girl_does_not_speak():
    text = "A 4-month-old girl is brought in by her mother for a cough. She says that the cough is dry."
    assert facts(text)[-1] == "The mother says that the cough is dry."


def test_an_adult_patient_keeps_her_pronoun_after_her_mother_is_named():
    assert facts("A 40-year-old woman presents with a lump. Her mother had cancer. She smokes.")[-1] == "She smokes."


def test_it_becomes_the_finding_before():
    assert facts("The pain began today. It radiates to the jaw.")[-1] == "The pain radiates to the jaw."


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            "Laboratory studies show:\nHemoglobin 9.1 g/dL\nSerum\nSodium 131 mEq/L\nBilirubin\nTotal 2.2 mg/dL\n"
            "Lipase 40 U/L\nUrine\nNitrites negative\nAn ECG is normal.",
            [
                "Hemoglobin is 9.1 g/dL.",
                "Serum sodium is 131 mEq/L.",
                "Serum total bilirubin is 2.2 mg/dL.",
                "Serum lipase is 40 U/L.",
                "Urine nitrites are negative.",
                "An ECG is normal.",
            ],
        ),
        (
            "Labs are shown below.\n\nSerum:\nK+: 5.9 mEq/L\nPlatelets: 90,000/mm3\n\nESR: 70 mm/h",
            ["Serum K+ is 5.9 mEq/L.", "Platelets are 90,000/mm3.", "ESR is 70 mm/h."],
        ),
        (
            "Blood gas analysis on room air shows:\npH 7.21\nPCO2 58 mm Hg",
            ["Blood gas analysis on room air: pH is 7.21.", "Blood gas analysis on room air: PCO2 is 58 mm Hg."],
        ),
        (
            "| Test | Day 1 | Day 3 |\n|---|---|---|\n| Urea | 30 | 55 |",
            ["Urea is 30 (Day 1), 55 (Day 3)."],
        ),
        (
            "Tests show:\nToday 3 months ago\nHemoglobin 9 g/dL 11 g/dL\nUrine\nProtein (N < 30) 70 mg/g 20 mg/g",
            [
                "Hemoglobin is 9 g/dL (Today), 11 g/dL (3 months ago).",
                "Urine protein (N < 30) is 70 mg/g (Today), 20 mg/g (3 months ago).",
            ],
        ),
        (
            "Tests show:\nTest Result Normal Range\nStool culture Negative < 10 CFU/mL",
            ["Test Result Normal Range: Stool culture Negative < 10 CFU/mL."],
        ),
        ("Family History:\nNone reported.", ["Family History: None reported."]),
    ],
)
def test_a_table_gives_one_fact_for_each_row(table, expected):
    assert facts(table) == expected


def test_an_acronym_that_ends_in_s_is_no_plural():
    found = facts("A 30-year-old woman has acne. Labs are shown below.\n\nDHEAS: 410 ug/dL\nWBCs: 7,000/mm3")
    assert found[-2:] == ["DHEAS is 410 ug/dL.", "WBCs are 7,000/mm3."]
