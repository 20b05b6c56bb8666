"""A few questions, and ways to write them to a file and read them back."""

import csv
import io
import json

import pyarrow
import pyarrow.parquet

from convert.case import Case
from convert.settings import SourceSettings
from convert.sources.stream import open_source

# Stem, options, and the index of the answer.
QUESTIONS = [
    (
        'A 34-year-old woman has a cough, fever, and chills. She says, "I can’t lie flat." Her temperature is 38.9°C. '
        "Crackles are heard at the right base. Which of the following is the most likely diagnosis?",
        ["Pneumonia", "Asthma", "None", "Ménière disease"],
        0,
    ),
    (
        "A 61-year-old man has chest pain. He smokes; he drinks no alcohol.\nTroponin 2.1 µg/L\nWhat is the next step?",
        ["Aspirin alone", "NA", "Heparin, then angiography", "Discharge"],
        2,
    ),
    (
        "A 5-year-old boy has a barking cough. He has stridor at rest. How many days of treatment are needed?",
        ["4", "3", "2", "1"],
        3,
    ),
    (
        "A 70-year-old woman has a headache. Her jaw aches when she chews. Which test confirms the diagnosis?",
        ["CT", "Biopsy", "EEG", "MRI"],
        1,
    ),
]
EXPECTED = [(stem, options, "ABCD"[answer]) for stem, options, answer in QUESTIONS]
HEADER = ["question", "option_a", "option_b", "option_c", "option_d", "answer"]
GRID = [[stem, *options, key] for stem, options, key in EXPECTED]
RECORDS = [{"question": stem, "options": options, "answer": key} for stem, options, key in EXPECTED]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def as_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def as_parquet(records, metadata=None):
    buffer = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records, metadata=metadata), buffer)
    return buffer.getvalue()


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(path, source=None, **settings):
    inputs = [path] if source else []
    return list(open_source(source or path, inputs=inputs, settings=SourceSettings(**settings)).cases())


def essentials(rows):
    """Comparable with EXPECTED; a rejected row shows as its message."""
    return [
        (row.vignette, [option.text for option in row.options], row.answer_key)
        if isinstance(row, Case)
        else row.message
        for row in rows
    ]
