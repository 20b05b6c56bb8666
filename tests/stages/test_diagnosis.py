import pytest

from convert.case import Article, Case, Option, ReportContext
from convert.stages.diagnosis import find_diagnosis
from convert.stages.structure import fill_structure

OPENING = "A 40-year-old man presented with pain. "


def report(title, narrative="", **context):
    case = Case(
        id="a",
        source="pmc",
        source_id="a",
        vignette=OPENING + narrative,
        article=Article(title=title),
        report=ReportContext(**context),
    )
    return find_diagnosis(case)


@pytest.mark.parametrize(
    ("title", "narrative", "expected"),
    [
        ("A Rare Case of Renal Oncocytoma: Case Report and Review", "", "Renal oncocytoma"),
        ("Successful treatment of Whipple disease with doxycycline", "", "Whipple disease"),
        ("Splenic tuberculosis mimicking lymphoma", "It was suggestive of lymphoma.", "Splenic tuberculosis"),
        ("Acute cholangitis in a patient with psoriasis", "He was diagnosed with psoriasis.", "Acute cholangitis"),
        ("Diplopia as the first sign of myasthenia gravis", "", "Myasthenia gravis"),
        ("Keratitis caused by Fusarium solani", "", "Keratitis caused by Fusarium solani"),
        ("Gemella morbillorum: a rare agent of endocarditis", "", "Endocarditis caused by Gemella morbillorum"),
        (
            "Salmonella enterica coinfection: a host with Listeria monocytogenes",
            "",
            "Salmonella enterica coinfection with Listeria monocytogenes",
        ),
        (
            "Lipoma of the plantar aspect",
            "A lump lay on the plantar aspect of the left foot.",
            "Lipoma of the left foot",
        ),
        ("Lipoma of the plantar aspect", "", "Lipoma"),
        ("Leiomyoma, a rare tumor of the bladder", "", "Leiomyoma of the bladder"),
        ("Zika virus in a traveler", "He was diagnosed with Zika virus.", "Zika virus infection"),
        ("Uveitis in a farmer", "He was diagnosed with uveitis due to leptospirosis.", "Uveitis due to leptospirosis"),
        ("Uveitis in a farmer", "We suspected uveitis due to leptospirosis.", "Uveitis"),
        ("β-thalassemia in an adult", "", "β-thalassemia"),
        ("A hydatid cyst mimicking hepatitis", "", "Hydatid cyst"),
        ("Pityriasis rubra pilaris in an adult", "", "Pityriasis rubra pilaris"),
        ("Radial and ulnar neuropathy after a fall", "", "Radial and ulnar neuropathy after a fall"),
        ("Bradycardia Induced by Ticagrelor: A Case Report", "", "Bradycardia induced by ticagrelor"),
        ("Scalp metastasis from a renal carcinoma", "", "Scalp metastasis from a renal carcinoma"),
        ("Foot drop caused by an intraneural ganglion cyst", "", "Intraneural ganglion cyst"),
        ("Gait Training in a Man With Friedreich Ataxia", "He has Friedreich ataxia.", "Friedreich ataxia"),
        ("Nursing care of a man with COVID-19 in the isolation unit", "He had COVID-19.", "COVID-19"),
        ("Os trigonum in a dancer", "He was diagnosed with os trigonum.", "Os trigonum"),
        ("A case of a wandering spleen in an adult", "", "Wandering spleen"),
        ("An afternoon in the clinic", "He was diagnosed with gout.", "Gout"),
        ("Thymoma: a case report", "He was diagnosed with invasive thymoma.", "Invasive thymoma"),
        ("Painless Giant Parotid Sialolith", "", "Giant parotid sialolith"),
        ("Painless thyroiditis in a runner", "He had painless thyroiditis.", "Painless thyroiditis"),
        ("Asymptomatic bacteriuria in a diver", "", "Asymptomatic bacteriuria"),
        ("An unusual wrist tumor", "Biopsy showed a schwannoma.", "Schwannoma"),
        ("Scalp metastasis", "Biopsy showed renal cell carcinoma.", "Renal cell carcinoma with scalp metastasis"),
        ("Glomus tumor of the knee", "It was suggestive of a lipoma.", "Glomus tumor of the knee"),
        ("Teratoma of the ovary", "It was consistent with a mature teratoma.", "Mature teratoma of the ovary"),
        ("Lipoma of the tongue", "It was consistent with a tongue lipoma.", "Lipoma of the tongue"),
        (
            "Osteoid osteoma in a boxer",
            "An osteoid osteoma of the left tibia was seen.",
            "Osteoid osteoma of the left tibia",
        ),
        (
            "Brucellosis triggering myocarditis",
            "He had brucellosis and myocarditis.",
            "Brucellosis complicated by myocarditis",
        ),
        ("Hepatitis after isoniazid use", "He had isoniazid-induced hepatitis.", "Isoniazid-induced hepatitis"),
        ("Morphea in a gardener", "He had radiation-induced morphea (RIM).", "Radiation-induced morphea (RIM)"),
        ("Alport syndrome and a COL4A5 variant", "COL4A5 was altered.", "Alport syndrome with a variant in COL4A5"),
        ("Alport syndrome and a COL4A5 variant", "", "Alport syndrome"),
        ("Rheumatic fever in a teenager", "", "Rheumatic fever"),
        ("A telling sign in the kidney", "CT was compatible with renal infarction.", "Renal infarction"),
        ("Giant cell arteritis", "Biopsy showed giant cell arteritis (GCA).", "Giant cell arteritis (GCA)"),
    ],
)
def test_names_the_disease_that_the_report_is_about(title, narrative, expected):
    case = report(title, narrative)
    assert (case.diagnosis, case.answer, case.answer_origin, case.flags) == (expected, expected, "rule", ())


@pytest.mark.parametrize(
    ("title", "narrative"),
    [
        ("Hiccups in a patient with psoriasis", "He has psoriasis."),
        ("Persistent cough in a welder", ""),
        ("A cystic mass of the neck", "It was consistent with a cystic mass."),
        ("A systemic disease in disguise", ""),
        ("Single port surgery in a young man", ""),
    ],
)
def test_a_setting_a_symptom_or_a_procedure_is_no_diagnosis(title, narrative):
    assert report(title, narrative).diagnosis is None


def test_statements_decide_where_the_title_is_silent():
    abstract = "We report a case of Fabry disease (FD)."
    assert (
        report("All that tingles", "A diagnosis of FD was made.", abstract=abstract).diagnosis == "Fabry disease (FD)"
    )


@pytest.mark.parametrize(
    "narrative",
    [
        "",
        "He was diagnosed with asthma ten years ago.",
        "The initial diagnosis was pneumonia.",
        "Sarcoidosis was ruled out.",
        "He was diagnosed with gout. He was diagnosed with cellulitis.",
    ],
)
def test_an_unsure_diagnosis_is_null_and_flagged(narrative):
    case = report("An unexpected turn", narrative)
    assert (case.diagnosis, case.answer, case.answer_origin, case.flags) == (None, None, None, ("diagnosis_unknown",))


@pytest.mark.parametrize(
    ("question_type", "answer", "expected"),
    [
        ("diagnosis", "Gout", ("Gout", ("Cellulitis",), None)),
        ("diagnosis", "None of the above", (None, (), None)),
        ("treatment", "Colchicine", (None, (), "Colchicine")),
        ("mechanism", "Crystal deposition", (None, (), None)),
    ],
)
def test_an_exam_items_answer_goes_where_its_question_says(question_type, answer, expected):
    options = (Option("A", answer), Option("B", "Cellulitis"))
    item = Case(
        id="a",
        source="exam",
        source_id="0",
        vignette=OPENING,
        question_type=question_type,
        options=options,
        answer_key="A",
        answer=answer,
    )
    case = fill_structure(find_diagnosis(item))
    assert (case.diagnosis, case.differential, case.treatment) == expected
