"""Prints a random sample of a converted folder, for a reader to judge. docs/measurements.md gives the criteria."""

import argparse
import random
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from convert.case import Case
from convert.dataset.folder import read_cases
from convert.layout.sentences import find_sentences

COORDINATION = re.compile(r"\b(?:and|or|but)\b")


def sentences(case: Case, *, coordinated: bool) -> Iterator[str]:
    for sentence in find_sentences(case.vignette):
        wording = sentence.span.of(case.vignette)
        facts = [fact.text for fact in case.facts if fact.spans and fact.spans[-1].overlaps(sentence.span)]
        if facts and not sentence.is_row and (not coordinated or COORDINATION.search(wording)):
            yield "\n".join([wording, *(["    = (whole)"] if facts == [wording] else [f"    - {f}" for f in facts])])


def labels(case: Case) -> str:
    return "\n".join([f"Opening: {case.initial_presentation}", *(f"    {f.section}: {f.text}" for f in case.facts)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("kind", choices=["coordinations", "sentences", "cases"])
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--start", type=int, default=0, help="the first case to draw from")
    parser.add_argument("--stop", type=int, help="the first case not to draw from")
    arguments = parser.parse_args()
    cases = islice(read_cases(arguments.folder), arguments.start, arguments.stop)
    if arguments.kind == "cases":
        items = [labels(case) for case in cases if "no_patient" not in case.flags]
    else:
        items = [item for case in cases for item in sentences(case, coordinated=arguments.kind == "coordinations")]
    for number, item in enumerate(random.Random(arguments.seed).sample(items, min(arguments.count, len(items))), 1):
        print(f"{number}. {item}")


if __name__ == "__main__":
    main()
