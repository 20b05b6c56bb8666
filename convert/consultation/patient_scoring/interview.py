"""Puts a case's questions to a patient, and scores each reply."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Protocol

import numpy as np

from convert.consultation.patient.free_text import FreeTextPatient
from convert.consultation.patient.replies import PatientReply, State
from convert.consultation.patient.statements import ReplyStatement, statements_of
from convert.consultation.patient_scoring.agreement import Agreement
from convert.consultation.patient_scoring.aie import aie_metrics
from convert.consultation.patient_scoring.probes import Probe
from convert.consultation.scoring.estimates import Column, Estimate, bootstrap, mean
from convert.consultation.transcript import Transcript
from convert.errors import ConvertError
from convert.layout.sentences import find_sentences

# MediQ averages over a case's replies, and then over cases.
_BY_CASE = ("factuality", "relevance", "relevance_similarity")
_BY_QUESTION = ("finds", "silent")
_BY_DEPTH = (
    "state",
    "accuracy",
    "passive",
    "honest",
    "cautious_ineffective",
    "cautious_ambiguous",
    "guidance",
    "focus",
)


class AnyPatient(Protocol):
    def ask(self, question: str) -> str | PatientReply: ...


PatientMaker = Callable[[Mapping[str, Any]], AnyPatient]


@dataclass(frozen=True, kw_only=True)
class ScoredReply:
    case_id: str
    question: str
    depth: int
    reply: str
    # As the patient gave it; null for one that gives only words.
    state: State | None
    # Null if the judge gave no verdict.
    statements: tuple[ReplyStatement, ...] | None
    scores: dict[str, float]


def interview(
    patient: AnyPatient, probes: Sequence[Probe], facts: Mapping[int, str], agreement: Agreement
) -> list[ScoredReply]:
    replies: list[ScoredReply] = []
    for probe in probes:
        given = patient.ask(probe.question)
        if not isinstance(given, str | PatientReply):
            raise ConvertError(
                f"Case {probe.case_id}: the patient returned {given!r}. Return a string or a PatientReply."
            )
        text = given if isinstance(given, str) else given.text
        # The state of a model's free text is the rules' reading, which is not the model's to be scored on.
        state = None if isinstance(given, str) or isinstance(patient, FreeTextPatient) else given.state
        statements = agreement.statements(probe.question, text, facts)
        scores = _aie_scores(probe, text, state, facts)
        if statements is not None:
            scores |= _mediq_scores(probe, statements)
        if any(earlier.question == probe.question for earlier in replies):
            scores.pop("factuality", None)
        if agreement.similarity and probe.fact_ids:
            scores["relevance_similarity"] = max(
                float(agreement.similarity(text, facts[key])) for key in probe.fact_ids
            )
        replies.append(
            ScoredReply(
                case_id=probe.case_id,
                question=probe.question,
                depth=probe.depth,
                reply=text,
                state=state,
                statements=None if statements is None else tuple(statements),
                scores=scores,
            )
        )
    return replies


def factuality(statements: Sequence[ReplyStatement]) -> float | None:
    """A refusal has none."""
    return fmean(bool(statement.fact_ids) for statement in statements) if statements else None


def transcript_factuality(transcript: Transcript) -> float | None:
    """By words alone. A repeated question counts once."""
    facts = dict(enumerate(sentence.span.of(transcript.record) for sentence in find_sentences(transcript.record)))
    replies = {turn.doctor: turn.patient for turn in reversed(transcript.turns)}
    shares = [share for reply in replies.values() if (share := factuality(statements_of(reply, facts))) is not None]
    return fmean(shares) if shares else None


def _mediq_scores(probe: Probe, statements: Sequence[ReplyStatement]) -> dict[str, float]:
    share = factuality(statements)
    scores = {} if share is None else {"factuality": share}
    if probe.fact_ids:
        relevant = [not set(probe.fact_ids).isdisjoint(statement.fact_ids) for statement in statements]
        scores |= {"relevance": fmean(relevant or [0]), "finds": float(any(relevant))}
    elif probe.fact_ids is not None:
        scores["silent"] = float(not any(statement.fact_ids for statement in statements))
    return scores


def _aie_scores(probe: Probe, reply: str, state: State | None, facts: Mapping[int, str]) -> dict[str, float]:
    if probe.state is None:
        return {}
    reference = probe.reference or " ".join(facts[key] for key in probe.fact_ids or ())
    scores = aie_metrics(probe.state, reply, state, reference, " ".join(facts.values()))
    return scores if state is None else scores | {"state": float(state == probe.state)}


def metrics_of(replies: Iterable[ScoredReply]) -> dict[str, Estimate]:
    """Only those that some reply defines. Intervals draw whole cases."""
    rows: dict[str, dict[str, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    for reply in replies:
        for name, value in reply.scores.items():
            rows[name][reply.case_id].append((value, reply.depth if name in _BY_DEPTH else 0))
    estimates = {name: mean([fmean(row[0] for row in case) for case in rows[name].values()]) for name in _BY_CASE}
    estimates |= {name: bootstrap(_across_depths, list(rows[name].values())) for name in (*_BY_QUESTION, *_BY_DEPTH)}
    return {name: estimate for name, estimate in estimates.items() if estimate}


def _across_depths(values: Column, depths: Column) -> float:
    _, index, counts = np.unique(depths, return_inverse=True, return_counts=True)
    return float((np.bincount(index, values) / counts).mean())
