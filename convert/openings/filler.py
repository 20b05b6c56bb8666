"""Finds the facts that tell a doctor nothing: a pointer to a missing figure, an order, a report's routine step."""

import re
from collections.abc import Sequence, Set

from convert.case import BACKGROUND_SECTIONS, TEST_SECTIONS, WORK_UP_SECTIONS, Fact
from convert.grammar.word_classes import word_classes
from convert.labelling.statements import CuedText
from convert.labelling.trouble import names_trouble
from convert.labelling.words import word_set
from convert.openings.stated import content_words
from convert.openings.trouble import CUES
from convert.questions.figures import cites_missing_figure
from convert.reports.acts import read_statement, sentences_in
from convert.text.lexicon import cues
from convert.text.word_cache import word_cache

_PICTURE = r"(?:figures?|fig\.?|images?|pictures?|photo(?:graph)?s?|exhibits?|graph|illustration)(?: [a-f\d][-a-f\d]*)?"
_WHERE = rf"(?: below| above| here| in (?:the )?(?:\w+ )?{_PICTURE}| \((?:see )?(?:the )?{_PICTURE}\))"
_SHOWN = r"(?:shown?|displayed|depicted|pictured|illustrated|given|provided|presented|demonstrated|seen)"
_DONE = r"(?:performed|obtained|ordered|done|conducted|sent|drawn|taken|collected)"
_POINTER = re.compile(
    rf"(?P<name>[^.;:]+?) (?:(?:is|are|was|were|can be) (?:as )?(?:{_SHOWN}|{_DONE}(?:,? (?:as|and)(?: is)? {_SHOWN})?)"
    rf"|(?:is notable for|shows|reveals|demonstrates) the (?:following )?findings?(?: {_SHOWN})?){_WHERE}*\."
)
_ORDER = re.compile(
    r"(?:(?P<lead>[^.;:]+?), )??"
    rf"(?:(?P<passive>[^.;:,]+?) (?:is|are|was|were) (?:then |currently |\w+ly )?(?:{_DONE}|measured|submitted|pending)"
    r"(?P<tail> (?:on|at|for|to|with|using|during|along with) [^.;:,]+)?"
    r"|(?:(?:the|an?|his|her) \w+|you|s?he) (?:orders?|obtains?|performs?|undergoes|underwent) (?P<active>[^.;:,]+))\."
)
_SIGN = re.compile(rf"{_SHOWN}|{_DONE}|measured|submitted|pending|under[gw]|finding|order|obtain|perform")
_VERBS = frozenset({"is", "are", "was", "were", "shows", "reveals", "has", "which", "that", "no"})
_SAYS_MORE = _VERBS | {"suspicion", "suspected"}
_DATE = re.compile(r"\b(?:\d\d? \w+ |\d\d?, )?(?:19|20)\d\d\b|\b[Dd]ay \d+")
# How many facts may stand between an order and its result.
_REACH = 4


def filler_ids(facts: Sequence[Fact]) -> set[int]:
    known = [fact for fact in facts if fact.visibility != "withheld"]
    return {
        fact.id
        for at, fact in enumerate(known)
        if any(map(_may_mark_filler, word_set(fact.text)))
        and (_only_points(fact, known) or _only_orders(fact, known, known[at + 1 : at + 1 + _REACH]))
    }


@word_cache
def _may_mark_filler(word: str) -> bool:
    return bool(_SIGN.search(word))


def report_filler_ids(facts: Sequence[Fact]) -> set[int]:
    """The steps of a report's work-up, unless one is all that tells of a trouble, a site, a drug or a figure."""
    known = [fact for fact in facts if fact.visibility != "withheld"]
    steps = {fact.id: fact.text for fact in known if fact.section not in BACKGROUND_SECTIONS and _is_step(fact.text)}
    told = {word for fact in known if fact.id not in steps for word in content_words(fact.text)}
    return {number for number, text in steps.items() if not any(map(_is_clinical, _news_in(text, told)))}


def _is_step(text: str) -> bool:
    return all(read_statement(sentence).is_routine for sentence in sentences_in(text))


def _news_in(step: str, told: Set[str]) -> set[str]:
    """The figures of a date or of a laboratory's method say nothing of the patient."""
    words = content_words(_DATE.sub("", step)) - told
    return {word for word in words if word.isalpha()} if "method" in read_statement(step).cues else words


def _only_points(fact: Fact, facts: Sequence[Fact]) -> bool:
    """ "A photograph of the rash is shown" does, if another fact tells of the rash."""
    pointer = _POINTER.fullmatch(fact.text.lower())
    if pointer is None or not _VERBS.isdisjoint(pointer["name"].split()) or not cites_missing_figure(fact.text):
        return False
    name, words = CuedText.read(pointer["name"]), content_words(pointer["name"])
    is_view = name.has("physical_exam", *TEST_SECTIONS) or name.is_of_patient or words & cues(CUES, "pictures")
    untold = {word for word in words if names_trouble(word)}
    for other in facts:
        if untold and other is not fact:
            untold -= content_words(other.text)
    return bool(is_view) and not untold


def _only_orders(fact: Fact, facts: Sequence[Fact], following: Sequence[Fact]) -> bool:
    """Whether a result follows that names the test, and whatever else the order says of the patient is told elsewhere.

    "A kidney biopsy is done" may be all that tells which organ is seen.
    """
    order = _ORDER.fullmatch(fact.text.lower()) if fact.section in WORK_UP_SECTIONS else None
    if order is None or not _SAYS_MORE.isdisjoint(" ".join(order.groups("")).split()):
        return False
    name = content_words(order["passive"] or order["active"]) - cues(CUES, "any test")
    results = [later for later in following if later.section in WORK_UP_SECTIONS and not _is_resultless(later)]
    reported = {word for result in results for word in content_words(result.text)}
    circumstances = content_words(f"{order['lead'] or ''} {order['tail'] or ''}")
    untold = {word for word in name | circumstances if _is_telling(word)} - reported
    for other in facts:
        if untold and other is not fact and not _is_resultless(other):
            untold -= content_words(other.text) - name
    is_named = not name or not name.isdisjoint(reported)
    return is_named and not untold and (bool(results) or not name)


def _is_telling(word: str) -> bool:
    """As against "further", "thorough" and "evaluation"."""
    is_done = word not in cues(CUES, "any test") and CuedText.read(word).has("treatment", *TEST_SECTIONS)
    return is_done or _is_clinical(word)


def _is_clinical(word: str) -> bool:
    """A trouble, a site, a drug or a figure."""
    is_site = not word_classes(word).groups.isdisjoint(("sites", "positions"))
    return is_site or names_trouble(word) or CuedText.read(word).has("number", "drugs")


def _is_resultless(fact: Fact) -> bool:
    return bool(_ORDER.fullmatch(fact.text.lower()) or _POINTER.fullmatch(fact.text.lower()))
