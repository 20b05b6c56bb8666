"""Each case and rejected row as the report's script needs it, and their order."""

import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from convert.case import AnswerOrigin, Case, Fact, Flag, Quality, Rejected, Span
from convert.reporting.report_shelf import Rank
from convert.verification.cases import stored_sentences
from convert.verification.shares import missing_words, unsourced_words

if TYPE_CHECKING:
    from convert.auditing.findings import Finding

# These say that the conversion may be wrong or leaks; the other flags describe the source.
SERIOUS_FLAGS: frozenset[Flag] = frozenset({"unverified_fact", "answer_in_facts", *Quality().objections()})
_ANSWER_ORIGINS: dict[AnswerOrigin | None, str] = {
    "rule": "found in the article by the converter's rules, so check it",
    "llm": "found in the article by the language model, so check it",
    "correction": "set by a correction",
}


@dataclass(frozen=True)
class ReportedCase:
    case: Case
    findings: tuple["Finding", ...]

    @cached_property
    def standing(self) -> list["Finding"]:
        return [finding for finding in self.findings if finding.waived is None]

    @cached_property
    def labels(self) -> list[str]:
        """The flags and findings, by which the page filters."""
        review = self.case.review
        others = {
            "waived": len(self.standing) < len(self.findings),
            "correction_unapplied": review and review.unapplied,
            "review_outdated": review and review.outdated,
        }
        checks = (finding.check for finding in self.standing)
        return sorted({*self.case.flags, *checks, *(name for name, holds in others.items() if holds)})

    @cached_property
    def serious(self) -> list[str]:
        errors = {finding.check for finding in self.standing if finding.severity == "error"}
        return [label for label in self.labels if label in {*SERIOUS_FLAGS, *errors, "correction_unapplied"}]

    @cached_property
    def _with_sentences(self) -> Case:
        return replace(self.case, sentences=stored_sentences(self.case))

    def rank(self) -> Rank:
        """The worst case has the lowest. Ties are shuffled, so that the rest of the list is a fair sample."""
        case, quality, name = self.case, self.case.quality, f"{self.case.split}/{self.case.id}"
        return (
            -sum(finding.severity == "error" for finding in self.standing),
            -len(self.serious),
            quality.coverage + quality.grounding,
            -len(case.flags) - len(self.standing),
            -quality.sentences_kept_whole - (quality.llm_fallbacks or 0),
            zlib.crc32(name.encode(errors="replace")),
            name,
        )

    def view(self) -> dict[str, Any]:
        case, quality = self.case, self.case.quality
        positions: dict[str | None, int] = {fact.text: position for position, fact in enumerate(case.facts)}
        unsourced = unsourced_words(self._with_sentences) if quality.grounding < 1 else [[]] * len(case.facts)
        return {
            **{name: getattr(case, name) for name in ("id", "source", "source_id", "split", "vignette", "question")},
            "labels": self.labels,
            "serious": self.serious,
            "coverage": quality.coverage,
            "grounding": quality.grounding,
            "opening": case.initial_presentation,
            "options": [[option.key, option.text] for option in case.options],
            "answer_key": case.answer_key,
            "answer": case.answer,
            "answer_origin": _ANSWER_ORIGINS.get(case.answer_origin),
            "accepted_answers": case.accepted_answers,
            "reasoning": case.reasoning,
            "rare": bool(case.rare_diseases),
            "details": _details(case),
            "findings": [_finding(finding, positions.get(finding.fact)) for finding in self.findings],
            "asking": _pairs(case.question_spans),
            "missing": _pairs(missing_words(self._with_sentences) if quality.coverage < 1 else ()),
            "doubted": _pairs(quality.judge_uncovered or ()),
            "facts": [_fact(fact, case, words) for fact, words in zip(case.facts, unsourced, strict=True)],
            "seen": case.facts_digest,
            "review": case.review and asdict(case.review),
        }


def _pairs(spans: Iterable[Span]) -> list[tuple[int, int]]:
    return [(span.start, span.end) for span in spans]


def _finding(finding: "Finding", position: int | None) -> dict[str, Any]:
    shown = {name: getattr(finding, name) for name in ("severity", "check", "message", "source", "waived")}
    return shown | {"position": position}


def _fact(fact: Fact, case: Case, unsourced: list[str]) -> dict[str, Any]:
    """Without the labels that most facts have."""
    marks = {
        "judge: unsupported": fact.id in (case.quality.judge_unsupported_facts or ()),
        "judge: unclear": fact.id in (case.quality.judge_unclear_facts or ()),
        "judge: leaks": fact.id in (case.quality.judge_leaking_facts or ()),
        "judge: evidence": fact.id in (case.quality.judge_hidden_facts or ()),
        "no source": not fact.spans,
        "in the opening": fact.visibility == "opening",
        fact.assertion: fact.assertion != "present",
        "other person": fact.subject == "other",
        "by the model": fact.method == "llm",
        "corrected": fact.method == "correction",
    }
    rare = {
        "marks": [mark for mark, holds in marks.items() if holds],
        "withheld": fact.visibility == "withheld",
        "unsourced": unsourced,
        "time": fact.time,
        "test": fact.test,
    }
    usual = {"text": fact.text, "spans": _pairs(fact.spans), "section": fact.section}
    return usual | {name: value for name, value in rare.items() if value}


def _details(case: Case) -> list[tuple[str, str]]:
    quality = case.quality
    model = f"{quality.llm_sentences} sentences: {quality.llm_improved or 0} improved, {quality.llm_fallbacks} refused"
    details = {
        "Differential": "; ".join(case.differential),
        "Rare diseases": "; ".join(f"{tag.name} (ORPHA:{tag.orpha_code})" for tag in case.rare_diseases),
        "Article": case.title,
        "Model": model if quality.llm_sentences else None,
        "Judge": quality.judge,
    }
    return [(name, value) for name, value in details.items() if value]


def rejected_view(row: Rejected) -> dict[str, Any]:
    return {"id": row.id, "split": row.split, "rejected": row.reason, "message": row.message, "text": row.text}
