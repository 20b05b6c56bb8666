"""One self-contained page: the tables, the figures, and each case's dialogues side by side."""

import base64
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from convert.case import Case
from convert.comparison.plots import Plot
from convert.comparison.runs import Trial
from convert.comparison.tables import ResultTable
from convert.consultation.scenes import scene_of
from convert.consultation.transcript import Transcript
from convert.files import replacing
from convert.reporting.pages import asset, filled_page
from convert.text.words import plain_words

# By the id and the hash of a case and by a setting, the text of the facts that it hides.
_HiddenFacts = Mapping[tuple[str, str, str], tuple[str, ...]]

# Of each setting. More would make the page slow to open.
MOST_CASES_SHOWN = 1500
_PACKAGE = "convert.comparison"
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[^a-z])")


@dataclass(frozen=True)
class _Side:
    name: str
    transcript: Transcript
    never_asked: Sequence[str]
    # Whether `never_asked` was read off the record, for want of the facts themselves.
    is_rough: bool


@dataclass(frozen=True)
class _Entry:
    setting: str
    sides: Sequence[_Side]
    differs: bool

    @property
    def shares_case(self) -> bool:
        """Whether all were shown the same, which then stands once above the dialogues."""
        shown = [
            (each.context, each.question, each.options, each.expected) for each in (s.transcript for s in self.sides)
        ]
        return all(each == shown[0] for each in shown)


def write_page(
    path: Path,
    trials: Sequence[Trial],
    warnings: Sequence[str],
    tables: Sequence[ResultTable],
    plots: Sequence[Plot],
    cases: Iterable[Case],
) -> None:
    """Each dialogue is read as it is written. `cases` supply the facts that the first release's transcripts lack."""
    hidden = _hidden_facts(trials, cases)
    page = filled_page(
        _PACKAGE,
        "page",
        asset(_PACKAGE, "page.js"),
        runs=list(dict.fromkeys(arm.run for trial in trials for arm in trial.arms)),
        settings=[trial.title for trial in trials],
        warnings=warnings,
        tables=tables,
        plots=[(plot.caption, base64.b64encode(plot.png.read_bytes()).decode()) for plot in plots],
        entries=(entry for trial in trials for entry in _entries(trial, hidden)),
        not_shown=sum(max(0, len(trial.ids) - MOST_CASES_SHOWN) for trial in trials),
    )
    with replacing(path) as draft, draft.open("wb") as file:
        file.writelines(piece.encode(errors="replace") for piece in page)


def _shown(trial: Trial) -> list[str]:
    """Those on which the runs' outcomes differ come first."""
    return sorted(trial.ids, key=lambda key: not _differs(trial, key))[:MOST_CASES_SHOWN]


def _differs(trial: Trial, key: str) -> bool:
    return len({arm.cards[key].outcome for arm in trial.arms}) > 1


def _hidden_facts(trials: Sequence[Trial], cases: Iterable[Case]) -> _HiddenFacts:
    shown = {trial.arms[0].cards[key].case_id for trial in trials for key in _shown(trial)}
    settings = {arm.conditions.setting: arm.conditions for trial in trials for arm in trial.arms}
    blanks = (
        scene_of(case, setting).blank_transcript(conditions)
        for case in cases
        if case.id in shown
        for setting, conditions in settings.items()
    )
    return {_version(blank): blank.hidden_facts for blank in blanks}


def _version(transcript: Transcript) -> tuple[str, str, str]:
    return transcript.case_id, transcript.case_hash, transcript.conditions.setting


def _entries(trial: Trial, hidden: _HiddenFacts) -> Iterator[_Entry]:
    for key in _shown(trial):
        saved = (arm.transcript(key) for arm in trial.arms)
        transcripts = [replace(each, hidden_facts=hidden.get(_version(each), each.hidden_facts)) for each in saved]
        sides = [_side(arm.name, each, transcripts) for arm, each in zip(trial.arms, transcripts, strict=True)]
        yield _Entry(trial.title, sides, _differs(trial, key))


def _side(name: str, transcript: Transcript, beside: Sequence[Transcript]) -> _Side:
    ids = transcript.hidden_fact_ids
    same = (
        each for each in (transcript, *beside) if (each.case_hash, each.hidden_fact_ids) == (transcript.case_hash, ids)
    )
    if texts := next((each.hidden_facts for each in same if each.hidden_facts), ()):
        told = {fact_id for turn in transcript.turns for fact_id in turn.fact_ids}
        return _Side(
            name, transcript, [text for fact_id, text in zip(ids, texts, strict=False) if fact_id not in told], False
        )
    return _Side(name, transcript, _untold_sentences(transcript) if ids else [], bool(ids))


def _untold_sentences(transcript: Transcript) -> list[str]:
    """The first release saved the facts only as one text. An opening rewords its facts, so those go by their words."""
    replies = " ".join(turn.patient for turn in transcript.turns)
    shown = {*plain_words(transcript.context), *plain_words("the patient is was has he she with a an")}
    sentences = _SENTENCE_END.split(transcript.record)
    return [each for each in sentences if each not in replies and not shown.issuperset(plain_words(each))]
