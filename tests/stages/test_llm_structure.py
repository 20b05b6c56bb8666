from dataclasses import replace

import pytest

from convert.case import Article, Case, ReportContext
from convert.diagnoses.categories import category_names
from convert.labelling.facts import label_facts
from convert.stages.diagnosis import find_diagnosis
from convert.stages.llm_structure import StructureWithModel
from convert.stages.question import separate_question
from convert.stages.split import split_record
from convert.stages.withhold import withhold_facts
from tests.model_server import completion, serving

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
GOOD = {
    "diagnosis": "ACUTE BRUCELLOSIS",
    "differential": ["tuberculosis", "malaria", "listeriosis", "psoriasis", "night sweats", "acute brucellosis"],
    "treatment": [6],
    "outcome": [7],
    "reasoning": [3, 4, 8, 99, -1],
    "body_systems": [BODY_SYSTEM, "Humours"],
    "disorder_types": [],
}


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
    def run(*replies, case=None):
        with serving(lambda call: replies[min(call.number, len(replies) - 1)], tmp_path) as (server, client):
            return StructureWithModel(client, "tiny")(case or report()), server.calls

    return run


def test_takes_what_the_article_bears_out(structure):
    case, calls = structure(GOOD)
    assert len(calls) == 1
    assert (case.diagnosis, case.answer, case.answer_origin) == ("Acute brucellosis", "Acute brucellosis", "llm")
    assert case.differential == ("Lymphoma", "sarcoidosis", "tuberculosis")
    assert (case.treatment, case.outcome) == (NARRATIVE[6], NARRATIVE[7])
    assert case.reasoning == f"1. {NARRATIVE[3]}\n2. {NARRATIVE[4]}\n3. {DISCUSSION.split(' We')[0]}"
    assert case.body_systems == (BODY_SYSTEM,)


def test_supplies_a_diagnosis_that_the_rules_were_unsure_of(structure):
    unsure = replace(report(), diagnosis=None, answer=None, answer_origin=None).flagged("diagnosis_unknown")
    case = withhold_facts(structure(GOOD, case=unsure)[0])
    assert (case.diagnosis, case.flags) == ("Acute brucellosis", ())
    assert not any("brucellosis" in fact.text for fact in case.facts if fact.visibility != "withheld")


@pytest.mark.parametrize("has_rule_diagnosis", [True, False])
@pytest.mark.parametrize(
    "wrong", ["malaria", "lymphoma", "sarcoidosis", "psoriasis", "tuberculosis", "night sweats", "shepherd", "a", "..."]
)
def test_a_wrong_diagnosis_gets_one_repair_and_changes_nothing(structure, wrong, has_rule_diagnosis):
    before = report() if has_rule_diagnosis else replace(report(), diagnosis=None, answer=None, answer_origin=None)
    case, (_, repair) = structure({**GOOD, "diagnosis": wrong}, case=before)
    assert wrong in repair.data["fault"]
    assert case == before


@pytest.mark.parametrize("prose", [NARRATIVE[5], "Brucellosis mimicking sarcoidosis", "of acute brucellosis"])
def test_the_words_around_a_diagnosis_are_refused(structure, prose):
    assert structure({**GOOD, "diagnosis": prose})[0] == report()


def test_a_repaired_diagnosis_is_taken(structure):
    assert structure({**GOOD, "diagnosis": "malaria"}, GOOD)[0].answer_origin == "llm"


@pytest.mark.parametrize("detailed", ["Brucellosis of the spleen", "Acute brucellosis (ABC)"])
def test_a_vaguer_diagnosis_leaves_the_rules_but_the_rest_is_taken(structure, detailed):
    case, calls = structure({**GOOD, "diagnosis": "brucellosis"}, case=replace(report(), diagnosis=detailed))
    assert (case.diagnosis, case.answer_origin, case.treatment, len(calls)) == (detailed, "rule", NARRATIVE[6], 1)


def test_the_history_is_never_taken_for_treatment_or_outcome(structure):
    everything = list(range(10))
    case = withhold_facts(structure({**GOOD, "treatment": everything, "outcome": everything})[0])
    assert (case.treatment, case.outcome) == (NARRATIVE[6], NARRATIVE[7])
    assert [fact.visibility for fact in case.facts] == [fact.visibility for fact in withhold_facts(report()).facts]


def test_reasoning_must_come_to_the_diagnosis(structure):
    assert structure({**GOOD, "reasoning": [1, 2]})[0].reasoning is None


@pytest.mark.parametrize("reply", ["Sorry.", completion(None, refusal="No."), {"diagnosis": 7}, '{"diagnosis": "bru'])
def test_an_unusable_reply_changes_nothing(structure, reply):
    assert structure(reply)[0] == report()


def test_a_sources_labels_stay(structure):
    given = {"answer": "Malta fever", "diagnosis": "Malta fever", "answer_origin": "source", "treatment": "Rest"}
    case, _ = structure(GOOD, case=report(**given))
    assert {name: getattr(case, name) for name in given} == given


@pytest.mark.parametrize("fields", [{"report": None}, {"answer_origin": "source", "reasoning": "Given."}])
def test_nothing_is_asked_where_nothing_is_missing(structure, fields):
    assert structure(GOOD, case=replace(report(), **fields))[1] == []
