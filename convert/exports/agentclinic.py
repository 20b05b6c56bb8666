"""AgentClinic: github.com/SamuelSchmidgall/AgentClinic."""

from collections.abc import Mapping
from functools import partial

from convert.case import Case, Section
from convert.exports.files import write_lines
from convert.exports.harness import Harness, Record, open_answer_refusal, texts_in

Layout = Mapping[str, tuple[Section, ...]]

_PATIENT: Layout = {
    "Demographics": ("demographics",),
    "Symptoms": ("chief_complaint",),
    "History": ("present_illness", "diagnosis", "treatment", "outcome", "other"),
    "Past_Medical_History": ("past_history",),
    "Medications": ("medications",),
    "Allergies": ("allergies",),
    "Family_History": ("family_history",),
    "Social_History": ("social_history",),
}
_EXAMINATION: Layout = {"Vital_Signs": ("vital_signs",), "Examination": ("physical_exam",)}
_TESTS: Layout = {"Laboratory": ("laboratory",), "Imaging": ("imaging",), "Other_Tests": ("other_tests",)}


def _record(case: Case) -> Record:
    return {
        # AgentClinic knows a case by its line alone, and ignores this.
        "id": case.id,
        "OSCE_Examination": {
            "Objective_for_Doctor": f"Assess and diagnose this patient. {case.initial_presentation}",
            "Patient_Actor": {"Presentation": case.initial_presentation, **_laid_out(case, _PATIENT)},
            "Physical_Examination_Findings": _laid_out(case, _EXAMINATION),
            "Test_Results": _laid_out(case, _TESTS),
            "Correct_Diagnosis": case.answer,
        },
    }


def _laid_out(case: Case, layout: Layout) -> dict[str, str]:
    return {name: " ".join(texts) for name, sections in layout.items() if (texts := texts_in(case, sections))}


HARNESSES = [Harness("agentclinic_medqa.jsonl", partial(open_answer_refusal, task="diagnosis"), _record, write_lines)]
