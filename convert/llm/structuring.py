"""Asks a model for a case report's diagnosis, differential, treatment, outcome and reasoning.

The model only quotes and points at sentences, so all that it returns can be looked up in the article.
"""

from collections.abc import Mapping
from typing import Any

from convert.llm.client import ChatClient
from convert.llm.tasks import Shape, read_shape, task_request

INSTRUCTIONS = """\
You get a published case report: its `title`, `keywords` and `abstract`, the patient's story as numbered sentences \
(`narrative`), and the authors' `discussion`, numbered on from there. Use only what the report says.

- `diagnosis`: this patient's final diagnosis, copied word for word from the report, in its most specific form and \
without the words around it. Never a symptom, an earlier illness, or a disease that was mimicked or ruled out. Null if \
the report reaches none.
- `differential`: the other diagnoses that were weighed for this patient, each copied word for word.
- `treatment`: ids of the narrative sentences that say how this illness was treated.
- `outcome`: ids of the narrative sentences that say how the patient fared afterwards.
- `reasoning`: ids of up to 8 sentences, from the narrative or the discussion, that lead to the diagnosis: the \
decisive findings, why the alternatives fell, and what confirmed it. Put them in the order of the argument.
- `body_systems` and `disorder_types`: for the diagnosis, one or two names from each list under `categories`.

If there is a `known_diagnosis`, take it as final. If there is a `fault`, an earlier answer was refused for that reason.
Reply with JSON alone, in this form:
{"diagnosis": "...", "differential": ["..."], "treatment": [11], "outcome": [12], "reasoning": [4, 9, 15], \
"body_systems": ["..."], "disorder_types": ["..."]}"""
MOST_REASONING_STEPS = 8
_REPLY_CHARACTERS = 400


class Structure(Shape):
    diagnosis: str | None
    differential: list[str]
    treatment: list[int]
    outcome: list[int]
    reasoning: list[int]
    body_systems: list[str]
    disorder_types: list[str]


def ask_for_structure(client: ChatClient, model: str, article: Mapping[str, Any]) -> Structure | None:
    reply = client.complete(task_request(model, INSTRUCTIONS, article, Structure, _REPLY_CHARACTERS))
    return read_shape(reply, Structure)
