"""Reads JATS XML, the format of PubMed Central. No DTD is fetched, nor any other file that an article names."""

import re
from collections.abc import Iterator
from typing import IO

from lxml import etree
from lxml.etree import _Element as Element

from convert.case import Article
from convert.sources.articles.document import CITATION, GAP, TABLE_END, TABLE_START, Document, earliest_date, iso_date
from convert.sources.articles.inline import text_of
from convert.sources.articles.jats_body import lift_blocks, paragraphs_of, place_boxes
from convert.sources.articles.jats_tables import table_lines
from convert.sources.articles.permissions import stated_license

_SCANS = "body//*[contains(@preformat-type, 'ocr') or @content-type='scanned-pages']"


def article_elements(stream: IO[bytes]) -> Iterator[Element]:
    """Each article of a file, whatever wraps it. An element is valid until the next is asked for."""
    parsed = etree.iterparse(
        stream, tag="{*}article", resolve_entities=False, no_network=True, load_dtd=False, remove_pis=True
    )
    for _, article in parsed:
        yield article
        article.clear()


def read_article(root: Element) -> Document:
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
    # Europe PMC wraps sections and sentences in its own elements.
    etree.strip_tags(root, "SecTag", "SENT", "plain", "text")
    etree.strip_elements(root, "sub-article", "response")
    is_scanned = bool(root.xpath(_SCANS)) and root.find("body/sec/p") is None
    place_boxes(root)
    lift_blocks(root)
    tables = list(root.iter("table-wrap", "array"))
    _mark_tables(root, tables)
    abstracts = root.iterfind("front/article-meta/abstract")
    return Document(
        article=Article(
            pmcid=pmcid_of(root),
            doi=_text(root.find("front/article-meta/article-id[@pub-id-type='doi']")) or None,
            title=_title(root),
            published=_published(root),
        ),
        paragraphs=tuple(paragraph for body in root.iterfind("body") for paragraph in paragraphs_of(body)),
        abstract="\n".join(paragraph.text for abstract in abstracts for paragraph in paragraphs_of(abstract)),
        keywords=tuple(filter(None, map(_text, root.iterfind("front//kwd")))),
        license=_license(root),
        journal=_text(root.find("front//journal-title")),
        authors=tuple(filter(None, map(_author, root.iterfind("front/article-meta/contrib-group/contrib")))),
        tables=tuple(map(table_lines, tables)),
        is_scanned=is_scanned,
    )


def pmcid_of(root: Element) -> str | None:
    for identifier in root.iterfind("{*}front/{*}article-meta/{*}article-id"):
        number = re.fullmatch(r"(?:PMC)?(\d+)", (identifier.text or "").strip())
        if number and identifier.get("pub-id-type") in ("pmc", "pmcid"):
            return f"PMC{number[1]}"
    return None


def _title(root: Element) -> str | None:
    parts = (_text(root.find(f"front/article-meta/title-group/{name}")) for name in ("article-title", "subtitle"))
    return ": ".join(filter(None, parts)) or None


def _author(contributor: Element) -> str:
    if contributor.get("contrib-type", "author") != "author":
        return ""
    name = " ".join(filter(None, (_text(contributor.find(f".//{part}")) for part in ("given-names", "surname"))))
    return (contributor.findtext("collab") or "").strip() or name


def _published(root: Element) -> str | None:
    dates = root.iterfind("front/article-meta/pub-date")
    return earliest_date(iso_date(*(_text(date.find(name)) for name in ("year", "month", "day"))) for date in dates)


def _license(root: Element) -> str | None:
    for name in ("license", "copyright-statement"):
        for element in root.iterfind(f"front//{name}"):
            attributes = [str(value) for part in element.iter(etree.Element) for value in part.attrib.values()]
            if found := stated_license(" ".join([*attributes, _text(element)])):
                return found
    return None


def _text(element: Element | None) -> str:
    return text_of(element).replace(GAP, "").replace(CITATION, "")


def _mark_tables(root: Element, tables: list[Element]) -> None:
    """Mark where each table belongs: where the text cites it or, failing that, where it stands."""
    references = root.findall("body//xref[@rid]")
    for position, table in enumerate(tables):
        citing = [reference for reference in references if table.get("id") in reference.get("rid", "").split()]
        for element in citing or [table]:
            element.set("mark", f"{element.get('mark', '')}{TABLE_START}{position}{TABLE_END}")
