"""Says what a statement plainly is by its own words, which outweighs where in the story it stands."""

import re
from collections.abc import Sequence
from typing import Literal

from convert.reports.acts import Telling
from convert.reports.role_cues import FINDINGS, PAST
from convert.reports.turns import Turns

Plain = Literal["history", "evidence", "course"]

_RELATIVE = (
    r"(?:(?:One|Two|Both|None|Neither|All) (?:of )?)?(?:(?i:his|her|the patient['’]s) )?(?:\w+ )?"
    r"(?:parents|mother|father|sib(?:ling)?s?|brothers?|sisters?) (?:had|has|and other|also had|died)\b"
)
_OF_HISTORY = (
    r"(?i:(?:from|in|on|regarding) (?:his |her |the )?(?:\w+ ){1,2}history\b|(?:\S+ ){1,4}history (?:includ|was|is))"
)
_DENIED_PAST = r"(?:S?[Hh]e|The patient|There) (?:had|has|was) no (?:\w+ ){0,2}(?:history|prior)\b"
_HISTORY = re.compile(f"{_RELATIVE}|{_OF_HISTORY}|{_DENIED_PAST}")
_RULED_OUT = re.compile(r"\b(?:was|were) (?:\w+ )?(?:ruled out|excluded)\b")


class Plainness:
    """Of one report, whose sentences are `told`."""

    def __init__(self, told: Sequence[Telling], turns: Turns) -> None:
        self._told, self._turns = told, turns
        recent = [at for at, one in enumerate(told) if not turns.is_backstory(at) and not one.cues & PAST]
        # Where the first care is told, the first operation, and the first discharge or check-up after care.
        self._treated = next((at for at in recent if told[at].role == "care"), len(told))
        gone = (at for at in recent if at > self._treated and told[at].cues & {"end", "check-up"})
        self._operated = next((at for at in recent if _is_operation(told[at])), len(told))
        self._home = next(gone, len(told))
        self._first_done: dict[str, int] = {}
        for at, sentence in enumerate(told):
            for test in sentence.tests if sentence.role == "finding" else ():
                self._first_done.setdefault(test, at)

    def is_repeated(self, at: int, statement: Telling) -> bool:
        """Whether an earlier sentence gives a result of its test."""
        return any(self._first_done.get(test, at) < at for test in statement.tests)

    def of(self, at: int, statement: Telling) -> Plain | None:
        is_old = statement.is_long_past and statement.is_about_person and not statement.is_later
        if is_old or _HISTORY.match(statement.text):
            return "history"
        if statement.cues & {"standing", "before the visit"}:
            return "evidence"
        if self._turns.is_backstory(at) or statement.cues & {"attempt", *PAST}:
            return None
        is_over = "end" in statement.cues and (statement.role == "course" or at >= self._turns.verdict)
        is_in_theatre = _is_operation(statement) or (at > self._operated and _is_step(statement))
        if is_over or is_in_theatre or (at > self._treated and self._tells_effect(at, statement)):
            return "course"
        is_ruled_out = at < self._treated and statement.role != "care" and _RULED_OUT.search(statement.text)
        is_found = self._is_first_result(at, statement) or self._is_first_look(at, statement)
        return "evidence" if is_ruled_out or is_found else None

    def _is_first_look(self, at: int, statement: Telling) -> bool:
        """What the surgeon sees on exploring, before the steps of the operation."""
        is_exploring = at - 1 == self._operated and "operative" in self._told[at - 1].matter
        return is_exploring and "result" in statement.matter and statement.role != "care" and not statement.is_later

    def _tells_effect(self, at: int, statement: Telling) -> bool:
        if "specimen" in statement.cues or statement.shows_trouble:
            return False
        if statement.is_swing:
            return True
        if statement.is_dated and ("check-up" in statement.cues or at > self._turns.verdict):
            return True
        is_result = statement.role == "finding" and statement.has_source_as_subject
        return statement.follows_care if is_result else bool(statement.cues & {"response", "outcome"})

    def _is_first_result(self, at: int, statement: Telling) -> bool:
        if statement.role != "finding" or not statement.source or statement.cues & {"caring", "operative", "technique"}:
            return False
        is_first_test = bool(statement.tests) and not self.is_repeated(at, statement)
        if at < self._home and is_first_test and "staging" in statement.cues and not statement.is_dated:
            return True
        if statement.is_later:
            return False
        if at <= self._turns.verdict and statement.has_source_as_subject:
            return True
        is_new = (is_first_test and at < self._operated) or "tissue" in statement.cues
        return is_new and at < self._home and not statement.is_dated and "repeat" not in statement.cues


def _is_operation(statement: Telling) -> bool:
    # A note's "Surgery: Parotidectomy" has no verb.
    is_done = statement.tells_of_act or statement.matter & {"doing", "caring"} or ": " in statement.text
    is_surgical = statement.role == "care" and statement.matter & {"operation", "devices"}
    is_exploration = statement.role == "other" and "operative" in statement.matter
    return bool(is_done and (is_surgical or is_exploration)) and not statement.cues & {"tissue", "result"}


def _is_step(statement: Telling) -> bool:
    """Of an operation, as against a step of the laboratory's."""
    return "technique" in statement.cues and statement.tells_of_act and not statement.cues & {"method", *FINDINGS}
