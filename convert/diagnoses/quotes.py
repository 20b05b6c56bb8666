"""Looks up a phrase that a model says it copied from a report."""

from collections.abc import Iterable

from convert.diagnoses.denial import denied_positions, is_denied_by_next
from convert.diagnoses.words import read_words


def find_quote(phrase: str, passages: Iterable[str], *, affirmed: bool = False) -> str | None:
    """The phrase as the first passage that has it writes it, whatever its case, hyphens and spelling.

    With `affirmed`, it doesn't count where it is negated, ruled out or mimicked.
    """
    wanted = [word.spelling for word in read_words(phrase)]
    for passage in passages if wanted else ():
        words = read_words(passage)
        spellings = [word.spelling for word in words]
        for start in (at for at, spelling in enumerate(spellings) if spelling == wanted[0]):
            end = start + len(wanted)
            if spellings[start:end] != wanted:
                continue
            if affirmed and (start in denied_positions(words, set(range(start, end))) or is_denied_by_next(words, end)):
                continue
            quote = " ".join(passage[words[start].start : words[end - 1].end].split())
            return quote + ")" * (quote.count("(") - quote.count(")"))
    return None
