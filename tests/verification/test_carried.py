from convert.case import Case, Fact, Sentence, Span
from convert.verification.cases import fact_faults
from convert.verification.faults import find_faults


def faults(vignette, text, carried, **context):
    """Of one fact that states the vignette's last sentence and quotes `carried` from an earlier one."""
    sentence = Sentence(Span(vignette.rindex(". ") + 2, len(vignette)))
    start = vignette.index(carried)
    fact = Fact(0, text, (Span(start, start + len(carried)), sentence.span), **context)
    case = Case(id="c", source="s", source_id="0", vignette=vignette)
    return [fault.kind for fault in fact_faults(case, sentence, [fact], [])]


def test_words_quoted_from_an_earlier_sentence_are_no_invention():
    vignette = "Two days later, he is drowsy. His pulse is 50/min."
    assert faults(vignette, "Two days later, his pulse is 50/min.", "Two days later", time="Two days later") == []


def test_a_quote_that_was_changed_is_caught():
    vignette = "Two days later, he is drowsy. His pulse is 50/min."
    assert faults(vignette, "Nine days later, his pulse is 50/min.", "Two days later") != []


def test_a_time_does_not_reach_past_the_next_one():
    vignette = "Two days later, he is drowsy. A week later, he is well. His pulse is 70/min."
    found = faults(vignette, "Two days later, his pulse is 70/min.", "Two days later", time="Two days later")
    assert found == ["wrong_context"]


def test_a_past_event_does_not_date_the_examination():
    vignette = "Five years ago he had a stroke. His pulse is 70/min."
    found = faults(vignette, "Five years ago, his pulse is 70/min.", "Five years ago", time="Five years ago")
    assert found == ["wrong_context"]


def test_a_test_does_not_own_the_history():
    vignette = "An x-ray shows a nodule. He smokes daily."
    assert faults(vignette, "On x-ray, he smokes daily.", "x-ray", test="x-ray") == ["wrong_context"]


def test_a_word_of_a_fixed_phrase_may_be_repeated_for_the_next_item():
    source = "He has difficulty swallowing and speaking."
    assert find_faults(source, ["He has difficulty swallowing.", "He has difficulty speaking."]) == []


def test_a_sentence_may_be_stored_after_its_headings_as_they_are_written():
    vignette = "Reason for Visit/Chief Concern: a swollen left knee"
    sentence = Sentence(Span(32, len(vignette)), (Span(0, 31),), section_heading=Span(0, 31))
    case = Case(id="one", split="test", source="ward", source_id="one", vignette=vignette, sentences=(sentence,))

    def kinds(text):
        return [fault.kind for fault in fact_faults(case, sentence, [Fact(0, text, sentence.spans)], [])]

    assert kinds(f"{vignette}.") == []
    assert kinds(f"{vignette.replace('left', 'right')}.") != []
