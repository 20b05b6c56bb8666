"""A quick way to pass facts that only cut their sentence into pieces, in order. Most facts made by rule do.

It never fails anything: what it can't pass goes through the full checks.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from convert.verification.passage import NOUN_SEX, PRONOUN_SEX
from convert.verification.people import other_people
from convert.verification.values import rival_sets
from convert.verification.words import Term, read_terms

# A text's outline is its terms, each followed by a space, with these marks among them.
_BREAK, _DOUBT, _MALE, _FEMALE = "|", "!", "♂", "♀"
_NUMBER, _UNIT, _RIVAL = "#", "~", "<"
# These start phrases that negate, or make the order of a list matter.
_DOUBTFUL = frozenset({"or", "free", "ruled", "instead", "respectively"})


def is_recut(source: str, statements: Sequence[str]) -> bool:
    """Whether each statement is the source's next piece, with perhaps a lead-in or an ending that the pieces share."""
    outline = _outline(source)
    if _DOUBT in outline or (_MALE in outline and _FEMALE in outline):
        return False
    other_sex = _FEMALE if _MALE in outline else _MALE if _FEMALE in outline else _DOUBT
    segments = [segment.split() for segment in _without_sex(outline).split(_BREAK)]
    terms = [term for segment in segments for term in segment]
    edges = {0, *accumulate(map(len, segments))}
    at: int | None = 0
    previous: list[str] = []
    for statement in statements:
        own = _outline(statement)
        if at is None or _DOUBT in own or other_sex in own:
            return False
        fact = _without_sex(own).replace(_BREAK, "").split()
        at, previous = _piece_end(fact, previous, terms, at, edges), fact
    return at == len(terms)


def _piece_end(fact: list[str], previous: list[str], terms: list[str], start: int, edges: set[int]) -> int | None:
    """Where the piece ends that this fact states, if it states the one that begins at `start`."""
    if start == len(terms) or (
        start not in edges and (terms[start][0] in _NUMBER + _UNIT or terms[start - 1][0] == _RIVAL)
    ):
        return None
    for lead in range(len(fact)):
        if lead and (start not in edges or fact[lead - 1 : lead] != previous[lead - 1 : lead]):
            return None
        if fact[lead] != terms[start]:
            continue
        length = len(fact) - lead
        while fact[lead : lead + length] != terms[start : start + length]:
            length -= 1
        end, piece, ending = start + length, fact[lead : lead + length], fact[lead + length :]
        if not lead and not ending:
            return end if any(term[0] not in _NUMBER + _UNIT for term in piece) else None
        is_shared = not ending or (end in edges and end + len(ending) < len(terms) and ending == terms[-len(ending) :])
        shared_marks = {term[0] for term in fact[:lead] + ending} & {_NUMBER, _RIVAL}
        if is_shared and (end in edges or not lead) and shared_marks.isdisjoint(term[0] for term in piece):
            return end
    return None


def _outline(text: str) -> str:
    return "".join(map(_chunk_outline, text.removeprefix("A ").replace("\n", " | ").split()))


def _without_sex(outline: str) -> str:
    return outline.replace(_MALE, "").replace(_FEMALE, "")


@lru_cache(maxsize=1 << 16)
def _chunk_outline(chunk: str) -> str:
    if chunk[-1] in ".," and chunk[:-1].isalpha():
        # The word alone has mostly been read already.
        return _chunk_outline(chunk[:-1]) + _BREAK
    return "".join(map(_word_outline, read_terms(chunk)))


def _word_outline(word: Term) -> str:
    if word.role == "negation" or word.text in _DOUBTFUL or word.key in other_people():
        return _DOUBT
    if word.role == "break":
        return _BREAK
    if word.text in PRONOUN_SEX:
        return _MALE if PRONOUN_SEX[word.text] == "male" else _FEMALE
    if word.role in ("grammar", "frame") and word.text != "A":
        return ""
    mark = _NUMBER if word.role == "number" else _UNIT if word.role == "unit" else ""
    sex = {"male": _MALE, "female": _FEMALE}.get(NOUN_SEX.get(word.key, ""), "")
    return f"{sex}{mark or (_RIVAL if word.key in rival_sets() else '')}{'non-' * word.negated}{word.key} "
