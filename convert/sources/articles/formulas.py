"""Writes a formula, in TeX or MathML, as one line of text: 45 × 10^9, 1 1/2, μ."""

import re
import unicodedata
from functools import cache
from typing import Any

from lxml.etree import _Element as Element

from convert.sources.articles.document import GAP

_LONGEST_TEX = 5000
_TEX_BODY = re.compile(r"\\begin\{document\}(.*)\\end\{document\}", re.DOTALL)
_UPRIGHT_GREEK = re.compile(
    r"\\(?:up|Up|text)(?=(?i:alpha|beta|gamma|delta|epsilon|kappa|lambda|mu|sigma|tau|omega)\b)"
)
_FONT_CHANGE = re.compile(r"\\(?:hbox|mbox|textnormal|textup|operatorname|mathord|mathrel|mathbin|bm|boldsymbol)\b")
_NO_TEXT = re.compile(r"\\(?:rm|it|bf|displaystyle|textstyle|scriptstyle|left|right|[bB]igg?[lr]?)(?![a-zA-Z])\s*")
_SCRIPT = re.compile(r"([_^])\s*(\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}|\\[a-zA-Z]+|[^\s{\\])")
_SIGNS = str.maketrans(
    {"∘": "°", "⩽": "≤", "⩾": "≥", "∼": "~", "\u2061": "", "\u2062": "", "\u2063": "", "\u2064": " "}
)
_ROWS = frozenset({"math", "mrow", "mstyle", "mpadded", "mi", "mn", "mo", "mtext", "ms"})
# Stand around a superscript, and between two things that must not touch if both are digits.
_UP, _DOWN, _APART = "\ue010", "\ue011", "\ue012"


def tex_body(source: str) -> str:
    """PubMed Central wraps each formula in a whole document."""
    body = _TEX_BODY.search(source)
    return (body[1] if body else source).strip().strip("$")


def tex_text(source: str) -> str:
    """GAP if it has a command that is unknown, as leaving that out may change a value or its unit."""
    from pylatexenc.latex2text import LatexNodes2Text

    tex = _NO_TEXT.sub("", _FONT_CHANGE.sub(r"\\text", _UPRIGHT_GREEK.sub(r"\\", tex_body(source))))
    tex = re.sub(r"(?<!\\)%", r"\\%", tex).replace("\\dfrac", "\\frac").replace("\\tfrac", "\\frac")
    if len(tex) > _LONGEST_TEX or any(
        _context().get_macro_spec(name) is None for name in re.findall(r"\\([a-zA-Z]+)", tex)
    ):
        return GAP
    tex = _SCRIPT.sub(lambda one: f"{_UP}{one[2]}{_DOWN}" if one[1] == "^" else f"{_APART}{one[2]}{_APART}", tex)
    try:
        return _finished(LatexNodes2Text(_context(), strict_latex_spaces=False).latex_to_text(tex))
    except (IndexError, KeyError, TypeError, ValueError, AttributeError, RecursionError):
        # What pylatexenc raises where a command lacks its arguments.
        return GAP


@cache
def _context() -> Any:
    from pylatexenc.latex2text import MacroTextSpec, get_default_latex_context_db

    def fraction(node: Any, l2tobj: Any) -> str:
        return _fraction(*(l2tobj.nodelist_to_text([part]) for part in node.nodeargd.argnlist))

    signs = {"lt": "<", "gt": ">", "le": "≤", "ge": "≥", "degree": "°", "micro": "μ"}
    macros = [MacroTextSpec("frac", fraction), *(MacroTextSpec(name, sign) for name, sign in signs.items())]
    context = get_default_latex_context_db()
    context.add_context_category("values", macros=macros, prepend=True)
    return context


def mathml_text(math: Element) -> str:
    return _finished(_mathml(math))


def _mathml(element: Element) -> str:
    parts = [_mathml(child) for child in element if isinstance(child.tag, str)]
    match element.tag, parts:
        case tag, _ if tag in _ROWS:
            text = element.text or ""
            return (text if tag == "mtext" else text.strip()) + (_APART if tag == "mrow" else "") + "".join(parts)
        case "semantics", [shown, *_]:
            return shown
        case "mspace", _:
            return " "
        case "msup", [base, power]:
            return f"{base}{_UP}{power}{_DOWN}"
        case "msub", [base, index]:
            return f"{base}{_APART}{index}{_APART}"
        case "msubsup", [base, index, power]:
            return f"{base}{_APART}{index}{_UP}{power}{_DOWN}"
        case "mfrac", [above, below]:
            return _fraction(above, below)
        case "msqrt", _:
            return f"√({''.join(parts)})"
        case "mfenced", _:
            return f"{element.get('open', '(')}{', '.join(parts)}{element.get('close', ')')}"
    return GAP


def _fraction(*parts: str) -> str:
    terms = (part.strip(f" {_APART}") for part in parts)
    return _APART + "/".join(f"({term})" if re.search(r"[-−+×/ ]", term) else term for term in terms) + _APART


def _finished(text: str) -> str:
    # Bold and italic letters have code points of their own.
    text = re.sub("[\U0001d400-\U0001d7ff]", lambda one: unicodedata.normalize("NFKC", one[0]), text.translate(_SIGNS))
    text = re.sub(f"(?:(?<=\\d)|^)[ {_APART}]*{_UP}[ {_APART}]*(?=[-−+]?\\d+ ?{_DOWN}(?![A-Z]))", "^", text)
    text = re.sub(f"(?<=\\d)[{_UP}{_DOWN}{_APART}]+(?=\\d)", " ", text)
    # TeX swallows the space after a command.
    text = re.sub(r"(?<=\S )([×±≤≥<>≈])", r"\1 ", text)
    return " ".join(re.sub(f"[{_UP}{_DOWN}{_APART}]", "", text).split())
