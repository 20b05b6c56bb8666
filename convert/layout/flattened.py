"""Gives back their line breaks to lists and tables that were pasted into one line."""

import re
from itertools import pairwise

from convert.layout.headings import part_named
from convert.layout.html import PICTURE
from convert.layout.lines import is_clause
from convert.layout.tables import is_value
from convert.text.lexicon import cues

# Some exports of dictated notes have a comma wherever the note had a line break.
_COMMA_BEFORE_HEADING = re.compile(r"[.:] ?, ?([A-Z][A-Z /]{1,40}:)")
_COMMA_FOR_BREAK = re.compile(
    r"(?<=[.:])(?: ?,)+(?=[A-Z]|\d\d?\. )|(?<=[A-Z]:) ?, ?|(?<=\.) ?, (?=[A-Z][A-Z /]{1,40}:)"
)
_BULLET = re.compile(r" [•●▪] ?(?=[^\W_])")
_TABLE_START = re.compile(r"(?::|\b(?:below|follows)\.) (?=\S)")
_WORD = re.compile(r"\([^()]*\)\S*|\S+")
_STARTS_LABEL = re.compile(r"[A-Z]|p[HCO]|[eh][A-Z]|[α-λ]-")
_UNIT = re.compile(r"(?:Hg|H2O|[CFLU]|IU|[A-Za-z]{1,3}/[^\s:]+)[.,]?$")
_LONGEST_LABEL = 7
_FEWEST_ROWS = 3


def with_line_breaks(text: str) -> str:
    if ":" in text and any(part_named(heading) for heading in _COMMA_BEFORE_HEADING.findall(text)):
        text = _COMMA_FOR_BREAK.sub("\n", text)
    if PICTURE in text:
        text = re.sub(rf"(?<=[.?!:]) {re.escape(PICTURE)}(?: (?=[A-Z])|$|\n)", f"\n{PICTURE}\n", text).rstrip()
    if not any(sign in text for sign in (": ", "below. ", "follows. ")):
        return text
    return "\n".join(_with_rows(_with_items(line)) for line in text.split("\n"))


def _with_items(line: str) -> str:
    """ "He denies: • cough • fever. He smokes." Without the colon, a bullet may be a sign in the text."""
    first = _BULLET.search(line)
    if first is None or not line[: first.start()].endswith(":"):
        return line
    *items, last = _BULLET.split(line)
    return "\n- ".join([*items, last.replace(". ", ".\n", 1)])


def _with_rows(line: str) -> str:
    """ "Tests show: Na+ 130 mEq/L K+ 4.1 mEq/L Urea 40 mg/dL He is admitted." Only spaces become line breaks."""
    breaks: list[int] = []
    for start in _TABLE_START.finditer(line):
        if not breaks or start.end() > breaks[-1]:
            ends = _row_ends(line, start.end())
            breaks += [start.end() - 1, *ends] if ends else []
    inner = [at for at in breaks if at < len(line)]
    return "\n".join(line[start + 1 : end] for start, end in pairwise([-1, *inner, len(line)]))


def _row_ends(line: str, start: int) -> list[int]:
    """Where each row and heading of a table that starts here ends; nothing, if there is no table."""
    ends: list[int] = []
    rows = 0
    while start < len(line) and (row := _first_row(line[start : start + 300])):
        ends += [start + end for end in row]
        start, rows = ends[-1] + 1, rows + 1
    return ends if rows >= _FEWEST_ROWS else []


def _first_row(text: str) -> list[int]:
    """The end of the row that starts a text, after that of any heading such as "Urine:" before it."""
    words = list(_WORD.finditer(text))
    value = next((at for at, word in enumerate(words[: _LONGEST_LABEL + 1]) if at and _is_value(word[0])), None)
    if value is None:
        return []
    label = text[: words[value - 1].end()]
    is_open = words[value - 1][0] in cues("text/words") or re.search(r"[.;?] |[.;?,]$", label)
    if is_open or is_clause(label) or not _STARTS_LABEL.match(label):
        return []
    names = [word for word in words[: value - 1] if word[0].endswith(":")]
    is_specimen = value > 1 and words[0][0].lower() in cues("text/tables", "specimens") and words[1][0][0].isupper()
    heading = [names[-1].end()] if names else [words[0].end()] * is_specimen
    # The value ends at the capital of the next label or sentence. With punctuation, the rows are prose.
    for before, word in pairwise(words[value:]):
        if before[0].endswith((",", ";")) or before[0] in ("and", "or"):
            return []
        if _STARTS_LABEL.match(word[0]) and not _UNIT.match(word[0]):
            return [] if before[0] in cues("text/words") else [*heading, before.end()]
    return [*heading, len(text)] if len(text) < 300 and not text.endswith("?") else []


def _is_value(word: str) -> bool:
    return word in ("<", ">") or (is_value(word.rstrip(".")) and not re.fullmatch(r"\d+-[A-Za-z]+:?", word))
