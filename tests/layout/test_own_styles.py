"""Cases as their writers type them: letters, notes, briefs for an actor, and lists of labels."""

import pytest

from convert import split_facts

MAN = "A 44-year-old man has a cough.\n"
ADULT = "A 44-year-old cook has a cough. "


def texts(text):
    return [fact.text for fact in split_facts(text)]


@pytest.mark.parametrize(
    ("rows", "fact"),
    [
        ("Sodium: 131\nCough: 9 days", "Cough: 9 days."),
        ("Sodium: 131\nCarer: 70-year-old neighbour", "Carer: 70-year-old neighbour."),
        ("Sodium: 131\nStools: 3 loose since noon", "Stools: 3 loose since noon."),
        ("Sodium: 131\nUrea and lactate: normal", "Urea and lactate are normal."),
        ("Tests show:\nCardiolipin 2 antibodies 61 U/mL", "Cardiolipin 2 antibodies are 61 U/mL."),
        ("Tests show:\nBilirubin, total 7.1 mg/dL\nDirect 6.2 mg/dL", "Direct bilirubin is 6.2 mg/dL."),
        ("Tests show:\nBilirubin, total 7.1 mg/dL\nTotal protein 6.2 g/dL", "Total protein is 6.2 g/dL."),
        ("- Thin, flushed, short of breath\n- Urea 19, lactate 3\n- Ferritin 9", "Ferritin is 9."),
        ("Now: a shadow creeping up from below\nItch: none", "Itch: none."),
        ("Sodium: 131\nCT chest: 9 mm nodule", "CT chest: 9 mm nodule."),
        ("Pale. T 37.9 HR 118 BP 90/50.", "HR 118."),
        ("An x-ray showed no fracture. Antibiotics were commenced.", "Antibiotics were commenced."),
    ],
)
def test_a_fact_is_given_no_verb_and_no_heading_that_is_not_its_own(rows, fact):
    assert fact in texts(MAN + rows)


@pytest.mark.parametrize("ending", ["Yours sincerely,\nDr B. Okoro\nMill Lane Practice", "Best wishes, Dr Okoro"])
def test_the_greetings_of_a_letter_give_no_facts(ending):
    body = "Mrs T. Vance is a 58-year-old baker. She has a cough."
    assert texts(f"Dear Chest Clinic,\n\n{body}\n\n{ending}") == texts(body)
    assert "Mrs T. Vance" in texts(body)[0]


def test_a_postscript_is_kept():
    assert "He takes warfarin." in texts(f"{MAN}\nKind regards,\nDr Okoro\nHe takes warfarin.")


@pytest.mark.parametrize(
    ("story", "last"),
    [
        ("They have had fever. They take no medication.", "The patient takes no medication."),
        ("An x-ray is normal. Their pulse is 90/min.", "The patient's pulse is 90/min."),
        ("They cough when they lie down.", "They cough when they lie down."),
    ],
)
def test_they_is_a_patient_of_unstated_sex(story, last):
    assert texts(ADULT + story)[-1] == last


@pytest.mark.parametrize("sequel", ["They are itchy.", "They cause pain.", "Their edges are red.", "They began today."])
def test_they_is_not_the_patient_where_it_may_be_a_finding(sequel):
    assert "patient" not in texts(f"{ADULT}There are blisters on both feet. {sequel}")[-1]


def test_it_goes_on_meaning_what_it_meant():
    assert "it fades" in texts(f"{MAN}Cold air sets it off. By noon it fades.")[-1]


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("Sodium: 131\nEyes: sunken", "physical_exam"),
        ("Sodium: 131\nCough: 9 days", "present_illness"),
        ("Obs: HR 90, BP 120/70. Limping badly.", "physical_exam"),
        ("Exam: chest clear. Cr 1.4.", "laboratory"),
        ("Expected findings:\nQuiet first sound", "physical_exam"),
        ("Wheezy since noon. PMH gout.", "past_history"),
        ("PMH gout. Wheezy since noon.", "present_illness"),
        ("S - Sore throat.\nO - Tonsils large.", "physical_exam"),
        ("Exam: ankles swollen\nUrine: frothy", "laboratory"),
        ("Assessment reveals a tremor.", "physical_exam"),
        ("You hear a rub.", "physical_exam"),
        ("The nurse observes a tremor.", "physical_exam"),
        ("A blood film shows target cells.", "laboratory"),
        ("Sodium is 131. Discuss your plan with the examiner.", "other"),
        ("Sodium is 131.\nActor's script: You skip meals and feel faint.", "present_illness"),
        ("Mother: diabetes.", "family_history"),
    ],
)
def test_the_section_of_a_notes_last_fact(text, section):
    assert split_facts(MAN + text)[-1].section == section


@pytest.mark.parametrize("name", ["Tobiah", "The client", "Pt"])
def test_another_word_for_the_patient_gives_the_same_section(name):
    facts = split_facts(f"Tobiah Wren, 44, has a cough. He is hoarse. {name} is drowsy.")
    assert facts[-1].section == "physical_exam"


@pytest.mark.parametrize(
    "text", ["A 31-year-old mother consults you about a cough.", "A 31-year-old man is brought by relatives in a coma."]
)
def test_the_person_who_is_introduced_is_the_patient(text):
    assert {fact.subject for fact in split_facts(text)} == {"patient"}


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("HPI: The bed spins when he turns. It lasts a minute.", "The bed spins when he turns. It lasts a minute."),
        ("HPI: Tried a syrup, no better.", "Tried a syrup, no better."),
        ("A blood film shows target cells. Tobiah wants to go home.", "Tobiah wants to go home."),
    ],
)
def test_a_fact_keeps_what_it_needs_and_no_more(text, last):
    assert texts(MAN + text)[-1] == last


@pytest.mark.parametrize("title", ["Station 3 - Focused history", "RENAL STATION 6", "Chest station (8 minutes)"])
def test_the_name_of_a_station_gives_no_fact(title):
    assert texts(f"{title}\n\n{MAN}") == texts(MAN)


@pytest.mark.parametrize(
    ("lines", "fact"),
    [
        ("- No stool in the last 3 days\n- Thirsty", "No stool in the last 3 days."),
        ("Teaching set 4\n\nHe is thirsty.", "Teaching set 4."),
        ("- Short, 9 years old, trisomy 18", "Short, 9 years old, trisomy 18."),
        ("- Ferritin 9\n- Thirsty", "Ferritin is 9."),
        ("Gas: pH 7.21 pCO2 3.1 HCO3 9, lactate 6.", "Gas: pH 7.21 pCO2 3.1 HCO3 9."),
        ("- Pulse: Thready; BP 84/50", "Pulse: Thready; BP 84/50."),
        ("Casts were seen on microscopy. Creatinine was 310.", "Creatinine was 310."),
    ],
)
def test_a_number_is_the_value_only_of_what_it_measures(lines, fact):
    assert fact in texts(MAN + lines)


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        (
            "A 50-year-old man sees his GP because of cramps after long walks and pain in his heel.",
            "He presents with pain in his heel.",
        ),
        (
            MAN + "Day 2: white spots on the gums\nDay 5: red rash spreading down the body\nTravel: none",
            "Travel: none.",
        ),
        (MAN + "Doppler confirmed a calf clot, and surgical advice was sought.", "Surgical advice was sought."),
    ],
)
def test_a_fact_borrows_no_words_from_its_neighbour(text, fact):
    assert fact in texts(text)


def test_the_am_of_a_morning_is_no_verb():
    assert "noticed yesterday AM" in " ".join(texts("52M noticed yesterday AM that water ran from his lip."))


def test_they_is_not_the_people_whom_a_patient_called_they_has_met():
    facts = texts("A 28-year-old has a rash. They have had two new partners. They have ulcers on the tongue.")
    assert not any("partners have" in fact for fact in facts)
