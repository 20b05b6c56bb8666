"""Groups what may be known before the diagnosis under its section, test and time."""

import re
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field, replace
from itertools import takewhile

from convert.case import BACKGROUND_SECTIONS, TEST_SECTIONS, Case, Section
from convert.reports.concision import abbreviated, capitalised, concise, decluttered, uncapitalised
from convert.reports.filler import is_filler
from convert.reports.introductions import read_introduction, who_and_rest, without_padding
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
from convert.reports.legwork import is_impression, is_legwork, names_finding, step_and_result
from convert.reports.passages import StoryPart, passages
from convert.text.lexicon import any_of, cues
from convert.text.words import plain_words

# A value with a laboratory's unit: "12 g/dL".
_MEASURED = re.compile(r"\d ?(?:[mµμnp]?(?:g|mol|Eq|IU|U)|cells|fL)?/ ?(?:[dmµμu]?[Ll]|mm3|h)\b")
_TISSUE_OR_GENES = re.compile(
    r"histo|patho|cyto|biops|stain|immuno|microscop|sequenc|gen(?:e|om)|molecular|IHC", re.IGNORECASE
)
# One stain among others, which belongs with its specimen.
_STAIN = re.compile(r"^(?:\S+ ){0,2}[A-Z][\w-]*[A-Z\d] (?:\w+ )?stain|^(?:The )?(?:IHC|[Ii]mmunostain\w*) for ")
_SEQUENCE = re.compile(r"(?:(?!MR)\S+ ){0,3}\S*(?:weighted|FLAIR|DWI|T[12]W)(?!.*\bMR)")
_WORDS_OF_A_REPEAT = 10
_OPENING_WORDS = 5
_VERDICT = re.compile(
    rf"(?:All |Both |Very |Otherwise |\w+ly )*{any_of(cues('reports/summary', 'verdicts'))}\b", re.IGNORECASE
)
NOTHING_FOUND = re.compile(
    r"(?:(?:All |Both )?(?:normal|negative|unremarkable|within normal \w+)"
    r"|No (?:significant )?abnormal\w+)(?: findings)?\.",
    re.IGNORECASE,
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

    def add(self, text: str, passage: StoryPart) -> None:
        self.line = passage.line
        self.fact_ids += [fact.id for fact in passage.facts if fact.id not in self.fact_ids]
        # A fact may repeat the sentence before it, to make its pronoun clear.
        for sentence in re.split(r"(?<=[a-z)]{2}\.) (?=[A-Z])", text) if text else ():
            own = _without_lead(_without_lead(sentence, f"on {self.test}"), self.test) if self.test else sentence
            # Each fact states its time, which a note gives once.
            if self.time and self.texts:
                own = _without_lead(own, self.time)
            short = concise(own, is_of_family=self.section == "family_history")
            if self.texts and short.startswith(f"{self.texts[-1].removesuffix('.')}, "):
                self.texts[-1] = short
            elif not self._has_said(short):
                self.texts.append(short)

    def _has_said(self, sentence: str) -> bool:
        """A statement of two tests may come again with an "also"."""
        return sentence in self.texts or sentence.replace(" also ", " ") in self.texts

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
    for passage, text in _statements(case):
        # What the doctors thought of a test doesn't end its report.
        last = next((group for group in reversed(groups) if group.section != "diagnosis"), None)
        if passage.section not in TEST_SECTIONS:
            group = _story_group(passage, groups[-1] if groups else None)
        elif text:
            group, text = _test_group(passage, text, last)
            group = group if group is last else _blood_tests_before(group, text, groups) or group
        elif test := _announced_test(passage):
            group = _Group(passage.section, test, _first(fact.time for fact in passage.facts), passage.line)
        else:
            continue
        if not any(group is other for other in groups):
            groups.append(group)
        group.add(text, passage)
    return tuple(
        FindingGroup(group.section, group.test, group.time, " ".join(group.texts), tuple(group.fact_ids))
        for group in groups
        if group.texts
    )


def _statements(case: Case) -> Iterator[tuple[StoryPart, str]]:
    """Each with its words in the note. A step of the work-up has none, but may head the findings that follow it."""
    told: set[str] = set()
    earlier: set[str] = set()
    has_complaint = has_test = False
    for passage in passages(case, case.known_facts):
        text = decluttered(passage.text)
        if is_filler(text) or (text in earlier and len(text.split()) >= _WORDS_OF_A_REPEAT):
            continue
        earlier.add(text)
        if has_test and is_impression(text) and not read_result(text) and not is_legwork(text, told):
            yield replace(passage, section="diagnosis"), text
        elif passage.section in TEST_SECTIONS:
            has_test = True
            yield from _of_work_up(passage, text, told)
        elif not _is_errand(passage.section, text, told, has_test=has_test):
            for part, words in _of_story(passage, text, has_complaint=has_complaint):
                has_complaint = has_complaint or part.section == "chief_complaint"
                yield part, words
        told.update(plain_words(text))


def _of_work_up(passage: StoryPart, text: str, told: Set[str]) -> Iterator[tuple[StoryPart, str]]:
    result = read_result(text)
    if not result and is_legwork(text, told):
        yield replace(passage, text=text), ""
    elif not result and (parted := step_and_result(text, told)):
        for part in parted:
            yield from _of_work_up(passage, part, told)
    else:
        yield from ((passage, part) for part in by_test(text))


def _is_errand(section: Section, text: str, told: Set[str], *, has_test: bool) -> bool:
    """A step of this work-up that orders a test or asks for an opinion. Any other step may be a treatment."""
    if section in BACKGROUND_SECTIONS or not (has_test or section == "physical_exam"):
        return False
    return is_legwork(text, told) and bool(tests_in(text) or re.search(r"consult|evaluation|meeting", text))


def _announced_test(passage: StoryPart) -> str | None:
    is_done = not re.search(r"\b(?:[Nn]o|not|offered|delayed)\b", passage.text)
    test = _test_within(passage, passage.text, None) if is_done else None
    return test and capitalised(abbreviated(test))


def _of_story(passage: StoryPart, text: str, *, has_complaint: bool) -> Iterator[tuple[StoryPart, str]]:
    """Who came goes to the demographics, and the first reason for coming is the complaint."""
    section = passage.section
    if section == "chief_complaint" and has_complaint and all(fact.visibility != "opening" for fact in passage.facts):
        # What else happened at the visit, or at a later one, is part of the story.
        section = "present_illness"
    if introduction := read_introduction(text):
        who, history, text = introduction
        if history:
            yield replace(passage, section="past_history"), history
        if who and text:
            section = "present_illness" if has_complaint else "chief_complaint"
    else:
        who, text = who_and_rest(text, is_who=section == "demographics")
    if who:
        yield replace(passage, section="demographics"), who
    if text and section == "chief_complaint":
        yield replace(passage, section=section), without_padding(text)
    elif text:
        yield replace(passage, section="past_history" if section == "demographics" else section), text


def _first(values: Iterable[str | None]) -> str | None:
    return next(filter(None, values), None)


def _story_group(passage: StoryPart, last: _Group | None) -> _Group:
    time = _first(fact.time for fact in passage.facts)
    goes_on = last and last.section == passage.section and time in (None, last.time)
    return last if last and goes_on else _Group(passage.section, None, time, passage.line)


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
    if last and last.line == passage.line and _is_part_of(last, text):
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
        if _share_test(test, last.test) and len(last.test) >= len(test):
            return last, finding
        if _is_study_of(test, last.test):
            test = f"{last.test}, {uncapitalised(test) if test[1:2].islower() else test}"
            time = time or last.time
    return _Group(passage.section, test and capitalised(abbreviated(test)), time, passage.line), finding


def _share_test(one: str, other: str) -> bool:
    return not {*tests_in(one)}.isdisjoint(tests_in(other))


def _is_study_of(test: str, sampling: str) -> bool:
    """As "histology" is of "liver biopsy"."""
    is_sample = re.search(r"(?i)biops|aspirat", sampling)
    return bool(is_sample and _TISSUE_OR_GENES.search(test)) and "biops" not in test.lower()


def _is_part_of(last: _Group, text: str) -> bool:
    """Whether it tells of one stain of a specimen, or of one sequence of a scan."""
    if last.is_of_tissue:
        return bool(_STAIN.search(text))
    return bool(re.search(r"MR|(?i:resonance)", last.test or "") and _SEQUENCE.match(text))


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
    if not is_reason(result.lead) or not (names_finding(result.lead) or re.search(r"\d", result.lead)):
        return result.finding
    return f"Done {uncapitalised(result.lead)}. {result.finding}".strip()


def _goes_on(last: _Group, passage: StoryPart, test: str | None, *, is_named: bool) -> bool:
    """Whether a statement continues the last group. With `is_named`, it is about `test` and doesn't only mention it."""
    is_laboratory = passage.section == "laboratory"
    if test:
        is_alike = is_laboratory == (last.section == "laboratory")
        is_again = telling_words(test) <= telling_words(last.test or "") and (is_alike or bool(telling_words(test)))
        is_more_blood = last.is_routine_blood_test and is_routine_blood_test(test)
        return is_again or is_more_blood or (not is_named and _share_test(test, last.test or ""))
    if not last.texts and last.test and not last.is_routine_blood_test:
        # It was announced, and this is its report, unless it is a value of the blood.
        return last.section == "laboratory" or not (passage.is_row or _MEASURED.search(passage.text))
    if last.is_routine_blood_test or last.test is None:
        return is_laboratory == (last.section == "laboratory")
    if NOTHING_FOUND.fullmatch(" ".join(last.texts)):
        return False
    is_same_paragraph = last.line == passage.line
    if is_laboratory and (passage.is_row or _MEASURED.search(passage.text)):
        return last.section == "laboratory" and is_same_paragraph and bool(specimen_in(last.test))
    if is_laboratory:
        return is_same_paragraph and last.is_of_tissue
    return (
        last.section == passage.section
        or (is_same_paragraph and last.section != "laboratory")
        or (last.is_of_tissue and passage.section != "imaging")
    )
