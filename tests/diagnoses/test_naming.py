import csv

import pytest

from convert import audit_dataset, build_dataset
from convert.dataset.lookup import find_case
from convert.diagnoses.mentions import SearchText, mentions_of
from convert.diagnoses.naming import names_diagnosis

NAMED = [
    ("He is known to have haemophilia A.", "Hemophilia A"),
    ("She has SLE.", "Systemic lupus erythematosus (SLE)"),
    ("She has SLE.", "Systemic lupus erythematosus"),
    ("She has systemic lupus erythematosus.", "SLE (systemic lupus erythematosus)"),
    ("He has coeliac disease.", "Celiac disease"),
    ("He is treated for Behçet's disease.", "Behcet disease"),
    ("He has neurofibromatosis type II.", "Neurofibromatosis type 2"),
    ("He has no rash but has gout.", "Gout"),
]
NOT_NAMED = [
    ("He has no history of gout.", "Gout"),
    ("He has haemophilia B.", "Hemophilia A"),
    ("She had non-Hodgkin lymphoma.", "Hodgkin lymphoma"),
    ("She takes vitamin B.", "B"),
    ("She has a cough.", None),
]


@pytest.mark.parametrize(("statement", "diagnosis"), NAMED)
def test_a_diagnosis_is_named_in_any_spelling(statement, diagnosis):
    assert names_diagnosis(statement, diagnosis)


@pytest.mark.parametrize(("statement", "diagnosis"), NOT_NAMED)
def test_a_denial_or_another_disease_gives_nothing_away(statement, diagnosis):
    assert not names_diagnosis(statement, diagnosis)


@pytest.mark.parametrize(("statement", "diagnosis"), NAMED[4:6])
def test_withholding_reads_the_same_spellings(statement, diagnosis):
    assert mentions_of(diagnosis, {}).names(SearchText(statement))


def test_the_flag_and_the_audit_agree(tmp_path):
    pairs = [*NAMED[:2], NOT_NAMED[0]]
    with (tmp_path / "cases.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [(n, f"A 40-year-old patient has knee pain. {fact}", answer) for n, (fact, answer) in enumerate(pairs)]
        csv.writer(file).writerows([("id", "vignette", "diagnosis"), *rows])
    build_dataset(tmp_path / "cases.csv", to=["interactive"], out=tmp_path / "out")
    flagged = ["answer_in_facts" in find_case(tmp_path / "out", str(n)).case.flags for n in range(3)]
    (audited,) = [one for one in audit_dataset(tmp_path / "out").checks if one.check == "answer_leak"]
    assert flagged == [True, True, False]
    assert [finding.fact for finding in audited.examples] == [fact for fact, _ in NAMED[:2]]
