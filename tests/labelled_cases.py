"""Cases whose facts are split and labelled in advance, so that tests of their use don't depend on the splitter."""

import json
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from convert.case import Case, Fact, Option, SourceInfo, Span
from convert.dataset.columns import arrow_schema
from convert.dataset.hashing import hash_file
from convert.dataset.manifest import Counts, Manifest, Table
from convert.dataset.rows import ROW_TYPES, json_lines
from convert.settings import CaseSettings

OPENING = "A 58-year-old woman presents with abdominal pain."
SECRET = "Biopsy shows a zebrafish granuloma."
FACTS = [
    ("demographics", "The patient is a 58-year-old woman.", {"visibility": "opening"}),
    ("chief_complaint", "She has abdominal pain.", {"visibility": "opening"}),
    ("present_illness", "The pain began 6 hours ago.", {}),
    ("present_illness", "The pain radiates to the back.", {}),
    ("present_illness", "She has had three episodes of emesis.", {}),
    ("present_illness", "She has not had dyspnea.", {"assertion": "absent"}),
    ("past_history", "She has hypertension.", {}),
    ("past_history", "She had an appendectomy at age 20.", {}),
    ("medications", "She takes amlodipine.", {}),
    ("allergies", "She has no known drug allergies.", {"assertion": "absent"}),
    ("family_history", "Her father had diabetes.", {"subject": "other"}),
    ("social_history", "She has smoked one pack of cigarettes daily for 30 years.", {}),
    ("vital_signs", "Her temperature is 38.1°C.", {}),
    ("vital_signs", "Her blood pressure is 150/90 mm Hg.", {}),
    ("physical_exam", "Examination shows epigastric tenderness.", {}),
    ("physical_exam", "The lungs are clear to auscultation.", {}),
    ("laboratory", "Leukocyte count is 14,200/mm3.", {}),
    ("laboratory", "Serum lipase is 900 U/L.", {}),
    ("laboratory", "Urine glucose is negative.", {"assertion": "absent"}),
    ("imaging", "Ultrasonography of the abdomen shows gallstones.", {}),
    ("other_tests", "An ECG shows sinus tachycardia.", {}),
    ("other_tests", SECRET, {"visibility": "withheld"}),
]
OPTIONS = ("Peptic ulcer", "Acute pancreatitis", "Aortic dissection", "Renal colic")


def options_of(*texts: str) -> tuple[Option, ...]:
    return tuple(Option(key, text) for key, text in zip("ABCDEFGHIJ", texts, strict=False))


def labelled_case(number: int = 0, facts=FACTS, **changes) -> Case:
    vignette = " ".join(text for _, text, _ in facts)
    case = Case(
        id=f"ward-{number}",
        source="ward",
        source_id=str(number),
        vignette=vignette,
        question="What is the most likely diagnosis?",
        question_type="diagnosis",
        options=options_of(*OPTIONS),
        answer_key="B",
        answer=OPTIONS[1],
        answer_origin="source",
        initial_presentation=OPENING,
        facts=tuple(
            Fact(index, text, (Span(vignette.index(text), vignette.index(text) + len(text)),), section, **labels)
            for index, (section, text, labels) in enumerate(facts)
        ),
    )
    return replace(case, **changes)


def stored_rows(case: Case, target: str = "interactive") -> list[dict]:
    return [json.loads(line) for line in json_lines(ROW_TYPES[target].rows_of(case, CaseSettings())).splitlines()]


def write_folder(folder: Path, cases: list[Case], targets=("interactive",)) -> Path:
    splits = {case.split: [other for other in cases if other.split == case.split] for case in cases}
    tables = {target: {} for target in targets}
    for target in targets:
        (folder / target).mkdir(parents=True, exist_ok=True)
        for split, members in splits.items():
            rows = [row for case in members for row in stored_rows(case, target)]
            name = f"{target}/{split}-00000-of-00001.parquet"
            pq.write_table(pa.Table.from_pylist(rows, arrow_schema(target)), folder / name)
            tables[target][split] = Table(rows=len(rows), row_hash="", files=(name,))
    manifest = Manifest(
        tool_version="0",
        source=SourceInfo("ward", "Ward cases"),
        command="",
        counts=Counts(read=len(cases), kept=len(cases), rejected=0),
        splits={split: Counts(read=len(members), kept=len(members), rejected=0) for split, members in splits.items()},
        question_types={case.question_type: 1 for case in cases},
        targets=tables,
        files={path.relative_to(folder).as_posix(): hash_file(path) for path in folder.glob("*/*.parquet")},
    )
    (folder / "manifest.json").write_text(manifest.model_dump_json(), encoding="utf-8")
    return folder
