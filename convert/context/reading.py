"""A fact as the context pass reads it, and the ways in which it takes in words from elsewhere in the source."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

from convert.case import WORK_UP_SECTIONS, Fact, Section, Sentence, Span
from convert.grammar.clauses import Clause, is_past, parse_clause
from convert.grammar.noun_phrases import is_person
from convert.grammar.rendering import as_sentence
from convert.grammar.tagging import tagged
from convert.grammar.tokens import Tokens
from convert.grammar.word_classes import word_classes
from convert.labelling.persons import subject_of
from convert.labelling.sections import cued_sections
from convert.labelling.words import word_set
from convert.text.lexicon import cues
from convert.text.word_cache import word_cache
from convert.text.words import lower_case

_BACKGROUND: frozenset[Section] = frozenset({"past_history", "medications", "social_history", "allergies"})
_PASSIVE_CARE = ("care", "providing", "testing")
_ACTIVE_CARE = ("undergo", "receive", "prescribe", "administer", "perform")
_WORD_START, _WORD_END = re.compile(r"(?<!\w)"), re.compile(r"(?!\w)")
_EPONYM = re.compile(r"\w+(?:['’]s\b|-[A-Z]| (?:sign|test|stain|bodies|cells|rods|score|syndrome|disease|reflex)\b)")


@dataclass(frozen=True, slots=True)
class Quote:
    """Words of the source, as they are written there."""

    text: str
    span: Span


# The words that take the place of others in a fact, and the quotes that they hold.
Wording = tuple[str, tuple[Quote, ...]]


@dataclass
class Reading:
    """Parsing is slow, so a rule first asks whether the fact has any of the `words` that the rule is about."""

    fact: Fact
    sentence: Sentence
    vignette: str
    # The times, tests and sites that were put before it, in the order in which they were.
    leads: tuple[Wording, ...] = ()

    def __post_init__(self) -> None:
        self.words = word_set(self.fact.text)

    @cached_property
    def tokens(self) -> Tokens:
        """Their offsets count in the fact's text."""
        return tagged(self.fact.text)

    @cached_property
    def clause(self) -> Clause | None:
        return parse_clause(self.tokens) if self.tokens and not self.sentence.is_row else None

    @cached_property
    def sections(self) -> set[Section]:
        return cued_sections(self.fact.text)

    @property
    def end(self) -> int:
        """In the source."""
        return max(span.end for span in self.fact.spans)

    @property
    def is_past(self) -> bool | None:
        """None for a row or a fragment, which has no tense."""
        return is_past(self.clause.finite_verb) if self.clause else None

    @property
    def may_be_past(self) -> bool:
        """Judged by its sentence, which the splitter has tagged already."""
        return any(token.tag == "finite" and is_past(token) for token in tagged(self.sentence.span.of(self.vignette)))

    def differs_in_tense(self, is_past: bool | None) -> bool:
        return None not in (self.is_past, is_past) and self.is_past != is_past

    @property
    def is_about_person(self) -> bool:
        return bool(self.clause and self.clause.subject and is_person(self.clause.subject))

    @property
    def is_result(self) -> bool:
        """Whether it tells what was found, at the bedside or by a test."""
        return self.sentence.is_row or (not self.sections.isdisjoint(WORK_UP_SECTIONS) and not self.is_care)

    @cached_property
    def is_background(self) -> bool:
        """Whether it holds at any point of the story, as a habit or a relative's illness does."""
        if "history" in self.fact.text.lower() or subject_of(self.fact.text) == "other":
            return True
        return not _BACKGROUND.isdisjoint(self.sections) and not self.is_result and not self.is_care

    @property
    def is_visit(self) -> bool:
        return bool(self.clause and self.clause.main_verb.cued("arriving"))

    @property
    def may_be_care(self) -> bool:
        return any(map(_is_verb_of_care, self.words))

    @property
    def is_care(self) -> bool:
        """Whether it tells what was done to the patient."""
        if not self.may_be_care or self.clause is None or self.clause.main_verb.cued("finding", "perceiving", "speech"):
            return False
        verb = self.clause.main_verb
        is_done = verb.cued(*_PASSIVE_CARE) and self.clause.is_passive
        return is_done or verb.classes.verb in _ACTIVE_CARE

    def quote(self, tokens: Tokens) -> Quote | None:
        """Where the source has these words of the fact in one piece."""
        return self.quote_text(self.fact.text[tokens[0].start : tokens[-1].end]) if tokens else None

    def quote_text(self, words: str) -> Quote | None:
        wanted = lower_case(words.strip().replace("\n", " "))
        for span in (self.sentence.span, *self.fact.spans):
            passage = lower_case(span.of(self.vignette).replace("\n", " "))
            at = passage.find(wanted)
            while at >= 0:
                start, end = span.start + at, span.start + at + len(wanted)
                if _WORD_START.match(self.vignette, start) and _WORD_END.match(self.vignette, end, span.end):
                    return Quote(self.vignette[start:end].replace("\n", " "), Span(start, end))
                at = passage.find(wanted, at + 1)
        return None

    def reworded(self, start: int, end: int, words: str, *quotes: Quote) -> Self:
        """With `words` in place of a range of the text, and pointing at the quotes that they hold."""
        text = as_sentence(self.fact.text[:start] + words + self.fact.text[end:])
        new = [quote.span for quote in quotes if not any(_holds(span, quote.span) for span in self.fact.spans)]
        kept = [span for span in self.fact.spans if not any(_holds(wider, span) for wider in new)]
        return replace(self, fact=replace(self.fact, text=text, spans=tuple(sorted({*kept, *new}))))

    def led_by(self, lead: str, *quotes: Quote) -> Self:
        led = self.reworded(0, len(self.fact.text), f"{lead}, {mid_sentence(self.fact.text, self.vignette)}", *quotes)
        return replace(led, leads=(*self.leads, (lead, quotes)))

    def noting(self, *, time: Quote | None = None, test: Quote | None = None) -> Self:
        if time is None and test is None:
            return self
        fact = replace(
            self.fact, time=time.text if time else self.fact.time, test=test.text if test else self.fact.test
        )
        return replace(self, fact=fact)


@word_cache
def _is_verb_of_care(word: str) -> bool:
    classes = word_classes(word)
    is_listed = classes.verb in _ACTIVE_CARE or classes.verb in cues("context/times", "treating")
    return is_listed or not classes.groups.isdisjoint(_PASSIVE_CARE)


def _holds(outer: Span, inner: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


@lru_cache(maxsize=64)
def _capitalised_within(vignette: str) -> frozenset[str]:
    """The words that it writes with a capital in mid-sentence."""
    return frozenset(re.findall(r"(?<=[a-z] )[A-Z][a-z]*\b", vignette))


def mid_sentence(words: str, vignette: str) -> str:
    """Without the capital that it had for opening a sentence. An acronym, a symbol or a name keeps its own."""
    first = re.match(r"[A-Z][a-z]*(?=[ ,:-]|['’]s\b|$)", words)
    if first is None or (len(first[0]) <= 2 and first[0].lower() not in cues("text/words")) or first[0] == "I":
        return "x" + words[1:] if words.startswith("X-ray") else words
    is_function_word = first[0].lower() in cues("text/words") or first[0] == "Patient"
    may_be_name = first[0].lower() in cues("context/tests", "proper names") or _EPONYM.match(words)
    # "Tumor cells" are named after nobody, where the text has "the tumor".
    is_name = may_be_name and f" {first[0].lower()} " not in vignette
    if not is_function_word and (is_name or first[0] in _capitalised_within(vignette)):
        return words
    return words[0].lower() + words[1:]
