"""Tells what a doctor's turn is for, and what it asks about."""

import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Literal

from convert.consultation.patient.concepts import vocabulary
from convert.consultation.patient.topics import WHOLE_SECTIONS, Topic, cue, topics_of

Act = Literal["inquiry", "advice", "demand", "other_topic", "conclusion"]

_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!e\.g\.)\s+|\n")
_LEAD_IN = re.compile(r"[\W\d]*(?:(?:ok|okay|so|and|also|now|next|first|then|well|alright|please)\b\W*){0,3}")
_CARE = frozenset({"medication", "surgery", "diet", "exercise"})
# A turn that asks for this many whole parts of the record is asking for everything.
_TOO_MANY_SECTIONS = 6


@dataclass(frozen=True)
class Intent:
    act: Act
    topics: tuple[Topic, ...] = ()
    is_specific: bool = False
    refers_back: bool = False


def intent_of(turn: str) -> Intent:
    text = unicodedata.normalize("NFKC", turn).lower().replace("’", "'")
    sentences = [_without_lead_in(sentence) for sentence in _SENTENCE_END.split(text) if sentence.strip()]
    orders = [sentence for sentence in sentences if _is_order(sentence)]
    questions = [sentence for sentence in sentences if _is_question(sentence)]
    asked = [topic for sentence in questions if sentence not in orders for topic in _specific_topics(sentence)]
    ordered = [topic for sentence in orders for topic in _specific_topics(sentence)]
    tests = [topic for topic in ordered if _is_test(topic)]

    if not questions and cue("verdict").search(text) and not tests:
        return Intent("conclusion")
    if not asked and not tests and any(map(_is_demand, sentences)):
        return Intent("demand")
    if cue("small talk").search(text) and not any(map(_is_clinical, _topics(sentences))):
        return Intent("other_topic")
    if asked:
        return Intent("inquiry", (*asked, *tests), True, bool(cue("back reference").search(" ".join(questions))))
    if not questions and not tests and cue("closing").search(text):
        return Intent("conclusion")
    if orders:
        return _advice(orders, ordered, tests)
    return Intent("inquiry") if questions else _bare_words(sentences)


def asks_for_everything(turn: str) -> bool:
    return bool(cue("everything").search(turn.lower())) and not intent_of(turn).is_specific


def _advice(orders: list[str], ordered: list[Topic], tests: list[Topic]) -> Intent:
    if tests:
        return Intent("advice", tuple(tests), True)
    # "Let's talk about your sleep" is worded as an order, but asks.
    if any(cue("inviting").search(sentence) for sentence in orders):
        return Intent("inquiry", tuple(ordered), bool(ordered))
    concepts = vocabulary().with_broader(concept for topic in ordered for concept in topic.concepts)
    is_care = bool(concepts & _CARE) or any(map(cue("care").search, orders))
    # A short order may name a test that the vocabulary lacks: "Check ceruloplasmin."
    if not is_care and len(orders) == 1 and 0 < len(ordered) <= 3 and cue("testing").search(orders[0]):
        return Intent("advice", tuple(replace(topic, of_result=True) for topic in ordered), True)
    return Intent("advice", (), is_care)


def _bare_words(sentences: list[str]) -> Intent:
    """Neither question nor order, as typed in haste: "family history", "CBC"."""
    is_terse = sum(len(sentence.split()) for sentence in sentences) <= 3
    topics = [topic for topic in _topics(sentences) if topic.terms or topic.of_result or is_terse]
    return Intent("advice" if topics and all(map(_is_test, topics)) else "inquiry", tuple(topics), bool(topics))


def _topics(sentences: list[str]) -> list[Topic]:
    return [topic for sentence in sentences for topic in _specific_topics(sentence)]


def _specific_topics(sentence: str) -> list[Topic]:
    # "Describe it" has a subject, and "describe your symptoms" has none.
    empty = {"test"} if cue("back reference").search(sentence) else {"test", "character"}
    topics = [topic for topic in topics_of(sentence) if topic.words or not topic.concepts <= empty]
    if sum(len(topic.terms) == 1 and topic.concepts <= WHOLE_SECTIONS for topic in topics) >= _TOO_MANY_SECTIONS:
        return []
    if cue("everything").search(sentence):
        # "Everything about the cough" has a subject; "everything: history, examination and labs" wants the record.
        named = [topic for topic in topics if topic.terms]
        return named if len(named) == 1 and not named[0].concepts & {"medical history", "test"} else []
    return topics


def _is_clinical(topic: Topic) -> bool:
    terms = topic.terms - topic.terms_of("history")
    return bool(terms - {frozenset({"color"}), frozenset({"location"}), frozenset({"test"})})


def _is_test(topic: Topic) -> bool:
    return topic.names_test or (topic.of_result and not topic.terms)


def _without_lead_in(sentence: str) -> str:
    lead_in = _LEAD_IN.match(sentence)
    return sentence[lead_in.end() if lead_in else 0 :].strip()


def _is_question(sentence: str) -> bool:
    asks = sentence.rstrip("\"'*) ").endswith("?") or (cue("asking").match(sentence) and not _is_order(sentence))
    return bool(asks) and not _is_demand(sentence)


def _is_order(sentence: str) -> bool:
    if cue("about the patient").match(sentence) or _is_demand(sentence):
        return False
    return bool(cue("command").match(sentence) or cue("order").search(sentence))


def _is_demand(sentence: str) -> bool:
    demand = cue("demand").search(sentence)
    return demand is not None and not cue("polite").sub("", sentence[: demand.start()]).strip(" ,")
