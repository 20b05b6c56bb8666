import json
from collections import Counter
from dataclasses import replace

import pytest

from convert import CaseSettings, CheckFailedError, ConvertError, build_dataset, merge_datasets, select_cases
from convert.auditing.overlap import CaseIndex
from convert.case import MetadataItem, RareDisease
from convert.cli.main import run
from convert.dataset.fields import columns_of
from convert.dataset.folder import read_cases, read_rejected, read_rows
from tests.curation.cases import case, folder, retold
from tests.labelled_cases import labelled_case, write_folder
from tests.small_conversions import convert_articles, write_lines


@pytest.fixture(scope="module")
def ward(tmp_path_factory):
    """20 cases: 10 of cardiology, 6 of renal medicine and 4 of no specialty."""
    specialties = ["Cardiology"] * 10 + ["Renal medicine"] * 6 + [""] * 4
    rows = [case(number, specialty=specialty) for number, specialty in enumerate(specialties)]
    rows[3]["answer"] = "Fabry disease"
    rows[5]["vignette"] += " A photograph of the rash is shown."
    return folder(tmp_path_factory.mktemp("select") / "ward", rows, to=("interactive", "gradient"))


def numbers(converted):
    return [int(one.source_id[1:]) for one in read_cases(converted)]


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (["Specialty = renal MEDICINE"], range(10, 16)),
        (["metadata.specialty=none"], range(16, 20)),
        (["specialty=none", "specialty=Renal medicine", "patient.sex=female"], range(10, 20, 2)),
        (["specialty!=Cardiology", "specialty!=none"], range(10, 16)),
        (["patient.age_years>=23", "patient.age_years<26"], [3, 4, 5]),
        (["patient.age_years=24"], [4]),
        (["rare=yes"], [3]),
        (["rarity=rare"], [3]),
        (["rarity=Not rare", "age<=24"], [0, 1, 2, 4]),
        (["sex=female", "age>=36"], [16, 18]),
        (["age=21", "patient.age_years=22"], [1, 2]),
        (["rare_diseases.name=Fabry disease"], [3]),
        (["flag=missing_figure"], [5]),
        (["license=mit", "split=test", "source_id=c7"], [7]),
        ({"source_id": ["c1", "c3"], "rare": False}, [1]),
    ],
)
def test_conditions(ward, tmp_path, where, expected):
    summary = select_cases(ward, where=where, out=tmp_path / "out")
    assert (numbers(summary.out), summary.notes) == (list(expected), ())
    assert summary.manifest.rejections == {"not_matched": 20 - len(expected)}
    assert len(list(read_rows(summary.out, "gradient"))) == 6 * len(expected)


def test_rarity_is_what_scores_are_broken_down_by(tmp_path):
    checked = (MetadataItem("checked_rare_disease", "Gout"),)
    tagged = (RareDisease(1, "Rare", "rare"),)
    cases = [
        labelled_case(0, source="medrbench", metadata=checked),
        labelled_case(1, source="medrbench", rare_diseases=tagged),
        labelled_case(2, rare_diseases=tagged),
        labelled_case(3, metadata=checked),
    ]
    summary = select_cases(write_folder(tmp_path / "cases", cases), where="rarity=rare", out=tmp_path / "out")
    by_column = [one.id for one in cases if columns_of(one)["rarity"] == ("rare",)]
    assert [one.id for one in read_cases(summary.out)] == by_column == ["ward-0", "ward-2"]


def test_dates_compare_as_exactly_as_they_are_typed(tmp_path):
    reports = convert_articles(tmp_path / "reports", ["by/4.0"])
    where = ["article.published<=2021", "article.published>2021-03-03", "license=CC BY"]
    assert select_cases(reports, where=where, out=tmp_path / "out").counts.kept == 1
    with pytest.raises(CheckFailedError):
        select_cases(reports, where="article.published>2021-03", out=tmp_path / "out")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "speciality=Cardiology"}, "no column or metadata key 'speciality'. Did you mean specialty"),
        ({"where": "age_years=20"}, "Did you mean patient.age_years"),
        ({"where": "rarity=common"}, "give rarity=rare"),
        ({"where": "patient=male"}, "has parts.*patient.sex"),
        ({"where": "specialty"}, "write FIELD=VALUE"),
        ({"where": "specialty="}, "specialty=none"),
        ({"where": "patient.age_years>old"}, "compares numbers"),
        ({"where": "level=20"}, "selected whole"),
        ({"where": "body_systems=Renal"}, "column of structured only"),
        ({"where": "specialty=Cardio"}, "(?s)leaves 0 of the 20.*values are: Cardiology, Renal medicine, none"),
        ({"drop": "missing_figure", "count": 20}, "leaves 19 of the 20 cases.*asks for 20"),
        ({"drop": "figure"}, "Choose from"),
        ({"stratify": "specialty"}, "Add --count"),
        ({"stratify": "ward", "count": 2}, "no column or metadata key 'ward'"),
        ({"count": 0}, "1 or more"),
    ],
)
def test_a_selection_that_cannot_work_writes_nothing(ward, tmp_path, options, message):
    with pytest.raises(ConvertError, match=message):
        select_cases(ward, out=tmp_path / "out", **options)
    assert not list(tmp_path.iterdir())


def test_a_value_that_no_case_has_is_noted(ward, tmp_path):
    (note,) = select_cases(ward, where="specialty!=Cardio", out=tmp_path / "out").notes
    assert note.startswith("No case has specialty=Cardio.")


def test_a_sample_gives_each_stratum_its_share_and_follows_its_seed(ward, tmp_path):
    def draw(seed):
        return numbers(select_cases(ward, count=10, stratify="specialty", seed=seed, out=tmp_path / "out").out)

    first, again, other = draw(1), draw(1), draw(2)
    assert first == again != other
    for sample in (first, other):
        assert Counter((number >= 10) + (number >= 16) for number in sample) == {0: 5, 1: 3, 2: 2}


def test_dropping_a_sampled_case_replaces_only_that_one(ward, tmp_path):
    before = numbers(select_cases(ward, count=8, out=tmp_path / "out").out)
    after = numbers(select_cases(ward, count=8, where=f"source_id!=c{before[0]}", out=tmp_path / "out").out)
    assert (len(after), set(before) - set(after)) == (8, {before[0]})


def test_against_leaves_out_repeats_and_near_repeats(ward, tmp_path, capsys):
    seen = [folder(tmp_path / "one", [case(2), case(40)]), folder(tmp_path / "two", [retold(4)])]
    with pytest.raises(SystemExit, match="0"):
        run(["select", str(ward), *(f"--against={one}" for one in seen), "--out", str(tmp_path / "out"), "--json"])
    assert json.loads(capsys.readouterr().out)["counts"] == {"read": 20, "kept": 18, "rejected": 2}
    exact, near = read_rejected(tmp_path / "out" / "rejected.jsonl")
    assert (exact.reason, near.reason) == ("overlap", "near_overlap")
    assert f"like {next(read_cases(seen[1])).id} (two, test)" in near.message


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"drop": "duplicate"}, ["c0", "c1", "r1"]),
        ({"drop": "near_duplicate"}, ["c0", "c1"]),
        ({"drop": "near_duplicate", "where": "source_id!=c1"}, ["c0", "r1"]),
    ],
)
def test_repeats_between_merged_folders_can_be_dropped(tmp_path, options, kept):
    folders = [folder(tmp_path / "one", [case(0), case(1)]), folder(tmp_path / "two", [case(0), retold(1)])]
    out = select_cases(merge_datasets(folders, out=tmp_path / "all").out, out=tmp_path / "out", **options).out
    assert [one.source_id for one in read_cases(out)] == kept


def test_one_article_is_a_repeat_in_another_source_but_not_in_its_own(tmp_path):
    (report,) = read_cases(convert_articles(tmp_path / "reports", ["by/4.0"]))
    index = CaseIndex()
    for number, source in enumerate(["pmc", "pmc", "medrbench"]):
        index.add(replace(report, source=source, vignette=case(number)["vignette"]))
    assert [match[:3] for match in index.matches(index)] == [(2, 0, "article")]


def test_a_conversion_drops_near_duplicates_across_splits_and_keeps_the_test_case(tmp_path):
    inputs = [
        write_lines(tmp_path / "train.jsonl", [retold(0), case(1), case(2), {"vignette": None}, case(3)]),
        write_lines(tmp_path / "test.jsonl", [case(0), case(1)]),
    ]
    settings = CaseSettings(drop=["near_duplicate"])
    summary = build_dataset(inputs[0], inputs=inputs[1], to="interactive", case_settings=settings, out=tmp_path / "out")
    kept = [(one.split, one.source_id) for one in read_cases(summary.out)]
    assert kept == [("test", "c0"), ("test", "c1"), ("train", "c2"), ("train", "c3")]
    assert "train.jsonl, line 1: the case is about" in summary.rejection_examples["near_duplicate"]
    assert "(test.jsonl, line 2)" in summary.rejection_examples["duplicate"]
