"""Tells what a doctor's turn is for, and what it asks about."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from convert.consultation.patient.concepts import readable, vocabulary
from convert.consultation.patient.entries import SPECIMENS
from convert.consultation.patient.paraphrases import paraphrases_in
from convert.consultation.patient.topics import WHOLE_SECTIONS, Topic, cue, of_kinds, refers_back, topics_of

Act = Literal["inquiry", "advice", "demand", "other_topic", "conclusion"]

_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\b[a-z]\.)(?<!\bvs\.)(?<!\bdr\.)\s+|\n")
_LEAD_IN = re.compile(
    r"(?:\W|\d+[.):](?!\d))*(?:(?:ok|okay|so|and|also|now|next|first|then|well|alright|please)\b\W*){0,3}"
)
# The demand only prepares for a question or an examination: "Lie back so I can feel your belly".
_MORE_THAN_DEMAND = re.compile(
    r"[,:;—-] ?(?:is|are|do|does|any)\b|\b(?:so|while) (?:that )?i\b|\blet me\b|\band (?:look|check)\b"
)
_CARE = frozenset({"medication", "treatment", "surgery", "diet", "exercise"})
_CHECKING = ("check", "assess", "evaluate", "look for")
# A turn that asks for this many whole parts of the record is asking for everything.
_TOO_MANY_SECTIONS = 6
# In a sentence of more words, those that the vocabulary lacks are explanation rather than names of tests.
_LONGEST_ORDER = 20
# How many words may come before "talk about" and the like, as in "now I would also like to".
_LONGEST_LEAD = 8
_LONGEST_INSTRUCTION = 14


@dataclass(frozen=True)
class Intent:
    act: Act
    topics: tuple[Topic, ...] = ()
    is_specific: bool = False
    # An open question, which names nothing: "Any other symptoms?", "Go on".
    invites: Literal["symptoms", "more"] | None = None


def intent_of(turn: str) -> Intent:
    text = readable(turn)
    sentences = [_without_lead_in(sentence) for sentence in _SENTENCE_END.split(text) if sentence.strip()]
    orders = [sentence for sentence in sentences if _is_order(sentence)]
    questions = [sentence for sentence in sentences if _is_question(sentence)]
    asked = [topic for sentence in questions if sentence not in orders for topic in _specific_topics(sentence)]
    ordered = [topic for sentence in orders if not cue("deferred").search(sentence) for topic in _ordered(sentence)]
    tests = [topic for topic in ordered if topic.is_order]

    if not questions and cue("verdict").search(text) and not tests:
        return Intent("conclusion")
    if not asked and not tests and any(map(_is_demand, sentences)):
        return Intent("demand")
    if cue("small talk").search(text) and not any(map(_is_clinical, _topics(sentences))):
        return Intent("other_topic")
    if not tests and (invitation := _invitation(sentences, questions, asked)):
        return invitation
    if asked:
        return Intent("inquiry", (*_without_mentions(asked), *tests), True)
    if not questions and not tests and cue("closing").search(text):
        return Intent("conclusion")
    if orders:
        return _advice(orders, ordered, tests)
    return Intent("inquiry") if questions else _bare_words(sentences)


def plain_intents(turn: str) -> list[Intent]:
    """What the turn asks in a roundabout way."""
    sentences = [_without_lead_in(sentence) for sentence in _SENTENCE_END.split(readable(turn))]
    asked = [sentence for sentence in sentences if _is_question(sentence) or _is_order(sentence)] or sentences
    found = dict.fromkeys(each.plain for sentence in asked for each in paraphrases_in(sentence))
    return [intent_of(plain) for plain in found]


def manoeuvres(turn: str) -> list[Topic]:
    """What a short instruction examines: the sign that it names, or else the part of the body that it moves."""
    text, words = readable(turn), vocabulary()
    named = [mention.concepts for mention in words.mentions(text) if mention.concepts]
    is_advice = cue("care").search(text) or cue("deferred").search(text) or cue("counselling").search(text)
    if is_advice or len(text.split()) > _LONGEST_INSTRUCTION or of_kinds(named, "history", "tests"):
        return []
    signs = [term for term in named if not term & words.sites and of_kinds([term], "symptoms", "sites")]
    sites = [term for term in named if term & words.sites]
    return [Topic(frozenset({term}), of_examination=True, is_order=True) for term in (*signs, *sites)]


def asks_for_everything(turn: str) -> bool:
    return bool(cue("everything").search(turn.lower())) and not intent_of(turn).is_specific


def _invitation(sentences: list[str], questions: list[str], asked: list[Topic]) -> Intent | None:
    text = " ".join(sentence for sentence in sentences if sentence in questions or len(sentence.split()) <= 6)
    if cue("everything").search(text) or cue("closing").search(text):
        return None
    named = [topic for topic in asked if not topic.is_mention]
    if cue("other symptoms").search(text) and all(
        topic.concepts <= {"description"} and not topic.words for topic in named
    ):
        return Intent("inquiry", (), True, "symptoms")
    if not asked and (cue("more").search(text) or cue("story").search(text)):
        return Intent("inquiry", (), True, "more")
    return None


def _without_mentions(asked: list[Topic]) -> list[Topic]:
    """In "About the cough, when did it start?" the cough is no question, but what "it" means."""
    questions: list[Topic] = []
    subject: frozenset[frozenset[str]] = frozenset()
    for topic in asked:
        is_bare = not topic.terms and not topic.words and not topic.of_examination
        if not (topic.is_mention or (is_bare and cue("mentioning").search(topic.text))):
            is_of_last = topic.refers_back or topic.is_only("aspects")
            questions.append(replace(topic, given=topic.given or (subject if is_of_last else frozenset())))
        # In "Did he fall or bang it?", "it" is not the fall.
        named = frozenset() if topic.refers_back else topic.terms - topic.terms_of("aspects")
        subject = topic.given or named or subject
    return questions or asked


def _ordered(sentence: str) -> list[Topic]:
    """Beside a test, or after "check", a word that the vocabulary lacks is a test too: "CBC and haptoglobin"."""
    topics = _specific_topics(sentence)
    if cue("testing").match(sentence):
        # In "Check the wound", the wound is what is looked at.
        topics = [topic if topic.terms else replace(topic, terms=topic.given, given=frozenset()) for topic in topics]
    is_testing = any(topic.names_test for topic in topics) or bool(cue("testing").search(sentence))
    # Whatever a doctor sets about doing to the body, short of treating it, examines it.
    is_of_body = any(topic.given or topic.terms_of("sites", "findings", "symptoms") for topic in topics)
    is_testing = is_testing or (is_of_body and bool(cue("announcing").match(sentence)))
    is_treating = any(map(_is_care, topics)) and not any(topic.names_test for topic in topics)
    is_advised = (is_treating or bool(cue("care").search(sentence))) and not sentence.startswith(_CHECKING)
    is_care = is_advised or bool(cue("inviting").search(sentence))
    is_testing = is_testing and not is_care and len(sentence.split()) <= _LONGEST_ORDER
    return [
        replace(topic, is_order=topic.names_test or (is_testing and not _is_care(topic) and not topic.is_mention))
        for topic in topics
    ]


def _is_care(topic: Topic) -> bool:
    return not topic.of_result and bool(vocabulary().with_broader(topic.concepts) & _CARE)


def _advice(orders: list[str], ordered: list[Topic], tests: list[Topic]) -> Intent:
    if tests:
        return Intent("advice", tuple(tests), True)
    # "Let's talk about your sleep" is worded as an order, but asks.
    is_question = any(sentence.endswith("?") for sentence in orders) and not any(map(_is_care, ordered))
    if (is_question and ordered) or all(map(_is_inviting, orders)):
        return Intent("inquiry", tuple(ordered), bool(ordered))
    if inviting := [topic for sentence in filter(_is_inviting, orders) for topic in _ordered(sentence)]:
        return Intent("inquiry", tuple(inviting), True)
    is_plan = any(cue(group).search(sentence) for sentence in orders for group in ("care", "deferred"))
    return Intent("advice", (), is_plan or any(map(_is_care, ordered)))


def _is_inviting(order: str) -> bool:
    """A long sentence that ends "and discuss the results" is still a plan."""
    invitation = cue("inviting").search(order)
    return invitation is not None and len(order[: invitation.start()].split()) <= _LONGEST_LEAD


def _bare_words(sentences: list[str]) -> Intent:
    """Neither question nor order, as typed in haste: "family history", "CBC"."""
    topics = _topics(sentences)
    is_history = any(topic.is_only("history") and not _is_test(topic) for topic in topics)
    if any(map(_is_test, topics)) and not is_history:
        return Intent("advice", tuple(replace(topic, is_order=True) for topic in topics), True)
    is_terse = sum(len(sentence.split()) for sentence in sentences) <= 5
    topics = [topic for topic in topics if topic.terms or topic.given or topic.of_result or is_terse]
    # "Fecal elastase" and "sterile speculum" are orders, and no questions about the bowels or the pelvis.
    unknown = [topic for topic in topics if topic.terms and topic.words and not topic.is_personal]
    if is_terse and any(topic.concepts & SPECIMENS or topic.concepts <= vocabulary().sites for topic in unknown):
        return Intent("advice", tuple(replace(topic, is_order=True) for topic in topics), True)
    return Intent("inquiry", tuple(topics), bool(topics))


def _topics(sentences: list[str]) -> list[Topic]:
    return [topic for sentence in sentences for topic in _specific_topics(sentence)]


def _specific_topics(sentence: str) -> list[Topic]:
    # "Describe it" has a subject, and "describe your symptoms" has none.
    empty = {"test"} if refers_back(sentence) else {"test", "description"}
    topics = [
        topic
        for topic in topics_of(sentence)
        if topic.words or topic.given or topic.of_examination or not topic.concepts <= empty
    ]
    if (
        sum(len(topic.terms) <= 1 and topic.concepts <= WHOLE_SECTIONS and not topic.words for topic in topics)
        >= _TOO_MANY_SECTIONS
    ):
        return []
    if cue("everything").search(sentence):
        # "Everything about the cough" has a subject; "everything: history, examination and labs" wants the record.
        named = [topic for topic in topics if topic.terms or topic.given or topic.of_examination]
        return named if len(named) == 1 and not named[0].concepts & {"medical history", "test"} else []
    return topics


def _is_clinical(topic: Topic) -> bool:
    terms = topic.terms - topic.terms_of("history") | topic.given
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
    is_offer = cue("announcing").search(sentence) and not cue("talking").search(sentence)
    return bool(is_offer) or bool(cue("command").match(sentence) or cue("order").search(sentence))


def _is_demand(sentence: str) -> bool:
    demand = cue("demand").search(sentence)
    if _MORE_THAN_DEMAND.search(sentence):
        return False
    return demand is not None and not cue("polite").sub("", sentence[: demand.start()]).strip(" ,")
