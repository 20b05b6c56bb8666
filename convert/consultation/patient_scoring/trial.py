"""Tries one patient on one case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from convert.case import Case
from convert.consultation.doctor.visit import RequestFailedError
from convert.consultation.patient.by_rule import Patient
from convert.consultation.patient_scoring.agreement import Agreement
from convert.consultation.patient_scoring.interview import PatientMaker, ScoredReply, interview
from convert.consultation.patient_scoring.probes import Probe, write_probes
from convert.errors import ConvertError


@dataclass(frozen=True)
class CaseTrial:
    case_id: str
    replies: Sequence[ScoredReply] = ()
    fallbacks: int = 0
    failure: str | None = None


def try_case(
    row: Mapping[str, Any], case: Case, make: PatientMaker, probes: Sequence[Probe] | None, agreement: Agreement
) -> CaseTrial:
    """Without `probes`, the judge writes them."""
    facts = {fact.id: fact.text for fact in case.known_facts}
    hidden = {fact.id for fact in case.known_facts if fact.visibility == "on_request"}
    replies: list[ScoredReply] = []
    fallbacks = 0
    try:
        dialogues = [probes] if probes else []
        if probes is None and agreement.judge:
            # Written questions are no dialogue, so each meets a patient who has been asked nothing.
            dialogues = [[probe] for probe in write_probes(case.id, facts, hidden, agreement.client, agreement.judge)]
        for dialogue in dialogues:
            patient = make(row)
            if not callable(getattr(patient, "ask", None)):
                raise ConvertError(f"The patient, a {type(patient).__name__}, has no `ask`. Give it an ask(question).")
            replies += interview(patient, dialogue, facts, agreement)
            fallbacks += patient.fallbacks if isinstance(patient, Patient) else 0
    except RequestFailedError as error:
        return CaseTrial(case.id, failure=str(error))
    return CaseTrial(case.id, replies, fallbacks)
