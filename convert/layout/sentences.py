"""Cuts a text into sentences, list items and table rows, each with the headings that govern it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from convert.case import Sentence, Span
from convert.layout.headings import inline_headings, is_kind, part_named
from convert.layout.lead_ins import denies, is_about_person, is_lead_in
from convert.layout.lines import Line, has_subject, is_clause, read_lines, words_in
from convert.layout.outline import Outline
from convert.layout.prose import prose_sentences
from convert.layout.table_headings import TableHeadings, is_column_headings, is_table_heading, names_columns, title_in
from convert.layout.tables import SENTENCE_END, is_row, is_stray_row
from convert.text.shorthand import has_shorthand

_SIGNED = r"\([-+−–]\) ?[A-Za-z]|[-+−–](?!ve\b)[A-Za-z]{2}"
_BEFORE_SIGN = re.compile(rf"[,;] (?={_SIGNED})")
_BEFORE_DENIAL = re.compile(rf"[,;] (?={_SIGNED}|denies |no |w/o )")
_INLINE_LEAD_IN = re.compile(r"[^:]{2,80}:(?= \S)")
_EDGES = " ,;"


def find_sentences(text: str) -> list[Sentence]:
    """Every word of the text is in a sentence or in a heading. The text is in the form that `plain_form` gives."""
    return _Reader(text).read()


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = read_lines(text)
        self._outline = Outline(text)
        self._table = TableHeadings(text)
        self._sentences: list[Sentence] = []

    def read(self) -> list[Sentence]:
        for number, line in enumerate(self._lines):
            following = self._lines[number + 1] if number + 1 < len(self._lines) else None
            self._outline.reach(line)
            if line.follows_blank:
                self._table.end_block()
            if not (following and self._opens_heading(line, following, is_first=number == 0)):
                self._read_content(line, following)
        # A heading that governs nothing may be a finding.
        unused = [*self._outline.unused(), *self._table.unused()]
        return sorted([*self._sentences, *unused], key=lambda sentence: sentence.span)

    def _opens_heading(self, line: Line, following: Line, *, is_first: bool) -> bool:
        content = line.content
        if len(content) > 200 or "?" in content or (line.level and has_subject(content) and content.endswith(".")):
            return False
        part = part_named(content.rstrip(":") + ":" if line.level else content)
        if part and (len(content) > 2 or line.level) and not self._table.has_title:
            self._outline.open(line, line.span, "section", part)
        elif denies(content) and is_lead_in(content) and (line.level or content.isupper()):
            self._outline.open(line, line.span, "lead_in")
        elif line.level or self._is_set_in_capitals(line, following):
            # The title of a document may give the diagnosis away, and says nothing of any one finding.
            is_title = is_first and not is_row(following.content) and not following.depth
            self._outline.open(line, line.span, "title" if is_title else "label")
        elif "|" in content:
            return self._opens_columns(line, following)
        elif not SENTENCE_END.search(content) and self._leads_list(content, line, following):
            self._outline.open(line, line.span, "lead_in")
        elif self._labels_list(line, following):
            self._outline.open(line, line.span, "label")
        elif self._takes_rows and not self._outline.lead_in and self._heads_rows(content, following.content):
            self._table.open(line.span)
            return True
        else:
            return False
        self._table.end_table()
        return True

    def _heads_rows(self, line: str, following: str) -> bool:
        return is_table_heading(line, following) or (not self._table.has_rows and names_columns(line, following))

    def _opens_columns(self, line: Line, following: Line) -> bool:
        is_open = self._table.has_columns and not line.is_ruled
        if is_open or not is_column_headings(line, following):
            return False
        self._table.open(line.span)
        return True

    def _is_set_in_capitals(self, line: Line, following: Line) -> bool:
        """A heading that is in no list of ours, such as "PROCEDURE". "COPD" is a finding."""
        content = line.content.rstrip(":")
        is_set_off = line.content.endswith(":") or (line.follows_blank and not self._outline.awaits_content)
        is_words = re.fullmatch(r"(?=.*[A-Z]{6})[A-Z /&-]{6,40}", content) and not following.content.isupper()
        return bool(is_words) and is_set_off and not line.depth and not is_clause(content) and not denies(content)

    def _leads_list(self, words: str, line: Line, following: Line) -> bool:
        """Whether the words, which end the line, are finished by each of the lines below."""
        is_marked = words.endswith(":") or following.depth > line.depth
        if not is_marked or following.level or "|" in following.content or has_subject(following.content):
            return False
        if words.endswith(".") or part_named(following.content) or not is_lead_in(words):
            return False
        if denies(words):
            return True
        if is_about_person(words):
            return ": " not in following.content or following.depth > 0
        is_table = is_row(following.content) or is_table_heading(following.content)
        return not is_table and (following.depth > 0 or not self._has_rows_below(following))

    def _has_rows_below(self, line: Line) -> bool:
        rest = self._text[line.span.end : line.span.end + 200].split("\n")[1:3]
        return any(map(is_row, rest))

    def _labels_list(self, line: Line, following: Line) -> bool:
        """As "Chest CT:" does, over its findings."""
        content = line.content
        if content.endswith(".") or len(words_in(content)) > 8 or is_clause(content) or ": " in content:
            return False
        if following.depth > line.depth:
            return content.endswith(":") or not (is_row(content) or denies(content) or self._outline.lead_in)
        is_table = is_row(following.content) or is_table_heading(following.content)
        return content.endswith(":") and not (is_table and self._takes_rows) and not self._table.has_rows

    @property
    def _takes_rows(self) -> bool:
        return self._outline.part is None or is_kind(self._outline.part, "measured")

    def _read_content(self, line: Line, following: Line | None) -> None:
        headings = [] if "|" in line.content else list(inline_headings(self._text, line.span))
        if headings and headings[0].start == line.span.start and self._is_rows_label(line):
            headings = []
        starts = [heading.start for heading in headings] + [line.span.end]
        if not headings and len(self._lines) > 1 and self._is_row(line):
            self._add(line.span, self._table.above_row(line.span), is_row=True)
            return
        self._read_prose(Span(line.span.start, starts[0]), line, None if headings else following)
        for heading, end in zip(headings, starts[1:], strict=True):
            rest = Span(heading.end, end)
            is_last = end == line.span.end
            if not rest.of(self._text).strip(_EDGES) and is_last and following is None:
                # With nothing after it, "Diagnosis:" is a question.
                self._add(heading)
                continue
            self._table.end_table()
            self._outline.open(line, heading, "section", part_named(heading.of(self._text)))
            self._read_prose(rest, line, following if is_last else None, is_one_off=heading.start > line.span.start)

    def _is_rows_label(self, line: Line) -> bool:
        """In a table, "Results: 40 mg/dL" is a row."""
        return self._table.has_rows and is_row(line.content) and line.content.partition(": ")[2][:1].isdigit()

    def _is_row(self, line: Line) -> bool:
        if "|" in line.content:
            return is_row(line.content)
        if self._outline.lead_in or not self._takes_rows:
            return False
        in_table = self._table.is_open
        if is_row(line.content):
            # "Chest CT: a mass, with no effusion" is a note, which is split as prose is.
            return (in_table and self._outline.part != "physical examination") or is_row(line.content, needs_value=True)
        return in_table and not line.depth and is_stray_row(line.content)

    def _read_prose(self, span: Span, line: Line, following: Line | None, *, is_one_off: bool = False) -> None:
        """A heading in mid-line `is_one_off`: the next sentence is as likely to be about something else."""
        spans = [part for whole in prose_sentences(self._text, self._trimmed(span)) for part in self._notes(whole)]
        if not spans:
            return
        last = spans[-1].of(self._text)
        lead_in = spans.pop() if following and self._leads_list(last, line, following) else None
        title = None
        if following and not lead_in and (found := title_in(self._text, spans[-1], following.content)):
            rest, title = found
            spans[-1:] = [rest] if rest else []
        own = self._table.above_prose()
        for number, one in enumerate(spans):
            self._add_prose(one, own, is_item=number == 0)
            if is_one_off:
                self._outline.close_inline()
                is_one_off = False
        if lead_in:
            self._outline.open(line, lead_in, "lead_in")
        if title:
            self._table.open_title(title, is_quoted=bool(spans) and spans[-1].overlaps(title))

    def _notes(self, sentence: Span) -> Iterator[Span]:
        """Cuts "no cough, +fever, -chills", in which no sign reaches past its own finding."""
        content, start = sentence.of(self._text), sentence.start
        if "," in content or ";" in content:
            pattern = (
                _BEFORE_DENIAL if has_shorthand(content) and not is_clause(content.partition(",")[0]) else _BEFORE_SIGN
            )
            for cut in pattern.finditer(content):
                before = content[: cut.start()]
                if before.count("(") == before.count(")") and ":" not in before:
                    yield Span(start, sentence.start + cut.start())
                    start = sentence.start + cut.end()
        if start < sentence.end:
            yield Span(start, sentence.end)

    def _add_prose(self, span: Span, own: tuple[Span, ...], *, is_item: bool) -> None:
        content = span.of(self._text)
        lead = _INLINE_LEAD_IN.match(content) if ":" in content else None
        if lead and denies(lead[0]) and is_lead_in(lead[0]) and not has_subject(content[lead.end() :]):
            lead_in = Span(span.start, span.start + lead.end())
            self._add(Span(lead_in.end + 1, span.end), (*own, lead_in), lead_in=lead_in)
        else:
            is_item = not has_subject(content) and (is_item or denies(self._lead_in_words))
            self._add(span, own, lead_in=self._outline.lead_in if is_item else None)

    @property
    def _lead_in_words(self) -> str:
        return self._outline.lead_in.of(self._text) if self._outline.lead_in else ""

    def _add(
        self, span: Span, own: tuple[Span, ...] = (), *, is_row: bool = False, lead_in: Span | None = None
    ) -> None:
        sentence = self._outline.place(span, lead_in)
        self._sentences.append(replace(sentence, headings=tuple(sorted({*sentence.headings, *own})), is_row=is_row))

    def _trimmed(self, span: Span) -> Span:
        content = span.of(self._text)
        start = span.end - len(content.lstrip(_EDGES))
        return Span(start, max(start, span.start + len(content.rstrip(_EDGES))))
