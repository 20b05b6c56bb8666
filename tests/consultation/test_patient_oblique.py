"""Questions that share few words with their answer, or whose answer is filed where the rules don't look first."""

import pytest

from convert import Fact, Patient


def ids(question, *facts, opening="She has a cough."):
    record = [Fact(0, opening, (), "chief_complaint", visibility="opening")]
    record += [Fact(number, text, (), section) for number, (section, text) in enumerate(facts, 1)]
    return Patient({"facts": record}).ask(question).fact_ids


@pytest.mark.parametrize(
    ("question", "section", "fact"),
    [
        ("Has your neck been hurting?", "present_illness", "She has had neck pain for a week."),
        ("Which are the pills you take?", "medications", "She takes ramipril."),
        ("What are you on for the cholesterol?", "medications", "She takes simvastatin."),
        ("Let me have a good look at her scalp.", "physical_exam", "The scalp is scaly."),
        ("Let me see you walk.", "physical_exam", "Her gait is broad."),
        ("Get maternal vitals.", "vital_signs", "Her pulse is 118/min."),
        ("Check the red cell indices.", "laboratory", "Mean corpuscular volume is 71 fL."),
        ("Are your ankles swollen?", "physical_exam", "There is pitting edema of the lower extremities."),
        ("Do you have a cough at night?", "present_illness", "A dry cough wakes her."),
        ("What exactly were you doing?", "present_illness", "It began while she was painting a fence."),
        ("Does she seem thirstier?", "present_illness", "She has polydipsia."),
        ("Does it hurt more when you eat?", "present_illness", "The ache worsens with chewing."),
        ("Did you wear any protective gear?", "present_illness", "She had no respirator on."),
        ("Any medicines during the pregnancy?", "family_history", "Her mother was taking lithium."),
        ("Does it sting when you pee?", "present_illness", "Urination is painful."),
        ("Any scratch marks on the skin?", "physical_exam", "The trunk has excoriations."),
        ("Is your son affected?", "family_history", "Her son has seizures."),
        ("Is she anemic?", "laboratory", "Hemoglobin is 8 g/dL."),
        ("Type and screen.", "laboratory", "Her blood group is B."),
        ("Open wide, let me look at your throat.", "physical_exam", "The tonsils are red."),
        ("Do you like a drink?", "social_history", "She has two glasses of wine a night."),
        ("Get respiratory cultures.", "laboratory", "Sputum culture grows Klebsiella."),
        ("Check the wound.", "physical_exam", "The wound is clean."),
        ("Sterile speculum.", "physical_exam", "The cervix is closed."),
        ("You may also have a nerve conduction study.", "other_tests", "Nerve conduction is slowed."),
        ("12-lead.", "other_tests", "An ECG is normal."),
        ("Has the pain moved?", "present_illness", "The pain spreads to her back."),
        ("Did she fall or bang it?", "present_illness", "There was no trauma."),
        ("How is your cholesterol?", "past_history", "She has dyslipidemia."),
        ("What do you take for your blood pressure?", "medications", "She takes ramipril."),
        ("Have you given her anything for the cough?", "medications", "She has been given honey and ibuprofen."),
        ("Do you feel your heart thumping?", "present_illness", "She has palpitations."),
        ("Send a stool culture.", "laboratory", "Stool tests show no infection."),
        # Two phrases share a word.
        ("Is her hair thinning?", "present_illness", "She has facial hair loss."),
        # In another section than the question suggests.
        ("Let me look at your arm.", "present_illness", "She has a deep wound on the left forearm."),
        ("Test for Chvostek's sign.", "other_tests", "Tapping the cheek makes it twitch."),
        # The words of a name stand apart.
        ("Check the lung volumes.", "other_tests", "The volume of each lung is small."),
    ],
)
def test_the_fact_is_found(question, section, fact):
    assert 1 in ids(question, (section, fact))


@pytest.mark.parametrize(
    ("question", "section", "fact"),
    [
        ("Any numbness in your back or legs?", "physical_exam", "The legs are thin."),
        ("Order a CT of the pelvis.", "imaging", "An x-ray of the pelvis is normal."),
        ("Is anyone at home coughing?", "present_illness", "She coughs all night."),
        ("How much tea do you drink?", "social_history", "She never drinks alcohol."),
        ("Has your appetite come back?", "present_illness", "Her back is stiff."),
        ("How is your mood?", "social_history", "She spent a month on a farm."),
        ("Do you have any medical conditions?", "past_history", "Her vaccines are up to date."),
        ("Let me look at your knee.", "present_illness", "Her knee aches."),
        ("Have you lost control of your bowels?", "present_illness", "She has urinary incontinence."),
        ("Do you have any marks like a mole?", "other_tests", "Biopsy of a mole shows atypia."),
    ],
)
def test_a_fact_that_only_shares_a_word_is_kept_back(question, section, fact):
    assert 1 not in ids(question, (section, fact))


def test_the_opening_is_no_answer_about_what_sets_the_complaint_off():
    assert ids("Any triggers or patterns that make the fever and cough worse?") == ()


def test_your_mother_is_the_patient_only_to_the_child_who_brought_her():
    question, history = "What medical problems does your mother have?", ("past_history", "She has gout.")
    assert ids(question, history, opening="She is brought in by her son.") == (1,)
    assert ids(question, history, opening="She is brought in by her husband.") == ()


@pytest.mark.parametrize(
    ("order", "its_own", "another"),
    [
        ("blood cultures", "Blood cultures are sterile.", "Urine culture grows Proteus."),
        ("a throat culture", "A throat culture is sterile.", "Blood cultures grow Listeria."),
        ("a wound culture", "Culture of the wound grows Proteus.", "Gastroscopy shows an ulcer."),
        ("a liver biopsy", "Liver biopsy shows steatosis.", "A Pap smear is normal."),
        ("a Pap smear", "A Pap smear is normal.", "A biopsy shows granulomas."),
        ("a pleural biopsy", "Pleural biopsy shows granulomas.", "Cytology of the pleural fluid is normal."),
        ("a Holter monitor", "Holter monitoring shows pauses.", "An ECG is normal."),
        ("an MR venogram", "MR venography is normal.", "MRI of the brain is normal."),
        ("a skeletal survey", "A skeletal survey is normal.", "A chest x-ray is normal."),
        ("a pelvic ultrasound", "Transvaginal ultrasound shows a cyst.", "Abdominal ultrasound shows gallstones."),
        ("a blood gas", "Arterial pH is 7.21.", "Serum bicarbonate is 24 mEq/L."),
        ("a glucose tolerance test", "A glucose tolerance test is abnormal.", "Serum glucose is 88 mg/dL."),
        ("a QuantiFERON", "An interferon gamma release assay is positive.", "A tuberculin test is positive."),
        ("BRCA testing", "Sequencing shows a BRCA2 mutation.", "The karyotype is 46,XX."),
        ("immunoglobulin levels", "Serum IgG is 300 mg/dL.", "Antinuclear antibodies are positive."),
    ],
)
def test_no_test_stands_in_for_another(order, its_own, another):
    assert ids(f"Order {order}.", ("laboratory", its_own)) == (1,)
    assert ids(f"Order {order}.", ("laboratory", another)) == ()


@pytest.mark.parametrize(
    ("question", "section", "fact"),
    [
        ("Is the lump mobile?", "physical_exam", "The lump is immobile."),
        ("Is he coping?", "present_illness", "He copes badly with the noise."),
        ("Have you had a cough like this before?", "present_illness", "For years she has had bouts of cough."),
        ("Are your joints stiff?", "present_illness", "Her joints are stiffer in winter."),
        ("Has she had the rubella vaccine?", "past_history", "Her vaccines are up to date."),
        ("Is the skin peeling?", "physical_exam", "There is desquamation of the fingers."),
        ("Are there crackles?", "physical_exam", "The lungs are clear to auscultation."),
        ("Does anyone in your family cough?", "family_history", "Her aunt has similar symptoms."),
        ("Did the steroids help?", "outcome", "She recovered within a week."),
        ("What do you do for a living?", "imaging", "She works as a CT technician."),
    ],
)
def test_a_fact_that_the_first_reading_passes_over(question, section, fact):
    assert 1 in ids(question, (section, fact))


def test_a_result_is_never_a_guess():
    assert ids("Is the lump mobile?", ("imaging", "Ultrasound shows an immobile lump.")) == ()


def test_a_mishap_is_told_again():
    assert ids("What happened?", opening="She presents after a fall from a ladder.") == (0,)
    assert ids("What happened next?", opening="She presents after a fall from a ladder.") == ()


@pytest.mark.parametrize(("temperature", "told"), [("36.9°C", ()), ("39.2°C", (1,))])
def test_a_normal_temperature_is_no_history_of_fever(temperature, told):
    assert ids("Have you experienced any fever?", ("vital_signs", f"Her temperature is {temperature}.")) == told


@pytest.mark.parametrize(
    ("turn", "told"),
    [
        ("I recommend a chest x-ray.", (1,)),
        ("I recommend that you come in for a chest x-ray.", ()),
        ("Let's get a blood count. Depending on the results, we will do a chest x-ray.", ()),
    ],
)
def test_a_plan_for_later_gets_no_result(turn, told):
    assert ids(turn, ("imaging", "A chest x-ray shows a cavity.")) == told


@pytest.mark.parametrize(
    ("order", "finding", "other"),
    [
        ("I'm going to tap your reflexes.", "Her ankle jerks are brisk.", "Her knee is swollen."),
        ("I'll move your elbow to check the tone.", "She has cogwheeling.", "Her lungs are clear."),
        ("Check her work of breathing.", "There is nasal flaring.", "Her abdomen is soft."),
        ("Let me feel your pulse.", "She has an irregular pulse.", "Her temperature is 37 C."),
        ("Show me your hands.", "She has long fingers.", "Her feet are flat."),
        ("Let me see your tongue.", "Her mucous membranes are dry.", "Her pupils are small."),
        ("Let me feel the thigh muscles.", "Her left thigh is firm.", "Her neck is supple."),
        ("I'll test the power in your arms.", "The rest of the examination is normal.", "She has a murmur."),
        ("Stick out your tongue.", "Her tongue is smooth.", "Her nails are brittle."),
        ("Walk to the door for me.", "Her gait is shuffling.", "Her voice is soft."),
        ("Follow my finger.", "She has nystagmus.", "Her fingers are clubbed."),
    ],
)
def test_what_is_done_at_the_bedside_gets_its_finding(order, finding, other):
    assert ids(order, ("physical_exam", finding), ("physical_exam", other)) == (1,)


@pytest.mark.parametrize(("finding", "state"), [("Her tongue is red.", "effective_advice"), ("She limps.", "demand")])
def test_a_demand_is_declined_unless_its_finding_is_on_record(finding, state):
    patient = Patient({"facts": [Fact(0, finding, (), "physical_exam")]})
    assert patient.ask("Open your mouth.").state == state


@pytest.mark.parametrize(
    ("turn", "section", "fact"),
    [
        ("Let me tap on your belly.", "imaging", "A CT of the abdomen shows a mass."),
        ("Aspirate the swelling.", "physical_exam", "There is a swelling behind the knee."),
        ("Any alcohol or drugs?", "medications", "She takes ramipril."),
        ("Are you allergic to antibiotics?", "medications", "She takes no medications."),
        ("Did you have valve trouble as a child?", "physical_exam", "There is a murmur."),
    ],
)
def test_a_fact_on_the_same_subject_is_not_always_an_answer(turn, section, fact):
    assert ids(turn, (section, fact)) == ()


def test_a_site_that_the_question_names_does_not_say_where():
    facts = [("present_illness", "Her headache is mild."), ("present_illness", "The pain is in her forehead.")]
    assert ids("Where in your head is the pain?", *facts, opening="She has a headache.") == (2,)
