"""Removes what scraping and typesetting leave in a text. Never rewords."""

import html
import re
import unicodedata

_CHARACTERS = str.maketrans(
    {
        "℃": "°C",
        "℉": "°F",
        "˚": "°",
        "µ": "μ",
        "\u2010": "-",
        "\u2011": "-",
        "\u2028": "\n",
        "\u2029": "\n",
        "ﬀ": "ff",
        "ﬁ": "fi",
        "ﬂ": "fl",
        "ﬃ": "ffi",
        "ﬄ": "ffl",
    }
)
_LOOK_ALIKES = str.maketrans("АВЕКМНОРСТХаеорсухіј", "ABEKMHOPCTXaeopcyxij")
# Translating a whole text would look up each of its characters.
_NOT_ASCII = re.compile("[^\x00-\x7f]")
_CYRILLIC = re.compile("[\u0400-\u04ff]")
# Control characters, soft hyphens, zero-width and direction marks, and stray Arabic vowel signs.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u064b-\u0652\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
# Colours and cursor moves in text that was copied from a terminal. Only their first character is invisible.
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\(B)")
_ENTITY = re.compile(r"&(?:#\d{1,6}|#x[0-9a-fA-F]{1,5}|[a-z]{2,8});")
_ORDINAL_FOR_DEGREE = re.compile(r"º(?= ?[CF]\b)")
_COLUMN_HEADINGS = re.compile(r"\$\$\$([^$\n]{1,500})\$\$\$")
_INDENT_MARK = re.compile(r"^_+ ", re.MULTILINE)
# All that there can be to remove from one line of ASCII, apart from spaces.
_MARKUP = re.compile('[&$_"]')
_ITEM_INDENT = re.compile(r"[ \t\xa0]{1,40}(?=(?:[-*+•◦▪]|\d\d?[.)])\s+\S)")
_BLANK_LINES = re.compile(r"\n\n\n+")


def clean_text(text: str) -> str:
    if text.isascii() and text.isprintable() and not _MARKUP.search(text):
        return " ".join(text.split())
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = _INVISIBLE.sub("", _TERMINAL_CODE.sub("", text))
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda found: found[0].translate(_CHARACTERS), unicodedata.normalize("NFC", text))
        text = _ORDINAL_FOR_DEGREE.sub("°", _replace_look_alikes(text))
    text = _COLUMN_HEADINGS.sub(lambda headings: headings[1].replace("%%%", "|"), text)
    text = "\n".join(map(_single_spaced, text.splitlines()))
    text = _BLANK_LINES.sub("\n\n", _INDENT_MARK.sub("", text)).strip()
    return _without_stray_quote(text)


def _single_spaced(line: str) -> str:
    """A list item keeps its indentation, which says what list it is in."""
    indent = _ITEM_INDENT.match(line)
    return (indent[0].expandtabs(4).replace("\xa0", " ") if indent else "") + " ".join(line.split())


def _replace_look_alikes(text: str) -> str:
    """Cyrillic letters that pose as Latin ones, unless the text really is in Cyrillic."""
    return text.translate(_LOOK_ALIKES) if 0 < len(_CYRILLIC.findall(text)) < len(text) / 4 else text


def _without_stray_quote(text: str) -> str:
    """A closing quote that nothing opened, as CSV escaping leaves behind. After a digit it means inches."""
    is_stray = text.endswith('"') and not text[-2:-1].isdigit() and (text.endswith('\n"') or not _is_quoting(text[:-1]))
    return text[:-1].rstrip() if is_stray else text


def _is_quoting(text: str) -> bool:
    """Whether the last quotation mark in the text opens a quotation."""
    last = text.rfind('"')
    return last >= 0 and (last == 0 or text[last - 1] in " \n(") and text[last + 1 : last + 2].strip() != ""
