"""Evidence stays askable wherever it is told, and the course of a treatment doesn't."""

import pytest

from tests.reports.told_reports import askable, report

LEAD = "A 40-year-old man presented with weakness. Examination showed a tender abdomen."


def told(text, diagnosis):
    return " ".join(askable(report(f"{LEAD} {text}", diagnosis)))


def test_a_relatives_operation_is_history():
    text = told("One of his brothers had surgery for a squint. Blood counts were normal. Gout was diagnosed.", "Gout")
    assert "squint" in text
    assert "Blood counts" in text


def test_a_refusal_in_the_past_history_is_history():
    past = "In his past medical history, he had a hernia two years ago, but refused surgery and was given a truss."
    assert "hernia" in told(f"{past} CT showed a stone. Gout was diagnosed.", "Gout")


def test_one_sign_does_not_name_its_syndrome():
    assert "dysmorphism" in told("He had facial dysmorphism.", "Hypoparathyroidism-retardation-dysmorphism syndrome")


def test_what_an_exploration_sees_is_evidence_and_its_steps_are_not():
    text = told(
        "Gout was diagnosed. Surgical exploration was performed. Chalky deposits were observed on the tendon. "
        "A plasma probe was used to smooth the edge.",
        "Gout",
    )
    assert "chalky deposits" in text
    assert "probe" not in text


def test_a_swing_of_values_under_treatment_is_its_course():
    text = told(
        "Potassium was 1.9 mEq/L. Potassium chloride was administered. After 5 h, his strength improved. "
        "After 30 h, he developed hyperkalemia (K = 6.2 mEq/L). Thyroid tests showed a TSH of 0.01 mIU/L. "
        "Thyrotoxic periodic paralysis was diagnosed.",
        "Thyrotoxic periodic paralysis",
    )
    assert "TSH" in text
    assert "chloride" not in text
    assert "hyperkalemia" not in text


def test_palpation_in_theatre_is_not_the_first_examination():
    case = report(
        "A 60-year-old woman presented with nausea. CT showed a liver mass. Bilirubin was normal. "
        "She underwent a hepatectomy. Intraoperative palpation revealed no nodules. The margins were clear. "
        "Histology showed glands. The stroma was dense. Cholangiocarcinoma was diagnosed.",
        "Cholangiocarcinoma",
    )
    assert "hepatectomy" not in " ".join(askable(case))


def test_a_conclusion_in_other_words_is_withheld():
    text = told("Gout was diagnosed. The crystal disorder was the most likely cause of the pain.", "Gout")
    assert "crystal" not in text
    verdict = "Staining showed needles, which ruled out infection and supported the diagnosis of urate arthropathy."
    assert "urate" not in told(verdict, "Gout")


@pytest.mark.parametrize(
    ("text", "diagnosis", "evidence", "withheld"),
    [
        ("Glucose was given without effect. CT showed edema. Gout was diagnosed.", "Gout", "without effect", "Gout"),
        (
            "CT revealed a filling defect in the left sinus: sinus thrombosis.",
            "Sinus thrombosis",
            "defect",
            "thrombosis",
        ),
        ("Since the mass had grown to 8 cm, it was resected.", "Lipoma", "The mass had grown to 8 cm.", "resected"),
        (
            "He underwent a nephrectomy due to the presence of a thrombus in the renal vein.",
            "Renal carcinoma",
            "Findings included a thrombus in the renal vein.",
            "nephrectomy",
        ),
        ("The splenectomy specimen showed a firm nodule.", "Hamartoma", "The specimen showed a firm", "splenectomy"),
        (
            "No pulmonary emboli were seen. Biopsy showed vacuoles. Silicone embolism syndrome was diagnosed.",
            "Silicone embolism syndrome",
            "No pulmonary emboli",
            "Silicone",
        ),
        (
            "CT showed a stenosis. The guidewire was exchanged under ultrasound guidance. Gout was diagnosed.",
            "Gout",
            "stenosis",
            "guidewire",
        ),
        ("CT showed a mass. He was deemed unresectable. Lymphoma was diagnosed.", "Lymphoma", "mass", "unresectable"),
    ],
)
def test_the_finding_can_be_asked_for_without_its_verdict_or_care(text, diagnosis, evidence, withheld):
    assert evidence in told(text, diagnosis)
    assert withheld not in told(text, diagnosis)


@pytest.mark.parametrize(
    ("text", "diagnosis", "evidence", "withheld"),
    [
        ("CT showed the “whirl sign,” consistent with volvulus.", "Volvulus", "“whirl sign”", "volvulus"),
        ("The cells expressed CD30.", "CD30-positive lymphoma", "CD30", "lymphoma"),
        ("He was seen at our epilepsy center for falls.", "Focal epilepsy", "falls", "Focal"),
        ("Pressure was 14 mmHg OS.", "Parinaud oculoglandular syndrome", "14 mmHg", "Parinaud"),
        (
            "He presented with a cough 6 days after testing positive for influenza.",
            "Influenza",
            "cough",
            "influenza",
        ),
        ("Staining revealed lymphoma cells positive for CD20.", "Follicular lymphoma", "CD20", "lymphoma"),
        ("Terbinafine was started because of a positive skin scraping.", "Tinea corporis", "scraping", "Terbinafine"),
    ],
)
def test_what_only_touches_on_the_diagnosis_can_be_asked_for(text, diagnosis, evidence, withheld):
    askable_text = told(text, diagnosis)
    assert evidence in askable_text
    assert withheld not in askable_text


@pytest.mark.parametrize(
    ("text", "diagnosis", "false"),
    [
        ("Pathology showed a carcinoma with glands, size of the largest carcinoma was 55 mm.", "Carcinoma", "a lesion"),
        ("A sputum test revealed Mycobacterium tuberculosis with rifampicin resistance.", "Tuberculosis", "resistance"),
    ],
)
def test_masking_makes_no_false_fact(text, diagnosis, false):
    assert false not in told(text, diagnosis)


def test_history_and_a_first_examination_can_be_asked_for_though_the_diagnosis_came_first():
    case = report(
        "A 15-year-old girl with known Marfan syndrome was referred with palpitations. She had been taking atenolol. "
        "Her parents had no heart disease. On examination, her arms were long. Chest X-ray showed cardiomegaly. "
        "The mitral valve was repaired. Repeat X-ray showed a smaller heart.",
        "Marfan syndrome",
    )
    text = " ".join(askable(case))
    found = [word in text for word in ("atenolol", "parents", "arms", "cardiomegaly", "repaired", "smaller")]
    assert found == [True, True, True, True, False, False]


@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        ("DNA from a cheek swab was extracted. On day 3, urate was 11 mg/dL. Gout was diagnosed.", "11 mg/dL"),
        ("He was discharged with a crutch. Ultrasound showed a double contour. Gout was diagnosed.", "crutch"),
        ("Gout was diagnosed. Surgery was performed. Intraoperatively, white paste was seen.", "paste"),
        ("On MRI, the deposit was pressing on the nerve, suggestive of gout.", "pressing on the nerve"),
        ("CT showed erosions that pointed to a need for surgery. Gout was diagnosed.", "erosions"),
    ],
)
def test_what_only_sounds_like_care_or_its_course_can_be_asked_for(text, evidence):
    assert evidence in told(text, "Gout")


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("We decided to open the joint. Histology showed needles. Gout was diagnosed.", "open the joint"),
        ("Gout was diagnosed. Colchicine was given. He improved. A joint culture was negative.", "culture"),
        ("The patient died. Histology showed needles. Gout was diagnosed.", "died"),
    ],
)
def test_a_decision_a_control_culture_and_a_death_cannot(text, ending):
    assert ending not in told(text, "Gout")


CURED = "Gout was diagnosed. Surgery was performed."


@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        (f"{CURED} A 3 cm chalky deposit was identified in the bursa.", "3 cm"),
        (f"{CURED} The tendon was found to be frayed.", "frayed"),
        (f"{CURED} The excised bursal tissue appeared gritty.", "gritty"),
        (f"{CURED} He improved. His initial labs showed a urate of 11 mg/dL.", "11 mg/dL"),
        (f"{CURED} He improved. Sequencing showed a variant in ABCG2.", "ABCG2"),
        ("MRI showed a deposit. The joint space was preserved. Gout was diagnosed.", "joint space"),
    ],
)
def test_evidence_that_is_told_among_the_care_can_be_asked_for(text, evidence):
    assert evidence in told(text, "Gout")


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        (f"{CURED} The ulnar nerve was identified.", "ulnar"),
        (f"{CURED} The ulnar nerve was preserved.", "ulnar"),
        (f"{CURED} The swab culture became negative.", "swab"),
    ],
)
def test_a_surgeons_landmarks_and_a_cleared_culture_cannot(text, ending):
    assert ending not in told(text, "Gout")


def test_a_tnm_stage_is_a_verdict():
    text = told("Histology showed spindle cells (pT2 N0). The stage was pT2N0M0. Sarcoma was diagnosed.", "Sarcoma")
    assert "spindle cells" in text
    assert "T2" not in text
