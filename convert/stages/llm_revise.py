"""Has a model revise the rules' draft of a case. A change stays only if it passes the checks and then a review."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from convert.case import WORK_UP_SECTIONS, Case, Fact
from convert.llm.client import ChatClient
from convert.llm.exchange import NOT_SENT, Reply
from convert.llm.revising import ProposedFact, Revision, ask_for_revision
from convert.openings.marking import gives_away, opened_with
from convert.openings.minimal import bare_opening
from convert.revision.changes import Amendment, Draft
from convert.revision.composing import tidied
from convert.revision.deciding import decide, is_better_opening
from convert.revision.reviewing import Reviewer, Verdicts, question_of
from convert.settings import OpeningStyle
from convert.text.demographics import is_about_patient
from convert.verification.record import RecordCheck
from convert.verification.rewording import new_words
from convert.verification.shares import stated_record

# More source text than this in one request, and the reply would outgrow what most models write.
CHARACTERS_PER_REQUEST = 8_000
_FAULTS_NAMED = 5
_LONGEST_OPENING = 300


@dataclass
class _Outcome:
    """What has become of each sentence, by its position."""

    groups: list[Sequence[Fact]]
    opening: str
    improved: set[int] = field(default_factory=set)
    repaired: set[int] = field(default_factory=set)
    refusals: dict[int, str] = field(default_factory=dict)
    is_unreviewed: bool = False

    def refuse(self, numbers: Sequence[int], reason: str) -> None:
        self.refusals |= dict.fromkeys(numbers, reason)

    def take(self, change: Amendment, facts: Sequence[Fact]) -> None:
        self.groups[change.numbers.start : change.numbers.stop] = [*([()] * (len(change.numbers) - 1)), facts]
        self.improved.update(change.numbers)


@dataclass(frozen=True)
class ReviseWithModel:
    client: ChatClient
    model: str
    reviewer: str
    style: OpeningStyle = "minimal"

    def __call__(self, case: Case) -> Case:
        if case.facts_given or any(fact.method == "correction" for fact in case.facts):
            return case
        draft = Draft(case)
        outcome = _Outcome(list(draft.groups), case.initial_presentation)
        for part in _parts(draft):
            self._revise(draft, part, outcome)
        return _revised(case, outcome)

    def _revise(self, draft: Draft, part: range, outcome: _Outcome) -> None:
        case, reviewer = draft.case, Reviewer(self.client, self.reviewer)
        revision = ask_for_revision(self.client, self.model, _shown(draft, part), withholds=bool(case.report))
        if isinstance(revision, Reply):
            if revision == NOT_SENT:
                # A dry run counts a review too, of as many facts as the draft has.
                reviewer.review(case, [fact for number in part for fact in draft.groups[number]], [], part)
            outcome.refuse(part, "no_reply" if revision.text is None else "unreadable_reply")
            return
        proposals = _proposals(revision, part)
        outcome.refuse([number for number in part if number not in {*proposals, *revision.keep}], "skipped")
        changes = self._repaired(draft, part, proposals, outcome)
        for change in changes:
            if change.faults:
                outcome.refuse(change.numbers, change.faults[0].kind)
        disputed = [change for change in changes if change.is_disputed]
        opening = self._opening(case, revision) if part.start == 0 else None
        if not disputed and not opening:
            return
        facts = [fact for change in disputed for fact in (*change.draft, *change.facts)]
        verdicts = reviewer.review(case, facts, [case.initial_presentation, opening] if opening else [], part)
        if isinstance(verdicts, str):
            outcome.refuse([number for change in disputed for number in change.numbers], verdicts)
            outcome.is_unreviewed |= verdicts != "not_sent"
            return
        for change in disputed:
            _settle(draft, change, verdicts, outcome)
        if opening and is_better_opening(verdicts.openings[opening], verdicts.openings[case.initial_presentation]):
            outcome.opening = opening

    def _repaired(
        self, draft: Draft, part: range, proposals: dict[int, list[ProposedFact]], outcome: _Outcome
    ) -> list[Amendment]:
        """The changes, after one more request for those that fail the checks."""
        changes = draft.changes(proposals, part)
        failed = {number: change for change in changes if change.faults for number in change.numbers}
        if not failed:
            return changes
        shown = _shown(draft, part)
        for entry in shown["sentences"]:
            if change := failed.get(entry["id"]):
                longest = 2 * len(entry["text"]) + _LONGEST_OPENING
                entry["refused"] = [one.text[:longest] for one in proposals.get(entry["id"], [])[:40]]
                entry["faults"] = [fault.message for fault in change.faults[:_FAULTS_NAMED]]
            else:
                del entry["draft"]
        repair = ask_for_revision(self.client, self.model, shown, withholds=bool(draft.case.report), is_repair=True)
        mended = {} if isinstance(repair, Reply) else _proposals(repair, part)
        mended = {number: facts for number, facts in mended.items() if number in failed}
        outcome.repaired.update(mended)
        return draft.changes(proposals | mended, part) if mended else changes

    def _opening(self, case: Case, revision: Revision) -> str | None:
        """The model's opening, if it may write one, and this one is the source's words and gives nothing away."""
        if not revision.opening or self.style != "minimal" or not is_about_patient(case):
            return None
        text = tidied(revision.opening)
        if text == case.initial_presentation or len(text) > _LONGEST_OPENING or gives_away(text, case):
            return None
        known = f"{stated_record(case)}\n{case.initial_presentation}\n{bare_opening(case.patient)}"
        return None if new_words(text, known) or RecordCheck(case.vignette).summary_faults(text) else text


def _parts(draft: Draft) -> Iterator[range]:
    sentences, start = draft.case.sentences, 0
    for number, sentence in enumerate(sentences):
        is_full = sentence.span.end - sentences[start].span.start >= CHARACTERS_PER_REQUEST and draft.groups[number]
        if is_full or number == len(sentences) - 1:
            yield range(start, number + 1)
            start = number + 1


def _shown(draft: Draft, part: range) -> dict[str, Any]:
    case = draft.case
    start = case.sentences[part.start].span.start
    earlier = {"earlier": case.vignette[max(0, start - CHARACTERS_PER_REQUEST) : start]} if part.start else {}
    sentences = [
        {
            "id": number,
            "text": case.sentences[number].with_headings(case.vignette),
            "draft": list(map(_shown_fact, draft.groups[number])),
        }
        for number in part
    ]
    return {**question_of(case), "opening": case.initial_presentation, **earlier, "sentences": sentences}


def _shown_fact(fact: Fact) -> dict[str, Any]:
    shown = {name: getattr(fact, name) for name in ("text", "section", "assertion", "subject")}
    return shown | ({"withheld": True} if fact.visibility == "withheld" else {})


def _proposals(revision: Revision, part: range) -> dict[int, list[ProposedFact]]:
    return {one.id: one.facts for one in revision.sentences if one.id in part}


def _settle(draft: Draft, change: Amendment, verdicts: Verdicts, outcome: _Outcome) -> None:
    decided, objection = decide(draft.case, change, verdicts.facts)
    facts = tuple(map(draft.guarded, decided))
    if set(facts) != set(change.draft):
        outcome.take(change, facts)
    elif objection and not change.faults:
        outcome.refuse(change.numbers, f"reviewed_{objection}")


def _revised(case: Case, outcome: _Outcome) -> Case:
    facts = (fact for group in outcome.groups for fact in group)
    revised = replace(case, facts=tuple(replace(fact, id=number) for number, fact in enumerate(facts)))
    fields = case.quality.llm_fields or ()
    if outcome.opening != case.initial_presentation and not gives_away(outcome.opening, revised):
        revised, fields = opened_with(revised, outcome.opening).unflagged("no_complaint"), (*fields, "opening")
    elif outcome.improved:
        revised = opened_with(revised, case.initial_presentation)
    if outcome.improved and any(fact.section in WORK_UP_SECTIONS for fact in revised.known_facts):
        revised = revised.unflagged("no_work_up")
    if all(fact.visibility != "on_request" for fact in revised.facts):
        # The case would be rejected, for having nothing to ask.
        outcome.refuse(sorted(outcome.improved), "nothing_to_ask")
        revised, fields, outcome.improved = case, case.quality.llm_fields or (), set()
    refusals = {number: why for number, why in sorted(outcome.refusals.items()) if number not in outcome.improved}
    quality = replace(
        case.quality,
        llm_sentences=len(case.sentences),
        llm_repaired=len(outcome.repaired & outcome.improved - outcome.refusals.keys()),
        llm_fallbacks=len(refusals),
        llm_improved=len(outcome.improved),
        llm_refusals=tuple(refusals.values()),
        llm_fields=fields,
    )
    revised = replace(revised, quality=quality)
    return revised.flagged("llm_unreviewed") if outcome.is_unreviewed else revised
