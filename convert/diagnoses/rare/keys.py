"""The keys by which a rare disease's name is looked up."""

from functools import cache

from convert.text.lexicon import cues
from convert.text.spelling import spell
from convert.text.words import Word


def is_silent(word: Word) -> bool:
    return word.spelling in cues("diagnoses/rare/words", "silent")


def ordered_key(words: list[Word]) -> str:
    """Equal for names that differ only in spaces and hyphens."""
    return "".join(f"<{word.spelling}>" if word.is_designator else word.spelling for word in words)


def unordered_key(words: list[Word]) -> str:
    """Equal for names that differ in word order, as "renal agenesis" and "agenesis of the kidney" do."""
    plain = sorted(meaning(word.spelling) for word in words if not word.is_designator)
    return " ".join([*plain, *(word.spelling for word in words if word.is_designator)])


def meaning(spelling: str) -> str:
    return _meanings().get(spelling, spelling)


@cache
def _meanings() -> dict[str, str]:
    lines = [[spell(word) for word in line.split()] for line in cues("diagnoses/rare/words", "same")]
    return {word: line[0] for line in lines for word in line}
