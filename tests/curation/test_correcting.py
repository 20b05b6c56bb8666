"""`select --corrections` gives what a conversion with the same corrections gives."""

import json
from collections import Counter

import pytest

from convert import CaseSettings, ConvertError, audit_dataset, merge_datasets, select_cases
from convert.cli.main import run
from convert.corrections.combining import load_corrections
from convert.curation import correcting
from convert.dataset.folder import read_cases, read_manifest, read_rows
from tests.curation.cases import case, folder
from tests.small_conversions import OPTIONS, convert, convert_articles, question

TARGETS = ("interactive", "structured", "gradient")
ROWS = [question(0, options=OPTIONS | {"D": "Fabry disease"}), question(1)]


def corrections_file(path, cases, **more):
    path.write_text(json.dumps({"cases": cases, **more}))
    return path


@pytest.mark.parametrize("targets", [TARGETS, ("interactive",), ("gradient",)], ids="+".join)
@pytest.mark.parametrize(
    "correction",
    [
        {"reviewed": True, "reason": "Sound.", "accepted_answers": ["Podagra"]},
        {"drop": True},
        {"answer_key": "D"},
        {"opening": "A 20-year-old man comes to the clinic."},
        {"edits": [{"fact": "He has no fever.", "withhold": True}]},
        {"reviewed": True, "edits": [{"fact": "He has no fever.", "remove": True}, {"add": "He has gout."}]},
        {"edits": [{"fact": "His pulse is 82/min.", "to": "The pulse is 82/min."}, {"fact": "Gone.", "remove": True}]},
    ],
    ids=lambda correction: "+".join(correction),
)
def test_the_rows_are_those_of_a_corrected_conversion(tmp_path, targets, correction):
    shape = {"order": "random", "seed": 3, "levels": [30, 70]} if "gradient" in targets else {}
    plain = convert(tmp_path / "plain", ROWS, to=targets, case_settings=CaseSettings(**shape))
    fixes = corrections_file(tmp_path / "fixes.json", {next(read_cases(plain)).id: correction}, reviewer="A. Reader")
    again = convert(tmp_path / "again", ROWS, to=targets, case_settings=CaseSettings(corrections=fixes, **shape))
    summary = select_cases(plain, corrections=fixes, out=tmp_path / "out")
    for target in targets:
        assert list(read_rows(summary.out, target)) == list(read_rows(again, target)) != list(read_rows(plain, target))
    expected = read_manifest(again)
    assert (summary.manifest.corrections, summary.manifest.review) == (expected.corrections, expected.review)
    assert audit_dataset(summary.out).errors == 0


def test_each_stage_that_a_correction_reruns_is_once_in_the_plan(tmp_path):
    corrections = load_corrections(corrections_file(tmp_path / "fixes.json", {"one": {"drop": True}}))
    assert Counter(map(correcting._kind, correcting.stages_to_rerun(corrections))) == Counter(
        list(correcting._PREPARATIONS)
    )


def test_a_new_answer_in_a_report_withholds_what_names_it(tmp_path):
    reports = convert_articles(tmp_path / "reports", ["by/4.0"])
    (before,) = read_cases(reports)
    fixes = corrections_file(tmp_path / "fixes.json", {before.id: {"answer": "Furosemide"}})
    (after,) = read_cases(select_cases(reports, corrections=fixes, out=tmp_path / "out").out)
    assert [fact.text for fact in before.known_facts if fact not in after.known_facts] == ["She was taking furosemide."]
    assert set(after.known_facts) < set(before.known_facts)
    assert after.diagnosis == "Furosemide"


def test_rounds_of_review_add_up_in_a_merged_folder(tmp_path, monkeypatch, capsys):
    parents = [folder(tmp_path / "ward", [case(0), case(1)]), folder(tmp_path / "clinic", [case(2), case(3)])]
    merged = merge_datasets(parents, out=tmp_path / "all").out
    first, second, third, _ = (one.id for one in read_cases(merged))
    waiver = {"reviewed": True, "waive": {"lost_finding": "An aside."}}
    corrections_file(merged / "one.json", {first: waiver, second: {"drop": True}, "gone": {"drop": True}})
    monkeypatch.chdir(merged)
    with pytest.raises(SystemExit, match="0"):
        run(["select", ".", "--corrections", "one.json", "--out", "../once"])
    assert "their corrections did nothing: gone" in capsys.readouterr().out

    later = corrections_file(tmp_path / "two.json", {first: {"reviewed": True}, third: {"reviewed": True}})
    summary = select_cases(tmp_path / "once", corrections=later, where="review.verdict!=none", out=tmp_path / "twice")
    assert ([one.id for one in read_cases(summary.out)], summary.notes) == ([first, third], ())
    assert summary.manifest.waivers(first) == {"lost_finding": "An aside."}
    card = (summary.out / "README.md").read_text()
    assert ("2 of the 2 cases were reviewed" in card, "select out/all --corrections one.json" in card) == (True, True)


def test_a_correction_that_cannot_hold_writes_nothing(tmp_path):
    plain = convert(tmp_path / "plain", ROWS)
    fixes = corrections_file(tmp_path / "fixes.json", {next(read_cases(plain)).id: {"answer_key": "Z"}})
    with pytest.raises(ConvertError, match="not among the options"):
        select_cases(plain, corrections=fixes, out=tmp_path / "out")
    with pytest.raises(ConvertError, match="no such file"):
        select_cases(plain, corrections=tmp_path / "missing.json", out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
