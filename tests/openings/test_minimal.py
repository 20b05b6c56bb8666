from pathlib import Path

import pytest

from convert.case import Case, ReportContext
from convert.grammar.rendering import render
from convert.grammar.tagging import tagged
from convert.openings.complaints import presents_with
from convert.pipeline.plan import fact_stages
from convert.settings import CaseSettings

LINES = (Path(__file__).parent / "examples.txt").read_text(encoding="utf-8").splitlines()
EXAMPLES = [line.strip() for line in LINES if line and not line.startswith("#")]


def opened(vignette, report=None, answer=None):
    question = "What is the next step?"
    case = Case(id="1", source="s", source_id="0", vignette=vignette, question=question, answer=answer, report=report)
    for stage in fact_stages(CaseSettings()):
        case = stage(case)
    return case


@pytest.mark.parametrize(("vignette", "opening"), list(zip(EXAMPLES[::2], EXAMPLES[1::2], strict=True)))
def test_the_opening(vignette, opening):
    case = opened(vignette)
    assert case.initial_presentation == (vignette if opening == "=" else opening)
    assert ("no_complaint" in case.flags) == (opening.startswith("The patient is") and ". " not in opening)


@pytest.mark.parametrize(
    ("vignette", "opening"),
    [
        (
            "STATION 3: ABDOMEN\n\nDoor note\n"
            "Tessa Quill, 41, has been doubled up since breakfast. She has vomited twice.\n"
            "\nFindings\nThe abdomen is rigid.",
            "Tessa Quill, 41, has been doubled up since breakfast. She has vomited twice.",
        ),
        (
            "Dear Doctor,\n\nThank you for seeing Ivo, a 33-year-old baker with a year of wheezing. "
            "He had a fever in May.",
            "Thank you for seeing Ivo, a 33-year-old baker with a year of wheezing.",
        ),
        (
            "The nurse is caring for a 70-year-old client who had a stroke 2 days ago. The client takes aspirin. "
            "The client reports calf pain. The pulse is 90/min.",
            "The nurse is caring for a 70-year-old client who had a stroke 2 days ago. The client reports calf pain.",
        ),
        (
            "My words come out in the wrong order. It is worst on the phone. I work in a bank. I'm 55.",
            "The patient is a 55-year-old. My words come out in the wrong order. It is worst on the phone.",
        ),
        (
            "- Woman, 38\n- Five days of cough and fever\n- Smoker\n- Crackles at the left base",
            "A 38-year-old woman presents with five days of cough and fever.",
        ),
        (
            "70F BIBA. Sudden dyspnea at rest, worse lying flat. PMH HTN.",
            "A 70-year-old woman is brought in by ambulance. Sudden dyspnea at rest, worse lying flat.",
        ),
        (
            "Ines is a 30-year-old. She works as a vet. She does not smoke. She takes no drugs. She has a sore eye.",
            "Ines is a 30-year-old. She has a sore eye.",
        ),
        (
            "Patient: girl, 14 years\nProblem: no periods yet\nBirth: at term\nHeight: 140 cm",
            "The patient is a 14-year-old girl. Problem: no periods yet.",
        ),
        (
            "A 60-year-old man is in a cast for a fracture that he had 3 days ago. He is now talking nonsense.",
            "A 60-year-old man is in a cast for a fracture that he had 3 days ago. He is now talking nonsense.",
        ),
        (
            "You are on call when a 50-year-old man comes in wheezing and sweating. He smokes.",
            "You are on call when a 50-year-old man comes in wheezing and sweating.",
        ),
    ],
)
def test_a_case_in_another_style_opens_in_its_own_words(vignette, opening):
    case = opened(vignette)
    assert (case.initial_presentation, case.flags) == (opening, ())


def test_a_passage_that_names_the_answer_is_not_quoted():
    case = opened("Dear Doctor,\n\nPlease see Ivo, 33, who has gout. He has pain in one toe. He smokes.", answer="Gout")
    assert case.initial_presentation == "A 33-year-old man presents with pain in one toe."


@pytest.mark.parametrize(
    ("complaint", "opening"),
    [
        ("Swollen left leg", "A 50-year-old man presents with swollen left leg."),
        ("SOB", "A 50-year-old man presents with SOB."),
        ("?MS", "A 50-year-old man presents with possible MS."),
        ("tired all the time", "The patient is a 50-year-old man. Chief complaint: tired all the time."),
        ("can't sleep", "The patient is a 50-year-old man. Chief complaint: can't sleep."),
        ("not eating", "The patient is a 50-year-old man. Chief complaint: not eating."),
        ("bitten by a dog", "The patient is a 50-year-old man. Chief complaint: bitten by a dog."),
        ("medication review", "The patient is a 50-year-old man. Chief complaint: medication review."),
    ],
)
def test_only_the_name_of_a_complaint_follows_presents_with(complaint, opening):
    assert opened(f"Age: 50\nSex: M\nPC: {complaint}\nPMH: asthma").initial_presentation == opening


def test_a_note_without_a_complaint_opens_with_what_was_found():
    case = opened("Age: 50 years\nSex: M\nChief Complaint:\nNone (a kidney mass found on a scan).")
    assert case.initial_presentation == "A 50-year-old man presents with a kidney mass found on a scan."


@pytest.mark.parametrize(
    ("arrival", "visibility"),
    [
        ("comes to the clinic", "opening"),
        ("is brought to the emergency department by his wife", "opening"),
        ("is referred to a dermatologist", "opening"),
        ("is brought to the emergency department by the police", "on_request"),
        ("is brought to the hospital by helicopter", "on_request"),
        ("is admitted to the intensive care unit", "opening"),
    ],
)
def test_a_bare_visit_is_kept_but_not_asked_for(arrival, visibility):
    facts = opened(f"A 60-year-old man {arrival} because of a rash. He has a fever.").facts
    assert [fact.visibility for fact in facts if fact.text == f"He {arrival}."] == [visibility]


def test_a_suspected_disease_does_not_open_the_case_when_the_answer_is_cut_from_its_list():
    complaint = tagged("suspected gout, cellulitis and osteomyelitis of the foot")
    assert [render(one) for one in presents_with(complaint)] == [
        "Presents with suspected gout, cellulitis and osteomyelitis of the foot."
    ]


def test_an_opening_leaves_something_to_ask():
    case = opened("A 48-year-old man undergoes chemotherapy. He develops hematuria.")
    assert "on_request" in {fact.visibility for fact in case.facts}


def test_a_note_may_quote_the_complaint():
    case = opened(
        "Age: 2 years\nSex: F\nReason for Visit: brought in by her aunt because “her foot turns in”\nPMH: none"
    )
    assert case.initial_presentation == "A 2-year-old girl presents because “her foot turns in”."


@pytest.mark.parametrize(
    ("text", "is_askable"),
    [
        ("A radiograph of the knee is shown.", False),
        ("A picture of the rash is shown below.", False),
        ("A picture of the ulcer is shown below.", True),
        ("An MRI is ordered as seen in Figure C.", False),
        ("Skin examination is notable for the findings in Figure A.", False),
        ("An MRI shows a torn meniscus (see image).", True),
        ("The doctor orders a throat culture. The throat culture grows streptococci.", False),
        ("The doctor orders a throat culture.", True),
        ("A skin biopsy is performed. Serum sodium is 140 mEq/L.", True),
    ],
)
def test_a_pointer_or_an_answered_order_is_kept_but_not_asked_for(text, is_askable):
    facts = opened(f"A 60-year-old man has a rash. He smokes. {text} What is the cause?").facts
    (fact,) = (fact for fact in facts if fact.text.startswith(text.partition(". ")[0]))
    assert (fact.visibility == "on_request") == is_askable


def test_a_well_child_visit_does_not_tell_that_the_child_is_well():
    facts = opened("A 4-year-old girl comes for a well-child visit. She appears well. Her pulse is 90/min.").facts
    assert [fact.visibility for fact in facts if "well" in fact.text] == ["opening", "on_request"]


@pytest.mark.parametrize(
    ("vignette", "opening"),
    [
        (
            "A 52-year-old man was a welder with a long addiction to tobacco. He presented to us with hoarseness.",
            "A 52-year-old man presents with hoarseness.",
        ),
        (
            "A 52-year-old man was referred for a scan by his doctor. He was a welder. He had gout. He took no drugs. "
            "He reported pain in the flank.",
            "A 52-year-old man presents for a scan. He reported pain in the flank.",
        ),
        (
            "A 52-year-old man was diagnosed with lymphoma in 2019, with symptoms of fever and itching.",
            "A 52-year-old man presents with fever and itching.",
        ),
        (
            "A 52-year-old man came to us for routine follow-up. Ultrasound showed a mass in the left kidney.",
            "A 52-year-old man presents for routine follow-up. Ultrasound showed a mass in the left kidney.",
        ),
        (
            "A 52-year-old man presented with cirrhosis. He was a welder. He had noticed swelling of both ankles.",
            "A 52-year-old man presents with cirrhosis. He had noticed swelling of both ankles.",
        ),
    ],
)
def test_a_reports_opening_takes_the_complaint_from_where_it_is_told(vignette, opening):
    assert opened(vignette, ReportContext()).initial_presentation == opening


@pytest.mark.parametrize(
    ("text", "first", "visibility"),
    [
        (
            "On day 2, an MRI of the neck was performed. On day 2, the MRI showed a cyst in the neck.",
            "On day 2",
            "opening",
        ),
        ("To find the cause, a thorough CT was done. The CT showed a cyst.", "To find", "opening"),
        ("He smokes. Laboratory tests are pending.", "Laboratory", "opening"),
        ("He is brought to the hospital by ambulance.", "He is brought", "opening"),
        ("A biopsy of the liver is performed. His serum ALT is 90 U/L.", "A biopsy", "on_request"),
        ("He has a fever. He is transferred to the ICU.", "He is transferred", "on_request"),
    ],
)
def test_only_what_says_nothing_is_filler(text, first, visibility):
    case = opened(f"A 52-year-old man presents with a cough. {text}")
    assert next(fact for fact in case.facts if fact.text.startswith(first)).visibility == visibility


@pytest.mark.parametrize(
    ("vignette", "opening", "is_flagged"),
    [
        (
            "A 30-year-old man was brought to us after a bicycle accident. There was swelling of the left knee.",
            "A 30-year-old man presents after a bicycle accident. There was swelling of the left knee.",
            False,
        ),
        (
            "This is the case of a 15-year-old boy with neck pain. He had tingling in one hand.",
            "A 15-year-old boy presents with neck pain.",
            False,
        ),
        (
            "A 6-year-old girl presented with symptoms of asthma. Her pulse was 90/min.",
            "A 6-year-old girl presents with symptoms of asthma.",
            False,
        ),
        (
            "A 50-year-old woman was referred for a dental treatment. She does not smoke.",
            "A 50-year-old woman presents for a dental treatment.",
            True,
        ),
    ],
)
def test_a_reports_opening_has_a_complaint_or_a_flag(vignette, opening, is_flagged):
    case = opened(vignette, ReportContext())
    assert (case.initial_presentation, "no_complaint" in case.flags) == (opening, is_flagged)


@pytest.mark.parametrize(
    ("step", "visibility"),
    [
        ("Further evaluation with MRI was recommended.", "opening"),
        ("She was referred to a cardiologist.", "opening"),
        ("The reads were aligned with version 2 of the software.", "opening"),
        ("A biopsy of the liver was performed.", "on_request"),
        ("She was transferred to the ICU.", "on_request"),
        ("An MRI was performed, which was worrying.", "on_request"),
    ],
)
def test_a_reports_routine_step_is_filler(step, visibility):
    case = opened(
        f"A 52-year-old woman presented with a cough. Examination showed a rash. {step} CT showed a cyst.",
        ReportContext(),
    )
    assert case.facts[-2].visibility == visibility


@pytest.mark.parametrize(
    ("complaint", "kept"),
    [
        ("cough, fever and chills 3 days after testing positive for influenza", "cough, fever and chills"),
        ("influenza, headache and vomiting", "headache and vomiting"),
    ],
)
def test_a_complaint_loses_only_the_part_that_names_the_answer(complaint, kept):
    case = opened(f"A 52-year-old man presents with {complaint}. His pulse is 90/min.", answer="Influenza")
    assert case.initial_presentation == f"A 52-year-old man presents with {kept}."
