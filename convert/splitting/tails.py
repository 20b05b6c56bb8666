"""The words after a list's last item: its own, every item's, or either, in which case nothing is cut from them."""

from convert.grammar.clauses import has_time, is_past, is_plural
from convert.grammar.closed_classes import auxiliary_kind
from convert.grammar.noun_phrases import (
    head,
    is_finding,
    is_measure,
    is_own_site,
    kind_of,
    modifiers,
    shared_tail,
    trailing,
)
from convert.grammar.tokens import Tokens, cued, has, index_of, last_index_of, says

_MOMENTS = ("ago", "earlier", "yesterday", "today", "prior")
_SIDES = ("left", "right", "both", "all", "bilaterally")


def occasion(frame: Tokens, items: list[Tokens]) -> Tokens:
    """What dates every bare item: "developed a cough and fever 3 days ago", "... after a wasp sting"."""
    tail = trailing(items[-1])
    if not tail or any(map(trailing, items[:-1])) or has(tail, "conjunction", ",", "relative", "finite"):
        return []
    is_event = any(token.tag == "finite" and is_past(token) for token in frame)
    are_findings = all(map(is_finding, items))
    if _is_moment(tail):
        return tail if is_event or are_findings else []
    is_onset = cued(frame, "suffering") and is_event and not auxiliary_kind(frame[-1])
    are_symptoms = are_findings and (is_onset or not any(head(item).cued("diseases") for item in items))
    return tail if are_symptoms and _is_trigger(tail) else []


def denied_setting(items: list[Tokens]) -> Tokens:
    """The "at home" of "no fever or falls at home". Each denial is true with it, however far it reaches."""
    tail = trailing(items[-1])
    are_alike = all(map(is_finding, items)) and not any(map(trailing, items[:-1]))
    return tail if are_alike and [token.word for token in tail] == ["at", "home"] else []


def _is_trigger(tail: Tokens) -> bool:
    """Whether the words say what set off the illness: "after a sting" does, but "after meals" times one symptom."""
    # In "inability to walk after a fall", the tail starts with the item's own verb.
    is_own = has(tail[:1], "gerund", "participle") or says(tail[:1], "to")
    is_after = says(tail[:3], "after", "following") and not is_own
    return is_after and not cued(tail[-2:], "routines")


def _is_moment(tail: Tokens) -> bool:
    is_recent = says(tail[:1], "this", "last") and cued(tail[-1:], "time units")
    return (is_recent or says(tail[-1:], *_MOMENTS)) and len(tail) <= 4


def may_share_tail(item: Tokens, last: Tokens) -> bool:
    """Whether the last item's trailing words may be this item's too: "fatigue and a cough while walking"."""
    after = trailing(last[: len(last) - len(shared_tail(last))])
    if not after or trailing(item) or is_measure(item) or is_measure(last):
        return False
    kind = kind_of(item)
    are_counted = item[0].tag == last[0].tag == "number" and _is_circumstance(after)
    are_plural = after[0].word == "that" and is_plural(head(item)) and is_plural(head(last))
    # "Eyelid edema and discharge from the right eye" may be of one eye.
    is_one_organ = says(after, "left", "right") and cued(after[:4], "paired") and not head(item).cued("whole")
    if are_counted or are_plural or is_one_organ:
        return True
    if head(item).cued("diseases") or _is_moment(after) or _is_trigger(after):
        # A disease does not share a symptom's circumstances, and `occasion` shares out dates and triggers.
        return False
    if kind == "other" and not is_finding(item):
        is_shared = after[0].word in ("for", "at") and not cued(item, "taken routinely")
        return kind_of(last) == "other" and (is_shared or _is_circumstance(after))
    if _is_circumstance(after):
        return kind_of(last) != "other" or is_finding(last)
    return kind != "whole" and _may_place(item, last, after) if not head(item).cued("sided") else says(after, *_SIDES)


def _is_circumstance(after: Tokens) -> bool:
    """When, how often or why. "On exertion" and "after meals" are part of a symptom's name."""
    is_timed = has_time(after[: min(6, index_of(after, "relative"))]) or cued(after[:4], "circumstances")
    return is_timed and not cued(after[:3], "routines") and after[0].tag != "relative"


def _may_place(item: Tokens, last: Tokens, after: Tokens) -> bool:
    if not after[0].cued("places") or not (cued(after, "sites") or says(after, "bilaterally", "level")):
        return False
    after = after[: index_of(after, "relative")]
    own = [token for token in modifiers(item) if not token.cued("relative places")]
    if cued(own, "sites", "everywhere") or is_own_site(item):
        return False
    return (last[0].tag != "determiner" and not cued(own, "positions")) or says(after, "left", "right", "all")


def loses_time(items: list[Tokens], tail: Tokens) -> bool:
    """Whether the last item ends in a time that is not shared out, and may be an earlier item's too."""
    before, last = items[-2:]
    if tail or has_time(before):
        return False
    # The last item may be a pair that its closing words have kept together.
    pair = last[: index_of(last, "preposition", "subordinator")]
    after = trailing(last[last_index_of(pair, "conjunction") + 1 :] or last)
    is_moment = any(_is_moment(words[: index_of(words, ",", "conjunction")]) for words in (after, trailing(last)))
    # "Drank 6 beers and a bottle of wine two days ago".
    is_moment |= says(last[-1:], *_MOMENTS) and not trailing(before) and not has(after, "relative", "participle")
    is_onset = says(after[:1], "that", "which") and says(after[1:2], "began", "started", "resolved")
    starts = [index for index, token in enumerate(after) if token.word in ("for", "over", "during", "since")]
    is_stretch = any(has_time(after[start : start + 7]) for start in starts)
    is_when = cued(after[:1], "circumstances") and not cued(after[:3], "routines") and not trailing(before)
    is_when &= not before[-1].cued("doses")
    is_when |= says(after[:1], "with", "around") and cued(after[:4], "cycles") and not trailing(before)
    return is_onset or is_stretch or is_when or _is_trigger(after) or is_moment


def manner(actions: Tokens) -> Tokens:
    """How the last of some bare actions is done, which holds for all: "feeding and voiding without difficulty"."""
    last = actions[last_index_of(actions, "conjunction") + 1 :]
    is_adverb = len(last) == 2 and last[1].tag == "adverb"
    return last[1:] if is_adverb or cued(last[1:2], "negators") else []
