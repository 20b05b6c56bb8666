"""Cuts a doctor's sentence into the separate things that it asks about."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any

from convert.consultation.patient.concepts import Kind, Mention, stem, vocabulary, words_of
from convert.consultation.patient.entries import ANY_TEST, SPECIMENS
from convert.consultation.patient.idioms import without_idioms
from convert.text.lexicon import any_of, cues

# Any one of these concepts.
Term = frozenset[str]

WHOLE_SECTIONS = frozenset(
    {"medical history", "medication", "allergy", "family", "social history"}
    | {"vital signs", "examination", "laboratory", "blood work", "imaging"}
)

# Sharing only one of these with a longer question doesn't make a fact its answer.
TOO_BROAD = frozenset(
    {"pain", "swelling", "bleeding", "redness", "color", "lump", "discharge", "infection", "dryness", "stiffness"}
    | {"medication", "treatment", "age", "gender", "medical history", "cancer", "surgery", "injury"}
)

# Findings that take their site from the item before: "chest pain or tightness", but not "chest pain or a rash".
_NEEDS_SITE = frozenset({"pain", "swelling", "redness", "warmth", "stiffness", "color", "odor", "discharge", "dryness"})
_OF_BIRTH = frozenset({"pregnancy", "birth", "contractions"})
_SKIN = frozenset({"skin"})
_DEFINITE = frozenset({"the", "this", "these", "those"})
_POSSESSIVE = frozenset({"your", "his", "her"})
_CLAUSE = re.compile(
    r";|(?:,|\b(?:and|or|also|but)\b,?) "
    r"(?=if |whether |(?:do|does|did|have|has|are|is|were|was|can) (?:you|he|she|it|the|there|any)|how |what |where )"
    r"|\b(?:and|or) (?=when )"
)
# Enough for the word beside a joint. Without a bound, a long "a/b/c/..." would be read again at each slash.
_NEAR_CHARACTERS = 60
_ITEM = re.compile(r"[,:()&]|\s\+\s|(?<!\bpet)/|\s[-–—]\s|—|\b(?:and|or|nor|plus|followed by)\b")
_PLACE = re.compile(r"\b(?:in|on|of|from|to|around|over|with|during|while|when)\b")
_BACK_REFERENCE = re.compile(
    r"\b(?:it|them|they|(?:the|these|those|each) (?:episode|attack|spell)s?|(?:last|first) one)\b"
    r"|\b(?:this|that|these|those)(?=\W*$| (?:start|begin|beg[au]n|happen|been|before|first|last|occur))"
    r"|^(?:for )?(?:how \w+|since when|when|where)\W*$"
)
_FAMILY_EXAMPLES = re.compile(
    r"family (?:medical )?history,? (?:specifically|such as|particularly|especially|including)"
)
_BEFORE = re.compile(r"\b(?:ever|had)\b.*\b(?:before|previously)(?:\W*$| (?:this|today|now)\b)")
_ASKS_WHEN = re.compile(r"(?:since when|when(?: exactly)? (?:did|do|does|was|were|is|are|has|have)|when\W*$)")


@dataclass(frozen=True)
class Topic:
    """One thing asked about. A fact has to have every term."""

    terms: frozenset[Term]
    # The stems of words that the vocabulary doesn't have.
    words: frozenset[str] = frozenset()
    # The term that was named first.
    lead: Term = frozenset()
    # What the question takes as known: "the rash" in "Does the rash itch?".
    given: frozenset[Term] = frozenset()
    # When or where it happens: "during exercise". A fact that says so too is the better answer.
    setting: Term = frozenset()
    text: str = ""
    of_family: bool = False
    of_past: bool = False
    # Asks about an earlier time than this illness: "Have you had a seizure before?"
    of_before: bool = False
    of_result: bool = False
    of_examination: bool = False
    is_order: bool = False
    # Put to the patient as "you", as against asked of the record.
    is_personal: bool = False
    # Asks what the patient has been through, which a measurement today doesn't say.
    of_experience: bool = False
    refers_back: bool = False
    wants_more: bool = False
    # Brought up, and asked about only if nothing else is: "the cough" in "Along with the cough, any fever?".
    is_mention: bool = False

    @property
    def concepts(self) -> frozenset[str]:
        return frozenset().union(*self.terms)

    def terms_of(self, *kinds: Kind) -> frozenset[Term]:
        return of_kinds(self.terms, *kinds)

    def is_only(self, *kinds: Kind) -> bool:
        return bool(self.terms) and self.terms == self.terms_of(*kinds)

    @property
    def methods(self) -> frozenset[Term]:
        """The tests that it names, without the words that any test would have."""
        return frozenset(term for term in self.terms_of("tests") if not term <= ANY_TEST)

    @property
    def is_wholesale(self) -> bool:
        """It asks for the whole examination, or for all results of a kind."""
        is_whole = self.concepts <= ANY_TEST | {"imaging"} and not self.words and not self.given
        return is_whole and (self.of_examination or bool(self.terms))

    @property
    def names_test(self) -> bool:
        is_vital = "vital signs" in vocabulary().with_broader(self.concepts)
        return bool(self.terms_of("tests")) or is_vital or self.of_examination


def of_kinds(terms: Iterable[Term], *kinds: Kind) -> frozenset[Term]:
    return frozenset(term for term in terms if any(vocabulary().of_kind(kind, term) for kind in kinds))


@cache
def cue(group: str) -> re.Pattern[str]:
    """Finds a phrase of that group of cues/turns.txt in lower-case text."""
    return re.compile(rf"(?<!\w){any_of(cues('consultation/patient/turns', group))}(?!\w)")


def refers_back(text: str) -> bool:
    return bool(_BACK_REFERENCE.search(text))


def topics_of(sentence: str) -> list[Topic]:
    return [topic for clause in _CLAUSE.split(without_idioms(sentence)) for topic in _clause_topics(clause)]


def _clause_topics(clause: str) -> list[Topic]:
    topics = [topic for topic in _items(clause) if topic.terms or topic.words or topic.given]
    topics = _share_examination(_share_findings(_share_sites(topics)))
    # In "Is the pain sharp or dull?", each item is about the pain.
    given = next((topic.given for topic in topics if topic.given and (topic.terms or topic.words)), frozenset())
    # In "the onset and severity of your cough", so is each aspect.
    described = [topic.terms - topic.terms_of("aspects") for topic in topics if topic.terms_of("aspects")]
    subject = next(filter(None, [given, *(topic.given for topic in topics), *described]), frozenset())
    of_family = bool(cue("in the family").search(clause) or _FAMILY_EXAMPLES.search(clause))
    wording: dict[str, Any] = {
        "of_past": bool(cue("past").search(clause)),
        "of_before": bool(_BEFORE.search(clause)),
        "of_result": bool(cue("result").search(clause)),
        "is_personal": bool(re.search(r"\byou\b", clause)),
        "of_experience": bool(re.search(r"\bexperienc", clause)),
        "refers_back": refers_back(clause),
        "wants_more": bool(cue("more").search(clause)),
    }
    marked = []
    for topic in topics:
        broader = vocabulary().with_broader(topic.concepts)
        # A mother's pregnancy is her child's own history.
        is_of_birth = bool(vocabulary().with_broader(topic.concepts | topic.setting) & _OF_BIRTH)
        names_family = "family" in broader and not is_of_birth
        if is_of_birth and not of_family:
            topic = replace(
                topic, terms=frozenset(t for t in topic.terms if "family" not in vocabulary().with_broader(t))
            )
        marked.append(
            replace(
                topic,
                given=topic.given or (subject if topic.is_only("aspects") else given),
                of_family=of_family or names_family,
                **wording,
            )
        )
        # In "a family history of gout or diabetes", relatives stay the subject to the end of the clause.
        of_family = of_family or (names_family and (len(topic.terms) > 1 or bool(topic.words) or " of " in topic.text))
    return marked


def _items(clause: str) -> Iterator[Topic]:
    """A reason ends with the clause or at the next test; any other aside ends at a comma."""
    is_reason = is_named = False
    for part in cue("examples").split(clause):
        for piece in part.split(","):
            aside = cue("aside").search(piece)
            piece = piece[: aside.start()] if aside else piece
            reason = cue("reason").search(piece)
            # "I'd like to check for HIV" has no other test that this could be the reason for.
            if reason and not is_named and not _is_named(_topic_of(piece[: reason.start()])):
                reason = None
            for topic in _piece_topics(piece[: reason.start()] if reason else piece):
                is_named = is_named or _is_named(topic)
                if topic.methods or not is_reason:
                    yield topic
            is_reason = is_reason or bool(reason)


def _is_named(topic: Topic) -> bool:
    """In "move the arm to check the tone", the arm is no test, and the tone is what is wanted."""
    is_handled = bool(topic.concepts & vocabulary().sites) and not topic.terms_of("tests", "history")
    return not is_handled and bool(topic.words or topic.given or topic.concepts - {"test"})


def _piece_topics(piece: str) -> Iterator[Topic]:
    mentions = list(vocabulary().mentions(piece))
    in_phrase = {stem for mention in mentions if len(mention.stems) > 1 for stem in mention.stems}
    # "When did it start?" asks for a time, and "when you breathe" is a phrase of the vocabulary.
    starts = (found for found in cue("setting").finditer(piece) if stem(found[0]) not in in_phrase)
    start = next((found for found in starts if not _ASKS_WHEN.match(piece, found.start())), None)
    head, tail = (piece[: start.start()], piece[start.end() :]) if start else (piece, "")
    setting = _topic_of(tail)
    topics = [topic for item in _split_items(head, mentions) for topic in _tests_apart(item)]
    is_empty = not any(topic.terms or topic.words or topic.given for topic in topics)
    is_beside = bool(start and cue("beside").fullmatch(start[0]))
    if is_empty:
        is_mention = bool(start) and (is_beside or not head.strip())
        yield replace(setting, is_mention=True) if is_mention else _with_setting(topics[-1], setting)
        return
    for topic in topics:
        if topic.terms or topic.words or topic.given:
            yield (
                replace(topic, setting=setting.concepts.union(*setting.given))
                if is_beside
                else _with_setting(topic, setting)
            )


def _split_items(text: str, mentions: list[Mention]) -> list[str]:
    """The "and" of a name, as in "type and screen", starts no new item."""
    joined = {mention.stems[at : at + 3] for mention in mentions for at in range(len(mention.stems) - 2)}
    items, start = [], 0
    for cut in _ITEM.finditer(text):
        before = text[: cut.start()][-_NEAR_CHARACTERS:].rsplit(maxsplit=1)[-1:]
        after = text[cut.end() :][:_NEAR_CHARACTERS].split(maxsplit=1)[:1]
        around = words_of(" ".join([*before, cut[0], *after]))
        if tuple(map(stem, around)) not in joined:
            items.append(text[start : cut.start()])
            start = cut.end()
    return [*items, text[start:]]


def _tests_apart(item: str) -> list[Topic]:
    """A breast MRI "with ultrasound" is two tests of one site, and "a CT-guided biopsy" is one test."""
    item = re.sub(r"\b(?:ct|ultrasound|us|image|mri)[- ]guid\w+", "", item)
    first, *others = map(_topic_of, item.split(" with "))
    if not others or not all(topic.methods - {frozenset({"imaging"})} for topic in (first, *others)):
        return [_topic_of(item)]
    sites = vocabulary().with_parts(first.concepts) & vocabulary().sites
    return [first, *(replace(t, terms=t.terms | {sites}) if sites and not t.terms_of("sites") else t for t in others)]


def _with_setting(topic: Topic, setting: Topic) -> Topic:
    concepts = setting.concepts - vocabulary().of_kind("aspects", setting.concepts)
    if "examination" in concepts or setting.methods:
        return replace(topic, terms=topic.terms | setting.terms) if not topic.methods else topic
    topic = replace(topic, given=topic.given | setting.given, text=f"{topic.text} {setting.text}")
    # "Pain" alone is no question if it goes on "when you urinate".
    if topic.terms - topic.terms_of("aspects") - {frozenset({"pain"})}:
        return replace(topic, setting=concepts)
    if not concepts:
        terms = topic.terms or (frozenset() if topic.words else setting.terms)
        return replace(topic, terms=terms, words=topic.words | setting.words)
    return replace(topic, terms=topic.terms | {concepts}, lead=topic.lead or concepts, setting=concepts)


def _topic_of(item: str) -> Topic:
    mentions = list(vocabulary().mentions(item))
    given = _given(mentions)
    asked = [mention.concepts for mention in mentions if mention.concepts and mention not in given]
    # The skin is everywhere, and a fact says where: "scratch marks on the skin" may be on the trunk.
    if any(term != _SKIN and "skin" in vocabulary().with_broader(term) for term in asked):
        asked = [term for term in asked if term != _SKIN]
    # "What is the trouble with your heart?" is about the heart, whatever the patient came with.
    if of_kinds(asked, "sites"):
        asked = [term for term in asked if "complaint" not in term]
    return Topic(
        terms=frozenset(asked),
        words=frozenset(mention.stems[0] for mention in mentions if not mention.concepts),
        lead=asked[0] if asked else frozenset(),
        given=frozenset(mention.concepts for mention in given),
        text=item,
    )


def _given(mentions: list[Mention]) -> list[Mention]:
    """A complaint after "the" or "your", with its site: "the chest pain"."""
    words = vocabulary()
    if any(words.of_kind("tests", mention.concepts) - {"examination"} for mention in mentions):
        return []
    for at, mention in enumerate(mentions):
        if mention.after not in _DEFINITE | _POSSESSIVE:
            continue
        run = mentions[at : at + 2] if of_kinds([mention.concepts], "sites") else [mention]
        is_whole = len(run) == 1 or "pain" in run[1].concepts
        # "Your pain" has come up before, and "your sleep" need not have.
        is_known = mention.after in _DEFINITE or "pain" in words.with_parts(run[-1].concepts)
        if is_whole and is_known and run[-1].concepts & words.complaints:
            return run
    return []


def _share_sites(topics: list[Topic]) -> list[Topic]:
    """In "pain or swelling in your legs", the pain is in the legs too. So is the swelling in "leg pain or swelling"."""
    shared = []
    sites: frozenset[Term] = frozenset()
    for topic in reversed(topics):
        if sites and (topic.is_only("findings") or (topic.is_only("tests") and _takes_site(topic))):
            shared.append(replace(topic, terms=topic.terms | sites))
            continue
        place = _PLACE.search(topic.text)
        sites = _topic_of(topic.text[place.end() :]).terms_of("sites") if place else frozenset()
        if topic.setting in topic.terms and topic.terms_of("findings"):
            sites = frozenset({topic.setting})
        shared.append(topic)
    shared.reverse()
    for before, after in pairwise(range(len(shared))):
        topic, sites = shared[after], shared[before].terms_of("sites")
        is_attribute = shared[before].is_only("sites") or vocabulary().with_broader(topic.concepts) & _NEEDS_SITE
        if topic.is_only("findings") and is_attribute and not topic.given and "any" not in topic.text.split():
            shared[after] = replace(topic, terms=topic.terms | sites)
    return shared


def _takes_site(topic: Topic) -> bool:
    return topic.concepts <= {"ct", "mri", "ultrasound", "x ray", "biopsy", "doppler"}


def _share_findings(topics: list[Topic]) -> list[Topic]:
    """A bare site asks what its neighbour does: "a CT of the chest and abdomen", "joint or muscle pain"."""
    topics = list(topics)
    is_bare = [bool(topic.terms) and all(term & vocabulary().sites for term in topic.terms) for topic in topics]
    is_bare = [bare and not cue("trouble").search(topic.text) for bare, topic in zip(is_bare, topics, strict=True)]
    ends_in_site = [bool(_PLACE.search(topic.text) or topic.terms_of("tests")) for topic in topics]
    for before, after in pairwise(range(len(topics))):
        if is_bare[after] and ends_in_site[before] and len(topics[before].terms) > 1:
            topics[after], ends_in_site[after] = _asking_as(topics[after], topics[before]), True
            is_bare[after] = False
    for after, before in pairwise(reversed(range(len(topics)))):
        is_before_head = topics[after].terms_of("sites") or topics[after].methods
        if is_bare[before] and is_before_head and not _PLACE.search(topics[after].text):
            topics[before] = _asking_as(topics[before], topics[after])
    # In "any pain, above all in the hands or feet?", the sites are no questions of their own.
    is_example = False
    for at, topic in enumerate(topics):
        is_example = at > 0 and is_bare[at] and topic.is_only("sites") and (is_example or topic.text.split()[0] == "in")
        topics[at] = replace(topic, is_mention=True) if is_example else topic
    return topics


def _asking_as(site: Topic, neighbour: Topic) -> Topic:
    signs = {term for term in neighbour.terms_of("sites") if not term & vocabulary().sites}
    return replace(site, terms=site.terms | neighbour.terms_of("findings", "tests") | signs)


def _share_examination(topics: list[Topic]) -> list[Topic]:
    """In "Examine the skin, gait and reflexes", all three are examined. An examination of urine is a test."""
    examination = frozenset({"examination"})
    is_examined = any(examination in topic.terms and not topic.methods for topic in topics)
    marked = []
    for topic in topics:
        is_bedside = not topic.terms_of("tests") - {examination} and not topic.concepts & SPECIMENS
        if is_examined and is_bedside and (examination in topic.terms or not topic.is_only("history")):
            topic = replace(
                topic, terms=topic.terms - {examination} | topic.given, given=frozenset(), of_examination=True
            )
        marked.append(topic)
    # "A neurological examination, including gait" needs no second, whole examination after a comma.
    is_particular = any(topic.of_examination and topic.terms_of("sites") for topic in marked)
    return [topic for topic in marked if not (is_particular and topic.of_examination and not topic.terms | topic.words)]
