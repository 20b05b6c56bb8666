from dataclasses import replace

import pytest

from convert.case import Case, Fact, ReportContext
from convert.layout.sentences import find_sentences
from convert.stages.structure import fill_structure
from convert.stages.withhold import withhold_facts

OPENING = "A 40-year-old man presented with pain."
EXAMINATION = "Examination showed tenderness."


def withheld(sentences, diagnosis, abstract="", **fields):
    """The case, with a fact for each sentence."""
    vignette = " ".join(sentences)
    found = tuple(find_sentences(vignette))
    case = Case(
        id="a",
        source="pmc",
        source_id="a",
        vignette=vignette,
        question_type="diagnosis",
        sentences=found,
        facts=tuple(Fact(number, one.span.of(vignette), (one.span,)) for number, one in enumerate(found)),
        diagnosis=diagnosis,
        report=ReportContext(abstract=abstract),
    )
    return withhold_facts(replace(case, **fields))


def assert_roles(diagnosis, *story):
    case = withheld([sentence for _, sentence in story], diagnosis)
    assert [(fact.section if fact.visibility == "withheld" else "", fact.text) for fact in case.facts] == list(story)


def test_withholds_by_role_and_not_by_position():
    assert_roles(
        "Renal oncocytoma",
        ("", OPENING),
        ("", "He was diagnosed with asthma in childhood and treated with salbutamol."),
        ("", "He had taken antibiotics without improvement."),
        ("", "CT showed a renal mass with a central scar."),
        ("treatment", "He underwent partial nephrectomy."),
        ("treatment", "The hilum was freed with care."),
        ("", "Microscopy showed nests of eosinophilic cells."),
        ("diagnosis", "These findings confirmed an oncocytoma."),
        ("", "His past medical history included an appendectomy."),
        ("outcome", "He was discharged on the fourth day."),
        ("outcome", "CT at six months was clear."),
        ("", "There was no family history of kidney disease."),
    )


def test_what_was_tried_on_the_way_to_the_diagnosis_stays():
    assert_roles(
        "Addison disease",
        ("", OPENING),
        ("", EXAMINATION),
        ("", "He was given omeprazole and discharged."),
        ("", "He returned with vomiting."),
        ("", "Serum cortisol was found to be low."),
        ("diagnosis", "Addison's disease was diagnosed."),
        ("treatment", "Hydrocortisone 20 mg daily was prescribed."),
        ("outcome", "His sodium level rose after two days."),
    )


def test_a_diagnosis_known_from_the_start_takes_its_treatment_with_it():
    assert_roles(
        "Crohn disease",
        ("", OPENING),
        ("diagnosis", "He had been diagnosed with Crohn's disease in May."),
        ("treatment", "Infliximab was started."),
        ("", EXAMINATION),
    )


@pytest.mark.parametrize(
    ("diagnosis", "abstract", "sentence"),
    [
        ("Giant cell arteritis", "", "Ultrasound suggested GCA."),
        ("Pulmonary sarcoidosis", "", "The nodes had a sarcoid pattern."),
        ("Spinal tuberculosis", "", "The lesion looked tuberculous."),
        ("Wilms tumor", "", "MRI favoured nephroblastoma."),
        ("Oesophageal tumour", "", "Endoscopy showed a neoplasm of the esophagus."),
        ("Keratitis caused by Fusarium solani", "", "The isolate was F. solani."),
        ("Angiomyolipoma", "Angiomyolipomas (AMLs) are benign.", "CT was typical of AML."),
        ("Kimura disease", "Kimura disease, also known as eosinophilic lymphogranuloma.", "CT fit lymphogranuloma."),
        ("Hepatic angiosarcoma", "", "Biopsy showed a malignant hemangioendothelioma."),
        ("Congenital cutis laxa syndrome", "", "The skin was typical of CCL."),
        ("Staphylococcal pericarditis", "", "Cultures grew Staphylococcus."),
        ("Psoriasis", "", "He had no history of psoriasis."),
    ],
)
def test_other_names_of_the_diagnosis_are_withheld(diagnosis, abstract, sentence):
    case = withheld([OPENING, EXAMINATION, sentence], diagnosis, abstract)
    assert [fact.visibility for fact in case.facts] == ["on_request", "on_request", "withheld"]


@pytest.mark.parametrize(
    ("diagnosis", "sentence"),
    [
        ("Autoimmune hepatitis", "CT showed hepatic enlargement."),
        ("Gastric carcinoma", "His mother had a history of breast carcinoma."),
        ("Ovarian torsion with necrosis", "CT showed necrosis of a node."),
        ("Alveolar proteinosis", "C-reactive protein was raised."),
        ("Schwannoma", "Microscopy showed a loose stroma."),
        ("Gout", "Uric acid was 9 mg/dL."),
    ],
)
def test_findings_that_only_resemble_it_stay(diagnosis, sentence):
    assert withheld([OPENING, EXAMINATION, sentence], diagnosis).facts[2].visibility == "on_request"


def test_an_unknown_diagnosis_is_flagged_and_its_statement_still_withheld():
    case = withheld([OPENING, EXAMINATION, "A diagnosis of wandering spleen was made."], None)
    assert {"diagnosis_unknown", "leak_unchecked"} <= set(case.flags)
    assert case.facts[2].visibility == "withheld"


def test_an_exam_item_withholds_nothing():
    case = withheld([OPENING, EXAMINATION, "He was treated for gout."], "Gout", report=None)
    assert {fact.visibility for fact in case.facts} == {"on_request"}


def test_the_structure_follows_the_roles():
    story = [
        OPENING,
        EXAMINATION,
        "The differential diagnosis included septic arthritis, gout and a stress fracture.",
        "Lyme disease was ruled out.",
        "Colchicine was prescribed.",
        "Steroids brought relief, and the pain resolved.",
    ]
    case = fill_structure(withheld(story, "Gout"))
    assert case.differential == ("septic arthritis", "stress fracture", "Lyme disease")
    assert (case.treatment, case.outcome) == (" ".join(story[-2:]), story[-1])
