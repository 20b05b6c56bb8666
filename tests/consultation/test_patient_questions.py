"""The ways in which doctors ask: other names, regions, aspects, open questions and many at once."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from convert import Consultation, ConvertError, Fact, Patient, PatientSettings
from convert.consultation.patient.replies import NOTHING_MORE, TOO_MANY_QUESTIONS
from convert.text.lexicon import cues
from tests.labelled_cases import labelled_case, stored_rows

RECORD = {
    "opening": ("chief_complaint", "She has a headache.", {"visibility": "opening"}),
    "arrival": ("chief_complaint", "She comes to the emergency department.", {}),
    "onset": ("present_illness", "The headache began 2 days ago.", {}),
    "score": ("present_illness", "She rates the pain 8/10.", {}),
    "quality": ("present_illness", "It is throbbing.", {}),
    "worse": ("present_illness", "The pain is worse with movement.", {}),
    "spread": ("present_illness", "The pain radiates to the neck.", {}),
    "light": ("present_illness", "She has photophobia.", {}),
    "stool": ("present_illness", "Her stools are loose.", {}),
    "no cough": ("present_illness", "She has no cough.", {"assertion": "absent"}),
    "before": ("past_history", "She had a similar episode last year.", {}),
    "weed": ("social_history", "She smokes marijuana.", {}),
    "diet": ("social_history", "She eats a vegan diet.", {}),
    "father": ("family_history", "Her father died of colon cancer.", {"subject": "other"}),
    "nails": ("physical_exam", "There is pitting of the nails.", {}),
    "rings": ("physical_exam", "There are brown corneal rings.", {}),
    "rebound": ("physical_exam", "There are no signs of peritoneal irritation.", {"assertion": "absent"}),
    "rest": ("physical_exam", "The remainder of the examination is normal.", {}),
    "first hb": ("laboratory", "On admission, hemoglobin is 11 g/dL.", {"time": "On admission"}),
    "second hb": ("laboratory", "On discharge, hemoglobin is 13 g/dL.", {"time": "On discharge"}),
    "copper": ("laboratory", "Ceruloplasmin is 9 mg/dL.", {}),
    "alcohol": ("laboratory", "Blood alcohol concentration is 0.2%.", {}),
    "rare": ("laboratory", "Very long chain fatty acids are raised.", {}),
    "hiv": ("laboratory", "An HIV test is negative.", {"assertion": "absent"}),
    "csf": ("laboratory", "Cerebrospinal fluid glucose is 20 mg/dL.", {}),
    "gram": ("laboratory", "Gram stain shows diplococci.", {}),
    "hida": ("imaging", "Cholescintigraphy shows no filling of the gallbladder.", {}),
    "sono": ("imaging", "Abdominal ultrasonography shows sludge.", {"test": "Abdominal ultrasonography"}),
    "wall": ("imaging", "The wall is thick.", {"test": "Abdominal ultrasonography"}),
    "echo": ("imaging", "An echocardiogram shows a small effusion.", {}),
}
NAMES = list(RECORD)
ROW = {
    "facts": [
        Fact(number, text, (), section, **labels) for number, (section, text, labels) in enumerate(RECORD.values())
    ]
}


def told(*turns, **options):
    """What each turn got, by name."""
    patient = Patient(ROW, **options)
    return [", ".join(NAMES[fact_id] for fact_id in patient.ask(turn).fact_ids) for turn in turns]


@pytest.mark.parametrize(
    ("turn", "names"),
    [
        ("Order a HIDA scan.", "hida"),
        ("RUQ US, please.", "sono, wall"),
        ("Let's image the liver with an ultrasound.", "sono, wall"),
        ("Echocardiogram with Doppler studies", "echo"),
        ("Send copper studies.", "copper"),
        ("What is the ethanol level?", "alcohol"),
        ("Check VLCFA.", "rare"),
        ("HIV antibodies", "hiv"),
        ("We should do a lumbar puncture.", "csf, gram"),
        ("CBC", "first hb, second hb"),
        ("What was the hemoglobin on admission?", "first hb"),
        ("Get a HIDA scan to assess the liver, the heart and the nails.", "hida"),
        ("Examine the hands.", "nails"),
        ("Slit-lamp exam", "rings"),
        ("Any rebound or guarding?", "rebound"),
        ("Let me listen to your lungs.", "rest"),
        ("On a scale of 1 to 10, how bad is it?", "score"),
        ("Does anything make it better or worse?", "worse"),
        ("Is the pain sharp or dull?", "quality"),
        ("Does the pain spread to your arm?", "spread"),
        ("When did it start?", "onset"),
        ("Does light bother your eyes?", "light"),
        ("Any diarrhea?", "stool"),
        ("Has this ever happened to you before?", "before"),
        ("Any other symptoms along with the headache, such as a cough?", "no cough"),
        ("Is there bowel cancer in your family?", "father"),
        ("Do you use any drugs?", "weed"),
    ],
)
def test_a_question_gets_what_it_asks_for(turn, names):
    assert told(turn) == [names]


@pytest.mark.parametrize(
    "turn",
    [
        "What is the blood glucose?",
        "Order a knee ultrasound.",
        "Hepatitis C antibodies",
        "CMV PCR (blood)",
        "Fecal calprotectin",
        "Do you smoke cigarettes?",
        "Is the headache worse after meals?",
        "Does barometric change affect the headache?",
        "Have you had a rash since the headache began?",
        "How long have you had the rash?",
        "Any pain or burning when you urinate?",
        "Is there breast cancer in your family?",
    ],
)
def test_nothing_is_volunteered(turn):
    assert told(turn) == [""]


def test_other_symptoms_are_new_ones_and_run_out():
    patient = Patient(ROW)
    replies = [patient.ask("Any other symptoms?") for _ in range(3)]
    assert {"light", "stool"} <= {NAMES[fact_id] for fact_id in replies[0].fact_ids}
    assert [reply.text for reply in replies[1:]] == [RECORD["no cough"][1], NOTHING_MORE]
    assert replies[-1].state == "ineffective_inquiry"


def test_tell_me_more_moves_on_and_stays_within_the_illness():
    assert told(*["Tell me more."] * 4) == ["onset, score, quality", "worse, spread, light", "stool, no cough", ""]


STACKED = "Any diarrhea? Do you use drugs? What do you eat? Any family history? Does light bother you?"


@pytest.mark.parametrize("turn", [STACKED, "Any diarrhea, drug use, special diet, photophobia or cough?"])
def test_stacked_questions_get_only_the_first_answers(turn):
    assert told(turn) == ["stool, weed, diet"]
    assert told(turn, max_questions=1) == ["stool"]
    assert Patient(ROW).ask(turn).text.endswith(TOO_MANY_QUESTIONS)
    assert len(Patient(ROW, max_questions=5).ask(turn).fact_ids) == 5
    assert TOO_MANY_QUESTIONS not in Patient(ROW, max_questions=5).ask(turn).text


def test_whole_parts_of_the_record_count_two_and_a_long_list_is_not_read_to_its_end():
    assert told("What does the examination show? What do the labs show?") == ["nails, rings, rebound, rest"]
    assert told("Examine her.", max_questions=1) == ["nails, rings, rebound, rest"]
    assert told(f"Any {'rash, ' * 39}diarrhea?", f"Any {'rash, ' * 40}diarrhea?") == ["stool", ""]


def test_a_long_list_without_spaces_is_read_quickly():
    told("Any rash?")
    start = time.process_time()
    told(f"Any {'a/' * 4_900}rash?")
    assert time.process_time() - start < 3


def test_the_cap_is_a_condition_of_the_consultation():
    consultation = Consultation(stored_rows(labelled_case())[0], patient=PatientSettings(max_questions=1))
    assert (
        consultation.step("Any vomiting? Do you smoke?")
        == f"She has had three episodes of emesis. {TOO_MANY_QUESTIONS}"
    )
    assert consultation.transcript.conditions.max_questions == 1
    for wrong in (lambda: Patient(ROW, max_questions=0), lambda: PatientSettings(max_questions=0)):
        with pytest.raises(ConvertError, match="1 or more"):
            wrong()


FILES = ("turns", "aspects", "findings", "sites", "symptoms", "history", "tests")
# Drawn from each file alike, since random letters would reach few of the rules.
PIECES = st.one_of(
    *(st.sampled_from(sorted(cues(f"consultation/patient/{name}"))) for name in FILES),
    st.sampled_from([*"?.,;:()/&+-\n", "and", "or", "the", "it", "your", "of", "with", "US"]),
    st.text(st.characters(), max_size=8),
)
TEXTS = st.lists(PIECES, max_size=12).map(" ".join)
SECTIONS = st.sampled_from(sorted({section for section, _, _ in RECORD.values()} | {"other_tests", "vital_signs"}))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(TEXTS, min_size=1, max_size=4), st.lists(st.tuples(TEXTS, SECTIONS, st.none() | TEXTS), max_size=4))
def test_no_text_of_a_doctor_or_a_record_makes_the_patient_raise(turns, extra):
    odd = [Fact(100 + n, text, (), section, time=label, test=label) for n, (text, section, label) in enumerate(extra)]
    facts = [*odd, *ROW["facts"][::3]]
    patient = Patient({"facts": facts})
    for turn in turns:
        reply = patient.ask(turn)
        assert set(reply.fact_ids) <= {fact.id for fact in facts}
        assert bool(reply.fact_ids) == reply.state.startswith("effective")


@pytest.mark.parametrize(("order", "told_ids"), [("CBC", ()), ("Eosinophil count", ()), ("Skin biopsy", (0,))])
def test_a_blood_test_does_not_give_away_a_biopsy(order, told_ids):
    biopsy = Fact(0, "A skin biopsy shows many eosinophils.", (), "other_tests", test="skin biopsy")
    assert Patient({"facts": [biopsy]}).ask(order).fact_ids == told_ids


def test_a_notes_t_is_the_temperature():
    facts = [Fact(0, "T is 38.4.", (), "vital_signs"), Fact(1, "T waves are flat.", (), "other_tests")]
    assert Patient({"facts": facts}).ask("What is her temperature?").fact_ids == (0,)


@pytest.mark.parametrize("section", ["physical_exam", "other_tests"])
def test_a_maneuver_can_be_ordered_wherever_its_result_is_filed(section):
    fact = Fact(0, "Dix-Hallpike manoeuvre: positive, with nystagmus and vertigo.", (), section)
    assert Patient({"facts": [fact]}).ask("Please order: Dix-Hallpike maneuver (left side)").text == fact.text
