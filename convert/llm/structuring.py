"""Asks a model for a case report's diagnosis, differential, reasoning and treatment plan, and for their review."""

from collections.abc import Mapping
from typing import Any

from convert.llm.client import ChatClient
from convert.llm.exchange import Reply
from convert.llm.judging import RulingList
from convert.llm.tasks import LenientShape, ask

MOST_STEPS = 10
_ARTICLE = """\
You get a published case report: its `title`, `keywords` and `abstract`, the patient's story as numbered sentences \
(`narrative`), and the authors' `discussion`, numbered on from there."""
_INSTRUCTIONS = f"""\
{_ARTICLE} Set out how the case was solved. Use only what the report says.

- `diagnosis`: this patient's final diagnosis, as exact as the report makes it (type, cause, site), in the report's \
own words and in at most 15. It is a name, not a sentence or a title. Never a symptom, an earlier illness, or one \
that was mimicked or ruled out. Null if the report reaches none. If there is a `known_diagnosis`, repeat that.
- `core`: the name of the disease within `diagnosis`, copied in one piece from the title, abstract or narrative.
- `differential`: the other diagnoses. Copy each `name` from the report. `weighed` is true if it was considered for \
this patient, and false if the authors only discuss it. `supporting` and `opposing` are the ids of the sentences with \
evidence for and against it.
- `reasoning`: 3 to {MOST_STEPS} steps, in the order of the argument, by which a doctor gets from the presentation to \
the diagnosis: what the findings suggest, why each alternative falls, and what settles it.
- `treatment_plan`: a step for each part of the treatment of this illness.
- `treatment_rationale`: a step for each reason that the report gives for that treatment.
- `body_systems` and `disorder_types`: for the diagnosis, up to two names from each list under `categories`, if any \
fits.

A step is one or two sentences of your own, and `cites` the ids of all the sentences that it rests on. Its numbers, \
sides and negations must be theirs. A list is empty where the report has nothing for it.

Reply with JSON alone, in this form:
{{"diagnosis": "...", "core": "...", "differential": [{{"name": "...", "weighed": true, "supporting": [3], \
"opposing": [8]}}], "reasoning": [{{"text": "...", "cites": [0, 3]}}], "treatment_plan": [{{"text": "...", \
"cites": [11]}}], "treatment_rationale": [{{"text": "...", "cites": [19]}}], "body_systems": ["..."], \
"disorder_types": ["..."]}}"""
_CHECK = f"""\
{_ARTICLE} Check the `claims` about it. Some have been spoilt on purpose, so judge each by itself.

A claim is "sound" if the report bears it out; one that `cites` sentences must follow from those. It may use other \
words, and draw a conclusion that any doctor would draw from them. It is "untrue" if it contradicts the report, adds a \
finding or a reason that the report doesn't give, or calls final a diagnosis that was not this patient's final one.

Reply with JSON alone, with an entry for every id: \
{{"verdicts": [{{"id": 0, "verdict": "sound"}}, {{"id": 1, "verdict": "untrue"}}]}}"""
_REPLY_CHARACTERS = 3_000
_CHECK_CHARACTERS = 800


class ProposedAlternative(LenientShape):
    name: str
    weighed: bool | None
    supporting: list[int]
    opposing: list[int]


class ProposedStep(LenientShape):
    text: str
    cites: list[int]


class Structure(LenientShape):
    diagnosis: str | None
    core: str | None
    differential: list[ProposedAlternative]
    reasoning: list[ProposedStep]
    treatment_plan: list[ProposedStep]
    treatment_rationale: list[ProposedStep]
    body_systems: list[str]
    disorder_types: list[str]


class Support(RulingList):
    pass


def ask_for_structure(client: ChatClient, model: str, article: Mapping[str, Any]) -> Structure | Reply:
    return ask(client, model, _INSTRUCTIONS, article, Structure, _REPLY_CHARACTERS)


def ask_for_support(client: ChatClient, model: str, article: Mapping[str, Any]) -> Support | Reply:
    return ask(client, model, _CHECK, article, Support, _CHECK_CHARACTERS)
