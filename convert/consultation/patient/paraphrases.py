"""Finds the plain questions that a roundabout one comes down to: "Are your jeans getting baggy?" asks about weight.

In cues/paraphrases.txt a group's name is a plain question, and its entries are ways to put it:

    jeans/belt & loose/baggy    one of each part's choices, in any order and close together
    $clothes                    any choice of the group [$clothes]
    =pain                       any wording of that concept, or of a narrower one
    !blood/bleed                none of these anywhere in the sentence

They are tried only for a question that brings nothing new as it stands, or has words that the vocabulary lacks.
Facts are read with them only for a question that would otherwise get no answer.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

from convert.consultation.patient.concepts import Mention, readable, stem, vocabulary, words_of
from convert.consultation.patient.entries import ANY_TEST
from convert.consultation.patient.topics import TOO_BROAD
from convert.text.lexicon import cue_groups

_CUES = "consultation/patient/paraphrases"
_LONGEST_CHOICE = 5
# Words that stand further apart than this belong to different questions.
_WIDEST_GAP = 8
# A sentence that names more things besides is about those.
_MOST_LEFT_OVER = 3

# The stems of a word or a phrase, or a concept after its "=".
_Choice = tuple[str, ...]
_Places = dict[_Choice, list[range]]


@dataclass(frozen=True)
class Paraphrase:
    plain: str
    parts: tuple[frozenset[_Choice], ...]
    barred: frozenset[_Choice]

    def words_in(self, places: _Places) -> set[int]:
        """Which words of the sentence make it up. There are none if the sentence lacks it."""
        if not self.barred.isdisjoint(places):
            return set()
        found = [[place for choice in part & places.keys() for place in places[choice]] for part in self.parts]
        if not any(map(_are_together, product(*found))):
            return set()
        return {at for part in found for place in part for at in place}


def paraphrases_in(sentence: str) -> list[Paraphrase]:
    stems = tuple(map(stem, words_of(sentence)))
    mentions = list(vocabulary().mentions(sentence))
    found = []
    for paraphrase, used in _matches(stems).items():
        rest = [mention for mention in mentions if used.isdisjoint(mention.stems)]
        if len(rest) <= _MOST_LEFT_OVER and not any(_asks_otherwise(each, paraphrase) for each in rest):
            found.append(paraphrase)
    return found


@lru_cache(maxsize=1_000)
def hinted_in(fact: str) -> frozenset[str]:
    """A record may be as roundabout as a doctor: "Her jeans have become baggy" tells of her weight."""
    words = vocabulary()
    found = _matches(tuple(map(stem, words_of(readable(fact)))))
    # A plain question that lists several things doesn't say which of them this is.
    single = (each.plain for each in found if "," not in each.plain)
    return words.with_broader(concept for plain in single for concept in words.concepts_in(plain))


def _matches(stems: tuple[str, ...]) -> dict[Paraphrase, set[str]]:
    """The paraphrases in a sentence, each with the stems that make it up."""
    places = _places(stems)
    begun = dict.fromkeys(each for choice in places for each in _by_first_part().get(choice, ()))
    return {each: {stems[at] for at in used} for each in begun if (used := each.words_in(places))}


def _asks_otherwise(mention: Mention, paraphrase: Paraphrase) -> bool:
    """ "Any nausea since you started the tablets?" has the words of a question about new medicines, but isn't one."""
    words = vocabulary()
    named = mention.concepts - words.sites - words.of_kind("aspects", mention.concepts) - TOO_BROAD - ANY_TEST
    meant = words.with_related(words.concepts_in(paraphrase.plain))
    is_known = mention.after in ("the", "this", "these", "your")
    return bool(named) and not is_known and meant.isdisjoint(words.with_broader(words.with_related(named)))


def _are_together(places: tuple[range, ...]) -> bool:
    """No word serves two parts."""
    taken = [at for place in places for at in place]
    return len(set(taken)) == len(taken) and max(taken) - min(taken) < len(taken) + _WIDEST_GAP


def _places(stems: tuple[str, ...]) -> _Places:
    """Where each run of words first stands, and last, and likewise each concept."""
    words = vocabulary()
    places: _Places = defaultdict(list)
    for start in range(len(stems)):
        for end in range(start + 1, min(start + _LONGEST_CHOICE, len(stems)) + 1):
            run = stems[start:end]
            concepts = words.with_broader(words.with_parts(words.named_by(run)))
            for choice in (run, *((f"={concept}",) for concept in sorted(concepts))):
                first = places[choice][:1]
                places[choice] = [*first, range(start, end)]
    return places


@cache
def _by_first_part() -> dict[_Choice, list[Paraphrase]]:
    index = defaultdict(list)
    for plain, entries in cue_groups(_CUES).items():
        for entry in () if plain.startswith("$") else entries:
            parts = entry.split(" & ")
            needed = tuple(_choices(part) for part in parts if not part.startswith("!"))
            barred = frozenset().union(*(_choices(part[1:]) for part in parts if part.startswith("!")))
            paraphrase = Paraphrase(plain, needed, barred)
            for choice in needed[0]:
                index[choice].append(paraphrase)
    return index


@cache
def _choices(part: str) -> frozenset[_Choice]:
    if "/" in part:
        return frozenset().union(*map(_choices, part.split("/")))
    if part.startswith("$"):
        return frozenset().union(*map(_choices, cue_groups(_CUES)[part]))
    return frozenset({(part,) if part.startswith("=") else tuple(map(stem, words_of(part)))})
