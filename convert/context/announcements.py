"""Finds the facts that say only that a test was done, and folds each into the result that follows it."""

import re

from convert.context.reading import Quote, Reading
from convert.grammar.tokens import says

_PATIENT_OR_AUTHORS = ("he", "she", "patient", "we")
_WAS_DONE = re.compile(r"(?:An? |The )?(?P<name>[^,]+) (?:was|were) (?:performed|done|obtained|conducted)\.")


def only_announces_test(reading: Reading) -> bool:
    """Whether it says no more than "A CT scan is performed"."""
    clause = reading.clause if reading.fact.test and reading.may_be_care else None
    if clause is None or not reading.fact.test or says(clause.tokens, "not", "no"):
        return False
    if clause.lead and not reading.leads:
        return False
    named = clause.subject if clause.is_passive else clause.rest
    is_all = len(named) <= len(reading.fact.test.split()) + 1 and (not clause.is_passive or not clause.rest)
    return is_all and clause.main_verb.classes.verb in ("perform", "obtain", "do", "take", "conduct", "undergo")


def without_announcements(told: list[list[Reading]]) -> list[list[Reading]]:
    """Drops "A CT was performed" where the next fact gives the CT's result."""
    kept: list[list[Reading]] = [[] for _ in told]
    following: list[Reading] = []
    for readings, own in zip(reversed(told), reversed(kept), strict=True):
        for one in reversed(readings):
            if following and _announces(one, following[0]):
                following[0] = following[0].reworded(0, 0, "", *(Quote("", span) for span in one.fact.spans))
            else:
                own.insert(0, one)
                following = own
    return kept


def _announces(one: Reading, following: Reading) -> bool:
    if one.fact.time and one.fact.time != following.fact.time:
        return False
    is_reported = one.fact.test is not None and one.fact.test.lower() in following.fact.text.lower()
    # "The urologist performs a cystoscopy" also says who does.
    if is_reported and one.clause and not (one.clause.is_passive or says(one.clause.subject, *_PATIENT_OR_AUTHORS)):
        return False
    return (is_reported and only_announces_test(one)) or _repeats_name(one.fact.text, following.fact.text)


def _repeats_name(text: str, following: str) -> bool:
    """A test that no list has is known by the pair: "A patch test was done. The patch test showed ..."."""
    done = _WAS_DONE.fullmatch(text) if text.endswith(("ed.", "done.")) else None
    if done is None:
        return False
    result = rf"(?i)(?:^|, )(?:an? |the )?{re.escape(done['name'])} (?:showed|revealed|demonstrated|yielded|grew) "
    return bool(re.search(result, following))
