"""Which columns make the case."""

import json
import re
import shlex

import pytest

from convert import validate_source
from convert.cli.option_groups import _parse_columns
from convert.errors import ConvertError
from tests.source_files import as_csv, as_lines, read, save

HISTORY = "A 44-year-old woman has had a swollen knee for 2 days. She has no rash."
EXAMINATION = "The left knee is warm and tender."
TESTS = "Joint fluid shows needle-shaped crystals."
PARTS = {"History": HISTORY, "Physical Examination": EXAMINATION, "lab_results": TESTS}
JOINED = f"# History\n\n{HISTORY}\n\n# Physical Examination\n\n{EXAMINATION}\n\n# Lab results\n\n{TESTS}"
NOTE = f"{HISTORY} {EXAMINATION} {TESTS} She takes a thiazide for her blood pressure, and drinks beer at weekends."


@pytest.fixture
def file_of(tmp_path):
    return lambda *records: save(tmp_path / "a.jsonl", as_lines(records))


def hinted(message):
    """The columns of the first hint, as the command line would read them."""
    words = shlex.split(re.search(r"""(?:--map (?:"[^"]+"|'[^']+') ?)+""", message)[0])
    return _parse_columns(words[1::2])


def test_the_parts_of_a_case_are_joined_under_their_names(file_of, tmp_path):
    record = {"Case": 1, **PARTS, "Plan": "Start colchicine and stop the thiazide today.", "Final Diagnosis": "Gout"}
    table = save(tmp_path / "a.csv", as_csv([record, record.values()]))
    for path in (file_of(record), file_of({"data": record}), table):
        (case,) = read(path)
        assert (case.vignette, case.answer) == (JOINED, "Gout")
        assert validate_source(path).verdict == "ready"


def test_the_order_of_the_columns_changes_nothing(file_of):
    assert read(file_of(dict(reversed(PARTS.items())))) == read(file_of(PARTS))


def test_a_row_without_any_part_names_them_all(file_of):
    row = read(file_of(PARTS, dict.fromkeys(PARTS, "-")))[1]
    assert "'History' is empty or missing, and so are 'Physical Examination', 'lab_results'" in row.message


def test_an_empty_part_leaves_no_heading(file_of):
    cases = read(file_of(PARTS, {**PARTS, "Physical Examination": None}))
    assert "Examination" not in cases[1].vignette and TESTS in cases[1].vignette


def test_several_columns_can_be_named_in_every_way(file_of, tmp_path):
    path = file_of({"Story, as told": HISTORY, "Bedside": EXAMINATION, "Other": TESTS})
    expected = f"# Story, as told\n\n{HISTORY}\n\n# Bedside\n\n{EXAMINATION}"
    spec = save(tmp_path / "a.yaml", 'name: a\nfiles: a.jsonl\ncolumns: {vignette: ["Story, as told", Bedside]}')
    repeated = _parse_columns(["vignette=Story, as told", "vignette=bedside"])
    readings = [
        read(path, columns=repeated),
        read(path, columns={"vignette": ["Story, as told", "Bedside"]}),
        read(spec),
    ]
    assert [case.vignette for (case,) in readings] == [expected] * 3
    with pytest.raises(ConvertError, match="names answer twice"):
        _parse_columns(["answer=a", "answer=b"])


def test_the_spec_that_validate_prints_reads_the_same_cases(file_of, tmp_path):
    path = file_of({**PARTS, "diagnosis": "Gout"})
    assert read(save(tmp_path / "a.yaml", validate_source(path).spec)) == read(path)


def test_a_nested_record_keeps_every_value_under_its_names(file_of):
    station = {
        "Objective_for_Doctor": "Find out why this patient has a swollen knee.",
        "Patient_Actor": {"Demographics": "44-year-old woman", "Symptoms": {"Main": "Knee pain", "More": ["Chills"]}},
        "Test_Results": {
            "Blood": {"Urate": {"value": 9.1, "unit": "mg/dL"}, "Culture_Positive": False, "Lactate": None},
            "Imaging": {"Knee_X-ray": {"Findings": "No fracture"}},
        },
        "Correct_Diagnosis": "Gout",
    }
    path = file_of(*[{"OSCE_Examination": station}] * 2)
    for columns in ({}, {"vignette": "OSCE_Examination"}):
        case = read(path, columns=columns)[0]
        assert case.answer == "Gout"
        assert case.vignette.split("\n\n") == [
            *("The patient is a 44-year-old woman.", "# Symptoms", "- Main: Knee pain\n- More:\n  - Chills"),
            *("# Test Results", "## Blood", "- Urate: 9.1 mg/dL\n- Culture Positive: no"),
            *("## Imaging", "- Knee X-ray: No fracture"),
        ]


@pytest.mark.parametrize(
    ("person", "sentence"),
    [
        ({"Age": "81.0", "Sex": "F"}, "The patient is an 81-year-old woman."),
        ({"gender": "Male", "age": "7 months"}, "The patient is a 7-month-old boy."),
        ({"demographics": {"age": 30, "sex": "m"}}, "The patient is a 30-year-old man."),
        ({"Age": "50s", "Sex": "F"}, "Age: 50s\n\nSex: F"),
    ],
)
def test_age_and_sex_open_the_case_and_a_field_that_is_not_filled_in_is_no_finding(file_of, person, sentence):
    (case,) = read(file_of({**person, "O/E": EXAMINATION, "Imaging": "N/A", "Allergies": "None"}))
    assert case.vignette == f"{sentence}\n\n# Allergies\n\nNone\n\n# O/E\n\n{EXAMINATION}"


@pytest.mark.parametrize(
    "record",
    [
        {"question": HISTORY, "options": {"Lupus": False, "Gout": True}},
        {"question": HISTORY, "answers": ["Lupus", "Gout"], "correct": "B"},
        {"instruction": "Choose one.", "input": f"{HISTORY} Why?\nA. Lupus\nB. Gout", "output": "B"},
        {
            "messages": [
                {"role": "user", "content": f"{HISTORY} Why?\nA. Lupus\nB. Gout"},
                {"role": "assistant", "content": "B. Gout\n\nOne hot joint points to it."},
            ]
        },
    ],
)
def test_further_ways_to_give_options_and_their_key(file_of, record):
    (case,) = read(file_of(record))
    assert ([option.text for option in case.options], case.answer_key) == (["Lupus", "Gout"], "B")


def test_a_label_named_pathology_is_no_part_of_the_case(file_of):
    (case,) = read(file_of({**PARTS, "Pathology": "Acute gout"}))
    assert case.vignette == JOINED


def test_a_stem_is_not_passed_over_for_longer_text_without_its_patient(file_of):
    stem = f"{HISTORY} What is the diagnosis?"
    (case,) = read(file_of({"question": stem, "note": "Gout is the commonest crystal arthritis. " * 4}))
    assert case.vignette == stem


def test_findings_beside_a_vignette_join_it(file_of):
    (case,) = read(file_of({"vignette": HISTORY, "investigations": TESTS}))
    assert case.vignette == f"{HISTORY}\n\n# Investigations\n\n{TESTS}"


@pytest.mark.parametrize("name", ["vignette", "question", "text"])
def test_tags_beside_a_vignette_change_neither_it_nor_its_id(file_of, name):
    tags = {
        "exam": "Finals, second sitting",
        "age": 44,
        "imaging": "none",
        "symptoms": ["swollen knee for 2 days"],
        "objective": "Recognise a crystal arthritis from its history.",
        "discussion": NOTE * 3,
    }
    (plain,), (tagged,) = read(file_of({name: HISTORY})), read(file_of({name: HISTORY, **tags}))
    assert (tagged.id, tagged.vignette) == (plain.id, HISTORY)
    assert validate_source(file_of({name: HISTORY, **tags})).verdict == "ready"


def test_the_full_note_is_chosen_over_its_summary(file_of):
    (case,) = read(file_of({"description": "A 44-year-old woman with a bad knee.", "transcription": NOTE}))
    assert case.vignette == NOTE


@pytest.mark.parametrize(
    "record",
    [
        {"vignette": "A 44-year-old woman has a bad knee. She is a cook.", "Dictation": NOTE},
        {"History": HISTORY, "What the $ lab said": TESTS},
        {"vignette": HISTORY, "findings": TESTS},
    ],
)
def test_text_that_is_passed_over_is_warned_of_and_the_hint_reads_it(file_of, caplog, record):
    path = file_of(record)
    summary = validate_source(path)
    assert summary.verdict == "check_columns" and summary.files[0].doubt in caplog.text
    (case,) = read(path, columns=hinted(summary.files[0].doubt))
    assert TESTS in case.vignette and HISTORY in case.vignette
    caplog.clear()
    read(path, columns=hinted(summary.files[0].doubt.partition("If not")[2]))
    assert not caplog.text


def test_a_long_question_is_not_taken_for_the_note_nor_its_instructions_for_findings(file_of):
    question = "What is the patient's creatinine clearance? Give it in mL/min. If the weight is in pounds, convert it."
    summary = validate_source(file_of({"Patient Note": HISTORY, "Question": question, "Ground Truth Answer": "61.5"}))
    (case,) = summary.preview
    assert (case.question, case.answer, case.facts) == (question, "61.5", ("She has no rash.",))


@pytest.mark.parametrize("marks", [(False, True), (0, 1), ("false", "true")])
@pytest.mark.parametrize("form", [list, json.dumps])
def test_answers_that_are_marked_are_options(file_of, marks, form):
    answers = [{"text": text, "correct": mark} for text, mark in zip(["Lupus", "Gout"], marks, strict=True)]
    (case,) = read(file_of({"question": HISTORY, "answers": form(answers)}))
    assert ([option.text for option in case.options], case.answer_key) == (["Lupus", "Gout"], "B")


def test_records_are_never_printed_as_an_answer(file_of):
    (row,) = read(file_of({"question": HISTORY, "answers": [{"text": "Gout", "votes": 3}]}))
    assert row.reason == "not_text"


def turn(role, content):
    return {"role": role, "content": content}


@pytest.mark.parametrize(
    "record",
    [
        {"messages": [turn("system", "You are a doctor."), turn("user", NOTE), turn("assistant", "Gout")]},
        {"conversations": [{"from": "human", "value": NOTE}, {"from": "gpt", "value": "<think>Hm.</think> Gout"}]},
        {"chat": json.dumps([turn("user", NOTE), turn("assistant", "Crystals settle it.\n**Final answer:** Gout.")])},
        {"prompt": [turn("user", [{"type": "text", "text": NOTE}])], "answer": "Gout"},
        {"prompt": [turn("user", NOTE)], "completion": [turn("assistant", "Gout")]},
    ],
)
def test_a_chat_gives_its_case_and_its_answer(file_of, record):
    for columns in ({}, {"vignette": next(iter(record))}):
        (case,) = read(file_of({"id": 1, **record}), columns=columns)
        assert (case.vignette, case.answer, case.metadata) == (NOTE, "Gout", ())


def test_a_dialogue_is_rejected_as_one(file_of):
    dialogue = [turn("user", HISTORY), turn("assistant", "Any fever?"), turn("user", "No."), turn("assistant", "Gout")]
    (row,) = read(file_of({"messages": dialogue}))
    assert row.reason == "several_turns"


def test_a_hint_names_only_a_column_that_can_be_read(file_of):
    path = file_of({"Embedding": [0.25] * 300, "Fall": HISTORY})
    with pytest.raises(ConvertError) as refusal:
        read(path)
    assert read(path, columns=hinted(str(refusal.value)))[0].vignette == HISTORY
    with pytest.raises(ConvertError, match="no column holds text"):
        read(file_of({"Embedding": [0.25] * 300}))
