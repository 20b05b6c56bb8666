"""The words at which evidence meets its verdict, which every way of parting the two looks for."""

import re
from collections.abc import Callable
from functools import lru_cache

from convert.diagnoses.disease_names import DiseaseName, disease_names
from convert.text.lexicon import any_of, cues

GivesAway = Callable[[str], bool]


def any_cue(*groups: str) -> str:
    return any_of(cues("reports/parting", *groups))


SHOWS = r"(?:show(?:ed|s|ing)?|reveal(?:ed|s|ing)?|demonstrat(?:ed|es|ing)|disclosed|exhibited|displayed|identified)"
BRACKETS = re.compile(r" ?\([^()]*\)")
LINK = re.compile(
    rf"(?:,| ?[—–] ?|(?= ))\s?\b{any_cue('readings', 'purposes', 'sequels')}\b"
    r"|, (?:further |\w+ly )?\w{3,}ing (?=(?:the|a|our) )| that (?:would|could|may|might|required)\b"
    r"|, an? (?:\w+ )?(?:finding|feature|sign|pattern|pathogen|organism) (?:that|which|known|seen)\b"
)
BOUND_WITH = re.compile(rf"\b{any_cue('bound with')}$")
REASON = re.compile(rf"(?i){any_cue('reasons')}\b")
HAS_VALUE = re.compile(r"(?i)(?<![\w-])\d|\b(?:positive|elevated|raised|high|growth of|presence of)\b")
POINTS_BACK = re.compile(r"(?i)(?:\w+ )?(?:it|its|they|their|this|these|that|those|both|which)\b")
SIZE = re.compile(r"\d ?-?(?:[cm]m|centimet|millimet)")


@lru_cache(maxsize=16)
def diseases_in(text: str) -> tuple[DiseaseName, ...]:
    return tuple(disease_names(text))
