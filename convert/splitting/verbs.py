"""Verbs that share a subject: "She smokes and does not drink alcohol"."""

from itertools import pairwise

from convert.grammar.clauses import (
    Clause,
    Joint,
    has_open_series,
    has_time,
    is_negated,
    is_past,
    is_plural,
    is_plural_verb,
    joints,
    verb_group,
    without_adverbs,
)
from convert.grammar.closed_classes import VERBS, auxiliary_kind, is_usual_verb
from convert.grammar.noun_phrases import (
    OTHER_PEOPLE,
    core,
    head,
    is_finding,
    is_measure,
    is_person,
    kind_of,
    shared_tail,
)
from convert.grammar.tokens import Tokens, cued, has, index_of, last_index_of, says, supplied
from convert.splitting.auxiliaries import with_auxiliaries
from convert.splitting.context import lead_for, leans_back, needs_earlier_object
from convert.splitting.tails import manner


def split_verbs(clause: Clause) -> list[Tokens]:
    found = [joint for joint in joints(clause.rest) if _may_start_with_verb(clause.rest[joint.end :])]
    for number, joint in enumerate(found):
        # A bare comma joins verbs only in a series that a conjunction closes.
        closing = next((later for later in found[number:] if later.conjunction), None)
        closing = closing or _closing_of_others(clause.rest[joint.end :])
        if closing is None or closing.conjunction in ("as well as", "and/or"):
            continue
        first = closed(clause.up_to(joint.start), joint)
        right = _with_habit(first, clause.rest[joint.end :])
        if leans_back(right) or _describes_object(first, right):
            continue
        pieces = (
            _after_inner_clause(first, right, joint) if _has_inner_clause(first, right) else _cut(first, right, closing)
        )
        has_loose_denial = any(before.tag == "," and token.word == "no" for before, token in pairwise(first.rest))
        if pieces and not (joint.has_comma and (has_open_series(first.rest) or has_loose_denial)):
            return pieces
    return []


def _describes_object(first: Clause, right: Tokens) -> bool:
    """As "convinced" does in "You find him pale and convinced that he is dying"."""
    has_state = has(first.rest[:1], "object", "determiner") and has(first.rest[1:2], "adjective", "participle")
    return (
        has_state
        and first.main_verb.cued("finding", "perceiving")
        and not first.is_passive
        and has(right[:1], "participle")
        and not is_past(first.finite_verb)
    )


def _closing_of_others(right: Tokens) -> Joint | None:
    """A series of verbs may end in something else: "is well, has no pain, and his wound is clean"."""
    closings = [joint for joint in joints(right) if joint.has_comma and joint.conjunction == "and"]
    return closings[0] if closings and right[0].tag == "finite" and auxiliary_kind(right[0]) else None


def _has_inner_clause(first: Clause, right: Tokens) -> bool:
    """Verbs that could not be parted from the first, as in "opens and closes the door", open no clause."""
    if not has(first.rest, "finite"):
        return False
    are_joined = all(before.tag == "conjunction" for before, token in pairwise(first.rest) if token.tag == "finite")
    return not are_joined or has(first.rest[:1], "finite") or not has(without_adverbs(right)[:1], "finite")


def closed(first: Clause, joint: Joint) -> Clause:
    """Cut from "is sharp, constant, and does not radiate", the predicates need a conjunction of their own."""
    rest = first.rest
    comma = last_index_of(rest, ",")
    if (
        not joint.has_comma
        or comma < 0
        or (comma == 0 and not first.is_passive)
        or has(rest, "conjunction", "finite")
        or is_negated(first.verb + rest)
    ):
        return first
    last = without_adverbs(rest[comma + 1 :])
    if comma == 0:
        is_series = len(last) == 1 and last[0].tag == "adjective"
    elif first.is_copular or first.main_verb.cued("linking"):
        is_series = has(last[:1], "adjective", "participle") and not has(rest, "noun")
    else:
        is_phrase = rest[comma - 1].tag == "noun" and has(last[:1], "noun", "adjective", "determiner")
        is_act = has(last[:1], "participle") and is_usual_verb(last[0]) and has(last[1:2], "noun", "determiner")
        is_series = (is_act and is_past(first.finite_verb)) or (is_phrase and (is_measure(last) or is_finding(last)))
    closed = [*rest[:comma], supplied("and", "conjunction"), *rest[comma + 1 :]]
    return Clause(first.lead, first.subject, first.verb, closed) if is_series else first


def _with_habit(first: Clause, right: Tokens) -> Tokens:
    """After "smoked for 20 years but", "quit 5 years ago" is "quit smoking 5 years ago"."""
    if not says(right[:1], "quit", "stopped") or not has_time(right[1:5]) or says(right, "smoking"):
        return right
    told = [first.main_verb, *first.rest]
    verb = next((at for at, token in enumerate(told[:5]) if token.classes.verb == "smoke"), None)
    if verb is None or has(first.rest, "conjunction"):
        return right
    # "Smoking" alone means tobacco, so anything else that was smoked has to be named again.
    smoked = told[verb + 1 :]
    is_tobacco = not has(smoked[:1], "noun", "adjective", "determiner", "number") or cued(smoked, "tobacco")
    is_tobacco |= has_time(smoked[:2]) or says(smoked[:1], "history")
    named = [] if is_tobacco else core(smoked)
    if has(named, "number", "determiner"):
        return right
    return [right[0].retagged("finite"), supplied("smoking", "gerund"), *named, *right[1:]]


def _may_start_with_verb(piece: Tokens) -> bool:
    if says(piece[:1], "newly"):
        return False
    return any(token.tag in VERBS or token.can_be("base", "ing") for token in without_adverbs(piece)[:1])


def _cut(first: Clause, right: Tokens, closing: Joint) -> list[Tokens]:
    completed = with_auxiliaries(first, right, closing)
    if completed is None or has(first.rest, "relative", "doubtful") or not _is_complete(first, right):
        return []
    # In "went hiking the previous day and spent hours in the sun", that day dates both.
    is_dated = says(first.rest[-2:-1], "previous") and cued(first.rest[-1:], "time units")
    if _hides_clause(first.rest) or (is_dated and is_past(first.finite_verb) and right[0].can_be("past")):
        return []
    if _is_same_outing(first, completed) or _awaits_duration(first, completed):
        return []
    # Without "is repeated", what the test shows would pass for its first result.
    if first.main_verb.word == "repeated":
        return []
    # A hedge or a "would have" may hold for the second verb too.
    is_unreal = says(first.verb, "would", "could", "should", "might") and says(first.verb, "have")
    if is_unreal or says(first.verb, "presumably", "probably", "possibly", "reportedly", "apparently", "likely"):
        return []
    if _needs_first_object(first, completed) or not _agrees(first, completed):
        return []
    lead = lead_for(first, completed)
    # In "For months, she has been anxious and lost weight", the second verb only looks like a past tense.
    is_perfect = first.main_verb.word == "been" and without_adverbs(right)[0].tag == "participle"
    if is_perfect and has_time(first.lead) and not lead and not has_time(completed):
        return []
    are_ongoing = len(completed) > len(right) and first.main_verb.tag == "gerund"
    # "Has not drunk or smoked for 3 years": the first denial is true with the time, and may be false without it.
    is_shared = are_ongoing or (closing.is_alternative and not has_time(first.tokens))
    tail = shared_tail(right) if is_shared and not has_time(first.rest) else []
    tail = manner(right) if are_ongoing and not first.rest and not tail else tail
    return [first.tokens + tail, lead + first.subject + _former(first, completed, closing) + completed]


def _is_same_outing(first: Clause, second: Tokens) -> bool:
    """In "went on a hike and drank from a stream", the drinking would lose its place and time."""
    verb = second[index_of(second, "finite")]
    are_past = is_past(first.finite_verb) and is_past(verb) and not auxiliary_kind(verb)
    return are_past and cued(first.verb + first.rest, "outings") and not has_time(second)


def _awaits_duration(first: Clause, second: Tokens) -> bool:
    """In "has smoked a pack daily and has drunk beer for 20 years", the years may be those of both habits."""
    are_perfect = says(first.verb[:1], "has") and says(second[:1], "has") and has(second[1:2], "participle")
    is_habit = first.main_verb.tag == "participle" and says(first.rest[-1:], "daily", "day", "weekly", "week")
    is_undated = not says(first.tokens, "for", "since", "over", "during") and not first.lead
    return are_perfect and is_habit and is_undated and cued(shared_tail(second), "time units")


def _former(first: Clause, second: Tokens, closing: Joint) -> Tokens:
    """In "Menses previously came monthly and lasted 5 days", both are of the past."""
    verb = second[index_of(second, "finite")]
    is_timed = cued(second[: index_of(second, "conjunction")], "times")
    goes_on = closing.conjunction == "and" and is_past(verb) and not is_timed and verb not in first.verb
    return first.verb[:1] if goes_on and says(first.verb[:1], "previously", "formerly") else []


def _hides_clause(rest: Tokens) -> bool:
    """After ", and the output decreased", the next verb is the output's, though "decreased" looks like a participle."""
    opened = rest[last_index_of(rest, "subordinator") :] if has(rest, "subordinator") else []
    if says(opened[:1], "because", "when", "while", "although") and has(opened[1:2], "determiner"):
        # The tagger has missed that clause's verb.
        return not has(opened, "finite")
    starts = [joint.end for joint in joints(rest) if joint.has_comma and joint.conjunction]
    last = rest[starts[-1] :] if starts else []
    return has(last[:1], "noun", "adjective", "determiner") and any(
        word.tag == "participle" and word.cued("changing") for word in last
    )


def _agrees(first: Clause, second: Tokens) -> bool:
    """Whether the second verb can be the subject's. Writers drop the patient: "Her BNP was high and was admitted"."""
    subject, verbs = first.subject, verb_group(without_adverbs(second))
    verb, noun = second[index_of(second, "finite")], head(subject)
    if says(subject[:1], "there", "no"):
        return False
    is_several = is_plural(noun) or has(subject, "conjunction")
    if noun.word in ("he", "she", "patient") and not is_several:
        # "He reports the symptoms began and have spread."
        return not is_plural_verb(verb)
    if is_plural(noun) and verb.word in ("is", "was", "has") and verb not in first.verb:
        return False
    is_measured = says(subject[:1], "his", "her") and kind_of(subject) in ("other", "quality")
    is_record = noun.cued("examining", "studies", "records")
    needs_person = verbs[-1].cued("of patients") or (verbs[-1].word == "had" and (is_measured or is_record))
    return not needs_person or is_person(subject) or subject[0].tag == "pronoun"


def _is_complete(first: Clause, right: Tokens) -> bool:
    """In "bathes and dresses himself", the first verb is waiting for the second one's object."""
    verb = first.main_verb
    if without_adverbs(first.rest):
        # An infinitive shares no object with a finite verb: "wakes to urinate and feels tired".
        is_infinitive = first.rest[-1].tag == "base" and has(without_adverbs(right)[:1], "finite")
        return (
            is_infinitive
            or first.rest[-1].tag not in ("preposition", "to", "base")
            or first.rest[-1].word in ("off", "throughout", "before")
        )
    if first.is_copular and says(first.rest[-1:], "well"):
        return True
    if first.is_passive:
        # The "for pneumonia" of "was admitted and treated for pneumonia" is the reason for both.
        has_reason = verb.cued("arriving") and says(right[1:2], "for")
        is_own_step = not has_reason if is_person(first.subject) else verb.cued("testing", "care", "describing")
        return is_own_step or not has(right[1:2], "preposition")
    is_denied_act = verb.cued("basic acts") and is_negated(first.verb)
    # In "drank and smoked at parties", the closing words may say how the first is done too.
    may_share = has(right[1:], "adverb", "preposition") and not auxiliary_kind(right[0]) and len(first.verb) == 1
    needs_nothing = verb.cued("intransitive") or (verb.cued("objectless") and not may_share)
    return (bool(first.rest) and not auxiliary_kind(verb)) or needs_nothing or is_denied_act


def _after_inner_clause(first: Clause, right: Tokens, joint: Joint) -> list[Tokens]:
    """After "a rash that itches", the next verb may be the rash's or the patient's."""
    verbs = verb_group(without_adverbs(right))
    if verbs[0].tag != "finite" or joint.conjunction not in ("and", "but"):
        return []
    inner = last_index_of(first.rest, "finite")
    before = without_adverbs(first.rest[:inner][::-1])[::-1]
    if _is_outer_verb(first, before, verbs, joint):
        second = lead_for(first, right) + first.subject + right
        return [] if _needs_first_object(first, right) else [first.tokens, second]
    are_complete = (
        inner + 1 < len(first.rest)
        and (len(right) > len(verbs) or verbs[-1].cued("of complaints"))
        and not has(right[1:], "conjunction")
    )
    is_relative = says(before[-1:], "that", "which") and not joint.has_comma
    if are_complete and is_relative and not _could_be_outer(first, before, verbs):
        return [first.tokens, first.head + before + right]
    return []


def _is_outer_verb(first: Clause, before: Tokens, verbs: Tokens, joint: Joint) -> bool:
    if not is_person(first.subject):
        return False
    is_passive = verbs[-1].tag == "participle" and any(auxiliary_kind(token) == "be" for token in verbs)
    if head(first.subject).cued("clinicians"):
        return verbs[-1].cued("clinical") and not is_passive
    if says(before[-1:], "that", "which"):
        is_personal = verbs[-1].cued("personal", "speech") or (
            verbs[-1].tag == "gerund" and verbs[-1].cued("suffering")
        )
        return is_personal and verbs[-1].classes.verb != "travel" and not is_passive
    # Where the inner subject is the same person, the statement holds whichever clause the verb is in.
    is_same = says(before[-1:], "he", "she") and says(first.subject, before[-1].word, "patient")
    is_asserted = not (first.main_verb.cued("opinion") or is_negated(first.verb) or says(before, "if", "that"))
    # "When he was 4 years old" is complete, and no verb goes on from it.
    is_age = says(first.rest[-1:], "old")
    if is_same and is_asserted and (joint.has_comma or joint.conjunction == "but" or is_age):
        return True
    return verbs[0].cued("speech") and verbs[0].can_be("s") and not cued(before, *OTHER_PEOPLE)


def _could_be_outer(first: Clause, before: Tokens, verbs: Tokens) -> bool:
    if is_negated(first.verb + before):
        return True
    if is_person(first.subject):
        is_course = verbs[-1].cued("of complaints", "consequences")
        named = before[last_index_of(before, "preposition") + 1 : -1] or before
        if is_course and (is_finding(named) or is_finding(named[-1:])):
            return False
        is_personal = verbs[0].cued("linking", "clinical", "suffering", "intransitive", "arriving")
        return is_personal or bool(auxiliary_kind(verbs[0]))
    return not first.main_verb.cued("finding") or verbs[0].cued("finding")


def _needs_first_object(first: Clause, second: Tokens) -> bool:
    """Whether the second verb says nothing without the first: "the pain comes and goes"."""
    verbs = verb_group(without_adverbs(second))
    after = without_adverbs(second)[len(verbs) :]
    is_bare = not after or after[0].tag in (",", "conjunction")
    last = verbs[-1]
    is_complete = last.tag == "participle" or last.cued("objectless", "intransitive", "changing", "basic acts")
    return needs_earlier_object(first.subject, second) or (is_bare and not is_complete)
