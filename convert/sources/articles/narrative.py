"""Finds the paragraphs that tell the case."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from convert.sources.articles.document import CITATION, Paragraph, heading_role, heading_roles
from convert.sources.articles.patients import introduces_patient, refers_to_patient
from convert.text.lexicon import any_of, cue_pattern, cues

_COMMENTARY = ("discussion", "conclusion")
PAST = re.compile(r"\b(?:was|were|had|showed|revealed|underwent|presented|demonstrated|confirmed)\b")
_PRESENT = re.compile(r"\b(?:is|are|has been|have been|can|may|should|usually|often|typically)\b")
_METHOD = any_of(cues("sources/articles/subjects", "method"))
_AUTHORS = rf"(?:[\w'’-]+ ){{1,3}}et al\b\.?,?(?: ?[\[(]?[{CITATION}\d][{CITATION}\d,–-]*[\])]?)?"
_CREDIT = re.compile(
    rf"\b{_METHOD},? (?:\w+ ){{0,3}}(?:of|by|from) {_AUTHORS}|(?<=[\w,] )(?:according to|as described by) {_AUTHORS}"
    rf"|\bthe {_AUTHORS}(?:['’]s)? (?:\w+ )?{_METHOD}\b|(?<=\(){_AUTHORS}"
)


@dataclass(frozen=True)
class ArticleParts:
    introduction: list[Paragraph]
    narrative: list[Paragraph]
    discussion: list[Paragraph]


def divide(paragraphs: Sequence[Paragraph]) -> ArticleParts:
    paragraphs = [paragraph for paragraph in paragraphs if not (paragraph.in_box and _is_lesson(paragraph))]
    roles = [_role(paragraph) for paragraph in paragraphs]
    told = list(_under_case_headings(paragraphs, roles))
    opening = " ".join(paragraphs[index].text for index in told[:3])
    if not introduces_patient(opening):
        unheaded = list(_after_introduction(paragraphs, roles))
        if not refers_to_patient(opening):
            # A report on a family speaks of no one patient.
            told = unheaded or told
        elif unheaded and unheaded[0] < told[0] and "introduction" not in roles[unheaded[0] : told[0]]:
            told = sorted({*unheaded, *told})
    chosen = set(told)
    rest = [index for index, role in enumerate(roles) if index not in chosen and role not in ("back_matter", "methods")]
    start = told[0] if told else 0
    return ArticleParts(
        [paragraphs[index] for index in rest if index < start],
        [paragraphs[index] for index in told],
        [paragraphs[index] for index in rest if index > start],
    )


def _role(paragraph: Paragraph) -> str | None:
    """The role of the innermost heading that tells a case or ends one."""
    roles = [heading_role(heading) for heading in paragraph.headings]
    if roles and roles[0] in _COMMENTARY:
        # Some journals tell the case under "Results and discussion".
        return "case" if "case" in roles and "result" in paragraph.headings[0].lower() else roles[0]
    if "case" in roles and roles[-1] == "introduction":
        return "case"
    deciding = [role for role in roles if role not in (None, "course")]
    return deciding[-1] if deciding else "course" if "course" in roles else None


def _under_case_headings(paragraphs: Sequence[Paragraph], roles: list[str | None]) -> Iterator[int]:
    is_inside = False
    closed: tuple[str, ...] | None = None
    for index, (paragraph, role) in enumerate(zip(paragraphs, roles, strict=True)):
        also_discusses = any("discussion" in heading_roles(heading) for heading in paragraph.headings)
        if role == "case" and paragraph.headings != closed:
            if is_inside and also_discusses and _is_general(paragraph.text):
                closed = paragraph.headings
            elif not _is_review(paragraph):
                is_inside = True
                yield index
        elif role in _COMMENTARY:
            is_inside = False
        elif is_inside and _carries_on(paragraph, role):
            yield index


def _after_introduction(paragraphs: Sequence[Paragraph], roles: list[str | None]) -> Iterator[int]:
    """With no heading to go by, the case runs from where a patient is introduced to where the text turns general."""
    starts = [
        index
        for index, (paragraph, role) in enumerate(zip(paragraphs, roles, strict=True))
        if role in (None, "course", "case", "introduction", "methods")
        and any(introduces_patient(line) and not is_about_others(line) for line in paragraph.text.split(". "))
    ]
    if not starts:
        return
    # An abstract's or an introduction's "we report a 40-year-old man" only announces the case.
    last_introduction = max((index for index in range(starts[-1]) if roles[index] == "introduction"), default=-1)
    telling = [index for index in starts if index > last_introduction and not _is_general(paragraphs[index].text)]
    start = telling[0] if telling else starts[-1]
    yield start
    for index in range(start + 1, len(paragraphs)):
        paragraph, role = paragraphs[index], roles[index]
        is_same_section = paragraph.headings == paragraphs[start].headings
        if role in _COMMENTARY or (is_same_section and _is_general(paragraph.text)):
            return
        if is_same_section or _carries_on(paragraph, role):
            yield index


def _carries_on(paragraph: Paragraph, role: str | None) -> bool:
    if role not in (None, "course") or _is_review(paragraph):
        return False
    is_results = any("result" in heading.lower() for heading in paragraph.headings)
    return role == "course" or not is_results or refers_to_patient(paragraph.text) or not _is_general(paragraph.text)


def _is_general(text: str) -> bool:
    """Whether a paragraph is about the disease, as against this patient."""
    text = _uncredited(text).partition("\n")[0]
    cites = text.count(CITATION) + len(re.findall(r"\[\d|et al", text))
    own = len(PAST.findall(text))
    return cites + len(_PRESENT.findall(text)) > own + 2 * refers_to_patient(text) or (cites > 1 and cites * 2 > own)


def _is_review(paragraph: Paragraph) -> bool:
    text = _uncredited(paragraph.text)
    cites = text.count(CITATION) + len(re.findall(r"\[\d", text)) + 2 * is_about_others(text)
    return (
        cites > len(PAST.findall(text))
        and _is_general(text)
        and not refers_to_patient(text)
        and not introduces_patient(text)
        and not _is_finding(re.split(r"(?<=\.) (?=[A-Z])", text, maxsplit=1)[0])
    )


def _is_finding(sentence: str) -> bool:
    """Whether it tells what was found, and cites nobody for it."""
    is_cited = re.search(rf"{CITATION}|\[\d|\b(?:patients|cases|stud(?:y|ies)|first)\b", sentence)
    return bool(PAST.search(sentence)) and not is_cited and not is_about_others(sentence)


def is_about_others(sentence: str) -> bool:
    return bool(cue_pattern("sources/articles/subjects", "literature").search(_uncredited(sentence).lower()))


def _uncredited(text: str) -> str:
    """Without the authors who are named only for their method: "stage 2 by the scale of Roe et al. [4]"."""
    return _CREDIT.sub("", text) if "et al" in text else text


def _is_lesson(paragraph: Paragraph) -> bool:
    """Whether a box sums the article up or teaches, as against telling a part of the case."""
    title = paragraph.headings[-1] if paragraph.headings else ""
    is_titled = cue_pattern("sources/articles/subjects", "lessons").search(title.lower())
    is_general = _is_general(paragraph.text) and heading_role(title) != "course"
    return bool(is_titled) or is_general or heading_role(title) not in (None, "case", "course")
