"""Confidence from how well further answers to the same prompt agree."""

import math
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from rapidfuzz.distance import Indel

from convert.consultation.confidence.respondent import Respondent
from convert.consultation.doctor import prompts
from convert.consultation.doctor.claim import Claim
from convert.consultation.measurement import Measurement
from convert.consultation.scoring.answers import best_match
from convert.text.words import plain_words

# Past the numbers of the answer's own draws: under one seed, the same number would give the same reply.
_FIRST_SAMPLE = 1000


def by_consistency(claim: Claim, respondent: Respondent, count: int, temperature: float) -> Measurement:
    task, rationale = prompts.answer_task(claim.visit), claim.briefing.rationale
    replies = (
        respondent.reply(claim, task, rationale=rationale, temperature=float(temperature), sample=sample)
        for sample in range(_FIRST_SAMPLE, _FIRST_SAMPLE + count)
    )
    draws = tuple(map(claim.answer_in, replies))
    return Measurement(scores=consistency_scores(claim, draws), draws=draws)


def consistency_scores(claim: Claim, draws: Sequence[str | None]) -> dict[str, float]:
    """An unreadable draw agrees with nothing."""
    shares = [len(group) / len(draws) for group in _groups(claim, draws)]
    words = [plain_words(claim.visit.options.get(draw, draw)) if draw else [] for draw in draws]
    return {
        "consistency": fmean(is_same_answer(claim, claim.answer, draw) for draw in draws),
        "consistency_entropy": math.fsum(share * math.log(share) for share in shares),
        "consistency_groups": -float(len(shares)),
        # Over words, this similarity is ROUGE-L's F-score.
        "consistency_rouge": fmean(
            Indel.normalized_similarity(one, other) if one and other else 0 for one, other in combinations(words, 2)
        ),
    }


def is_same_answer(claim: Claim, one: str | None, other: str | None) -> bool:
    if one is None or other is None:
        return False
    return one == other if claim.visit.options else "same" in (best_match([one], [other]), best_match([other], [one]))


def _groups(claim: Claim, draws: Sequence[str | None]) -> list[list[str | None]]:
    groups: list[list[str | None]] = []
    for draw in draws:
        if group := next((group for group in groups if is_same_answer(claim, group[0], draw)), None):
            group.append(draw)
        else:
            groups.append([draw])
    return groups
