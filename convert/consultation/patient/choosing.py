"""Makes the patient that the settings ask for."""

from collections.abc import Mapping
from typing import Any

from convert.consultation.patient.by_model import ModelPatient
from convert.consultation.patient.by_rule import Patient
from convert.consultation.patient.free_text import FreeTextPatient
from convert.consultation.settings import PatientSettings
from convert.llm.client import ChatClient


def patient_for(row: Mapping[str, Any], settings: PatientSettings, client: ChatClient) -> Patient:
    if not settings.llm:
        return Patient(row, unrecorded=settings.unrecorded, max_questions=settings.max_questions)
    kind = ModelPatient if settings.style == "select" else FreeTextPatient
    return kind(row, client, settings.llm, settings)
