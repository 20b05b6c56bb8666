"""Cuts a note's run of findings at its commas, where each finding is sure to stand alone."""

import re
from collections.abc import Iterator

from convert.case import Span
from convert.grammar.word_classes import word_classes
from convert.layout.headings import is_kind
from convert.layout.lead_ins import denies
from convert.layout.lines import is_clause, words_in
from convert.text.lexicon import cues
from convert.text.shorthand import has_shorthand

_SIGNED = r"\([-+−–]\) ?[A-Za-z]|[-+−–](?!ve\b)[A-Za-z]{2}"
_BEFORE_SIGN = re.compile(rf"[,;] (?={_SIGNED})")
# In "tried a cream, no better", the denial needs what stands before it.
_NO = r"no (?!better|worse|change\b|effect|relief|improvement|benefit|response)"
_BEFORE_DENIAL = re.compile(rf"[,;] (?={_SIGNED}|denies |{_NO}|w/o )")
_BEFORE_ITEM = re.compile(r", (?:and |or )?")
# Vital signs with nothing but spaces between them: "HR 128 BP 82/50 RR 24".
_VITAL = r"(?:HR|BP|RR|T|P|SpO2|[Ss]ats|CRT|GCS) ?\d"
_READINGS = re.compile(rf"{_VITAL}[^\s,]*(?: {_VITAL}[^\s,]*)+")
_BEFORE_READING = re.compile(rf" (?={_VITAL})")
_LONGEST = 800


def findings_in(text: str, sentence: Span, part: str | None, *, is_denied: bool = False) -> list[Span]:
    """`part` is the part of the record that it is in, and `is_denied` says that its lead-in denies it."""
    content = sentence.of(text)
    if _READINGS.fullmatch(content):
        return [Span(sentence.start + one.start, sentence.start + one.end) for one in _cut(content, _BEFORE_READING)]
    if ("," not in content and ";" not in content) or len(content) > _LONGEST:
        return [sentence]
    if (is_denied or is_kind(part, "lists")) and not is_clause(content) and not denies(content):
        items = list(_cut(content, _BEFORE_ITEM))
        has_choice = " or " in content and not is_denied
        if not has_choice and all(_is_name(item.of(content), is_drug=part == "medications") for item in items):
            return [Span(sentence.start + item.start, sentence.start + item.end) for item in items]
    if part and not is_kind(part, "signed") and re.search(r", [-–]\w", content):
        return [sentence]
    # In "no cough, +fever", no sign or denial reaches past its own finding.
    is_note = (part is not None or has_shorthand(content)) and not is_clause(content.partition(",")[0])
    pieces = _cut(content, _BEFORE_DENIAL if is_note and not is_denied else _BEFORE_SIGN)
    return [Span(sentence.start + piece.start, sentence.start + piece.end) for piece in pieces]


def _cut(content: str, joint: re.Pattern[str]) -> Iterator[Span]:
    start = 0
    for cut in joint.finditer(content):
        before = content[: cut.start()]
        is_enclosed = before.count("(") != before.count(")") or before.count('"') % 2 or "“" in before
        # What follows a label is the label's.
        is_labelled = ":" in before and joint is not _BEFORE_SIGN
        if not is_enclosed and not is_labelled and start < cut.start() and cut.end() < len(content):
            yield Span(start, cut.start())
            start = cut.end()
    yield Span(start, len(content))


def _is_name(item: str, *, is_drug: bool) -> bool:
    """Whether it names a condition or a drug, unlike "well controlled", "stage II" and "twice daily"."""
    words = words_in(item)
    if not words or len(words) > (7 if is_drug else 4) or ":" in item or words[0][0].isdigit():
        return False
    first, last = word_classes(words[0]), word_classes(words[-1])
    is_type = words[0] == "type" and len(words) > 2
    is_qualifier = words[0] in cues("text/words") or not first.groups.isdisjoint({"numbered", "positions", "sided"})
    if (is_qualifier and not is_type) or not first.forms.isdisjoint({"participle", "past"}):
        return False
    if is_drug:
        return (
            not first.groups and not first.verb and not first.adverb and words[0] not in cues("layout/parts", "dosing")
        )
    is_abbreviation = sum(map(str.isupper, item.split()[-1])) > 1
    is_plain = cues("text/words", "prepositions", "coordinators").isdisjoint(set(words) - {"of"})
    return is_plain and (is_abbreviation or (last.noun and not last.adjective) or "ing" in last.forms)
