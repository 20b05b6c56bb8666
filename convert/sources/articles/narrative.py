"""Finds the paragraphs that tell the case, and joins them into a vignette."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from convert.case import Span
from convert.layout.cleaning import clean_text
from convert.reports.role_cues import cues_in
from convert.sources.articles.document import CITATION, TABLE_MARK, Paragraph, heading_role, heading_roles
from convert.sources.articles.patients import introduces_patient, is_patient_label, refers_to_patient
from convert.sources.articles.pointers import without_bracketed_pointers, without_citations, without_pointers
from convert.text.lexicon import cue_pattern

_COMMENTARY = ("discussion", "conclusion")
_PAST = re.compile(r"\b(?:was|were|had|showed|revealed|underwent|presented|demonstrated|confirmed)\b")
_PRESENT = re.compile(r"\b(?:is|are|has been|have been|can|may|should|usually|often|typically)\b")
_FRAGMENT_WORDS = 5


@dataclass(frozen=True)
class ArticleParts:
    introduction: list[Paragraph]
    narrative: list[Paragraph]
    discussion: list[Paragraph]


def divide(paragraphs: Sequence[Paragraph]) -> ArticleParts:
    roles = [_role(paragraph) for paragraph in paragraphs]
    told = list(_under_case_headings(paragraphs, roles))
    opening = " ".join(paragraphs[index].text for index in told[:3])
    if not introduces_patient(opening):
        unheaded = list(_after_introduction(paragraphs, roles))
        if not refers_to_patient(opening):
            # A report on a family speaks of no one patient.
            told = unheaded or told
        elif unheaded and unheaded[0] < told[0] and "introduction" not in roles[unheaded[0] : told[0]]:
            told = sorted({*unheaded, *told})
    chosen = set(told)
    rest = [index for index, role in enumerate(roles) if index not in chosen and role not in ("back_matter", "methods")]
    start = told[0] if told else 0
    return ArticleParts(
        [paragraphs[index] for index in rest if index < start],
        [paragraphs[index] for index in told],
        [paragraphs[index] for index in rest if index > start],
    )


def _role(paragraph: Paragraph) -> str | None:
    """The role of the innermost heading that tells a case or ends one."""
    roles = [heading_role(heading) for heading in paragraph.headings]
    if roles and roles[0] in _COMMENTARY:
        # Some journals tell the case under "Results and discussion".
        return "case" if "case" in roles and "result" in paragraph.headings[0].lower() else roles[0]
    if "case" in roles and roles[-1] == "introduction":
        return "case"
    deciding = [role for role in roles if role not in (None, "course")]
    return deciding[-1] if deciding else "course" if "course" in roles else None


def _under_case_headings(paragraphs: Sequence[Paragraph], roles: list[str | None]) -> Iterator[int]:
    is_inside = False
    closed: tuple[str, ...] | None = None
    for index, (paragraph, role) in enumerate(zip(paragraphs, roles, strict=True)):
        also_discusses = any("discussion" in heading_roles(heading) for heading in paragraph.headings)
        if role == "case" and paragraph.headings != closed:
            if is_inside and also_discusses and _is_general(paragraph.text):
                closed = paragraph.headings
            elif not _is_review(paragraph):
                is_inside = True
                yield index
        elif role in _COMMENTARY:
            is_inside = False
        elif is_inside and _carries_on(paragraph, role):
            yield index


def _after_introduction(paragraphs: Sequence[Paragraph], roles: list[str | None]) -> Iterator[int]:
    """With no heading to go by, the case runs from where a patient is introduced to where the text turns general."""
    starts = [
        index
        for index, (paragraph, role) in enumerate(zip(paragraphs, roles, strict=True))
        if role in (None, "course", "case", "introduction", "methods")
        and any(introduces_patient(line) and not _is_about_others(line) for line in paragraph.text.split(". "))
    ]
    if not starts:
        return
    # An abstract's or an introduction's "we report a 40-year-old man" only announces the case.
    last_introduction = max((index for index in range(starts[-1]) if roles[index] == "introduction"), default=-1)
    telling = [index for index in starts if index > last_introduction and not _is_general(paragraphs[index].text)]
    start = telling[0] if telling else starts[-1]
    yield start
    for index in range(start + 1, len(paragraphs)):
        paragraph, role = paragraphs[index], roles[index]
        is_same_section = paragraph.headings == paragraphs[start].headings
        if role in _COMMENTARY or (is_same_section and _is_general(paragraph.text)):
            return
        if is_same_section or _carries_on(paragraph, role):
            yield index


def _carries_on(paragraph: Paragraph, role: str | None) -> bool:
    if role not in (None, "course") or _is_review(paragraph):
        return False
    is_results = any("result" in heading.lower() for heading in paragraph.headings)
    return role == "course" or not is_results or refers_to_patient(paragraph.text) or not _is_general(paragraph.text)


def _is_general(text: str) -> bool:
    """Whether a paragraph is about the disease, as against this patient."""
    cites = text.count(CITATION) + len(re.findall(r"\[\d|et al", text))
    own = len(_PAST.findall(text))
    return cites + len(_PRESENT.findall(text)) > own + 2 * refers_to_patient(text) or (cites > 1 and cites * 2 > own)


def _is_review(paragraph: Paragraph) -> bool:
    text = paragraph.text
    cites = text.count(CITATION) + len(re.findall(r"\[\d", text)) + 2 * _is_about_others(text)
    return (
        cites > len(_PAST.findall(text))
        and _is_general(text)
        and not refers_to_patient(text)
        and not introduces_patient(text)
    )


def _is_about_others(sentence: str) -> bool:
    return bool(cue_pattern("sources/articles/subjects", "literature").search(sentence.lower()))


def vignette_of(paragraphs: Sequence[Paragraph], tables: Sequence[Sequence[str]] = ()) -> str:
    """The narrative's own sentences, a paragraph a line, each table of results after the sentence that cites it."""
    lines: list[str] = []
    unplaced = dict(enumerate(tables))
    for paragraph in paragraphs:
        sentences: list[str] = []
        for sentence, cited in _sentences(paragraph):
            sentences.append(sentence)
            if rows := [row for position in cited for row in unplaced.pop(position, ())]:
                lines += [" ".join(filter(None, sentences)), *rows]
                sentences = []
        lines.append(" ".join(filter(None, sentences)))
    # A blank line would end a table, so only empty paragraphs go.
    return "\n".join(filter(None, lines))


def _sentences(paragraph: Paragraph) -> Iterator[tuple[str, list[int]]]:
    """Each sentence as it is kept, which may be empty, and the tables that it cites."""
    # It loads spaCy, which listing the sources should not wait for.
    from convert.layout.prose import prose_sentences

    # The marks have to outlast the brackets around their pointers.
    text = re.sub(rf"((?:{TABLE_MARK.pattern})+)([^()\[\]]{{0,40}}[)\]])", r"\3\1", _with_heading(paragraph))
    text = without_bracketed_pointers(clean_text(without_citations(text)))
    for span in prose_sentences(text, Span(0, len(text))):
        marked = span.of(text)
        sentence = TABLE_MARK.sub("", marked).strip()
        kept = "" if _is_aside(sentence) else without_pointers(sentence)
        yield kept if re.search(r"\w", kept) else "", [int(position) for position in TABLE_MARK.findall(marked)]


def _is_aside(sentence: str) -> bool:
    """Whether a sentence is about the literature, the publication or a laboratory's method, and not the patient."""
    if not cue_pattern("sources/articles/subjects", "literature", "publishing", "protocol").search(sentence.lower()):
        return False
    if _is_about_others(sentence):
        return not refers_to_patient(sentence) and not introduces_patient(sentence)
    return cues_in(sentence).isdisjoint({"result", "operation", "treatment", "complaint"})


def _with_heading(paragraph: Paragraph) -> str:
    """Headings are left out, unless the text needs its heading: "Family history: None."."""
    heading = paragraph.headings[-1] if paragraph.headings else ""
    is_fragment = (
        len(paragraph.text.split()) <= _FRAGMENT_WORDS
        and paragraph.text[:1].isalpha()
        and not _PAST.search(paragraph.text)
    )
    is_needed = (is_fragment and heading_role(heading) == "course") or heading.lower() == "final diagnosis"
    return (
        f"{heading.capitalize()}: {paragraph.text}" if is_needed and not is_patient_label(heading) else paragraph.text
    )
