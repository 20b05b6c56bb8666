"""Joins the paragraphs that tell a case into its vignette, and flags the case if a value went missing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from convert.case import Case, MetadataItem, Span
from convert.layout.cleaning import clean_text
from convert.layout.prose import prose_sentences
from convert.reports.role_cues import cues_in
from convert.sources.articles.document import GAP, LOSS, TABLE_MARK, Paragraph, heading_role
from convert.sources.articles.narrative import PAST, is_about_others
from convert.sources.articles.numbers import lost_numbers
from convert.sources.articles.patients import introduces_patient, is_patient_label, refers_to_patient
from convert.sources.articles.pointers import (
    own_words,
    without_bracketed_pointers,
    without_citations,
    without_pointers,
)
from convert.text.lexicon import cue_pattern

_FRAGMENT_WORDS = 5
_ITEM = re.compile(r" *- ")


def with_narrative(case: Case, paragraphs: Sequence[Paragraph], tables: Sequence[Sequence[str]] = ()) -> Case:
    """The narrative's own sentences, with each table of results after the sentence that cites it."""
    draft = _Draft(tables)
    for paragraph in paragraphs:
        for line in _with_heading(paragraph).split("\n"):
            draft.add(line)
    text = "\n".join(draft.lines)
    case = replace(case, vignette=re.sub(f"{GAP}+", "[…]", text))
    if draft.lost:
        case = replace(case, metadata=(*case.metadata, MetadataItem("lost_numbers", ", ".join(draft.lost))))
    return case.flagged("incomplete_text") if draft.lost or draft.has_loss or GAP in text else case


class _Draft:
    def __init__(self, tables: Sequence[Sequence[str]]) -> None:
        self._unplaced = dict(enumerate(tables))
        self.lines: list[str] = []
        self.lost: list[str] = []
        self.has_loss = False

    def add(self, line: str) -> None:
        item = _ITEM.match(line)
        bullet, line = (item[0], line[item.end() :]) if item else ("", line)
        self.has_loss |= LOSS in line
        told: list[str] = []
        accounted_for: list[str] = []
        for sentence, cited in _sentences(line.replace(LOSS, "")):
            is_aside = _is_aside(sentence)
            kept = "" if is_aside else without_pointers(sentence)
            accounted_for.append(sentence if is_aside else kept)
            told += [kept] if re.search(r"\w", kept) else []
            if rows := self._rows(cited):
                self.lines += [bullet + " ".join(told), *rows] if told else rows
                told = []
        self.lines += [bullet + " ".join(told)] if told else []
        self.lost += lost_numbers(own_words(clean_text(TABLE_MARK.sub("", line))), accounted_for)

    def _rows(self, cited: list[int]) -> list[str]:
        rows = [row for position in cited for row in self._unplaced.pop(position, ())]
        self.has_loss |= any(LOSS in row for row in rows)
        return [row.replace(LOSS, "") for row in rows if row != LOSS]


def _sentences(line: str) -> Iterator[tuple[str, list[int]]]:
    """Each sentence without its citations, and the tables that it cites."""
    # The marks have to outlast the brackets around their pointers.
    text = re.sub(rf"((?:{TABLE_MARK.pattern})+)([^()\[\]]{{0,40}}[)\]])", r"\3\1", line)
    text = without_bracketed_pointers(clean_text(without_citations(text))).replace("et al..", "et al.")
    for span in prose_sentences(text, Span(0, len(text))):
        marked = span.of(text)
        yield TABLE_MARK.sub("", marked).strip(), [int(position) for position in TABLE_MARK.findall(marked)]


def _is_aside(sentence: str) -> bool:
    """Whether a sentence is about the literature, the publication or a laboratory's method, and not the patient."""
    if is_about_others(sentence):
        return not refers_to_patient(sentence) and not introduces_patient(sentence)
    if not cue_pattern("sources/articles/subjects", "publishing", "protocol").search(sentence.lower()):
        return False
    return cues_in(sentence).isdisjoint({"result", "operation", "treatment", "complaint"})


def _with_heading(paragraph: Paragraph) -> str:
    """Headings are left out, unless the text needs its heading: "Family history: None."."""
    heading, text = paragraph.headings[-1] if paragraph.headings else "", paragraph.text
    if _ITEM.match(text) and heading_role(heading) != "case" and heading and not is_patient_label(heading):
        return f"{heading}:\n{text}"
    is_fragment = len(text.split()) <= _FRAGMENT_WORDS and text[:1].isalpha() and not PAST.search(text)
    is_needed = (is_fragment and heading_role(heading) == "course") or heading.lower() == "final diagnosis"
    return f"{heading.capitalize()}: {text}" if is_needed and not is_patient_label(heading) else text
