"""A model as the doctor: MediQ's Expert, which asks until it is sure enough to answer."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Generic, NamedTuple, TypeVar

from convert.consultation.doctor import parsing, prompts
from convert.consultation.doctor.claim import TOP_LOGPROBS, Claim
from convert.consultation.doctor.visit import Answer, RequestFailedError, Visit
from convert.consultation.measurement import Measurement
from convert.consultation.settings import CONFIDENCE_METHODS, TEST_SETTINGS, DoctorSettings, threshold_of
from convert.llm.client import ChatClient, Message, Request
from convert.llm.exchange import ScoredToken

Value = TypeVar("Value")


class _Draw(NamedTuple, Generic[Value]):
    value: Value
    reply: str
    tokens: tuple[ScoredToken, ...]


class _Decision(NamedTuple):
    rating: float | None
    is_sure: bool
    # The request for a question that goes on from this decision.
    follow_up: Sequence[Message] = ()
    answer: Answer | None = None


class Expert:
    """The doctor of one consultation. It keeps the model's raw replies for the transcript.

    `measure` scores a provisional answer, for a strategy that is a method of confidence.
    """

    def __init__(
        self,
        client: ChatClient,
        model: str,
        settings: DoctorSettings,
        *,
        measure: Callable[[Claim], Measurement] | None = None,
        wants_tokens: bool = False,
        assessment: str | None = None,
    ) -> None:
        self._client = client
        self._model = model
        self._settings = settings
        self._measure = measure
        self._wants_tokens = wants_tokens
        self.assessment = assessment
        self.replies: list[str] = []
        self.unparsable = 0
        # Whether it had to answer because its question or order could not be read.
        self.was_cut_short = False
        # One for each time that it decided whether to go on asking.
        self.ratings: list[float | None] = []
        # Of the reply that gave its latest answer.
        self.tokens: tuple[ScoredToken, ...] = ()

    def __call__(self, visit: Visit) -> str | Answer:
        if self._settings.initial_assessment and visit.setting == "interactive" and self.assessment is None:
            self.assessment = self._first_impression(visit)
        if visit.must_answer:
            return self.answer(visit)
        if visit.setting in TEST_SETTINGS:
            return self._order(visit)
        if self._settings.strategy == "basic":
            return self._ask_or_answer(visit) or self._give_up(visit)
        if self._settings.strategy == "fixed":
            return self._ask(visit, ())
        decision = self._decide(visit)
        self.ratings.append(decision.rating)
        if decision.is_sure:
            return decision.answer or self.answer(visit)
        return self._ask(visit, decision.follow_up if self._settings.question_from_decision else ())

    def briefing(self, visit: Visit) -> prompts.Briefing:
        """For the answer. The history is cleaned for nothing else, or a question would be put again."""
        cleaning = tuple(self._settings.clean_history) if visit.setting == "interactive" else ()
        return prompts.Briefing(self._settings.rationale, self.assessment, cleaning)

    def answer(self, visit: Visit) -> Answer:
        return self._majority(self._answers(visit))

    def _answers(self, visit: Visit) -> list[_Draw[Answer]]:
        messages = self.briefing(visit).messages(visit, prompts.answer_task(visit))
        return self._draw(messages, lambda reply: _read_answer(reply, visit), may_answer=True)

    def _messages(self, visit: Visit, task: str) -> list[Message]:
        return prompts.Briefing(self._settings.rationale, self.assessment).messages(visit, task)

    def _first_impression(self, visit: Visit) -> str:
        messages = prompts.Briefing().messages(visit, prompts.INITIAL_ASSESSMENT)
        written = self._draw(messages, lambda reply: " ".join(parsing.plain(reply).split()) or None, once=True)
        return written[0].value if written else ""

    def _give_up(self, visit: Visit) -> Answer:
        self.was_cut_short = True
        return self.answer(visit)

    def _order(self, visit: Visit) -> str | Answer:
        lists = self._draw(self._messages(visit, prompts.order_task(visit)), _read_order, once=True)
        return ("\n".join(lists[0].value) or self.answer(visit)) if lists else self._give_up(visit)

    def _ask(self, visit: Visit, follow_up: Sequence[Message]) -> str | Answer:
        messages = follow_up or self._messages(visit, prompts.ASK)
        questions = self._draw(messages, parsing.read_question, once=True)
        return questions[0].value if questions else self._give_up(visit)

    def _ask_or_answer(self, visit: Visit) -> str | Answer | None:
        messages = self._messages(visit, prompts.ask_or_answer_task(visit))
        moves = self._draw(messages, lambda reply: _read_move(reply, visit), may_answer=True)
        answers = [_Draw(move, reply, tokens) for move, reply, tokens in moves if isinstance(move, Answer)]
        if 2 * len(answers) > len(moves):
            return self.answer(visit) if self._settings.clean_history and visit.turns else self._majority(answers)
        return next((move.value for move in moves if isinstance(move.value, str)), None)

    def _decide(self, visit: Visit) -> _Decision:
        strategy, threshold = self._settings.strategy, threshold_of(self._settings)
        if strategy in CONFIDENCE_METHODS:
            return self._decide_by_measure(visit)
        messages = self._messages(visit, prompts.ASSESS[strategy])
        read = {"binary": _read_vote, "scale": parsing.read_rating, "numerical": parsing.read_confidence}[strategy]
        ratings = self._draw(messages, read)
        if not ratings:
            return _Decision(None, False)
        rating = round(fmean(each.value for each in ratings), 9)
        # Of a tied vote, the reply that agrees with going on.
        nearest = min(ratings, key=lambda each: (abs(each.value - rating), each.value))
        is_sure = rating > 0.5 if threshold is None else rating >= threshold
        return _Decision(rating, is_sure, prompts.ask_after(messages, parsing.plain(nearest.reply)))

    def _decide_by_measure(self, visit: Visit) -> _Decision:
        draws = self._answers(visit)
        answer = self._majority(draws)
        if not draws or not self._measure:
            return _Decision(None, False)
        measured = self._measure(Claim(visit, answer.text, answer.confidence, self.briefing(visit), self.tokens))
        rating = measured.scores.get(self._settings.strategy)
        is_sure = rating is not None and round(rating, 9) >= (threshold_of(self._settings) or 0)
        reply = next(each.reply for each in draws if each.value.text == answer.text)
        unknown = [each.finding for each in measured.findings if each.relation == "missing"]
        follow_up = prompts.ask_after(self._messages(visit, prompts.answer_task(visit)), parsing.plain(reply), unknown)
        return _Decision(rating, is_sure, follow_up, answer)

    def _draw(
        self,
        messages: Sequence[Message],
        read: Callable[[str], Value | None],
        *,
        once: bool = False,
        may_answer: bool = False,
    ) -> list[_Draw[Value]]:
        """The readable ones among the samples."""
        request = Request(self._model, messages, top_logprobs=TOP_LOGPROBS if may_answer and self._wants_tokens else 0)
        draws = []
        for sample in range(1 if once else self._settings.self_consistency):
            reply = self._client.complete(replace(request, sample=sample))
            if reply.text is None:
                raise RequestFailedError(reply.failure)
            self.replies.append(reply.thinking + reply.text)
            value = read(parsing.whole_lines(reply))
            if value is None:
                self.unparsable += 1
            else:
                draws.append(_Draw(value, reply.text, reply.tokens))
        return draws

    def _majority(self, draws: list[_Draw[Answer]]) -> Answer:
        """With no readable answer it is an empty one, which is scored as unparsable."""
        if not draws:
            return Answer("")
        winner = Counter(draw.value.text.lower() for draw in draws).most_common(1)[0][0]
        agreeing = [draw for draw in draws if draw.value.text.lower() == winner]
        confidences = [draw.value.confidence for draw in agreeing if draw.value.confidence is not None]
        self.tokens = agreeing[0].tokens
        return replace(agreeing[0].value, confidence=fmean(confidences) if confidences else None)


def _read_answer(reply: str, visit: Visit) -> Answer | None:
    answer = parsing.read_plan(reply) if visit.asks_plan else parsing.read_answer(reply, visit.options)
    return None if answer is None else Answer(answer, parsing.read_confidence(reply), parsing.read_differential(reply))


def _read_move(reply: str, visit: Visit) -> str | Answer | None:
    if parsing.is_final(reply, visit.options):
        return _read_answer(reply, visit)
    return parsing.read_question(reply)


def _read_vote(reply: str) -> float | None:
    vote = parsing.read_yes_or_no(reply, "enough")
    return None if vote is None else float(vote)


def _read_order(reply: str) -> list[str] | None:
    listed = parsing.labelled(reply, "tests?")
    is_order = not listed.startswith("<") if listed else parsing.is_bare_order(reply)
    return parsing.read_tests(reply) if is_order else None
