"""Chooses what the doctor is told before asking anything."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from convert.case import Case, Fact
from convert.grammar.tagging import tagged
from convert.openings.marking import gives_away, opened_with
from convert.openings.minimal import bare_opening, openings
from convert.openings.stated import is_only_arrival
from convert.openings.trouble import states_complaint
from convert.reports.acts import sentences_in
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
        if opening and self.style == "minimal" and not gives_away(opening, case):
            return case
        opening = next((text for text in self._candidates(case) if not gives_away(text, case)), "")
        if not opening:
            opening = bare_opening(case.patient) if is_about_patient(case) else NO_PATIENT_OPENING
            case = case if self.style == "demographics" else case.flagged("no_complaint")
        elif case.report and self.style == "minimal" and _lacks_complaint(opening):
            case = case.flagged("no_complaint")
        facts = list(opened_with(case, opening).facts)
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


def _lacks_complaint(opening: str) -> bool:
    return not any(states_complaint(tagged(sentence)) for sentence in sentences_in(opening))


def _with_one_to_ask(facts: list[Fact]) -> list[Fact]:
    if any(fact.visibility == "on_request" for fact in facts):
        return facts
    told = [fact for fact in facts if fact.visibility == "opening" and fact.section != "demographics"]
    last = next((fact for fact in reversed(told) if not is_only_arrival(fact.text)), None)
    return [replace(fact, visibility="on_request") if fact is last else fact for fact in facts]
