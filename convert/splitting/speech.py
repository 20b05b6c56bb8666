"""Reported speech: "She says that the pain is dull and has worsened" is cut inside its frame."""

from collections.abc import Callable
from itertools import pairwise

from convert.grammar.clauses import (
    Clause,
    Joint,
    is_negated,
    is_past,
    joints,
    parse_clause,
    verb_group,
    without_adverbs,
)
from convert.grammar.noun_phrases import head, is_person
from convert.grammar.tokens import Tokens, cued, has, index_of, says
from convert.splitting.borrowing import standing_alone
from convert.splitting.context import leans_back, without_linker


def reports_speech(clause: Clause) -> bool:
    if frame := _frame(clause):
        return parse_clause(clause.tokens[len(frame) :]) is not None
    # These verbs always have a clause after them, even where the tagger missed its verb.
    return clause.main_verb.classes.verb in ("state", "say") and has(clause.rest[:1], "determiner", "pronoun")


def split_speech(clause: Clause, split: Callable[[Tokens], list[Tokens]]) -> list[Tokens]:
    frame = _frame(clause)
    if not frame:
        return []
    said = clause.tokens[len(frame) :]
    inner = parse_clause(said)
    # After "is informed that", nothing marks where the message ends and the story goes on.
    if inner is None or (clause.is_passive and has(inner.rest, "finite")):
        return []
    for joint in joints(inner.rest):
        if joint.conjunction in ("and", "but"):
            left = frame + inner.up_to(joint.start).tokens
            right = _outside_frame(clause, inner, joint)
            if right is not None:
                return [left, right] if right else []
    first, *later = split(said)
    framed = [piece if _is_reading(piece, inner) else frame + piece for piece in later]
    return [frame + first, *framed] if later else []


def _is_reading(piece: Tokens, inner: Clause) -> bool:
    """A measurement or an examination is the record's, though it follows "she says that she is well and"."""
    clause = parse_clause(piece)
    if clause is None or clause.subject[-1] in inner.subject:
        return False
    is_part = head(clause.subject).word in ("examination", "exam", "review of systems", "vital signs", "vitals")
    return (is_part and not is_past(clause.finite_verb)) or (clause.is_copular and has(clause.rest[:1], "number"))


def what_is_said(tokens: Tokens) -> Tokens:
    """The sentence without any "She says that"."""
    clause = parse_clause(tokens)
    return tokens[len(_frame(clause)) :] if clause else tokens


def _frame(clause: Clause) -> Tokens:
    verb, rest = clause.main_verb, clause.rest
    if not rest or is_negated(clause.verb):
        return []
    # Each thing that somebody "is concerned" about is a cause for concern.
    for at, (word, following) in enumerate(pairwise([verb, *rest[:2]])):
        if following.word == "because" and word.word in ("concerned", "worried"):
            return clause.head + rest[: at + 1]
    if not verb.cued("speech", "finding"):
        return []
    that = index_of(rest[:4], "relative")
    if says(rest[that : that + 1], "that") and (that == 0 or verb.classes.verb in ("tell", "inform")):
        return clause.head + rest[: that + 1 + has(rest[that + 1 : that + 2], ",")]
    inner = parse_clause(rest)
    is_plain = inner is not None and not has(inner.head, ",", "conjunction", "relative", "subordinator", ":")
    return clause.head if is_plain and verb.cued("speech") else []


def _outside_frame(outer: Clause, inner: Clause, joint: Joint) -> Tokens | None:
    """What follows the joint as a piece of its own; None if it is part of what is said; empty if that is unclear."""
    right = inner.rest[joint.end :]
    if right[0].word == "that":
        has_listener = outer.main_verb.classes.verb in ("tell", "inform")
        listener = outer.rest[: index_of(outer.rest, "relative")] if has_listener else []
        second = parse_clause(right[1:])
        first = Clause([], inner.subject, inner.verb, inner.rest[: joint.start])
        said = second and (standing_alone(first, second) if leans_back(right[1:]) else right[1:])
        return outer.head + listener + right[:1] + said if said else []
    if has(without_adverbs(right)[:1], "finite"):
        return _speakers_verb(outer, inner, right)
    second = parse_clause(without_linker(right))
    if second and joint.has_comma and not has(second.head, "conjunction"):
        # What "is now" so is no part of what somebody noticed last week.
        is_later = is_past(outer.finite_verb) and not is_past(second.finite_verb) and says(second.tokens, "now")
        if is_later or second.main_verb.cued("speech"):
            return standing_alone(outer, second) or []
    # After "He says that it hurts, and", "he asks for morphine" is the narrator's.
    return [] if second and second.main_verb.cued("narrated") else None


def _speakers_verb(outer: Clause, inner: Clause, right: Tokens) -> Tokens | None:
    """The speaker goes on in "... and denies fever", and so does any person's verb after a thing."""
    verbs = verb_group(without_adverbs(right))
    is_thing = not is_person(inner.subject) and not says(inner.subject, "they")
    is_personal = verbs[-1].cued("personal", "speech") and verbs[-1].classes.verb not in ("travel", "work", "see")
    is_personal &= verbs[0].word not in ("is", "are", "was", "were") or verbs[-1].tag == "gerund"
    if (verbs[0].cued("speech") and verbs[0].can_be("s")) or (is_personal and is_thing):
        return [] if leans_back(right) else outer.subject + right
    is_speaker = says(outer.subject, inner.subject[0].word) or head(outer.subject).word == "patient"
    is_same = says(inner.subject, "he", "she") and is_speaker
    # In "His wife says that he is tired and is worried", either of them could be worried.
    is_concerned = cued(right[:4], "attending to") or says(right[:3], "afraid", "fears", "thinks", "suspects")
    is_either = is_concerned if not is_thing else verbs[-1].word in ("has", "had", "feels")
    return [] if is_either and not is_same else None
