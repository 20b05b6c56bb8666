"""Cuts a text into sentences and table rows."""

import re
from collections.abc import Iterator

from convert.case import Sentence, Span
from convert.layout.tables import Headings, is_heading, is_row, is_table_title
from convert.text.lexicon import cues

_BULLET = re.compile(r"[-*•·] +(?=\S)")
_BOUNDARY = re.compile(r"""([.?!]["”’')\]]{0,3})( ?)(?=["“‘'(]?[A-Z0-9α-ω]|p[HOC]|[a-z][A-Z]{2})""")
_WORD = re.compile(r"""["“‘'(]?([A-Za-z]{1,20})""")
_LAST_WORD = re.compile(r"[\w.]{1,12}$")
_ENCLOSED = re.compile(r'\([^()]{0,300}\)|“[^“”]{0,600}”|"(?<![\w.,]")(?=\S)[^"]{0,600}"')
_STOP = re.compile(r"[.?](?!\d)|,$")
_TABLE_RULE = re.compile(r"[-|:=+ ]*")


def find_sentences(text: str) -> list[Sentence]:
    """Every word of the text is in a sentence, or in the heading of one."""
    lines = _lines(text)
    headings = Headings(text)
    sentences: list[Sentence] = []
    for number, line in enumerate(lines):
        content = line.of(text)
        following = next((span.of(text) for span in lines[number + 1 : number + 3] if span.end > span.start), "")
        if not content:
            headings.end_block()
        elif is_heading(content, following, headings.has_columns):
            headings.open(line)
        elif len(lines) > 1 and is_row(content):
            sentences.append(Sentence(line, headings.above_row(line), is_row=True))
        else:
            spans = list(_prose_sentences(text, line))
            title = spans.pop() if is_table_title(spans[-1].of(text), following) else None
            headings.end_table()
            sentences += [Sentence(span, headings.above_prose()) for span in spans]
            if title:
                headings.open_title(title)
    return sorted([*sentences, *headings.unused()], key=lambda sentence: sentence.span)


def _lines(text: str) -> list[Span]:
    """The lines without their bullets. A line broken in mid-sentence runs on, and a table's rules are left out."""
    lines: list[Span] = []
    start = 0
    for content in text.split("\n"):
        bullet = _BULLET.match(content)
        line = Span(start + (bullet.end() if bullet else 0), start + len(content))
        start = line.end + 1
        if lines and not bullet and _runs_on(text[max(lines[-1].start, lines[-1].end - 200) : lines[-1].end], content):
            lines[-1] = Span(lines[-1].start, line.end)
        elif not content or not _TABLE_RULE.fullmatch(content):
            lines.append(line)
    return lines


def _runs_on(before: str, line: str) -> bool:
    is_open = len(before.split()) >= 8 and before[-1] not in '.?!:|"”' and ": " not in before[:30]
    ends_in_link = before.rpartition(" ")[2] in cues("text/words", "prepositions", "determiners", "coordinators")
    return (
        is_open
        and bool(line)
        and (ends_in_link or (line[:2].islower() and line[:2].isalpha() and _STOP.search(line) is not None))
    )


def _prose_sentences(text: str, line: Span) -> Iterator[Span]:
    content = line.of(text)
    enclosed = bytearray(len(content) + 1)
    for match in _ENCLOSED.finditer(content):
        enclosed[match.start() + 1 : match.end()] = b"\1" * (len(match[0]) - 1)
    start = 0
    for boundary in _BOUNDARY.finditer(content):
        end = boundary.end(1)
        if not enclosed[end] and _ends_sentence(content, boundary):
            yield Span(line.start + start, line.start + end)
            start = boundary.end()
    yield Span(line.start + start, line.end)


def _ends_sentence(line: str, boundary: re.Match[str]) -> bool:
    before = _LAST_WORD.search(line, max(0, boundary.start() - 12), boundary.start())
    last = before[0] if before else ""
    after = _WORD.match(line, boundary.end())
    following = after[1] if after else ""
    is_opener = following.istitle() and following.lower() in cues("layout/sentences", "openers")
    if not boundary[2]:
        # Extracted articles glue sentences together: "cm.In the", but not "E.Coli" or "3.5".
        is_word = len(following) > 3 and following.istitle() and len(last) > 1 and "." not in last.strip("0123456789.")
        return (is_opener and len(following) > 1) or is_word or (following == "A" and len(last) > 2)
    if boundary.start() <= 2 and last.isdigit():
        return False
    if boundary[1][0] != ".":
        return True
    if last.lower() in cues("layout/sentences", "abbreviations"):
        return is_opener and last.lower() not in ("e.g", "i.e", "vs", "dr", "mr", "mrs", "ms", "fig")
    return not (last.lower() == "no" and line[boundary.end()].isdigit())
