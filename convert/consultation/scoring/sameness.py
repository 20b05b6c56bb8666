"""Whether an answer says what the key says. In doubt it does not, and is left undecided."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from convert.consultation.scoring.answer_parts import CUES, Part, affirmed_parts, affirmed_words, main_part
from convert.consultation.scoring.answer_words import (
    are_opposed,
    is_decisive,
    is_designator,
    is_diagnosis_itself,
    is_disease,
    is_distinct_disease,
    is_eponym,
    is_generic,
    is_growth,
    is_infection_by,
    is_qualifier,
    is_site,
    roots,
    telling,
)
from convert.consultation.scoring.kinship import are_listed_apart, are_of_one_kind, is_broader, names_disease
from convert.consultation.scoring.name_matching import has_name
from convert.consultation.scoring.reservations import has_reservations, is_left_open
from convert.consultation.scoring.retelling import is_long, retells
from convert.diagnoses.disease_names import is_germ, is_kind
from convert.text.spelling import spelt_cues

# An answer doesn't have a key of this many telling words by chance, so it may have it in second place.
_SPECIFIC_KEY = 3


def is_same_wording(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """The same words in the same order. A short name may also be given a qualifier, a site or an acronym."""
    wanted, given = (
        [(part.role, part.is_denied, part.is_hedged, part.words) for part in parts] for parts in (key, answer)
    )
    if len(key) != 1 or len(answer) != 1 or key[0].brackets or key[0].site:
        return wanted == given and roots(key[0].all_words) >= roots(answer[0].all_words)
    name = [word for word in answer[0].name if word in key[0].name or not (is_qualifier(word) or is_generic(word))]
    is_affirmed = not (answer[0].is_denied or answer[0].is_hedged or is_left_open(answer[0], key[0]))
    return (
        is_affirmed
        and name == key[0].name
        and key[0].agent == answer[0].agent
        and not are_opposed(name, answer[0].name)
    )


def is_same_diagnosis(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    affirmed = affirmed_parts(answer)
    if not affirmed or has_reservations(key, answer):
        return False
    told = roots(word for part in affirmed if not part.is_hedged for word in part.settled_words)
    implied = roots(["malignant"]) if _has_spread(affirmed) else set()
    if not roots(filter(is_decisive, main_part(key).name)) <= told | implied:
        return False
    if retells(key, answer) or _names_what_is_behind(key, answer):
        return True
    if not (_has_the_rest(key, answer, told) and _cause_agrees(key, affirmed, told)):
        return False
    cause = [word for part in _causes(affirmed)[:1] if not part.is_hedged for word in part.name]
    own = roots(affirmed_words(key))
    places = [part for part in _places_for_the_name(key, affirmed) if not part.is_hedged]
    return any(
        has_name(wanted, given, cause, told=told, own=own)
        for wanted, part in product(_names_of(key), places)
        if not is_left_open(part, wanted)
        for given in _forms(part)
    )


def _names_what_is_behind(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Whether the key is a sign with its cause, and the answer is that cause, which is a long name with its site."""
    sign = main_part(key)
    if len(key) < 2 or key[0] is not sign or key[1].role != "cause" or key[1].is_hedged or key[1].is_denied:
        return False
    is_sign = " ".join(word for word in telling(sign.name) if not is_site(word)) in spelt_cues(CUES, "mere signs")
    has_more = any(part.role != "companion" for part in key[2:])
    cause = replace(key[1], role="main")
    if not any(map(is_site, cause.words)):
        cause.name = [*filter(is_site, sign.words), *cause.name]
    if has_more or not (is_sign and any(map(is_diagnosis_itself, cause.name)) and _is_specific([cause])):
        return False
    is_whole = roots(telling(cause.words)) <= roots(main_part(answer).words)
    return is_whole and is_same_diagnosis([cause, *key[2:]], answer)


def _names_of(key: Sequence[Part]) -> Iterator[Part]:
    """The main name, any other disease that the key offers in its place, and what their brackets call them."""
    for part in affirmed_parts(key):
        is_named = bool(part.brackets) or any(map(is_disease, part.name))
        if part.role == "main" or (part.role == "alternative" and is_named):
            yield from _forms(part)


def _causes(answer: Sequence[Part]) -> list[Part]:
    """One, or a chain of them ("due to embolism from a myxoma"), but none where several diseases are listed."""
    causes = [part for part in answer if part.role == "cause"]
    rivals = [
        part for part in causes[1:] if any(map(is_disease, part.name)) and part.opener not in spelt_cues(CUES, "cause")
    ]
    return [] if rivals else [part for part in causes if part is causes[0] or part.opener in spelt_cues(CUES, "cause")]


def _places_for_the_name(key: Sequence[Part], answer: Sequence[Part]) -> list[Part]:
    """The parts of the answer in which the key's name counts."""
    wanted, main = main_part(key), main_part(answer)
    # The key may be told from its other end: "lupus with nephritis" for "nephritis due to lupus".
    if _is_rest_of(key, main):
        return [main, *_causes(answer), *(part for part in answer if part.role in ("companion", "addition"))]
    # A diagnosis may be given as the cause of a sign, though not of another disease: "syncope due to aortic stenosis".
    is_same_kind = are_of_one_kind(wanted, main)
    is_sign = not is_same_kind and not any(map(is_diagnosis_itself, main.name))
    places = [main, *_causes(answer)] if is_sign or is_broader(main, wanted) else [main]
    # After a rival, the key is a second guess. A long key that is given as the rival's cause is not.
    is_blamed = is_long(key[:1]) and len(answer) > 1 and answer[1] in _causes(answer)
    is_rival = is_same_kind or (are_listed_apart(wanted, main) and not is_blamed)
    if len(answer) > 1 and not is_rival and _counts_in_second_place(key, answer):
        places.append(answer[1])
    return places


def _counts_in_second_place(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Any key does as what the first disease has led to. A long one does beside it too, or as its cause."""
    second = answer[1]
    is_effect = second.opener in spelt_cues(CUES, "effect")
    if not _is_specific(key):
        return is_effect and len(answer) == 2
    return is_effect or second.opener in spelt_cues(CUES, "alongside") or second in _causes(answer)


def _is_specific(key: Sequence[Part]) -> bool:
    return len(telling([word for part in affirmed_parts(key) for word in part.words])) >= _SPECIFIC_KEY


def _is_rest_of(key: Sequence[Part], given: Part) -> bool:
    """Whether the part names a disease that the key gives beside its main one, as its cause or its companion."""
    main = main_part(key)
    rest = {word for part in affirmed_parts(key) if not part.is_hedged for word in part.all_words} - set(main.name)
    name = telling(given.name)
    return not given.is_hedged and any(map(is_disease, given.name)) and bool(name) and roots(name) <= roots(rest)


def _has_the_rest(key: Sequence[Part], answer: Sequence[Part], told: set[str]) -> bool:
    """Whether the answer has the key's denials, the germ of its "infection with", and most of its further diseases."""
    main = main_part(key)
    needs_companions = all(map(is_kind, telling(main.words))) or not names_disease(main)
    denied = roots(word for part in answer if part.is_denied for word in part.words)
    for part in key:
        words = roots(telling(part.words))
        is_absent = part.is_denied and part.opener in spelt_cues(CUES, "absent")
        if is_absent and not words <= denied:
            return False
        is_of_name = needs_companions and part.role == "companion" and not part.is_denied
        if (is_of_name or part.is_spread) and not words <= told:
            return False
        # A tumour is no mere companion of a lesser disease.
        if part.opener in ("with", "and") and _has_tumor([part]) and not _has_tumor(answer):
            return False
    if any(part.is_spread for part in key) and not roots(["metastatic"]) <= told:
        return False
    further = [part for part in affirmed_parts(key) if part.role == "addition" and any(map(is_disease, part.name))]
    missed = sum(not roots(telling(part.words)) <= told for part in further)
    own = roots(word for part in key for word in part.words)
    has_others = any(part.role == "addition" and not roots(telling(part.name)) <= own for part in answer)
    return not missed or (2 * missed <= len(further) and not has_others)


def _has_spread(answer: Sequence[Part]) -> bool:
    """Whether it is a tumour with metastases that are not another's."""
    companions = (part for part in answer if part.role == "companion" and not part.is_hedged)
    is_only_tumor = _has_tumor(answer[:1]) and not _has_tumor(answer[1:])
    return is_only_tumor and any(part.name[-1:] == ["metastatic"] for part in companions)


def _has_tumor(parts: Sequence[Part]) -> bool:
    return any(is_growth(word) and word != "cyst" for word in affirmed_words(parts))


def _forms(part: Part) -> Iterator[Part]:
    """The part, and the narrower name that a bracket gives it: "vasculitis (Kawasaki disease)"."""
    yield part
    for inner in part.brackets:
        if len(inner) != 1 or inner[0].is_denied or inner[0].is_hedged or not names_disease(inner[0]):
            continue
        # "Lung cancer (lung abscess)" is two guesses, so the two must be listed as kin, or share more than a site.
        shared = roots(word for word in telling(part.words) if not is_site(word)) & roots(inner[0].words)
        if is_broader(part, inner[0]) or (shared and not are_opposed(part.words, inner[0].words)):
            yield inner[0]


def _cause_agrees(key: Sequence[Part], answer: Sequence[Part], told: set[str]) -> bool:
    """The key's cause may be left out of a name that stands without it, but not replaced."""
    main = main_part(key)
    cause = telling([*main.agent, *(word for part in key if part.role == "cause" for word in part.words)])
    if are_opposed(cause, [word for part in answer if part.role == "cause" for word in part.words]):
        return False
    if _tells_cause(cause, told):
        return True
    gives_cause = any(part.role == "cause" or part.agent for part in answer)
    is_replaced = gives_cause or not roots(telling(main_part(answer).name)) <= roots(main.words)
    stands_alone = any(map(is_distinct_disease, main.name)) or len(telling(main.name)) > 1
    # "Cushing syndrome" is not enough for the adenoma behind it, though "Marfan syndrome" is for its gene.
    is_whole = is_eponym(main.name) and not any(is_distinct_disease(word) or is_growth(word) for word in cause)
    return not is_replaced and not main.agent and (stands_alone or is_whole)


def _tells_cause(cause: Sequence[str], told: set[str]) -> bool:
    needed = roots(word for word in cause if not is_kind(word)) or roots(cause)
    if len(needed & told) >= min(2, len(needed)):
        return True
    if any(map(is_germ, cause)):
        # A germ needs its genus and its species, or the disease that only it causes.
        return any(is_infection_by(disease, germ) for disease in told for germ in cause)
    if len(needed) < 3:
        return False
    # A long cause is seldom told in the same words, so one will do: its last, or one that is no site or other disease.
    shared = needed & told
    if roots(cause[-1:]) & shared:
        return not is_site(cause[-1])
    is_typed = any(map(is_designator, cause))
    return not is_typed and any(not (is_site(word) or is_disease(word)) for word in shared)
