"""Tracks which part of the body is being examined, and names it in the findings that don't."""

import re
from itertools import groupby

from convert.context.reading import Quote, Reading, mid_sentence
from convert.grammar.clauses import Clause, trimmed
from convert.grammar.noun_phrases import core, may_name_place
from convert.grammar.tokens import Tokens, cued, has, says
from convert.grammar.word_classes import word_classes
from convert.text.lexicon import cues
from convert.text.word_cache import word_cache

# These look like places, and name none.
_EVERYWHERE = ("physical", "skin", "lymph", "normal", "palpation", "tactile", "several", "internal", "external")
_REGION = re.compile(r"(?i)(?:on |upon )?(?:physical )?((?:\w+ )?(?:exam|examination|palpation|inspection)(?: of .+)?)")


class Sites:
    """Feed it each fact of a case in turn."""

    def __init__(self) -> None:
        # The facts of the last sentence that needed no site.
        self._earlier: list[Reading] = []

    def place(self, reading: Reading, tested: Reading) -> Reading:
        """Sites `tested`, which is the same fact with the name of its test."""
        # "Range of motion" is one token, and three words.
        may_be_sign = any(map(_is_local_sign, reading.words)) or "motion" in reading.words
        if not (may_be_sign and _is_at_bedside(tested) and reading.clause and is_unplaced(reading.clause)):
            self._earlier = [one for one in self._earlier if one.sentence is reading.sentence] + [tested]
            return tested
        sited = [one for one in self._earlier if one.clause and _sites(one.clause)] or self._earlier[:1]
        return _placed(tested, sited[-1]) if sited and _gives_site(sited[-1]) else tested


def _is_at_bedside(reading: Reading) -> bool:
    is_history = reading.is_background or reading.is_care or reading.is_visit
    return reading.clause is not None and not reading.fact.test and not is_history


def _gives_site(reading: Reading) -> bool:
    # What is heard gives no place to what is then seen or felt.
    is_heard = says(reading.tokens, "auscultation", "sounds", "murmur", "murmurs")
    # "Her left hip is abducted" has no word of the examination.
    is_described = reading.clause is not None and says(reading.clause.subject, "left", "right")
    is_examined = "physical_exam" in reading.sections or is_described
    return is_examined and _is_at_bedside(reading) and not (reading.is_about_person or is_heard)


def is_unplaced(clause: Clause) -> bool:
    """Whether it tells of a local sign, such as warmth, and not where. "Pedal edema" and "CVA tenderness" say where."""
    words = [word for word in clause.tokens if word.word not in _EVERYWHERE]
    signs = [at for at, word in enumerate(words) if _is_local_sign(word.word)]
    if not signs or any(map(may_name_place, words)) or says(words, *cues("context/tests", "anywhere")):
        return False
    is_compound = any(at and words[at - 1].tag == "noun" for at in signs)
    is_found = says(clause.subject[:1], "there", "no") or cued(clause.subject, "examining")
    # "The swelling" points back at a known one.
    is_new = words[signs[0]] in core(clause.subject) and not has(clause.subject[:1], "determiner")
    return not is_compound and (is_found or is_new or says(clause.subject, "range", "range of motion"))


@word_cache
def _is_local_sign(word: str) -> bool:
    return "sited" in word_classes(word).groups or word in cues("context/tests", "local signs")


def _placed(reading: Reading, last: Reading) -> Reading:
    assert last.clause and reading.clause
    # "On cutaneous examination" turns to something else, as "on palpation" doesn't.
    lead = [word for word in reading.clause.lead if word.word not in ("on", "upon", "physical") and word.tag != ","]
    if last.is_past != reading.is_past or not all(word.cued("examining") for word in lead):
        return reading
    sites = _sites(last.clause)
    sided = [site for site in sites if says(site, "left", "right")]
    region = _examined_region(last)
    if region and not (reading.clause.lead or cued(reading.clause.subject, "examining")):
        return reading.led_by(f"on {mid_sentence(region.text, reading.vignette)}", region)
    if len(sided or sites) == 1 and (site := last.quote((sided or sites)[0])):
        text = mid_sentence(reading.fact.text, reading.vignette)
        return reading.reworded(0, len(reading.fact.text), f"{site.text}: {text}", site)
    return reading


def _sites(clause: Clause) -> list[Tokens]:
    """ "Left ankle and knee" of "shows left ankle and knee swelling"."""
    sites = []
    for _, words in groupby(clause.tokens, lambda token: token.tag == "conjunction" or may_name_place(token)):
        run = trimmed(list(words))
        parts = [
            at for at, one in enumerate(run) if one.tag == "noun" and one.cued("sites") and not one.cued("aspects")
        ]
        sites += [run[: parts[-1] + 1]] if parts else []
    return sites


def _examined_region(reading: Reading) -> Quote | None:
    """ "Examination of the feet" or "pelvic examination", but not "physical examination"."""
    assert reading.clause
    for phrase in (reading.clause.lead, reading.clause.subject):
        found = _REGION.fullmatch(" ".join(token.text for token in phrase if token.tag != ","))
        if found and any(token.word != "physical" and may_name_place(token) for token in phrase):
            return reading.quote_text(found[1])
    return None
