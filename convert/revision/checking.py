"""Tells the faults of a model's facts that no reviewer can waive from those that take reading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from convert.case import Case, Fact, Sentence, Span
from convert.layout.headings import part_title
from convert.verification.carried import carried_spans
from convert.verification.cases import fact_faults, whole_text
from convert.verification.pairing import Fault
from convert.verification.passage import Passage
from convert.verification.people import other_people
from convert.verification.record import RecordCheck
from convert.verification.rewording import new_words, rewording_faults
from convert.verification.wording import broken_off
from convert.verification.words import keys

# "130 and 5.9 mEq/L": only their order says what each value belongs to.
_SERIES = re.compile(r"\d(?:, |,? and )\d")
# A denial and the word after it, which each piece of "not accompanied by A, B, and C" repeats.
_DENIAL = re.compile(r"(?i)\b(?:no|not|without|never) \w+")
# The checks may let a denial run on into the clause after it.
_CLAUSE_AFTER_DENIAL = re.compile(r"(?i)\b(?:no|not|without|never|denie[sd])\b.*\b(?:who|which|because)\b")
# The "infection" of "this infection", which a fact may replace with its name.
_POINTED_AT = re.compile(r"(?i)\b(?:the|this|these|other|after) (\w+)")
# As a sentence's subject, these are often the patient: "Her mother says that he is ill. Her son has a rash."
_MAY_BE_PATIENT = frozenset({"son", "daughter"})
_LONGEST_QUOTE = 300


class Findings(NamedTuple):
    # No reviewer can waive these.
    faults: tuple[Fault, ...] = ()
    # What only the word-by-word check finds, which also refuses "the angioplasty" for "the procedure".
    doubts: tuple[Fault, ...] = ()


def check(case: Case, sentences: Sequence[Sentence], facts: Sequence[Fact], draft: Sequence[Fact]) -> Findings:
    """What stands against these facts as another version of the `draft` of some neighbouring sentences."""
    if sorted(fact.text for fact in facts) == sorted(fact.text for fact in draft):
        return Findings()
    groups = replace(case, sentences=tuple(sentences), facts=tuple(facts)).facts_by_sentence()
    doubts = tuple(rewording_faults(case, sentences, groups, draft))
    if not doubts or not facts:
        return Findings(doubts)
    source = " ".join(whole_text(case, one) for one in sentences)
    found = _as_paraphrase(case, sentences, facts, draft, source)
    faults = [_quoting(fault, facts) for fault in found if not _takes_reading(fault, facts, source)]
    # A doubt that is about a word such as "fears" is no mere doubt.
    quoted = [f'"{word}"' for word in _governors(source)]
    faults += [fault for fault in doubts if any(word in fault.message for word in quoted)]
    reversals = (one for one in _reversals(case, sentences, groups, facts) if not _takes_reading(one, facts, source))
    return Findings(tuple(faults or reversals), doubts)


def _as_paraphrase(
    case: Case, sentences: Sequence[Sentence], facts: Sequence[Fact], draft: Sequence[Fact], source: str
) -> list[Fault]:
    """What is wrong even if the facts may put the sentences in other words."""
    others = [Span(0, sentences[0].span.start), Span(sentences[-1].span.end, len(case.vignette))]
    found = [*_additions(case, sentences, facts, draft), *RecordCheck(case.vignette, others).faults(facts)]
    if not any(carried_spans(fact, sentences[0]) for fact in facts):
        return found
    renamed = {f'no fact has "{noun}"' for noun in _POINTED_AT.findall(source)}
    return [fault for fault in found if fault.message not in renamed]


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


def _takes_reading(fault: Fault, facts: Sequence[Fact], source: str) -> bool:
    """Whether the sentence is of a kind in which the checks often mistake what goes with what."""
    if fault.kind == "changed_number":
        return bool(_SERIES.search(source))
    if fault.kind == "changed_person":
        return _only_mentions_others(source)
    if fault.kind != "changed_negation" or fault.statement is None:
        return False
    if fault.is_doubt:
        return any(denial in source for denial in _DENIAL.findall(facts[fault.statement].text))
    return bool(_CLAUSE_AFTER_DENIAL.search(source))


def _only_mentions_others(source: str) -> bool:
    """Whether it speaks of somebody else, who is not plainly its subject."""
    words = [word for word in Passage(source).words if word.role != "grammar"]
    if words and words[0].key in other_people():
        return words[0].text in _MAY_BE_PATIENT
    return any(word.key in other_people() for word in words)


def _governors(source: str) -> Iterator[str]:
    """Words such as "will", or "fears" before "that". It is often right to drop a mere "says"."""
    for word, following in pairwise(Passage(source).words):
        governs = word.role == "grammar" or (word.role != "frame" and following.text in ("that", "to"))
        if governs and word.key in keys("verification/rewording", "governors"):
            yield word.text


def _reversals(
    case: Case, sentences: Sequence[Sentence], groups: Sequence[Sequence[Fact]], facts: Sequence[Fact]
) -> Iterator[Fault]:
    """What a paraphrase is forgiven and a cut is not: a denial that is dropped, and "A or B" made into both."""
    for sentence, own in zip(sentences, groups, strict=True):
        for fault in fact_faults(case, sentence, own, facts) if own else ():
            cuts_alternatives = fault.kind == "invented_fact" and fault.statement is None
            if cuts_alternatives or (fault.kind == "changed_negation" and not fault.is_doubt):
                yield replace(fault, statement=None if fault.statement is None else facts.index(own[fault.statement]))


def _quoting(fault: Fault, facts: Sequence[Fact]) -> Fault:
    if fault.statement is None:
        return fault
    return replace(fault, message=f'"{facts[fault.statement].text[:_LONGEST_QUOTE]}" {fault.message}')
