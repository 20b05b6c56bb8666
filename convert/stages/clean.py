"""Cleans a case's texts, and rejects those that cannot be read."""

import re
from dataclasses import replace

from convert.case import MAX_VIGNETTE_CHARACTERS, Case, Option, Rejected
from convert.layout.cleaning import clean_text
from convert.layout.html import without_html
from convert.layout.plain import plain_form
from convert.text.lexicon import cues

_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE_CHARACTERS = 2000


def clean_case(case: Case) -> Case | Rejected:
    sizes = {"vignette": len(case.vignette), "question": len(case.question), "answer": len(case.answer or "")}
    for name, size in (*sizes.items(), *((f"option {option.key}", len(option.text)) for option in case.options)):
        if size > MAX_VIGNETTE_CHARACTERS:
            problem = f"the {name} has {size:,} characters, over the limit of {MAX_VIGNETTE_CHARACTERS:,}."
            return case.rejected("clean", "too_long", f"{problem} Shorten it, or give each case a row.", broken=True)
    # Where the source gave facts, their spans index the vignette as it is, so it is not cleaned.
    vignette = case.vignette if case.facts else plain_form(case.vignette)
    if not _WORD.search(vignette):
        return case.rejected("clean", "empty_vignette", "the vignette has no words. Fill it in.", broken=True)
    if not _is_english(vignette[:_SAMPLE_CHARACTERS]):
        return case.rejected("clean", "not_english", "the vignette is not in English. Translate it first.")
    return replace(
        case,
        vignette=vignette,
        question=_plain_line(case.question),
        options=tuple(Option(option.key, _plain_line(option.text)) for option in case.options),
        answer=case.answer and _plain_line(case.answer),
    )


def _plain_line(text: str) -> str:
    return clean_text(without_html(text))


def _is_english(text: str) -> bool:
    """Mostly Latin letters, and no more of other languages' commonest words than of English ones."""
    words = _WORD.findall(text.lower())
    if not text.isascii() and 2 * len("".join(filter(str.isascii, words))) < len("".join(words)):
        return False
    languages = cues("stages/languages")
    foreign = sum(map(languages.__contains__, words))
    return foreign < 3 or foreign <= sum(word in cues("text/words") for word in words)
