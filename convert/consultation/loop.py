"""The one loop behind every setting: the doctor asks and the patient replies, until the doctor answers."""

from dataclasses import replace

from convert.consultation.doctor import parsing
from convert.consultation.doctor.visit import Answer, Doctor, Visit
from convert.consultation.patient.by_rule import Patient
from convert.consultation.settings import TEST_SETTINGS
from convert.consultation.transcript import Transcript, Turn
from convert.errors import ConvertError


def play(blank: Transcript, doctor: Doctor, patient: Patient) -> Transcript:
    """The transcript with its turns and answer, not yet graded."""
    turns: list[Turn] = []
    limit = blank.conditions.max_turns
    for number in range(1, limit + 1):
        move = _move(doctor, blank, turns, turns_left=limit - number + 1)
        if isinstance(move, Answer) or parsing.is_answer(move, blank.options):
            return _answered(blank, turns, move)
        new = (
            _order(move, patient, number) if blank.conditions.setting in TEST_SETTINGS else _ask(move, patient, number)
        )
        turns += new
        if not new or new[-1].state == "conclusion":
            break
    return _answered(blank, turns, _move(doctor, blank, turns, turns_left=0))


def _move(doctor: Doctor, blank: Transcript, turns: list[Turn], turns_left: int) -> str | Answer:
    visit = Visit(
        case_id=blank.case_id,
        setting=blank.conditions.setting,
        context=blank.context,
        question=blank.question,
        options=dict(blank.options),
        turns=tuple((turn.doctor, turn.patient) for turn in turns),
        turns_left=turns_left,
    )
    move = doctor(visit)
    if not isinstance(move, str | Answer):
        raise ConvertError(f"Case {blank.id}: the doctor returned {move!r}. Return a string or a convert.Answer.")
    return move


def _ask(question: str, patient: Patient, number: int) -> list[Turn]:
    reply = patient.ask(question)
    return [Turn(number=number, doctor=question, patient=reply.text, state=reply.state, fact_ids=reply.fact_ids)]


def _order(tests: str, patient: Patient, number: int) -> list[Turn]:
    return [
        replace(turn, doctor=test)
        for test in parsing.read_tests(tests)
        for turn in _ask(f"Please order: {test}", patient, number)
    ]


def _answered(blank: Transcript, turns: list[Turn], move: str | Answer) -> Transcript:
    given = move if isinstance(move, Answer) else Answer(move, parsing.read_confidence(move))
    is_read = isinstance(move, Answer) and not blank.options
    answer = (given.text.strip() or None) if is_read else parsing.read_answer(given.text, blank.options)
    return replace(
        blank,
        turns=tuple(turns),
        answer=answer,
        confidence=None if answer is None or given.confidence is None else float(given.confidence),
        doctor_replies=(given.text,),
        unparsable_replies=int(answer is None),
    )
