"""Asks a model whether a case's facts are true to its text, and whether its opening gives the answer away."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from convert.llm.client import ChatClient
from convert.llm.exchange import Reply
from convert.llm.tasks import Shape, read_items, read_object, task_request

INSTRUCTIONS = """\
A clinical case was cut into facts for a benchmark in which a doctor hears only the opening and must ask for the rest. \
Check the work. You get the source `sentences`, the `facts` (each with the sentences it claims to come from), the \
`opening`, the `question` and its `answer`.

1. For every fact: `entailed` is true if the source states it. Other wording for the same thing is fine. It is false \
if the fact adds something, or changes a number, unit, time, side, negation, degree of certainty or the person meant.
2. For every sentence: `covered` is true if the facts together hold all that it says about the case.
3. `opening_gives_answer` is true only if the opening names the answer or a synonym of it. Typical symptoms that \
merely suggest it do not count. It is false where the answer is null.

Give a verdict for every id. Reply with JSON alone, in this form:
{"facts": [{"id": 0, "entailed": true}], "sentences": [{"id": 0, "covered": true}], "opening_gives_answer": false}"""
_CHARACTERS_PER_VERDICT = 30


class FactVerdict(Shape):
    id: int
    entailed: bool


class SentenceVerdict(Shape):
    id: int
    covered: bool


class Verdicts(Shape):
    facts: list[FactVerdict]
    sentences: list[SentenceVerdict]
    opening_gives_answer: bool


@dataclass(frozen=True)
class Claim:
    """A fact, with the positions of the sentences that it came from."""

    text: str
    sentences: Sequence[int]


@dataclass(frozen=True)
class Judgement:
    """Facts and sentences go by their positions."""

    unsupported: list[int]
    uncovered: list[int]
    opening_leaks: bool


def ask_for_judgement(
    client: ChatClient, model: str, sentences: Sequence[str], claims: Sequence[Claim], setting: Mapping[str, str | None]
) -> Judgement | Reply:
    """The judgement, or the reply itself if it lacks a verdict: what the model skips doesn't count as passed."""
    data = {
        "sentences": [{"id": number, "text": text} for number, text in enumerate(sentences)],
        "facts": [{"id": number, "text": one.text, "from": one.sentences} for number, one in enumerate(claims)],
        **setting,
    }
    size = _CHARACTERS_PER_VERDICT * (len(sentences) + len(claims) + 2)
    reply = client.complete(task_request(model, INSTRUCTIONS, data, Verdicts, size))
    found = read_object(reply)
    facts = read_items(found.get("facts"), FactVerdict)
    covers = read_items(found.get("sentences"), SentenceVerdict)
    leaks = found.get("opening_gives_answer")
    ruled_on = ({verdict.id for verdict in facts}, {verdict.id for verdict in covers})
    if ruled_on != (set(range(len(claims))), set(range(len(sentences)))) or not isinstance(leaks, bool):
        return reply
    return Judgement(
        unsupported=sorted({verdict.id for verdict in facts if not verdict.entailed}),
        uncovered=sorted({verdict.id for verdict in covers if not verdict.covered}),
        opening_leaks=leaks,
    )
