"""Predicates after a linking verb: "The abdomen is soft, nontender, and not distended"."""

from itertools import pairwise

from convert.grammar.clauses import (
    Clause,
    Joint,
    cut_at,
    has_time,
    is_negated,
    is_past,
    joints,
    trimmed,
    without_adverbs,
)
from convert.grammar.noun_phrases import core, head, is_person, kind_of, shared_tail
from convert.grammar.tokens import Tokens, cued, has, index_of, says
from convert.splitting.context import leans_back
from convert.splitting.tails import manner

_DESCRIBING = ("adjective", "participle", "gerund")


def split_predicates(clause: Clause) -> list[Tokens]:
    start = _predicate_start(clause)
    if start is None or has(clause.rest, ":", "doubtful") or says(clause.rest, "respectively"):
        return []
    frame, rest = clause.tokens[:start], clause.tokens[start:]
    cuts = _cuts(rest)
    items = cut_at(rest, cuts)
    if not cuts or _depend_on_each_other(items) or _describes_rate(clause, items):
        return []
    # "Is positive for" opens a list of nouns, which only a second result ends.
    if says(clause.rest[1:2], "for") and not all(says(item[:2], "positive", "negative") for item in items):
        return []
    if items[0][0].word in ("not", "neither") and items[0][1:] and not is_negated(frame) and cuts[-1].is_alternative:
        frame, items[0] = [*frame, items[0][0].reworded("not", "adverb")], items[0][1:]
    # How far does the "not" reach in "not alert and oriented"?
    is_unclear = says(items[0], "not") and cuts[0].conjunction == "and" and not cuts[0].has_comma
    if is_unclear or cuts[-1].is_alternative != is_negated(frame[len(clause.lead) :]):
        return []
    tail = shared_tail(items[-1]) or [token for token in items[-1][-1:] if token.word in ("bilaterally", "throughout")]
    tail = manner(items[-1]) if all(item[0].word.endswith("ing") for item in items) and not tail else tail
    tail = _shared_setting(items[-2], items[-1]) or tail
    # In "regular but painful, with cramps starting a day before", the time is that of the cramps.
    tail = [] if any(a.tag == "," and b.word == "with" for a, b in pairwise(items[-1])) else tail
    shared = [item if has_time(item) or has(item, "preposition") else item + tail for item in items[:-1]]
    return [frame + item for item in [*shared, items[-1]]]


def _describes_rate(clause: Clause, items: list[Tokens]) -> bool:
    """In "The respiratory rate is 28/min and shallow", it is the breaths that are shallow."""
    is_rate = head(clause.subject).word == "rate" and has(items[0], "number")
    return is_rate and any(not has(item, "number") and not item[-1].word.endswith("regular") for item in items)


def _depend_on_each_other(items: list[Tokens]) -> bool:
    """True of "CD3- and CD5-positive", "sometimes pale and loose" and "drowsy and then unconscious"."""
    if any(item[-1].word.endswith("-") for item in items) or any(
        word.cued("joint") and word.word != "than" for word in items[0]
    ):
        return True
    is_occasional = says(items[0][:1], "sometimes", "occasionally", "often", "usually", "intermittently")
    # A grade such as "3/5 with flexion" counts nothing that went before.
    later = [item[1:] if "/" in item[0].word and item[1:] else item for item in items[1:]]
    return is_occasional or any(says(item[:1], "then", "last") or leans_back(item) for item in later)


def _predicate_start(clause: Clause) -> int | None:
    verb, start = clause.main_verb, len(clause.head)
    words = [token.word for token in clause.rest[:5]]
    if not words or says(clause.subject, "there"):
        return None
    if words[:2] == ["to", "be"]:
        return start + 2 if verb.cued("linking") or verb.word in ("found", "noted") else None
    if clause.is_copular or verb.cued("linking"):
        return start
    if verb.classes.verb in ("describe", "characterize") and "as" in words:
        return start + words.index("as") + 1
    if verb.tag == "gerund" and has(clause.rest[:1], ",", "conjunction") and has(clause.rest[1:2], "adjective"):
        return start - 1
    before_adjective = [token.tag for token in clause.rest] == ["conjunction", "adjective"]
    is_state = verb.classes.adjective or verb.cued("describing") or has(clause.rest[:1], ",") or before_adjective
    if clause.is_passive and is_state and not verb.cued("applying", "arriving"):
        return start - 1 - next(index for index, token in enumerate(clause.verb[-2::-1]) if token.tag != "adverb")
    return None


def _cuts(rest: Tokens) -> list[Joint]:
    found = list(joints(rest))
    cuts: list[Joint] = []
    for joint, part in zip(found, cut_at(rest, found)[1:], strict=True):
        previous = rest[cuts[-1].end if cuts else 0 : joint.start]
        if not previous or has(previous, "finite", "relative", "subordinator"):
            break
        if _is_predicate(part, previous) and (cuts or _can_open(previous)):
            cuts.append(joint)
        elif not has(previous, "preposition", "to"):
            break
    # Notes leave the conjunction out: "is sharp, constant, 8/10".
    is_bare_series = cuts == found and not has(rest, "conjunction") and len(cuts) > 1
    while cuts and not cuts[-1].conjunction and not is_bare_series:
        cuts.pop()
    # In "... and thin, brittle hair", the adjectives wait for their noun.
    if cuts and kind_of(rest[cuts[-1].end :]) == "modifier" and _has_noun_after_comma(rest[cuts[-1].end :]):
        return []
    is_mixed = len({cut.is_alternative for cut in cuts if cut.conjunction}) > 1
    last = rest[cuts[-1].end :] if cuts else []
    return [] if is_mixed or index_of(last, "finite") < index_of(last, "relative", "subordinator") else cuts


def _has_noun_after_comma(item: Tokens) -> bool:
    phrase = item[: index_of(item, "preposition", "subordinator", "relative", "conjunction", "to")]
    is_pair = [token.tag for token in item[:4]] == ["adjective", "conjunction", "adjective", "noun"]
    return is_pair or (has(phrase, ",") and has(phrase, "noun"))


def _bare(item: Tokens) -> Tokens:
    """An item without its opening adverbs, up to any preposition."""
    item = without_adverbs(item) or item[-1:]
    return item[: 1 + index_of(item[1:], "preposition", "to", "subordinator", "adverb", "relative")]


def _can_open(first: Tokens) -> bool:
    bare = _bare(first)
    if not without_adverbs(first) and first[-1].word != "well":
        return False
    if bare[0].tag == "number" or (bare[0].tag == "preposition" and cued(first, "states")):
        return True
    return not has(bare, "determiner") and not has(bare[1:], "noun") and (bare[0].tag in _DESCRIBING or len(bare) == 1)


def _is_predicate(item: Tokens, previous: Tokens) -> bool:
    bare = _bare(item)
    if bare[0].tag == "number":
        # "5/5 in the arms and 3/5 in the legs", but not "between 2 and 3".
        is_placed = all(has(phrase, "preposition", "subordinator") for phrase in (item, previous))
        is_second = is_placed and previous[0].tag == "number" and previous[-1].tag != "number"
        # "120/80 mm Hg supine and 90/60 mm Hg standing".
        is_second |= (
            len(item) == len(previous) == 3 and previous[0].tag == "number" and item[1].word == previous[1].word
        )
        return is_second or bare[0].word.endswith("/10") or says(item[1:2], "out of")
    if says(item[:1], "left", "right") and says(previous[-1:], "left", "right"):
        return False
    if bare[0].tag == "preposition":
        is_where = bare[0].cued("places") and len(previous) == 1 and previous[0].tag == "adjective"
        return bare[0].word == "without" or cued(item, "states") or is_where
    if (
        len(item) == len(previous) == 1
        and previous[0].tag == "adjective"
        and item[0].tag == "noun"
        and item[0].word[-1:] == "y"
    ):
        # An adjective that the lexicon lacks: "rapid and thready".
        return not item[0].classes.groups and kind_of(item) != "whole"
    if bare[0].can_be("ing") and has(item[1:], "adverb") and len(item) == 2:
        # "Is in pain and breathing rapidly."
        return not has(previous, "gerund")
    describes = bare[0].tag in _DESCRIBING or (bare[0].word.endswith("ing") and not has(previous, "noun"))
    if not describes or has(bare[1:], "noun", "determiner") or bare[0].word[:1].isdigit():
        return False
    if bare[0].can_be("past") and bare[0].cued("intransitive", "personal") and not bare[0].classes.adjective:
        return False
    if bare[0].can_be("past") and bare[0].cued("spreads") and not has(previous[:1], "adjective", "adverb"):
        return False
    if not has(previous, "preposition", "to"):
        return True
    # After "tender in the upper", another adjective goes on that phrase.
    is_noun = len(item) == 1 and bare[0].classes.noun and not bare[0].cued("essential")
    may_be_object = is_noun or (bare[0].word.endswith("ing") and not bare[0].cued("of complaints"))
    is_complete = previous[-1].tag != "adjective" or previous[-1].word in ("left", "right")
    return is_complete and not may_be_object


def _shared_setting(before: Tokens, last: Tokens) -> Tokens:
    """The last words of "warm and tender over the knee". With them, "warm" is true however far they reach."""
    bare = _bare(last)
    if len(before) > 1 or bare[0].tag != "adjective" or says(bare, "worse", "better", "worst"):
        return []
    after = last[last.index(bare[-1]) + 1 :]
    after = after[: index_of(after, ",")]
    is_setting = says(after[:1], "over", "on", "in", "at", "when", "after", "during", "at night", "at times", "while")
    return after if is_setting and not cued(after, "respects") else []


def split_background(clause: Clause) -> list[Tokens]:
    """What somebody is, and what they have had: "She is a smoker with a history of asthma"."""
    rest = clause.rest
    cut = index_of(rest, "preposition")
    is_someone = clause.is_copular and is_person(clause.subject) and has(rest[:1], "determiner", "noun")
    if not is_someone or is_negated(clause.verb) or not says(rest[cut : cut + 1], "with"):
        return []
    had = rest[cut + 1 :]
    if not had or has(had, "relative") or not (says(core(had), "history", "complaints") or head(had).cued("diseases")):
        return []
    has_verb = rest[cut].reworded("had" if is_past(clause.finite_verb) else "has", "finite")
    return [clause.head + trimmed(rest[:cut]), [*clause.lead, *clause.subject, has_verb, *had]]
