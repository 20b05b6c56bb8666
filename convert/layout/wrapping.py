"""Joins the lines of a paragraph that was wrapped at a margin, and leaves those of lists and tables apart."""

import re
from collections.abc import Iterator
from functools import cache

from convert.case import Span
from convert.grammar.word_classes import is_known_word
from convert.layout.headings import inline_headings, part_named
from convert.layout.html import PICTURE
from convert.layout.lead_ins import is_lead_in
from convert.layout.lines import BULLET, HEADING_MARK, NUMBER, has_subject, is_clause, is_rule, words_in
from convert.layout.tables import is_row, is_value, label_and_value
from convert.text.lexicon import cues

# Nobody wraps prose at a margin outside these.
_NARROWEST, _WIDEST = 24, 200
# The full stop of "E. coli" ends nothing.
_STOP = re.compile(r"""(?!(?<=\b[A-Z])\. [a-z]|(?<=spp)\.)[.?!]["”’')\]]*(?: |$)""")
_ENDS_IN_STOP = re.compile(r"""[.?!]["”’')\]]*$""")
_OPTION = re.compile(r"\(?[A-Ja-j][.):] \S|\(?[IVX]{1,4}[.)] [A-Z]|\(?[ivx]{2,4}[.)] \S|\*\(?[A-J][.)]")
_LABEL = re.compile(r"[A-Z][\w/&+()-]*(?: [\w/&+()-]+){0,3}:(?: |$)")
_LOWER_CASE = re.compile(r"\(?[a-z](?![A-Z])")
_BROKEN_WORD = re.compile(r"(?:^|(?<=\s))(\S*[^\s-])-$")


def unwrapped(text: str) -> str:
    lines = text.split("\n")
    page = _Page(lines)
    paragraphs = [[lines[0]]]
    start = 0
    for number, line in enumerate(lines[1:], 1):
        if page.runs_on(start, number):
            paragraphs[-1][-1] = _ready_for(paragraphs[-1][-1], line.strip(), text)
            paragraphs[-1].append(line.strip())
        else:
            paragraphs.append([line])
            start = number
    return "\n".join(map("".join, paragraphs))


def sure_wraps(text: str) -> Iterator[int]:
    """Where a line breaks after a word such as "of", in a text that has to keep its offsets."""
    for found in re.finditer(r"\n(?=[^\W\d]|\d+(?![\d.)]))", text):
        if _ends_open(text[max(0, found.start() - 30) : found.start()].rpartition("\n")[2]):
            yield found.start()


class _Page:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        # A question from another column may follow a wrapped text, and a table may be wider than it.
        widths = [len(line) for line in lines[:-1] if "|" not in line] or [0]
        last = len(lines[-1])
        self._margin = max(*widths, last if last < 1.15 * max(widths) else 0)
        self._is_capitals = "".join(lines[:20]).isupper()

    def runs_on(self, start: int, number: int) -> bool:
        """Whether a line goes on with the paragraph whose first line is `start`."""
        first, before, line = self._lines[start], self._lines[number - 1], self._lines[number].strip()
        is_alone = start == number - 1
        if not before or not line or HEADING_MARK.match(first) or "|" in first or is_rule(before) or is_rule(line):
            return False
        if self._starts_block(number) or PICTURE in (before, line) or (is_alone and part_named(before)):
            return False
        is_exception = line.upper().rstrip(":.?") == "EXCEPT"
        if is_exception or (is_alone and _is_label_and_value(before, line)):
            return True
        is_full = self._is_full(number - 1)
        if _ENDS_IN_STOP.search(before):
            return is_full and self._follows_stop(start, number)
        if before.endswith(":"):
            return is_full and self._reaches_stop(number) and self._is_prose(number)
        return self._is_open(before, line, is_alone=is_alone) or self._goes_on(start, number, is_full)

    def _follows_stop(self, start: int, number: int) -> bool:
        """A full line that ends in a full stop may end its paragraph, or not even its sentence: "E." and "coli"."""
        before, line = self._lines[number - 1], self._lines[number].strip()
        is_abbreviated = before[:-1].rpartition(" ")[2].lower().strip("(") in cues("layout/sentences", "abbreviations")
        if is_abbreviated or (re.search(r"\b[A-Z]\.$", before) and line[0].islower()):
            return True
        if BULLET.match(self._lines[start]) or NUMBER.match(self._lines[start]) or _is_labelled(line):
            return False
        if start < number - 1:
            return self._is_full(number) or bool(_STOP.search(line))
        # Each line may be a sentence of its own, as in a list of them.
        return (
            self._is_full(number)
            and not _ENDS_IN_STOP.search(line)
            and not line.endswith(":")
            and self._reaches_stop(number)
        )

    def _is_prose(self, number: int) -> bool:
        """Whether the line after a colon is the rest of the sentence, and not the start of a table."""
        line = self._lines[number].strip()
        return not line.endswith(":") and not _starts_with_row(line, self._is_full(number))

    def _starts_block(self, number: int) -> bool:
        """Whether a line is a heading, a list item or a table's row by its own marks."""
        line, before = self._lines[number], self._lines[number - 1]
        if (
            HEADING_MARK.match(line)
            or "|" in line
            or (line[0].isupper() and part_named(line) and not _ends_open(before))
        ):
            return True
        heading = next(inline_headings(line, Span(0, len(line))), None)
        if heading and heading.start == 0 and line[0].isupper() and not _ends_open(before):
            return True
        for mark in (BULLET, NUMBER, _OPTION):
            if mark.match(line):
                # A wrapped line may start with a dash, or with the "2." of "gravida 2."
                near = [*self._lines[max(0, number - 4) : number], *self._lines[number + 1 : number + 5]]
                is_first = mark is BULLET or line.lstrip(" (*")[0] in "1AaI"
                is_listed = any(mark.match(other) for other in near)
                return is_listed or not self._is_full(number - 1) or (is_first and before[-1] in ":.?")
        return False

    def _is_full(self, number: int) -> bool:
        """Whether the next word would hardly have fitted. Letters differ in width, so the margin is not exact."""
        if not _NARROWEST <= self._margin <= _WIDEST or number + 1 == len(self._lines) or not self._lines[number + 1]:
            return False
        word = self._lines[number + 1].strip().partition(" ")[0]
        return len(self._lines[number]) + 1 + len(word) > 0.85 * self._margin

    def _reaches_stop(self, number: int) -> bool:
        """Whether the lines from this one on are full up to the end of a sentence."""
        for at in range(number, min(number + 30, len(self._lines))):
            line = self._lines[at]
            if _STOP.search(line) or (line.endswith(":") and part_named(line) is None):
                return True
            if not self._is_full(at):
                return False
        return False

    def _is_open(self, before: str, line: str, *, is_alone: bool) -> bool:
        """Whether a line can't be the last of its sentence."""
        if _BROKEN_WORD.search(before) or before[-1] in "/–(":
            is_next_row = is_alone and is_row(before) and is_row(line) and line[0].isupper()
            return not is_next_row and not (before.endswith(" –") and is_alone)
        if before.count("(") > before.count(")") and ")" in line.partition("(")[0]:
            return True
        if not _ends_open(before):
            return False
        is_list = (
            is_alone
            and is_row(line)
            and not line[0].islower()
            and not _STOP.search(line)
            and (is_row(before.rstrip(",")) or (is_lead_in(before) and ": " in line))
        )
        # "The drugs that he is on" and "Pain when lying in" are whole, if a new sentence follows.
        return not is_list and not (self._opens_sentence(line) and not self._reaches_stop(0))

    def _opens_sentence(self, line: str) -> bool:
        first = line.partition(" ")[0].rstrip(",")
        is_capital = first.istitle() and not self._is_capitals
        return is_capital and first.lower() in cues("layout/sentences", "openers")

    def _goes_on(self, start: int, number: int, is_full: bool) -> bool:
        """Where the last word says nothing either way, the shape of the lines around it decides."""
        before, line = self._lines[number - 1], self._lines[number].strip()
        is_alone, is_lower = start == number - 1, bool(_LOWER_CASE.match(line))
        has_stops = any(_STOP.search(one) for one in self._lines[max(start, number - 8) : number])
        if is_alone and not has_stops and is_row(before):
            return is_full and self._follows_row(number)
        # However full the line before is, its full stop was forgotten.
        if line.startswith(("He ", "She ", "His ", "Her ", "There ")):
            return False
        is_mid_paragraph = is_full and (has_stops or not is_alone)
        if not self._reaches_stop(number):
            # The last sentence may lack its full stop, and so may a list item.
            is_item = bool(BULLET.match(self._lines[start]) or NUMBER.match(self._lines[start]))
            is_long = (
                not is_alone or is_item or (is_clause(before) and self._is_full(number) and not _is_fragment(line))
            )
            is_new = self._opens_sentence(line) or _is_labelled(line) or _starts_with_row(line, False)
            return is_full and (has_stops or (is_lower and is_long)) and not is_new
        if self._opens_sentence(line) or _is_labelled(line):
            return is_mid_paragraph and (has_stops or not _is_labelled(line))
        if is_full:
            return (
                is_mid_paragraph or is_lower or self._is_full(number) or not (has_subject(line) or _is_fragment(line))
            )
        is_told = not is_alone or has_stops or is_clause(before) or before.lstrip("- ")[:1].isupper()
        is_whole_line = has_subject(_STOP.split(line)[0]) and not is_lower
        return is_told and not is_whole_line and (has_stops or (is_lower and not _is_fragment(line)))

    def _follows_row(self, number: int) -> bool:
        """Whether a line is the rest of a full one that reads as a row, which may be a row or the start of prose."""
        line = self._lines[number].strip()
        is_in_table = number > 1 and (is_row(self._lines[number - 2]) or self._lines[number - 2].endswith(":"))
        if _LOWER_CASE.match(line) or line[0] == "[":
            return self._reaches_stop(number) or (not is_row(line) and self._margin >= 45 and not _is_fragment(line))
        return self._reaches_stop(number) and not is_row(line) and not is_in_table


def _is_labelled(line: str) -> bool:
    """As "Skin: dry" is, and "Her vital signs are: ..." is not."""
    label = _LABEL.match(line)
    return label is not None and words_in(label[0])[-1] not in _open_ends() | {"show", "reveal"}


def _is_fragment(line: str) -> bool:
    """Whether it starts as a note of its own does: "no fever", "denies cough"."""
    return line.partition(" ")[0].lower() in ("no", "denies", "he", "she")


def _starts_with_row(line: str, is_full: bool) -> bool:
    return not is_full and is_row(line, needs_value=True) and not _LOWER_CASE.match(line)


def _ends_open(line: str) -> bool:
    """ "Vitamin A" and "drug IS" may end a line, so a word counts only in lower case or at the start of a sentence."""
    if line.endswith(","):
        return True
    rest, _, last = line.rpartition(" ")
    is_plain = last.islower() or (line.isupper() and len(last) > 1) or (last.istitle() and rest.endswith((".", "?")))
    return is_plain and last.lower() in _open_ends()


@cache
def _open_ends() -> frozenset[str]:
    groups = ("prepositions", "determiners", "coordinators", "be", "have")
    closing = {
        "above",
        "below",
        "off",
        "past",
        "before",
        "outside",
        "inside",
        "around",
        "prior",
        "following",
        "yet",
        "all",
    }
    results = cues("text/tables", "results") | {"both", "multiple", "several", "some", "am", "her", "neither", "either"}
    return (cues("text/words", *groups) | cues("layout/sentences", "open ends")) - closing - results


def _is_label_and_value(label: str, value: str) -> bool:
    """Some tables are pasted with each cell on a line of its own."""
    is_label = (
        len(words_in(label)) <= 5 and not _STOP.search(label) and not is_clause(label) and part_named(label) is None
    )
    if not is_label or not label[0].isalpha() or label_and_value(label) is not None or not is_value(value):
        return False
    return len(value.partition(" (")[0].split()) <= (3 if not value[0].isalpha() else 2) and (
        value[0].isalpha()
        or re.fullmatch(r"\S+(?: (?:\S*[/%]\S*|mm Hg|fL|pg|seconds|kg|cm))?(?: \(.*\))?", value) is not None
    )


def _ready_for(before: str, line: str, text: str) -> str:
    """The end of a line as it stands before the next one: with a space, with its hyphen, or without it."""
    broken = _BROKEN_WORD.search(before[-60:])
    following = re.match(r"[\w-]*", line)
    rest = following[0] if following else ""
    if broken is None:
        is_range = before[-1] in "/–—" and before[-2:-1] not in ("", " ") and not before.endswith(("Cl–", "O3–"))
        return before if is_range or before.endswith("(") else f"{before} "
    start = broken[1]
    # "Pre- and postoperative", "Cl- 101".
    is_ion = re.search(r"(?:Cl|CO3|Rh|[,(][A-Z]\w*)$", start) and not rest[:1].islower()
    if is_ion or (rest in ("and", "or", "to") and not start.endswith(("day", "face", "mild", "moderate", "up"))):
        return f"{before} "
    return before[:-1] if _is_one_word(start.lstrip('(“"'), rest, text) else before


def _is_one_word(start: str, rest: str, text: str) -> bool:
    """Whether a hyphen was only put in to break a word, as in "hyper-tension" and unlike in "non-tender"."""
    first, last = start.rpartition("-")[2], rest.partition("-")[0]
    is_plain = (first[1:].islower() and last.islower()) or text[:200].isupper()
    first, last = first.lower(), last.lower()
    if not (is_plain and first.isalpha() and last.isalpha()) or min(len(first), len(last)) < 2:
        return False
    sample = text[:10_000].lower()
    if f"{first}-{last}" in sample or first in cues("layout/sentences", "hyphenated"):
        return False
    is_link = "-" in start and first in cues("text/words")
    # "Day-to-day" has no "today" in it.
    if is_link and is_known_word(last):
        return False
    if (
        first + last in sample
        or first + last in cues("text/words")
        or first in cues("layout/sentences", "closed prefixes")
    ):
        return True
    # "End-to-side", "salpingo-oophorectomy".
    if is_link or first[-1] == last[0] == "o":
        return False
    is_first_word, is_last_word = is_known_word(first), is_known_word(last)
    if is_known_word(first + last):
        return not (is_first_word and is_last_word) or (
            len(first) < 4 and last not in ("in", "ins", "up", "off", "out")
        )
    # The lexicon lacks many medical words, so the halves decide: "tonic-clonic" has a word, and "afeb-rile" none.
    if min(len(first), len(last)) > 7 and first[-1] != "o":
        return False
    if is_first_word:
        return not is_last_word and len(last) < 5 + 5 * (len(first) < 4)
    return not (is_last_word and len(last) > 3 and (first[-1] not in "eio" or first.endswith(("ase", "ine"))))
