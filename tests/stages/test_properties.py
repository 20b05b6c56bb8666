"""Whatever words a case is made of, every stage takes it, and keeps what it promises."""

import time
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from convert.case import Case, Rejected, ReportContext
from convert.diagnoses.naming import names_diagnosis
from convert.labelling.facts import label_facts
from convert.pipeline.plan import plan_stages
from convert.settings import CaseSettings

DIAGNOSIS = "Pulmonary sarcoidosis"
INTRODUCTION = "A 44-year-old woman presented with a dry cough for the past 3 weeks."
SENTENCES = (
    "It was worse at night, and during this time she also lost 4 kg.",
    "Her sisters said that they had similar rashes on both shins.",
    "She denied fever, chills or night sweats but could not sleep.",
    "Two years ago, she underwent a cholecystectomy for gallstones.",
    "Examination of the left leg showed a tender 2-cm nodule; the overlying skin was red.",
    "The lesion was warm. There was no discharge.",
    "A CT of the chest was performed.",
    "It revealed bilateral hilar nodes (Figure 2), suggestive of lymphoma.",
    "The results were normal.",
    "\nSerum:\nCalcium: 11.9 mg/dL\nACE (before treatment) | 96 U/L\n",
    "Biopsy showed granulomas without necrosis, which confirmed pulmonary sarcoidosis (PS).",
    "Tuberculosis could not be ruled out at that time.",
    "She was diagnosed with pulmonary sarcoidosis and was started on prednisolone 40 mg.",
    "Despite these measures, 6 weeks later her calcium was 10.1 mg/dL.",
    "At follow-up after one year, she remained well.",
)
MARKS = (",", ".", ":", ";", "(", ")", '"', "\n", "and", "no", "it", "this", "the", "İ", "ß", "²", "’s", "-")


@st.composite
def damaged_sentences(draw):
    """A sentence with up to two runs of its words dropped, or replaced by a stray word or mark."""
    words = draw(st.sampled_from(SENTENCES)).split(" ")
    for _ in range(draw(st.integers(0, 2))):
        start = draw(st.integers(0, len(words)))
        words[start : start + draw(st.integers(0, 4))] = draw(st.lists(st.sampled_from(MARKS), max_size=1))
    return " ".join(words)


STORIES = st.lists(damaged_sentences(), min_size=1, max_size=8).map(lambda rest: " ".join([INTRODUCTION, *rest]))


@pytest.fixture(scope="module")
def converted():
    stages = plan_stages(CaseSettings(), ("interactive", "structured"))

    def convert(vignette, **fields):
        # Not `run_stages`, which would turn an exception into a rejected row.
        case = Case(id="1", source="test", source_id="1", vignette=vignette, **fields)
        for stage in stages:
            case = case if isinstance(case, Rejected) else stage(case)
        return case

    return convert


@given(STORIES, st.sampled_from([None, ReportContext(), ReportContext(is_summary=True)]))
def test_facts_are_numbered_and_point_into_the_text(converted, story, report):
    case = converted(story, report=report)
    if isinstance(case, Rejected):
        assert not case.broken
        return
    assert [fact.id for fact in case.facts] == list(range(len(case.facts)))
    for fact in case.facts:
        assert fact.spans and all(0 <= span.start < span.end <= len(case.vignette) for span in fact.spans)
    assert case.initial_presentation


@settings(max_examples=50)
@given(STORIES)
def test_labelling_changes_only_labels_and_is_repeatable(converted, story):
    case = converted(story)
    if isinstance(case, Case):
        bare = tuple(replace(fact, section="other", assertion="present", subject="patient") for fact in case.facts)
        labelled = label_facts(replace(case, facts=bare))
        unlabelled = (replace(one, section="other", assertion="present", subject="patient") for one in labelled.facts)
        assert tuple(unlabelled) == bare
        assert label_facts(labelled) == labelled


@given(STORIES, st.booleans())
def test_nothing_that_a_doctor_can_be_told_names_a_reports_diagnosis(converted, story, is_summary):
    case = converted(story, report=ReportContext(is_summary=is_summary), answer=DIAGNOSIS, diagnosis=DIAGNOSIS)
    if isinstance(case, Case):
        told = [case.initial_presentation, *(fact.text for fact in case.known_facts)]
        assert [text for text in told if names_diagnosis(text, DIAGNOSIS)] == []


def test_a_row_may_have_empty_brackets(converted):
    case = converted(f"{INTRODUCTION}\nSerum:\nCalcium (): 11.9 mg/dL\nUrea: 20 mg/dL", report=ReportContext())
    assert any("11.9" in fact.text for fact in case.known_facts)


def test_a_list_may_end_at_its_conjunction(converted):
    case = converted(f"{INTRODUCTION} A scan was but done, which showed a cyst.", report=ReportContext())
    assert any("cyst" in fact.text for fact in case.facts)


@pytest.mark.parametrize("unit", ["A", "1/"])
def test_one_enormous_word_takes_no_more_than_seconds(converted, unit):
    start = time.process_time()
    converted(f"{INTRODUCTION} She has {unit * (90_000 // len(unit))} fever.", report=ReportContext())
    assert time.process_time() - start < 10
