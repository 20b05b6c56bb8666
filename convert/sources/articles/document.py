"""An article, whichever format it came in."""

import re
from dataclasses import dataclass
from functools import cache

from convert.case import Article
from convert.text.lexicon import any_of, cue_groups

# Private-use characters that stand in the text until the narrative has been chosen.
CITATION = "\ue000"
TABLE_START, TABLE_END = "\ue001", "\ue002"
TABLE_MARK = re.compile(f"{TABLE_START}(\\d+){TABLE_END}")

_NUMBERING = re.compile(r"^(?:\d{1,2}(?:\.\d{1,2})*\.?|[IVX]{1,4}\.)\s+")


@dataclass(frozen=True, slots=True)
class Paragraph:
    # The headings above it, outermost first.
    headings: tuple[str, ...]
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    article: Article
    paragraphs: tuple[Paragraph, ...]
    abstract: str = ""
    keywords: tuple[str, ...] = ()
    license: str | None = None
    journal: str = ""
    authors: tuple[str, ...] = ()
    # The lines of each table, which a mark in the text calls up by position. Empty unless it holds a patient's results.
    tables: tuple[tuple[str, ...], ...] = ()


def bare_heading(text: str) -> str:
    return _NUMBERING.sub("", " ".join(text.split())).strip(" :.")


@cache
def _heading_patterns() -> dict[str, re.Pattern[str]]:
    groups = cue_groups("sources/articles/headings")
    return {role: re.compile(rf"\b{any_of(words)}\b", re.IGNORECASE) for role, words in groups.items()}


def heading_roles(heading: str) -> list[str]:
    """The groups of cues/headings.txt that a heading matches, the deciding one first."""
    return [role for role, pattern in _heading_patterns().items() if pattern.search(heading)]


def heading_role(heading: str) -> str | None:
    roles = heading_roles(heading)
    # "Discussion of the case" and "Review of published cases" tell no case; "Case report and discussion" does.
    if roles[:1] == ["case"] and "discussion" in roles and not heading.lower().startswith("case "):
        return "discussion"
    return roles[0] if roles else None
