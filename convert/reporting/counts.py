"""The sums over cases that both the manifest and the report give."""

from collections import Counter
from collections.abc import Mapping

from convert.case import Case
from convert.dataset.manifest import ReviewCounts

# Shares are summed as whole millionths: a sum of floats would depend on the order of the cases.
MILLION = 1_000_000


class CaseCounts:
    def __init__(self) -> None:
        self.cases = 0
        self.sections: Counter[str] = Counter()
        self.verdicts: Counter[str | None] = Counter()
        # By the name of the field of Quality.
        self.sums: Counter[str] = Counter()
        self._reviews: Counter[str] = Counter()
        self._reviewers: Counter[str] = Counter()

    def count(self, case: Case) -> None:
        self.cases += 1
        self.sections.update([fact.section for fact in case.facts])
        self.verdicts[case.quality.judge] += 1
        for name in ("sentences", "sentences_kept_whole", "llm_sentences", "llm_repaired", "llm_fallbacks"):
            self.sums[name] += getattr(case.quality, name) or 0
        for name in ("coverage", "grounding"):
            self.sums[name] += round(getattr(case.quality, name) * MILLION)
        if case.review and case.review.verdict:
            self._reviews.update({case.review.verdict: 1, "outdated": int(case.review.outdated)})
            self._reviewers.update(case.review.reviewers)

    def review(self) -> ReviewCounts | None:
        counts = {name: self._reviews[name] for name in ("accepted", "corrected", "outdated")}
        return ReviewCounts(**counts, reviewers=ranked(self._reviewers)) if self._reviews else None


def ranked(counts: Mapping[str, int]) -> dict[str, int]:
    """The most frequent first. Ties go by name, so that the order doesn't depend on which came first."""
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
