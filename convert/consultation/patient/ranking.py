"""The last resort: ranks the facts of every section by how much of a question they hold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from convert.consultation.patient.concepts import Mention, stem, vocabulary, words_of
from convert.consultation.patient.entries import ANY_TEST, Entry, weak_words
from convert.consultation.patient.topics import TOO_BROAD, Topic
from convert.text.lexicon import cues

_LIGHT = 0.4
# A fact has to hold this share of the question's weight.
_ENOUGH = 0.5
# Where more facts than this do equally well, the question has singled out none.
_MOST_TIED = 3
_SHORTEST_ROOT = 6


@dataclass(frozen=True)
class _Clue:
    """One phrase or word of the question."""

    concepts: frozenset[str]
    stems: frozenset[str]
    weight: float
    # No fact without it will do: a swollen knee is no answer about a painful one.
    is_needed: bool

    def is_in(self, entry: Entry) -> bool:
        if self.concepts & entry.implied:
            return True
        # A phrase's words may stand apart, as "peak flow" does in "peak expiratory flow".
        is_worded = len(self.stems) > 1 or not self.concepts
        return is_worded and all(any(_is_akin(one, other) for other in entry.stems) for one in self.stems)


def closest(entries: Sequence[Entry], topic: Topic) -> list[Entry]:
    words = vocabulary()
    clues = [clue for mention in dict.fromkeys(words.mentions(topic.text)) if (clue := _clue(mention, topic))]
    if topic.methods:
        return _by_name(entries, topic, clues)
    # An item may take what it asks from its neighbour, as "legs" does in "numbness in the arms or legs".
    shared = [term for term in topic.terms_of("findings", "symptoms") if not any(term <= c.concepts for c in clues)]
    entries = [entry for entry in entries if entry.has(shared)]
    sites = frozenset(map(words.with_related, (term for term in topic.terms if term & words.sites)))
    total = sum(clue.weight for clue in clues)
    scores = {}
    for at, entry in enumerate(entries):
        if not _is_in_reach(entry, topic) or (sites and entry.named & words.sites and not entry.has(sites)):
            continue
        held = [clue for clue in clues if clue.is_in(entry)]
        # "Does the pain run down your leg?" needs only the pain and the leg, however the rest was read.
        is_detail = bool(topic.given) and entry.has(topic.given) and entry.is_of_illness
        is_sound = is_detail or all(clue in held for clue in clues if clue.is_needed)
        if is_sound and any(clue.weight > _LIGHT for clue in held):
            scores[at] = sum(clue.weight for clue in held) / total
    best = max(scores.values(), default=0)
    found = [entries[at] for at, score in scores.items() if score == best]
    return found if best >= _ENOUGH and len(found) <= _MOST_TIED else []


def likest_first(entries: Sequence[Entry], topic: Topic) -> list[Entry]:
    """Among facts on one subject, the small words tell: "Is it still bleeding now?", "It has now stopped"."""
    asked = {stem(word) for word in words_of(topic.text) if len(word) > 2} - {
        "the",
        "you",
        "your",
        "have",
        "and",
        "are",
    }
    return sorted(entries, key=lambda entry: -len(asked & entry.stems))


def _by_name(entries: Sequence[Entry], topic: Topic, clues: list[_Clue]) -> list[Entry]:
    """No test stands in for another, so a result has to have every word of the test's name."""
    names = [replace(clue, concepts=frozenset()) for clue in clues if vocabulary().of_kind("tests", clue.concepts)]
    if len(topic.terms) > 1 or len(names) != 1 or len(names[0].stems) < 2:
        return []
    return [entry for entry in entries if not entry.is_history and names[0].is_in(entry)][:_MOST_TIED]


def _clue(mention: Mention, topic: Topic) -> _Clue | None:
    words = vocabulary()
    concepts = mention.concepts
    if concepts and (concepts <= ANY_TEST or concepts in topic.given or words.of_kind("aspects", concepts)):
        return None
    stems = frozenset(mention.stems) - _filler() or frozenset(mention.stems)
    is_light = bool(concepts & TOO_BROAD) if concepts else stems <= weak_words()
    is_needed = bool(concepts) and not concepts & words.sites and not words.of_kind("history", concepts)
    # In "Did you eat anything odd in Peru?", the trip is no answer.
    is_needed = is_needed or (bool(concepts) and concepts == topic.lead)
    return _Clue(words.with_related(concepts), stems, _LIGHT if is_light else 1, is_needed)


@cache
def _filler() -> frozenset[str]:
    return frozenset(map(stem, cues("consultation/patient/turns", "filler")))


def _is_akin(one: str, other: str) -> bool:
    """One begins with the other: "pathologist" and "pathology", by their stems."""
    shorter, longer = sorted((one, other), key=len)
    return one == other or (len(shorter) >= _SHORTEST_ROOT and longer.startswith(shorter))


def _is_in_reach(entry: Entry, topic: Topic) -> bool:
    """A test's result takes an order for it, and what the doctor was told at the start is never a best guess."""
    if entry.is_introduction or topic.of_family or entry.fact.section == "family_history":
        return False
    if topic.is_order or topic.of_examination:
        is_current = entry.is_of_illness or entry.fact.section in ("other", "demographics")
        return entry.is_observed or (is_current and entry.is_visible) or entry.fact.section == "treatment"
    if topic.terms_of("aspects") and (topic.given or topic.refers_back):
        # "Is it worse after meals?" is not about the diet.
        return entry.is_of_illness or (entry.is_history and bool(entry.names("aspects")))
    is_of_story = topic.of_past or topic.terms_of("history") or "infection" in topic.concepts
    return entry.is_history or (entry.is_observed and not is_of_story)
