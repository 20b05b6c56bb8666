"""Grades an open-ended answer by rule: right, wrong, or not to be told from the words."""

import re
from collections.abc import Sequence
from itertools import combinations, product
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
    is_site,
    may_be_one_disease,
    may_be_related,
    roots,
    telling,
)
from convert.consultation.scoring.kinship import are_kin, in_terms_of, is_listed_disease
from convert.consultation.scoring.rephrasing import rephrased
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
_LONGEST_NAME = 12
_SHORT_NAME = 4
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
    if not any(map(str.isalnum, answer)):
        return "opposed"
    wanted, given = _read(key, answer, literal=False)
    if _signs(key) != _signs(answer) or not _has_name(wanted):
        return "unclear"
    if _is_refused(wanted, given):
        return "opposed"
    if _are_listed_apart(wanted, given):
        return "unclear" if _has_every_word(wanted, given) else "unrelated"
    if _is_same(key, answer, wanted, given):
        return "same"
    # A usual name hides its words: "hepatic vein thrombosis" is also a "thrombosis of the hepatic vein".
    literal = _read(key, answer, literal=True)
    if literal != (wanted, given) and _has_name(literal[0]) and _is_same(key, answer, *literal):
        return "same"
    if _is_bare_acronym(key, wanted) or _is_bare_acronym(answer, given) or are_kin(wanted, given):
        return "unclear"
    is_another = _is_unrelated(wanted, given) or _is_another_disease(wanted, given)
    return "unrelated" if is_another and not (_share_words(wanted, given) or _share_words(*literal)) else "unclear"


def _read(key: str, answer: str, *, literal: bool) -> tuple[list[Part], list[Part]]:
    """The parts of each, in the words of the other where those mean the same."""
    acronyms = _acronyms(answer, key) | _acronyms(key, answer)
    wanted, given = (rephrased(read_parts(text, acronyms, literal=literal)) for text in (key, answer))
    if _has_name(wanted):
        _name_infections(wanted, given)
        _name_infections(given, wanted)
        _name_family(given, wanted)
    return wanted, given


def _has_name(parts: Sequence[Part]) -> bool:
    return any(part.role == "main" and part.words for part in parts)


def _is_same(key: str, answer: str, wanted: Sequence[Part], given: Sequence[Part]) -> bool:
    if "?" in answer:
        return False
    if _is_diagnosis(wanted) or _is_named_by_acronyms(key, wanted) or _is_given_a_cause(wanted, given):
        return is_same_diagnosis(wanted, given) or is_same_diagnosis(wanted, in_terms_of(wanted, given))
    return is_same_wording(wanted, given) and _figures(key) in ([], _figures(answer))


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
    return any(is_disease(word) or is_generic(word) for word in words) or is_listed_disease(main.name)


def _is_named_by_acronyms(text: str, key: Sequence[Part]) -> bool:
    """A name with an acronym of its own is a term, although none of its words may look like a disease."""
    return bool(definitions(text)) and all(part.role in ("main", "alternative") and not part.site for part in key)


def _is_given_a_cause(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """A short name that either text gives a cause is a condition, whatever its words look like."""
    main = main_part(key)
    is_short = (
        len(main.name) <= _SHORT_NAME and not main.site and all(part is main or part.role == "cause" for part in key)
    )
    return is_short and any(part.opener in ("due to", "secondary to") or part.agent for part in (*key, *answer))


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
    acronyms = list(filter(is_acronym, written_words(text)))
    if not acronyms:
        return {}
    name = re.split(r"[(,;]| (?:with|due to|secondary to|in) ", other)[0].split()[:_LONGEST_NAME]
    runs = (" ".join(name[start:end]) for start, end in combinations(range(len(name) + 1), 2))
    by_initials = {initials(run): run for run in runs}
    # Two letters fit too many names, unless they are all of the name.
    found = {
        word: by_initials[word.lower()]
        for word in acronyms
        if word.lower() in by_initials and (len(word) > 2 or len(name) == 2)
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
    is_choice = not all(are_kin(guesses[:1], [guess]) for guess in guesses[1:])
    if is_choice and not all(own & roots(telling(part.all_words)) for part in guesses):
        return True
    given = main_part(answer)
    differing = roots(telling(main.name)) - roots(given.all_words)
    shared = roots(main.name) & roots(given.name)
    has_same_head = main.name[-1:] == given.name[-1:] and not any(needed <= roots(p.all_words) for p in affirmed)
    is_near = len(differing) <= 1 + has_same_head and (bool(shared) or len(main.name) == 1)
    return is_near and are_opposed(main.name, [*given.name, *(set(given.all_words) & set(main.name))])


def _are_listed_apart(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Two listed diseases that are no kin differ, however many words they share."""
    if not affirmed_parts(answer) or not _is_diagnosis(key) or are_kin(key, answer):
        return False
    return all(is_listed_disease(main_part(parts).words) for parts in (key, answer))


def _has_every_word(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    told = roots(word for part in affirmed_parts(answer) for word in part.all_words)
    return roots(word for word in main_part(key).name if not is_generic(word)) <= told


def _share_words(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Whether the two have more than one telling word in common, beside their sites."""
    if not affirmed_parts(answer):
        return False
    wanted = roots(telling([word for part in affirmed_parts(key) for word in part.all_words]))
    shared = [word for word in telling(main_part(answer).words) if roots([word]) <= wanted]
    return len(roots(shared)) > 1 and not all(map(is_site, shared))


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
    pairs = product(telling(diseases), telling(given))
    return not any(may_be_one_disease(a, b) or (is_disease(b) and may_be_one_disease(b, a)) for a, b in pairs)
