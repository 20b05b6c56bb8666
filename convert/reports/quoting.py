"""Points a shortened fact at the words of the source that it still states."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from convert.case import Fact, Span
from convert.labelling.assertions import assertion_of


def shortened(fact: Fact, text: str, vignette: str, borrowed: Span | None = None) -> Fact:
    """`borrowed` is an earlier word of the source that the new text may have taken in."""
    spans = list(fact.spans)
    for lost in _lost_words(fact.text, text):
        spans = [piece for span in spans for piece in _around(span, lost, vignette)]
    if borrowed and text.count(borrowed.of(vignette)) > fact.text.count(borrowed.of(vignette)):
        spans += [] if any(borrowed.overlaps(span) for span in spans) else [borrowed]
    time, test = (words if words and words.lower() in text.lower() else None for words in (fact.time, fact.test))
    kept = tuple(sorted(spans)) or fact.spans
    return replace(fact, text=text, spans=kept, time=time, test=test, assertion=assertion_of(text))


def _lost_words(whole: str, part: str) -> Iterator[str]:
    before, after = (re.findall(r"\w+|\W", text.rstrip(".")) for text in (whole, part))
    changes = SequenceMatcher(None, [*map(str.lower, before)], [*map(str.lower, after)], autojunk=False).get_opcodes()
    yield from ("".join(before[start:end]).strip(" .,") for kind, start, end, _, _ in changes if kind != "equal")


def _around(span: Span, words: str, vignette: str) -> list[Span]:
    found = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)").search(vignette, span.start, span.end)
    if not found or not re.search(r"\w{3}", words):
        return [span]
    pieces = Span(span.start, found.start()), Span(found.end(), span.end)
    return [_trimmed(piece, vignette) for piece in pieces if re.search(r"\w", piece.of(vignette))]


def _trimmed(span: Span, vignette: str) -> Span:
    text = span.of(vignette)
    return Span(span.end - len(text.lstrip(" ,")), span.start + len(text.rstrip(" ,")))
