"""Asks a model to correct the rules' draft of a case: its facts, their labels and its opening."""

import json
from collections.abc import Mapping
from typing import Any

from convert.case import Assertion, Section, Subject
from convert.llm import standards
from convert.llm.client import ChatClient
from convert.llm.exchange import Reply
from convert.llm.tasks import LenientShape, ask

# A test holds this example to the same checks as a model's facts.
EXAMPLE_RECORD = "A 52-year-old woman has a fever. A lumbar puncture yields cloudy fluid. It holds pus but no blood."
EXAMPLE_REPLY = {
    "reading": "0-2: one visit. 1-2: lumbar puncture. 2 has two findings, and its 'It' is the fluid.",
    "opening": None,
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
                }
                for finding, assertion in (("pus", "present"), ("no blood", "absent"))
            ],
        }
    ],
}
_INSTRUCTIONS = f"""\
{standards.GAME} {{task}} Each fact must be:
{standards.FACTS}

{standards.LABELS}
{{withholding}}
{standards.OPENING}

Work in this order.
1. In `reading`, note briefly which sentences belong to which moment of the story, and which report which test.
2. If the `opening` is not sound, write one from the source's words. Otherwise give null.
3. Take each `draft` fact by itself, as if you had heard only the opening. Is it true, clear alone, placed, single and \
rightly labelled? If all of a sentence's facts are, put its id in `keep`. If not, give all of that sentence's facts \
under `sentences`, the good ones too, each with its labels. Every id goes in one of the two.

Code checks your facts word by word, and refuses a sentence's facts if they break one of these rules.
- Together they hold every finding, number and telling word of the sentence. Only words that link or point \
("however", "subsequently", "we", "this time", "these measures") may go. What is no finding still needs a fact. Words \
such as "says that", "possible" and "plans to" stay with what they govern.
- Their words come from the sentence itself or from earlier sentences, never from later ones. Copy a borrowed phrase \
exactly, and keep it short. You may add grammar, such as "she has", "there was", "showed", "on", "during" or "after", \
but no synonym, no inference, no date worked out and no abbreviation spelled out.
- Context is best put in front, before a comma: "In May 2019, on chest CT, there was no effusion." A time that counts \
from an event names it: "Two days later" becomes "Two days after the biopsy".
- `time` and `test` repeat the fact's words for when it held and for its test or specimen, or are null.
- A sentence that means nothing without the next, such as "A biopsy was done", may get an empty list if the next \
one's facts take in its words. An empty `draft` has been joined to the next in that way: to part the two, give facts \
for both.

`earlier`, if given, is the text before these sentences, from which you may borrow too.

Reply with JSON alone. For the source "{EXAMPLE_RECORD}", where only the last sentence's draft is poor:
{json.dumps(EXAMPLE_REPLY)}"""
_REVISE = """\
Rules have made a `draft` of each sentence's facts. They cut by grammar and don't understand the story, so expect \
faults, and correct them."""
_REPAIR = """\
The `draft` of each sentence's facts has been revised once, and you are its proofreader. You have two jobs.

First, mend each sentence that has `faults`, and the opening if there are `opening_faults`. Where a sentence has \
`refused` facts, those were an attempt to improve its `draft`, and the faults say why they were not taken: write them \
again so that they keep the improvement and avoid the faults. If a cut can't be made to pass, leave that part uncut, \
and still give it its context and labels. Any other fault is an objection to the `draft` itself: mend it, unless it is \
mistaken.

Second, read all the other facts afresh, and correct what was missed. Don't reword what is right.

"""
_WITHHOLDING = f"""
{standards.WITHHOLDING} So "X, consistent with Y" becomes "X", and a withheld "X was consistent with Y". A withheld \
fact has to be true, but needn't be clear alone or single. Check `withheld` on every draft fact (it is false where it \
is not shown), and give it, true or false, with every fact that you write.
"""


class ProposedFact(LenientShape):
    text: str
    section: Section | None
    assertion: Assertion | None
    subject: Subject | None
    withheld: bool | None
    time: str | None
    test: str | None


class RevisedSentence(LenientShape):
    id: int
    facts: list[ProposedFact]


class Revision(LenientShape):
    # Nothing reads it. It comes first so that the model has laid out the story before it judges a fact.
    reading: str | None
    opening: str | None
    keep: list[int]
    sentences: list[RevisedSentence]


class Repair(Revision):
    pass


def ask_for_revision(
    client: ChatClient, model: str, draft: Mapping[str, Any], *, withholds: bool, is_repair: bool = False
) -> Revision | Reply:
    """The revision, or the reply itself if it holds none."""
    instructions = _INSTRUCTIONS.replace("{task} ", _REPAIR if is_repair else f"{_REVISE} ")
    instructions = instructions.replace("{withholding}", _WITHHOLDING if withholds else "")
    shape = Repair if is_repair else Revision
    # About a third of the sentences come back.
    return ask(client, model, instructions, draft, shape, len(json.dumps(draft)) // 3)
