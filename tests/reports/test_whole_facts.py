"""A report's facts stay whole sentences where a cut would break them."""

import pytest

from tests.reports.told_reports import askable, report

LEAD = "A 40-year-old man presented with pain. Examination showed a tender abdomen."


@pytest.mark.parametrize(
    "sentence",
    [
        "His two children, a son and a daughter, are well.",
        "CT revealed two abnormalities: a stone in the left kidney, and a cyst in the liver.",
        "Blood tests conducted revealed WBC 4.1 × 10^9 per liter, hemoglobin 12 g/dL, and platelets 210,000.",
    ],
)
def test_a_doubtful_cut_is_not_made(sentence):
    assert askable(report(f"{LEAD} {sentence}", "Gout"))[-1] == sentence


@pytest.mark.parametrize(
    "sentence",
    [
        "The patient, a 52-year-old Korean woman, was admitted to our ward with knee pain.",
        "A 52-year-old woman was admitted to our ward for 2 weeks due to knee pain.",
        "A 9-year-old Tamil boy 3rd born to healthy parents was brought with knee pain.",
        "A 52-year-old woman with a history of sepsis related to a urinary catheter.",
    ],
)
def test_a_doubtful_introduction_stays_whole(sentence):
    assert report(f"{sentence} The knee was swollen.", "Gout").facts[0].text == sentence


@pytest.mark.parametrize(
    ("diagnosis", "sentence", "evidence"),
    [
        ("Angiosarcoma", "CT showed a 6-cm angiosarcoma in the liver.", "CT showed a 6-cm lesion in the liver."),
        (
            "Hydatid cyst",
            "A large, roughly 9 cm hydatid cyst was seen behind the stomach.",
            "A large cyst was seen behind the stomach.",
        ),
    ],
)
def test_parted_evidence_is_a_sentence_with_a_meaning(diagnosis, sentence, evidence):
    assert askable(report(f"{LEAD} {sentence}", diagnosis))[-1] == evidence


def test_a_test_is_not_named_by_an_adjective_alone():
    case = report(f"{LEAD} The histologic findings revealed nests of cells. Mitoses were seen.", "Gout")
    assert askable(case)[-1] == "On histologic findings, mitoses were seen."
