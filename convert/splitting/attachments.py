"""A second finding that "with" attaches to the first: "The abdomen is soft with no guarding"."""

from itertools import pairwise

from convert.grammar.clauses import Clause, agreeing, cut_at, has_time, is_negated, is_past, is_plural, joints, trimmed
from convert.grammar.noun_phrases import (
    core,
    head,
    is_finding,
    is_measure,
    is_own_site,
    is_person,
    kind_of,
    modifiers,
    trailing,
    without_adjective_joints,
)
from convert.grammar.tokens import Token, Tokens, cued, has, index_of, says
from convert.splitting.sharing import is_rated_test
from convert.text.lexicon import cue_pattern

LINKS = ("with", "without", "along with", "together with")


def split_attached_finding(clause: Clause) -> list[Tokens]:
    if not says(clause.rest, *LINKS) or not clause.verb:
        return []
    clause = _as_state(clause)
    rest = clause.rest
    # In "a boy with a rash that spares the face", the last clause is the rash's.
    if any(word.cued("female", "male", "neutral") and link.word == "with" for word, link in pairwise(rest)):
        rest = rest[: index_of(rest, "relative")]
    is_related = any(token.cued("joint", "leaning", "summing") and token.word != "both" for token in rest)
    # A comma before "along with" closes the first finding, with any time that it has.
    beside = next((at for at, word in enumerate(rest) if word.word == "along with" and has(rest[at - 1 : at], ",")), 0)
    is_timed = has_time(rest[beside:] if not is_past(clause.finite_verb) else rest)
    if is_related or is_timed or is_negated(clause.verb) or has(rest, "finite", "relative", "subordinator", ":"):
        return []
    cuts = [beside] if has_time(rest) else [at for at, token in enumerate(rest) if token.word in LINKS]
    return next(filter(None, (_cut(clause, cut) for cut in cuts)), [])


def _as_state(clause: Clause) -> Clause:
    """Before a finding, "is distended with" tells how a part is, and not what was done to it with something."""
    if clause.main_verb.cued("linking") and cued(clause.rest[:1], "stative"):
        return Clause(
            clause.lead, clause.subject, clause.verb, [clause.rest[0].retagged("adjective"), *clause.rest[1:]]
        )
    is_state = clause.is_passive and clause.main_verb.cued("stative")
    if not is_state or not says(clause.verb[:1], "is", "are", "was", "were") or is_negated(clause.verb):
        return clause
    state = [*clause.verb[1:-1], clause.main_verb.retagged("adjective")]
    return Clause(clause.lead, clause.subject, clause.verb[:1], state + clause.rest)


def _cut(clause: Clause, cut: int) -> list[Tokens]:
    first, second = trimmed(clause.rest[:cut]), clause.rest[cut + 1 :]
    link = clause.rest[cut]
    if link.word == "without":
        if says(second, "and"):
            return []
        second = [link.reworded("no", "determiner"), *second[says(second[:1], "a", "an", "any", "the") :]]
    if (
        not first
        or not second
        or has(first, "gerund", "doubtful")
        or has(first[-2:], "participle")
        or is_negated(first)
    ):
        return []
    if cued(first[-2:], "takes with") or says(first, "history") or not _can_stand(second):
        return []
    if _lists_findings(clause, first):
        frame = first[: frame_length(clause, first)]
        found = without_adjective_joints(first[len(frame) :])
        if not found or any(map(is_finding, _parts(found)[1:])) or has(trailing(found)[:1], "conjunction"):
            return []
        is_part = head(second).cued("of the first") and not cued(modifiers(second), "sites")
        is_held = _holds_findings(clause, found) and not is_part and not says(second, "abnormalities")
        is_held |= link.word == "along with" and is_finding(found) and cued(second, "sites")
        is_apart = is_held or all(_is_apart(found, part, link) for part in _parts(second))
        return [clause.head + first, _frame_for(clause, second) + frame + second] if is_apart else []
    # In "The leg is stiff with difficulty walking", the leg has no difficulty.
    is_persons = kind_of(second) == "whole" and not cued(core(second), "self-placed") and not is_person(clause.subject)
    # In "Blisters are present along with scratches", the blisters have no scratches.
    is_beside = link.word in ("along with", "together with") and not is_person(clause.subject)
    is_described = _describes(clause, first) or (clause.is_copular and head(second).cued("of tracings"))
    # A sign that can't be counted makes no sentence with its article: "has a rebound".
    is_miscounted = len(second) == 2 and says(second[:1], "a", "an") and not second[1].cued("counted", "lesions")
    if is_persons or is_beside or is_miscounted or not is_described:
        return []
    verb = "had" if is_past(clause.finite_verb) else "have" if is_plural(head(clause.subject)) else "has"
    return [clause.head + first, [*clause.lead, *clause.subject, link.reworded(verb, "finite"), *second]]


def _holds_findings(clause: Clause, first: Tokens) -> bool:
    """Whether the first is the whole of what was examined, so that any finding after it keeps its place.

    So it is in "Examination shows a thin man with ..." and "Abdominal examination shows a soft abdomen with ...".
    """
    # A tracing has no sites, so nothing in it is a feature of anything else.
    if head(clause.subject).word in ("ecg", "ekg", "electrocardiogram"):
        return is_finding(first) or head(first).word == "rhythm"
    if not has(first, "adjective") or not cued(clause.head, "examining"):
        return False
    is_region = head(first).cued("examined whole") and cued(clause.lead + clause.subject, "sites", "positions")
    is_plain = not trailing(first) or first[-1].word == "distress"
    return (is_person(first) and not is_plural(head(first)) and is_plain) or is_region


def _parts(tokens: Tokens) -> list[Tokens]:
    return [part for part in cut_at(tokens, list(joints(tokens))) if part and kind_of(part) != "modifier"]


def _can_stand(second: Tokens) -> bool:
    """Whether the words state a finding, and not a circumstance as in "is painful with movement"."""
    parts = _parts(second)
    if not parts or is_person(parts[0]):
        return False
    is_rated = cued(modifiers(parts[0]), "lessened") or _is_reading(parts[0]) or says(second[:1], "a", "an")
    if head(parts[0]).cued("routines", "manoeuvres") and not is_rated:
        return False
    if says(second[:1], "his", "her", "the", "outstretched", "up to") or (
        head(parts[0]).cued("treatments") and not is_negated(second)
    ):
        return False
    is_finding_or_value = is_finding(parts[0]) or all(map(_is_reading, parts))
    return is_negated(second[:1]) or is_finding_or_value or head(parts[0]).cued("self-placed")


def _is_reading(phrase: Tokens) -> bool:
    name = " ".join(token.word for token in core(phrase))
    return is_measure(phrase) and bool(
        cue_pattern("text/measurements", "vital signs", "body size", "analytes").search(name)
    )


def _lists_findings(clause: Clause, first: Tokens) -> bool:
    is_reported = clause.main_verb.cued("finding") and not clause.is_passive
    is_had = clause.main_verb.classes.verb == "have" and is_person(clause.subject)
    return is_reported or is_had or clause.subject[0].word == "there" or bool(frame_length(clause, first))


def frame_length(clause: Clause, first: Tokens) -> int:
    """The "notable for" of "The examination is notable for"."""
    return 2 if clause.is_copular and head(clause.subject).cued("examining") and says(first[1:2], "for") else 0


def _frame_for(clause: Clause, second: Tokens) -> Tokens:
    is_there = clause.subject[0].word == "there"
    return agreeing(clause.head, plural=is_plural(head(_parts(second)[0]))) if is_there else clause.head


def _is_apart(first: Tokens, second: Tokens, link: Token) -> bool:
    """Whether the second is a finding in its own right, and no feature of the first as in "a mass with necrosis"."""
    is_feature = head(first).cued("features") and has(modifiers(first), "adjective")
    if not is_finding(first) and not is_measure(first) and not is_feature:
        return False
    noun, after = head(second), trailing(second)
    # In "weak breath sounds with dullness at the left base", the place is that of both.
    is_unplaced = not trailing(first) and not is_own_site(first) and kind_of(first) != "whole"
    if (is_unplaced and cued(after, "sites")) or cued(after[:1], "circumstances"):
        return False
    if cued(core(second), "self-placed"):
        return not says(first, "left", "right") or not noun.cued("sided", "tested by site", "of the chest")
    # "A seizure without loss of consciousness" denies nothing of other times.
    if link.word == "without":
        return False
    if _are_unrelated(first, second):
        return True
    if cued(first, "lesions") or says(first, "left", "right") or cued(second, "relative places", "aspects"):
        return False
    if kind_of(second) == "whole":
        return not noun.cued("vague findings") and not head(first).cued("diseases")
    is_placed = cued(modifiers(second) + trailing(second), "sites", "positions") or kind_of(second) == "site"
    return is_placed and is_finding(second) and kind_of(first) != "local"


def _are_unrelated(first: Tokens, second: Tokens) -> bool:
    """Each has its own rating or its own site: "fever with poor feeding", "anemia with a high CRP"."""
    kind = kind_of(second)
    if _is_reading(first) and _is_reading(second):
        return True
    if is_rated_test(second):
        return kind_of(first) == "whole" or is_rated_test(first)
    if trailing(second):
        are_placed = all(cued(trailing(one), "sites") for one in (first, second))
        return are_placed and kind == "local" and not cued(first, "lesions")
    return head(first).cued("whole") and kind == "quality" and cued(modifiers(second), "essential")


def _describes(clause: Clause, first: Tokens) -> bool:
    """Whether adjectives say how somebody or a part of them is: "is lethargic", "appears soft and flat"."""
    is_linking = clause.is_copular or clause.main_verb.cued("linking")
    is_holder = is_person(clause.subject) or kind_of(clause.subject) == "site" or head(clause.subject).cued("lesions")
    # The words after "tender" may say how it was found, but not where.
    after = first[index_of(first, "preposition") :]
    first = first[: -len(after)] if after and after[-1].cued("examining") and not cued(after, "sites") else first
    is_plain = not has(clause.subject, "conjunction") and not has(first, "noun", "preposition", "determiner", "to")
    is_in_distress = is_person(clause.subject) and says(first[:1], "in") and says(first[-1:], "distress")
    return is_linking and is_holder and ((is_plain and has(first[-1:], "adjective")) or is_in_distress)
