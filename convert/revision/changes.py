"""Sorts a model's revision into changes, each of which stands or falls alone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice

from convert.case import BACKGROUND_SECTIONS, Case, Fact
from convert.diagnoses.disease_names import disease_names
from convert.diagnoses.naming import find_quote, names_diagnosis
from convert.llm.revising import ProposedFact
from convert.reports.giveaways import Giveaways
from convert.revision.composing import Composer, likeness, tidied
from convert.verification.pairing import Fault
from convert.verification.rewording import rewording_faults

# A sentence's facts, by its position in the case.
Proposals = Mapping[int, Sequence[ProposedFact]]

_MOST_FACTS = 60


@dataclass(frozen=True)
class Amendment:
    """Other facts for a sentence, and for those before it that it takes in."""

    numbers: range
    draft: tuple[Fact, ...]
    facts: tuple[Fact, ...]
    # Why the model's wording was refused. `facts` are then the draft's, perhaps with the model's labels.
    faults: tuple[Fault, ...] = ()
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
        is_recut = sorted(fact.text for fact in facts) != sorted(fact.text for fact in draft)
        faults = rewording_faults(case, sentences, groups, draft) if is_recut else []
        if any(fault.kind.startswith("changed_") for fault in faults):
            # The labels are those of another meaning.
            facts = draft
        elif faults:
            proposed = [one for number in numbers for one in proposals.get(number, ())[:_MOST_FACTS]]
            facts = tuple(_relabelled(fact, proposed, composer) for fact in draft)
        leaks = tuple(fact.text for fact in facts if self._leaks(fact))
        facts = tuple(map(self.guarded, facts))
        return Amendment(numbers, draft, draft if set(facts) == set(draft) else facts, tuple(faults), leaks)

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
        if not self._giveaways.names(fact.text, fully=True):
            return False
        # An earlier illness or a negative test often has part of the name. Whether that leaks takes reading.
        may_be_other = fact.section in BACKGROUND_SECTIONS or fact.assertion == "absent"
        return not may_be_other or _has_whole_name(fact.text, self.case.diagnosis)

    @cached_property
    def _giveaways(self) -> Giveaways | None:
        return Giveaways(self.case, self.case.report) if self.case.report else None


def _has_whole_name(text: str, diagnosis: str | None) -> bool:
    """Of the diagnosis or of its first disease, affirmed or not. Where there is no diagnosis, any suspect counts."""
    if diagnosis is None:
        return True
    names = [diagnosis, *(name.text for name in islice(disease_names(diagnosis), 1))]
    return any(names_diagnosis(text, name) or find_quote(name, [text]) for name in names)


def _relabelled(fact: Fact, proposed: Sequence[ProposedFact], composer: Composer) -> Fact:
    """The draft's fact with the labels of the model's fact that is most like it, if any is."""
    nearest = max(proposed, key=lambda one: likeness(fact.text, one.text), default=None)
    if nearest is None or likeness(fact.text, nearest.text) < 0.5:
        return fact
    # Assertion and subject follow from the wording, which was refused.
    return composer.relabelled(fact, nearest.model_copy(update={"assertion": None, "subject": None}))
