"""Whether a fact that names no test is one more finding of the test before it."""

import re
from typing import Literal

from convert.context.care import is_by_people
from convert.context.named_tests import Test, groups_in, is_part_of_scan, kind_of_test, views_named
from convert.context.reading import Reading
from convert.context.things import is_a, is_operation
from convert.grammar.clauses import Clause, has_time
from convert.grammar.noun_phrases import core, head, without_adjective_joints
from convert.grammar.rendering import render
from convert.grammar.tokens import cued, says
from convert.labelling.sections import cued_sections
from convert.questions.figures import cites_missing_figure
from convert.text.lexicon import cue_pattern, cues
from convert.text.words import plain_words

# A finding of the test; a remark after which its report may go on; or the end of the report.
Standing = Literal["found", "aside", "ends"]

_CUES = "context/tests"
_CONCENTRATION = re.compile(r"(?i)\d ?[a-zµμ]*/(?:[mdµμu]?l|mm3)\b")
_LAB_VERDICT = re.compile(r"\b(?:negative|positive|elevated|raised|within (?:the )?(?:normal|reference)|peaked)\b")
_BARE_NUMBER = re.compile(r"[\d.,]+")
_SIZE = re.compile(r"\d ?[cm]m\b(?! ?(?:hg|h2o|/))")
_CELLS = re.compile(r"(?:cell|cyte|blast|phil)s\b")
_WEIGHING = re.compile(r"\b(?:is|are) (?:\w+ly )?(?:suggestive|indicative|consistent|compatible|typical)\b")
_BARE_RESULTS = re.compile(r"(?:the |additional |other )?(?:results|findings|study)")
_MOVING_ON = ("after", "following", "before", "during", "while", "when", "based on", "given")


def standing_of(test: Test, reading: Reading) -> Standing:
    """A description belongs to the test until something else takes over, if the test could show it."""
    clause = reading.clause
    if test.is_a("operations") and _is_step_of_operation(reading):
        return "aside"
    if has_moved_on(test, reading) or (_is_during_act(reading) and not test.is_a("operations")):
        return "ends"
    if clause and _is_own_report(test, clause):
        return "found"
    if clause and _has_own_source(test, clause):
        return "ends"
    groups = groups_in(reading.fact.text)
    if test.kind == "specimens":
        is_elsewhere = groups & {"views", "specimens", "other specimens"} or tells_of_other_things(test, reading)
        return "found" if "of specimens" in groups and not is_elsewhere else "ends"
    if "views" in groups and views_named(reading.fact.text) - views_named(test.name.text):
        return "ends"
    if clause is None:
        is_description = says(reading.tokens[:1], "no") or (test.is_past and cued(reading.tokens, "sites", "lesions"))
        is_shown = is_description and not reading.sentence.is_row and _could_show(test, reading, groups)
        return "found" if is_shown and "views" not in groups else "ends"
    if _is_at_bedside(test, reading, clause) or not _could_show(test, reading, groups):
        return "ends"
    if is_by_people(reading) and not is_seen(reading):
        # A pathologist cuts and stains. What anybody else does takes the story on.
        is_said = clause.main_verb.cued("opinion", "speech", "finding")
        return "aside" if is_said or test.is_a("of tissue") else "ends"
    return "aside" if _is_remark(test, reading, clause, groups) else "found"


def is_only_shown_by(kind: str, test: Test, reading: Reading) -> bool:
    """As "The mass was hypoechoic" is by an ultrasound."""
    if not cue_pattern(_CUES, f"only {kind}").search(reading.fact.text.lower()) or reading.sentence.is_row:
        return False
    is_other_source = views_named(reading.fact.text) or (reading.clause and _has_own_source(test, reading.clause))
    return not (is_other_source or has_moved_on(test, reading) or is_by_people(reading))


def _is_remark(test: Test, reading: Reading, clause: Clause, groups: set[str]) -> bool:
    """A conclusion, a general truth or a word on an earlier test."""
    is_described = says(clause.subject[:1], "there", "no") or _names_body(clause)
    is_of_earlier_test = "views" in groups and says(reading.tokens, "previous", "prior")
    # The writers step out of a story in the past tense to weigh all that was found.
    is_weighed = reading.differs_in_tense(test.is_past) and bool(_WEIGHING.search(reading.fact.text))
    is_concluded = is_weighed or ("diagnosis" in reading.sections and not is_described)
    is_of_care = says(clause.rest[:2], "complication", "complications", "patient")
    return is_concluded or is_of_earlier_test or is_of_care or says(clause.verb, "can", "should", "would")


def has_moved_on(test: Test, reading: Reading) -> bool:
    """To another time, side or scan, to the patient, or to what was done."""
    if reading.is_about_person or reading.is_care or cites_missing_figure(reading.fact.text):
        return True
    # A count of other patients is from a review of the literature.
    if says(reading.tokens, "patients", "children", "cases"):
        return True
    # Only a person "wants" or "asks", whatever their name.
    if reading.clause and not reading.clause.is_passive and is_a(reading.clause.main_verb, "wishing"):
        return True
    lead = reading.clause.lead if reading.clause else []
    return has_time(lead) or says(lead[:1], *_MOVING_ON) or (bool(reading.clause) and _is_of_other_scan(test, reading))


def tells_of_other_things(test: Test, reading: Reading) -> bool:
    """Of the history or of a conclusion, by its words or by its tense."""
    is_concluded = bool(reading.sections & {"vital_signs", "diagnosis", "outcome", "treatment"})
    return is_concluded or reading.is_background or reading.differs_in_tense(test.is_past)


def _is_during_act(reading: Reading) -> bool:
    """As "Pus was seen during insertion of the port" is, and "The valve leaked during systole" is not."""
    rest = reading.clause.rest if reading.clause else []
    nouns = rest[1:4] if says(rest[:1], "during") else []
    return any(is_operation(noun) or noun.classes.singular in cues(_CUES, "acts") for noun in nouns)


def _is_step_of_operation(reading: Reading) -> bool:
    is_over = reading.is_about_person or "outcome" in reading.sections or has_time(reading.tokens)
    return not is_over and (reading.is_care or is_by_people(reading) or "treatment" in reading.sections)


def _is_of_other_scan(test: Test, reading: Reading) -> bool:
    """An x-ray of the left hand shows nothing of "both hands", and a plain CT nothing "with contrast"."""
    sides = {"left", "right"}.intersection(plain_words(test.name.text))
    if sides and reading.clause and says(reading.clause.tokens, "both", "either", *{"left", "right"} - sides):
        return True
    return "contrast" in reading.fact.text and bool(re.search(r"(?i)non-?contrast|without", test.name.text))


def _has_own_source(test: Test, clause: Clause) -> bool:
    """As "The stool work-up was negative" has, whether or not the test is a listed one."""
    # In "a pathological mass at the level of the knee", no word names a test.
    noun = head(without_adjective_joints(clause.subject))
    named = clause.lead + ([] if noun.cued("lesions") or noun.classes.singular == "tissue" else clause.subject)
    words = {token.classes.singular for token in named}
    if words & cues(_CUES, "sampling"):
        return True
    if test.kind == "specimens" and "of specimens" in groups_in(render(clause.subject)):
        return False
    if words & cues(_CUES, "any test") or (named and kind_of_test(render(named))):
        return True
    is_shown = clause.main_verb.cued("finding") and not clause.is_passive
    is_known = says(clause.subject[:1], "the", "findings", "this", "these", "it")
    is_thing = is_known or noun.cued("sites", "local", "lesions") or _names_inner_part(clause)
    return is_shown and not (is_thing or test.is_a("of tissue"))


def _is_own_report(test: Test, clause: Clause) -> bool:
    """As "The results showed" and "Axial images showed" are."""
    if _BARE_RESULTS.fullmatch(" ".join(token.word for token in clause.subject)):
        return not clause.lead and clause.main_verb.cued("finding")
    return test.is_a("scans") and is_part_of_scan(render(core(clause.subject)))


def _names_body(clause: Clause) -> bool:
    is_fluid = cued(clause.subject, "fluids")
    return (cued(core(clause.subject), "sites", "local", "lesions") and not is_fluid) or _names_inner_part(clause)


def _names_inner_part(clause: Clause) -> bool:
    """Whether it describes what no one sees at the bedside, as "The ostium was absent" does."""
    return not cues(_CUES, "inner parts").isdisjoint(token.classes.singular for token in clause.subject)


def _could_show(test: Test, reading: Reading, groups: set[str]) -> bool:
    """No picture shows a concentration, a drug or a relative."""
    text, clause = reading.fact.text.lower(), reading.clause
    if test.is_a("tracings"):
        return bool(cue_pattern(_CUES, "traced").search(text))
    # The look of the cells is from the plain slide, and not from a stain for markers.
    if test.is_a("marker stains") and not test.is_a("slide") and cue_pattern(_CUES, "only slide").search(text):
        return bool(cue_pattern(_CUES, "stained").search(text))
    if _CONCENTRATION.search(text) or "history" in text or "family" in text:
        return False
    # Notes give a blood value without its unit: "Urea was 19".
    if clause and _is_bare_value(clause) and cued_sections(render(clause.subject)) == {"laboratory"}:
        return False
    # Any word of a long description may happen to be a cue, so what it is about decides.
    if clause and _names_body(clause):
        return not groups_in(render(clause.subject)) & {"specimens", "other specimens"}
    if groups & {"specimens", "other specimens"} or reading.sections & {"outcome", "social_history", "family_history"}:
        return False
    # The markers of a tissue are named as a laboratory's values are, and its changes as diseases are.
    if (test.is_a("of tissue") and "smear" not in test.name.text) or (test.is_a("scans") and _SIZE.search(text)):
        return "vital_signs" not in reading.sections
    if test.is_a("of tissue") and _CELLS.search(text):
        return True
    is_measured = reading.sections & {"laboratory", "vital_signs"} or _LAB_VERDICT.search(text)
    is_history = reading.is_background and not (says(reading.tokens[:1], "there", "no") or is_seen(reading))
    return not (is_measured or is_history)


def _is_bare_value(clause: Clause) -> bool:
    return (
        clause.is_copular
        and len(clause.subject) == 1
        and bool(_BARE_NUMBER.fullmatch(render(clause.rest or clause.verb)))
    )


def is_seen(reading: Reading) -> bool:
    """Whether it says that something was seen in a part of the body."""
    clause = reading.clause
    return bool(clause and clause.is_passive and is_a(clause.main_verb, "seen") and cued(clause.tokens, "sites"))


def _is_at_bedside(test: Test, reading: Reading, clause: Clause) -> bool:
    subject = [token.word for token in clause.subject]
    is_felt = cue_pattern(_CUES, "felt or heard").search(reading.fact.text.lower().replace("pulse sequence", ""))
    # A surgeon feels and inspects, too.
    if (is_felt or cued(clause.head, "examining")) and not test.is_a("operations"):
        return True
    is_symptom = subject[0] in ("his", "her") or "patient's" in subject or "symptoms" in subject
    if is_symptom or "bedside" in groups_in(head(clause.subject).text):
        return True
    # A story in the past tense has done with the bedside before it comes to a scan. An exam item may go back to it.
    if test.is_past or test.is_a("of tissue"):
        return False
    may_be_seen = says(reading.tokens, "appears", "lymphadenopathy", "fetal")
    is_examined = "physical_exam" in reading.sections and not may_be_seen
    is_told = clause.main_verb.cued("speech") and not clause.is_passive
    return is_examined or is_told or reading.differs_in_tense(test.is_past)
