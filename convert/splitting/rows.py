"""Table rows: one statement for each analyte, with its unit and the headings above it."""

import re
from collections.abc import Sequence

from convert.grammar.word_classes import word_classes
from convert.layout.table_headings import table_title
from convert.layout.tables import cells, label_and_value
from convert.text.lexicon import cues

_ONE_VALUE = re.compile(r"(?:[<>≤≥~] ?)?[-+−–]?\.?\d")


def row_statements(row: str, headings: Sequence[str]) -> list[str]:
    """ "Na+ 139 mEq/L" under "Serum" gives "Serum Na+ is 139 mEq/L"."""
    columns = next((heading for heading in headings if "|" in heading), "")
    titles = titles_of([heading for heading in headings if heading is not columns])
    readings = _readings(row, columns) if "|" in row else [label_and_value(row.rstrip(".")) or ("", row)]
    return [_statement(label, value, titles) for label, value in readings]


def _statement(label: str, value: str, titles: Sequence[str]) -> str:
    titles = list(titles)
    while label and titles and titles[-1].lower() in cues("text/tables", "specimens", "families"):
        label = _under(titles.pop(), label)
    return titled(f"{label}{_link(label, value)} {value}" if label and value else label or value, titles)


def titles_of(headings: Sequence[str]) -> list[str]:
    """What the headings say that is worth repeating."""
    titles = list({title.lower(): title for title in map(table_title, headings) if title}.values())
    return [
        one for one in titles if not any(f" {one.lower()} " in f" {other.lower()} " for other in titles if other != one)
    ]


def titled(statement: str, titles: Sequence[str]) -> str:
    return f"{', '.join(titles)}: {statement}" if titles else statement


def _readings(row: str, columns: str) -> list[tuple[str, str]]:
    """Each label of a row with its value. There is one, unless the labels are the column headings."""
    values = cells(row)
    names = cells(columns) if len(cells(columns)) == len(values) else [""] * len(values)
    if all(names) and _ONE_VALUE.match(values[0]) and names[0].lower() not in cues("text/tables", "row names"):
        return [(name, value) for name, value in zip(names, values, strict=True) if value]
    label = f"{names[0]} {values[0]}" if _ONE_VALUE.match(values[0]) and names[0] else values[0]
    rest = [(name, value) for name, value in zip(names[1:], values[1:], strict=True) if value]
    unit = next((value for name, value in rest if name.lower() in ("unit", "units")), "")
    results = [(name, value) for name, value in rest if name.lower() not in ("unit", "units")]
    worded = [_cell(name, f"{value} {unit}" if unit and value[-1].isdigit() else value) for name, value in results]
    return [(label, ", ".join(worded or [unit]).replace(", (", " ("))]


def _cell(column: str, value: str) -> str:
    if re.search(r"(?i)\b(?:reference|normal|ref)\b", column):
        return f"({column[0].lower()}{column[1:]} {value})"
    return f"{value} ({column})" if table_title(column) else value


def _under(heading: str, label: str) -> str:
    # "Urine sodium" names its own specimen, though it is listed under "Serum".
    is_specimen = heading.lower() in cues("text/tables", "specimens")
    names_own = label.lower().partition(" ")[0] in cues("text/tables", "specimens") - {"blood"} | {
        "urinary",
        "arterial",
    }
    if heading.lower() in label.lower() or (is_specimen and names_own):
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
