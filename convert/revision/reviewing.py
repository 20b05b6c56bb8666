"""Puts statements before a reviewer, mixed with controls. A reviewer that misses a control has no say."""

import random
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from convert.case import Case, Fact
from convert.llm.client import ChatClient
from convert.llm.exchange import NOT_SENT, Reply
from convert.llm.judging import Judgement, Ruling, RulingList, Rulings, ask_for_verdicts
from convert.revision.controls import controls_for

NoSay = Literal["not_sent", "no_review", "missed_control"]
_LONGEST_REASON = 300


@dataclass(frozen=True)
class Verdicts:
    """Each is "sound" or an objection."""

    facts: dict[Fact, str]
    openings: dict[str, str]
    reply: RulingList
    # Why the reviewer objects to a fact or an opening, where it says.
    reasons: dict[Fact | str, str]
    # Each mislabelled fact with the labels that the reviewer gave it, where it gave any.
    relabelled: dict[Fact, Fact]

    def objection_to(self, statement: Fact | str) -> str | None:
        """The objection, put so that a model can mend it."""
        if isinstance(statement, str):
            text, verdict = statement, self.openings.get(statement, "sound")
        else:
            text, verdict = statement.text, self.facts.get(statement, "sound")
        why = f": {self.reasons[statement]}" if statement in self.reasons else ""
        return None if verdict == "sound" else f'A reviewer says "{verdict}" of "{text}"{why}'


@dataclass(frozen=True)
class Reviewer:
    client: ChatClient
    model: str

    def review(
        self,
        case: Case,
        facts: Sequence[Fact],
        openings: Sequence[str],
        spoilable: Sequence[Fact],
        doubts: Mapping[Fact, object],
    ) -> Verdicts | NoSay:
        """Verdicts on rival facts. Nothing but one of the `doubts` tells whose a fact is."""
        return self._ask(case, facts, openings, spoilable, Rulings, doubts)

    def judge(self, case: Case) -> Verdicts | NoSay:
        openings = [case.initial_presentation] if case.initial_presentation else []
        return self._ask(case, case.facts, openings, case.facts, Judgement, {})

    def _ask(
        self,
        case: Case,
        facts: Sequence[Fact],
        openings: Sequence[str],
        spoilable: Sequence[Fact],
        shape: type[RulingList],
        doubts: Mapping[Fact, object],
    ) -> Verdicts | NoSay:
        # Seeded by the case, so that a rerun finds its reply in the cache.
        draw = random.Random(case.vignette)
        controls = controls_for(case, spoilable, draw, with_labels=shape is Rulings)
        mixed = [*facts, *(control.fact for control in controls)]
        draw.shuffle(mixed)
        mixed.sort(key=lambda fact: _sources(fact, case)[-1:])
        # Facts that look the same are asked about once, and share the verdict.
        shown = {fact: _shown(fact, case, with_labels=shape is Rulings) for fact in mixed}
        shown |= {fact: shown[fact] | {"doubt": doubt} for fact, doubt in doubts.items()}
        entries = {repr(entry): entry for entry in shown.values()}
        ids = {key: number for number, key in enumerate(entries)}
        opening_ids = {text: len(ids) + at for at, text in enumerate(draw.sample(openings, len(openings)))}
        data = {
            "source": [{"id": at, "text": one.with_headings(case.vignette)} for at, one in enumerate(case.sentences)],
            **question_of(case),
            "facts": [{"id": ids[key], **entry} for key, entry in entries.items()],
            "openings": [{"id": number, "text": text} for text, number in opening_ids.items()],
        }
        reply = ask_for_verdicts(self.client, self.model, data, shape, withholds=withholds(case))
        if isinstance(reply, Reply):
            return "not_sent" if reply == NOT_SENT else "no_review"
        given = verdicts_by_id(reply, len(ids) + len(opening_ids))
        if given is None:
            return "no_review"
        fact_ids = {fact: ids[repr(entry)] for fact, entry in shown.items()}
        verdicts: dict[Fact, str] = {fact: given[number].verdict for fact, number in fact_ids.items()}
        if any(verdicts[control.fact] not in control.right_verdicts for control in controls):
            return "missed_control"
        numbered: list[tuple[Fact | str, int]] = [*fact_ids.items(), *opening_ids.items()]
        reasons = {statement: why[:_LONGEST_REASON] for statement, number in numbered if (why := given[number].why)}
        of_openings: dict[str, str] = {text: given[number].verdict for text, number in opening_ids.items()}
        mislabelled = {fact: number for fact, number in fact_ids.items() if verdicts[fact] == "mislabelled"}
        return Verdicts(verdicts, of_openings, reply, reasons, _relabelled(mislabelled, reply))


def _relabelled(ids: Mapping[Fact, int], reply: RulingList) -> dict[Fact, Fact]:
    given = reply.labels if isinstance(reply, Rulings) else []
    labels = {one.id: one.model_dump(exclude={"id"}, exclude_none=True) for one in given}
    mended = {fact: replace(fact, **labels[number]) for fact, number in ids.items() if number in labels}
    return {fact: replace(new, method="llm") for fact, new in mended.items() if new != fact}


def verdicts_by_id(review: RulingList, count: int) -> list[Ruling] | None:
    """None unless there is a verdict for each id and for no other. Of two on one id, an objection counts."""
    given = {one.id: one for one in sorted(review.verdicts, key=lambda one: one.verdict != "sound")}
    return [given[number] for number in range(count)] if given.keys() == set(range(count)) else None


def withholds(case: Case) -> bool:
    """Whether the case tells its own ending. One that was read back from a folder has no `report` to show it."""
    return bool(case.report or case.article) or len(case.known_facts) < len(case.facts)


def question_of(case: Case) -> dict[str, Any]:
    options = {"options": [option.text for option in case.options]} if case.options else {}
    return {"question": case.question, **options, "answer": case.answer}


def _shown(fact: Fact, case: Case, *, with_labels: bool) -> dict[str, Any]:
    sources = _sources(fact, case)
    # Only the last of them, since the rules and a model would give themselves away by what they quote.
    entry: dict[str, Any] = {"text": fact.text, "from": sources[-1] if sources else None}
    if with_labels:
        entry |= {"section": fact.section, "assertion": fact.assertion, "subject": fact.subject}
    return entry | ({"withheld": True} if fact.visibility == "withheld" else {})


def _sources(fact: Fact, case: Case) -> list[int]:
    positions: set[int] = set()
    for span in fact.spans:
        first = bisect_right(case.sentences, span.start, key=lambda sentence: sentence.span.end)
        positions.update(range(first, bisect_left(case.sentences, span.end, key=lambda one: one.span.start)))
    return sorted(positions)
