"""Follows a report through its phases, and says which statements belong to its ending.

The same words mean different things in each: a CT is evidence in the work-up, and an outcome in the course.
"""

import re
from typing import Literal

from convert.reports.acts import Telling
from convert.reports.role_cues import AFTERMATH, INTERVENTIONS, PAST
from convert.reports.turns import WITHIN_HOURS, Turns

# The history takes in the presentation, and the work-up the examination. The diagnosis is a turn, not a stretch.
Phase = Literal["history", "work-up", "treatment", "course"]
Ending = Literal["treatment", "outcome"]
# What the last statement was about. One that doesn't say goes on with it.
Topic = Literal["finding", "specimen", "operation", "treatment", "outcome"]

_RELATIVE = re.compile(
    r"(?:(?:One|Two|Both|None|Neither|All) (?:of )?)?(?:(?i:his|her|the patient['’]s) )?(?:\w+ )?"
    r"(?:parents|mother|father|sib(?:ling)?s?|brothers?|sisters?) (?:had|has|and other|also had|died)\b"
)
_HISTORY_LEAD = re.compile(r"(?i)(?:from|in|on|regarding) (?:his |her |the )?(?:past |medical |surgical )+history\b")
_EXPLORES = re.compile(r"(?i)\bexplorat|\bdiagnostic (?:lapar|arthro|thoraco)")
_IS_SEEN = re.compile(r"\b(?:was|were|we) (?:\w+ly )?(?:found|observed|noted|seen|identified|encountered)\b")


class Story:
    """Tell it each sentence with `begin`, and then each of its statements with `note`."""

    def __init__(self, turns: Turns, *, is_summary: bool = False) -> None:
        self._turns = turns
        self._is_summary = is_summary
        self._at = 0
        self._is_named = self._is_thought_of = False
        self._is_operated = False
        # Something has been done since the diagnosis was first named.
        self._is_aimed = False
        self._is_cared_for = False
        # The first operation is under way, and is done to look.
        self._is_exploring = False
        self._has_relapsed = self._has_responded = False
        # The patient has come again since the diagnosis, so "on admission" is no longer the first admission.
        self._is_back = False
        # Nothing has been said yet of an operation for the diagnosis, a recovery or a follow-up.
        self._is_open = True
        self._tests_done: set[str] = set()
        self._topic: Topic = "finding"
        self.phase: Phase = "history"

    def begin(self, at: int, sentence: Telling, *, names_diagnosis: bool) -> None:
        self._at, self._sentence = at, sentence
        # What was given before anybody thought of the diagnosis leaves its work-up open.
        is_untreated = at == self._turns.proof + 1 and not self._is_operated and not self._is_aimed
        self._is_exploring |= bool(_EXPLORES.search(sentence.text)) and not self._is_operated and self.phase != "course"
        self._is_exploring &= not sentence.cues & (AFTERMATH | PAST | {"specimen", "complaint"})
        self._is_exploring &= not (sentence.has_source_as_subject and sentence.gives_finding and sentence.tests)
        self._is_thought_of |= names_diagnosis and "negated" not in sentence.cues
        self._is_named |= names_diagnosis and not sentence.cues & {"weighing", "negated"}
        if (
            at == self._turns.work_up
            or (is_untreated and self.phase == "treatment")
            or (self._is_summary and at > self._turns.work_up)
        ):
            self.phase, self._topic, self._is_operated = "work-up", "finding", False

    @property
    def is_searching(self) -> bool:
        """Whether the diagnosis has yet to be settled."""
        return self._is_summary or self._at <= self._turns.proof

    @property
    def is_settled(self) -> bool:
        """Whether a verdict is the final one by now, and no longer a guess on the way."""
        return self._is_summary or self._at >= self._turns.proof

    @property
    def is_backstory(self) -> bool:
        """Whether the complaint that leads to the diagnosis is yet to come."""
        return self.phase == "history" or self._at <= self._turns.last_complaint

    @property
    def is_in_theatre(self) -> bool:
        return self._topic == "operation"

    @property
    def is_exploring(self) -> bool:
        return self._is_exploring

    def note(self, statement: Telling, ending: Ending | None) -> None:
        self._is_cared_for |= ending == "treatment"
        if ending is None and self._is_new_test(statement):
            self.phase = "treatment"
        self._tests_done |= statement.tests if statement.gives_finding else set()
        if self.is_backstory or (ending is None and self.is_history(statement)):
            return
        self._is_back |= not self.is_searching and self.phase == "course" and statement.tells_complaint
        if ending and not self.is_searching:
            self._is_open &= not statement.matter & {"operation", "end", "check-up", "response"}
        if ending == "treatment":
            self._note_treatment(statement)
        elif ending == "outcome":
            self._note_outcome(statement)
        else:
            self._note_finding(statement)

    def _note_treatment(self, statement: Telling) -> None:
        # A laboratory too adds, removes and places things.
        if self._topic != "specimen" or _names_remedy(statement):
            is_operation = "operation" in statement.matter or (self.is_in_theatre and "treatment" not in statement.cues)
            self._is_operated |= is_operation
            self._is_aimed |= self._is_named
            self._topic = "operation" if is_operation else "treatment"
            self.phase = "course" if self.phase == "course" and not self.is_searching else "treatment"

    def _note_outcome(self, statement: Telling) -> None:
        self._topic = "outcome"
        self._has_responded |= self._is_cared_for and "response" in statement.cues and "negated" not in statement.cues
        is_news = statement.names_trouble and not statement.cues & {"negated", "response", "end"}
        self._has_relapsed |= self.phase == "course" and is_news
        is_over = self.phase == "treatment" or statement.cues & {"end", "check-up"} or statement.mentions_earlier_care
        self.phase = "course" if is_over and not self.is_searching else self.phase

    def _note_finding(self, statement: Telling) -> None:
        if "specimen" in statement.cues:
            self._topic = "specimen"
        elif "operative" in statement.cues and self.phase != "course" and not self._is_summary:
            self.phase, self._topic, self._is_operated = "treatment", "operation", True
        elif (statement.source and not self.is_of_specimen(statement)) or self._topic in ("treatment", "outcome"):
            self._topic = "finding"

    def may_hold_evidence(self, statement: Telling) -> bool:
        """Whether a part of a withheld statement can belong to the work-up."""
        if self.phase in ("history", "work-up") or self.is_of_specimen(statement):
            return not statement.follows_care
        return self.phase == "treatment" and not statement.follows_care and not statement.cues & AFTERMATH

    def is_history(self, statement: Telling) -> bool:
        """Whether it tells the patient's background, wherever it stands."""
        own, sentence = statement.cues, self._sentence.cues
        if self.phase == "history":
            return bool(sentence & PAST)
        if "before the visit" in own and not statement.gives_finding:
            return True
        if _HISTORY_LEAD.match(statement.text) or (self.phase == "work-up" and _RELATIVE.match(statement.text)):
            return True
        if sentence & AFTERMATH or "decision" in own:
            return False
        if self.phase == "work-up" and self.is_searching:
            return bool(own & PAST) and not (statement.gives_finding and statement.source)
        # Once treatment has begun, "previous" may refer to it, and "no smoking" may be advice.
        is_background = "background" in own and (self.phase != "course" or "negated" in own)
        if "earlier" in own and "background" in sentence:
            return True
        return (
            ("past" in own or is_background)
            and ("earlier" in own or not statement.gives_care or "history" in statement.text)
            and self._is_aside(own)
        )

    def _is_aside(self, own: frozenset[str]) -> bool:
        """In "Given her history of asthma, she was given ...", the history is only a reason."""
        return not own & {"caring", "doing", "response"} or "earlier" in own

    def ending(self, statement: Telling) -> Ending | None:
        """None for history and work-up."""
        if self.phase == "history":
            return self._since_known(statement)
        if self.is_backstory or self.is_history(statement):
            return None
        own = statement.cues
        if "end" in own and "caring" not in statement.matter:
            return "outcome"
        if statement.gives_care:
            return self._of_care(statement)
        if self._is_exploring and _IS_SEEN.search(statement.text) and not statement.is_about_person:
            return None
        if self._is_exploring and not self.is_searching and "result" not in own:
            return "treatment"
        if "baseline" in own and not own & {"response", "follow-up"} and not self._is_back:
            return None
        return self._of_finding(statement)

    def _of_finding(self, statement: Telling) -> Ending | None:
        """Of a statement that tells of no care and of no end."""
        if self._is_cared_for and statement.mentions_earlier_care and not self._may_go_on(statement):
            return "outcome"
        if self._is_new_test(statement):
            return None
        if self._is_response(statement):
            return "outcome"
        if self.phase == "work-up":
            return None if self.is_searching or self._is_staging(statement) else "treatment"
        if self.is_of_specimen(statement):
            return None
        return self._on_the_way(statement) if self.is_searching else self._after_treatment(statement)

    def _may_go_on(self, statement: Telling) -> bool:
        """Whether what was found after a treatment still belongs to the search, as a specimen's results do."""
        is_unhelped = self.is_searching and not self._is_operated and not self._turns.is_known
        return self.is_of_specimen(statement) or (is_unhelped and "response" not in statement.cues)

    def _is_new_test(self, statement: Telling) -> bool:
        """A scan that is done for the first time while the patient is still ill goes on with the work-up."""
        if self.is_searching or self.phase == "work-up" or not self._is_open or self._is_operated:
            return False
        is_repeated = self._sentence.cues & {"repeat", "response", "follow-up"} or statement.follows_care
        is_first = self._tests_done.isdisjoint(statement.tests) or self._topic == "finding"
        return statement.has_source_as_subject and bool(statement.tests) and is_first and not is_repeated

    def _is_staging(self, statement: Telling) -> bool:
        """Once the diagnosis is settled, whatever is done and is no test is done about it."""
        if "operative" in statement.cues and "specimen" not in statement.cues:
            return False
        if statement.gives_finding or statement.announces_test or self.is_of_specimen(statement):
            return True
        return not statement.matter & {"decision", "doing", "technique"} and not statement.tells_of_act

    def _since_known(self, statement: Telling) -> Ending | None:
        """What was done after a diagnosis that the patient came with was done for it."""
        if not (self._turns.is_known and self._is_named) or statement.cues & {"complaint", "background"}:
            return None
        is_outcome = statement.cues & {"response", "end", "check-up"}
        return "treatment" if statement.gives_care else "outcome" if is_outcome else None

    def _of_care(self, statement: Telling) -> Ending | None:
        has_failed = "attempt" in self._sentence.cues and "operation" not in statement.matter
        if has_failed and self.is_searching and not self._is_thought_of and not self._is_operated:
            return None
        is_done = bool(statement.matter & {"caring", "doing"})
        return "outcome" if statement.matter & {"response", "outcome"} and not is_done else "treatment"

    def _is_response(self, statement: Telling) -> bool:
        own, sentence = statement.cues, self._sentence.cues
        if self._has_responded and WITHIN_HOURS.match(self._sentence.text) and statement.source != "imaging":
            return True
        if self.is_searching and "attempt" in sentence and not self._is_operated:
            return False
        if self.phase == "work-up":
            is_late = not self.is_searching and bool(own & {"follow-up", "response"}) and "weighing" not in own
            return is_late or statement.follows_care or (self._is_summary and "follow-up" in own and "response" in own)
        if self.is_of_specimen(statement):
            return "check-up" in sentence or (self.phase == "course" and self._is_repeated(statement))
        if self.is_searching and not self._is_operated:
            return "response" in own or (statement.follows_care and not statement.source)
        return bool(own & {"response", "outcome"} or sentence & AFTERMATH) or statement.follows_care

    def _is_repeated(self, statement: Telling) -> bool:
        """The first operation's specimen is often reported after the discharge, but with no time of its own."""
        is_growing = "cultur" in self._sentence.text or "incubat" in self._sentence.text
        is_dated = bool(self._sentence.cues & {"repeat", "response"}) or (
            "later" in self._sentence.cues and not is_growing
        )
        is_result = "result" in statement.matter or statement.has_source_as_subject or self._topic == "specimen"
        return is_dated or self._has_relapsed or not is_result

    def is_of_specimen(self, statement: Telling) -> bool:
        if "specimen" in statement.cues or ("specimen" in self._sentence.cues and not statement.is_about_person):
            return True
        is_elsewhere = statement.source == "imaging" or statement.cues & (AFTERMATH | {"examination", "decision"})
        return self._topic == "specimen" and not statement.is_about_person and not is_elsewhere

    def _on_the_way(self, statement: Telling) -> Ending | None:
        """Something has been done, but the diagnosis is still to come."""
        if self.is_in_theatre and not statement.source and "examination" not in statement.cues:
            is_done = statement.matter & {"doing", "technique"} or statement.tells_of_act
            is_seen = "result" in statement.matter or not is_done
            has_lesion = statement.names_trouble or ("operative" in statement.cues and not is_done)
            return None if is_seen and has_lesion and not statement.is_about_person else "treatment"
        is_news = statement.gives_finding or statement.announces_test or statement.names_trouble
        if (
            is_news
            or statement.cues & {"complaint", "weighing", "attempt", "examination"}
            or self._topic in ("finding", "specimen")
        ):
            return None
        return "outcome" if self._topic == "outcome" else "treatment"

    def _after_treatment(self, statement: Telling) -> Ending | None:
        own, is_result = statement.cues, statement.gives_finding or statement.announces_test
        if not is_result and (own & {"decision", "technique"} or statement.names_drug):
            return "treatment"
        if self.phase == "course" or statement.tells_complaint:
            return "outcome"
        if self.is_in_theatre and not (statement.has_source_as_subject and statement.source == "laboratory"):
            is_of_patient = statement.is_about_person and not own & {"doing", "technique"}
            return "outcome" if is_of_patient or (statement.source and "later" in self._sentence.cues) else "treatment"
        if (is_result and statement.source) or (self._topic == "finding" and not statement.is_about_person):
            is_later = "repeat" in self._sentence.cues or ("later" in self._sentence.cues and self._topic != "finding")
            return "outcome" if is_later else None
        is_patient = statement.is_about_person or statement.names_trouble or is_result or "later" in own
        return "outcome" if is_patient and not own & INTERVENTIONS else "treatment"


def _names_remedy(statement: Telling) -> bool:
    is_named = statement.names_drug or statement.names_trouble or bool(statement.matter & {"treatment", "doing"})
    return is_named or statement.is_about_person or "specimen" not in statement.cues
