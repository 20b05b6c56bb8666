"""Reads an article beyond its narrative: its abbreviations, and which sentences are about its own patient."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from convert.case import Case, ReportContext
from convert.diagnoses.mentions import Mentions, mentions_of
from convert.layout.sentences import sentences_of
from convert.text.acronyms import definitions
from convert.text.lexicon import cue_pattern

# Each stage takes several reports before the next stage asks about the same ones.
_REPORTS_KEPT = 16
# No abbreviation ends in so many small letters.
_SURE_END = re.compile(r"\n| (?<=[a-z]{7}\. )(?=[A-Z][a-z])")


def whole_article(title: str, narrative: str, report: ReportContext) -> str:
    return "\n".join([title, report.abstract, narrative, report.discussion])


@lru_cache(maxsize=_REPORTS_KEPT)
def defined_in(title: str, narrative: str, report: ReportContext) -> Mapping[str, str]:
    """The article's abbreviations, spelt out."""
    return definitions(whole_article(title, narrative, report))


def diagnosis_in(case: Case, report: ReportContext) -> Mentions:
    """The ways in which the article may name the case's diagnosis."""
    return _mentions(case.diagnosis or "", case.title, case.vignette, report)


@lru_cache(maxsize=_REPORTS_KEPT)
def _mentions(diagnosis: str, title: str, narrative: str, report: ReportContext) -> Mentions:
    return mentions_of(diagnosis, defined_in(title, narrative, report))


@lru_cache(maxsize=_REPORTS_KEPT)
def about_patient(discussion: str) -> tuple[str, ...]:
    return tuple(sentence for sentence in sentences_with("this patient", discussion) if not is_teaching(sentence))


def sentences_with(group: str, prose: str) -> Iterator[str]:
    """Those with a cue of the group. Cutting with care is slow, so only the stretches that have a cue are cut."""
    cue = cue_pattern("reports/weighing", group)
    for stretch, lowered in _stretches(prose):
        if cue.search(lowered):
            yield from (sentence for sentence in sentences_of(stretch) if cue.search(sentence.lower()))


@lru_cache(maxsize=_REPORTS_KEPT)
def _stretches(prose: str) -> tuple[tuple[str, str], ...]:
    """Each as written and in lower case."""
    return tuple((text, text.lower()) for text in _SURE_END.split(prose))


def is_teaching(sentence: str) -> bool:
    return bool(cue_pattern("reports/weighing", "teaching").search(sentence.lower()))
