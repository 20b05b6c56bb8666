"""Makes an article's cases: one for each patient, or a rejection."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from convert.case import OPEN_DIAGNOSIS_QUESTION, Case, MetadataItem, Rejected, ReportContext
from convert.layout.cleaning import clean_text
from convert.sources.articles.document import GAP, LOSS, TABLE_MARK, Document, Paragraph
from convert.sources.articles.narrative import divide
from convert.sources.articles.patients import (
    introduces_patient,
    is_about_animal,
    refers_to_patient,
    speaks_of_several,
    split_series,
)
from convert.sources.articles.pointers import without_citations
from convert.sources.articles.vignette import with_narrative


def article_case_id(source: str, article: str, patient: int | str) -> str:
    """The "p" keeps a second patient apart from a repeated article, which gets "-2"."""
    return f"{source}-{article}-p{patient}"


def cases_of(document: Document, source: str, file_stem: str, place: str) -> Iterator[Case | Rejected]:
    named = re.fullmatch(r"(?i)(PMC\d+)(?:\.\d+)?", file_stem)
    pmcid = document.article.pmcid or (named[1].upper() if named else None)
    name = pmcid or file_stem
    parts = divide(document.paragraphs)
    title = clean_text(document.article.title or "")
    credit = {"authors": ", ".join(document.authors), "journal": document.journal}
    case = Case(
        id=f"{source}-{name}",
        source=source,
        source_id=name,
        place=place,
        vignette="",
        question=OPEN_DIAGNOSIS_QUESTION,
        question_type="diagnosis",
        license=document.license,
        article=replace(document.article, pmcid=pmcid, title=title or None),
        metadata=tuple(MetadataItem(key, value) for key, value in credit.items() if value),
        report=ReportContext(
            abstract=_prose([Paragraph((), document.abstract), *parts.introduction]),
            keywords=document.keywords,
            discussion=_prose(parts.discussion),
        ),
    )
    narrative = _prose(parts.narrative)
    if document.is_scanned:
        cause = "the article's body is scanned pages, whose text has no paragraphs and may be misread"
        yield case.rejected("read", "scanned_text", f"{cause}. Correct the text, and give it as a .txt file.")
    elif not document.paragraphs:
        yield case.rejected("read", "no_full_text", "the article has no body. Get its full text, if it is open access.")
    elif _is_veterinary(document, narrative or _prose(document.paragraphs)):
        yield case.rejected("read", "animal", "the report is about an animal.")
    elif not introduces_patient(narrative) and not refers_to_patient(narrative):
        is_group = narrative and speaks_of_several(f"{title} {narrative}")
        reason = "multiple_patients" if is_group else "no_patient"
        yield case.rejected("read", reason, "the article tells no single patient's case.")
    elif (series := split_series(parts.narrative, title)) is None:
        yield case.rejected("read", "multiple_patients", "the article's patients can't be told apart.")
    else:
        # A series' tables compare its patients.
        tables = document.tables if len(series) == 1 else ()
        for number, paragraphs in enumerate(series, 1):
            yield with_narrative(replace(case, id=article_case_id(source, name, number)), paragraphs, tables)


def _is_veterinary(document: Document, text: str) -> bool:
    is_journal = re.search(r"(?i)veterinar|\bvet\b|\b(?:feline|equine|animals?)\b", document.journal)
    return is_about_animal(text, document.article.title or "") or bool(
        is_journal and not re.search(r"\b(?:man|woman|boy|girl)\b", text[:400])
    )


def _prose(paragraphs: Sequence[Paragraph]) -> str:
    text = TABLE_MARK.sub("", "\n".join(paragraph.text for paragraph in paragraphs))
    return clean_text(without_citations(text.replace(GAP, "").replace(LOSS, "")))
