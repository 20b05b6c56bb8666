import json

import pytest

from convert import CaseSettings, ConvertError, audit_dataset, select_cases
from convert.corrections.combining import load_corrections
from convert.dataset.folder import read_cases, read_manifest
from convert.errors import CheckFailedError
from convert.sources.ids import case_id
from tests.small_conversions import OPTIONS, convert, convert_articles, question

ID = case_id("medqa", question(0)["question"], OPTIONS.values())
FEVER, DRUG, PULSE = "He has no fever.", "He takes hydrochlorothiazide.", "His pulse is 82/min."


def saved(path, correction, case=ID, **top):
    path.write_text(json.dumps({"format_version": 2, "cases": {case: correction}, **top}))
    return path


def rebuilt(tmp_path, *corrections, row=None, **settings):
    row = row or question(0)
    case = case_id("medqa", row["question"], OPTIONS.values())
    files = [saved(tmp_path / f"{at}.json", one, case, reviewer=f"Dr {at}") for at, one in enumerate(corrections)]
    folder = convert(tmp_path / "out", [row], case_settings=CaseSettings(corrections=files, **settings))
    return next(read_cases(folder))


def texts(case):
    return [fact.text for fact in case.facts]


def test_one_fact_changes_and_the_others_stay(tmp_path):
    before = rebuilt(tmp_path)
    after = rebuilt(tmp_path, {"edits": [{"fact": DRUG, "to": "He is on hydrochlorothiazide."}]})
    (old, new), *others = [pair for pair in zip(before.facts, after.facts, strict=True) if pair[0] != pair[1]]
    assert (new.text, new.method, new.section, others) == (
        "He is on hydrochlorothiazide.",
        "correction",
        old.section,
        [],
    )
    assert (after.initial_presentation, after.flags, after.review.verdict) == (before.initial_presentation, (), None)


def test_a_fact_is_removed_withheld_and_added_in_its_place(tmp_path):
    edits = [{"fact": FEVER, "remove": True}, {"fact": PULSE, "withhold": True}, {"add": "He does not have a fever."}]
    case = rebuilt(tmp_path, {"edits": edits})
    assert texts(case)[-3:] == ["He does not have a fever.", DRUG, PULSE]
    assert [fact.id for fact in case.facts] == list(range(len(case.facts)))
    assert (case.facts[-3].assertion, case.facts[-1].visibility, case.review.unapplied) == ("absent", "withheld", ())


def test_a_removal_is_meant_and_passes_the_audit(tmp_path):
    case = rebuilt(tmp_path, {"edits": [{"fact": DRUG, "remove": True}]})
    assert DRUG not in texts(case) and case.quality.coverage < 1
    summary = audit_dataset(tmp_path / "out")
    assert (summary.errors, summary.waived) == (0, 1)


def test_an_edit_that_leaves_the_source_stops_the_run_unless_a_reviewer_vouches_for_it(tmp_path):
    edits = [{"fact": PULSE, "to": "His pulse is 28/min."}]
    with pytest.raises(CheckFailedError, match="changed_number"):
        rebuilt(tmp_path, {"edits": edits})
    case = rebuilt(tmp_path, {"edits": edits, "reviewed": True})
    assert (texts(case)[-1], case.flags) == ("His pulse is 28/min.", ("unverified_fact",))
    assert "28/min" in read_manifest(tmp_path / "out").corrections.cases[ID].departures[0]
    assert audit_dataset(tmp_path / "out").errors == 0


def test_an_edit_that_finds_no_fact_is_reported_and_the_rest_apply(tmp_path):
    case = rebuilt(tmp_path, {"edits": [{"fact": "He limps.", "withhold": True}, {"fact": PULSE, "withhold": True}]})
    assert case.facts[-1].visibility == "withheld"
    (message,) = read_manifest(tmp_path / "out").corrections.cases[ID].unapplied
    assert message == 'could not withhold "He limps.": the case has no such fact.'


def test_a_reworded_fact_is_found_by_its_source_and_the_review_is_outdated(tmp_path):
    edit = {"fact": "The patient takes hydrochlorothiazide.", "source": DRUG, "withhold": True}
    case = rebuilt(tmp_path, {"edits": [edit], "reviewed": True, "seen": "00000000"})
    assert [fact.text for fact in case.facts if fact.visibility == "withheld"] == [DRUG]
    assert (case.review.outdated, read_manifest(tmp_path / "out").review.outdated) == (True, 1)
    assert not rebuilt(tmp_path, {"reviewed": True, "seen": case.facts_digest}).review.outdated


def test_facts_with_one_text_are_told_apart_by_occurrence(tmp_path):
    row = question(0)
    row["question"] = row["question"].replace(PULSE, f"{PULSE} {FEVER}")
    assert (
        "2 facts say so" in rebuilt(tmp_path, {"edits": [{"fact": FEVER, "remove": True}]}, row=row).review.unapplied[0]
    )
    edits = [{"fact": FEVER, "occurrence": 1, "remove": True}, {"fact": FEVER, "occurrence": 2, "withhold": True}]
    case = rebuilt(tmp_path, {"edits": edits}, row=row)
    assert [(fact.id, fact.visibility) for fact in case.facts if fact.text == FEVER] == [
        (len(case.facts) - 1, "withheld")
    ]


def test_withholding_what_the_opening_says_is_reported(tmp_path):
    told = next(fact.text for fact in rebuilt(tmp_path).facts if fact.visibility == "opening")
    assert "opening still tells" in rebuilt(tmp_path, {"edits": [{"fact": told, "withhold": True}]}).review.unapplied[0]


VISIT = "He comes to the physician."
WITH_VISIT = question(0) | {
    "question": "A 40-year-old man comes to the physician because of a cough. He has a rash. He smokes. "
    "His pulse is 82/min. What is the most likely diagnosis?"
}


def test_a_new_opening_does_not_make_filler_askable(tmp_path):
    case = rebuilt(tmp_path, {"opening": "A 40-year-old man has a cough and a rash."}, row=WITH_VISIT)
    assert VISIT in texts(case)
    assert [fact.text for fact in case.facts if fact.visibility == "on_request"] == ["He smokes.", PULSE]


def test_removing_filler_is_not_reported_as_still_told(tmp_path):
    case = rebuilt(tmp_path, {"edits": [{"fact": VISIT, "remove": True}]}, row=WITH_VISIT)
    assert (VISIT in texts(case), case.review.unapplied) == (False, ())


def test_the_rules_do_not_withhold_again_what_a_reviewer_released(tmp_path):
    (before,) = read_cases(convert_articles(tmp_path / "before", ["by/4.0"]))
    edit = {"fact": "She was treated with colchicine.", "to": "She received colchicine.", "withhold": False}
    file = saved(tmp_path / "fixes.json", {"edits": [edit], "reviewed": True}, before.id)
    (case,) = read_cases(convert_articles(tmp_path / "out", ["by/4.0"], case_settings=CaseSettings(corrections=file)))
    assert "She received colchicine." in [fact.text for fact in case.known_facts]
    assert case.treatment == "She received colchicine."


def test_an_open_ended_case_takes_an_answer_in_words(tmp_path):
    case = rebuilt(tmp_path, {"answer": "Acute gout"}, open_ended=True)
    assert (case.answer, case.options) == ("Acute gout", ())


def test_reviews_combine(tmp_path):
    reworded = {"fact": DRUG, "to": "He is on hydrochlorothiazide."}
    case = rebuilt(
        tmp_path,
        {"reviewed": True, "reason": "Wording.", "edits": [reworded], "accepted_answers": ["Podagra"]},
        {"reviewed": True, "edits": [{"fact": DRUG, "withhold": True}], "accepted_answers": ["Podagra", "Urate gout"]},
        {
            "reviewed": True,
            "reason": "Fine.",
            "edits": [{"fact": reworded["to"], "to": "He uses hydrochlorothiazide."}],
        },
    )
    assert (case.facts[-2].text, case.facts[-2].visibility) == ("He uses hydrochlorothiazide.", "withheld")
    assert (case.accepted_answers, case.review.note) == (("Podagra", "Urate gout"), "Wording.\nFine.")
    manifest = read_manifest(tmp_path / "out")
    assert "--corrections 0.json --corrections 1.json --corrections 2.json" in manifest.command
    assert "**1 of the 1 cases were reviewed**, by Dr 0 and Dr 1 and Dr 2" in (tmp_path / "out/README.md").read_text()


@pytest.mark.parametrize(
    ("one", "other", "message"),
    [
        ({"drop": True, "reviewed": True}, {"reviewed": True}, "the case: a.json drops it, but b.json keeps it"),
        ({"drop": False}, {"drop": True}, "the case: a.json keeps it, but b.json drops it"),
        ({"answer_key": "b"}, {"answer_key": "C"}, "the answer: a.json gives B, but b.json gives C"),
        ({"opening": "One."}, {"opening": "Two."}, 'the opening: a.json gives "One.", but b.json gives "Two."'),
        (
            {"edits": [{"fact": FEVER, "remove": True}]},
            {"edits": [{"fact": FEVER, "to": "No fever."}]},
            f'the fact "{FEVER}": a.json removes it, but b.json makes it "No fever."',
        ),
    ],
)
def test_a_conflict_is_named(tmp_path, one, other, message):
    with pytest.raises(ConvertError) as error:
        load_corrections(saved(tmp_path / "a.json", one), saved(tmp_path / "b.json", other))
    assert f"{ID}: {message}" in str(error.value)


def test_a_sound_case_may_be_dropped_for_another_cause(tmp_path):
    files = saved(tmp_path / "a.json", {"reviewed": True}), saved(tmp_path / "easy.json", {"drop": True})
    assert load_corrections(*files).cases[ID].drop


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ([{"to": "x"}], "edit 1 needs either `fact`"),
        ([{"fact": "x"}], "edit 1 needs either `remove: true`"),
        ([{"fact": "x", "text": "y"}], "edit 1: `text` is not part of an edit"),
        ([{"fact": "x", "remove": "perhaps"}], "true or false"),
        (["x"], "starts with `- fact: `"),
        ([{"fact": "x", "to": "y"}, {"fact": "x", "remove": True}], "edits 1 and 2 are both about"),
    ],
)
def test_a_faulty_edit_is_refused_with_the_cause(tmp_path, edits, message):
    with pytest.raises(ConvertError, match=message):
        load_corrections(saved(tmp_path / "a.json", {"edits": edits}))


def test_a_file_that_is_applied_again_changes_nothing_more(tmp_path):
    row = question(0)
    row["question"] = row["question"].replace(PULSE, f"{PULSE} {FEVER}")
    before = rebuilt(tmp_path, row=row)
    edits = [{"fact": FEVER, "occurrence": 1, "remove": True}, {"fact": DRUG, "to": "He is on hydrochlorothiazide."}]
    once = rebuilt(tmp_path, {"edits": edits, "reviewed": True, "seen": before.facts_digest}, row=row)
    (twice,) = read_cases(select_cases(tmp_path / "out", out=tmp_path / "twice", corrections=tmp_path / "0.json").out)
    assert (twice.facts, twice.review.outdated, texts(twice).count(FEVER)) == (once.facts, False, 1)
    assert "`0.json` concern 1 of the cases" in (tmp_path / "twice" / "README.md").read_text()


def test_an_unreviewed_change_outdates_a_review(tmp_path):
    rebuilt(tmp_path, {"reviewed": True})
    file = saved(tmp_path / "later.json", {"edits": [{"fact": DRUG, "remove": True}]})
    assert select_cases(tmp_path / "out", out=tmp_path / "later", corrections=file).manifest.review.outdated == 1
