"""A model as the doctor: MediQ's Expert, which asks until it is sure enough to answer."""

from collections import Counter
from collections.abc import Callable
from statistics import fmean
from typing import TypeVar

from convert.consultation.doctor import parsing, prompts
from convert.consultation.doctor.visit import Answer, RequestFailedError, Visit
from convert.consultation.settings import TEST_SETTINGS, DoctorSettings, threshold_of
from convert.llm.client import ChatClient, Request

Value = TypeVar("Value")


class Expert:
    """The doctor of one consultation. It keeps the model's raw replies for the transcript."""

    def __init__(self, client: ChatClient, model: str, settings: DoctorSettings) -> None:
        self._client = client
        self._model = model
        self._settings = settings
        self.replies: list[str] = []
        self.unparsable = 0
        # Whether it had to answer because its question or order could not be read.
        self.was_cut_short = False

    def __call__(self, visit: Visit) -> str | Answer:
        if visit.must_answer:
            return self._answer(visit)
        if visit.setting in TEST_SETTINGS:
            return self._order(visit)
        if self._settings.strategy == "basic":
            return self._ask_or_answer(visit) or self._give_up(visit)
        if self._settings.strategy != "fixed" and self._is_sure(visit):
            return self._answer(visit)
        questions = self._draw(visit, prompts.ASK, parsing.read_question, once=True)
        return questions[0] if questions else self._give_up(visit)

    def _answer(self, visit: Visit) -> Answer:
        return _majority(self._draw(visit, prompts.answer_task(visit), lambda reply: _read_answer(reply, visit)))

    def _give_up(self, visit: Visit) -> Answer:
        self.was_cut_short = True
        return self._answer(visit)

    def _order(self, visit: Visit) -> str | Answer:
        lists = self._draw(visit, prompts.order_task(visit), _read_order, once=True)
        return ("\n".join(lists[0]) or self._answer(visit)) if lists else self._give_up(visit)

    def _ask_or_answer(self, visit: Visit) -> str | Answer | None:
        moves = self._draw(visit, prompts.ask_or_answer_task(visit), lambda reply: _read_move(reply, visit))
        answers = [move for move in moves if isinstance(move, Answer)]
        if 2 * len(answers) > len(moves):
            return _majority(answers)
        return next((move for move in moves if isinstance(move, str)), None)

    def _is_sure(self, visit: Visit) -> bool:
        strategy, threshold = self._settings.strategy, threshold_of(self._settings)
        if threshold is None:
            votes = self._draw(visit, prompts.ASSESS[strategy], lambda reply: parsing.read_yes_or_no(reply, "enough"))
            return 2 * sum(votes) > len(votes)
        read = parsing.read_rating if strategy == "scale" else parsing.read_confidence
        ratings = self._draw(visit, prompts.ASSESS[strategy], read)
        return bool(ratings) and round(fmean(ratings), 9) >= threshold

    def _draw(self, visit: Visit, task: str, read: Callable[[str], Value | None], *, once: bool = False) -> list[Value]:
        """The readable ones among the samples."""
        messages = prompts.messages_for(visit, task, rationale=self._settings.rationale)
        values = []
        for sample in range(1 if once else self._settings.self_consistency):
            reply = self._client.complete(Request(self._model, messages, sample=sample))
            if reply.text is None:
                raise RequestFailedError(reply.failure)
            self.replies.append(reply.text)
            # The last line of a reply that ran out of tokens may stop in mid-word.
            value = read(reply.text.rpartition("\n")[0] if reply.truncated else reply.text)
            if value is None:
                self.unparsable += 1
            else:
                values.append(value)
        return values


def _read_answer(reply: str, visit: Visit) -> Answer | None:
    answer = parsing.read_plan(reply) if visit.asks_plan else parsing.read_answer(reply, visit.options)
    return None if answer is None else Answer(answer, parsing.read_confidence(reply), parsing.read_differential(reply))


def _read_move(reply: str, visit: Visit) -> str | Answer | None:
    if parsing.is_final(reply, visit.options):
        return _read_answer(reply, visit)
    return parsing.read_question(reply)


def _read_order(reply: str) -> list[str] | None:
    listed = parsing.labelled(reply, "tests?")
    is_order = not listed.startswith("<") if listed else parsing.is_bare_order(reply)
    return parsing.read_tests(reply) if is_order else None


def _majority(answers: list[Answer]) -> Answer:
    """With no readable answer it is an empty one, which is scored as unparsable."""
    if not answers:
        return Answer("")
    winner = Counter(answer.text.lower() for answer in answers).most_common(1)[0][0]
    agreeing = [answer for answer in answers if answer.text.lower() == winner]
    confidences = [answer.confidence for answer in agreeing if answer.confidence is not None]
    return Answer(agreeing[0].text, fmean(confidences) if confidences else None, agreeing[0].differential)
