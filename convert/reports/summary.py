"""A case as Markdown under MedR-Bench's headings, for a clinician or a model to read."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby

from convert.case import TEST_SECTIONS, Case, Section
from convert.reports.concision import capitalised, uncapitalised
from convert.reports.findings import NOTHING_FOUND, FindingGroup, finding_groups
from convert.reports.introductions import one_description, read_introduction
from convert.reports.investigations import tests_in
from convert.text.lexicon import cue_pattern

TESTS_HEADING = "Ancillary Tests"
_PATIENT = "Patient Information"
_COMPLAINT = "Chief Complaint"
_PRESENT_ILLNESS = "History of Present Illness"
_EXAMINATION = "Physical Examination"
_COURSE = "Course During the Work-up"
_IMPRESSION = "Impression at the Time"
_HEADINGS: Mapping[str, tuple[Section, ...]] = {
    _PATIENT: ("demographics",),
    _COMPLAINT: ("chief_complaint",),
    _PRESENT_ILLNESS: ("present_illness", "diagnosis", "treatment", "outcome", "other"),
    "Past Medical History": ("past_history", "medications", "allergies"),
    "Personal History": ("social_history",),
    "Family History": ("family_history",),
    _EXAMINATION: ("vital_signs", "physical_exam"),
}
_HEADING_OF = {section: heading for heading, sections in _HEADINGS.items() for section in sections}
_WORDS_OF_A_VERDICT = 4
_FEWEST_NORMAL = 2
_NO_KIND = frozenset({"test", "testing", "scan", "study", "analysis", "investigation", "workup", "panel", "profile"})
# Headings, each with a group of cues in summary.txt.
_FOUND_BY = ("Operative findings", "Pathology", "Imaging")


def case_summary(case: Case, groups: Sequence[FindingGroup]) -> str:
    """All that may be known before the diagnosis. The history comes first, so a harness can cut it off at the tests."""
    parts: dict[str, list[str]] = {heading: [] for heading in _HEADINGS}
    # What happens later in an exam item is the point of its question, so it stays in the history.
    work_up = _start_of_work_up(groups) if len(case.known_facts) < len(case.facts) else len(groups)
    later: dict[str, list[str]] = {_COURSE: [], _IMPRESSION: []}
    for number, group in enumerate(groups):
        heading = _HEADING_OF.get(group.section)
        if number > work_up and (heading == _PRESENT_ILLNESS or (heading == _EXAMINATION and group.time)):
            later[_IMPRESSION if group.section == "diagnosis" else _COURSE].append(group.text)
        elif heading:
            parts[heading].append(group.text)
    told = [sentence for text in parts[_PATIENT] for sentence in re.split(r"(?<=[a-z)]{2}\.) (?=[A-Z\d])", text)]
    parts[_PATIENT] = [one_description(told, case.patient)]
    parts[_COMPLAINT] = parts[_COMPLAINT] or _complaint_in(case.initial_presentation)
    results = groupby((group for group in groups if group.section in TEST_SECTIONS), _test_heading)
    reports = [(name, " ".join(group.text for group in alike)) for name, alike in results]
    tests = "".join(_test_line(name, text) for name, text in _with_normal_together(reports))
    return "\n".join([*_lines(parts), f"- **{TESTS_HEADING}:**{tests or ' None recorded.'}", *_lines(later)])


def _with_normal_together(reports: Sequence[tuple[str, str]]) -> Sequence[tuple[str, str]]:
    """Tests that found nothing share a last line. One that was done again stays in its place in time."""
    kinds = Counter(kind for name, _ in reports for kind in {*tests_in(name)} - _NO_KIND)
    normal = [
        name
        for name, text in reports
        if NOTHING_FOUND.fullmatch(text) and all(kinds[kind] <= 1 for kind in tests_in(name))
    ]
    if len(normal) < _FEWEST_NORMAL:
        return reports
    others = [(name, text) for name, text in reports if name not in normal or not NOTHING_FOUND.fullmatch(text)]
    return [*others, ("Normal or negative", f"{'; '.join(normal)}.")]


def _test_line(heading: str, text: str) -> str:
    """ "Blood tests, including urea and sodium: Normal." gives "Blood tests: Normal (including urea and sodium)." """
    listed = re.fullmatch(r"(?P<test>.+?),? (?P<parts>including .+[^)])", heading)
    if listed and len(text.split()) <= _WORDS_OF_A_VERDICT:
        heading, text = listed["test"], f"{text.removesuffix('.')} ({listed['parts']})."
    return f"\n  - **{heading}:** {text}"


def _lines(parts: Mapping[str, Sequence[str]]) -> list[str]:
    return [f"- **{heading}:** {' '.join(texts)}" for heading, texts in parts.items() if any(texts)]


def _complaint_in(opening: str) -> list[str]:
    """For a case none of whose facts gives the reason for the visit."""
    introduction = read_introduction(opening.partition(". ")[0].removesuffix(".") + ".")
    return [introduction.complaint] if introduction and introduction.complaint else []


def _start_of_work_up(groups: Sequence[FindingGroup]) -> int:
    """The first test after the complaint and the fullest examination. Tests before those belong to earlier visits."""
    sections = [group.section for group in groups]
    examinations = (number for number, section in enumerate(sections) if section == "physical_exam")
    fullest = max(examinations, key=lambda number: len(groups[number].text), default=0)
    met = max(fullest, sections.index("chief_complaint") if "chief_complaint" in sections else 0)
    return next((number for number in range(met, len(groups)) if sections[number] in TEST_SECTIONS), len(groups))


def _test_heading(group: FindingGroup) -> str:
    # "Since the cultures were sterile" is a reason, and no time.
    is_time = group.time and not re.search(r"\b(?:was|were|could|had|seen)\b", group.time)
    time = f" ({uncapitalised(group.time)})" if group.time and is_time else ""
    # "Microscopically" opens a sentence, and "Microscopic findings" heads one.
    test = re.sub(r"^(\w+?(?:ic|ive|ss))(?:al)?ly$", r"\1 findings", group.test or "")
    return f"{test or _kind_of_test(group)}{time}"


def _kind_of_test(group: FindingGroup) -> str:
    """A heading for findings that name no test."""
    if group.section == "laboratory":
        return "Laboratory tests"
    if group.section == "imaging" and tests_in(group.text):
        return "Imaging"
    told = f"{group.time} {group.text}".lower()
    return next(
        (heading for heading in _FOUND_BY if cue_pattern("reports/summary", heading).search(told)), "Other findings"
    )


def structured_text(case: Case) -> str:
    """The summary, and then what the doctor is not told."""
    closing = {
        "Differential Diagnosis": "; ".join(map(capitalised, case.differential)),
        "Diagnostic Reasoning": "".join(f"\n  {line}" for line in (case.reasoning or "").splitlines()),
        "Final Diagnosis": case.diagnosis,
        "Treatment": case.treatment,
        "Outcome": case.outcome,
    }
    lines = (f"- **{heading}:** {text}".replace(" \n", "\n") for heading, text in closing.items() if text)
    return "\n".join([case_summary(case, finding_groups(case)), *lines])
