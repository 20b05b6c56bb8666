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
        usable = (text for text in self._candidates(case) if not _leaks(text, case) and not self._says_all(text, case))
        opening = next(usable, "")
        if not opening:
            opening = bare_opening(case.patient) if is_about_patient(case) else NO_PATIENT_OPENING
            case = case if self.style == "demographics" else case.flagged("no_complaint")
        stated = content_words(opening)
        return replace(case, initial_presentation=opening, facts=tuple(_marked(fact, stated) for fact in case.facts))

    def _says_all(self, opening: str, case: Case) -> bool:
        """Whether a shorter opening would leave something to ask. A lone "presents with a limp" is no case at all."""
        is_only_visit = len(case.sentences) == 1 and " presents " in opening
        if self.style != "minimal" or is_only_visit or not is_about_patient(case):
            return False
        stated = content_words(opening)
        return not any(_marked(fact, stated).visibility == "on_request" for fact in reversed(case.facts))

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
