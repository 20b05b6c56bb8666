"""Takes Markdown's marks out of running text, and gives each kind of heading the same mark."""

import re

from convert.layout.html import PICTURE
from convert.layout.lines import is_clause

_IMAGE = re.compile(r"!\[[^\[\]\n]{0,300}\]\([^()\s]+(?: \"[^\"\n]{0,200}\")?\)")
_LINK = re.compile(r"\[([^\[\]\n]{1,300})\]\((?:https?://|[#./])[^()\s]*\)")
_BOLD_LINE = re.compile(r"^(\*\*|__)([^*_\n]{1,60}?)\1[ \t]*\r?$", re.MULTILINE)
# A mark inside a word is no emphasis: "HLA-B*57", "5*3".
_EMPHASIS = re.compile(
    r"(?<![\w*\\])(\*{1,3}|_{1,3}|`)(?=[^\s*_])((?:(?!\n\n)[^*_`]){0,600}?[^\s*_`\\])\1(?![^\W_]|\*)"
)
_BOLD = re.compile(r"\*\*(?=\S)([^\n]{1,600}?)\*\*")
_ESCAPED = re.compile(r"\\([-*_#+.<>()\[\]~])")
_QUOTED_LINE = re.compile(r"^> (?=[A-Za-z*#-])|^>$|^```\w*$", re.MULTILINE)
_UNDERLINED = re.compile(r"^([^\n|]{1,80})\r?\n(={3,}|-{3,})[ \t]*\r?$", re.MULTILINE)
_CLOSED_HEADING = re.compile(r"^(#{1,6} [^\n#]+) #+[ \t]*$", re.MULTILINE)
_MARKS = (*"*_`\\#", "](", "\n>", "===", "---")


def without_inline_marks(text: str) -> str:
    if not text.startswith(">") and not any(mark in text for mark in _MARKS):
        return text
    text = _LINK.sub(r"\1", _IMAGE.sub(PICTURE, _QUOTED_LINE.sub("", text)))
    text = _UNDERLINED.sub(lambda found: _heading(found[1], 1 if "=" in found[2] else 2), text)
    if "\n" in text:
        text = _BOLD_LINE.sub(lambda found: found[2] if found[2].endswith(":") else _heading(found[2], 6), text)
    text = _EMPHASIS.sub(r"\2", _BOLD.sub(r"\1", text))
    return _ESCAPED.sub(r"\1", _CLOSED_HEADING.sub(r"\1", text))


def _heading(words: str, level: int) -> str:
    """A sentence, a value or an option may be set in bold too."""
    is_statement = words.rstrip()[-1:] in ".?" or is_clause(words) or re.search(r": |^\W*\w[.)] |\d[^\s]* \S", words)
    return words if is_statement else f"{'#' * level} {words}"
