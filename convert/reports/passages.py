"""Puts facts together again for reading: as the source's sentence if they say all of it, else by their frames."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from convert.case import TEST_SECTIONS, Case, Fact, Section, Sentence
from convert.layout.sentences import find_sentences
from convert.reports.filler import is_filler
from convert.text.lexicon import cues
from convert.text.words import plain_words

# A frame ends where a list can begin.
_FRAME = re.compile(r"^.*(?:\b(?:with|of|for|including|by|had|has|no|any|denies|reports|shows|reveals|[a-z]{3,}ed)|:) ")
_PREPOSITION = re.compile(r"(?:to|in|on|at|that|with|for|of|by|due|because|after|from|as) ")
_DURATION = re.compile(r" (?:for|since|over) [^,]{3,30}\.$")
_VERB = re.compile(r"^(?:(?!which|that|who)\S+ )*?(?:was|were|is|are|showed|revealed)\b")
_NEGATED = re.compile(r"\b(?:no|not|denied|denies|without|never|negative)\b", re.IGNORECASE)
_INTRODUCTION: tuple[Section, ...] = ("demographics", "chief_complaint")


@dataclass(frozen=True, slots=True)
class StoryPart:
    text: str
    facts: tuple[Fact, ...]
    section: Section
    # The number of its line in the vignette, which is its paragraph.
    line: int
    is_row: bool = False


def passages(case: Case, facts: Iterable[Fact]) -> Iterator[StoryPart]:
    """They say nothing that these facts don't, so nothing that is withheld or that a reviewer took out."""
    sentences = case.sentences or find_sentences(case.vignette)
    starts = [sentence.span.start for sentence in sentences]

    def number(fact: Fact) -> int:
        return bisect_left(starts, max([span.end for span in fact.spans], default=0)) - 1

    told = set(cues("text/words") | cues("reports/summary", "connectives", "framing"))
    for at, run in groupby(facts, number):
        own = list(run)
        sentence = sentences[at] if at >= 0 else None
        line = case.vignette.count("\n", 0, sentence.span.start) if sentence else 0
        if sentence and _is_whole(sentence, case.vignette, own, told):
            sections = [fact.section for fact in own]
            text = " ".join(sentence.span.of(case.vignette).split())
            yield StoryPart(text, tuple(own), max(sections, key=sections.count), line)
        else:
            for section, part in groupby((fact for fact in own if not is_filler(fact.text)), lambda fact: fact.section):
                alike = tuple(part)
                complaint = _complaint(sentence, case.vignette, alike) if sentence else None
                for text in [complaint] if complaint else _joined([fact.text for fact in alike]):
                    yield StoryPart(text, alike, section, line, bool(sentence and sentence.is_row))
        told.update(word for fact in own for word in plain_words(fact.text))


def _is_whole(sentence: Sentence, vignette: str, facts: Sequence[Fact], told: set[str]) -> bool:
    """Whether the sentence says what its facts do, apart from words that were `told` before it."""
    if sentence.is_row or sentence.headings or any(fact.method == "correction" for fact in facts):
        return False
    sections = {fact.section for fact in facts}
    if not sections.isdisjoint(_INTRODUCTION) or len({section in TEST_SECTIONS for section in sections}) > 1:
        return False
    written = set(plain_words(sentence.span.of(vignette)))
    said = {word for fact in facts for word in plain_words(fact.text)}
    idle = cues("text/words") | cues("reports/summary", "connectives")
    return written - said <= idle and said - written <= told


def _complaint(sentence: Sentence, vignette: str, facts: Sequence[Fact]) -> str | None:
    """The end of "A man presented with ...", if it says what these complaints do."""
    if len(facts) < 2 or any(fact.section != "chief_complaint" or fact.method == "correction" for fact in facts):
        return None
    text = " ".join(sentence.span.of(vignette).split())
    said = {word for fact in facts for word in plain_words(fact.text)}
    idle = cues("text/words") | cues("reports/summary", "presenting")
    places = cues("reports/summary", "moving")
    complaint = None
    # The shortest ending that still says it all.
    for link in re.finditer(r"\b(?:with|for|of|(?<=due )to) ", text):
        written = set(plain_words(text[link.end() :]))
        if written - said <= cues("text/words") and said - written <= (
            idle if link[0] in ("of ", "to ") else idle | places
        ):
            complaint = text[link.end() :]
    return complaint


def _joined(texts: Sequence[str]) -> Iterator[str]:
    """ "She had fever." and "She had chills." give "She had fever and chills." """
    frame, items = "", list(texts[:1])
    for text in texts[1:]:
        if frame and text.startswith(frame) and _frame_of(frame + items[-1], text) == frame:
            items.append(text.removeprefix(frame))
        elif not frame and (frame := _frame_of(items[0], text)):
            items = [items[0].removeprefix(frame), text.removeprefix(frame)]
        else:
            yield _listed(frame, items)
            frame, items = "", [text]
    yield _listed(frame, items)


def _frame_of(one: str, other: str) -> str:
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))
    found = _FRAME.match("".join(letter for letter, _ in shared))
    if not found or ". " in one or ". " in other:
        return ""
    frame, items = found[0], (one[found.end() :], other[found.end() :])
    is_clause = not frame.endswith(": ") and any(_VERB.search(item.partition(",")[0]) for item in items)
    # In "She had no fever and chills" the denial would reach too far.
    return "" if is_clause or any(map(_PREPOSITION.match, items)) or _NEGATED.search(items[0]) else frame


def _listed(frame: str, items: Sequence[str]) -> str:
    *others, last = items
    if not others:
        return last
    shared = _DURATION.search(last)
    ending = shared[0] if shared and all(item.endswith(shared[0]) for item in others) else "."
    others = [item.removesuffix(ending) for item in others]
    conjunction = "or" if _NEGATED.search(frame) else "and"
    if any("," in item for item in items):
        return f"{frame}{'; '.join(others)}; {conjunction} {last}"
    is_plain = len(items) == 2 and not re.search(r" (?:and|or|with|of) ", others[0])
    return f"{frame}{', '.join(others)}{'' if is_plain else ','} {conjunction} {last}"
