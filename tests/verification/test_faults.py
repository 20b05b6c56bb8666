import pytest
from hypothesis import given
from hypothesis import strategies as st

from convert.verification.faults import find_faults

PAIRED = "Her sodium and chloride were 131 mEq/L and 94 mEq/L, respectively."
VITALS = "Her temperature is 38.4°C (101.1°F), pulse is 96/min, and respirations are 18/min."
TEMPERATURE = "Her temperature is 38.4°C (101.1°F)."

# The source, then its facts between slashes.
SOUND = [
    (VITALS, f"{TEMPERATURE} // Her pulse is 96/min. // Her respirations are 18/min."),
    (VITALS, f"{TEMPERATURE} // Her heart rate is 96 beats per minute. // Her respiratory rate is 18/min."),
    (
        "A 54-year-old man presents to the clinic because of hiccups and hoarseness.",
        "The patient is a 54-year-old man. // He presents to the clinic. // He presents with hiccups. // "
        "He presents with hoarseness.",
    ),
    ("He has no rash, joint pain or dysuria.", "He has no rash. // He has no joint pain. // He has no dysuria."),
    ("He has joint stiffness and pain.", "He has joint stiffness. // He has joint pain."),
    (PAIRED, "Her sodium was 131 mEq/L. // Her chloride was 94 mEq/L."),
    ("The wound is dry with no exudate.", "The wound is dry. // The wound has no exudate."),
    ("She denies wheezing and hemoptysis.", "She has no wheezing. // She denies hemoptysis."),
    ("He has neither nausea nor vertigo.", "He has no nausea. // He has no vertigo."),
    ("He neither smokes nor vapes.", "He does not smoke. // He does not vape."),
    ("She doesn't smoke and drinks cider weekly.", "She does not smoke. // She drinks cider weekly."),
    (
        "He does not smoke, vape, or chew tobacco.",
        "He does not smoke. // He does not vape. // He does not chew tobacco.",
    ),
    ("There is no edema, and the calves are soft.", "There is no edema. // The calves are soft."),
    ("Examination shows no rash and a supple neck.", "Examination shows no rash. // Examination shows a supple neck."),
    ("Tests for HIV and syphilis are negative.", "A test for HIV is negative. // A test for syphilis is negative."),
    ("No clubbing or cyanosis is seen.", "No clubbing is seen. // No cyanosis is seen."),
    ("The abdomen is soft and nontender.", "The abdomen is soft. // The abdomen is not tender."),
    ("He has knee pain but no hip pain.", "He has knee pain. // He has no hip pain."),
    (
        "Her medications are digoxin and warfarin.",
        "Her medications include digoxin. // Her medications include warfarin.",
    ),
    (
        "For 3 days he has had hiccups and a fever of 39°C.",
        "For 3 days he has had hiccups. // For 3 days he has had a fever of 39°C.",
    ),
    (
        "She has had bloating and cramps for two weeks.",
        "She has had bloating for 2 weeks. // She has had cramps for two weeks.",
    ),
    ("His aunt has gout and lupus.", "His aunt has gout. // His aunt has lupus."),
    ("His aunt has gout, and he has lupus.", "His aunt has gout. // He has lupus."),
    (
        "His mother says that he snores and drools.",
        "His mother says that he snores. // His mother says that he drools.",
    ),
    (
        "Power is 3/5 in the left arm and 5/5 in the right arm.",
        "Power is 3/5 in the left arm. // Power is 5/5 in the right arm.",
    ),
    ("He had hepatitis A and mumps.", "He had hepatitis A. // He had mumps."),
    ("Vital signs are as follows:", ""),
    (
        "A girl with no allergies presents with hives.",
        "The patient is a girl. // She has no allergies. // She presents with hives.",
    ),
    ("T 99 F HR 70 bpm", "HR is 70 bpm. // T is 99 F."),
]

FAULTY = [
    ("changed_number", PAIRED, "Her sodium was 94 mEq/L. // Her chloride was 131 mEq/L."),
    (
        "invented_fact",
        "The liver is smooth, and the spleen is firm with small nodules.",
        "The liver is smooth. // The spleen is firm. // The liver has nodules. // The spleen has small nodules.",
    ),
    ("changed_number", VITALS, f"{TEMPERATURE} // Her pulse is 69/min. // Her respirations are 18/min."),
    ("changed_number", VITALS, f"{TEMPERATURE} // Her pulse is 18/min. // Her respirations are 96/min."),
    ("changed_number", VITALS, f"{TEMPERATURE} // Her pulse is 18/min and respirations are 96/min."),
    (
        "changed_number",
        "Total bilirubin is 4 mg/dL and direct bilirubin is 3 mg/dL.",
        "Total bilirubin is 3 mg/dL. // Direct bilirubin is 4 mg/dL.",
    ),
    ("changed_number", "Her blood pressure is 150/90 mm Hg.", "Her blood pressure is 90/150 mm Hg."),
    ("changed_number", "The base excess is -6 mEq/L.", "The base excess is 6 mEq/L."),
    (
        "changed_number",
        "Temperature, 37 °C; pulse, 64/min; respirations, 12/min.",
        "Temperature is 37 °C. // Pulse is 12/min. // Respirations are 64/min.",
    ),
    (
        "changed_number",
        "He has had hiccups for 3 days and a rash for 5 days.",
        "He has had hiccups for 5 days. // He has had a rash for 3 days.",
    ),
    (
        "changed_number",
        "He has had hiccups for 3 days and a rash.",
        "He has had hiccups. // He has had a rash for 3 days.",
    ),
    ("changed_unit", "He takes 50 mcg of thyroxine.", "He takes 50 mg of thyroxine."),
    ("changed_unit", "Glucose is 90 mg/dL.", "Glucose is 90 mg/L."),
    ("changed_unit", "Glucose is 90 mg/dL.", "Glucose is 90."),
    ("changed_unit", "It began 3 days ago.", "It began 3 weeks ago."),
    (
        "changed_negation",
        "He has no rash, joint pain or dysuria.",
        "He has no rash. // He has joint pain. // He has no dysuria.",
    ),
    ("changed_negation", "He has a cough but no rash.", "He has no cough. // He has a rash."),
    ("changed_negation", "He has a cough without fever.", "He has a fever without cough."),
    ("changed_negation", "He has knee pain but no hip pain.", "He has no knee pain. // He has hip pain."),
    ("changed_negation", "She does not smoke and drinks cider.", "She does not smoke. // She does not drink cider."),
    ("changed_negation", "The culture is negative.", "The culture is positive."),
    ("changed_negation", "The abdomen is nontender.", "The abdomen is tender."),
    ("changed_negation", "He has no rash and chills.", "He has no rash. // He has chills."),
    ("changed_negation", "The scan is normal.", "The scan is abnormal."),
    ("changed_negation", "He takes no medications.", "He takes medications."),
    ("changed_negation", "He is able to walk.", "He is unable to walk."),
    ("changed_side", "The left knee is swollen.", "The right knee is swollen."),
    ("changed_side", "The knee is swollen.", "The right knee is swollen."),
    (
        "changed_side",
        "He has a left ptosis and a right hemiparesis.",
        "He has a right ptosis. // He has a left hemiparesis.",
    ),
    ("changed_person", "His aunt has gout and lupus.", "His aunt has gout. // He has lupus."),
    ("changed_person", "His aunt has gout, and his uncle has lupus.", "His uncle has gout. // His aunt has lupus."),
    ("changed_person", "His aunt has gout, and he has lupus.", "He has gout. // His aunt has lupus."),
    ("changed_person", "He has gout.", "His father has gout."),
    ("changed_person", "He has gout.", "She has gout."),
    (
        "changed_person",
        "She has a family history of gout and lupus.",
        "She has a family history of gout. // She has a history of lupus.",
    ),
    ("invented_fact", "He has gout.", "He has gout. // He has lupus."),
    ("invented_fact", "He has gout.", "He has severe gout."),
    ("invented_fact", "He has hypokalemia.", "He has hyperkalemia."),
    ("invented_fact", "He has dysphagia.", "He has dysphasia."),
    ("invented_fact", "He had hepatitis B.", "He had hepatitis A."),
    ("invented_fact", "The liver is firm and the spleen is tender.", "The liver is tender. // The spleen is firm."),
    (
        "invented_fact",
        "She has elevated lipase and decreased calcium.",
        "She has decreased lipase. // She has elevated calcium.",
    ),
    ("invented_fact", "It was a wasp or a hornet.", "It was a wasp. // It was a hornet."),
    ("invented_fact", "CRP is <5 mg/L.", "CRP is >5 mg/L."),
    ("lost_finding", "He has gout and lupus.", "He has gout."),
    ("lost_finding", "He has possible gout.", "He has gout."),
    ("lost_finding", VITALS, "Her temperature is 38.4°C. // Her pulse is 96/min. // Her respirations are 18/min."),
    ("lost_finding", "He has gout.", ""),
    ("lost_finding", "A skin biopsy is performed.", "A skin biopsy is."),
    ("invented_fact", "He has gout.", "He has gout. // He takes medications."),
    ("invented_fact", "He has hiccups.", "He was diagnosed with hiccups."),
    ("changed_negation", "The culture is negative.", "The culture is not negative."),
    ("changed_negation", "Vital signs are normal.", "Vital signs are not normal."),
    ("changed_negation", "He cannot stand without help.", "He cannot stand with help."),
    (
        "changed_number",
        "Serum urea is 30 mg/dL and serum iron is 9 umol/L.",
        "Serum urea is 9 umol/L. // Serum iron is 30 mg/dL.",
    ),
]


def kinds(source, facts, **more):
    return {fault.kind for fault in find_faults(source, facts.split(" // ") if facts else [], **more)}


@pytest.mark.parametrize(("source", "facts"), SOUND)
def test_sound_facts_pass(source, facts):
    assert kinds(source, facts) == set()


@pytest.mark.parametrize(("kind", "source", "facts"), FAULTY)
def test_faulty_facts_fail(kind, source, facts):
    assert kind in kinds(source, facts)


def test_a_pronoun_may_become_its_antecedent():
    context = "His mother has brought him in for a rash."
    assert kinds("She has asthma and gout.", "The mother has asthma. // The mother has gout.", context=context) == set()
    assert kinds("It itches at night.", "The rash itches at night.", context=context) == set()
    assert kinds("She has asthma.", "The patient has asthma.", context=context) == {"changed_person"}
    assert "invented_fact" in kinds("She has asthma.", "She has asthma. // She has a rash.", context=context)


def test_a_row_needs_its_specimen_but_not_a_bare_title():
    headings = "Laboratory examination shows:\nUrine"
    assert kinds("Protein 2+", "Urine protein: 2+", headings=headings) == set()
    assert kinds("Protein 2+", "Protein: 2+", headings=headings) == {"lost_finding"}
    assert "invented_fact" in kinds("Protein 2+", "Serum protein: 2+", headings=headings)


def test_the_message_names_the_fact_and_both_values():
    fault = find_faults("Her pulse is 96/min.", ["Her pulse is 69/min."])[0]
    assert fault.message.startswith('"Her pulse is 69/min." says "69/min" where the source has "96/min"')


PIECES = "no not or and , ; . ( ) / A he she his mother left right 3 4.5 mg days pain rash is negative nor non- by in"
TEXTS = st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=3), max_size=14).map(" ".join)


@given(TEXTS, st.lists(TEXTS, max_size=3), TEXTS)
def test_any_text_gets_a_verdict_and_a_new_number_never_passes(source, facts, context):
    assert find_faults(source, [*facts, "The count is 987654."], context=context)


def test_a_shared_duration_is_no_rival_of_a_time_under_another_preposition():
    source = "She comes in at 20 weeks gestation with chills and a rash for 3 days."
    facts = ["She comes in at 20 weeks gestation.", "She comes in with chills for 3 days."]
    assert find_faults(source, [*facts, "She comes in with a rash for 3 days."]) == []
