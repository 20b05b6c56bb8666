"""The pmc-patients and medrbench sources."""

import csv
import json

import pytest

from convert.errors import ConvertError
from convert.settings import SourceSettings
from convert.sources.builtin import medrbench, pmc_patients

SUMMARY = """Please provide a history in this format.

- **Patient Information:** 30-year-old man.
- Chief Complaint: Knee pain.
- **Past Medical History**: None.
- **Family History:** Not mentioned.
- **Ancillary Tests:**
  - *Aspirate:* needle-shaped crystals, 3*4 per field.
---"""
DIAGNOSIS = {
    "case_summary": SUMMARY,
    "differential_diagnosis": "1. **Candidates:**\n   - **Septic arthritis:** no fever.\n   - **Gout:** crystals.",
    "diagnosis_results": "**Gout**",
}


def read_medrbench(tmp_path, generated):
    record = {
        "raw_case": "\nA swollen knee\n\nText.",
        "generate_case": generated,
        "body_category": ["Bones, Joints and Muscles"],
        "disorder_category": ["Metabolic Problems"],
        "receive_time": "2024-8-3",
    }
    (tmp_path / "cases.json").write_text(json.dumps({"PMC5": record}, indent=1))
    return next(medrbench.SOURCE.read(tmp_path / "cases.json", SourceSettings()))


def test_medrbench_keeps_the_summary_and_its_labels(tmp_path):
    case = read_medrbench(tmp_path, DIAGNOSIS)
    assert case.vignette.splitlines() == [
        *(
            "Patient Information:",
            "30-year-old man.",
            "Chief Complaint:",
            "Knee pain.",
            "Past Medical History:",
            "None.",
        ),
        *("Ancillary Tests:", "  - Aspirate: needle-shaped crystals, 3*4 per field."),
    ]
    assert (case.id, case.answer, case.answer_origin) == ("medrbench-PMC5-diagnosis", "Gout", "source")
    assert (case.differential, case.disorder_types) == (("Septic arthritis",), ("Metabolic Problems",))
    assert {item.key: item.value for item in case.metadata}["received"] == "2024-08-03"


def test_a_treatment_case_asks_for_the_plan(tmp_path):
    summary = f"{SUMMARY}\n- Final Diagnostic Results: Acute gout confirmed by the aspirate."
    case = read_medrbench(tmp_path, {"case_summary": summary, "treatment_plan_results": "Colchicine."})
    assert (case.id, case.question_type) == ("medrbench-PMC5-treatment", "treatment")
    assert (case.answer, case.diagnosis) == ("Colchicine.", "Acute gout")


def test_a_summary_of_several_patients_is_rejected(tmp_path):
    series = DIAGNOSIS | {"case_summary": f"#### Case 1\n{SUMMARY}\n#### Case 2\n{SUMMARY}"}
    assert read_medrbench(tmp_path, series).reason == "multiple_patients"


def test_pmc_patients_loses_its_leftovers(tmp_path):
    with (tmp_path / "patients.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [
                ("patient_uid", "PMID", "title", "patient"),
                (
                    "77-2",
                    "9",
                    "Gout",
                    "Case 2: A 30-year-old man had knee pain ().\\nHe limped [] (A). It is shown in .",
                ),
                ("78-1", "10", "Gout", "A 3-year-old parrot was lame."),
            ]
        )
    case, bird = pmc_patients.SOURCE.read(tmp_path / "patients.csv", SourceSettings())
    assert (case.id, case.article.pmcid) == ("pmc-patients-PMC77-p2", "PMC77")
    assert case.vignette == "A 30-year-old man had knee pain.\nHe limped."
    assert bird.reason == "animal"


@pytest.mark.parametrize(("source", "column"), [(pmc_patients, "patient"), (medrbench, "generate_case")])
def test_another_file_is_an_error(tmp_path, source, column):
    (tmp_path / "other.jsonl").write_text('{"question": "Why?"}\n')
    with pytest.raises(ConvertError, match=f"`{column}`"):
        list(source.SOURCE.read(tmp_path / "other.jsonl", SourceSettings()))
