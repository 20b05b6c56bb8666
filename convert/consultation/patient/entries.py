"""What each fact of a record is about, also where that shows only in the facts before it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from convert.case import TEST_SECTIONS, Fact
from convert.consultation.patient.concepts import Kind, is_same_word, readable, stem, vocabulary, words_of
from convert.text.lexicon import cues

BEDSIDE_SECTIONS = frozenset({"vital_signs", "physical_exam"})
ILLNESS_SECTIONS = frozenset({"chief_complaint", "present_illness"})
SPECIMENS = frozenset(
    {"urine", "stool", "sputum", "spinal fluid", "joint fluid", "pleural fluid", "ascitic fluid", "bone marrow"}
)
# These say that something is a test, and not which.
ANY_TEST = frozenset({"test", "laboratory", "blood work", "examination"})

# What is measured in a fluid as well as in blood.
_FLUID_MEASURES = frozenset({"glucose", "white cells", "red cells", "ph", "ldh", "protein", "microbiology", "cytology"})
_VISIBLE = frozenset(
    {"rash", "ulcer", "swelling", "lump", "redness", "bruising", "jaundice", "pallor", "cyanosis", "alopecia", "scar"}
    | {"orientation", "involuntary movements", "speech", "gait", "weakness", "ptosis", "pigmentation", "hallucination"}
    | {"sensation", "reflex", "bleeding", "discharge", "muscle tone", "hygiene", "sweating", "affect and thought"}
)
# "When did that begin?" can be asked of these too.
_DATED_SECTIONS = frozenset({"past_history", "social_history", "medications"})
_UNITS = r"(?:second|minute|hour|day|night(?! sweat)|week|month|year|decade)s?"
# What a fact about the illness says of it in figures or by its grammar, where no one word would show it.
_ASPECTS = {
    aspect: re.compile(pattern)
    for aspect, pattern in {
        "onset": rf"(?<!\ba )(?<!per )(?<!at )(?<!pack[- ])\b{_UNITS}\b(?![- ]old|'? (?:of )?(?:gest|age))"
        rf"|\bsince\b(?! then)|\b(?:for|about|over|within|than) an? {_UNITS}"
        r"|\b(?:today|last (?:winter|spring|summer|fall|autumn)|at (?:the )?age|lifelong|long-?standing|a?woke)\b",
        "episode length": rf"\blast(?:s|ed|ing)\b|\blast (?:for|about|up to|only|\w+ (?:to \w+ )?{_UNITS})"
        rf"|\b(?:resolv|subsid)\w+ .{{0,20}}\b{_UNITS}",
        "severity": r"\b(?:10|\d) ?(?:/|out of|on a|of) ?10\b|\brates\b|\bscale\b|\b(?:high|low)[- ]grade|\bup to \d",
        "pattern": rf"\b(?:times|once|twice|every|each)\b.{{0,12}}\b(?:{_UNITS}|daily|weekly|morning|evening)"
        r"|\b(?:episodes|bouts|attacks|times|daily|nightly|occasional\w*|frequent\w*|recurr\w+|persist\w+)\b"
        rf"|\bper {_UNITS}|\b(?:worse|worst|better) (?:at night|on (?:a)?wak)",
        "trigger": r"\b(?:when(?:ever)?(?! asked)|while|(?<!presents )(?<!presented )after|upon|on exertion)\b"
        r"|\bduring (?!(?:the )?(?:past|last|prev)|this)"
        r"|\bwith (?:exert|activ|mov|exerc)|(?<!presents )(?<!presented )\bwith \w+ing\b",
        "circumstance": r"\b(?:when(?! asked)|while|after|during(?! the (?:past|last))|following)\b"
        r"|\b(?:was|had been) (?:\w+ )?\w+ing\b",
        "course": r"\b(?:worsen|increas(?:ing|ed in)|intensif|gradual|persist|gr[eo]w"
        r"|enlarg|spread|improv|resolv|fluctuat)",
    }.items()
}
# What any fact may say in figures or in words that stand far apart.
_SAID_AT_LENGTH = {
    concept: re.compile(pattern)
    for concept, pattern in {
        "weight change": r"\b(?:los[et]|losing|loss|gain\w*)\b.{0,25}\b(?:weight|kg|lbs?|pounds)\b"
        r"|\bweight\b.{0,25}\b(?:lost|[di][en]creased|fallen|dropped|risen)\b",
        "weight": r"\d[- ]k?g\b.{0,30}\b(?:newborn|infant|boy|girl|male|female)\b",
        "strength": r"(?<![\d/])[0-5][+-]?/5\b",
        "similar episodes": r"\b(?:second|third|fourth|fifth|identical) (?:such )?(?:episode|attack|spell|bout)",
        "pregnancy": r"\bg\d+ ?p\d",
        "arrival": r"\b(?:brought|accompanied)\b.{0,50}\bby\b|\b(?:presents|comes) with (?:his|her)\b",
        "premature": r"\bborn\b.{0,40}\b(?:2\d|3[0-6]) weeks",
        "memory": r"\b(?:recalls?|registers?|remembers?)\b.{0,25}\b(?:words?|objects?|items?)\b",
        "birth weight": r"\d[- ]k?g\b.{0,40}\b(?:newborn|at birth)|\b(?:born|birth)\b.{0,40}\bweigh",
        "development": r"\b(?:walk|sit|sat|talk|spoke|speak)\w* (?:until|at|by) .{0,20}\d+ months|"
        r"\b(?:can|cannot|able to) (?:sit|crawl|cruise|walk and|run|hop|say|copy|draw|stack|roll)\b",
        "first words": r"\b(?:says?|speaks?|uses?|knows?) .{0,25}\bwords?\b",
        "bereavement": r"\b(?:husband|wife|partner|friend)\b.{0,20}\b(?:died|passed away)|\bdeath of (?:his|her)\b",
        "widowed": r"\b(?:husband|wife)\b.{0,20}\b(?:died|passed away)",
        "allergy": r"\b(?:rash|hives|swelling)\b.{0,20}\b(?:when|after) (?:s?he )?(?:receiv|took|tak|was given)"
        r"|\b(?:gives|gave) (?:him|her) (?:hives|a rash)",
    }.items()
}
# So many questions and facts have these that sharing one says nothing.
_COMMONEST = frozenset({"the", "you", "your", "have", "and", "are"})
_OFFSPRING = re.compile(r"\b(?:his|her) (?:\S+ )?(?:sons?|daughters?|children)\b")
# No list has every trade, but a record puts them alike: "She is a dental hygienist", "He runs a bakery".
_TRADE = re.compile(
    r"^(?:s?he|the patient) (?:(?:is|was) an? (?:\w+ ){0,2}"
    r"(?!\w*(?:smoker|drinker|user|eater|mother|father|widower|member|runner|lifter|infant|tarian|grant)\b)"
    r"\w{3,}(?:ist|er|or|ian|ant)\b(?:\W*$| (?:at|in|for|who|and)\b)"
    r"|teaches|runs an? |drives an? (?:\w+ )?(?:van|truck|bus|taxi))"
)
_RESULT_VERB = re.compile(
    r"\b(?:show|reveal|demonstrat|confirm|indicat|identifi|detect|disclos|suggest|found|yield|gr[eo]w)\w*"
    r"|\b(?:is|are|was|were)\b|\bfindings?:"
)
_NORMAL = re.compile(
    r"\b(?:normal|unremarkable|benign|insignificant|non-?contributory|irrelevant|none|non-?focal|reference range)\b"
    r"|\bno (?:\w+ ){0,2}(?:abnormalit|findings)|\b(?:are|were) clear\b"
)
_OTHERS = re.compile(
    r"\b(?:members of|family members?|classmates?|co-?workers?|no one|nobody|others|other \w+ (?:at|in|are))\b"
)
_ILL = re.compile(r"\b(?:ill|sick|unwell|symptoms|illness|cold)\b")
_DOSE = re.compile(
    r"\d ?(?:mg|mcg)\b(?!/d?l)|\b(?:started on|began taking|is taking|topical)\b|\btakes? .{0,30}vitamin"
)
_OF_ILLNESS = re.compile(r"\b(?:[Hh]is|[Hh]er|[Tt]he|[Tt]hese) (?:symptoms|pain|rash|episodes)\b|\bto presentation\b")
_ABOUT_PATIENT = re.compile(
    r"\b(?:[Ss]he|[Hh]e|[Tt]he patient) (?:\w+ly |also |then )?(?:develop|report|complain|not|experienc|deni|present)"
)
_OF_BACKGROUND = re.compile(
    r"(?:She|He|The patient) (?:used to|work|lives|has (?:had|received) (?:no|minimal|regular|routine)\b)"
)
_LAST_DONE = re.compile(r"(?:His|Her) (?:last|most recent) .*\b(?:ago|last year)\b")
_OF_DOCTOR = re.compile(r"(?:The|His|Her) (?:physician|doctor) (?:explain|instruct|consider|ask|discuss|suspect)")
_REFERS_BACK = re.compile(r"(?:the|this|these|it|they|its|his|her)\b")


@dataclass(frozen=True)
class Procedure:
    """One test that was done. The facts that report on it share this."""

    first_fact: int
    methods: frozenset[str]
    # Of the test itself, and not of what it found.
    sites: frozenset[str]
    time: str | None


@dataclass(frozen=True)
class Entry:
    fact: Fact
    named: frozenset[str]
    implied: frozenset[str]
    words: tuple[str, ...]
    stems: frozenset[str]
    procedure: Procedure | None

    def has(self, terms: Iterable[frozenset[str]]) -> bool:
        return all(term & self.implied for term in terms)

    def says(self, stems: Iterable[str]) -> frozenset[str]:
        return frozenset(one for one in stems if any(is_same_word(one, other) for other in self.stems))

    def names(self, *kinds: Kind) -> frozenset[str]:
        return frozenset().union(*(vocabulary().of_kind(kind, self.named) for kind in kinds))

    @property
    def is_normal(self) -> bool:
        return bool(_NORMAL.search(self.fact.text.lower()))

    @property
    def is_of_blood(self) -> bool:
        return bool({"serum", "plasma", "blood"}.intersection(self.words[:4])) or "serum" in self.words

    @property
    def is_of_illness(self) -> bool:
        return _is_of_illness(self.fact)

    @property
    def is_introduction(self) -> bool:
        return self.fact.section == "chief_complaint" or self.fact.visibility == "opening"

    @property
    def is_of_doctor(self) -> bool:
        return bool(_OF_DOCTOR.match(self.fact.text))

    @property
    def is_observed(self) -> bool:
        """Found at the bedside, although a finding that names no test may be filed with the tests."""
        is_loose = self.fact.section == "other_tests" and not self.procedure and not self.names("tests")
        return is_loose or self.fact.section in BEDSIDE_SECTIONS

    @property
    def is_visible(self) -> bool:
        """Whoever looked would see it, as they would a wound but not a pain."""
        return self.fact.assertion != "absent" and bool(self.implied & _VISIBLE)

    @property
    def is_history(self) -> bool:
        """What a patient knows without being examined or tested."""
        if self.fact.section in TEST_SECTIONS:
            # A case report tells of treatment and new symptoms between its tests.
            is_story = "medication" in self.implied or bool(_ABOUT_PATIENT.search(self.fact.text))
            is_background = bool(_OF_BACKGROUND.match(self.fact.text)) and bool(self.names("history") - {"medication"})
            is_recalled = is_background or bool(_LAST_DONE.match(self.fact.text))
            return is_recalled or (is_story and not self.procedure and not self.names("tests"))
        return self.fact.section not in BEDSIDE_SECTIONS


@cache
def weak_words() -> frozenset[str]:
    return frozenset(map(stem, cues("consultation/patient/turns", "weak")))


def best_worded(entries: Sequence[Entry], words: frozenset[str]) -> list[Entry]:
    """Those that have the most of the words, and at least half. Sharing "acid" or "cell" alone is not enough."""
    weak = weak_words()
    said = [entry.says(words) for entry in entries]
    counts = [len(each) if each - weak or each == words else 0 for each in said]
    most = max(counts, default=0)
    is_enough = most and 2 * most >= len(words - weak)
    return [entry for entry, count in zip(entries, counts, strict=True) if is_enough and count == most]


def likest_first(entries: Sequence[Entry], question: str) -> list[Entry]:
    """Among facts on one subject, the small words tell: "Is it still bleeding now?", "It has now stopped"."""
    asked = {stem(word) for word in words_of(question) if len(word) > 2} - _COMMONEST
    return sorted(entries, key=lambda entry: -len(asked & entry.stems))


def entries_of(facts: Iterable[Fact]) -> list[Entry]:
    entries: list[Entry] = []
    for fact in facts:
        text = readable(fact.text)
        test = readable(fact.test or "")
        named = _stated(fact, text) | vocabulary().with_parts(vocabulary().concepts_in(test))
        previous = entries[-1] if entries else None
        procedure = _procedure(fact, test or _RESULT_VERB.split(text)[0], named, previous)
        if procedure and procedure.first_fact != fact.id:
            named |= procedure.methods | procedure.sites
        words = tuple(words_of(f"{text} {test}"))
        if previous and not test and not {"serum", "plasma", "blood"}.intersection(words[:3]):
            named |= _continued_specimen(fact, named, previous)
        named |= _continued_complaint(fact, text, named, entries)
        sections = {f"@{fact.section}"}
        if fact.section == "laboratory" and not named & SPECIMENS:
            sections.add("@blood")
        implied = vocabulary().implied_by(named | sections)
        entries.append(Entry(fact, named, implied, words, frozenset(map(stem, words)), procedure))
    return entries


def _is_of_illness(fact: Fact) -> bool:
    """Its section can mislead: "Her symptoms began a month prior to presentation" reads like past history."""
    is_elsewhere = fact.section in {*TEST_SECTIONS, *BEDSIDE_SECTIONS, "family_history"}
    return fact.section in ILLNESS_SECTIONS or (not is_elsewhere and bool(_OF_ILLNESS.search(fact.text)))


def _stated(fact: Fact, text: str) -> frozenset[str]:
    named = vocabulary().with_parts(vocabulary().concepts_in(text))
    if _DOSE.search(text) and fact.section not in TEST_SECTIONS:
        named |= {"medication"}
    if _is_of_illness(fact):
        named |= {aspect for aspect, pattern in _ASPECTS.items() if pattern.search(text)}
    elif fact.section in _DATED_SECTIONS and _ASPECTS["onset"].search(text):
        named |= {"onset"}
    if "redness" in named and not vocabulary().with_broader(named) & {
        "eye",
        "ear",
        "nose",
        "mouth",
        "throat",
        "pelvis",
    }:
        named |= {"red skin"}
    if (
        fact.section == "physical_exam"
        and "pain" in named
        and {"palpation", "touch", "pressure"}.intersection(words_of(text))
    ):
        named |= {"tenderness"}
    if fact.section == "social_history" and _TRADE.search(text):
        named |= {"occupation"}
    if fact.section == "family_history" and _OFFSPRING.search(text):
        named |= {"offspring"}
    named |= {concept for concept, pattern in _SAID_AT_LENGTH.items() if pattern.search(text)}
    if (fact.subject == "other" or _OTHERS.search(text)) and fact.section != "family_history":
        is_ill = vocabulary().of_kind("symptoms", named) or _ILL.search(text)
        named |= {"sick contacts"} if is_ill else set()
    is_shared = vocabulary().with_broader(named) & {"similar episodes", "infection"}
    if is_shared and (fact.subject == "other" or _OTHERS.search(text)):
        named |= {"sick contacts"}
    return named


def _procedure(fact: Fact, lead: str, named: frozenset[str], previous: Entry | None) -> Procedure | None:
    """After "CT shows a mass", "the mass is calcified" is a CT finding too. A laboratory value stands alone."""
    words = vocabulary()
    in_lead = words.with_parts(words.concepts_in(lead))
    methods = frozenset(
        test
        for test in words.of_kind("tests", in_lead) or words.of_kind("tests", named)
        if test not in ANY_TEST and "blood work" not in words.with_broader([test])
    )
    earlier = previous.procedure if previous else None
    time = fact.time
    if methods:
        sites = words.of_kind("sites", in_lead) if methods & in_lead else frozenset()
        is_same = earlier and (earlier.methods, earlier.sites, earlier.time) == (methods, sites, time)
        return earlier if is_same else Procedure(fact.id, methods, sites, time)
    if not previous or not earlier or words.of_kind("tests", named) - {"test"} or fact.test:
        return None
    if "medication" in words.with_broader(named) or _ABOUT_PATIENT.search(fact.text):
        return None
    if fact.section == "laboratory":
        return earlier if previous.implied & {"microbiology", "biopsy", "blood smear", "genetic test"} else None
    runs_on = fact.section == previous.fact.section or previous.fact.section == "laboratory"
    return earlier if fact.section in TEST_SECTIONS and runs_on else None


def _continued_specimen(fact: Fact, named: frozenset[str], previous: Entry) -> frozenset[str]:
    """After a lumbar puncture, "Gram stain shows cocci" is of the spinal fluid."""
    specimens = previous.named & SPECIMENS
    if fact.section not in ("laboratory", "other_tests") or named & SPECIMENS or len(specimens) != 1:
        return frozenset()
    if previous.is_history and not previous.procedure:
        return frozenset()
    words = vocabulary()
    measures = {"microbiology"} if specimens & {"urine", "stool", "sputum"} else _FLUID_MEASURES
    tests = words.of_kind("tests", named) - {"test"}
    is_of_fluid = all(words.with_broader([test]) & measures for test in tests) and fact.section == "laboratory"
    return (
        specimens if is_of_fluid or "/hpf" in fact.text or "microbiology" in words.with_broader(tests) else frozenset()
    )


def _continued_complaint(fact: Fact, text: str, named: frozenset[str], earlier: Sequence[Entry]) -> frozenset[str]:
    """In "The pain is worse at night", the pain is wherever it was first said to be. "It" is what came before."""
    if fact.section not in {*ILLNESS_SECTIONS, "physical_exam"} or not earlier or not _REFERS_BACK.match(text):
        return frozenset()
    words = vocabulary()
    if text.startswith(("it ", "they ", "its ", "this is ", "these are ")):
        return earlier[-1].names("sites", "findings", "symptoms")
    findings = words.of_kind("findings", words.concepts_in(" ".join(text.split()[:3])))
    if fact.section == "physical_exam" and words.of_kind("sites", named):
        return frozenset()
    same = [entry for entry in earlier if findings & entry.named and entry.names("sites")]
    same = (
        [entry for entry in same if entry.fact.section == fact.section][-1:]
        if fact.section == "physical_exam"
        else same
    )
    return same[0].names("sites") if same else frozenset()
