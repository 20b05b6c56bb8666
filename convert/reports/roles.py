"""Tells the statements that give a report's diagnosis, treatment or outcome from its history and work-up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from convert.diagnoses.disease_names import disease_names, is_tumor
from convert.diagnoses.mentions import Mentions, SearchText
from convert.reports.role_cues import AFTERMATH, FINDINGS, INTERVENTIONS, PAST, Cues, cues_in
from convert.reports.turns import find_turns, settles
from convert.text.lexicon import cue_pattern
from convert.text.words import plain_words

# "names_diagnosis" is a finding or a piece of history that would be askable but for its wording.
Role = Literal["diagnosis", "names_diagnosis", "treatment", "outcome"]


@dataclass(frozen=True)
class Told:
    """A sentence, and the statements that it was split into."""

    sentence: str
    statements: Sequence[str]


def find_roles(told: Sequence[Told], mentions: Sequence[Mentions], *, is_story: bool) -> Iterator[list[Role | None]]:
    """For each sentence, the role of each statement; None for history and work-up.

    A story is told in order of time, unlike a summary under headings.
    """
    found = [cues_in(one.sentence) for one in told]
    passages = (SearchText(one.sentence) for one in told)
    naming = [any(mention.names(passage) for mention in mentions) for passage in passages]
    turns = find_turns(found, naming)
    course = _Course(mentions)
    for index, one in enumerate(told):
        course.is_examined, course.is_searching = index >= turns.work_up, index < turns.proof
        course.is_backstory = index <= (turns.last_complaint if "operation" in found[index] else turns.last_finding)
        roles = [course.role(statement, found[index], naming[index]) for statement in one.statements]
        if is_story:
            course.advance(found[index], roles, is_settling=naming[index] and (turns.is_known or settles(found[index])))
        yield roles


@dataclass
class _Course:
    """How far the story has come. The same words play another role before and after each of these turns."""

    mentions: Sequence[Mentions]
    is_examined: bool = False
    is_diagnosed: bool = False
    # A later sentence proves the diagnosis, so this one is still on the way to it.
    is_searching: bool = False
    # The illness or its work-up goes on after this sentence, so what is done here is not done for the diagnosis.
    is_backstory: bool = False
    is_treated: bool = False
    is_followed: bool = False
    # What the last sentence with a subject of its own was about. A sentence without one carries it on.
    topic: Role | None = None

    def advance(self, sentence: Cues, roles: Sequence[Role | None], *, is_settling: bool) -> None:
        self.is_diagnosed |= is_settling
        if not self.is_examined:
            return
        self.is_treated |= "treatment" in roles or ("operation" in sentence and "diagnosis" in roles)
        self.is_followed |= (
            self.is_treated and "outcome" in roles and bool(sentence & AFTERMATH) and not self.is_searching
        )
        if roles:
            self.topic = roles[-1] if roles[-1] in ("treatment", "outcome") else None

    def role(self, text: str, sentence: Cues, sentence_names_it: bool) -> Role | None:
        own, passage = cues_in(text), SearchText(text)
        is_history = self._is_history(own, sentence)
        # An earlier illness of the same kind is a clue. "No history of" the very disease is a hint from the author.
        is_other_illness = is_history and "negated" not in own
        if any(one.names_fully(passage) if is_other_illness else one.names(passage) for one in self.mentions):
            return self._naming(own, sentence, is_history)
        if sentence_names_it and own & INTERVENTIONS and not own & {"result", "background"}:
            return "treatment"
        if is_history or ("baseline" in own and not own & (INTERVENTIONS | AFTERMATH)):
            return None
        if self.is_backstory and not self.is_diagnosed and not own & {"specimen"}:
            return None
        if self.mentions and self.is_examined and _concludes(text, own, sentence):
            return "diagnosis"
        if self.is_examined:
            return self._in_course(own, sentence)
        # The diagnosis was known beforehand, so what was done since was done for it.
        if not self.is_diagnosed or "complaint" in own:
            return None
        return "treatment" if own & INTERVENTIONS else "outcome" if own & {"response", "outcome"} else None

    def _naming(self, own: Cues, sentence: Cues, is_history: bool) -> Role:
        if "diagnosing" in own and "weighing" not in own and not (self.is_diagnosed and own & INTERVENTIONS):
            return "diagnosis"
        is_proof = "specimen" in own or not (own & (INTERVENTIONS | AFTERMATH | {"response"}) or self.is_followed)
        in_course = None if is_proof or is_history or not self.is_examined else self._in_course(own, sentence)
        return in_course or "names_diagnosis"

    def _is_history(self, own: Cues, sentence: Cues) -> bool:
        if not self.is_examined:
            return bool(sentence & PAST)
        if "background" in own and own & {"negated", "result"} and not sentence & AFTERMATH:
            return True
        if not (self.is_treated or self.is_diagnosed) and own & PAST and "decision" not in own:
            return True
        if not (self.is_treated or self.is_diagnosed or own & INTERVENTIONS):
            return bool(sentence & PAST and not own & FINDINGS)
        if sentence & AFTERMATH:
            return False
        # Once treatment has begun, "previous" and "ago" may refer to it, and "no smoking" may be advice.
        is_decision = "decision" in own or ("diagnosing" in own and self.is_diagnosed and "earlier" not in sentence)
        return ("past" in sentence and not is_decision) or (
            "background" in sentence and not sentence & INTERVENTIONS and not self.is_followed
        )

    def _in_course(self, own: Cues, sentence: Cues) -> Role | None:
        is_finding = "result" in own and bool(own & FINDINGS or "specimen" in sentence)
        is_later = (self.is_followed and "later" in sentence) or (self.is_treated and "check-up" in sentence)
        if is_finding and "specimen" in sentence and not own & {"outcome", "response", "treatment"} and not is_later:
            return None
        is_open = not self.is_diagnosed and (self.is_searching or not self.is_treated)
        if "attempt" in sentence and is_open and not own & {"operation", "outcome"}:
            return None
        has_begun = self.is_treated or self.is_diagnosed or bool(sentence & (INTERVENTIONS | {"follow-up"}))
        if "outcome" in own and (has_begun or not own & FINDINGS):
            return "outcome"
        if has_begun and ("response" in own or ("follow-up" in own and (is_finding or not own & INTERVENTIONS))):
            return "outcome"
        if (own & INTERVENTIONS or ("decision" in own and not own & FINDINGS and self.is_diagnosed)) and not is_finding:
            return "treatment"
        if self.is_treated:
            return self._after_treatment(sentence)
        return "treatment" if sentence & INTERVENTIONS and not sentence & (FINDINGS | {"complaint", "result"}) else None

    def _after_treatment(self, sentence: Cues) -> Role | None:
        """The role of a statement that names no treatment or outcome itself."""
        if sentence & AFTERMATH and not (self.is_searching and "complaint" in sentence):
            return "outcome"
        if "technique" in sentence and self.topic == "treatment" and not sentence & FINDINGS:
            return "treatment"
        if self.is_searching:
            is_new_topic = sentence & (FINDINGS | {"result", "complaint", "weighing"})
            return None if is_new_topic else self.topic
        if "specimen" in sentence and not (self.is_followed and ("later" in sentence or "result" not in sentence)):
            return None
        if self.is_followed or sentence & {"response", "complaint"}:
            return "outcome"
        is_result = sentence & {"result", "later"} or self.topic is None
        if sentence & FINDINGS and is_result and "technique" not in sentence:
            return "outcome" if "later" in sentence or self.topic == "outcome" else None
        return "treatment" if sentence & INTERVENTIONS else self.topic


def _concludes(text: str, own: Cues, sentence: Cues) -> bool:
    """Whether it settles on a disease in other words than the diagnosis's, as a pathologist's synonym does."""
    if "weighing" in own:
        return False
    # What is negated in another clause doesn't unsettle it: "As there was no rash, she was diagnosed with ...".
    lowered = ",".join(part for part in text.lower().split(",") if "negated" not in cues_in(part.split(" with no ")[0]))
    if "diagnosing" in own and cue_pattern("reports/diagnosis_statements", "stated").search(lowered):
        return True
    if "specimen" not in sentence:
        return False
    is_verdict = cue_pattern("reports/diagnosis_statements", "stated", "suggested").search(lowered)
    names_tumor = any(map(is_tumor, plain_words(lowered)))
    return names_tumor or bool(is_verdict and next(disease_names(lowered), None))
