"""Finds what the patient knows of a symptom, a habit, an illness or their family."""

import re
from collections.abc import Sequence, Set
from dataclasses import replace

from convert.consultation.patient.concepts import stem, vocabulary
from convert.consultation.patient.entries import ANY_TEST, Entry, best_worded, likest_first, weak_words
from convert.consultation.patient.topics import TOO_BROAD, Term, Topic, cue

# A patient can see their skin, but knows nothing of what a stethoscope would find.
_UNSEEN = frozenset({"heart", "lung", "chest", "abdomen", "liver", "kidney", "nerves", "circulation", "thyroid"})
# Beside a name that the vocabulary lacks, these are not what is asked for.
_CLASSES = frozenset({"family", "medical history"})
# Asked of the family, these name no illness: "Does anyone have the same?" is answered by any.
_LIKE_THE_PATIENT = frozenset(
    {"similar episodes", "sick contacts", "medical history", "hereditary", "genetic test", "death"}
)
_TRIED = re.compile(r"\b(?:has been (?:treated|given|taking|using)|tried|gave|took)\b")
# A raised reading, in Celsius or Fahrenheit, or a word for fever.
_FEBRILE = re.compile(r"(?<![\d.])(?:37\.[89]|3[89]|4[0-3]|10[0-8])(?:\.\d+)? ?(?:°|º|deg|[CF]\b)|febrile|fever")
_LONG_AGO = re.compile(r"\b(?:months|years?|childhood)\b")
_IN_BOUTS = re.compile(r"\b(?:ago|occasional\w*|intermittent\w*|episodes?|attacks?|bouts?|phases|times)\b")
_FAMILY_HISTORY = re.compile(r"family (?:(?:or|and) \w+ )?history")
_AGAIN = frozenset({frozenset({"similar episodes"})})
_CAUSES = frozenset({"trigger", "relief", "course"})
_EARLIER = frozenset({"past", "prior", "previous", "previously", "similar", "ago", "earlier", "recurrent"})
# Kinds whose members exclude each other, and kinds that a record often names in place of a member.
_ALTERNATIVES = frozenset({"color", "contraception", "occupation", "foreign place"})
_CLOSE_KINDS = _ALTERNATIVES.union(
    {"pain", "rash", "lump", "numbness", "vision", "balance", "mood", "periods", "hepatitis", "dizziness"},
    {"antibiotic", "painkiller", "nsaid", "steroid", "anticoagulant", "antidepressant", "antihypertensive"},
    {"chemotherapy", "supplement", "recreational drugs", "sexually transmitted infection"},
    {"animals", "travel", "toxic exposure", "diet", "exercise"},
)
# To deny one of these is to deny all of its kinds.
_DENIED_WHOLE = frozenset({"medication", "allergy", "recreational drugs", "injury", "surgery", "mental health"})
_BESIDE_ILLNESS = frozenset(
    {"vaccination", "similar episodes", "development", "birth", "periods", "checkup", "feeding"}
)
# A fact about a relative may say these without telling of any illness.
_NO_ILLNESS = frozenset({"age", "gender", "home life", "occupation", "school"})


def recalled(entries: Sequence[Entry], topic: Topic, about: frozenset[Term], told: Set[int]) -> list[Entry]:
    """`about` is the complaint that the question takes as known, if any."""
    known = [entry for entry in entries if _may_know(entry, topic)]
    terms = topic.terms - topic.terms_of("aspects")
    if not terms and about:
        return _of_given(known, topic, about, told)
    if about:
        sites = frozenset().union(*(entry.names("sites") for entry in known if entry.has(about)))
        known = [entry for entry in known if _fits(entry, topic, about, sites)]
    found = _matches(known, terms, topic.words) or _like_episodes(entries, known, terms)
    if topic.concepts == {"medical history"}:
        found = list(filter(_is_of_health, found))
        if not found:
            return []
    for preferred in (about, [topic.setting] if topic.setting else (), topic.terms_of("aspects")):
        found = [entry for entry in found if entry.has(preferred)] or found
    # A patient tells what they know; the examination adds to that only when it is asked of the record.
    is_of_record = not topic.is_personal and topic.text.lstrip().startswith(("what is", "what are", "is ", "are "))
    return [entry for entry in found if entry.is_history or is_of_record] or found or _blanket_denials(known, topic)


def _like_episodes(entries: Sequence[Entry], known: list[Entry], terms: frozenset[Term]) -> list[Entry]:
    """ "He has had similar episodes" is of whatever he came with."""
    if not terms >= _AGAIN or not any(entry.is_introduction and entry.has(terms - _AGAIN) for entry in entries):
        return []
    return [entry for entry in known if entry.has(_AGAIN) and not entry.named & vocabulary().complaints]


def _is_of_health(entry: Entry) -> bool:
    """Vaccines and milestones are filed with past illnesses, but they are none."""
    named = entry.names("sites", "findings", "symptoms", "history") - _NO_ILLNESS - {"medical history"}
    return not named or any(not vocabulary().with_broader([concept]) & _BESIDE_ILLNESS for concept in named)


def nearest(entries: Sequence[Entry], topic: Topic) -> list[Entry]:
    """What a patient would offer where nothing answers outright, such as metformin when asked about diabetes."""
    words = vocabulary()
    if topic.given and not topic.terms and not topic.words and not any(entry.has(topic.given) for entry in entries):
        # "Does the room spin?" takes nothing as known, for all its "the".
        topic = replace(topic, terms=topic.given, given=frozenset())
    terms = topic.terms - topic.terms_of("aspects")
    if topic.of_family:
        return []
    if "adherence" in topic.concepts:
        # To have an illness is not to take the pills for it.
        entries = [entry for entry in entries if "medication" in entry.implied]
    if topic.names_test:
        return _measured_by(entries, topic) if "your" in topic.text.split() and not topic.of_result else []
    known = [entry for entry in entries if _may_know(entry, topic)]
    if "similar episodes" in topic.concepts and (found := _earlier_bouts(known)):
        return found
    if not terms and (found := _by_ending(known, topic)):
        return found
    if not terms or topic.given or (topic.refers_back and (topic.setting or topic.terms_of("aspects", "findings"))):
        symptoms = topic.terms_of("symptoms")
        found = _in_part(known, topic if symptoms else Topic(frozenset(), topic.words))
        # "Does it hurt more when you eat?" is answered by what chewing does to it.
        causes = [words.with_related(term) for term in topic.terms_of("history", "symptoms")]
        return (found or [entry for entry in known if causes and entry.has([*causes, _CAUSES])])[:2]
    sites = topic.terms_of("sites")
    related = sites | frozenset(map(words.with_related, terms - sites))
    # "What do you take for it?" gets what the patient takes, if the record doesn't say what for.
    is_wider = related != terms or (topic.refers_back and topic.concepts == {"medication"})
    found = [entry for entry in known if is_wider and entry.has(related)]
    if not found and sites and terms - sites:
        # "There was no trauma" holds for every site, but "her pain is severe" is of the pain that she has named.
        anywhere = [entry for entry in known if entry.has(map(words.with_related, terms - sites))]
        found = [entry for entry in anywhere if not entry.names("sites")]
        is_of_any = found == anywhere and "medical history" not in topic.concepts
        found = found if is_of_any else [entry for entry in found if entry.fact.assertion == "absent"]
        # A fall or a blow is told of once, wherever it hurt.
        found = found or (anywhere if "injury" in words.with_broader(topic.concepts) else [])
        # Pain in the leg may be in the calf.
        wider = words.next_broader(frozenset().union(*sites)) - {"joint", "nerves", "musculoskeletal", "trunk"}
        found = found or [entry for entry in anywhere if _is_all_of(entry, wider)]
    return likest_first(found or _in_general(known, terms) or _in_part(known, topic), topic.text)[:2]


def _is_all_of(entry: Entry, regions: frozenset[str]) -> bool:
    """Whether the fact names one of the regions, and no smaller part of it that would be another."""
    parts = {site for site in entry.names("sites") - regions if vocabulary().with_broader([site]) & regions}
    return bool(entry.named & regions) and (not parts or entry.fact.assertion == "absent")


def _earlier_bouts(known: list[Entry]) -> list[Entry]:
    """What the patient came with, told of again with a time that lies months back."""
    came_with = frozenset().union(*(entry.named for entry in known if entry.is_introduction)) & vocabulary().complaints
    again = [entry for entry in known if entry.named & came_with and not entry.is_introduction]
    return [entry for entry in again if _LONG_AGO.search(entry.fact.text) and _IN_BOUTS.search(entry.fact.text)][:2]


def _by_ending(known: list[Entry], topic: Topic) -> list[Entry]:
    """The ending of "prednisone" makes it a steroid, so a record that says only "steroids" answers for it."""
    kinds = vocabulary().concepts_in(topic.text) & _CLOSE_KINDS if topic.words and not topic.given else ()
    return [entry for entry in known if not entry.stems.isdisjoint(map(stem, kinds))]


def _measured_by(entries: Sequence[Entry], topic: Topic) -> list[Entry]:
    """Where there is no figure, "How is your cholesterol?" is answered by the illness that it is measured for."""
    words = vocabulary()
    tests = words.of_kind("tests", topic.concepts) - ANY_TEST
    tests |= words.next_broader(tests) - ANY_TEST
    past = [entry for entry in entries if entry.fact.section == "past_history"]
    return [entry for entry in past if tests & words.with_related(entry.names("history"))]


def taken_for(entries: Sequence[Entry], topic: Topic) -> list[Entry]:
    """ "What do you take for your heart?" A record seldom says what each medicine is for."""
    words = vocabulary()
    remedies = topic.concepts & {"medication", "treatment"}
    ailments = [words.with_related(term) for term in topic.terms | topic.given if not term & remedies]
    if not remedies or not ailments or not cue("taken for").search(topic.text) or topic.terms_of("aspects"):
        return []
    taken = [entry for entry in entries if entry.is_history and remedies & entry.implied]
    if found := [entry for entry in taken if entry.has(ailments)]:
        return found
    # What was tried during this illness is for any of its symptoms.
    if any(entry.has(ailments) and entry.is_introduction for entry in entries):
        return [entry for entry in taken if _TRIED.search(entry.fact.text)]
    is_had = any(entry.has(ailments) and entry.fact.assertion != "absent" for entry in entries)
    return [entry for entry in taken if is_had and entry.fact.section in ("medications", "treatment")]


def _in_general(known: list[Entry], terms: frozenset[Term]) -> list[Entry]:
    """The record may say "barrier protection" for condoms, and one color answers a question about another."""
    words = vocabulary()
    if frozenset({"vaccination"}) in terms:
        # "Her immunizations are up to date" answers for any one vaccine.
        return [entry for entry in known if entry.names("history") == {"vaccination"}]
    wider = {
        term: words.next_broader(term - {"bleeding", "redness", "cyanosis", "jaundice"}) & _CLOSE_KINDS
        for term in terms
    }
    if not any(wider.values()):
        return []
    return [
        entry
        for entry in known
        if all(
            term & entry.implied or kinds & (entry.implied if kinds <= _ALTERNATIVES else entry.named)
            for term, kinds in wider.items()
        )
    ]


def _in_part(known: list[Entry], topic: Topic) -> list[Entry]:
    """The facts with most of what a long question names. "Any travel to places with malaria?" gets any travel."""
    words = vocabulary()
    sites = frozenset(term for term in topic.terms if term & words.sites)
    terms = topic.terms - topic.terms_of("aspects") - sites
    # If a symptom is named, nothing that lacks it will do. "Pain" alone says too little.
    needed = topic.terms_of("symptoms") or frozenset(term for term in terms if not term & TOO_BROAD)
    known = [entry for entry in known if entry.has(topic.terms_of("findings"))]
    if topic.lead in terms and not topic.lead & TOO_BROAD:
        # The rest only says where or when: "Did she have diabetes in pregnancy?".
        known = [entry for entry in known if entry.has([words.with_related(topic.lead)])]
    # What the patient came with answers only a question that begins with it, and asks nothing further of it.
    is_plain = topic.lead in needed and not topic.terms_of("aspects")
    known = [entry for entry in known if not entry.is_introduction or (is_plain and entry.has([topic.lead]))]
    scores = []
    for entry in known:
        has = sum(entry.has([words.with_related(term)]) for term in terms | sites)
        says = len(entry.says(topic.words) - weak_words())
        is_on_topic = any(entry.has([words.with_related(term)]) for term in needed) or (
            says > 1 or (says and not needed)
        )
        is_elsewhere = sites and entry.names("sites") and not entry.has(map(words.with_related, sites))
        is_enough = 2 * (has + says) >= len(terms | sites) + len(topic.words - weak_words()) / 2
        scores.append(has + says if is_on_topic and is_enough and not is_elsewhere else 0)
    most = max(scores, default=0)
    return [entry for entry, score in zip(known, scores, strict=True) if most and score == most]


def of_relatives(entries: Sequence[Entry], topic: Topic) -> list[Entry]:
    words = vocabulary()
    # A mother who tells the story is no family history.
    family = [entry for entry in entries if entry.fact.section == "family_history" or _is_of_relative(entry)]
    terms = topic.terms - topic.terms_of("aspects") | topic.given
    if "consanguinity" in topic.concepts:
        return [entry for entry in family if "consanguinity" in entry.named]
    relatives = frozenset(term for term in terms if "family" in words.with_broader(term))
    illnesses = frozenset(words.with_related(term) for term in terms - relatives if not term & _LIKE_THE_PATIENT)
    named = [entry for entry in family if entry.has(relatives - {frozenset({"family"})})]
    found = [entry for entry in named if entry.has(illnesses)]
    if topic.words:
        found = best_worded(found, topic.words) or (found if illnesses or terms - relatives else [])
    if not found and not illnesses and not topic.words:
        # Unlike a parent, a brother is hardly ever named just for telling the story.
        is_sibling = "sibling" in words.with_broader(topic.concepts)
        found = [entry for entry in entries if entry.has(terms) and (entry.fact.subject == "other" or is_sibling)]
    if not found and any(entry.is_introduction and entry.has(illnesses) for entry in entries):
        # A father with "similar symptoms" has what the patient came with.
        found = [entry for entry in named if "similar episodes" in entry.named]
    # "Family history is unremarkable" answers for every illness, and "no family history of gout" for one.
    is_clear = [entry for entry in family if entry.is_normal or entry.fact.assertion == "absent"]
    is_clear += [entry for entry in family if "unknown" in entry.words]
    broader = words.with_broader(topic.concepts)
    return found or [entry for entry in is_clear if not _tells_of(entry) or _tells_of(entry) & broader]


def _is_of_relative(entry: Entry) -> bool:
    if _FAMILY_HISTORY.search(entry.fact.text.lower()) or "consanguinity" in entry.named:
        return True
    is_ill = entry.fact.subject == "other" and bool(_tells_of(entry) or "similar episodes" in entry.named)
    return "family" in entry.implied and (is_ill or "death" in entry.named)


def _tells_of(entry: Entry) -> frozenset[str]:
    """The illnesses and habits in a fact about the family."""
    words = vocabulary()
    named = entry.names("sites", "findings", "symptoms", "history") - _LIKE_THE_PATIENT - _NO_ILLNESS
    return frozenset(concept for concept in named if "family" not in words.with_broader([concept]))


def _may_know(entry: Entry, topic: Topic) -> bool:
    section = entry.fact.section
    if section == "family_history":
        asked = vocabulary().with_broader(topic.concepts | topic.setting)
        of_others = asked & {"sick contacts", "consanguinity", "pregnancy", "birth"}
        # "She denied fever, weight loss or a family history of cancer" is her own history too.
        is_own = "personal" in entry.words or bool(
            re.match(r"(?:S?[Hh]e|The patient) [^.]*,[^.]* family", entry.fact.text)
        )
        return is_own or bool(of_others) or not topic.terms
    if section == "allergies" and topic.concepts == {"medication"} and entry.fact.assertion != "absent":
        return False
    if topic.of_past and _is_of_relative(entry) and "death" in entry.named:
        return False
    if entry.is_observed and not entry.is_history:
        if topic.of_experience and "temperature" in entry.named and not _FEBRILE.search(entry.fact.text):
            return False
        is_unseen = topic.is_only("sites") and bool(topic.concepts & _UNSEEN) and cue("trouble").search(topic.text)
        return not (topic.of_past or is_unseen or topic.concepts & {"infection", "recent illness"})
    if entry.is_of_illness and entry.fact.assertion != "absent" and not _EARLIER.intersection(entry.words):
        # Today's cough is no history of lung trouble, and what the patient came with is not "any other".
        is_past_of_region = topic.of_past and topic.is_only("sites") and not _tells_of(entry) & entry.names("history")
        is_other = "any other" in topic.text and entry.fact.visibility == "opening"
        is_new = topic.of_before and not _LONG_AGO.search(entry.fact.text)
        return not (is_past_of_region or is_other or is_new)
    return entry.is_history and not entry.is_of_doctor


def _of_given(known: list[Entry], topic: Topic, about: frozenset[Term], told: Set[int]) -> list[Entry]:
    """ "How is your sleep?" asks for it. "Does posture affect the pain?" is not answered by saying that it hurts."""
    about_it = [entry for entry in known if entry.has(about)]
    worded = best_worded(about_it, topic.words) or best_worded([e for e in known if e.is_of_illness], topic.words)
    if worded or (topic.words and any(entry.fact.id in told for entry in about_it)):
        return worded
    about_it = about_it or [entry for entry in known if entry.has(map(vocabulary().with_related, about))]
    return [entry for entry in about_it if entry.is_history] or about_it


def _fits(entry: Entry, topic: Topic, about: frozenset[Term], sites: frozenset[str]) -> bool:
    if entry.has(about) or "medical history" in topic.concepts:
        return True
    if topic.terms_of("history") and not topic.terms_of("symptoms", "findings"):
        # "Does it come on after meals?" is not about the diet.
        is_denied = entry.fact.assertion == "absent" and entry.fact.section == "medications"
        is_before = "similar episodes" in entry.named
        return entry.is_of_illness or entry.fact.section in ("treatment", "other") or is_denied or is_before
    is_elsewhere = entry.named & vocabulary().sites and not entry.implied & sites
    return not (topic.is_only("findings") and is_elsewhere)


def _matches(known: list[Entry], terms: frozenset[Term], words: frozenset[str]) -> list[Entry]:
    found = [entry for entry in known if entry.has(terms)]
    if not terms:
        return best_worded(found, words)
    is_class = frozenset().union(*terms) <= _CLASSES
    most = max((len(entry.says(words)) for entry in found), default=0)
    if is_class and words and not most:
        return best_worded(known, words) or found
    return [entry for entry in found if len(entry.says(words)) == most]


def _blanket_denials(known: list[Entry], topic: Topic) -> list[Entry]:
    """That she takes no medications answers for any one of them, and "no urinary symptoms" for dysuria."""
    words = vocabulary()
    # To take no medications is not to be allergic to none.
    broader = words.with_broader(words.with_parts(topic.concepts & {"allergy"} or topic.concepts))
    denials = [entry for entry in known if entry.fact.assertion == "absent" and "other" not in entry.stems]
    return [
        entry
        for entry in denials
        if (entry.named & broader & _DENIED_WHOLE and not entry.names("aspects"))
        or (entry.names("symptoms") == {"general symptoms"} and "general symptoms" in broader)
        or (entry.is_history and _is_of_region(entry) and entry.named & broader & words.sites)
    ]


def _is_of_region(entry: Entry) -> bool:
    return not entry.names("findings", "symptoms") and bool(cue("trouble").search(" ".join(entry.words[2:])))
