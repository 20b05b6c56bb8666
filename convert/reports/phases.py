"""Follows a report through its phases, and says which statements belong to its ending.

Up to the onset, everything is history. From there until the cure begins, everything can be asked for but care and its
effects. After that nothing can, but history and the results of the work-up.
"""

import re
from typing import Literal

from convert.reports.acts import Telling
from convert.reports.role_cues import FINDINGS, INTERVENTIONS, PAST, cues_in
from convert.reports.turns import Turns

Ending = Literal["treatment", "outcome"]
# What the last statement was about. One that doesn't say goes on with it.
Topic = Literal["finding", "specimen", "theatre", "treatment", "outcome"]

_RELATIVE = re.compile(
    r"(?:(?:One|Two|Both|None|Neither|All) (?:of )?)?(?:(?i:his|her|the patient['’]s) )?(?:\w+ )?"
    r"(?:parents|mother|father|sib(?:ling)?s?|brothers?|sisters?) (?:had|has|and other|also had|died)\b"
)
_OF_HISTORY = re.compile(
    r"(?i)(?:from|in|on|regarding) (?:his |her |the )?(?:\w+ ){1,2}history\b|(?:\S+ ){1,4}history (?:includ|was|is)"
    r"|(?:\S+ ){1,3}denie[sd] (?:any )?(?:prior|previous|past) "
)
_FOUND_TO_BE = re.compile(r"\b(?:(?:found|noted|observed) to|we (?:found|noted|observed)) ")
_GROWN = re.compile(r"(?<!no )\b(?:increase|enlarge|progress|worsen|grow)")
_PUT_OFF = re.compile(r"\b(?:decided|decision was made) to (?:postpone|defer|delay) (?:the )?(?:surgery|\w+ectomy)")
_ABNORMAL = re.compile(r"\b(?:low|high|elevated|raised|decreased|suppressed|positive|deficien\w+)\b")
_DURING_STAY = re.compile(r"(?:During|Throughout|Over) (?:\w+ ){0,3}(?:hospitali[sz]ation|stay)\b")
_SIZE = re.compile(r"\d ?-?[cm]m\b")
_REASON = re.compile(r" (?:based on|because of|due to|owing to|in view of|in light of|given (?=his|her|the|a\b))")


def _is_given_for_history(care: Telling) -> bool:
    """As in "Heparin was started because of her history of clots", where the past is only the reason."""
    act, *reason = _REASON.split(care.text, maxsplit=1)
    return bool(reason) and "caring" in cues_in(act) and not cues_in(act) & PAST


class Story:
    """Tell it each sentence with `begin`, and then each of its statements with `note`."""

    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._at = 0
        self._topic: Topic = "finding"
        self._is_treated = self._is_operated = False
        # The cure is any operation, and any care since the verdict.
        self._is_cure_begun = False
        self._is_home = self._is_followed_up = self._has_relapsed = False
        self._tests_done: set[str] = set()
        self._analytes_told: set[str] = set()

    def begin(self, at: int, sentence: Telling) -> None:
        self._at, self._sentence = at, sentence

    @property
    def is_before_work_up(self) -> bool:
        return self._at < self._turns.work_up

    @property
    def is_backstory(self) -> bool:
        """Whether the search for the illness that is asked for has yet to begin."""
        return self.is_before_work_up or self._at < self._turns.onset

    @property
    def is_searching(self) -> bool:
        return self._at <= self._turns.verdict

    @property
    def is_settled(self) -> bool:
        """Whether a verdict is the final one by now, and no longer a guess on the way."""
        return self._at >= self._turns.verdict

    @property
    def is_in_theatre(self) -> bool:
        return self._topic == "theatre"

    def note(self, statement: Telling, ending: Ending | None) -> None:
        if statement.role == "finding":
            self._tests_done |= statement.tests
        self._analytes_told |= statement.analytes
        if self.is_backstory:
            return
        self._topic = self._topic_of(statement, ending)
        if _PUT_OFF.search(statement.text):
            # What was told of the operation so far was only a plan.
            self._is_treated = self._is_operated = self._is_cure_begun = False
        elif ending and statement.role == "care":
            self._is_treated |= not statement.is_planned
            self._is_operated |= self.is_in_theatre and not statement.is_planned
            self._is_cure_begun |= self._is_operated or self.is_settled
        elif self._is_new_complaint(statement):
            self._is_treated = self._is_operated = self._is_cure_begun = False
        if ending == "outcome" and not self.is_searching:
            # A change that no treatment came before is the illness's own.
            self._is_cure_begun |= statement.is_later or "outcome" in statement.cues
            self._has_relapsed |= self._is_home and statement.tells_complaint
            self._is_home |= bool(statement.cues & {"end", "check-up"})
            self._is_followed_up |= "check-up" in statement.cues

    def _topic_of(self, statement: Telling, ending: Ending | None) -> Topic:
        if ending == "outcome":
            return ending
        if ending is None and self.is_of_specimen(statement):
            return "specimen"
        if ending is None:
            is_seen_there = self.is_in_theatre and not statement.source and "examination" not in statement.cues
            return "theatre" if is_seen_there or "operative" in statement.cues else "finding"
        is_operation = statement.matter & {"operation", "operative"}
        return "theatre" if self.is_in_theatre or is_operation else "treatment"

    def is_history(self, statement: Telling) -> bool:
        """Whether it tells the patient's background, wherever it stands."""
        own = statement.cues
        if (statement.role == "finding" and statement.source) or (statement.role == "complaint" and self._is_home):
            return False
        if _OF_HISTORY.match(statement.text) or _RELATIVE.match(statement.text):
            return True
        if "decision" in own and "standing" not in own:
            return False
        if statement.role == "care" and _is_given_for_history(statement):
            return False
        if "standing" in own or (self.is_searching and not self._is_cure_begun):
            return bool(own & PAST) or "standing" in self._sentence.cues
        if statement.role in ("care", "course", "notice"):
            # In "Given her history of asthma, she was given ...", the history is only a reason.
            return statement.is_long_past
        # Once treatment has begun, "previous" may refer to it, and "no smoking" may be advice.
        if self._is_cure_begun:
            return "past" in own or ("background" in own and not self._is_followed_up)
        return bool(own & PAST)

    def is_of_specimen(self, statement: Telling) -> bool:
        if "specimen" in statement.cues | self._sentence.cues:
            return True
        is_of_patient = statement.is_about_person or statement.source == "imaging" or "examination" in statement.cues
        return self._topic == "specimen" and not (is_of_patient or statement.is_later)

    def may_hold_evidence(self, statement: Telling) -> bool:
        """Whether a part of a withheld statement can belong to the work-up."""
        return not (self._is_cure_begun and self._is_follow_up(statement))

    def ending(self, statement: Telling) -> Ending | None:
        """None for history and work-up."""
        if self.is_backstory or self.is_history(statement) or self._is_new_complaint(statement):
            return None
        if statement.role == "other" and self._sentence.role in ("care", "course") and not statement.names_trouble:
            # A part of a sentence that says nothing by itself goes with the whole.
            is_ending = self._is_ending(self._sentence)
        else:
            is_ending = self._is_ending(statement)
        return self._kind_of_ending(statement) if is_ending else None

    def _is_new_complaint(self, statement: Telling) -> bool:
        return self.is_searching and statement.role == "complaint"

    def _is_ending(self, statement: Telling) -> bool:
        if statement.role == "care":
            return not self._is_no_cure(statement)
        if self._is_plainly_course(statement):
            return True
        if self.is_searching and statement.shows_trouble:
            # Whatever was done before it, a test that finds the disease is a part of the search.
            return False
        if self._is_first_assay(statement):
            return False
        if self._is_cure_begun:
            return self._is_follow_up(statement) or not self._is_work_up(statement)
        if self._is_effect(statement) or self._is_step(statement) or (self.is_settled and statement.is_planned):
            return not (self.is_searching and "attempt" in self._sentence.cues)
        return not self.is_searching and not self._goes_on_with_work_up(statement)

    def _is_plainly_course(self, statement: Telling) -> bool:
        """Its own words tell how a treatment went, so it is withheld even where the verdict is put later."""
        is_over = statement.role == "course" and "end" in statement.cues
        if not self._is_treated:
            # A patient who is sent home untreated comes back, and the search goes on.
            return is_over and not (self.is_searching and "discharged" in statement.text)
        is_compared = statement.follows_care or "repeat" in statement.cues
        is_effect = "response" in statement.cues and is_compared and "attempt" not in self._sentence.cues
        # A check-up that finds the trouble grown keeps the search going.
        is_worse = "attempt" in self._sentence.cues or (statement.role == "finding" and _GROWN.search(statement.text))
        is_checked = "check-up" in statement.cues and statement.is_dated and not (self.is_searching and is_worse)
        is_result = statement.has_source_as_subject or (statement.role != "other" and self.is_of_specimen(statement))
        is_outcome = "outcome" in statement.cues and not is_result
        return is_over or is_effect or is_checked or is_outcome

    def _is_first_assay(self, result: Telling) -> bool:
        """Treatment is often begun on suspicion, before the laboratory has been asked or has answered."""
        is_on_ward = self._is_cure_begun and not (self._is_operated or self._is_home)
        is_compared = result.is_later or self._sentence.is_later or "repeat" in self._sentence.cues
        is_new = bool(result.analytes) and self._analytes_told.isdisjoint(result.analytes)
        # Amid the course, a value that is not called abnormal shows the cure.
        is_control = self._topic == "outcome" and ("negated" in result.cues or not _ABNORMAL.search(result.text))
        return is_on_ward and result.role == "finding" and is_new and not (is_compared or is_control)

    def _is_no_cure(self, care: Telling) -> bool:
        """A remedy that failed on the way to the diagnosis, or a step in the laboratory."""
        if "operation" in care.matter or not self.is_searching:
            return False
        if self._topic == "specimen" and not (care.is_about_person or care.names_drug or "treatment" in care.matter):
            return True
        return "attempt" in self._sentence.cues and not self._is_operated and not self.is_settled

    def _is_effect(self, statement: Telling) -> bool:
        """Of the care that is given before the cure begins."""
        is_next = self._topic == "outcome" and statement.is_dated and statement.is_about_person
        return (statement.role == "course" or is_next) and (self._is_treated or not self.is_searching)

    def _is_step(self, statement: Telling) -> bool:
        """Whether it goes on with the care that was told last, though it has no word of care."""
        is_done = statement.tells_of_act or "technique" in statement.cues
        return self._topic in ("theatre", "treatment") and is_done and not statement.cues & {*FINDINGS, "weighing"}

    def _goes_on_with_work_up(self, statement: Telling) -> bool:
        """Of what is told between the verdict and the cure."""
        if self.is_of_specimen(statement):
            return True
        is_dated = statement.is_dated or _DURING_STAY.match(statement.text)
        if statement.is_later or (is_dated and not statement.has_source_as_subject):
            return False
        return statement.role != "other" or statement.names_trouble or statement.is_description

    def _is_follow_up(self, statement: Telling) -> bool:
        """Whether it tells how things stood once the cure had begun."""
        sentence = self._sentence
        has_failed = "attempt" in statement.cues and statement.cues & INTERVENTIONS and not self.is_searching
        if self._has_relapsed or has_failed or "check-up" in sentence.cues:
            return True
        # A first search for spread often waits for the operation whose specimen gives the diagnosis.
        is_first_staging = "staging" in statement.cues and self._tests_done.isdisjoint(statement.tests)
        if is_first_staging or ("baseline" in statement.cues and not statement.is_later):
            return False
        if self.is_of_specimen(statement):
            return self._is_later_specimen(statement)
        if self.is_searching:
            return statement.is_later
        # A scan that is done for the first time while the patient is still ill goes on with the work-up.
        is_new_scan = statement.source == "imaging" and not self._is_operated
        is_dated = statement.is_dated and not is_new_scan
        return is_dated or "repeat" in sentence.cues or sentence.is_later or statement.is_later

    def _is_later_specimen(self, statement: Telling) -> bool:
        """The operation's specimen is often reported after the discharge, but with no time of its own."""
        sentence = self._sentence
        if "outcome" in statement.cues or "response" in sentence.cues:
            return True
        is_of_operation = self._is_operated and (self._topic != "outcome" or "tissue" in sentence.cues)
        is_repeated = sentence.is_dated or "repeat" in sentence.cues or (self._is_followed_up and sentence.is_later)
        # Amid the course, a culture that finds nothing shows the cure.
        is_clear = "negated" in statement.cues or "negative" in statement.text
        is_control = is_clear and self._topic == "outcome" and "tissue" not in sentence.cues
        return (is_repeated or is_control) and not (is_of_operation or self.is_searching)

    def _is_work_up(self, statement: Telling) -> bool:
        """Whether a statement that follows the start of the cure is a result all the same."""
        if statement.is_planned or statement.role in ("course", "complaint"):
            return False
        if self.is_of_specimen(statement):
            is_aside = statement.is_about_person or statement.is_remark or statement.names_drug
            return statement.role != "other" or not is_aside
        if "operative" in statement.cues:
            return self._is_seen_in_theatre(statement)
        if statement.source or statement.cues & {"baseline", "examination"}:
            # In theatre, "CSF was released" is no result of the fluid.
            is_act = statement.tells_of_act and (self.is_in_theatre or statement.role != "finding")
            return self._is_first_result(statement) and not is_act
        if self.is_in_theatre:
            return self._is_seen_in_theatre(statement)
        if statement.role == "finding":
            return self.is_searching or self._topic == "finding"
        return self._topic == "finding" and statement.is_description

    def _is_seen_in_theatre(self, statement: Telling) -> bool:
        """The disease as the surgeon finds it, as against the steps of its removal."""
        if _FOUND_TO_BE.search(statement.text) and statement.role == "finding":
            return "negated" not in statement.cues
        if statement.is_about_person or statement.tells_of_act or statement.cues & {"technique", "doing"}:
            return False
        is_first_look = "operative" in statement.cues and "operation" not in statement.matter
        if self.is_searching and statement.names_trouble:
            return True
        is_seen = is_first_look or statement.names_trouble or _SIZE.search(statement.text)
        return bool(is_seen) and statement.role == "finding" and (self.is_searching or "negated" not in statement.cues)

    def _is_first_result(self, result: Telling) -> bool:
        """A test that was done before the treatment is done again to see its effect."""
        if self.is_searching or result.cues & {"baseline", "staging"} or self._topic == "finding":
            return True
        if self.is_in_theatre and result.source == "imaging":
            return False
        # Blood and the bedside are checked daily, so amid the course they only follow it.
        if self._topic == "outcome" and result.source in (None, "laboratory"):
            return False
        is_named = result.has_source_as_subject or "examination" in result.cues
        return is_named and self._tests_done.isdisjoint(result.tests) and not self._is_followed_up

    def _kind_of_ending(self, statement: Telling) -> Ending:
        """By what it says of itself, or else by what it goes on from."""
        if statement.gives_care and statement.matter & {"caring", "doing"}:
            return "treatment"
        if statement.cues & {"response", "outcome", "end", "check-up"} or statement.role == "complaint":
            return "outcome"
        is_act = statement.is_planned or statement.tells_of_act or "technique" in statement.cues
        is_dated = self._sentence.is_dated and (statement.is_about_person or not self.is_in_theatre)
        if statement.gives_care or (is_act and statement.role == "other" and not is_dated):
            return "treatment"
        if self._sentence.is_later or is_dated:
            return "outcome"
        if self.is_in_theatre or not self._is_treated:
            return "treatment"
        is_state = statement.is_about_person or statement.names_trouble or statement.role == "finding"
        return "outcome" if is_state or self._topic == "outcome" else "treatment"
