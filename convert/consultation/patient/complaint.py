"""Answers about the illness itself: its onset, severity and the like, and "What else?"."""

from collections.abc import Sequence, Set

from convert.consultation.patient.concepts import vocabulary
from convert.consultation.patient.entries import Entry, best_worded
from convert.consultation.patient.topics import Term, Topic, cue, of_kinds

# How many facts an open question gets. The next one gets the next few.
_AT_A_TIME = 3
# "Is it sharp?" is answered by "it is dull".
_CHOICES = frozenset({"character", "severity", "speed of onset"})
# These can be asked of a habit or a medicine too.
_OF_ANYTHING = frozenset({"onset", "pattern", "description", "severity", "course", "circumstance", "episode length"})


def described(entries: Sequence[Entry], topic: Topic, subject: frozenset[Term], told: Set[int]) -> list[Entry]:
    """`subject` is what the aspect is of. Without one, it is the present illness."""
    words = vocabulary()
    history = [entry for entry in entries if entry.is_history and entry.fact.section != "family_history"]
    aspects = words.of_kind("aspects", topic.concepts)
    aspects |= words.next_broader(aspects) & _CHOICES
    about = [entry for entry in history if subject and entry.has(subject)]
    if subject and not about:
        about = _without_site(history, subject)
    if subject and not about:
        return []
    is_of_illness = not subject or any(entry.is_of_illness and entry.fact.assertion != "absent" for entry in about)
    if not is_of_illness or (subject and subject == of_kinds(subject, "history") and not aspects & _CHOICES):
        # "How long have you smoked?" has one fact or two to choose from.
        return [entry for entry in about if aspects & entry.implied] or (about if aspects & _OF_ANYTHING else [])
    illness = [entry for entry in history if entry.is_of_illness and not _is_arrival(entry)]
    # "It began on Monday" is of whatever the patient came with.
    unnamed = [
        entry
        for entry in illness
        if not _complaints(entry) and not entry.implied & {"medication"} and entry not in about
    ]
    if "location" in aspects:
        return [entry for entry in about or illness if _locates(entry)][:_AT_A_TIME]
    groups = (about, unnamed) if subject else (illness,)
    found = [entry for group in groups for entry in group if aspects & entry.implied]
    found = best_worded(found, topic.words) or found
    if "description" in aspects:
        details = [entry for entry in (*about, *unnamed) if entry.names("aspects")] if subject else illness
        return _untold([entry for entry in history if entry in about or entry in details], told)[:_AT_A_TIME] or found
    for nearest in words.with_related(aspects) - aspects if not found else ():
        found += [entry for group in groups for entry in group if nearest in entry.implied]
    if not found and subject and "onset" in aspects and any(entry.fact.visibility == "opening" for entry in about):
        found = [entry for entry in illness if "onset" in entry.implied][:1]
    # The quality of a pain may be put in words that no list has.
    return found or (_untold(about, told) if aspects & {"character", "pattern"} or not told & _ids(about) else [])


def further(entries: Sequence[Entry], subject: frozenset[Term], told: Set[int]) -> list[Entry]:
    """For "Tell me more": what is left about the subject, and without one the next part of the story."""
    illness = [entry for entry in entries if entry.is_of_illness and not _is_arrival(entry)]
    about = [entry for entry in entries if entry.is_history and subject and entry.has(subject)]
    if subject and not any(entry.is_of_illness and entry.fact.assertion != "absent" for entry in about):
        return _untold(about, told)[:_AT_A_TIME]
    details = [entry for entry in illness if not subject or not _complaints(entry)]
    return (_untold(about, told) or _untold(details, told))[:_AT_A_TIME]


def other_symptoms(entries: Sequence[Entry], told: Set[int]) -> list[Entry]:
    """Complaints that haven't come up yet. Those that the patient denies come once there are no others."""
    known = frozenset().union(*(_complaints(entry) for entry in entries if entry.fact.id in told))
    left = [entry for entry in _untold(entries, told) if entry.is_of_illness and entry.fact.subject == "patient"]
    left = [entry for entry in left if not _is_arrival(entry)]
    new = [entry for entry in left if _complaints(entry) - known or _is_new_site(entry, entries, told)]
    # A complaint that the vocabulary lacks.
    unknown = [entry for entry in left if not _complaints(entry) and cue("complaining").search(entry.fact.text.lower())]
    present = [entry for entry in left if entry in (*new, *unknown) and entry.fact.assertion != "absent"]
    return (present or [entry for entry in left if entry.fact.assertion == "absent"])[:_AT_A_TIME]


def presenting(entries: Sequence[Entry]) -> list[Entry]:
    """Why the patient came, which "He comes to the clinic" doesn't say."""
    illness = [entry for entry in entries if entry.is_of_illness and not _is_arrival(entry)]
    return [entry for entry in illness if entry.fact.section == "chief_complaint"] or illness[:2]


def _is_new_site(entry: Entry, entries: Sequence[Entry], told: Set[int]) -> bool:
    """Pain in the knee is news after pain in the chest, and pain that spreads to the arm is not."""
    known = frozenset().union(*(other.names("sites") for other in entries if other.fact.id in told))
    return bool(_complaints(entry) and entry.names("sites") and not entry.names("sites") & known)


def _without_site(history: list[Entry], subject: frozenset[Term]) -> list[Entry]:
    """The doctor may say "the stomach pain" of what the record calls "the pain"."""
    complaint = subject - of_kinds(subject, "sites")
    return [entry for entry in history if complaint and entry.has(complaint) and not entry.names("sites")]


def _complaints(entry: Entry) -> frozenset[str]:
    return entry.named & vocabulary().complaints


def _locates(entry: Entry) -> bool:
    own = vocabulary().concepts_in(entry.fact.text)
    sites = vocabulary().of_kind("sites", vocabulary().with_parts(own))
    is_placed = bool(sites) or "location" in vocabulary().with_broader(own)
    return is_placed and entry.fact.assertion != "absent"


def _is_arrival(entry: Entry) -> bool:
    is_bare = not entry.names("sites", "findings", "symptoms", "aspects") and len(entry.words) <= 14
    return is_bare and bool(cue("place of care").search(" ".join(entry.words))) and "for" not in entry.words


def _ids(entries: Sequence[Entry]) -> set[int]:
    return {entry.fact.id for entry in entries}


def _untold(entries: Sequence[Entry], told: Set[int]) -> list[Entry]:
    return [entry for entry in entries if entry.fact.id not in told]
