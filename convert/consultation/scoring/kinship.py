"""Which listed names are narrower than which: a kind of a disease, a part of an organ, a drug of a class."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product, starmap

from convert.consultation.scoring.answer_parts import Part, affirmed_parts, main_part, usual_words
from convert.consultation.scoring.answer_words import is_disease, is_generic, is_growth, roots, telling
from convert.text.lexicon import cue_groups

_DISEASES = "consultation/scoring/narrower_diseases"
_WORDS = "consultation/scoring/narrower_words"

# The roots of a name's words, so that their order doesn't matter.
Name = frozenset[str]


def in_terms_of(key: Sequence[Part], answer: Sequence[Part]) -> list[Part]:
    """The answer with the key's broader words for its own: "opioid overdose" for "heroin overdose"."""
    wanted = _name(word for part in key for word in part.all_words)
    parts = list(answer)
    for heading, words in _headings(_WORDS).items():
        if heading <= wanted:
            narrower = _kinds_to_broaden(_WORDS, heading, wanted)
            parts = [_broadened(part, narrower, words) for part in parts]
    # Any glioma answers "glioma", but not "low-grade glioma", so a disease has to be all of the key's name.
    named = _name(main_part(key).words)
    if disease := _headings(_DISEASES).get(named):
        narrower = _kinds_to_broaden(_DISEASES, named, wanted)
        for at, part in enumerate(parts):
            parts[at] = _broadened(part, [kind for kind in narrower if _is_only(part, kind | wanted)], disease)
    return parts


def _kinds_to_broaden(cues: str, heading: Name, wanted: Name) -> tuple[Name, ...]:
    """None if the key names one of them itself, since no other will then do."""
    narrower = _narrower(cues, heading)
    return () if any(name <= wanted and not name <= heading for name in narrower) else narrower


def _is_only(part: Part, name: Name) -> bool:
    """Another word may take a kind out of its family: emphysema is a lung disease, "subcutaneous emphysema" is not."""
    return roots(telling(part.words)) <= name


def are_kin(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Whether the two name one listed disease, or one names a kind of the other's."""
    wanted, given = (
        [name for part in affirmed_parts(parts) for name in _diseases(part.all_words)] for parts in (key, answer)
    )
    return any(starmap(_are_akin, product(wanted, given)))


def are_listed_apart(part: Part, other: Part) -> bool:
    """Whether both are listed diseases, and neither is a kind of the other."""
    pairs = list(product(_diseases(part.words), _diseases(other.words)))
    return bool(pairs) and not any(starmap(_are_akin, pairs))


def are_of_one_kind(part: Part, other: Part) -> bool:
    """Two anemias, say, or two tumours."""
    ours, theirs = ({word for word in each.name if is_disease(word) and not is_generic(word)} for each in (part, other))
    return bool(ours & theirs) or (any(map(is_growth, ours)) and any(map(is_growth, theirs)))


def is_broader(part: Part, other: Part) -> bool:
    pairs = product(_diseases(part.words), _diseases(other.words))
    return any(narrow in _narrower(_DISEASES, broad) for broad, narrow in pairs)


def is_listed_disease(words: Sequence[str]) -> bool:
    return bool(_diseases(words))


def names_disease(part: Part) -> bool:
    return any(is_disease(word) or is_generic(word) for word in part.name) or is_listed_disease(part.name)


def _are_akin(one: Name, other: Name) -> bool:
    return one == other or one in _narrower(_DISEASES, other) or other in _narrower(_DISEASES, one)


def _diseases(words: Sequence[str]) -> list[Name]:
    """Those that the words name, without any that is broader than another or part of its name."""
    return _diseases_in(_name(words))


@lru_cache(maxsize=10_000)
def _diseases_in(present: Name) -> list[Name]:
    """Each grade asks many times about the same few names, and each asking goes through the whole list."""
    found = [name for name in _all_diseases() if name <= present]
    return [name for name in found if not any(name < other or other in _narrower(_DISEASES, name) for other in found)]


def _broadened(part: Part, narrower: Sequence[Name], heading: Sequence[str]) -> Part:
    found = next((name for name in narrower if name <= _name(part.words)), None)
    if found is None or _name(heading) <= _name(part.words) - found:
        return part
    name, site, agent = (
        [word for word in words if not roots([word]) <= found] for words in (part.name, part.site, part.agent)
    )
    if name != part.name:
        at = next(at for at, word in enumerate(part.name) if roots([word]) <= found)
        name[at:at] = heading
    else:
        (site if site != part.site else agent).extend(heading)
    return replace(part, name=name, site=site, agent=agent)


def _name(words: Iterable[str]) -> Name:
    return frozenset(roots(word for word in words if not is_generic(word)))


@cache
def _members(cues: str) -> dict[Name, list[Name]]:
    return {
        _name(usual_words(heading)): [_name(usual_words(each)) for each in names]
        for heading, names in cue_groups(cues).items()
    }


@cache
def _headings(cues: str) -> dict[Name, list[str]]:
    """With the words of each."""
    return {_name(words): words for words in map(usual_words, cue_groups(cues)) if words}


@cache
def _narrower(cues: str, name: Name) -> tuple[Name, ...]:
    """At any depth, longest first."""
    members = _members(cues).get(name, [])
    below = {*members, *(each for member in members for each in _narrower(cues, member))}
    return tuple(sorted(below, key=lambda each: (-len(each), sorted(each))))


@cache
def _all_diseases() -> frozenset[Name]:
    return frozenset(_headings(_DISEASES)).union(*_members(_DISEASES).values())
