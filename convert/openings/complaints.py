"""Finds the complaint in a sentence, and words it as a predicate: "presents with a cough for 3 days".

Each function gives every wording that it finds, the best first.
"""

from convert.grammar.clauses import Clause, is_negated, parse_clause, trimmed, without_adverbs
from convert.grammar.noun_phrases import core, head, is_finding, is_measure, is_person, kind_of, shared_tail
from convert.grammar.tokens import Tokens, cued, has, index_of, says, supplied
from convert.openings.trimming import first_thought, without_padding
from convert.splitting.introduction import Introduction
from convert.splitting.items import find_items
from convert.splitting.speech import what_is_said
from convert.splitting.visits import find_visit

_LONGEST = 32


def plain_words(phrase: str) -> Tokens:
    return [supplied(word, "untagged") for word in phrase.split()]


def from_introduction(introduction: Introduction) -> tuple[list[Tokens], list[Tokens]]:
    """The complaints, and what to say if no later sentence has one either."""
    clause, visit, background = introduction.clause, introduction.visit, introduction.background
    symptoms = _presents_with(background[1:]) if says(background[:1], "with") and _is_symptom(background[1:]) else []
    patient = [supplied("the", "determiner"), supplied("patient", "noun")]
    as_written = first_thought(clause.verb + clause.rest, len(clause.verb))
    if visit and visit.reason:
        return _from_reason(_naming_escort(visit.reason, introduction)), symptoms
    if visit:
        # "... comes to the clinic and reports a cough."
        second = [] if has(clause.rest, "relative") else clause.rest[index_of(clause.rest, "finite") :]
        escort = _from_escort(clause.rest[index_of(clause.rest, "relative") :], clause.rest)
        stated = [[*clause.verb, *first_thought(clause.rest, len(clause.rest) - len(second) + 1)]] if second else []
        return (from_later_sentence(patient + second) if second else []) + escort + symptoms, stated
    shortened = Clause([], patient, clause.verb, clause.rest)
    is_spoken = len(what_is_said(shortened.tokens)) < len(shortened.tokens)
    complaints = from_later_sentence(shortened.tokens) if is_spoken else _from_object(shortened)
    if clause.main_verb.cued("events") and not complaints:
        return [as_written], []
    is_history = says(as_written[:4], "history", "healthy", "well") and not says(as_written, "recurrent")
    return complaints, symptoms if is_history or is_negated(as_written[:3]) else [*symptoms, as_written]


def _naming_escort(reason: Tokens, introduction: Introduction) -> Tokens:
    """The opening leaves out "by his mother", so she must be named in "because she is worried"."""
    rest = introduction.clause.rest
    by = next((index for index, token in enumerate(rest) if token.word == "by"), len(rest))
    escort = core(rest[by + 1 :])
    is_other_sex = cued(introduction.age_and_sex, "male" if says(reason[1:2], "she") else "female")
    is_escort = says(reason[1:2], "they") or (says(reason[1:2], "he", "she") and is_other_sex)
    return [reason[0], *escort, *reason[2:]] if is_escort and escort and is_person(escort) else reason


def _from_escort(relative: Tokens, rest: Tokens) -> list[Tokens]:
    """In "is brought by his parents, who are concerned about his weight", the parents give the reason."""
    before = trimmed(rest[: len(rest) - len(relative)])[-2:]
    if not says(relative[:1], "who") or not before or not is_person(before) or head(before).cued("clinicians"):
        return []
    return from_later_sentence(before + relative[1:])


def from_later_sentence(tokens: Tokens, *, any_report: bool = False) -> list[Tokens]:
    """With `any_report`, whatever somebody says is happening will do, though it names no symptom."""
    said = what_is_said(tokens[: index_of(tokens, ";")])
    clause = parse_clause(said)
    frame = tokens[: len(tokens) - len(said)]
    if clause is None or cued(frame, "clinicians") or says(frame, "you"):
        return []
    visit = find_visit(clause) if clause.is_passive or not clause.main_verb.cued("moving") else None
    if visit and is_person(clause.subject) and not head(clause.subject).cued("companions", "clinicians"):
        return _from_reason(visit.reason) if visit.reason else []
    statement = first_thought(said[len(clause.lead) :], len(clause.subject + clause.verb))
    is_reason = _states_trouble(clause, statement, is_spoken=any_report and len(said) < len(tokens))
    # "When he has an infection, pus does not form" is untrue without its condition.
    is_conditional = says(clause.lead[:1], "when", "whenever", "if")
    return _from_object(clause) or (_because(statement) if is_reason and not is_conditional else [])


def _states_trouble(clause: Clause, statement: Tokens, *, is_spoken: bool) -> bool:
    """Whether a statement can pass for the reason of the visit."""
    is_denial = says(statement, "no", "any", "denies", "denied") or cued(statement, "wellness")
    leans_back = says(clause.subject[:1], "it", "this", "these") or head(clause.subject).cued("vague")
    is_finding_made = clause.is_passive and (
        says(clause.rest[:1], "to") or (clause.main_verb.cued("finding", "speech") and not is_person(clause.subject))
    )
    is_finding_made |= says(clause.subject, "history", "histories") or clause.main_verb.classes.verb in (
        "drink",
        "smoke",
    )
    if is_denial or leans_back or is_finding_made or any(token.word.endswith("-old") for token in statement):
        return False
    has_symptom = any(
        token.cued("whole", "local", "troubles") and not token.cued("vague", "occasions") for token in statement
    )
    is_own = says(clause.subject[:1], "he", "she", "they", "there", "his", "her") or kind_of(clause.subject) != "other"
    is_own |= is_person(clause.subject) and not head(clause.subject).cued("clinicians")
    is_own &= clause.subject[0].word != "you" and not head(clause.subject).cued("clinicians")
    return is_own and (has_symptom or is_spoken)


def from_note(tokens: Tokens) -> list[Tokens]:
    """What a note gives as the chief complaint: "Cough for 3 days"."""
    note = tokens[index_of(tokens, ":") + 1 :] if has(tokens[:5], ":") else tokens
    if cued(note[:1], "arriving", "suffering") and note[0].can_be("s", "past"):
        return from_later_sentence([supplied("he", "pronoun"), note[0].retagged("finite"), *note[1:]])
    is_sentence = parse_clause(note) or has(note, "finite") or any(token.word.endswith("-old") for token in note)
    if not note or is_sentence or says(note[:1], "please") or is_negated(note[:1]) or says(note[:1], "none"):
        return from_later_sentence(note) if note else []
    first = note[0].reworded(note[0].text.lower(), note[0].tag) if note[0].text.istitle() else note[0]
    return _presents_with([first, *note[1:]])


def _from_reason(reason: Tokens) -> list[Tokens]:
    marker, *rest = reason
    rest = rest[1:] if marker.cued("complaining") and says(rest[:1], "of", "about", "from") else rest
    if says(rest[:1], "that") or marker.word in ("stating", "saying"):
        return _because(rest[1:] if says(rest[:1], "that") else rest)
    if marker.tag == "subordinator" and marker.word in ("because", "as", "since"):
        return _because(rest)
    complaint = without_padding(rest)
    if marker.cued("complaint", "complaining") or (marker.word == "for" and complaint and _is_complaint(complaint)):
        return _presents_with(complaint)
    return _from_occasion(first_thought(reason, index_of(reason, "finite") + 1 if marker.tag == "subordinator" else 1))


def _from_occasion(occasion: Tokens) -> list[Tokens]:
    """As "for a check-up" and "after a fall" are. In "for a check-up because of a cough", the cough comes first."""
    marker = occasion[0]
    if _is_vague(occasion[1:]) or shared_tail([marker, *occasion]) == occasion:
        return []
    for index in range(2, len(occasion) - 1) if marker.word == "for" else ():
        token = occasion[index]
        is_complaint = token.cued("complaint") and _is_complaint(occasion[index + 1 :])
        if is_complaint or token.cued("complaining") or token.word in ("because of", "because"):
            if is_measure(occasion[index + 1 :]):
                return [plain_words("presents") + occasion[:index]]
            return [*_from_reason(occasion[index:]), plain_words("presents") + occasion[:index]]
    return [plain_words("presents in") + occasion[1:] if marker.word == "into" else plain_words("presents") + occasion]


def _is_complaint(phrase: Tokens) -> bool:
    is_stretch = head(phrase).cued("time units") and says(phrase[:5], "of")
    return is_stretch or (is_finding(phrase) and not head(phrase).cued("occasions") and not says(phrase[:2], "normal"))


def _is_symptom(phrase: Tokens) -> bool:
    """As against a past illness. "A 2-week history of" brings a symptom."""
    if not phrase or is_negated(phrase[:1]) or not _is_complaint(phrase):
        return False
    if says(phrase[:5], "history"):
        return any(token.word[:1].isdigit() or "-" in token.word for token in phrase[:3])
    return not head(phrase).cued("diseases")


def _is_vague(phrase: Tokens) -> bool:
    return not phrase or (phrase[-1].cued("vague") and all(token.cued("hedges") for token in phrase[:-1]))


def _presents_with(phrase: Tokens) -> list[Tokens]:
    """The whole complaint and then each of its items, in case the whole names the answer."""
    complaint = first_thought(phrase, 1)
    if _is_vague(complaint):
        return []
    found = find_items(complaint)
    link = "complains of" if complaint[0].tag == "gerund" and not is_finding(complaint) else "presents with"
    return [plain_words(link) + item for item in [complaint, *(found.items if found else [])] if len(item) <= _LONGEST]


def _because(tokens: Tokens) -> list[Tokens]:
    said = what_is_said(tokens)
    clause = parse_clause(said)
    if clause is None:
        return []
    statement = first_thought(said, len(clause.head))
    if statement[0].text.istitle() and statement[0].tag != "noun":
        statement[0] = statement[0].reworded(statement[0].text.lower(), statement[0].tag)
    return _from_object(clause) or ([plain_words("presents because") + statement] if len(statement) <= _LONGEST else [])


def _from_object(clause: Clause) -> list[Tokens]:
    """Of "He has had a cough for a week", this gives "presents with a cough for a week"."""
    verb, rest = clause.main_verb, clause.rest
    is_patient = says(clause.subject[:1], "he", "she") or head(clause.subject).cued("neutral", "female", "male")
    # "Bruises on her child's arms" is worded from the speaker's side.
    is_speakers = says(rest, "child's", "son's", "daughter's", "baby's")
    if not verb.cued("suffering") or not (is_patient or verb.cued("speech")) or is_speakers:
        return []
    rest = without_padding(rest[1:] if says(rest[:1], "of", "with", "from", "having", "experiencing") else rest)
    is_phrase = has(without_adverbs(rest)[:1], "determiner", "noun", "adjective", "number") and not says(rest[:4], "as")
    if not is_phrase or is_negated(clause.verb + rest[:2]):
        return []
    is_complaint = _is_symptom(rest) if says(rest[:5], "history") else _is_complaint(rest)
    return _presents_with(rest) if is_complaint else []
