import json

import pytest

from convert import CaseSettings, ConvertError, audit_dataset
from convert.corrections.combining import load_corrections
from convert.dataset.folder import read_cases, read_manifest
from convert.errors import CheckFailedError
from convert.sources.ids import case_id
from tests.small_conversions import OPTIONS, convert, question, questions

FACTS = [
    "The patient is a 20-year-old man.",
    "His toe has been swollen for two days.",
    "He has no fever.",
    "He is on hydrochlorothiazide.",
    "His pulse is 82/min.",
]


def id_of(row):
    return case_id("medqa", row["question"], OPTIONS.values())


def corrected(tmp_path, cases, rows=None):
    path = tmp_path / "fixes.json"
    path.write_text(json.dumps({"format_version": 1, "cases": cases}, indent="\t"))
    return convert(tmp_path / "out", rows or questions(3), case_settings=CaseSettings(corrections=path))


def test_corrections_are_applied_and_recorded(tmp_path):
    first, second, third = map(id_of, questions(3))
    opening = "A 20-year-old man has a swollen toe."
    folder = corrected(
        tmp_path,
        {
            first: {"facts": FACTS, "opening": opening},
            second: {"answer_key": "c", "reason": "The key is a slip."},
            third: {"drop": True},
            "medqa-gone": {"drop": True},
        },
    )
    one, two = read_cases(folder)
    assert (one.initial_presentation, [fact.text for fact in one.facts]) == (opening, FACTS)
    assert [fact.method for fact in one.facts[2:4]] == ["rule", "correction"]
    assert "hydrochlorothiazide" in one.facts[3].spans[0].of(one.vignette)
    assert (one.facts[3].section, one.flags) == ("medications", ())
    assert (two.answer_key, two.answer, two.answer_origin) == ("C", "Septic arthritis", "correction")
    manifest = read_manifest(folder)
    assert manifest.rejections == {"dropped": 1}
    assert manifest.corrections.unmatched == ("medqa-gone",)
    assert manifest.corrections.cases[first].changes == ("opening", "facts")
    assert manifest.corrections.cases[second].reason == "The key is a slip."
    assert audit_dataset(folder).errors == 0


def test_a_key_rescues_a_row_whose_own_key_is_broken(tmp_path):
    row = question(0, answer_idx="E", answer="Pseudogout")
    (case,) = read_cases(corrected(tmp_path, {id_of(row): {"answer_key": "A"}}, [row]))
    assert case.answer == "Gout"


@pytest.mark.parametrize(
    ("correction", "message"),
    [
        ({"facts": [*FACTS[:4], "His pulse is 28/min."]}, "changed_number"),
        ({"facts": FACTS[:3] + FACTS[4:]}, 'lost_finding: no fact has "hydrochlorothiazide"'),
        ({"facts": [*FACTS, "He has psoriasis."]}, "invented_fact"),
        ({"opening": "A 30-year-old man has a swollen toe."}, "opening_unsupported"),
        ({"opening": "A 20-year-old man has gout."}, "answer_leak"),
    ],
)
def test_a_correction_that_fails_verification_stops_the_run(tmp_path, correction, message):
    with pytest.raises(CheckFailedError, match=message):
        corrected(tmp_path, {id_of(question(0)): correction})
    assert not (tmp_path / "out").exists()


def test_a_waived_departure_is_flagged_and_passes_the_audit(tmp_path):
    correction = {"facts": [*FACTS[:4], "His pulse is 28/min."], "waive": {"changed_number": "An erratum gives 28."}}
    folder = corrected(tmp_path, {id_of(question(0)): correction})
    assert next(read_cases(folder)).flags == ("unverified_fact",)
    summary = audit_dataset(folder, findings=tmp_path / "findings.jsonl")
    assert (summary.errors, summary.waived) == (0, 1)
    assert json.loads((tmp_path / "findings.jsonl").read_text())["waived"] == "An erratum gives 28."


@pytest.mark.parametrize(
    ("correction", "message"), [({"answer_key": "E"}, "Choose from A, B"), ({"answer": "x"}, "key")]
)
def test_an_answer_must_fit_the_options(tmp_path, correction, message):
    with pytest.raises(ConvertError, match=message):
        corrected(tmp_path, {id_of(question(0)): correction})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_yaml_as_editors_save_it(tmp_path, encoding):
    path = tmp_path / "fixes.yaml"
    text = "format_version: 1\r\ncases:\r\n  007:\r\n    answer_key: N\r\n    drop: No\r\n    opening: It is 39 °C.\r\n"
    path.write_bytes(text.encode(encoding))
    correction = load_corrections(path).cases["007"]
    assert (correction.answer_key, correction.drop, correction.opening) == ("N", False, "It is 39 °C.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no `cases:`"),
        ("format_version: 3\ncases: {}", "Upgrade medconvert"),
        ("cases:\n  a: {drop: true}\n  a: {answer_key: B}", "`a` is given twice"),
        ("cases:\n\ta: {drop: true}", "line 2: not valid YAML"),
        ("cases:\n  - a", "no dash"),
        ("cases:\n  a:", "case a: no corrections"),
        ("cases:\n  a: {key: B}", "`key` is not a correction"),
        ("cases:\n  a: {reason: why}", "changes nothing"),
        ("cases:\n  a: {reason: why, opening: }", "changes nothing"),
        ("cases:\n  a:\n    facts:\n      - Urine protein: 2+", "in quotes"),
        ("cases:\n  a: {waive: {lost_findings: why}}", "Use lost_finding"),
        ("cases:\n  a: {waive: {lost_finding: }}", "the reason"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(tmp_path, text, message):
    path = tmp_path / "fixes.yaml"
    path.write_text(text)
    with pytest.raises(ConvertError, match=message):
        load_corrections(path)


def test_other_accepted_answers_are_stored_with_the_case(tmp_path):
    one, two, _ = read_cases(corrected(tmp_path, {id_of(question(0)): {"accepted_answers": ["Podagra"]}}))
    assert (one.accepted_answers, two.accepted_answers) == (("Podagra",), ())
