"""Holds the facts of a case against its text."""

from collections.abc import Sequence
from dataclasses import replace

from convert.case import Case, Sentence
from convert.layout.sentences import find_sentences
from convert.questions.finding import find_question
from convert.verification.faults import Fault, find_faults
from convert.verification.record import RecordCheck
from convert.verification.shares import record_text

_CONTEXT_CHARACTERS = 1200


def sentence_faults(case: Case, sentence: Sentence, texts: Sequence[str]) -> list[Fault]:
    """How these facts fail to say all that one sentence of the case says, and only that."""
    if sentence.headings and list(texts) == [whole_text(case, sentence)]:
        return []
    start = sentence.span.start
    context = case.vignette[max(0, start - _CONTEXT_CHARACTERS) : start]
    headings = "\n".join(heading.of(case.vignette) for heading in sentence.headings)
    return find_faults(sentence.span.of(case.vignette), texts, context=context, headings=headings)


def whole_text(case: Case, sentence: Sentence) -> str:
    titles = [heading.of(case.vignette).rstrip(":. ") for heading in sentence.headings]
    return ": ".join([*titles, sentence.span.of(case.vignette)]).replace("\n", " ")


def case_faults(case: Case) -> list[Fault]:
    """What a finished case's facts get wrong or leave out, whoever made them.

    Facts that pass the exact checks of their sentence are sound. The others are read as paraphrases of the record.
    """
    if not any(fact.spans for fact in case.facts):
        return RecordCheck(case.vignette, case.question_spans).faults(case.facts)
    if not case.sentences:
        case = replace(case, sentences=_stored_sentences(case))
    groups = zip(case.sentences, case.facts_by_sentence(), strict=True)
    passed = [(one, own) for one, own in groups if not sentence_faults(case, one, [fact.text for fact in own])]
    if passed and len(passed) == len(case.sentences):
        return []
    sound = {fact for _, own in passed for fact in own}
    covered = [span for sentence, _ in passed for span in sentence.spans]
    faults = RecordCheck(case.vignette, (*case.question_spans, *set(covered))).faults(case.facts)
    return [fault for fault in faults if fault.statement is None or case.facts[fault.statement] not in sound]


def _stored_sentences(case: Case) -> tuple[Sentence, ...]:
    """No row stores its sentences, so they are found again in the way that the conversion found them."""
    question = find_question(case.vignette, has_options=bool(case.options)) if case.question_spans else None
    if question and question.spans == case.question_spans:
        return question.record
    return tuple(find_sentences(record_text(case.vignette, case.question_spans)))
