"""Counts, quality and row hashes, gathered as the outcomes stream by. Its size doesn't grow with the data."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Container

from convert.case import Case, Rejected, Review
from convert.dataset.manifest import UNKNOWN_LICENSE, Counts, JudgeUse, LlmUse, MeasuredQuality, Table
from convert.dataset.rows import Kept
from convert.reporting.counts import MILLION, CaseCounts, ranked
from convert.settings import Target


class RunTally(CaseCounts):
    def __init__(self, corrected: Container[str] = ()) -> None:
        super().__init__()
        self._corrected = corrected
        # Those of `corrected` that a row had, whether it was kept or not.
        self.corrected_ids: set[str] = set()
        self.reviews: dict[str, Review] = {}
        self.corrected_kept_ids: set[str] = set()
        self.read = 0
        self.broken = 0
        self.rare_disease_cases = 0
        self.rejections: Counter[str] = Counter()
        self.first_rejections: dict[str, str] = {}
        self.sources: Counter[str] = Counter()
        self.flags: Counter[str] = Counter()
        self.licenses: Counter[str] = Counter()
        self.question_types: Counter[str] = Counter()
        self.answer_origins: Counter[str] = Counter()
        self._read_by_split: Counter[str] = Counter()
        self._kept_by_split: Counter[str] = Counter()
        self._methods: Counter[str] = Counter()
        self._refusals: Counter[str] = Counter()
        self._model_fields: Counter[str] = Counter()
        self._rows: Counter[tuple[Target, str]] = Counter()
        self._digests: defaultdict[tuple[Target, str], hashlib._Hash] = defaultdict(hashlib.sha256)

    def add_kept(self, kept: Kept, case: Case) -> None:
        self._add_row(case.id, case.split)
        self.count(case)
        self._add_case(case)
        for target, lines in kept.lines.items():
            self._rows[target, kept.split] += lines.count(b"\n")
            self._digests[target, kept.split].update(lines)

    def add_rejected(self, rejected: Rejected) -> None:
        self._add_row(rejected.id, rejected.split)
        self.broken += rejected.broken
        self.rejections[rejected.reason] += 1
        self.first_rejections.setdefault(rejected.reason, rejected.message.encode(errors="replace").decode())

    def counts(self) -> Counts:
        return _counts(self.read, self.cases)

    def splits(self) -> dict[str, Counts]:
        return {split: _counts(read, self._kept_by_split[split]) for split, read in self._read_by_split.items()}

    def table(self, target: Target, split: str, files: list[str]) -> Table:
        row_hash = self._digests[target, split].hexdigest()
        return Table(rows=self._rows[target, split], row_hash=row_hash, files=tuple(files))

    def quality(self) -> MeasuredQuality:
        cases = self.cases or 1
        return MeasuredQuality(
            coverage=round(self.sums["coverage"] / MILLION / cases, 6),
            grounding=round(self.sums["grounding"] / MILLION / cases, 6),
            facts=self._methods.total(),
            withheld_facts=self.sums["withheld"],
            facts_by_method=ranked(self._methods),
            facts_by_section=ranked(self.sections),
            sentences=self.sums["sentences"],
            sentences_kept_whole=self.sums["sentences_kept_whole"],
        )

    def llm_use(self, model: str) -> LlmUse:
        sentences, repaired, fallbacks = (self.sums[f"llm_{name}"] for name in ("sentences", "repaired", "fallbacks"))
        return LlmUse(
            model=model,
            sentences=sentences,
            repaired=repaired,
            fallbacks=fallbacks,
            improved=self.sums.get("llm_improved"),
            refusals=ranked(self._refusals),
            fields=ranked(self._model_fields),
        )

    def judge_use(self, model: str) -> JudgeUse:
        passed, failed = self.verdicts["passed"], self.verdicts["failed"]
        return JudgeUse(model=model, passed=passed, failed=failed, unchecked=self.verdicts.total() - passed - failed)

    def _add_row(self, case_id: str, split: str) -> None:
        self.read += 1
        self._read_by_split[split] += 1
        if case_id in self._corrected:
            self.corrected_ids.add(case_id)

    def _add_case(self, case: Case) -> None:
        self._kept_by_split[case.split] += 1
        if case.review and case.id in self._corrected:
            self.reviews[case.id] = case.review
        self.rare_disease_cases += bool(case.rare_diseases)
        self.sources[case.source] += 1
        if case.id in self._corrected:
            self.corrected_kept_ids.add(case.id)
        self.flags.update(case.flags)
        self.licenses[case.license or UNKNOWN_LICENSE] += 1
        self.question_types[case.question_type] += 1
        if case.answer_origin:
            self.answer_origins[case.answer_origin] += 1
        self._refusals.update(case.quality.llm_refusals or ())
        self._model_fields.update(case.quality.llm_fields or ())
        if case.quality.llm_improved is not None:
            self.sums["llm_improved"] += case.quality.llm_improved
        self._methods.update([fact.method for fact in case.facts])
        self.sums["withheld"] += sum(fact.visibility == "withheld" for fact in case.facts)


def _counts(read: int, kept: int) -> Counts:
    return Counts(read=read, kept=kept, rejected=read - kept)
