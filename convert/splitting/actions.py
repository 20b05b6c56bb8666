"""Actions that one word governs: "difficulty climbing stairs and combing her hair", "able to sit and crawl"."""

from convert.grammar.clauses import Clause, cut_at, has_time, is_negated, joints
from convert.grammar.closed_classes import is_usual_verb
from convert.grammar.noun_phrases import shared_tail
from convert.grammar.tokens import Token, Tokens, cued, has, index_of, says
from convert.splitting.context import leans_back


def split_actions(clause: Clause) -> list[Tokens] | None:
    tokens = clause.tokens
    first_joint = len(clause.head) + index_of(clause.rest, "conjunction", ",")
    start = max(
        (i + 1 for i in range(len(clause.head) - 1, first_joint - 1) if tokens[i].cued("abilities")), default=None
    )
    if (
        start is None
        or has(tokens[len(clause.head) :], "finite", "relative")
        or has(tokens[len(clause.head) : start], "conjunction", ",")
    ):
        return None
    start += tokens[start].word == "to"
    frame, actions = tokens[:start], tokens[start:]
    form = "base" if frame[-1].word == "to" else "ing"
    found = list(joints(actions))
    cuts = [joint for joint in found if _starts_action(actions[joint.end :], form)]
    if not cuts or not actions[0].can_be(form) or not cuts[-1].conjunction or cuts[-1].conjunction == "but":
        return None
    items = cut_at(actions, cuts)
    negated = is_negated(frame[len(clause.lead) :])
    is_clear = cuts[-1].is_alternative == negated or (negated and frame[-1].cued("speech"))
    if not is_clear or not all(items) or any(map(leans_back, items)) or not all(map(_is_complete, items[:-1])):
        return None
    tail = shared_tail(items[-1])
    is_conditioned = cued(items[-1][: len(items[-1]) - len(tail)], "circumstances")
    if is_conditioned or (len(items[-2]) == 1 and len(items[-1]) > len(tail) + 1):
        return None
    return [frame + item + ([] if item is items[-1] or has_time(item) else tail) for item in items]


def _starts_action(tokens: Tokens, form: str) -> bool:
    verb = tokens[0]
    if form == "ing":
        return verb.can_be("ing") and not verb.cued("whole", "local") and not cued(tokens[1:2], "whole", "local")
    return verb.can_be("base") and _is_verb(verb, tokens[1:2])


def _is_verb(verb: Token, following: Tokens) -> bool:
    return has(following, "determiner", "object", "number") or is_usual_verb(verb) or not verb.classes.noun


def _is_complete(action: Tokens) -> bool:
    return not has(action, "subordinator", "conjunction", ",") and not says(action, "after", "before", "without", "by")
