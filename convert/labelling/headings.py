"""The section of a statement under a heading or in a table."""

import re
from functools import cache
from typing import cast

from convert.case import TEST_SECTIONS, WORK_UP_SECTIONS, Section
from convert.labelling.findings import first_test, is_blood_gas, is_vital_sign, reporting_test
from convert.labelling.history import BACKGROUND, stated_history
from convert.labelling.places import Place
from convert.labelling.relatives import others_section
from convert.labelling.statements import CuedText
from convert.text.lexicon import cue_groups

_READING = re.compile(r"(?:\S+ ){1,2}\d")


def headed_section(statement: CuedText, place: Place, previous: Section | None) -> Section | None:
    """A heading decides. Under a broad one, such as "Examination", a statement may name a narrower part."""
    labels = [heading.lower().strip("#*: ") for heading in reversed(place.headings)]
    own = [place.label.lower().partition(" (")[0], "" if ". " in statement.text else statement.text.partition(":")[0]]
    headed = next(filter(None, map(_heading_sections().get, own + labels)), None)
    if headed is None or (headed in BACKGROUND and _has_left_history(statement, place, previous)):
        return None
    test = reporting_test(statement, place.test)
    if headed == "physical_exam":
        is_value = statement.has("number") and not statement.has("physical_exam") and not statement.names_site
        return "vital_signs" if is_vital_sign(statement) else test or (is_value and first_test(statement)) or headed
    if headed == "past_history":
        return others_section(statement, place) or stated_history(statement) or headed
    if headed == "vital_signs":
        if statement.has("vital_signs"):
            return headed
        # A note goes on from its readings to its findings without a heading.
        is_reading = place.opens_block or place.goes_on or place.is_row or _READING.match(statement.text)
        return "physical_exam" if statement.has("physical_exam") else headed if is_reading else None
    if headed == "other_tests":
        before = previous if previous in TEST_SECTIONS else None
        return test or first_test(statement) or before or headed
    return (test or headed) if headed in ("present_illness", *TEST_SECTIONS) else headed


def _has_left_history(statement: CuedText, place: Place, previous: Section | None) -> bool:
    """A note may go on to its findings without a heading of their own."""
    if place.opens_block or place.subject == "other" or stated_history(statement):
        return False
    if previous in WORK_UP_SECTIONS:
        return True
    is_named = statement.is_about("physical_exam") or (statement.is_about(*TEST_SECTIONS) and statement.has("showing"))
    is_found = is_vital_sign(statement) or (statement.has("verb") and (is_named or statement.has("hands on")))
    return is_found and not statement.has("past tense", "long ago", "until now")


def row_section(statement: CuedText, place: Place, previous: Section | None) -> Section:
    # The row's own words come before those of the table's title.
    own = CuedText.read(statement.text.rpartition(": ")[2])
    if is_blood_gas(statement, place.test):
        return "laboratory"
    if is_vital_sign(own) or (is_vital_sign(statement) and not own.has(*TEST_SECTIONS)):
        return "vital_signs"
    titled = reporting_test(statement, place.test) or first_test(statement)
    if section := (titled if titled == "other_tests" and place.test else first_test(own)) or titled:
        return section
    if statement.has("physical_exam"):
        return "physical_exam"
    # With no title above it, "Eyes: red" and "Cough: 9 days" are lines of a note.
    label = CuedText.read(place.label)
    if not place.headings and label.has("symptom", "of the illness"):
        return "present_illness"
    if not place.headings and label.names_site:
        return "physical_exam"
    return previous if previous in TEST_SECTIONS else stated_history(statement) or "laboratory"


@cache
def _heading_sections() -> dict[str, Section]:
    groups = cue_groups("labelling/headings").items()
    return {heading: cast(Section, section) for section, headings in groups for heading in headings}
