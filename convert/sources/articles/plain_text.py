"""Reads an article saved as plain text: a title, then headings and paragraphs."""

import re
from dataclasses import replace

from convert.case import Article
from convert.sources.articles.document import CITATION, Document, Paragraph, bare_heading, heading_role
from convert.sources.articles.patients import introduces_patient
from convert.sources.articles.permissions import stated_license

_LONGEST_HEADING = 90
_LONGEST_TITLE = 400
_LONGEST_ABSTRACT = 4500
# Text taken from XML often loses the break between paragraphs ("was seen.On examination") and after a subheading.
_GLUED_PARAGRAPH = re.compile(
    # This first test only spares most characters the others.
    r"(?=[A-Z✓•])(?:"
    r"(?:(?<=[A-Za-z]{2}[.?!])|(?<=[\d)\]%”°][.?!])|(?<=[/°][A-Za-z]\.)|(?<= [.]))(?<!\bSt\.)(?<!Fig\.)(?<!No\.)"
    r"(?=[A-Z][a-z]+(?:\b|An? |[A-Z][a-z])|A |[A-Z]{2,}[ -])|(?<=\. )(?=(?:Case|Patient) \d+[A-Z])|[✓•])"
)
_GLUED_HEADING = re.compile(
    r"^((?:Case|Patient) #?\d{1,2}|[A-Z][a-z-]+(?:[ ,/-]{1,2}[A-Za-z]+){0,6}?(?<=[a-z]{3}|-up))(?=An? |[A-Z][a-z]+[ ,])"
)
_STRAY_POINTER = re.compile(r"(?:Figures?|Tables?) \S{1,12}")
_RUN_IN_HEADING = re.compile(r"^([A-Z][A-Za-z ]{3,30}):\s+(?=\S)")
_FLATTENED_POWER = re.compile(r"([×x*]\s?10)([34569]|12)(?=\s?(?:/|cells|copies|[µμu]L))")
# These start with their mark and only then look behind, so that the search can skip to the marks.
_ROUND_CITATION = re.compile(r" \((?<=[a-z]{3} \()\s?\d{1,3}(?:\s?[,–-]\s?\d{1,3}){0,9}\s?\)(?=[.,])")
_RAISED_CITATION = re.compile(r"\d(?<=[a-z)]{3}\.\d)(?<!Fig\.\d)\d?(?:[.,–-]\d{1,2}){0,9}(?= ?[A-Z][a-z ]|$)")
# The number of the next heading, left at the end of a paragraph: "was well (Fig. 2).3".
_NEXT_NUMBER = re.compile(r"\d(?<=[a-z)]\.\d)(?<!Fig\.\d)(?<!No\.\d)\d?$")
_DOI = re.compile(r"^(?:doi:? ?|https?://(?:dx\.)?doi\.org/)(10\.\d{4,9}/\S*[^\s.])", re.IGNORECASE | re.MULTILINE)
_PUBLISHED = re.compile(r"^published(?: online)?:? (\d{4}-\d\d-\d\d)", re.IGNORECASE | re.MULTILINE)
_TERMS_OF_USE = re.compile(
    r"(?:distributed|licensed|published|article) under .{0,500}|^licen[sc]e:.{0,200}", re.I | re.M
)


def read_plain_text(text: str) -> Document:
    blocks = [
        [" ".join(line.split()) for line in block.splitlines()]
        for block in re.split(r"\n[^\S\n]*\n", "\n".join(text.splitlines()))
    ]
    blocks = [lines for block in blocks if (lines := list(filter(None, block)))]
    title = _take_title(blocks)
    paragraphs = _paragraphs(blocks)
    if sum(len(_ROUND_CITATION.findall(paragraph.text)) for paragraph in paragraphs) >= 4:
        paragraphs = [replace(p, text=_ROUND_CITATION.sub(CITATION, p.text)) for p in paragraphs]
    body_start = _end_of_abstract(paragraphs)
    roles = [heading_role(p.headings[0]) if p.headings else None for p in paragraphs]
    keywords = " ".join(p.text for p, role in zip(paragraphs, roles, strict=True) if role == "keywords")
    doi, published = _DOI.search(text), _PUBLISHED.search(text)
    return Document(
        article=Article(None, doi[1] if doi else None, title, published[1] if published else None),
        paragraphs=tuple(paragraphs[body_start:]),
        abstract="\n".join(paragraph.text for paragraph in paragraphs[:body_start]),
        keywords=tuple(filter(None, (keyword.strip(" .") for keyword in re.split(r"[;,·]", keywords)))),
        license=_license_in(text),
    )


def _license_in(text: str) -> str | None:
    lines = (line for line in text.split("\n") if " under " in line.lower() or line.lower().startswith("licen"))
    return next(filter(None, map(stated_license, _TERMS_OF_USE.findall("\n".join(lines)))), None)


def with_powers(text: str) -> str:
    """Plain text has lost its superscripts: "×109/L" was "×10^9/L"."""
    return _FLATTENED_POWER.sub(r"\1^\2", text)


def _take_title(blocks: list[list[str]]) -> str | None:
    if not blocks:
        return None
    first = blocks[0]
    count = next((index for index, line in enumerate(first) if _is_known_heading(line)), len(first))
    if len(" ".join(first[:count])) > _LONGEST_TITLE or " ".join(first[1:count]).endswith("."):
        count = 1
    title = " ".join(first[:count])
    if len(title) > _LONGEST_TITLE or (title.endswith(".") and introduces_patient(title[:60])):
        return None
    del first[:count]
    return re.sub(r"^(?:#+|Title:) ", "", title) or None


def _looks_like_heading(line: str) -> bool:
    heading = bare_heading(line.lstrip("# "))
    return len(line) < _LONGEST_HEADING and heading[:1].isupper() and not re.search(r"[.,;]$|: \S|\. ", line[6:])


def _is_known_heading(line: str) -> bool:
    heading = bare_heading(line.lstrip("# "))
    is_short = len(heading.split()) <= 3 and not re.search(r"(?i)\b(?:a|the|was|is)\b", heading)
    return is_short and _looks_like_heading(line) and heading_role(heading) is not None


def _paragraphs(blocks: list[list[str]]) -> list[Paragraph]:
    sections: list[tuple[tuple[str, ...], list[str]]] = [((), [])]

    def open_section(heading: str) -> None:
        # A heading straight above another is its parent, and stays so until the story ends.
        above, texts = sections[-1]
        is_parent = above and heading_role(above[0]) == "case" and (not texts or len(above) > 1)
        is_child = is_parent and heading_role(heading) in (None, "course", "case")
        sections.append(((above[0], heading) if is_child else (heading,), []))

    for lines in blocks:
        is_open = False
        for line in lines:
            run_in = _RUN_IN_HEADING.match(line)
            if len(lines) == 1 and re.fullmatch(r"[\d.,–\s]+", line):
                continue
            if (len(lines) == 1 and _looks_like_heading(line)) or _is_known_heading(line):
                open_section(bare_heading(line.lstrip("# ")))
                is_open = False
                continue
            if run_in and not is_open and heading_role(run_in[1]) not in (None, "course"):
                open_section(run_in[1])
                line = line[run_in.end() :]
            texts = sections[-1][1]
            # A line that stops in mid-sentence was wrapped.
            is_wrapped = texts and (is_open or _STRAY_POINTER.fullmatch(line))
            texts.append(f"{texts.pop()} {line}" if is_wrapped else line)
            is_open = not line.endswith((".", "?", "!", ":"))
    return [paragraph for headings, texts in sections for paragraph in _unglued(headings, texts)]


def _unglued(headings: tuple[str, ...], texts: list[str]) -> list[Paragraph]:
    paragraphs = []
    subheading: tuple[str, ...] = ()
    for text in texts:
        text = _RAISED_CITATION.sub(f"{CITATION} ", with_powers(_NEXT_NUMBER.sub("", text)))
        for part in _GLUED_PARAGRAPH.split(text):
            if (glued := _GLUED_HEADING.match(part)) and (heading_role(glued[1]) or glued[1][-1].isdigit()):
                subheading, part = (glued[1],), part[glued.end() :]
            paragraphs += [Paragraph(headings + subheading, part.strip())] if part.strip() else []
    return paragraphs


def _end_of_abstract(paragraphs: list[Paragraph]) -> int:
    """A structured abstract has the headings of an article, so it ends where they begin again."""
    end = length = 0
    seen: set[str | None] = set()
    previous: tuple[str, ...] = ()
    for index, paragraph in enumerate(paragraphs):
        heading = paragraph.headings[:1]
        role = heading_role(heading[0]) if heading else None
        if heading != previous:
            is_told = "conclusion" in seen or {"case", "keywords"} <= seen
            if (role == "introduction" and (is_told or "case" in seen)) or (role == "case" and is_told):
                return index
            previous = heading
        seen.add(role)
        if role in ("abstract", "keywords") and not seen & {"case", "introduction"}:
            end = index + 1
        length += len(paragraph.text)
        if length > _LONGEST_ABSTRACT:
            break
    return end
