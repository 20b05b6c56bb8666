"""Measures `grade_answer` against other graders' verdicts on free-text diagnoses.

Each file is JSON Lines with `gold`, `predicted` and a verdict, `gpt` or `correct`. A third of the keys,
chosen by a hash, is set aside: the rules were written on the others.
"""

import argparse
import hashlib
import json
import sys
from collections import Counter
from pathlib import Path

from convert import grade_answer


def is_set_aside(key: str) -> bool:
    return hashlib.sha256(key.strip().lower().encode()).digest()[0] % 3 == 2


def count_grades(path: Path, set_aside: bool) -> Counter[tuple[str, bool]]:
    """By our grade and their verdict."""
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return Counter(
        (grade_answer(row["gold"], row["predicted"]), verdict)
        for row in rows
        if (verdict := row.get("gpt", row.get("correct"))) is not None and is_set_aside(row["gold"]) == set_aside
    )


def shares(counts: Counter[tuple[str, bool]]) -> dict[str, tuple[int, int]]:
    right, wrong = (counts[grade, True] + counts[grade, False] for grade in ("correct", "wrong"))
    return {
        "decided": (right + wrong, counts.total()),
        "agreement on those": (counts["correct", True] + counts["wrong", False], right + wrong),
        "precision of correct": (counts["correct", True], right),
        "precision of wrong": (counts["wrong", False], wrong),
    }


def count_distractors(path: Path) -> Counter[str]:
    """Our grades for the wrong options of MedQA's questions, which were written to be near misses."""
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return Counter(
        grade_answer(row["answer"], text) for row in rows for text in row["options"].values() if text != row["answer"]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verdicts", type=Path, nargs="+")
    parser.add_argument("--development", action="store_true", help="measure the other two thirds")
    parser.add_argument("--distractors", type=Path, help="a MedQA file, whose wrong options should never pass")
    arguments = parser.parse_args()
    for path in arguments.verdicts:
        print(path.name)
        for name, (part, whole) in shares(count_grades(path, not arguments.development)).items():
            print(f"  {name}: {part} of {whole}" + (f", {part / whole:.1%}" if whole else ""))
    if arguments.distractors:
        grades = count_distractors(arguments.distractors)
        print(f"Wrong options graded correct: {grades['correct']} of {grades.total()}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
