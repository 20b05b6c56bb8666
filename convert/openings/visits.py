"""Finds the patient's visits in a sentence, and tells a check-up from a visit with a complaint."""

import re
from collections.abc import Iterator

from convert.grammar.clauses import Clause, parse_clause, verb_group
from convert.grammar.noun_phrases import OTHER_PEOPLE
from convert.grammar.tokens import Tokens, cued, says, supplied
from convert.labelling.trouble import names_disease
from convert.openings.trouble import CUES, has_trouble, is_unspecific, names_symptom, tells_trouble
from convert.splitting.visits import Arrival, find_visit
from convert.text.lexicon import cue_pattern, cues

_AGE = re.compile(r"\b(?:old|y/?o|aged?|newborn|neonate)\b")
# The cue groups of the nouns that can name a patient.
PATIENT_NOUNS = ("neutral", "female", "male")


def the_patient() -> Tokens:
    return [supplied("the", "determiner"), supplied("patient", "noun")]


def gives_age(tokens: Tokens) -> bool:
    return bool(_AGE.search(" ".join([token.word for token in tokens])))


def visits_in(tokens: Tokens) -> Iterator[Arrival]:
    """The patient's visits, also in a side clause: "Case 2 was a boy who presented with a limp"."""
    for at, verb in enumerate(tokens):
        is_verb = verb.tag in ("finite", "participle") or verb.word == "presenting"
        if not at or not is_verb or verb.classes.verb not in cues(CUES, "visiting"):
            continue
        start = next((k for k in range(max(0, at - 3), at) if verb in verb_group(tokens[k:])), at)
        rest = tokens[at + 1 :]
        if says(tokens[:start][-1:], "who") and (clause := parse_clause(tokens)) and clause.finite_verb in rest:
            # "A man who was admitted in May developed pain"
            continue
        visit = find_visit(Clause([], the_patient(), tokens[start : at + 1], rest))
        is_earlier = visit and says(tokens[:start][-5:] + visit.arrival, *cues(CUES, "earlier"))
        if visit and not is_earlier and _is_patients(tokens[:start]):
            yield visit


def _is_patients(before: Tokens) -> bool:
    """Whether the verb that follows these words has the patient as its subject."""
    if says(before[-2:], "we", "you", "they"):
        return False
    people = [token for token in before if token.cued(*PATIENT_NOUNS, *OTHER_PEOPLE) or token.word in ("he", "she")]
    is_aged = gives_age(before)
    if not people:
        return is_aged
    is_of_thing = says(before[-1:], "which", "that") and not cued(before[-2:], *PATIENT_NOUNS) and not is_aged
    return not people[-1].cued(*OTHER_PEOPLE) and not is_of_thing


def is_routine(predicate: Tokens) -> bool:
    """Whether it is a visit such as a check-up, which tells of nothing wrong."""
    text = " ".join(token.word for token in predicate)
    is_check_up = says(predicate[1:2], "for", "to") and cue_pattern(CUES, "routine").search(text)
    return bool(is_check_up) and not has_trouble(predicate)


def is_occasion(predicate: Tokens) -> bool:
    """A check-up, a journey, an accident and "significant symptoms" are no complaint."""
    is_event = not says(predicate[1:2], "with", "because", "of") and not tells_trouble(predicate)
    is_event |= says(predicate[1:2], "after", "following") and not names_symptom(predicate)
    return is_event or is_planned(predicate) or is_unspecific(predicate[2:])


def is_planned(predicate: Tokens) -> bool:
    """As a check-up is, also one of a known illness: "for follow-up of asthma"."""
    return is_routine([token for token in predicate if not names_disease(token.word)])
