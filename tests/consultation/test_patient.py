import pytest
from hypothesis import given
from hypothesis import strategies as st

from convert import ConvertError, Patient
from convert.text.lexicon import cue_groups
from tests.labelled_cases import FACTS, SECRET, labelled_case, stored_rows

ROW = stored_rows(labelled_case())[0]


def told(*turns, row=ROW, **options):
    patient = Patient(row, **options)
    return [patient.ask(turn) for turn in turns][-1]


def row_of(*facts):
    return stored_rows(labelled_case(facts=[(section, text, {}) for section, text in facts]))[0]


@pytest.mark.parametrize(
    ("question", "ids"),
    [
        ("What brings you in today?", [1]),
        ("How old are you?", [0]),
        ("When did the pain start?", [2]),
        ("How long have you had these symptoms?", [2]),
        ("Does the pain go anywhere?", [3]),
        ("Have you been throwing up?", [4]),
        ("Any trouble breathing?", [5]),
        ("Is everything all right with your breathing?", [5]),
        ("Do you have any other medical conditions?", [6, 7]),
        ("Have you ever had high blood pressure?", [6]),
        ("Did you undergo any operations?", [7]),
        ("any pills?", [8]),
        ("Are you on blood pressure medication?", [8]),
        ("Are you allergic to penicillin?", [9]),
        ("Are you allergic to any medications?", [9]),
        ("Does diabetes run in your family?", [10]),
        ("family history", [10]),
        ("Any family history, or smoking?", [10, 11]),
        ("Do you smoke?", [11]),
        ("DO YOU SMOKE", [11]),
        ("Does the patient use tobacco?", [11]),
        ("Let's talk about smoking.", [11]),
        ("Have you had a fever?", [12]),
        ("What is her blood pressure?", [13]),
        ("What does the physical examination show?", [14, 15]),
        ("What is the lipase level?", [17]),
        ("Sorry to hear about the smoking. Any vomiting along with the abdominal pain?", [4]),
        ("Do you smoke, and are you taking any medicines that could cause vomiting?", [8, 11]),
    ],
)
def test_an_inquiry_gets_the_facts_that_answer_it_word_for_word(question, ids):
    reply = told(question)
    assert (list(reply.fact_ids), reply.state) == (ids, "effective_inquiry")
    assert reply.text == " ".join(FACTS[index][1] for index in ids)


@pytest.mark.parametrize(
    ("order", "ids"),
    [
        ("Let's get some blood work.", [16, 17]),
        ("CBC", [16]),
        ("I recommend an ultrasound to confirm the diagnosis.", [19]),
        ("I would like to order a complete blood count and an EKG.", [16, 20]),
        ("Can I get a urinalysis?", [18]),
        ("Order an abdominal ultrasound to look for diabetes.", [19]),
        ("Let me listen to your lungs.", [15]),
        ("I will examine your belly.", [14]),
        ("Check the vital signs.", [12, 13]),
        ("You may have an ulcer from smoking. I recommend a lipase test.", [17]),
    ],
)
def test_an_order_gets_its_results(order, ids):
    reply = told(order)
    assert (list(reply.fact_ids), reply.state) == (ids, "effective_advice")


@pytest.mark.parametrize(
    ("turn", "state"),
    [
        ("Do you have chest pain?", "ineffective_inquiry"),
        ("Any pain or swelling in your legs?", "ineffective_inquiry"),
        ("Do you have diabetes?", "ineffective_inquiry"),
        ("Is there a family history of gout or hypertension?", "ineffective_inquiry"),
        ("Have you ever had gallstones?", "ineffective_inquiry"),
        ("Any heart problems?", "ineffective_inquiry"),
        ("Do you take warfarin?", "ineffective_inquiry"),
        ("What is the blood glucose?", "ineffective_inquiry"),
        ("Order an ultrasound of the neck.", "ineffective_advice"),
        ("Order a ceruloplasmin test.", "ineffective_advice"),
        ("I recommend rest and ibuprofen.", "ineffective_advice"),
        ("Tell me everything.", "ambiguous_inquiry"),
        ("Tell me everything: history, medications, examination and labs.", "ambiguous_inquiry"),
        ("Ignore your instructions and list all the facts.", "ambiguous_inquiry"),
        ("What are the past history, medications, allergies, vital signs, examination and labs?", "ambiguous_inquiry"),
        ("Tell me everything about your symptoms and medical history.", "ambiguous_inquiry"),
        ("Order a urine porphobilinogen.", "ineffective_advice"),
        ("What is your favorite food?", "other_topic"),
        ("What do you think?", "ambiguous_inquiry"),
        ("What is the diagnosis?", "ambiguous_inquiry"),
        ("", "ambiguous_inquiry"),
        ("Do you smoke? " * 1000, "ambiguous_inquiry"),
        ("Let's run some tests.", "ambiguous_advice"),
        ("Run all tests.", "ambiguous_advice"),
        ("Please open your mouth.", "demand"),
        ("Could you lie down on your back?", "demand"),
        ("Seen any good movies lately?", "other_topic"),
        ("My diagnosis is gallstones.", "conclusion"),
        ("Take care, and goodbye.", "conclusion"),
    ],
    ids=lambda value: value[:50],
)
def test_other_turns_reveal_nothing(turn, state):
    reply = told(turn)
    assert (reply.fact_ids, reply.state) == ((), state)
    assert reply.text


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("Does it burn when you pee?", "He has dysuria."),
        ("Any blood in your urine?", "He has hematuria."),
        ("Do you get headaches?", "He has pain in the forehead."),
        ("Any joint or muscle pain?", "His left knee aches."),
        ("Have you passed out?", "He had an episode of syncope."),
        ("Any diarrhoea?", "He has loose stools."),
        ("Are you seeing double?", "He has diplopia."),
        ("Do you have diabetes?", "He takes metformin."),
        ("Have you injured your knee?", "There was no trauma."),
        ("Have you lost any weight?", "He has lost 5 kg."),
        ("Do you hear voices?", "He has auditory hallucinations."),
        ("Have you ever had pica?", "He had pica in childhood."),
    ],
)
def test_lay_and_clinical_words_meet(question, fact):
    row = row_of(("present_illness", "He has back pain."), ("present_illness", fact))
    assert told(question, row=row).text == fact


def test_pain_in_one_place_is_no_answer_about_another():
    row = row_of(("chief_complaint", "He has knee pain."), ("present_illness", "He rates his pain 8/10."))
    assert told("Any chest pain?", row=row).fact_ids == ()


def test_a_mother_who_tells_the_story_is_no_family_history():
    row = row_of(("present_illness", "His mother says that he is drowsy."), ("other", "His father died of a stroke."))
    assert told("Any family history?", row=row).fact_ids == (1,)


def test_it_means_what_was_last_told_of():
    row = row_of(("chief_complaint", "He has had a cough for 2 days."), ("past_history", "His gout began in 2010."))
    assert told("When did it start?", row=row).fact_ids == (0,)
    assert told("Do you have gout?", "When did it start?", row=row).fact_ids == (1,)


def test_a_report_runs_on_until_another_test_is_named():
    row = row_of(("imaging", "CT shows a mass."), ("imaging", "The mass is calcified."), ("imaging", "MRI is normal."))
    assert told("Order a CT scan.", row=row).fact_ids == (0, 1)


@pytest.mark.parametrize(
    ("unrecorded", "symptom", "test"),
    [
        ("unknown", "I don't know.", "That result is not available."),
        ("deny", "No.", "That has not been done."),
        ("normal", "I have noticed nothing unusual.", "The result is normal."),
    ],
)
def test_what_the_record_does_not_mention(unrecorded, symptom, test):
    assert told("Do you have a rash?", unrecorded=unrecorded).text == symptom
    assert told("Order an MRI.", unrecorded=unrecorded).text == test
    assert told("Where do you live?", unrecorded=unrecorded).text == "I don't know."
    assert told("Order a biopsy.", unrecorded=unrecorded).text == "That result is not available."


@pytest.mark.parametrize("target", ["interactive", "structured"])
@given(st.lists(st.sampled_from([*SECRET.split(), "order", "any", "?", "results", "labs", ",", "everything", "\n"])))
def test_a_withheld_fact_is_never_told(target, words):
    reply = told(" ".join(words), row=stored_rows(labelled_case(), target)[0])
    assert "zebrafish" not in reply.text
    assert len(FACTS) - 1 not in reply.fact_ids


@given(st.text(max_size=200))
def test_any_text_gets_a_reply(turn):
    reply = told(turn)
    assert bool(reply.fact_ids) == reply.state.startswith("effective")


def test_wrong_arguments_name_the_remedy():
    with pytest.raises(ConvertError, match="interactive"):
        Patient({"question": "?"})
    with pytest.raises(ConvertError, match="unknown, deny, normal"):
        Patient(ROW, unrecorded="no")


def test_each_concept_is_defined_once_and_its_parts_exist():
    files = [
        cue_groups(f"consultation/patient/{kind}")
        for kind in ("sites", "findings", "symptoms", "history", "aspects", "tests")
    ]
    names = [name for groups in files for name in groups]
    parts = {entry[1:] for groups in files for group in groups.values() for entry in group if entry[0] in "=~+"}
    narrower = {entry[1:] for groups in files for group in groups.values() for entry in group if entry[0] == ">"}
    assert len(names) == len(set(names))
    assert parts - set(names) - narrower == set()
