"""One consultation, a move at a time. Every setting, doctor and framework goes through it, so all score alike."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self, get_args

from convert.case import OPEN_DIAGNOSIS_QUESTION
from convert.consultation.conditions import conditions_of
from convert.consultation.doctor import parsing, prompts
from convert.consultation.doctor.visit import Answer, Visit
from convert.consultation.judging.examinations import match_tests
from convert.consultation.patient.by_rule import Patient
from convert.consultation.scenes import Scene, scene_of_row
from convert.consultation.scoring.grading import grade
from convert.consultation.settings import TEST_SETTINGS, PatientSettings, SettingName
from convert.consultation.transcript import Conditions, Ending, Transcript, Turn
from convert.errors import ConvertError, require_choice
from convert.flags import explains_flags
from convert.llm.control_tokens import inert


class Consultation:
    """Plays one row of a converted folder, with the caller as the doctor. Make a new one for each rollout.

    `setting` defaults to "gradient" for a row of that config, and otherwise to "interactive".
    """

    @explains_flags
    def __init__(
        self,
        row: Mapping[str, Any],
        *,
        setting: SettingName | None = None,
        max_turns: int | None = None,
        patient: PatientSettings | None = None,
        doctor_name: str = "caller",
        top_k: int | None = None,
        hide_question: bool = False,
    ) -> None:
        if setting is not None:
            require_choice("setting", setting, get_args(SettingName))
        patient = patient or PatientSettings()
        if patient.llm:
            raise ConvertError("A Consultation calls no model. For a model as the patient, use run_consultations.")
        scene = scene_of_row(row, setting)
        conditions = conditions_of(scene.setting, doctor_name, max_turns, patient, top_k, hide_question)
        self._begin(scene, conditions, rule_patient(scene.patient_row(conditions), patient))

    @classmethod
    def _of_scene(cls, scene: Scene, conditions: Conditions, patient: Patient) -> Self:
        consultation = cls.__new__(cls)
        consultation._begin(scene, conditions, patient)
        return consultation

    def _begin(self, scene: Scene, conditions: Conditions, patient: Patient) -> None:
        self._transcript = scene.blank_transcript(conditions)
        self._hidden = scene.known
        self._patient = patient
        self._turns_left = conditions.max_turns
        self._why_no_turns: Ending = "turn_limit" if conditions.max_turns else "answered"
        self._reply: str | None = None

    @property
    def visit(self) -> Visit:
        """All that the doctor knows now."""
        visit = replace(visit_after(self._transcript, self._transcript.turns_taken), turns_left=self._turns_left)
        if self._hides_question:
            return replace(
                visit, question=OPEN_DIAGNOSIS_QUESTION, options={}, top_k=1, asks_plan=False, asks_steps=False
            )
        return visit

    @property
    def _hides_question(self) -> bool:
        return bool(self._transcript.conditions.hide_question and self._turns_left)

    @property
    def prompt(self) -> str:
        """The next message for a chat model: first the case and the rules, and then each reply. Empty once done."""
        if self.done:
            return ""
        if self._reply is None:
            return inert(prompts.chat_opening(self.visit))
        shows_question = bool(self._transcript.conditions.hide_question)
        return inert(prompts.chat_turn(self.visit, self._reply, shows_question=shows_question))

    @property
    def done(self) -> bool:
        return self._transcript.ending is not None

    @property
    def transcript(self) -> Transcript:
        """So far; once `done`, with the answer graded by the rules. It holds the key: keep it from the doctor."""
        return self._transcript

    def step(self, text: str | Answer) -> str | None:
        """Ask, order tests or answer. Returns the reply, or None where the move was the answer."""
        blank = self._transcript
        if self.done:
            raise ConvertError(f"Case {blank.id}: the consultation is over. Read its transcript, or make a new one.")
        if not isinstance(text, str | Answer):
            raise ConvertError(f"Case {blank.id}: the doctor returned {text!r}. Return a string or a convert.Answer.")
        if isinstance(text, Answer) or not self._turns_left or parsing.is_final(text, self.visit.options):
            if self._hides_question:
                # This only ends the asking. The answer that counts is the next, to the question itself.
                self._turns_left, self._why_no_turns, self._reply = 0, "answered", "The consultation is over."
                return self._reply
            ending = "answered" if self._turns_left else self._why_no_turns
            tests = match_tests(blank, self._hidden, None)
            self._transcript = grade(replace(_answered(blank, text), ending=ending, test_verdicts=tests), None)
            return None
        if blank.conditions.setting in TEST_SETTINGS:
            turns = [replace(self._ask(f"Please order: {test}"), doctor=test) for test in parsing.read_tests(text)]
            self._reply = "\n".join(f"{turn.doctor}: {turn.patient}" for turn in turns) or "No tests were ordered."
        else:
            turns = [self._ask(parsing.spoken(text))]
            self._reply = turns[0].patient
        self._transcript = replace(blank, turns=(*blank.turns, *turns))
        self._turns_left -= 1
        if not turns or turns[-1].state == "conclusion":
            self._turns_left, self._why_no_turns = 0, "farewell" if turns else "answered"
        return self._reply

    def _ask(self, question: str) -> Turn:
        number = self._transcript.conditions.max_turns - self._turns_left + 1
        reply = self._patient.ask(question)
        return Turn(number=number, doctor=question, patient=reply.text, state=reply.state, fact_ids=reply.fact_ids)


def visit_after(transcript: Transcript, turn: int) -> Visit:
    """What the doctor would have answered from, had it been stopped after that turn."""
    return Visit(
        case_id=transcript.case_id,
        setting=transcript.conditions.setting,
        context=transcript.context,
        question=transcript.question,
        options=dict(transcript.options),
        turns=tuple((each.doctor, each.patient) for each in transcript.turns if each.number <= turn),
        top_k=1 if transcript.asks_plan else transcript.conditions.top_k or 1,
        asks_plan=transcript.asks_plan,
        asks_steps=bool(transcript.conditions.steps),
    )


def rule_patient(row: Mapping[str, Any], settings: PatientSettings) -> Patient:
    return Patient(row, unrecorded=settings.unrecorded, max_questions=settings.max_questions)


def _answered(so_far: Transcript, move: str | Answer) -> Transcript:
    given = move
    if isinstance(given, str):
        given = Answer(given, parsing.read_confidence(given), parsing.read_differential(given))
    is_read = isinstance(move, Answer) and not so_far.options
    answer = (given.text.strip() or None) if is_read else parsing.read_answer(given.text, so_far.options)
    answer = parsing.read_plan(given.text) if so_far.asks_plan and not is_read else answer
    others = (parsing.read_answer(name, so_far.options) if so_far.options else name for name in given.differential)
    runners_up = {name.lower(): name for name in others if name and answer and name.lower() != answer.lower()}
    return replace(
        so_far,
        answer=answer,
        confidence=None if answer is None or given.confidence is None else float(given.confidence),
        doctor_replies=(given.text,),
        reasoning=given.reasoning or None,
        unparsable_replies=int(answer is None),
        differential=tuple(runners_up.values())[: (so_far.conditions.top_k or 1) - 1],
    )
