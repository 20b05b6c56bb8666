"""Recognises a diagnosis however a report words it: in part, as an adjective, by a synonym or by its abbreviation."""

import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

from convert.diagnoses.abbreviations import initialisms, own_abbreviations
from convert.diagnoses.disease_names import SPECIES, disease_names, is_germ, is_kind, is_specific, is_tumor
from convert.text.acronyms import BRACKETED
from convert.text.lexicon import cues
from convert.text.spelling import spell, spelt_cues
from convert.text.word_cache import word_cache
from convert.text.words import plain_words

# What follows these is the setting or the consequence of a diagnosis, which the doctor may be told.
_SETTING = re.compile(
    r"\b(?:in an? |in the (?:setting|context) of|presenting|causing|leading to|mimicking|complicated by|following|after"
    r"|involving"
    r"|with(?= )(?<!associated with)(?<!infection with)(?<!infected with))",
    re.IGNORECASE,
)
_EARLIER_ILLNESS = re.compile(r"(?i)(?:post-\S+|(\S+)-(?:induced|associated|related)) (?=\S+ \S)")
_MARKER = re.compile(r"\b[A-Z][\w-]*-(?:positive|negative|mutant|mutated|rearranged) (?=\w)")
_GENE = re.compile(
    r"\b(?:[A-Z][a-z]{2}\d+[A-Z][a-z]{2}"
    r"|[A-Z]{2,}\d[A-Z\d]*|[A-Z]{3,}(?=\)? (?i:gene|mutation|variant|nonsense|missense)))\b"
)
_EPONYM = re.compile(r"\b([^\W\d_]{3,}(?:[-–][^\W\d_]+){0,3})(['’]s?)? (?i:(syndrome|disease)|\w+)")
_ENDINGS = ("osis", "iasis", "otic", "ous", "ial", "al", "ic", "ia", "us", "um", "a", "es")
_SUFFIX = re.compile(rf"(?:{'|'.join(_ENDINGS)})$")
_OPEN_PREFIX = re.compile(r"(?i)\b(pseudo|hy(?:po|per)|ha?emi|poly|pre|para|peri|[a-z]{3,}[^aeiou]o)[-‐–](?=[a-z]{4})")
ADJECTIVE_ENDING = re.compile(r"(?:atic|ical|ial|eal|ous|al|ic|ia|ar|as|us|um|a|y|e)$")
# The right eye, the left and both, whichever disease has these initials.
_EYES = ("OD", "OS", "OU")
_SHORTEST_ROOT = 6


@cache
def _sets(group: str) -> dict[str, tuple[str, ...]]:
    lines = [
        tuple(" ".join(plain_words(word)) for word in line.split(" = "))
        for line in sorted(cues("diagnoses/disease_words", group))
    ]
    return {word: line for line in lines for word in line}


@word_cache
def stem(word: str) -> str:
    """What a plain word shares with its adjective and its synonyms: "pancreas", "pancreatic"."""
    word = _sets("alike").get(word, (word,))[0]
    if is_specific(word) or is_kind(word):
        return word
    return ADJECTIVE_ENDING.sub("", word) if len(word) > 5 else word


@lru_cache(maxsize=4096)
def telling_stems(text: str) -> frozenset[str]:
    """The stems that tell one disease from another."""
    idle = spelt_cues("diagnoses/disease_words", "qualifiers", "filler"), spelt_cues("text/words")
    return frozenset(stem(word) for word in plain_words(text) if not any(word in listed for listed in idle))


def is_site(word: str) -> bool:
    """Whether a plain word, or its stem, names a part of the body."""
    return stem(word) in _site_stems() or word in _site_stems()


@cache
def _site_stems() -> frozenset[str]:
    return frozenset(map(stem, spelt_cues("text/body", "sites", "positions")))


class SearchText:
    """A text, cut into words once for all the names that are sought in it."""

    def __init__(self, text: str) -> None:
        words, written = plain_words(text), text.split()
        if (closed := list(map(_closed, written))) != written:
            words += plain_words(" ".join(closed))
        self._text = text
        self.joined = f" {' '.join(words)} "
        self.stems = set(map(stem, words))

    def has_abbreviation(self, short: str) -> bool:
        """Whether it stands there as a word, in these very capitals."""
        if short not in self._text:
            return False
        return any(short in _written_forms(word) for word in self._text.split() if short in word)


@lru_cache(maxsize=2048)
def searchable(text: str) -> SearchText:
    """Withholding, the reasoning and the differential all search the sentences of one report."""
    return SearchText(text)


@word_cache
def _written_forms(unspaced: str) -> tuple[str, ...]:
    """Whatever in it may be an abbreviation: "GIST" of "GISTs", and "MEN-1"."""
    forms = {form for token in re.findall(r"\w+", unspaced) for form in (token, token.removesuffix("s"))}
    return (*forms, *re.findall(r"\b\w{1,10}-\w{1,10}\b", unspaced))


@dataclass(frozen=True)
class Mentions:
    """The ways in which one diagnosis can be named."""

    # Sets of stems, which name it when all stand in one statement.
    combinations: frozenset[frozenset[str]]
    # Plain words and phrases that name it alone, and parts of such words.
    words: frozenset[str]
    roots: frozenset[str]
    abbreviations: frozenset[str]
    # Of other diseases that share a word with it: "HIT", where it is another thrombocytopenia.
    kindred: frozenset[str] = frozenset()

    def names_fully(self, passage: SearchText) -> bool:
        """Whether the text names this very disease, so that it can't be another of the same kind in the past."""
        is_abbreviated = any(map(passage.has_abbreviation, self.abbreviations))
        return is_abbreviated or any(combination <= passage.stems for combination in self.combinations)

    def without(self, signs: Set[str]) -> "Mentions":
        """These plain words no longer name it by themselves."""
        alone = {frozenset({stem(word)}) for word in signs}
        roots = self.roots - {_root(word) for word in signs}
        return replace(self, combinations=self.combinations - alone, words=self.words - signs, roots=roots)

    def beyond(self, complaint: SearchText) -> "Mentions":
        """The "cyst in the liver" that a patient comes with doesn't name a hydatid cyst of the liver."""
        parts = {one for one in self.combinations if any(one < other for other in self.combinations)}
        told = {one for one in parts if one <= complaint.stems and not any(map(is_specific, one))}
        return replace(self, combinations=self.combinations - told)

    def with_species(self, article: str) -> "Mentions":
        """Once the article has named a germ in full, "P. jirovecii" names it too."""
        species = {
            spell(found[2])
            for found in SPECIES.finditer(article)
            if is_germ(genus := spell(found[1])) and genus in self.words and _is_shortened(found, article)
        }
        return replace(self, words=self.words | species)

    def names(self, passage: SearchText) -> bool:
        has_part = any(part in passage.joined for part in self._parts)
        return has_part or any(map(passage.has_abbreviation, self.kindred)) or self.names_fully(passage)

    @cached_property
    def _parts(self) -> tuple[str, ...]:
        return (*(f" {word} " for word in self.words), *self.roots)


def mentions_of(diagnosis: str, defined: Mapping[str, str], aliases: Iterable[tuple[str, str]] = ()) -> Mentions:
    """`defined` has the article's abbreviations, and `aliases` its pairs of names for one disease."""
    spelt_out = (defined[word] for word in re.findall(r"[\w-]+", _main_part(diagnosis)) if word in defined)
    names = [diagnosis, *(long_form for long_form in spelt_out if next(disease_names(long_form), None))]
    names += [_closed(name) for name in names if _OPEN_PREFIX.search(name)]
    plain = _from_names(names)
    others = [name for pair in aliases if any(plain.names_fully(searchable(one)) for one in pair) for name in pair]
    names += others
    full = _from_names(names) if others else plain
    known = {**initialisms(_main_part(diagnosis)), **defined}
    sides = {side for side in _EYES if f"({side})" not in diagnosis}
    kindred = frozenset(short for short in known.keys() - sides if plain.names(searchable(known[short])))
    own = {short for short in kindred if _is_same(known[short], names, plain)}
    return replace(full, abbreviations=full.abbreviations | own, kindred=kindred)


def _is_same(long_form: str, names: Iterable[str], plain: Mentions) -> bool:
    """Whether it is the disease or a wider name for it, with no word that makes it another."""
    stems = telling_stems(long_form)
    return plain.names_fully(searchable(long_form)) or any(stems <= telling_stems(name) for name in names)


def _is_shortened(species: re.Match[str], article: str) -> bool:
    """ "Aspergillus nodules" is no species, and nobody writes "A. nodules"."""
    return any(f"{species[1][0]}{stop} {species[2]}" in article for stop in (".", ""))


@word_cache
def _closed(text: str) -> str:
    """ "Pseudoaneurysm", for "pseudo-aneurysm"."""
    return _OPEN_PREFIX.sub(r"\1", text)


def _main_part(diagnosis: str) -> str:
    """Without its setting, and without the earlier illness of "post-dengue" or "COVID-19-induced"."""
    # The marker of "CD30-positive lymphoma" is evidence, and no name.
    diagnosis = _MARKER.sub("", diagnosis)
    earlier = _EARLIER_ILLNESS.match(diagnosis)
    is_illness = earlier and (earlier[1] is None or any(disease_names(earlier[1])))
    return _SETTING.split(diagnosis[earlier.end() if earlier and is_illness else 0 :])[0].strip() or diagnosis


def _from_names(diagnoses: list[str]) -> Mentions:
    combinations: set[frozenset[str]] = set()
    words: set[str] = set()
    abbreviations: set[str] = set()
    for diagnosis in diagnoses:
        main = _main_part(diagnosis)
        names = list(disease_names(main))
        combinations.add(telling_stems(BRACKETED.sub("", main)))
        for name in names:
            combinations |= _combinations(BRACKETED.sub("", name.text))
            # "CVJ deformity", of "craniovertebral junction (CVJ) deformity".
            combinations |= set(map(telling_stems, re.findall(r"\([A-Z]+\) [a-z].*", name.core)))
            words |= _naming_words(name.core)
        words |= _causes(diagnosis, main) | _last_words(main)
        abbreviations |= {short for name in names for short in own_abbreviations(name.core) if short in name.core[-12:]}
        # A gene that is only given as the cause is the evidence for the disease, and not its name.
        abbreviations |= set(_GENE.findall(re.split(" (?:caused by|due to|associated with) ", main)[0]))
    words |= {synonym for word in words for synonym in _sets("synonyms").get(word, ())}
    words |= {form for word in words for form in _derived(word)}
    roots = {root for word in words if (root := _root(word))}
    return Mentions(
        frozenset(stems for stems in combinations if len(stems) > 1 or any(not is_kind(one) for one in stems)),
        frozenset(words),
        frozenset(roots),
        frozenset(filter(None, abbreviations)),
    )


def _combinations(name: str) -> set[frozenset[str]]:
    """A kind of disease is named by the kind and any word that narrows it; a specific one, by all its words."""
    stems = telling_stems(name)
    kinds = {one for one in stems if is_kind(one)}
    if any(map(is_specific, stems)):
        return {stems}
    return {stems, *(frozenset({kind, other}) for kind in kinds for other in stems - {kind})}


def _naming_words(core: str) -> set[str]:
    words = plain_words(core)
    naming = {word for word in words if is_specific(word) or word in _sets("synonyms")}
    naming |= {word for word in words if word in ("carcinoma", "adenocarcinoma")}
    for found in _EPONYM.finditer(core):
        is_eponym = found[2] or (found[3] and not re.search(r"(?:al|ic|ary|ous|ive|ar|ion|ent|ed|ity|y)$", found[1]))
        parts = plain_words(found[1])
        if is_eponym and (found[2] or len(parts) > 1 or len(words) == 2) and telling_stems(found[1]):
            naming.add(" ".join(parts))
    return naming


def _last_words(main: str) -> set[str]:
    """The "perivascular space" of a "giant perivascular space" names it, though neither word is a disease."""
    head = re.split(r" (?:of|in|and|due to|caused by) ", BRACKETED.sub("", main))[0]
    last = plain_words(head)[-2:]
    is_telling = len(last) == 2 and all(telling_stems(word) for word in last) and not is_site(last[1])
    return {" ".join(last)} if is_telling else set()


def _causes(diagnosis: str, main: str) -> set[str]:
    """The germ behind an infection: a culture that grows it confirms the diagnosis."""
    germs = {word for word in plain_words(diagnosis) if is_germ(word)}
    germs |= set(re.findall(r"\b(?:by|to) [A-Z]\. ([a-z]{4,})", diagnosis))
    # "Listerial", "staphylococcal".
    roots = (word.removesuffix("al") for word in plain_words(main) if word.endswith("al"))
    germs |= {root + ending for root in roots for ending in ("a", "us", "es") if is_germ(root + ending)}
    for found in SPECIES.finditer(diagnosis):
        is_cause = re.search(r"(?:by|to) $", diagnosis[: found.start()])
        is_infection = re.match(r" (?:infection|bacter|\w+itis)", diagnosis[found.end() :]) and found[0] in main
        if is_germ(found[1].lower()) or ((is_cause or is_infection) and not is_specific(spell(found[2]))):
            germs |= {spell(found[1]), spell(found[2])}
    return {germ for germ in germs if not is_kind(germ)}


def _root(word: str) -> str | None:
    """What stands inside a disease's adjective and its compounds: "cystadenocarcinoma", "lymphomatous"."""
    if (is_specific(word) or is_tumor(word)) and word.endswith(("oma", "itis", "pathy", "emia", "plasia")):
        return re.sub(r"(?:y|ia|s)$", "", word)
    return None


def _derived(word: str) -> set[str]:
    """The adjectives and the germ of a disease, and the disease of a germ: "histoplasmosis", "histoplasma"."""
    root = _SUFFIX.sub("", word)
    if len(root) < _SHORTEST_ROOT or not (is_germ(word) or (is_specific(word) and not _root(word))):
        return set()
    return {spell(root + ending) for ending in _ENDINGS} | ({root} if root.endswith("oid") else set())
