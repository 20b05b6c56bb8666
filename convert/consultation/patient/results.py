"""Finds the results of an ordered test: by its names, its panel, its specimen and its site."""

from collections.abc import Sequence

from convert.case import TEST_SECTIONS
from convert.consultation.patient.concepts import stem, vocabulary, words_of
from convert.consultation.patient.entries import ANY_TEST, SPECIMENS, Entry, best_worded, weak_words
from convert.consultation.patient.topics import Term, Topic

# These name no test until they are told what to look for: "HIV antibodies".
_ASSAYS = frozenset({"antibodies", "antigen", "pcr", "igg", "igm", "iga", "ige"})
# "Raised inflammatory markers" is all that such a record can say of the ESR.
_MOVE_TOGETHER = frozenset(
    {"inflammatory markers", "cardiac enzymes", "liver function", "kidney function", "coagulation"}
)
_ROUTINE = frozenset({"blood count", "metabolic panel", "liver function"})
_VESSELS = frozenset({"circulation", "artery", "vein"})
# Beside the name of a test, "blood" is the specimen.
_BLOOD = frozenset({"bleeding"})
# A record may call a narrower test by one of these: "endoscopy" for a gastroscopy. "An ECG" is never a Holter.
_LOOSE_NAMES = frozenset(
    {"endoscopy", "nuclear scan", "fluoroscopy", "angiography", "imaging", "ct", "ultrasound", "x ray", "culture"}
)


def results(entries: Sequence[Entry], topic: Topic) -> list[Entry]:
    tested = [entry for entry in entries if _is_result(entry)]
    found = _by_method(tested, topic) if topic.methods else _by_target(tested, topic)
    # A report comes whole. A value comes alone, although it shares its specimen with others.
    is_report = not topic.methods or not all(map(_is_value, topic.methods))
    reports = {entry.procedure for entry in found if entry.procedure and entry.fact.section != "laboratory"}
    found = [entry for entry in tested if entry in found or (is_report and entry.procedure in reports)]
    return _at_time(found, topic)


def _is_result(entry: Entry) -> bool:
    if entry.fact.section in TEST_SECTIONS:
        return True
    # "He has a sugar craving" and "she takes iron" name a test only by chance.
    is_measured = (
        entry.is_normal
        or entry.fact.section == "physical_exam"
        or bool(entry.stems & {"level", "test", "result", "show", "reveal", "posit", "negat"})
    )
    is_measured = is_measured or (entry.fact.section != "medications" and any(map(str.isdigit, entry.words)))
    names_test = bool(entry.names("tests") - {"examination", "test"}) or "test" in entry.words
    return entry.fact.section not in ("family_history", "chief_complaint") and (
        bool(entry.procedure) or (names_test and is_measured)
    )


def _is_value(method: Term) -> bool:
    return "blood work" in vocabulary().with_broader(method)


def _targets(topic: Topic) -> frozenset[Term]:
    """What is tested for. A word such as "hepatitis" counts as a site in the vocabulary."""
    terms = topic.terms - topic.terms_of("tests", "aspects") - {_BLOOD} | topic.given
    return frozenset(term for term in terms if not term & SPECIMENS)


def _by_method(tested: list[Entry], topic: Topic) -> list[Entry]:
    methods = topic.methods - {frozenset({"imaging"})} or topic.methods
    tested = [entry for entry in tested if _is_same_specimen(entry, topic)]
    if all(method <= _ASSAYS for method in methods) and (topic.words or _targets(topic)):
        # "HIV testing is negative" answers an order for antibodies, and an antibody titer none for a PCR.
        for_target = _by_target(tested, topic)
        same = [entry for entry in for_target if entry.has(methods)]
        others = _ASSAYS - vocabulary().with_broader(frozenset().union(*methods))
        others -= {"antigen"} if topic.concepts & _ASSAYS == {"antibodies"} else set()
        return same or [entry for entry in for_target if not entry.named & others]
    methods = frozenset(method for method in methods if not method <= _ASSAYS) or methods
    found = _at_site([entry for entry in tested if entry.has(methods)], topic, tested)
    if not found and len(methods) > 1:
        found = _at_site([entry for entry in tested if any(entry.has([one]) for one in methods)], topic, tested)
    found = found or _at_site([entry for entry in tested if _holds(entry, methods)], topic, tested)
    found = found or _by_name(tested, topic)
    germs = _targets(topic) - topic.terms_of("sites") - {term for term in _targets(topic) if "ulcer" in term}
    if not found and germs and any("microbiology" in vocabulary().with_broader(method) for method in methods):
        # "A swab for strep" is answered by whatever test for it was done at the bedside.
        found = [entry for entry in tested if entry.has(germs) and not entry.implied & {"antibodies", "microbiology"}]
    if "blood gas" in topic.concepts and all(entry.names("tests") - ANY_TEST == {"bicarbonate"} for entry in found):
        # That alone came with the electrolytes.
        return []
    if all(entry.fact.section == "laboratory" for entry in found) and not topic.concepts & _ROUTINE:
        return best_worded(found, topic.words) or found
    return found


def _by_name(tested: list[Entry], topic: Topic) -> list[Entry]:
    """The words of a test's name may stand apart, as "peak flow" does in "peak expiratory flow"."""
    names = [mention.stems for mention in vocabulary().mentions(topic.text) if mention.concepts in topic.methods]
    if len(topic.terms) > 1 or len(names) != 1 or len(names[0]) < 2:
        return []
    return [entry for entry in tested if len(entry.says(names[0])) == len(names[0])]


def _holds(entry: Entry, methods: frozenset[Term]) -> bool:
    """A normal blood count holds a normal hemoglobin, and "endoscopy shows" may be any endoscopy."""
    words = vocabulary()
    asked = frozenset().union(*methods)
    broader = words.with_broader(asked)
    named = entry.names("tests")
    if entry.fact.section == "laboratory" and entry.named & words.with_related(asked):
        return True
    if "blood work" in broader:
        is_routine = bool(broader & _ROUTINE) and named <= ANY_TEST and not entry.named & SPECIMENS
        # "Tumor markers (AFP, CEA)" says which they were.
        is_listed = any(words.next_broader([test]) & named & broader - ANY_TEST for test in named)
        return (
            (entry.is_normal or bool(named & words.next_broader(asked) & _MOVE_TOGETHER))
            and not is_listed
            and bool(named & broader - ANY_TEST or (is_routine and named - {"test", "examination"}))
        )
    kinds = named - ANY_TEST
    if kinds == {"imaging"}:
        return "imaging" in broader and entry.words[0] == "imaging" and ":" not in entry.fact.text
    if "culture" in broader and not kinds:
        return {"infection", *SPECIMENS} & entry.named > {"infection"}
    return bool(kinds) and kinds <= broader & _LOOSE_NAMES


def _by_target(tested: list[Entry], topic: Topic) -> list[Entry]:
    """For "a test for HIV", "stool studies", "blood work" and every test that the vocabulary lacks."""
    tested = [entry for entry in tested if _is_same_specimen(entry, topic)]
    targets = frozenset(map(vocabulary().with_related, _targets(topic)))
    found = [entry for entry in tested if entry.has(targets)]
    if "test" not in topic.concepts or not topic.terms_of("sites") - {SPECIMENS & topic.concepts}:
        by_name = found
    else:
        # "Kidney tests" are not every scan that shows a kidney.
        by_name = [entry for entry in found if entry.fact.section != "imaging"]
    if not topic.words:
        kinds = topic.terms_of("tests") - {frozenset({"examination"})}
        is_whole = not targets and not topic.concepts & SPECIMENS
        return [entry for entry in by_name if not is_whole or (kinds and entry.has(kinds))]
    worded = best_worded(found, topic.words) or _by_initials(tested, topic)
    if worded or not targets:
        return worded
    is_disease = all(
        not vocabulary().of_kind("sites", term) or not term & vocabulary().sites for term in _targets(topic)
    )
    return best_worded(tested, topic.words) or (by_name if is_disease else [])


def _by_initials(tested: list[Entry], topic: Topic) -> list[Entry]:
    """The order may have an acronym where the record has the words, or the other way round, or clip one: "vanc"."""
    asked = words_of(topic.text)
    short = {word for word in asked if stem(word) in topic.words}
    clipped = tuple(word for word in short if len(word) > 3 and stem(word) not in weak_words())
    initials = _initials(asked)
    return [
        entry
        for entry in tested
        if short & _initials(entry.words[:10])
        or (entry.fact.section == "laboratory" and any(word.startswith(clipped) for word in entry.words[:4]))
        or any(word.upper() in entry.fact.text for word in initials & {*entry.words})
    ]


def _initials(words: Sequence[str]) -> set[str]:
    letters = "".join(word[0] for word in words if word.isalpha() and word not in ("of", "the", "and"))
    return {letters[start : start + size] for size in (3, 4, 5) for start in range(len(letters) - size + 1)}


def _is_same_specimen(entry: Entry, topic: Topic) -> bool:
    """Glucose means glucose in the blood, unless another specimen is named."""
    words = vocabulary()
    broader = words.with_broader(topic.concepts)
    if broader & {"imaging", "endoscopy"}:
        return True
    asked = words.with_parts(topic.concepts) & SPECIMENS
    held = entry.implied & SPECIMENS
    if not asked and "culture" in broader:
        # A culture is of one place, so that of the urine says nothing of the blood or the throat.
        is_of_blood = "blood culture" in topic.concepts
        is_placed = is_of_blood or bool(topic.terms_of("sites")) or "ulcer" in topic.concepts
        return is_of_blood if "blood culture" in entry.named and is_placed else not (is_placed and held)
    if not asked and "biopsy" in topic.concepts and topic.terms_of("sites"):
        return not entry.named & SPECIMENS - {"bone marrow"}
    if not asked:
        # Eosinophils in a biopsy are no part of a blood count.
        is_elsewhere = entry.named & SPECIMENS or "biopsy" in entry.implied - broader
        is_of_blood = entry.is_of_blood or bool(entry.named & _ROUTINE)
        return not is_elsewhere or is_of_blood or not broader & {"blood work", *_BLOOD}
    # "A pregnancy test is positive" doesn't say in what.
    is_open = not held and not entry.is_of_blood and "blood work" not in broader and bool(topic.methods or topic.words)
    return bool(asked & held) or (is_open and not entry.named & {"blood culture", "biopsy"})


def _at_site(found: list[Entry], topic: Topic, tested: list[Entry]) -> list[Entry]:
    words = vocabulary()
    is_picture = bool(words.with_broader(topic.concepts) & {"imaging", "endoscopy"})
    sites = words.of_kind("sites", topic.concepts) - (frozenset() if is_picture else SPECIMENS)
    # The vessels are everywhere, so in "a venous duplex of the legs" only the legs say where.
    if sites and sites <= _VESSELS and (of_vessels := [entry for entry in found if "circulation" in entry.implied]):
        return of_vessels
    sites = sites - {"circulation"} or sites
    # "A gastroscopy" names its site, but only a fact that doesn't name the same test has to show it.
    own = words.taken_in(words.of_kind("tests", topic.concepts))
    return [
        entry
        for entry in found
        if (not sites and (not own or entry.has(topic.methods))) or _is_at(entry, sites or own, tested)
    ]


def _is_at(entry: Entry, sites: frozenset[str], tested: list[Entry]) -> bool:
    words = vocabulary()
    report = [other for other in tested if other is entry or (entry.procedure and other.procedure == entry.procedure)]
    own = (entry.procedure.sites | words.taken_in(entry.procedure.methods)) if entry.procedure else frozenset()
    shown = own or frozenset().union(*(other.names("sites") for other in report))
    if not shown or (not own and "biopsy" in entry.implied):
        return True
    seen = words.with_broader(own) if own else frozenset().union(*(other.implied for other in report))
    # A CT of the abdomen takes in the pelvis, and an ultrasound doesn't.
    unseen = {"pelvis"} - shown if own and "ultrasound" in entry.implied else set()
    return bool(seen & _region(sites) or (_region(shown) - unseen) & words.with_broader(sites))


def _region(sites: frozenset[str]) -> frozenset[str]:
    return vocabulary().with_related(sites) | vocabulary().taken_in(sites)


def _at_time(found: list[Entry], topic: Topic) -> list[Entry]:
    """Of several results, "the hemoglobin on admission" is one."""
    asked = set(words_of(topic.text))
    times = [set(words_of(entry.fact.time or "")) - {"on", "at", "the", "in", "of"} for entry in found]
    return [entry for entry, time in zip(found, times, strict=True) if time and time <= asked] or found
