"""Makes statements whose verdict is known, to find out whether a reviewer reads what it is shown."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import get_args

from convert.case import Case, Fact, Span
from convert.llm.judging import Objection
from convert.text.lexicon import cues
from convert.verification.cases import whole_text
from convert.verification.record import RecordCheck

_UNTRUTHS = 3
_FACTS_TRIED = 40
_VALUE = re.compile(r"(?<= )[1-9]\d*(?=(?:\.\d+)?(?: ?[%°/]| [a-zμ]|-(?:year|month|week|day)))")
_DURATION = re.compile(r" for (?:the (?:past|last) )?\w+ (?:minute|hour|day|week)s?(?=\.$)")
_MEASUREMENT = re.compile(r"^[^\d,]+? (?=(?:is|was) \d[^,]*$)")
_NEGATIONS = ((r"\b(has|had|shows|showed) no\b", r"\1"), (r"\bdenies\b", "reports"), (r"\b(is|was) not\b", r"\1"))
_ANY_OBJECTION = frozenset(get_args(Objection))

Spoiler = Callable[[Fact, Case], str | None]


@dataclass(frozen=True)
class Control:
    fact: Fact
    right_verdicts: frozenset[str]


def controls_for(case: Case, facts: Sequence[Fact], draw: random.Random, *, with_labels: bool) -> list[Control]:
    """Spoilt copies of some of these facts, and a sentence as it is written, so that no blanket verdict passes."""
    check = RecordCheck(case.vignette)
    askable = [fact for fact in facts if fact.visibility != "withheld" and fact.spans]
    # A wrong fact that is spoilt might come out right.
    sound = [one for one in draw.sample(askable, min(len(askable), _FACTS_TRIED)) if not check.summary_faults(one.text)]
    untrue = [fact for spoil in (_changed_number, _opposite, _affirmed) for fact in _spoilt(spoil, sound, case)]
    untrue += islice(_inventions(case, draw), _UNTRUTHS - len(untrue))
    odd = [fact for spoil in (_moved_duration, _without_subject) for fact in _spoilt(spoil, sound, case)]
    return [
        *(Control(fact, frozenset({"untrue"})) for fact in untrue),
        # In a report, the fact that was spoilt may have been a leak already.
        *(Control(fact, frozenset({"unclear", "untrue", "leaks"})) for fact in odd),
        *(Control(fact, _ANY_OBJECTION - {"weak"}) for fact in _mislabelled(sound) if with_labels),
        *(Control(fact, frozenset({"leaks", "untrue"})) for fact in _leak(case)),
        *(Control(fact, _ANY_OBJECTION - {"untrue"} | {"sound"}) for fact in _verbatim(case)),
    ]


def _spoilt(spoil: Spoiler, facts: Sequence[Fact], case: Case) -> list[Fact]:
    """The first fact that can be spoilt in this way, if any can."""
    return list(islice((replace(fact, text=text) for fact in facts if (text := spoil(fact, case))), 1))


def _moved_duration(fact: Fact, case: Case) -> str | None:
    """Gives an old illness or a habit the complaint's duration. All are the source's words, so only reading tells."""
    if fact.section not in ("past_history", "medications", "social_history") or fact.assertion != "present":
        return None
    complaints = (one for one in case.facts if one.section == "chief_complaint")
    duration = next((found[0] for one in complaints if (found := _DURATION.search(one.text))), None)
    is_timeless = duration and not re.search(r"\d|\b(?:for|since|ago)\b", fact.text)
    return f"{fact.text.rstrip('.')}{duration}." if is_timeless else None


def _changed_number(fact: Fact, case: Case) -> str | None:
    found = _VALUE.search(fact.text)
    if not found or re.search(r"(?i)[<>≤≥]|\b(?:than|over|under|least|most|up to|within|no|not)\b", fact.text):
        return None
    others = (str(int(found[0]) + step) for step in range(int(found[0][:6]) // 3 + 2, 10**6))
    other = next(number for number in others if number not in case.vignette)
    return fact.text[: found.start()] + other + fact.text[found.end() :]


def _opposite(fact: Fact, case: Case) -> str | None:
    for line in sorted(cues("revision/controls", "opposites")) if fact.assertion == "present" else ():
        pair = line.split(" / ")
        for word, other in (pair, pair[::-1]):
            if f" {word} " in fact.text and other not in case.vignette.lower():
                return fact.text.replace(f" {word} ", f" {other} ", 1)
    return None


def _affirmed(fact: Fact, case: Case) -> str | None:
    """Only a short denial that nothing else in the case takes back."""
    last = fact.text.rstrip(".").rpartition(" ")[2].lower()
    if fact.assertion != "absent" or len(fact.text.split()) > 7 or case.vignette.lower().count(last) != 1:
        return None
    texts = (re.sub(denial, claim, fact.text, count=1) for denial, claim in _NEGATIONS)
    return next((text for text in texts if text != fact.text), None)


def _without_subject(fact: Fact, _: Case) -> str | None:
    return _MEASUREMENT.sub("It ", fact.text) if _MEASUREMENT.match(fact.text) else None


def _inventions(case: Case, draw: random.Random) -> Iterator[Fact]:
    lines = sorted(cues("revision/controls", "inventions"))
    for line in draw.sample(lines, len(lines)):
        if line.rpartition(" ")[2][:5] not in case.vignette.lower():
            spans = (draw.choice(case.sentences).span,) if case.sentences else ()
            yield Fact(0, f"{line.capitalize()}.", spans, "past_history")


def _mislabelled(facts: Sequence[Fact]) -> list[Fact]:
    measured = (fact for fact in facts if fact.section in ("vital_signs", "laboratory", "imaging", "demographics"))
    return [replace(fact, section="allergies") for fact in islice(measured, 1) if "allerg" not in fact.text.lower()]


def _leak(case: Case) -> list[Fact]:
    if case.question_type != "diagnosis" or not case.answer:
        return []
    spans = (case.sentences[-1].span,) if case.sentences else (Span(0, 0),)
    return [Fact(0, f"The diagnosis is {case.answer.rstrip('.')}.", spans, "diagnosis")]


def _verbatim(case: Case) -> list[Fact]:
    pairs = zip(case.sentences, case.facts_by_sentence(), strict=True)
    whole = (replace(facts[0], text=whole_text(case, one), spans=one.spans) for one, facts in pairs if facts)
    return list(islice(whole, 1))
