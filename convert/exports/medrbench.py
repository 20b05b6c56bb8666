"""MedR-Bench: github.com/MAGIC-AI4Med/MedRBench. It reads one file for each of its two tasks."""

from collections.abc import Iterator, Mapping
from functools import partial

from convert.case import TEST_SECTIONS, Case, Section
from convert.exports.files import write_by_id
from convert.exports.harness import Harness, Reason, Record, open_answer_refusal, texts_in

# MedR-Bench hides everything from the first line that holds these words.
_TESTS_HEADING = "Ancillary Tests"
_RESERVED = Reason("reserved_phrase", f'the history says "{_TESTS_HEADING}", from where the harness would hide it')
_HEADINGS: Mapping[str, tuple[Section, ...]] = {
    "Patient Information": ("demographics",),
    "Chief Complaint": ("chief_complaint",),
    "History of Present Illness": ("present_illness", "diagnosis", "treatment", "outcome", "other"),
    "Past Medical History": ("past_history", "medications", "allergies"),
    "Personal History": ("social_history",),
    "Family History": ("family_history",),
    "Physical Examination": ("vital_signs", "physical_exam"),
}


def _refusal(task: str, case: Case) -> Reason | None:
    return open_answer_refusal(case, task) or (_RESERVED if _TESTS_HEADING in _history(case) else None)


def _diagnosis_record(case: Case) -> Record:
    prose = next((item.value for item in case.metadata if item.key == "final_diagnosis"), case.answer)
    return _record(
        case, differential_diagnosis=case.reasoning or "", final_diagnosis=prose, diagnosis_results=case.answer
    )


def _treatment_record(case: Case) -> Record:
    record = _record(case, treatment_planning_analysis=case.reasoning or "", treatment_plan_results=case.answer)
    # The script that scores treatment reasoning looks for the plan here.
    return record | {"parsed": {"treatment_plan_results": case.answer}}


def _record(case: Case, **solution: str | None) -> Record:
    tests = "".join(f"\n  - {text}" for text in texts_in(case, TEST_SECTIONS)) or " None recorded."
    return {
        "id": case.id,
        "generate_case": {"case_summary": f"{_history(case)}\n- **{_TESTS_HEADING}:**{tests}", **solution},
        "body_category": case.body_systems,
        "disorder_category": case.disorder_types,
        "checked_rare_disease": [disease.name for disease in case.rare_diseases],
    }


def _history(case: Case) -> str:
    parts = {heading: " ".join(texts_in(case, sections)) for heading, sections in _HEADINGS.items()}
    return "\n".join(f"- **{heading}:** {text}" for heading, text in parts.items() if text)


def _cautions(case: Case) -> Iterator[Reason]:
    if not case.reasoning:
        yield Reason("no_reasoning", "no reference reasoning, so the harness's reasoning scores mean nothing")
    if not texts_in(case, TEST_SECTIONS):
        yield Reason("no_tests", "no tests to hide, so the harness's test scores mean nothing")


HARNESSES = [
    Harness(f"medrbench_{task}.json", partial(_refusal, task), record, write_by_id, _cautions, task)
    for task, record in (("diagnosis", _diagnosis_record), ("treatment", _treatment_record))
]
