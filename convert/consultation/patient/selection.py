"""Finds the facts that answer a topic, by concept, section and wording."""

from collections.abc import Iterable, Sequence

from convert.case import TEST_SECTIONS, Fact
from convert.consultation.patient.concepts import vocabulary
from convert.consultation.patient.entries import (
    BEDSIDE_SECTIONS,
    ILLNESS_SECTIONS,
    SPECIMENS,
    Entry,
    entries_of,
)
from convert.consultation.patient.topics import WHOLE_SECTIONS, Topic

_ANY_TEST = frozenset({"test", "laboratory", "imaging", "examination"})
# Beside the name of a test, these only say what kind it is: "a blood lipase test".
_QUALIFIERS = frozenset(frozenset({concept}) for concept in ("test", "laboratory", "blood work", "bleeding"))
# A broad question, such as "Any pain?", gets this many facts, unless it asks for a test or a whole section.
_MOST_FACTS = 4


class Chart:
    """A case's facts, ready to be searched."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self._entries = entries_of(facts)

    def answers(self, topic: Topic, subject: Sequence[Topic] = ()) -> list[Fact]:
        """`subject` is what "it" stands for, as in "When did it start?"."""
        entries = [entry for entry in self._entries if _may_answer(entry, topic)]
        found = _matches(entries, topic)
        if topic.is_only("aspects"):
            found = _about_subject(entries, found, subject)
        elif topic.terms_of("aspects"):
            found = found or _described(entries, topic)
        elif not found and len(topic.terms) > 1 and vocabulary().of_kind("history", topic.lead) and not topic.of_family:
            # "Any travel to places with malaria?" is answered by whatever travel there was.
            found = [entry for entry in entries if topic.lead & entry.implied]
        if topic.terms and topic.concepts <= {"age", "gender"}:
            found = found[:1]
        if not topic.names_test:
            # A patient tells what they know; the examination adds to that only when it is asked for.
            found = [entry for entry in found if entry.fact.section not in BEDSIDE_SECTIONS] or found
            if not topic.concepts & WHOLE_SECTIONS:
                found = sorted(found, key=lambda entry: not topic.concepts & entry.named)[:_MOST_FACTS]
        return [entry.fact for entry in found or _blanket_denials(entries, topic)]

    def nearest(self, topic: Topic) -> list[Fact]:
        """What a patient would offer where nothing answers outright, such as metformin when asked about diabetes."""
        if topic.names_test or not topic.terms:
            return []
        words = vocabulary()
        sites, findings = topic.terms_of("sites"), topic.terms_of("findings")
        related = sites | frozenset(map(words.with_related, topic.terms - sites))
        entries = [entry for entry in self._entries if _may_answer(entry, topic)]
        found = [entry for entry in entries if related != topic.terms and entry.has(related)]
        if sites and findings and not found:
            # "There was no trauma" holds for every site, but "her pain is severe" is of the pain that she has named.
            anywhere = [entry for entry in entries if entry.has(findings)]
            found = [entry for entry in anywhere if not words.of_kind("sites", entry.named)]
            found = found if found == anywhere else [entry for entry in found if entry.fact.assertion == "absent"]
        return [entry.fact for entry in found[:2]]

    def mentions_test(self, topic: Topic) -> bool:
        tests = topic.terms_of("tests")
        return bool(tests) and any(entry.has(tests) for entry in self._entries)


def _may_answer(entry: Entry, topic: Topic) -> bool:
    section = entry.fact.section
    if topic.of_family:
        # A mother who tells the story is no family history.
        is_of_relative = entry.fact.subject == "other" or bool(entry.stems & {"die", "diagnos"})
        return section == "family_history" or "family" in entry.named or (is_of_relative and "family" in entry.implied)
    if section == "family_history":
        return "personal" in entry.fact.text or "sick contacts" in topic.concepts
    if section in TEST_SECTIONS:
        may_name_test = topic.of_result or not (topic.terms or topic.is_personal)
        is_asked_for = topic.terms_of("tests") or (may_name_test and not topic.names_test)
        return bool(is_asked_for) and _is_same_specimen(entry, topic)
    if topic.names_test:
        return bool(topic.terms_of("tests") <= {frozenset({"examination"})}) or _is_same_specimen(entry, topic)
    if section in BEDSIDE_SECTIONS:
        # A patient can see their skin, but knows nothing of what a stethoscope would find.
        is_bare_site = topic.is_only("sites") and not topic.concepts & {"skin", "hair", "nail"}
        return topic.of_result or not (topic.of_past or is_bare_site)
    return True


def _is_same_specimen(entry: Entry, topic: Topic) -> bool:
    """Glucose means glucose in the blood, unless another specimen is named."""
    specimens = entry.named & SPECIMENS
    is_of_blood = "blood work" in vocabulary().with_broader(topic.concepts)
    return not (specimens and is_of_blood) or bool(specimens & vocabulary().with_parts(topic.concepts))


def _matches(entries: list[Entry], topic: Topic) -> list[Entry]:
    found = [entry for entry in entries if entry.has(_required_terms(entry, topic))]
    worded = max((len(topic.words & entry.stems) for entry in found), default=0)
    if worded and (topic.terms or 2 * worded >= len(topic.words)):
        return [entry for entry in found if len(topic.words & entry.stems) == worded]
    # "A ceruloplasmin test" must not return every test, nor "a family history of gout" every relative.
    is_vague = topic.concepts <= _ANY_TEST | {"family", "antibodies", "blood work"}
    is_vague = is_vague or (topic.of_result and topic.is_only("sites"))
    return [] if topic.words and is_vague else found


def _required_terms(entry: Entry, topic: Topic) -> frozenset[frozenset[str]]:
    terms = topic.terms
    tests = topic.terms_of("tests")
    if tests - _QUALIFIERS - {frozenset({"examination"})}:
        terms -= _QUALIFIERS
        # "An ultrasound shows ..." answers an order for one of any site.
        if not vocabulary().of_kind("sites", entry.named) and not topic.concepts & SPECIMENS:
            terms -= topic.terms_of("sites")
    if tests:
        sites = topic.terms_of("sites") & terms
        terms = terms - sites | frozenset(map(vocabulary().with_related, sites))
    if topic.of_family:
        terms = terms - {frozenset({"medical history"})} | {frozenset({"family"})}
    return terms


def _about_subject(entries: list[Entry], found: list[Entry], subject: Sequence[Topic]) -> list[Entry]:
    """For "When did it start?". Without a subject, "it" is the present illness."""
    told = [entry for entry in entries if any(earlier.terms and entry.has(earlier.terms) for earlier in subject)]
    if subject and not any(entry.fact.section in ILLNESS_SECTIONS for entry in told):
        return [entry for entry in found if entry in told]
    of_illness = [entry for entry in found if entry.fact.section in ILLNESS_SECTIONS]
    return [entry for entry in found if entry in told] or of_illness[:2]


def _described(entries: list[Entry], topic: Topic) -> list[Entry]:
    """Where no fact has both the symptom and its aspect: a cough in one, and when "it" began in the next."""
    aspects = topic.terms_of("aspects")
    symptom = topic.terms - aspects
    told = [entry for entry in entries if symptom and entry.has(symptom) and entry.fact.assertion != "absent"]
    # The opening's own words are no answer to a question about their details.
    news = [entry for entry in told if entry.fact.visibility != "opening"]
    words = vocabulary()
    if "location" in topic.concepts:
        return [entry for entry in told if words.of_kind("sites", words.concepts_in(entry.fact.text))][:2]
    if "character" in topic.concepts or not any(entry.fact.section in ILLNESS_SECTIONS for entry in told):
        return news
    of_no_other = [
        entry
        for entry in entries
        if entry.has(aspects)
        and entry.fact.section in ILLNESS_SECTIONS
        and not words.of_kind("symptoms", entry.named) | words.of_kind("history", entry.named - {"age", "gender"})
    ]
    return of_no_other or ([] if topic.concepts & {"onset", "severity", "spread", "trigger", "relief"} else news)


def _blanket_denials(entries: list[Entry], topic: Topic) -> list[Entry]:
    """That she takes no medications also answers a question about any one of them."""
    asked = vocabulary().with_broader(topic.concepts) & {"medication", "allergy"}
    if topic.of_family:
        asked = frozenset({"medical history"})
    denials = [entry for entry in entries if entry.fact.assertion == "absent" and "other" not in entry.stems]
    return [entry for entry in denials if entry.named & asked]
