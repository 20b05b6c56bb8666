"""Whether an answer says what the key says. In doubt it does not, and is left undecided."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from convert.consultation.scoring.answer_parts import CUES, Part, affirmed_parts, main_part
from convert.consultation.scoring.answer_words import (
    are_opposed,
    is_adjective,
    is_broad,
    is_designator,
    is_disease,
    is_distinct_disease,
    is_generic,
    is_growth,
    is_infection_by,
    is_qualifier,
    is_severity,
    is_site,
    roots,
    telling,
)
from convert.consultation.scoring.kinship import are_kin, is_broader, is_listed_disease, names_disease
from convert.diagnoses.disease_names import is_germ, is_kind, is_tumor
from convert.text.spelling import spelt_cues

# "Not otherwise specified" and "not elsewhere classified" deny nothing.
_UNSPECIFIED = frozenset({"specified", "classified"})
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
    if not _has_the_rest(key, answer, told):
        return False
    if not roots(filter(is_severity, main.name)) <= told:
        return False
    if not _cause_agrees(key, affirmed, told):
        return False
    # A cause may stand for a word of the name: "keratitis due to Pseudomonas".
    cause = [word for part in _causes(affirmed)[:1] if not part.is_hedged for word in part.name]
    own = roots(word for part in affirmed_parts(key) for word in part.all_words)
    named = _places_for_the_name(key, affirmed)
    return any(
        _names(wanted, given, cause, told, own)
        for name in affirmed_parts(key)
        if name is main or (name.role == "alternative" and (name.brackets or any(map(is_disease, name.name))))
        for wanted in _forms(name, told)
        for part in named
        if not part.is_hedged and not _is_left_open(part, wanted)
        for given in _forms(part, set())
    )


def _causes(answer: Sequence[Part]) -> list[Part]:
    """One, or a chain of them ("due to embolism from a myxoma"), but none where several diseases are listed."""
    causes = [part for part in answer if part.role == "cause"]
    rivals = [
        part for part in causes[1:] if any(map(is_disease, part.name)) and part.opener not in spelt_cues(CUES, "cause")
    ]
    return [] if rivals else [part for part in causes if part is causes[0] or part.opener in spelt_cues(CUES, "cause")]


def _places_for_the_name(key: Sequence[Part], answer: Sequence[Part]) -> list[Part]:
    """The parts of the answer in which the key's name counts."""
    main = main_part(answer)
    # The key may be told from its other end: "lupus with nephritis" for "nephritis due to lupus".
    if _is_rest_of(key, main):
        return [main, *_causes(answer), *(part for part in answer if part.role in ("companion", "addition"))]
    # A diagnosis may be given as the cause of a sign, though not of another disease: "syncope due to aortic stenosis".
    is_sign = not any(map(is_distinct_disease, main.name)) or is_broader(main, main_part(key))
    places = [main, *_causes(answer)] if is_sign else [main]
    if len(answer) > 1 and not _is_rival(key, main) and _counts_in_second_place(key, answer):
        places.append(answer[1])
    return places


def _counts_in_second_place(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Any key does as what the first disease has led to. A long one does beside it too, or as its cause."""
    second = answer[1]
    is_effect = second.opener in spelt_cues(CUES, "effect")
    if not _is_specific(key):
        return is_effect and len(answer) == 2
    is_linked = is_effect or second.opener in spelt_cues(CUES, "alongside") or second in _causes(answer)
    return is_linked and "incidental" not in second.name


def _is_specific(key: Sequence[Part]) -> bool:
    return len(telling([word for part in affirmed_parts(key) for word in part.words])) >= _SPECIFIC_KEY


def _is_rival(key: Sequence[Part], given: Part) -> bool:
    """Whether the part is a second guess at the key's place: a disease of the same kind, or another tumour."""
    wanted, named = (
        [word for word in part.name if is_disease(word) and not is_generic(word)] for part in (main_part(key), given)
    )
    return not set(wanted).isdisjoint(named) or (any(map(is_growth, wanted)) and any(map(is_growth, named)))


def _is_rest_of(key: Sequence[Part], given: Part) -> bool:
    """Whether the part names a disease that the key gives beside its main one, as its cause or its companion."""
    main = main_part(key)
    rest = {word for part in affirmed_parts(key) if not part.is_hedged for word in part.all_words} - set(main.name)
    name = telling(given.name)
    return not given.is_hedged and any(map(is_disease, given.name)) and bool(name) and roots(name) <= roots(rest)


def _has_the_rest(key: Sequence[Part], answer: Sequence[Part], told: set[str]) -> bool:
    """Whether the answer has the key's denials, the germ of its "infection with", and most of its further diseases."""
    main = main_part(key)
    denied = roots(word for part in answer if part.is_denied for word in part.words)
    for part in key:
        words = roots(telling(part.words))
        is_absent = part.is_denied and part.opener in spelt_cues(CUES, "absent") and _UNSPECIFIED.isdisjoint(part.words)
        if is_absent and not words <= denied:
            return False
        is_of_name = part.role == "companion" and not part.is_denied and all(map(is_kind, telling(main.words)))
        if (is_of_name or part.is_spread) and not words <= told:
            return False
    if any(part.is_spread for part in key) and not roots(["metastatic"]) <= told:
        return False
    further = [part for part in affirmed_parts(key) if part.role == "addition" and any(map(is_disease, part.name))]
    missed = sum(not roots(telling(part.words)) <= told for part in further)
    own = roots(word for part in key for word in part.words)
    has_others = any(part.role == "addition" and not roots(telling(part.name)) <= own for part in answer)
    return not missed or (2 * missed <= len(further) and not has_others)


def _forms(part: Part, told: set[str]) -> Iterator[Part]:
    """The part, and the other name that a bracket gives it: "varicella (chickenpox)"."""
    yield part
    for inner in part.brackets:
        if len(inner) != 1 or inner[0].is_denied or inner[0].is_hedged or not names_disease(inner[0]):
            continue
        # "Gout (cellulitis)" is two guesses, so the two must have a word in common, or the answer must tell of both.
        name, site = roots(telling(part.name)), roots(telling(part.site))
        is_told = 2 * len(name & told) > len(name) or (bool(site) and site <= told)
        is_disease_itself = is_told and any(map(is_distinct_disease, inner[0].name))
        if is_disease_itself or _is_described_by(inner[0], part) or roots(telling(part.words)) & roots(inner[0].words):
            yield inner[0]


def _is_described_by(name: Part, description: Part) -> bool:
    """Whether the words before a bracket are a broader name for what it holds, or describe an eponym or a tumour."""
    is_eponym = _is_eponym(name.name) and not _is_eponym(description.name)
    is_narrowed = any(map(is_broad, description.name[-1:])) and any(map(is_distinct_disease, name.name))
    is_rival = is_listed_disease(description.words) and not are_kin([name], [replace(description, brackets=[])])
    is_description = len(telling(description.words)) > 1 and not is_rival
    return (is_description and (is_eponym or is_narrowed)) or is_broader(description, name)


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
        others = [word for word in telling(part.name) if not roots([word]) <= own]
        if part.role == "alternative" and not own >= roots(part.words):
            return True
        repeats = roots(telling(main_part(key).name)) <= roots(part.name) and not any(map(is_disease, others))
        if part.role == "addition" and others and not (repeats or _is_detail(part) or _coexists(key, answer, part)):
            return True
    return False


def _coexists(key: Sequence[Part], answer: Sequence[Part], part: Part) -> bool:
    """Whether one further disease is joined to a long name by a word such as "and", which makes it no guess."""
    is_only = sum(each.role == "addition" and names_disease(each) for each in answer) == 1
    is_joined = part.opener in spelt_cues(CUES, "addition") and names_disease(part)
    return is_only and is_joined and _is_specific(key) and not _is_rival(key, part)


def _is_detail(part: Part) -> bool:
    """A stage, a side, a grade or a subtype, which names no disease."""
    if any(map(is_disease, part.name)) or not spelt_cues(CUES, "doubts").isdisjoint(part.name):
        return False
    is_placed = any(is_qualifier(word) or is_designator(word) or is_site(word) for word in part.name)
    return is_placed or part.is_description or is_adjective(part.name[-1])


def _contradicts(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """As "migraine without aura" does of "migraine with aura", either way round."""

    def denies(parts: Sequence[Part], others: Sequence[Part]) -> bool:
        affirmed = roots(word for part in affirmed_parts(others) for word in telling(part.words))
        # "No lung metastases" denies metastases, and not the lung.
        names = ([word for word in part.name if not is_generic(word)] for part in parts if part.is_denied)
        return any(roots([*name[-1:], *filter(is_disease, name)]) & affirmed for name in names)

    companions = ([part.words for part in parts if part.role == "companion"] for parts in (key, answer))
    for wanted, given in product(*companions):
        is_last_changed = wanted[:-1] == given[:-1] and wanted != given
        if len(roots(wanted) & roots(given)) > 1 and (is_last_changed or are_opposed(wanted, given)):
            return True
    return denies(key, answer) or denies(answer, key)


def _cause_agrees(key: Sequence[Part], answer: Sequence[Part], told: set[str]) -> bool:
    """The key's cause may be left out of a name that stands without it, but not replaced."""
    main = main_part(key)
    cause = telling([*main.agent, *(word for part in key if part.role == "cause" for word in part.words)])
    if are_opposed(cause, [word for part in answer if part.role == "cause" for word in part.words]):
        return False
    if _tells_cause(cause, answer, told):
        return True
    gives_cause = any(part.role == "cause" or part.agent for part in answer)
    is_replaced = gives_cause or any(not roots([word]) <= roots(main.words) for word in telling(main_part(answer).name))
    stands_alone = any(map(is_distinct_disease, main.name)) or len(telling(main.name)) > 1
    # "Cushing syndrome" is not enough for the adenoma behind it, though "Marfan syndrome" is for its gene.
    is_whole = _is_eponym(main.name) and not any(is_distinct_disease(word) or is_growth(word) for word in cause)
    return not is_replaced and not main.agent and (stands_alone or is_whole)


def _is_eponym(name: Sequence[str]) -> bool:
    """Whether it is a "disease" or a "syndrome" that is named after neither an organ nor another disease."""
    words = telling(name)
    is_named = not all(map(is_adjective, words)) and not any(is_site(word) or is_disease(word) for word in words)
    return is_named and not {"disease", "syndrome"}.isdisjoint(name)


def _tells_cause(cause: Sequence[str], answer: Sequence[Part], told: set[str]) -> bool:
    needed = roots(word for word in cause if not is_kind(word)) or roots(cause)
    if len(needed & told) >= min(2, len(needed)):
        return True
    if any(map(is_germ, cause)):
        # A germ needs its genus and its species, or the disease that only it causes.
        return any(is_infection_by(disease, germ) for disease in told for germ in cause)
    if len(needed) < 3:
        return False
    # A long cause is seldom told in the same words, so one will do: its last, or one that is no site or other disease.
    shared = needed & (told | roots(word for part in answer if part.role == "cause" for word in part.words))
    if roots(cause[-1:]) & shared:
        return not is_site(cause[-1])
    is_of_disease = is_disease(cause[-1])
    is_typed = any(map(is_designator, cause))
    return not is_typed and any(not is_site(word) and (is_of_disease or not is_disease(word)) for word in shared)


def _names(key: Part, given: Part, cause: Sequence[str], told: set[str], own: set[str]) -> bool:
    """Whether the part has all that tells the key from its neighbours, and adds nothing that makes it another.

    `told` holds the roots of the whole answer, and `own` those of the whole key.
    """
    name, has = telling(key.name) or key.agent or key.name, roots([*given.all_words, *cause])
    if not name or are_opposed(key.words, given.words) or _kinds_differ(key.name, given.name):
        return False
    stands_alone = any(map(is_distinct_disease, name))
    needed = [word for word in name if not (stands_alone and is_site(word))]
    key_sites = roots(telling([*key.site, *(word for word in name if word not in needed)]))
    added = [word for word in telling(given.words) if not roots([word]) <= own]
    missing = [word for word in needed if not roots([word]) <= has]
    if not roots(filter(is_disease, name)) <= roots(given.words):
        return False
    if not spelt_cues(CUES, "lesser").isdisjoint(added):
        return False
    if missing and not (_is_shortened(key.name, needed, missing) or _lacks_only_variant(key, missing, has)):
        return False
    if (missing or not stands_alone) and _is_swapped(
        key.name, [word for word in given.name if word not in key.site], has
    ):
        return False
    is_placed = stands_alone and any(map(is_site, set(key.site) & set(given.site)))
    key_site, given_site = (telling(part.site) if stands_alone else part.site for part in (key, given))
    if not is_placed and _is_swapped(key_site, given_site, has):
        return False
    if key_sites and not key_sites & told:
        is_elsewhere = any(map(is_site, added)) or bool(given.site) or bool(added and needed != name)
        if is_elsewhere or not (stands_alone or len(name) > 2 or _is_eponym(key.name)):
            return False
    # Where the key only names a cause, as "Listeria infection" does, any illness from that cause is the key.
    is_cause_only = not any(map(is_disease, name)) and (name == key.agent or any(map(is_germ, name)))
    is_illness = any(is_disease(word) or is_generic(word) for word in given.name[-1:])
    return (is_cause_only and is_illness) or _is_refined(name, given, added)


def _is_shortened(name: Sequence[str], needed: Sequence[str], missing: Sequence[str]) -> bool:
    """Whether the answer has the core of a long name. That may lose one word, though not its type or its germ."""
    if len(missing) > 1 or is_designator(missing[0]) or is_germ(missing[0]):
        return False
    if len(needed) > (2 if any(map(is_distinct_disease, needed)) else 3):
        return True
    if len(needed) < 3 or missing[0] != needed[0]:
        return False
    # "Septic arthritis" is whole without its joint, and "venous thrombosis" is not without "cerebral".
    is_only_site = is_site(missing[0]) and not any(map(is_site, needed[1:]))
    return is_only_site or (missing[0].endswith(("ing", "ed")) and len(name) > 3)


def _lacks_only_variant(key: Part, missing: Sequence[str], has: set[str]) -> bool:
    """Whether the answer has a tumour and its site, though not how it looks under the microscope: "plexiform"."""
    tumors = [word for word in key.name if is_tumor(word) and is_distinct_disease(word)]
    is_placed = bool(roots([*telling(key.site), *filter(is_site, telling(key.name))]) & has)
    is_whole = not is_listed_disease(key.name) or is_listed_disease([word for word in key.name if word not in missing])
    return bool(tumors) and is_placed and is_whole and len(missing) == 1 and not is_designator(missing[0])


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
    diseases = {word for word in in_name if is_disease(word)} - spelt_cues(CUES, "complications")
    if diseases or (in_name and all(map(is_kind, name))):
        return False
    last = max((at for at, word in enumerate(given.name) if roots([word]) <= roots(name)), default=-1)
    return all(is_designator(word) or is_site(word) for word in given.name[last + 1 :] if word in added)
