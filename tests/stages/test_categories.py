import pytest

from convert.case import Case, Fact, Option
from convert.stages.categories import categorise


def categories(diagnosis, **fields):
    case = categorise(Case(id="a", source="own", source_id="0", vignette="", diagnosis=diagnosis, **fields))
    return case.body_systems + case.disorder_types


@pytest.mark.parametrize(
    ("diagnosis", "expected"),
    [
        ("Hepatocellular carcinoma", ("Digestive System", "Cancers")),
        ("Schwannoma of the palate", ("Mouth and Teeth", "Cancers")),
        ("Ovarian fibroma", ("Female Reproductive System", "Cancers")),
        ("Klebsiella meningitis with renal failure", ("Brain and Nerves", "Infections")),
        ("Splenic abscess mimicking lung cancer", ("Immune System", "Infections")),
        ("Congenital glaucoma", ("Eyes and Vision", "Genetics/Birth Defects")),
        ("Gastric polyp", ("Digestive System", "Cancers")),
        ("Cerebral hematoma", ("Brain and Nerves", "Injuries and Wounds")),
        ("Diabetes insipidus", ("Endocrine System", "Metabolic Problems")),
        ("Psoriasis", ("Skin, Hair and Nails",)),
        ("Cryptogenic organizing pneumonia", ("Lungs and Breathing",)),
        ("Quill syndrome", ()),
        (None, ()),
    ],
)
def test_categories_follow_the_diagnosis(diagnosis, expected):
    assert categories(diagnosis) == expected


def test_given_labels_are_kept():
    assert categories("Hepatoma", body_systems=("Immune System",)) == ("Immune System", "Cancers")


@pytest.mark.parametrize(("assertion", "expected"), [("present", ("Lungs and Breathing",)), ("absent", ())])
def test_findings_decide_where_the_diagnosis_names_no_site(assertion, expected):
    facts = tuple(Fact(0, text, (), assertion=assertion) for text in ("Cough.", "Sputum.", "Pleural effusion."))
    assert categories("Quill syndrome", facts=facts) == expected


def exam_item(answer, *facts, options=()):
    return categories(
        None,
        answer=answer,
        options=tuple(Option(key, text) for key, text in zip("BCD", options, strict=False)),
        facts=tuple(Fact(number, text, (), section) for number, (section, text) in enumerate(facts)),
    )


def test_an_exam_item_without_a_diagnosis_goes_by_its_complaint_and_answer():
    background = [("past_history", "He has asthma."), ("physical_exam", "The lungs are clear.")]
    assert exam_item("Oral ciprofloxacin", ("chief_complaint", "He has dysuria."), *background) == (
        "Kidneys and Urinary System",
    )
    assert exam_item("Levothyroxine", ("chief_complaint", "She is tired.")) == ("Endocrine System",)


def test_an_exam_item_that_points_two_ways_or_none_has_no_system():
    assert exam_item("Rest", ("chief_complaint", "He has a rash."), ("chief_complaint", "He has dysuria.")) == ()
    assert exam_item("Tell the truth", ("family_history", "His father had a stroke."), options=["Lung scan"]) == ()
