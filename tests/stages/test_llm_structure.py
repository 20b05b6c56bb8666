from dataclasses import replace

import pytest

from convert.case import Alternative, Article, Case, CitedStep, ReportContext
from convert.diagnoses.categories import category_names
from convert.labelling.facts import label_facts
from convert.revision.analysis import alternative_claims, diagnosis_claim
from convert.stages.diagnosis import find_diagnosis
from convert.stages.llm_structure import StructureWithModel
from convert.stages.question import separate_question
from convert.stages.split import split_record
from convert.stages.withhold import withhold_facts
from tests.model_server import completion, serving
from tests.reviewers import Reviewer, blanket

NARRATIVE = [
    "A 41-year-old shepherd presented with night sweats.",
    "He had a history of psoriasis.",
    "He takes methotrexate 10 mg weekly.",
    "Examination showed splenomegaly.",
    "Lymphoma was ruled out by a marrow biopsy.",
    "Blood cultures led to a diagnosis of acute brucellosis.",
    "He was treated with doxycycline for six weeks.",
    "At follow-up he had recovered fully.",
]
DISCUSSION = "Brucellosis explains the large spleen. We also considered tuberculosis. Sheep carry listeriosis."
BODY_SYSTEM = category_names("body_systems")[0]
STEPS = [
    {"text": "Night sweats and splenomegaly in a shepherd suggest an infection or a lymphoma.", "cites": [0, 3]},
    {"text": "The marrow biopsy excluded lymphoma.", "cites": [4]},
    {"text": "Blood cultures settled it.", "cites": [5, 99, -1]},
]
GOOD = {
    "diagnosis": "ACUTE BRUCELLOSIS",
    "core": "brucellosis",
    "differential": [
        {"name": "lymphoma", "weighed": True, "supporting": [3], "opposing": [4]},
        {"name": "tuberculosis", "weighed": False, "supporting": [7]},
        *({"name": name} for name in ("malaria", "psoriasis", "acute brucellosis")),
    ],
    "reasoning": STEPS,
    "treatment_plan": [{"text": "Give doxycycline for six weeks.", "cites": [6]}],
    "body_systems": [BODY_SYSTEM, "Humours"],
}
# What a reviewer that reads objects to.
UNTRUE = [
    *(diagnosis_claim(name).text for name in ("Lymphoma", "Psoriasis", "Night sweats", "Shepherd", "Sarcoidosis")),
    alternative_claims(Alternative("psoriasis", False))[0].text,
    alternative_claims(Alternative("tuberculosis", False))[1].text,
]


def report(**fields):
    case = Case(
        id="PMC1",
        source="pmc",
        source_id="PMC1",
        vignette=" ".join(NARRATIVE),
        article=Article(title="Brucellosis mimicking sarcoidosis in a shepherd"),
        report=ReportContext(discussion=DISCUSSION),
        **fields,
    )
    return find_diagnosis(label_facts(split_record(separate_question(case))))


@pytest.fixture
def structure(tmp_path):
    def run(reply, case=None, review=None):
        def script(call):
            return reply if call.task == "Structure" else (review or reviewer)(call)

        with Reviewer(dict.fromkeys(UNTRUE, "untrue")) as reviewer, serving(script, tmp_path) as (server, client):
            return StructureWithModel(client, "tiny", "tiny")(case or report()), server.calls

    return run


def vague():
    return replace(report(), diagnosis="Brucellosis", answer="Brucellosis")


def test_takes_what_the_article_bears_out_and_marks_it_as_generated(structure):
    case, calls = structure(GOOD, vague())
    assert len(calls) == 2
    assert (case.diagnosis, case.answer, case.answer_origin) == ("Acute brucellosis", "Acute brucellosis", "llm")
    assert (case.differential, case.body_systems) == (("Lymphoma", "tuberculosis"), (BODY_SYSTEM,))
    assert case.analysis.differential == (
        Alternative("Lymphoma", True, (NARRATIVE[3],), (NARRATIVE[4],)),
        Alternative("tuberculosis", False),
    )
    assert case.reasoning.splitlines() == [f"{number}. {step['text']}" for number, step in enumerate(STEPS, 1)]
    assert case.analysis.reasoning[2].quotes == (NARRATIVE[5],)
    assert case.analysis.treatment_plan == (CitedStep("Give doxycycline for six weeks.", (NARRATIVE[6],)),)
    assert case.analysis.generated_by == "tiny"
    assert case.quality.llm_fields == ("diagnosis", "differential", "reasoning", "body_systems", "analysis")


def test_supplies_a_diagnosis_that_the_rules_were_unsure_of(structure):
    unsure = replace(report(), diagnosis=None, answer=None, answer_origin=None).flagged("diagnosis_unknown")
    case = withhold_facts(structure(GOOD, unsure)[0])
    assert (case.diagnosis, case.flags) == ("Acute brucellosis", ())
    assert not any("brucellosis" in fact.text for fact in case.known_facts)


def test_a_diagnosis_may_be_put_together_from_the_articles_words(structure):
    name = "Acute brucellosis with splenomegaly"
    assert structure({**GOOD, "diagnosis": name})[0].diagnosis == name


@pytest.mark.parametrize(
    ("name", "core"),
    [
        *((one, None) for one in ("malaria", "lymphoma", "sarcoidosis", "psoriasis", "tuberculosis", "night sweats")),
        *((one, None) for one in ("shepherd", "a", "...", None)),
        *((one, "brucellosis") for one in ("Chronic brucellosis", "Psoriasis", NARRATIVE[5], "of acute brucellosis")),
        ("Brucellosis mimicking sarcoidosis", "brucellosis"),
    ],
)
def test_a_wrong_diagnosis_falls_with_its_reasoning_and_the_rest_stands(structure, name, core):
    case, _ = structure({**GOOD, "diagnosis": name, "core": core}, vague())
    assert (case.diagnosis, case.answer_origin, case.reasoning, case.body_systems) == ("Brucellosis", "rule", None, ())
    assert (len(case.analysis.treatment_plan), case.analysis.reasoning) == (1, ())


def test_a_vaguer_diagnosis_leaves_the_rules_but_the_rest_is_taken(structure):
    case, _ = structure({**GOOD, "diagnosis": "brucellosis"}, replace(report(), diagnosis="Brucellosis of the spleen"))
    assert (case.diagnosis, case.answer_origin, len(case.analysis.reasoning)) == (
        "Brucellosis of the spleen",
        "rule",
        3,
    )


@pytest.mark.parametrize(
    "step",
    [
        {"text": "He took methotrexate 25 mg weekly.", "cites": [2]},
        {"text": "Examination showed no splenomegaly.", "cites": [3]},
        {"text": "The marrow biopsy was of the left hip.", "cites": [4]},
        {"text": "It is obvious.", "cites": []},
    ],
)
def test_a_step_must_agree_with_what_it_cites(structure, step):
    case, _ = structure({**GOOD, "reasoning": [*STEPS, step]})
    assert [one.text for one in case.analysis.reasoning] == [one["text"] for one in STEPS]


def test_an_argument_that_loses_half_its_steps_falls(structure):
    assert structure({**GOOD, "reasoning": [STEPS[0], {"text": "It is obvious."}]})[0].reasoning is None


@pytest.mark.parametrize("verdict", ["sound", "untrue"])
def test_a_reviewer_that_misses_a_control_changes_nothing(structure, verdict):
    assert structure(GOOD, review=blanket(verdict))[0] == report().flagged("llm_unreviewed")


@pytest.mark.parametrize("reply", ["Sorry.", completion(None, refusal="No."), {"diagnosis": 7}, '{"diagnosis": "bru'])
def test_an_unusable_reply_changes_nothing(structure, reply):
    assert structure(reply)[0] == report()


def test_a_sources_labels_stay(structure):
    given = {"answer": "Malta fever", "diagnosis": "Malta fever", "answer_origin": "source", "differential": ("Gout",)}
    case, _ = structure(GOOD, report(**given))
    assert {name: getattr(case, name) for name in given} == given


@pytest.mark.parametrize("fields", [{"report": None}, {"answer_origin": "source", "reasoning": "Given."}])
def test_nothing_is_asked_where_nothing_is_missing(structure, fields):
    assert structure(GOOD, replace(report(), **fields))[1] == []
