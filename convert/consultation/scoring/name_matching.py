"""Whether one part of an answer has the name that one part of the key has."""

from collections.abc import Sequence
from itertools import pairwise

from convert.consultation.scoring.answer_parts import CUES, Part
from convert.consultation.scoring.answer_words import (
    are_opposed,
    is_designator,
    is_disease,
    is_distinct_disease,
    is_eponym,
    is_generic,
    is_growth,
    is_site,
    roots,
    telling,
)
from convert.consultation.scoring.kinship import is_listed_disease
from convert.diagnoses.disease_names import is_germ, is_kind, is_tumor
from convert.text.spelling import spelt_cues


def has_name(key: Part, given: Part, cause: Sequence[str], *, told: set[str], own: set[str]) -> bool:
    """Whether the part has all that tells the key from its neighbours, and adds nothing that makes it another.

    `cause` is what the answer puts it down to. `told` holds the roots of the whole answer, and `own` of the whole key.
    """
    name = telling(key.name) or key.agent or key.name
    added = [word for word in telling(given.words) if not roots([word]) <= own]
    if not name or is_another_name(key, given, added):
        return False
    if not roots(filter(is_disease, name)) <= roots(given.words):
        return False
    has = roots([*given.settled_words, *_lent_by(cause, given)])
    # A name that is a diagnosis by itself, as "schwannoma" is, doesn't need its site.
    stands_alone = any(map(is_distinct_disease, name))
    needed = [word for word in name if not (stands_alone and is_site(word))]
    missing = [word for word in needed if not roots([word]) <= has]
    if missing and not (_is_shortened(key.name, needed, missing) or _lacks_only_variant(key, missing, has)):
        return False
    given_name = [word for word in given.name if word not in key.site]
    if (missing or not stands_alone) and _is_swapped(key.name, given_name, has):
        return False
    key_site, given_site = (telling(part.site) if stands_alone else part.site for part in (key, given))
    if _is_swapped(key_site, given_site, has):
        return False
    key_sites = roots(telling([*key.site, *(word for word in name if word not in needed)]))
    if key_sites and key_sites.isdisjoint(has) and any(map(is_site, added)):
        return False
    if key_sites and key_sites.isdisjoint(told):
        # An unknown word in the place of the key's site may be another site.
        may_be_elsewhere = any(map(is_site, told - own)) or bool(given.site) or (bool(added) and needed != name)
        if may_be_elsewhere or not (stands_alone or len(name) > 2 or is_eponym(key.name)):
            return False
    # Where the key only names a cause, as "Listeria infection" does, any illness from that cause is the key.
    is_cause_only = not any(map(is_disease, name)) and (name == key.agent or any(map(is_germ, name)))
    is_illness = any(is_disease(word) or is_generic(word) for word in given.name[-1:])
    return (is_cause_only and is_illness) or _is_refined(name, given, added)


def is_another_name(key: Part, given: Part, added: Sequence[str]) -> bool:
    """By an opposite, a word such as "latent", a second type ("type 1/2"), or "syndrome" for "disease"."""
    kinds = [{"disease", "syndrome"}.intersection(part.name) for part in (key, given)]
    types = (pair for pair in pairwise(given.name) if _are_two_types(*pair))
    return (
        are_opposed(key.words, given.words)
        or not spelt_cues(CUES, "lesser").isdisjoint(added)
        or any((first in key.name) != (second in key.name) for first, second in types)
        or (all(kinds) and kinds[0] != kinds[1] and spelt_cues(CUES, "either kind").isdisjoint(key.name))
    )


def _are_two_types(first: str, second: str) -> bool:
    """Two numbers or two letters. A number and a letter are one type: "2B"."""
    return is_designator(first) and is_designator(second) and first.isalpha() == second.isalpha()


def _lent_by(cause: Sequence[str], given: Part) -> list[str]:
    """A cause may stand for a word of the name: "keratitis due to Pseudomonas".

    It lends no site ("abscess due to lung cancer"), and nothing if it is a second disease of the part's own kind.
    """
    if any(is_disease(word) and word in given.name for word in cause):
        return []
    return [word for word in cause if not is_site(word)]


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


def _is_refined(name: Sequence[str], given: Part, added: Sequence[str]) -> bool:
    """Whether the added words only narrow the name. One that comes after it may change it: "gout clinic"."""
    in_name = set(added) & set(given.name)
    # Nor is every kind of hypertension hypertension.
    diseases = {word for word in in_name if is_disease(word)} - spelt_cues(CUES, "complications")
    if diseases or (in_name and all(map(is_kind, name))):
        return False
    last = max((at for at, word in enumerate(given.name) if roots([word]) <= roots(name)), default=-1)
    after = given.name[last + 1 :]
    # In "celiac artery disease", the name is the artery's.
    is_taken_over = not any(map(is_disease, name)) and any(is_site(a) and is_generic(b) for a, b in pairwise(after))
    can_worsen = any(map(is_disease, name)) and not any(map(is_growth, name))
    if can_worsen and not spelt_cues(CUES, "complications").isdisjoint(after[-1:]):
        after = after[:-1]
    return not is_taken_over and all(is_designator(word) or is_site(word) for word in after if word in added)
