"""Pairs each word of a statement with the word of the source that it came from."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from rapidfuzz import process
from rapidfuzz.distance import Indel, Prefix

from convert.case import Span
from convert.text.lexicon import cues
from convert.verification.passage import Passage
from convert.verification.scope import Negations
from convert.verification.words import Term

FaultKind = Literal[
    "lost_finding",
    "invented_fact",
    "changed_number",
    "changed_unit",
    "changed_negation",
    "changed_side",
    "changed_person",
    "wrong_context",
]
# A word that stands in more places than this is paired only near the statement's other words, to keep time linear.
_MANY_PLACES = 12
_MISSPELT = 0.9
_LONGEST_SENTENCE = 200


@dataclass(frozen=True, slots=True)
class Fault:
    kind: FaultKind
    message: str
    # Which of the statements is at fault, where one is.
    statement: int | None = None
    # The source text that it was compared with.
    source: str | None = None
    # The source's words that were changed, which therefore aren't reported as lost too.
    places: tuple[int, ...] = ()
    # The source can be read so, but also as the statement has it.
    is_doubt: bool = False


class SourceText(Passage):
    """The text that statements are held against."""

    @cached_property
    def negations(self) -> Negations:
        return Negations(self)

    @cached_property
    def all_keys(self) -> set[str]:
        """Those of its grammar too."""
        return {word.key for word in self.words}

    @cached_property
    def phrase_words(self) -> set[str]:
        """The words of the phrases that it reads as one term, such as "difficulty swallowing"."""
        return {part for word in self.words if " " in word.text for part in word.text.split()}

    @cached_property
    def _keys_by_start(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key in sorted(self.places):
            if key.isalpha():
                found[key[:3]].append(key)
        return found

    @cached_property
    def initials(self) -> str:
        """The first letters of its words, in which an acronym can be looked up."""
        texts = (word.text for word in self.words if word.role != "grammar")
        return "".join(part[0] for text in texts for part in text.split())

    @cached_property
    def _sentence_bounds(self) -> dict[int, tuple[int, int]]:
        starts = {segment.sentence: segment.start for segment in reversed(self.segments)}
        return {segment.sentence: (starts[segment.sentence], segment.end) for segment in self.segments}

    def has_any(self, wanted: Iterable[str]) -> bool:
        return any(key in self.all_keys for key in wanted)

    def words_of(self, sentence: int) -> list[Term]:
        """Of an endless sentence, only the start."""
        start, end = self._sentence_bounds[sentence]
        return self.words[start : min(end, start + _LONGEST_SENTENCE)]

    def quote_sentence(self, sentence: int) -> str:
        start, end = self._sentence_bounds[sentence]
        last = min(end, start + _LONGEST_SENTENCE)
        return self.quote(start, last - 1) + ("…" if last < end else "")

    def places_in(self, spans: Iterable[Span]) -> set[int]:
        """The terms that start within these spans."""
        ranges = (range(bisect_left(self.offsets, (s.start, 0)), bisect_left(self.offsets, (s.end, 0))) for s in spans)
        return {at for places in ranges for at in places if at in self.segment_at}

    def sentences_in(self, spans: Iterable[Span]) -> set[int]:
        return {self.segment_at[at].sentence for at in self.places_in(spans)}

    def _keys_like(self, key: str) -> list[str]:
        near = self._keys_by_start.get(key[:3], []) if key.isalpha() else []
        middle = bisect_left(near, key)
        return near[max(0, middle - _MANY_PLACES) : middle + _MANY_PLACES]

    def other_form(self, key: str) -> str | None:
        """The source's key for the same word in another form: "tender" for "tenderness"."""
        near = self._keys_like(key)
        for other, shared, _ in process.extract(key, near, scorer=Prefix.similarity, score_cutoff=3, limit=4):
            cuts = range(shared, max(2 if len(key) + len(other) < 9 else 3, shared - 3), -1)
            if any(_is_ending(key[cut:]) and _is_ending(other[cut:]) for cut in cuts):
                return other
        return None

    def misspelling(self, key: str) -> str | None:
        near = self._keys_like(key)
        found = process.extractOne(key, near, scorer=Indel.normalized_similarity, score_cutoff=_MISSPELT)
        return found[0] if found and found[0][:4] == key[:4] else None


def _is_ending(text: str) -> bool:
    return not text or text in cues("verification/words", "endings")


class Statement(Passage):
    """A fact, read against its source. `hint` holds the source's sentences that it says it came from."""

    def __init__(self, text: str, source: SourceText, *, exact: bool, hint: Collection[int] = ()) -> None:
        super().__init__(text)
        self.source = source
        self.exact = exact
        self.hint = hint
        # Those that the source lacks, in any form.
        self.new_keys: list[str] = []
        for key in [key for key in self.places if key not in source.places]:
            if other := source.other_form(key) or (None if exact else source.misspelling(key)):
                self._rename(key, other)
            else:
                self.new_keys.append(key)
        # Whether it repeats one segment of the source, so that its words can't have changed partners.
        self.is_one_segment = len(self.segments) == 1 and self.signature(self.segments[0]) in source.signatures

    def _rename(self, key: str, other: str) -> None:
        self.words, self.places = list(self.words), dict(self.places)
        for at in self.places[key]:
            self.words[at] = replace(self.words[at], key=other)
        self.places[other] = [*self.places.get(other, ()), *self.places.pop(key)]

    @cached_property
    def negations(self) -> Negations:
        return Negations(self)

    @cached_property
    def pairs(self) -> dict[int, int]:
        """The source position of each term that has one."""
        known = self.source.places
        places = {at: known[key] for key, own in self.places.items() if key in known for at in own}
        pairs = {at: options[0] for at, options in places.items()}
        if repeated := [at for at, options in places.items() if len(options) > 1]:
            votes = _Votes(self)
            for at in repeated:
                pairs[at] = votes.best_place(at, places[at])
        return pairs

    @cached_property
    def home(self) -> set[int]:
        """The source's sentences that its words came from."""
        sentences = {at: self.source.segment_at[place].sentence for at, place in self.pairs.items()}
        content = {sentence for at, sentence in sentences.items() if self.words[at].role in ("word", "unit")}
        return content or set(sentences.values())

    @cached_property
    def home_words(self) -> set[str]:
        return {word.text for sentence in self.home for word in self.source.words_of(sentence)}

    def quote_home(self) -> str | None:
        return " … ".join(self.source.quote_sentence(sentence) for sentence in sorted(self.home)[:3]) or None


class _Votes:
    """How much of a statement each sentence and segment of the source holds."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        source = statement.source
        self.sentences: dict[int, float] = defaultdict(float, dict.fromkeys(statement.hint, 100.0))
        self.segments: dict[int, float] = defaultdict(float)
        for key, own in statement.places.items():
            places = source.places.get(key, ())
            if len(places) <= _MANY_PLACES:
                weight = 0.4 if statement.words[own[0]].role == "label" else 1.0
                holders = {source.segment_at[at].start: source.segment_at[at].sentence for at in places}
                for start in holders:
                    self.segments[start] += weight
                for sentence in set(holders.values()):
                    self.sentences[sentence] += weight
                for sentence in {source.segment_at[at].sentence for at in places if self._is_alike(own[0], at)}:
                    self.sentences[sentence] += 0.6
        self.centre = max(self.segments, key=self.segments.__getitem__, default=0)

    def _is_alike(self, at: int, place: int) -> bool:
        """Whether both have the word denied, or the number in one unit."""
        statement, source = self.statement, self.statement.source
        if at in statement.units:
            unit = statement.units[at][0]
            return bool(unit) and place in source.units and source.units[place][0] == unit
        return statement.has_negation and at in statement.negations.polarity and place in source.negations.polarity

    def best_place(self, at: int, places: Sequence[int]) -> int:
        statement, source = self.statement, self.statement.source
        if len(places) > _MANY_PLACES:
            near = bisect_left(places, self.centre)
            places = [places[0], *places[max(0, near - 3) : near + 3]]
        own = statement.segment_at[at]
        beside = {statement.words[place].key for place in (own.content + own.numbers)[:40]}
        is_negated = statement.has_negation and at in statement.negations.polarity

        def fit(place: int) -> tuple[float, ...]:
            segment = source.segment_at[place]
            terms = [source.words[other].key for other in segment.content[:40] + segment.numbers[:40]]
            shared = len(beside.intersection(terms))
            agrees = is_negated == (place in source.negations.polarity)
            run = sum(_same_word(statement, at + step, source, place + step) for step in (-1, 1))
            whole = shared == len(set(terms))
            return self.sentences[segment.sentence], run, shared, whole, agrees, -abs(place - self.centre)

        return max(places, key=fit)


def _same_word(one: Passage, at: int, other: Passage, place: int) -> bool:
    return at in one.segment_at and place in other.segment_at and one.words[at].key == other.words[place].key
