"""Rewords a multiple-choice question so that it asks the same without its options."""

import re

from convert.case import OPEN_DIAGNOSIS_QUESTION

_LIST = r"(?:the following|these|the (?:options|choices)(?: below| listed)?)"
_OF_THE_LIST_FIRST = re.compile(rf"\b(?:of|among|from) {_LIST}(?: \w+)?, (?=wh)", re.IGNORECASE)
_WHICH_OF_THE_LIST = re.compile(
    rf"\b(w)(?:hich|hat) (?:one )?(?:of|among) {_LIST}(?: options| choices| answers)?"
    r"((?: [\w-]+){0,6}?)(?= (?:is|are|was|[wc]ould|will|can|may|might|has|does|best|most|explains|represents)\b|\W*$)",
    re.IGNORECASE,
)
_CITES_OPTIONS = re.compile(
    r"\b(?:the following(?! findings)|which of|listed|below|options?|choices?)\b", re.IGNORECASE
)
_PLURAL_ENDINGS = {"noses": "nosis", "uses": "us", "sses": "ss", "ies": "y", "ria": "rium", "ss": "ss", "s": ""}

_LIKELY = (
    r"(?:(?:the|this|an?|his|her|\w+['’]s|most|more|best|to be|\w+ly"
    r"|probable|possible|correct|appropriate|underlying|primary|main|final|clinical|tentative|provisional) ){0,7}"
)
_DISEASE = r"(?:diagnos[ie]s|condition|disease|disorder|syndrome|infection|deficiency|illness)"
_CAUSE = r"(?:cause|a?etiology|explanation|reason|(?:causal |causative )?(?:pathogen|organism)|causative agent)"
_IS = r"(?:is|are|was|represents|(?:would|could|may|will) (?:most likely )?be)"
_HEDGES = r"(?:(?:is|would|could|can|has|most|best|\w+ly) ){0,4}"
_EXPLAINS = r"(?:explains?|accounts? for|caus(?:es?|ed|ing)|responsible for)"
# In each, the question word stands for the disease or cause itself, unlike in "What is true of the most likely cause?"
_ASKS_WHAT_IS_WRONG = re.compile(
    rf"\bwh(?:at|ich)(?: [\w-]+){{0,4}}? {_IS} {_LIKELY}(?:{_DISEASE}|{_CAUSE})s?\b"
    rf"|\bwh(?:at|ich)(?: (?!of |is |the |an? )[\w-]+){{0,3}}? {_HEDGES}{_EXPLAINS}\b"
    rf"|\bwh(?:at|ich)(?: \w+)? {_DISEASE} (?:does|is) .{{0,60}}\b(?:have|suffer(?:ing)? from)\?"
    rf"|\b(?:has|have|suffer(?:s|ing) from|consistent with|diagnosis (?:of|is)) wh(?:at|ich(?: \w+)? {_DISEASE})\?",
    re.IGNORECASE,
)
# Exam items that the options complete: "The most likely cause of death is".
_STEM_END = re.compile(r"(?: (?:is|would be|will be))?(?: what)?[\s:?.–—-]*$", re.IGNORECASE)
_BARE_DIAGNOSIS = re.compile(
    rf"{_LIKELY}diagnosis|.{{0,40}} (?:suffer(?:s|ing) from|(?:likely|probably) has)", re.IGNORECASE
)
_BARE_NOUN = re.compile(
    rf"(?:the )?((?:most )?(?:likely|probable) {_LIKELY}(?:diagnosis|{_CAUSE})\b[^,?]*)", re.IGNORECASE
)
_LONGEST_QUESTION = 600


def open_question(question: str) -> str | None:
    """None unless the question plainly asks for the diagnosis or the cause: a changed ask would spoil the answer."""
    if len(question) > _LONGEST_QUESTION:
        return None
    reworded = _WHICH_OF_THE_LIST.sub(_question_word, _OF_THE_LIST_FIRST.sub("", question))
    if _CITES_OPTIONS.search(reworded):
        return None
    asked = reworded[:1].upper() + reworded[1:].rstrip(" :?.–—-") + "?"
    if _ASKS_WHAT_IS_WRONG.search(asked):
        return asked
    stem = _STEM_END.sub("", reworded, count=1)
    if _BARE_DIAGNOSIS.fullmatch(stem):
        return OPEN_DIAGNOSIS_QUESTION
    noun = _BARE_NOUN.fullmatch(stem)
    if noun and not re.search(r"\b(?:which|what|is|are)\b", noun[1]):
        return f"What is the {noun[1][0].lower()}{noun[1][1:]}?"
    return None


def _question_word(match: re.Match[str]) -> str:
    """Gives "which drug" for "which of the following drugs", and "what" where no noun follows."""
    initial, nouns = match[1], match[2].split()
    if not nouns:
        return f"{initial}hat"
    head = nouns.index("of") - 1 if "of" in nouns[1:] else -1
    nouns[head] = _singular(nouns[head])
    return f"{initial}hich {' '.join(nouns)}"


def _singular(noun: str) -> str:
    ending = next((ending for ending in _PLURAL_ENDINGS if noun.endswith(ending) and noun != "causes"), "s")
    return noun.removesuffix(ending) + _PLURAL_ENDINGS[ending]
