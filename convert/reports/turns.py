"""Finds the sentences at which the story of a case report turns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from convert.case import Case
from convert.layout.headings import is_kind, part_of
from convert.reports.acts import Telling
from convert.reports.role_cues import AFTERMATH, FINDINGS, PAST, Cues

# A history is taken to end by the middle of the report, unless it is as short as this.
_SHORTEST_CUT_HISTORY = 3
WITHIN_HOURS = re.compile(r"(?:After|Within) \S+ (?:h|hours?),|\S+ hours later,")
_COMPLICATION = re.compile(
    r"(?i)\b(?:iatrogenic|post-?(?:op|surg|proced)|complication of|(?:after|following) (?:\S+ ){0,4}"
    r"(?:surgery|therapy|treatment|an?a?esthesia|injection|initiation|\w+(?:tomy|plasty|scopy)))"
)


@dataclass(frozen=True)
class Turns:
    """Positions of sentences."""

    # The history ends here, and the examination or the tests begin.
    work_up: int
    # The diagnosis is settled here, or the search for it ends without a word.
    proof: int
    # The last new complaint that is worked up before anybody thinks of the diagnosis. What came before is its history.
    last_complaint: int = 0
    # The patient came with the diagnosis, so there is no search for it.
    is_known: bool = False


def find_turns(told: Sequence[Telling], naming: Sequence[bool], title: str = "") -> Turns:
    """`told` has the sentences, and `naming` whether each names the diagnosis."""
    found = [one.cues for one in told]
    first_finding = next((at for at, one in enumerate(told) if at and _is_first_finding(one)), 1)
    first_finding = min(first_finding, max(len(told) // 2, _SHORTEST_CUT_HISTORY))
    named = [at for at, names in enumerate(naming) if names]
    # A verdict ends the history, though no finding came before it.
    verdicts = (at for at in named if at >= _SHORTEST_CUT_HISTORY and "diagnosing" in found[at] and _is_firm(told[at]))
    first_finding = min(first_finding, next(verdicts, first_finding))
    is_known = any(at < first_finding and not found[at] & {"weighing", "negated"} for at in named)
    named = [at for at in named if at >= first_finding and "past" not in found[at]]
    # Tests and treatments that come before the patient is examined are those of earlier visits.
    limit = min([len(told) // 2, *([] if is_known else named)])
    work_up = next((at for at in range(first_finding, limit + 1) if _is_examination(found[at])), first_finding)
    proof = _proof(told, [at for at in named if at >= work_up], work_up)
    returns = [at for at in range(proof + 1, len(told)) if "complaint" in found[at]]
    if returns and not any(naming[: returns[0]]) and re.search(r"(?i)\b(?:after|following)\b", title):
        # The report is about what the patient came back with, which hasn't been named yet.
        proof = _proof(told, [at for at in named if at >= returns[0]], returns[0])
    if is_known:
        return Turns(work_up, min(proof, _first_care(told, work_up)), is_known=True)
    thought_of = min([proof, *named])
    complaint = _last_complaint(told, thought_of, proof)
    if _COMPLICATION.search(title) and named and complaint <= _first_care(told, work_up) < thought_of:
        # The treatment that came before anybody thought of a complication is what caused it.
        complaint = thought_of if not told[thought_of].cues & {"specimen", "diagnosing"} else _first_care(told, work_up)
    return Turns(work_up, proof, complaint)


def summary_turns(case: Case) -> Turns | None:
    """A summary's headings say where its history ends, if it has them."""
    parts = (part_of(case.vignette, sentence) for sentence in case.sentences)
    work_up = next((at for at, part in enumerate(parts) if is_kind(part, "measured") and part != "case summary"), None)
    return None if work_up is None else Turns(work_up, len(case.sentences))


def _is_first_finding(sentence: Telling) -> bool:
    return bool(sentence.cues & FINDINGS) and not sentence.cues & (PAST | {"operation"})


def _is_examination(sentence: Cues) -> bool:
    return "examination" in sentence and not sentence & (AFTERMATH | {"past", "specimen", "response", "operative"})


def _proof(told: Sequence[Telling], named: Sequence[int], work_up: int) -> int:
    firm = [at for at in named if not told[at].cues & {"weighing", "check-up", "end"}]
    affirmed = [at for at in firm if "negated" not in told[at].cues]
    proofs = (
        [at for at in firm if "diagnosing" in told[at].cues or (at in affirmed and "specimen" in told[at].cues)]
        or _last_before_cure(told, [at for at in affirmed if told[at].gives_finding])
        or [at for at in firm if told[at].gives_care]
    )
    weighed = [at for at in named if "weighing" in told[at].cues and "negated" not in told[at].cues]
    if not proofs and weighed and (cure := _first_care(told, weighed[-1] + 1)) < len(told):
        # A suspicion that is acted on, and never spoken of again, has stood.
        return cure - 1
    if not proofs:
        # A complication of treatment is first named after another illness has been settled.
        is_open = firm and not any(one.matter & {"operation", "check-up"} for one in told[work_up : firm[0]])
        return max(_end_of_search(told, work_up), firm[0] if is_open else 0)
    # A verdict that is only repeated in the follow-up was reached when the disease was first treated.
    cure = _first_care(told, firm[0])
    is_followed = any("check-up" in one.cues for one in told[cure : proofs[0]])
    return cure - 1 if is_followed and "specimen" not in told[proofs[0]].cues else proofs[0]


def _last_before_cure(told: Sequence[Telling], results: Sequence[int]) -> list[int]:
    """Without a verdict, each result that names the disease adds to the search, until the disease is treated."""
    if not results:
        return []
    cures = (at for at in range(results[0], len(told)) if told[at].cues & {"operation", "end", "check-up", "response"})
    cure = next(cures, len(told))
    return [max(at for at in results if at == results[0] or (at < cure and "repeat" not in told[at].cues))]


def _end_of_search(told: Sequence[Telling], work_up: int) -> int:
    """Where nothing settles the diagnosis by name: the first verdict, or the last new result before the follow-up."""
    cared = _first_care(told, work_up)
    end = next((at for at in range(cared, len(told)) if told[at].cues & {"end", "check-up"}), len(told))
    verdicts = (at for at in range(work_up, len(told)) if "diagnosing" in told[at].cues)
    verdict = next((at for at in verdicts if _is_firm(told[at])), None)
    results = [
        at
        for at in range(work_up, end)
        if told[at].gives_finding and told[at].source and (at < cared or not _is_repeated(told[at]))
    ]
    return verdict if verdict is not None else max(results, default=min(cared, len(told) - 1))


def _is_firm(verdict: Telling) -> bool:
    return not verdict.cues & (PAST | {"weighing", "negated"})


def _is_repeated(result: Telling) -> bool:
    return bool(result.cues & {"repeat", "response", "follow-up"}) or result.follows_care


def _first_care(told: Sequence[Telling], start: int) -> int:
    caring = (at for at in range(start, len(told)) if told[at].gives_care)
    return next((at for at in caring if not told[at].cues & (PAST | {"attempt"})), len(told))


def _last_complaint(told: Sequence[Telling], thought_of: int, proof: int) -> int:
    for at in reversed(range(min(thought_of + 1, len(told)))):
        is_plain = "specimen" not in told[at].cues and (
            "operation" not in told[at].matter or "complaint" in told[at].cues
        )
        # A value that swings within hours of a treatment is its effect.
        is_plain &= not (WITHIN_HOURS.match(told[at].text) and told[at].source == "laboratory")
        if told[at].tells_complaint and is_plain and _starts_search(told, at, proof):
            return at
    return 0


def _starts_search(told: Sequence[Telling], complaint: int, proof: int) -> bool:
    """A fever after the operation whose specimen gives the diagnosis is a part of the course."""
    since = told[complaint : proof + 1]
    if not any(one.cues & {"examination", "test"} or one.source for one in since):
        return False
    was_operated = any("operation" in one.matter and not one.cues & PAST for one in told[:complaint])
    is_sampled_again = any(one.cues & {"operation", "tissue"} and one.matter & {"doing", "caring"} for one in since)
    has_returned = "follow-up" not in told[complaint].cues
    return not (was_operated and "tissue" in told[proof].cues) or is_sampled_again or has_returned
