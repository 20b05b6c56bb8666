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
EXAMPLE_RECORD = "A lumbar puncture is performed. It yields cloudy fluid. This holds pus but no blood."
EXAMPLE_REPLY = {
    "reading": "0-2: one visit, and one lumbar puncture. 'This' is the fluid.",
    "opening": None,
    "sentences": [
        {
            "id": number,
            "facts": [
                {
                    "text": text,
                    "section": "laboratory",
                    "assertion": "absent" if " no " in text else "present",
                    "subject": "patient",
                    "test": "lumbar puncture",
                }
                for text in texts
            ],
        }
        for number, texts in enumerate(
            [
                [],
                ["A lumbar puncture yields cloudy fluid."],
                ["On lumbar puncture, the fluid holds pus.", "On lumbar puncture, the fluid holds no blood."],
            ]
        )
    ],
}
_INSTRUCTIONS = f"""\
{standards.GAME} Each fact must be:
- true: the source states it, with the same numbers, sides, negation, certainty, time and person. A time, test or \
describing word must not be put on a finding that the source doesn't put it on, and one that covers a whole list must \
be in the fact of each item.
- clear alone: a grammatical sentence that a doctor understands who has heard the opening and no other fact. So \
nothing in it points at what only another fact names. Look for "it", "they", "this", "both", "the same"; for "the \
mass", "the drug", "the event" or "the procedure" where the opening doesn't say which; and for "then", "again", \
"also", "otherwise", "instead", "later", "repeat" or "improved" where the fact doesn't say after or than what. Name \
the thing in a few words, or leave the idle word out. "He", "she" and "the patient" must mean the patient.
- placed: a result names its test, and its specimen or site: not "Culture was negative" or "There was no edema", but \
"Culture of the throat swab was negative" and "On brain MRI, there was no edema". An undated fact is taken to hold at \
the visit that the opening tells of. So every fact from another moment (an earlier episode or admission, a later day, \
after a drug or an operation) says when, even if the source says so only once, sentences before. That goes for what \
was absent then, too. Two readings of one thing must each say which it is.
- single: {standards.SINGLE} When in doubt, cut, and repeat the context in each piece.

{standards.LABELS}
{{withholding}}
{standards.OPENING}

Code checks your facts against the source, and refuses those that break one of these rules.
- Together a sentence's facts hold every finding, number and telling word of it. Only words that link or point \
("however", "we", "this time") may go. What is no finding still needs a fact. Words such as "fears", "possible" and \
"plans to" stay with what they govern.
- Their words come from the sentence itself or from earlier sentences, never from later ones, and are spelt as there, \
even if that is a typo. You may add grammar, such as "she has", "there was", "showed", "on", "during" or "after", but \
no other word (not "before", "despite" or "first visit"), no synonym, no date worked out and no abbreviation spelled \
out.
- Context goes in front, before a comma: "In May 2019, on chest CT, there was no effusion." A time that counts from an \
event names it: "Two days later" becomes "Two days after the biopsy".
- `time` and `test` repeat the fact's words for when it held and for its test or specimen, or are null.
- A sentence that means nothing without the next, such as "A biopsy was done", gets an empty list, and the next one's \
facts take in its words. An empty `draft` has been joined to the next in that way: to part the two, give facts for both.

`earlier`, if given, is the text before these sentences, from which you may borrow too.

{{task}}

Reply with JSON alone. For the source "{EXAMPLE_RECORD}":
{json.dumps(EXAMPLE_REPLY)}"""
_REVISE = """\
Rules have made a `draft` of each sentence's facts. They cut by grammar and don't understand the story, so expect \
faults. Work in this order.
1. In `reading`, note briefly which sentences belong to which moment of the story, and which report which test.
2. If the `opening` is not sound, write one from the source's words. Otherwise give null.
3. Under `sentences`, write out the facts of every sentence, each with its labels. Take each draft fact by itself, as \
if you had heard only the opening. If it is true, clear alone, placed and single, copy it letter for letter. If not, \
mend it."""
_REPAIR = """\
The `draft` of each sentence's facts has been revised once, and you are its proofreader. Work in this order.
1. In `reading`, go through the sentences one by one, and write each id with "ok" or with what is wrong. Ask of every \
draft fact: is it true? Is it clear to one who has heard only the opening? Has it lost a time, a test or a site? Does \
an "and", "or", "with" or comma in it join two findings? Is each of its labels right?
2. If the `opening` is not sound, write one from the source's words, and heed any `opening_faults`. Otherwise give null.
3. Under `sentences`, give each sentence that is not "ok", with all its facts, the good ones too, and their labels. \
Don't reword what is right.

A sentence with `faults` is not "ok". If it has `refused` facts, those were an attempt to improve it, and the faults \
say why they were not taken: write them again, closer to the sentence's own words, so that they keep the improvement. \
If a cut can't be made to pass, leave that part uncut, and still give it its context and labels. Any other fault is an \
objection to the `draft` itself: mend it, unless it is mistaken."""
_WITHHOLDING = f"""
{standards.WITHHOLDING} The easiest way to part them is to give each piece of evidence as a fact, and then the whole \
sentence, as it is written, as a withheld one. So "X was begun, as the smear showed Y" becomes "The smear showed Y", \
and the whole, withheld. A withheld fact has to be true, but needn't be clear alone or single. `withheld` is a label \
too: give it, true or false, with every fact that you write, and never withhold a finding without such a reason.
"""
# About so much of the draft's length comes back from a proofreader, and from a reviser, who adds the labels.
_SHARE_REPAIRED, _SHARE_REVISED = 0.25, 1.5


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
    sentences: list[RevisedSentence]


class Repair(Revision):
    # The same fields under another name, which tells the two kinds of request apart.
    pass


def ask_for_revision(
    client: ChatClient, model: str, draft: Mapping[str, Any], *, withholds: bool, is_repair: bool = False
) -> Revision | Reply:
    """The revision, or the reply itself if it holds none."""
    instructions = _INSTRUCTIONS.replace("{task}", _REPAIR if is_repair else _REVISE)
    instructions = instructions.replace("{withholding}", _WITHHOLDING if withholds else "")
    shape, share = (Repair, _SHARE_REPAIRED) if is_repair else (Revision, _SHARE_REVISED)
    return ask(client, model, instructions, draft, shape, int(share * len(json.dumps(draft))))
