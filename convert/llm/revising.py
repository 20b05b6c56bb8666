"""Asks a model to correct the rules' draft of a case: its facts, their labels and its opening."""

import json
from collections.abc import Mapping
from typing import Any

from convert.case import Assertion, Section, Subject
from convert.llm import standards
from convert.llm.client import ChatClient
from convert.llm.exchange import Reply
from convert.llm.tasks import LenientShape, read_shape, task_request

# A test holds this example to the same checks as a model's facts.
EXAMPLE_RECORD = "A 52-year-old woman has a fever. A lumbar puncture yields cloudy fluid. It holds pus but no blood."
EXAMPLE_REPLY = {
    "keep": [0, 1],
    "sentences": [
        {
            "id": 2,
            "facts": [
                {
                    "text": f"The cloudy fluid from the lumbar puncture holds {finding}.",
                    "section": "laboratory",
                    "assertion": assertion,
                    "subject": "patient",
                    "test": "lumbar puncture",
                    "quotes": ["cloudy fluid"],
                }
                for finding, assertion in (("pus", "present"), ("no blood", "absent"))
            ],
        }
    ],
    "opening": None,
}
_INSTRUCTIONS = f"""\
{standards.GAME} Rules have made a `draft` of each sentence's facts. Read the whole case, check every draft fact, and \
correct what falls short. Each fact must be:
{standards.FACTS}

{standards.LABELS}
{{withholding}}
Put the id of each sentence whose draft is right in `keep`. For any other, give all of its facts anew, more or fewer \
than the draft's. Code checks them word by word:
- Together they hold every finding, number and telling word of the sentence. Words such as "says that", "possible" \
and "plans to" stay with what they govern. Repeat a shared duration, site or negation in each fact that it covers.
- They use the sentence's own words, and add only grammar such as "she has", "there is" or "shows". No synonyms, no \
inference, and no abbreviation spelled out.
- Other words must come from an earlier sentence, copied exactly and listed with the fact: under `time` if they say \
when it held, under `test` if they name its test or specimen, and under `quotes` otherwise, as for what "it" means. \
Keep each quote short and in one piece. A noun that you explain stays: "the discomfort (chest pain)". \
Fill `time` and `test` from the fact's own sentence too; else they are null.
- A sentence that means nothing without the next may get an empty list, if the next one's facts take in its words.

{standards.OPENING} If the draft's `opening` is not sound, write one from the source's words; otherwise give null.

If sentences have `faults`, your earlier facts for them (`refused`) failed the checks: answer for those sentences \
only. `earlier` is text from before these sentences, which you may quote.

Reply with JSON alone. For the source "{EXAMPLE_RECORD}", where only the last sentence's draft is poor:
{json.dumps(EXAMPLE_REPLY)}"""
_WITHHOLDING = f"""
{standards.WITHHOLDING} Give every fact that you write `withheld`, true or false. Part a finding from its verdict, as \
in "X, consistent with Y", so that the finding can be asked for. An askable fact takes no `quotes` from a withheld one.
"""


class ProposedFact(LenientShape):
    text: str
    section: Section | None
    assertion: Assertion | None
    subject: Subject | None
    withheld: bool | None
    time: str | None
    test: str | None
    quotes: list[str]


class RevisedSentence(LenientShape):
    id: int
    facts: list[ProposedFact]


class Revision(LenientShape):
    keep: list[int]
    sentences: list[RevisedSentence]
    opening: str | None


class Repair(Revision):
    pass


def ask_for_revision(
    client: ChatClient, model: str, draft: Mapping[str, Any], *, withholds: bool, is_repair: bool = False
) -> Revision | Reply:
    """The revision, or the reply itself if it holds none."""
    instructions = _INSTRUCTIONS.replace("{withholding}", _WITHHOLDING if withholds else "")
    shape = Repair if is_repair else Revision
    # About a third of the sentences come back.
    reply = client.complete(task_request(model, instructions, draft, shape, len(json.dumps(draft)) // 3))
    revision = read_shape(reply, Revision)
    if revision and reply.truncated:
        # The last sentence may lack some of its facts.
        del revision.sentences[-1:]
    return revision or reply
