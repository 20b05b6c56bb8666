"""Checks what a model says of a case report: first each claim's words, then its meaning, in a review with controls."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from convert.case import Alternative, Case, CitedStep, ReportContext
from convert.diagnoses.naming import find_quote
from convert.layout.sentences import find_sentences
from convert.llm.exchange import Reply
from convert.llm.structuring import MOST_STEPS, ProposedAlternative, ProposedStep, ask_for_support
from convert.reports.differential import alternatives
from convert.revision.composing import tidied
from convert.revision.controls import controls_for
from convert.revision.reviewing import Reviewer, verdicts_by_id
from convert.verification.arguments import contradicts

_ABSTRACT_CHARACTERS = 3_000
_DISCUSSION_CHARACTERS = 8_000
_LONGEST_STEP = 600
_LONGEST_NAME = 100


@dataclass(frozen=True)
class NumberedReport:
    """A case report as a model is shown it, with sentences that can be cited."""

    case: Case
    report: ReportContext

    @cached_property
    def sentences(self) -> list[str]:
        discussion = [one.span.of(self.report.discussion) for one in find_sentences(self.report.discussion)]
        lengths = accumulate(map(len, discussion))
        kept = [text for text, length in zip(discussion, lengths, strict=True) if length <= _DISCUSSION_CHARACTERS]
        narrative = [one.with_headings(self.case.vignette) for one in self.case.sentences]
        return [" ".join(text.split()) for text in (*narrative, *kept)]

    def shown(self) -> dict[str, Any]:
        numbered = [{"id": number, "text": text} for number, text in enumerate(self.sentences)]
        return {
            "title": self.case.title,
            "keywords": self.report.keywords,
            "abstract": self.report.abstract[:_ABSTRACT_CHARACTERS],
            "narrative": numbered[: len(self.case.sentences)],
            "discussion": numbered[len(self.case.sentences) :],
        }

    def steps(self, proposed: Iterable[ProposedStep]) -> list[CitedStep]:
        """Those that cite the text, and agree with what they cite in numbers, sides and negation."""
        written = (one for one in proposed if one.text.strip())
        steps = dict.fromkeys(CitedStep(tidied(one.text), self._cited(one.cites)) for one in written)
        fitting = (step for step in steps if step.quotes and len(step.text) <= _LONGEST_STEP)
        return [step for step in fitting if not contradicts(step.text, "\n".join(step.quotes))][:MOST_STEPS]

    def differential(self, proposed: Iterable[ProposedAlternative], diagnosis: str | None) -> list[Alternative]:
        """Those that the report names, each once."""
        found = {
            name: Alternative(name, bool(one.weighed), self._cited(one.supporting), self._cited(one.opposing))
            for one in proposed
            if len(one.name) <= _LONGEST_NAME
            and (name := find_quote(one.name, [*self.sentences, self.report.abstract]))
        }
        return [found[name] for name in alternatives(found, diagnosis)][: 2 * MOST_STEPS]

    def borne_out(self, claims: Sequence[CitedStep], rival: str | None, reviewer: Reviewer) -> set[CitedStep] | None:
        """The claims that the reviewer passes; None if it has no say. `rival` is a diagnosis that was ruled out."""
        draw = random.Random(self.case.vignette)
        controls = dict(self._controls(rival, draw))
        mixed = list(dict.fromkeys([*claims, *controls]))
        draw.shuffle(mixed)
        shown = [
            {"id": number, "text": claim.text, "cites": list(map(self.sentences.index, claim.quotes))}
            for number, claim in enumerate(mixed)
        ]
        review = ask_for_support(reviewer.client, reviewer.model, {**self.shown(), "claims": shown})
        given = None if isinstance(review, Reply) else verdicts_by_id(review, len(mixed))
        if given is None:
            return None
        passed = {claim for claim, ruling in zip(mixed, given, strict=True) if ruling.verdict == "sound"}
        return passed if all((claim in passed) == is_true for claim, is_true in controls.items()) else None

    def _controls(self, rival: str | None, draw: random.Random) -> Iterator[tuple[CitedStep, bool]]:
        """Claims, each with whether it is true."""
        if rival:
            yield diagnosis_claim(rival), False
        for control in controls_for(self.case, self.case.facts, draw, with_labels=False):
            if control.right_verdicts == {"untrue"} or "sound" in control.right_verdicts:
                spans = control.fact.spans
                cited = (at for at, one in enumerate(self.case.sentences) if any(map(one.span.overlaps, spans)))
                yield CitedStep(control.fact.text, self._cited(cited)), "sound" in control.right_verdicts

    def _cited(self, numbers: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.sentences[number] for number in sorted(set(numbers)) if 0 <= number < len(self.sentences))


def diagnosis_claim(name: str) -> CitedStep:
    return CitedStep(f"This patient's final diagnosis was: {name}.", ())


def alternative_claims(one: Alternative) -> tuple[CitedStep, CitedStep, CitedStep]:
    """That it is in the differential, and that there is evidence for it and against it."""
    place = "was considered for this patient" if one.weighed else "is discussed"
    return (
        CitedStep(f"{one.name} {place} as an alternative to the final diagnosis.", ()),
        CitedStep(f"The cited sentences hold a reason to think of {one.name}.", one.supporting),
        CitedStep(f"The cited sentences hold a reason to reject {one.name}.", one.opposing),
    )
