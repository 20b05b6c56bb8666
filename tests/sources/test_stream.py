import os

import pytest

from convert.case import Rejected
from convert.errors import ConvertError
from convert.settings import SourceSettings
from convert.sources.stream import open_source
from tests.source_files import RECORDS, as_lines, read, save

LINES = as_lines(RECORDS)


@pytest.mark.parametrize(
    ("name", "split"),
    [
        ("phrases_no_exclude_dev.jsonl", "validation"),
        ("VAL-00000.jsonl", "validation"),
        ("validate.jsonl", "validation"),
        ("train.jsonl", "train"),
        ("training_evaluation.jsonl", "test"),
        ("device.jsonl", "test"),
    ],
)
def test_a_whole_word_of_the_file_name_gives_the_split(tmp_path, name, split):
    assert {case.split for case in read(save(tmp_path / "train" / name, LINES))} == {split}


def test_split_names_local_input(tmp_path):
    path = save(tmp_path / "train.jsonl", LINES)
    assert [open_source(path, split=name).files[0].split for name in ("dev", "hard_cases")] == [
        "validation",
        "hard_cases",
    ]
    with pytest.raises(ConvertError, match="cannot name a split"):
        open_source(path, split="../up")


def test_repeats_are_numbered_and_flagged_and_the_test_copy_stays_plain(tmp_path):
    save(tmp_path / "a_train.jsonl", as_lines([RECORDS[2], RECORDS[3], RECORDS[2]]))
    save(tmp_path / "z_test.jsonl", as_lines([RECORDS[2]]))
    first, *train = read(tmp_path, "medqa")
    assert (first.split, first.flags) == ("test", ())
    assert [(case.id.removeprefix(first.id), case.flags) for case in train[::2]] == [
        ("-2", ("duplicate",)),
        ("-3", ("duplicate",)),
    ]
    assert train[1].flags == ()


def test_other_options_make_a_short_stem_another_question_but_not_a_long_one(tmp_path):
    stems = [RECORDS[0]["question"], "Which of these is true?"]
    records = [{"question": stem, "options": options} for stem in stems for options in (["a", "b"], ["c", "d"])]
    cases = read(save(tmp_path / "a.jsonl", as_lines(records)))
    assert [case.flags for case in cases] == [(), ("duplicate",), (), ()]


def test_a_copy_of_a_rejected_row_is_no_duplicate(tmp_path):
    broken, sound = read(save(tmp_path / "a.jsonl", as_lines([{**RECORDS[0], "answer": "Z"}, RECORDS[0]])))
    assert (sound.id, sound.flags) == (f"{broken.id}-2", ())


def test_a_correction_can_save_a_row_with_a_faulty_answer(tmp_path):
    opened = open_source(save(tmp_path / "a.jsonl", as_lines([{**RECORDS[0], "answer": "Pnuemonia"}])))
    (rejected,) = opened.cases()
    (case,) = opened.cases(corrected={rejected.id})
    assert type(rejected) is Rejected
    assert (case.id, case.answer, len(case.options)) == (rejected.id, None, 4)


def test_the_limit_is_per_split_and_does_not_hide_the_answer_base(tmp_path):
    numbered = as_lines({**record, "answer": answer} for record, answer in zip(RECORDS, (1, 3, 2, 4), strict=True))
    inputs = [save(tmp_path / name, numbered) for name in ("test_1.jsonl", "dev.jsonl", "test_2.jsonl")]
    cases = open_source("medmcqa", inputs=inputs, limit=1).cases()
    assert [(case.split, case.answer_key) for case in cases] == [("test", "A"), ("validation", "A")]


def test_license_is_for_cases_that_state_none(tmp_path, caplog):
    path = save(tmp_path / "a.jsonl", as_lines([{**RECORDS[0], "license": "cc0"}, RECORDS[1]]))
    assert [case.license for case in read(path, license="cc by 4.0")] == ["CC0-1.0", "CC-BY-4.0"]
    assert read(path, "medqa", license="cc by 4.0")[1].license == "MIT"
    assert "states its licence" in caplog.text


def test_a_file_gives_its_name_to_the_source(tmp_path):
    assert open_source(save(tmp_path / "Cas Cliniqués (v2).JSONL", LINES)).info.name == "cas-cliniques-v2"


def test_the_sample_is_synthetic_and_not_credited_to_medqa():
    opened = open_source("medqa", sample=True)
    cases = list(opened.cases())
    assert (opened.info.synthetic, opened.info.citation, opened.info.hub_id) == (True, None, None)
    assert len(cases) >= 15 and all(case.answer_key and case.source == "sample" for case in cases)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("medq", {}, "Did you mean medqa"),
        ("cases.csv", {}, "cases.csv does not exist"),
        ("owner/name", {}, "write hf:owner/name"),
        ("hf:name", {}, "hf:OWNER/NAME"),
        ("craft-md", {}, r"github\.com/rajpurkarlab/craft-md.*--input"),
        ("medqa", {"inputs": ["none.jsonl"]}, "none.jsonl does not exist"),
        ("medqa", {"inputs": ["."]}, "holds no CSV"),
        ("medqa", {"inputs": [os.devnull]}, "pipe or a device"),
        ("medqa", {"inputs": ["."], "sample": True}, "without --input"),
        ("medqa", {"sample": True, "settings": SourceSettings(revision="v1")}, "Leave them out"),
    ],
)
def test_a_wrong_call_says_what_to_do(tmp_path, monkeypatch, name, options, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ConvertError, match=cause):
        open_source(name, **options)


def test_a_folder_of_articles_is_pointed_to_its_source(tmp_path):
    (tmp_path / "PMC1.xml").write_text("<article/>")
    with pytest.raises(ConvertError, match="pmc --input"):
        read(tmp_path)
