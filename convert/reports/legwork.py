"""Tells the steps of a work-up, such as ordering a test or sending a sample, from what they found."""

import re
from collections.abc import Set

from convert.diagnoses.disease_names import is_specific
from convert.reports.concision import capitalised
from convert.reports.investigations import tests_in
from convert.text.lexicon import any_of, cues
from convert.text.spelling import spelt_cues
from convert.text.words import plain_words

_CUES = "reports/summary"
_STEP = re.compile(
    rf"\b(?:was|were|is|are|be|been|we)(?: (?:\w+ly|not|then|also|therefore|thus|further|all)){{0,2}}"
    rf" {any_of(cues(_CUES, 'done', 'handled'))}\b|\b{any_of(cues(_CUES, 'going for'))}\b"
)
_RESULT = re.compile(
    rf"\b(?:{any_of(cues(_CUES, 'showing', 'verdicts', 'seen') - {'included', 'within', 'present'})}"
    r"|(?:confirm|suggest|support|exclud)(?:ed|ing|s)|suspect\w*"
    r"|measured a[st]|led to|arranged (?:in|as|around)|gr[eo]w|ruled|with(?:out)? no|but|neither|which|that"
    r"|diagnosis of|\w+ed no)\b|\d ?(?:[cm]m|%|[^\s\d]*/|×|x ?\d|m?g\b|ml\b)|\([+−-]+\)"
)
_PURPOSE = re.compile(r"\b(?:(?<!due )to (?!the |an? |our )\w+|for (?:further|better))\b.*?(?=,| due to | because |$)")
_JOINT = re.compile(
    r",? where |, (?:and|but) (?:\w+ly, )?|[,;:] | and (?=(?:it|the|there) )|(?<!during)(?<!of) (?=which )"
)
_OWN_VERB = re.compile(r"^(?:[^\s,]+ ){1,8}?(?:was|were|showed|revealed|demonstrated|identified)\b")
_IMPRESSION = re.compile(
    r"\b(?:provisional|presumptive|preliminary|working|initial|differential|potential|possible|clinical) diagnos[ei]s"
    r"|\b(?:was|were|be) (?:\w+ly |also )?(?:suspected|ruled out|evoked)|\b(?:was|were) suspicious|considered included"
)
_MORE_THAN_IMPRESSION = re.compile(
    r"\d ?(?:[cm]m|m?g)|\b(?:treat|start|administer|receiv|prescrib|underwent|show|reveal)"
)


def is_legwork(text: str, told: Set[str] = frozenset()) -> bool:
    """Whether it tells what was done or arranged, with no result and no finding beyond the plain words `told`."""
    lowered = text.lower()
    is_step = _STEP.search(lowered) and not _RESULT.search(lowered)
    return bool(is_step) and not names_finding(_PURPOSE.sub("", lowered), told)


def names_finding(text: str, told: Set[str] = frozenset()) -> bool:
    new = set(plain_words(text)) - told - spelt_cues(_CUES, "any finding")
    return not new.isdisjoint(spelt_cues("text/findings", "whole", "diseases", "local")) or any(map(is_specific, new))


def step_and_result(text: str, told: Set[str]) -> tuple[str, str] | None:
    """Parts "Films were taken, and the lateral one showed a cyst", so that the step can be left out."""
    if not _STEP.search(text.lower()):
        return None
    for joint in _JOINT.finditer(text):
        step, result = text[: joint.start()], re.sub(r"^which ", "it ", text[joint.end() :])
        is_clause = _OWN_VERB.match(result) and not re.match(r"(?:and|but|or|neither|\w+ing) ", result)
        # With the step gone, only a heading can say what "it" was.
        is_clear = not result.startswith("it ") or (tests_in(step) and " when " not in step)
        if is_clause and is_clear and step.count("(") == step.count(")") and is_legwork(step, told):
            return f"{step}.", capitalised(result)
    return None


def is_impression(text: str) -> bool:
    """Whether it only tells what the doctors thought at the time."""
    lowered = text.lower()
    return bool(_IMPRESSION.search(lowered)) and not _MORE_THAN_IMPRESSION.search(lowered)
