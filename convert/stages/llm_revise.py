"""Has a model revise the rules' draft of a case. A change stays only if it passes the checks and then a review."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from convert.case import WORK_UP_SECTIONS, Case, Fact
from convert.llm.client import ChatClient
from convert.llm.exchange import NOT_SENT, Reply
from convert.openings.marking import gives_away, opened_with
from convert.revision.changes import Amendment, Draft
from convert.revision.deciding import GRAVE, decide, is_better_opening
from convert.revision.proposing import CHARACTERS_PER_REQUEST, FAULTS_NAMED, Proposal, Remarks, Reviser
from convert.revision.reviewing import Reviewer, Verdicts
from convert.settings import OpeningStyle
from convert.text.demographics import is_about_patient


@dataclass
class _Outcome:
    """The case as it now stands, and what has become of each sentence, by its position."""

    case: Case
    improved: set[int] = field(default_factory=set)
    repaired: set[int] = field(default_factory=set)
    refusals: dict[int, str] = field(default_factory=dict)
    is_unreviewed: bool = False

    def refuse(self, numbers: Sequence[int], reason: str) -> None:
        self.refusals |= dict.fromkeys(numbers, reason)


@dataclass(frozen=True)
class ReviseWithModel:
    client: ChatClient
    model: str
    reviewer: str
    style: OpeningStyle = "minimal"

    def __call__(self, case: Case) -> Case:
        if case.facts_given or any(fact.method == "correction" for fact in case.facts):
            return case
        outcome = _Outcome(case)
        for part in _parts(case):
            objections = self._revise(part, outcome)
            # A report has too many facts to come out right at once. An exam case is held to three requests.
            if objections and case.report:
                objections = self._revise(part, outcome, objections)
                if objections and objections.is_grave:
                    self._revise(part, outcome, objections)
        return _revised(case, outcome)

    def _revise(self, part: range, outcome: _Outcome, objections: Remarks | None = None) -> Remarks | None:
        """One round of changes and their review. Returns what is still wrong, if the reviewer had a say."""
        case, reviewer = outcome.case, Reviewer(self.client, self.reviewer)
        draft = Draft(case)
        drafted = [fact for number in part for fact in draft.groups[number]]
        may_open = part.start == 0 and self.style == "minimal" and is_about_patient(case)
        proposal = Reviser(self.client, self.model, draft, part, may_open).propose(objections)
        is_first = objections is None
        if isinstance(proposal, Reply):
            if proposal == NOT_SENT and is_first:
                # A dry run counts a review too, of as many facts as the draft has.
                reviewer.review(case, drafted, [], drafted, {})
            outcome.refuse(part if is_first else (), "no_reply" if proposal.text is None else "unreadable_reply")
            return None
        outcome.refuse(proposal.skipped if is_first else (), "skipped")
        outcome.repaired.update(proposal.repaired)
        for change in proposal.changes:
            if change.faults:
                outcome.refuse(change.numbers, change.faults[0].kind)
        disputed = [change for change in proposal.changes if change.is_disputed]
        if not (disputed or proposal.opening or (case.report and is_first)):
            return None
        facts = [fact for change in disputed for fact in (*change.draft, *change.facts)]
        # Controls are made of facts that nobody disputes.
        spoilable = [fact for fact in drafted if fact not in facts] or drafted
        # The first review also reads what the model kept.
        facts += drafted if is_first else []
        openings = [case.initial_presentation] if proposal.opening or (is_first and may_open) else []
        openings += [proposal.opening] if proposal.opening else []
        verdicts = reviewer.review(case, facts, openings, spoilable, dict(_doubts(disputed)))
        if isinstance(verdicts, str):
            outcome.refuse([number for change in disputed for number in change.numbers], verdicts)
            outcome.is_unreviewed |= verdicts != "not_sent"
            return None
        return _settle(draft, proposal, verdicts, outcome)


def _parts(case: Case) -> Iterator[range]:
    sentences, groups, start = case.sentences, case.facts_by_sentence(), 0
    for number, sentence in enumerate(sentences):
        is_full = sentence.span.end - sentences[start].span.start >= CHARACTERS_PER_REQUEST and groups[number]
        if is_full or number == len(sentences) - 1:
            yield range(start, number + 1)
            start = number + 1


def _doubts(changes: Sequence[Amendment]) -> Iterator[tuple[Fact, object]]:
    """The doubts about a change are put to the reviewer with the first of its new facts."""
    for change in (one for one in changes if one.doubts):
        first = next((fact for fact in change.facts if fact not in change.draft), change.facts[0])
        faults = [fault.message for fault in change.doubts[:FAULTS_NAMED]]
        yield first, {"version": [fact.text for fact in change.facts], "faults": faults}


def _settle(draft: Draft, proposal: Proposal, verdicts: Verdicts, outcome: _Outcome) -> Remarks:
    """Takes the changes that the verdicts bear out, and returns the objections to what then stands."""
    remarks = proposal.remarks
    taken: list[Amendment] = []
    for change in (one for one in proposal.changes if one.is_disputed):
        decided, refusal = decide(draft.case, change, verdicts)
        facts = tuple(map(draft.guarded, decided))
        if set(facts) != set(change.draft):
            taken.append(replace(change, facts=facts))
            outcome.improved.update(change.numbers)
        elif refusal and not change.faults:
            outcome.refuse(change.numbers, refusal)
        # Also where a fact was only withheld for its leak, since its evidence is then hidden.
        dropped = [fact for fact in change.facts if fact not in facts and fact not in verdicts.relabelled]
        remarks.add(change.numbers[-1], *map(verdicts.objection_to, dropped))
        remarks.is_grave |= any(verdicts.facts[fact] in GRAVE for fact in dropped)
        if not change.faults and {fact.text for fact in facts} != {fact.text for fact in change.facts}:
            remarks.refused[change.numbers[-1]] = [fact.text for fact in change.facts]
    case = _with_reviewers_labels(draft.amended(taken), verdicts, outcome)
    old, new = case.initial_presentation, proposal.opening
    if new and is_better_opening(verdicts.openings[new], verdicts.openings[old]):
        case = replace(case, initial_presentation=new)
    for number, group in enumerate(case.facts_by_sentence()):
        remarks.add(number, *map(verdicts.objection_to, group))
    objection = verdicts.objection_to(case.initial_presentation)
    remarks.opening = [objection, *remarks.opening] if objection else []
    standing = [*map(verdicts.facts.get, case.facts), verdicts.openings.get(case.initial_presentation)]
    remarks.is_grave |= any(verdict in GRAVE for verdict in standing)
    outcome.case = case
    return remarks


def _with_reviewers_labels(case: Case, verdicts: Verdicts, outcome: _Outcome) -> Case:
    groups = enumerate(case.facts_by_sentence())
    outcome.improved.update(number for number, own in groups if not verdicts.relabelled.keys().isdisjoint(own))
    return replace(case, facts=tuple(verdicts.relabelled.get(fact, fact) for fact in case.facts))


def _revised(case: Case, outcome: _Outcome) -> Case:
    facts = tuple(replace(fact, id=number) for number, fact in enumerate(outcome.case.facts))
    revised, opening = replace(case, facts=facts), outcome.case.initial_presentation
    fields = case.quality.llm_fields or ()
    if opening != case.initial_presentation and not gives_away(opening, revised):
        revised, fields = opened_with(revised, opening).unflagged("no_complaint"), (*fields, "opening")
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
        llm_repaired=len(outcome.repaired & outcome.improved),
        llm_fallbacks=len(refusals),
        llm_improved=len(outcome.improved),
        llm_refusals=tuple(refusals.values()),
        llm_fields=fields,
    )
    revised = replace(revised, quality=quality)
    return revised.flagged("llm_unreviewed") if outcome.is_unreviewed else revised
