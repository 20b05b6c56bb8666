import pytest

from convert.text.demographics import find_demographics, has_patient


@pytest.mark.parametrize(
    ("text", "age", "years", "sex"),
    [
        ("A 54-year-old man has a cough.", "54 years", 54, "male"),
        ("A 6-month-old girl has a cough.", "6 months", 0.5, "female"),
        ("A twenty-three year old lady has a cough.", "23 years", 23, "female"),
        ("A 29-year-old G2P1 delivers a boy.", "29 years", 29, "female"),
        ("A 45-year-old teacher has a cough. She smokes.", "45 years", 45, "female"),
        ("A newborn is delivered to a 31-year-old woman. He is limp.", "newborn", 0, "male"),
        ("A 30-year-old woman brings her 2-year-old son to the clinic.", "2 years", 2, "male"),
        ("A 50-year-old woman comes in with her 17-year-old son.", "50 years", 50, "female"),
        ("A woman in her late 60s has a cough.", "late 60s", None, "female"),
        ("Age: 28 years\nSex: F", "28 years", 28, "female"),
        ("A 3-year-old is brought in by the mother. She is worried.", "3 years", 3, None),
        ("Tessa Quill, 41, has a cough. She smokes.", "41 years", 41, "female"),
        ("Dear Team,\nRe: Hugo T, 6 years 3 months\nHe limps.", "6 years 3 months", 6.25, "male"),
        ("Please see Mrs Vance, 58, about a cough.", "58 years", 58, "female"),
        ("Patient: girl, 9 years\nRash for a week", "9 years", 9, "female"),
        ("Ines is 16 and plays hockey. Her knee locks.", "16 years", 16, "female"),
        ("My ears ring all day. I'm 47 and a welder.", "47 years", 47, None),
        ("44M tripped on a kerb.", "44 years", 44, "male"),
        ("6mo F, off feeds", "6 months", 0.5, "female"),
        ("F/29. Rash for a week.", "29 years", 29, "female"),
        ("Ivo Brandt (61) has a cough. He smokes.", "61 years", 61, "male"),
        ("My daughter is 5 and limps. I'm 33.", "5 years", 5, "female"),
        ("Mrs Vance, 30, brings her son. He is 2 and has a cough.", "2 years", 2, "male"),
        ("Tessa, 31, can't sleep. Her baby is five weeks old.", "31 years", 31, "female"),
        ("A client gave birth to a healthy newborn an hour ago.", None, None, "female"),
        ("A 30 weeks pregnant woman has a headache.", None, None, "female"),
        ("She is five and a half months pregnant.", None, None, "female"),
        ("A man has a cough. His wife is well. She is 62.", None, None, "male"),
        ("Temp: 99F, and he has a cough.", None, None, "male"),
        ("Catheter: 16F, draining well.", None, None, None),
        ("A man has a cough. His wife, 62, is well.", None, None, "male"),
        ("He is drowsy. Pulse is 48 and regular. Lactate, 6, is raised.", None, None, "male"),
        ("The drain has been dry for 6 hours. The patient is calm.", None, None, None),
    ],
)
def test_age_and_sex_are_the_patients(text, age, years, sex):
    found = find_demographics(text)
    assert (found.age, found.age_years, found.sex) == (age, years, sex)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("An elderly man falls at home.", True),
        ("Mrs. Okafor was found on the floor.", True),
        ("A client reports dizziness.", True),
        ("Found on the stairs. HR 130, BP 80/40.", True),
        ("Bed 4 c/o nausea overnight.", True),
        ("Ivo, 40, works in a laboratory. He has a rash.", True),
        ("An epidemiologist wants to know how a drug helps an individual patient.", False),
        ("My legs won't keep still in bed. I get up and I walk about.", True),
        ("Triage cat 2. 31M, chest pain.", True),
        ("PC: cough\nWorse at night.", True),
        ("My left foot is numb. I get cramps in it at night.", True),
        ("A cardiologist notes that his patients with edema die sooner. He plans to count them.", False),
        ("Type I collagen is scarce in this disease, and type I fibers show atrophy.", False),
        ("MR Imaging uses no radiation.", False),
        ("A researcher is studying patients aged 30 years or more.", False),
        ("A mouse is given a new drug.", False),
        ("Which nerve supplies the deltoid?", False),
    ],
)
def test_studies_and_textbook_questions_have_no_patient(text, expected):
    assert has_patient(text) is expected


@pytest.mark.parametrize(
    ("text", "years", "sex"),
    [
        ("72F c/o dizziness", 72, "female"),
        ("58M\nCC: cough", 58, "male"),
        ("HPI: 9 y/o M w/ limp", 9, "male"),
        ("Pt is a 40yoF here for a rash.", 40, "female"),
        ("33M headache x2d", 33, "male"),
        ("A 2,5-year-old girl limps.", 2.5, "female"),
        ("101 F, with chills", None, None),
        ("A 16F catheter drains blood.", None, None),
        ("3 M saline is made up.", None, None),
    ],
)
def test_a_notes_age_and_sex(text, years, sex):
    found = find_demographics(text)
    assert (found.age_years, found.sex) == (years, sex)
