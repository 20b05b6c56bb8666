"""Whole texts, as people type and save them, and the facts that they must give."""

import textwrap

import pytest

from convert import split_facts
from convert.dataset.folder import read_cases
from tests.small_conversions import convert, question

INTRODUCTION = "A 47-year-old woman presents with a rash for 5 days."
PROSE = (
    f"{INTRODUCTION} She has no history of Graves disease. She denies itching, joint pain or mouth ulcers. She takes"
    " NSAIDs for back pain. Her temperature is 37.9 C (100.2 F) and her pulse is 96/min. The calves are non-tender."
    " There is no ST depression on ECG. Her serum potassium is 3.1 mEq/L. What is the most likely diagnosis?"
)


def labelled(text):
    return [(fact.text, fact.section, fact.assertion, fact.subject) for fact in split_facts(text)]


def asked(text):
    """The facts after the introduction's."""
    return split_facts(f"{INTRODUCTION}\n{text}")[len(split_facts(INTRODUCTION)) :]


def texts(text):
    return [fact.text for fact in asked(text)]


@pytest.mark.parametrize("width", range(30, 121, 3))
def test_a_wrapped_text_gives_the_facts_of_one_line(width):
    assert labelled(textwrap.fill(PROSE, width)) == labelled(PROSE)


@pytest.mark.parametrize(
    "retyped",
    [
        PROSE.upper(),
        PROSE.lower(),
        PROSE.replace(". ", ".\n"),
        PROSE.replace(". ", "\n"),
        PROSE.replace(". ", ".\r\n\r\n"),
        "- " + PROSE.replace(". ", "\n- "),
        "<p>" + PROSE.replace(". ", ".</p>\n<p>").replace("NSAIDs", "<b>NSAIDs</b>") + "</p>",
        PROSE.replace(". ", ".<br>"),
        "# Case 4\n\n" + PROSE.replace("no history", "**no** history").replace("itching", "_itching_"),
        PROSE.replace("history of ", "history of\n").replace("is no ", "is no\n").replace("takes ", "takes\n"),
        PROSE.replace("-old", "-\nold").replace("non-", "non-\n").replace("temperature", "tempera-\nture"),
    ],
)
def test_however_a_text_is_typed_it_gives_the_same_facts(retyped):
    assert labelled(retyped) == labelled(PROSE)


@pytest.mark.parametrize(
    "bullet", ["- ", "-", "* ", "•\t", "•", "\uf0b7\t", "o\t", "o ", "– ", "  + ", "1. ", "\t", ""]
)
def test_each_item_under_a_denial_is_denied(bullet):
    found = asked(f"She denies:\n{bullet}Itching\n{bullet}Joint pain\nHer pulse is 96/min.")
    assert [(fact.text, fact.assertion) for fact in found] == [
        ("She denies itching.", "absent"),
        ("She denies joint pain.", "absent"),
        ("Her pulse is 96/min.", "present"),
    ]


@pytest.mark.parametrize(
    ("lead_in", "fact"),
    [
        ("Pertinent negatives:", "No wheeze."),
        ("Negative for", "Negative for wheeze."),
        ("She has none of the following:", "She has no wheeze."),
        ("She denies the following symptoms:", "She denies wheeze."),
        ("The following are absent:", "No wheeze."),
        ("She feels tired. There is no sign of:", "There is no sign of wheeze."),
        ("# Pertinent negatives\n", "No wheeze."),
        ("**Denies**", "Denies wheeze."),
    ],
)
def test_a_denial_reaches_the_last_item(lead_in, fact):
    last = asked(f"{lead_in}\n- stridor\n- wheeze")[-1]
    assert (last.text, last.assertion) == (fact, "absent")


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("She takes:\n- Warfarin 5 mg\n- Digoxin", ["She takes warfarin 5 mg.", "She takes digoxin."]),
        ("Pertinent negatives:\n- no wheeze", ["No wheeze."]),
        ("- Denies:\n  - wheeze\n- Sore throat", ["Denies wheeze.", "Sore throat."]),
        ("Denies:\n- wheeze\nReports:\n- sore throat", ["Denies wheeze.", "Reports sore throat."]),
        ("She denies: • wheeze • stridor. She smokes.", ["She denies wheeze.", "She denies stridor.", "She smokes."]),
        ("She denies:\nSkin:\n- itch\nChest:\n- wheeze", ["Skin: She denies itch.", "Chest: She denies wheeze."]),
        ("She denies:\n- Chest: wheeze, stridor", ["Chest: She denies wheeze.", "Chest: She denies stridor."]),
        ("She denies:\n- Allergies\n- Nose bleeds", ["She denies allergies.", "She denies nose bleeds."]),
        ("She denies:\ni. wheeze\nii. stridor", ["She denies wheeze.", "She denies stridor."]),
        ("Tests that were negative:\n- ANA", ["Tests that were negative: ANA."]),
        ("- Type 1 diabetes\n- Lost 3 kg", ["Type 1 diabetes.", "Lost 3 kg."]),
        ("Exam:\nANS: intact\nSkin: dry", ["ANS: intact.", "Skin: dry."]),
        ("+ sore throat\n- wheeze", ["Sore throat.", "No wheeze."]),
        ("HPI:\n-itchy at night\n-3 episodes of syncope", ["Itchy at night.", "3 episodes of syncope."]),
        ("Chest CT:\n- Small effusion\n- No mass", ["Chest CT: Small effusion.", "Chest CT: No mass."]),
        ("<p>She denies:</p><ul><li>wheeze</li><li>stridor</li></ul>", ["She denies wheeze.", "She denies stridor."]),
        ("Her WBC is 14 x 10<sup>9</sup>/L and CRP is <5.", ["Her WBC is 14 x 10^9/L.", "CRP is <5."]),
    ],
)
def test_a_list_item_takes_what_governs_it(text, facts):
    assert texts(text) == facts


@pytest.mark.parametrize(
    ("table", "facts"),
    [
        ("Laboratory studies show the following:\nSerum\nUrea 61 mg/dL", ["Serum urea is 61 mg/dL."]),
        ("Serum studies show:\nUrea 61 mg/dL\nUrine\nKetones 2+", ["Serum urea is 61 mg/dL.", "Urine ketones are 2+."]),
        ("Tests obtained on admission are as follows:\nUrea 61 mg/dL", ["On admission: Urea is 61 mg/dL."]),
        (
            "The results of a urinalysis are shown below:\npH 6.1\nColor deep red\nNitrites negative",
            ["Urinalysis: pH is 6.1.", "Urinalysis: Color deep red.", "Urinalysis: Nitrites are negative."],
        ),
        ("Urinalysis:\nColor pale yellow", ["Urinalysis: Color: pale yellow."]),
        ("Tests show:\nHIV 1 negative", ["HIV 1 is negative."]),
        (
            "A blood count on admission shows:\nHemoglobin 9 g/dL\nFerritin 8 ng/mL\nMCV 70 fL",
            [
                "Blood count on admission: Hemoglobin is 9 g/dL.",
                "On admission: Ferritin is 8 ng/mL.",
                "Blood count on admission: MCV is 70 fL.",
            ],
        ),
        (
            "Tests show:\nMeasured value Normal range\nVolume 90 ml < 50 ml\nLeakage present absent",
            ["Volume is 90 ml (normal range: < 50 ml).", "Leakage is present (normal range: absent)."],
        ),
        ("Tests show:\nFerritin\nLow\nUrea\n61 mg/dL", ["Ferritin: Low.", "Urea is 61 mg/dL."]),
        ("A day later, serum studies show:\nUrea 61 mg/dL", ["A day later: Serum urea is 61 mg/dL."]),
        (
            "Temp Pulse Resp BP\n38°C\n(100.4°F)\n96/min – 110/70 mm Hg\nSkin: dry",
            ["Temp is 38°C (100.4°F).", "Pulse is 96/min.", "BP is 110/70 mm Hg.", "Skin: dry."],
        ),
        (
            "Tests show: Serum: Na+: 131 mEq/L K+: 5.1 mEq/L Urea: 61 mg/dL She is admitted.",
            ["Serum Na+ is 131 mEq/L.", "Serum K+ is 5.1 mEq/L.", "Serum urea is 61 mg/dL.", "She is admitted."],
        ),
        (
            "Tests show: Urea 61 mg/dL pH 7.31 Lactate 4 mmol/L",
            ["Urea is 61 mg/dL.", "pH is 7.31.", "Lactate is 4 mmol/L."],
        ),
        ("| Symptom | Present |\n|---|---|\n| Itch | No |\n| Pain | Yes |", ["Itch: No.", "Pain: Yes."]),
        ("Skin | dry\nChest | clear", ["Skin: dry.", "Chest: clear."]),
        ("| Test | Result |\n|---|---|\n| Urine | |\n| Protein | 2+ |", ["Urine protein is 2+."]),
        ("Base excess -6\nLactate 4 mmol/L", ["Base excess is -6.", "Lactate is 4 mmol/L."]),
        (
            "| Test | Result | Unit | Reference range |\n|---|---|---|---|\n| Urea | 61 | mg/dL | 7-20 |",
            ["Urea is 61 mg/dL (reference range 7-20 mg/dL)."],
        ),
        ("| Pulse | BP |\n|---|---|\n| 96/min | 110/70 |", ["Pulse is 96/min.", "BP is 110/70."]),
        ("\tMonday\tFriday\nUrea\t61\t40", ["Urea is 61 (Monday), 40 (Friday)."]),
        (
            "<table><tr><th></th><th>Left</th><th>Right</th></tr><tr><td>Grip</td><td>5/5</td><td>2/5</td></tr></table>",
            ["Grip is 5/5 (Left), 2/5 (Right)."],
        ),
    ],
)
def test_a_row_keeps_its_specimen_test_time_and_column_and_no_more(table, facts):
    assert texts(table) == facts


def test_a_heading_needs_no_colon_and_is_no_fact():
    found = asked("\nPAST MEDICAL HISTORY:\n\nMigraine.\n\nEXAM\n\nPlaques on both elbows.\n\nLABS\n\nALLERGIES\nLatex")
    assert [(fact.text, fact.section) for fact in found] == [
        ("Past medical history: Migraine.", "past_history"),
        ("Plaques on both elbows.", "physical_exam"),
        ("Allergies: Latex.", "allergies"),
    ]


def test_a_heading_ends_with_its_list():
    found = asked("Family history:\n- Psoriasis\nShe has a cough.")
    assert [(fact.section == "family_history", fact.subject) for fact in found] == [(True, "other"), (False, "patient")]


def test_a_heading_of_the_history_ends_where_the_examination_starts():
    found = asked("Social history: She smokes. Her pulse is 96/min.")
    assert [fact.section for fact in found] == ["social_history", "vital_signs"]


def test_a_cases_number_is_no_fact():
    assert labelled(f"Case 12: {PROSE}") == labelled(f"Q3. {PROSE}") == labelled(f"Case 3\n{PROSE}") == labelled(PROSE)


def test_a_comma_may_stand_for_a_notes_line_break():
    text = f"HISTORY: , {INTRODUCTION} She has a cough.,FAMILY HISTORY: , Psoriasis.,EXAM: , Pulse is 96."
    assert [fact.text for fact in split_facts(text)][-3:] == [
        "She has a cough.",
        "Family history: Psoriasis.",
        "Pulse is 96.",
    ]


def test_a_note_in_shorthand():
    note = "72F c/o dizziness x3d, denies LOC, PMH: AF. No rash, +nausea, -headache. FHx: stroke in sister. BP 100/60."
    found = {fact.text: (fact.assertion, fact.subject) for fact in split_facts(note)}
    assert found["The patient is a 72-year-old woman."] == ("present", "patient")
    assert any("dizziness for 3 days" in text for text in found)
    assert found["Denies LOC."] == found["No headache."] == ("absent", "patient")
    assert found["Nausea."] == found["Past medical history: AF."] == found["BP 100/60."] == ("present", "patient")
    assert found["Family history: stroke in sister."] == ("present", "other")


@pytest.mark.parametrize(
    ("note", "opening"),
    [
        (
            "Name: Al Roe\nAge: 45\nSex: M\nCC: headache\nExam: normal.",
            "A 45-year-old man presents with headache.",
        ),
        (
            "Patient: Jane Roe, 34F\nDate: 3 March 2024\nS: 3 days of dysuria. No fever.\nO: HR 80.",
            "A 34-year-old woman presents with 3 days of dysuria.",
        ),
        ("Mr Roe, 67, presents with chest pain. He smokes.", "A 67-year-old man presents with chest pain."),
        ("A woman, 82, presents with a cough. She smokes.", "An 82-year-old woman presents with a cough."),
        ("Mrs. Roe is 81 and has a cough. She smokes.", "Mrs. Roe is 81 years old and has a cough."),
    ],
)
def test_a_name_is_no_complaint_and_a_number_after_it_is_the_age(tmp_path, note, opening):
    row = question(0) | {"question": f"{note}\nPulse is 90/min. What is the diagnosis?"}
    (case,) = read_cases(convert(tmp_path / "out", [row]))
    assert case.initial_presentation == opening


def test_a_notes_short_headings_give_the_sections():
    found = asked("FH: Father has asthma.\nSH: drinks wine\nAll: none\nMeds: aspirin 81 mg")
    assert [(fact.text, fact.section, fact.subject) for fact in found] == [
        ("Father has asthma.", "family_history", "other"),
        ("Social history: drinks wine.", "social_history", "patient"),
        ("Allergies: none.", "allergies", "patient"),
        ("Medications: aspirin 81 mg.", "medications", "patient"),
    ]


@pytest.mark.parametrize(
    ("note", "facts"),
    [
        ("PMH: CKD, gout", ["Past medical history: CKD.", "Past medical history: gout."]),
        ("PMH: breast cancer, stage II", ["Past medical history: breast cancer, stage II."]),
        ("Meds: ramipril 5 mg, digoxin 125 mcg", ["Medications: ramipril 5 mg.", "Medications: digoxin 125 mcg."]),
        ("Meds: ramipril 5 mg, twice daily", ["Medications: ramipril 5 mg, twice daily."]),
        ("PMH:\n- Allergies\n- PE", ["Past medical history: Allergies.", "Past medical history: PE."]),
        ("Pertinent negatives: wheeze, sore throat", ["No wheeze.", "No sore throat."]),
        ("Exam:\nAbdomen: Soft. No masses.", ["Abdomen: Soft.", "Abdomen: No masses."]),
        ("ROS: + itch, - wheeze", ["Itch.", "No wheeze."]),
        ("PMH: -gout", ["Past medical history: gout."]),
        ("Labs:\nNa 131, K 5.1, Cr 1.9", ["Na is 131.", "K is 5.1.", "Cr is 1.9."]),
        ("Exam:\nVitals: HR 96\nLegs: 2+ edema", ["HR 96.", "Legs: 2+ edema."]),
        (
            "She takes:\n  - digoxin, which was started\n    last week",
            ["She takes digoxin, which was started last week."],
        ),
        ("Her medications include:\n- Digoxin 125 mcg", ["Her medications include digoxin 125 mcg."]),
        (
            "She is tired. She has been sleeping badly\nShe denies:\n- wheeze",
            ["She is tired.", "She has been sleeping badly.", "She denies wheeze."],
        ),
        ("Pt denies pain. +wheeze", ["The patient denies pain.", "Wheeze."]),
    ],
)
def test_a_notes_findings_are_parted_where_each_stands_alone(note, facts):
    assert texts(note) == facts


def test_a_question_mark_before_a_finding_doubts_it():
    first, second = asked("Ultrasound with ? abscess. Her pulse is 96/min.")
    assert (first.text, first.assertion) == ("Ultrasound with possible abscess.", "possible")
    assert second.text == "Her pulse is 96/min."


@pytest.mark.parametrize(
    "title",
    [
        "Lyme disease\n",
        "Contact dermatitis",
        "Title: An itch",
        "Case 3: Lyme disease\n",
        "Case 12 - Early Lyme disease\n",
    ],
)
def test_a_title_is_no_fact(title):
    assert labelled(f"{title}\n{PROSE}") == labelled(PROSE)


@pytest.mark.parametrize("first", ["Case 3: 47F with a rash", "Case 3: The rash is spreading"])
def test_a_first_line_that_tells_of_the_patient_is_no_title(first):
    facts = split_facts(f"{first}\n\nThe patient takes naproxen. Her pulse is 96/min.")
    assert any("rash" in fact.text for fact in facts)


def test_a_break_inside_a_phrase_with_hyphens_keeps_them():
    assert texts("She has been unable to cope with most of her day-to-\nday tasks.") == [
        "She has been unable to cope with most of her day-to-day tasks."
    ]


@pytest.mark.parametrize("first", ["Itching", "No asthma", "PMH: asthma"])
def test_a_finding_above_the_introduction_is_no_title(first):
    assert len(labelled(f"{first}\n\n{PROSE}")) == len(labelled(PROSE)) + 1


def test_a_stray_mark_is_no_fact():
    assert labelled(f". {PROSE}") == labelled(PROSE)


@pytest.mark.parametrize(
    ("note", "first"), [("57M woke with a hot toe.", "57-year-old male"), ("31F nurse, found drowsy.", "female nurse")]
)
def test_an_age_and_sex_that_start_a_sentence_are_spelled_out(note, first):
    assert first in split_facts(f"{note} No fever.")[0].text
