"""Whether a fact asserts its finding, denies it or only suspects it."""

import re
from functools import cache

from convert.case import Assertion
from convert.text.lexicon import any_of, cues
from convert.verification.passage import Passage
from convert.verification.scope import Denial, Negations


def assertion_of(text: str) -> Assertion:
    """Whether a fact states its finding as present, absent or possible, or holds findings of both kinds."""
    if not _sign_of_doubt().search(text.lower()):
        return "present"
    negations = Negations(Passage(text))
    words = negations.passage.words
    denials = [denial for denial in negations.denials if _states_absence(negations.passage, denial)]
    if not denials:
        return "possible" if _hedges(negations.passage) else "present"
    first = denials[0].cue
    # "A cough without sputum" states the cough.
    is_attached = words[first].text == "without" or (first > 0 and words[first - 1].text in ("with", "that", "which"))
    follows_finding = is_attached and any(word.role == "word" for word in words[:first])
    return "mixed" if follows_finding or any(negations.affirmed_segments()) else "absent"


def _states_absence(passage: Passage, denial: Denial) -> bool:
    cue = passage.words[denial.cue]
    if cue.role == "negation":
        return cue.text not in cues("text/negation", "inability")
    # "The abdomen is nontender" denies something, but "a nonproductive cough" and "a normal pulse" don't.
    is_last = passage.segment_at[denial.cue].content[-1:] == [denial.cue]
    return is_last and cue.text.replace("-", "") in cues("text/negation", "absences")


def _hedges(passage: Passage) -> bool:
    hedges = cues("text/negation", "hedges")
    return any(word.text in hedges and passage.quote(at) != "May" for at, word in enumerate(passage.words))


@cache
def _sign_of_doubt() -> re.Pattern[str]:
    signs = cues("text/negation", "lists", "nouns", "verbs", "absences", "hedges") | {"free of", "ruled out"}
    return re.compile(rf"\b(?:{any_of(signs)}\b|non-)|n['’]t\b|\(-\)")
