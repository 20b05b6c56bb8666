"""What would give the ending away in passing is withheld, and the finding beside it is not."""

import pytest

from tests.reports.told_reports import askable, report

LEAD = "A 40-year-old man presented with weakness. Examination showed a tender abdomen."


def told(text, diagnosis, lead=LEAD):
    return askable(report(f"{lead} {text} {diagnosis} was diagnosed. Surgery was performed.", diagnosis))


@pytest.mark.parametrize(
    ("text", "diagnosis", "word"),
    [
        ("Screening of his sisters showed no sign of thymoma.", "Invasive cystic thymoma", "thymoma"),
        ("CT showed an aberrant course of the vessel.", "Aberrant course of the left carotid", "aberrant"),
        ("He was started on empirical cefazolin. Ferritin was high.", "Gout", "cefazolin"),
        ("Cefazolin was given. On day 2, there was no further fever. Ferritin was high.", "Gout", "fever"),
        ("Cefazolin was given. He was afebrile for the rest of his stay. Ferritin was high.", "Gout", "afebrile"),
        ("Cefazolin was given. Repeat CT showed a decrease in size of the nodes. ANA was negative.", "Gout", "nodes"),
        ("Cefazolin was given. Cultures were negative. Nothing happened for the rest of his stay.", "Gout", "stay"),
        ("Given his lack of response to tablets, shunt surgery was discussed.", "Gout", "shunt"),
        ("Blood was cultured. The colonies were tested against six drugs using agar dilution.", "Gout", "agar"),
        ("CT was normal. Zorumab is a human antibody that blocks a receptor.", "Gout", "Zorumab"),
        ("CT was normal. Such swellings typically follow a heavy meal.", "Gout", "heavy meal"),
        ("Coxiella burnetii (Cb) was sought. PCR detected Cb.", "Coxiella burnetii infection", "Cb"),
    ],
)
def test_is_withheld(text, diagnosis, word):
    assert word not in " ".join(told(text, diagnosis))


@pytest.mark.parametrize(
    ("text", "diagnosis", "fact"),
    [
        (
            "On CT, a round opacity consistent with a hamartoma measuring 2 cm was noted.",
            "Hamartoma",
            "On CT, a round opacity, measuring 2 cm, was noted.",
        ),
        (
            "MRI showed a subcapsular hematoma in the spleen.",
            "Splenic hematoma",
            "MRI showed a subcapsular lesion in the spleen.",
        ),
        ("CT showed a 3 cm abscess in the liver.", "Liver abscess", "CT showed a 3 cm lesion in the liver."),
        ("CT showed a mass suggestive of a lipoma in the left thigh.", "Lipoma", "CT showed a mass in the left thigh."),
        ("Biopsy revealed a seminoma that was positive for OCT4.", "Seminoma", "Biopsy was positive for OCT4."),
        (
            "On CT, a carotid dissection was observed, characterized by a narrow lumen.",
            "Carotid dissection",
            "Findings included a narrow lumen.",
        ),
        ("The presence of chalky deposits suggested gout.", "Gout", "Findings included chalky deposits."),
        ("He had signs of shock, for which he was given fluids.", "Gout", "He had signs of shock."),
        (
            "He received two units of blood due to a hemoglobin level of 5 g/dL.",
            "Gout",
            "Findings included a hemoglobin level of 5 g/dL.",
        ),
        ("An ECG before starting digoxin showed a short PR interval.", "Gout", "An ECG showed a short PR interval."),
        ("CT showed a shrunken kidney, leading to a nephrectomy.", "Gout", "CT showed a shrunken kidney."),
        ("There was a right facial palsy.", "Bell's palsy", "There was a right facial palsy."),
        (
            "He had a family history of gastric carcinoma.",
            "Primary carcinoma of the stomach",
            "He had a family history of gastric carcinoma.",
        ),
        (
            "He had a history of melanoma three years ago.",
            "Metastatic melanoma",
            "He had a history of melanoma three years ago.",
        ),
        (
            "The isolate was tested using agar dilution and was resistant to penicillin.",
            "Gout",
            "resistant to penicillin",
        ),
    ],
)
def test_can_be_asked_for(text, diagnosis, fact):
    assert fact in " ".join(told(text, diagnosis))


def test_a_denied_growth_is_not_renamed():
    facts = told("A mass was felt. CT showed no hematoma in the spleen.", "Splenic hematoma")
    assert not [fact for fact in facts if fact.startswith("CT")]


def test_a_test_does_not_read_as_normal_once_its_finding_is_cut_out():
    facts = told("CT showed a pulmonary embolism with no other abnormality.", "Pulmonary embolism")
    assert not [fact for fact in facts if "CT showed no" in fact]


def test_care_on_arrival_is_no_history():
    lead = "A 40-year-old man presented with weakness. He was given cefazolin in the ED. Examination showed a rash."
    facts = " ".join(told("Ferritin was high.", "Gout", lead))
    assert "cefazolin" not in facts
    assert "rash" in facts


def test_the_work_up_goes_on_while_an_operation_is_put_off():
    text = (
        f"{LEAD} A lipoma was diagnosed. Excision was the treatment of choice. It was decided to postpone surgery. "
        "Examination showed a soft swelling of the flank."
    )
    assert "soft swelling" in " ".join(askable(report(text, "Lipoma")))
