"""Holds an opening against the facts of its case."""

import re
from dataclasses import replace

from convert.case import Case, Fact, Visibility
from convert.diagnoses.naming import names_diagnosis
from convert.openings.filler import filler_ids, report_filler_ids
from convert.openings.stated import content_words, is_only_arrival, says_no_more

# Later in the story, these tell that the patient is worse.
_MOVED = re.compile(r"admitted|hospitali[sz]ed|transferred|return")


def opened_with(case: Case, opening: str) -> Case:
    """The case with this opening, and with the facts that it states marked, like those that say nothing."""
    stated = content_words(opening)
    filler = filler_ids(case.facts) | (report_filler_ids(case.facts) if case.report else set())
    facts = tuple(_marked(fact, stated, is_filler=fact.id in filler) for fact in case.facts)
    return replace(case, initial_presentation=opening, facts=facts)


def gives_away(opening: str, case: Case) -> bool:
    """Whether it names the answer, or states a fact that is withheld."""
    if any(names_diagnosis(opening, name) for name in {case.answer, case.diagnosis} if name):
        return True
    stated = content_words(opening)
    return any(says_no_more(fact.text, stated) for fact in case.facts if fact.visibility == "withheld")


def _marked(fact: Fact, stated: set[str], *, is_filler: bool) -> Fact:
    if fact.visibility == "withheld":
        return fact
    if fact.section != "chief_complaint" and fact.text.endswith(" well."):
        # A "well-child visit" doesn't say that the child appears well.
        stated = stated - {"well"}
    # Any opening tells that the patient has come, so where to and with whom is not worth a question.
    is_visit = fact.section == "chief_complaint" or (fact.section == "present_illness" and not _MOVED.search(fact.text))
    is_told = says_no_more(fact.text, stated) or (is_visit and is_only_arrival(fact.text, stated))
    visibility: Visibility = "opening" if is_told or is_filler else "on_request"
    return fact if fact.visibility == visibility else replace(fact, visibility=visibility)
