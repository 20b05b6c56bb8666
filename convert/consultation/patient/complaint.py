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
# What comes before or after an attack is some other symptom than the attack.
_OF_OTHER_SYMPTOMS = frozenset({"warning", "aftermath"})
# With these, anything else that is named is what is asked: "Is it worse after meals?".
OF_CAUSE = frozenset({"trigger", "relief"})


def described(entries: Sequence[Entry], topic: Topic, subject: frozenset[Term], told: Set[int]) -> list[Entry]:
    """`subject` is what the aspect is of. Without one, it is the present illness."""
    words = vocabulary()
    history = [entry for entry in entries if entry.is_history and entry.fact.section != "family_history"]
    illness = [entry for entry in history if entry.is_of_illness and not _is_arrival(entry)]
    illness = [entry for entry in illness if not {"family", "death"} <= entry.implied]
    aspects = words.of_kind("aspects", topic.concepts)
    aspects |= words.next_broader(aspects) & _CHOICES
    if aspects & _OF_OTHER_SYMPTOMS and (found := [entry for entry in illness if aspects & entry.implied]):
        return found
    if not subject:
        came_with = frozenset().union(*(_complaints(entry) for entry in illness if entry.fact.visibility == "opening"))
        about = [entry for entry in illness if not came_with or came_with & entry.implied]
        # Whatever eased an earlier illness is no answer, but a duration is hardly ever of anything else.
        found = _of_complaint(illness, about, topic, aspects, told)
        return found or ([] if aspects & OF_CAUSE else _of_complaint(illness, illness, topic, aspects, told))
    about = [entry for entry in history if entry.has(subject)] or _without_site(history, subject)
    is_had = any(entry.is_of_illness and entry.fact.assertion != "absent" for entry in about)
    if not is_had or (subject == of_kinds(subject, "history") and not aspects & _CHOICES):
        # "How long have you smoked?" has one fact or two to choose from.
        return [entry for entry in about if aspects & entry.implied] or (about if aspects <= _OF_ANYTHING else [])
    if found := _of_complaint(illness, about, topic, aspects, told):
        return found
    if "onset" in aspects and any(entry.fact.section == "chief_complaint" for entry in about):
        return [entry for entry in illness if "onset" in entry.implied][:1]
    # The quality of a pain may be put in words that no list has.
    is_known = any(entry.fact.id in told or entry.fact.section == "chief_complaint" for entry in about)
    details = [entry for entry in _untold(about, told) if entry.is_of_illness and not entry.is_introduction]
    return details if "character" in aspects or not is_known else []


def causes(entries: Sequence[Entry], topic: Topic, subject: frozenset[Term], told: Set[int]) -> list[Entry]:
    """What eases or worsens the complaint, where the record says so of "her symptoms", or the examination showed it."""
    wanted = topic.concepts & OF_CAUSE
    shown = [entry for entry in entries if entry.is_observed and wanted & entry.named and entry.has(subject)]
    is_complaint = any(entry.is_introduction and entry.has(subject) for entry in entries)
    return (described(entries, topic, subject, told) if subject and is_complaint else []) or shown


def _of_complaint(
    illness: list[Entry], about: list[Entry], topic: Topic, aspects: frozenset[str], told: Set[int]
) -> list[Entry]:
    # "It began on Monday" is of whatever the patient came with.
    unnamed = [entry for entry in illness if _is_of_any_complaint(entry) and entry not in about]
    if "relief" not in aspects:
        unnamed = [entry for entry in unnamed if "medication" not in entry.implied or "symptoms" in entry.words]
    if "location" in aspects:
        return [entry for entry in (*about, *unnamed) if _locates(entry, topic)]
    if "description" in aspects:
        details = [*about, *(entry for entry in unnamed if entry.names("aspects"))]
        details = [entry for entry in details if entry.fact.assertion != "absent" or entry.names("aspects")]
        # What it is like is said again, even if the doctor has heard it.
        likeness = [entry for entry in about if entry.is_of_illness and entry.implied & {"character", "color"}]
        if new := [*likeness, *(entry for entry in _untold(details, told) if entry not in likeness)]:
            return sorted(new, key=lambda entry: "character" not in entry.implied)[:_AT_A_TIME]
    for wanted in (aspects, vocabulary().with_related(aspects)):
        if found := [entry for entry in (*about, *unnamed) if wanted & entry.implied]:
            return best_worded(found, topic.words) or found
    if "circumstance" in aspects:
        return [entry for entry in illness if entry.implied & {"circumstance", "injury", "bite"}]
    return []


def further(entries: Sequence[Entry], subject: frozenset[Term], told: Set[int]) -> list[Entry]:
    """For "Tell me more": what is left about the subject, and without one the next part of the story."""
    entries = [entry for entry in entries if not entry.is_of_doctor]
    illness = [entry for entry in entries if entry.is_of_illness and not _is_arrival(entry)]
    about = [entry for entry in entries if entry.is_history and subject and entry.has(subject)]
    if subject and not any(entry.is_of_illness and entry.fact.assertion != "absent" for entry in about):
        return _untold(about, told)[:_AT_A_TIME]
    details = [entry for entry in illness if not subject or not _complaints(entry)]
    return (_untold(about, told) or _untold(details, told))[:_AT_A_TIME]


def other_symptoms(entries: Sequence[Entry], told: Set[int]) -> list[Entry]:
    """One fact for each complaint that hasn't come up. Those that the patient denies come once there are no others."""
    left = [entry for entry in _untold(entries, told) if entry.is_of_illness and entry.fact.subject == "patient"]
    known = [entry for entry in entries if entry.fact.id in told]
    new: list[Entry] = []
    for entry in left:
        if entry.fact.assertion != "absent" and not _is_arrival(entry) and _is_news(entry, [*known, *new]):
            new.append(entry)
    denied = [entry for entry in left if entry.fact.assertion == "absent" or "asymptomatic" in entry.named]
    return (new or [entry for entry in denied if _complaints(entry) or "other" in entry.words])[:_AT_A_TIME]


def presenting(entries: Sequence[Entry]) -> list[Entry]:
    """Why the patient came, which "He comes to the clinic" doesn't say."""
    illness = [entry for entry in entries if entry.is_of_illness and not _is_arrival(entry)]
    chief = [entry for entry in illness if entry.fact.section == "chief_complaint"]
    return [entry for entry in chief if entry.fact.assertion != "absent"] or chief or illness[:2]


def _is_news(entry: Entry, known: Sequence[Entry]) -> bool:
    """Pain in the knee is news after pain in the chest, and "the pain spreads to the arm" is not."""
    complaints = _complaints(entry)
    if not complaints:
        # It may be one that the vocabulary lacks.
        return not entry.names("aspects", "history") and bool(cue("complaining").search(" ".join(entry.words)))
    if complaints - frozenset().union(*map(_complaints, known)):
        return True
    sites = frozenset().union(*(other.names("sites") for other in known if _complaints(other) & complaints))
    return entry.words[0] not in ("the", "it") and bool(entry.names("sites")) and not entry.names("sites") & sites


def _without_site(history: list[Entry], subject: frozenset[Term]) -> list[Entry]:
    """The doctor may say "the stomach pain" of what the record calls "the pain"."""
    complaint = subject - of_kinds(subject, "sites")
    return [entry for entry in history if complaint and entry.has(complaint) and not entry.names("sites")]


def _complaints(entry: Entry) -> frozenset[str]:
    return entry.named & vocabulary().complaints


def _is_of_any_complaint(entry: Entry) -> bool:
    return not _complaints(entry) or (entry.words[1:2] == ("symptoms",) and entry.fact.assertion != "absent")


def _locates(entry: Entry, topic: Topic) -> bool:
    """ "Where in your head?" is not answered by "She has a headache"."""
    own = vocabulary().concepts_in(entry.fact.text)
    sites = vocabulary().of_kind("sites", vocabulary().with_parts(own))
    is_placed = bool(
        sites - vocabulary().with_parts(topic.concepts.union(*topic.given))
    ) or "location" in vocabulary().with_broader(own)
    return is_placed and entry.fact.assertion != "absent"


def _is_arrival(entry: Entry) -> bool:
    is_bare = not entry.names("sites", "findings", "symptoms", "aspects") and len(entry.words) <= 14
    return is_bare and bool(cue("place of care").search(" ".join(entry.words))) and "for" not in entry.words


def _untold(entries: Sequence[Entry], told: Set[int]) -> list[Entry]:
    return [entry for entry in entries if entry.fact.id not in told]
