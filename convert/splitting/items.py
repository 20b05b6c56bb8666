"""Cuts a list into its items, if it is closed and each item is complete."""

from dataclasses import dataclass
from itertools import pairwise

from convert.grammar.clauses import Joint, cut_at, is_negated, is_plural, is_plural_verb, joints, without_adverbs
from convert.grammar.noun_phrases import (
    RELATIVES,
    head,
    is_finding,
    is_measure,
    kind_of,
    trailing,
    without_adjective_joints,
)
from convert.grammar.tokens import Tokens, cued, has, index_of, last_index_of, says, supplied
from convert.splitting.item_edges import can_start_item, is_boundary

_TOTALS = ("all", "both", "neither", "none", "each")


@dataclass(frozen=True)
class Items:
    items: list[Tokens]
    # Whether "or" closes the list, rather than "and".
    is_alternative: bool


def find_items(tokens: Tokens) -> Items | None:
    found = list(joints(tokens))
    parts = cut_at(tokens, found)
    if not all(parts) or not can_start_item(parts[0]) or has(tokens, "doubtful", ";") or any(map(_is_clause, parts)):
        return None
    cuts: list[Joint] = []
    for number, joint in enumerate(found):
        so_far = tokens[cuts[-1].end if cuts else 0 : joint.start]
        if has(so_far, "pronoun") and not has(so_far, "conjunction") and not joint.conjunction:
            break
        has_clause = has(so_far, "finite") or (has(so_far, "relative") and not joint.has_comma)
        if has_clause and not _resumes_list(so_far, joint, parts[number + 1]):
            if joint.has_comma:
                break
            continue
        if is_boundary(so_far, parts[number], found[number:], parts[number + 1 :], cuts):
            cuts.append(joint)
    closing = cuts[-1] if _is_bare_series(parts, cuts, found) else _closing(cuts, found)
    if closing is None:
        return None
    if len({cut.is_alternative for cut in cuts if cut.conjunction}) > 1:
        return _outer_items(tokens, cuts)
    items = [_without_serial_comma(item) for item in cut_at(tokens, cuts)]
    items = list(map(_as_alternatives, items)) if closing.is_alternative else items
    is_cut = all(map(_is_closed, items)) and not _is_summed_up(items[-1])
    return Items(items, closing.is_alternative) if is_cut else None


def _resumes_list(so_far: Tokens, joint: Joint, part: Tokens) -> bool:
    """Whether the list goes on after an item's own clause. Not in "a cold that led to wheezing, cough, and fever"."""
    # The comma before "which" is closed by this one.
    own = (
        so_far[index_of(so_far, "relative") :] if index_of(so_far, ",") + 1 == index_of(so_far, "relative") else so_far
    )
    if has(own, ",") or not (is_finding(part) or head(part).cued(*RELATIVES)):
        return False
    said = so_far[last_index_of(so_far, "finite") + 1 :]
    last = said[last_index_of(said, "preposition", "to", "participle", "gerund") + 1 :]
    is_ended = not last or kind_of(last) not in ("whole", "local")
    if joint.has_comma:
        return bool(joint.conjunction) or is_ended
    # With no comma, only an article shows a new item: "a murmur that radiates to the neck and a thrill".
    return is_ended and has(own, "finite") and says(part[:1], "a", "an") and not says(last[:1], "a", "an")


def _is_bare_series(parts: list[Tokens], cuts: list[Joint], found: list[Joint]) -> bool:
    """Notes leave the conjunction out: "fever, chills, weight loss". Two parts may be a name and its gloss."""
    if len(cuts) < 2 or cuts != found or any(joint.conjunction for joint in found):
        return False
    return all(is_finding(part) or is_measure(part) or not trailing(part) for part in parts)


def _closing(cuts: list[Joint], found: list[Joint]) -> Joint | None:
    """The conjunction that closes the list. It may be inside the last item: "fever, pain, and swelling of the knee"."""
    if cuts and not cuts[-1].conjunction:
        after = [joint for joint in found if joint.start > cuts[-1].start and joint.conjunction]
        if after and after[0].has_comma:
            return after[0]
    while cuts and not cuts[-1].conjunction:
        cuts.pop()
    return cuts[-1] if cuts else None


def _outer_items(tokens: Tokens, cuts: list[Joint]) -> Items | None:
    """Of "a rash and no fever or cough", the outer items."""
    cut = next(cut for cut in reversed(cuts) if cut.conjunction and not cut.is_alternative)
    outer = cuts[: cuts.index(cut) + 1]
    outer = [cut] if any(one.is_alternative for one in outer) or is_negated(tokens[: cut.start]) else outer
    return Items(cut_at(tokens, outer), is_alternative=False) if tokens[cut.end].word == "no" else None


def _is_clause(part: Tokens) -> bool:
    """A verb that no item's own clause claims: the list may have run on into that verb's subject."""
    has_own_verb = index_of(part, "finite") < index_of(part, "relative", "subordinator", "pronoun")
    is_act = part[0].tag == "participle" and part[0].cued("clinical") and has(part[1:2], "noun")
    return has_own_verb or is_act or says(part[:1], "he", "she", "there")


def _without_serial_comma(item: Tokens) -> Tokens:
    inner = list(joints(item))
    is_pair = len(inner) == 1 and inner[0].has_comma and inner[0].conjunction
    return item[: inner[0].start] + item[inner[0].start + 1 :] if is_pair else item


def _as_alternatives(item: Tokens) -> Tokens:
    """Neighbours that may share a word stay a pair: "vaginal bleeding or discharge", cut from a longer denial."""
    parts = cut_at(item, list(joints(item)))
    is_pair = len(parts) == 2 and not has(item, "conjunction") and not trailing(parts[0])
    if not is_pair or not all(map(is_finding, parts)) or _is_closed(item):
        return item
    return [*parts[0], supplied("or", "conjunction"), *parts[1]]


def _is_closed(item: Tokens) -> bool:
    """An item that holds a comma must close that series itself, unless the comma parts adjectives or opens a clause."""
    for joint in joints(item):
        after = without_adverbs(item[joint.end :])
        is_described = has(after[:1], "gerund", "participle") and has(after[1:2], "noun", "adjective")
        starts_item = can_start_item(item[joint.end :]) or is_described or has(after[:1], "noun")
        last = item[joint.start - 1]
        ends_item = last.tag in ("noun", "number") or (last.word.endswith("ing") and len(after) == 1)
        ends_item |= last.tag == "adjective" and len(after) == 1 and after[0].tag == "noun"
        # "Trouble falling asleep" ends in an adjective.
        ends_item |= last.tag == "adjective" and has(item[joint.start - 2 : joint.start - 1], "gerund")
        # "Cold, clammy skin".
        ends_item &= not (last.word == "cold" and has(after[:1], "adjective") and joint.start == 1)
        if ends_item and starts_item and not joint.conjunction and not has(after, "conjunction"):
            return False
    return True


def _is_summed_up(last: Tokens) -> bool:
    """Whether the end speaks of the whole list: "..., all of which began today", "..., consistent with sepsis"."""
    # "The A, B, and C regimen" is one thing.
    if last[-1].cued("made of") and has(last[-2:-1], "noun") and not has(last[:1], "determiner"):
        return True
    after = trailing(last)
    is_outcome = says(after, "with", "without") and cued(after[-1:], "leaning")
    is_all = says(after[:-1], "all") and not cued(after, "places")
    has_treatments = says(after[:2], "for") and says(after[:3], "which") and has(after, "conjunction")
    # In "anemia and a smear typical of malaria", the article starts a phrase of its own.
    is_reading = cued(after, "summing") and (has(after, ",") or not says(last[:1], "a", "an"))
    if is_outcome or is_all or has_treatments or is_reading:
        return True
    for before, token in pairwise(after):
        if (before.word, token.word) == ("each", "other") or (before.tag == "," and token.word in _TOTALS):
            return True
        if before.word == "which" and token.cued("consequences"):
            return True
        if before.word in ("that", "which", "who") and is_plural_verb(token):
            return not is_plural(head(without_adjective_joints(last)))
    return False
