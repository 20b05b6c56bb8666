"""Prints whole cases for a reader to judge. docs/measurements.md gives the criteria.

Given several conversions of one source, it draws the same cases from each and shuffles them, so that the reader
doesn't know which made which. The key tells score_review.py.
"""

import argparse
import json
import random
from collections.abc import Sequence
from pathlib import Path

from convert.case import Case, Fact
from convert.dataset.folder import read_cases


def drawn(folders: Sequence[Path], count: int, seed: int) -> list[tuple[Path, Case]]:
    cases = {folder: {case.id: case for case in read_cases(folder)} for folder in folders}
    shared = set.intersection(*(set(by_id) for by_id in cases.values()))
    patients = sorted(one for one in shared if "no_patient" not in cases[folders[0]][one].flags)
    chance = random.Random(seed)
    ids = chance.sample(patients, min(count, len(patients)))
    items = [(folder, cases[folder][one]) for one in ids for folder in folders]
    chance.shuffle(items)
    return items


def fact_line(number: int, fact: Fact) -> str:
    marks = [fact.section, fact.assertion, fact.subject, fact.visibility]
    unusual = [mark for mark in marks if mark not in ("present", "patient", "on_request")]
    return f"  {number}. [{', '.join(unusual)}] {fact.text}"


def page(number: int, case: Case) -> str:
    lines = [f"# Item {number}", "Source:", case.vignette, f"Opening: {case.initial_presentation}"]
    lines += [fact_line(at, fact) for at, fact in enumerate(case.facts, 1)]
    return "\n".join([*lines, f"Question: {case.question}", f"Answer: {case.answer}", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--key", type=Path, required=True, help="where to write which item came from which folder")
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    items = list(enumerate(drawn(arguments.folders, arguments.count, arguments.seed), 1))
    key = {number: {"folder": str(folder), "id": case.id, "facts": len(case.facts)} for number, (folder, case) in items}
    arguments.key.write_text(json.dumps(key, indent=1), encoding="utf-8")
    print("\n".join(page(number, case) for number, (_, case) in items))


if __name__ == "__main__":
    main()
