import json

import pytest

from convert.case import MetadataItem
from convert.errors import ConvertError
from tests.source_files import EXPECTED, GRID, RECORDS, as_csv, as_lines, as_parquet, essentials, read, save

STEM = "A 9-year-old boy has a wheeze. What is the diagnosis?"
TEXTS = ["Asthma", "Croup, viral", "Hepatitis A"]


@pytest.fixture
def read_records(tmp_path):
    return lambda *records, **settings: read(save(tmp_path / "a.jsonl", as_lines(records)), **settings)


@pytest.mark.parametrize(
    "options",
    [
        TEXTS,
        {"c": "Hepatitis A", "a": "Asthma", "b": "Croup, viral", "d": None},
        {"1": "Asthma", "2": "Croup, viral", "3": "Hepatitis A"},
        {"opa": "Asthma", "opb": "Croup, viral", "opc": "Hepatitis A"},
        {"label": ["A", "B", "C"], "text": TEXTS},
        [{"key": key, "value": text} for key, text in zip("ABC", TEXTS, strict=True)],
        [{"text": text} for text in TEXTS],
        ["A. Asthma", "B. Croup, viral", "C. Hepatitis A"],
        json.dumps(TEXTS),
        str(dict(zip("ABC", TEXTS, strict=True))),
        "['Asthma' 'Croup, viral'\n 'Hepatitis A']",
        "Asthma | Croup, viral | Hepatitis A",
        "Asthma\nCroup, viral\nHepatitis A",
        "a) Asthma\nb) Croup, viral\nc) Hepatitis A",
        "A: Asthma, B: Croup, viral, C: Hepatitis A",
    ],
    ids=str,
)
def test_options_in_any_shape(read_records, options):
    rows = read_records({"question": STEM, "options": options, "answer": "Croup, viral"})
    assert essentials(rows) == [(STEM, TEXTS, "B")]


@pytest.mark.parametrize(
    "ending",
    [
        "\nA. Asthma\nB. Croup, viral\nC. Hepatitis A",
        "\n\nOptions:\n  (a) Asthma\n  (b) Croup, viral\n  (c) Hepatitis A\nAnswer:",
        "\n1) Asthma\n2) Croup, viral\n3) Hepatitis A",
        "\n- A: Asthma\n- B: Croup, viral\n- C: Hepatitis A",
        " A) Asthma B) Croup, viral C) Hepatitis A",
        "\nAnswer Choices: (A) Asthma (B) Croup, viral (C) Hepatitis A",
    ],
)
def test_options_in_the_stem(read_records, ending):
    assert essentials(read_records({"question": STEM + ending, "answer": "B"})) == [(STEM, TEXTS, "B")]


def test_an_answer_below_the_options_leaves_the_stem(read_records):
    rows = read_records({"question": f"{STEM}\nA. Asthma\nB. Croup, viral\nC. Hepatitis A\nAnswer: C"})
    assert essentials(rows) == [(STEM, TEXTS, "C")]


def test_text_below_the_options_joins_neither_them_nor_the_stem(read_records):
    (row,) = read_records({"question": f"{STEM}\nA. Asthma\nB. Croup\nSource: a ward round.", "answer": "A"})
    assert row.reason == "bad_options" and "Source" in row.message


def test_a_copy_of_the_options_leaves_the_stem_even_if_they_hold_letters(read_records):
    options = ["Both (B) and (C)", "Vitamin (A) excess", "C. difficile"]
    copy = "\nAnswer Choices: (A) Both (B) and (C) (B) Vitamin (A) excess (C) C. difficile"
    assert essentials(read_records({"question": STEM + copy, "options": options})) == [(STEM, options, None)]


@pytest.mark.parametrize(
    "stem",
    [
        "A 60-year-old man has these problems:\n1. Gout\n2. Asthma\n3. Anemia",
        "A 60-year-old man has:\na) gout\nb) asthma\nc) anemia\nWhat is the diagnosis?",
        "A 60-year-old man has these findings:\na) a swollen toe\nb) a wheeze\nHe takes no drugs.",
        "A woman had hepatitis A. Her son had hepatitis B. Her niece had hepatitis C. She feels well.",
        "A girl has a rash. Images show the arm (A) and leg (B) and back (C) on day 2.",
    ],
)
def test_a_list_of_findings_is_not_options(read_records, stem):
    assert essentials(read_records({"question": stem, "answer": "Lead poisoning"})) == [(stem, [], None)]


def test_species_keep_their_initials(read_records):
    options = ["A. fumigatus", "B. cereus", "E. coli"]
    assert essentials(read_records({"question": STEM, "options": options, "answer": "B. cereus"}))[0][1:] == (
        options,
        "B",
    )


@pytest.mark.parametrize(
    "answer",
    [
        "B",
        "b",
        "(B)",
        "B.",
        "Ｂ",
        "Option B",
        "Answer: B",
        ["B"],
        "B) Croup, viral",
        " croup,  VIRAL.",
        'Croup, viral\n"',
    ],
)
def test_answers_in_any_spelling(read_records, answer):
    (case,) = read_records({"question": STEM, "options": TEXTS, "answer": answer})
    assert (case.answer_key, case.answer, case.answer_origin) == ("B", "Croup, viral", "source")


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"answer": "Croup"}, "answer_not_an_option"),
        ({"answer": "Hepatitis B"}, "answer_not_an_option"),
        ({"answer": "E"}, "answer_not_an_option"),
        ({"answer": "A. Croup, viral"}, "answer_not_an_option"),
        ({"answer": ["A", "B"]}, "answer_not_an_option"),
        ({"answer": "Asthma", "answer_idx": "B"}, "answer_mismatch"),
        ({"answer": "Hepatitis B", "answer_idx": "C"}, "answer_mismatch"),
        ({"answer": "CD4-", "answer_idx": "A", "options": ["CD4+", "CD8+"]}, "answer_mismatch"),
        ({"answer": "Gout", "options": ["Gout", "Gout", "Lupus"]}, "ambiguous_answer"),
        ({"answer": "B", "options": ["B", "C", "A"]}, "ambiguous_answer"),
        ({"answer": "B", "options": ["Asthma", "", "Croup"]}, "answer_not_an_option"),
        ({"answer": "B", "options": None}, "no_options"),
        ({"answer": "A", "options": ["Asthma"]}, "no_options"),
    ],
    ids=str,
)
def test_a_key_is_never_guessed(read_records, values, reason):
    (row,) = read_records({"question": STEM, "options": TEXTS, **values})
    assert (row.reason, row.broken) == (reason, True)


def test_letter_case_and_signs_tell_options_apart(read_records):
    rows = read_records(
        {"question": STEM, "options": ["XX", "Xx", "xx"], "answer": "xx"},
        {"question": STEM, "options": ["+2", "-2", "2.5", "25"], "answer": "-2"},
    )
    assert [row.answer_key for row in rows] == ["C", "B"]


def numbered(*answers):
    return [{"question": STEM, "options": ["w", "x", "y", "z"], "answer": answer} for answer in answers]


@pytest.mark.parametrize(
    ("answers", "keys"),
    [
        ([1, 2, 0], ["B", "C", "A"]),
        ([1, 2, 4], ["A", "B", "D"]),
        (["1.0", 2.0, "4E+00", -1, None], ["A", "B", "D", None, None]),
        ([-1, -1], [None, None]),
    ],
)
def test_the_whole_file_tells_what_numbers_count_from(read_records, answers, keys):
    assert [row.answer_key for row in read_records(*numbered(*answers))] == keys


@pytest.mark.parametrize(("answers", "cause"), [([1, 2, 3], "fits both ways"), ([0, 4], "1 rows fit only")])
def test_an_unclear_base_is_asked_for(read_records, answers, cause):
    with pytest.raises(ConvertError, match=f"{cause}.*--answer-base"):
        read_records(*numbered(*answers))


def test_a_given_base_is_used_unless_the_file_plainly_refutes_it(read_records):
    assert [read_records(*numbered(2), answer_base=base)[0].answer_key for base in (0, 1)] == ["C", "B"]
    with pytest.raises(ConvertError, match="Pass --answer-base 1"):
        read_records(*numbered(1, *[4] * 30), answer_base=0)


def test_one_slip_does_not_unsettle_the_base(read_records):
    rows = read_records(*numbered(0, 2, *[4] * 30))
    assert (rows[0].reason, rows[1].answer_key) == ("answer_not_an_option", "B")


def test_numbered_options_are_named_by_their_labels_unless_a_base_is_given(read_records):
    records = [{"question": STEM, "options": dict(enumerate(TEXTS, 1)), "answer": answer} for answer in (0, "1.0")]
    zero, one = read_records(*records)
    assert (zero.reason, one.answer) == ("answer_not_an_option", "Asthma")
    assert [row.answer for row in read_records(*records, answer_base=0)] == TEXTS[:2]


def test_options_under_words_keep_their_order(read_records):
    options = dict(zip(["first", "second", "third"], TEXTS, strict=True))
    assert essentials(read_records({"question": STEM, "options": options, "answer": "B"})) == [(STEM, TEXTS, "B")]


def test_options_may_mark_their_own_answer(read_records):
    options = [{"text": text, "is_correct": text == "Hepatitis A"} for text in TEXTS]
    assert essentials(read_records({"question": STEM, "options": options})) == [(STEM, TEXTS, "C")]


def test_an_answer_text_settles_the_base(read_records):
    assert read_records({"question": STEM, "options": TEXTS, "answer_idx": 2, "answer": TEXTS[1]})[0].answer_key == "B"


@pytest.mark.parametrize(("others", "key"), [(["w", "z"], "C"), ([0, 3], "B"), ([4, 2], "A")])
def test_the_other_rows_tell_a_number_from_a_text(read_records, others, key):
    doubtful = {"question": STEM, "options": ["3", "2", "1", "0"], "answer": "1"}
    texts = [{**row, "options": [f"{text}{text}" for text in row["options"]]} for row in numbered(*others)]
    rows = [{**row, "answer": row["answer"] * 2} if isinstance(row["answer"], str) else row for row in texts]
    assert read_records(doubtful, *rows)[0].answer_key == key


def test_a_number_among_text_answers_is_no_position(read_records):
    doses = {"question": STEM, "options": ["8 mg", "4 mg", "1 mg", "2 mg"], "answer": "4"}
    assert read_records(*({**row, "answer": "x"} for row in numbered(0, 0)), doses)[2].reason == "answer_not_an_option"


def test_class_labels_of_a_parquet_file_are_read_by_name(tmp_path):
    features = {"label": {"_type": "ClassLabel", "names": ["Asthma", "Croup"]}}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    (case,) = read(save(tmp_path / "a.parquet", as_parquet([{"text": STEM, "label": 1}], metadata)))
    assert (case.answer, case.options) == ("Croup", ())


def test_other_fields(read_records):
    extra = {"ID": 7, "Explanation": "It wheezes.", "Licence": "cc by 4.0", "topic": "Lungs", "paper": "word " * 99}
    (case,) = read_records({"case": 3, "vignette": STEM, "diagnosis": "Asthma", "tags": ["a"], **extra})
    assert (case.source_id, case.reasoning, case.license, case.answer) == ("7", "It wheezes.", "CC-BY-4.0", "Asthma")
    assert case.metadata == (MetadataItem("case", "3"), MetadataItem("topic", "Lungs"))


def test_a_question_column_gives_the_id_and_words_of_one_stem(read_records):
    apart = {"context": ["A 9-year-old boy has a wheeze."], "question": "What is the diagnosis?"}
    (two,), (one,) = read_records(apart), read_records({"question": STEM})
    assert (two.id, two.vignette.split()) == (one.id, one.vignette.split())


def test_a_question_column_that_reads_like_a_finding_is_still_the_question(read_records):
    (case,) = read_records({"vignette": "A 9-year-old boy has a wheeze.", "question": "Severity grade."})
    assert (case.vignette, case.question) == ("A 9-year-old boy has a wheeze.", "Severity grade.")


def test_a_column_that_only_late_rows_have_is_found(read_records):
    rows = read_records(
        *[{"question": STEM, "options": TEXTS}] * 250, {"question": STEM, "options": TEXTS, "answer": "C"}
    )
    assert (rows[0].answer_key, rows[-1].answer_key) == (None, "C")


def test_a_vignette_under_an_unusual_name_is_not_passed_over_for_its_question(read_records):
    record = {"Clinical picture": "A 9-year-old boy has a wheeze at night. He has eczema.", "question": "Diagnosis?"}
    with pytest.raises(ConvertError, match="vignette=Clinical picture"):
        read_records(record)
    assert read_records(record, columns={"vignette": "question"})[0].vignette == "Diagnosis?"


def test_map_names_the_columns(tmp_path):
    path = save(tmp_path / "a.csv", as_csv([["Fall", "Eins, erste", "Zwei", "Drei", "Vier", "Lösung"], *GRID]))
    columns = {"vignette": "fall", "options": '"Eins, erste", Zwei,Drei,Vier', "answer": "Lösung"}
    assert essentials(read(path, columns=columns)) == EXPECTED
    with pytest.raises(ConvertError, match=r"no column 'stem' for vignette\. The columns are 'Fall'"):
        read(path, columns={"vignette": "stem"})
    with pytest.raises(ConvertError, match="'stem' is not a field"):
        read(path, columns={"stem": "Fall"})


def test_map_can_say_that_a_field_has_no_column(read_records):
    records = [{**record, "key": f"row-{number}"} for number, record in enumerate(RECORDS)]
    assert essentials(read_records(*records, columns={"answer_key": ""})) == EXPECTED


def test_columns_without_names_are_mapped_by_position(tmp_path):
    path = save(tmp_path / "a.csv", as_csv([[row[-1], *row[:-1]] for row in GRID]))
    assert essentials(read(path, columns={"vignette": "2", "options": "3,4,5,6", "answer": "1"})) == EXPECTED


@pytest.mark.parametrize("column", ["Case No.", "Question number"])
def test_the_authors_own_numbering_is_the_source_id(read_records, column):
    (case,) = read_records({column: 7, "question": STEM, "answer": "Asthma"})
    assert case.source_id == "7"
