"""Has a model structure a case report. Each field stands or falls alone, and none replaces what the source gives."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any

from convert.case import Alternative, Analysis, Case, CitedStep
from convert.diagnoses.categories import category_names
from convert.llm.client import ChatClient
from convert.llm.exchange import Reply
from convert.llm.structuring import Structure, ask_for_structure
from convert.reports.differential import alternatives
from convert.reports.model_diagnosis import adds_to, quoted_diagnosis
from convert.reports.reasoning import numbered
from convert.revision.analysis import NumberedReport, alternative_claims, diagnosis_claim
from convert.revision.reviewing import Reviewer

_CATEGORIES = ("body_systems", "disorder_types")
_MOST_CATEGORIES = 2
# An argument that has lost more of its steps than this no longer holds together.
_LEAST_SHARE_OF_STEPS = 2 / 3


@dataclass(frozen=True)
class StructureWithModel:
    client: ChatClient
    model: str
    reviewer: str

    def __call__(self, case: Case) -> Case:
        is_given = case.answer_origin in ("source", "correction")
        if case.report is None or (is_given and case.reasoning):
            return case
        report = NumberedReport(case, case.report)
        known = {"known_diagnosis": case.diagnosis} if is_given else {}
        categories = {kind: category_names(kind) for kind in _CATEGORIES}
        structure = ask_for_structure(self.client, self.model, {**report.shown(), "categories": categories, **known})
        if isinstance(structure, Reply):
            return case
        name = None if is_given else quoted_diagnosis(structure.diagnosis or "", structure.core, case, case.report)
        proposed = Analysis(
            self.model.rpartition("/")[2],
            tuple(report.differential(structure.differential, name or case.diagnosis)),
            tuple(report.steps(structure.reasoning)) if name or is_given else (),
            tuple(report.steps(structure.treatment_plan)),
            tuple(report.steps(structure.treatment_rationale)),
        )
        claims = [*([diagnosis_claim(name)] if name else []), *_claims(proposed)]
        if not claims:
            return case
        rival = next((one.name for one in proposed.differential if one.weighed and one.opposing), None)
        passed = report.borne_out(claims, rival, Reviewer(self.client, self.reviewer))
        if passed is None:
            return case.flagged("llm_unreviewed")
        name = name if name and diagnosis_claim(name) in passed else None
        return _structured(case, structure, name, _passed(proposed, passed), is_solved=is_given or bool(name))


def _claims(analysis: Analysis) -> Iterator[CitedStep]:
    for naming, *evidence in map(alternative_claims, analysis.differential):
        yield from (naming, *(claim for claim in evidence if claim.quotes))
    yield from (*analysis.reasoning, *analysis.treatment_plan, *analysis.treatment_rationale)


def _passed(analysis: Analysis, passed: Set[CitedStep]) -> Analysis:
    def kept(steps: Sequence[CitedStep]) -> tuple[CitedStep, ...]:
        return tuple(step for step in steps if step in passed)

    return Analysis(
        analysis.generated_by,
        tuple(_passed_alternatives(analysis.differential, passed)),
        kept(analysis.reasoning),
        kept(analysis.treatment_plan),
        kept(analysis.treatment_rationale),
    )


def _passed_alternatives(differential: Iterable[Alternative], passed: Set[CitedStep]) -> Iterator[Alternative]:
    for one in differential:
        is_named, is_supported, is_opposed = (claim in passed for claim in alternative_claims(one))
        if is_named:
            yield replace(
                one, supporting=one.supporting if is_supported else (), opposing=one.opposing if is_opposed else ()
            )


def _structured(case: Case, structure: Structure, name: str | None, analysis: Analysis, *, is_solved: bool) -> Case:
    """The reasoning and the categories fall with the diagnosis that they are about."""
    if not is_solved or len(analysis.reasoning) < _LEAST_SHARE_OF_STEPS * len(structure.reasoning):
        analysis = replace(analysis, reasoning=())
    if name and adds_to(name, case.diagnosis):
        case = _noting(replace(case, diagnosis=name, answer=name, answer_origin="llm"), "diagnosis")
    offered: dict[str, Any] = {
        "differential": alternatives((one.name for one in analysis.differential), case.diagnosis),
        "reasoning": numbered(step.text for step in analysis.reasoning),
        **{kind: _categories(kind, getattr(structure, kind)) for kind in _CATEGORIES if is_solved},
        "analysis": None if analysis == Analysis(analysis.generated_by) else analysis,
    }
    taken = {field: value for field, value in offered.items() if value and not getattr(case, field)}
    return _noting(replace(case, **taken), *taken)


def _noting(case: Case, *fields: str) -> Case:
    noted = (*(case.quality.llm_fields or ()), *fields)
    return replace(case, quality=replace(case.quality, llm_fields=noted)) if fields else case


def _categories(kind: str, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in dict.fromkeys(names) if name in category_names(kind))[:_MOST_CATEGORIES]
