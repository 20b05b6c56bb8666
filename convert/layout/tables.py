"""Tells a table's rows from prose, and cuts them into cells."""

import re
from functools import cache, lru_cache

from convert.grammar.word_classes import word_classes
from convert.layout.lines import is_clause, words_in
from convert.text.durations import DAY_OR_LONGER
from convert.text.lexicon import any_of, cue_groups, cues
from convert.text.shorthand import has_shorthand, spelled_out

SENTENCE_END = re.compile(r"""[a-z0-9)%][.?!]["”’]? [A-Z][a-z]* |\?""")
_BRACKETS = re.compile(r"\([^()]*\)")
_NUMBER = r"(?:[<>≤≥~=] ?)?[-+−–]?\.?\d"
# The number in "HIV 1 negative" is part of the name, and the "dark" of "Color dark yellow" is part of the value.
_UNNAMED = r"(?!\d\d? (?:positive$|negative$|antibod|antigen))"
_DEGREE = r"(?:(?:dark|deep|light|pale|bright|very|slightly|mildly|moderately|markedly) )?"
_AGE = re.compile(rf"\d-{DAY_OR_LONGER}-old")
_FURTHER_VALUE = re.compile(r", [A-Za-z][\w+-]*:? [<>]?\d")
_FINDINGS = frozenset(cue_groups("text/findings"))
_RESULTS = cues("text/tables", "results")
_MAX_ROW_WORDS = 14


@cache
def _value_pattern() -> re.Pattern[str]:
    result = any_of(_RESULTS)
    return re.compile(rf" (?:{_UNNAMED}{_NUMBER}|(?:{_DEGREE}{result}|\++|[↑↓]+)(?: ?\([^()]*\))?$)", re.IGNORECASE)


def label_and_value(row: str) -> tuple[str, str] | None:
    """Cut "Na+: 139 mEq/L" or "Nitrites negative" in two."""
    masked = _BRACKETS.sub(lambda brackets: "(" + "x" * (len(brackets[0]) - 2) + ")", row)
    colon = masked.find(": ")
    if colon > 0:
        return row[:colon].strip(), row[colon:].lstrip(": ")
    value = _value_pattern().search(masked)
    return (
        (row[: value.start()].rstrip(" =,").removesuffix(" -").removesuffix(" –"), row[value.start() :].lstrip(" ="))
        if value
        else None
    )


def result_and_range(row: str) -> tuple[str, str] | None:
    """Cut "Volume 10 ml < 50 ml" before its normal range."""
    last = re.search(rf"(?i) ((?:[<>≤≥] ?|[\d.,]+ ?[–-] ?)\d[\d.,]*(?: ?[^\d\s]\S*)?|{any_of(_RESULTS)})$", row)
    result = label_and_value(row[: last.start()]) if last else None
    # A number's range is numbers, and a word's is a word.
    if last is None or result is None or result[1][0].isalpha() != last[1][0].isalpha():
        return None
    return row[: last.start()], last[1]


def cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip().removeprefix("|").removesuffix("|").split("|")]


def is_value(text: str) -> bool:
    """Whether it starts with a number or is a result such as "negative"."""
    return _value_pattern().match(f" {text}") is not None


@lru_cache(maxsize=256)
def is_row(line: str, *, needs_value: bool = False) -> bool:
    """Without `needs_value`, any words will do after a label's colon."""
    if "|" in line and "?" not in line:
        return True
    if line.endswith(":") or len(line) > 300 or SENTENCE_END.search(line):
        return False
    parts = label_and_value(line)
    if parts is None or len(words_in(line)) > _MAX_ROW_WORDS:
        return False
    label, value = parts
    if ": " in line:
        is_told = is_clause(label) or not cues("text/words", "be", "have", "subject pronouns").isdisjoint(
            words_in(value)
        )
        return not is_told and (is_value(value) or not (needs_value or line.endswith(".")))
    # In "Pain for 9 months", the number is no value.
    is_open = label.rpartition(" ")[2].lower() in cues("text/words", "prepositions", "coordinators")
    is_note = label.lower() in ("a", "an", "the") or _AGE.search(line) or (has_shorthand(line) and _is_history(line))
    return not (is_open or is_note or is_clause(line) or line.endswith("."))


def is_measurement(line: str) -> bool:
    """Whether it is a row even outside a table, unlike "Type 2 diabetes" and "Lost 5 kg"."""
    parts = label_and_value(line) if is_row(line, needs_value=True) else None
    words = words_in(parts[0]) if parts else []
    if parts is None or not words or _FURTHER_VALUE.search(_BRACKETS.sub("", parts[1])):
        return False
    if ": " in line:
        # "Legs: 2+ edema" is a finding.
        return not any(word_classes(word).groups & _FINDINGS for word in words_in(parts[1])[1:2])
    last = word_classes(words[-1])
    is_told = not last.forms.isdisjoint({"past", "participle"}) and not last.noun
    return not (is_told or "numbered" in last.groups or re.match(r"\d+(?:\.\d+)? ", line))


def _is_history(line: str) -> bool:
    full = spelled_out(line)
    return bool(_AGE.search(full)) or " for " in full or is_clause(full)


def is_stray_row(line: str) -> bool:
    """Whether a line between a table's rows is one of them, though its value can't be told: "Casts granular"."""
    is_short = len(words_in(line)) <= _MAX_ROW_WORDS and len(line) <= 300
    return is_short and line[-1] not in ".:" and not SENTENCE_END.search(line) and not is_clause(line)
