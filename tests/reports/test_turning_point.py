"""What lies before the turning point can be asked for, and after it only history and the work-up."""

import pytest

from convert.reports.acts import read_statement
from convert.reports.tables import DatedTable
from convert.reports.turns import find_turns
from tests.reports.told_reports import askable, report

LEAD = "A 40-year-old man presented with weakness. Examination showed a tender abdomen."


def told(text, diagnosis):
    return " ".join(askable(report(f"{LEAD} {text}", diagnosis)))


def test_a_firm_verdict_outweighs_an_earlier_mention():
    story = {
        "A man presented with a lump.": "none",
        "Examination showed a firm mass.": "none",
        "MRI suggested a sarcoma.": "part",
        "Antibiotics were given.": "none",
        "Biopsy confirmed the diagnosis of synovial sarcoma.": "whole",
        "Chemotherapy was started.": "none",
        "At follow-up, the diagnosis of synovial sarcoma was explained again.": "whole",
    }
    assert find_turns([read_statement(text) for text in story], list(story.values())).verdict == 4


@pytest.mark.parametrize(("sample", "onset"), [("", 0), ("A node biopsy was performed.", 3)])
def test_a_complaint_after_the_operation_is_the_onset_only_if_it_gets_a_specimen_of_its_own(sample, onset):
    complaint = "At follow-up, he complained of fever."
    story = ["A man presented with a lump.", "CT showed a mass.", "The mass was resected.", complaint, sample]
    told = [read_statement(text) for text in (*filter(None, story), "Histology showed a lymphoma.")]
    assert find_turns(told, [*["none"] * (len(told) - 1), "whole"]).onset == onset


def test_a_table_keeps_the_values_of_its_first_date():
    table = DatedTable()
    facts = ["Sodium (Day 1) is 122.", "Sodium (Day 5) is 134.", "Urea is 9 (Day 1), 5 (Day 5)."]
    assert [table.before_treatment(fact) for fact in facts] == [facts[0], "", "Urea is 9 (Day 1)."]


def test_a_report_without_sentences_has_turns():
    assert find_turns([], []).verdict == 0


@pytest.mark.parametrize(
    ("text", "diagnosis", "evidence"),
    [
        (
            "Ceftriaxone was given without effect. Ferritin was high. Gout was diagnosed. Colchicine was given.",
            "Gout",
            "Ceftriaxone was given without effect.",
        ),
        (
            "Biopsy confirmed a melanoma. It was excised. Staging CT showed no metastases.",
            "Melanoma",
            "Staging CT showed no metastases.",
        ),
        (
            "The mass was resected. Postoperatively, CT showed a mediastinal abscess. Lymphoma was diagnosed.",
            "Lymphoma",
            "CT showed a mediastinal abscess.",
        ),
        ("Gout was diagnosed. Colchicine was given. He had no prior admissions.", "Gout", "no prior admissions"),
        ("The meningitis panel was normal.", "Listeria meningitis", "panel"),
        ("CT showed no sign of thromboembolism.", "Fat embolism syndrome", "thromboembolism"),
        ("Sequencing showed a deletion in FBN1.", "Marfan syndrome caused by a FBN1 mutation", "FBN1"),
        ("He tested positive for dengue.", "Dengue-associated transverse myelitis", "dengue"),
        ("The leukemic cells expressed CD33.", "Acute leukemia", "The cells expressed CD33."),
        ("A swab was positive for influenza and negative for RSV.", "Influenza", "negative for RSV"),
        ("Urine chloride was elevated, further clinching the diagnosis of gout.", "Gout", "chloride was elevated."),
        ("Screening for Joubert syndrome revealed a renal cyst.", "Joubert syndrome", "a renal cyst"),
        ("He had a portal vein (PV) scan. The PV was tortuous.", "Portal vein (PV) anomaly", "tortuous"),
        ("He had received a measles vaccine in the past.", "Measles", "vaccine"),
        ("Brain CT showed no abnormalities, confirming isolated sarcoidosis.", "Sarcoidosis", "no abnormalities"),
    ],
)
def test_evidence_can_be_asked_for(text, diagnosis, evidence):
    assert evidence in told(text, diagnosis)


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("Steroids were given. The pain improved. CT showed nodes. Sarcoidosis was diagnosed.", "Steroids"),
        ("Sarcoidosis was diagnosed. He was referred to a lung clinic.", "clinic"),
        ("Sarcoidosis was diagnosed. A month later, his pressure was 120/80 mmHg.", "120"),
        ("Sarcoidosis was diagnosed. Steroids were given. He could walk to the shops.", "shops"),
        ("Sarcoidosis was diagnosed. A lobectomy was performed. Fluoroscopy showed the clip.", "clip"),
        ("The absence of granulomas in the marrow supported a sarcoid of the lung alone.", "sarcoid"),
        (
            "Sarcoidosis was diagnosed. He was discharged. He presented again with a 2-day history of cough.",
            "cough",
        ),
        ("Sarcoidosis was diagnosed. Steroids were given. His cough improved. Serum ACE was 40 U/L.", "ACE"),
        ("Sarcoidosis was diagnosed. Steroids were given. Serum ACE decreased from 90 to 40 U/L.", "ACE"),
        ("After completing the evaluation, he underwent a lobectomy. Sarcoidosis was diagnosed.", "lobectomy"),
    ],
)
def test_the_ending_cannot(text, ending):
    assert ending not in told(text, "Sarcoidosis")


def test_a_site_names_the_diagnosis_by_its_initials_only_with_the_disease():
    assert "PV" not in told("CT showed a PV anomaly.", "Portal vein (PV) anomaly")


def test_a_word_after_a_germ_is_not_taken_for_its_species():
    text = "CT showed nodules. Aspergillus nodules were diagnosed."
    assert "CT showed nodules." in told(text, "Aspergillus infection")


@pytest.mark.parametrize(
    "course", ["The wound healed in a fortnight.", "Follow-up at 5 months showed a stable ejection fraction."]
)
def test_the_course_is_withheld_though_the_verdict_is_told_after_it(course):
    text = f"Milrinone was started. {course} Serum was sent for PCR. Stool was cultured. PCR confirmed influenza."
    assert course not in told(text, "Influenza")


@pytest.mark.parametrize(
    "before",
    [
        "He had scars on his thigh from a previous incision and drainage.",
        "A provisional diagnosis of adrenal insufficiency was considered. He was placed on oxygen.",
    ],
)
def test_only_a_cure_ends_the_work_up(before):
    after = "On day 4, repeat cortisol was 0.8 mcg/dL. ACTH was low. Adrenal insufficiency was diagnosed."
    assert "cortisol was 0.8" in told(f"{before} {after} Hydrocortisone was started.", "Adrenal insufficiency")
