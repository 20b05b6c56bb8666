"""Reads the cues in a fact's words, once for all the rules that label it."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import itemgetter

from convert.case import TEST_SECTIONS
from convert.grammar.noun_phrases import OTHER_PEOPLE
from convert.grammar.word_classes import word_classes
from convert.labelling.trouble import names_disease, names_trouble
from convert.text.durations import HOUR_OR_LONGER
from convert.text.lexicon import cue_groups, cues
from convert.text.operations import names_operation
from convert.text.word_cache import word_cache

NOWHERE = 10_000
CUES = "labelling/sections"

_WORD = re.compile(r"[^\s,;:()\"“”]+")
_LENGTH_OF_ILLNESS = re.compile(r"(?:hour|day|week|month)s?(?:-long|['’])?[ -]history of|\bto \S+ (?:hours|days) of ")
_LATELY = re.compile(rf"(?:in|during|over|for) the (?:past|last|previous) (?:\S+ ){{0,3}}{HOUR_OR_LONGER}")
_WEIGHT_CHANGE = re.compile(r"\b(?:lost|gained|put on) (?:\S+ ){0,3}(?:pounds|lbs?|kg|kilograms|weight)\b")
# The words before a statement's matter, which give its time, its source or its reason.
LEAD_IN = re.compile(
    r"(?i)(?:(?P<source>(?:on|upon|at|during|in|per|according to)\b)"
    r"|(?:after|following|despite|before|(?:prior|previous) to|since|over|within|by|post|(?:\w+ly|soon) after)\b"
    r"|(?P<exception>except for|other than|aside from|apart from|besides)\b"
    r"|(?P<circumstance>for|while|when|as|although|given|because|once|and)\b"
    rf"|(?:\S+ ){{0,4}}(?:minute|{HOUR_OR_LONGER})s? (?:later|after|ago|earlier|prior|before|following|post\S*)\b"
    r"|(?:\S+ly|today|now|then|later|otherwise)(?=,| after| following)|the (?:next|following) |later that )"
    r"[^,:]{0,120}, (?!which |who )(?=\S+ )"
)
_OF_LEADS = ("recent", "long ago", "new event", "until now", "in care")
_SOURCES = ("physical_exam", "looks", "imaging", "laboratory", "other_tests", "speech")
_IN_LEAD = -1
_CONCENTRATION = re.compile(r"/(?:mm3|[μµ]l|hpf|dl)$|(?:^|\d)[μµmnpku]?(?:c?g|gm|mol|eq|i?u|osm|osmol)/(?:m?l|kg)$")
_PARITY = re.compile(r"g\d+p\d")
_PERSON = re.compile(r"(?:s?he|the (?:patient|child|infant|baby|boy|girl|man|woman)) (?:\w+ly |also |often |then )?")
_PERSON_AS_SUBJECT = re.compile(rf"(?:^|, |^(?:while|when|after|during) [^,]*? ){_PERSON.pattern}")
_LIFE = ("social_history", "everyday life")
# How far in the speaker of "Her friends from school say that" may reach.
_SPEAKER_LENGTH = 5


@cache
def _cue_index() -> dict[str, list[tuple[list[str], str]]]:
    """Each cue under its first word."""
    groups = dict(cue_groups(CUES))
    groups["vital_signs"] = cue_groups("text/measurements")["vital signs"]
    groups["clinician"] = cue_groups("text/people")["clinicians"]
    groups["you"] = ("you",)
    index: dict[str, list[tuple[list[str], str]]] = {}
    for name, phrases in groups.items():
        for phrase in phrases:
            index.setdefault(phrase.split()[0], []).append((phrase.split(), name))
    return index


def _groups_by_form(word: str) -> tuple[str, ...]:
    """The groups that a word belongs to without being listed."""
    is_operation, is_disease = names_operation(word), names_disease(word)
    holds = {
        "drugs": len(word) > 6 and word.endswith(cue_groups(CUES)["drug endings"]),
        "operation": is_operation,
        "treatment": is_operation,
        "imaging": word.endswith(("ography", "ogram")) and not word.startswith(cue_groups(CUES)["no images"]),
        "other_tests": word.endswith("scopy") and not word.startswith(cue_groups(CUES)["no endoscopy"]),
        "conditions": is_disease,
        "symptom": names_trouble(word) and not is_disease and word not in cues(CUES, "conditions"),
        "number": word[:1].isdigit(),
        "past_history": bool(_PARITY.match(word)),
        "laboratory": bool(_CONCENTRATION.search(word)) and not word.endswith("g/kg"),
        "clinician": word.endswith(("ologist", "iatrist", "ician")),
        "social_history": word.endswith(("pack-year", "pack-years")),
    }
    return tuple(group for group, is_so in holds.items() if is_so)


@word_cache
def _cues_at(word: str) -> tuple[tuple[str, ...], dict[str, list[tuple[list[str], str]]]]:
    """The word's own groups, and the phrases that it opens, under their second word."""
    own, phrases = [], dict[str, list[tuple[list[str], str]]]()
    for phrase, name in _cue_index().get(word, ()):
        if len(phrase) == 1:
            own.append(name)
        else:
            phrases.setdefault(phrase[1], []).append((phrase, name))
    return (*own, *_groups_by_form(word)), phrases


def _cues_in(text: str) -> dict[str, int]:
    """For each group, where its first cue stands. The groups are in the order of the text."""
    words = [word.rstrip(".") for word in _WORD.findall(text)]
    found: list[tuple[str, int]] = []
    for position, word in enumerate(words):
        own, phrases = _cues_at(word)
        if phrases and position + 1 < len(words):
            for phrase, name in phrases.get(words[position + 1], ()):
                if words[position : position + len(phrase)] == phrase:
                    found.append((name, position))
        for name in own:
            found.append((name, position))
    cued: dict[str, int] = {}
    for name, position in sorted(_in_sense(found, words) + _unlisted_verb(text, words), key=itemgetter(1)):
        cued.setdefault(name, position)
    # The "anxiety" of "anxiety disorder" and the "abuse" of "drug abuse" are no symptoms.
    at = cued.get("symptom")
    if at is not None and (cued.get("conditions") in (at, at + 1) or cued.get("social_history") in (at - 1, at)):
        del cued["symptom"]
    return cued


def _unlisted_verb(text: str, words: list[str]) -> list[tuple[str, int]]:
    """The verb after "she" or "the patient", or else the first word that can hardly be anything but a verb."""
    if person := _PERSON.match(text):
        at = len(person[0].split())
        forms = word_classes(words[at]).forms if at < len(words) else frozenset()
        is_past = "past" in forms and "base" not in forms
        return [("verb", at), ("past tense", at)] if is_past else [("verb", at)] if "s" in forms else []
    verb = next(filter(_is_surely_verb, words[2:]), None)
    return [("verb", words.index(verb, 2))] if verb else []


@word_cache
def _is_surely_verb(word: str) -> bool:
    classes = word_classes(word)
    is_finite = "s" in classes.forms or ("past" in classes.forms and not classes.forms & {"participle", "base"})
    return is_finite and "usual" in classes.groups and "doubtful" not in classes.groups


def _in_sense(found: list[tuple[str, int]], words: list[str]) -> list[tuple[str, int]]:
    """Without the cues that their neighbours give another sense."""
    if "feels" in words and _is_thing_felt(words):
        found = [cue for cue in found if cue != ("speech", words.index("feels"))]
    # "A murmur was heard" is an examination, and "She heard a pop" is not.
    if "heard" in words and {"is", "are", "was", "were", "be"}.isdisjoint(words[: words.index("heard")]):
        found = [cue for cue in found if cue[1] != words.index("heard")]
    if {"speech", "other sense"}.isdisjoint(map(itemgetter(0), found)):
        return found
    # Who tells it is not what it is about: "His teacher says that he stares".
    speech = next((at for name, at in found if name == "speech"), NOWHERE)
    has_speaker = speech <= _SPEAKER_LENGTH and words[0] not in ("he", "she") and ("verb", speech - 1) not in found
    found = [(name, at) for name, at in found if not (has_speaker and name in _LIFE and at < speech)]
    idioms = {at + shift for name, at in found if name == "other sense" for shift in (0, 1)}
    return [(name, at) for name, at in found if at not in idioms or name not in (*TEST_SECTIONS, "treatment", "onset")]


def _is_thing_felt(words: list[str]) -> bool:
    """A neck that "feels stiff" says nothing."""
    subject = [word_classes(word) for word in words[: words.index("feels")]]
    is_somebody = any(word.groups & {*OTHER_PEOPLE, "neutral", "subject pronouns"} for word in subject)
    return bool(subject) and not is_somebody


@dataclass(slots=True)
class CuedText:
    # In lower case.
    text: str
    # For each group that it has a cue of, how many words stand before the first.
    cued: dict[str, int]

    # The context pass has read most of a case's facts just before they are labelled.
    @staticmethod
    @lru_cache(maxsize=4096)
    def read(text: str) -> "CuedText":
        """A lead-in gives its time and its source, but not its matter: "After surgery, he coughs" is no treatment."""
        text = rest = text.lower()
        cued: dict[str, int] = {}
        while lead := LEAD_IN.match(rest):
            counted = () if lead["exception"] else _OF_LEADS + (_SOURCES if lead["source"] else ())
            cued |= {group: _IN_LEAD for group in _cues_in(lead[0]) if group in counted}
            rest = rest[lead.end() :]
        found = _cues_in(rest)
        if cued:
            found = cued | {group: position for group, position in found.items() if group not in cued}
        return CuedText(text, found)

    def has(self, *groups: str) -> bool:
        return not self.cued.keys().isdisjoint(groups)

    def at(self, *groups: str) -> int:
        if len(groups) == 1:
            return self.cued.get(groups[0], NOWHERE)
        # The cues are in the order of the text.
        for group, position in self.cued.items():
            if group in groups:
                return position
        return NOWHERE

    def is_about(self, *groups: str) -> bool:
        """Whether such a cue stands in a lead-in or the subject, or is the verb."""
        return self.has(*groups) and self.at(*groups) <= self.at("verb")

    @property
    def is_of_patient(self) -> bool:
        """Whether the patient, or something of the patient's, is the subject."""
        return self.at("patient") <= 1

    @property
    def is_of_person(self) -> bool:
        """Whether the patient in person is the subject, after any lead-in."""
        return bool(_PERSON_AS_SUBJECT.search(self.text))

    @property
    def is_of_body(self) -> bool:
        """Whether a part of the patient's body is the subject."""
        owner, _, rest = self.text.partition(" ")
        part = word_classes(rest.partition(" ")[0]).singular
        return owner in ("his", "her") and "sites" in word_classes(part).groups

    @property
    def names_site(self) -> bool:
        """Whether it names a part of the body, as against a fluid that the laboratory reports on."""
        groups = (word_classes(word.rstrip(".")).groups for word in _WORD.findall(self.text))
        return any("sites" in group and group.isdisjoint(("fluids", "aspects", "positions")) for group in groups)

    @property
    def is_past(self) -> bool:
        """Whether its first verb is in the past tense."""
        return "past tense" in self.cued and self.cued["past tense"] <= self.at("verb")

    @property
    def is_dated_back(self) -> bool:
        return self.has("long ago") or " ago" in self.text

    @property
    def is_of_clinician(self) -> bool:
        is_named = "clinician" in self.cued and self.cued["clinician"] <= min(3, self.at("verb", "speech"))
        return is_named or self.cued.get("you") == 0

    @property
    def is_acute(self) -> bool:
        return self.has("recent") or bool(_LENGTH_OF_ILLNESS.search(self.text))

    @property
    def tells_weight_change(self) -> bool:
        return bool(_WEIGHT_CHANGE.search(self.text))

    @property
    def is_ongoing(self) -> bool:
        return bool(_LATELY.search(self.text))

    @property
    def is_lately(self) -> bool:
        """What has gone on for years, and is no symptom, belongs to the patient's life and not to this illness."""
        return self.is_ongoing and ("years" not in self.text or self.has("symptom", "onset"))
