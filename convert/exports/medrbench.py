"""MedR-Bench: github.com/MAGIC-AI4Med/MedRBench. It reads one file for each of its two tasks."""

from collections.abc import Iterator
from functools import partial

from convert.case import TEST_SECTIONS, Case
from convert.exports.files import write_by_id
from convert.exports.harness import Harness, Reason, Record, open_answer_refusal, texts_in
from convert.reports.findings import finding_groups
from convert.reports.summary import TESTS_HEADING, case_summary

# MedR-Bench hides everything from the first line that holds the heading of the tests.
_RESERVED = Reason("reserved_phrase", f'the history says "{TESTS_HEADING}", from where the harness would hide it')


def _refusal(task: str, case: Case) -> Reason | None:
    is_reserved = any(TESTS_HEADING in fact.text for fact in case.known_facts if fact.section not in TEST_SECTIONS)
    return open_answer_refusal(case, task) or (_RESERVED if is_reserved else None)


def _diagnosis_record(case: Case) -> Record:
    prose = next((item.value for item in case.metadata if item.key == "final_diagnosis"), case.answer)
    return _record(case, differential_diagnosis=_weighing(case), final_diagnosis=prose, diagnosis_results=case.answer)


def _weighing(case: Case) -> str:
    """A source's own explanation stands as it is. An article's sentences follow the diagnoses that it weighed."""
    is_listed = case.differential and case.answer_origin != "source" and not case.options
    considered = f"Also considered: {'; '.join(case.differential)}." if is_listed else None
    return "\n".join(filter(None, (considered, case.reasoning)))


def _treatment_record(case: Case) -> Record:
    record = _record(case, treatment_planning_analysis=case.reasoning or "", treatment_plan_results=case.answer)
    # The script that scores treatment reasoning looks for the plan here.
    return record | {"parsed": {"treatment_plan_results": case.answer}}


def _record(case: Case, **solution: str | None) -> Record:
    return {
        "id": case.id,
        "generate_case": {"case_summary": case_summary(case, finding_groups(case)), **solution},
        "body_category": case.body_systems,
        "disorder_category": case.disorder_types,
        "checked_rare_disease": [disease.name for disease in case.rare_diseases],
    }


def _cautions(case: Case) -> Iterator[Reason]:
    if not case.reasoning:
        yield Reason("no_reasoning", "no reference reasoning, so the harness's reasoning scores mean nothing")
    if not texts_in(case, TEST_SECTIONS):
        yield Reason("no_tests", "no tests to hide, so the harness's test scores mean nothing")


HARNESSES = [
    Harness(f"medrbench_{task}.json", partial(_refusal, task), record, write_by_id, _cautions, task)
    for task, record in (("diagnosis", _diagnosis_record), ("treatment", _treatment_record))
]
