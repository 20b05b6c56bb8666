"""The paragraphs of a JATS body. A list goes with the paragraph that leads into it, an item a line."""

from collections.abc import Iterator
from dataclasses import replace

from lxml import etree
from lxml.etree import _Element as Element

from convert.sources.articles.document import CITATION, LOSS, Paragraph, bare_heading
from convert.sources.articles.inline import text_of
from convert.sources.articles.numbers import lost_numbers, marked_up_text

_LISTS = ("list", "def-list")
_INNER_BLOCKS = (*_LISTS, "boxed-text", "preformat", "array")


def lift_blocks(body: Element) -> None:
    """Moves each list or box out of the paragraph that holds it, and makes the text after it a paragraph too."""
    for block in reversed(list(body.iter(*_INNER_BLOCKS))):
        paragraph = block.getparent()
        if paragraph is not None and paragraph.tag == "p":
            rest = etree.Element("p")
            rest.text, block.tail = block.tail, None
            rest.extend(list(block.itersiblings()))
            tail, paragraph.tail = paragraph.tail, None
            paragraph.addnext(rest)
            paragraph.addnext(block)
            rest.tail = tail


def place_boxes(root: Element) -> None:
    """Moves each box that is kept apart from the body to below the paragraph that first cites it."""
    for box in root.findall("floats-group/boxed-text[@id]") + root.findall("floats-wrap/boxed-text[@id]"):
        citing = (one for one in root.iterfind("body//xref") if one.get("rid") == box.get("id"))
        if (paragraph := next((above for one in citing for above in one.iterancestors("p")), None)) is not None:
            paragraph.addnext(box)


def paragraphs_of(parent: Element, headings: tuple[str, ...] = ()) -> list[Paragraph]:
    found: list[Paragraph] = []
    for child in parent.iterchildren(etree.Element):
        if child.tag in ("sec", "boxed-text"):
            heading = bare_heading(text_of(_title(child)).replace(CITATION, ""))
            inside = paragraphs_of(child, (*headings, heading) if heading else headings)
            found += inside if child.tag == "sec" else [replace(one, in_box=True) for one in inside]
        elif child.tag in ("disp-quote", "statement"):
            found += paragraphs_of(child, headings)
        elif child.tag in _LISTS and (items := "\n".join(_items(child, 0))):
            is_led = found and found[-1].headings == headings and not found[-1].in_box
            found.append(Paragraph(headings, f"{found.pop().text}\n{items}" if is_led else items))
        elif child.tag == "preformat":
            lines = "".join(map(str, child.itertext())).splitlines()
            found += [Paragraph(headings, "\n".join(filter(None, map(str.strip, lines))))] if any(lines) else []
        elif child.tag in ("p", "disp-formula") and (text := _checked(child)).strip(" ."):
            found.append(Paragraph(headings, text))
        elif child.tag in ("table-wrap", "table-wrap-group", "array"):
            marks = "".join(one.get("mark", "") for one in child.iter("table-wrap", "array"))
            found += [Paragraph(headings, marks)] if marks else []
    return found


def _title(element: Element) -> Element | None:
    return element.find("title" if element.find("title") is not None else "caption/title")


def _items(listing: Element, depth: int) -> Iterator[str]:
    if title := text_of(listing.find("title")):
        yield f"{'  ' * depth}{'- ' * bool(depth)}{title.rstrip(':')}:"
    for item in listing.iterchildren("list-item", "def-item", *_LISTS):
        if item.tag in _LISTS:
            yield from _items(item, depth + 1)
            continue
        parts = [part for one in item for part in (one if one.tag == "def" else [one])]
        term = " ".join(_checked(part) for part in parts if part.tag == "term").rstrip(": ")
        text = " ".join(_checked(part) for part in parts if part.tag == "p").strip()
        if term or text:
            yield f"{'  ' * depth}- {': '.join(filter(None, [term, text]))}"
        yield from (line for part in parts if part.tag in _LISTS for line in _items(part, depth + 1))


def _checked(element: Element) -> str:
    text = text_of(element)
    return text + LOSS * bool(lost_numbers(marked_up_text(element), [text]))
