"""Grades an open-ended answer by rule: right, wrong, or not to be told from the words."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal

from convert.consultation.doctor.parsing import plain, ranked_items
from convert.consultation.scoring.answer_parts import Part, read_parts
from convert.consultation.scoring.answer_words import (
    are_opposed,
    is_designator,
    is_disease,
    is_distinct_disease,
    is_generic,
    is_qualifier,
    is_site,
    may_be_related,
    roots,
    telling,
)
from convert.diagnoses.disease_names import is_kind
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
    if _is_same(wanted, given) and "?" not in answer:
        return "same"
    has_unknown_acronym = any(_is_bare_acronym(text, acronyms) for text in (key, answer))
    return "unrelated" if _is_unrelated(wanted, given) and not has_unknown_acronym else "unclear"


def _as_typed(text: str) -> str:
    return " ".join(text.replace("*", "").casefold().split()).rstrip(".")


def _signs(text: str) -> list[str]:
    """Answers such as "↑ TSH, ↓ T4" differ in nothing else."""
    return re.findall(r"[↑↓↔<>≤≥]", text)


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
    return bool(words) and all(is_acronym(word) and word not in known for word in words)


def _with_details(parts: list[Part]) -> list[Part]:
    """With a type or a side that follows the name taken into it: "diabetes, type 2"."""
    while len(parts) > 1 and parts[1].role == "addition" and not (parts[1].is_denied or parts[1].is_hedged):
        if not parts[1].words or not all(is_designator(word) or is_qualifier(word) for word in parts[1].words):
            break
        parts[0].name += parts.pop(1).words
    return parts


def _affirmed(parts: Sequence[Part]) -> list[Part]:
    return [part for part in parts if not part.is_denied]


def _main(parts: Sequence[Part]) -> Part:
    return next(part for part in parts if part.role == "main")


def _is_refused(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """A denial of the key, a choice left open, or the key's name with one word turned into its opposite."""
    main, affirmed = _main(key), _affirmed(answer)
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
    given = _main(answer)
    differing = roots(telling(main.name)) - roots(given.all_words)
    shared = roots(main.name) & roots(given.name)
    is_near = len(differing) <= 1 and (bool(shared) or len(main.name) == 1)
    return is_near and are_opposed(main.name, [*given.name, *(set(given.all_words) & set(main.name))])


def _is_same(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    affirmed = _affirmed(answer)
    if not affirmed or _lists_others(key, affirmed) or _contradicts(key, answer):
        return False
    told = roots(word for part in affirmed if not part.is_hedged for word in part.all_words)
    main = _main(key)
    is_diagnosis = any(map(is_disease, main.all_words))
    for part in _affirmed(key):
        needed = roots(telling(part.words))
        if part is not main and not is_diagnosis and not needed <= told:
            return False
        if part.role == "addition" and any(map(is_disease, part.name)) and not needed <= told:
            return False
    if not _cause_agrees(key, affirmed, told):
        return False
    # A diagnosis may be given as the cause of its effect: "syncope due to aortic stenosis".
    causes = [part for part in affirmed if part.role == "cause"]
    rivals = [part for part in causes[1:] if any(map(is_disease, part.name))]
    named = [_main(answer), *([] if rivals else causes[:1])]
    # And a cause may stand for a word of the name: "keratitis due to Pseudomonas".
    cause = [word for part in named[1:] if not part.is_hedged for word in part.name]
    return any(
        _names(wanted, given, cause, told, is_diagnosis)
        for name in _affirmed(key)
        if name is main or (name.role == "alternative" and any(map(is_disease, name.name)))
        for wanted in _forms(name)
        for part in named
        if not part.is_hedged and not _is_left_open(part, wanted)
        for given in _forms(part)
    )


def _forms(part: Part) -> Iterator[Part]:
    """The part, and the other name that a bracket gives it: "varicella (chickenpox)"."""
    yield part
    for inner in part.brackets:
        is_name = len(inner) == 1 and not inner[0].is_denied and not inner[0].is_hedged
        # "Gout (cellulitis)" is two guesses, so the two must have a word in common.
        if is_name and any(map(is_disease, inner[0].name)) and roots(telling(part.words)) & roots(inner[0].words):
            yield inner[0]


def _is_left_open(part: Part, key: Part) -> bool:
    """Whether a bracket takes the answer back or adds a guess: "gout (or cellulitis)", "gout (ruled out)"."""
    for inner in part.brackets:
        if inner and (inner[0].is_denied or inner[0].is_hedged or inner[0].was_alternative):
            return True
        if sum(any(map(is_distinct_disease, set(each.name) - set(key.all_words))) for each in inner) > 1:
            return True
    return False


def _lists_others(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Whether something that the key lacks stands beside the answer as its equal."""
    own = roots(word for part in key for word in part.all_words)
    is_diagnosis = any(map(is_disease, _main(key).all_words))
    for part in answer:
        others = [word for word in part.name if not roots([word]) <= own and not is_qualifier(word)]
        if part.role == "alternative" and not own >= roots(part.words):
            return True
        if part.role != "main" and others and not is_diagnosis:
            return True
        if part.role == "addition" and others and not _is_detail(part.name):
            return True
    return False


def _is_detail(words: Sequence[str]) -> bool:
    """A stage, a side or a grade, which names no disease."""
    return not any(map(is_disease, words)) and any(is_qualifier(w) or is_designator(w) or is_site(w) for w in words)


def _contradicts(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """As "migraine without aura" does of "migraine with aura", either way round."""

    def words(parts: Sequence[Part], denied: bool) -> set[str]:
        return roots(word for part in parts if part.is_denied == denied for word in telling(part.words))

    companions = ([part.words for part in parts if part.role == "companion"] for parts in (key, answer))
    if any(len(roots(a) & roots(b)) > 1 and are_opposed(a, b) for a, b in product(*companions)):
        return True
    return bool(words(key, True) & words(answer, False) or words(key, False) & words(answer, True))


def _cause_agrees(key: Sequence[Part], answer: Sequence[Part], told: set[str]) -> bool:
    """The key's cause may be left out of a name that stands without it, but not replaced."""
    main = _main(key)
    cause = telling([*main.agent, *(word for part in key if part.role == "cause" for word in part.words)])
    needed = roots(word for word in cause if not is_kind(word)) or roots(cause)
    if len(needed & told) >= min(2, len(needed)):
        return True
    gives_cause = any(part.role == "cause" or part.agent for part in answer)
    is_replaced = gives_cause or any(not roots([word]) <= roots(main.words) for word in telling(_main(answer).name))
    return (
        not is_replaced and not main.agent and (any(map(is_distinct_disease, main.name)) or len(telling(main.name)) > 1)
    )


def _names(key: Part, given: Part, cause: Sequence[str], told: set[str], is_diagnosis: bool) -> bool:
    """Whether the part has all that tells the key from its neighbours, and adds nothing that makes it another."""
    name, has = telling(key.name) or key.agent or key.name, roots([*given.all_words, *cause])
    if not name or are_opposed(key.words, given.words) or _kinds_differ(key.name, given.name):
        return False
    if not is_diagnosis:
        extra = [word for word in given.name if not roots([word]) <= roots(key.words)]
        return roots(key.words) <= roots(given.words) and all(map(is_qualifier, extra))
    stands_alone = any(map(is_distinct_disease, name))
    needed = [word for word in name if not (stands_alone and is_site(word))]
    key_sites = roots(telling([*key.site, *(word for word in name if word not in needed)]))
    added = [word for word in telling(given.words) if not roots([word]) <= roots(key.all_words)]
    missing = [word for word in needed if not roots([word]) <= has]
    if not roots(filter(is_disease, name)) <= roots(given.words):
        return False
    # A long name may lose one word, unless another takes its place.
    is_shortened = len(missing) == 1 and len(needed) > (2 if stands_alone else 3) and not is_designator(missing[0])
    if missing and not (is_shortened and set(added).isdisjoint(given.name)):
        return False
    if key_sites and not key_sites & told:
        is_elsewhere = any(map(is_site, added)) or bool(given.site) or bool(added and needed != name)
        if is_elsewhere or not (stands_alone or len(name) > 2):
            return False
    return _is_refined(name, given, added)


def _kinds_differ(key: Sequence[str], answer: Sequence[str]) -> bool:
    """Cushing disease and Cushing syndrome."""
    kinds = [{"disease", "syndrome"}.intersection(words) for words in (key, answer)]
    return all(kinds) and kinds[0] != kinds[1]


def _is_refined(name: Sequence[str], given: Part, added: Sequence[str]) -> bool:
    """Whether the added words only narrow the name. One that comes after it may change it: "gout clinic"."""
    in_name = set(added) & set(given.name)
    # Nor is every kind of hypertension hypertension.
    if any(map(is_disease, in_name)) or (in_name and all(map(is_kind, name))):
        return False
    last = max((at for at, word in enumerate(given.name) if roots([word]) <= roots(name)), default=-1)
    return all(is_designator(word) or is_site(word) for word in given.name[last + 1 :] if word in added)


def _is_unrelated(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Whether both name a disease, with no word in common that says which."""
    if not all(any(is_disease(word) for part in parts for word in part.all_words) for parts in (key, answer)):
        return False
    wanted, given = (
        [word for part in _affirmed(parts) for word in telling(part.all_words) if not is_designator(word)]
        for parts in (key, answer)
    )
    return not any(may_be_related(first, second) for first in wanted for second in given)
