"""The ways in which an answer that has the key's words still doesn't stand by the key."""

from collections.abc import Sequence
from itertools import product, starmap

from convert.consultation.scoring.answer_parts import CUES, Part, affirmed_parts, affirmed_words, main_part
from convert.consultation.scoring.answer_words import (
    are_opposed,
    is_adjective,
    is_designator,
    is_disease,
    is_eponym,
    is_generic,
    is_qualifier,
    is_site,
    may_be_related,
    roots,
    telling,
)
from convert.consultation.scoring.kinship import are_kin, are_listed_apart
from convert.text.spelling import spelt_cues

# In a bracket these explain the answer, as "infection" does: "Fabry disease (galactosidase deficiency)".
_MECHANISMS = frozenset({"deficiency", "mutation", "deletion"})


def has_reservations(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    return (
        _afterthoughts(answer) > _afterthoughts(key)
        or main_part(answer).was_alternative
        or _lists_others(key, affirmed_parts(answer))
        or _turns_word(key, answer)
        or _changes_companion(key, answer)
        or (_is_cause(main_part(key), answer) and _is_cause(main_part(answer), key))
        or _denies(key, answer)
        or _denies(answer, key)
    )


def is_left_open(part: Part, key: Part) -> bool:
    """Whether a bracket doubts the answer or adds a guess: "gout (or cellulitis)", "gout (cellulitis)"."""
    explaining = spelt_cues(CUES, "cause", "companion")
    for inner in filter(None, part.brackets):
        if inner[0].is_denied or inner[0].is_hedged or inner[0].was_alternative:
            return True
        if any(_is_other_disease(each, key) for each in inner if each.opener not in explaining):
            return True
    return False


def _is_other_disease(part: Part, key: Part) -> bool:
    """It may also be a synonym that the rules don't know."""
    if are_listed_apart(key, part):
        return True
    diseases = {word for word in part.name if is_disease(word) and not is_generic(word)} - _MECHANISMS
    is_named = bool(diseases) or is_eponym(part.name[-2:])
    if part.is_denied or not is_named:
        return False
    if are_opposed(key.words, part.words):
        return True
    # "Lung cancer (lung abscess)" shares only a site.
    words = [word for word in telling(part.words) if not is_site(word)]
    is_akin = any(starmap(may_be_related, product(words, key.all_words))) or are_kin([key], [part])
    return bool(words) and not is_akin


def _afterthoughts(parts: Sequence[Part]) -> int:
    """A key may have one of its own, which the answer may repeat: "tumor of uncertain malignant potential"."""
    return sum(part.is_afterthought + sum(map(_afterthoughts, part.brackets)) for part in parts)


def _lists_others(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Whether something that the key lacks stands beside the answer as its equal."""
    own = roots(word for part in key for word in part.all_words)
    for part in answer:
        others = [word for word in telling(part.name) if not roots([word]) <= own]
        if part.role == "alternative" and not own >= roots(part.words):
            return True
        repeats = roots(telling(main_part(key).name)) <= roots(part.name) and not any(map(is_disease, others))
        if part.role == "addition" and others and not (repeats or _is_detail(part)):
            return True
    return False


def _is_detail(part: Part) -> bool:
    """A stage, a side, a grade or a subtype, which names no disease."""
    if any(map(is_disease, part.name)):
        return False
    is_placed = any(is_qualifier(word) or is_designator(word) or is_site(word) for word in part.name)
    return is_placed or part.is_description or is_adjective(part.name[-1])


def _turns_word(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Whether a word of the key is missing, and its opposite is said anywhere: "pancreatitis (chronic)"."""
    wanted, given = affirmed_words(key), affirmed_words(answer)
    dropped = [word for word in main_part(key).words if word not in given]
    return are_opposed(dropped, [word for word in given if word not in wanted])


def _changes_companion(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """As "with reduced ejection fraction" does of "with preserved ejection fraction"."""
    companions = ([part.words for part in parts if part.role == "companion"] for parts in (key, answer))
    for wanted, given in product(*companions):
        is_last_changed = wanted[:-1] == given[:-1] and wanted != given
        if len(roots(wanted) & roots(given)) > 1 and (is_last_changed or are_opposed(wanted, given)):
            return True
    return False


def _is_cause(part: Part, parts: Sequence[Part]) -> bool:
    """Whether the other text gives the part as a cause only. If each does, cause and effect have changed places."""
    name = roots(telling(part.name))
    is_effect = name <= roots(main_part(parts).words)
    return not is_effect and any(other.role == "cause" and name == roots(telling(other.name)) for other in parts)


def _denies(parts: Sequence[Part], others: Sequence[Part]) -> bool:
    """As "migraine without aura" does of "migraine with aura"."""
    affirmed = roots(word for part in affirmed_parts(others) for word in telling(part.words))
    # "No lung metastases" denies metastases, and not the lung.
    names = ([word for word in part.name if not is_generic(word)] for part in parts if part.is_denied)
    return any(roots([*name[-1:], *filter(is_disease, name)]) & affirmed for name in names)
