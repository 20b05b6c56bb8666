"""Asks a model for its changes to a part of a case, and then has it proofread them and mend what the checks refuse."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from convert.case import Case, Fact
from convert.diagnoses.naming import names_diagnosis
from convert.llm.client import ChatClient
from convert.llm.exchange import NOT_SENT, Reply
from convert.llm.revising import ProposedFact, Revision, ask_for_revision
from convert.openings.minimal import bare_opening
from convert.revision.changes import Amendment, Draft, Proposals
from convert.revision.composing import likeness, tidied
from convert.revision.reviewing import question_of
from convert.verification.record import RecordCheck
from convert.verification.rewording import new_words
from convert.verification.shares import stated_record

# More source text than this in one request, and the reply would outgrow what most models write.
CHARACTERS_PER_REQUEST = 8_000
FAULTS_NAMED = 12
_REFUSED_SHOWN = 40
_LONGEST_OPENING = 300


@dataclass
class Remarks:
    """What a model is told to mend, by the position of the sentence."""

    faults: dict[int, list[str]] = field(default_factory=dict)
    refused: dict[int, list[str]] = field(default_factory=dict)
    opening: list[str] = field(default_factory=list)
    # Whether one of them may leave the case unfit to play.
    is_grave: bool = False

    def __bool__(self) -> bool:
        return any(self.faults.values()) or bool(self.opening)

    def add(self, number: int, *faults: str | None) -> None:
        self.faults.setdefault(number, []).extend(filter(None, faults))


@dataclass(frozen=True)
class Proposal:
    """A model's changes, as the checks left them."""

    changes: list[Amendment]
    opening: str | None
    # What the checks have against them.
    remarks: Remarks
    # The sentences that the reply left out, and those that passed the checks only when asked for again.
    skipped: Sequence[int] = ()
    repaired: Sequence[int] = ()


@dataclass(frozen=True)
class Reviser:
    client: ChatClient
    model: str
    draft: Draft
    part: range
    may_open: bool

    def propose(self, objections: Remarks | None = None) -> Proposal | Reply:
        """The reply itself if it holds no revision. `objections` are a reviewer's, to a draft that has been revised."""
        revision = self._ask(self.draft.case, objections)
        if revision == NOT_SENT:
            # A dry run counts the proofreading too.
            self._ask(self.draft.case, Remarks())
        if isinstance(revision, Reply):
            return revision
        proposals = self._proposals(revision)
        first = self._checked(proposals, revision.opening)
        # One reading misses some faults, so the first revision is proofread even if it passes the checks.
        proposal = self._proofread(first, proposals) if objections is None or first.remarks else first
        return replace(proposal, skipped=[number for number in self.part if number not in proposals])

    def _proofread(self, first: Proposal, proposals: Proposals) -> Proposal:
        opening = first.opening or self.draft.case.initial_presentation
        repair = self._ask(replace(self.draft.amended(first.changes), initial_presentation=opening), first.remarks)
        if isinstance(repair, Reply):
            return first
        mended = {
            number: [_completed(fact, proposals.get(number, ())) for fact in facts]
            for number, facts in self._proposals(repair).items()
        }
        second = self._checked({**proposals, **mended}, repair.opening)
        # What passed the checks is not given up for what fails them.
        if spoilt := _failed(second) - _failed(first):
            mended = {number: facts for number, facts in mended.items() if number not in spoilt}
            second = self._checked({**proposals, **mended}, repair.opening)
        return replace(second, opening=second.opening or first.opening, repaired=list(_failed(first) - _failed(second)))

    def _ask(self, case: Case, remarks: Remarks | None) -> Revision | Reply:
        shown = _shown(case, self.part, remarks or Remarks(), with_labels=remarks is not None)
        return ask_for_revision(
            self.client, self.model, shown, withholds=bool(case.report), is_repair=remarks is not None
        )

    def _proposals(self, revision: Revision) -> Proposals:
        return {one.id: one.facts for one in revision.sentences if one.id in self.part}

    def _checked(self, proposals: Proposals, opening: str | None) -> Proposal:
        case, changes, remarks = self.draft.case, self.draft.changes(proposals, self.part), Remarks()
        for change in changes:
            remarks.add(change.numbers[-1], *(fault.message for fault in change.faults))
            remarks.add(change.numbers[-1], *map(_leak_remark, change.leaks))
            for number in change.numbers if change.faults else ():
                remarks.refused[number] = [one.text for one in proposals.get(number, ())]
        remarks.is_grave = any(change.faults or change.leaks for change in changes)
        opening = tidied(opening) if opening and self.may_open else None
        if opening is None or opening == case.initial_presentation:
            return Proposal(changes, None, remarks)
        remarks.opening = [f'"{opening[:_LONGEST_OPENING]}" {fault}' for fault in _opening_faults(opening, case)]
        return Proposal(changes, None if remarks.opening else opening, remarks)


def _failed(proposal: Proposal) -> set[int]:
    return {number for change in proposal.changes if change.faults for number in change.numbers}


def _leak_remark(text: str) -> str:
    return f'"{text}" has words that name the answer, so it is withheld. Give any evidence in it without those words'


def _completed(fact: ProposedFact, earlier: Sequence[ProposedFact]) -> ProposedFact:
    """With what it leaves out taken from the fact that it rewrites, since the proofreader saw that one's labels."""
    nearest = max(earlier, key=lambda one: likeness(fact.text, one.text), default=fact)
    kept = nearest if nearest.text == fact.text else nearest.model_copy(update={"assertion": None})
    return kept.model_copy(update=fact.model_dump(exclude_none=True))


def _opening_faults(text: str, case: Case) -> list[str]:
    if len(text) > _LONGEST_OPENING:
        return ["is too long"]
    if any(names_diagnosis(text, name) for name in (case.answer, case.diagnosis)):
        return ["names the answer"]
    if new := new_words(text, f"{stated_record(case)}\n{case.initial_presentation}\n{bare_opening(case.patient)}"):
        return [f"adds {new}, which the source doesn't have"]
    return [fault.message for fault in RecordCheck(case.vignette).summary_faults(text)]


def _shown(case: Case, part: range, remarks: Remarks, *, with_labels: bool) -> dict[str, Any]:
    """A model that is shown a wrong label tends to pass it, so at first it gets none, and has to choose its own."""
    start, groups = case.sentences[part.start].span.start, case.facts_by_sentence()
    sentences = []
    for number in part:
        text = case.sentences[number].with_headings(case.vignette)
        draft = [_shown_fact(fact, case) if with_labels else fact.text for fact in groups[number]]
        entry: dict[str, Any] = {"id": number, "text": text, "draft": draft}
        if number in remarks.refused:
            longest = 2 * len(text) + _LONGEST_OPENING
            entry["refused"] = [one[:longest] for one in remarks.refused[number][:_REFUSED_SHOWN]]
        if remarks.faults.get(number):
            entry["faults"] = remarks.faults[number][:FAULTS_NAMED]
        sentences.append(entry)
    return {
        **question_of(case),
        "opening": case.initial_presentation,
        **({"opening_faults": remarks.opening} if remarks.opening else {}),
        **({"earlier": case.vignette[max(0, start - CHARACTERS_PER_REQUEST) : start]} if part.start else {}),
        "sentences": sentences,
    }


def _shown_fact(fact: Fact, case: Case) -> dict[str, Any]:
    shown = {name: getattr(fact, name) for name in ("text", "section", "assertion", "subject")}
    return shown | ({"withheld": fact.visibility == "withheld"} if case.report else {})
