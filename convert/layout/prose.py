"""Tells the full stops that end a sentence from those that don't."""

import re
from collections.abc import Iterator
from itertools import pairwise

from convert.case import Span
from convert.text.lexicon import cues
from convert.text.shorthand import is_query_mark

_BOUNDARY = re.compile(
    r"""([.?!]["”’')\]]{0,3})( ?)(?=["“‘'(]?[A-Z0-9α-ω]|p[HOC]|[a-z]{1,2}[A-Z]{2}"""
    # A note's sentence may start with a sign or in lower case.
    r"""|(?<= )(?:[-+?][A-Za-z]{2}|\([-+]\)|(?:no|denies|pt|s?he|what is|which of) ))"""
)
_WORD = re.compile(r"""["“‘'(]?([A-Za-z]{1,20})""")
_LAST_WORD = re.compile(r"[\w.]{1,12}$")
_TITLE_AND_INITIAL = re.compile(r"\b(?:Dr|Mrs?|Ms|Miss|Prof)\.? [A-Z]$")
_ENCLOSED = re.compile(r'\([^()]{0,300}\)|“[^“”]{0,600}”|"(?<![\w.,]")(?=\S)[^"]{0,600}"')
# The number of an item in a list that runs on in one paragraph: "pain; 2. Fever".
_ITEM_NUMBER = re.compile(r"[;:] (\d\d?)\. (?=[A-Z])")
# Extracted articles lose the break after a title or a bracket: "ManagementThe child", "(see below)Then a biopsy".
_GLUED = re.compile(r"[A-Z](?<=[a-z]{3}.|..\).)[a-z]+(?= )")


def prose_sentences(text: str, line: Span) -> Iterator[Span]:
    """The sentences of one line, whatever its layout."""
    content = line.of(text)
    if not content:
        return
    enclosed = bytearray(len(content) + 1)
    for match in _ENCLOSED.finditer(content):
        enclosed[match.start() + 1 : match.end()] = b"\1" * (len(match[0]) - 1)
    start = 0
    for end, following in sorted(_breaks(content)):
        if start < end and not enclosed[end]:
            yield Span(line.start + start, line.start + end)
            start = following
    yield Span(line.start + start, line.end)


def _breaks(line: str) -> Iterator[tuple[int, int]]:
    """Where a sentence ends, and where the next one starts."""
    items = _numbered_items(line)
    yield from ((item.start(), item.end()) for item in items if item[0].startswith(";"))
    for boundary in _BOUNDARY.finditer(line):
        if not any(item.end(1) == boundary.start() for item in items) and _ends_sentence(line, boundary):
            yield boundary.end(1), boundary.end()
    for glued in _GLUED.finditer(line):
        if glued[0].lower() in cues("layout/sentences", "openers"):
            yield glued.start(), glued.start()


def _numbered_items(line: str) -> list[re.Match[str]]:
    """A lone number before a full stop is a value. Those of a list count upwards."""
    found = list(_ITEM_NUMBER.finditer(line))
    runs = [pair for pair in pairwise(found) if int(pair[1][1]) == int(pair[0][1]) + 1 and pair[1][0].startswith(";")]
    return [item for item in found if any(item in pair for pair in runs)]


def _ends_sentence(line: str, boundary: re.Match[str]) -> bool:
    if boundary[1] == "?" and is_query_mark(line, boundary.start()):
        return False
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
    if _TITLE_AND_INITIAL.search(line, max(0, boundary.start() - 8), boundary.start()):
        return is_opener
    # "p. V600E" and "c. 35G>A" name variants.
    if last in ("p", "c") and re.match(r"[A-Za-z]{0,3}\d", line[boundary.end() :]):
        return False
    return not (last.lower() == "no" and line[boundary.end()].isdigit())
