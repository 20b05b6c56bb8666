"""Accepts only the plainest cuts, for the prose of case reports.

Exam items are written to a pattern. In a report's long sentences an item often shares words with its neighbours in a
way that no tag shows: "allodynia to touch and pressure", "abnormal motion and thickening of the septum".
"""

from collections import Counter
from itertools import pairwise

from convert.grammar.clauses import has_time
from convert.grammar.noun_phrases import is_person
from convert.grammar.tokens import Tag, Tokens, cued, has, index_of, says
from convert.splitting.introduction import Introduction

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
    return all(map(_is_plain_frame, frames[1:], own[1:])) and _are_plain_items(own, tokens)


def is_plain_introduction(introduction: Introduction) -> bool:
    """Not "The patient, a 40-year-old man, ...", "a boy 4th born to ..." or "was admitted for a week due to ..."."""
    person, clause = introduction.person, introduction.clause
    is_apposed = any(first.tag == "," and second.tag == "determiner" for first, second in pairwise(person))
    reason = introduction.visit.reason if introduction.visit else []
    is_length_of_stay = (
        says(reason[:1], "for")
        and has_time(reason[1:4])
        and says(reason[2:6], "due to", "due", "because", "because of")
    )
    # "A man with sepsis related to a catheter" has no verb.
    is_verbless = clause.finite_verb.word in ("related", "associated", "complicated", "attributed")
    return not (
        is_apposed
        or (person[-1].word[:1].isdigit() and not person[-1].word.endswith("old"))
        or is_length_of_stay
        or is_verbless
    )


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
    for first, second in pairwise(items):
        has_comma = any(token.tag == "," and first[-1].start < token.start < second[0].start for token in tokens)
        is_last = second is items[-1] and not _has_tail(first)
        if len(items) >= _LONG_LIST and (has_comma or is_last):
            continue
        if not _is_plain_joint(first, second) or (not has_comma and _may_modify(first, second)):
            return False
    return True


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
