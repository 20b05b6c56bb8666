"""Tells a table's rows and headings from prose, and works out which headings govern which row."""

import re
from functools import cache

from convert.case import Sentence, Span
from convert.grammar.word_classes import verb_forms
from convert.text.lexicon import any_of, cues

_WORDS = re.compile(r"[\w'’-]+")
_SENTENCE_END = re.compile(r"""[a-z0-9)%][.?!]["”’]? [A-Z][a-z]* |\?""")
_BRACKETS = re.compile(r"\([^()]*\)")
_NUMBER = r"(?:[<>≤≥~=] ?)?[-+−–]?\.?\d"
_POINTER = re.compile(r"\b(?:below|follows|following|shown|listed)\b|:$")
_MAX_ROW_WORDS = 14


@cache
def _value_pattern() -> re.Pattern[str]:
    result = any_of(cues("text/tables", "results"))
    return re.compile(rf" (?:{_NUMBER}|(?:{result}|\++|[↑↓]+)(?: ?\([^()]*\))?$)", re.IGNORECASE)


def label_and_value(row: str) -> tuple[str, str] | None:
    """Cut "Na+: 139 mEq/L" or "Nitrites negative" in two."""
    masked = _BRACKETS.sub(lambda brackets: "(" + "x" * (len(brackets[0]) - 2) + ")", row)
    colon = masked.find(": ")
    if colon > 0:
        return row[:colon].strip(), row[colon:].lstrip(": ")
    value = _value_pattern().search(masked)
    return (row[: value.start()].rstrip(" =,"), row[value.start() :].lstrip(" =")) if value else None


def cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip().removeprefix("|").removesuffix("|").split("|")]


def is_row(line: str) -> bool:
    if "|" in line and "?" not in line:
        return True
    if line.endswith(":") or _SENTENCE_END.search(line) or len(line) > 300:
        return False
    words = _WORDS.findall(_BRACKETS.sub("", line).lower())
    parts = label_and_value(line)
    if not cues("text/words", "be", "have", "subject pronouns").isdisjoint(words) or len(words) > _MAX_ROW_WORDS:
        return False
    # In "Pain for 9 months", the number is no value.
    if parts is None or (
        ": " not in line and parts[0].rpartition(" ")[2].lower() in cues("text/words", "prepositions")
    ):
        return False
    return not line.endswith(".") or (": " in line and any(map(str.isdigit, parts[1][:3])))


def is_heading(line: str, following: str, in_columns: bool) -> bool:
    if not following or len(line) > 200 or _SENTENCE_END.search(line) or line.endswith("."):
        return False
    if line.lower().rstrip(":") in cues("text/sections", "headings"):
        return True
    if "|" in line:
        has_values = any(
            re.match(r"[<>]? ?[\d.,]+(?![\d.,]| ?(?:h|hours?|days?|weeks?|months?|years?)\b|st|nd|rd|th)", cell)
            for cell in cells(line)[1:]
        )
        return "|" in following and not in_columns and not has_values
    words = _WORDS.findall(line.lower())
    if len(words) > 8 or not cues("text/words", "be", "have", "subject pronouns").isdisjoint(words):
        return False
    if line.endswith(":"):
        return words[-1:] == [] or not is_table_title(line, following) or table_title(line) == line[:-1]
    return label_and_value(line) is None and (is_row(following) or following.lower().rstrip(":") in cues("text/tables"))


def is_table_title(sentence: str, following: str) -> bool:
    """Whether the last sentence of a line does no more than introduce the table below it."""
    starts_table = is_row(following) or (0 < len(following.split()) <= 8 and following[-1] not in ".?")
    if not starts_table or len(sentence) > 200 or "?" in sentence or not _POINTER.search(sentence):
        return False
    words = _WORDS.findall(table_title(sentence).lower())
    verbs = (
        cues("text/words", "be", "have", "subject pronouns", "interrogatives") | verb_forms("finding") | _told_verbs()
    )
    return len(words) <= 14 and verbs.isdisjoint(words)


@cache
def _told_verbs() -> frozenset[str]:
    forms = verb_forms("usual", "personal", "speech") - verb_forms("doubtful")
    return frozenset(form for form in forms if form.endswith("s") and form not in ("reports", "notes"))


def table_title(heading: str) -> str:
    """What a heading says beyond introducing rows: "Urinalysis shows the following:" gives "Urinalysis"."""
    words = heading.rstrip(":. ").split()
    while words and words[-1].lower().strip(",") in cues("text/tables", "introducing"):
        words.pop()
    title = " ".join(words).rstrip(",")
    return "" if cues("text/tables", "generic").issuperset(_WORDS.findall(title.lower())) else title


def _starts_with(label: str, group: str) -> bool:
    words = _WORDS.findall(label.lower())
    return any(" ".join(words[:count]) in cues("text/tables", group) for count in (1, 2))


class Headings:
    """The headings in force while a text is read line by line. One that governs nothing comes back as a sentence."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._open: dict[str, Span] = {}
        self._unused: set[Span] = set()

    @property
    def has_columns(self) -> bool:
        return "columns" in self._open

    def open_title(self, title: Span) -> None:
        self._keep("section")
        self._add("title", title)

    def open(self, heading: Span) -> None:
        name = heading.of(self._text).lower().rstrip(":")
        if "|" in name:
            self._add("columns", heading)
        elif name in cues("text/tables", "families"):
            self._add("family", heading)
        elif name in cues("text/sections", "headings"):
            self._keep()
            self._add("section", heading)
        elif self._is_stray(heading):
            self._unused.add(heading)
        elif self._open.get("group") in self._unused and "subgroup" not in self._open:
            self._add("subgroup", heading)
        else:
            self._keep("section", "title")
            self._add("group", heading)

    def above_row(self, row: Span) -> tuple[Span, ...]:
        label = row.of(self._text)
        if not _starts_with(label, "parts"):
            self._open.pop("family", None)
        if "|" not in label:
            self._open.pop("columns", None)
        is_blood_count = _starts_with(label, "whole blood")
        return self._use([span for span in self._open.values() if not (is_blood_count and self._is_serum(span))])

    def above_prose(self) -> tuple[Span, ...]:
        return self._use(list(self._open.values()))

    def end_block(self) -> None:
        if self._open.get("group") not in self._unused:
            self._keep("section", "title")

    def end_table(self) -> None:
        """Prose ends a table, but a heading straight above the prose is the prose's own."""
        group = self._open.get("group")
        self._keep("section", *(["group"] if group in self._unused else []))

    def unused(self) -> list[Sentence]:
        return [Sentence(span) for span in self._unused]

    def _is_stray(self, heading: Span) -> bool:
        """A line with no value between a table's rows, such as "Casts RBC and granular", heads nothing."""
        line = heading.of(self._text)
        words = _WORDS.findall(line.lower())
        names_panel = not cues("text/tables", "generic", "specimens", "panels").isdisjoint(set(words) - {"and", "of"})
        return (
            len(words) > 3
            and not line.endswith(":")
            and not names_panel
            and cues("text/words", "time units").isdisjoint(words)
        )

    def _is_serum(self, heading: Span) -> bool:
        return heading.of(self._text).lower().rstrip(":") in ("serum", "plasma")

    def _add(self, role: str, heading: Span) -> None:
        self._open[role] = heading
        self._unused.add(heading)

    def _keep(self, *roles: str) -> None:
        self._open = {role: span for role, span in self._open.items() if role in roles}

    def _use(self, headings: list[Span]) -> tuple[Span, ...]:
        self._unused.difference_update(headings)
        return tuple(sorted(headings))
