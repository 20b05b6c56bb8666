"""Finds what the examination of a region, or for a sign, showed."""

from collections.abc import Sequence

from convert.case import TEST_SECTIONS
from convert.consultation.patient.concepts import vocabulary
from convert.consultation.patient.entries import SPECIMENS, Entry, best_worded
from convert.consultation.patient.topics import Term, Topic, of_kinds

# Whoever looks for one sign in these sees all that is there.
_SMALL_REGIONS = frozenset({"thyroid", "retina", "pupil", "eyelid", "tongue", "gums", "liver", "spleen", "breast"})
# In these, that one thing is absent says nothing of another.
LARGE_REGIONS = frozenset({"skin", "abdomen", "nerves", "head", "chest", "limb", "leg", "arm", "heart", "lung", "eye"})
# A "test" of these is part of the examination, although its result may be filed with the laboratory's.
_BEDSIDE_TESTS = frozenset({"hearing", "vision", "reflex", "balance", "memory", "pupil", "knee", "shoulder", "wrist"})
# Beside a region, these add nothing: a record has "the calf" for "the leg muscles".
_TISSUES = frozenset(frozenset({tissue}) for tissue in ("bone", "muscle", "joint", "skin"))
_NODES = frozenset({"lymph node"})
_ORAL = frozenset({"mouth", "throat"})
_LIMBS = frozenset({"limb", "leg", "arm", "hand", "foot"})


def examined(entries: Sequence[Entry], topic: Topic) -> list[Entry]:
    words = vocabulary()
    seen = [entry for entry in entries if entry.is_observed or _is_examination(entry)]
    terms = topic.terms - topic.terms_of("aspects", "tests") or topic.given
    if not terms:
        if topic.words or not topic.of_examination:
            return best_worded(seen, topic.words)
        return [entry for entry in seen if "examination" in entry.implied]
    sites = frozenset(term for term in terms if term & words.sites)
    regions = frozenset(map(words.with_related, sites))
    found = [entry for entry in seen if entry.has(terms - sites | regions)]
    if sites == terms:
        # Whoever examines a region sees all that is there, but "Is the liver edge palpable?" asks one thing.
        found = found if topic.is_order else best_worded(found, topic.words) or found
    else:
        found = best_worded(found, topic.words) or found or _anywhere(seen, terms - sites, sites)
        if sites and not found:
            # "The ovaries cannot be felt" answers a question about a mass in them.
            there = [entry for entry in seen if entry.has(regions)]
            is_organ = not frozenset().union(*sites) & LARGE_REGIONS
            is_felt = not topic.concepts & {"itch", "numbness"}
            absent = [entry for entry in there if is_organ and is_felt and entry.fact.assertion == "absent"]
            found = there if topic.is_order else absent
    if not found and _NODES in sites:
        # Nodes that are enlarged everywhere are so in the groin too.
        found = [entry for entry in seen if entry.names("sites") == _NODES]
    found = found or (best_worded(seen, topic.words) if not sites else [])
    return found or _nearby(seen, topic, sites) or _normal(seen, topic)


def in_part(entries: Sequence[Entry], topic: Topic) -> list[Entry]:
    """For an order that finds nothing as it stands. Its other words may only say how a sign is looked for."""
    terms = topic.terms - topic.terms_of("aspects", "tests") | topic.given
    if topic.words or any(term & SPECIMENS for term in terms):
        return []
    looks = [frozenset({sign}) for sign in of_kinds(terms, "symptoms")]
    if not looks and of_kinds(terms, "sites") and terms == of_kinds(terms, "sites", "findings"):
        looks = [terms - _TISSUES or terms]
    topics = (Topic(look, of_examination=True, is_order=True) for look in looks)
    return [entry for each in topics for entry in examined(entries, each)]


def _nearby(seen: list[Entry], topic: Topic, sites: frozenset[Term]) -> list[Entry]:
    """Whoever looks for a goiter sees the thyroid, and whoever examines the hip sees how the leg lies."""
    words = vocabulary()
    wider = words.next_broader(topic.concepts)
    if sites:
        if topic.terms != sites:
            return []
        # What is said of a whole limb, the face or the mouth holds for each part of it.
        wholes = (words.with_broader(wider) & _LIMBS) | (wider & {"face", "mouth"})
        of_whole = [entry for entry in seen if entry.named & wholes]
        return [entry for entry in of_whole if "peripheral edema" in entry.named or entry.named & words.sites <= wholes]
    nearby = words.with_related(topic.concepts) - topic.concepts | wider & _SMALL_REGIONS
    return [entry for entry in seen if nearby & entry.implied]


def _is_examination(entry: Entry) -> bool:
    """Such a fact can be filed with the history or the tests: "Examination at the time showed a rash"."""
    if entry.fact.section in TEST_SECTIONS and not entry.procedure and entry.names("tests") <= {"test"}:
        return bool(entry.implied & _BEDSIDE_TESTS)
    if entry.fact.section == "other_tests" and "examination" in entry.words[:3] and entry.names("sites"):
        # "Rectal examination and anoscopy show a mass."
        return not entry.implied & {"biopsy", "laboratory", *SPECIMENS}
    return (
        ("examination" in entry.named or _is_tested_sign(entry))
        and entry.fact.section != "chief_complaint"
        and entry.names("tests") <= {"examination", "test"}
    )


def _is_tested_sign(entry: Entry) -> bool:
    return entry.is_of_illness and not {"sign", "testing"}.isdisjoint(entry.words)


def _anywhere(seen: list[Entry], signs: frozenset[Term], sites: frozenset[Term]) -> list[Entry]:
    """A fact without a site holds for any, and one about the legs for the feet."""
    wider = vocabulary().with_broader(frozenset().union(*sites))
    signed = [entry for entry in seen if entry.has(signs)]
    limbs = wider & (_LIMBS - {"limb"})
    return [entry for entry in signed if entry.names("sites") <= wider | {"skin"} or entry.named & limbs]


def _normal(seen: list[Entry], topic: Topic) -> list[Entry]:
    """A normal neurological examination had normal reflexes, and a normal examination a normal everything."""
    words = vocabulary()
    # Normal skin says nothing of an ulcer in the mouth.
    broader = words.with_broader(topic.concepts & words.sites or topic.concepts)
    # The mouth and the throat are seen in one look.
    broader |= _ORAL if broader & _ORAL else frozenset()
    normal = [entry for entry in seen if entry.is_normal]
    wider = [entry for entry in normal if entry.named & broader & (words.sites | {"vital signs"})]
    covered = broader | words.with_broader(topic.concepts) | {"heart", "lung"}
    wider = [entry for entry in wider if entry.names("sites", "symptoms") <= covered]
    if wider or not topic.of_examination or "vital signs" in broader:
        return wider
    return [entry for entry in normal if "examination" in entry.named and not entry.names("sites", "symptoms")]
