"""MediQ: github.com/stellalisy/mediQ."""

from collections.abc import Iterator
from itertools import permutations

from convert.case import Case
from convert.exports.files import write_lines
from convert.exports.harness import Harness, Reason, Record, choice_refusal, opening_and_facts


def _record(case: Case) -> Record:
    context = opening_and_facts(case)
    facts = [fact.text for fact in case.known_facts]
    return {
        "id": case.id,
        "question": case.question,
        "options": {option.key: option.text for option in case.options},
        "answer": case.answer,
        "answer_idx": case.answer_key,
        # Older versions ignore `initial_info` and open with the first item.
        "context": context,
        "context_len": len(context),
        "initial_info": case.initial_presentation,
        # The patient reads `atomic_facts`; the released data and its evaluation script have `facts`.
        "atomic_facts": facts,
        "facts": [f"{number}. {text}" for number, text in enumerate(facts, 1)],
    }


def _cautions(case: Case) -> Iterator[Reason]:
    if any(one.text.lower() in other.text.lower() for one, other in permutations(case.options, 2)):
        yield Reason("nested_options", "one option's text is part of another's, which the harness may mistake for it")


HARNESSES = [Harness("mediq.jsonl", lambda case: choice_refusal(case, "ABCD"), _record, write_lines, _cautions)]
