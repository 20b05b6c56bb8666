"""Words a complaint or the reason for a visit as a predicate: "presents with a cough for 3 days".

Each function gives every wording that it finds, the best first, and none where it is unsure of the grammar.
"""

from convert.grammar.clauses import Clause, is_negated, is_past, parse_clause, trimmed, without_adverbs
from convert.grammar.noun_phrases import (
    core,
    head,
    is_finding,
    is_measure,
    is_person,
    shared_tail,
    without_adjective_joints,
)
from convert.grammar.tokens import Tokens, cued, has, index_of, says, supplied
from convert.openings.trimming import first_thought, without_padding
from convert.openings.trouble import CUES, has_trouble, names_symptom, tells_trouble
from convert.openings.visits import PATIENT_NOUNS, gives_age, is_routine, visits_in
from convert.splitting.items import find_items
from convert.splitting.speech import what_is_said
from convert.text.lexicon import cues
from convert.text.operations import names_operation

# In tokens, of a complaint or a quoted sentence.
LONGEST = 45


def supplied_words(phrase: str) -> Tokens:
    return [supplied(word, "untagged") for word in phrase.split()]


def in_one_tense(predicate: Tokens) -> Tokens:
    """A second verb in the past tense, as in "and was found to be pale", needs "presented" before it."""
    verb = index_of(predicate, "finite")
    is_joined = verb < len(predicate) and predicate[verb - 1].tag == "conjunction" and is_past(predicate[verb])
    return supplied_words("presented") + predicate[1:] if is_joined and predicate[0].word == "presents" else predicate


def from_statement(tokens: Tokens) -> list[Tokens]:
    """Of "His wife says that he has had a cough for a week", this gives "presents with a cough for a week"."""
    said = what_is_said(tokens[: index_of(tokens, ";")])
    clause = parse_clause(said)
    frame = tokens[: index_of(tokens, ";") - len(said)]
    if clause is None or cued(frame, "clinicians") or says(frame, "you"):
        return []
    # "When he runs, he has pain" is untrue without its condition, and "A year ago, he had a fever" without its date.
    is_qualified = has(clause.lead, "subordinator", "gerund") or says(clause.lead, "ago", "after", "later", "following")
    complaints = [] if is_qualified else _from_object(clause)
    lead = trimmed(clause.lead)
    if lead and shared_tail([clause.subject[0], *lead]) == lead and not any(has(one, "finite") for one in complaints):
        return [one + lead for one in complaints]
    return complaints


def symptoms_named(tokens: Tokens) -> list[Tokens]:
    """Those that a sentence names in passing: "... was found to have leukemia, with symptoms of fever and pallor"."""
    text = [token.word for token in tokens]
    for at in range(2, len(tokens)):
        is_announced = not cues(CUES, "announcing").isdisjoint((text[at - 1], f"{text[at - 2]} {text[at - 1]}"))
        if is_announced and is_symptom(tokens[at:]) and not is_negated(tokens[:at][-5:]):
            named = first_thought(tokens[at:], 1)
            # The sentence's own verb may follow: "A man complaining of pain, who ..., was seen".
            return presents_with(named[: _verb_start(named)])
    return []


def _verb_start(phrase: Tokens) -> int:
    verb = index_of(phrase, "finite")
    if verb == len(phrase) or has(phrase[:verb], "relative", "subordinator"):
        return len(phrase)
    return len(trimmed(phrase[:verb]))


def from_note(tokens: Tokens) -> list[Tokens]:
    """What a note gives as the chief complaint: "Cough for 3 days"."""
    note = _without_label(tokens)
    if not note:
        return []
    if cued(note[:1], "arriving", "suffering") and note[0].can_be("s", "past"):
        is_passive = note[0].can_be("participle") and note[0].cued("care")
        verb = (
            [supplied("is", "finite"), note[0].retagged("participle")] if is_passive else [note[0].retagged("finite")]
        )
        sentence = [supplied("he", "pronoun"), *verb, *note[1:]]
        reasons = [one for visit in visits_in(sentence) if visit.reason for one in from_reason(visit.reason)]
        return reasons or from_statement(sentence)
    clause = parse_clause(note)
    # The "found" of "a mass found on a scan" makes no sentence.
    is_sentence = clause and has(note[:1], "determiner", "pronoun") and not clause.finite_verb.can_be("participle")
    if clause and (is_sentence or is_person(clause.subject)):
        return from_statement(note)
    if says(note[:1], "no") or (clause and clause.finite_verb.word in ("is", "are", "was", "were", "has", "have")):
        return []
    first = note[0].reworded(note[0].text.lower(), note[0].tag) if note[0].text[1:].islower() else note[0]
    phrase = [first, *note[1:]]
    occasion = supplied_words("presents for") + phrase
    if is_routine(occasion):
        return [occasion]
    return presents_with(phrase) if _can_follow_with(phrase) else []


def labelled_complaint(tokens: Tokens) -> Tokens:
    """For what can't follow "presents with": "Chief complaint: tired all the time"."""
    note = _without_label(tokens)
    is_fragment = note and not has(note[1:], "finite") and not is_vague(note) and len(note) <= LONGEST
    return [*supplied_words("Chief complaint"), supplied(":", ":"), *note] if is_fragment else []


def _without_label(tokens: Tokens) -> Tokens:
    """Nothing, if the note gives no complaint."""
    note = tokens[index_of(tokens, ":") + 1 :] if has(tokens[:6], ":") else tokens
    is_denied = says(note[:1], *cues(CUES, "none")) and not has(note[1:2], "gerund")
    return [] if is_denied or says(note[:1], "please", "see") or gives_age(note[:4]) else note


def _can_follow_with(phrase: Tokens) -> bool:
    """As "a swollen leg" and "SOB" can, and "unwell", "fell at home" and "medication review" can't."""
    if has(phrase[:1], "gerund") or not phrase[0].word:
        return True
    named = core(without_adjective_joints(phrase))
    is_noun_phrase = has(named[-1:], "noun") and not has(named, "finite", "preposition")
    is_predicate = has(phrase[:1], "participle") and not _is_complaint(phrase)
    is_wrong = has_trouble(phrase) or _is_complaint(phrase) or cued(named, "sites") or named[-1].text.isupper()
    return is_noun_phrase and is_wrong and not is_predicate


def from_reason(reason: Tokens) -> list[Tokens]:
    marker, *rest = reason
    if marker.word in ("in", "into") and has(rest[:1], "preposition", "subordinator", "gerund") and rest[1:]:
        # The "in" of "comes in with a cough" is the verb's.
        return from_reason(rest)
    if cued(rest[:1], "complaining") and says(rest[1:2], "of") and rest[2:]:
        return from_reason(rest)
    rest = rest[1:] if marker.cued("complaining") and says(rest[:1], "of", "about", "from") else rest
    if says(rest[:1], "that") or marker.word in ("stating", "saying"):
        wordings = _because(rest[1:] if says(rest[:1], "that") else rest)
        return [_as_claim(one, marker.word) for one in wordings] if marker.word in ("stating", "saying") else wordings
    if marker.tag == "subordinator" and marker.word in ("because", "as", "since"):
        return _because(rest)
    complaint = without_padding(rest)
    # "Concerns about her behavior" is nothing without its concerns.
    complaint = rest if says(complaint[:1], "his", "her") and not tells_trouble(complaint) else complaint
    is_for_complaint = marker.word == "for" and complaint and _is_complaint(complaint)
    if marker.cued("complaint", "complaining") or (is_for_complaint and not says(complaint[:2], "annual", "routine")):
        return presents_with(complaint)
    return _from_occasion(first_thought(reason, index_of(reason, "finite") + 1 if marker.tag == "subordinator" else 1))


def _as_claim(predicate: Tokens, verb: str) -> Tokens:
    """What tells of no symptom, as "stating that he is a king", stays the patient's own claim."""
    statement = predicate[2:]
    is_claim = says(predicate[1:2], "because") and len(statement) > 1 and not tells_trouble(statement)
    return supplied_words(f"presents {verb} that") + statement if is_claim else predicate


def _from_occasion(occasion: Tokens) -> list[Tokens]:
    """As "for a check-up" and "after a fall" are. In "for a check-up because of a cough", the cough comes first."""
    marker = occasion[0]
    if is_vague(occasion[1:]) or shared_tail([marker, *occasion]) == occasion or len(occasion) > LONGEST:
        return []
    if marker.tag == "to" and len(occasion) <= 2:
        return []
    for index in range(2, len(occasion) - 1) if marker.word == "for" else ():
        token = occasion[index]
        is_complaint = token.cued("complaint") and _is_complaint(occasion[index + 1 :])
        if is_complaint or token.word in ("because of", "because"):
            if is_measure(occasion[index + 1 :]):
                return [supplied_words("presents") + occasion, supplied_words("presents") + occasion[:index]]
            return [*from_reason(occasion[index:]), supplied_words("presents") + occasion[:index]]
    if marker.word in ("in", "into"):
        # "In labor" is a state; "in the right chest" and "in 2019" are not.
        is_state = not (says(occasion[1:2], "the", "his", "her") or has(occasion[1:2], "number"))
        # Nor is the "vomiting" of "comes in vomiting".
        is_state &= not occasion[1].word.endswith("ing") or has(occasion[2:3], "noun")
        return [supplied_words("presents in") + occasion[1:]] if is_state else []
    return [supplied_words("presents") + occasion]


def _is_complaint(phrase: Tokens) -> bool:
    is_stretch = head(phrase).cued("time units") and says(phrase[:5], "of")
    is_occasion = (
        head(phrase).cued("occasions") or head(phrase).word == "diagnosis" or names_operation(head(phrase).word)
    )
    return is_stretch or (is_finding(phrase) and not is_occasion and not says(phrase[:2], "normal"))


def is_symptom(phrase: Tokens) -> bool:
    """As against a past illness. "A 2-week history of" brings a symptom."""
    if not phrase or is_negated(phrase[:1]) or not _is_complaint(phrase):
        return False
    if says(phrase[:5], "history"):
        return any(token.word[:1].isdigit() or "-" in token.word for token in phrase[:3])
    return not cued(core(phrase), "diseases")


def is_vague(phrase: Tokens) -> bool:
    is_empty = bool(phrase) and (phrase[-1].cued("vague") or phrase[-1].word == "examination")
    return not phrase or (is_empty and all(token.cued("hedges") for token in phrase[:-1]))


def presents_with(phrase: Tokens) -> list[Tokens]:
    """The whole complaint and then less and less of it, in case the whole names the answer."""
    complaint = first_thought(phrase, 1)
    if is_vague(complaint) or says(complaint[:1], "for", "of", "to", "with", "since"):
        return []
    is_act = has(complaint[says(complaint[:1], "not") :][:1], "gerund") and not is_finding(complaint)
    link = supplied_words("complains of" if is_act or says(complaint[:1], "not") else "presents with")
    return [link + one for one in [complaint, *_parts_of(complaint)] if len(one) <= LONGEST]


def _parts_of(complaint: Tokens) -> list[Tokens]:
    """Without its "two days after ...", then without one of its items, and then each item alone."""
    end = next((at for at, token in enumerate(complaint) if token.word in ("after", "following")), len(complaint))
    while 0 < end < len(complaint) and (complaint[end - 1].cued("time units") or has([complaint[end - 1]], "number")):
        end -= 1
    undated = trimmed(complaint[:end])
    found = find_items(undated) if undated else None
    items = found.items if found else []
    shorter = [_listed([*items[:at], *items[at + 1 :]]) for at in range(len(items))] if len(items) > 2 else []
    # A disease that is cut from its list may lose its "suspected", and is often the answer under another name.
    parts = [part for part in (*shorter, *items) if names_symptom(part)]
    return [part for part in (undated, *parts) if part != complaint and has_trouble(part)]


def _listed(items: list[Tokens]) -> Tokens:
    first, *middle, last = items
    listed = [token for item in middle for token in (supplied(",", ","), *item)]
    return [*first, *listed, supplied("and", "conjunction"), *last]


def _because(tokens: Tokens) -> list[Tokens]:
    said = what_is_said(tokens)
    clause = parse_clause(said)
    if clause is None:
        # A quotation is one token, with no word of its own.
        return [supplied_words("presents because") + said] if len(said) == 1 and not said[0].word else []
    statement = first_thought(said, len(clause.head))
    as_clause = [supplied_words("presents because") + statement] if len(statement) <= LONGEST else []
    return ([] if clause.lead else _from_object(clause)) + as_clause


def _from_object(clause: Clause) -> list[Tokens]:
    verb, rest = clause.main_verb, clause.rest
    is_patient = says(clause.subject[:1], "he", "she") or head(clause.subject).cued(*PATIENT_NOUNS)
    # "Bruises on her child's arms" is worded from the speaker's side.
    is_speakers = says(rest, "child's", "son's", "daughter's", "baby's", "child", "son", "daughter", "baby")
    is_reporter = verb.cued("speech") and is_person(clause.subject) and not head(clause.subject).cued("clinicians")
    if not verb.cued("suffering") or not (is_patient or is_reporter) or is_speakers:
        return []
    rest = without_padding(rest[1:] if says(rest[:1], "of", "with", "from", "having", "experiencing") else rest)
    is_phrase = has(without_adverbs(rest)[:1], "determiner", "noun", "adjective", "number") and not says(rest[:4], "as")
    if not is_phrase or is_negated(clause.verb + rest[:2]):
        return []
    is_complaint = is_symptom(rest) if says(rest[:5], "history") else _is_complaint(rest)
    complaint = first_thought(rest, 1)
    # A second verb or a date belongs to the verb that "presents" would replace.
    goes_on = has(complaint[: index_of(complaint, "relative", "subordinator")], "finite")
    is_dated = says(complaint[: index_of(complaint, "relative")], "ago", "yesterday", "earlier")
    is_dropped = tells_trouble(rest[len(complaint) :]) and has(rest[len(complaint) : len(complaint) + 2], "conjunction")
    return presents_with(rest) if is_complaint and not (goes_on or is_dated or is_dropped) else []
