"""Sorts cases into those that a harness takes and those that it can't, and counts both."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from convert.case import Case, Flag
from convert.exports.harness import Harness, Reason, Record

_EXAMPLES = 3
_EXTRACTED = Reason("extracted_answer", "the answer was extracted from the report, not given by the source")
# The flags that bear on any harness's scores.
_FLAGS: dict[Flag, str] = {
    "answer_in_facts": "a fact names the answer",
    "leak_unchecked": "the facts could not be checked for the diagnosis",
    "missing_figure": "the case cites a figure that isn't there",
    "no_patient": "there is no patient to consult",
}


@dataclass(frozen=True)
class CaseGroup:
    count: int
    meaning: str
    examples: tuple[str, ...]
    """The ids of the first few."""


@dataclass
class Tally:
    read: int = 0
    exported: int = 0
    skipped: dict[str, CaseGroup] = field(default_factory=dict)
    cautions: dict[str, CaseGroup] = field(default_factory=dict)

    def records(self, cases: Iterable[Case], harness: Harness) -> Iterator[Record]:
        for case in cases:
            self.read += 1
            if refusal := harness.refusal(case):
                _note(self.skipped, refusal, case)
                continue
            self.exported += 1
            extracted = [_EXTRACTED] if case.answer_origin in ("rule", "llm") else []
            flagged = [Reason(flag, _FLAGS[flag]) for flag in case.flags if flag in _FLAGS]
            for caution in (*harness.cautions(case), *extracted, *flagged):
                _note(self.cautions, caution, case)
            yield harness.record(case)

    def rows(self, rows: Iterable[Record]) -> Iterator[Record]:
        for row in rows:
            self.read += 1
            self.exported += 1
            yield row


def largest_first(groups: dict[str, CaseGroup]) -> dict[str, CaseGroup]:
    return dict(sorted(groups.items(), key=lambda item: -item[1].count))


def _note(groups: dict[str, CaseGroup], reason: Reason, case: Case) -> None:
    group = groups.get(reason.name, CaseGroup(0, reason.meaning, ()))
    groups[reason.name] = CaseGroup(group.count + 1, group.meaning, (*group.examples, case.id)[:_EXAMPLES])
