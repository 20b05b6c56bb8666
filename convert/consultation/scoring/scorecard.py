"""What is kept in memory of a consultation: all that scores and warnings need, and none of its dialogue or record."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from convert.consultation.conditions import shared
from convert.consultation.measurement import Measurement
from convert.consultation.scoring.case_scores import (
    CaseScore,
    accuracy_by_turn,
    answers_by_turn,
    case_scores,
    confidences,
)
from convert.consultation.scoring.judged_scores import JUDGED, VerdictGap, judges_in, verdict_gaps
from convert.consultation.transcript import Conditions, Ending, Outcome, Transcript, TurnAnswer
from convert.dataset.fields import RARE


@dataclass(frozen=True, kw_only=True, slots=True)
class Scorecard:
    """A field that has the name of one of `Transcript` means the same."""

    id: str
    case_id: str
    level: int | None
    conditions: Conditions
    is_rare: bool
    has_key: bool
    is_answered: bool
    outcome: Outcome
    ending: Ending | None
    unparsable_replies: int
    patient_fallbacks: int
    scores: Mapping[str, CaseScore]
    accuracy_by_turn: tuple[CaseScore, ...]
    answers_by_turn: tuple[TurnAnswer, ...]
    ratings: tuple[float | None, ...]
    confidence: float | None
    confidences: Mapping[str, float]
    # Without their draws and findings.
    measurements: Mapping[str, Measurement]
    # By what they judged.
    judges: Mapping[str, str]
    verdict_gaps: tuple[VerdictGap, ...]
    # These tell whether two runs met the same case, and gave the same answers to the same key.
    case_hash: str
    record_hash: int
    accepted_answers: tuple[str, ...]
    answers_hash: int


def scorecard(transcript: Transcript) -> Scorecard:
    answers = (transcript.expected, transcript.answer, *transcript.differential)
    return Scorecard(
        id=transcript.id,
        case_id=transcript.case_id,
        level=transcript.level,
        conditions=shared(transcript.conditions),
        is_rare=transcript.columns.get("rarity") == (RARE,),
        has_key=transcript.expected is not None,
        is_answered=transcript.answer is not None,
        outcome=transcript.outcome,
        ending=transcript.ending,
        unparsable_replies=transcript.unparsable_replies,
        patient_fallbacks=transcript.patient_fallbacks,
        scores={sys.intern(name): _shared_score(figure) for name, figure in case_scores(transcript).items()},
        accuracy_by_turn=tuple(map(_shared_score, accuracy_by_turn(transcript))),
        answers_by_turn=tuple(answers_by_turn(transcript)),
        ratings=transcript.ratings,
        confidence=transcript.confidence,
        confidences=confidences(transcript),
        measurements={name: replace(each, draws=(), findings=()) for name, each in transcript.measurements.items()},
        judges=judges_in(transcript),
        verdict_gaps=verdict_gaps(transcript),
        case_hash=transcript.case_hash,
        record_hash=hash((transcript.record, transcript.expected)),
        accepted_answers=transcript.accepted_answers,
        answers_hash=hash(tuple(str(text).casefold() for text in answers)),
    )


def judges_of(cards: Iterable[Scorecard]) -> dict[str, list[str]]:
    """Who gave the verdicts on the answers, the reasoning and the tests. Scores compare only if these are the same."""
    named: dict[str, set[str]] = {what: set() for what in JUDGED}
    for card in cards:
        for what, judge in card.judges.items():
            named[what].add(judge)
    return {what: sorted(names) for what, names in named.items() if names}


@lru_cache(maxsize=1000)
def _shared_score(figure: CaseScore) -> CaseScore:
    """Most scores are one of a few values, so one object serves for all that are equal."""
    return figure
