"""Facts that a record words or files unexpectedly, and facts that only look like answers."""

import pytest

from convert import Fact, Patient


def ids(question, *facts, opening="She has a headache."):
    record = [Fact(0, opening, (), "chief_complaint", visibility="opening")]
    record += [Fact(number, text, (), section) for number, (section, text) in enumerate(facts, 1)]
    return Patient({"facts": record}).ask(question).fact_ids


@pytest.mark.parametrize(
    ("question", "section", "fact"),
    [
        # The record is as roundabout as a doctor.
        ("Any weight loss?", "present_illness", "Her jeans have become baggy."),
        ("Any tinnitus?", "present_illness", "Her left ear whistles."),
        # A part of the body under a prefix, or inside a longer name.
        ("Palpate the abdomen.", "physical_exam", "There is a paraumbilical bulge."),
        ("Inspect the breasts.", "physical_exam", "Breast buds have appeared."),
        # A trade that no list has.
        ("What is your job?", "social_history", "She is a piano tuner."),
        # An instruction examines what it moves.
        ("Show me your elbows.", "physical_exam", "Both elbows have plaques."),
        ("Look for a tremor at rest.", "physical_exam", "A coarse tremor is seen."),
        ("Assess the nutrition and the skin.", "physical_exam", "The skin is loose."),
        # What is said of the illness as a whole, or filed elsewhere.
        ("Any headache like this before?", "past_history", "She had similar episodes as a student."),
        ("When did the headache begin?", "present_illness", "Her symptoms began 3 days ago with nausea."),
        ("What makes the headache worse?", "physical_exam", "The headache worsens with stooping."),
        ("Check the coordination.", "present_illness", "Heel to shin testing is slow."),
        ("Have you had cancer screening?", "other_tests", "Her last mammogram was 4 years ago."),
        ("Feel the groin nodes.", "physical_exam", "There is widespread lymphadenopathy."),
        ("Test the strength.", "physical_exam", "The deltoids are 4/5."),
        # Tests.
        ("Send a vanco level.", "laboratory", "The vancomycin trough is 31."),
        ("Get an arterial ultrasound.", "imaging", "Ultrasound of the arm shows a narrow brachial artery."),
        ("Check the TSH.", "laboratory", "A blood count, TSH and urine culture are normal."),
        ("What about the spinal fluid?", "laboratory", "Cerebrospinal fluid is cloudy."),
    ],
)
def test_the_fact_is_found(question, section, fact):
    assert 1 in ids(question, (section, fact))


@pytest.mark.parametrize(
    ("question", "section", "fact"),
    [
        ("Have you had a convulsion before?", "present_illness", "She convulsed in the waiting room."),
        ("Do you ever skip doses?", "medications", "She takes ramipril."),
        ("Which medicines do you use?", "allergies", "She is allergic to codeine."),
        ("What is your job?", "social_history", "She is a heavy smoker."),
        ("Was there anemia in pregnancy?", "past_history", "She had a forceps delivery."),
        ("Has your mother or father had gout?", "family_history", "Her mother has asthma."),
        ("Are the parents related by blood?", "family_history", "Her parents are healthy."),
        ("Get a hearing test.", "physical_exam", "The examination is normal."),
        ("Check for a rash.", "imaging", "CT shows a lesion."),
        ("Avoid bending your knee.", "physical_exam", "The knee is swollen."),
        # These words only have the stem of a concept.
        ("Any trouble with your limbs?", "present_illness", "She is extremely worried."),
        ("Have you been in the military?", "present_illness", "She was combative."),
    ],
)
def test_a_fact_that_only_looks_like_an_answer_is_kept_back(question, section, fact):
    assert ids(question, (section, fact)) == ()


def test_vaccines_are_not_told_among_past_illnesses():
    facts = [("past_history", "She has gout."), ("past_history", "Her vaccinations are complete.")]
    assert ids("Any medical conditions?", *facts) == (1,)


def test_the_quality_of_a_pain_is_told_again():
    record = [
        Fact(0, "She has chest pain.", (), "chief_complaint", visibility="opening"),
        Fact(1, "The pain is dull.", (), "present_illness"),
        Fact(2, "She has no pain in her legs.", (), "present_illness", assertion="absent"),
    ]
    patient = Patient({"facts": record})
    assert [patient.ask("Describe the pain.").fact_ids for _ in range(2)] == [(1,), (1,)]
