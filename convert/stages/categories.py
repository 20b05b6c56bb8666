"""Gives a case MedR-Bench's body system and disorder type, unless its source or a model already has."""

from dataclasses import replace

from convert.case import Case
from convert.diagnoses.categories import body_system_of, disorder_type


def categorise(case: Case) -> Case:
    if "no_patient" in case.flags:
        return case
    diagnosis = case.diagnosis or ""
    return replace(
        case,
        body_systems=case.body_systems or _listed(body_system_of(case)),
        disorder_types=case.disorder_types or _listed(disorder_type(diagnosis)),
    )


def _listed(category: str | None) -> tuple[str, ...]:
    return (category,) if category else ()
