"""Options and answers that were typed into the stem."""

import csv
import json

import pyarrow.parquet as pq
import pytest

from convert import build_dataset
from convert.questions.figures import cites_missing_figure
from convert.sources.ids import case_id

RECORD = "A 47-year-old woman presents with a rash for 5 days. Her pulse is 96/min. She has no joint pain."
ASK = "What is the most likely diagnosis?"
OPTIONS = ["Eczema", "Scabies", "Lichen planus"]
TYPED = {
    "line": f"{ASK} A) Eczema B) Scabies C) Lichen planus Answer: B",
    "star after": f"{ASK}\nA. Eczema\nB. Scabies*\nC. Lichen planus",
    "star before": f"{ASK}\nA. Eczema\n*B. Scabies\nC. Lichen planus",
    "word": f"{ASK}\nA. Eczema\nB. Scabies (correct)\nC. Lichen planus",
    "bullets": f"{ASK}\n- Eczema\n- Scabies\n- Lichen planus\nAnswer: Scabies",
    "bare letters": f"{ASK}\nA Eczema\nB Scabies\nC Lichen planus\nAnswer: B",
    "told": f"{ASK}\nA. Eczema\nB. Scabies\nC. Lichen planus\nThe correct answer is B. Scabies",
    "explained": f"{ASK}\nA. Eczema\nB. Scabies\nC. Lichen planus\n\n**Answer:** B\n\nExplanation: Scabies itches.",
    "short": f"{ASK}\n(a) Eczema\n(b) Scabies\n(c) Lichen planus\nAns. (b)",
    "html": f"<p>{ASK}</p><ol type='A'><li>Eczema</li><li>Scabies</li><li>Lichen planus</li></ol><p>Ans: B</p>",
}
OPEN = {
    "open line": f"{ASK} Answer: Scabies",
    "flash card": f"{ASK}\nScabies",
    "dash": "She itches. Final diagnosis - Scabies",
    "diagnosis": "Diagnosis: Scabies",
    "assessment": "IMPRESSION\nScabies.\nPLAN\nPermethrin cream.",
}
WRONG = {
    "two answers": f"{ASK}\nA. Eczema*\nB. Scabies\nC. Lichen planus\nAnswer: B",
    "no such option": f"{ASK} A) Eczema B) Scabies C) Lichen planus Answer: E",
}


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typed")
    with (folder / "cases.csv").open("w", newline="") as file:
        stems = (TYPED | OPEN | WRONG).items()
        rows = [(name, f"{RECORD} She owns {count} cats.\n{end}") for count, (name, end) in enumerate(stems, 2)]
        csv.writer(file).writerows([("id", "vignette"), *rows])
    build_dataset(folder / "cases.csv", to="interactive", out=folder / "out")
    kept = {row["source_id"]: row for row in pq.read_table(folder / "out" / "interactive").to_pylist()}
    return kept, [json.loads(line) for line in (folder / "out" / "rejected.jsonl").read_text().splitlines()]


def told(row):
    facts = [fact["text"] for fact in row["facts"] if fact["visibility"] != "withheld"]
    return " ".join([row["initial_presentation"], row["question"], *facts])


@pytest.mark.parametrize("name", TYPED)
def test_typed_options_and_their_answer_are_read(converted, name):
    row = converted[0][name]
    assert [option["text"] for option in row["options"]] == OPTIONS
    assert (row["question"], row["answer_key"], row["answer"]) == (ASK, "B", "Scabies")
    assert "cabies" not in told(row)


@pytest.mark.parametrize("name", OPEN)
def test_a_typed_diagnosis_is_the_answer_and_is_not_told(converted, name):
    row = converted[0][name]
    assert (row["question"], row["answer"]) == (ASK, "Scabies")
    assert "cabies" not in told(row)
    assert "ermethrin" not in told(row)


def test_an_answer_that_fits_no_option_or_two_rejects_the_row(converted):
    first, second = (row["message"] for row in converted[1])
    assert "both A and B" in first
    assert 'answer "E" is not among' in second


def test_the_id_is_made_from_the_text_as_typed(converted):
    stem = f"{RECORD} She owns 2 cats.\n{ASK}"
    assert converted[0]["line"]["id"] == case_id("cases", stem, ["Eczema", "Scabies", "Lichen planus Answer: B"])


def test_a_list_of_sentences_needs_no_full_stops(tmp_path):
    row = {"context": RECORD.rstrip(".").split(". "), "question": ASK}
    (tmp_path / "cases.jsonl").write_text(json.dumps(row))
    build_dataset(tmp_path / "cases.jsonl", to="interactive", out=tmp_path / "out")
    (case,) = pq.read_table(tmp_path / "out" / "interactive").to_pylist()
    assert [fact["text"] for fact in case["facts"]][-2:] == ["Her pulse is 96/min.", "She has no joint pain."]


@pytest.mark.parametrize(
    ("text", "cites"),
    [
        ("The photograph shows her left hand.", True),
        ("A smear shows small rods (right, Gram stain).", True),
        ("An x-ray shows a lucent area (left).", True),
        ("She has the tracing in lead V1 shown below.", True),
        ("The ECG below was recorded at rest.", True),
        ("An MRI shows a cyst (arrow).", True),
        ("Her hand: [image]", True),
        ("The clinical picture suggests sepsis.", False),
        ("She had a biopsy below the knee.", False),
        ("She has a weak arm (left).", False),
        ("Her results are shown below.\nUrea 61 mg/dL", False),
    ],
)
def test_a_pointer_to_a_picture(text, cites):
    assert cites_missing_figure(text) is cites
