"""A simulated patient that answers with the facts of its case, word for word."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import zip_longest
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from convert.case import Fact
from convert.consultation.patient.concepts import vocabulary
from convert.consultation.patient.intent import Intent, intent_of, manoeuvres, plain_intents
from convert.consultation.patient.replies import (
    ACCEPTED_ADVICE,
    MAX_QUESTIONS,
    NOTHING_MORE,
    STOCK_REPLIES,
    TOO_MANY_QUESTIONS,
    UNRECORDED_SYMPTOM,
    UNRECORDED_TEST,
    PatientReply,
    State,
    Unrecorded,
)
from convert.consultation.patient.selection import Chart
from convert.consultation.patient.topics import Term, Topic
from convert.consultation.patient.weighing import Asked
from convert.errors import ConvertError, require_choice

MAX_TURN_CHARACTERS = 10_000

# Of a longer list the rest is not read, or naming every symptom there is would find all that the patient has.
_MOST_ITEMS = 40
_FACTS = TypeAdapter(tuple[Fact, ...])
_WHAT_HAPPENED = re.compile(r"\bwhat happened(?: to \w+| today)?\W*$", re.IGNORECASE)
_OPEN_QUESTION = re.compile(r"(?:^|[.?!,] )(?:how|what|when|where|which|who|why)\b", re.IGNORECASE)


class Patient:
    """Plays the patient of one row of the `interactive` config. It needs no model.

    `unrecorded` decides the reply about anything that the case doesn't mention: "unknown" says that it isn't known,
    "deny" denies the symptom or that the test was done, and "normal" reports it as normal.
    One turn gets answers to at most `max_questions` of the things that it asks about.
    """

    def __init__(
        self, row: Mapping[str, Any], *, unrecorded: Unrecorded = "unknown", max_questions: int = MAX_QUESTIONS
    ) -> None:
        require_choice("unrecorded", unrecorded, get_args(Unrecorded))
        if max_questions < 1:
            raise ConvertError(f"max_questions is {max_questions}. Give 1 or more.")
        facts = _facts_of(row, "facts")
        withheld = [fact for fact in facts if fact.visibility == "withheld"]
        if "withheld_facts" in row:
            withheld += _facts_of(row, "withheld_facts")
        self._facts = {fact.id: fact for fact in facts if fact.visibility != "withheld"}
        self._record = Chart(self._facts.values())
        self._withheld = Chart(withheld)
        self._unrecorded = unrecorded
        self._max_questions = max_questions
        self._subject: frozenset[Term] = frozenset()
        self._told = {fact.id for fact in facts if fact.visibility == "opening"}
        # How often a model's reply could not be used. The rules use none.
        self.fallbacks = 0

    def ask(self, question: str) -> PatientReply:
        """Reply to a question or a test order. "It" refers to the last complaint that the patient was asked about."""
        reply = self._by_rules(question)
        self._told.update(reply.fact_ids)
        return reply

    def _by_rules(self, question: str) -> PatientReply:
        if len(question) > MAX_TURN_CHARACTERS:
            return self._reply(question, "ambiguous_inquiry")
        intent = intent_of(self._record.as_meant(question))
        intent = replace(intent, topics=intent.topics[:_MOST_ITEMS])
        ids: set[int] = set()
        left, is_cut = self._max_questions, False
        for facts, topic in zip_longest(self._answers(intent, question), intent.topics):
            # An item that adds nothing, as "a fever" does after "a temperature", is not another question.
            if new := {fact.id for fact in facts or ()} - ids:
                left -= 2 if topic and topic.is_wholesale else 1
                is_cut = is_cut or (left < 0 and bool(ids))
                ids |= set() if is_cut else new
        intent = replace(intent, is_specific=True) if ids else intent
        reply = self._reply(question, state_of(intent, bool(ids)), ids)
        return replace(reply, text=f"{reply.text} {TOO_MANY_QUESTIONS}") if is_cut else reply

    def _answers(self, intent: Intent, question: str) -> list[list[Fact]]:
        """The facts for each thing that is asked."""
        record, told = self._record, self._told
        if intent.invites:
            return [self._volunteered(intent, question)]
        answers = [record.answers(topic, self._subject, told) for topic in intent.topics]
        is_news = any(fact.id not in told for facts in answers for fact in facts)
        is_understood = is_news and intent.act == "inquiry" and not any(topic.words for topic in intent.topics)
        meant = [] if is_understood else self._as_paraphrased(question, intent)
        if intent.act == "inquiry" and not any(answers) and not meant:
            answers = record.nearest(intent.topics)
        if not any(answers) and not meant:
            answers = list(map(record.roundabout, intent.topics))
        if intent.act in ("advice", "demand") and not intent.topics and not meant:
            shown = (record.answers(topic, self._subject, told) for topic in manoeuvres(question))
            meant = [facts for facts in shown if facts][:1]
        if any(answers):
            answers = record.past_introduction(intent.topics, answers)
        found = {fact.id for facts in (*answers, *meant) for fact in facts}
        is_asking = intent.act == "inquiry" or any(topic.is_order for topic in intent.topics)
        further = record.overlooked(Asked(question, intent.topics, self._subject, told, found)) if is_asking else []
        for topic, facts in zip(intent.topics, answers, strict=True):
            self._subject = _subject_after(topic, facts, self._subject)
        # One question that is read in two ways still counts as one.
        first = [fact for facts in (*answers[:1], *meant[:1], further) for fact in facts]
        return [first, *answers[1:], *meant[1:]]

    def _volunteered(self, intent: Intent, question: str) -> list[Fact]:
        """For "Any other symptoms?" and "Tell me more"."""
        record, told = self._record, self._told
        if intent.invites == "symptoms":
            return record.other_symptoms(told)
        more = record.further(self._subject, told) or record.further(frozenset(), told)
        return [*record.mishap(), *more] if _WHAT_HAPPENED.search(question) else more

    def _as_paraphrased(self, question: str, intent: Intent) -> list[list[Fact]]:
        if intent.act not in ("inquiry", "advice", "demand"):
            return []
        plain = plain_intents(question)[:_MOST_ITEMS]
        if intent.act == "demand":
            # "Stick out your tongue" is one way to order an examination.
            plain = [each for each in plain if each.act == "advice"]
        answers = (self._record.for_plain(each.topics, intent, self._subject, self._told) for each in plain)
        return [facts for facts in answers if facts]

    def _reply(self, question: str, state: State, fact_ids: Iterable[int] = ()) -> PatientReply:
        ids = tuple(sorted(fact_ids))
        text = " ".join(self._facts[fact_id].text for fact_id in ids)
        return PatientReply(text or STOCK_REPLIES.get(state) or self._not_on_record(question, state), ids, state)

    def _not_on_record(self, question: str, state: State) -> str:
        intent = intent_of(question)
        topics = intent.topics
        if intent.invites:
            return NOTHING_MORE
        if any(topic.names_test for topic in topics) or (state == "ineffective_advice" and topics):
            # A biopsy whose result is withheld was neither normal nor left undone.
            was_done = any(map(self._withheld.mentions_test, topics))
            return UNRECORDED_TEST["unknown" if was_done else self._unrecorded]
        if state == "ineffective_advice":
            return ACCEPTED_ADVICE
        return UNRECORDED_SYMPTOM["unknown" if _OPEN_QUESTION.search(question) else self._unrecorded]


def _subject_after(topic: Topic, answer: list[Fact], earlier: frozenset[Term]) -> frozenset[Term]:
    """A complaint stays the subject until another comes up. A habit or a medicine does for one question more."""
    named = topic.given or topic.terms - topic.terms_of("aspects")
    if not named or (topic.refers_back and not topic.given):
        return earlier
    is_had = any(fact.assertion != "absent" for fact in answer)
    if is_had and not (topic.names_test or topic.of_family):
        return frozenset() if "complaint" in topic.concepts else named
    return earlier if any(term & vocabulary().complaints for term in earlier) else frozenset()


def _facts_of(row: Mapping[str, Any], column: str) -> tuple[Fact, ...]:
    try:
        return _FACTS.validate_python(row[column])
    except (KeyError, TypeError, ValidationError) as error:
        raise ConvertError(
            f"The row has no readable {column!r} column. Give Patient one row of a converted `interactive` config, "
            'such as load_dataset(DIR, "interactive", split="test")[0].'
        ) from error


def state_of(intent: Intent, is_answered: bool) -> State:
    if intent.act == "inquiry":
        specific: State = "effective_inquiry" if is_answered else "ineffective_inquiry"
        return specific if intent.is_specific else "ambiguous_inquiry"
    if intent.act == "advice" or (intent.act == "demand" and is_answered):
        specific = "effective_advice" if is_answered else "ineffective_advice"
        return specific if intent.is_specific else "ambiguous_advice"
    return intent.act
