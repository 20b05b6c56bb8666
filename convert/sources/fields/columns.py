"""What a column's name says about it."""

import csv
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from string import ascii_lowercase

from convert.sources.files.rows import plain_name
from convert.text.lexicon import cue_groups

FIELDS = ("vignette", "question", "options", "answer", "answer_key", "id", "reasoning", "license", "metadata")
_HEADER_GROUPS = (*FIELDS[:-1], "vignette or other", "option prefix")
_CAMEL_JOINT = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z]{2})")


@cache
def usual_names(*groups: str) -> tuple[str, ...]:
    names = cue_groups("sources/fields/columns")
    return tuple(plain_name(name) for group in groups for name in names[group])


@cache
def _option_column() -> re.Pattern[str]:
    return re.compile(rf"({'|'.join(usual_names('option prefix'))}|(?=[a-z]))([a-z]|\d\d?)(?:text)?")


def is_usual_name(column: str, *fields: str) -> bool:
    """Whether the name is a usual one for these fields, or for any."""
    name = plain_name(column)
    if not fields:
        return name in usual_names(*_HEADER_GROUPS) or bool(_option_column().fullmatch(name)) or names_part(column)
    return name in usual_names(*fields, *(["vignette or other"] if "vignette" in fields else []))


def leaf(column: str) -> str:
    """ "data.Question" is known by its last part."""
    return plain_name(column.rpartition(".")[2]) or plain_name(column)


def spelt_out(name: str) -> str:
    """ "past_history" and "pastHistory" as words."""
    return " ".join(_CAMEL_JOINT.sub(" ", name).replace("_", " ").split())


@lru_cache(maxsize=1024)
def name_words(column: str) -> frozenset[str]:
    # A single letter belongs to what follows it: "x-ray", "O/E".
    name = re.sub(r"\b([a-z])[-/]", r"\1", spelt_out(column.rpartition(".")[2]).lower())
    return frozenset(re.findall("[a-z]+", name))


def has_word(column: str, *groups: str) -> bool:
    return not name_words(column).isdisjoint(usual_names(*groups))


@lru_cache(maxsize=1024)
def names_part(column: str) -> bool:
    """Whether the name is that of one part of a case, such as "Past medical history" or "lab_results"."""
    known = usual_names("part", "doubtful part", "part qualifier")
    return has_word(column, "part", "doubtful part") and name_words(column).issubset(known)


def names_case(column: str) -> bool:
    """Whether a column of this name may hold a case, or a part of one."""
    return is_usual_name(column, "vignette", "vignette or report", "question") or names_part(column)


def split_columns(names: str) -> list[str]:
    """Several columns are written as a line of CSV, so that a name may hold a comma."""
    return next(csv.reader([" ".join(names.splitlines())], skipinitialspace=True), [])


def option_columns(by_name: Mapping[str, str]) -> tuple[str, ...]:
    """The longest run of columns such as opa, opb, opc, in the order of their letters or numbers."""
    families: dict[str, dict[str, str]] = {}
    for name, column in by_name.items():
        if match := _option_column().fullmatch(name):
            families.setdefault(match[1], {})[match[2]] = column
    runs = []
    for family in families.values():
        first = 0 if "0" in family else 1
        for labels in (list(ascii_lowercase), [str(number) for number in range(first, first + 26)]):
            count = next((index for index, label in enumerate(labels) if label not in family), len(labels))
            runs.append(tuple(family[label] for label in labels[:count]))
    longest = max(runs, key=len, default=())
    return longest if len(longest) > 1 else ()
