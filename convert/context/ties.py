"""Takes out the words that tie a sentence to the one before, since facts are read in any order."""

import re

from convert.context.reading import Reading
from convert.text.lexicon import any_of, cues

_OPENING_TIE = re.compile(rf"^{any_of(cues('context/references', 'ties'))}\b,? (?!(?:to|of|with|far)\b)", re.IGNORECASE)
_INNER_TIE_WORDS = ("however", "also", "additionally", "well")
_TIES = re.compile(
    rf"{_OPENING_TIE.pattern}|, however,|(?<!but) (?:also|additionally)\b(?! known| called)|,? as well(?=\.$)",
    re.IGNORECASE,
)


def without_ties(reading: Reading) -> Reading:
    """Without "also" and "however"."""
    text = reading.fact.text
    if reading.words.isdisjoint(_INNER_TIE_WORDS) and not _OPENING_TIE.match(text):
        return reading
    # What somebody is quoted as saying stays as it was said.
    told, *quoted = re.split('(?=["“])', text, maxsplit=1)
    untied = "".join([_TIES.sub(lambda tie: tie[0] if _joins_clauses(tie, reading) else "", told), *quoted])
    return reading if untied == text or not untied.strip(". ") else reading.reworded(0, len(text), untied)


def _joins_clauses(tie: re.Match[str], reading: Reading) -> bool:
    """Without its "however", "She takes iron, however, she is still pale" would run on."""
    return tie[0].lower() == ", however," and any(
        token.tag == "finite" and token.start < tie.start() for token in reading.tokens
    )
