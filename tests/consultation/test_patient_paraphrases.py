"""Questions that name their subject only in a roundabout way, or share nothing but their subject with the answer."""

import re

import pytest

from convert import Fact, Patient
from convert.consultation.patient.concepts import vocabulary
from convert.consultation.patient.intent import intent_of
from convert.consultation.patient.replies import TOO_MANY_QUESTIONS
from convert.text.lexicon import cue_groups

GROUPS = cue_groups("consultation/patient/paraphrases")


def patient_with(*facts, **options):
    record = [Fact(0, "He has a cough.", (), "chief_complaint", visibility="opening")]
    for number, (section, text) in enumerate(facts, 1):
        record.append(Fact(number, text, (), section, assertion="absent" if " no " in text else "present"))
    return Patient({"facts": record}, **options)


@pytest.mark.parametrize(
    ("question", "section", "fact"),
    [
        ("Are your jeans getting baggy?", "present_illness", "He reports weight loss."),
        ("How baggy have those jeans become?", "present_illness", "He reports weight loss."),
        ("Does bread ever lodge?", "present_illness", "He has dysphagia."),
        ("Do you splash your cash about?", "present_illness", "He has been manic."),
        ("Let's pop him on the scales.", "physical_exam", "He weighs 9 kg."),
        ("Any stigmata of cirrhosis?", "physical_exam", "There is palmar erythema."),
        ("What is the transfer factor?", "other_tests", "DLCO is reduced."),
        # Other forms of a word, and other names of a drug.
        ("Is he dystonic?", "physical_exam", "There is dystonia."),
        ("Are you taking Coumadin?", "medications", "He takes warfarin."),
        ("Are you on a calcium channel blocker?", "medications", "He takes diltiazem."),
        ("Any prednisone?", "medications", "He was given steroids."),
        # A neighbouring part, or a wider word.
        ("Any tenderness over the spleen?", "physical_exam", "The left upper quadrant is tender."),
        ("Any skin lesions?", "physical_exam", "Examination of the skin is normal."),
        ("Were you kicked?", "present_illness", "There was no trauma."),
        ("What's your line of work?", "social_history", "He is a welder."),
        ("Any travel?", "social_history", "He has not traveled anywhere."),
        ("Did you get any warning?", "present_illness", "Just before the attack he was nauseated."),
    ],
)
def test_the_fact_is_found(question, section, fact):
    assert patient_with((section, fact)).ask(question).fact_ids == (1,)


@pytest.mark.parametrize(
    ("question", "section", "fact"),
    [
        ("Any nausea since the tablets were switched?", "medications", "He takes ramipril."),
        ("Are your mother's jeans getting baggy?", "present_illness", "He reports weight loss."),
        ("Does anyone at home have baggy jeans?", "present_illness", "He reports weight loss."),
        ("You should wear looser clothes.", "present_illness", "He reports weight loss."),
        ("Any ulcers in the mouth?", "physical_exam", "Examination of the skin is normal."),
        ("Any bruising on the abdomen?", "physical_exam", "The abdomen is soft."),
        ("Any blisters on the foot?", "physical_exam", "There are vesicles on the face."),
        ("Any prednisone?", "medications", "He takes dexamethasone."),
    ],
)
def test_a_like_wording_is_not_enough(question, section, fact):
    assert patient_with((section, fact)).ask(question).fact_ids == ()


def test_roundabout_questions_count_towards_the_cap():
    facts = [("present_illness", "He reports weight loss."), ("present_illness", "He has dysphagia.")]
    reply = patient_with(*facts, max_questions=1).ask("Are your jeans baggy? Does bread ever lodge?")
    assert len(reply.fact_ids) == 1
    assert reply.text.endswith(TOO_MANY_QUESTIONS)


def test_every_plain_question_asks_something():
    assert [plain for plain in GROUPS if not plain.startswith("$") and not intent_of(plain).topics] == []


def test_every_group_and_concept_in_a_pattern_exists():
    choices = {choice for entries in GROUPS.values() for entry in entries for choice in re.split("/| & !?", entry)}
    assert {choice for choice in choices if choice.startswith("$")} == {name for name in GROUPS if name.startswith("$")}
    concepts = {choice[1:] for choice in choices if choice.startswith("=")}
    assert {concept for concept in concepts if concept not in vocabulary().concepts_in(concept)} == set()
