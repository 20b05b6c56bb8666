"""Grades an open-ended answer by rule: right, wrong, or not to be told from the words."""

import re
from collections.abc import Sequence
from itertools import combinations, product
from typing import Literal

from convert.consultation.doctor.parsing import plain, ranked_items
from convert.consultation.scoring.answer_parts import Part, affirmed_parts, affirmed_words, main_part, read_parts
from convert.consultation.scoring.answer_words import (
    are_opposed,
    is_adjective,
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
from convert.consultation.scoring.kinship import are_kin, are_listed_apart, in_terms_of, is_listed_disease
from convert.consultation.scoring.rephrasing import rephrased
from convert.consultation.scoring.reservations import is_left_open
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
    if _signs(key) != _signs(answer) or not _is_named(wanted):
        return "unclear"
    if not affirmed_parts(given):
        return "opposed" if _is_denied(wanted, given) else "unclear"
    if _is_denied(wanted, given) or _is_choice(wanted, given) or _has_opposite(wanted, given):
        return "opposed"
    if _are_listed_apart(wanted, given):
        return "unclear" if _has_every_word(wanted, given) or _share_words(wanted, given[1:]) else "unrelated"
    return "same" if _is_same(key, answer, wanted, given) else _match_literally(key, answer, wanted, given)


def _match_literally(key: str, answer: str, wanted: Sequence[Part], given: Sequence[Part]) -> Match:
    """A usual name hides its words: "hepatic vein thrombosis" is also a "thrombosis of the hepatic vein"."""
    literal = _read(key, answer, literal=True)
    is_worth_trying = literal != (wanted, given) and not is_left_open(main_part(given), main_part(wanted))
    if is_worth_trying and _is_named(literal[0]) and _is_same(key, answer, *literal):
        return "same"
    if _is_bare_acronym(key, wanted) or _is_bare_acronym(answer, given) or are_kin(wanted, given):
        return "unclear"
    is_another = _is_unrelated(wanted, given) or _is_another_disease(wanted, given)
    return "unrelated" if is_another and not (_share_words(wanted, given) or _share_words(*literal)) else "unclear"


def _read(key: str, answer: str, *, literal: bool) -> tuple[list[Part], list[Part]]:
    """The parts of each, in the words of the other where those mean the same."""
    acronyms = _acronyms(answer, key) | _acronyms(key, answer)
    wanted, given = (rephrased(read_parts(text, acronyms, literal=literal)) for text in (key, answer))
    if _is_named(wanted):
        _name_infections(wanted, given)
        _name_infections(given, wanted)
        _name_family(given, wanted)
    return wanted, given


def _is_named(parts: Sequence[Part]) -> bool:
    return any(part.role == "main" and part.words for part in parts)


def _is_same(key: str, answer: str, wanted: Sequence[Part], given: Sequence[Part]) -> bool:
    if "?" in answer or _has_other_symbol(key, answer):
        return False
    if _is_diagnosis(wanted) or _is_named_by_acronyms(key, wanted) or _is_given_a_cause(wanted, given):
        if is_same_diagnosis(wanted, given):
            return True
        broadened = in_terms_of(wanted, given)
        return broadened != given and is_same_diagnosis(wanted, broadened)
    return is_same_wording(wanted, given) and _figures(key) in ([], _figures(answer))


def _as_typed(text: str) -> str:
    return " ".join(text.replace("*", "").casefold().split()).rstrip(".")


def _signs(text: str) -> list[str]:
    """Answers such as "↑ TSH, ↓ T4" differ in nothing else. The ">" of a gene's variant is no such sign."""
    return re.findall(r"[↑↓↔<>≤≥]", re.sub(r"\d[ACGT] ?> ?[ACGT]\b", "", text))


def _figures(text: str) -> list[str]:
    return re.findall(r"(?<!\w)[-+−]|\d+(?:\.\d+)?", text)


def _has_other_symbol(key: str, answer: str) -> bool:
    """Whether the answer has another gene, variant or marker of one family in place of the key's: COL4A3 for COL4A5."""
    wanted, given = (set(re.findall(r"\b([A-Z]{2,}|c\.)(\d[\w>]*)", text)) for text in (key, answer))
    return not {family for family, _ in wanted - given}.isdisjoint(family for family, _ in given - wanted)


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
    words = [word for word in written_words(text) if not _only_describes(word.lower())]
    is_spelt_out = sum(len(word) for part in parts for word in part.words) > len(text)
    return bool(words) and all(map(_is_capitals, words)) and not is_spelt_out


def _only_describes(word: str) -> bool:
    return is_qualifier(word) or is_generic(word) or is_adjective(word)


def _is_capitals(word: str) -> bool:
    """Unlike "DiGeorge"."""
    return is_acronym(word) and sum(map(str.islower, word)) <= 2


def _is_denied(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    needed = roots(telling(main_part(key).name))
    return not _affirms_name(key, answer) and any(part.is_denied and needed <= roots(part.words) for part in answer)


def _affirms_name(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    needed = roots(telling(main_part(key).name))
    return any(needed <= roots(part.all_words) for part in affirmed_parts(answer))


def _is_choice(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Whether it offers diseases that are no kin, one of which has nothing of the key: "gout or cellulitis"."""
    offered = (part for part in affirmed_parts(answer) if part.role in ("main", "alternative"))
    guesses = [part for part in offered if any(map(is_disease, part.words))]
    if all(are_kin(guesses[:1], [guess]) for guess in guesses[1:]):
        return False
    own = roots(word for part in key for word in part.all_words)
    return any(own.isdisjoint(roots(telling(part.all_words))) for part in guesses)


def _has_opposite(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Whether it is the key's name, or nearly, with one word turned into its opposite."""
    main, given = main_part(key), main_part(answer)
    differing = roots(telling(main.name)) - roots(given.all_words)
    shared = roots(main.name) & roots(given.name)
    has_same_head = main.name[-1:] == given.name[-1:] and not _affirms_name(key, answer)
    is_near = len(differing) <= (2 if has_same_head else 1) and (bool(shared) or len(main.name) == 1)
    # "Metastatic" is not the opposite of a "primary tumor with metastases".
    wanted = [*main.name, *({"metastatic"} & set(affirmed_words(key)) & set(given.name))]
    return is_near and are_opposed(wanted, [*given.name, *(set(given.all_words) & set(main.name))])


def _are_listed_apart(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Two listed diseases that are no kin differ, however many words they share."""
    return _is_diagnosis(key) and are_listed_apart(main_part(key), main_part(answer)) and not are_kin(key, answer)


def _has_every_word(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    return roots(word for word in main_part(key).name if not is_generic(word)) <= roots(affirmed_words(answer))


def _share_words(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Whether a part of the answer has more than one of the key's telling words, beside their sites."""
    wanted = roots(telling(affirmed_words(key)))
    shared = ([word for word in telling(part.words) if roots([word]) <= wanted] for part in affirmed_parts(answer))
    return any(len(roots(words)) > 1 and not all(map(is_site, words)) for words in shared)


def _is_unrelated(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Whether a disease or a germ is named, and the two have no word in common that says which."""
    wanted, given = affirmed_words(key), affirmed_words(answer)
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
    main, named = main_part(key), main_part(answer)
    wanted, given = affirmed_words(key), affirmed_words(answer)
    diseases = [word for word in wanted if is_disease(word) or is_germ(word)]
    # A "tumor" or an "injury" may be any other, on either side, and an "infection" too unless its name says more.
    if not any(word in diseases and not is_broad(word) and not is_generic(word) for word in main.words):
        return False
    if not any(is_disease(word) and (word in _DEFINITE or not is_broad(word)) for word in named.name):
        return False
    pairs = product(telling(diseases), telling(given))
    return not any(may_be_one_disease(a, b) or (is_disease(b) and may_be_one_disease(b, a)) for a, b in pairs)
