"""Chooses what the doctor is told before asking anything."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from convert.case import Case, Fact, Visibility
from convert.diagnoses.naming import names_diagnosis
from convert.openings.minimal import bare_opening, openings
from convert.openings.stated import content_words, is_only_arrival, says_no_more
from convert.settings import OpeningStyle
from convert.text.demographics import is_about_patient

NO_PATIENT_OPENING = "Ask for the information that you need."


@dataclass(frozen=True)
class ChooseOpening:
    """Keeps an opening that a reader has set, and marks the facts that the opening states."""

    style: OpeningStyle = "minimal"

    def __call__(self, case: Case) -> Case:
        opening = case.initial_presentation
        # A reader that writes the opening has marked its facts too.
        if opening and self.style == "minimal" and not _leaks(opening, case):
            return case
        opening = next((text for text in self._candidates(case) if not _leaks(text, case)), "")
        if not opening:
            opening = bare_opening(case.patient) if is_about_patient(case) else NO_PATIENT_OPENING
            case = case if self.style == "demographics" else case.flagged("no_complaint")
        stated = content_words(opening)
        facts = [_marked(fact, stated) for fact in case.facts]
        # A lone "presents with a limp" is no case, but a story mustn't be lost because the opening quotes all of it.
        is_only_visit = len(case.sentences) == 1 and " presents " in opening
        if self.style == "minimal" and is_about_patient(case) and not is_only_visit:
            facts = _with_one_to_ask(facts)
        return replace(case, initial_presentation=opening, facts=tuple(facts))

    def _candidates(self, case: Case) -> Iterator[str]:
        if self.style == "demographics" or not case.sentences:
            return
        if self.style == "first-sentence" or not is_about_patient(case):
            yield " ".join(case.sentences[0].span.of(case.vignette).split())
        if is_about_patient(case):
            yield from openings(case)


def _leaks(opening: str, case: Case) -> bool:
    if names_diagnosis(opening, case.answer) or names_diagnosis(opening, case.diagnosis):
        return True
    withheld = [fact for fact in case.facts if fact.visibility == "withheld"]
    return any(says_no_more(fact.text, content_words(opening)) for fact in withheld)


def _marked(fact: Fact, stated: set[str]) -> Fact:
    if fact.visibility == "withheld":
        return fact
    # Any opening tells that the patient has come, so where to and with whom is not worth a question.
    is_told = says_no_more(fact.text, stated) or (
        fact.section == "chief_complaint" and is_only_arrival(fact.text, stated)
    )
    visibility: Visibility = "opening" if is_told else "on_request"
    return fact if fact.visibility == visibility else replace(fact, visibility=visibility)


def _with_one_to_ask(facts: list[Fact]) -> list[Fact]:
    if any(fact.visibility == "on_request" for fact in facts):
        return facts
    told = [fact for fact in facts if fact.visibility == "opening" and fact.section != "demographics"]
    last = next((fact for fact in reversed(told) if not is_only_arrival(fact.text)), None)
    return [replace(fact, visibility="on_request") if fact is last else fact for fact in facts]
