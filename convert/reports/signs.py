"""Lists the signs by which a sentence's phase is weighed: what it says, and where in the story it stands."""

import re
from collections.abc import Iterator, Sequence

from convert.case import Fact
from convert.labelling.statements import CuedText
from convert.reports.acts import Telling
from convert.reports.giveaways import Naming
from convert.reports.plainness import Plainness
from convert.reports.turns import Turns

_WORD = re.compile(r"[a-z]+")
# What these groups of clinical_roles.txt mean depends on the stretch of the story, and on what the statement does.
_SHIFTING = frozenset(
    {"operation", "treatment", "caring", "doing", "attempt", "decision", "operative"}
    | {"examination", "specimen", "tissue", "result", "weighing", "diagnosing"}
    | {"past", "earlier", "baseline", "follow-up", "response", "repeat", "end"}
)
_PARTS = 5
_OPENING_SENTENCES = 3


class Signs:
    """Of one report. `told` has its sentences, and `naming` how much of the diagnosis each affirms."""

    def __init__(self, told: Sequence[Telling], naming: Sequence[Naming], turns: Turns) -> None:
        self._told, self._naming, self._turns = told, naming, turns
        # The first sentence may name the diagnosis only to introduce the report.
        self._named = [at for at, named in enumerate(naming) if at and named != "none"]
        self._plainness = Plainness(told, turns)

    def of(self, at: int, facts: Sequence[Fact], part: tuple[Telling, Naming] | None = None) -> set[str]:
        """Of the sentence with these facts, or of a part of it."""
        statement, naming = part or (self._told[at], self._naming[at])
        return {
            f"names diagnosis: {naming}",
            *_of_wording(statement),
            *_of_labels(facts),
            *self._of_place(at, statement),
        }

    def _of_place(self, at: int, statement: Telling) -> Iterator[str]:
        for place in (f"stretch: {self._turns.stretch(at)}", f"diagnosis named: {self._where_named(at)}"):
            yield from (place, f"{place}, {statement.role}")
        side = "history" if self._turns.is_backstory(at) else "search" if at <= self._turns.verdict else "settled"
        yield from (f"cue in {side}: {cue}" for cue in statement.cues & _SHIFTING)
        yield f"sentence: {at + 1}" if at < _OPENING_SENTENCES else f"fifth: {at * _PARTS // len(self._told) + 1}"
        if statement.tests:
            yield "test: repeated" if self._plainness.is_repeated(at, statement) else "test: first"
        if plain := self._plainness.of(at, statement):
            yield f"plainly: {plain}"
        # The next sentence often says whether a remedy failed or helped.
        for following in self._told[at + 1 : at + 2]:
            yield from (f"next cue: {cue}" for cue in following.cues & {"attempt", "response"})

    def _where_named(self, at: int) -> str:
        if not self._named:
            return "never"
        return "not yet" if at <= self._named[0] else "no more" if at >= self._named[-1] else "before and after"


def _of_wording(statement: Telling) -> Iterator[str]:
    yield from (f"role: {statement.role}", f"source: {statement.source}")
    yield from (f"cue: {cue}" for cue in statement.cues)
    yield from (f"cue in lead-in: {cue}" for cue in statement.cues - statement.matter)
    yield from (f"cue in {statement.role}: {cue}" for cue in statement.cues & _SHIFTING)
    yield from (f"section cue: {cue}" for cue in CuedText.read(statement.text).cued)
    traits = {
        "reported by a test": statement.has_source_as_subject,
        "drug": statement.names_drug,
        "trouble": statement.names_trouble,
        "about a person": statement.is_about_person,
        "dated": statement.is_dated,
        "after care": statement.follows_care,
        "act": statement.tells_of_act,
        "visit": statement.moves_patient,
        "complaint": statement.tells_complaint,
        "figure": any(map(str.isdigit, statement.text)),
    }
    yield from (f"trait: {trait}" for trait, holds in traits.items() if holds)
    words = _WORD.findall(statement.text.lower())
    yield from (f"word: {word}" for word in words)
    yield from (f"first word: {word}" for word in words[:1])


def _of_labels(facts: Sequence[Fact]) -> Iterator[str]:
    for fact in facts:
        yield from (f"label: {fact.section}", f"assertion: {fact.assertion}", f"subject: {fact.subject}")
        yield from (f"context: {name}" for name, words in (("time", fact.time), ("test", fact.test)) if words)
