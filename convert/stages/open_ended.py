"""Turn a multiple-choice diagnosis question into an open one."""

import re
from dataclasses import replace

from convert.case import Case, Rejected
from convert.questions.open_ended import open_question

_ASKS_FOR_THE_ODD_ONE = re.compile(
    r"\b(?:except|least (?:likely|probable)|unlikely|(?:be|is) (?:ruled out|excluded)"
    r"|not (?:an?|the|be|likely|true))\b",
    re.IGNORECASE,
)
_ANSWER_CITES_OPTIONS = re.compile(
    r"\b(?:all|none|any|both|either|neither) (?:of )?(?:the )?(?:above|these|following|options)\b"
    r"|^(?:all|none|both|neither|(?:both |only )?(?:[a-j1-9]\W{1,3}(?:and |or )?)*[a-j1-9])\W?$",
    re.IGNORECASE,
)


def make_open_ended(case: Case) -> Case | Rejected:
    if case.question_type != "diagnosis":
        return case.rejected("open_ended", "not_diagnosis", "--open-ended keeps only questions that ask the diagnosis.")
    if not case.options:
        return case
    if cause := why_options_are_needed(case):
        return case.rejected("open_ended", "needs_options", cause)
    question = open_question(case.question)
    if question is None:
        return case.rejected("open_ended", "needs_options", "without its options, the question asks for no diagnosis.")
    return replace(case, question=question, options=(), answer_key=None)


def why_options_are_needed(case: Case) -> str | None:
    if not case.options:
        return None
    if _ASKS_FOR_THE_ODD_ONE.search(case.question):
        return "the question asks which option does not fit."
    if case.answer and _ANSWER_CITES_OPTIONS.search(case.answer):
        return f'the answer "{case.answer}" means nothing on its own.'
    return None
