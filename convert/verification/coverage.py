"""Finds the words of a record that its facts have in no form."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from convert.verification.binding import measure_of
from convert.verification.inventions import initials_around, is_telling
from convert.verification.pairing import SourceText, Statement
from convert.verification.passage import NOUN_SEX, Segment
from convert.verification.people import PATIENT, People
from convert.verification.values import rival_sets
from convert.verification.wording import added_words, is_idle
from convert.verification.words import ABNORMAL, key_of, keys

# A word, and the sets of words that say the same.
_STAND_INS = {
    key_of("drug"): [{key_of("medication")}],
    key_of("bilateral"): [{"both"}, {"left", "right"}],
    "t": [{key_of("temperature")}],
    "p": [{key_of("pulse")}],
    key_of("weight"): [{"kg"}, {"lb"}],
}


class Coverage:
    def __init__(self, source: SourceText, statements: Sequence[Statement], excused: Collection[int]) -> None:
        self.source = source
        self.excused = excused
        # For each sentence: the keys of the facts that draw on it, and how many words they have of their own.
        self.stated: dict[int, set[str]] = defaultdict(set)
        self.reworded: Counter[int] = Counter()
        self.holders: dict[str, list[Statement]] = defaultdict(list)
        for statement in statements:
            own = {word.key for word in statement.words}
            for key in own:
                self.holders[key].append(statement)
            for sentence in {*statement.home, *statement.hint}:
                self.stated[sentence] |= own
                self.reworded[sentence] += sum(is_telling(statement, at) for at in added_words(statement))
        self.acronyms = {
            letters for one in statements for letters in one.capitals if len(letters) > 1
        } - source.capitals
        self.sexes = {sex for statement in statements for sex in statement.sexes}

    def missing(self, segment: Segment) -> list[int]:
        source = self.source
        stated = self.stated.get(segment.sentence, set())
        terms = [at for at in segment.content if not is_idle(source, source.words[at].key)] + segment.numbers
        if not terms and source.has_negation:
            # "She takes no medications" has only a label to show for itself.
            places = range(segment.start, segment.end)
            terms = [at for at in places if at in source.segment_at and source.negations.polarity.get(at) == "negated"]
            terms = [] if any(source.words[at].key in stated for at in terms) else terms
        missing = [at for at in terms if source.words[at].key not in stated and at not in self.excused]
        missing = [at for at in missing if not self._is_spare(at, stated)]
        if not missing or self._is_said_elsewhere(segment) or self._is_restated(segment, missing):
            return []
        return sorted(missing)

    def _is_restated(self, segment: Segment, missing: list[int]) -> bool:
        """Whether another sentence's fact has what is missing, as when a complaint is named and then described."""
        source = self.source
        if not segment.content:
            # A row of values, whose labels stand in the row above.
            return all(source.units.get(at, ("",))[0] and self._has_value(at) for at in missing)
        ages = [at for at in missing if at in source.units and measure_of(source, at) == "age" and self._has_value(at)]
        telling = [at for at in missing if at not in ages and (at in source.units or is_telling(source, at))]
        if ages and not telling:
            return True
        if not telling or any(at in source.units or at in source.negations.polarity for at in telling):
            return False
        needed = {source.words[at].key for at in telling}
        if needed <= rival_sets().keys() or not needed.isdisjoint((*NOUN_SEX, *keys("verification/words", "side"))):
            return False
        holders = min((self.holders.get(key, []) for key in needed), key=len)
        return any(_affirms_of_patient(holder, needed) for holder in holders[:20])

    def _has_value(self, at: int) -> bool:
        key, unit = self.source.words[at].key, self.source.units[at][0]
        holders = self.holders.get(key, [])[:20]
        return any(one.units.get(place, ((),))[0] == unit for one in holders for place in one.places.get(key, ()))

    def _is_said_elsewhere(self, segment: Segment) -> bool:
        """Whether one fact has all of its words, as where the record says a thing twice."""
        source = self.source
        places = [at for at in range(segment.start, segment.end) if at in source.segment_at]
        telling = [at for at in places if not is_idle(source, source.words[at].key)]
        is_bare = len(telling) < 2 and any(at in source.negations.polarity for at in places)
        needed = {source.words[at].key for at in (places if is_bare or not telling else telling)}
        holders = min((self.holders.get(key, []) for key in needed), key=len)
        return any(needed <= holder.places.keys() for holder in holders[:20])

    def _is_spare(self, at: int, stated: set[str]) -> bool:
        """Whether the facts have it in another form: a pronoun, other units, an acronym, "a" for "one"."""
        source, word = self.source, self.source.words[at]
        if word.key in NOUN_SEX:
            return NOUN_SEX[word.key] in self.sexes or (word.text == "woman" and key_of("mother") in self.holders)
        if word.key == ABNORMAL and word.negated and not stated.isdisjoint(("no", "not")):
            return not any(is_telling(source, other) for other in source.segment_at[at].content if other != at)
        is_article = word.text == "one" and all(part in stated for part in source.units[at][0])
        if is_article or any(standing <= stated for standing in _STAND_INS.get(word.key, ())):
            return True
        is_abbreviated = any(letters in self.acronyms for letters in initials_around(source, at))
        return is_abbreviated or self._is_bracketed_twin(at, stated)

    def _is_bracketed_twin(self, at: int, stated: set[str]) -> bool:
        """Whether the facts keep the other half of "70 kg (154 lb)" or "heart failure (HF)"."""
        source = self.source
        start = max(0, at - 6)
        near = source.words[start : at + 8]
        brackets = [start + offset for offset, other in enumerate(near) if other.text == "("]
        if at in source.units:
            return any(self._converts(at, bracket, stated) for bracket in brackets)
        for bracket in brackets:
            inside = source.words[bracket + 1 : bracket + 3]
            if len(inside) == 2 and inside[1].text == ")" and inside[0].text in source.capitals:
                if bracket + 1 == at:
                    return source.words[bracket - 1].key in stated
                if at < bracket and inside[0].key in stated and bracket - at <= len(inside[0].text):
                    return True
        return False

    def _converts(self, at: int, bracket: int, stated: set[str]) -> bool:
        source = self.source
        across = range(bracket + 1, bracket + 3) if at < bracket else range(max(0, bracket - 5), bracket)
        if at > bracket and any(word.text == ")" for word in source.words[bracket:at]):
            return False
        return any(other in source.units and source.words[other].key in stated for other in across)


def _affirms_of_patient(statement: Statement, wanted: set[str]) -> bool:
    if not wanted <= statement.places.keys():
        return False
    owners = People(statement).owners
    places = [statement.places[key][0] for key in wanted]
    return all(at not in statement.negations.polarity and owners.get(at, PATIENT) == PATIENT for at in places)
