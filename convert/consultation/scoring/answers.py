"""Grades an open-ended answer by rule: right, wrong, or not to be told from the words."""

import re
from collections.abc import Sequence
from itertools import product
from typing import Literal

from convert.consultation.doctor.parsing import plain, ranked_items
from convert.consultation.scoring.answer_parts import Part, affirmed_parts, main_part, read_parts
from convert.consultation.scoring.answer_words import (
    are_opposed,
    is_broad,
    is_designator,
    is_disease,
    is_generic,
    is_infection_by,
    is_qualifier,
    may_be_one_disease,
    may_be_related,
    roots,
    telling,
)
from convert.consultation.scoring.sameness import is_same_diagnosis, is_same_wording
from convert.diagnoses.disease_names import is_germ
from convert.errors import ConvertError, require_count
from convert.text.acronyms import definitions, initials, is_acronym
from convert.text.spelling import spelt_cues
from convert.text.words import written_words

Grade = Literal["correct", "wrong", "ungraded"]
# From best to worst. "Unrelated" is wrong unless the two are synonyms that the rules don't know.
Match = Literal["same", "unclear", "unrelated", "opposed"]
GRADES: dict[Match, Grade] = {"same": "correct", "unclear": "ungraded", "unrelated": "wrong", "opposed": "wrong"}

# Anything longer is an essay or a plan, and is left to a judge.
_LONGEST_ANSWER = 2000
# Though broad, these are no other name for an ulcer or a hematoma, as "lesion" and "injury" may be.
_DEFINITE = ("cancer", "cyst")
_FAMILY_ENDINGS = {"carcinoma": "cancer", "sarcoma": "sarcoma"}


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
    _name_infections(wanted, given)
    _name_infections(given, wanted)
    _name_family(given, wanted)
    if _is_refused(wanted, given):
        return "opposed"
    if _is_diagnosis(wanted) or _is_named_by_acronyms(key, wanted):
        is_same = is_same_diagnosis(wanted, given)
    else:
        is_same = is_same_wording(wanted, given) and _figures(key) in ([], _figures(answer))
    if is_same and "?" not in answer:
        return "same"
    has_unknown_acronym = _is_bare_acronym(key, wanted) or _is_bare_acronym(answer, given)
    is_another = _is_unrelated(wanted, given) or _is_another_disease(wanted, given)
    return "unrelated" if is_another and not has_unknown_acronym else "unclear"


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
    if not spelt_cues("diagnoses/context", "denied next").isdisjoint(main.name[-1:]):
        # A rabies vaccine is no disease.
        return False
    words = [*(word for word in main.all_words if word not in main.site), *key[-1].name[-1:]]
    return any(is_disease(word) or is_generic(word) for word in words)


def _is_named_by_acronyms(text: str, key: Sequence[Part]) -> bool:
    """A name with an acronym of its own is a term, although none of its words may look like a disease."""
    return bool(definitions(text)) and all(part.role in ("main", "alternative") and not part.site for part in key)


def _name_infections(parts: Sequence[Part], others: Sequence[Part]) -> None:
    """Rewrites "Listeria monocytogenes infection" as "listeriosis", if the other text has that word."""
    diseases = [word for part in others for word in part.all_words]
    for part in parts:
        for (at, germ), disease in product(enumerate(part.name), diseases):
            if "infection" in part.name[at + 1 : at + 3] and is_infection_by(disease, germ):
                part.name[at : part.name.index("infection", at) + 1] = [disease]


def _name_family(answer: Sequence[Part], key: Sequence[Part]) -> None:
    """Rewrites "adenocarcinoma" as "adeno cancer" if the key says only "cancer", so that it narrows the key."""
    named = [word for part in key for word in part.all_words]
    for part, (ending, family) in product(answer, _FAMILY_ENDINGS.items()):
        for at, word in reversed(list(enumerate(part.name))):
            if family in main_part(key).name and word.endswith(ending) and word not in named:
                part.name[at : at + 1] = [word.removesuffix(ending), family]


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


def _is_bare_acronym(text: str, parts: Sequence[Part]) -> bool:
    """Whether the text is only capitals, for which neither text nor the list of synonyms has the words."""
    words = [word for word in written_words(text) if not is_qualifier(word.lower()) and not is_generic(word.lower())]
    is_spelt_out = sum(len(word) for part in parts for word in part.words) > len(text)
    return bool(words) and all(map(_is_capitals, words)) and not is_spelt_out


def _is_capitals(word: str) -> bool:
    """Unlike "DiGeorge"."""
    return is_acronym(word) and sum(map(str.islower, word)) <= 2


def _with_details(parts: list[Part]) -> list[Part]:
    """With a type or a side that follows the name taken into it: "diabetes, type 2"."""
    while len(parts) > 1 and parts[1].role == "addition" and not (parts[1].is_denied or parts[1].is_hedged):
        details = [word for word in parts[1].words if is_designator(word) or is_qualifier(word)]
        # In "dissection, Stanford type A", the other word only says whose types they are.
        is_type = parts[1].is_description and any(map(is_designator, details)) and len(parts[1].words) == 2
        if not details or any(map(is_disease, parts[1].words)) or not (is_type or details == parts[1].words):
            break
        parts[0].name += details
        del parts[1]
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
    has_same_head = main.name[-1:] == given.name[-1:] and not any(needed <= roots(p.all_words) for p in affirmed)
    is_near = len(differing) <= 1 + has_same_head and (bool(shared) or len(main.name) == 1)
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


def _is_another_disease(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Whether each names a disease, and the answer none of the key's, though they share a site or a symptom."""
    if not affirmed_parts(answer):
        return False
    main, named = main_part(key), main_part(answer)
    wanted, given = ([word for part in affirmed_parts(parts) for word in part.all_words] for parts in (key, answer))
    diseases = [word for word in wanted if is_disease(word) or is_germ(word)]
    # A "tumor" or an "injury" may be any other, on either side, and an "infection" too unless its name says more.
    if not any(word in diseases and not is_broad(word) and not is_generic(word) for word in main.words):
        return False
    if not any(is_disease(word) and (word in _DEFINITE or not is_broad(word)) for word in named.name):
        return False
    if len(roots(telling(wanted)) & roots(telling(named.words))) > 1:
        return False
    pairs = product(telling(diseases), telling(given))
    return not any(may_be_one_disease(a, b) or (is_disease(b) and may_be_one_disease(b, a)) for a, b in pairs)
