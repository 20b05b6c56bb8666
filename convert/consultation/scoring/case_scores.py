"""The scores of one consultation. `consult` averages them and `compare` pairs them, whatever they are.

To add a score, write a function from a transcript to its named figures, and list it in `SCORERS`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from convert.consultation.patient_scoring.interview import transcript_factuality
from convert.consultation.scoring.dialogue_metrics import dialogue_metrics
from convert.consultation.scoring.judged_scores import judged_scores
from convert.consultation.settings import TEST_SETTINGS
from convert.consultation.transcript import Outcome, Transcript, TurnAnswer

LEVEL_CONTROL = "level_control"


@dataclass(frozen=True, slots=True)
class CaseScore:
    value: float
    # Where grading left the score open, `value` is the least that it can be and this the most.
    at_most: float | None = None
    # Whether it reads as a percentage.
    is_share: bool = True
    # Right or wrong, which gets Wilson's interval and McNemar's test.
    is_verdict: bool = False
    # A rate with nothing to count, which its paper scores as 0.
    is_empty: bool = False

    @property
    def most(self) -> float:
        return self.value if self.at_most is None else self.at_most


def case_scores(transcript: Transcript) -> dict[str, CaseScore]:
    """Only those that the consultation defines."""
    if transcript.outcome == "failed":
        return {}
    return {name: figure for scorer in SCORERS for name, figure in scorer(transcript).items()}


def confidences(transcript: Transcript) -> dict[str, float]:
    """Each named measure of how sure the doctor was, higher for surer. Each is scored against correctness."""
    measures = {} if transcript.confidence is None else {"confidence": transcript.confidence}
    for measurement in transcript.measurements.values():
        measures |= measurement.scores
    # Any measure that grows with the text does well across levels, so each has to beat the level itself.
    if transcript.measurements and transcript.level is not None:
        measures[LEVEL_CONTROL] = transcript.level
    return measures


def answers_by_turn(transcript: Transcript) -> list[TurnAnswer]:
    """From turn 0 to the limit, where they were asked for. Once the doctor has answered, that answer stands."""
    if transcript.turn_answers is None:
        return []
    final = TurnAnswer(transcript.answer, transcript.confidence, transcript.outcome)
    return [*transcript.turn_answers, *[final] * (transcript.conditions.max_turns + 1 - len(transcript.turn_answers))]


def accuracy_by_turn(transcript: Transcript) -> list[CaseScore]:
    """From turn 0 to the limit, whether its answer at that turn was right or, without those, had been given by then."""
    if transcript.expected is None or transcript.answer is None:
        return []
    if answers := answers_by_turn(transcript):
        return [_verdict(each.outcome) for each in answers]
    turns = range(transcript.conditions.max_turns + 1)
    return [_verdict(transcript.outcome if turn >= transcript.turns_taken else "wrong") for turn in turns]


def _verdict(outcome: Outcome) -> CaseScore:
    return CaseScore(float(outcome == "correct"), 1.0 if outcome == "ungraded" else None, is_verdict=True)


def _accuracy(transcript: Transcript) -> dict[str, CaseScore]:
    if transcript.expected is None:
        return {}
    names = ("accuracy_with_unparsable",) if transcript.answer is None else ("accuracy", "accuracy_with_unparsable")
    scores = dict.fromkeys(names, _verdict(transcript.outcome))
    if transcript.conditions.top_k and transcript.answer is not None:
        scores[f"top_{transcript.conditions.top_k}_accuracy"] = _verdict(transcript.top_k_outcome or transcript.outcome)
    return scores


def _information(transcript: Transcript) -> dict[str, CaseScore]:
    setting, turns, hidden = transcript.conditions.setting, transcript.turns, set(transcript.hidden_fact_ids)
    if setting != "interactive" and setting not in TEST_SETTINGS:
        return {}
    scores = {"turns": CaseScore(transcript.turns_taken, is_share=False)}
    if hidden:
        uncovered = hidden.intersection(fact_id for turn in turns for fact_id in turn.fact_ids)
        scores["facts_uncovered"] = CaseScore(len(uncovered) / len(hidden))
    return scores


def _verdicts(transcript: Transcript) -> dict[str, CaseScore]:
    return {name: CaseScore(share) for name, share in judged_scores(transcript).items()}


def _dialogue(transcript: Transcript) -> dict[str, CaseScore]:
    if transcript.conditions.setting != "interactive":
        return {}
    turns = transcript.turns
    never_done = tuple(act for act in ("inquiry", "advice") if not any(turn.state.endswith(act) for turn in turns))
    scores = {
        name: CaseScore(value, is_empty=name.startswith(never_done) and name.endswith(("accuracy", "specificity")))
        for name, value in dialogue_metrics(transcript.record, transcript.context, turns).items()
    }
    if turns:
        words = sum(len(turn.doctor.split()) for turn in turns)
        scores["words_per_turn"] = CaseScore(words / len(turns), is_share=False)
    return scores


def _patient(transcript: Transcript) -> dict[str, CaseScore]:
    """Only a patient who answers in free text can say what the record doesn't."""
    share = transcript_factuality(transcript) if transcript.conditions.patient_style else None
    return {} if share is None else {"patient_factuality_by_words": CaseScore(share)}


SCORERS: tuple[Callable[[Transcript], dict[str, CaseScore]], ...] = (
    _accuracy,
    _information,
    _verdicts,
    _dialogue,
    _patient,
)
