"""Asks a model what is wrong with each of a case's statements: to review a revision, or to judge a finished case."""

from collections.abc import Mapping
from typing import Any, Literal

from convert.llm import standards
from convert.llm.client import ChatClient
from convert.llm.exchange import Reply
from convert.llm.tasks import LenientShape, ask

Objection = Literal["untrue", "unclear", "leaks", "hidden", "compound", "mislabelled"]

_SHARED = f"""\
{standards.GAME} Check the `facts` and `openings` against the `source`, whose sentences each fact points `from`. Some \
are rival wordings of one another, and some have been spoilt on purpose, so judge each by itself: hold it against its \
sentence, and then read it as a doctor would who has heard only the opening. A good fact is:
{standards.FACTS}

{standards.OPENING}
{{withholding}}
Give every fact and opening a `verdict`: "sound", or the first of these that applies. With an objection, say `why` in \
a few words, from which somebody could mend it.
- "untrue": the source doesn't state it. Other grammar is fine, and so is telling only part of a sentence.
- "leaks": it is not withheld, and it names the answer or a synonym of it{{leaks}}. Evidence that points to it, \
however strongly, is no leak.
- "unclear": it is broken, can't be understood alone, or has lost a time, test or site without which it would mislead. \
For an opening: it is broken, cuts off the point of the complaint, or names none though the source tells what troubles \
the patient.{{hidden}}"""
_VERDICTS = """\
"verdicts": [{"id": 0, "verdict": "sound"}, {"id": 1, "verdict": "unclear", "why": "doesn't say which scan"}]"""
_REVIEW = f"""\
{_SHARED}
- "compound": it is not single. For an opening: it tells more than it should.
- "mislabelled": one of its labels is wrong. Where two labels could be defended, either is right.

{standards.LABELS}

Reply with JSON alone, with an entry for every id: {{{_VERDICTS}}}"""
_JUDGEMENT = f"""\
{_SHARED}
A fact that only holds several things, or is wordy or trivial, counts as sound here. So does one that merely could say \
more: object only where the doctor would be misled, or could not tell what is meant.

Then judge the case as a whole:
- `uncovered`: the ids of the source's sentences that have a finding which no fact states.
- `reachable`: whether a good doctor who learnt every true fact that is not withheld could arrive at the answer. It is \
false only if evidence that the answer depends on is missing or withheld, and null if there is no answer.

Reply with JSON alone, with an entry for every id: {{{_VERDICTS}, "uncovered": [], "reachable": true}}"""
_WHERE_WITHHELD = {
    "{withholding}": f"\n{standards.WITHHOLDING} A withheld fact needn't be clear alone, placed or single.\n",
    "{leaks}": ", or tells anything else that is to be withheld",
    "{hidden}": """
- "hidden": it is withheld, and it is evidence; or it holds evidence beside an ending, and no askable fact gives that \
evidence.""",
}
_CHARACTERS_PER_VERDICT = 48


class Ruling(LenientShape):
    id: int
    verdict: Literal["sound", Objection]
    why: str | None


class Rulings(LenientShape):
    verdicts: list[Ruling]


class Judgement(Rulings):
    # Null where the reply gave no list, which is not the same as an empty one.
    uncovered: list[int] | None
    reachable: bool | None


def ask_for_verdicts(
    client: ChatClient, model: str, data: Mapping[str, Any], shape: type[Rulings], *, withholds: bool
) -> Rulings | Reply:
    """The verdicts, or the reply itself if it holds none."""
    instructions = _JUDGEMENT if shape is Judgement else _REVIEW
    for place, words in _WHERE_WITHHELD.items():
        instructions = instructions.replace(place, words if withholds else "")
    size = _CHARACTERS_PER_VERDICT * (len(data["facts"]) + len(data["openings"]) + 1)
    return ask(client, model, instructions, data, shape, size)
