"""What the doctor's model is told. Changing a prompt changes results, so it also changes `PROMPTS_VERSION`."""

from collections.abc import Sequence
from dataclasses import dataclass

from convert.consultation.doctor.history import as_paragraph, cleaned
from convert.consultation.doctor.visit import Visit
from convert.consultation.settings import TEST_SETTINGS, Cleaning, Strategy
from convert.llm.exchange import Message

PROMPTS_VERSION = 1

_ROLE = (
    "You are a physician working through a case. Rely on the information shown and on your medical knowledge, "
    "and assume no finding that you have not been given."
)
_REASON_FIRST = "Begin with a line that starts with REASONING: and weighs the evidence in a few sentences."
_STEPS = "Step 1: <your reasoning, one inference a step>\nStep 2: <and so on, in at most 10 steps>\n"
_MOST_GAPS = 12

INITIAL_ASSESSMENT = (
    "Do not decide yet, and ask nothing yet. In one short paragraph, say what the presentation suggests, which answers "
    "it leaves open, and what you would have to find out to tell them apart."
)
ASK = (
    "Do not decide yet. First put one new question to the patient, about the one symptom, part of the history, "
    "examination or test that would help you most. Write it on one line that starts with QUESTION: and ends with a "
    "question mark. What do you ask the patient?"
)
ASSESS: dict[Strategy, str] = {
    "binary": "Do you know enough by now to answer correctly? Reply with:\nENOUGH: <yes or no>",
    "numerical": (
        "If you had to answer now, how likely is it that you would be right? Reply with:\n"
        "CONFIDENCE: <a probability from 0 to 1>"
    ),
    "scale": (
        "Rate how well the evidence so far settles the question: 1 means that you would be guessing, 2 that several "
        "answers remain open, 3 that one leads but is in doubt, 4 that one is well supported, and 5 that it is beyond "
        "reasonable doubt. Reply with:\nRATING: <1, 2, 3, 4 or 5>"
    ),
}


def answer_task(visit: Visit) -> str:
    return f"Give your best answer now, even if you are unsure. Reply with:\n{_answer_lines(visit)}"


def ask_or_answer_task(visit: Visit) -> str:
    return (
        "If you need to know more, ask something new. Reply with:\n"
        "QUESTION: <one question about one symptom, part of the history, examination or test>\n\n"
        f"If you know enough, reply instead with:\n{_answer_lines(visit)}"
    )


def order_task(visit: Visit) -> str:
    rounds = "This is your last chance to order." if visit.turns_left == 1 else "You may order more afterwards."
    return (
        f"Order the laboratory, imaging and other tests that you need, each by its name alone. {rounds} Reply with:\n"
        f"{_STEPS if visit.asks_steps and visit.setting == 'one-turn' else ''}"
        "TESTS: <the tests, separated by semicolons, or NONE if you need no more>"
    )


@dataclass(frozen=True)
class Briefing:
    """How a visit is put to the model."""

    rationale: bool = False
    assessment: str | None = None
    cleaning: tuple[Cleaning, ...] = ()

    def messages(self, visit: Visit, task: str) -> list[Message]:
        parts = [f"Case:\n{visit.context}"] if visit.context else []
        if self.assessment:
            parts.append(f"Your assessment before you had asked anything:\n{self.assessment}")
        turns = cleaned(visit.turns, self.cleaning)
        if turns and "paragraph" in self.cleaning:
            parts.append(f"Learned since:\n{as_paragraph(turns)}")
        elif turns:
            asker, teller = ("Ordered", "Result") if visit.setting in TEST_SETTINGS else ("Doctor", "Patient")
            parts.append("So far:\n" + "\n".join(f"{asker}: {asked}\n{teller}: {told}" for asked, told in turns))
        parts.append(_to_decide(visit))
        parts.append(f"{_REASON_FIRST} {task}" if self.rationale else task)
        return [{"role": "system", "content": _ROLE}, {"role": "user", "content": "\n\n".join(parts)}]


def ask_after(messages: Sequence[Message], decision: str, unknown: Sequence[str] = ()) -> list[Message]:
    """The request for a question, in the conversation in which the model decided to go on."""
    gaps = f"Not yet known of that diagnosis: {'; '.join(unknown[:_MOST_GAPS])}. " if unknown else ""
    follow_up = f"That is not sure enough. {gaps}Go on from what you have just written. {ASK}"
    return [*messages, {"role": "assistant", "content": decision}, {"role": "user", "content": follow_up}]


def chat_opening(visit: Visit) -> str:
    """The first message of a chat in which the model keeps its own history, as in other frameworks."""
    if visit.must_answer:
        task = answer_task(visit)
    elif visit.setting in TEST_SETTINGS:
        task = order_task(visit)
    else:
        task = f"You may put up to {visit.turns_left} questions or orders to the patient. {ask_or_answer_task(visit)}"
    return "\n\n".join([_ROLE, *([f"Case:\n{visit.context}"] if visit.context else []), _to_decide(visit), task])


def chat_turn(visit: Visit, reply: str, *, shows_question: bool = False) -> str:
    if visit.must_answer:
        reply = f"{reply}\n\n{_to_decide(visit)}" if shows_question else reply
        return f"{reply}\n\n{answer_task(visit)}"
    return f"{reply}\n\n{order_task(visit)}" if visit.setting in TEST_SETTINGS else reply


def _to_decide(visit: Visit) -> str:
    return "\n".join([f"To decide: {visit.question}", *(f"{key}. {text}" for key, text in visit.options.items())])


def _answer_lines(visit: Visit) -> str:
    answer = "the letter of one option" if visit.options else "one answer, by its name alone"
    answer = "your treatment plan, in full" if visit.asks_plan else answer
    lines = _STEPS if visit.asks_steps else ""
    lines += f"ANSWER: <{answer}>\nCONFIDENCE: <the probability, from 0 to 1, that it is right>"
    if visit.top_k > 1:
        lines += f"\nDIFFERENTIAL: <up to {visit.top_k - 1} other answers, likeliest first, separated by semicolons>"
    return lines
