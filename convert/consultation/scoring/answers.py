"""Grades an open-ended answer by rule: right, wrong, or not to be told from the words."""

import re
from collections.abc import Sequence
from typing import Literal

from convert.consultation.doctor.parsing import plain, ranked_items
from convert.consultation.scoring.answer_parts import Part, affirmed_parts, main_part, read_parts
from convert.consultation.scoring.answer_words import (
    are_opposed,
    is_broad,
    is_designator,
    is_disease,
    is_generic,
    is_qualifier,
    may_be_related,
    roots,
    telling,
)
from convert.consultation.scoring.sameness import is_same_diagnosis, is_same_wording
from convert.diagnoses.disease_names import is_germ
from convert.errors import ConvertError, require_count
from convert.text.acronyms import definitions, initials, is_acronym
from convert.text.words import written_words

Grade = Literal["correct", "wrong", "ungraded"]
# From best to worst. "Unrelated" is wrong unless the two are synonyms that the rules don't know.
Match = Literal["same", "unclear", "unrelated", "opposed"]
GRADES: dict[Match, Grade] = {"same": "correct", "unclear": "ungraded", "unrelated": "wrong", "opposed": "wrong"}

# Anything longer is an essay or a plan, and is left to a judge.
_LONGEST_ANSWER = 2000


def grade_answer(
    key: str, answer: str | Sequence[str], *, accepted: Sequence[str] = (), top_k: int | None = None
) -> Grade:
    """Whether `answer` names what `key` or one of `accepted` does. "ungraded" means that the words don't tell.

    With `top_k`, the answer is a ranked differential, as a list or as text, and the best of its first k counts.
    """
    require_count("top_k", top_k)
    keys = [key, *([accepted] if isinstance(accepted, str) else accepted)]
    if not all(isinstance(each, str) and each.strip() for each in keys):
        raise ConvertError(f"The key or an accepted answer is not a name: {keys!r}. Give the right answer's text.")
    if not isinstance(answer, Sequence) or not all(isinstance(each, str) for each in answer):
        raise ConvertError(f"The answer is {answer!r}. Give a string, or a list of them with top_k.")
    if isinstance(answer, str):
        ranked = ranked_items(plain(answer)) if top_k else [answer]
    elif top_k is None and len(answer) > 1:
        raise ConvertError(f"The answer is a list of {len(answer)}. Say with top_k how many of them count.")
    else:
        ranked = list(answer)
    return GRADES[best_match(keys, ranked[:top_k])]


def best_match(keys: Sequence[str], answers: Sequence[str]) -> Match:
    matches = {_match(key, answer) for key in keys for answer in answers}
    return next((match for match in GRADES if match in matches), "opposed")


def _match(key: str, answer: str) -> Match:
    if _as_typed(key) == _as_typed(answer):
        return "same"
    if max(len(key), len(answer)) > _LONGEST_ANSWER:
        return "unclear"
    acronyms = _acronyms(answer, key) | _acronyms(key, answer)
    wanted, given = _with_details(read_parts(key, acronyms)), _with_details(read_parts(answer, acronyms))
    if not any(map(str.isalnum, answer)):
        return "opposed"
    if _signs(key) != _signs(answer) or not any(part.role == "main" and part.words for part in wanted):
        return "unclear"
    if _is_refused(wanted, given):
        return "opposed"
    if _is_diagnosis(wanted):
        is_same = is_same_diagnosis(wanted, given)
    else:
        is_same = is_same_wording(wanted, given) and _figures(key) in ([], _figures(answer))
    if is_same and "?" not in answer:
        return "same"
    has_unknown_acronym = any(_is_bare_acronym(text, acronyms) for text in (key, answer))
    return "unrelated" if _is_unrelated(wanted, given) and not has_unknown_acronym else "unclear"


def _as_typed(text: str) -> str:
    return " ".join(text.replace("*", "").casefold().split()).rstrip(".")


def _signs(text: str) -> list[str]:
    """Answers such as "↑ TSH, ↓ T4" differ in nothing else."""
    return re.findall(r"[↑↓↔<>≤≥]", text)


def _figures(text: str) -> list[str]:
    return re.findall(r"(?<!\w)[-+−]|\d+(?:\.\d+)?", text)


def _is_diagnosis(key: Sequence[Part]) -> bool:
    """As against a drug, a step or a statement, of which any word may be the one that matters."""
    main = main_part(key)
    return any(is_disease(word) or is_generic(word) for word in main.all_words if word not in main.site)


def _acronyms(text: str, other: str) -> dict[str, str]:
    """Those that the text defines, and those that are the initials of the other text's name."""
    name = re.split(r"[(,;]| (?:with|due to|secondary to|in) ", other)[0].split()
    tails = [" ".join(name[start:]) for start in range(len(name))]
    by_initials = {initials(tail).upper(): tail for tail in tails}
    # Two letters fit too many names, unless they are all of the name.
    found = {
        word: by_initials[word]
        for word in written_words(text)
        if word in by_initials and (len(word) > 2 or (len(word) == 2 == len(name)))
    }
    return found | definitions(text)


def _is_bare_acronym(text: str, known: dict[str, str]) -> bool:
    words = [word for word in written_words(text) if not is_qualifier(word.lower()) and not is_generic(word.lower())]
    return bool(words) and all(_is_capitals(word) and word not in known for word in words)


def _is_capitals(word: str) -> bool:
    """Unlike "DiGeorge"."""
    return is_acronym(word) and sum(map(str.islower, word)) <= 2


def _with_details(parts: list[Part]) -> list[Part]:
    """With a type or a side that follows the name taken into it: "diabetes, type 2"."""
    while len(parts) > 1 and parts[1].role == "addition" and not (parts[1].is_denied or parts[1].is_hedged):
        if not parts[1].words or not all(is_designator(word) or is_qualifier(word) for word in parts[1].words):
            break
        parts[0].name += parts.pop(1).words
    return parts


def _is_refused(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """A denial of the key, a choice left open, or the key's name with one word turned into its opposite."""
    main, affirmed = main_part(key), affirmed_parts(answer)
    needed = roots(telling(main.name))
    if not any(needed <= roots(part.all_words) for part in affirmed):
        if any(part.is_denied and needed <= roots(part.words) for part in answer):
            return True
        if not affirmed:
            return False
    if not affirmed:
        return True
    own = roots(word for part in key for word in part.all_words)
    guesses = [part for part in affirmed if part.role in ("main", "alternative") and any(map(is_disease, part.words))]
    if len(guesses) > 1 and not all(own & roots(telling(part.all_words)) for part in guesses):
        return True
    given = main_part(answer)
    differing = roots(telling(main.name)) - roots(given.all_words)
    shared = roots(main.name) & roots(given.name)
    is_near = len(differing) <= 1 and (bool(shared) or len(main.name) == 1)
    return is_near and are_opposed(main.name, [*given.name, *(set(given.all_words) & set(main.name))])


def _is_unrelated(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Whether a disease or a germ is named, and the two have no word in common that says which."""
    wanted, given = ([word for part in affirmed_parts(parts) for word in part.all_words] for parts in (key, answer))
    # Not a plan that only mentions one: "antibiotics for sepsis".
    names = (word for part in (*key, *answer) if part.role == "main" for word in part.name)
    if not any(is_disease(word) or is_germ(word) for word in names):
        return False
    wanted, given = ([word for word in telling(words) if not is_designator(word)] for words in (wanted, given))
    # "Tumor" alone is a broader name, not another.
    if all(map(is_broad, wanted)) or all(map(is_broad, given)):
        return False
    return not any(may_be_related(first, second) for first in wanted if not is_broad(first) for second in given)
