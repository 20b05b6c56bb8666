"""Has a model check a case. Its verdicts add flags, and never change a fact or clear what the rules flagged."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from convert.case import Case, Fact, Flag, Sentence, Span
from convert.layout.sentences import find_sentences
from convert.llm.client import ChatClient
from convert.llm.exchange import NOT_SENT, Reply
from convert.llm.judging import Claim, ask_for_judgement
from convert.verification.shares import record_text


@dataclass(frozen=True)
class JudgeCase:
    client: ChatClient
    model: str

    def __call__(self, case: Case) -> Case:
        # A case that is being audited may still hold the verdicts of its conversion's judge.
        case = replace(
            case,
            flags=tuple(flag for flag in case.flags if not flag.startswith("judge_")),
            quality=replace(
                case.quality,
                judge="unchecked",
                judge_unsupported_facts=None,
                judge_uncovered=None,
                judge_opening_leaks=None,
            ),
        )
        # A case with no facts claims nothing, so only its opening is judged.
        sentences = _record(case) if case.facts else []
        judgement = ask_for_judgement(
            self.client,
            self.model,
            [one.with_headings(case.vignette) for one in sentences],
            [Claim(fact.text, _sources(fact, sentences)) for fact in case.facts],
            {"opening": case.initial_presentation, "question": case.question, "answer": case.answer},
        )
        if isinstance(judgement, Reply):
            return case if judgement == NOT_SENT else case.flagged("judge_unchecked")
        leaks = judgement.opening_leaks if case.answer and case.initial_presentation else None
        faults: dict[Flag, object] = {
            "judge_unsupported_fact": judgement.unsupported,
            "judge_uncovered_text": judgement.uncovered,
            "judge_opening_leak": leaks,
        }
        quality = replace(
            case.quality,
            judge="failed" if any(faults.values()) else "passed",
            judge_unsupported_facts=tuple(case.facts[position].id for position in judgement.unsupported),
            judge_uncovered=tuple(sentences[position].span for position in judgement.uncovered),
            judge_opening_leaks=leaks,
        )
        return replace(case, quality=quality).flagged(*(flag for flag, found in faults.items() if found))


def _record(case: Case) -> Sequence[Sentence]:
    """A case that was read back from a file has no sentences."""
    if case.sentences:
        return case.sentences
    record = record_text(case.vignette, case.question_spans)
    return [
        replace(one, span=Span(one.span.start, one.span.start + len(text)))
        for one in find_sentences(record)
        if (text := one.span.of(record).rstrip())
    ]


def _sources(fact: Fact, sentences: Sequence[Sentence]) -> list[int]:
    positions: set[int] = set()
    for span in fact.spans:
        first = bisect_right(sentences, span.start, key=lambda sentence: sentence.span.end)
        positions.update(range(first, bisect_left(sentences, span.end, key=lambda sentence: sentence.span.start)))
    return sorted(positions)
