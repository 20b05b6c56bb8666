"""Verifies one sentence's facts, in both directions."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from convert.verification.attribution import person_faults
from convert.verification.pairing import Fault, SourceText, Statement
from convert.verification.people import People, other_people
from convert.verification.polarity import polarity_faults
from convert.verification.values import value_faults
from convert.verification.wording import broken_off, crossing, invention, losses

__all__ = ["Fault", "find_faults"]


def find_faults(
    source: str, statements: Sequence[str], *, context: str = "", headings: str = "", excused: Set[str] = frozenset()
) -> list[Fault]:
    """How the statements fail to say all that the source says, and only that.

    `context` is the text before the source. A statement may take from it what a pronoun stands for.
    `headings` are those of a table row. They are part of the source, but a bare "Test results:" needs no fact.
    `excused` holds the keys of words that the statements may drop.
    """
    if not headings and len(statements) == 1 and statements[0].rstrip(".") == source.rstrip("."):
        return []
    for number, text in enumerate(statements):
        if broken_off(text, source):
            return [_naming_its_fact(Fault("lost_finding", "breaks off before its end", number), statements)]
    whole = f"{headings}\n{source}" if headings else source
    passage = SourceText(whole)
    facts = [Statement(text, passage, exact=True) for text in statements]
    # "The patient" for "she" may be wrong, which only the context can tell.
    needs_context = any(fact.new_keys or _adds_patient(fact.text, source) for fact in facts)
    before = SourceText(context) if context and needs_context else None
    names_others = any(not other_people().isdisjoint(text.places) for text in (passage, before) if text)
    people = People(passage, People(before) if before else None) if names_others else None
    faults = [
        replace(fault, statement=number)
        for number, fact in enumerate(facts)
        for fault in _statement_faults(fact, people, before)
    ]
    faults += [*polarity_faults(passage, facts), *losses(passage, facts, headings, excused)]
    return [_naming_its_fact(fault, statements) for fault in faults]


def _adds_patient(statement: str, source: str) -> bool:
    return "patient" in statement.lower() and "patient" not in source.lower()


def _statement_faults(fact: Statement, people: People | None, context: SourceText | None) -> Iterator[Fault]:
    yield from value_faults(fact)
    yield from person_faults(fact, people, context)
    if fault := invention(fact, context) or crossing(fact):
        yield fault


def _naming_its_fact(fault: Fault, statements: Sequence[str]) -> Fault:
    if fault.statement is None:
        return fault
    return replace(fault, message=f'"{statements[fault.statement][:300]}" {fault.message}')
