"""What kind of event a fact tells: a visit, a treatment, something else that people did, or a change."""

from convert.case import TEST_SECTIONS
from convert.context.reading import Reading
from convert.grammar.clauses import is_negated
from convert.grammar.noun_phrases import head
from convert.grammar.tokens import has, says
from convert.text.lexicon import cues


def is_treatment(reading: Reading) -> bool:
    """Whether it tells of care that can change what is found next, as a test or an admission can't."""
    clause = reading.clause if reading.may_be_care else None
    if clause is None:
        return False
    # "He is admitted and given fluids."
    further = [word for word in clause.rest[:3] if word.tag == "participle" and says(clause.rest[:1], "and")]
    if cues("context/times", "treating").isdisjoint(verb.classes.verb for verb in (clause.main_verb, *further)):
        return False
    is_by_clinician = head(clause.subject).cued("clinicians")
    is_done = (reading.is_care or clause.is_passive or is_by_clinician) and not says(clause.verb, "being")
    # "Ringer's lactate" and "glucose" are given as well as measured.
    is_measured = reading.sections & {*TEST_SECTIONS, "physical_exam"} and not says(clause.verb, "given", "started")
    is_test = is_measured or says(reading.tokens, "testing", "tests", "test", "study")
    return is_done and not is_test and not is_negated(clause.head)


def is_by_people(reading: Reading) -> bool:
    """ "Is thickened" and "was not seen" describe; "was discussed" and "we decided" tell what people did."""
    clause = reading.clause
    if clause is None:
        return False
    if says(clause.subject[:1], "we") or head(clause.subject).cued("clinicians"):
        return not clause.main_verb.cued("finding", "perceiving")
    verb = clause.main_verb
    is_done = verb.cued("clinical", "opinion", "narrated", "aspect", "testing", "providing")
    is_act = clause.is_passive and (is_done or verb.classes.verb in cues("context/tests", "acts", "removing"))
    return is_act or head(clause.subject).classes.singular in cues("context/tests", "acts")


def tells_change(reading: Reading) -> bool:
    """Whether it tells how things stand now as against before: "improves", "is still low"."""
    if reading.clause is None or reading.is_care or reading.is_background or says(reading.tokens, "should", "would"):
        return False
    verb, changes = reading.clause.main_verb, cues("context/times", "changes")
    # "Her pulse falls to 80/min", but not "She falls to the floor".
    is_new_value = verb.cued("changing") and says(reading.clause.rest[:1], "to") and not reading.is_about_person
    return is_new_value or verb.classes.verb in changes or any(token.word in changes for token in reading.tokens)


def is_arrival(reading: Reading) -> bool:
    """Whether the patient comes to care. "Presented a rash" and "returned to work" tell of no visit."""
    clause = reading.clause
    if clause is None or not reading.is_about_person:
        return False
    verb = clause.main_verb
    verbs = cues("context/times", "being seen" if clause.is_passive else "arriving")
    if verbs.isdisjoint((verb.word, verb.classes.verb)):
        return False
    is_other_sense = verb.classes.verb == "present" and has(clause.rest[:1], "determiner", "noun", "adjective")
    is_elsewhere = says(clause.rest[:2], "work", "school", "home", "from", "normal", "baseline")
    return not (is_other_sense or is_elsewhere or is_negated(clause.verb))


def mentions_care(reading: Reading) -> bool:
    """Also in passing, as "She takes iron" does."""
    return reading.is_care or any(token.cued("providing") and token.tag != "noun" for token in reading.tokens)
