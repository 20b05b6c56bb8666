"""The concepts that a doctor's question and a fact can have in common, from the cue files beside this module.

In those files a group is a concept, and its name and phrases all mean it. Marks say more:

    >knee       a narrower concept: asking about joints finds a knee, but asking about knees finds no other joint
    =pain       a part: "headache" is the same as pain and head together, in any wording
    ~lung       a related concept: the lungs are examined with the chest; metformin is the nearest answer on diabetes
    +kidney     a site that a test takes in: a scan of the abdomen shows the kidneys
    *ectomy     in a fact, any word with this ending
    nephr*      in a fact, any word with this beginning

A narrower concept that starts with @ stands for the facts of a section.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, get_args

import snowballstemmer

from convert.text.lexicon import cue_groups, cues
from convert.text.phrases import Phrase
from convert.text.spelling import american
from convert.text.words import written_words

Kind = Literal["sites", "findings", "symptoms", "history", "aspects", "tests"]

# These can stand in the middle of any phrase.
_SKIPPED = frozenset({"any", "some", "exactly", "actually", "really", "ever", "possibly", "perhaps", "usually"})
# A phrase means the same whether it is put to the patient or to a parent.
_SECOND_PERSON = {
    **dict.fromkeys(("his", "her", "my", "their"), "your"),
    **dict.fromkeys(("he", "she"), "you"),
    **dict.fromkeys(("himself", "herself"), "yourself"),
    **{"does": "do", "has": "have", "was": "were", "is": "are"},
}
# These keep their meaning inside a longer phrase: a "dry cough" is a cough, whereas "blood pressure" is no bleeding.
_LITERAL = frozenset(
    {"cough", "swelling", "tenderness", "vomiting", "rectum", "conjunctiva", "tongue", "hand", "leg", "foot", "skin"}
    | {"limb", "aorta", "adrenal", "hair", "sharp", "dull", "pulse"}
)
_BEFORE_BACK = frozenset(
    {"your", "his", "her", "my", "the", "s", "lower", "low", "upper", "mid", "and", "or", "of", "in", "a", "bad"}
)
_AFTER_BACK = frozenset(
    {"ache", "injury", "surgery", "problems", "trouble", "stiffness", "exam", "examination", "tenderness"}
)
_LONGEST_WORD = 40
_LONGEST_PHRASE = 6
# The Greek and Latin endings that the stemmer leaves, or cuts unevenly.
_DERIVING = re.compile(r"(?:[st]?i[ac]?|t|al|ar|um|us|a|e)$")
_SHORTEST_ROOT = 6
# These say where in or near a part of the body: "midepigastric", "periareolar".
_PLACING = re.compile(r"^(?:mid|peri|para|sub|supra|infra|retro|intra|inter|hemi|antero|postero|bi)(?=\w{5})")
# What can be read only before the capitals are lost, and units that would be read as names: "K/uL", "mm/hr".
_REWRITTEN = [
    (re.compile(written), meant)
    for written, meant in (
        (r"(?<!the )\b(?:US|U/S)\b(?! [A-Z]{2})", "ultrasound"),
        (r"(?i)\bcxr\b", "chest x-ray"),
        (r"\bTOE\b(?! [A-Z]{2})", "echocardiogram"),
        (r"(?i)\bu ?& ?e'?s?\b", "urea and electrolytes"),
        (r"(?i)\bh ?(?:&|and|/) ?h\b", "hemoglobin and hematocrit"),
        (r"(?i)\baxr\b", "abdominal x-ray"),
        (r"(?<![\d/] )(?<![\d/])\bMg\b(?!/)", "magnesium"),
        (r"^T(?= (?:is |was )?(?:3[4-9]|4[0-3]|9[4-9]|10[0-8])\b)", "temperature"),
        (r"\bCa\b(?![- ]?(?:125|19|15))", "calcium"),
        (r"(?<=\d) ?[A-Za-zμ]{1,4}/(?:[a-zμ]?[lL]|hr?)\b", ""),
        (r"(?i)\bo ?& ?p\b", "ova and parasites"),
        # These verbs alone mean tobacco and alcohol.
        (r"(?i)\bsmok\w+ (?=(?:\w+ )?(?:marijuana|cannabis|weed|pot|crack|cocaine|meth))", "uses "),
        (r"(?i)\b(?:drink|drank)\w* (?=(?:(?!or |and )\w+ ){0,4}(?:milk|coffee|tea|soda|juice)\b)", "takes "),
        (r"(?i)\b(?:drink|drank)\w* (?:(?!or |and )\w+ ){0,4}(?:water|fluids)\b", "fluids, water"),
        (r"(?i)\bdrink(?= [^.?]{0,30}\b(?:water|fluids?)\b)(?![^.?]*alcohol)", "fluids"),
        (r"(?i)\b((?:milk|coffee|tea|soda|juice|water) (?:\w+ ){1,3})drink\b", r"\1take"),
        (r"(?i)\b(?:trauma (?:bay|center|team|room)|sports physical)\b", "clinic"),
        # Only "the pill" is a contraceptive.
        (r"(?i)\bthe pills\b", "the tablets"),
        ("’", "'"),
    )
]


@dataclass(frozen=True)
class Mention:
    """A phrase of the vocabulary, or else one word that it doesn't have."""

    # More than one where the phrase is ambiguous, as "drugs" is.
    concepts: frozenset[str]
    stems: tuple[str, ...]
    # The word before it, filler or not.
    after: str = ""


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    if word in _SECOND_PERSON:
        return _SECOND_PERSON[word]
    if not 3 < len(word) <= _LONGEST_WORD or word in cues("consultation/patient/turns", "unstemmed"):
        return word
    # The stem of "hepatitis" would be that of "hepatic".
    if word.endswith("itis"):
        return american(word)
    # The stemmer doesn't take "thirstier" for "thirsty", or "hypoglycemic" for "hypoglycemia".
    word = re.sub(r"(?<=\w{4})(?<!carr)(?<!barr)(?<!sold)ie(?:r|st)$", "y", word)
    word = re.sub(r"emic$", "emia", word)
    # A stemmer keeps state, so threads can't share one.
    return str(snowballstemmer.stemmer("english").stemWord(american(word)))


def readable(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    for written, meant in _REWRITTEN:
        text = written.sub(meant, text)
    return text.lower()


def is_same_word(one: str, other: str) -> bool:
    """Long stems may differ in an ending that the stemmer doesn't know: "cryptococcal" and "cryptococcus"."""
    shared = max(6, min(len(one), len(other)) - 1)
    return one[:shared] == other[:shared]


def _root(stem: str) -> str:
    """What "psychotic" and "psychosis" have in common, or "placental" and "placenta"."""
    return _DERIVING.sub("", stem)


def words_of(text: str) -> list[str]:
    return [word for word in written_words(text.lower()) if word not in _SKIPPED]


def _is_adverb(words: list[str], at: int) -> bool:
    """In "get your energy back", "back" is no part of the body."""
    is_noun = not at or words[at - 1] in _BEFORE_BACK or not _AFTER_BACK.isdisjoint(words[at + 1 : at + 2])
    return not is_noun and not {"pain", "or", "and"}.intersection(words[at + 1 : at + 4])


class Concepts:
    def __init__(self) -> None:
        self._kinds: dict[str, Kind] = {}
        self._phrases: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._endings: dict[str, set[str]] = defaultdict(set)
        self._beginnings: dict[str, set[str]] = defaultdict(set)
        self._taken_in: dict[str, set[str]] = defaultdict(set)
        self._broader: dict[str, set[str]] = defaultdict(set)
        self._parts: dict[str, set[str]] = defaultdict(set)
        self._related: dict[str, set[str]] = defaultdict(set)
        for kind in get_args(Kind):
            for concept, entries in cue_groups(f"consultation/patient/{kind}").items():
                self._kinds[concept] = kind
                for entry in entries:
                    self._add(concept, entry)
        # Parts of the body proper, without the signs and diseases that are listed under them.
        self.sites = frozenset(concept for concept, kind in self._kinds.items() if kind == "sites")
        self._site_names = {stem(site): site for site in self.sites - {"back", "heart", "bone"}}
        for narrower, broader in self._broader.items():
            self._kinds.setdefault(narrower, self._kinds[min(broader)])
        for concept in self._kinds:
            if not concept.startswith("@"):
                self._add(concept, concept)
        measured = {"vital signs", "weight", "height", "general appearance", "surgery", "color", "cancer"}
        # What a patient can come with.
        self.complaints = frozenset(
            concept
            for concept, kind in self._kinds.items()
            if kind in ("symptoms", "findings")
            and concept not in measured
            and not self.next_broader([concept]) & {"vital signs"}
        )
        self._small = frozenset(map(stem, cues("consultation/patient/turns", "small")))
        fixed = frozenset(map(stem, cues("consultation/patient/turns", "fixed")))
        # A phrase of two words means the same in either order: "loose stools", "the stool is loose".
        self._pairs: dict[frozenset[str], set[str]] = defaultdict(set)
        for stems, concepts in self._phrases.items():
            pair = frozenset(stems) - self._small
            if len(pair) == 2 and pair.isdisjoint(fixed) and not self.of_kind("aspects", concepts):
                self._pairs[pair] |= concepts
        self._roots = self._concepts_of_roots()

    def _concepts_of_roots(self) -> dict[str, set[str]]:
        roots: dict[str, set[str]] = defaultdict(set)
        for (word, *others), concepts in self._phrases.items():
            if not others and len(_root(word)) >= _SHORTEST_ROOT:
                roots[_root(word)] |= concepts - self.of_kind("aspects", concepts)
        return roots

    def _add(self, concept: str, entry: str) -> None:
        if entry.startswith(">"):
            self._broader[entry[1:]].add(concept)
        elif entry.startswith("="):
            self._parts[concept].add(entry[1:])
        elif entry.startswith("~"):
            self._related[concept].add(entry[1:])
        elif entry.startswith("*"):
            self._endings[entry[1:]].add(concept)
        elif entry.endswith("*"):
            self._beginnings[entry[:-1]].add(concept)
        elif entry.startswith("+"):
            self._taken_in[concept].add(entry[1:])
        else:
            self._phrases[tuple(map(stem, words_of(entry)))].add(concept)

    def of_kind(self, kind: Kind, concepts: Iterable[str]) -> frozenset[str]:
        return frozenset(concept for concept in concepts if self._kinds.get(concept) == kind)

    def named_by(self, stems: tuple[str, ...]) -> Set[str]:
        return self._phrases.get(stems, frozenset())

    def mentions(self, text: str, *, in_any_order: bool = True) -> Iterator[Mention]:
        """What a text names, longest phrase first and without filler words."""
        words = words_of(text)
        stems = tuple(map(stem, words))
        filler = cues("consultation/patient/turns", "filler")
        segments = self._segments(stems)
        for start, end, concepts in self._paired(segments, stems) if in_any_order else segments:
            is_filler = words[start] in filler or (not concepts and words[start].removesuffix("s") in filler)
            is_filler = is_filler or (words[start] == "back" and _is_adverb(words, start))
            if end - start > 1 or not (is_filler or words[start].isdigit()):
                meant = frozenset(concepts or self._by_root(words[start]))
                yield Mention(meant, stems[start:end], words[start - 1] if start else "")

    def _phrases_in(self, stems: tuple[str, ...]) -> list[Phrase[str]]:
        """All of them, although they overlap, the longest first."""
        return [
            Phrase(start, start + size, tuple(concepts))
            for size in range(_LONGEST_PHRASE, 0, -1)
            for start in range(len(stems) - size + 1)
            if (concepts := self._phrases.get(stems[start : start + size]))
        ]

    def _segments(self, stems: tuple[str, ...]) -> list[Phrase[str]]:
        """The longer of two phrases keeps a word that they share: "his work of breathing" is no occupation."""
        segments, taken = [], set[int]()
        for phrase in (*self._phrases_in(stems), *(Phrase[str](at, at + 1, ()) for at in range(len(stems)))):
            if taken.isdisjoint(places := range(phrase.start, phrase.end)):
                segments.append(phrase)
                taken.update(places)
        return sorted(segments)

    def _by_root(self, word: str) -> Set[str]:
        if word in cues("consultation/patient/turns", "unstemmed"):
            return frozenset()
        # "Stiffer" and "yellowish" are degrees of a finding.
        plain = stem(re.sub(r"(?<=\w{4})(?:er|ish)$", "", word))
        findings = self.of_kind("findings", self.named_by((plain,)))
        return findings or self._roots.get(_root(stem(word))) or self._by_prefix(word)

    def _by_prefix(self, word: str) -> Set[str]:
        if word.startswith("non"):
            return self.named_by((stem(word.removeprefix("non")),))
        place = stem(_PLACING.sub("", word))
        return self.of_kind("sites", self.named_by((place,)) or self._roots.get(_root(place), ()))

    def _paired(self, segments: list[Phrase[str]], stems: tuple[str, ...]) -> list[Phrase[str]]:
        paired: list[Phrase[str]] = []
        for segment in segments:
            if segment.end - segment.start == 1 and stems[segment.start] in self._small:
                continue
            last = paired[-1] if paired else segment
            is_near = last.end - last.start == 1 == segment.end - segment.start and 0 < segment.start - last.start <= 4
            if is_near and (concepts := self._pairs.get(frozenset({stems[last.start], stems[segment.start]}))):
                paired[-1] = Phrase(last.start, segment.end, tuple(concepts))
            else:
                paired.append(segment)
        return paired

    def concepts_in(self, text: str) -> frozenset[str]:
        mentions = (*self.mentions(text), *self.mentions(text, in_any_order=False))
        named = {concept for mention in mentions for concept in mention.concepts}
        named |= self._straddling(tuple(map(stem, words_of(text))))
        # "Long fingers" are a sign of their own, and fingers too.
        named |= {self._site_names[one] for each in mentions for one in each.stems if one in self._site_names}
        for word in map(american, words_of(text)):
            named.update(self._phrases.get((stem(word),), set()) & _LITERAL)
            singular = word.removesuffix("s")
            for size in range(3, min(len(word), _LONGEST_WORD) + 1):
                named.update(self._beginnings.get(word[:size], ()))
                named.update(self._endings.get(word[-size:], ()), self._endings.get(singular[-size:], ()))
        return frozenset(named)

    def _straddling(self, stems: tuple[str, ...]) -> set[str]:
        """Two phrases may share a word, as "flank pain comes" and "comes in waves" do. Then both are meant."""
        inside = {at for segment in self._segments(stems) for at in range(segment.start + 1, segment.end)}
        crossing = (each for each in self._phrases_in(stems) if not inside.issuperset(range(each.start + 1, each.end)))
        return {concept for phrase in crossing for concept in phrase.meanings}

    def with_parts(self, concepts: Iterable[str]) -> frozenset[str]:
        return frozenset(part for concept in concepts for part in (concept, *self._parts.get(concept, ())))

    def with_related(self, concepts: Iterable[str]) -> frozenset[str]:
        return frozenset(related for concept in concepts for related in (concept, *self._related.get(concept, ())))

    def taken_in(self, concepts: Iterable[str]) -> frozenset[str]:
        return frozenset(site for concept in concepts for site in self._taken_in.get(concept, ()))

    def next_broader(self, concepts: Iterable[str]) -> frozenset[str]:
        return frozenset(broader for concept in concepts for broader in self._broader.get(concept, ()))

    def with_broader(self, concepts: Iterable[str]) -> frozenset[str]:
        found = set(concepts)
        while more := self.next_broader(found) - found:
            found |= more
        return frozenset(found)

    def implied_by(self, concepts: Iterable[str]) -> frozenset[str]:
        """Every concept that a fact with these concepts answers a question about."""
        found = self.with_broader(self.with_parts(self.with_broader(concepts)))
        return self.with_broader(found | {whole for whole, parts in self._parts.items() if parts <= found})


@cache
def vocabulary() -> Concepts:
    return Concepts()
