"""MediTOD's history-taking dialogues, as the facts that their annotations record."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from convert.case import Case, Demographics, MetadataItem, Rejected, Sex, SourceInfo
from convert.settings import SourceSettings
from convert.sources.coded.meditod_state import StateEntry, final_entries
from convert.sources.coded.meditod_wording import complaint, detail_statements, in_clinical_order, main_statement
from convert.sources.coded.narrative import WordedFact, demographics, narrate
from convert.sources.fields.table_reader import row_cases
from convert.sources.files.rows import InputRow, RowError
from convert.sources.files.tables import read_table
from convert.sources.ids import case_id
from convert.sources.source import Source

_SEXES: dict[str, Sex] = {"female": "female", "woman": "female", "male": "male", "man": "male"}

Utterance = dict[str, Any]


def read_dialogues(path: Path, settings: SourceSettings) -> Iterator[Case | Rejected]:
    # The release's folder also holds the ids of each split.
    if path.name.endswith("_ids.json"):
        return
    yield from row_cases("meditod", read_table(path, settings), _dialogue)


def _dialogue(row: InputRow) -> Case:
    utterances = _objects(row.get("utterances"))
    entries = final_entries(_patient_slots(utterances))
    patient = _take_demographics(entries)
    symptoms = [entry for entry in entries if entry.slot == "symptom" and entry.assertion == "present"]
    first = [entry for entry in symptoms if entry.turn == symptoms[0].turn]
    history = list(_history(entries))
    if not history:
        raise RowError("no_annotations", "no patient turn is annotated. Use MediTOD's dialogs.json.")
    impressions = "; ".join(_impressions(utterances))
    case = Case(
        id=case_id("meditod", " ".join(str(utterance.get("text", "")) for utterance in utterances)),
        source="meditod",
        source_id=row.text("id", "dialog_id") or str(row.number),
        vignette="",
        place=row.place,
        metadata=(MetadataItem("doctor_impressions", impressions),) if impressions else (),
        patient=patient,
    )
    complaints = [statement for entry in first if (statement := main_statement(entry, entries))]
    named = [complaint(entry) for entry in first]
    opening = " and ".join(filter(None, (", ".join(named[:-1]), *named[-1:])))
    return narrate(case, complaints, opening, history)


def _patient_slots(utterances: list[Utterance]) -> list[Mapping[str, object]]:
    turns = [utterance for utterance in utterances if str(utterance.get("speaker")).lower() == "patient"]
    acts = [act for turn in turns for act in _objects(turn.get("nlu")) if act.get("intent") == "inform"]
    return [act["slots"] for act in acts if isinstance(act.get("slots"), dict)]


def _take_demographics(entries: list[StateEntry]) -> Demographics:
    """An age in years and a sex move from the entries to the patient; other answers stay, to be told as given."""
    years, sex = None, None
    for details in (entry.details for entry in entries if entry.slot == "basic_information"):
        age = details.get("age", ("", ""))[1].removesuffix(" old").removesuffix(" years")
        if age.isdecimal() and len(age) <= 3:
            years = int(age)
            del details["age"]
        if sex := _SEXES.get(details.get("gender", ("", ""))[1].lower()):
            del details["gender"]
    return demographics(years, sex)


def _history(entries: list[StateEntry]) -> Iterator[WordedFact]:
    for entry in in_clinical_order(entries):
        if statement := main_statement(entry, entries):
            yield statement
        yield from detail_statements(entry)


def _impressions(utterances: list[Utterance]) -> list[str]:
    """What the doctor thinks it could be. These are guesses before any test, so none becomes the answer."""
    actions = [action for utterance in utterances for action in _objects(utterance.get("actions"))]
    diseases = [
        one for action in actions if action.get("action") == "diagnosis" for one in _objects(action.get("disease"))
    ]
    return list(dict.fromkeys(str(disease["value"]) for disease in diseases if disease.get("value")))


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


SOURCE = Source(
    SourceInfo(
        name="meditod",
        title="MediTOD",
        citation=(
            "Saley VV, Saha G, Das RJ, Raghu D, Mausam. MediTOD: An English Dialogue Dataset for Medical History "
            "Taking with Comprehensive Annotations. EMNLP, 2024."
        ),
        homepage="https://github.com/dair-iitd/MediTOD",
    ),
    read_dialogues,
)
