"""Groups what may be known before the diagnosis under its section, test and time."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest

from convert.case import TEST_SECTIONS, Case, Section
from convert.reports.concision import abbreviated, capitalised, concise, decluttered, without_introduction
from convert.reports.filler import is_filler, only_announces
from convert.reports.investigations import (
    Result,
    by_test,
    is_reason,
    is_routine_blood_test,
    read_result,
    specimen_in,
    telling_words,
    tests_in,
    view_in,
)
from convert.reports.passages import StoryPart, passages
from convert.text.lexicon import any_of, cues
from convert.text.words import plain_words

# A value with a laboratory's unit: "12 g/dL".
_MEASURED = re.compile(r"\d ?(?:[mµμnp]?(?:g|mol|Eq|IU|U)|cells|fL)?/ ?(?:[dmµμu]?[Ll]|mm3|h)\b")
_TISSUE_OR_GENES = re.compile(
    r"histo|patho|cyto|biops|stain|immuno|microscop|sequenc|gen(?:e|om)|molecular|IHC", re.IGNORECASE
)
# One stain among others, which belongs with its specimen.
_STAIN = re.compile(r"^(?:\S+ ){0,2}[A-Z][\w-]*[A-Z\d] (?:\w+ )?stain")
_AGE_AND_SEX = re.compile(
    r"(?:The patient(?:,| is| was) |Th(?:is|e) case involves )?[Aa]n? \d+[- ]\w+[- ]old (?:\w+ ?){1,2}\."
)
# "Given the history and these findings" gives a reason that is no finding itself.
_NO_FINDING = frozenset(
    plain_words("given based due patient's history physical clinical findings presentation symptoms")
)
_OPENING_WORDS = 5
_VERDICT = re.compile(
    rf"(?:All |Both |Very |Otherwise |\w+ly )*{any_of(cues('reports/summary', 'verdicts'))}\b", re.IGNORECASE
)
_NOTHING_FOUND = re.compile(r"(?:Normal|Negative|Unremarkable|Within normal \w+|No abnormal\w+)(?: findings)?\.")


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

    def add(self, text: str, passage: StoryPart) -> None:
        self.line = passage.line
        self.fact_ids += [fact.id for fact in passage.facts if fact.id not in self.fact_ids]
        # A fact may repeat the sentence before it, to make its pronoun clear.
        for sentence in re.split(r"(?<=[a-z)]{2}\.) (?=[A-Z])", text) if text else ():
            own = _without_lead(_without_lead(sentence, f"on {self.test}"), self.test) if self.test else sentence
            # Each fact states its time, which a note gives once.
            if self.time and self.texts:
                own = _without_lead(own, self.time)
            if (short := concise(own, is_of_family=self.section == "family_history")) not in self.texts:
                self.texts.append(short)

    @property
    def is_routine_blood_test(self) -> bool:
        return self.section == "laboratory" and is_routine_blood_test(self.test or "")

    @property
    def is_of_tissue(self) -> bool:
        return bool(_TISSUE_OR_GENES.search(self.test or ""))


def _without_lead(sentence: str, lead: str) -> str:
    opening = f"{lead}, "
    return sentence[len(opening) :] if sentence[: len(opening)].lower() == opening.lower() else sentence


def finding_groups(case: Case) -> tuple[FindingGroup, ...]:
    """In the order of the story. No withheld fact is among them."""
    groups: list[_Group] = []
    has_complaint = any(fact.section == "chief_complaint" and fact.visibility == "opening" for fact in case.facts)
    for passage, text in _statements(case):
        last = groups[-1] if groups else None
        if passage.section in TEST_SECTIONS:
            group, text = _test_group(passage, text, last)
            group = group if group is last else _blood_tests_before(group, text, groups) or group
        else:
            group, text = _story_group(passage, last, has_complaint=has_complaint), without_introduction(text)
        if not any(group is other for other in groups):
            groups.append(group)
        group.add(text, passage)
    return tuple(
        FindingGroup(group.section, group.test, group.time, " ".join(group.texts), tuple(group.fact_ids))
        for group in groups
        if group.texts
    )


def _statements(case: Case) -> Iterator[tuple[StoryPart, str]]:
    shortened = [(one, decluttered(one.text)) for one in passages(case, case.known_facts)]
    told = [(passage, text) for passage, text in shortened if not is_filler(text)]
    for (passage, text), after in zip_longest(told, told[1:]):
        if passage.section not in TEST_SECTIONS:
            if passage.section == "demographics" or not _AGE_AND_SEX.fullmatch(text):
                yield passage, text
        elif not only_announces(text) or read_result(text) or (after and _leans_on_test(*after)):
            yield from ((passage, part) for part in by_test(text))


def _leans_on_test(passage: StoryPart, text: str) -> bool:
    """Whether it is a result that needs the statement before it, to say what it is a result of."""
    return passage.section in TEST_SECTIONS and not (_MEASURED.search(text) or read_result(text))


def _first(values: Iterable[str | None]) -> str | None:
    return next(filter(None, values), None)


def _story_group(passage: StoryPart, last: _Group | None, *, has_complaint: bool) -> _Group:
    time = _first(fact.time for fact in passage.facts)
    section = passage.section
    if section == "chief_complaint" and has_complaint and all(fact.visibility != "opening" for fact in passage.facts):
        # What else happened at the visit, or at a later one, is part of the story.
        section = "present_illness"
    goes_on = last and last.section == section and time in (None, last.time)
    return last if last and goes_on else _Group(section, None, time, passage.line)


def _blood_tests_before(group: _Group, text: str, groups: list[_Group]) -> _Group | None:
    """Plain blood values join those of the same round, across the other laboratory tests that part them."""
    # A bare "Unremarkable." would not say what was.
    if not group.is_routine_blood_test or group.time or (group.test and (not text or _VERDICT.match(text))):
        return None
    same_round = takewhile(_is_of_same_round, reversed(groups))
    return next((other for other in same_round if other.is_routine_blood_test), None)


def _is_of_same_round(group: _Group) -> bool:
    """A value that follows a test of another specimen may be of that specimen, and not of the blood."""
    return group.section == "laboratory" and not group.time and not specimen_in(group.test or "")


def _test_group(passage: StoryPart, text: str, last: _Group | None) -> tuple[_Group, str]:
    """The group to which a statement of the work-up belongs, and its words there."""
    last = last if last and last.section in TEST_SECTIONS else None
    time = _first(fact.time for fact in passage.facts)
    if last and last.is_of_tissue and _STAIN.search(text) and last.line == passage.line:
        return last, text
    test: str | None
    if result := read_result(text):
        test, finding, time = result.test, _finding(result), _time_of(result, time)
    else:
        test, finding = _test_within(passage, text, last), text
        if time:
            finding = capitalised(_without_lead(text, time))
    if last and time in (None, last.time) and _goes_on(last, passage, test, is_named=bool(result)):
        # After other findings, a bare "Negative." would not say what was.
        return last, text if last.texts and _VERDICT.match(finding) else finding
    if last and last.test and test and not last.texts:
        # The test was announced, and this is its report.
        if not {*tests_in(test)}.isdisjoint(tests_in(last.test)) and len(last.test) >= len(test):
            return last, finding
        if _TISSUE_OR_GENES.search(test) and re.search(r"(?i)biops|aspirat", last.test) and "biops" not in test.lower():
            test = f"{last.test}, {test[0].lower() + test[1:] if test[1:2].islower() else test}"
            time = time or last.time
    return _Group(passage.section, test and capitalised(abbreviated(test)), time, passage.line), finding


def _test_within(passage: StoryPart, text: str, last: _Group | None) -> str | None:
    """The test of a statement that can't be parted into a test and its finding."""
    opening = " ".join(text.split()[:_OPENING_WORDS])
    is_in_report = last and last.test and last.section == passage.section == "imaging" and last.line == passage.line
    # A report that goes on may well name a sequence, or another scan for comparison.
    if is_in_report and not tests_in(opening) and not re.search(r"\b(?:done|performed|underwent)\b", text):
        return None
    test = _first(fact.test for fact in passage.facts if fact.test and _is_name(fact.test)) or specimen_in(opening)
    return test or (view_in(text) if passage.section != "laboratory" else None)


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
    if not is_reason(result.lead) or set(plain_words(result.lead)) <= _NO_FINDING | cues("text/words"):
        return result.finding
    return f"Done {result.lead[0].lower()}{result.lead[1:]}. {result.finding}".strip()


def _goes_on(last: _Group, passage: StoryPart, test: str | None, *, is_named: bool) -> bool:
    is_laboratory = passage.section == "laboratory"
    if test:
        is_alike = is_laboratory == (last.section == "laboratory")
        is_again = telling_words(test) <= telling_words(last.test or "") and (is_alike or bool(telling_words(test)))
        shares_test = not {*tests_in(test)}.isdisjoint(tests_in(last.test or ""))
        return (
            is_again or (last.is_routine_blood_test and is_routine_blood_test(test)) or (shares_test and not is_named)
        )
    if last.is_routine_blood_test or last.test is None:
        return is_laboratory == (last.section == "laboratory")
    if _NOTHING_FOUND.fullmatch(" ".join(last.texts)):
        return False
    is_same_paragraph = last.line == passage.line
    if is_laboratory and (passage.is_row or _MEASURED.search(passage.text)):
        is_of_specimen = bool(specimen_in(last.test)) and is_same_paragraph
        return last.section == "laboratory" and (not last.texts or is_of_specimen)
    if is_laboratory:
        return not last.texts or (is_same_paragraph and last.is_of_tissue)
    return (
        last.section == passage.section
        or (is_same_paragraph and last.section != "laboratory")
        or (last.is_of_tissue and passage.section != "imaging")
    )
