"""Gives the lists and tables that people type or paste the marks that Markdown has."""

import re
from itertools import groupby

from convert.layout.lines import BULLET_SIGNS

_SIGN = re.compile(rf"^([ \t\xa0]*)(?:[{BULLET_SIGNS}]|[o§Øü](?=\t)|-?->|=>|→)[ \t\xa0]*(?=\S)")
_LETTER_O = re.compile(r"^([ \t\xa0]*)o +(?=[^\W\d])")
_TIGHT = re.compile(r"^([ \t\xa0]*)[-–—*](?!ve\b)(?=[^\W_])")
_PLUS_OR_MINUS = re.compile(r"^[ \t]*([-+−–])(?!ve\b)[ \t]?(?=[^\W\d]{2})")
_VITAL_SIGNS = re.compile(
    r"^(?P<names>Temp Pulse Resp[\w ]{0,40})\n(?P<values>(?:(?:[\d(–-]|on )[^\n:]{0,80}\n){1,14})", re.M
)
_VITAL_VALUE = re.compile(r"[–-]|\d\S*(?: (?:mm Hg|cm|kg/m2|kg|g)\b)?(?: \([^()]*\))?(?: on room air)?")
# An item whose further lines are indented under its text.
_HANGING = re.compile(
    r"^([ \t]*)(?:[-*+]|\(?\w{1,2}[.)]) [^\n]{15,}(?:(?<![:.-])\n\1[ \t]+[a-z]{2}[^\n]*)+", re.MULTILINE
)
_SPACED_SIGN = re.compile(r"(?<=[,:] )([-+]) (?=[A-Za-z])")
_COLUMN_GAP = re.compile(r"[ ]*\t[ \t]*| {3,}")


def with_plain_bullets(text: str) -> str:
    lines = text.split("\n")
    marked = [_SIGN.match(line) or _LETTER_O.match(line) or _TIGHT.match(line) for line in lines]
    # In a word processor, the kind of bullet shows the depth: "o" stands under "•".
    outer_sign = ""
    for number, (line, mark) in enumerate(zip(list(lines), marked, strict=True)):
        if not mark or not _is_bullet(mark, lines, marked, number):
            outer_sign = outer_sign if not line.strip() else ""
            continue
        sign = mark[0].strip()
        outer_sign = outer_sign or sign
        is_nested = sign != outer_sign and sign in "o◦○▪§\uf0a7" and not mark[1]
        lines[number] = f"{'  ' if is_nested else mark[1]}- {line[mark.end() :]}"
    return _HANGING.sub(_one_line, "\n".join(_with_signs(text.split("\n"), lines)))


def _one_line(item: re.Match[str]) -> str:
    return re.sub(r"\n\s+", " ", item[0])


def _is_bullet(mark: re.Match[str], lines: list[str], marked: list[re.Match[str] | None], number: int) -> bool:
    """A dash before a number may be a minus sign, and one before a word may be left over from a wrapped line."""
    if mark.re is _SIGN and mark[0].strip() not in ("→", "->", "=>", "-->"):
        return True
    near = [other for other in (*marked[max(0, number - 1) : number], *marked[number + 1 : number + 2]) if other]
    starts_with_word = any(other.string[other.end()].isalpha() for other in (mark, *near))
    before = lines[number - 1].rstrip() if number else ""
    return starts_with_word and (any(other.re is mark.re for other in near) or before[-1:] in ("", ":", "."))


def _with_signs(typed: list[str], lines: list[str]) -> list[str]:
    """In a list that has both "+" and "-" at one depth, they say which findings are present."""
    done = 0
    for _, group in groupby(typed, key=lambda line: _PLUS_OR_MINUS.match(line) and len(line) - len(line.lstrip())):
        signs = [_PLUS_OR_MINUS.match(line) for line in group]
        if {sign[1] == "+" for sign in signs if sign} == {True, False}:
            for number, sign in enumerate(filter(None, signs), done):
                lines[number] = f"- ({'+' if sign[1] == '+' else '-'}) {sign.string[sign.end() :]}"
        done += len(signs)
    return lines


def with_vital_signs_table(text: str) -> str:
    """Some exam charts have a line of names such as "Temp Pulse Resp BP", and the values on the lines below it."""
    return _VITAL_SIGNS.sub(_vital_signs_table, text) if "Pulse Resp" in text else text


def _vital_signs_table(found: re.Match[str]) -> str:
    names = re.findall(r"O2 Sat|Head [Cc]irc\w*|\S+", found["names"])
    written = " ".join(found["values"].split())
    values = _VITAL_VALUE.findall(written)
    if len(values) != len(names) or " ".join(values) != written:
        return found[0]
    return "".join(f"{name}: {value}\n" for name, value in zip(names, values, strict=True) if value[0].isdigit())


def with_plain_tables(text: str) -> str:
    """Lines that tabs or runs of spaces cut into the same three or more cells are a table's rows."""
    if "\t" not in text and "   " not in text:
        return text
    lines: list[str] = []
    rows = [(line, _COLUMN_GAP.split(line.strip())) for line in text.split("\n")]
    for number, (line, cells) in enumerate(rows[:-1]):
        # The heading above the rows' names is often left empty.
        if line[:1] in (" ", "\t") and len(cells) + 1 == len(rows[number + 1][1]) > 2 and len(rows[number - 1][1]) < 2:
            cells.insert(0, "")
    for count, group in groupby(rows, key=lambda row: len(row[1])):
        run = list(group)
        is_table = count > 2 and len(run) > 1 and not any("|" in line or len(line) > 200 for line, _ in run)
        is_table = is_table and all(len(cells[0]) != 1 and not cells[0].endswith((".", ":")) for _, cells in run)
        lines += [f"| {' | '.join(cells)} |" if is_table else line for line, cells in run]
    return "\n".join(lines)


def with_plain_signs(text: str) -> str:
    """In "+ cough, - fever", the plus shows that the dash is a minus."""
    if "+ " not in text:
        return text
    return "\n".join(
        _SPACED_SIGN.sub(r"(\1) ", line) if re.search(r"[,:] \+ [A-Za-z]", line) else line for line in text.split("\n")
    )
