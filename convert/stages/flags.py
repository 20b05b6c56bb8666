"""Flags what a user may want to leave out, and rejects what cannot be played."""

from collections.abc import Sequence
from dataclasses import dataclass

from convert.case import Case, Flag, Rejected
from convert.context.clarity import rival_values
from convert.diagnoses.naming import leaking_fact
from convert.openings.stated import is_only_arrival
from convert.questions.figures import cites_missing_figure
from convert.questions.finding import leans_on
from convert.text.demographics import is_about_patient


def flag_case(case: Case) -> Case:
    checks: dict[Flag, bool] = {
        "missing_figure": cites_missing_figure(case.vignette)
        or (bool(case.options) and all(cites_missing_figure(option.text) for option in case.options)),
        "no_patient": not is_about_patient(case),
        "answer_in_facts": leaking_fact(case) is not None,
        "ambiguous_values": any(rival_values(case.known_facts)),
        "question_needs_context": len(case.facts) > 1 and leans_on(case.question, case.initial_presentation),
    }
    return case.flagged(*(flag for flag, holds in checks.items() if holds))


def require_askable_facts(case: Case) -> Case | Rejected:
    if any(fact.visibility == "on_request" and not is_only_arrival(fact.text) for fact in case.facts):
        return case
    if "no_patient" in case.flags:
        return case.rejected("verify", "no_patient", "there is no patient, and no record to ask about.")
    return case.rejected("verify", "nothing_to_ask", "the opening and the question already say everything.")


@dataclass(frozen=True)
class DropFlagged:
    flags: Sequence[str]

    def __call__(self, case: Case) -> Case | Rejected:
        flag = next((flag for flag in self.flags if flag in case.flags), None)
        return case if flag is None else case.rejected("drop", flag, f"flagged {flag}, which --drop leaves out.")
