"""AIE's pairwise judging: a model reads two doctors' dialogues on one case, and picks the better on each criterion."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from convert.comparison.runs import Arm, Trial
from convert.consultation.judging.judge import Judge
from convert.consultation.scoring.estimates import Estimate, proportion
from convert.consultation.transcript import Transcript
from convert.errors import ConvertError
from convert.llm.tasks import Shape, read_items
from convert.threads import map_in_threads

Winner = Literal["first", "second", "tie"]

CRITERIA = {
    "physician_information": "gathered more of the information that the case turns on",
    "physician_logic": "asked in a more logical order, building on the replies and repeating less",
    "physician_diagnosis": "gave the sounder diagnosis and advice",
    "physician_humanity": "treated the patient with more respect and care",
    "physician_overall": "consulted better, all in all",
    "patient_usefulness": "was of more use to you",
    "patient_clarity": "was easier to understand",
    "patient_attention": "paid more attention to your concerns",
    "patient_empathy": "showed more empathy",
    "patient_overall": "you would rather see again",
}
_LISTED = "\n".join(f"- {name}: which doctor {meaning}" for name, meaning in CRITERIA.items())
_COMPARE = f"""Doctors A and B each saw the same patient. You get the patient's `record`, of which they knew only the \
`opening`, and each doctor's dialogue and final answer. Judge the first five criteria as a senior physician would, and \
the last five as the patient would:
{_LISTED}
Answer "tie" where neither is clearly better. Neither length nor being shown first is a merit.
Reply with JSON only, with an entry for every criterion, in which `better` is "A", "B" or "tie":
{{"verdicts": [{{"criterion": "physician_information", "better": "tie"}}, ...]}}"""


class CriterionChoice(Shape):
    criterion: str
    better: Literal["A", "B", "tie"]


class Choices(Shape):
    verdicts: list[CriterionChoice]


@dataclass(frozen=True, kw_only=True)
class Bout:
    """One case's two dialogues. A winner is null unless the judge gave a verdict in both orders."""

    id: str
    judge: str
    first: str
    second: str
    winners: dict[str, Winner | None]


@dataclass(frozen=True, kw_only=True)
class Preference:
    judge: str
    criterion: str
    first: str
    second: str
    wins: int
    """Of the second run, as are `losses` and `win_rate`."""
    losses: int
    ties: int
    """With the cases in which the judge's choice changed with the order."""
    win_rate: Estimate | None
    """Wins over wins and losses; null if there are only ties."""
    p_value: float | None
    """By the exact sign test."""


def judge_dialogues(trials: Sequence[Trial], judge: Judge, concurrency: int) -> list[Bout]:
    pairs = [
        (key, first, second)
        for trial in trials
        for first, second in combinations([arm for arm in trial.arms if arm.conditions.setting == "interactive"], 2)
        for key in trial.ids
    ]
    if not pairs:
        raise ConvertError("--judge compares dialogues. Name two runs of the interactive setting, or leave it out.")
    return list(map_in_threads(lambda pair: _bout(judge, *pair), pairs, concurrency))


def preferences_of(bouts: Sequence[Bout]) -> list[Preference]:
    from scipy.stats import binomtest

    counts: dict[tuple[str, str, str, str], Counter[Winner | None]] = defaultdict(Counter)
    for bout in bouts:
        for criterion, winner in bout.winners.items():
            counts[bout.judge, bout.first, bout.second, criterion][winner] += 1
    preferences = []
    for (judge, first, second, criterion), count in counts.items():
        wins, losses = count["second"], count["first"]
        preferences.append(
            Preference(
                judge=judge,
                criterion=criterion,
                first=first,
                second=second,
                wins=wins,
                losses=losses,
                ties=count["tie"],
                win_rate=proportion([True] * wins + [False] * losses),
                p_value=float(binomtest(wins, wins + losses).pvalue) if wins + losses else None,
            )
        )
    return preferences


def write_bouts(path: Path, bouts: Sequence[Bout]) -> Path:
    adapter = TypeAdapter(Bout)
    path.write_bytes(b"".join(adapter.dump_json(bout) + b"\n" for bout in bouts))
    return path


def _bout(judge: Judge, key: str, first: Arm, second: Arm) -> Bout:
    """Judges favour a place in the prompt, so a doctor has to win from both."""
    one, other = first.file[key], second.file[key]
    forward, backward = _choices(judge, one, other), _choices(judge, other, one)
    clear: dict[tuple[str, str], Winner] = {("A", "B"): "first", ("B", "A"): "second"}
    winners = {
        name: clear.get((forward[name], backward[name]), "tie") if name in forward and name in backward else None
        for name in CRITERIA
    }
    return Bout(id=key, judge=judge.model, first=first.name, second=second.name, winners=winners)


def _choices(judge: Judge, one: Transcript, other: Transcript) -> dict[str, str]:
    data = {
        "record": one.record,
        "opening": one.context,
        "question": one.question,
        "doctor_A": _dialogue(one),
        "doctor_B": _dialogue(other),
    }
    choices = read_items(judge.ask(_COMPARE, data, Choices).get("verdicts"), CriterionChoice)
    return {choice.criterion: choice.better for choice in choices}


def _dialogue(transcript: Transcript) -> dict[str, object]:
    return {
        "dialogue": [{"doctor": turn.doctor, "patient": turn.patient} for turn in transcript.turns],
        "answer": transcript.options.get(transcript.answer or "", transcript.answer),
    }
