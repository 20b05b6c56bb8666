"""Whether a text names a diagnosis, and in which words."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from convert.case import Case, Fact
from convert.diagnoses.abbreviations import own_abbreviations
from convert.diagnoses.denial import denied_positions, is_denied_by_next
from convert.labelling.assertions import assertion_of
from convert.text.acronyms import initials, is_acronym
from convert.text.lexicon import cues
from convert.text.words import Word, may_have_words, name_spellings, read_words, written_words

_BRACKETS = re.compile(r"\(([^()]*)\)")
# Fewer letters are a figure's label or a unit, and fewer initials belong to too many things.
_FEWEST_LETTERS = 3


def names_diagnosis(statement: str, diagnosis: str | None) -> bool:
    """Whether a statement gives away a diagnosis, or another answer, by its whole name or its acronym.

    Spelling doesn't matter. A statement that only denies it, as "He has no history of gout" does, gives nothing away.
    """
    names, acronyms = _forms(diagnosis or "")
    likely = (name for name in names if may_have_words(statement, name))
    is_named = any(next(_places(name, read_words(statement)), None) is not None for name in likely)
    is_shortened = any(short in statement and short in written_words(statement) for short in acronyms)
    return (is_named or is_shortened) and assertion_of(statement) != "absent"


def leaking_fact(case: Case) -> Fact | None:
    """The first fact that a doctor can be given and that names the diagnosis which the question asks for."""
    askable = case.known_facts if case.question_type == "diagnosis" else ()
    return next((fact for fact in askable if names_diagnosis(fact.text, case.answer)), None)


@lru_cache(maxsize=64)
def _forms(diagnosis: str) -> tuple[list[list[str]], frozenset[str]]:
    outside = _BRACKETS.sub(" ", diagnosis).strip()
    # Brackets hold the acronym, or after an acronym the name. Anything else in them is a remark.
    is_short = " " not in outside and is_acronym(outside)
    names = [outside, *(_BRACKETS.findall(diagnosis) if is_short else ())]
    usual = {initials(name).upper() for name in names if len(initials(name)) >= _FEWEST_LETTERS}
    usual -= {short.upper() for short in cues("diagnoses/disease_words", "everyday abbreviations")}
    spellings = [name_spellings(name) for name in names if sum(map(str.isalpha, name)) >= _FEWEST_LETTERS]
    return spellings, frozenset({*own_abbreviations(diagnosis), *usual})


def find_quote(phrase: str, passages: Iterable[str], *, affirmed: bool = False) -> str | None:
    """The phrase as the first passage that has it writes it, whatever its case, hyphens and spelling.

    With `affirmed`, it doesn't count where it is negated, ruled out or mimicked.
    """
    wanted = name_spellings(phrase)
    for passage in passages if wanted else ():
        words = read_words(passage)
        for start in _places(wanted, words):
            end = start + len(wanted)
            if affirmed and (start in denied_positions(words, set(range(start, end))) or is_denied_by_next(words, end)):
                continue
            quote = " ".join(passage[words[start].start : words[end - 1].end].split())
            return quote + ")" * (quote.count("(") - quote.count(")"))
    return None


def _places(wanted: list[str], words: list[Word]) -> Iterator[int]:
    spellings = [word.spelling for word in words]
    return (at for at in range(len(words)) if spellings[at : at + len(wanted)] == wanted)
