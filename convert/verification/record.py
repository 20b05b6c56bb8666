"""Checks facts that paraphrase a whole record, as another benchmark's or a reviewer's do."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from convert.case import Fact, Span
from convert.layout.statements import all_as_stated
from convert.text.shorthand import spelled_out
from convert.verification.attribution import person_faults
from convert.verification.inventions import paraphrase_invention
from convert.verification.locate import spans_of
from convert.verification.omissions import omissions
from convert.verification.pairing import Fault, SourceText, Statement
from convert.verification.people import People, other_people
from convert.verification.polarity import polarity_faults
from convert.verification.values import value_faults


class RecordCheck:
    """Unlike the check of one sentence's facts, this gives a paraphrase the benefit of the doubt."""

    def __init__(self, vignette: str, excused: Sequence[Span] = ()) -> None:
        """`excused` holds the parts that need no fact, such as the question."""
        self._stated = all_as_stated(vignette)
        self._source = SourceText(self._stated.text)
        self._excused = list(map(self._stated.in_text, excused))

    def locate(self, text: str) -> tuple[Span, ...]:
        return tuple(dict.fromkeys(map(self._stated.in_source, spans_of(self._statement(text)))))

    def faults(self, facts: Sequence[Fact]) -> list[Fault]:
        """What the facts get wrong, then what they leave out. A fact's spans say where to look first."""
        source = self._source
        statements = [self._statement(fact.text, fact.spans) for fact in facts]
        wrong = self._misstatements(statements)
        changed = {place for fault in wrong for place in fault.places}
        return [*wrong, *omissions(source, statements, self._excused, changed)]

    def summary_faults(self, text: str) -> list[Fault]:
        """What a text gets wrong that needn't say everything, such as the opening."""
        return self._misstatements([self._statement(text)])

    def _statement(self, text: str, spans: Sequence[Span] = ()) -> Statement:
        hint = self._source.sentences_in([self._stated.in_text(span) for span in spans])
        return Statement(spelled_out(text), self._source, exact=False, hint=hint)

    @cached_property
    def _people(self) -> People | None:
        return None if other_people().isdisjoint(self._source.places) else People(self._source)

    def _misstatements(self, statements: Sequence[Statement]) -> list[Fault]:
        found = [
            replace(fault, statement=number)
            for number, statement in enumerate(statements)
            for fault in self._statement_faults(statement)
        ]
        found = _without_false_swaps(found, statements)
        invented = {fault.statement for fault in found if fault.kind == "invented_fact"}
        found += [fault for fault in polarity_faults(self._source, statements) if fault.statement not in invented]
        # One fault of a kind says enough about one fact.
        merged: dict[tuple[int, str], Fault] = {}
        for fault in found:
            if fault.statement is not None:
                key = fault.statement, fault.kind
                first = merged.get(key) or replace(fault, source=statements[fault.statement].quote_home())
                merged[key] = replace(first, places=first.places + fault.places)
        return [merged[key] for key in sorted(merged)]

    def _statement_faults(self, statement: Statement) -> Iterator[Fault]:
        if fault := paraphrase_invention(statement):
            yield fault
        else:
            yield from value_faults(statement)
            yield from person_faults(statement, self._people, None)


def _without_false_swaps(faults: list[Fault], statements: Sequence[Statement]) -> list[Fault]:
    """One of the source's numbers has taken no other's place, if a sound fact states that other number."""
    faulty = {fault.statement for fault in faults}
    kept = {place for number, one in enumerate(statements) if number not in faulty for place in one.pairs.values()}

    def is_false(fault: Fault) -> bool:
        if fault.kind != "changed_number" or fault.statement is None or kept.isdisjoint(fault.places):
            return False
        statement = statements[fault.statement]
        source = statement.source
        segments = (source.segment_at[statement.pairs[at]] if at in statement.pairs else None for at in statement.units)
        # Each number must also stand beside a word that it goes with in the source.
        return bool(statement.units) and all(
            segment and any(source.words[at].key in statement.places for at in segment.content) for segment in segments
        )

    return [fault for fault in faults if not is_false(fault)]
