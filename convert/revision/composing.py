"""Turns a model's statement into a fact. Its spans are found here, and never taken from the model."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from convert.case import Case, Fact, Sentence, Span
from convert.grammar.rendering import as_sentence
from convert.labelling.assertions import assertion_of
from convert.layout.cleaning import clean_text
from convert.llm.revising import ProposedFact
from convert.verification.carried import carried_spans
from convert.verification.locate import locate_facts
from convert.verification.pairing import SourceText, Statement
from convert.verification.passage import Passage
from convert.verification.wording import added_words

_MOST_QUOTES = 8


@dataclass(frozen=True)
class Composer:
    """Composes the facts of one sentence."""

    case: Case
    sentence: Sentence
    # The rules' facts for it, and for any sentences that are joined to it.
    draft: Sequence[Fact]
    # Earlier sentences that have no facts of their own, since this one takes them in.
    joined: Sequence[Sentence] = ()
    # What an askable fact may not quote.
    withheld: Sequence[Span] = ()

    def fact(self, proposed: ProposedFact) -> Fact:
        text = tidied(proposed.text)
        nearest = closest(text, self.draft)
        if text == nearest.text and nearest.spans[-1].overlaps(self.sentence.span):
            return self.relabelled(nearest, proposed)
        fact = self.relabelled(replace(nearest, text=text, assertion=assertion_of(text)), proposed)
        time = self._context(text, proposed.time, nearest.time)
        test = self._context(text, proposed.test, nearest.test)
        barred = () if fact.visibility == "withheld" else self.withheld
        quotes = [time, test, *(self._find(quote, barred) for quote in proposed.quotes[:_MOST_QUOTES])]
        return replace(
            fact,
            spans=self._spans(text, [span for span in quotes if span], barred),
            time=" ".join(time.of(self.case.vignette).split()) if time else None,
            test=" ".join(test.of(self.case.vignette).split()) if test else None,
            method="llm",
        )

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

    def _context(self, text: str, *candidates: str | None) -> Span | None:
        """The first time or test that both the fact and the source state."""
        found = (self._find(words, ()) for words in candidates if words and _pattern(words).search(text))
        return next(filter(None, found), None)

    def _find(self, words: str, barred: Sequence[Span]) -> Span | None:
        """The last place that has these words, up to the end of the sentence."""
        matches = _pattern(words).finditer(self.case.vignette, 0, self.sentence.span.end) if words.strip() else ()
        places = [span for match in matches if not any(map((span := Span(*match.span())).overlaps, barred))]
        return places[-1] if places else None

    def _unlisted(self, text: str, carried: Sequence[Span], barred: Sequence[Span]) -> list[Span]:
        """The earlier words that the fact takes without listing them. A number, a side or a person must be listed."""
        spans = (*carried, *(span for one in (*self.joined, self.sentence) for span in one.spans))
        known = SourceText("\n".join(span.of(self.case.vignette) for span in spans))
        statement = Statement(text, known, exact=True)
        return [span for at in added_words(statement) if (span := self._find(statement.quote(at), barred))]

    def _spans(self, text: str, quotes: list[Span], barred: Sequence[Span]) -> tuple[Span, ...]:
        vignette, sentence = self.case.vignette, self.sentence
        said = _terms(text)
        drafted = (span for fact in self.draft for span in carried_spans(fact, sentence))
        inherited = [span for span in drafted if not any(map(span.overlaps, barred))]
        # A quote counts only if the fact uses it.
        carried = [span for span in quotes if _terms(span.of(vignette)) & said or _has(text, span.of(vignette))]
        missing = said - _terms(" ".join(span.of(vignette) for span in (*carried, *sentence.spans)))
        carried += [span for span in inherited if missing & (terms := _terms(span.of(vignette))) and terms <= said]
        carried += self._unlisted(text, carried, barred)
        within = sorted({span for one in (*self.joined, sentence) for span in one.spans})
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
    ours, theirs = _terms(one), _terms(other)
    return len(ours & theirs) / (len(ours | theirs) or 1)


def _terms(text: str) -> set[str]:
    return set(Passage(text).places)


def _has(text: str, words: str) -> bool:
    return bool(_pattern(words).search(text))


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
