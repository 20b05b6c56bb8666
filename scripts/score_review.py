"""Counts a reader's verdicts on the cases that draw_review_sample.py drew.

Each line of a verdicts file is {"item": 3, "faults": [{"kind": "wrong", "fact": 7}]}.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

GRAVE = ("wrong", "lost_context", "dangling", "opening", "leak", "hidden_evidence", "lost")
LESSER = ("section", "label", "not_atomic")
COUNTED_APART = ("filler",)


def figures(cases: Sequence[tuple[int, list[str]]]) -> Iterator[tuple[str, int, int]]:
    """Each measure with its count and its total. A case is its number of facts and the kinds of its faults."""
    yield "playable cases", sum(set(kinds).isdisjoint(GRAVE) for _, kinds in cases), len(cases)
    yield "clean cases", sum(set(kinds).isdisjoint(GRAVE + LESSER) for _, kinds in cases), len(cases)
    counts = Counter(kind for _, kinds in cases for kind in kinds)
    for kind in GRAVE + LESSER + COUNTED_APART:
        yield kind, counts[kind], len(cases) if kind == "opening" else sum(facts for facts, _ in cases)


def by_folder(key: dict[str, Any], verdicts: Sequence[dict[str, Any]]) -> dict[str, list[tuple[int, list[str]]]]:
    folders = defaultdict(list)
    for verdict in verdicts:
        item, kinds = key[str(verdict["item"])], [fault["kind"] for fault in verdict["faults"]]
        if unknown := set(kinds).difference(GRAVE + LESSER + COUNTED_APART):
            raise SystemExit(f"Item {verdict['item']}: {', '.join(sorted(unknown))} is no kind of fault.")
        folders[item["folder"]].append((item["facts"], kinds))
    return dict(sorted(folders.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("key", type=Path)
    parser.add_argument("verdicts", type=Path, nargs="+")
    arguments = parser.parse_args()
    lines = [line for path in arguments.verdicts for line in path.read_text(encoding="utf-8").splitlines()]
    key = json.loads(arguments.key.read_text(encoding="utf-8"))
    for folder, cases in by_folder(key, [json.loads(line) for line in lines if line.strip()]).items():
        print(folder)
        for name, count, total in figures(cases):
            print(f"  {name}: {count} of {total} ({count / total:.1%})")


if __name__ == "__main__":
    main()
