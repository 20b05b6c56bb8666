"""Which cases the report holds, and each as its page needs it."""

import zlib
from bisect import insort
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, pairwise, zip_longest
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from convert.case import Case, Flag, Span
from convert.verification.words import read_terms

if TYPE_CHECKING:
    from convert.auditing.findings import Finding

MOST_CASES = 400
MOST_CHARACTERS = 1_500_000
SAMPLED = 100
PER_LABEL = 10
# These say that the conversion may be wrong or leaks; the other flags describe the source.
SERIOUS_FLAGS: frozenset[Flag] = frozenset(
    {"unverified_fact", "answer_in_facts", "judge_unsupported_fact", "judge_uncovered_text", "judge_opening_leak"}
)

Rank = tuple[float | str, ...]


@dataclass(frozen=True, slots=True)
class ReportedCase:
    case: Case
    findings: tuple["Finding", ...]

    @property
    def labels(self) -> list[str]:
        """What the page filters by."""
        return sorted({*self.case.flags, *(finding.check for finding in self.findings)})

    @property
    def errors(self) -> int:
        return sum(finding.severity == "error" for finding in self.findings)

    def shuffled_rank(self) -> Rank:
        """Orders the cases for the sample: the same in every run, but unrelated to the source's order."""
        name = f"{self.case.split}/{self.case.id}"
        return zlib.crc32(name.encode(errors="replace")), name

    def rank(self) -> Rank:
        """The worst case has the lowest rank."""
        case, quality = self.case, self.case.quality
        return (
            -self.errors,
            -len(SERIOUS_FLAGS.intersection(case.flags)),
            quality.coverage + quality.grounding,
            -len(case.flags) - len(self.findings),
            -quality.sentences_kept_whole - (quality.llm_fallbacks or 0),
            *self.shuffled_rank(),
        )


class Selection:
    """The worst cases, the worst under each label, and a sample, so that the page also shows what is typical."""

    def __init__(self) -> None:
        self._worst: list[tuple[Rank, ReportedCase]] = []
        self._sample: list[tuple[Rank, ReportedCase]] = []
        self._by_label: defaultdict[str, list[tuple[Rank, ReportedCase]]] = defaultdict(list)

    def add(self, entry: ReportedCase) -> None:
        rank = entry.rank()
        _keep(self._worst, rank, entry, MOST_CASES)
        _keep(self._sample, entry.shuffled_rank(), entry, SAMPLED)
        for label in entry.labels:
            _keep(self._by_label[label], rank, entry, PER_LABEL)

    def shown(self) -> list[dict[str, Any]]:
        shelves = [self._worst, self._sample, *(self._by_label[label] for label in sorted(self._by_label))]
        chosen: dict[int, ReportedCase] = {}
        characters = 0
        for _, entry in filter(None, chain.from_iterable(zip_longest(*shelves))):
            if len(chosen) == MOST_CASES or characters >= MOST_CHARACTERS:
                break
            if id(entry) not in chosen:
                chosen[id(entry)] = entry
                characters += len(entry.case.vignette) + sum(len(fact.text) for fact in entry.case.facts)
        return [_view(entry) for entry in sorted(chosen.values(), key=ReportedCase.rank)]


def _keep(shelf: list[tuple[Rank, ReportedCase]], rank: Rank, entry: ReportedCase, size: int) -> None:
    insort(shelf, (rank, entry), key=itemgetter(0))
    del shelf[size:]


def _view(entry: ReportedCase) -> dict[str, Any]:
    case, quality = entry.case, entry.case.quality
    positions: dict[str | None, int] = {fact.text: position for position, fact in enumerate(case.facts)}
    return {
        "id": case.id,
        "origin": f"{case.source} · {case.split} · source id {case.source_id}",
        "labels": entry.labels,
        "serious": sorted(
            {*SERIOUS_FLAGS.intersection(case.flags), *(f.check for f in entry.findings if f.severity == "error")}
        ),
        "coverage": quality.coverage,
        "grounding": quality.grounding,
        "opening": case.initial_presentation,
        "question": case.question,
        "options": [[option.key, option.text] for option in case.options],
        "answer_key": case.answer_key,
        "details": _details(case),
        "findings": [
            [finding.severity, finding.check, finding.message, positions.get(finding.fact)]
            for finding in entry.findings
        ],
        "pieces": _pieces(case),
        "facts": [
            {"id": fact.id, "text": fact.text, "section": fact.section, "marks": _marks(case, position)}
            for position, fact in enumerate(case.facts)
        ],
    }


def _details(case: Case) -> list[tuple[str, str]]:
    details = {
        "Answer": f"{case.answer} (from the {case.answer_origin or 'source'})"
        if case.answer and not (case.options and case.answer_key)
        else None,
        "Differential": "; ".join(case.differential),
        "Rare diseases": "; ".join(f"{tag.name} (ORPHA:{tag.orpha_code})" for tag in case.rare_diseases),
        "Article": case.title,
    }
    return [(name, value) for name, value in details.items() if value]


def _marks(case: Case, position: int) -> list[str]:
    """The fact's labels, without those that most facts have."""
    fact = case.facts[position]
    marks = {
        "unsupported": fact.id in (case.quality.judge_unsupported_facts or ()),
        "no source": not fact.spans,
        fact.visibility: fact.visibility != "on_request",
        fact.assertion: fact.assertion != "present",
        "other person": fact.subject == "other",
        fact.method: fact.method != "rule",
    }
    return [mark for mark, holds in marks.items() if holds]


def _pieces(case: Case) -> list[tuple[str, str, list[int]]]:
    """The vignette cut wherever a span starts or ends: (text, kind, positions of the facts that it supports).

    The page gets text and never offsets, because JavaScript counts UTF-16 units where spans count code points.
    """
    marked: list[tuple[Span, int | str]] = [
        *((span, position) for position, fact in enumerate(case.facts) for span in fact.spans),
        *((span, "question") for span in case.question_spans),
        *((span, "uncovered") for span in case.quality.judge_uncovered or ()),
    ]
    changes: defaultdict[int, list[tuple[int | str, int]]] = defaultdict(list, {0: [], len(case.vignette): []})
    for span, owner in marked:
        changes[span.start].append((owner, 1))
        changes[span.end].append((owner, -1))
    depths: dict[int | str, int] = {}
    pieces = []
    for start, end in pairwise(sorted(changes)):
        for owner, step in changes[start]:
            depths[owner] = depths.get(owner, 0) + step
        depths = {owner: depth for owner, depth in depths.items() if depth}
        text = case.vignette[start:end]
        pieces.append((text, _kind(text, depths), sorted(owner for owner in depths if isinstance(owner, int))))
    return pieces


def _kind(text: str, owners: Iterable[int | str]) -> str:
    names = {owner if isinstance(owner, str) else "fact" for owner in owners}
    for kind in ("uncovered", "fact", "question"):
        if kind in names:
            return kind
    # The "and" or "however" between two facts is in neither's spans, but nothing is lost with it.
    says_something = any(word.role in ("word", "number", "unit", "negation") for word in read_terms(text))
    return "uncovered" if says_something else "plain"
