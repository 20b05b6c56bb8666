"""AIE's doctor metrics for one consultation (Liao et al., arXiv 2403.08495)."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import snowballstemmer
from rapidfuzz.distance import Indel

from convert.consultation.patient.replies import EFFECTIVE
from convert.consultation.transcript import Turn


def dialogue_metrics(record: str, opening: str, turns: Sequence[Turn]) -> dict[str, float]:
    """Shares from 0 to 1. As in AIE, a doctor who never inquires, or never advises, scores 0 there."""
    told = " ".join([opening, *(turn.patient for turn in turns if turn.state in EFFECTIVE)])
    states = Counter[str](turn.state for turn in turns)
    metrics = {"coverage": _rouge_recall(told, record)}
    for act in ("inquiry", "advice"):
        effective, ineffective, ambiguous = (
            states[f"{kind}_{act}"] for kind in ("effective", "ineffective", "ambiguous")
        )
        total = max(1, effective + ineffective + ambiguous)
        metrics[f"{act}_accuracy"] = effective / total
        metrics[f"{act}_specificity"] = (effective + ineffective) / total
    metrics["inquiry_logic"] = Indel.normalized_similarity(told, record)
    metrics["distinct_2"] = _distinct_pairs(" ".join([opening, *(f"{turn.doctor} {turn.patient}" for turn in turns)]))
    return metrics


def _rouge_recall(text: str, reference: str) -> float:
    wanted = _rouge_words(reference)
    return (wanted & _rouge_words(text)).total() / max(1, wanted.total())


def _rouge_words(text: str) -> Counter[str]:
    return Counter(map(_porter_stem, re.findall(r"[a-z0-9]+", text.lower())))


@lru_cache(maxsize=50_000)
def _porter_stem(word: str) -> str:
    return str(snowballstemmer.stemmer("porter").stemWord(word)) if len(word) > 3 else word


def _distinct_pairs(text: str) -> float:
    words = re.sub(r"[^\w\s]", "", text).split()
    return len(set(pairwise(words))) / max(1, len(words))
