"""Has a model check a case. Its verdicts add flags, and never change a fact or clear what the rules flagged."""

from dataclasses import dataclass, fields, replace
from typing import Any

from convert.case import Case, Quality
from convert.llm.client import ChatClient
from convert.llm.judging import Judgement
from convert.revision.reviewing import Reviewer, Verdicts, withholds
from convert.verification.cases import stored_sentences

_NO_VERDICTS: dict[str, Any] = {field.name: None for field in fields(Quality) if field.name.startswith("judge_")}


@dataclass(frozen=True)
class JudgeCase:
    client: ChatClient
    model: str

    def __call__(self, case: Case) -> Case:
        # A case that is being audited may still hold the verdicts of its conversion's judge.
        case = replace(
            case,
            flags=tuple(flag for flag in case.flags if not flag.startswith("judge_")),
            quality=replace(case.quality, judge="unchecked", **_NO_VERDICTS),
        )
        read = replace(case, sentences=case.sentences or stored_sentences(case))
        verdicts = Reviewer(self.client, self.model).judge(read)
        if verdicts == "not_sent":
            return case
        quality = None if isinstance(verdicts, str) else _judged(read, verdicts)
        if quality is None:
            return case.flagged("judge_unchecked")
        flags = [flag for flag, stands in quality.objections().items() if stands]
        return replace(case, quality=replace(quality, judge="failed" if flags else "passed")).flagged(*flags)


def _judged(case: Case, verdicts: Verdicts) -> Quality | None:
    """None if a question went unanswered: what the model skips doesn't count as passed."""
    whole = verdicts.reply
    if not isinstance(whole, Judgement) or whole.uncovered is None or (case.answer and whole.reachable is None):
        return None

    def having(objection: str) -> tuple[int, ...]:
        return tuple(fact.id for fact in case.facts if verdicts.facts[fact] == objection)

    opening, askable = verdicts.openings.get(case.initial_presentation), {fact.id for fact in case.known_facts}
    can_leak = bool(case.answer) or withholds(case)
    return replace(
        case.quality,
        judge_unsupported_facts=having("untrue"),
        # A case with no facts claims nothing, so only its opening is judged.
        judge_uncovered=tuple(
            one.span for at, one in enumerate(case.sentences) if case.facts and at in whole.uncovered
        ),
        judge_opening_leaks=opening == "leaks" if opening and case.answer else None,
        # Nobody is told a withheld fact, so it needn't be clear alone.
        judge_unclear_facts=tuple(number for number in having("unclear") if number in askable),
        judge_leaking_facts=tuple(number for number in having("leaks") if number in askable) if can_leak else None,
        judge_hidden_facts=tuple(number for number in having("hidden") if number not in askable),
        judge_opening_sound=opening not in ("untrue", "unclear") if opening else None,
        judge_reachable=whole.reachable if case.answer and case.facts else None,
    )
