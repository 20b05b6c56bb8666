"""Finds the verdict that ends a note: its "Assessment:" or "Diagnosis:", and the plan that follows from it."""

import re

from convert.case import Case, Section
from convert.layout.headings import is_kind, part_of
from convert.layout.lines import has_subject
from convert.text.shorthand import spelled_out

_LONGEST_NAME = 10
_NO_NAME = re.compile(
    r"(?i)\?|\b(?:vs|versus|or|possible|rule out|unknown|pending|unclear|no)\b|-old\b|, (?:start|admit|give|will)"
)


def closing_sections(case: Case) -> dict[int, Section]:
    """The sentences that would answer the case's question, by their place, each with its section."""
    parts = [part_of(case.vignette, sentence) for sentence in case.sentences]
    # In an exam question, the story may go on after a radiologist's "Impression:".
    closing: dict[int, Section] = {}
    for number in reversed(range(1, len(parts))):
        part = parts[number]
        if is_kind(part, "verdict") or is_kind(part, "sequel"):
            section: Section = (
                "diagnosis" if is_kind(part, "verdict") else "outcome" if part == "outcome" else "treatment"
            )
            closing |= {at: closing.get(at, section) for at in range(number, len(parts))}
        elif part or case.question_spans or case.sentences[number].is_row:
            break
    has_verdict = "diagnosis" in closing.values()
    if case.question_type == "diagnosis":
        # Without a verdict, "Treatment:" may tell what was tried.
        return closing if has_verdict or "plan" in parts else {}
    # A question about treatment takes the diagnosis as given.
    is_about_care = case.question_type in ("treatment", "next_step")
    return {at: section for at, section in closing.items() if is_about_care and parts[at] == "plan"}


def stated_diagnosis(case: Case) -> str | None:
    """The closing verdict, if it is one name. A list, a doubt or a discussion is no answer."""
    places = closing_sections(case) if case.question_type == "diagnosis" else {}
    for part in ("diagnosis", "assessment"):
        stated = [one for at in sorted(places) if part_of(case.vignette, one := case.sentences[at]) == part]
        name = spelled_out(stated[0].span.of(case.vignette)).rstrip(". ") if stated else ""
        is_unsure = _NO_NAME.search(name)
        is_name = len(name.split()) <= _LONGEST_NAME and not has_subject(name) and not is_unsure
        if name and is_name and (len(stated) == 1 or part == "diagnosis"):
            return name
    return None
