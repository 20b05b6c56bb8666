"""Brings a vignette to the one form in which its structure is read, however it was typed or saved.

That form is a plain kind of Markdown: a paragraph is one line, a marked heading starts with "#", a list item starts
with a bullet and is indented under its parent, and a table's cells are parted by "|". No word is changed.
"""

from convert.layout.capitals import in_sentence_case
from convert.layout.cleaning import clean_text
from convert.layout.flattened import with_line_breaks
from convert.layout.html import without_html
from convert.layout.markdown import without_inline_marks
from convert.layout.spaced_tables import with_spaced_tables
from convert.layout.typed_lists import with_plain_bullets, with_plain_signs, with_plain_tables, with_vital_signs_table
from convert.layout.wrapping import unwrapped


def plain_form(text: str) -> str:
    text = without_inline_marks(without_html(text))
    if "\n" in text or "\r" in text:
        text = with_plain_bullets(with_plain_tables("\n".join(text.splitlines())))
    text = with_vital_signs_table(clean_text(text))
    text = with_line_breaks(unwrapped(with_spaced_tables(text)) if "\n" in text else text)
    return in_sentence_case(with_plain_signs(text))
