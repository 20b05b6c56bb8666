"""One self-contained page: the tables, the figures, and each case's dialogues side by side."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from convert.comparison.plots import Plot
from convert.comparison.runs import Trial
from convert.comparison.tables import ResultTable
from convert.consultation.transcript import Transcript
from convert.reporting.pages import asset, filled_page
from convert.text.words import plain_words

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

    @property
    def differs(self) -> bool:
        return len({side.transcript.outcome for side in self.sides}) > 1

    @property
    def shares_case(self) -> bool:
        """Whether all were shown the same, which then stands once above the dialogues."""
        shown = [
            (each.context, each.question, each.options, each.expected) for each in (s.transcript for s in self.sides)
        ]
        return all(each == shown[0] for each in shown)


def write_page(
    path: Path, trials: Sequence[Trial], warnings: Sequence[str], tables: Sequence[ResultTable], plots: Sequence[Plot]
) -> None:
    page = filled_page(
        _PACKAGE,
        "page",
        asset(_PACKAGE, "page.js"),
        runs=list(dict.fromkeys(arm.run for trial in trials for arm in trial.arms)),
        settings=[trial.title for trial in trials],
        warnings=warnings,
        tables=tables,
        plots=[(plot.caption, base64.b64encode(plot.png.read_bytes()).decode()) for plot in plots],
        entries=[entry for trial in trials for entry in _entries(trial)],
        not_shown=sum(max(0, len(trial.ids) - MOST_CASES_SHOWN) for trial in trials),
    )
    path.write_bytes("".join(page).encode(errors="replace"))


def _entries(trial: Trial) -> list[_Entry]:
    """Those on which the runs' outcomes differ come first."""
    entries = []
    for key in trial.ids:
        transcripts = [arm.transcripts[key] for arm in trial.arms]
        sides = [_side(arm.name, arm.transcripts[key], transcripts) for arm in trial.arms]
        entries.append(_Entry(trial.title, sides))
    return sorted(entries, key=lambda entry: not entry.differs)[:MOST_CASES_SHOWN]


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
