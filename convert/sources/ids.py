"""Case ids, and what makes two cases the same. Users store ids, so their recipe must never change."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b, sha256

from convert.case import Case

# A stem with this many letters is one case, whatever its options; a shorter one may open many different questions.
_DISTINCTIVE_STEM = 120


@lru_cache(maxsize=16)
def letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def case_id(source: str, stem: str, option_texts: Iterable[str] = ()) -> str:
    """The same id for the same question, whatever its row, option order, punctuation or spacing."""
    parts = [letters_and_digits(stem), *sorted(letters_and_digits(text) for text in option_texts)]
    return f"{source}-{sha256('|'.join(parts).encode()).hexdigest()[:16]}"


def distinctive_text(case: Case) -> str:
    if len(letters_and_digits(case.vignette[: 3 * _DISTINCTIVE_STEM])) >= _DISTINCTIVE_STEM:
        return case.vignette
    return " ".join([case.vignette, *sorted((option.text for option in case.options), key=letters_and_digits)])


def content_hash(case: Case) -> bytes:
    return blake2b(letters_and_digits(distinctive_text(case)).encode(), digest_size=10).digest()
