"""Table rows: one statement for each analyte, with its unit and the headings above it."""

import re
from collections.abc import Sequence

from convert.grammar.word_classes import is_known_word, word_classes
from convert.layout.columns import ONE_VALUE, readings
from convert.layout.table_headings import names_columns, table_title
from convert.layout.tables import label_and_value, result_and_range
from convert.splitting.measurements import names_measurement
from convert.text.durations import TIME_UNIT
from convert.text.lexicon import cues

_RANGE_COLUMN = re.compile(r"(?i)(?:\w+ ){0,2}(?:value|result)s? ((?:normal|reference) (?:range|value)s?)")
_COUNT = re.compile(rf"\d+(?: {TIME_UNIT})?")


def row_statements(row: str, headings: Sequence[str], columns: str) -> list[str]:
    """ "Na+ 139 mEq/L" under "Serum" gives "Serum Na+ is 139 mEq/L"."""
    titles = titles_of(headings)
    ranged = next((found for heading in headings if (found := _RANGE_COLUMN.fullmatch(heading))), None)
    if ranged and "|" not in row and (parts := result_and_range(row)):
        others = [heading for heading in headings if heading != ranged[0]]
        return [f"{one} ({ranged[1].lower()}: {parts[1]})" for one in row_statements(parts[0], others, columns)]
    if "|" not in row and any(names_columns(heading, row) for heading in headings):
        # Which of its values is in which column is unknown, so the row stays as written.
        return [titled(row, titles)]
    labelled = readings(row, columns) if "|" in row else [_name_and_value(row, is_headed=bool(headings))]
    return [_statement(label, value, titles) for label, value in labelled]


def _name_and_value(row: str, *, is_headed: bool) -> tuple[str, str]:
    """A line that only happens to end in a number has no name, and stays as typed: "No stool in the last 2 days"."""
    parts = label_and_value(row.rstrip("."))
    if parts is None or ": " in row:
        return parts or ("", row)
    label, value = parts
    is_doubtful = not is_headed and _COUNT.fullmatch(value) and not names_measurement(label)
    return ("", row) if is_doubtful or label.startswith("No ") else parts


def _statement(label: str, value: str, titles: Sequence[str]) -> str:
    titles = list(titles)
    while label and titles and titles[-1].lower() in cues("text/tables", "specimens", "families"):
        label = _under(titles.pop(), label)
    return titled(f"{label}{_link(label, value)} {value}" if label and value else label or value, titles)


def titles_of(headings: Sequence[str]) -> list[str]:
    """What the headings say that is worth repeating."""
    titles = list({title.lower(): title for heading in headings for title in _named_in(heading) if title}.values())
    return [
        one for one in titles if not any(f" {one.lower()} " in f" {other.lower()} " for other in titles if other != one)
    ]


def _named_in(heading: str) -> list[str]:
    """A time and a specimen are two titles: "Next day, urine tests" and "Urine tests done next day" give both."""
    title = table_title(heading)
    before, comma, after = title.rpartition(", ")
    if comma and "(" not in before and table_title(after).lower() in cues("text/tables", "specimens") | {""}:
        return [before, table_title(after).capitalize()]
    specimen, _, rest = title.partition(" ")
    time = table_title(rest) if specimen.lower() in cues("text/tables", "specimens") else ""
    is_time = re.match(r"(?:\d|(?:On|At|After|Before|One|Two|Three) )", time) and time.lower() != rest.lower()
    return [time, specimen] if is_time else [title]


def titled(statement: str, titles: Sequence[str]) -> str:
    return f"{', '.join(titles)}: {statement}" if titles else statement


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


def _is_no_reading(label: str, value: str) -> bool:
    """As "Cough: 6 days", "Who: 40-year-old cook" and "Stools: 3 loose" are not, though a number opens each."""
    name = label.lower().rpartition(" ")[2]
    if name in ("positive", "negative") or "-old" in value:
        return True
    after_number = "".join(value.split()[1:2]).rstrip(",")
    if not value.partition(" ")[0].isdigit() or not after_number:
        return False
    is_trouble = not word_classes(name).groups.isdisjoint(("whole", "local"))
    counted = word_classes(after_number)
    return "time units" in counted.groups if is_trouble else counted.adjective and name.endswith("s")


def _link(label: str, value: str) -> str:
    """ "Is" or "are" where the row then reads as a sentence, else a colon."""
    is_value = ONE_VALUE.match(value) or value in cues("grammar/splitting", "linked results")
    # "Chest film: 3 cm nodule" doesn't measure the film.
    is_study = not word_classes(label.lower().rpartition(" ")[2]).groups.isdisjoint(("tests", "studies"))
    is_study |= label.partition(" ")[0] in ("CT", "MRI")
    if not is_value or is_study or "," in label or len(label.split()) > 7 or _is_no_reading(label, value):
        return ":"
    if " and " in label.partition("(")[0]:
        return " are"
    written = re.sub(r" \(.*\)| \(.*", "", label).rpartition(" ")[2]
    noun = written.lower()
    # The "S" of "DHEAS" is no plural, as that of "WBCs" and "PLATELETS" is.
    is_acronym = written.isupper() and not is_known_word(noun)
    return " are" if word_classes(noun).singular != noun and len(noun) > 3 and not is_acronym else " is"
