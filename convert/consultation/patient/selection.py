"""Finds the facts that answer a topic, in the part of the record that the topic is asked of."""

import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace

from convert.case import Fact
from convert.consultation.patient import complaint, history
from convert.consultation.patient.bedside import examined, in_part
from convert.consultation.patient.concepts import vocabulary
from convert.consultation.patient.entries import SPECIMENS, Entry, entries_of, likest_first, weak_words
from convert.consultation.patient.intent import Intent
from convert.consultation.patient.paraphrases import hinted_in
from convert.consultation.patient.results import results
from convert.consultation.patient.topics import WHOLE_SECTIONS, Term, Topic, cue
from convert.consultation.patient.weighing import Asked, overlooked

# A broad question, such as "Any pain?", gets this many facts, unless it asks for a test or a whole section.
_MOST_FACTS = 4
_MOST_HINTS = 2
_SHORTEST_LIST = 3
# What only the examination may have recorded of a rash or a lump.
_SEEN = frozenset({"description", "character", "location"})
# With these, a site is part of the answer: "Does it spread to your arm?" is answered by "It spreads to the jaw".
_OF_PLACE = frozenset({"spread", "location"})
# Only a test can tell of these.
_DRAWN = SPECIMENS - {"urine", "stool", "sputum"}
_PARENTS = frozenset({"mother", "father"})
_YOUR_CHILD = re.compile(r"\byour (?:sons?|daughters?|child(?:ren)?|kids)\b", re.IGNORECASE)
# "Is she anemic?" is asked of whoever holds the results.
_OF_STATE = re.compile(r"is (?:s?he|the patient) (?:in (?:\w+ )?)?\w+\W*$")
_WITH_CHILD = re.compile(r"\b(?:by (?:his|her)|^(?:His|Her|The patient['’]s|The)) (?:adult )?(?:son|daughter)\b")


class Chart:
    """A case's facts, ready to be searched. `told` is always the ids of the facts that the doctor has already."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self._entries = entries_of(facts)

    def answers(self, topic: Topic, subject: frozenset[Term], told: Set[int]) -> list[Fact]:
        """`subject` is what "it" stands for, as in "When did it start?"."""
        return _facts(self._answers(topic, subject, told))

    def for_plain(self, topics: Sequence[Topic], turn: Intent, subject: frozenset[Term], told: Set[int]) -> list[Fact]:
        """The answer to a plain question that the turn comes down to, within what the turn itself may be told."""
        if any(map(_is_of_others, turn.topics)) and not any(map(_is_of_others, topics)):
            return []
        subject = next((topic.given for topic in turn.topics if topic.given), subject)
        found = [entry for topic in topics for entry in self._answers(topic, subject, told)]
        if not found and turn.act == "inquiry" and len(topics) == 1 and len(turn.topics) <= 1:
            found = list(filter(_is_finding, history.nearest(self._in_question(topics[0]), topics[0])))
        if any(topic.methods for topic in turn.topics):
            # That the examination was normal is no result of a test.
            found = [entry for entry in found if not entry.is_observed or entry.names("sites", "symptoms")]
        if turn.act != "inquiry":
            found = [entry for entry in found if not entry.is_history]
        return list(dict.fromkeys(_facts(found)))[:_MOST_FACTS]

    def nearest(self, topics: Sequence[Topic]) -> list[list[Fact]]:
        """Some item of a list is always near the complaint or a denial, so a list gets only findings that are news."""
        found = [history.nearest(self._in_question(topic), topic) for topic in topics]
        found = [[entry for entry in entries if entry.fact.visibility != "opening"] for entries in found]
        if len(topics) >= _SHORTEST_LIST:
            found = [list(filter(_is_finding, entries)) for entries in found]
        return list(map(_facts, found))

    def roundabout(self, topic: Topic) -> list[Fact]:
        """The facts that answer in the words of a paraphrase."""
        terms = topic.terms - topic.terms_of("aspects")
        if not terms or topic.terms_of("tests") or _is_of_others(topic) or topic.of_before:
            return []
        is_examined = topic.is_order or topic.of_examination
        known = [entry for entry in self._entries if (entry.is_observed if is_examined else entry.is_history)]
        known = [entry for entry in known if not entry.is_introduction and entry.fact.section != "family_history"]
        # A fact that has the terms outright was passed over for a reason.
        hinting = (entry for entry in known if not entry.has(terms))
        found = [
            entry for entry in hinting if all(term & (entry.implied | hinted_in(entry.fact.text)) for term in terms)
        ]
        return _facts(found)[:_MOST_HINTS]

    def overlooked(self, asked: Asked) -> list[Fact]:
        return _facts(overlooked(self._entries, asked))

    def _in_question(self, topic: Topic) -> list[Entry]:
        """The patient's own cough is not the nearest answer to "Is anyone at home coughing?"."""
        if "sick contacts" not in topic.concepts:
            return self._entries
        others = vocabulary().with_related(["sick contacts"])
        return [entry for entry in self._entries if entry.fact.subject == "other" or entry.implied & others]

    def past_introduction(self, topics: Sequence[Topic], answers: list[list[Fact]]) -> list[list[Fact]]:
        """Whoever asks more of the complaint wants more than its name. "She has a cough" says nothing of its cause."""
        told = [entry for entry in self._entries if any(entry.fact in facts for facts in answers)]
        if not all(entry.is_introduction for entry in told):
            return answers
        words = vocabulary()
        aspects = words.of_kind("aspects", frozenset().union(*(topic.concepts for topic in topics))) - {"circumstance"}
        is_silent = (
            aspects and not aspects & _SEEN and not any(entry.has([words.with_related(aspects)]) for entry in told)
        )
        rest = [entry for entry in self._entries if not entry.is_introduction]
        further = []
        for topic, facts in zip(topics, answers, strict=True):
            unknown = topic.words - weak_words()
            is_beside = len(unknown) > 1 and not any(entry.says(unknown) for entry in told)
            is_beside = is_beside or bool(cue("beyond").search(topic.text))
            more = [] if topic.names_test else _beyond_introduction(rest, topic)
            further.append([*(() if is_silent or is_beside else facts), *_facts(more)])
        return further

    def further(self, subject: frozenset[Term], told: Set[int]) -> list[Fact]:
        return _facts(complaint.further(self._entries, subject, told))

    def mishap(self) -> list[Fact]:
        """The accident that the patient came with, if it was one."""
        return _facts([entry for entry in complaint.presenting(self._entries) if "injury" in entry.implied])

    def other_symptoms(self, told: Set[int]) -> list[Fact]:
        return _facts(complaint.other_symptoms(self._entries, told))

    def as_meant(self, question: str) -> str:
        """ "Your son" is the patient, unless the family history has the patient's own children."""
        has_children = any("offspring" in entry.named for entry in self._entries)
        return _YOUR_CHILD.sub("offspring", question) if has_children else question

    def mentions_test(self, topic: Topic) -> bool:
        return bool(topic.terms_of("tests")) and bool(results(self._entries, topic))

    def _answers(self, topic: Topic, subject: frozenset[Term], told: Set[int]) -> list[Entry]:
        entries = self._entries
        if topic.of_family:
            return self._of_family(topic, subject, told)
        if topic.of_examination:
            # "Let me look at it."
            is_of_subject = topic.refers_back and not topic.terms and not topic.words
            topic = replace(topic, terms=subject) if is_of_subject else topic
            return examined(entries, topic) or in_part(entries, topic)
        if not topic.is_order and (found := history.taken_for(entries, topic)):
            return found
        if topic.terms_of("tests"):
            return self._tested(topic)
        if topic.is_order:
            return self._ordered(topic)
        return self._inquired(topic, subject, told)

    def _ordered(self, topic: Topic) -> list[Entry]:
        """An order that names no test: "Check the liver" may be met at the bedside or in the laboratory."""
        entries = self._entries
        is_by_hand = bool(topic.concepts & vocabulary().sites and cue("handling").search(topic.text))
        is_bedside = topic.names_test or is_by_hand or "rash" in topic.concepts
        tested = [] if is_bedside else results(entries, topic)
        if cue("sending").match(topic.text):
            return tested
        # A pulse may have been taken before the examination, and be told with the story.
        read = [entry for entry in entries if topic.names_test and entry.has(topic.terms)]
        return examined(entries, topic) or tested or read or in_part(entries, topic)

    def _inquired(self, topic: Topic, subject: frozenset[Term], told: Set[int]) -> list[Entry]:
        entries = self._entries
        if _asks_reading(topic) and (found := examined(entries, topic) or results(entries, topic)):
            return found
        if (topic.of_result or topic.concepts & _DRAWN) and (found := results(entries, topic)):
            return found
        about = topic.given or (subject if topic.refers_back else frozenset())
        found = self._told_by_patient(topic, about, told)
        if not found and about != topic.given and topic.is_only("aspects"):
            # "It" may be the illness itself, whatever was talked of last.
            found = self._told_by_patient(topic, frozenset(), told)
        if not found and topic.is_only("history", "sites") and _OF_STATE.match(topic.text):
            return results(entries, topic)
        if found or topic.is_personal or topic.of_past or topic.terms_of("aspects", "history"):
            return found
        if _asks_sign(topic):
            return examined(entries, topic)
        # A word that the vocabulary lacks may be a test: "Ceruloplasmin?".
        return [] if topic.terms or topic.given else results(entries, topic)

    def _of_family(self, topic: Topic, subject: frozenset[Term], told: Set[int]) -> list[Entry]:
        if not self._is_patient(topic):
            return history.of_relatives(self._entries, topic)
        terms = frozenset(term for term in topic.terms if not term & _PARENTS)
        return self._answers(replace(topic, terms=terms, of_family=False), subject, told) if terms else []

    def _is_patient(self, topic: Topic) -> bool:
        """ "Your mother" is the patient to the daughter who brought her, and "maternal vitals" are a patient's own."""
        if not topic.concepts & _PARENTS or "family" in topic.concepts:
            return False
        is_brought = any(_WITH_CHILD.search(entry.fact.text) for entry in self._entries)
        return topic.is_order or (is_brought and bool(re.search(r"\byour (?:mo|mu|fa|da)", topic.text)))

    def _tested(self, topic: Topic) -> list[Entry]:
        words = vocabulary()
        found = results(self._entries, topic)
        if not topic.methods:
            # "The Romberg test" and "test the reflexes" are done at the bedside.
            is_bedside = (
                topic.concepts.isdisjoint({"laboratory", "blood work"})
                and len(topic.terms) + len(topic.words) > 1
                and not cue("sending").match(topic.text)
                and "panel" not in topic.text
            )
            return found if found or not is_bedside else examined(self._entries, topic) or in_part(self._entries, topic)
        # So is a slit-lamp examination, which a record may report only by what it showed.
        related = words.with_related(words.of_kind("tests", topic.concepts))
        seen = words.of_kind("sites", related) | words.of_kind("symptoms", related)
        return [*found, *(examined(self._entries, Topic(frozenset({seen}))) if seen else ())]

    def _told_by_patient(self, topic: Topic, about: frozenset[Term], told: Set[int]) -> list[Entry]:
        entries = self._entries
        aspects = vocabulary().with_broader(vocabulary().of_kind("aspects", topic.concepts))
        named = topic.terms - topic.terms_of("aspects")
        if "complaint" in topic.concepts:
            return complaint.presenting(entries)[:_MOST_FACTS]
        if (
            topic.wants_more
            and not aspects - {"description"}
            and (found := complaint.further(entries, named or about, told))
        ):
            return found
        if aspects & _OF_PLACE and (about or not named - topic.terms_of("sites")):
            named -= topic.terms_of("sites")
        if aspects and not (named and (about or aspects & {*complaint.OF_CAUSE, "circumstance"})):
            found = complaint.described(entries, topic, named or about, told)
            if not found and (named or about) and aspects & _SEEN:
                found = examined(entries, replace(topic, terms=named or about))
        else:
            about = about or (frozenset({frozenset({"@present_illness"})}) if aspects else about)
            found = history.recalled(entries, topic, about, told)
        if aspects & complaint.OF_CAUSE and all(entry.is_introduction for entry in found):
            found = [*found, *complaint.causes(entries, topic, named | about, told)]
        if re.search(r"\bany other\b", topic.text):
            found = [entry for entry in found if entry.fact.id not in told or entry.fact.assertion == "absent"]
        if topic.terms and topic.concepts <= {"age", "gender"}:
            return found[:1]
        if topic.concepts & WHOLE_SECTIONS:
            return found
        # What is new comes first, so that asking again moves on.
        return sorted(likest_first(found, topic.text), key=lambda entry: entry.fact.id in told)[:_MOST_FACTS]


def _asks_reading(topic: Topic) -> bool:
    """Today's, unlike "Did the pressure drop during the operation?", which is about the story."""
    is_of_story = topic.of_past or (topic.text.startswith("did ") and bool(topic.terms))
    return topic.names_test and not topic.terms_of("aspects") and not is_of_story


def _asks_sign(topic: Topic) -> bool:
    """Asked of the record: "Is the abdomen soft?", "Is there jaundice?"."""
    is_placed = bool(topic.terms_of("sites")) or "rash" in topic.concepts
    is_local = is_placed and topic.is_only("sites", "findings")
    is_general = topic.is_only("symptoms") and topic.text.startswith(("is there", "are there"))
    return (is_local or is_general) and not cue("trouble").search(topic.text)


def _is_finding(entry: Entry) -> bool:
    return not (entry.is_introduction or entry.is_observed or entry.fact.assertion == "absent")


def _is_of_others(topic: Topic) -> bool:
    return topic.of_family or "sick contacts" in topic.concepts


def _beyond_introduction(rest: list[Entry], topic: Topic) -> list[Entry]:
    """Asked of the record, "Any weakness?" is about what was found as well as what was complained of."""
    is_of_story = topic.is_personal or topic.of_past or bool(topic.terms_of("aspects", "history"))
    found = examined(rest, topic)[:_MOST_FACTS] if topic.terms and not is_of_story else []
    return [*found, *history.nearest(rest, topic)]


def _facts(entries: list[Entry]) -> list[Fact]:
    return [entry.fact for entry in entries]
