"""AIE: github.com/BlueZeros/Automatic_Interactive_Evaluation."""

from convert.case import Case
from convert.exports.files import write_array
from convert.exports.harness import Harness, Record, choice_refusal, opening_and_facts

_GREETING = "Hello. What brings you here today?"
_KEYS = ("AB", "ABC", "ABCD", "ABCDE")


def _record(case: Case) -> Record:
    # AIE cuts text at its last full stop, even if that is a decimal point.
    sentences = (text if text.endswith(".") else f"{text}." for text in opening_and_facts(case))
    return {
        "id": case.id,
        "question": case.question,
        "dataset": case.source,
        "raw_data": {
            "question": " ".join(sentences),
            "options": {option.key: option.text for option in case.options},
            "answer": case.answer,
            "answer_idx": case.answer_key,
        },
        "history": [{"doctor": _GREETING, "state": "O", "patient": case.initial_presentation}],
    }


HARNESSES = [Harness("aie.json", lambda case: choice_refusal(case, *_KEYS), _record, write_array, needs_suffix=True)]
