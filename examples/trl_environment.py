"""An environment for TRL's GRPOTrainer: the model asks and answers through tools, and earns 1 for a right answer.

trainer = GRPOTrainer(model=MODEL, train_dataset=training_set("out/medqa"), environment_factory=Clinic)
"""

from typing import Any

from datasets import Dataset, load_dataset

from convert import Answer, Consultation

INSTRUCTION = "You are the doctor. Question the patient with `ask`, and then call `answer` once.\n\n"


def training_set(folder: str, split: str = "train") -> Dataset:
    """TRL passes each row to `reset`, and adds what that returns to the prompt."""
    cases = load_dataset(folder, "interactive", split=split)
    return cases.map(lambda _: {"prompt": [{"role": "user", "content": INSTRUCTION}]})


class Clinic:
    def reset(self, prompt: object, **row: Any) -> str:
        self._consultation = Consultation(row)
        visit = self._consultation.visit
        return "\n".join([visit.context, visit.question, *(f"{key}. {text}" for key, text in visit.options.items())])

    def ask(self, question: str) -> str:
        """Put a question to the patient, or order an examination or a test.

        Args:
            question: One question or order.
        """
        if self._consultation.done:
            return "The consultation is over."
        if self._consultation.visit.must_answer:
            return "No questions are left. Call `answer`."
        # With its label, a question is never taken for the answer.
        return self._consultation.step(f"QUESTION: {' '.join(question.split()) or '?'}") or ""

    def answer(self, choice: str) -> str:
        """Give the final answer, which ends the consultation.

        Args:
            choice: An option's letter, or the answer's name if there are no options.
        """
        if not self._consultation.done:
            self._consultation.step(Answer(choice))
        return "The consultation is over."

    def get_reward(self) -> float:
        return float(self._consultation.transcript.outcome == "correct")
