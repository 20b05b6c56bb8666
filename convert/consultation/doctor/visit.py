"""What a doctor sees, and what a doctor may return."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from convert.consultation.settings import SettingName
from convert.errors import ConvertError


@dataclass(frozen=True, kw_only=True)
class Visit:
    """All that the doctor knows at one turn."""

    case_id: str
    setting: SettingName
    context: str
    """What the setting shows of the case from the start."""
    question: str
    options: Mapping[str, str]
    """By key; empty for an open-ended question."""
    turns: tuple[tuple[str, str], ...] = ()
    """What the doctor has asked so far, each with the patient's reply."""
    turns_left: int = 0
    top_k: int = 1
    """How many ranked answers count: the answer, and the first of its `differential`."""
    asks_plan: bool = False
    """Whether the answer is to be a treatment plan, and not a name."""
    asks_steps: bool = False
    """Whether the doctor is to reason in numbered steps before an answer or an order."""

    @property
    def must_answer(self) -> bool:
        return self.turns_left == 0


@dataclass(frozen=True)
class Answer:
    text: str
    """An option's key or text, or the answer to an open-ended question."""
    confidence: float | None = None
    """From 0 to 1."""
    differential: Sequence[str] = ()
    """The next likeliest answers, in order."""
    reasoning: str = ""
    """What led to it, best as one step a line."""

    def __post_init__(self) -> None:
        if self.confidence is not None and not 0 <= self.confidence <= 1:
            raise ConvertError(f"The doctor's confidence is {self.confidence}. Give a number from 0 to 1.")
        if isinstance(self.differential, str):
            raise ConvertError(f"The doctor's differential is the string {self.differential!r}. Give a list of names.")


Doctor = Callable[[Visit], str | Answer]


class DoctorLeftError(Exception):
    """A person ended the session. The cases that they finished are scored."""


class RequestFailedError(Exception):
    """A model gave no reply, so this consultation can't go on. The next run plays it again."""
