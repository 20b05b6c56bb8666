"""Checks facts that a model wrote: it may reword a sentence, but only with the source's words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from convert.case import Case, Fact, Sentence, Span
from convert.grammar.word_classes import word_classes
from convert.layout.headings import part_title
from convert.layout.statements import as_stated, labels_of
from convert.layout.table_headings import table_title
from convert.text.lexicon import cues
from convert.verification.carried import carried_spans
from convert.verification.cases import fact_faults
from convert.verification.pairing import Fault, SourceText, Statement
from convert.verification.passage import Passage
from convert.verification.record import RecordCheck
from convert.verification.wording import added_words, broken_off, quoted
from convert.verification.words import Term, key_of, keys

_PUNCTUATION = frozenset(" .,:;'-()")


def rewording_faults(
    case: Case, sentences: Sequence[Sentence], groups: Sequence[Sequence[Fact]], draft: Sequence[Fact]
) -> list[Fault]:
    """How the facts of some neighbouring sentences, in `groups`, depart from them.

    The `draft` is not taken for the truth. It only shows which words may be supplied, and which need no fact.
    """
    facts = list(chain.from_iterable(groups))
    if not facts:
        return [Fault("lost_finding", "the sentence has no facts")]
    source = "\n".join(_stated(case, sentence) for sentence in sentences)
    faults = [
        replace(fault, message=f'"{fact.text[:300]}" {fault.message}')
        for sentence, own in zip(sentences, groups, strict=True)
        for fact in own
        for fault in _additions(fact, sentence, case, source, draft)
    ]
    titles = [table_title(name) for one in sentences for name in labels_of(case.vignette, one)]
    said = Passage("\n".join([*titles, *(as_stated(case.vignette, one).text for one in sentences)]))
    faults += [
        *_losses(said, facts, draft),
        *_freed_claims(said, facts, draft),
    ]
    faults += _moved_modifiers(said, facts)
    # A report is told in the past, whatever one of its sentences or table rows shows.
    faults += () if case.report else _put_in_the_past(source, facts, draft)
    return faults or _changed_meanings(case, sentences, groups)


def new_words(text: str, source: str, *, may_link: bool = True) -> str:
    """The text's words and numbers that the source lacks, listed for a message."""
    statement = Statement(text, SourceText(source), exact=True)
    glue = keys("verification/words", "glue") if may_link else frozenset()
    numbers = (at for at in statement.units if statement.words[at].key not in statement.source.places)
    new = sorted(at for at in {*added_words(statement), *numbers} if statement.words[at].key not in glue)
    marks = sorted({one for one in text if not one.isalnum()} - _PUNCTUATION - set(source))
    return ", ".join(filter(None, [quoted(statement, new), *(f'"{mark}"' for mark in marks)]))


def _stated(case: Case, sentence: Sentence) -> str:
    return "\n".join([*(span.of(case.vignette) for span in sentence.headings), as_stated(case.vignette, sentence).text])


def _additions(fact: Fact, sentence: Sentence, case: Case, source: str, draft: Sequence[Fact]) -> Iterator[Fault]:
    vignette = case.vignette
    quotes = [span.of(vignette) for span in carried_spans(fact, sentence)]
    supplied = [part_title(vignette, sentence), *(one.text for one in draft)]
    # The course of a report has to be put in order, with "after" for its "then" and "subsequent".
    may_link = bool(quotes or fact.time or case.report)
    if new := new_words(fact.text, "\n".join([source, *quotes, *supplied]), may_link=may_link):
        yield Fault("invented_fact", f"adds {new}, which is neither in the sentence nor before it")
    own = Passage("\n".join([source, *(one.text for one in draft if not carried_spans(one, sentence))])).places
    if quotes and own and own.keys().isdisjoint(Passage(fact.text).places):
        yield Fault("invented_fact", "only repeats earlier text")
    if broken_off(fact.text, as_stated(vignette, sentence).text):
        yield Fault("lost_finding", "breaks off before its end")


def _losses(source: Passage, facts: Sequence[Fact], draft: Sequence[Fact]) -> Iterator[Fault]:
    given, kept, drafted = (
        Counter({key: len(places) for key, places in one.places.items()})
        for one in (source, *(Passage("\n".join(fact.text for fact in some)) for some in (facts, draft)))
    )
    spare = keys("verification/words", "sections", "pointing") | keys("verification/rewording", "connectives")
    # "Muscle pain" is one term, and holds the "muscle" of "muscle and joint pain".
    kept.update(key for fact in facts for key in _phrase_parts(Passage(fact.text)))
    lost = [source.places[key][0] for key in ((given & drafted) - kept).keys() - spare]
    if lost := sorted(at for at in lost if source.words[at].role != "label"):
        yield Fault("lost_finding", f"no fact has {quoted(source, lost)} where the sentence does: put that back")


def _phrase_parts(passage: Passage) -> set[str]:
    return {key_of(part) for word in passage.words if " " in word.text for part in word.text.split()}


def _freed_claims(source: Passage, facts: Sequence[Fact], draft: Sequence[Fact]) -> Iterator[Fault]:
    """What the sentence only says is feared, planned or claimed, stated as true."""
    versions = [[{word.key for word in Passage(fact.text).words} for fact in some] for some in (facts, draft)]
    governor: Term | None = None
    uses = Counter(word.key for word in source.words)
    for word in source.words:
        if word.role == "break" or word.text in cues("text/words", "relatives") - {"that"}:
            governor = None
        elif word.key in keys("verification/rewording", "governors"):
            governor = word
        elif governor and word.role == "word" and uses[word.key] == 1:
            is_free, was_free = (any(word.key in one and governor.key not in one for one in some) for some in versions)
            if is_free and not was_free:
                yield Fault("invented_fact", f'a fact has "{word.text}" without the "{governor.text}" that governs it')
                governor = None


def _moved_modifiers(source: Passage, facts: Sequence[Fact]) -> Iterator[Fault]:
    """A word that no longer goes with the word after it, and stands before another item instead."""
    passages = [Passage(fact.text) for fact in facts]
    held = [one.places.keys() | _phrase_parts(one) for one in passages]
    for first, second in _neighbours(source):
        # A word that was read as a unit, like the "PlGF" of "sFlt-1/PlGF", has no place of its own.
        if len(source.places.get(first.key, ())) != 1 or any({first.key, second.key} <= one for one in held):
            continue
        later = {key for key, places in source.places.items() if places[0] > source.places[first.key][0]}
        if any(word.key == first.key and other.key in later for one in passages for word, other in _neighbours(one)):
            yield Fault("invented_fact", f'a fact takes "{first.text}" away from "{second.text}"')


def _neighbours(passage: Passage) -> Iterator[tuple[Term, Term]]:
    return ((one, other) for one, other in pairwise(passage.words) if one.role == other.role == "word")


def _put_in_the_past(source: str, facts: Sequence[Fact], draft: Sequence[Fact]) -> Iterator[Fault]:
    given = {word.text for word in Passage("\n".join([source, *(fact.text for fact in draft)])).words}
    past = cues("verification/rewording", "past")
    if given.isdisjoint(past) and not any("past" in word_classes(word).forms for word in given):
        for fact in facts:
            words = {word.text for word in Passage(fact.text).words}
            # "Has had" is no past tense, and a quote brings its own.
            if words & past and words.isdisjoint(("has", "have")) and not fact.time and not fact.test:
                yield Fault("invented_fact", f'"{fact.text[:300]}" changes the tense')


def _is_certain(fault: Fault, *, is_paired: bool) -> bool:
    """Whether no rewording excuses a fault of the exact check.

    That check takes a fact for a plain cut. It can't follow values paired by "respectively", and it often mistakes
    how far a relative reaches in a list.
    """
    cuts_alternatives = fault.kind == "invented_fact" and fault.statement is None
    changes_value = fault.kind.startswith("changed_") and fault.kind != "changed_person" and not is_paired
    return cuts_alternatives or (changes_value and not fault.is_doubt) or fault.kind == "wrong_context"


def _changed_meanings(case: Case, sentences: Sequence[Sentence], groups: Sequence[Sequence[Fact]]) -> list[Fault]:
    """Numbers, sides, negation, persons and context. What is no plain cut is read as a paraphrase, as in an audit."""
    facts = list(chain.from_iterable(groups))
    exact = [fault for one, own in zip(sentences, groups, strict=True) for fault in fact_faults(case, one, own, facts)]
    is_paired = any("respectively" in one.span.of(case.vignette) for one in sentences)
    if certain := [fault for fault in exact if _is_certain(fault, is_paired=is_paired)]:
        return certain
    # The exact check sets quotes aside, so it can't see a negation that one brings in.
    quotes = (span for one, own in zip(sentences, groups, strict=True) for f in own for span in carried_spans(f, one))
    if not exact and not any(Passage(span.of(case.vignette)).has_negation for span in quotes):
        return []
    others = [Span(0, sentences[0].span.start), Span(sentences[-1].span.end, len(case.vignette))]
    return [
        fault
        if fault.statement is None
        else replace(fault, message=f'"{facts[fault.statement].text[:300]}" {fault.message}')
        for fault in RecordCheck(case.vignette, others).faults(facts)
    ]
