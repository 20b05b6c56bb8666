"""Keeps track of the headings and lead-ins that are in force, and of where each of them ends."""

from dataclasses import dataclass
from typing import Literal

from convert.case import Sentence, Span
from convert.layout.headings import inline_headings, is_kind, part_named
from convert.layout.lead_ins import is_lead_in
from convert.layout.lines import Line, has_subject, is_clause
from convert.layout.tables import is_measurement, is_row

# A title heads the whole text, a section is a part of the record, a label says what a list is of ("Chest CT:"),
# and a lead-in is finished by each item of its list ("He denies:").
Role = Literal["title", "section", "label", "lead_in"]


@dataclass(slots=True)
class _Scope:
    line: Line
    span: Span
    role: Role
    part: str | None
    # The first of the lines below it, which shows what form the others have.
    first: Line | None = None
    # Its own line holds text that it governs.
    is_inline: bool = False
    is_used: bool = False


class Outline:
    def __init__(self, text: str) -> None:
        self._text = text
        self._open: list[_Scope] = []
        self._all: list[_Scope] = []

    @property
    def part(self) -> str | None:
        section = self._innermost("section")
        return section.part if section else None

    @property
    def lead_in(self) -> Span | None:
        scope = self._innermost("lead_in")
        return scope.span if scope else None

    @property
    def awaits_content(self) -> bool:
        """Whether the last heading governs nothing yet."""
        return bool(self._open) and not self._open[-1].is_used

    def reach(self, line: Line) -> None:
        """Closes what ends before this line."""
        if self._open:
            ended = next((at for at, scope in enumerate(self._open) if self._ends(scope, line)), len(self._open))
            del self._open[ended:]
            for scope in self._open:
                scope.first = scope.first or line

    def open(self, line: Line, span: Span, role: Role, part: str | None = None) -> None:
        if role == "section" or (role == "label" and line.content.isupper()):
            # It takes the place of its equals. Marked headings, and the parents of a list item, stay.
            # An examination also goes on after its vital signs.
            outer = "physical examination" if part == "vital signs" and span.end < line.span.end else ""
            self._open = [
                one for one in self._open if one.line.level or one.line.depth < line.depth or one.part == outer
            ]
        scope = _Scope(line, span, role, part, is_inline=role == "section" and span.end < line.span.end)
        self._open.append(scope)
        self._all.append(scope)

    def close_section(self) -> None:
        """A marked heading stays, since its writer said how far it reaches."""
        section = self._innermost("section")
        if section and not section.line.level:
            del self._open[self._open.index(section) :]

    def place(self, span: Span, lead_in: Span | None) -> Sentence:
        """The sentence with the headings that are in force."""
        if not self._open:
            return Sentence(span, lead_in=lead_in)
        section = self._innermost("section")
        scopes = [one for one in self._open if one is section or one.role == "label" or one.span == lead_in]
        for scope in scopes:
            scope.is_used = True
        headings = tuple(scope.span for scope in scopes)
        return Sentence(span, headings, section_heading=section.span if section else None, lead_in=lead_in)

    def unused(self) -> list[Sentence]:
        """What was taken for a label or a lead-in and governs nothing. A heading that is marked as one is no fact."""
        doubtful = (one for one in self._all if one.role in ("label", "lead_in") and not one.line.level)
        return [Sentence(scope.span) for scope in doubtful if not scope.is_used]

    def _innermost(self, role: Role) -> _Scope | None:
        return next((scope for scope in reversed(self._open) if scope.role == role), None)

    def _ends(self, scope: _Scope, line: Line) -> bool:
        own, first = scope.line, scope.first
        if line.level or own.level:
            return bool(line.level) and (not own.level or line.level <= own.level)
        if own.depth:
            # Some people put a list's heading and its items at the same depth.
            is_flat = scope.role != "section" and (first is None or first.depth == own.depth)
            if is_flat and line.depth == own.depth:
                is_next_label = line.content.endswith(":") or (scope.role == "lead_in" and self._ends_list(line))
                return first is not None and (is_next_label or (":" in line.content and ":" not in first.content))
            return line.depth <= own.depth and not (first is None and not line.depth and not scope.is_inline)
        if scope.role == "section" or (scope.role != "lead_in" and own.content.isupper()):
            return self._ends_section(scope, line)
        if first is None:
            return False
        if first.depth:
            return line.depth < first.depth
        is_prose = has_subject(first.content) or first.content.endswith(".")
        # Under "He denies:", each organ system may have a label and a list of its own.
        is_grouped = scope.role == "lead_in" and ":" in first.content and ":" in line.content
        if is_grouped and not (
            part_named(label := line.content.partition(":")[0] + ":") or is_lead_in(label) or is_clause(label)
        ):
            return is_row(line.content, needs_value=True)
        return not line.depth and (self._ends_list(line) or (is_prose and scope.role == "label"))

    def _ends_list(self, line: Line) -> bool:
        """Whether a line is no further item of a list that has no bullets of its own."""
        content = line.content
        is_other = (
            ":" in content
            or "?" in content
            or "|" in content
            or (content[0].isupper() and not line.depth and bool(part_named(content)))
        )
        return is_other or (line.follows_blank and not line.depth) or has_subject(content)

    def _ends_section(self, scope: _Scope, line: Line) -> bool:
        first, is_long = scope.first, is_kind(scope.part, "long")
        if line.depth or (first is None and not scope.is_inline):
            return False
        if next(inline_headings(self._text, line.span), None):
            return line.content.lower().startswith(scope.span.of(self._text).lower())
        if scope.is_inline:
            # "Heart: regular" goes on with an examination, and "Sodium 130" with the laboratory's results.
            is_own = is_row if scope.part == "physical examination" else is_measurement
            goes_on = is_own(line.content) and is_kind(scope.part, "measured") and not line.follows_blank
            return not goes_on and (not is_long or line.follows_blank or scope.part != "history of present illness")
        assert first is not None
        was_list = bool(first.depth) or not (has_subject(first.content) or first.content.endswith("."))
        if was_list and (has_subject(line.content) and ": " not in line.content[:30]):
            return bool(first.depth) or line.follows_blank or not is_long
        return line.follows_blank and not first.follows_blank and not is_long and not is_kind(scope.part, "measured")
