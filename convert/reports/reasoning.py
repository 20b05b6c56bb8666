"""Picks the sentences in which a report reasons towards its diagnosis."""

from collections.abc import Iterable

from convert.case import Case
from convert.reports.differential import weighed_in


def reasoning_of(case: Case) -> str | None:
    if case.report is None or case.diagnosis is None:
        return None
    groups = zip(case.sentences, case.facts_by_sentence(), strict=True)
    texts = ((sentence.span.of(case.vignette), {fact.section for fact in facts}) for sentence, facts in groups)
    return numbered(text for text, sections in texts if "diagnosis" in sections or weighed_in(text))


def numbered(steps: Iterable[str]) -> str | None:
    """The form in which `reasoning` holds an article's sentences: one a line, after "1. ", "2. " and so on."""
    return "\n".join(f"{number}. {' '.join(step.split())}" for number, step in enumerate(steps, 1)) or None
