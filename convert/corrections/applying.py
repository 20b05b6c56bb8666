"""Applies a reviewer's corrections, holding new facts and openings against the vignette."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from convert.case import Case, Fact, Rejected
from convert.corrections.file import Correction, Corrections
from convert.diagnoses.naming import names_diagnosis
from convert.errors import CheckFailedError, ConvertError
from convert.labelling.facts import label_facts
from convert.verification.cases import case_faults
from convert.verification.record import RecordCheck

_PROBLEMS_SHOWN = 8


@dataclass(frozen=True)
class CorrectCase:
    """Drops a case, or sets its answer."""

    corrections: Corrections

    def __call__(self, case: Case) -> Case | Rejected:
        correction = self.corrections.cases.get(case.id)
        if correction is None:
            return case
        if correction.drop:
            return case.rejected(
                "corrections", "dropped", f"dropped by a correction: {correction.reason or 'no reason given.'}"
            )
        case = replace(case, accepted_answers=correction.accepted_answers)
        place = f"{self.corrections.file.name}, case {case.id}"
        keys = ", ".join(option.key for option in case.options)
        if correction.answer_key:
            option = next((one for one in case.options if one.key.upper() == correction.answer_key.upper()), None)
            if option is None:
                remedy = f"Choose from {keys}." if keys else "The case has none: give its `answer` instead."
                raise ConvertError(f'{place}: the key "{correction.answer_key}" is not among the options. {remedy}')
            return replace(case, answer_key=option.key, answer=option.text, answer_origin="correction")
        if correction.answer:
            if keys:
                raise ConvertError(
                    f"{place}: the case has options, so give its `answer_key` ({keys}), not an `answer`."
                )
            return replace(case, answer=correction.answer, answer_origin="correction")
        return case


@dataclass(frozen=True)
class CorrectFacts:
    """Replaces a case's facts or opening. A fault that the correction doesn't waive stops the run."""

    corrections: Corrections

    def __call__(self, case: Case) -> Case:
        correction = self.corrections.cases.get(case.id)
        if correction is None or not (correction.facts or correction.opening):
            return case
        record = RecordCheck(case.vignette)
        if correction.facts:
            case = replace(case, facts=_corrected_facts(case, correction.facts, record))
        if correction.opening:
            case = replace(case, initial_presentation=correction.opening, opening_corrected=True)
        problems = _problems(case, correction, record)
        if standing := [f"{check}: {message}" for check, message in problems if check not in correction.waive]:
            listed = "".join(f"\n  {problem}" for problem in standing[:_PROBLEMS_SHOWN])
            raise CheckFailedError(
                f"{self.corrections.file.name}, case {case.id}: the correction fails verification.{listed}\n"
                "Reword it (`facts` replaces all of a case's facts), or if it is meant, add `waive: {CHECK: why}`."
            )
        departs = any(check not in ("lost_finding", "answer_leak") for check, _ in problems)
        return case.flagged("unverified_fact") if departs else case


def _corrected_facts(case: Case, texts: Sequence[str], record: RecordCheck) -> tuple[Fact, ...]:
    """A text that the case has already keeps its spans, labels and method."""
    known: dict[str, list[Fact]] = {}
    for fact in reversed(case.facts):
        known.setdefault(fact.text, []).append(fact)
    located = tuple(Fact(number, text, record.locate(text), method="correction") for number, text in enumerate(texts))
    labelled = label_facts(replace(case, facts=located)).facts
    return tuple(replace(known[new.text].pop(), id=new.id) if known.get(new.text) else new for new in labelled)


def _problems(case: Case, correction: Correction, record: RecordCheck) -> list[tuple[str, str]]:
    problems: list[tuple[str, str]] = []
    for fault in case_faults(case) if correction.facts else ():
        if fault.statement is None:
            problems.append((fault.kind, f'{fault.message}, from "{fault.source}"'))
        else:
            problems.append((fault.kind, f'"{case.facts[fault.statement].text}" {fault.message}'))
    if correction.opening:
        problems += [
            ("opening_unsupported", f"the opening {fault.message}")
            for fault in record.summary_faults(correction.opening)
        ]
        if names_diagnosis(correction.opening, case.answer):
            problems.append(("answer_leak", f'the opening names the answer, "{case.answer}"'))
    return problems
