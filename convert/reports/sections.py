"""Puts a report's askable facts in their sections, by the phase and by the test that is being reported."""

from convert.case import BACKGROUND_SECTIONS, ENDING_SECTIONS, TEST_SECTIONS, Fact, Section
from convert.reports.acts import Statement
from convert.reports.phases import Story

_BEDSIDE: tuple[Section, ...] = ("vital_signs", "physical_exam")
_FOUND = (*_BEDSIDE, *TEST_SECTIONS)


class Sections:
    """Feed it each askable fact in turn. The fact's own label stands unless the story says otherwise."""

    def __init__(self, story: Story) -> None:
        self._story = story
        # Where the last finding came from.
        self._source: Section | None = None

    def section(self, fact: Fact, statement: Statement) -> Section:
        section = self._section(fact.section, statement)
        self._source = section if section in _FOUND else None
        return section

    def _section(self, label: Section, statement: Statement) -> Section:
        own = statement.cues
        if self._story.phase == "history":
            return self._in_history(label, statement)
        if self._story.is_history(statement) and label in (*BACKGROUND_SECTIONS, "social_history"):
            return label
        is_found = statement.gives_finding or statement.announces_test
        if (
            is_found
            and "tissue" in own
            and (statement.source != "imaging" or "doing" in own)
            and not _is_of_fluid(statement)
        ):
            return "other_tests"
        if is_found and (source := self._source_of(label, statement)):
            return source
        if statement.gives_care or own & {"complaint", "decision", "weighing", "diagnosing", "attempt"}:
            return "present_illness"
        if self._story.is_in_theatre or "operative" in own:
            return "other_tests"
        if self._source in TEST_SECTIONS and not statement.is_about_person and "examination" not in own:
            return statement.source or self._source
        if label in TEST_SECTIONS and not statement.source:
            return "present_illness" if statement.is_about_person else label
        return self._source or "present_illness" if label in (*ENDING_SECTIONS, "other") else label

    def _source_of(self, label: Section, statement: Statement) -> Section | None:
        if label in _BEDSIDE and "examination" in statement.cues and self._source not in TEST_SECTIONS:
            return label
        if statement.source == "laboratory" and self._source == "other_tests" and "test" not in statement.cues:
            return "laboratory" if "specimen" in statement.cues or label == "laboratory" else self._source
        if label in TEST_SECTIONS and statement.source:
            return label if label == self._source and "test" not in statement.cues else statement.source
        return "laboratory" if "specimen" in statement.cues and not statement.source else statement.source

    def _in_history(self, label: Section, statement: Statement) -> Section:
        if label in ENDING_SECTIONS:
            return "past_history" if "past" in statement.cues else "present_illness"
        is_told = label == "physical_exam" and "earlier" in statement.cues and "examination" not in statement.cues
        return "present_illness" if is_told else label


def _is_of_fluid(statement: Statement) -> bool:
    """Urine, a smear or a culture is stained and looked at in the laboratory."""
    words = statement.text.lower()
    return statement.source == "laboratory" and any(one in words for one in ("urin", "smear", "cultur", "stool", "csf"))
