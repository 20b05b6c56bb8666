"""An article, whichever format it came in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from convert.case import Article
from convert.text.lexicon import any_of, cue_groups

# Private-use characters that stand in the text until the narrative has been chosen.
CITATION = "\ue000"
TABLE_START, TABLE_END = "\ue001", "\ue002"
# For something that cannot be written as text, such as a picture of a symbol, and where numbers went missing.
GAP, LOSS = "\ue003", "\ue005"
TABLE_MARK = re.compile(f"{TABLE_START}(\\d+){TABLE_END}")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NUMBERING = re.compile(r"^(?:\d{1,2}(?:\.\d{1,2})*\.?|[IVX]{1,4}\.)\s+")


@dataclass(frozen=True, slots=True)
class Paragraph:
    # The headings above it, outermost first.
    headings: tuple[str, ...]
    # A list that it leads into follows on lines of their own, each "- " and an item.
    text: str
    in_box: bool = False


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
    # Its body is pictures of pages, or what a program read from them.
    is_scanned: bool = False


def iso_date(year: str, month: str, day: str) -> str:
    """As exactly as it is given: 2016, 2016-01 or 2016-01-03. Empty without a year."""
    if month[:3].lower() in _MONTHS:
        month = str(_MONTHS.index(month[:3].lower()) + 1)
    parts = [part.zfill(2) for part in ([month, day] if month.isdecimal() else []) if part.isdecimal() and int(part)]
    return "-".join([year, *parts]) if re.fullmatch(r"\d{4}", year) else ""


def earliest_date(dates: Iterable[str]) -> str | None:
    # The suffix sorts "2016" after "2016-01-03", which says the same more exactly.
    return min(filter(None, dates), key=lambda date: f"{date}~", default=None)


def bare_heading(text: str) -> str:
    return _NUMBERING.sub("", " ".join(text.split())).strip(" :.")


@cache
def _heading_patterns() -> dict[str, re.Pattern[str]]:
    groups = cue_groups("sources/articles/headings")
    return {role: re.compile(rf"\b{any_of(words)}\b", re.IGNORECASE) for role, words in groups.items()}


def heading_roles(heading: str) -> list[str]:
    """The groups of cues/headings.txt that a heading matches, the deciding one first."""
    return [role for role, pattern in _heading_patterns().items() if pattern.search(heading)]


@lru_cache(maxsize=1024)
def heading_role(heading: str) -> str | None:
    roles = heading_roles(heading)
    # "Discussion of the case" and "Review of published cases" tell no case; "Case report and discussion" does.
    if roles[:1] == ["case"] and "discussion" in roles and not heading.lower().startswith("case "):
        return "discussion"
    return roles[0] if roles else None
