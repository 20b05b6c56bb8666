"""Sorts a model's revision into changes, each of which stands or falls alone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from convert.case import BACKGROUND_SECTIONS, Case, Fact
from convert.diagnoses.disease_names import is_germ, is_specific
from convert.diagnoses.naming import find_quote, names_diagnosis
from convert.llm.revising import ProposedFact
from convert.reports.giveaways import Giveaways
from convert.revision.checking import check
from convert.revision.composing import Composer, closest, likeness, terms_of, tidied
from convert.text.words import plain_words
from convert.verification.pairing import Fault

# A sentence's facts, by its position in the case.
Proposals = Mapping[int, Sequence[ProposedFact]]

_MOST_FACTS = 60
# Two facts that share less of their terms are about different things.
_LEAST_LIKENESS = 0.5


@dataclass(frozen=True)
class Amendment:
    """Other facts for a sentence, and for those before it that it takes in."""

    numbers: range
    draft: tuple[Fact, ...]
    facts: tuple[Fact, ...]
    # Why some of the model's facts were refused. `facts` then has the draft's in their place.
    faults: tuple[Fault, ...] = ()
    # What the word-by-word check has against `facts`, for the reviewer to rule on.
    doubts: tuple[Fault, ...] = ()
    # The facts that the model would have made askable, though they name the answer.
    leaks: tuple[str, ...] = ()

    @property
    def is_disputed(self) -> bool:
        return self.facts != self.draft


@dataclass(frozen=True)
class Draft:
    """A case as the rules left it."""

    case: Case

    @cached_property
    def groups(self) -> list[list[Fact]]:
        return self.case.facts_by_sentence()

    def changes(self, proposals: Proposals, part: range) -> list[Amendment]:
        return [
            self._change(numbers, proposals)
            for numbers in self._passages(proposals, part)
            if not proposals.keys().isdisjoint(numbers) and any(self.groups[number] for number in numbers)
        ]

    def amended(self, changes: Iterable[Amendment]) -> Case:
        groups: list[Sequence[Fact]] = list(self.groups)
        for change in changes:
            groups[change.numbers.start : change.numbers.stop] = [*([()] * (len(change.numbers) - 1)), change.facts]
        return replace(self.case, facts=tuple(chain.from_iterable(groups)))

    def _passages(self, proposals: Proposals, part: range) -> Iterator[range]:
        """A sentence with no facts, in the draft or the revision, goes with the next."""
        start = part.start
        for number in part:
            is_emptied = number in proposals and not proposals[number]
            if (self.groups[number] and not is_emptied) or number == part[-1]:
                yield range(start, number + 1)
                start = number + 1

    def _change(self, numbers: range, proposals: Proposals) -> Amendment:
        case = self.case
        sentences = [case.sentences[number] for number in numbers]
        draft = tuple(fact for number in numbers for fact in self.groups[number])
        groups: list[list[Fact]] = []
        for number, sentence in zip(numbers, sentences, strict=True):
            joined = [one for one, own in zip(sentences, groups, strict=False) if not own]
            composer = Composer(case, sentence, draft, joined)
            distinct = {tidied(one.text): one for one in proposals.get(number, ())[:_MOST_FACTS] if one.text.strip()}
            groups.append(list(map(composer.fact, distinct.values())) if number in proposals else self.groups[number])
        facts = tuple(chain.from_iterable(groups))
        faults, doubts = check(case, sentences, facts, draft)
        if faults:
            facts = _salvaged(facts, draft, faults)
            left, doubts = check(case, sentences, facts, draft)
            if left:
                facts, doubts = tuple(_relabelled(fact, facts) for fact in draft), ()
        leaks = tuple(fact.text for fact in facts if self._leaks(fact))
        facts = tuple(map(self.guarded, facts))
        return Amendment(numbers, draft, draft if set(facts) == set(draft) else facts, faults, doubts, leaks)

    def guarded(self, fact: Fact) -> Fact:
        """No model can make askable a fact of a case report that names the answer."""
        if not self._leaks(fact):
            return fact
        guarded = replace(fact, visibility="withheld")
        drafted = replace(guarded, method="rule")
        return drafted if drafted in self.case.facts else guarded

    def _leaks(self, fact: Fact) -> bool:
        if fact.method != "llm" or fact.visibility == "withheld" or self._giveaways is None:
            return False
        return self._giveaways.names(fact.text, fully=True) and _plainly_names(fact, self.case.diagnosis)

    @cached_property
    def _giveaways(self) -> Giveaways | None:
        return Giveaways(self.case, self.case.report) if self.case.report else None


def _plainly_names(fact: Fact, diagnosis: str | None) -> bool:
    """Whether a fact with some of the name leaks, whatever a reviewer says. Without a diagnosis, any suspect does."""
    if diagnosis is None or names_diagnosis(fact.text, diagnosis) or find_quote(diagnosis, [fact.text]):
        return True
    # An earlier illness or a negative test often has part of the name, and a finding its plain words: "ovarian cyst".
    if fact.section in BACKGROUND_SECTIONS or fact.assertion == "absent":
        return False
    shared = set(plain_words(diagnosis)).intersection(plain_words(fact.text))
    return any(is_specific(word) or is_germ(word) for word in shared)


def _salvaged(facts: Sequence[Fact], draft: Sequence[Fact], faults: Sequence[Fault]) -> tuple[Fact, ...]:
    """The model's facts that passed and the draft's for the rest, or else the draft with the model's labels."""
    if any(fault.kind.startswith("changed_") for fault in faults):
        # The labels are those of another meaning.
        return tuple(draft)
    blamed = [facts[fault.statement] for fault in faults if fault.statement is not None]
    sound = [fact for fact in facts if fact not in blamed]
    said = set[str]().union(*(terms_of(fact.text) for fact in sound))
    rest = [_relabelled(fact, blamed) for fact in draft if not terms_of(fact.text) <= said]
    # Beside the whole of an askable draft, the model's facts would only say things twice.
    is_gain = len(rest) < len(draft) or any(fact.visibility == "withheld" for fact in rest)
    return (*sound, *rest) if sound and is_gain else tuple(_relabelled(fact, facts) for fact in draft)


def _relabelled(fact: Fact, refused: Sequence[Fact]) -> Fact:
    """The draft's fact with the labels of the model's fact that is most like it, if any is."""
    nearest = closest(fact.text, refused or [fact])
    if likeness(fact.text, nearest.text) < _LEAST_LIKENESS:
        return fact
    # Assertion and subject follow from the wording, which was refused.
    labelled = replace(fact, section=nearest.section)
    if (nearest.visibility == "withheld") != (fact.visibility == "withheld"):
        labelled = replace(labelled, visibility=nearest.visibility)
    return fact if labelled == fact else replace(labelled, method="llm")
