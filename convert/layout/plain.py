"""Brings a vignette to the one form in which its structure is read, however it was typed or saved.

That form is a plain kind of Markdown: a paragraph is one line, a marked heading starts with "#", a list item starts
with a bullet and is indented under its parent, and a table's cells are parted by "|". No word is changed.
"""

import re

from convert.layout.capitals import in_sentence_case
from convert.layout.cleaning import clean_text
from convert.layout.headings import part_named
from convert.layout.html import without_html
from convert.layout.markdown import without_inline_marks
from convert.layout.typed_lists import with_plain_bullets, with_plain_tables
from convert.layout.wrapping import unwrapped

# Some exports of dictated notes have a comma wherever the note had a line break.
_COMMA_BEFORE_HEADING = re.compile(r"[.:] ?, ?([A-Z][A-Z /]{1,40}:)")
_COMMA_FOR_BREAK = re.compile(
    r"(?<=[.:])(?: ?,)+(?=[A-Z]|\d\d?\. )|(?<=[A-Z]:) ?, ?|(?<=\.) ?, (?=[A-Z][A-Z /]{1,40}:)"
)


def plain_form(text: str) -> str:
    text = without_inline_marks(without_html(text))
    if "\n" in text or "\r" in text:
        text = with_plain_bullets(with_plain_tables("\n".join(text.splitlines())))
    text = clean_text(text)
    if "," in text and any(part_named(heading) for heading in _COMMA_BEFORE_HEADING.findall(text)):
        text = _COMMA_FOR_BREAK.sub("\n", text)
    return in_sentence_case(unwrapped(text) if "\n" in text else text)
