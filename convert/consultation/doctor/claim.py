"""An answer whose confidence is to be measured, with all that the doctor knew when it gave it."""

from dataclasses import dataclass

from convert.consultation.doctor import parsing
from convert.consultation.doctor.prompts import Briefing
from convert.consultation.doctor.visit import Visit
from convert.llm.exchange import Reply, ScoredToken

# Enough for an entropy, and within what every server allows.
TOP_LOGPROBS = 5


@dataclass(frozen=True)
class Claim:
    visit: Visit
    # An option's key, or the open-ended answer.
    answer: str
    stated: float | None
    briefing: Briefing
    # Of the reply that gave the answer, where they were asked for.
    tokens: tuple[ScoredToken, ...] = ()

    @property
    def name(self) -> str:
        return self.visit.options.get(self.answer, self.answer)

    def answer_in(self, reply: Reply) -> str | None:
        """Of another reply to the same prompt."""
        text = parsing.whole_lines(reply)
        return parsing.read_plan(text) if self.visit.asks_plan else parsing.read_answer(text, self.visit.options)
