"""What each fact of a record is about, also where that shows only in the facts before it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from convert.case import TEST_SECTIONS, Fact
from convert.consultation.patient.concepts import stem, vocabulary, words_of

BEDSIDE_SECTIONS = frozenset({"vital_signs", "physical_exam"})
ILLNESS_SECTIONS = frozenset({"chief_complaint", "present_illness"})
SPECIMENS = frozenset(
    {"urine", "stool", "sputum", "spinal fluid", "joint fluid", "pleural fluid", "ascitic fluid", "bone marrow"}
)
_DURATION = re.compile(r"\b(?:seconds|minute|hour|day|night|week|month|year)s?\b(?![- ]old|'? (?:of )?(?:gest|age))")
_WEIGHT_CHANGE = re.compile(
    r"\b(?:lost|gained|loss|gain)\b.{0,25}\b(?:weight|kg|lbs?|pounds)\b|\bweight\b.{0,25}\blost\b"
)


@dataclass(frozen=True)
class Entry:
    fact: Fact
    named: frozenset[str]
    implied: frozenset[str]
    stems: frozenset[str]

    def has(self, terms: Iterable[frozenset[str]]) -> bool:
        return all(term & self.implied for term in terms)


def entries_of(facts: Iterable[Fact]) -> list[Entry]:
    entries: list[Entry] = []
    for fact in facts:
        named = _stated(fact)
        named |= _continued_test(fact, named, entries) | _continued_site(fact, entries)
        sections = {f"@{fact.section}"}
        if fact.section == "laboratory" and not named & SPECIMENS:
            sections.add("@blood")
        stems = frozenset(map(stem, words_of(fact.text)))
        entries.append(Entry(fact, named, vocabulary().implied_by(named | sections), stems))
    return entries


def _stated(fact: Fact) -> frozenset[str]:
    named = vocabulary().with_parts(vocabulary().concepts_in(fact.text))
    if fact.section in ILLNESS_SECTIONS and _DURATION.search(fact.text):
        named |= {"onset"}
    if _WEIGHT_CHANGE.search(fact.text):
        named |= {"weight change"}
    if fact.subject == "other" and "similar episodes" in named:
        named |= {"sick contacts"}
    return named


def _continued_test(fact: Fact, named: frozenset[str], earlier: Sequence[Entry]) -> frozenset[str]:
    """After "CT shows a mass", "the mass is calcified" is a CT finding too. A laboratory value stands alone."""
    if not earlier or fact.section not in TEST_SECTIONS or fact.section != earlier[-1].fact.section:
        return frozenset()
    is_value = fact.section == "laboratory" and "microbiology" not in earlier[-1].implied
    if is_value or vocabulary().of_kind("tests", named):
        return frozenset()
    return vocabulary().of_kind("tests", earlier[-1].named)


def _continued_site(fact: Fact, earlier: Sequence[Entry]) -> frozenset[str]:
    """In "The pain is worse at night", the pain is wherever it was first said to be."""
    if fact.section not in ILLNESS_SECTIONS or not fact.text.startswith("The "):
        return frozenset()
    findings = vocabulary().of_kind("findings", vocabulary().concepts_in(" ".join(fact.text.split()[:3])))
    first = next((entry.named for entry in earlier if findings & entry.named), frozenset[str]())
    return vocabulary().of_kind("sites", first)
