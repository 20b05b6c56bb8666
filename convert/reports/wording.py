"""Writes a disease that was taken from a title as the article's prose would."""

import re
from collections.abc import Mapping

from convert.diagnoses.disease_names import SPECIES, is_germ, is_specific
from convert.reports.concision import capitalised
from convert.text.lexicon import cues
from convert.text.words import plain_words

_COMMON_WORD = re.compile(r"\w{3}(?:[^m]al|ic|ous|ar|ary|ive|oid|ated|uted|ced|tion|zing|eous)$")
_AFTER_EPONYM = re.compile(r"(?:[-–][A-Z]\w+)*(?:['’]| (?i:syndrome|disease|cell|\w+oma|\w+emia|virus)\b)")
_ENOUGH_PROSE = 1000


def finished(wording: str, title: str, prose: str, defined: Mapping[str, str]) -> str:
    first, _, rest = wording.partition(" ")
    # "Rethinking gout": a title's flourish, as against the "necrotizing" that the prose repeats.
    is_flourish = first.endswith("ing") and len(prose) > _ENOUGH_PROSE and prose.lower().count(first.lower()) < 2
    tidy = without_title_case(rest if is_flourish and " " in rest and wording in title else wording, prose, title)
    return _with_germ(_with_abbreviation(capitalised(_with_genus(tidy, f"{title} {prose}")), defined), title)


def _with_genus(wording: str, article: str) -> str:
    """ "S. aureus" as the article first writes it."""

    def in_full(short: re.Match[str]) -> str:
        found = re.search(rf"\b{short[1]}[a-z]{{3,}} {short[2]}\b", article)
        return found[0] if found else short[0]

    return re.sub(r"\b([A-Z])\. ([a-z]{4,})\b", in_full, wording)


def without_title_case(wording: str, prose: str, title: str) -> str:
    """Undo a title's capitals, but for those of names."""
    is_title_case = not re.search(r"\b[a-z]{8,}\b", title) and wording in title
    common = cues("text/words") | cues("diagnoses/disease_words", "kinds", "qualifiers")

    def as_in_prose(word: re.Match[str]) -> str:
        lowered = word[0].lower()
        is_lower_case = lowered in common or f" {lowered} " in prose or _has_word(lowered, prose)
        if is_lower_case and not is_germ(lowered):
            return lowered
        is_proper = word[0].istitle() and re.search(rf"{word[0]}(?![a-z])(?<=(?:[a-z,] |[a-z][-–]){word[0]})", prose)
        is_common = is_specific(lowered) or _COMMON_WORD.search(lowered)
        signs_of_name = bool(is_proper), bool(_AFTER_EPONYM.match(word.string, word.end())), word[0].isupper()
        if is_germ(lowered) or sum(signs_of_name) > 1:
            return word[0]
        return lowered if is_common or (is_title_case and not any(signs_of_name)) else word[0]

    return re.sub(r"\b[A-Z](?:[a-z]+|[A-Z]{5,})\b", as_in_prose, wording)


def _has_word(word: str, prose: str) -> bool:
    # With the word first and what stands before it second, the search can skip to the word.
    return word in prose and bool(re.search(rf"{word}\b(?<!\w{word})", prose))


def _with_abbreviation(wording: str, defined: Mapping[str, str]) -> str:
    """Adds the article's own abbreviation, which is how a doctor may well give the answer."""
    named = (pair for pair in defined.items() if pair[1].removesuffix("s").lower() in wording.lower())
    for short, long_form in sorted(named, key=lambda pair: -len(pair[1])):
        found = re.search(rf"\b{re.escape(long_form.removesuffix('s'))}s?\b", wording, re.IGNORECASE)
        main = re.split(r" (?:with|and|by|to|after|following) ", wording)[0]
        if found and "(" not in wording and short not in wording and len(main) >= found.end() > len(main) / 2:
            return f"{wording[: found.end()]} ({short}){wording[found.end() :]}"
    return wording


def _with_germ(wording: str, title: str) -> str:
    """An infection is named with its germ, which a title may put in another clause."""
    words = plain_words(wording)
    is_infection = any(word.endswith(("itis", "infection", "abscess", "bacteremia")) for word in words)
    is_coinfection = wording.lower().endswith(("coinfection", "co-infection"))
    # A second germ is no cause of the first one's infection, though it may share in it.
    has_germ = any(map(is_germ, words))
    if not is_infection or "caused by" in wording or (has_germ and not is_coinfection):
        return wording
    for found in SPECIES.finditer(title):
        if is_germ(found[1].lower()) and found[2] not in cues("text/words") and plain_words(found[1])[0] not in words:
            return f"{wording} {'with' if has_germ else 'caused by'} {found[0]}"
    return wording
