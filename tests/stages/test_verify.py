from dataclasses import replace

from convert.case import Case, Fact, Span
from convert.layout.sentences import find_sentences
from convert.stages.verify import keep_failed_sentences_whole, measure_quality
from convert.verification.cases import case_faults

VIGNETTE = "He has no rash or cough. His pulse is 70/min.\nUrine\nProtein 2+\nGlucose negative"
SOUND = [
    ["He has no rash.", "He has no cough."],
    ["His pulse is 70/min."],
    ["Urine protein: 2+"],
    ["Urine glucose is negative."],
]


def case_with(**changed):
    sentences = find_sentences(VIGNETTE)
    groups = [changed.get(f"s{number}", texts) for number, texts in enumerate(SOUND)]
    spanned = [
        (text, (*one.headings, one.span)) for one, texts in zip(sentences, groups, strict=True) for text in texts
    ]
    facts = tuple(Fact(number, text, spans) for number, (text, spans) in enumerate(spanned))
    return Case(id="c", source="s", source_id="0", vignette=VIGNETTE, sentences=tuple(sentences), facts=facts)


def test_sound_facts_are_left_alone():
    case = case_with()
    assert keep_failed_sentences_whole(case) == case
    measured = measure_quality(case)
    assert (measured.quality.coverage, measured.quality.grounding, measured.flags) == (1.0, 1.0, ())


def test_a_failed_sentence_goes_in_whole_with_its_heading():
    case = keep_failed_sentences_whole(case_with(s0=["He has no rash.", "He has a cough."], s1=[], s2=["Protein: 2+"]))
    texts = ["He has no rash or cough.", "His pulse is 70/min.", "Urine: Protein 2+", "Urine glucose is negative."]
    assert [(fact.id, fact.text) for fact in case.facts] == list(enumerate(texts))
    assert [span.of(VIGNETTE) for span in case.facts[2].spans] == ["Urine", "Protein 2+"]
    assert case.quality.sentences_kept_whole == 3
    assert case_faults(replace(case, sentences=())) == []


def test_quality_shows_what_is_lost_and_what_is_added():
    lossy = measure_quality(case_with(s1=[]))
    assert lossy.quality.coverage < 1.0 == lossy.quality.grounding
    padded = measure_quality(case_with(s1=["His pulse is 70/min and thready."]))
    assert padded.quality.grounding < 1.0 == padded.quality.coverage
    assert padded.flags == ("unverified_fact",)


def test_a_stored_case_is_checked_without_its_sentences():
    case = replace(case_with(s1=["His pulse is 17/min."]), sentences=())
    assert [(fault.kind, fault.statement) for fault in case_faults(case)] == [("changed_number", 2)]


def test_a_fact_without_a_sentence_to_stand_on_is_still_checked():
    case = Case(id="c", source="s", source_id="0", vignette="Why?", question_spans=(Span(0, 4),))
    assert [fault.kind for fault in case_faults(replace(case, facts=(Fact(0, "He has gout.", (Span(0, 3),)),)))] == [
        "invented_fact"
    ]
