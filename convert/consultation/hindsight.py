"""What is asked about a consultation once it is over, and so can be added to a saved one."""

from collections.abc import Callable
from dataclasses import replace

from convert.consultation.doctor.expert import Expert
from convert.consultation.doctor.visit import RequestFailedError
from convert.consultation.stepping import visit_after
from convert.consultation.transcript import Transcript, TurnAnswer


def with_turn_answers(transcript: Transcript, expert: Expert) -> Transcript:
    """An answer for each turn before the last. After a failed request there are none, and a rerun asks again."""
    if transcript.turn_answers is not None:
        return transcript
    try:
        answers = [expert.answer(visit_after(transcript, turn)) for turn in range(transcript.turns_taken)]
    except RequestFailedError:
        return transcript
    return replace(transcript, turn_answers=tuple(TurnAnswer(each.text or None, each.confidence) for each in answers))


def with_turns_graded(transcript: Transcript, grade: Callable[[Transcript], Transcript]) -> Transcript:
    if not transcript.turn_answers:
        return transcript
    graded = (
        replace(each, outcome=grade(replace(transcript, answer=each.answer, differential=(), judge=None)).outcome)
        for each in transcript.turn_answers
    )
    return replace(transcript, turn_answers=tuple(graded))
