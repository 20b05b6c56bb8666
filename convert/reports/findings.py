"""Groups what may be known before the diagnosis under its section, test and time."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from convert.case import TEST_SECTIONS, Case, Section
from convert.reports.concision import capitalised, concise, is_filler, without_apparatus, without_connective
from convert.reports.investigations import (
    Result,
    is_reason,
    is_routine_blood_test,
    read_result,
    specimen_in,
    telling_words,
    tests_in,
    view_in,
)
from convert.reports.passages import Passage, passages

_MEASURED = re.compile(r"\d ?(?:[mµμnp]?(?:g|mol|Eq|IU|U)|cells|fL)?/ ?(?:[dmµμu]?[Ll]|mm3|h)\b")
_TISSUE_OR_GENES = re.compile(
    r"histo|patho|cyto|biops|stain|immuno|microscop|sequenc|gen(?:e|om)|molecular|IHC", re.IGNORECASE
)
_OPENING_WORDS = 5
_FRAME = re.compile(
    r"^(?:The patient|He|She) (?:is|was) an? (?=\d|\w+-|[A-Z]\w+ (?:fe)?male)"
    r"|^(?:The patient|He|She) (?:present(?:ed|s)|was (?:admitted|referred|brought)|came|complain(?:ed|s))"
    r" (?:with|for|of|due to|because of) "
    r"(?:(?:an? |the )?(?:chief |main )?complain[ts]+ of )?"
)


@dataclass(frozen=True, slots=True)
class FindingGroup:
    """Findings of one test or one part of the history, at one time."""

    section: Section
    test: str | None
    time: str | None
    text: str
    fact_ids: tuple[int, ...]


@dataclass
class _Group:
    section: Section
    test: str | None
    time: str | None
    line: int
    texts: list[str] = field(default_factory=list)
    fact_ids: list[int] = field(default_factory=list)

    def add(self, text: str, passage: Passage) -> None:
        self.line = passage.line
        self.fact_ids += [fact.id for fact in passage.facts if fact.id not in self.fact_ids]
        # A fact may repeat the sentence before it, to make its pronoun clear.
        for sentence in re.split(r"(?<=[a-z)]{2}\.) (?=[A-Z])", text) if text else ():
            if (short := concise(sentence)) not in self.texts:
                self.texts.append(short)


def finding_groups(case: Case) -> tuple[FindingGroup, ...]:
    """In the order of the story. No withheld fact is among them."""
    groups: list[_Group] = []
    has_complaint = any(fact.section == "chief_complaint" and fact.visibility == "opening" for fact in case.facts)
    for passage in passages(case, case.known_facts):
        text = without_connective(without_apparatus(passage.text))
        if is_filler(text):
            continue
        last = groups[-1] if groups else None
        if passage.section in TEST_SECTIONS:
            group, text = _test_group(passage, text, last)
        else:
            group, text = (
                _story_group(passage, last, has_complaint=has_complaint),
                capitalised(_FRAME.sub("", text)),
            )
        if group is not last:
            groups.append(group)
        group.add(text, passage)
    return tuple(
        FindingGroup(group.section, group.test, group.time, " ".join(group.texts), tuple(group.fact_ids))
        for group in groups
        if group.texts
    )


def _first(values: Iterable[str | None]) -> str | None:
    return next(filter(None, values), None)


def _story_group(passage: Passage, last: _Group | None, *, has_complaint: bool) -> _Group:
    time = _first(fact.time for fact in passage.facts)
    is_told_first = any(fact.visibility == "opening" for fact in passage.facts)
    # What else happened at the visit, or at a later one, is part of the story.
    section = (
        "present_illness"
        if passage.section == "chief_complaint" and has_complaint and not is_told_first
        else passage.section
    )
    goes_on = last and last.section == section and time in (None, last.time)
    return last if last and goes_on else _Group(section, None, time, passage.line)


def _test_group(passage: Passage, text: str, last: _Group | None) -> tuple[_Group, str]:
    """The group to which a statement of the work-up belongs, and its words there."""
    last = last if last and last.section in TEST_SECTIONS else None
    time = _first(fact.time for fact in passage.facts)
    result = read_result(text)
    if result:
        test, text, time = result.test, _finding(result), _time_of(result, time)
    else:
        test = _first(fact.test for fact in passage.facts if fact.test and _is_name(fact.test))
        test = test or specimen_in(" ".join(text.split()[:_OPENING_WORDS]))
        test = test or (view_in(text) if passage.section != "laboratory" else None)
        if time and text.lower().startswith(f"{time.lower()}, "):
            text = capitalised(text[len(time) + 2 :])
    if last and time in (None, last.time) and _goes_on(last, passage, test, is_named=bool(result)):
        return last, text
    if last and last.test and test and not last.texts:
        # The test was announced, and this is its report.
        if not {*tests_in(test)}.isdisjoint(tests_in(last.test)) and len(last.test) >= len(test):
            return last, text
        if _TISSUE_OR_GENES.search(test) and re.search(r"(?i)biops|aspirat", last.test) and "biops" not in test.lower():
            test, time = (
                f"{last.test}, {test[0].lower() + test[1:] if test[1:2].islower() else test}",
                time or last.time,
            )
    return _Group(passage.section, test and capitalised(test), time, passage.line), text


def _is_name(test: str) -> bool:
    """Whether it is a test's name alone, and no "pathological mass"."""
    result = read_result(f"{test} showed it.")
    head = re.split(r" (?:of|in|with) | \(", test)[0].split()[-1]
    return bool(result and not result.lead and tests_in(head) and not head.endswith(("ic", "al", ",")))


def _time_of(result: Result, time: str | None) -> str | None:
    if result.lead and not is_reason(result.lead) and " " in result.lead:
        return result.lead
    return None if time and time.lower() in result.test.lower() else time


def _finding(result: Result) -> str:
    """With the reason for the test, which may be a finding too."""
    if not is_reason(result.lead):
        return result.finding
    return f"Done {result.lead[0].lower()}{result.lead[1:]}. {result.finding}".strip()


def _goes_on(last: _Group, passage: Passage, test: str | None, *, is_named: bool) -> bool:
    is_blood = last.section == "laboratory" and is_routine_blood_test(last.test or "")
    if test:
        is_again = telling_words(test) <= telling_words(last.test or "")
        return (
            is_again
            or (is_blood and is_routine_blood_test(test))
            or (not is_named and bool({*tests_in(test)} & {*tests_in(last.test or "")}))
        )
    is_laboratory = passage.section == "laboratory"
    if is_blood or last.test is None:
        return is_laboratory == (last.section == "laboratory")
    if is_laboratory and (passage.is_row or _MEASURED.search(passage.text)):
        return last.section == "laboratory" and (
            not last.texts or (bool(specimen_in(last.test)) and last.line == passage.line)
        )
    if is_laboratory:
        return not last.texts or (last.line == passage.line and bool(_TISSUE_OR_GENES.search(last.test)))
    return (
        last.section == passage.section
        or (last.line == passage.line and last.section != "laboratory")
        or (bool(_TISSUE_OR_GENES.search(last.test)) and passage.section != "imaging")
    )
