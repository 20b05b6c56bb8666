"""An index of rare-disease names. It holds plain values only, so that it can be cached as JSON."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from convert.diagnoses.rare.keys import is_silent, meaning, ordered_key, unordered_key
from convert.text.lexicon import cue_groups, cues
from convert.text.words import Word, read_words

Level = Literal["group", "disorder", "subtype"]

# In place of a position: a common disease, indexed so that no rare name is found inside its name.
NOT_RARE = -1

# Where two diseases have one name, the lower rank takes it.
_NAME, _SYNONYM, _DERIVED = range(3)
_MEDICAL_ENDING = re.compile(r"(?:osis|iasis|itis|oma|emia|uria|pathy|plasia|trophy|ism)$")
_ON_ITS_OWN = re.compile(r"^(?:Isolated|Non-syndromic) (?!.*(?:fistula|stenosis|clubbing))")
_MALFORMATIONS = ("Morphological anomaly", "Malformation syndrome")
_NOUN = re.compile(r"\b(?:syndrome|disease)$")
# A category so named is a heading of the classification ("Muscular tumor", "Nail anomaly") and not itself a disease.
_HEADING = re.compile(r"\b(?:tumor|neoplasm|disease|disorder|anomaly|malformation)$")


class Disease(NamedTuple):
    code: int
    name: str
    synonyms: tuple[str, ...] = ()
    level: Level | None = None
    # Orphanet's DisorderType: "Disease", "Morphological anomaly", "Category" and so on.
    kind: str = ""


@dataclass(frozen=True)
class Vocabulary:
    diseases: list[tuple[int, str, Level | None]]
    # Keys of names to positions in `diseases`.
    ordered: dict[str, int]
    unordered: dict[str, int]
    # Every word of a name, and whether it is an ordinary word, as against an eponym, a gene or an acronym.
    is_ordinary: dict[str, bool]


def index_diseases(diseases: Sequence[Disease]) -> Vocabulary:
    diseases = sorted(diseases)
    ordered: dict[str, set[tuple[int, int]]] = defaultdict(set)
    unordered: dict[str, set[tuple[int, int]]] = defaultdict(set)
    is_ordinary: dict[str, bool] = defaultdict(bool)
    for position, disease in enumerate(diseases):
        tagged = NOT_RARE if disease.name.lower() in cues("diagnoses/rare/words", "widespread") else position
        for rank, name in _names(disease):
            words = [word for word in read_words(name) if not is_silent(word)]
            if _is_bare_acronym(words) or name.lower() in cues("diagnoses/rare/words", "misleading"):
                continue
            ordered[ordered_key(words)].add((rank, tagged))
            unordered[unordered_key(words)].add((rank, tagged))
            for word in words:
                ordinary = word.written.islower() or bool(_MEDICAL_ENDING.search(word.spelling))
                is_ordinary[word.spelling] |= ordinary
                is_ordinary[meaning(word.spelling)] |= ordinary
    for name in cues("diagnoses/rare/words", "common"):
        words = [word for word in read_words(name) if not is_silent(word)]
        ordered[ordered_key(words)] = unordered[unordered_key(words)] = {(_NAME, NOT_RARE)}
    return Vocabulary(
        [(disease.code, disease.name, disease.level) for disease in diseases],
        _unambiguous(ordered),
        _unambiguous(unordered),
        dict(is_ordinary),
    )


def _names(disease: Disease) -> Iterator[tuple[int, str]]:
    if disease.kind == "Category" and _HEADING.search(disease.name):
        return
    yield _NAME, disease.name
    for synonym in disease.synonyms:
        yield _SYNONYM, synonym
    for alias in cue_groups("diagnoses/rare/aliases").get(disease.name, ()):
        yield _DERIVED, alias
    # Orphanet calls a birth defect "isolated" to set it apart from syndromes; a diagnosis just names the defect.
    defect = _ON_ITS_OWN.sub("", disease.name)
    if defect != disease.name and (disease.kind in _MALFORMATIONS or defect[0].isupper()):
        yield _DERIVED, defect
    if disease.name.isalpha() and disease.name.isupper():
        yield _DERIVED, f"{disease.name} syndrome"
    if re.search(r"somy \w+ syndrome$", disease.name):
        yield _DERIVED, disease.name.removesuffix(" syndrome")
    for name in (disease.name, *disease.synonyms):
        # With one eponym the noun can matter (Cushing disease is one cause of Cushing syndrome); with two it doesn't.
        if re.fullmatch(r"[A-Z]\w+(?:-[A-Z]\w+)+ (?:syndrome|disease)", name):
            yield _DERIVED, _NOUN.sub("disease" if name.endswith("syndrome") else "syndrome", name)


def _is_bare_acronym(words: list[Word]) -> bool:
    return all(word.is_acronym or word.is_designator or len(word.spelling) <= 3 for word in words)


def _unambiguous(claims: dict[str, set[tuple[int, int]]]) -> dict[str, int]:
    index = {}
    for key, claimants in claims.items():
        (rank, position), *others = sorted(claimants)
        if not others or others[0][0] > rank:
            index[key] = position
    return index
