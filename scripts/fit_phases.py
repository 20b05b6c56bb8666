"""Fit the table by which a case report's sentences are given their phases, or check the table against labels.

    python scripts/fit_phases.py --pmc FOLDER... --pmc-patients FILE [--write]

`report_phases.tsv` has the model-labelled phases of the sentences of some reports, by case id and offset. Give the
articles and the PMC-Patients rows that it names; those that are missing are left out. The script fits the table on
the reports that are not marked "check", and scores withholding on those that are. With --write, it then fits the table
on all of them and writes convert/reports/cues/phase_weights.txt. Do that after a change to the signs.
"""

import argparse
import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from convert.case import ENDING_SECTIONS, Case, Section
from convert.pipeline.converter import run_stages
from convert.pipeline.plan import fact_stages
from convert.reports import phases
from convert.reports.phases import PHASES, WEIGHTS, Weights, follows
from convert.reports.sections import phase_of
from convert.reports.withholding import Narrative
from convert.settings import CaseSettings
from convert.sources.stream import open_source
from convert.stages.withhold import withhold_facts
from convert.text.lexicon import cue_file

Array = NDArray[np.float64]

LABELS = Path(__file__).with_name("report_phases.tsv")
# A label has a letter for each phase that is right. Small letters mark a sentence that holds evidence and ending.
LETTERS = dict(zip("HPELIODTC", PHASES, strict=True))
# These phases also share a weight, so that what is learnt of one carries over to its kin.
KIN = ("HPELIO", "HP", "ELIO", "DTC", "TC")
# A sign must occur in this many reports, and have a weight of this size, to be kept.
FEWEST_REPORTS = 5
SMALLEST_WEIGHT = 0.16
SIGN_PENALTY = 8
STEP_PENALTY = 0.2
ROUNDS = 100
# What a sentence plainly is counts for more than the reports show, since few of them tell it out of its usual place.
PLAIN = {
    "plainly: history": [-(letter not in "HP") for letter in LETTERS],
    "plainly: evidence": [-(letter in "TC") for letter in LETTERS],
    "plainly: course": [-(letter not in "DTC") for letter in LETTERS],
}
PLAIN_WEIGHT = 5
HEADER = f"""\
# How far each sign of a sentence speaks for each phase. scripts/fit_phases.py writes this table.
# The columns: {", ".join(PHASES)}.
"""


@dataclass(frozen=True)
class Report:
    # As it is just before withholding.
    case: Case
    # One for each sentence. It is empty where any phase will do.
    labels: list[str]
    is_check: bool


def labelled(cases: Iterator[Case]) -> Iterator[Report]:
    with LABELS.open(encoding="utf-8", newline="") as file:
        rows = {row["case"]: row for row in csv.DictReader(file, delimiter="\t")}
    stages = fact_stages(CaseSettings())
    for read in cases:
        case = run_stages(stages[: stages.index(withhold_facts)], read) if read.id in rows else None
        if not isinstance(case, Case):
            continue
        # A label holds from its offset up to the next one.
        runs = [run.split(":") for run in rows[case.id]["phases"].split()]
        middles = [(one.span.start + one.span.end) // 2 for one in case.sentences]
        labels = [[label for start, label in runs if int(start) <= middle][-1] for middle in middles]
        yield Report(case, labels, rows[case.id]["use"] == "check")


def allowed(label: str) -> set[Section]:
    return {LETTERS[letter] for letter in label.upper()} or set(PHASES)


class Sentences:
    """The labelled reports' sentences, end to end."""

    def __init__(self, reports: Sequence[Report]) -> None:
        narratives = [Narrative(one.case, one.case.report) for one in reports if one.case.report]
        signs = [one.prose_signs() for one in narratives]
        counts = Counter(sign for report in signs for sign in set().union(*report))
        self.signs = sorted(sign for sign, count in counts.items() if count >= FEWEST_REPORTS)
        column = {sign: at for at, sign in enumerate(self.signs)}
        found = [sorted(column[sign] for sign in sentence & column.keys()) for report in signs for sentence in report]
        ends = np.cumsum([0, *map(len, found)])
        self.has_sign = csr_matrix((np.ones(ends[-1]), np.concatenate(found), ends), (len(found), len(column)))
        labels = [report.labels[at] for report, one in zip(reports, narratives, strict=True) for at in one.prose]
        self.is_right = np.array([[phase in allowed(label) for phase in PHASES] for label in labels])
        self.opens_paragraph = np.concatenate([one.opens_paragraph() for one in narratives]).astype(int)
        # The first sentences of all reports, then their second sentences, and so on.
        place = np.concatenate([np.arange(len(report)) for report in signs])
        self.by_place = [np.flatnonzero(place == at) for at in range(place.max() + 1)]

    def expect(self, odds: Array, steps: Array) -> tuple[float, Array, Array]:
        """The log of the odds of all paths, each sentence's chances, and how often each step is expected."""
        forward, backward, last = odds.copy(), np.ones_like(odds), np.zeros_like(odds)
        totals = np.empty(len(odds))
        for place, at in enumerate(self.by_place):
            if place:
                last[at] = forward[at - 1]
                forward[at] *= np.einsum("nk,nkj->nj", last[at], steps[self.opens_paragraph[at]])
            totals[at] = forward[at].sum(axis=1)
            forward[at] /= totals[at, None]
        scaled = odds / totals[:, None]
        for at in reversed(self.by_place[1:]):
            backward[at - 1] = np.einsum("nkj,nj->nk", steps[self.opens_paragraph[at]], scaled[at] * backward[at])
        taken = [last[mine].T @ (scaled * backward)[mine] for mine in (self.opens_paragraph == kind for kind in (0, 1))]
        return float(np.log(totals).sum()), forward * backward, np.array(taken) * steps


def fit(sentences: Sentences) -> Weights:
    """The weights under which the labelled phases are likeliest, with a penalty on their squares."""
    sharing = np.array([[letter in group for letter in LETTERS] for group in (*LETTERS, *KIN)]) / SIGN_PENALTY**0.5
    shape, step_shape = (len(sentences.signs), len(sharing)), (2, len(PHASES), len(PHASES))
    size = shape[0] * shape[1]

    def unpacked(values: Array) -> tuple[Array, Array]:
        return values[:size].reshape(shape) @ sharing, values[size:].reshape(step_shape) / STEP_PENALTY**0.5

    def loss(values: Array) -> tuple[float, Array]:
        weights, steps = unpacked(values)
        sums = sentences.has_sign @ weights
        odds = np.exp(sums - sums.max(axis=1, keepdims=True))
        of_all, chances, taken = sentences.expect(odds, np.exp(steps))
        of_right, right_chances, right_taken = sentences.expect(odds * sentences.is_right, np.exp(steps))
        slope = sentences.has_sign.T @ (chances - right_chances) @ sharing.T
        step_slope = (taken - right_taken) / STEP_PENALTY**0.5
        return float(of_all - of_right + values @ values / 2), np.append(slope, step_slope) + values

    start = np.zeros(size + np.prod(step_shape))
    weights, steps = unpacked(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": ROUNDS}).x)
    # Adding the same to all of a sign's weights changes nothing, and the table is easier to read with most at zero.
    weights -= np.median(weights, axis=1, keepdims=True)
    table = {sign: row for sign, row in zip(sentences.signs, weights, strict=True) if np.ptp(row) >= SMALLEST_WEIGHT}
    for is_new, rows in enumerate(steps):
        table |= {follows(phase, in_new_paragraph=bool(is_new)): row for phase, row in zip(PHASES, rows, strict=True)}
    table |= {sign: table.get(sign, 0) + np.array(push) * PLAIN_WEIGHT for sign, push in PLAIN.items()}
    return {sign: [round(float(weight), 2) + 0.0 for weight in table[sign]] for sign in sorted(table)}


def as_text(weights: Weights) -> str:
    return HEADER + "".join(f"{sign:36}{''.join(f'{one:6.2f}' for one in row)}\n" for sign, row in weights.items())


def faults(report: Report) -> Counter[str]:
    """Of the finished case. Evidence that was parted from a fact makes up for that fact."""
    uncut = {fact.text for fact in report.case.facts}
    found: Counter[str] = Counter()
    groups = zip(report.case.sentences, report.labels, withhold_facts(report.case).facts_by_sentence(), strict=True)
    for label, facts in ((label, facts) for sentence, label, facts in groups if label and not sentence.is_row):
        right = allowed(label)
        withheld = sum(fact.visibility == "withheld" for fact in facts)
        parted = sum(fact.text not in uncut for fact in facts)
        if label.islower():
            found.update(hidden=withheld == len(facts), leaked=not withheld)
        else:
            found["hidden"] += right.isdisjoint(ENDING_SECTIONS) and withheld > parted
            found["leaked"] += right.issubset(ENDING_SECTIONS) and len(facts) - withheld > parted
        for fact in facts:
            if fact.visibility != "withheld" and fact.section != "demographics" and not right <= {*ENDING_SECTIONS}:
                found.update(askable=1, misplaced=phase_of(fact.section) not in right)
    return found


def score(reports: Sequence[Report]) -> None:
    found = [faults(report) for report in reports]
    total = sum(found, Counter())
    sound = sum(not (one["hidden"] or one["leaked"]) for one in found)
    print(f"Reports that hide no evidence and leak nothing: {sound} of {len(reports)}")
    print(f"Sentences that hide evidence: {total['hidden']}; that leak: {total['leaked']}")
    print(f"Askable facts in the wrong phase: {total['misplaced']} of {total['askable']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pmc", type=Path, nargs="+", required=True, help="folders of articles")
    parser.add_argument("--pmc-patients", type=Path, required=True, help="PMC-Patients.csv, or some of its rows")
    parser.add_argument("--write", action="store_true", help="replace the project's table")
    arguments = parser.parse_args()
    inputs = [*(("pmc", folder) for folder in arguments.pmc), ("pmc-patients", arguments.pmc_patients)]
    read = (case for name, path in inputs for case in open_source(name, inputs=[path]).cases())
    reports = list(labelled(case for case in read if isinstance(case, Case)))
    if all(report.is_check for report in reports):
        parser.error(f"the inputs have none of the reports to fit on. Give those that {LABELS.name} names.")
    weights = fit(Sentences([report for report in reports if not report.is_check]))
    with patch.object(phases, "phase_weights", lambda: weights):
        score([report for report in reports if report.is_check])
    if arguments.write:
        Path(str(cue_file(WEIGHTS))).write_text(as_text(fit(Sentences(reports))), encoding="utf-8")


if __name__ == "__main__":
    main()
