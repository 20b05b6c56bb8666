"""Accepts only the plainest cuts, for the prose of case reports.

Exam items are written to a pattern. In a report's long sentences an item often shares words with its neighbours in a
way that no tag shows: "allodynia to touch and pressure", "abnormal motion and thickening of the septum".
"""

from collections import Counter
from itertools import pairwise, repeat

from convert.grammar.clauses import has_time, is_negated, is_sentence, joints, without_adverbs
from convert.grammar.closed_classes import auxiliary_kind
from convert.grammar.noun_phrases import head, is_finding, is_measure, is_person, kind_of, modifiers, trailing
from convert.grammar.tokens import Tokens, cued, has, index_of, says


def is_plain_cut(tokens: Tokens, pieces: list[Tokens]) -> bool:
    """A piece's frame is the words that another piece has too. The rest are its own."""
    counts = Counter(start for piece in pieces for start in {token.start for token in piece if token.end})
    own = [[token for token in piece if token.end and counts[token.start] == 1] for piece in pieces]
    frames = [_reported([token for token in piece if token.end and counts[token.start] > 1]) for piece in pieces]
    if not all(own):
        return False
    if any(map(_has_supplied_verb, pieces)) and all(map(_has_value, own[1:])):
        # "Sodium is 130" is put for "sodium 130", which takes a sentence that has announced its values.
        return has(tokens, "finite") and not any(map(_is_run_on, pieces))
    is_list = has(frames[0], "finite") and not has(own[0], "finite")
    if not is_list and all(has(part, "finite") for part in own[1:]):
        are_plain = all(map(_is_plain_clause, own, own[1:], frames[1:], repeat(tokens)))
        return are_plain and all(map(is_sentence, pieces))
    are_plain = all(map(_is_plain_frame, frames[1:], own[1:])) and all(map(_is_one_phrase, own[:-1]))
    return are_plain and all(map(_is_own_item, own)) and not _may_share_words(own, tokens, pieces)


def _reported(frame: Tokens) -> Tokens:
    """Without its "MRI showed that", which holds for every piece."""
    verb = index_of(frame, "finite")
    is_report = cued(frame[verb:][:1], "finding", "speech") and says(frame[verb + 1 :][:1], "that")
    return frame[verb + 2 :] if is_report and not is_negated(frame[:verb]) else frame


def _has_supplied_verb(piece: Tokens) -> bool:
    return any(auxiliary_kind(token) == "be" and not token.end for token in piece)


def _is_run_on(piece: Tokens) -> bool:
    """Whether the cut has put one verb after another: "tests revealed sodium is 130"."""
    return _has_supplied_verb(piece[index_of(piece, "finite") + 1 :]) and not has(piece, ":")


def _is_plain_clause(before: Tokens, own: Tokens, frame: Tokens, sentence: Tokens) -> bool:
    verb = index_of(own, "finite")
    if has(frame, "relative") and has(frame, "finite"):
        return False
    if has(own[:verb], "noun", "pronoun", "number"):
        # In "tests include a blood count and clotting times were normal", nothing shows where the subject starts.
        is_set_off = has(_between(before, own, sentence), ",", ";") or not has(before[-1:], "noun")
        return is_set_off or not has(own[:1], "noun") or has(before, "number") or has(own[verb:], "number")
    if _has_verb_series(sentence) or not has(without_adverbs(own)[:1], "finite"):
        return False
    # "Vital signs maintained blood pressure" and "called it dull and aggravated by food" have no second verb.
    is_of_person = any(is_person([token]) for token in frame) and not (says(before, "as") and cued(before, "speech"))
    is_plain_verb = own[verb].cued("finding") or own[verb].classes.verb in ("be", "have", "do", "measure", "appear")
    return is_of_person or (is_plain_verb and not is_negated(frame))


def _has_verb_series(sentence: Tokens) -> bool:
    """Past forms that bare commas join often change their subject or their voice on the way."""
    after_commas = (without_adverbs(sentence[joint.end :]) for joint in joints(sentence) if not joint.conjunction)
    return any(word.can_be("past") and not auxiliary_kind(word) for words in after_commas for word in words[:1])


def _is_plain_frame(frame: Tokens, own: Tokens) -> bool:
    """The words between the verb and the items only lead up to them: "has a history of"."""
    before = [token for token in frame if token.start < own[0].start]
    rest = before[index_of(before, "finite") + 1 :]
    after_noun = rest[index_of(rest, "noun") :]
    describing = rest[index_of(rest, "noun", "adjective") :]
    # Each of several causes or means would repeat the whole statement, and tell only part of its reason.
    has_cause = says(before[-1:], "due to", "because of", "using")
    is_described = has_cause or says(describing, "with", "without", "including", "using")
    is_described &= not cued(before, "arriving")
    return not (is_described or has(rest, "relative", ",") or has(after_noun, ":", "gerund", "participle", "finite"))


def _is_one_phrase(item: Tokens) -> bool:
    """With no clause or list inside it that the next item could go on."""
    after_noun = item[index_of(item, "noun") :]
    has_verb = has(after_noun[:-1], "gerund", "participle")
    return not (has_verb or has(after_noun or item, ",", ":", "conjunction", "relative", "subordinator"))


def _is_own_item(item: Tokens) -> bool:
    """No clause in disguise, and with no word that speaks of the other items."""
    after_noun = item[index_of(item, "noun") :]
    # The past form in "her markers normalized" and "the cells expressed CD3" may be a verb.
    is_clause = says(item[:1], "the", "his", "her") and any(word.can_be("past") for word in after_noun)
    is_clause |= any(joint.tag == "conjunction" and word.can_be("past") for joint, word in pairwise(item))
    # "Was seen and removed" and "was present and accounted for 2%" look alike.
    is_verb = has(without_adverbs(item)[:1], "participle") and has(without_adverbs(item)[1:2], "preposition", "to")
    # A bracket such as "(270 and 43, respectively)" holds the values of several items.
    is_of_others = says(item, "its", "their", "etc", "etc.") or "respectively" in item[-1].text
    return not (is_clause or has(item, "finite", "subordinator") or is_verb or is_of_others)


def _may_share_words(items: list[Tokens], sentence: Tokens, pieces: list[Tokens]) -> bool:
    last = items[-1]
    if any(_may_lack_head(item, last) for item in items[:-1]):
        return True
    # The last item's closing words may be those of any item that has none.
    open_items = [item for item in items[:-1] if not (trailing(item) or _has_value(item))]
    if open_items and trailing(last) and not says(last[:1], "no") and not _is_completed(last):
        # Without its place or its "of", a denial would claim more.
        may_widen = is_negated(pieces[0]) and cued(trailing(last), "places")
        if may_widen or not all(_stands_without(item, last) for item in open_items):
            return True
    return not all(_is_plain_joint(first, second, sentence) for first, second in pairwise(items))


def _is_completed(item: Tokens) -> bool:
    """Whether its closing words are plainly its own: "changes in bowel habits"."""
    is_counted = says(item[:1], "a", "an") and says(trailing(item)[:1], "of") and not cued(item, "sites")
    return (is_counted or head(item).cued("completed")) and not has_time(item)


def _stands_without(item: Tokens, last: Tokens) -> bool:
    """Whether it is a statement without the last item's closing words, as "fever" and "alert" are."""
    if item[-1].classes.adjective and not has(item, "noun") and not has(last[:1], "noun"):
        return not cued(item, "positions")
    is_placed = kind_of(item) == "whole" or (cued(item, "sites") and bool(modifiers(last)))
    return is_finding(item) and is_finding(last) and is_placed and not has_time(trailing(last))


def _may_lack_head(item: Tokens, last: Tokens) -> bool:
    """As in "kidney and liver function", "no wall motion or valve abnormalities", "tree-in-bud and nodular shadows"."""
    is_part = kind_of(item) in ("site", "quality") or (has(item, "adjective") and item[-1].word.endswith("al"))
    is_bare = is_part and not (is_finding(item) or _has_value(item) or trailing(item))
    is_modifier = is_bare or item[-1].word.count("-") > 1
    return is_modifier and bool(modifiers(last)) and not has(last[:1], "determiner")


def _is_plain_joint(first: Tokens, second: Tokens, sentence: Tokens) -> bool:
    """The second may go on from a word inside the first, unless a value closes that or an article opens this."""
    if not trailing(first) or has(second[:1], "determiner") or (_has_value(first) and _has_value(second)):
        return True
    # "Positive for CD3 and negative for CD20".
    if all([word.tag for word in without_adverbs(one)[:2]] == ["adjective", "preposition"] for one in (first, second)):
        return True
    is_described = bool(modifiers(second)) and (kind_of(second) != "site" or cued(second, "essential"))
    is_set_off = is_described or has(_between(first, second, sentence), ",")
    return (is_finding(first) or is_measure(first)) and is_finding(second) and is_set_off


def _between(first: Tokens, second: Tokens, sentence: Tokens) -> Tokens:
    return [token for token in sentence if first[-1].start < token.start < second[0].start]


def _has_value(item: Tokens) -> bool:
    return any(letter.isdigit() for token in item for letter in token.text)
