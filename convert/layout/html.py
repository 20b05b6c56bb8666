"""Turns HTML into text with Markdown's headings, lists and tables."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from convert.layout.grid import cell_grid

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

# It stands where a picture did, so that the case is flagged for lacking it.
PICTURE = "(image)"
# "<" is common in values ("<5 mm", "<LLN"), so it takes a tag that HTML has.
_HTML = re.compile(
    r"</(?:p|div|span|b|i|u|em|strong|su[bp]|li|[ou]l|t[dhr]|table|h[1-6]|font|a|body|html|dl)>"
    r"|<(?:br|hr|p|li)\s*/?>|<img\s[^<>]{0,2000}src",
    re.IGNORECASE,
)
_NO_TAG = re.compile(r"<(?!/?[A-Za-z][\w:-]{0,20}(?:\s+[\w:-]+\s*=[^<>]*|\s+(?:nowrap|noshade))?\s*/?>|[!?])")
_BLOCKS = frozenset({"p", "div", "section", "article", "blockquote", "pre", "figure", "figcaption", "dl", "hr", "body"})
_UNSEEN = frozenset({"script", "style", "head", "template", "del", "s", "strike"})
_DEEPEST = 60
# Stands for a list item's indentation until the spaces around the lines have been removed.
_INDENT = "\ue000"


def without_html(text: str) -> str:
    if "<" not in text or not _HTML.search(text):
        return text
    from lxml import etree

    # A line break in HTML is a space, unless the text is plain but for a few tags such as <sup>.
    if not re.search(r"(?i)<(?:p|div|br|li|tr|h\d)\b", text):
        text = text.replace("\n", "<br>")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    root = etree.fromstring(_NO_TAG.sub("&lt;", text).encode(errors="replace"), parser)
    if root is None:
        return ""
    _flatten_deep_parts(root)
    lines = _content(root, 0).split("\n")
    return "\n".join(line.strip().replace("\t", "  ") if line.strip(" \t-") else "" for line in lines).replace(
        _INDENT, "  "
    )


def _flatten_deep_parts(root: "Element") -> None:
    """Rendering calls itself for each level, so what is nested deeper than any real page is kept as bare text."""
    level = [root]
    for _ in range(_DEEPEST):
        level = [child for element in level for child in element]
    for element in level:
        element.text = " ".join(map(str, element.itertext()))
        del element[:]


def _content(element: "Element", depth: int) -> str:
    parts = [_spaced(element.text, element)]
    for child in element:
        rendered = _rendered(child, depth)
        # One break is enough between two blocks.
        if rendered.startswith("\n") and "".join(parts[-2:]).rstrip(" ").endswith("\n") and child.tag != "br":
            rendered = rendered[1:]
        parts += [rendered, _spaced(child.tail, element)]
    return "".join(parts)


def _spaced(text: str | None, parent: "Element") -> str:
    return (text or "") if parent.tag == "pre" else re.sub(r"\s+", " ", text or "")


def _rendered(element: "Element", depth: int) -> str:
    tag = str(element.tag)
    if tag in _UNSEEN:
        return ""
    if tag in ("br", "img"):
        return "\n" if tag == "br" else f" {PICTURE}"
    if tag == "table":
        return "\n" + "\n".join(_rows(element)) + "\n\n"
    inner = _content(element, depth + (tag in ("ul", "ol")))
    if tag == "li":
        parent = element.getparent()
        return f"\n{_INDENT * max(0, depth - 1)}{_item_mark(element, parent)} {inner.strip()}\n"
    return _marked(tag, inner)


def _item_mark(item: "Element", parent: "Element | None") -> str:
    """Options keep their letters."""
    is_lettered = parent is not None and parent.get("type") in ("A", "a") and len(parent) <= 26
    return f"{chr(ord('A') + parent.index(item))}." if parent is not None and is_lettered else "-"


def _marked(tag: str, inner: str) -> str:
    words = inner.strip()
    if re.fullmatch(r"h[1-6]", tag):
        return f"\n\n{'#' * int(tag[1])} {' '.join(words.split())}\n" if words else ""
    if tag == "sup":
        # "10^9" must not become "109", but "Ca2+" and "2nd" are written so.
        return f"^{words}" if re.fullmatch(r"[-−–]?\d+(?:\.\d+)?", words) else inner
    if tag in ("dt", "dd"):
        return f"\n{words.rstrip(':')}: " if tag == "dt" else f"{words}\n"
    if tag in ("ul", "ol", "div"):
        return f"\n{words}\n"
    return f"\n{words}\n\n" if tag in _BLOCKS else inner


def _rows(table: "Element") -> Iterator[str]:
    """A cell that spans rows or columns is repeated in each, so that every value keeps its row and column."""
    yield from (" ".join(_content(caption, 0).split()).rstrip(":.") + ":" for caption in table.findall("caption"))
    rows = [row for path in ("thead/tr", "tr", "tbody/tr", "tfoot/tr") for row in table.findall(path)]
    words = {cell: _cell_words(cell) for row in rows for cell in row.iterchildren("td", "th")}
    for number, cells in enumerate(cell_grid(rows)):
        texts = ["" if cell is None else words[cell] for cell in cells]
        if len(set(cells)) < 2:
            # One cell across the table heads the rows below it.
            yield "".join(texts[:1])
            continue
        yield f"| {' | '.join(texts)} |"
        if number == 0 and rows[0].find("td") is None:
            yield "|" + " --- |" * len(cells)


def _cell_words(cell: "Element") -> str:
    return " ".join(_content(cell, 0).replace("|", "/").replace(_INDENT, " ").split())
