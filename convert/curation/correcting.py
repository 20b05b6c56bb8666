"""Applies corrections to stored cases, so that a review needs neither the sources' files nor a new conversion."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from convert.case import Case, Rejected, ReportContext
from convert.corrections.applying import ApplyReview, CorrectCase, ReplaceFacts
from convert.corrections.combining import Corrections
from convert.curation.parents import ParentFolder, RowsByTarget, as_case_row
from convert.dataset.gradient import levels_of
from convert.dataset.lineage import conversions_of
from convert.dataset.rows import ROW_TYPES, json_lines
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
        case = CorrectCase(self.corrections)(stored)
        if isinstance(case, Rejected):
            return case
        has_new_answer = case.answer != stored.answer
        case = ReplaceFacts(self.corrections)(case)
        if has_new_answer or case.facts != stored.facts:
            case = _withheld_again(case, stored)
        case = ApplyReview(self.corrections)(case)
        if has_new_answer:
            case = self._tagged_again(case, stored)
        if case.facts_digest != stored.facts_digest:
            departs = case.review and case.review.departures
            case = measure_quality(case if departs else case.unflagged("unverified_fact"))
        if has_new_answer or (case.facts, case.initial_presentation) != (stored.facts, stored.initial_presentation):
            flagged = flag_case(case.unflagged("answer_in_facts", "ambiguous_values", "question_needs_context"))
            return require_askable_facts(flagged)
        return case

    def _tagged_again(self, case: Case, stored: Case) -> Case:
        """What followed from the old answer follows from the new one. What the source or a model gave stays."""
        by_rule = categorise(replace(stored, body_systems=(), disorder_types=()))
        case = replace(
            case,
            differential=() if case.options else alternatives(case.differential, case.diagnosis),
            treatment=None if stored.treatment == stored.answer else case.treatment,
            body_systems=() if stored.body_systems == by_rule.body_systems else case.body_systems,
            disorder_types=() if stored.disorder_types == by_rule.disorder_types else case.disorder_types,
        )
        return categorise(self._tagger(fill_structure(case)))

    @cached_property
    def _tagger(self) -> TagRareDiseases:
        return TagRareDiseases(None)

    def _gradient_settings(self, stored: Case, rows: RowsByTarget) -> CaseSettings:
        """Those of the conversion that the case came from, which is the one that gives its levels."""
        contexts = [row["context"] for row in rows.get("gradient", ())]
        candidates = list(self._settings_of(stored.source))
        fitting = (one for one in candidates if [level.context for level in levels_of(stored, one)] == contexts)
        return next(fitting, candidates[0])

    def _settings_of(self, source: str) -> Iterator[CaseSettings]:
        for one in sorted(conversions_of(self._folder.manifest), key=lambda one: one.source.name != source):
            yield CaseSettings(levels=one.settings.levels, order=one.settings.order, seed=one.settings.seed)


def _withheld_again(case: Case, stored: Case) -> Case:
    """No row says that it is a case report's, or holds the rest of the article. Nothing withheld becomes askable."""
    has_ending = len(stored.known_facts) < len(stored.facts) and not stored.options
    case = find_diagnosis(case)
    if has_ending or stored.answer_origin in ("rule", "llm") or "diagnosis_unknown" in stored.flags:
        case = withhold_facts(replace(case.unflagged("leak_unchecked"), report=ReportContext()))
    return ChooseOpening()(case)
