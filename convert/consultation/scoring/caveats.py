"""What the reader of a run's scores has to be told."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from convert.consultation.scoring.judged_scores import caveats_of_verdicts
from convert.consultation.transcript import Transcript


def warnings_about(transcripts: Sequence[Transcript]) -> Iterator[str]:
    total = len(transcripts)
    if undecided := [each for each in transcripts if each.outcome == "ungraded" and each.expected is not None]:
        remedy = (
            "The judge gave no verdict."
            if undecided[0].judge
            else "To decide them, run consult again with --judge MODEL."
        )
        yield (
            f"{len(undecided):,} of {total:,} answers are undecided, so accuracy is known only between bounds, and "
            f"confidence is scored on the other answers. {remedy}"
        )
    if cut_short := sum(each.ending == "unreadable_reply" for each in transcripts):
        yield (
            f"{cut_short:,} of {total:,} consultations ended early, because the doctor wrote something that was "
            "neither a question, an order nor an answer. Read `doctor_replies` in their transcripts."
        )
    if len(patients := patients_of(transcripts)) > 1:
        listed = " and ".join(f"{count:,} by {patient}" for patient, count in patients.items())
        yield f"Different patients played these consultations: {listed}. To play all again, add --overwrite."
    yield from caveats_of_verdicts(transcripts)
    yield from _about_confidence([each for each in transcripts if each.answer is not None])
    finished = [each for each in transcripts if not each.failure]
    if 0 < (lacking := sum(each.turn_answers is None for each in finished)) < len(finished):
        yield f"{lacking:,} of {total:,} consultations lack an answer at each turn. Rerun with --answer-each-turn."


def patients_of(transcripts: Iterable[Transcript]) -> Counter[str]:
    """How many consultations each version of the patient played. In some settings none plays."""
    versions = (each.conditions.patient_version for each in transcripts if each.conditions.unrecorded)
    return Counter(f"patient version {version}" if version else "the first release's patient" for version in versions)


def _about_confidence(answered: Sequence[Transcript]) -> Iterator[str]:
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
