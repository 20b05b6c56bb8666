"""Where a list starts: after the verb, or after words such as "history of"."""

from convert.grammar.clauses import Clause, has_time, is_negated, is_plural, joints, without_adverbs
from convert.grammar.closed_classes import auxiliary_kind
from convert.grammar.noun_phrases import core, ends_in_time_unit, head, is_finding, is_person, takes_list
from convert.grammar.tokens import Tag, Token, Tokens, has, index_of, says
from convert.splitting.visits import find_visit

_OBJECT_STARTS: tuple[Tag, ...] = ("determiner", "noun", "adjective", "number", "adverb", "participle", "gerund")
# No list starts straight after one of these.
_INSIDE_ITEM = frozenset(("noun", "adjective", "number", ",", "conjunction"))


def list_starts(clause: Clause) -> list[int]:
    """Where in the rest a list could start, the likeliest first."""
    rest = clause.rest[: index_of(clause.rest, "finite", "subordinator", "relative")]
    first_joint = index_of(rest, "conjunction", ",")
    links = [at for at, word in enumerate(rest[:-1]) if word.tag not in _INSIDE_ITEM or word.can_be("ing")]
    starts = [index + 1 for index in links if _introduces_list(clause, index)]
    governed = [start for start in reversed(starts) if start <= first_joint]
    direct = _object_start(rest) if _takes_object(clause) else []
    if governed and direct and _returns_to_verb(rest[: governed[0]], rest[governed[0] :]):
        governed, direct = direct, governed[:1]
    return [*governed, *direct, *(start for start in starts if start not in governed)]


def _object_start(rest: Tokens) -> list[int]:
    """After the verb's own adverbs. In "denies ever coughing", the adverb is the first item's."""
    start = next((index for index in range(len(rest)) if rest[index].tag != "adverb" or _modifies(rest[index:])), 0)
    is_object = has(rest[start : start + 1], *_OBJECT_STARTS) and not (start and rest[start].can_be("ing"))
    return [start] if is_object else []


def _modifies(tokens: Tokens) -> bool:
    """Whether the opening adverb belongs to the word after it: "has mildly swollen ankles"."""
    is_degree = tokens[0].word.endswith("ly") or tokens[0].cued("degrees")
    return is_degree and has(tokens[1:2], "adjective", "participle", "number") and not tokens[0].cued("linkers")


def _takes_object(clause: Clause) -> bool:
    verb = clause.main_verb
    if clause.is_copular:
        is_inventory = head(clause.subject).cued("inventories") and not says(clause.rest[1:2], "for", "with", "to")
        return is_inventory or clause.subject[0].word == "there"
    if clause.is_passive:
        return verb.cued("ditransitive")
    # In "shows his vision to be poor", the object is the subject of a clause.
    has_clause = "to be" in " ".join(token.word for token in clause.rest)
    return (bool(auxiliary_kind(verb)) or verb.cued("finding", "speech", "listing")) and not has_clause


def _introduces_list(clause: Clause, index: int) -> bool:
    rest, token = clause.rest, clause.rest[index]
    if token.tag == ":":
        # After "two cysts:", no one item is all that was counted.
        return not has(rest[:index], "number")
    if token.word in ("because of", "due to", "including", "without"):
        return True
    if clause.is_copular and token.word in ("at", "in", "the") and says(rest[index + 2 : index + 3], "percentile"):
        return not has(rest[:index], "noun")
    if token.word == "for" and [word for word in rest if word.word == "percentile"] == rest[index - 1 : index] != []:
        return not has(rest[index:], "number")
    if token.word == "with" and (rest[index + 1].word == "no" or _describes_only(clause, index)):
        return True
    if token.cued("complaint") and is_finding(rest[index + 1 :]) and _opens_reason(clause, token):
        return True
    if token.word in ("having", "experiencing", "taking", "using", "developing"):
        return not without_adverbs(rest[:index])
    earlier = reversed(clause.verb + rest[:index])
    before = next(word for word in earlier if word.tag != "adverb" or word.cued("negators"))
    is_stretch = token.word == "of" and ends_in_time_unit(before)
    is_stretch &= rest[index + 1].word != "age" and not says(rest[:index], "per")
    return is_stretch or (before.word, token.word) == ("to", "have") or takes_list(before, token)


def _opens_reason(clause: Clause, token: Token) -> bool:
    visit = find_visit(clause)
    return visit is not None and visit.reason[:1] == [token]


def _describes_only(clause: Clause, index: int) -> bool:
    """After "is combative with" or "shows a thin man with", the findings cannot go on from the verb."""
    before = clause.rest[:index]
    if not before or has(before, "conjunction") or not is_finding(clause.rest[index + 1 :]):
        return False
    is_linking = clause.is_copular or clause.main_verb.cued("linking")
    is_predicate = is_linking and not has(before, "noun")
    return is_predicate or (
        before[-1].tag == "noun" and is_person(before[-1:]) and not is_plural(before[-1]) and not says(before, "in")
    )


def _returns_to_verb(cue: Tokens, listed: Tokens) -> bool:
    """Whether later items are the verb's objects, not the cue's: "shows signs of ischemia and a large mass"."""
    later = [listed[joint.end :] for joint in joints(listed)]
    if is_negated(cue) or says(cue, "history") or has_time(cue) or says(cue[-1:], "with", "including", ":"):
        return False
    return any(len(core(item)) > 1 for item in later)
