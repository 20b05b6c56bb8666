"""What the reader of a run's scores has to be told."""

from collections.abc import Iterator, Sequence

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
    yield from caveats_of_verdicts(transcripts)
