"""The running text of a JATS element, with a mark in place of each citation and of whatever cannot be written."""

import html
import re
from html.entities import html5
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element

from convert.sources.articles.document import CITATION, GAP
from convert.sources.articles.formulas import mathml_text, tex_text

NOT_PROSE = frozenset(
    {"fig", "fig-group", "table-wrap", "table-wrap-group", "supplementary-material", "media", "graphic", "fn"}
    | {"ref-list", "label", "object-id", "ack", "fn-group", "glossary", "alt-text", "long-desc"}
)
_BLOCKS = frozenset({"p", "title", "list-item", "break", "license-p", "def", "term", "def-item", "disp-formula"})
_PICTURES = frozenset({"inline-graphic", "private-char", "chem-struct-wrap"})
_BARE_CITATION = re.compile(r"[\d,\s–-]+")
# Publishers' software links the power in "×10^9/L" or "mm^3" to the reference of that number.
_AWAITS_POWER = re.compile(r"(?:[×x*·] ?10|/ ?[cm]?m|\d ?[cm]m) ?$")
_LINE_END = "\ue004"
_LONGEST_ENTITY = 1000


def text_of(element: Element | None) -> str:
    return " ".join(lines_of(element))


def lines_of(element: Element | None) -> list[str]:
    """A line for each paragraph or break inside it, as a table's cell may have."""
    lines = [] if element is None else _inline(element).split(_LINE_END)
    return [text for line in lines if (text := " ".join(line.split()))]


def shown_form(element: Element) -> Element | None:
    """Of the forms in which a formula is given, the one that is read."""
    forms = (element.find(f".//{tag}") for tag in ("math", "tex-math", "textual-form"))
    return next((form for form in forms if form is not None), None)


def _inline(element: Element) -> str:
    parts = [element.text or ""]
    for child in element:
        before = "".join(parts[-4:])[-12:]
        text, tail = _rendered(child, before), child.tail or ""
        if child.tag in ("sub", "sup", "inline-formula", "math"):
            # "1" and "1/2" are not "11/2".
            text = f" {text}" if before[-1:].isdigit() and text[:1].isdigit() else text
            text = f"{text} " if text[-1:].isdigit() and tail[:1].isdigit() else text
        if text.startswith("^"):
            parts[-1] = parts[-1].rstrip()
        parts += [text, tail]
    return "".join(parts)


def _rendered(element: Element, before: str) -> str:
    if isinstance(element, etree._Entity):
        return _entity(element)
    if not isinstance(element.tag, str) or element.tag in NOT_PROSE:
        return element.get("mark") or ""
    if element.tag in ("inline-formula", "disp-formula", "alternatives", "math", "tex-math"):
        return _formula(element, before)
    if element.tag in _PICTURES:
        return GAP
    if element.tag == "xref" and element.get("ref-type") in ("bibr", "ref"):
        is_power = element.find("sup") is not None and _is_power(element, before)
        return _superscript(element, before) if is_power else CITATION
    if element.tag == "xref" and element.get("ref-type") in ("fn", "table-fn", "aff"):
        return ""
    if element.tag == "sup":
        return _superscript(element, before)
    text = _inline(element)
    return f"{_LINE_END}{text}{_LINE_END}" if element.tag in _BLOCKS else text + element.get("mark", "")


def _formula(element: Element, before: str) -> str:
    form = element if element.tag in ("math", "tex-math") else shown_form(element)
    if form is None:
        text = _inline(element).strip() or GAP
    elif form.tag == "math":
        for entity in list(form.iter(etree.Entity)):
            _spell_out(entity)
        text = mathml_text(form)
    else:
        text = tex_text(_inline(form)) if form.tag == "tex-math" else _inline(form)
    # A formula may be only the power of what stands before it.
    text = text if before.rstrip()[-1:].isdigit() else text.removeprefix("^")
    return f" {text} " if element.tag == "disp-formula" else text


def _spell_out(entity: Element) -> None:
    parent = entity.getparent()
    assert parent is not None
    parent.text = (parent.text or "") + _entity(entity) + (entity.tail or "")
    parent.remove(entity)


def _entity(reference: Element) -> str:
    """The file's own text for it, or the standard one, as for &ndash;. Other files are never opened."""
    name = str(reference.text)[1:-1]
    declarations: Any = reference.getroottree().docinfo.internalDTD
    own = next((one for one in declarations.iterentities() if one.name == name), None) if declarations else None
    if own is None:
        return html5.get(f"{name};", GAP)
    text = html.unescape(own.content or "")
    return text if text and len(text) <= _LONGEST_ENTITY and not re.search(r"&\w+;|<\w", text) else GAP


def _is_power(element: Element, before: str) -> bool:
    digits = "".join(map(str, element.itertext())).strip()
    awaiting = _AWAITS_POWER.search(before)
    return bool(awaiting and re.fullmatch(r"\d\d?" if "10" in awaiting[0] else "[23]", digits))


def _superscript(element: Element, before: str) -> str:
    text = "".join(map(str, element.itertext())).strip() if _is_power(element, before) else _inline(element)
    if CITATION in text:
        return CITATION
    if element.tail in ("/", "⁄") and getattr(element.getnext(), "tag", "") == "sub":
        return text
    follows_number = before[-1:].isdigit() or re.search(r"(?<![\d.])10 $", before)
    if follows_number and re.fullmatch(r"[-−–+]?\d+(?:\.\d+)?", text.strip()):
        return f"^{text.strip()}"
    # After punctuation or a word, as against a unit (mm3) or a space (an isotope), a raised number is a citation.
    follows_prose = before.endswith((".", ",")) or re.search(r"[a-z]{3}$", before)
    return CITATION if follows_prose and _BARE_CITATION.fullmatch(text) else text
