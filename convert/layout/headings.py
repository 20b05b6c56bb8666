"""Knows the headings that name a part of the record, such as "Family history" and "FHx"."""

import re
from collections.abc import Iterator
from functools import cache

from convert.case import Sentence, Span
from convert.text.lexicon import any_of, cue_groups, cues

# One letter is a heading only in a note that has the others: elsewhere "P:" is the pulse.
_SOAP = {"s": "history", "o": "physical examination", "a": "assessment", "p": "plan"}
_EXAMINED = re.compile(
    r"(?:On (?:physical )?exam|O/E|Physical exam|Examination |(?:His |Her )?[Vv]ital(?:s| signs) "
    r"|(?:His |Her )?(?i:bp|hr|pulse|temp|temperature|blood pressure)(?: is| was|:)? \d"
    r"|(?:An? |The )?(?:\S+ ){1,3}(?:shows|reveals) )"
)
_SOAP_NOTE = re.compile(r"^S(?: ?:| [-–] ).*^O(?: ?:| [-–] )", re.MULTILINE | re.DOTALL)
_SOAP_LETTER = re.compile(r"[SO](?: ?:| [-–](?= ))|[AP](?: ?:| [-–](?= |$))(?! ?\d+(?:[ ,/]|$))")
# These can be nothing but headings, so "PMH gout" needs no colon. "PMH is notable for" and "PMH of" are prose.
_BARE_HEADING = re.compile(r"\b(?:P[MS]Hx?|[FSD]Hx)(?= (?!(?:of|is|was|and|includ\w+|\w+ (?:for|of))\b)[A-Za-z])")


@cache
def _names() -> dict[str, str]:
    groups = cue_groups("layout/headings")
    return {heading: name for name, headings in groups.items() for heading in (name, *headings)}


def part_named(heading: str) -> str | None:
    """The full name of the part of the record: "past medical history" for "PMH:"."""
    written = heading.lower().rstrip(":-–— ").lstrip('"“')
    name = _names().get(written)
    if heading.endswith((":", " -", " –")):
        return name or _SOAP.get(written)
    # Without a colon or a dash, "PE" and "FH" may be findings.
    return (
        None if len(written) <= 3 and written in cues("layout/parts", "ambiguous") and heading[-1].isalpha() else name
    )


def part_of(text: str, sentence: Sentence) -> str | None:
    """The part of the record that a heading puts the sentence in."""
    if sentence.section_heading is None:
        return None
    return part_named(sentence.section_heading.of(text).rstrip(":-–— ") + ":")


def part_title(text: str, sentence: Sentence) -> str:
    """How a fact names its part of the record: as the heading does, unless that is shorthand or in capitals."""
    part = part_of(text, sentence)
    if part is None or sentence.section_heading is None:
        return ""
    written = sentence.section_heading.of(text).strip(':-–— "“')
    return written[0].upper() + written[1:] if part in written.lower() and not written.isupper() else part.capitalize()


def is_kind(part: str | None, kind: str) -> bool:
    """`kind` is a group of cues/parts.txt."""
    return part in cues("layout/parts", kind)


def leaves_part(part: str, sentence: str) -> bool:
    """Whether a sentence under a heading such as "Medications" has gone on to the examination or the tests."""
    is_background = not any(is_kind(part, kind) for kind in ("long", "measured", "verdict"))
    return is_background and _EXAMINED.match(sentence) is not None


def is_bare(statement: str) -> bool:
    """Whether it means nothing without its heading, as "None" and "Within normal limits" don't."""
    words = re.findall(r"[a-z/-]+", statement.lower())
    known = cues("layout/sentences", "bare")
    return len(words) <= 6 and all(word in known for word in words)


@cache
def _inline_pattern() -> re.Pattern[str]:
    return re.compile(rf"(?:^|(?<=[ ,;.]))(?i:{any_of(_names())})(?: ?:(?!\d\d)| [-–—](?= ))|{_BARE_HEADING.pattern}")


def inline_headings(text: str, line: Span) -> Iterator[Span]:
    """The headings that stand in a line with their text, as in "PMH: gout. FH: none"."""
    content = line.of(text)
    if ":" not in content and not re.search(" [-–—]( |$)|Hx |P[MS]H ", content):
        return
    if (letter := _SOAP_LETTER.match(content)) and _is_soap_note(text):
        yield Span(line.start, line.start + letter.end())
    for found in _inline_pattern().finditer(content):
        if found.start() == 0 or _starts_afresh(content, found):
            yield Span(line.start + found.start(), line.start + found.end())


def _is_soap_note(text: str) -> bool:
    return _SOAP_NOTE.search(text[:5000]) is not None


def _starts_afresh(line: str, heading: re.Match[str]) -> bool:
    """Whether it is no part of what stands before it, as it is in "Neurologic examination:" and "CT IMPRESSION:"."""
    before = line[max(0, heading.start() - 30) : heading.start()].rstrip()
    if before.endswith((".", "?", "!")):
        return True
    if not heading[0].endswith(":"):
        return False
    word = heading[0].rstrip(" :")
    is_ambiguous = word.lower() in cues("layout/parts", "ambiguous")
    if before.endswith((",", ";")):
        return word[0].isupper() and (not is_ambiguous or len(word) == 2)
    last = before.rpartition(" ")[2]
    is_marked = sum(map(str.isupper, word)) > 1 and not is_ambiguous
    return is_marked and not last.isupper() and last.lower() not in cues("text/words") and last[-1:] != ":"
