"""Tracks which test or specimen is being reported, and names it in the facts that go on with its report."""

import re

from convert.case import Sentence
from convert.context.announcements import only_announces_test
from convert.context.findings import has_moved_on, is_only_shown_by, is_seen, standing_of, tells_of_other_things
from convert.context.named_tests import Test, is_part_of_scan, mentioned_test, named_test, views_named
from convert.context.reading import Quote, Reading, mid_sentence
from convert.grammar.tokens import says
from convert.labelling.sections import cued_sections
from convert.text.lexicon import cue_pattern, cues
from convert.text.words import plain_words

_KINDS = ("mri", "ct", "ultrasound", "slide")
# In characters.
_FURTHEST_RESUMED = 1200
_BRACKETS = re.compile(r"\([^)]*\)")
_FLUID_HEADING = re.compile(r"(?im)^(?:\w+ fluid|CSF)(?: analysis| studies)?:? *$")


class Results:
    """Feed it each fact of a case in turn."""

    def __init__(self) -> None:
        # The test that is being reported.
        self.current: Test | None = None
        self._end = 0
        # The last fact said only that the test was done.
        self._is_announced = False
        # The sentence that gave the announced test's result.
        self._answering: Sentence | None = None
        self._last_of_kind: dict[str, Test] = {}

    def attribute(self, reading: Reading) -> Reading:
        attributed = self._attribute(reading)
        if self.current and self.current.name.span.overlaps(reading.sentence.span):
            self._last_of_kind |= {kind: self.current for kind in _KINDS if self.current.is_a(kind)}
            return attributed
        return attributed if attributed.fact.test else self._resumed(reading) or attributed

    def _resumed(self, reading: Reading) -> Reading | None:
        """What only one kind of test can show takes up the last such report again, whatever came between."""
        start = reading.sentence.span.start
        for kind, test in self._last_of_kind.items():
            if start - test.name.span.end < _FURTHEST_RESUMED and is_only_shown_by(kind, test, reading):
                self.current = test
                return _under(test, reading)
        return None

    def _attribute(self, reading: Reading) -> Reading:
        is_new_paragraph = "\n" in reading.vignette[self._end : reading.sentence.span.start]
        self._end = reading.sentence.span.end
        is_answering = self._is_announced or self._answering == reading.sentence
        own, announced = named_test(reading), self.current if is_answering else None
        self._is_announced = False
        if reading.sentence.is_row and self.current and _has_own_rows_later(self.current, reading):
            return reading.noting(test=own.name if own else _specimen_heading(reading))
        if announced and _gives_result(announced, own, reading):
            self._answering = reading.sentence
            return _under(announced, reading)
        if own and is_part_of_scan(own.name.text):
            return reading.noting(test=own.name)
        if own:
            self.current = _going_on(own, reading)
            named = reading.noting(test=own.name)
            self._is_announced = only_announces_test(named)
            return named
        # A scan's report may run over several paragraphs.
        runs_on = not is_new_paragraph or (self.current and self.current.is_a("scans") and is_seen(reading))
        test = self.current if reading.sentence.is_row or announced or runs_on else None
        if mentioned := mentioned_test(reading):
            is_same = test and plain_words(mentioned.name.text)[-1] in plain_words(test.name.text)
            self.current = test if is_same else _going_on(mentioned, reading)
            return reading.noting(test=_specimen_heading(reading))
        standing = standing_of(test, reading) if test else "ends"
        if test and standing == "found":
            return _under(test, reading)
        is_part_of_test = test and reading.sentence.span.overlaps(test.name.span)
        self.current = test if is_part_of_test or standing == "aside" else None
        return reading.noting(test=_specimen_heading(reading))


def _going_on(test: Test, reading: Reading) -> Test | None:
    """None after a normal test, or a look into the eye or the ear: what follows those is something else."""
    is_over = cue_pattern("context/tests", "nothing found").search(reading.fact.text)
    if _reports_another(test, reading):
        return None
    return test if not is_over and cued_sections(test.name.text) != {"physical_exam"} else None


def _reports_another(test: Test, reading: Reading) -> bool:
    """In "An x-ray was followed by a CT, which showed a cyst", the report is not the x-ray's."""
    before, which, _ = reading.fact.text.partition(" which ")
    if not which or reading.clause is None or reading.clause.main_verb.cued("finding"):
        return False
    # A "radiological evaluation" takes in whichever scan it was done with.
    return not test.is_a("any test") and bool(views_named(_BRACKETS.sub("", before)) - views_named(test.name.text))


def _under(test: Test, reading: Reading) -> Reading:
    name = mid_sentence(test.name.text, reading.vignette)
    return reading.led_by(name if test.is_adverb else f"on {name}", test.name).noting(test=test.name)


def _has_own_rows_later(test: Test, reading: Reading) -> bool:
    """Where a table has a heading such as "Pleural fluid:" further down, the rows above it are not the fluid's."""
    below = reading.vignette[reading.sentence.span.end :]
    return test.kind == "specimens" and bool(_FLUID_HEADING.search(below))


def _gives_result(announced: Test, own: Test | None, reading: Reading) -> bool:
    """As "The fluid is bloody" does after "Arthrocentesis is done", though it names a specimen of its own."""
    if has_moved_on(announced, reading) or tells_of_other_things(announced, reading):
        return False
    if announced.name.text.lower() in reading.fact.text.lower():
        return False
    if own:
        return own.kind == announced.kind == "specimens" and says(reading.tokens, "fluid", "csf")
    # In "A swab and an x-ray are done and show nothing", the swab has a result of its own.
    subject = reading.quote(reading.clause.subject) if reading.clause else None
    is_named_before = subject is not None and subject.span.start < announced.name.span.end
    return reading.sentence.span.overlaps(announced.name.span) and not is_named_before


def _specimen_heading(reading: Reading) -> Quote | None:
    for heading in reversed(reading.sentence.headings):
        name = heading.of(reading.vignette).rstrip(": ")
        if name.lower() in cues("text/tables", "specimens") and name.lower() in reading.fact.text.lower():
            return Quote(name, heading)
    return None
