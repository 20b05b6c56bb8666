"""Applies corrections to stored cases, so that a review needs neither the sources' files nor a new conversion."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from inspect import isfunction

from convert.case import Case, Rejected, ReportContext, Stage
from convert.corrections.applying import ApplyReview, CorrectCase, ReplaceFacts
from convert.corrections.combining import Corrections
from convert.curation.parents import ParentFolder, RowsByTarget, as_case_row
from convert.dataset.gradient import levels_of
from convert.dataset.lineage import conversions_of
from convert.dataset.rows import ROW_TYPES, json_lines
from convert.pipeline.plan import describing_stages, fact_stages
from convert.reports.differential import alternatives
from convert.settings import CaseSettings
from convert.stages.categories import categorise
from convert.stages.diagnosis import find_diagnosis
from convert.stages.flags import flag_case, require_askable_facts
from convert.stages.opening import ChooseOpening
from convert.stages.rare import TagRareDiseases
from convert.stages.structure import fill_structure
from convert.stages.verify import measure_quality
from convert.stages.withhold import withhold_facts
from convert.verification.cases import stored_sentences


class Corrector:
    """Runs again only the stages that depend on what a correction changed. The rest of the case stays as stored."""

    def __init__(self, folder: ParentFolder, corrections: Corrections) -> None:
        self._folder = folder
        self.corrections = corrections
        self._stages = stages_to_rerun(corrections)

    def __call__(self, rows: RowsByTarget, split: str) -> RowsByTarget | Rejected:
        if as_case_row(next(iter(rows.values()))[0], split)["id"] not in self.corrections.cases:
            return rows
        stored = self._folder.kept(rows, split).stored_case()
        case = self._corrected(replace(stored, sentences=stored_sentences(stored), place=self._folder.place(split)))
        if isinstance(case, Rejected):
            return case
        settings = self._gradient_settings(stored, rows)
        lines = {target: json_lines(ROW_TYPES[target].rows_of(case, settings)) for target in rows}
        return {target: list(map(json.loads, lines[target].splitlines())) for target in rows}

    def _corrected(self, stored: Case) -> Case | Rejected:
        case = stored
        for stage in self._stages:
            if ready := _PREPARATIONS[_kind(stage)](case, stored):
                result = stage(ready)
                if isinstance(result, Rejected):
                    return result
                case = result
        return case

    def _gradient_settings(self, stored: Case, rows: RowsByTarget) -> CaseSettings:
        """Those of the conversion that the case came from, which is the one that gives its levels."""
        contexts = [row["context"] for row in rows.get("gradient", ())]
        candidates = list(self._settings_of(stored.source))
        fitting = (one for one in candidates if [level.context for level in levels_of(stored, one)] == contexts)
        return next(fitting, candidates[0])

    def _settings_of(self, source: str) -> Iterator[CaseSettings]:
        for one in sorted(conversions_of(self._folder.manifest), key=lambda one: one.source.name != source):
            yield CaseSettings(levels=one.settings.levels, order=one.settings.order, seed=one.settings.seed)


def stages_to_rerun(corrections: Corrections) -> list[Stage]:
    """In the order of a conversion."""
    settings = CaseSettings()
    planned = fact_stages(settings, None, corrections) + describing_stages(settings, ["structured"], _LazyTagger())
    return [stage for stage in planned if _kind(stage) in _PREPARATIONS]


def _kind(stage: Stage) -> object:
    return stage if isfunction(stage) else type(stage)


class _LazyTagger:
    """The diseases' names are slow to load, and only a new answer needs them."""

    def __call__(self, case: Case) -> Case:
        return self._tagger(case)

    @cached_property
    def _tagger(self) -> TagRareDiseases:
        return TagRareDiseases(None)


def _always(case: Case, _stored: Case) -> Case:
    return case


def _if_new_answer(case: Case, stored: Case) -> Case | None:
    return case if case.answer != stored.answer else None


def _if_new_answer_or_facts(case: Case, stored: Case) -> Case | None:
    return case if (case.answer, case.facts) != (stored.answer, stored.facts) else None


def _if_changed(case: Case, stored: Case) -> Case | None:
    return case if case.initial_presentation != stored.initial_presentation else _if_new_answer_or_facts(case, stored)


def _to_withhold(case: Case, stored: Case) -> Case | None:
    """No row says that it is a case report's, or holds the rest of the article. Nothing withheld becomes askable."""
    has_ending = len(stored.known_facts) < len(stored.facts) and not stored.options
    is_report = has_ending or stored.answer_origin in ("rule", "llm") or "diagnosis_unknown" in stored.flags
    if not is_report or not _if_new_answer_or_facts(case, stored):
        return None
    return replace(case.unflagged("leak_unchecked"), report=ReportContext())


def _to_structure(case: Case, stored: Case) -> Case | None:
    """What followed from the old answer follows from the new one."""
    if case.answer == stored.answer:
        return None
    return replace(
        case,
        differential=() if case.options else alternatives(case.differential, case.diagnosis),
        treatment=None if stored.treatment == stored.answer else case.treatment,
    )


def _to_measure(case: Case, stored: Case) -> Case | None:
    if case.facts_digest == stored.facts_digest:
        return None
    return case if case.review and case.review.departures else case.unflagged("unverified_fact")


def _to_flag(case: Case, stored: Case) -> Case | None:
    if not _if_changed(case, stored):
        return None
    return case.unflagged("answer_in_facts", "ambiguous_values", "question_needs_context")


def _to_categorise(case: Case, stored: Case) -> Case | None:
    """What the source or a model gave stays."""
    if case.answer == stored.answer:
        return None
    by_rule = categorise(replace(stored, body_systems=(), disorder_types=()))
    return replace(
        case,
        body_systems=() if stored.body_systems == by_rule.body_systems else case.body_systems,
        disorder_types=() if stored.disorder_types == by_rule.disorder_types else case.disorder_types,
    )


# By a stage's function or class. Each takes the case so far and the stored one, and gives the case without what the
# stage is to work out again, or None if the stored result stands. The order is pipeline/plan.py's.
_PREPARATIONS: dict[object, Callable[[Case, Case], Case | None]] = {
    **dict.fromkeys((ApplyReview, CorrectCase, ReplaceFacts), _always),
    **dict.fromkeys((ChooseOpening, find_diagnosis), _if_new_answer_or_facts),
    _LazyTagger: _if_new_answer,
    categorise: _to_categorise,
    fill_structure: _to_structure,
    flag_case: _to_flag,
    measure_quality: _to_measure,
    require_askable_facts: _if_changed,
    withhold_facts: _to_withhold,
}
