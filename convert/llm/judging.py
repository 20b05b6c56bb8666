"""Asks a model what is wrong with each of a case's statements: to review a revision, or to judge a finished case."""

from collections.abc import Mapping
from typing import Any, Literal

from convert.case import Assertion, Section, Subject
from convert.llm import standards
from convert.llm.client import ChatClient
from convert.llm.exchange import Reply
from convert.llm.tasks import LenientShape, ask

Objection = Literal["untrue", "unclear", "leaks", "hidden", "compound", "mislabelled", "weak"]

_SHARED = f"""\
{standards.GAME} Check the `facts` and `openings` against the `source`, whose sentences each fact points `from`. Some \
are rival wordings of one another, and some have been spoilt on purpose, so judge each by itself: hold it against its \
sentence, and then read it as a doctor would who has heard the opening and no other fact.

{standards.OPENING}
{{withholding}}
Give every fact and opening a `verdict`: "sound", or the first of these that applies. With an objection, say `why` in \
a few words, from which somebody could mend it.
- "untrue": the source doesn't state it. A number, side, negation, certainty or person is changed, or a time, test or \
describing word is put on a finding that it doesn't belong to. Other grammar is fine, and so is telling only part of \
a sentence.
- "leaks": it is not withheld, and it says outright what the answer is, by its name or a synonym{{leaks}}. Evidence \
that points to the answer, however strongly, is no leak.
- "unclear", in one of three ways.
  1. It is bad English or nonsense where the source is not: "She feels constipation".
  2. It points at something that only another fact tells, so that the doctor would have to ask what is meant: "It has \
been getting worse", "Despite these measures, he is hypotensive", "An hour later, he is rigid", or "the drug", "the \
event", "these findings" or anything else that it takes as known, though the opening doesn't tell it. "He", "she" and \
"the patient" are fine where they mean the patient, and so is whatever the opening has told.
  3. It has lost its time, test, specimen or site, and that matters: a finding of an earlier admission or a later \
moment that reads as one of the opening's visit; two pulses, and nothing says which came later; "Glucose is 22 mg/dL" \
without its lumbar puncture; "the biopsy", "the culture" or "rotation" without saying of what. This holds even if a \
doctor might guess: a local sign without the limb or joint at which it was found, an event without the treatment that \
it followed, and an item of a list without a word that the source gives the whole list.
  An opening is unclear if it is broken, points at something that it doesn't tell, puts a later event at the visit, or \
misses the trouble that the case is about, though the source tells it.{{hidden}}"""
_WEAK = """\
- "weak": it could be put better, but a doctor would understand it and not be misled. Such are a fact that names the \
lesion it speaks of, where the case has only one ("The ulcer is tender"); an idle "also", "then" or "further"; "The \
rest of the examination is normal"; a routine blood value or a sign that doesn't name its test; an undated finding of \
the opening's visit; a fact that is wordy, trivial or repeats another; a mention of a picture; and an opening that \
leaves out a duration or a lesser complaint."""
_VERDICTS = """\
"verdicts": [{"id": 0, "verdict": "sound"}, {"id": 1, "verdict": "unclear", "why": "doesn't say which scan"}]"""
_REVIEW = f"""\
{_SHARED}
- "compound": it is not single. A fact should hold {standards.SINGLE} For an opening: it tells more than it should.
- "mislabelled": one of its labels is wrong. Give the right ones under `labels`. Where two could be defended, either \
is right.
{_WEAK} So is a fact whose rival says the same, and is clearer alone or better placed in time.

{standards.LABELS}

A fact with a `doubt` belongs to a `version` of its sentence in which a word-by-word check found `faults`. That check \
is often too strict. Call the fact "untrue" if this time it is right: the version loses a finding or a detail of one, \
or changes the meaning.

Reply with JSON alone, with a verdict for every id: {{{_VERDICTS}, "labels": [{{"id": 2, "section": "imaging", \
"assertion": "absent", "subject": "patient"}}]}}"""
_JUDGEMENT = f"""\
{_SHARED}
{_WEAK} So is a fact that holds several findings.

Only "sound" and "weak" pass. If the `question` is broken, or makes no sense even with all the facts, call the \
opening "unclear". Then judge the whole case:
- `uncovered`: the ids of the source's sentences that have a finding which is in no fact, and not in the question.
- `reachable`: false only if the source gives evidence that the answer depends on, and no fact that can be asked for \
has it. A hard question, or a picture that the source lacks, doesn't count. It is null if there is no answer.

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


class RulingList(LenientShape):
    verdicts: list[Ruling]


class RightLabels(LenientShape):
    id: int
    section: Section | None
    assertion: Assertion | None
    subject: Subject | None


class Rulings(RulingList):
    labels: list[RightLabels]


class Judgement(RulingList):
    # Null where the reply gave no list, which is not the same as an empty one.
    uncovered: list[int] | None
    reachable: bool | None


def ask_for_verdicts(
    client: ChatClient, model: str, data: Mapping[str, Any], shape: type[RulingList], *, withholds: bool
) -> RulingList | Reply:
    """The verdicts, or the reply itself if it holds none."""
    instructions = _JUDGEMENT if shape is Judgement else _REVIEW
    for place, words in _WHERE_WITHHELD.items():
        instructions = instructions.replace(place, words if withholds else "")
    size = _CHARACTERS_PER_VERDICT * (len(data["facts"]) + len(data["openings"]) + 1)
    return ask(client, model, instructions, data, shape, size)
