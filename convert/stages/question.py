"""Separates a case's question, and any options and answer that were typed with it, from its record."""

from dataclasses import replace

from convert.case import OPEN_DIAGNOSIS_QUESTION, Case, Option, Rejected
from convert.layout.sentences import find_sentences
from convert.questions.finding import find_question, question_type
from convert.questions.typed import (
    TypedAnswer,
    cut_answer,
    cut_explanation,
    cut_options,
    cut_reply,
    option_named,
    unmarked,
)
from convert.questions.verdict import stated_diagnosis


def take_typed_answer(case: Case) -> Case | Rejected:
    """The case keeps its id, which its reader made from the text as it was typed."""
    if case.report or case.facts:
        return case
    typed = cut_answer(case.vignette)
    typed = cut_explanation(case.vignette) if typed.before == case.vignette else typed
    vignette, options = (typed.before, case.options) if case.options else cut_options(typed.before)
    if not options and vignette == case.vignette and (card := cut_reply(vignette)).answer:
        is_same = not case.answer or card.answer.lower() == case.answer.lower().rstrip(".")
        typed, vignette = (card, card.before) if is_same else (typed, vignette)
    if options and (last := cut_answer(options[-1].text)).before != options[-1].text:
        typed, options = last, (*options[:-1], Option(options[-1].key, last.before))
    options, marked = unmarked(options)
    if (vignette, options) == (case.vignette, case.options):
        return case
    cut = replace(case, vignette=vignette, options=options, reasoning=case.reasoning or typed.explanation or None)
    return _keyed(cut, typed, marked) if options else _answered(cut, case.answer or typed.answer)


def _answered(case: Case, answer: str | None) -> Case:
    return replace(case, answer=answer, answer_origin=case.answer_origin or "source") if answer else case


def _keyed(case: Case, typed: TypedAnswer, marked: Option | None) -> Case | Rejected:
    """The answer may be given in a column, on a line and by a mark, which have to agree."""
    given = [answer for answer in (case.answer_key or case.answer, typed.answer, marked and marked.key) if answer]
    named = {answer: option_named(answer, case.options) for answer in given}
    if case.answer_key:
        named[case.answer_key] = next((option for option in case.options if option.key == case.answer_key), None)
    if unknown := [answer for answer, option in named.items() if option is None]:
        keys = ", ".join(option.key for option in case.options)
        problem = f'answer "{unknown[0][:60]}" is not among the options typed with the question ({keys}).'
        return case.rejected("question", "answer_not_an_option", f"{problem} Correct the row.", broken=True)
    right = sorted({option for option in named.values() if option}, key=lambda option: option.key)
    if len(right) > 1:
        problem = f"both {right[0].key} and {right[1].key} are given as the answer."
        return case.rejected("question", "answer_mismatch", f"{problem} Remove the wrong mark or answer.", broken=True)
    return replace(_answered(case, right[0].text), answer_key=right[0].key) if right else case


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
    case = replace(case, question=question, question_spans=spans, sentences=sentences, question_type=kind)
    return case if case.answer or case.options or case.report else _answered(case, stated_diagnosis(case))
