"""Actions that one word governs: "difficulty climbing stairs and combing her hair", "able to sit and crawl"."""

from convert.grammar.clauses import Clause, cut_at, has_time, is_negated, joints
from convert.grammar.closed_classes import is_usual_verb
from convert.grammar.noun_phrases import shared_tail
from convert.grammar.tokens import Tokens, cued, has, index_of
from convert.splitting.context import leans_back


def split_actions(clause: Clause) -> list[Tokens]:
    tokens = clause.tokens
    if not cued(tokens, "abilities"):
        return []
    first_joint = len(clause.head) + index_of(clause.rest, "conjunction", ",")
    starts = [index + 1 for index in range(len(clause.head) - 1, first_joint - 1) if tokens[index].cued("abilities")]
    if not starts or has(clause.rest, "finite", "relative"):
        return []
    start = starts[-1] + (tokens[starts[-1]].word == "to")
    frame, actions = tokens[:start], tokens[start:]
    form = "base" if frame[-1].word == "to" else "ing"
    cuts = [joint for joint in joints(actions) if _starts_action(actions[joint.end :], form)]
    if not cuts or not actions[0].can_be(form) or not cuts[-1].conjunction or cuts[-1].conjunction == "but":
        return []
    items = cut_at(actions, cuts)
    is_clear = cuts[-1].is_alternative == is_negated(frame[len(clause.lead) :])
    has_inner_series = any(has(item, "subordinator", "conjunction", ",") for item in items[:-1])
    if not is_clear or not all(items) or any(map(leans_back, items)) or has_inner_series:
        return []
    tail = shared_tail(items[-1])
    is_conditioned = cued(items[-1][: len(items[-1]) - len(tail)], "circumstances")
    # "Opening and closing jars" share their object. "Dressing" needs no "himself".
    shares_object = len(items[-2]) == 1 and len(items[-1]) > len(tail) + 1 and not items[-1][1].word.endswith("self")
    if is_conditioned or shares_object:
        return []
    return [frame + item + ([] if item is items[-1] or has_time(item) else tail) for item in items]


def _starts_action(tokens: Tokens, form: str) -> bool:
    verb = tokens[0]
    if form == "ing":
        return verb.can_be("ing") and not verb.cued("whole", "local") and not cued(tokens[1:2], "whole", "local")
    has_object = has(tokens[1:2], "determiner", "object", "number")
    return verb.can_be("base") and (has_object or is_usual_verb(verb) or not verb.classes.noun)
