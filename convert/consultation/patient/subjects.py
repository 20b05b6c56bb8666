"""Answers a short question by its subject alone, where the rest of its wording is in no fact.

"Is the soft spot bulging?" is answered by whatever was found of the fontanelle.
"""

from collections.abc import Sequence

from convert.consultation.patient.bedside import LARGE_REGIONS
from convert.consultation.patient.concepts import vocabulary
from convert.consultation.patient.entries import SPECIMENS, Entry
from convert.consultation.patient.topics import Term, Topic, of_kinds

# A question that names more things has no one subject, and a subject of more facts singles out none.
_MOST_NAMED = 3
_MOST_FACTS = 3
# Two parts of one of these need not be near each other.
_WIDESPREAD = frozenset({"trunk", "limb", "nerves", "musculoskeletal", "joint", "skin", "circulation", "mental state"})


def on_subject(entries: Sequence[Entry], topic: Topic) -> list[Entry]:
    terms = topic.terms | topic.given
    if topic.of_family or topic.methods or len(terms) + len(topic.words) > _MOST_NAMED:
        return []
    # What only an examination or a test would show is not for the patient to know.
    is_of_record = not topic.is_personal and not topic.of_past
    entries = [entry for entry in entries if is_of_record or entry.is_history]
    for subject in sorted(terms, key=sorted):
        others = terms - {subject}
        if topic.of_result and not others:
            found = [entry for entry in entries if entry.procedure and subject & entry.named]
        elif of_kinds([subject], "sites"):
            found = _of_site(entries, subject, others)
        elif of_kinds([subject], "findings"):
            found = _found_nearby(entries, subject, topic)
        elif subject in topic.given:
            # "Does the weather affect the headache?" asks for more than the patient has said of the headache.
            found = [entry for entry in _of_symptom(entries, subject, others) if entry.is_observed]
        else:
            found = _of_symptom(entries, subject, others)
        if 0 < len(found) <= _MOST_FACTS:
            return found
    return []


def _of_site(entries: list[Entry], subject: Term, others: frozenset[Term]) -> list[Entry]:
    """One look shows all of a small part, but a soft abdomen says nothing of a bruise on it."""
    if subject & (LARGE_REGIONS | SPECIMENS) or of_kinds(others, "history") or {"pain"} in others:
        return []
    tested = [entry for entry in entries if not others and not entry.is_history and subject & entry.named]
    return _seen_of(entries, subject) or tested


def _seen_of(entries: list[Entry], sign: Term) -> list[Entry]:
    """Whoever looks for nystagmus sees how the eyes move."""
    words = vocabulary()
    seen = [entry for entry in entries if entry.is_observed]
    part = words.next_broader(sign - words.sites) & words.sites - LARGE_REGIONS - _WIDESPREAD
    return [entry for entry in seen if entry.has([sign])] or [entry for entry in seen if entry.named & part]


def _found_nearby(entries: list[Entry], finding: Term, topic: Topic) -> list[Entry]:
    """Doctor and record may draw the line between neighbouring parts differently."""
    if finding & {"pain", "injury"}:
        return []
    region = _region(topic.concepts)
    return [entry for entry in entries if entry.is_observed and entry.has([finding]) and region & _region(entry.named)]


def _region(concepts: frozenset[str]) -> frozenset[str]:
    words = vocabulary()
    return words.with_broader(words.with_related(concepts & words.sites)) - _WIDESPREAD


def _of_symptom(entries: list[Entry], subject: Term, others: frozenset[Term]) -> list[Entry]:
    if not of_kinds([subject], "symptoms") or of_kinds(others, "symptoms", "findings", "history"):
        return []
    own = [entry for entry in entries if entry.has([subject]) and entry.fact.section != "family_history"]
    # To repeat the complaint is no answer, but "She has not had a period" settles when they began.
    return [entry for entry in own if not entry.is_introduction or entry.fact.assertion == "absent"]
