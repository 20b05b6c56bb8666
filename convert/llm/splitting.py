"""Asks a model to split sentences into facts, and to say which section each belongs to."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import get_args

from pydantic import model_validator

from convert.case import Section
from convert.llm.client import ChatClient
from convert.llm.tasks import Shape, read_items, read_object, task_request

# A test holds these to the same checks as a model's facts.
EXAMPLES: dict[str, list[tuple[str, Section]]] = {
    "A 52-year-old woman presents with fatigue.": [
        ("The patient is a 52-year-old woman.", "demographics"),
        ("She presents with fatigue.", "chief_complaint"),
    ],
    "She has had a dry cough and night sweats for 3 weeks but no fever or rash.": [
        ("She has had a dry cough for 3 weeks.", "present_illness"),
        ("She has had night sweats for 3 weeks.", "present_illness"),
        ("She has had no fever.", "present_illness"),
        ("She has had no rash.", "present_illness"),
    ],
    "There is scaling on the palms and soles.": [("There is scaling on the palms and soles.", "physical_exam")],
}
_EXAMPLE_INPUT = [{"id": number, "text": text} for number, text in enumerate(EXAMPLES)]
_EXAMPLE_REPLY = [
    {"id": number, "facts": [{"text": text, "section": section} for text, section in facts]}
    for number, facts in enumerate(EXAMPLES.values())
]
INSTRUCTIONS = f"""\
Split each sentence of a clinical record into facts. A simulated patient will reveal them one at a time, so each fact \
is a full statement that can be read alone and holds one finding, measurement, diagnosis, drug or event.

- Together, a sentence's facts say everything that it says, and nothing more. Infer nothing.
- Use the sentence's own words in their own order. Copy numbers, units and sides exactly.
- Repeat in each fact whatever governs it: the subject, a negation, a duration, a `heading`.
- Keep "A or B" together unless it is negated. If you are unsure how a sentence divides, return it whole.
- `section` is one of: {", ".join(get_args(Section))}. The sections diagnosis, treatment and outcome are only for how \
the present case ended.
- `before` is context; take no facts from it. A sentence with `faults` was split wrongly into the `refused` facts: \
split it again without those faults.

Reply with JSON alone, with an entry for every id. For example, given
{json.dumps({"sentences": _EXAMPLE_INPUT})}
reply
{json.dumps({"sentences": _EXAMPLE_REPLY})}"""

# More than this in one request, and the reply would outgrow what most models write.
CHARACTERS_PER_REQUEST = 8_000
_REPLY_GROWTH = 3


class ProposedFact(Shape):
    text: str
    section: Section

    @model_validator(mode="before")
    @classmethod
    def _forgive_label(cls, fact: object) -> object:
        """Where the server doesn't enforce the schema, a missing or made-up label costs only the label."""
        fields = {"text": fact} if isinstance(fact, str) else fact
        if isinstance(fields, dict) and fields.get("section") not in get_args(Section):
            return {**fields, "section": "other"}
        return fields


class SplitSentence(Shape):
    id: int
    facts: list[ProposedFact]


class Facts(Shape):
    sentences: list[SplitSentence]


@dataclass(frozen=True)
class SentenceTask:
    """A sentence to split. The last three fields are for a repair."""

    id: int
    text: str
    heading: str = ""
    before: str = ""
    refused: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def ask_for_facts(client: ChatClient, model: str, tasks: Sequence[SentenceTask]) -> dict[int, list[ProposedFact]]:
    """The facts by sentence id. A sentence that the reply skips has none; one whose request failed is left out."""
    proposals: dict[int, list[ProposedFact]] = {}
    for batch in _batches(tasks):
        data = [{name: value for name, value in vars(task).items() if value not in ("", [])} for task in batch]
        size = _REPLY_GROWTH * sum(len(task.heading) + len(task.text) for task in batch)
        reply = client.complete(task_request(model, INSTRUCTIONS, {"sentences": data}, Facts, size))
        if reply.text is not None:
            found = {one.id: one.facts for one in read_items(read_object(reply).get("sentences"), SplitSentence)}
            proposals |= {task.id: found.get(task.id, []) for task in batch}
    return proposals


def _batches(tasks: Sequence[SentenceTask]) -> Iterator[list[SentenceTask]]:
    batch: list[SentenceTask] = []
    characters = 0
    for task in tasks:
        if batch and characters + len(task.text) > CHARACTERS_PER_REQUEST:
            yield batch
            batch, characters = [], 0
        batch.append(task)
        characters += len(task.text)
    if batch:
        yield batch
