"""A report's fact goes by its own words, whatever was told before it."""

import pytest

from tests.reports.told_reports import report

LEAD = "A 12-year-old boy presented with fatigue. Examination showed pallor."


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("One of his sisters had asthma.", "family_history"),
        ("CT was normal. The methacholine challenge was negative.", "other_tests"),
        ("At laparotomy, we found a thick omentum.", "other_tests"),
        ("CT was normal. He looked pale.", "physical_exam"),
        ("CT was normal. Two days later, the cough returned.", "present_illness"),
        ("Sodium was 130 mmol/L. There were no urinary symptoms.", "present_illness"),
        ("He denied any history of fever.", "present_illness"),
        ("MRI was normal. His mentation was intact.", "physical_exam"),
        ("He had a history of vomiting.", "present_illness"),
        ("There were no chronic medical conditions.", "past_history"),
        ("Serum calcium was 11 mg/dL. His weakness progressed overnight.", "present_illness"),
        ("In May, he presented with loss of visual acuity and eye pain.", "present_illness"),
        ("CT showed a cyst. Nasopharyngoscopy showed a polyp.", "other_tests"),
        ("Radiographs showed a cyst. There was no pathological fracture.", "imaging"),
        ("A biopsy showed fibrosis. Serum antinuclear antibodies were positive.", "laboratory"),
        ("He was born to consanguineous parents.", "family_history"),
    ],
)
def test_a_facts_own_words_settle_its_section(text, section):
    assert report(f"{LEAD} {text}", "Gout").facts[-1].section == section


@pytest.mark.parametrize(
    ("introduction", "complaint"),
    [
        ("This is a case report of a 13-year-old girl with back pain after a fall.", "back pain"),
        ("A 70-year-old man presented with confusion due to a 4 cm mass that was detected on MRI.", "confusion"),
    ],
)
def test_an_introduction_tells_the_present_illness(introduction, complaint):
    case = report(f"{introduction} Examination showed pallor.", "Gout")
    sections = {fact.section for fact in case.facts if complaint in fact.text}
    assert sections and sections <= {"chief_complaint", "present_illness"}
