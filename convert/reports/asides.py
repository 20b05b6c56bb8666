"""Recognises the sentences that say nothing of the patient: a laboratory's methods, and lore from a textbook.

They are no evidence, and they often name the germ that was found or the drug that was given.
"""

import re

from convert.reports.acts import Telling
from convert.reports.role_cues import cues_in
from convert.text.lexicon import any_of, cues

_AT_THE_BENCH = re.compile(
    rf"\b(?:was|were) (?:\w+ly |then |also |further )?{any_of(cues('reports/clinical_roles', 'bench work'))}\b"
)
_BY_MEANS = re.compile(r"\b(?:using|utili[sz]ing|according to|methods?|agar|w(?:as|ere) used)\b")
_GOES_ON_TO_RESULT = re.compile(r"\b(?:which|but|and (?:it )?(?:was|were|\w+ed) (?!\w+ed\b|using|by|for|in|with))|:")
_AS_A_RULE = re.compile(
    r"\b(?:typically|usually|commonly|routinely|generally|reportedly|can (?!be\b|not\b)\w+"
    r"|ha(?:s|ve) been (?:studied|shown|postulated)|are characteri[sz]ed by)\b|^\D*\bpatients\b\D*$"
)
_DEFINITION = re.compile(r"(?:The )?(?:[\w-]+ ){1,3}is an? (?:[\w-]+ ){1,5}(?:that|which|against|used)\b")
_OF_THIS_CASE = re.compile(
    r"(?i)\b(?:was|were|had|did|s?he|his|her|we|our|patient(?!-)|child|proband|showed|revealed)\b"
    r"|^(?:on|they|this is)\b"
)


def is_bench_work(statement: Telling, *, is_of_specimen: bool) -> bool:
    """Whether it tells how a specimen was handled, and not what came of it."""
    step = _AT_THE_BENCH.search(statement.text)
    if step is None or statement.is_about_person or statement.source == "imaging":
        return False
    rest = statement.text[: step.start()] + statement.text[step.end() :]
    own = cues_in(rest)
    if own & {"result", "negated", "diagnosing", "operation"} or _GOES_ON_TO_RESULT.search(rest):
        return False
    if "method" in own:
        # A routine step is marked as filler later, like those of the bedside.
        return statement.names_drug or not statement.is_routine
    return is_of_specimen and bool(_BY_MEANS.search(statement.text))


def is_lore(sentence: str) -> bool:
    """Of a sentence in a report that is told in the past tense."""
    is_general = _DEFINITION.match(sentence) or (_AS_A_RULE.search(sentence) and not sentence.startswith("The "))
    return bool(is_general) and not _OF_THIS_CASE.search(sentence)
