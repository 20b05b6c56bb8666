"""Table rows: one statement for each analyte, with its unit and the headings above it."""

import re
from collections.abc import Sequence

from convert.grammar.word_classes import word_classes
from convert.layout.tables import cells, label_and_value, table_title
from convert.text.lexicon import cues

_ONE_VALUE = re.compile(r"(?:[<>≤≥~] ?)?[-+−–]?\.?\d")


def row_statement(row: str, headings: Sequence[str]) -> str:
    """ "Na+ 139 mEq/L" under "Serum" gives "Serum Na+ is 139 mEq/L"."""
    columns = next((heading for heading in headings if "|" in heading), "")
    names = [heading.rstrip(":") for heading in headings if heading is not columns]
    parts = _label_and_cells(row, columns) if "|" in row else label_and_value(row.rstrip("."))
    if parts is None or not parts[0] or not parts[1]:
        return titled(", ".join(cell for cell in cells(row) if cell), names)
    label, value = parts
    while names and names[-1].lower() in cues("text/tables", "specimens", "families"):
        label = _under(names.pop(), label)
    return titled(f"{label}{_link(label, value)} {value}", names)


def titled(statement: str, headings: Sequence[str], *, is_fragment: bool = False) -> str:
    """The statement after those of its headings that say something. Only a fragment needs its section's name."""
    sections = cues("text/sections", "headings")
    shown = [heading for heading in headings if is_fragment or heading.lower().rstrip(":") not in sections]
    titles = [title for heading in shown if (title := table_title(heading))]
    return f"{', '.join(titles)}: {statement}" if titles else statement


def _label_and_cells(row: str, columns: str) -> tuple[str, str]:
    label, *values = cells(row)
    names = cells(columns)[1:] if len(cells(columns)) == len(values) + 1 else [""] * len(values)
    named = [
        f"{value} ({name})" if name and name.lower() not in cues("text/tables", "generic") else value
        for value, name in zip(values, names, strict=True)
        if value
    ]
    return label, ", ".join(named)


def _under(heading: str, label: str) -> str:
    if heading.lower() in label.lower():
        return label
    if heading.lower() in cues("text/tables", "families"):
        return f"{label} {heading.lower()}"
    first = label.partition(" ")[0].rstrip(",")
    is_word = len(first) > 3 and first.replace("-", "").isalpha() and first[1:].islower()
    return f"{heading} {label[0].lower() + label[1:] if is_word else label}"


def _link(label: str, value: str) -> str:
    """ "Is" or "are" where the row then reads as a sentence, else a colon."""
    is_value = _ONE_VALUE.match(value) or value in cues("grammar/splitting", "linked results")
    if not is_value or "," in label or len(label.split()) > 7:
        return ":"
    noun = label.partition(" (")[0].rpartition(" ")[2].lower()
    return " are" if word_classes(noun).singular != noun and len(noun) > 3 else " is"
