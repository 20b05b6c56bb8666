"""Accepts only the plainest cuts, for the prose of case reports.

Exam items are written to a pattern. In a report's long sentences an item often shares words with its neighbours in a
way that no tag shows: "allodynia to touch and pressure", "abnormal motion and thickening of the septum".
"""

from collections import Counter
from itertools import pairwise

from convert.grammar.clauses import is_negated
from convert.grammar.noun_phrases import is_finding, is_person, kind_of, modifiers
from convert.grammar.tokens import Tag, Tokens, cued, has, index_of, says

_TAIL_TAGS: tuple[Tag, ...] = ("preposition", "to", "relative", "gerund", "subordinator")
_LONG_LIST = 4


def is_plain_cut(tokens: Tokens, pieces: list[Tokens]) -> bool:
    if any(map(_is_broken, pieces)) or _is_counted(tokens, pieces):
        return False
    counts = Counter(start for piece in pieces for start in {token.start for token in piece if token.end})
    own = [[token for token in piece if token.end and counts[token.start] == 1] for piece in pieces]
    if not all(own):
        # One piece only repeats words of another, as "A CT was done" does of "A CT was done and showed a cyst".
        return True
    frames = [[token for token in piece if token.end and counts[token.start] > 1] for piece in pieces]
    is_list = has(frames[0], "finite") and not has(own[0], "finite")
    if not is_list and all(has(part, "finite") for part in own[1:]):
        return all(map(_is_plain_clause, own, own[1:], frames[1:]))
    follows_verb = is_list and frames[0][index_of(frames[0], "finite")].start < own[0][0].start
    if follows_verb and not _are_understood(own):
        return False
    if _is_denied_list(tokens, pieces, own):
        return not any(map(_may_modify, own, own[1:]))
    return all(map(_is_plain_frame, frames[1:], own[1:])) and _are_plain_items(own, tokens)


def _are_understood(items: list[Tokens]) -> bool:
    # A bracket such as "(270 and 43, respectively)" holds the values of several items.
    pairs_values = any("respectively" in token.text for token in items[-1])
    return all(map(_ends_before, items, items[1:])) and not any(map(_hides_clause, items)) and not pairs_values


def _ends_before(item: Tokens, following: Tokens) -> bool:
    """Whether an item surely ends where it was cut: the next one is no part of it, and has no word that it needs."""
    has_inner_comma = has(item[index_of(item, "noun") :], ",")
    # "Wall motion" in "no wall motion or valve abnormalities" states nothing.
    is_bare = kind_of(item) == "quality" and not (is_finding(item) or _has_value(item) or _has_tail(item))
    return not has_inner_comma and not (is_bare and modifiers(following))


def _hides_clause(item: Tokens) -> bool:
    """The past form in "her markers normalized" and "the cells expressed CD3" may be a verb."""
    words = [token for token in item if token.tag != "adverb"]
    is_definite = says(item[:1], "the", "his", "her")
    return is_definite and any(noun.tag == "noun" and word.can_be("past") for noun, word in pairwise(words))


def _is_denied_list(tokens: Tokens, pieces: list[Tokens], items: list[Tokens]) -> bool:
    """ "No A, B, or C" denies each item, whatever stands before it. `negated_lists.py` has checked how far."""
    before_last = [token for token in tokens if items[-2][-1].start < token.start < items[-1][0].start]
    is_simple = not has(tokens, "relative", "subordinator") and not any(map(_has_tail, items))
    return is_simple and says(before_last, "or", "nor") and all(map(is_negated, pieces))


def _is_broken(piece: Tokens) -> bool:
    """Half of an apposition, "a sister, is healthy", or a verb put after another: "tests revealed sodium is 130"."""
    verb = index_of(piece, "finite")
    commas = [at for at, token in enumerate(piece[:verb]) if token.tag == ","]
    if verb < len(piece) and commas == [verb - 1]:
        return True
    added = next((at for at, token in enumerate(piece) if token.tag == "finite" and not token.end), 0)
    before = piece[:added]
    return says(before, "revealed", "showed", "demonstrated") and not has(before, ":", "relative", "subordinator")


def _is_counted(tokens: Tokens, pieces: list[Tokens]) -> bool:
    """ "Two findings:" must be followed by both."""
    lead = tokens[: index_of(tokens, ":")] if has(tokens, ":") else []
    is_counted = says(lead[-4:], "two", "three", "four", "five")
    return is_counted and any(has(piece, ":") for piece in pieces)


def _is_plain_clause(before: Tokens, own: Tokens, frame: Tokens) -> bool:
    """ "Vital signs maintained blood pressure" and "called it dull and aggravated by food" have no second verb."""
    verb = index_of(own, "finite")
    if has(frame, "relative") and has(frame, "finite"):
        return False
    has_subject = has(own[:verb], "noun", "pronoun", "number")
    is_of_person = any(is_person([token]) for token in frame) and not (says(before, "as") and cued(before, "speech"))
    is_plain_verb = own[verb].cued("finding") or own[verb].classes.verb in ("be", "have", "do", "measure", "appear")
    return has_subject or is_of_person or is_plain_verb


def _is_plain_frame(frame: Tokens, own: Tokens) -> bool:
    """The words between the verb and the items only lead up to them: "has a history of"."""
    before = [token for token in frame if token.start < own[0].start]
    rest = before[index_of(before, "finite") + 1 :]
    noun = index_of(rest, "noun")
    is_described = says(rest[noun:], "with", "without", "including") and not cued(before, "arriving")
    return not has(rest, "relative", ",") and not is_described


def _are_plain_items(items: list[Tokens], tokens: Tokens) -> bool:
    """Not if one points at another with "its", or at several with "which were"."""
    if any(says(item, "its", "their") or (has(item, "relative") and says(item, "were", "are")) for item in items[1:]):
        return False
    is_series = len(items) >= _LONG_LIST or (len(items) > 2 and all(map(_is_simple_finding, items)))
    for first, second in pairwise(items):
        has_comma = any(token.tag == "," and first[-1].start < token.start < second[0].start for token in tokens)
        is_last = second is items[-1] and not _has_tail(first)
        if is_series and (has_comma or is_last):
            continue
        if not _is_plain_joint(first, second) or (not has_comma and _may_modify(first, second)):
            return False
    return True


def _is_simple_finding(item: Tokens) -> bool:
    return is_finding(item) and not has(item, ",", "conjunction", "gerund", "participle", "relative", "subordinator")


def _may_modify(first: Tokens, second: Tokens) -> bool:
    """As in "kidney and liver function" and "tree-in-bud and nodular opacities"."""
    nouns = [token for token in first if token.tag != "determiner"]
    is_modifier = (len(nouns) == 1 and nouns[0].cued("sites")) or first[-1].word.count("-") > 1
    return is_modifier and len(second) > 1 and not has(second[:1], "determiner")


def _is_plain_joint(first: Tokens, second: Tokens) -> bool:
    """A value closes its item, and an article or a "no" opens one."""
    if _has_value(first) and _has_value(second):
        return True
    starts_anew = has(second[:1], "determiner")
    if _has_tail(first):
        return starts_anew
    # The first may need the second's tail, unless it says enough by itself.
    is_whole = _has_value(first) or (starts_anew and len(first) > 1)
    return is_whole or not _has_tail(second)


def _has_tail(item: Tokens) -> bool:
    noun = index_of(item, "noun")
    return has(item[noun:], *_TAIL_TAGS, "participle")


def _has_value(item: Tokens) -> bool:
    return any(letter.isdigit() for token in item for letter in token.text)
