"""What every cut must leave behind, whichever construction made it: pieces that are each a whole statement."""

from itertools import pairwise

from convert.grammar.clauses import joints, without_adverbs
from convert.grammar.tokens import Tokens, has, index_of, last_index_of, says

_OPEN_ENDS = ("conjunction", ",", "subordinator", "relative", ":")
_TIME_CLAUSE_OPENERS = ("after", "before", "since", "until")


def are_whole(sentence: Tokens, pieces: list[Tokens]) -> bool:
    return all(_is_whole(piece) and not _ends_in_open_series(piece, sentence) for piece in pieces)


def _is_whole(piece: Tokens) -> bool:
    if not piece or piece[-1].tag in _OPEN_ENDS:
        return False
    is_doubled = any(a.word == b.word and b.word.isalpha() and a.end != b.start - 1 for a, b in pairwise(piece))
    return not (is_doubled or _lacks_the_others(piece) or _is_subordinate(piece))


def _lacks_the_others(piece: Tokens) -> bool:
    """In "takes aspirin and uses ice, both of which help", the last words need both things."""
    if [token.word for token in piece[-3:]] == ["between", "the", "two"]:
        return not has(piece, "conjunction")
    which = index_of(piece, "relative")
    total = piece[which - 2 : which - 1] if 3 < which < len(piece) and piece[which - 1].tag == "preposition" else []
    return says(total, "both", "all") and not has(piece[:which], "conjunction")


def _is_subordinate(piece: Tokens) -> bool:
    """Whether its only clause is one of time: "Soon after the drain was removed"."""
    verb = index_of(piece, "finite")
    if not says(piece[:verb], *_TIME_CLAUSE_OPENERS):
        return False
    phrase = piece[last_index_of(piece[:verb], ",", "conjunction") + 1 : verb]
    phrase = without_adverbs(phrase)
    if not says(phrase[:1], *_TIME_CLAUSE_OPENERS) or not has(piece, "finite") or has(piece[verb + 1 :], "finite"):
        return False
    # In "After the fall he was dazed", a second noun phrase is the subject.
    return has(phrase[1:2], "determiner") and not has(phrase[2:], "determiner", "pronoun")


def _ends_in_open_series(piece: Tokens, sentence: Tokens) -> bool:
    """Cut from "screamed, fell down, and shook", the piece "screamed, fell down" has lost its conjunction."""
    last = last_index_of(piece, ",", "conjunction")
    if last <= index_of(piece, "finite") or piece[last].tag != "," or not piece[-1].end:
        return False
    after = [token for token in sentence if token.start >= piece[-1].end]
    closing = next(joints(after), None)
    if closing is None or closing.start or not closing.has_comma or closing.conjunction not in ("and", "or"):
        return False
    member = without_adverbs(piece[last + 1 :])
    is_member = has(member[:1], "finite", "participle") or (len(member) == 1 and member[0].tag != "number")
    return is_member and has(without_adverbs(after[closing.end :])[:1], "finite", "participle")
