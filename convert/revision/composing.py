"""Turns a model's statement into a fact. Its spans are found here, and never taken from the model."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from convert.case import Case, Fact, Sentence, Span
from convert.grammar.rendering import as_sentence
from convert.labelling.assertions import assertion_of
from convert.layout.cleaning import clean_text
from convert.llm.revising import ProposedFact
from convert.revision.borrowing import borrowed_spans
from convert.verification.carried import reach_faults
from convert.verification.locate import locate_facts
from convert.verification.passage import Passage


@dataclass(frozen=True)
class Composer:
    """Composes the facts of one sentence."""

    case: Case
    sentence: Sentence
    # The rules' facts for it, and for any sentences that are joined to it.
    draft: Sequence[Fact]
    # Earlier sentences that have no facts of their own, since this one takes them in.
    joined: Sequence[Sentence] = ()

    def fact(self, proposed: ProposedFact) -> Fact:
        text = tidied(proposed.text)
        nearest = closest(text, self.draft)
        if text == nearest.text and nearest.spans[-1].overlaps(self.sentence.span):
            return self.relabelled(nearest, proposed)
        fact = self.relabelled(replace(nearest, text=text, assertion=assertion_of(text)), proposed)
        time = self._context(text, proposed.time, nearest.time)
        test = self._context(text, proposed.test, nearest.test)
        spans = self._spans(text, [span for span in (time, test) if span])
        fact = replace(fact, spans=spans, time=None, test=None, method="llm")
        timed = self._if_in_reach(replace(fact, time=self._words(time))) or fact
        return self._if_in_reach(replace(timed, test=self._words(test))) or timed

    def relabelled(self, fact: Fact, proposed: ProposedFact) -> Fact:
        """A label that the model left out stays. Only in a case report may it change what is withheld."""
        labelled = replace(
            fact,
            section=proposed.section or fact.section,
            assertion=proposed.assertion or fact.assertion,
            subject=proposed.subject or fact.subject,
        )
        if self.case.report and proposed.withheld not in (None, fact.visibility == "withheld"):
            labelled = replace(labelled, visibility="withheld" if proposed.withheld else "on_request")
        return labelled if labelled == fact else replace(labelled, method="llm")

    def _if_in_reach(self, fact: Fact) -> Fact | None:
        """A story may return to an earlier time or test, which only the review can tell. The field then stays null."""
        return None if any(reach_faults(fact, self.sentence, self.case.vignette)) else fact

    def _words(self, span: Span | None) -> str | None:
        return " ".join(span.of(self.case.vignette).split()) if span else None

    def _context(self, text: str, *candidates: str | None) -> Span | None:
        """The first time or test that both the fact and the source state."""
        found = (self._find(words) for words in candidates if words and _pattern(words).search(text))
        return next(filter(None, found), None)

    def _find(self, words: str) -> Span | None:
        """The last place that has these words, up to the end of the sentence."""
        matches = list(_pattern(words).finditer(self.case.vignette, 0, self.sentence.span.end))
        return Span(*matches[-1].span()) if matches else None

    def _spans(self, text: str, context: Sequence[Span]) -> tuple[Span, ...]:
        vignette, sentence = self.case.vignette, self.sentence
        within = sorted({span for one in (*self.joined, sentence) for span in one.spans})
        carried = [*context, *borrowed_spans(text, vignette, [*within, *context], sentence.span.start)]
        (own,) = locate_facts(vignette, [text], within=within)
        if not any(span.overlaps(sentence.span) for span in own):
            own = (*own, sentence.span)
        headed = (next(filter(span.overlaps, sentence.headings), span) for span in (*own, *carried))
        return tuple(_merged(headed))


def tidied(text: str) -> str:
    """On one line, in the characters that cleaning leaves in a vignette."""
    return as_sentence(clean_text(text))


def closest(text: str, facts: Sequence[Fact]) -> Fact:
    """The fact that shares the most with this text."""
    return max(facts, key=lambda fact: (fact.text == text, likeness(text, fact.text)))


def likeness(one: str, other: str) -> float:
    ours, theirs = terms_of(one), terms_of(other)
    return len(ours & theirs) / (len(ours | theirs) or 1)


def terms_of(text: str) -> set[str]:
    return set(Passage(text).places)


def _pattern(words: str) -> re.Pattern[str]:
    parts = clean_text(words).strip(" .,;:").split()
    return re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, parts)) + r"(?!\w)" if parts else "(?!)", re.IGNORECASE)


def _merged(spans: Iterable[Span]) -> Iterator[Span]:
    current, *rest = sorted(spans)
    for span in rest:
        if span.overlaps(current):
            current = Span(current.start, max(current.end, span.end))
        else:
            yield current
            current = span
    yield current
