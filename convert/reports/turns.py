"""Finds the sentences at which the story of a case report turns."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from convert.reports.role_cues import AFTERMATH, FINDINGS, PAST, Cues


@dataclass(frozen=True)
class Turns:
    """Positions of sentences; 0 where the story has no such turn."""

    work_up: int
    # The last new complaint, and the last finding of any kind, before anybody thinks of the diagnosis.
    last_complaint: int = 0
    last_finding: int = 0
    proof: int = 0
    # The patient came with the diagnosis, so there is no search for it.
    is_known: bool = False


def settles(sentence: Cues) -> bool:
    """Whether a sentence that names the diagnosis also asserts it."""
    is_firm = "diagnosing" in sentence or (bool(sentence & {"specimen", "result"}) and "negated" not in sentence)
    return is_firm and "weighing" not in sentence


def find_turns(found: Sequence[Cues], naming: Sequence[bool]) -> Turns:
    """`found` has each sentence's cues, and `naming` whether it names the diagnosis."""
    first_finding = next((index for index in _having(found, *FINDINGS, unless=PAST | {"operation"}) if index), 1)
    first_finding = min(first_finding, max(len(found) // 2, 1))
    named = [index for index, names in enumerate(naming) if names]
    is_known = any(index < first_finding and not found[index] & {"weighing", "negated"} for index in named)
    named = [index for index in named if index >= first_finding and "past" not in found[index]]
    # Tests and treatments that come before the patient is examined are those of earlier visits.
    limit = min([len(found) // 2, *([] if is_known else named)])
    examined = _having(found, "examination", unless=AFTERMATH | {"past", "specimen", "response"})
    work_up = next((index for index in examined if first_finding <= index <= limit), first_finding)
    # A diagnosis that is first named in passing, during follow-up, was known earlier.
    if is_known or not named or not found[named[0]] & {"diagnosing", "specimen", "result", "weighing"}:
        return Turns(work_up, is_known=is_known)
    first = named[0]
    complaint = max((index for index in _having(found, "complaint", unless={"specimen"}) if index < first), default=0)
    # An operation ends the search, unless the patient comes back with a new complaint.
    operations = [index for index in _having(found, "operation", unless=PAST) if index > max(work_up, complaint)]
    tests = _having(found, "examination", "test", unless=AFTERMATH | {"response", "specimen", "operation"})
    findings = [index for index in tests if index <= min([first, *operations]) and "result" in found[index]]
    settling = [index for index in named if settles(found[index])]
    proofs = [index for index in settling if found[index] & {"diagnosing", "specimen"}] or settling or named
    return Turns(work_up, complaint, min(max([complaint, *findings]), first - 1), proofs[0])


def _having(found: Sequence[Cues], *groups: str, unless: Set[str]) -> list[int]:
    return [index for index, cues in enumerate(found) if not cues.isdisjoint(groups) and cues.isdisjoint(unless)]
