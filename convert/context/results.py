"""Tracks which test or specimen is being reported, and names it in the facts that go on with its report."""

import re

from convert.case import Sentence
from convert.context.announcements import only_announces_test
from convert.context.named_tests import Test, groups_in, kind_of_test, named_test
from convert.context.reading import Quote, Reading, mid_sentence
from convert.grammar.clauses import Clause, has_time
from convert.grammar.noun_phrases import head
from convert.grammar.rendering import render
from convert.grammar.tokens import cued, says
from convert.labelling.sections import cued_sections
from convert.questions.figures import cites_missing_figure
from convert.text.lexicon import cue_pattern, cues
from convert.text.words import plain_words

_FLUID_HEADING = re.compile(r"(?im)^(?:\w+ fluid|CSF)(?: analysis| studies)?:? *$")


class Results:
    """Feed it each fact of a case in turn."""

    def __init__(self) -> None:
        self._test: Test | None = None
        self._end = 0
        # The last fact said only that the test was done.
        self._is_announced = False
        # The sentence that gave the announced test's result.
        self._answering: Sentence | None = None

    @property
    def current(self) -> Test | None:
        return self._test

    def attribute(self, reading: Reading) -> Reading:
        is_new_paragraph = "\n" in reading.vignette[self._end : reading.sentence.span.start]
        self._end = reading.sentence.span.end
        is_answering = self._is_announced or self._answering == reading.sentence
        own, announced = named_test(reading), self._test if is_answering else None
        self._is_announced = False
        if reading.sentence.is_row and self._test and _has_own_rows_later(self._test, reading):
            return reading.noting(test=own.name if own else _specimen_heading(reading))
        if announced and _gives_result(announced, own, reading):
            self._answering = reading.sentence
            return _under(announced, reading)
        if own and _is_sequence(own):
            self._test = None if is_new_paragraph else self._test
            return reading.noting(test=own.name)
        if own:
            self._test = own if _may_go_on(own, reading) else None
            named = reading.noting(test=own.name)
            self._is_announced = only_announces_test(named)
            return named
        test = self._test
        if test and (reading.sentence.is_row or announced or not is_new_paragraph) and _goes_on(test, reading):
            return _under(test, reading)
        is_part_of_test = test and (reading.sentence.span.overlaps(test.name.span) or _is_sequence_result(reading))
        self._test = test if is_part_of_test else None
        return reading.noting(test=_specimen_heading(reading))


def _may_go_on(test: Test, reading: Reading) -> bool:
    """What follows a normal test, or a look into the eye or the ear, is something else."""
    is_over = cue_pattern("context/tests", "nothing found").search(reading.fact.text)
    is_of_one_side = not {"left", "right"}.isdisjoint(plain_words(test.name.text))
    return not is_over and (is_of_one_side or cued_sections(test.name.text) != {"physical_exam"})


def _is_sequence_result(reading: Reading) -> bool:
    subject = render(reading.clause.subject).lower() if reading.clause else ""
    return "contrast" in subject or bool(cue_pattern("context/tests", "parts of a test").search(subject))


def _under(test: Test, reading: Reading) -> Reading:
    name = mid_sentence(test.name.text, reading.vignette)
    return reading.led_by(name if test.is_adverb else f"on {name}", test.name).noting(test=test.name)


def _has_own_rows_later(test: Test, reading: Reading) -> bool:
    """Where a table has a heading such as "Pleural fluid:" further down, the rows above it are not the fluid's."""
    below = reading.vignette[reading.sentence.span.end :]
    return test.kind == "specimens" and bool(_FLUID_HEADING.search(below))


def _gives_result(announced: Test, own: Test | None, reading: Reading) -> bool:
    """As "The fluid is bloody" does after "Arthrocentesis is done", though it names a specimen of its own."""
    if _has_moved_on(announced, reading) or _tells_of_other_things(announced, reading):
        return False
    if announced.name.text.lower() in reading.fact.text.lower():
        return False
    if own:
        return own.kind == announced.kind == "specimens" and says(reading.tokens, "fluid", "csf")
    return reading.sentence.span.overlaps(announced.name.span) and not reading.sections & {"physical_exam"}


def _is_sequence(test: Test) -> bool:
    """ "Diffusion-weighted imaging" is a part of the MRI, whose report goes on after it."""
    name = test.name.text.lower()
    return bool(cue_pattern("context/tests", "parts of a test").search(name)) and not re.search(r"\b(?:ct|mri)\b", name)


def _goes_on(test: Test, reading: Reading) -> bool:
    """Whether a fact that names no test reads as one more finding of this one."""
    clause, groups = reading.clause, groups_in(reading.fact.text)
    if _has_moved_on(test, reading) or (clause and _has_own_source(test, clause)):
        return False
    names_other_test = not groups.isdisjoint(("views", "specimens", "other specimens"))
    if test.kind == "specimens":
        return "of specimens" in groups and not names_other_test and not _tells_of_other_things(test, reading)
    # A story in the past tense has done with the bedside before it comes to a scan. An exam item may go back to it.
    if test.is_past or " also " in reading.sentence.span.of(reading.vignette):
        return _may_be_seen(test, reading, groups)
    if clause is None or _tells_of_other_things(test, reading) or names_other_test:
        return False
    is_of_inner_part = _names_inner_part(clause) and not _is_felt_or_heard(reading) and not _is_done_by_people(clause)
    return is_of_inner_part or _is_seen_in_view(reading, clause, groups)


def _may_be_seen(test: Test, reading: Reading, groups: set[str]) -> bool:
    """Whether nothing says that it comes from the bedside, from a laboratory or from what was done."""
    clause = reading.clause
    if clause is None:
        return not reading.sentence.is_row and says(reading.tokens[:1], "no")
    if reading.is_background and not _names_inner_part(clause) and not cued(clause.subject, "sites"):
        return False
    if "outcome" in reading.sections or (clause.is_passive and "treatment" in reading.sections):
        return False
    is_measured = "laboratory" in reading.sections and not _is_stained(test)
    is_elsewhere = groups & {"specimens", "other specimens"} or "vital_signs" in reading.sections
    return not (is_measured or is_elsewhere or _is_at_bedside(reading, clause) or _is_done_by_people(clause))


def _has_own_source(test: Test, clause: Clause) -> bool:
    """As "The stool work-up was negative" has, whether or not the test is a listed one."""
    named = clause.lead + clause.subject
    if test.kind == "specimens" and "of specimens" in groups_in(render(clause.subject)):
        return False
    is_any_test = any(token.classes.singular in cues("context/tests", "any test") for token in named)
    if is_any_test or kind_of_test(render(named)):
        return True
    is_shown = clause.main_verb.cued("finding") and not clause.is_passive
    is_thing = says(clause.subject[:1], "the", "findings") or head(clause.subject).cued("sites", "local", "lesions")
    return is_shown and not (is_thing or _names_inner_part(clause) or _is_stained(test))


def _is_stained(test: Test) -> bool:
    """The markers of a tissue are named as a laboratory's are."""
    return bool(cue_pattern("context/tests", "of tissue").search(test.name.text.lower()))


def _is_at_bedside(reading: Reading, clause: Clause) -> bool:
    subject = [token.word for token in clause.subject]
    is_symptom = subject[0] in ("his", "her") or "patient's" in subject or "bedside" in groups_in(" ".join(subject))
    return is_symptom or _is_felt_or_heard(reading) or cued(clause.tokens, "examining")


def _is_felt_or_heard(reading: Reading) -> bool:
    return bool(cue_pattern("context/tests", "felt or heard").search(reading.fact.text.lower()))


def _names_inner_part(clause: Clause) -> bool:
    """Whether it describes what no one sees at the bedside, as "The ostium was absent" does."""
    return not cues("context/tests", "inner parts").isdisjoint(token.classes.singular for token in clause.subject)


def _has_moved_on(test: Test, reading: Reading) -> bool:
    """To another time, side or scan, to the patient, or to what was decided or done."""
    clause = reading.clause
    if reading.is_about_person or reading.is_care or cites_missing_figure(reading.fact.text):
        return True
    if clause is None:
        return False
    if has_time(clause.lead) or says(
        clause.lead[:1], "after", "following", "before", "during", "while", "when", "based on", "given"
    ):
        return True
    subject = {token.classes.singular for token in clause.subject}
    return _is_of_other_scan(test, reading) or not cues("context/tests", "acts").isdisjoint(subject)


def _is_of_other_scan(test: Test, reading: Reading) -> bool:
    """An x-ray of the left hand shows nothing of "both hands", and a plain CT nothing "with contrast"."""
    sides = {"left", "right"}.intersection(plain_words(test.name.text))
    if sides and reading.clause and says(reading.clause.tokens, "both", "either", *{"left", "right"} - sides):
        return True
    return "contrast" in reading.fact.text and bool(re.search(r"(?i)non-?contrast|without", test.name.text))


def _tells_of_other_things(test: Test, reading: Reading) -> bool:
    """Of the history or of a conclusion, by its words or by its tense."""
    is_concluded = bool(reading.sections & {"vital_signs", "diagnosis", "outcome", "treatment"})
    is_history = reading.is_background or says(reading.tokens, "prior", "previous", "ago")
    return is_concluded or is_history or reading.differs_in_tense(test.is_past)


def _is_seen_in_view(reading: Reading, clause: Clause, groups: set[str]) -> bool:
    if reading.sections & {"laboratory", "social_history", "medications"} or cued(clause.head, "examining"):
        return False
    if "bedside" in groups or says(clause.subject[:1], "his", "her", "we") or cued(clause.head, "speech"):
        # "Is noted" is a verb of speech, too.
        return clause.is_passive and clause.main_verb.cued("speech") and not groups
    if "physical_exam" in reading.sections and not says(reading.tokens, "appears", "lymphadenopathy"):
        return False
    return not _is_done_by_people(clause)


def _is_done_by_people(clause: Clause) -> bool:
    """ "Is thickened" and "was not seen" describe; "was discussed" and "was undertaken" tell what people did."""
    verb = clause.main_verb
    is_done = verb.cued("clinical", "opinion", "narrated", "aspect", "testing", "providing")
    return clause.is_passive and (is_done or verb.classes.verb in cues("context/tests", "acts", "removing"))


def _specimen_heading(reading: Reading) -> Quote | None:
    for heading in reversed(reading.sentence.headings):
        name = heading.of(reading.vignette).rstrip(": ")
        if name.lower() in cues("text/tables", "specimens") and name.lower() in reading.fact.text.lower():
            return Quote(name, heading)
    return None
