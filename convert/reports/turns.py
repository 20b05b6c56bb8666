"""Finds the sentences at which the story of a case report turns, by weighing the whole of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from convert.case import Case
from convert.layout.headings import is_kind, part_of
from convert.reports.acts import Role, Telling
from convert.reports.giveaways import Naming
from convert.reports.role_cues import AFTERMATH, FINDINGS, PAST

# How far a sentence of each role speaks for a search that is still going on.
_SEARCHING: dict[Role, float] = {"complaint": 1, "finding": 0.5, "notice": 0.5, "other": 0, "care": -0.5, "course": -1}
# What a sentence that names the diagnosis is worth as the turn.
_VERDICT = 16.0
_RESULT = 9.0
_MENTION = 3.0
_SHARE: dict[Naming, float] = {"none": 0, "part": 0.5, "whole": 1}
# The share of that worth which it costs to go past it, once the patient has been treated on its strength.
_PASSING = 0.6
# A history is taken to end by the middle of the report, unless it is as short as this.
_SHORTEST_CUT_HISTORY = 3
_NOT_WORK_UP = {"past", "operation"}
_NOT_AT_BEDSIDE = AFTERMATH | {"specimen", "response", "operative"}
_IN_HOSPITAL = re.compile(r"\b[Ii]n (?:the|our) (?:E[DR]|ICU|emergency (?:department|room)|intensive care)\b")
_COMPLICATION = re.compile(
    r"(?i)\b(?:iatrogenic|post(?!erior)-?\w+|perioperative|complication of|induced|related to|after|following)\b"
)


@dataclass(frozen=True)
class Turns:
    """Positions of sentences."""

    # The history ends here, and the examination or the tests begin.
    work_up: int
    # The illness that is asked for begins here. Earlier illnesses and their treatment are its history.
    onset: int
    # The diagnosis is settled here, or the search for it ends without a word.
    verdict: int


def find_turns(told: Sequence[Telling], naming: Sequence[Naming], title: str = "") -> Turns:
    """`told` has the sentences, and `naming` how much of the diagnosis each affirms."""
    claims = [_claim(sentence, named) for sentence, named in zip(told, naming, strict=True)]
    work_up = _work_up(told, claims)
    if any(claims[:work_up]) and not any(claims[work_up:]):
        return _came_with_it(told, work_up, named=next(at for at, claim in enumerate(claims) if claim))
    # What the history names is a clue or a label that the patient came with, and settles nothing.
    claims = [claim if at >= work_up else 0.0 for at, claim in enumerate(claims)]
    is_complication = bool(_COMPLICATION.search(title))
    # Care leads up to a complication until it is named, and to an illness that is never named until its complaint.
    if any(claims):
        caused = next((at for at, claim in enumerate(claims) if claim and is_complication), 0)
    else:
        caused = _last_complaint(list(takewhile(lambda one: "check-up" not in one.cues, told)))
    verdict = max(_verdict(told, claims, caused, work_up), work_up)
    suspicion = next((at for at in range(verdict) if claims[at]), verdict)
    first_result = next((at for at in range(verdict) if claims[at] >= _RESULT), verdict)
    onset = _last_complaint(told[: first_result + 1])
    if is_complication and any(claims):
        # The treatment that came before anybody thought of a complication is what caused it.
        onset = max([onset, *(at + 1 for at in range(suspicion) if told[at].role == "care")])
    return Turns(_stay_begins(told, onset, work_up), onset, verdict)


def _stay_begins(told: Sequence[Telling], onset: int, work_up: int) -> int:
    """Care that is given on arrival is no history, though it is told before the first examination."""
    for at in range(onset + 1, work_up):
        care = list(takewhile(lambda one: one.role == "care" and not one.cues & PAST, told[at:work_up]))
        if any("baseline" in one.cues or _IN_HOSPITAL.search(one.text) for one in care):
            return at
    return work_up


def _came_with_it(told: Sequence[Telling], work_up: int, named: int) -> Turns:
    """Where only the history names the diagnosis, there is no search, and the first care is for it."""
    caring = (at for at in range(named + 1, len(told)) if told[at].role == "care" and not told[at].cues & PAST)
    cure = next(caring, len(told))
    return Turns(min(work_up, cure), 0, cure - 1)


def summary_turns(case: Case) -> Turns | None:
    """A summary's headings say where its history ends, if it has them."""
    parts = (part_of(case.vignette, sentence) for sentence in case.sentences)
    work_up = next((at for at, part in enumerate(parts) if is_kind(part, "measured") and part != "case summary"), None)
    return None if work_up is None else Turns(work_up, 0, len(case.sentences))


def _verdict(told: Sequence[Telling], claims: Sequence[float], caused: int, work_up: int) -> int:
    """The sentence with the most of the search before it, the least of the ending, and the best claim of its own."""
    scores = []
    so_far = unacted = 0.0
    is_treated = is_followed_up = False
    for at, (sentence, claim) in enumerate(zip(told, claims, strict=True)):
        weight = _searching(sentence)
        if at < caused:
            weight = max(weight, 0)
        elif is_followed_up:
            weight = min(weight, 0)
        so_far += weight
        scores.append(so_far + claim)
        unacted = max(unacted, claim)
        # A check-up in the history is that of an earlier visit, and the search is still to come.
        is_followed_up |= is_treated and "check-up" in sentence.cues and at >= work_up
        if sentence.role == "care":
            so_far -= _PASSING * unacted
            unacted, is_treated = 0.0, True
    return max(reversed(range(len(scores))), key=scores.__getitem__, default=0)


def _searching(sentence: Telling) -> float:
    if sentence.cues & PAST:
        return 0
    if sentence.is_later:
        return _SEARCHING["course"]
    # A specimen is reported as often after the verdict as before it.
    return 0 if "tissue" in sentence.cues else _SEARCHING[sentence.role]


def _claim(sentence: Telling, named: Naming) -> float:
    """How much the sentence is worth as the verdict."""
    if sentence.cues & {"weighing", "past", "earlier", "check-up", "end"}:
        worth = _MENTION / 2
    elif "diagnosing" in sentence.cues or (sentence.role == "finding" and "specimen" in sentence.cues):
        worth = _VERDICT
    else:
        worth = _RESULT if sentence.role == "finding" else _MENTION
    return worth * _SHARE[named]


def _work_up(told: Sequence[Telling], claims: Sequence[float]) -> int:
    """Tests and treatments that come before the patient is examined are those of earlier visits."""
    if arrival := _arrival(told):
        return arrival
    settled = (at for at, one in enumerate(told) if at and claims[at] >= _RESULT)
    first_half = told[: min(max(len(told) // 2, _SHORTEST_CUT_HISTORY), next(settled, len(told))) + 1]
    found = [at for at, one in enumerate(first_half) if at and one.cues & FINDINGS and not one.cues & _NOT_WORK_UP]
    examined = [at for at in found if "examination" in told[at].cues and not told[at].cues & _NOT_AT_BEDSIDE]
    return next(iter(examined or found), min(1, len(told)))


def _arrival(told: Sequence[Telling]) -> int:
    """Where the first examination is said to be on arrival, all before it is history, though it names the diagnosis."""
    first = next((at for at, one in enumerate(told) if "examination" in one.cues), 0)
    return first if first and "baseline" in told[first].cues else 0


def _last_complaint(search: Sequence[Telling]) -> int:
    """The last one that is looked into. A fever after the operation whose specimen gives the diagnosis is not."""
    for at in reversed(range(len(search))):
        if not search[at].tells_complaint:
            continue
        since = search[at:]
        is_sampled_again = any(one.cues & {"operation", "tissue"} and one.matter & {"doing", "caring"} for one in since)
        is_in_recovery = "tissue" in search[-1].cues and "follow-up" in search[at].cues
        if any(one.source or one.cues & FINDINGS for one in since) and (is_sampled_again or not is_in_recovery):
            return at
    return 0
