"""Loads cue lists. Each lies beside the code that reads it: "layout/sentences" is convert/layout/cues/sentences.txt.

A cue file holds lower-case phrases, one a line or several split by " | ". A "[name]" line starts a group, and "#" a
comment.
"""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable


def cue_file(name: str) -> Traversable:
    package, _, stem = name.rpartition("/")
    return files("convert").joinpath(package, "cues", f"{stem}.txt")


@cache
def cue_groups(name: str) -> dict[str, tuple[str, ...]]:
    groups: dict[str, list[str]] = {}
    group = ""
    for raw in cue_file(name).read_text(encoding="utf-8").splitlines():
        line = raw.strip()
        if line.startswith("[") and line.endswith("]"):
            group = line[1:-1]
        elif line and not line.startswith("#"):
            groups.setdefault(group, []).extend(phrase.strip() for phrase in line.split(" | "))
    return {group: tuple(phrases) for group, phrases in groups.items()}


@cache
def cues(name: str, *groups: str) -> frozenset[str]:
    """The phrases of the named groups, or of the whole file."""
    found = cue_groups(name)
    return frozenset(phrase for group in groups or found for phrase in found[group])


def any_of(phrases: Iterable[str]) -> str:
    """A regular expression for any of the phrases, longest first."""
    # The engine tries choices one by one, so they are grouped by their first letter.
    endings: dict[str, list[str]] = {}
    for phrase in sorted(phrases, key=lambda p: (-len(p), p)):
        endings.setdefault(re.escape(phrase[:1]), []).append(re.escape(phrase[1:]))
    return "(?:" + "|".join(f"{first}(?:{'|'.join(rest)})" for first, rest in endings.items()) + ")"


@cache
def cue_pattern(name: str, *groups: str) -> re.Pattern[str]:
    """Finds the cues as whole words in lower-case text."""
    return re.compile(rf"\b{any_of(cues(name, *groups))}(?!\w)")
