from dataclasses import replace

import pytest

from convert.case import Article, Case, ReportContext
from convert.pipeline.plan import fact_stages
from convert.reports.differential import differential_of, weighed_in
from convert.settings import CaseSettings
from convert.stages.structure import find_reasoning

OPENING = "A 40-year-old man presented with a swollen knee. "


def report(narrative, title="Gout of the knee", **context):
    case = Case(
        id="a",
        source="pmc",
        source_id="a",
        vignette=OPENING + narrative,
        question="What is the most likely diagnosis?",
        question_type="diagnosis",
        article=Article(title=title),
        report=ReportContext(**context),
    )
    for stage in fact_stages(CaseSettings()):
        case = stage(case)
    return case


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The differential diagnosis included lipoma, trauma, and lymphoma.", ["lipoma", "trauma", "lymphoma"]),
        ("The scan raised suspicion of either a renal cyst or an adenoma.", ["renal cyst", "adenoma"]),
        ("Suspecting meningitis, we gave ceftriaxone.", ["meningitis"]),
        ("Given his anemia, myeloma and amyloidosis were deemed unlikely.", ["myeloma", "amyloidosis"]),
        ("He had cellulitis, but infection of the joint could not be ruled out.", ["infection of the joint"]),
        ("The lump was thought to be a lipoma because of his obesity and diabetes.", ["lipoma"]),
        ("We suspected sepsis, and pneumonia was treated.", ["sepsis"]),
        ("Myositis or a drug effect was suspected.", ["Myositis"]),
        ("The differential diagnosis for nail dystrophy includes psoriasis.", ["psoriasis"]),
        ("A differential diagnosis of gout was made, and fluids were given.", ["gout"]),
        ("Given his fever, anemia, and sepsis, lymphoma had to be excluded.", ["lymphoma"]),
        ("We biopsied it to rule out lymphoma/sarcoidosis.", ["lymphoma", "sarcoidosis"]),
        ("There was no suspicion of malignancy.", []),
        ("He had a history of hay fever and suspected asthma.", []),
        ("Surgery was considered for his hernia.", []),
        ("His anemia was considered to be mild.", []),
        ("The differential count was normal despite his leukemia.", []),
    ],
)
def test_finds_the_diseases_that_a_sentence_weighs(sentence, expected):
    assert weighed_in(sentence) == expected


def test_an_abbreviation_is_spelt_out_and_the_diagnosis_left_out():
    case = report("Septic arthritis (SA) is common here. SA and gout were suspected.")
    assert differential_of(case) == ("Septic arthritis",)


def test_the_discussion_counts_where_it_speaks_of_this_patient():
    discussion = "In our patient, psoriasis was excluded. Other authors have suspected sarcoidosis."
    assert differential_of(report("He had gout.", discussion=discussion)) == ("psoriasis",)


def test_what_the_title_says_it_mimicked_was_weighed():
    assert differential_of(report("He had gout.", "Gout Mimicking Septic Arthritis")) == ("septic arthritis",)


def test_the_look_alikes_of_the_diagnosis_follow_where_little_was_weighed():
    discussion = "Lupus can mimic rosacea. The differential diagnosis of gout includes cellulitis and osteomyelitis."
    assert differential_of(report("He had gout.", discussion=discussion)) == ("cellulitis", "osteomyelitis")
    few = report("Bursitis was suspected.", discussion=discussion)
    assert differential_of(few) == ("Bursitis", "cellulitis", "osteomyelitis")
    many = report("Bursitis, synovitis and lipoma were suspected.", discussion=discussion)
    assert differential_of(many) == ("Bursitis", "synovitis", "lipoma")


def test_reasoning_is_the_articles_own_sentences_with_what_they_point_back_to():
    narrative = (
        "He was diagnosed with asthma as a child. Septic arthritis was suspected. He was admitted. "
        "The fluid held needle-shaped crystals. These findings confirmed the diagnosis of gout. He took colchicine."
    )
    discussion = "Clinicians should keep the diagnosis of gout in mind. In our patient, the tophi supported gout."
    assert find_reasoning(report(narrative, discussion=discussion)).reasoning.splitlines() == [
        "1. Septic arthritis was suspected.",
        "2. The fluid held needle-shaped crystals.",
        "3. These findings confirmed the diagnosis of gout.",
        "4. In our patient, the tophi supported gout.",
    ]


def test_reasoning_must_reach_the_diagnosis():
    narrative = "Septic arthritis was suspected."
    assert find_reasoning(report(narrative)).reasoning is None
    summed_up = find_reasoning(report(narrative, abstract="Gout is common. Aspiration confirmed gout."))
    assert summed_up.reasoning == "1. Septic arthritis was suspected.\n2. Aspiration confirmed gout."


def test_a_sources_own_reasoning_is_kept():
    assert find_reasoning(replace(report("Gout was confirmed."), reasoning="Crystals.")).reasoning == "Crystals."


def test_what_is_suspected_during_treatment_is_no_rival_to_the_diagnosis():
    narrative = (
        "Bursitis was suspected. He was diagnosed with gout. He was treated with omeprazole for suspected gastritis."
    )
    assert differential_of(report(narrative)) == ("Bursitis",)


@pytest.mark.parametrize(
    ("title", "weighed", "is_rival"),
    [
        ("Synovial sarcoma", "malignancy", False),
        ("Synovial lipoma", "malignancy", True),
        ("Synovial sarcoma", "lung cancer", True),
        ("Hereditary osteochondroma", "femoral osteochondroma", False),
        ("Gout of the knee", "liver disorders", False),
    ],
)
def test_a_class_or_a_site_of_the_diagnosis_is_no_rival_to_it(title, weighed, is_rival):
    assert differential_of(report(f"We suspected {weighed}.", title)) == ((weighed,) if is_rival else ())


def test_reasoning_rests_on_a_finding_and_goes_on_to_the_confirming_test():
    narrative = (
        "An X-ray showed erosions. Blood tests were normal. Gout was diagnosed. "
        "Dual-energy CT (Somatom, Siemens, Germany) showed gouty tophi."
    )
    assert find_reasoning(report(narrative)).reasoning.splitlines() == [
        "1. An X-ray showed erosions.",
        "2. Gout was diagnosed.",
        "3. Dual-energy CT showed gouty tophi.",
    ]


@pytest.mark.parametrize(
    ("narrative", "discussion", "expected"),
    [
        ("An MRI was suggestive of a schwannoma.", "", ("schwannoma",)),
        ("An MRI was suggestive of osteomyelitis.", "", ()),
        ("", "Gout and bursitis were ruled out.", ("Gout", "bursitis")),
        ("", "It is hard to distinguish a lipoma from scarring, liposarcoma or myxoma.", ("liposarcoma", "myxoma")),
        ("Giant cell tumor was considered.", "", ("Giant cell tumor",)),
    ],
)
def test_finds_the_rivals_of_a_growth(narrative, discussion, expected):
    case = report(f"{narrative} He was diagnosed with lipoma.", "Lipoma of the knee", discussion=discussion)
    assert differential_of(case) == expected


def test_a_bare_verdict_gets_the_findings_that_the_authors_tell_again():
    narrative = (
        "An X-ray showed punched-out erosions with overhanging edges. A CT of the chest showed a small scar. "
        "He was diagnosed with gout."
    )
    case = report(narrative, abstract="We saw punched-out erosions with overhanging edges.")
    assert find_reasoning(case).reasoning.splitlines() == [
        "1. An X-ray showed punched-out erosions with overhanging edges.",
        "2. He was diagnosed with gout.",
    ]
