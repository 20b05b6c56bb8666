from dataclasses import replace

import pytest

from convert.reports.concision import abbreviated, concise, without_apparatus
from convert.reports.filler import is_filler
from convert.reports.findings import finding_groups
from convert.reports.introductions import read_introduction
from convert.reports.investigations import read_result
from convert.reports.legwork import is_legwork
from convert.reports.summary import case_summary, structured_text
from convert.stages.structure import fill_structure, find_reasoning
from tests.reports.told_reports import report

NARRATIVE = (
    "A 52-year-old woman presented to our hospital with headache and palpitations. "
    "She had a history of asthma and gout. On examination, there was a fine tremor. "
    "Laboratory tests showed a sodium of 139 mmol/L and a potassium of 3.1 mmol/L. "
    "Therefore, a CT scan of the abdomen (Somatom, Siemens, Germany) was done, which revealed a 5 cm adrenal mass. "
    "There was no calcification. Adrenal carcinoma was suspected. "
    "Two days later, an MRI showed a bright lesion, consistent with pheochromocytoma. "
    "She underwent adrenalectomy and was given hydrocortisone and fluids. She was well at two years."
)


@pytest.fixture(scope="module")
def case():
    return fill_structure(find_reasoning(report(NARRATIVE, "Pheochromocytoma")))


def summary(case):
    return case_summary(case, finding_groups(case))


def test_the_history_reads_as_a_note(case):
    assert summary(case).splitlines()[:4] == [
        "- **Patient Information:** 52-year-old woman.",
        "- **Chief Complaint:** Headache and palpitations.",
        "- **Past Medical History:** History of asthma and gout.",
        "- **Physical Examination:** A fine tremor.",
    ]


def test_findings_stand_under_their_test_in_order_of_time(case):
    blood, scan, later = (group for group in finding_groups(case) if group.test)
    assert (blood.test, blood.text) == ("Laboratory tests", "Sodium 139 mmol/L and potassium 3.1 mmol/L.")
    assert scan.test == "CT scan of the abdomen" and scan.text.startswith("A 5 cm adrenal mass. No calcification.")
    assert (later.test, later.time, later.text) == ("MRI", "Two days later", "A bright lesion.")
    assert "5 cm" in " ".join(fact.text for fact in case.facts if fact.id in scan.fact_ids)


def test_nothing_withheld_is_in_the_summary_but_it_follows_in_the_whole_text(case):
    for word in ("pheochromocytoma", "adrenalectomy", "two years"):
        assert word not in summary(case).lower() and word in structured_text(case).lower()
    assert case.treatment == "She underwent adrenalectomy and was given hydrocortisone and fluids."


def test_a_stored_case_gives_the_same_summary(case):
    assert summary(replace(case, sentences=(), report=None)) == summary(case)


def test_a_fact_that_a_reviewer_took_out_or_reworded_does_not_come_back_with_its_sentence(case):
    facts = (
        replace(fact, text="Potassium was 3.4 mmol/L.", method="correction") if "3.1" in fact.text else fact
        for fact in case.facts
        if "gout" not in fact.text
    )
    text = summary(replace(case, facts=tuple(facts)))
    assert "asthma" in text and "gout" not in text and "3.4" in text and "3.1" not in text


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("The chest X-ray was normal.", ("Chest X-ray", "Normal.", "")),
        ("She underwent an echocardiogram, which showed a clot.", ("Echocardiogram", "A clot.", "")),
        ("To assess the lump, an MRI was performed, revealing a cyst.", ("MRI", "A cyst.", "")),
        ("Given his fever, a CT was done and showed an abscess.", ("CT", "An abscess.", "Given his fever")),
        ("An ultrasound did not show any stones.", ("Ultrasound", "No stones.", "")),
        ("On MRI, the cord was thin.", ("MRI", "The cord was thin.", "")),
        ("The echocardiogram was found to be essentially normal.", ("Echocardiogram", "Essentially normal.", "")),
        ("A gastroscopy was done, which did not find any ulcers.", ("Gastroscopy", "No ulcers.", "")),
        ("ENOG revealed a weak response.", ("ENOG", "A weak response.", "")),
        ("A skin biopsy was taken.", ("Skin biopsy", "", "")),
        ("Blood cultures were sent, with all bottles negative.", None),
        ("The mass on the scan showed necrosis.", None),
        ("She had a seizure, and a CT showed a bleed.", None),
    ],
)
def test_parts_a_test_from_its_finding(statement, expected):
    assert read_result(statement) == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("He had no fever.", "No fever."),
        ("He had stopped smoking.", "He had stopped smoking."),
        ("She denied chest pain.", "Denied chest pain."),
        ("However, no rash was seen.", "No rash."),
        ("Her mother had lupus.", "Her mother had lupus."),
        ("Her past medical history was notable for lupus.", "Lupus."),
        ("Her family history was notable for lupus.", "Family history was notable for lupus."),
        ("He did not have any fever or chills.", "No fever or chills."),
        ("Tenderness was noted over the heel.", "Tenderness over the heel."),
        ("The cyst was seen in the liver.", "The cyst was seen in the liver."),
        ("A rash was seen on the arm and a scar was seen on the leg.",) * 2,
        ("She was found to have a goiter on examination.", "A goiter."),
        (
            "Urea was 9 mmol/L (reference range: 3-7), and the ALT was 80 U/L.",
            "Urea 9 mmol/L (normal 3-7), and ALT 80 U/L.",
        ),
        ("His pH was 7.2.", "pH was 7.2."),
    ],
)
def test_a_statement_loses_only_its_frame(statement, expected):
    assert concise(statement) == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("A variant in TP53 (NM_000546.6: c.524G>A) was found.", "A variant in TP53 (c.524G>A) was found."),
        ("The isolate (GenBank accession MK123456) was a mold.", "The isolate was a mold."),
        ("MRI on a 3 T scanner showed a cyst.", "MRI showed a cyst."),
        ("He had been abroad (Japan).", None),
        ("He had traveled (China, Japan, Korea).", None),
        ("Markers (CEA, AFP, LD) were normal.", None),
    ],
)
def test_makers_and_accession_numbers_are_left_out(statement, expected):
    assert without_apparatus(statement) == (expected or statement)


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("She was referred to the neurology department of our hospital.", True),
        ("The tissue was fixed in formalin.", True),
        ("In May 2019, he presented to our hand surgery service.", True),
        ("He arrived at our trauma center in shock.", False),
        ("She came to the clinic unable to walk.", False),
        ("A biopsy was recommended.", True),
        ("She was referred to our hospital for jaundice.", False),
        ("He was admitted to the hospital with Parkinson's.", False),
        ("Paraffin sections showed granulomas.", False),
        ("Surgery was recommended, but she declined.", False),
    ],
)
def test_filler_holds_no_finding(statement, expected):
    assert is_filler(statement) == expected


@pytest.mark.parametrize(
    ("narrative", "line"),
    [
        (
            "A 30-year-old man presented with left knee pain and swelling for two days.",
            "- **Chief Complaint:** Left knee pain and swelling for two days.",
        ),
        ("A man had a cough. His family history was notable for lupus.", "- **Family History:** Lupus."),
        (
            "A man had a cough. Serum and CSF tests showed antibodies. The CSF test was negative.",
            "  - **Serum and CSF tests:** Antibodies. The CSF test was negative.",
        ),
        ("A man had a cough. The X-ray was normal, but a CT showed a mass. It was solid.", "  - **X-ray:** Normal."),
        ("A man had a cough. Computed tomography (CT) showed a mass.", "  - **CT:** A mass."),
        (
            "A man had a cough. An antibiotic skin test (AST) was negative.",
            "  - **Antibiotic skin test (AST):** Negative.",
        ),
        ("A 30-year-old man was referred for evaluation of a cough.", "- **Chief Complaint:** A cough."),
        (
            "A man had a cough. Urea and sodium were measured on arrival. Urea was 9 mmol/L.",
            "  - **Laboratory tests:** Urea was 9 mmol/L.",
        ),
        ("A man had a cough. Given these findings, a CT was done and showed a mass.", "  - **CT:** A mass."),
        (
            "A man had a cough. Blood tests, including urea and sodium, were normal.",
            "  - **Blood tests:** Normal (including urea and sodium).",
        ),
        (
            "A man had a cough. An ECG was normal. Urinalysis was negative. A CT showed a cyst. An EEG was normal.",
            "  - **Normal or negative:** ECG; Urinalysis; EEG.",
        ),
        (
            "A man had a cough. An ECG was normal. Urinalysis was negative. An ECG showed a block.",
            "  - **ECG:** Normal.",
        ),
        ("A 30-year-old Asian man presented with a cough.", "- **Patient Information:** 30-year-old Asian man."),
        (
            "A man had a lump. A CT-guided biopsy was done. Histology showed fat cells. CD34 staining was positive.",
            "  - **CT-guided biopsy, histology:** Fat cells. CD34 staining was positive.",
        ),
    ],
)
def test_what_belongs_together_is_told_once(narrative, line):
    assert line in summary(report(narrative, "Gout")).splitlines()


@pytest.mark.parametrize(
    ("narrative", "lines"),
    [
        (
            "In May 2020, a 31-year-old woman, two weeks postpartum, came to Kings Hospital complaining of a rash.",
            [
                "- **Patient Information:** 31-year-old woman, two weeks postpartum.",
                "- **Chief Complaint:** A rash (May 2020).",
            ],
        ),
        (
            "A 60-year-old man visited our clinic. He presented with a cough. He was a previously healthy man.",
            ["- **Chief Complaint:** A cough.", "- **Past Medical History:** Previously healthy."],
        ),
        (
            "A man had a cough. A CT was done to assess the disease. There was a cavity. A biopsy was offered.",
            ["  - **CT:** A cavity."],
        ),
        (
            "A man had a cough. He visited another hospital, where a chest X-ray showed a cavity.",
            ["  - **Chest X-ray:** A cavity."],
        ),
        (
            "A man had a cough. A CT showed a cavity. An abscess was suspected. It was hypodense.",
            [
                "  - **CT:** A cavity. It was hypodense.",
                "- **Impression at the Time:** An abscess was suspected.",
            ],
        ),
    ],
)
def test_each_part_of_a_statement_goes_under_its_own_heading(narrative, lines):
    assert set(lines) <= set(summary(report(f"{narrative} He was diagnosed with gout.", "Gout")).splitlines())


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("The sample was sent to the laboratory.", True),
        ("Given the cough, a scan was ordered.", True),
        ("Given the hemoptysis, a scan was ordered.", False),
        ("A scan was ordered to look for hemoptysis.", True),
        ("A scan was ordered to look for a clot because of hemoptysis.", False),
        ("The cells were arranged in nests.", False),
        ("Ferritin was measured at 900.", False),
    ],
)
def test_a_step_of_the_work_up_holds_no_result_and_no_new_finding(statement, expected):
    assert is_legwork(statement, {"cough"}) == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("A 50-year-old man with asthma was admitted for a cough.", ("A 50-year-old man.", "Asthma.", "A cough.")),
        (
            "A 50-year-old man presented in shock with a rash.",
            ("A 50-year-old man.", "", "Presented in shock with a rash."),
        ),
        ("She was referred to the Center for Rare Diseases due to falls.", ("", "", "Falls.")),
        ("A 50-year-old man had pain but never sought help.", None),
        ("She came with her mother because of a rash.", ("", "", "A rash.")),
        ("Her sister presented with a rash.", None),
    ],
)
def test_parts_who_came_from_why(statement, expected):
    assert read_introduction(statement) == expected


def ending_of(course):
    case = fill_structure(report(f"A 30-year-old man had a lump. He was diagnosed with lipoma. {course}", "Lipoma"))
    return case.treatment, case.outcome


@pytest.mark.parametrize(
    "aside",
    [
        "The wound was closed with sutures.",
        "A curved hook was used to lift the fascia.",
        "The deep muscle was divided.",
        "Irrigation and hemostasis were performed.",
        "Thirty cycles were started at 94 °C.",
        "A yellow capsule was seen beneath the fascia.",
        "The tissue was fixed in formalin and cut with a kit from the manufacturer.",
    ],
)
def test_the_treatment_names_an_operation_without_its_steps_findings_or_methods(aside):
    ending = ending_of(f"He underwent excision. {aside} He was given cefazolin. He was well at two years.")
    assert ending == ("He underwent excision. He was given cefazolin.", "He was well at two years.")


def test_what_an_operation_achieved_is_no_mere_step():
    course = "He underwent surgery. The lump was excised using a snare."
    assert ending_of(course) == (course, None)


def test_a_drug_that_is_told_with_the_diagnosis_is_a_treatment():
    narrative = "A 30-year-old man had a sore toe. The diagnosis was gout, for which colchicine was given."
    assert "colchicine" in fill_structure(report(narrative, "Gout")).treatment


@pytest.mark.parametrize(
    ("reason", "complaint"),
    [("symptoms of multiple sclerosis", "Symptoms of multiple sclerosis."), ("symptoms of nausea", "Nausea.")],
)
def test_symptoms_of_a_disease_are_not_that_disease(reason, complaint):
    assert read_introduction(f"She presented with {reason}.").complaint == complaint


@pytest.mark.parametrize(
    ("statement", "test"),
    [
        ("He underwent a CT scan, subsequently showing a cyst.", "CT scan"),
        ("A chest X-ray was done there, which showed a cyst.", "Chest X-ray"),
    ],
)
def test_a_heading_has_no_loose_end(statement, test):
    assert read_result(statement).test == test


def test_no_part_of_an_abbreviation_is_said_twice():
    assert abbreviated("Contrast-enhanced computed tomography (CECT) of the neck") == "CECT of the neck"
    assert abbreviated("Contrast-enhanced computed tomography (CT)") == "Contrast-enhanced CT"


def test_a_sentence_of_the_ending_is_told_once_and_a_remark_on_care_not_at_all():
    narrative = (
        "A 30-year-old man had a cough. He was diagnosed with pneumonia. He was given amoxicillin. "
        "Early treatment is essential. He was discharged on oral steroids. He was well at two years."
    )
    case = fill_structure(report(narrative, "Pneumonia"))
    assert case.treatment == "He was given amoxicillin. He was discharged on oral steroids."
    assert case.outcome == "He was well at two years."


def test_care_whose_name_sounds_like_a_test_stays_a_treatment():
    course = "He underwent excision. The patient was started on hormone suppression with degarelix 80 mg every 28 days."
    assert ending_of(course) == (course, None)
