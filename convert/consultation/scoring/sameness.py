"""Whether an answer says what the key says. In doubt it does not, and is left undecided."""

from collections.abc import Iterator, Sequence
from itertools import product

from convert.consultation.scoring.answer_parts import Part, affirmed_parts, main_part
from convert.consultation.scoring.answer_words import (
    are_opposed,
    is_designator,
    is_disease,
    is_distinct_disease,
    is_generic,
    is_qualifier,
    is_severity,
    is_site,
    roots,
    telling,
)
from convert.diagnoses.disease_names import is_germ, is_kind

# "Not otherwise specified" and "not elsewhere classified" deny nothing.
_UNSPECIFIED = frozenset({"specified", "classified"})


def is_same_wording(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """The same words in the same order. A short name may also be given a qualifier, a site or an acronym."""
    wanted, given = (
        [(part.role, part.is_denied, part.is_hedged, part.words) for part in parts] for parts in (key, answer)
    )
    if len(key) != 1 or len(answer) != 1 or key[0].brackets or key[0].site:
        return wanted == given and roots(key[0].all_words) >= roots(answer[0].all_words)
    name = [word for word in answer[0].name if word in key[0].name or not (is_qualifier(word) or is_generic(word))]
    is_affirmed = not (answer[0].is_denied or answer[0].is_hedged or _is_left_open(answer[0], key[0]))
    return (
        is_affirmed
        and name == key[0].name
        and key[0].agent == answer[0].agent
        and not are_opposed(name, answer[0].name)
    )


def is_same_diagnosis(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    affirmed = affirmed_parts(answer)
    if not affirmed or _lists_others(key, affirmed) or _contradicts(key, answer):
        return False
    told = roots(word for part in affirmed if not part.is_hedged for word in part.all_words)
    main = main_part(key)
    denied = roots(word for part in answer if part.is_denied for word in part.words)
    for part in key:
        if _is_needed(part, main) and not roots(telling(part.words)) <= (denied if part.is_denied else told):
            return False
    if not roots(filter(is_severity, main.name)) <= told:
        return False
    if not _cause_agrees(key, affirmed, told):
        return False
    # A diagnosis may be given as the cause of a sign, though not of another disease: "syncope due to aortic stenosis".
    causes = [part for part in affirmed if part.role == "cause"]
    rivals = [part for part in causes[1:] if any(map(is_disease, part.name))]
    sole_cause = [] if rivals else causes[:1]
    named = [main_part(answer), *([] if any(map(is_distinct_disease, main_part(answer).name)) else sole_cause)]
    # And the key may be told from its other end: "lupus with nephritis" for "nephritis due to lupus".
    if _is_rest_of(key, main_part(answer)):
        named += [part for part in affirmed if part.role in ("companion", "addition")]
    # And a cause may stand for a word of the name: "keratitis due to Pseudomonas".
    cause = [word for part in sole_cause if not part.is_hedged for word in part.name]
    return any(
        _names(wanted, given, cause, told)
        for name in affirmed_parts(key)
        if name is main or (name.role == "alternative" and any(map(is_disease, name.name)))
        for wanted in _forms(name)
        for part in named
        if not part.is_hedged and not _is_left_open(part, wanted)
        for given in _forms(part)
    )


def _is_rest_of(key: Sequence[Part], given: Part) -> bool:
    """Whether the part names a disease that the key gives beside its main one, as its cause or its companion."""
    main = main_part(key)
    rest = {word for part in affirmed_parts(key) if not part.is_hedged for word in part.all_words} - set(main.name)
    name = telling(given.name)
    return not given.is_hedged and any(map(is_disease, given.name)) and bool(name) and roots(name) <= roots(rest)


def _is_needed(part: Part, main: Part) -> bool:
    """Whether the key is another without it: a second disease, a denial, or the germ of "infection with"."""
    if part.is_denied:
        return not _UNSPECIFIED.intersection(part.words)
    if part.role == "addition":
        return any(map(is_disease, part.name))
    return part.role == "companion" and all(map(is_kind, telling(main.words)))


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
    for part in answer:
        others = [word for word in part.name if not roots([word]) <= own and not is_qualifier(word)]
        if part.role == "alternative" and not own >= roots(part.words):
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
    main = main_part(key)
    cause = telling([*main.agent, *(word for part in key if part.role == "cause" for word in part.words)])
    needed = roots(word for word in cause if not is_kind(word)) or roots(cause)
    if are_opposed(cause, [word for part in answer if part.role == "cause" for word in part.words]):
        return False
    # A long cause is seldom told in the same words. A germ needs its genus and its species.
    is_long = len(needed) > 2 and not any(is_germ(word) or is_designator(word) for word in cause)
    shared = {word for word in needed & told if not is_site(word)} if is_long else needed & told
    if len(shared) >= min(1 if is_long else 2, len(needed)):
        return True
    gives_cause = any(part.role == "cause" or part.agent for part in answer)
    is_replaced = gives_cause or any(not roots([word]) <= roots(main.words) for word in telling(main_part(answer).name))
    return (
        not is_replaced and not main.agent and (any(map(is_distinct_disease, main.name)) or len(telling(main.name)) > 1)
    )


def _names(key: Part, given: Part, cause: Sequence[str], told: set[str]) -> bool:
    """Whether the part has all that tells the key from its neighbours, and adds nothing that makes it another."""
    name, has = telling(key.name) or key.agent or key.name, roots([*given.all_words, *cause])
    if not name or are_opposed(key.words, given.words) or _kinds_differ(key.name, given.name):
        return False
    stands_alone = any(map(is_distinct_disease, name))
    needed = [word for word in name if not (stands_alone and is_site(word))]
    key_sites = roots(telling([*key.site, *(word for word in name if word not in needed)]))
    added = [word for word in telling(given.words) if not roots([word]) <= roots(key.all_words)]
    missing = [word for word in needed if not roots([word]) <= has]
    if not roots(filter(is_disease, name)) <= roots(given.words):
        return False
    # A long name may lose one word, unless another takes its place.
    is_shortened = len(missing) == 1 and len(needed) > (2 if stands_alone else 3) and not is_designator(missing[0])
    if missing and not is_shortened:
        return False
    if (missing or not stands_alone) and _is_swapped(key.name, given.name, has):
        return False
    if not stands_alone and _is_swapped(key.site, given.site, has):
        return False
    if key_sites and not key_sites & told:
        is_elsewhere = any(map(is_site, added)) or bool(given.site) or bool(added and needed != name)
        if is_elsewhere or not (stands_alone or len(name) > 2):
            return False
    return _is_refined(name, given, added)


def _is_swapped(key: Sequence[str], answer: Sequence[str], has: set[str]) -> bool:
    """Whether the answer drops a word and brings another: "acute cholangitis", "sclerosing cholangitis"."""
    lost, brought = (roots(word for word in words if not is_generic(word)) for words in (key, answer))
    return bool(lost - has and brought - roots(key))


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
