"""Tells the faults of a model's facts that no reviewer can waive from those that take reading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from convert.case import Case, Fact, Sentence, Span
from convert.layout.headings import part_title
from convert.verification.cases import fact_faults, whole_text
from convert.verification.pairing import Fault
from convert.verification.passage import Passage
from convert.verification.record import RecordCheck
from convert.verification.rewording import new_words
from convert.verification.wording import broken_off
from convert.verification.words import keys

# "130 and 5.9 mEq/L": only their order says what each value belongs to.
_SERIES = re.compile(r"\d(?:, |,? and )\d")
# "Not accompanied by A, B, and C" may deny all three, or only the first.
_DENIED_LIST = re.compile(r"(?i)\b(?:no|not|without|denie[sd])\b(?!.*\bbut\b)[^;]*\band\b")
_LONGEST_QUOTE = 300


def firm_faults(
    case: Case, sentences: Sequence[Sentence], facts: Sequence[Fact], draft: Sequence[Fact], doubts: Sequence[Fault]
) -> list[Fault]:
    """What stands against facts that the word-by-word check `doubts`, once they are read as a paraphrase.

    That check also refuses "the angioplasty" for "the procedure", so what only it finds is left to the reviewer.
    """
    source = " ".join(whole_text(case, one) for one in sentences)
    others = [Span(0, sentences[0].span.start), Span(sentences[-1].span.end, len(case.vignette))]
    found = [*_additions(case, sentences, facts, draft), *RecordCheck(case.vignette, others).faults(facts)]
    faults = [_quoting(fault, facts) for fault in found if not _takes_reading(fault, source)]
    if not facts or _has_governor(source):
        faults += [fault for fault in doubts if fault.kind == "invented_fact" or not facts]
    return faults or list(_reversals(case, sentences, facts))


def _additions(
    case: Case, sentences: Sequence[Sentence], facts: Sequence[Fact], draft: Sequence[Fact]
) -> Iterator[Fault]:
    last = sentences[-1]
    stated = [*(whole_text(case, one) for one in sentences), *(one.text for one in draft)]
    known = "\n".join([case.vignette[: last.span.end], part_title(case.vignette, last), *stated])
    for at, fact in enumerate(facts):
        if new := new_words(fact.text, known):
            yield Fault("invented_fact", f"adds {new}, which is neither in the sentence nor before it", at)
        elif broken_off(fact.text, whole_text(case, last)):
            yield Fault("lost_finding", "breaks off before its end", at)


def _takes_reading(fault: Fault, source: str) -> bool:
    if fault.kind == "changed_number":
        return bool(_SERIES.search(source))
    return fault.kind == "changed_negation" and fault.is_doubt and bool(_DENIED_LIST.search(source))


def _has_governor(source: str) -> bool:
    """A word such as "fears" or "will". To drop a mere "says" or "states" is often right."""
    governors = keys("verification/rewording", "governors")
    return any(word.key in governors and word.role != "frame" for word in Passage(source).words)


def _reversals(case: Case, sentences: Sequence[Sentence], facts: Sequence[Fact]) -> Iterator[Fault]:
    """What a paraphrase is forgiven and a cut is not: a denial that is dropped, and "A or B" made into both."""
    for sentence in sentences:
        own = [fact for fact in facts if fact.spans[-1].overlaps(sentence.span)]
        for fault in fact_faults(case, sentence, own, facts) if own else ():
            cuts_alternatives = fault.kind == "invented_fact" and fault.statement is None
            if cuts_alternatives or (fault.kind == "changed_negation" and not fault.is_doubt):
                yield replace(fault, statement=None if fault.statement is None else facts.index(own[fault.statement]))


def _quoting(fault: Fault, facts: Sequence[Fact]) -> Fault:
    if fault.statement is None:
        return fault
    return replace(fault, message=f'"{facts[fault.statement].text[:_LONGEST_QUOTE]}" {fault.message}')
