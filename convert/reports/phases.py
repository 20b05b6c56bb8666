"""Follows a report through its phases, by weighing each sentence's signs together with its neighbours' phases.

`cues/phase_weights.txt` says how far each sign speaks for each phase, and how readily one phase follows another.
`scripts/fit_phases.py` makes that table. The weighing is that of a linear-chain conditional random field.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from math import exp
from operator import mul

from convert.case import ENDING_SECTIONS, Section
from convert.text.lexicon import cue_file

# A phase goes by its usual section. "past_history" is all of the patient's background, and "physical_exam" the bedside.
PHASES: tuple[Section, ...] = (
    "present_illness",
    "past_history",
    "physical_exam",
    "laboratory",
    "imaging",
    "other_tests",
    *ENDING_SECTIONS,
)
WEIGHTS = "reports/phase_weights"

# A number for each of the phases.
Row = Sequence[float]
Weights = Mapping[str, Row]

_NO_WEIGHT: Row = [0.0] * len(PHASES)
_EVEN: Row = [1.0] * len(PHASES)


@cache
def phase_weights() -> Weights:
    lines = cue_file(WEIGHTS).read_text(encoding="utf-8").splitlines()
    rows = (line.rsplit(maxsplit=len(PHASES)) for line in lines if not line.startswith("#"))
    return {sign: tuple(map(float, weights)) for sign, *weights in rows}


def follows(phase: Section, *, in_new_paragraph: bool) -> str:
    """The sign under which the table has what comes after the phase."""
    return f"{'paragraph' if in_new_paragraph else 'sentence'} after: {phase}"


class Story:
    """`signs` has those of each sentence, and `opens_paragraph` says whether it is a paragraph's first."""

    def __init__(self, signs: Sequence[Iterable[str]], opens_paragraph: Sequence[bool]) -> None:
        self._weights = phase_weights()
        self._own = [self._odds(one) for one in signs]
        steps = {is_new: self._steps(in_new_paragraph=is_new) for is_new in (False, True)}
        # How likely each phase is at a sentence, to judge by all before it and by all after it.
        before, after = [_EVEN] * len(signs), [_EVEN] * len(signs)
        for at in range(1, len(signs)):
            last = _times(before[at - 1], self._own[at - 1])
            before[at] = _shares([sum(_times(last, into)) for into in zip(*steps[opens_paragraph[at]], strict=True)])
        for at in reversed(range(1, len(signs))):
            following = _times(after[at], self._own[at])
            after[at - 1] = _shares([sum(_times(following, out_of)) for out_of in steps[opens_paragraph[at]]])
        self._setting = list(map(_times, before, after))

    def phase(self, at: int, signs: Iterable[str] | None = None) -> Section:
        """Of the sentence, or of a part of it that has these signs and stands in its place."""
        own = self._own[at] if signs is None else self._odds(signs)
        chance = dict(zip(PHASES, _shares(_times(own, self._setting[at])), strict=True))
        # Whether it is withheld matters most, so that is settled first.
        is_ending = sum(chance[phase] for phase in ENDING_SECTIONS) > 1 / 2
        return max((phase for phase in PHASES if (phase in ENDING_SECTIONS) == is_ending), key=chance.__getitem__)

    def _steps(self, *, in_new_paragraph: bool) -> list[Row]:
        return [self._odds([follows(phase, in_new_paragraph=in_new_paragraph)], scaled=False) for phase in PHASES]

    def _odds(self, signs: Iterable[str], *, scaled: bool = True) -> Row:
        # A set's order differs from run to run, and so would the last digits of its sums.
        rows = [self._weights[sign] for sign in sorted(self._weights.keys() & signs)]
        sums = list(map(sum, zip(_NO_WEIGHT, *rows, strict=True)))
        highest = max(sums) if scaled else 0
        return [exp(one - highest) for one in sums]


def _times(first: Row, second: Row) -> Row:
    return list(map(mul, first, second))


def _shares(odds: Row) -> Row:
    total = sum(odds)
    return [one / total for one in odds]
