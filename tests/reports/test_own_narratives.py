import csv

import pytest

from convert import ConvertError, SourceSettings, build_dataset, validate_source
from convert.dataset.folder import read_cases

TOLD = (
    "A 61-year-old woman presents with a hot knee for 2 days. The knee is swollen on examination. "
    "She was diagnosed with gout. Colchicine was started and she recovered."
)
NOTE = (
    "A 19-year-old man presents with belly pain for 1 day.\n"
    "ADMISSION EXAM:\nThere is guarding.\nDISCHARGE EXAM:\nThe wounds are dry."
)
OPEN = "A 30-year-old man presents with a rash. He was treated with steroids. Examination shows silvery plaques."


@pytest.fixture
def table(tmp_path):
    with (tmp_path / "ward.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("case_text", "diagnosis"), (TOLD, ""), (NOTE, "Appendicitis"), (OPEN, "Psoriasis")]
        )
    return tmp_path / "ward.csv"


def built(source, out, **settings):
    summary = build_dataset(source, to=["interactive"], out=out, source_settings=SourceSettings(**settings))
    return summary, list(read_cases(out))


def withheld(case):
    return [fact.text for fact in case.facts if fact.visibility == "withheld"]


def test_without_the_option_an_ending_is_flagged(table, tmp_path):
    _, cases = built(table, tmp_path / "out")
    assert ["leak_unchecked" in case.flags for case in cases] == [True, True, False]
    assert not any(map(withheld, cases))


def test_the_option_withholds_the_ending_and_keeps_the_ids(table, tmp_path):
    summary, cases = built(table, tmp_path / "out", case_reports=True)
    assert withheld(cases[0]) == ["She was diagnosed with gout.", "Colchicine was started.", "She recovered."]
    assert ["wounds" in text for text in withheld(cases[1])] == [True]
    assert withheld(cases[2]) == []
    assert [case.id for case in cases] == [case.id for case in built(table, tmp_path / "plain")[1]]
    assert summary.manifest.command.endswith("--case-reports")


def test_validate_suggests_the_option_and_writes_it_into_the_spec(table, tmp_path):
    (check,) = (one for one in validate_source(table).checks if one.check == "tells_ending")
    assert (check.count, "--case-reports" in check.examples[0].message) == (2, True)

    summary = validate_source(table, source_settings=SourceSettings(case_reports=True))
    assert "tells_ending" not in [one.check for one in summary.checks]
    assert summary.command.endswith("--case-reports")
    (tmp_path / "ward.yaml").write_text(summary.spec)
    assert withheld(built(tmp_path / "ward.yaml", tmp_path / "out")[1][0])


def test_the_setting_is_true_or_false():
    with pytest.raises(ConvertError, match="--case-reports is 'no'"):
        SourceSettings(case_reports="no")
