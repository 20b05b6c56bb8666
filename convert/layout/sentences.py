"""Cuts a text into sentences, list items and table rows, each with the headings that govern it."""

import re
from dataclasses import replace

from convert.case import Sentence, Span
from convert.grammar.word_classes import word_classes
from convert.layout.headings import inline_headings, is_kind, leaves_part, part_named
from convert.layout.html import PICTURE
from convert.layout.lead_ins import denies, is_about_person, is_lead_in
from convert.layout.letters import without_greetings
from convert.layout.lines import Line, has_subject, is_clause, read_lines, words_in
from convert.layout.notes import findings_in
from convert.layout.outline import Outline
from convert.layout.prose import prose_sentences
from convert.layout.table_headings import TableHeadings, is_column_headings, is_table_heading, names_columns, title_in
from convert.layout.tables import SENTENCE_END, cells, is_measurement, is_row, is_stray_row
from convert.text.demographics import find_demographics, has_patient
from convert.text.lexicon import cues
from convert.text.words import DISEASE_ENDINGS

_INLINE_LEAD_IN = re.compile(r"[^:]{2,80}:(?= \S)")
_LABEL = re.compile(r"[A-Z][\w/&-]*(?: [\w/&()-]+){0,3}:(?= \S)")
_NUMBERING = re.compile(r"(?:Q|Question|Case|Vignette) ?#?\d{1,4}(?:[.:)] |[.:)]?$)", re.IGNORECASE)
_TITLE_LABEL = re.compile(r"(?:(?:Case )?Title|Topic): |(?:Case|Vignette) ?#?\d{1,4}(?:[.:)]| [-–—]) ", re.IGNORECASE)
_STATION = re.compile(r"(?:[\w,&]+ ){0,3}(?:STATION|OSCE|[Ss]tation(?= \d| \())\b[^.?]{0,60}")
_LONGEST_TITLE = 12
_EDGES = " ,;"


def find_sentences(text: str) -> list[Sentence]:
    """Every word but a letter's greetings is in a sentence or a heading. The text is as `plain_form` gives it."""
    return _Reader(text).read()


def sentences_of(text: str) -> list[str]:
    return [sentence.span.of(text) for sentence in find_sentences(text)]


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = [line for line in without_greetings(read_lines(text)) if line.content != PICTURE]
        self._outline = Outline(text)
        self._table = TableHeadings(text)
        self._sentences: list[Sentence] = []

    def read(self) -> list[Sentence]:
        for number, line in enumerate(self._lines):
            following = self._lines[number + 1] if number + 1 < len(self._lines) else None
            self._outline.reach(line)
            if line.follows_blank:
                self._table.end_block()
            if not (following and self._opens_heading(line, following, number)):
                self._read_content(line, following)
        # A heading that governs nothing may be a finding.
        unused = [*self._outline.unused(), *self._table.unused()]
        return sorted([*self._sentences, *unused], key=lambda sentence: sentence.span)

    def _opens_heading(self, line: Line, following: Line, number: int) -> bool:
        content = line.content
        if number == 0 and (_NUMBERING.fullmatch(content) or self._is_plain_title(line, following)):
            return True
        if len(content) > 200 or "?" in content or (line.level and has_subject(content) and content.endswith(".")):
            return False
        if part := self._part_headed(line, following):
            self._outline.open(line, line.span, "section", part)
        elif denies(content) and is_lead_in(content) and (line.level or content.isupper()):
            self._outline.open(line, line.span, "lead_in")
        elif line.level or self._is_set_in_capitals(line, following):
            # The title of a document may give the diagnosis away, and says nothing of any one finding.
            is_title = number == 0 and not is_row(following.content) and not following.depth
            self._outline.open(line, line.span, "title" if is_title else "label")
        elif "|" in content:
            return self._opens_columns(line, following, number)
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

    def _is_plain_title(self, line: Line, following: Line) -> bool:
        """As "Case 2: A limp" and "Gout" are, above the patient's introduction. A bare "Limp" may be the complaint."""
        if _STATION.fullmatch(line.content) and not has_subject(line.content):
            return True
        label = _TITLE_LABEL.match(line.content)
        title = line.content[label.end() if label else 0 :]
        words = words_in(title)
        if line.level or line.depth or len(words) > _LONGEST_TITLE or ":" in title:
            return False
        if is_clause(title) or denies(title) or has_patient(title):
            return False
        if label:
            return has_patient(self._text[line.span.end :].lstrip())
        is_disease = any("diseases" in word_classes(word).groups or word.endswith(DISEASE_ENDINGS) for word in words)
        is_heading = not title.endswith(".") and not part_named(title)
        return is_disease and is_heading and find_demographics(following.content).age is not None

    def _part_headed(self, line: Line, following: Line) -> str | None:
        """ "Allergies" may be an item of a list, and "PE" an embolism."""
        content = line.content
        is_set_off = line.level or (line.follows_blank and not line.depth and not self._outline.awaits_content)
        if content.endswith(":") or (is_set_off and len(content) > 1):
            part = part_named(content.rstrip(":") + ":")
        else:
            is_item = (line.depth and following.depth <= line.depth) or (self._outline.lead_in and content.islower())
            part = None if is_item else part_named(content)
        # "Laboratory test" under "Studies show:" heads a column.
        return None if self._table.has_title and is_kind(part, "measured") else part

    def _heads_rows(self, line: str, following: str) -> bool:
        return is_table_heading(line, following) or (not self._table.has_rows and names_columns(line, following))

    def _opens_columns(self, line: Line, following: Line, number: int) -> bool:
        is_first = number == 0 or line.follows_blank or "|" not in self._lines[number - 1].content
        name, *others = cells(line.content)
        if (is_first or line.is_ruled) and is_column_headings(line, following):
            self._table.open(line.span)
        elif name and others and not any(others) and "|" in following.content and is_table_heading(name):
            start = line.span.start + line.content.index(name)
            self._table.open_band(Span(start, start + len(name)))
        else:
            return False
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
        if not is_marked or following.level or "|" in following.content or words.endswith("."):
            return False
        if not following.depth and (part_named(following.content) or has_subject(following.content)):
            return False
        if denies(words):
            # "Tests without contrast show:" has rows under it.
            is_table = is_row(following.content) or is_table_heading(following.content)
            is_plain = is_lead_in(words) and (is_about_person(words) or not is_clause(words) or not is_table)
            return is_plain or (words.endswith(":") and "?" not in words and not is_table)
        if not is_lead_in(words) or has_subject(following.content):
            return False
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
            # "No rash" governs "on the arms", and "Cardiac" under "He denies:" is nothing to deny.
            is_continued = following.content.partition(" ")[0] in cues("text/words", "prepositions")
            is_finding = denies(content) or (self._outline.lead_in and not word_classes(content.lower()).adjective)
            return content.endswith(":") or is_continued or not (is_row(content) or is_finding)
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
        if not headings and len(self._lines) > 1 and self._is_row(line, following):
            self._add(line.span, self._table.above_row(line.span), is_row=True)
            return
        self._read_prose(Span(line.span.start, starts[0]), line, None if headings else following)
        for heading, end in zip(headings, starts[1:], strict=True):
            part = part_named(heading.of(self._text))
            # In "PMH: -gout", the dash is a bullet. In "ROS: -fever", it denies.
            dash = (
                re.match(r" ?[-–] ?(?=[A-Za-z])", self._text[heading.end : end])
                if not is_kind(part, "signed")
                else None
            )
            rest = Span(heading.end + (dash.end() if dash else 0), end)
            is_last = end == line.span.end
            if not rest.of(self._text).strip(_EDGES) and is_last and following is None:
                # With nothing after it, "Diagnosis:" is a question.
                self._add(heading)
                continue
            self._table.end_table()
            self._outline.open(line, heading, "section", part)
            is_one_off = heading.start > line.span.start or heading.of(self._text)[-1].isalpha()
            self._read_prose(rest, line, following if is_last else None, is_one_off=is_one_off)

    def _is_rows_label(self, line: Line) -> bool:
        """In a table, "Results: 40 mg/dL" is a row."""
        return self._table.has_rows and is_row(line.content) and line.content.partition(": ")[2][:1].isdigit()

    def _is_row(self, line: Line, following: Line | None) -> bool:
        if "|" in line.content:
            return is_row(line.content)
        is_personal = line.content.partition(":")[0].lower() in cues("layout/parts", "personal details")
        if self._outline.lead_in or not self._takes_rows or is_personal:
            return False
        in_table = self._table.is_open
        if is_row(line.content):
            # "Chest CT: a mass, with no effusion" is a note, which is split as prose is.
            is_expected = self._table.has_headings or (in_table and ": " in line.content)
            return (is_expected and self._outline.part != "physical examination") or is_measurement(line.content)
        is_between = self._table.has_headings or (in_table and following is not None and is_row(following.content))
        return is_between and (not line.depth or self._table.has_rows) and is_stray_row(line.content)

    def _read_prose(self, span: Span, line: Line, following: Line | None, *, is_one_off: bool = False) -> None:
        """A heading in mid-line or with no colon `is_one_off`: the next sentence may be about something else."""
        spans = list(prose_sentences(self._text, self._trimmed(span)))
        if not spans:
            return
        last = spans[-1].of(self._text)
        lead_in = spans.pop() if following and self._leads_list(last, line, following) else None
        title = None
        if following and not lead_in and (found := title_in(self._text, spans[-1], following.content)):
            rest, title = found
            spans[-1:] = [rest] if rest else []
        own = self._table.above_prose()
        label: tuple[Span, ...] = ()
        for number, one in enumerate(spans):
            # In "Abdomen: Soft. No masses.", the label goes on to the next label or whole sentence.
            if label and (has_subject(content := one.of(self._text)) or ":" in content or is_row(content.rstrip("."))):
                label = ()
            if self._outline.part and leaves_part(self._outline.part, one.of(self._text)):
                self._outline.close_section()
            self._add_prose(one, (*own, *label), line, is_item=number == 0)
            label = label or self._label_of(one)
            if is_one_off and number == 0:
                self._outline.close_section()
        if lead_in:
            self._outline.open(line, lead_in, "lead_in")
        if title:
            self._table.open_title(title, is_quoted=bool(spans) and spans[-1].overlaps(title))

    def _label_of(self, sentence: Span) -> tuple[Span, ...]:
        """The label that starts a line of a note."""
        starts_line = self._text[max(0, sentence.start - 2) : sentence.start].endswith(("\n", "- "))
        label = _LABEL.match(self._text, sentence.start, sentence.end) if starts_line else None
        if label is None or is_clause(label[0]) or is_lead_in(label[0]) or self._text[label.end() + 1].isdigit():
            return ()
        return (Span(*label.span()),)

    def _add_prose(self, span: Span, own: tuple[Span, ...], line: Line, *, is_item: bool) -> None:
        content = span.of(self._text)
        lead = _INLINE_LEAD_IN.match(content) if ":" in content else None
        if lead and denies(lead[0]) and is_lead_in(lead[0]) and not has_subject(content[lead.end() :]):
            lead_in: Span | None = Span(span.start, span.start + lead.end())
            span = Span(span.start + lead.end() + 1, span.end)
        else:
            lead_in = self._lead_in_of(content, line, is_item=is_item)
        is_denied = lead_in is not None and denies(lead_in.of(self._text))
        # Under "He denies:", the label of "Chest: pain, wheeze" is nothing to deny.
        label = _LABEL.match(self._text, span.start, span.end) if is_denied else None
        if label and not is_row(span.of(self._text), needs_value=True):
            own, span = (*own, Span(*label.span())), Span(label.end() + 1, span.end)
        for finding in findings_in(self._text, span, self._outline.part, is_denied=is_denied):
            self._add(finding, (*own, lead_in) if lead_in else own, lead_in=lead_in)

    def _lead_in_of(self, sentence: str, line: Line, *, is_item: bool) -> Span | None:
        """The lead-in that is in force, unless the sentence is whole without it."""
        lead_in = self._outline.lead_in
        if lead_in is None:
            return None
        if not denies(lead_in.of(self._text)):
            return lead_in if is_item and not has_subject(sentence) else None
        # In a list of denials, a word that may be a verb is a noun: "Nose bleeds".
        is_noun = line.depth and sentence.lower().partition(" ")[0] not in ("he", "she", "the")
        return lead_in if is_noun or not has_subject(sentence) else None

    def _add(
        self, span: Span, own: tuple[Span, ...] = (), *, is_row: bool = False, lead_in: Span | None = None
    ) -> None:
        if not span.of(self._text).strip(".!"):
            return
        sentence = self._outline.place(span, lead_in)
        if own or is_row:
            sentence = replace(sentence, headings=tuple(sorted({*sentence.headings, *own})), is_row=is_row)
        self._sentences.append(sentence)

    def _trimmed(self, span: Span) -> Span:
        content = span.of(self._text)
        numbering = _NUMBERING.match(content) if span.start == 0 else None
        start = span.end - len(content[numbering.end() if numbering else 0 :].lstrip(_EDGES))
        return Span(start, max(start, span.start + len(content.rstrip(_EDGES))))
