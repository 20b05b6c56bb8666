"""Groups the facts that may be known under their section, test and time."""

from dataclasses import dataclass
from itertools import groupby

from convert.case import Case, Section


@dataclass(frozen=True, slots=True)
class FindingGroup:
    """Findings of one test or one part of the history, at one time."""

    section: Section
    test: str | None
    time: str | None
    text: str
    fact_ids: tuple[int, ...]


def finding_groups(case: Case) -> tuple[FindingGroup, ...]:
    """In the order of the story. No withheld fact is among them."""
    groups = []
    for (section, test, time), run in groupby(case.known_facts, lambda fact: (fact.section, fact.test, fact.time)):
        facts = list(run)
        text = " ".join(fact.text for fact in facts)
        groups.append(FindingGroup(section, test, time, text, tuple(fact.id for fact in facts)))
    return tuple(groups)
