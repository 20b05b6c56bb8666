import json
import shlex
import shutil
from pathlib import Path

import pyarrow as pa
import pytest
from datasets import load_dataset

from convert import (
    Answer,
    CaseSettings,
    CheckFailedError,
    ConvertError,
    audit_dataset,
    diff_datasets,
    export_dataset,
    merge_datasets,
    publish_dataset,
    run_consultations,
    select_cases,
)
from convert.cli.main import run
from convert.dataset.folder import check_files, read_cases, read_manifest, read_rows
from convert.dataset.lineage import rebuilding_commands
from convert.dataset.lookup import find_case
from tests.curation.cases import case, folder, retold
from tests.small_conversions import convert, convert_articles, first_row, questions, rewrite

BOTH = ("interactive", "structured")


@pytest.fixture(scope="module")
def parents(tmp_path_factory):
    home = tmp_path_factory.mktemp("parents")
    exam = convert(home / "exam", {"train": questions(3)[2:], "test": questions(2)}, to=BOTH)
    return exam, convert_articles(home / "reports", ["by/4.0", "by-nc/4.0"])


@pytest.fixture(scope="module")
def merged(parents):
    return merge_datasets(parents, out=parents[0].parent / "merged").out


def test_rows_are_kept_as_they_are_split_by_split(parents, merged):
    exam, reports = parents
    for target in BOTH:
        expected = [*read_rows(exam, target, "test"), *read_rows(reports, target), *read_rows(exam, target, "train")]
        assert list(read_rows(merged, target)) == expected
    manifest = read_manifest(merged)
    assert manifest.quality.withheld_facts == read_manifest(reports).quality.withheld_facts > 0
    assert manifest.sources == {"medqa": 3, "pmc": 2}
    assert manifest.licenses == {"MIT": 3, "CC-BY-4.0": 1, "CC-BY-NC-4.0": 1}
    assert str(merged.parent) not in (merged / "manifest.json").read_text()


def test_the_card_credits_each_source_that_has_a_case(merged, tmp_path):
    card = (merged / "README.md").read_text()
    assert "[MedQA (USMLE)](https://github.com/jind11/MedQA) and [PubMed Central" in card
    for credit in ("Please cite MedQA", "Please cite PubMed", "PMC9001", "Non-commercial use only** for some"):
        assert credit in card
    exam_only = select_cases(merged, where="source=medqa", out=tmp_path / "exam")
    assert exam_only.manifest.source.name == "medqa"
    assert "PubMed" not in (exam_only.out / "README.md").read_text()


def test_other_commands_take_the_folder(parents, merged, tmp_path):
    report = next(read_cases(parents[1]))
    assert find_case(merged, report.id.removeprefix("pmc-")).case == report
    assert (audit_dataset(merged).errors, diff_datasets(parents[0], merged).added) == (0, 2)
    assert export_dataset(merged, format="agentclinic", out=tmp_path / "cases.jsonl").exported == 4
    assert len(load_dataset(str(merged), "structured", split="test", cache_dir=tmp_path / "cache")) == 4
    played = run_consultations(merged, doctor=lambda visit: Answer("Gout"), out=tmp_path / "played")
    assert {scores.consultations for scores in played.scores.values()} == {4}


def test_it_is_published_and_a_release_is_merged_in_turn(merged, hub, load_from_hub, tmp_path):
    publish_dataset(merged, "lab/cases", version="1.0.0")
    loaded = load_from_hub("lab/cases", "interactive", split="test", revision="v1.0.0")
    assert list(loaded) == list(read_rows(merged, "interactive", "test"))

    ward = folder(tmp_path / "ward", [case(0)], to=BOTH, license=None)
    more = merge_datasets(["lab/cases@v1.0.0", ward], out=tmp_path / "more")
    assert rebuilding_commands(more.manifest)[-1] == "convert merge lab/cases@v1.0.0 out/ward --out out/benchmark"
    with pytest.raises(CheckFailedError, match=r"convert select .* --where 'license!=unknown'"):
        publish_dataset(more.out, "lab/cases", version="1.1.0")
    licensed = select_cases(more.out, where="license!=unknown", out=tmp_path / "licensed")
    assert publish_dataset(licensed.out, "lab/cases", version="1.0.0").status == "unchanged"


def test_the_recorded_commands_rebuild_the_rows(tmp_path, monkeypatch):
    one = folder(tmp_path / "a" / "cases", list(map(case, range(6))), name="ward", to=BOTH)
    two = folder(tmp_path / "b" / "cases", list(map(case, range(6, 12))), name="clinic")
    seen = folder(tmp_path / "seen", [retold(7)])
    merged = merge_datasets([one, two], to="interactive", out=tmp_path / "all").out
    options = {"where": ["patient.age_years>=22"], "against": seen, "count": 5, "stratify": "source", "seed": 4}
    manifest = select_cases(merged, out=tmp_path / "chosen", **options).manifest

    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    for source in list(tmp_path.rglob("*-input/*.jsonl")):
        shutil.copy(source, elsewhere)
    monkeypatch.chdir(elsewhere)
    for command in rebuilding_commands(manifest):
        assert command in (tmp_path / "chosen" / "README.md").read_text()
        with pytest.raises(SystemExit, match="0"):
            run(shlex.split(command)[1:])
    assert read_manifest(Path("out/benchmark")).targets == manifest.targets


def test_a_folder_of_the_first_release_merges_with_a_new_one(parents, tmp_path):
    old = Path(__file__).parents[1] / "dataset" / "format_1"
    new = folder(tmp_path / "new", [case(0)], to=tuple(read_manifest(old).targets), case_settings=levels_of(old))
    out = merge_datasets([old, new], out=tmp_path / "out").out
    assert {*read_cases(out)} == {*read_cases(old), *read_cases(new)}
    assert (check_files(out), diff_datasets(old, out).changed) == ([], 0)


def levels_of(converted):
    return CaseSettings(levels=read_manifest(converted).settings.levels)


def test_waivers_stay_with_their_cases(tmp_path):
    rows = [case(0), case(1)]
    first, second = (one.id for one in read_cases(folder(tmp_path / "ward", rows)))
    fixes = tmp_path / "fixes.yaml"
    fixes.write_text(
        json.dumps({"cases": {name: {"waive": {"lost_finding": "An aside."}} for name in (first, second)}})
    )
    ward = folder(tmp_path / "ward", rows, case_settings=CaseSettings(corrections=fixes))
    merged = merge_datasets([folder(tmp_path / "clinic", [case(2)]), ward], out=tmp_path / "all").out
    manifest = select_cases(merged, where="source_id!=c1", out=tmp_path / "some").manifest
    assert (manifest.waivers(first), manifest.waivers(second)) == ({"lost_finding": "An aside."}, {})


def test_clashing_ids_are_refused_and_the_remedy_works(tmp_path):
    one = folder(tmp_path / "one", [case(0), case(1)], name="ward")
    two = folder(tmp_path / "two", [case(1), case(2)], name="ward")
    with pytest.raises(CheckFailedError, match=r"1 of their cases in common, such as ward-\w+ \(one, test; two, test"):
        merge_datasets([one, two], out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
    rest = select_cases(two, against=one, out=tmp_path / "rest").out
    assert merge_datasets([one, rest], out=tmp_path / "out").counts.kept == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"to": "gradient"}, "same targets.*all have with --to gradient"),
        ({"to": "structured"}, "same targets.*Convert them again"),
        ({"case_settings": CaseSettings(levels=[50])}, "different levels: 1,20,40,60,80,100 in .*one; 50 in"),
        ({"name": "one", "license": "CC-BY-4.0"}, "'one' has different licences: MIT in .*; CC-BY-4.0 in"),
    ],
)
def test_folders_that_disagree_are_refused(tmp_path, options, message):
    to = ("interactive", "gradient")
    folders = [folder(tmp_path / "one", [case(0)], to=to), folder(tmp_path / "two", [case(1)], **{"to": to, **options})]
    with pytest.raises(ConvertError, match=message):
        merge_datasets(folders, out=tmp_path / "out")


def test_what_needs_care_is_noted(tmp_path):
    one = folder(tmp_path / "one", [case(0)])
    two = folder(tmp_path / "two", [retold(0)], license=None, case_settings=CaseSettings(opening="demographics"))
    repeats, openings, licenses = merge_datasets([one, two], out=tmp_path / "out").notes
    assert ("1 of the cases repeat" in repeats, "different openings" in openings) == (True, True)
    for number, note in enumerate((repeats, licenses)):
        hint = shlex.split(note.split("`")[-2].replace("DIR", f"{tmp_path}/followed{number}"))
        with pytest.raises(SystemExit, match="0"):
            run(hint[1:])
        assert read_manifest(tmp_path / f"followed{number}").counts.kept == 1
    assert "In `two`: The opening gives only" in (tmp_path / "out" / "README.md").read_text()


def test_a_parent_is_never_written_or_read_twice(parents):
    with pytest.raises(ConvertError, match="which this command reads"):
        merge_datasets(parents, out=parents[0], overwrite=True)
    with pytest.raises(ConvertError, match="same folder"):
        merge_datasets([parents[0], parents[0]], out=parents[0].parent / "out")


def test_a_damaged_parent_is_refused(tmp_path):
    one = folder(tmp_path / "one", [case(0)])
    rewrite(one, first_row(lambda row: row.update(question_type="riddle")))
    with pytest.raises(ConvertError, match=r"case one-\w+: the row is damaged \(question_type"):
        merge_datasets([one], out=tmp_path / "out")
    next(one.rglob("*.parquet")).unlink()
    with pytest.raises(CheckFailedError, match="parquet is missing"):
        merge_datasets([one], out=tmp_path / "out")


def test_a_later_releases_column_is_not_lost_silently(tmp_path):
    one = rewrite(folder(tmp_path / "one", [case(0)]), lambda table: table.append_column("urgency", pa.array([3])))
    with pytest.raises(ConvertError, match="would lose: urgency"):
        merge_datasets([one], out=tmp_path / "out")
