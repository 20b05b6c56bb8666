"""Finds a table's title and headings, and works out which of them govern which row."""

import re
from functools import lru_cache

from convert.case import Sentence, Span
from convert.grammar.word_classes import word_classes
from convert.layout.headings import part_named
from convert.layout.lines import Line, is_clause, sure_verbs, words_in
from convert.layout.tables import SENTENCE_END, cells, is_row, is_stray_row, label_and_value
from convert.text.durations import HOUR_OR_LONGER
from convert.text.lexicon import cue_groups, cue_pattern, cues

_POINTER = re.compile(r"\b(?:(?<!from )below|follows|the following|shown|listed)\b|:$")
_LAST_CLAUSE = re.compile(r"(?:[,;] and|,? and|[,;]) (?=\S)")
_WORD = re.compile(r"\([^()]*\)|[^\s()]+")
_CELL_VALUE = re.compile(rf"[<>]? ?[\d.,]+(?![\d.,]| ?(?:h|{HOUR_OR_LONGER}s?)\b|st|nd|rd|th)")
_SPACED_VALUE = re.compile(r"(?<!\sx)(?<![×–-]) [<>]? ?\d")
_WHITE_CELL = re.compile(r"(?:neutrophil|lymphocyte|monocyte|eosinophil|basophil)s?\b", re.IGNORECASE)
_TIME_IN_TITLE = re.compile(rf"\b(?:on|at|after|before|\w+ {HOUR_OR_LONGER}s?) (?!room)")
_TIME = re.compile(
    r"(?:(?:hospital |post-?operative )?(?:day|week|month|hour|visit) \d+|(?:on|at|after|before|during|upon) .*"
    r"|.* (?:ago|later|earlier)|today|yesterday|now|current|baseline|admission|initial)$",
    re.IGNORECASE,
)


def is_column_headings(line: Line, following: Line) -> bool:
    """Whether a table's first line names its columns. Markdown rules it off even where it doesn't."""
    if "|" not in following.content:
        return False
    first, *others = cells(line.content)
    if not table_title(first) or first.lower() in cues("text/tables", "row names", "row kinds"):
        return True
    results = cues("text/tables", "results") | {"yes", "no"}
    has_values = any(_CELL_VALUE.match(name) or name.lower() in results for name in others)
    if line.is_ruled:
        return not has_values or len(others) > 1
    return not has_values and (len(others) > 1 or not table_title("".join(others)))


def is_table_heading(line: str, following: str | None = None) -> bool:
    """Without a colon, only a specimen, a panel or a time is a heading. Any other line is a row that we can't read."""
    words = words_in(line)
    if not words or len(words) > 8 or line.endswith(".") or SENTENCE_END.search(line) or is_clause(line):
        return False
    if line.endswith(":"):
        return True
    if following is not None and not is_row(following) and following.lower().rstrip(":") not in cues("text/tables"):
        return False
    if _TIME.match(line) and ": " not in line and not is_row(" ".join(line.split()[2:])):
        return True
    named = cues("text/tables", "specimens", "families", "panels", "generic")
    head = re.split(r" (?:on|at|in|of|from|after|with) ", " ".join(words))[0].split()
    return label_and_value(line) is None and (head[-1] in named or " ".join(head[-2:]) in named)


def names_columns(line: str, following: str) -> bool:
    """Whether a table's first line heads columns that only spaces part: "Right side Left side" over "Grip 5/5 3/5"."""
    values = _SPACED_VALUE.findall(re.sub(r"\([^()]*\)", "", following))
    is_words = len(line.split()) > 2 and ", " not in following and label_and_value(line) is None and is_stray_row(line)
    return is_words and is_row(following) and (len(values) > 1 or "normal range" in line.lower())


def title_in(text: str, sentence: Span, following: str) -> tuple[Span | None, Span] | None:
    """If a sentence introduces the table below it: what else it says, which may be nothing, and the table's title."""
    words = sentence.of(text)
    starts_table = is_row(following) or (0 < len(following.split()) <= 8 and following[-1] not in ".?")
    if not starts_table or part_named(following) or len(words) > 400 or "?" in words or not _POINTER.search(words):
        return None
    if _only_introduces(words):
        return None, sentence
    for joint in reversed(list(_LAST_CLAUSE.finditer(words))):
        before, after = words[: joint.start()], words[joint.end() :]
        has_own_subject = words_in(after)[:1] and words_in(after)[0] not in sure_verbs() | cues(
            "text/tables", "introducing"
        )
        if has_own_subject and is_clause(before) and is_clause(after) and _only_introduces(after):
            return Span(sentence.start, sentence.start + joint.start()), Span(
                sentence.start + joint.end(), sentence.end
            )
    # "An amniocentesis is done in the clinic and shows:" stays a sentence, and its subject is the title.
    verb = next((word for word in _WORD.finditer(words) if word[0].lower() in sure_verbs()), None)
    subject = words[: verb.start()].rstrip() if verb else ""
    names_test = not cues("text/tables", "specimens", "panels").isdisjoint(words_in(subject)[-2:])
    return (
        (sentence, Span(sentence.start, sentence.start + len(subject))) if names_test and "," not in subject else None
    )


def _only_introduces(sentence: str) -> bool:
    title = table_title(sentence)
    words = words_in(title)
    has_verb = any("s" in word_classes(word).forms and not word_classes(word).noun for word in words)
    is_told = has_verb or is_clause(title) or words[:1] == ["patient"]
    return len(words) <= 14 and not is_told and cues("text/words", "interrogatives").isdisjoint(words)


@lru_cache(maxsize=256)
def table_title(heading: str) -> str:
    """The specimen, test or time that a heading gives: "Results of a urinalysis are:" gives "Urinalysis"."""
    words: list[str] = _WORD.findall(heading.rstrip(":. "))
    while words and words[-1].lower().strip(",") in cues("text/tables", "introducing"):
        words.pop()
    plain = [word.lower().strip(",") for word in words]
    telling = [at for at, word in enumerate(plain) if word not in cues("text/tables", "generic", "introducing")]
    if not telling:
        return ""
    start, end = _title_start(plain, telling[0]), telling[-1] + 1
    # "Serum studies" is "Serum" and "Next day, tests" is "Next day", but "Liver tests" is not "Liver".
    if " ".join(plain[start:end]) not in cues("text/tables", "specimens") and not words[end - 1].endswith(","):
        end = len(words)
    title = " ".join(words[start:end]).rstrip(",")
    if title.lower() == "blood":
        return ""
    return title[0].upper() + title[1:] if start and title.partition(" ")[0].islower() else title


def _title_start(words: list[str], telling: int) -> int:
    """ "Tests done on admission" is "On admission", and "The results of a basic panel" is "Basic panel"."""
    if words[telling] in cues("text/words", "prepositions", "numbers", "adverbs") or words[telling][:1].isdigit():
        return telling - (telling > 0 and words[telling - 1] in ("in", "for", "with", "a", "an", "the"))
    owners = cues("text/words", "determiners") | {"of", "following", "patient's", "patient’s"}
    start = max((at + 1 for at in range(telling) if words[at] in owners), default=0)
    # "The next morning" keeps its article.
    return start - (start > 0 and not cues("text/words", "time units").isdisjoint(words[telling : telling + 2]))


def _starts_with(label: str, group: str) -> bool:
    words = words_in(label)
    return any(" ".join(words[:count]) in cues("text/tables", group) for count in (1, 2))


class TableHeadings:
    """The headings in force while a table is read line by line. One that governs nothing comes back as a sentence."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._open: dict[str, Span] = {}
        self._unused: set[Span] = set()
        self._last_family: Span | None = None
        self.has_rows = False

    @property
    def has_title(self) -> bool:
        """Whether a title is still waiting for its table."""
        return self._open.get("title") in self._unused

    @property
    def has_headings(self) -> bool:
        return bool(self._open)

    @property
    def is_open(self) -> bool:
        return self.has_rows or bool(self._open)

    def open_title(self, title: Span, *, is_quoted: bool) -> None:
        """A title that `is_quoted` from a sentence is not lost if it governs nothing."""
        self._open = {"title": title}
        if not is_quoted:
            self._unused.add(title)

    def open(self, heading: Span) -> None:
        name = heading.of(self._text).lower().rstrip(":")
        if "|" in name:
            self._open.pop("band", None)
            self._add("columns", heading)
        elif name in cues("text/tables", "families"):
            self._add("family", heading)
        elif self._open.get("group") in self._unused and "subgroup" not in self._open:
            self._add("subgroup", heading)
        else:
            self._keep("title")
            if _names_specimen(name):
                self._narrow_title()
            self._add("group", heading)

    def open_band(self, name: Span) -> None:
        """A row that has nothing but a name, such as "Urine", heads the rows below it."""
        self._add("band", name)

    def _narrow_title(self) -> None:
        """Under "Serum studies on admission show:", a heading "Urine" ends the specimen's reach but not the time's."""
        title = self._open.get("title")
        if title and title not in self._unused and _names_specimen(title.of(self._text)):
            del self._open["title"]
            if time := _TIME_IN_TITLE.search(self._text, title.start, title.end):
                self._open["title"] = Span(time.start(), title.end)

    def above_row(self, row: Span) -> tuple[Span, ...]:
        label = row.of(self._text)
        self.has_rows = True
        if not _starts_with(label, "parts") and self._open.get("family") not in self._unused:
            self._open.pop("family", None)
        if "|" not in label:
            self._open.pop("columns", None)
        if _WHITE_CELL.match(label):
            # The rows under "Neutrophils:" end at the next kind of cell.
            self._open = {
                role: span
                for role, span in self._open.items()
                if span in self._unused or not _WHITE_CELL.fullmatch(span.of(self._text).rstrip(":"))
            }
        reaches = [self._reach(span, label) for span in self._open.values()]
        self._use(list(self._open.values()))
        if "family" not in self._open:
            reaches.append(self._family_of(row))
        return tuple(sorted(filter(None, reaches)))

    def _family_of(self, row: Span) -> Span | None:
        """A row that is only called "Direct" takes its name from the "Bilirubin, total" above it."""
        name, _ = label_and_value(row.of(self._text)) or ("", "")
        if name.lower() in cues("text/tables", "parts"):
            return self._last_family
        family = cue_pattern("text/tables", "families").search(name.lower())
        self._last_family = Span(row.start + family.start(), row.start + family.end()) if family else None
        return None

    def _reach(self, heading: Span, row: str) -> Span | None:
        """What of a heading holds for a row. Nothing marks a panel's end, so past its first row only its time may."""
        title = table_title(heading.of(self._text)).lower()
        if title in ("serum", "plasma") and _starts_with(row, "whole blood"):
            return None
        if heading in self._unused or not _is_outside_panel(row.lower(), title):
            return heading
        time = _TIME_IN_TITLE.search(self._text, heading.start, heading.end)
        return Span(time.start(), heading.end) if time else None

    def above_prose(self) -> tuple[Span, ...]:
        """Prose ends a table, but a heading straight above the prose is the prose's own."""
        group = self._open.get("group")
        self.end_table()
        return self._use([group] if group and group in self._unused else [])

    def end_block(self) -> None:
        if self._open.get("group") not in self._unused:
            self._keep("title")

    def end_table(self) -> None:
        self._open, self._last_family, self.has_rows = {}, None, False

    def unused(self) -> list[Sentence]:
        return [Sentence(span) for span in self._unused]

    def _add(self, role: str, heading: Span) -> None:
        self._open[role] = heading
        self._unused.add(heading)

    def _keep(self, *roles: str) -> None:
        self._open = {role: span for role, span in self._open.items() if role in roles}

    def _use(self, headings: list[Span]) -> tuple[Span, ...]:
        self._unused.difference_update(headings)
        return tuple(sorted(headings))


def _is_outside_panel(row: str, title: str) -> bool:
    """Whether the title names one known panel and nothing else, and the row is no test of that panel."""
    panels = [names for names in cue_groups("layout/panels") if any(name in title for name in names.split(" / "))]
    is_wider = re.search(r"\b(?:and|csf|fluid|urine|marrow)\b|[,|]", title)
    return bool(panels) and not is_wider and not cue_pattern("layout/panels", *panels).search(row)


def _names_specimen(heading: str) -> bool:
    return not (cues("text/tables", "specimens") | {"urinalysis"}).isdisjoint(words_in(heading))
