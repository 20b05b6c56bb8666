"""The conditions of a consultation: how they follow from the options, and how two sets of them differ."""

from dataclasses import fields, replace
from functools import lru_cache

from convert.consultation.patient.replies import PATIENT_VERSION
from convert.consultation.settings import TEST_SETTINGS, PatientSettings, SettingName
from convert.consultation.transcript import Conditions
from convert.errors import ConvertError, require_count

# AIE's and MedR-Bench's limits.
_DEFAULT_TURNS: dict[SettingName, int] = {"interactive": 10, "free-turn": 5}


def conditions_of(
    setting: SettingName,
    doctor: str,
    max_turns: int | None,
    patient: PatientSettings,
    top_k: int | None,
    hide_question: bool = False,
) -> Conditions:
    """Those that hold for any doctor. A model's own are added by the examiner."""
    if max_turns is not None and max_turns < 0:
        raise ConvertError(f"--max-turns is {max_turns}. Give 0 or more.")
    require_count("--top-k", top_k)
    turns = 1 if setting == "one-turn" else 0
    if setting in _DEFAULT_TURNS:
        turns = _DEFAULT_TURNS[setting] if max_turns is None else max_turns
    conditions = Conditions(setting=setting, doctor=doctor, max_turns=turns, top_k=None if top_k == 1 else top_k)
    if hide_question and turns:
        conditions = replace(conditions, hide_question=True)
    if setting == "interactive" or setting in TEST_SETTINGS:
        conditions = replace(
            conditions, unrecorded=patient.unrecorded, patient_llm=patient.llm, first_person=patient.first_person
        )
        conditions = replace(conditions, patient_version=PATIENT_VERSION)
        if patient.max_questions != PatientSettings().max_questions:
            conditions = replace(conditions, max_questions=patient.max_questions)
        if patient.style != "select":
            conditions = replace(conditions, patient_style=patient.style)
    return conditions


def chosen(conditions: Conditions) -> dict[str, object]:
    """By name, those that the options decide."""
    return {each.name: getattr(conditions, each.name) for each in fields(conditions) if each.compare}


def differences(first: Conditions, second: Conditions) -> dict[str, tuple[object, object]]:
    other = chosen(second)
    return {name: (value, other[name]) for name, value in chosen(first).items() if value != other[name]}


def shared(conditions: Conditions) -> Conditions:
    """One object for all the consultations of a run, each of which is read with a copy of its own."""
    return _first_seen(conditions, conditions.patient_version)


@lru_cache(maxsize=100)
def _first_seen(conditions: Conditions, _patient_version: int | None) -> Conditions:
    """The version is part of the key, since conditions are equal without it."""
    return conditions
