"""A list's negation: "no fever, chills, or cough" denies each item, and a cut must not make it deny more."""

from itertools import pairwise

from convert.grammar.clauses import is_negated
from convert.grammar.noun_phrases import head, is_finding, kind_of, modifiers, trailing
from convert.grammar.tokens import Tokens, cued, has, index_of, says
from convert.splitting.items import Items


def with_negation(frame: Tokens, found: Items, tail: Tokens) -> list[Tokens]:
    """The items, each under the list's "no" or "any"; none if the negation's reach is unclear."""
    items = found.items
    first = items[0][0]
    negated = is_negated(frame) or first.word in ("no", "neither")
    if found.is_alternative and (not negated or any(says(item[:3], "no") for item in items[1:])):
        return []
    if not found.is_alternative and not _reach_is_clear(frame, items):
        return []
    if negated and (found.is_alternative or is_negated(frame)):
        items = _narrowed_alike(items)
        if not _denies_evenly(items, tail):
            return []
    if first.word != "any" and not (first.word in ("no", "neither") and found.is_alternative):
        return items
    determiner = first.reworded("no", "determiner") if first.word == "neither" else first
    bare = [item[1:] if item[0].word in ("no", "neither", "any", "a", "an") else item for item in items]
    takes_determiner = all(item and item[0].tag != "determiner" for item in bare)
    return [[determiner, *item] for item in bare] if takes_determiner else []


def _reach_is_clear(frame: Tokens, items: list[Tokens]) -> bool:
    """With "and", only "denies", "negative for" and "no history of" reach every item. "No" ends at a new phrase."""
    has_own_negation = any(item[0].word == "no" for item in items)
    if is_negated(frame):
        denies = any(token.classes.verb == "deny" or token.word == "negative" for token in frame)
        is_series = says(frame[-1:], "of") and len(items) > 2 and all(map(_is_bare_finding, items))
        return (denies or is_series) and not has_own_negation
    is_treatment = cued(frame[-2:-1], "care") and says(frame[-1:], "with")
    if has_own_negation and (is_treatment or says(frame, "positive", "history") or says(frame[-1:], "of", "by", "on")):
        return False
    after_no = [item for before, item in pairwise(items) if before[0].word == "no"]
    return all(has(item[:1], "determiner", "number") or cued(item[:1], "affirming") for item in after_no)


def _is_bare_finding(item: Tokens) -> bool:
    return is_finding(item) and not has(item, "determiner", "number") and not cued(item, "affirming")


def _narrowed_alike(items: list[Tokens]) -> list[Tokens]:
    """Repeats the first item's "recent" or "known". The narrower denial is true however far the word reaches."""
    shared = _narrowing(items[0])
    are_local = all(kind_of(item) == "local" and not modifiers(item) for item in items[1:])
    if not all(word.cued("repeatable") or (are_local and word.cued("narrowing")) for word in shared):
        return items
    narrowed = items[:1]
    for item in items[1:]:
        start = index_of(item, "noun", "adjective", "gerund", "participle", "number")
        has_own = cued(modifiers(item), "narrowing", "spreading") or has(item[:start], "determiner")
        if shared and says(item[:1], "a", "an") and items[0][0].word in ("no", "any"):
            item, start, has_own = item[1:], 0, cued(modifiers(item), "narrowing", "spreading")
        narrowed.append(item if has_own else item[:start] + shared + item[start:])
    return narrowed


def _narrowing(item: Tokens) -> Tokens:
    """The words that may narrow the next items too. Those of "increased frequency" and "past medical history" can't."""
    words = [word for word in modifiers(item) if word.cued("narrowing", "spreading")]
    is_rating = kind_of(item) == "quality" and all(word.cued("essential") for word in words)
    is_name = says(item, "medical") and [word.word for word in words] == ["past"]
    return [] if is_rating or is_name else words


def _denies_evenly(items: list[Tokens], tail: Tokens) -> bool:
    """Cut apart, "no recent bites or trauma" would say "no trauma"."""
    narrowed = [cued(modifiers(item), "narrowing", "spreading") or head(item) is head(items[0]) for item in items]
    if _narrowing(items[0]) and not all(narrowed):
        return False
    last = items[-1][: len(items[-1]) - len(tail)]
    # So would "no dental examination or treatment" say "no treatment".
    is_vague = len(last) == 1 and kind_of(last) == "other"
    if len(items) == 2 and is_vague and has(modifiers(items[0]), "adjective"):
        return False
    after = trailing(last)
    is_pair = has(after[:1], "conjunction") and all(map(is_finding, items[:-1]))
    is_completed = says(after[:1], "of", "to") and kind_of(last) != "local"
    if not after or is_pair or last[0].word == "any" or is_completed or cued(after[1:], "examining"):
        return True
    # The same goes for the last item's trailing words, unless they are plainly its own.
    is_site = after[0].cued("places") and bool(after[1:]) and kind_of(after[1:]) in ("site", "quality")
    is_own = is_site or head(last).cued("completed") or head(last).classes.singular == "pain"
    return is_own and all(kind_of(item) == "whole" or modifiers(item) or trailing(item) for item in items[:-1])
