"""A report's facts keep the test, the time and the thing that only an earlier sentence gives."""

import pytest

from tests.reports.told_reports import askable, report

LEAD = "A 12-year-old boy presented with fatigue. Examination showed pallor."


def last_askable(text):
    return askable(report(f"{LEAD} {text}", "Gout"))[-1]


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        (
            "Echocardiography showed a small effusion. The left coronary ostium was absent.",
            "On echocardiography, the left coronary ostium was absent.",
        ),
        ("CT showed a small effusion. The radial artery was not palpable.", "The radial artery was not palpable."),
        (
            "CT of the neck showed a cyst. The findings were nonspecific. Several lymph nodes were enlarged.",
            "On CT of the neck, several lymph nodes were enlarged.",
        ),
        (
            "A neck, chest, and pelvis CT scan showed a cyst. The spleen is large. The left kidney was absent.",
            "On CT scan, the left kidney was absent.",
        ),
        ("Grossly, the mass was firm. The cut surface was yellow.", "Grossly, the cut surface was yellow."),
        ("Noncontrast CT showed a mass. The mass enhanced with contrast.", "The mass enhanced with contrast."),
        (
            "CT of the chest, abdomen and pelvis showed a renal mass. The borders were irregular.",
            "On CT, the borders were irregular.",
        ),
        (
            "Histology showed a solid tumor with cysts. Tumor cells were bland.",
            "On histology, tumor cells were bland.",
        ),
        ("CT showed a cyst. The stool work-up was negative.", "The stool work-up was negative."),
        ("Ultrasound of the left knee showed fluid. The right knee was normal.", "The right knee was normal."),
        ("Thoracentesis was done. Cytology was negative.", "Cytology (thoracentesis) was negative."),
        (
            "MRI showed a cyst. A pathological mass lay at the level of the knee.",
            "On MRI, a pathological mass lay at the level of the knee.",
        ),
        ("MRI showed a cyst. Axial images showed a septum.", "On MRI, axial images showed a septum."),
        ("He underwent a neck CT for staging. Results showed a cyst.", "On neck CT, results showed a cyst."),
        ("CT showed a cyst. The results of the assay showed lead.", "The results of the assay showed lead."),
        (
            "Ultrasound showed a cyst. Triple phase CECT showed a mass. The mass reached the liver.",
            "On triple phase CECT, the mass reached the liver.",
        ),
        ("CT showed a cyst.\nA cavity was seen in the left lung.", "On CT, a cavity was seen in the left lung."),
        ("CT showed a cyst.\nThe left arm was weak.", "The left arm was weak."),
        (
            "The lump was sent for histopathological examination, which revealed a cyst. The cyst wall was thin.",
            "On histopathological examination, the cyst wall was thin.",
        ),
        ("A skin biopsy showed granulomas, but IHC was negative.", "IHC (skin biopsy) was negative."),
        (
            "Lavage was done. No blood was seen in the lavage. No growth was found in the fungal culture.",
            "No growth was found in the fungal culture (lavage).",
        ),
        ("Lumbar puncture showed clear fluid. No pathogens were seen.", "On lumbar puncture, no pathogens were seen."),
        (
            "He had a mole on the left arm and a cough. It was thought to be benign.",
            "He had a mole on the left arm and a cough. It was thought to be benign.",
        ),
        ("A mole was seen on the back. The diameter was 4 mm.", "A mole was seen on the back. The diameter was 4 mm."),
        ("Thoracentesis was done. Urine cytology was negative.", "Urine cytology was negative."),
        (
            "He underwent thyroidectomy and a lymph node biopsy. Histology showed fibrosis.",
            "Histology showed fibrosis.",
        ),
        ("Five years ago, he developed a cough. A chest CT was normal.", "Five years ago, a chest CT was normal."),
        ("Five years ago, he developed a cough. On admission, a CT was normal.", "On admission, a CT was normal."),
        (
            "Eight months later, he returned with fits. He had seen double a month earlier. Fundoscopy showed edema.",
            "Eight months later, fundoscopy showed edema.",
        ),
        (
            "He was sent for a neck CT, which showed a mass. The mass reached the skull base.",
            "On neck CT, the mass reached the skull base.",
        ),
        (
            "Histology showed bland cells. The slides were stained again. Necrosis was absent.",
            "On histology, necrosis was absent.",
        ),
        (
            "Five days later, he returned with fever. He coughed after meals. His pulse was 120 beats per minute.",
            "Five days later, his pulse was 120 beats per minute.",
        ),
        (
            "A month later, he returned with fever. On admission, his pulse was 120/min.",
            "A month later, on admission, his pulse was 120/min.",
        ),
        (
            "Ultrasound showed a neck mass. He was anxious. The mass was hypoechoic.",
            "On ultrasound, the neck mass was hypoechoic.",
        ),
        ("He was readmitted. His sodium was 121 mmol/L.", "After he was readmitted, his sodium was 121 mmol/L."),
        (
            "Six years later, he returned with jaundice. He lived alone. He was thin. He was tired. "
            "His appetite was poor. Serum bilirubin was 9 mg/dL.",
            "Six years later, serum bilirubin was 9 mg/dL.",
        ),
    ],
)
def test_a_finding_keeps_its_test_and_time(text, fact):
    assert last_askable(text) == fact


@pytest.mark.parametrize(
    "text",
    [
        "He was admitted in May with anemia. In that admission he had headaches.",
        "He was born at term. His weight was 3100 g.",
        "A rash appeared in May 2019. At this time, he had headaches.",
        "He had a nodule on the arm and a cyst on the neck. The latter was painless.",
    ],
)
def test_a_sentence_that_points_back_stays_with_the_one_before(text):
    assert last_askable(text) == text


def test_a_conclusion_names_its_test_though_it_may_be_withheld():
    text = "Neck MRI showed a cyst. The wall was thin. These findings suggested an abscess."
    assert report(f"{LEAD} {text}", "Gout").facts[-1].text == "The findings of the neck MRI suggested an abscess."


def test_a_scans_report_ends_at_the_operation():
    last = report(f"{LEAD} MRI showed a mass. The mass was excised. The specimen was pink.", "Gout").facts[-1]
    assert (last.text, last.test) == ("The specimen was pink.", None)


def test_the_effect_of_a_treatment_stays_with_it():
    told = "He had taken iron for a month. The treatment effect was poor."
    assert told in askable(
        report(f"A 12-year-old boy presented with fatigue. {told} Examination showed pallor.", "Gout")
    )


def test_a_test_is_not_announced_before_its_result():
    facts = askable(report(f"{LEAD} A throat culture was performed and revealed streptococci.", "Gout"))
    assert facts[-2:] == ["Examination showed pallor.", "A throat culture revealed streptococci."]


def test_a_finding_stays_askable_when_the_verdict_leans_on_it():
    text = "Ultrasound of the toe showed a double contour. This confirmed the diagnosis of gout."
    assert "Ultrasound of the toe showed a double contour." in askable(report(f"{LEAD} {text}", "Gout"))


@pytest.mark.parametrize(
    ("start", "fact"),
    [
        ("underwent a hip replacement", "Examination showed pallor."),
        ("presented with a cough", "Two years later, examination showed pallor."),
    ],
)
def test_the_visit_that_a_report_is_about_needs_no_time(start, fact):
    text = f"A 70-year-old man {start}. Two years later, he presented with fatigue. Examination showed pallor."
    assert askable(report(text, "Gout"))[-1] == fact
