"""What the reader of a run's scores has to be told."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from convert.consultation.scoring.scorecard import Scorecard


def warnings_about(cards: Sequence[Scorecard]) -> Iterator[str]:
    total = len(cards)
    if undecided := [each for each in cards if each.outcome == "ungraded" and each.has_key]:
        remedy = (
            "The judge gave no verdict."
            if "answers" in undecided[0].judges
            else "To decide them, run consult again with --judge MODEL."
        )
        yield (
            f"{len(undecided):,} of {total:,} answers are undecided, so accuracy is known only between bounds, and "
            f"confidence is scored on the other answers. {remedy}"
        )
    if cut_short := sum(each.ending == "unreadable_reply" for each in cards):
        yield (
            f"{cut_short:,} of {total:,} consultations ended early, because the doctor wrote something that was "
            "neither a question, an order nor an answer. Read `doctor_replies` in their transcripts."
        )
    if len(patients := patients_of(cards)) > 1:
        listed = " and ".join(f"{count:,} by {patient}" for patient, count in patients.items())
        yield f"Different patients played these consultations: {listed}. To play all again, add --overwrite."
    finished = [each for each in cards if each.outcome != "failed"]
    yield from _about_verdicts(finished)
    yield from _about_confidence([each for each in cards if each.is_answered])
    if 0 < (lacking := sum(not each.answers_by_turn for each in finished)) < len(finished):
        yield f"{lacking:,} of {total:,} consultations lack an answer at each turn. Rerun with --answer-each-turn."


def patients_of(cards: Iterable[Scorecard]) -> Counter[str]:
    """How many consultations each version of the patient played. In some settings none plays."""
    versions = (each.conditions.patient_version for each in cards if each.conditions.unrecorded)
    return Counter(f"patient version {version}" if version else "the first release's patient" for version in versions)


def _about_verdicts(finished: Sequence[Scorecard]) -> Iterator[str]:
    gaps = Counter(gap for each in finished for gap in each.verdict_gaps)
    of_all = f"of {len(finished):,} consultations"
    if gaps["no_judge"]:
        yield (
            "`completeness` is only an estimate, from the words that the doctor shares with the reference. For a "
            "judge's verdicts, and for efficiency and factuality, run consult again with --judge MODEL."
        )
    if 0 < (unscored := sum("reasoning" not in each.judges for each in finished)) < len(finished):
        yield f"{unscored:,} {of_all} have no scored reasoning, and the reasoning scores leave them out."
    if silent := gaps["no_steps"]:
        yield f"In {silent:,} {of_all} the doctor gave no steps although asked to, which scores 0."
    if bare := gaps["no_reference"]:
        yield f"{bare:,} {of_all} have no reference reasoning, and `completeness` leaves them out."
    if undecided := gaps["undecided"]:
        yield f"In {undecided:,} {of_all} the judge gave no verdict on a step or a test. Its score leaves them out."
    if older := gaps["unmatched_tests"]:
        yield f"{older:,} {of_all} were saved without their tests matched. Resume the run for the test scores."


def _about_confidence(answered: Sequence[Scorecard]) -> Iterator[str]:
    for method in dict.fromkeys(method for each in answered for method in each.measurements):
        found = [each.measurements.get(method) for each in answered]
        gaps = Counter(each.gap if each else f"it needs a rerun with --confidence {method}" for each in found)
        if reasons := [f"for {count:,}, {gap}" for gap, count in gaps.most_common(4) if gap]:
            yield (
                f"{len(answered) - gaps[None]:,} of {len(answered):,} answers have no {method} confidence, so its "
                f"scores rest on other answers than the rest do: {'; '.join(reasons)}."
            )
        if len(kinds := sorted({each.settings for each in found if each and each.scores})) > 1:
            yield f"{method} was measured in several ways ({'; '.join(kinds)}). Rerun all cases with one."
