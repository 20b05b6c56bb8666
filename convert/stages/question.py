"""Separates a case's question from its record."""

from dataclasses import replace

from convert.case import OPEN_DIAGNOSIS_QUESTION, Case
from convert.layout.sentences import find_sentences
from convert.questions.finding import find_question, question_type


def separate_question(case: Case) -> Case:
    if case.question or case.report:
        # A question mark in a case report is the author's own, so no question is looked for there.
        question, spans = case.question or OPEN_DIAGNOSIS_QUESTION, case.question_spans
        sentences = case.sentences or tuple(find_sentences(case.vignette))
    else:
        found = find_question(case.vignette, has_options=bool(case.options))
        question, spans, sentences = found.text, found.spans, found.record
    kind = case.question_type
    if kind == "other":
        kind = question_type(question, [option.text for option in case.options])
    return replace(case, question=question, question_spans=spans, sentences=sentences, question_type=kind)
