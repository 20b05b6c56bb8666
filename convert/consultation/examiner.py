"""Plays the cases of a setting with one doctor, saving each consultation and resuming from the saved ones."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from convert.consultation.conditions import conditions_of
from convert.consultation.confidence.meter import Meter
from convert.consultation.doctor.claim import Claim
from convert.consultation.doctor.expert import Expert
from convert.consultation.doctor.prompts import PROMPTS_VERSION, Briefing
from convert.consultation.doctor.visit import Doctor, DoctorLeftError, RequestFailedError
from convert.consultation.hindsight import with_turn_answers, with_turns_graded
from convert.consultation.judging.examinations import match_tests
from convert.consultation.judging.judge import Judge
from convert.consultation.judging.reasoning import judge_reasoning
from convert.consultation.patient.choosing import patient_for
from convert.consultation.scenes import Scene
from convert.consultation.scoring.grading import grade
from convert.consultation.scoring.scorecard import Scorecard, scorecard
from convert.consultation.settings import CONFIDENCE_METHODS, DoctorSettings, PatientSettings, SettingName, threshold_of
from convert.consultation.stepping import Consultation, visit_after
from convert.consultation.store import TranscriptFile
from convert.consultation.transcript import Conditions, Transcript
from convert.llm.client import ChatClient
from convert.llm.exchange import ScoredToken
from convert.settings import EndpointSettings
from convert.threads import bounded_map


@dataclass(frozen=True, kw_only=True)
class Examiner:
    doctor: str | Doctor
    doctor_name: str
    expert: DoctorSettings
    patient: PatientSettings
    max_turns: int | None
    judge: Judge | None
    endpoint: EndpointSettings
    client: ChatClient
    meter: Meter
    top_k: int | None = None
    hide_question: bool = False
    score_reasoning: bool = False
    # The settings in which a model is asked for numbered steps.
    with_steps: frozenset[SettingName] = frozenset()

    def conditions(self, setting: SettingName) -> Conditions:
        conditions = conditions_of(
            setting, self.doctor_name, self.max_turns, self.patient, self.top_k, self.hide_question
        )
        if isinstance(self.doctor, str):
            expert = self.expert
            conditions = replace(conditions, rationale=expert.rationale, self_consistency=expert.self_consistency)
            conditions = replace(conditions, steps=setting in self.with_steps or None)
            if setting == "interactive":
                is_measured = expert.strategy in CONFIDENCE_METHODS
                conditions = replace(
                    conditions,
                    strategy=expert.strategy,
                    threshold=threshold_of(expert),
                    initial_assessment=expert.initial_assessment or None,
                    question_from_decision=expert.question_from_decision or None,
                    clean_history=tuple(expert.clean_history) or None,
                    stopping_settings=self.meter.settings_of(expert.strategy) if is_measured else None,
                )
        if isinstance(self.doctor, str) or conditions.patient_llm:
            sampling = ("temperature", "top_p", "max_tokens", "sampling_seed", "reasoning_effort")
            conditions = replace(conditions, **{name: getattr(self.endpoint, name) for name in sampling})
            conditions = replace(conditions, prompts_version=PROMPTS_VERSION)
        return conditions

    def asking_as_before(self, setting: SettingName, file: TranscriptFile) -> Self:
        """A saved run goes on with or without steps as it began, so that scoring its reasoning replays nothing."""
        if not file:
            return self
        others = self.with_steps - {setting}
        return replace(self, with_steps=others | {setting} if file.conditions[0].steps else others)

    def examine(
        self, setting: SettingName, scenes: Iterable[Scene], file: TranscriptFile, report: Callable[[Transcript], None]
    ) -> tuple[list[Scorecard], int]:
        """The scorecards in the order of the scenes, and how many of them are of saved transcripts."""
        conditions = self.conditions(setting)
        file.tidy()
        order: list[str] = []
        finished: dict[str, Scorecard] = {}
        resumed = set()

        def consult(scene: Scene) -> Transcript:
            blank = scene.blank_transcript(conditions)
            earlier = file.get(scene.id)
            tokens: tuple[ScoredToken, ...]
            if earlier and earlier.is_of(blank):
                resumed.add(scene.id)
                transcript, tokens = scene.described(earlier), ()
            else:
                transcript, tokens = self._play(scene, blank)
            return self._scored(scene, self._in_hindsight(transcript, tokens))

        def listed() -> Iterator[Scene]:
            for scene in scenes:
                order.append(scene.id)
                yield scene

        # A doctor written in Python may not be thread-safe, so it plays one case at a time.
        threads = self.endpoint.concurrency if isinstance(self.doctor, str) else 1
        played: Iterator[Transcript] = map(consult, listed())
        if threads > 1:
            played = bounded_map(consult, listed(), threads, window=2 * threads, in_order=False)
        with suppress(DoctorLeftError):
            for transcript in played:
                file.save(transcript)
                finished[transcript.id] = scorecard(transcript)
                report(transcript)
        cards = [finished[scene_id] for scene_id in order if scene_id in finished]
        file.tidy(first=(card.id for card in cards))
        return cards, len(resumed)

    def grade(self, transcript: Transcript) -> Transcript:
        graded = partial(grade, judge=self.judge)
        return with_turns_graded(graded(transcript), graded)

    def _scored(self, scene: Scene, transcript: Transcript) -> Transcript:
        transcript = replace(self.grade(transcript), test_verdicts=match_tests(transcript, scene.known, self.judge))
        if not self.score_reasoning:
            return transcript
        return replace(transcript, reasoning_verdicts=judge_reasoning(transcript, scene.case.reasoning, self.judge))

    def _expert(self, model: str, assessment: str | None = None) -> Expert:
        measure, wants_tokens = partial(self.meter.measure, self.expert.strategy), "token" in self.meter.methods
        return Expert(
            self.client, model, self.expert, measure=measure, wants_tokens=wants_tokens, assessment=assessment
        )

    def _in_hindsight(self, transcript: Transcript, tokens: tuple[ScoredToken, ...]) -> Transcript:
        expert = self._expert(self.doctor, transcript.assessment) if isinstance(self.doctor, str) else None
        if expert and self.expert.answer_each_turn and transcript.conditions.max_turns and not transcript.failure:
            transcript = with_turn_answers(transcript, expert)
        if transcript.answer is None or not self.meter.methods:
            return transcript
        visit = visit_after(transcript, transcript.turns_taken)
        briefing = expert.briefing(visit) if expert else Briefing()
        claim = Claim(visit, transcript.answer, transcript.confidence, briefing, tokens)
        return replace(transcript, measurements=self.meter.completed(transcript.measurements, claim))

    def _play(self, scene: Scene, blank: Transcript) -> tuple[Transcript, tuple[ScoredToken, ...]]:
        """With the tokens of the reply that gave the answer, where they were asked for."""
        doctor = self._expert(self.doctor) if isinstance(self.doctor, str) else self.doctor
        patient = patient_for(scene.patient_row(blank.conditions), self.patient, self.client)
        consultation = Consultation._of_scene(scene, blank.conditions, patient)
        try:
            while not consultation.done:
                consultation.step(doctor(consultation.visit))
        except RequestFailedError as error:
            return replace(blank, failure=str(error)), ()
        transcript = consultation.transcript
        if isinstance(doctor, Expert):
            transcript = replace(
                transcript,
                doctor_replies=tuple(doctor.replies),
                unparsable_replies=doctor.unparsable,
                ending="unreadable_reply" if doctor.was_cut_short else transcript.ending,
                assessment=doctor.assessment,
                ratings=tuple(doctor.ratings),
            )
        tokens = doctor.tokens if isinstance(doctor, Expert) else ()
        return replace(transcript, patient_fallbacks=patient.fallbacks), tokens
