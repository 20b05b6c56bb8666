"""Which listed names are narrower than which: a kind of a disease, a part of an organ, a drug of a class."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product

from convert.consultation.scoring.answer_parts import Part, affirmed_parts, main_part, usual_words
from convert.consultation.scoring.answer_words import is_disease, is_generic, roots
from convert.text.lexicon import cue_groups

_DISEASES = "consultation/scoring/narrower_diseases"
_WORDS = "consultation/scoring/narrower_words"

# The roots of a name's words, so that their order doesn't matter.
Name = frozenset[str]


def in_terms_of(key: Sequence[Part], answer: Sequence[Part]) -> list[Part]:
    """The answer with the key's broader words for its own: "opioid overdose" for "heroin overdose"."""
    wanted = _name(word for part in key for word in part.all_words)
    named = _name(main_part(key).words)
    # Any glioma answers "glioma", but not "low-grade glioma", so a disease has to be all of the key's name.
    headings = [(_WORDS, name) for name in _headings(_WORDS) if name <= wanted]
    headings += [(_DISEASES, named)] if named in _headings(_DISEASES) else []
    parts = list(answer)
    for cues, heading in headings:
        narrower = _narrower(cues, heading)
        if not any(name <= wanted and not name <= heading for name in narrower):
            parts = [_broadened(part, narrower, _headings(cues)[heading]) for part in parts]
    return parts


def are_kin(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Whether the two name one listed disease, or one names a kind of the other's."""
    wanted, given = (
        [name for part in affirmed_parts(parts) for name in _diseases(part.all_words)] for parts in (key, answer)
    )
    return any(_is_kind_of(one, other) or _is_kind_of(other, one) for one, other in product(wanted, given))


def is_broader(part: Part, other: Part) -> bool:
    pairs = product(_diseases(part.words), _diseases(other.words))
    return any(narrow in _narrower(_DISEASES, broad) for broad, narrow in pairs)


def is_listed_disease(words: Sequence[str]) -> bool:
    return bool(_diseases(words))


def names_disease(part: Part) -> bool:
    return any(is_disease(word) or is_generic(word) for word in part.name) or is_listed_disease(part.name)


def _is_kind_of(name: Name, broader: Name) -> bool:
    return name == broader or name in _narrower(_DISEASES, broader)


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
