"""Checks that extraction lost no number. Verification can't: it compares the facts with what was extracted."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from lxml.etree import _Element as Element

from convert.sources.articles.formulas import tex_body
from convert.sources.articles.inline import NOT_PROSE, shown_form

_DIGITS = re.compile(r"[0-9]+")
# These may begin in the middle of a number. Any other element parts its digits from those around it.
_STYLES = frozenset({"italic", "bold", "underline", "sc", "monospace", "roman", "named-content", "styled-content"})


def lost_numbers(source: str, extracted: Iterable[str]) -> list[str]:
    """The runs of digits that the source has more often, so that 1½ read as 112 counts as a loss too."""
    return list(Counter(_DIGITS.findall(source)) - Counter(_DIGITS.findall(" ".join(extracted))))


def marked_up_text(element: Element) -> str:
    """All that an element says, read without regard to how it would be written, apart from links and citations."""
    return "".join(_pieces(element))


def _pieces(element: Element) -> Iterator[str]:
    yield tex_body(element.text or "") if element.tag == "tex-math" else element.text or ""
    form = shown_form(element) if element.tag in ("alternatives", "inline-formula", "disp-formula") else None
    before = element.text or ""
    for child in element if form is None else [form]:
        gap = "" if child.tag in _STYLES else " "
        # A raised number is a value only where it follows one.
        is_mark = child.tag == "sup" and (not before[-1:].isdigit() or child.find(".//xref") is not None)
        is_aside = child.tag in NOT_PROSE or child.tag in ("xref", "annotation", "annotation-xml")
        if isinstance(child.tag, str) and not is_mark and not is_aside:
            yield from (gap, *_pieces(child))
        before = child.tail or ""
        yield gap + before
