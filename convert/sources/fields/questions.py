"""Reads one row's stem, options and answer from the columns that hold them."""

import re

from convert.case import MAX_VIGNETTE_CHARACTERS
from convert.sources.fields.answers import GivenAnswer
from convert.sources.fields.chats import chat_answer
from convert.sources.fields.layout import ColumnLayout
from convert.sources.fields.options import cut_options, marked_correct, read_options, without_options
from convert.sources.fields.records import case_text
from convert.sources.files.rows import InputRow, RowError, cell_text
from convert.sources.ids import letters_and_digits

_ANSWER_LINE = re.compile(r"\n[ \t]*(?:correct )?answer[ \t]*:([^\n]*)\Z", re.IGNORECASE)


def _prose(field: str, row: InputRow, layout: ColumnLayout) -> str:
    return case_text({column: row.values.get(column) for column in layout.columns(field)})


def _one_answer(field: str, row: InputRow, layout: ColumnLayout) -> str:
    value = layout.value(field, row.values)
    # Without a column of its own, the answer may be the last turn of the chat that holds the case.
    if field == "answer" and (
        reply := chat_answer(value if cell_text(value) else layout.value("vignette", row.values))
    ):
        return reply
    parts = value if isinstance(value, list) else [value]
    if any(isinstance(part, dict | list) for part in parts):
        raise RowError("not_text", f"{layout.columns(field)[0]!r} is {str(value)[:60]}, not text. Correct the row.")
    return " and ".join(map(cell_text, parts))


def read_question(row: InputRow, layout: ColumnLayout) -> tuple[str, GivenAnswer]:
    """The stem with its question but without options, and what the row says of the answer."""
    stem, question = _prose("vignette", row, layout), _prose("question", row, layout)
    if len(stem) + len(question) > MAX_VIGNETTE_CHARACTERS:
        size = f"{len(stem) + len(question):,} characters; the limit is {MAX_VIGNETTE_CHARACTERS:,}"
        raise RowError("too_long", f"the vignette has {size}. Put one case in each row.")
    if not stem:
        first, *others = layout.columns("vignette")
        also = f", and so {'is' if len(others) == 1 else 'are'} {', '.join(map(repr, others))}" if others else ""
        raise RowError("no_vignette", f"{first!r} is empty or missing{also}. Fill it in.")
    if question and letters_and_digits(question) not in letters_and_digits(stem):
        stem = f"{stem}\n{question}"
    answer = _one_answer("answer", row, layout) or marked_correct(layout.value("options", row.values))
    if answer_line := _ANSWER_LINE.search(stem, max(0, len(stem) - 300)):
        stem, answer = stem[: answer_line.start()].rstrip(), answer or answer_line[1].strip()
    options = read_options([row.values.get(column) for column in layout.columns("options")])
    if options:
        stem = without_options(stem, options)
    else:
        stem, options = cut_options(stem)
    return stem, GivenAnswer(options, _one_answer("answer_key", row, layout), answer)


def question_apart(stem: str, question: str, has_options: bool) -> tuple[str, str]:
    """A column's question stays in the vignette, like any other, unless it would be taken for a finding there."""
    record = stem.removesuffix(f"\n{question}")
    if question and record != stem:
        # It loads the layout rules, which listing the sources or reporting a wrong path should not wait for.
        from convert.questions.finding import find_question

        spans = find_question(stem, has_options=has_options).spans
        # What follows the question in its own column, such as "Give it in metric units.", is no finding either.
        end = max((span.end for span in spans), default=0)
        if end <= len(record) or letters_and_digits(stem[end:]):
            return record, question
    return stem, ""


def has_typed_options(stem: str) -> bool:
    """Whether the question stage will find options in it, which it can do once the stem's layout has been read."""
    from convert.layout.plain import plain_form
    from convert.questions.typed import cut_answer, cut_explanation, cut_options

    return bool(cut_options(cut_explanation(cut_answer(plain_form(stem)).before).before)[1])
