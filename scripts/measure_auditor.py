"""Measure the audit by planting one fault at a time in MediQ's released facts.

    python scripts/measure_auditor.py all_dev_good.jsonl --rows 900:

A fault is caught if the audit reports an error that it doesn't report for the untouched case, and named if that error
is of the planted kind. The faults are made with plain regular expressions, which share nothing with the audit.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from convert.auditing.benchmarks import audit_row
from convert.auditing.findings import Finding
from convert.sources.files.rows import InputRow

Release = dict[str, Any]
# Every way to plant one kind of fault in a case: the fields to change, and a note of what changed.
Plantings = Iterator[tuple[Release, str]]
Planter = Callable[[Release, Release, random.Random], Plantings]

RELATIVES = "mother|father|sister|brother|aunt|uncle|grandmother|grandfather|wife|husband|son|daughter"
NEGATION = re.compile(r"\b(?:no|not|never|without|denies|denied|negative|absent|neither|unable|cannot)\b|n['’]t", re.I)
UNITS = {
    "mg/dL": "mmol/L", "g/dL": "mg/dL", "mEq/L": "mg/dL", "mmol/L": "mg/L", "U/L": "U/mL", "mg": "g", "kg": "lb",
    "lb": "kg", "cm": "mm", "mm Hg": "kPa", "mmHg": "kPa", "°C": "°F", "°F": "°C", "/min": "/hour", "mL": "L",
    "hours": "days", "days": "weeks", "weeks": "months", "months": "years", "years": "months", "minutes": "hours",
    "year": "month", "month": "week", "week": "day", "day": "week",
}  # fmt: skip
AFFIRMED = {
    "has no": "has", "is no": "is", "are no": "are", "shows no": "shows", "does not have": "has", "denies": "reports",
    "is not": "is", "has not": "has", "does not": "does", "did not": "did", "are not": "are", "without": "with",
    "negative": "positive", "absent": "present", "has never": "has", "takes no": "takes", "unable": "able",
}  # fmt: skip
DENIED = {
    "has a": "has no", "has": "does not have", "is": "is not", "are": "are not", "shows": "shows no",
    "reveals": "reveals no", "reports": "denies", "takes": "does not take", "positive": "negative",
    "smokes": "does not smoke", "was": "was not",
}  # fmt: skip


def with_fact(case: Release, place: int, text: str) -> tuple[Release, str]:
    facts = [*case["facts"][:place], text, *case["facts"][place + 1 :]]
    return {"facts": facts}, f"{case['facts'][place]} -> {text}"


def rewrites(case: Release, pattern: str, change: Callable[[str], str]) -> Plantings:
    for place, fact in enumerate(case["facts"]):
        for match in re.finditer(pattern, fact):
            yield with_fact(case, place, fact[: match.start()] + change(match[0]) + fact[match.end() :])


def any_of(table: dict[str, str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(table, key=len, reverse=True))) + ")"


def terms(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{4,}|\d+(?:\.\d+)?", text.lower())}


def dropped_fact(case: Release, donor: Release, chance: random.Random) -> Plantings:
    """Only a fact with two words or a number of the source that no other fact repeats."""
    for place, fact in enumerate(case["facts"]):
        rest = case["facts"][:place] + case["facts"][place + 1 :]
        own = (terms(fact) & terms(" ".join(case["context"]))) - terms(" ".join(rest))
        if rest and (len(own) > 1 or any(term[0].isdigit() for term in own)):
            yield {"facts": rest}, f"dropped {fact}"


def dropped_item(case: Release, donor: Release, chance: random.Random) -> Plantings:
    """The middle of a list of three, if no other fact repeats it."""
    for place, fact in enumerate(case["facts"]):
        for item in re.finditer(r", ([^,()]{4,40})(?=, and )", fact):
            shorter = fact[: item.start()] + fact[item.end() :]
            if terms(item[1]) - terms(" ".join([*case["facts"][:place], shorter, *case["facts"][place + 1 :]])):
                yield with_fact(case, place, shorter)


def foreign_fact(case: Release, donor: Release, chance: random.Random) -> Plantings:
    """Another case's fact, with a word that this case lacks."""
    for fact in donor["facts"][1:]:
        if terms(fact) - terms(" ".join([*case["context"], case["question"], "patient"])):
            yield {"facts": [*case["facts"], fact]}, f"added {fact}"


def other_number(case: Release, donor: Release, chance: random.Random) -> Plantings:
    return rewrites(case, r"(?<![\w.,^])\d+(?![\w,])", lambda number: str(int(number) + chance.randint(1, 9)))


def swapped_numbers(case: Release, donor: Release, chance: random.Random) -> Plantings:
    """The values of two neighbouring measurements change places, with their units."""
    values = [re.fullmatch(r"(\D+ (?:is|are|of) )(\d[^ ]*(?: \S+/\S+| mm Hg)?)\.", fact) for fact in case["facts"]]
    for place, (one, other) in enumerate(pairwise(values)):
        if one and other and one[2] != other[2]:
            swapped = [f"{one[1]}{other[2]}.", f"{other[1]}{one[2]}."]
            yield {"facts": [*case["facts"][:place], *swapped, *case["facts"][place + 2 :]]}, " ".join(swapped)


def other_unit(case: Release, donor: Release, chance: random.Random) -> Plantings:
    return rewrites(case, rf"(?:(?<=\d)|(?<=\d[ -])){any_of(UNITS)}(?![\w/])", UNITS.__getitem__)


def removed_negation(case: Release, donor: Release, chance: random.Random) -> Plantings:
    return rewrites(case, rf"\b{any_of(AFFIRMED)}\b", AFFIRMED.__getitem__)


def added_negation(case: Release, donor: Release, chance: random.Random) -> Plantings:
    for place, fact in enumerate(case["facts"]):
        if not NEGATION.search(fact) and (verb := re.search(rf"\b{any_of(DENIED)}\b", fact)):
            yield with_fact(case, place, fact[: verb.start()] + DENIED[verb[0]] + fact[verb.end() :])


def other_side(case: Release, donor: Release, chance: random.Random) -> Plantings:
    return rewrites(case, r"\b(?:left|right)\b", lambda side: "left" if side == "right" else "right")


def given_to_relative(case: Release, donor: Release, chance: random.Random) -> Plantings:
    relative = chance.choice(("mother", "father", "sister", "brother"))
    return rewrites(case, r"^(?:The patient|Patient|He|She)(?= )", lambda _: f"The patient's {relative}")


def taken_from_relative(case: Release, donor: Release, chance: random.Random) -> Plantings:
    """A relative's own condition becomes the patient's, or another relative's."""
    subject = rf"^(?:The patient['’]s|Patient['’]s|His|Her|The) (?:{RELATIVES})(?= (?:has|had|died|was diagnosed)\b)"
    yield from rewrites(case, subject, lambda _: "The patient")
    yield from rewrites(case, subject, lambda old: f"The patient's {'aunt' if 'uncle' in old else 'uncle'}")


def other_key(case: Release, donor: Release, chance: random.Random) -> Plantings:
    return (({"answer_idx": key}, f"key {key}") for key, text in case["options"].items() if text != case["answer"])


def no_facts(case: Release, donor: Release, chance: random.Random) -> Plantings:
    yield {"facts": []}, "no facts"


PLANTERS: dict[Planter, str] = {
    dropped_fact: "lost_finding",
    dropped_item: "lost_finding",
    foreign_fact: "invented_fact",
    other_number: "changed_number",
    swapped_numbers: "changed_number",
    other_unit: "changed_unit",
    removed_negation: "changed_negation",
    added_negation: "changed_negation",
    other_side: "changed_side",
    given_to_relative: "changed_person",
    taken_from_relative: "changed_person",
    other_key: "key_mismatch",
    no_facts: "empty_case",
}


def errors(case: Release) -> list[Finding]:
    return [finding for finding in audit_row(InputRow(case, 0, ""), "mediq").findings if finding.severity == "error"]


def measure(cases: Sequence[Release], seed: int, show: Sequence[str]) -> None:
    chance = random.Random(seed)
    counts: Counter[tuple[Planter, str]] = Counter()
    for case in cases:
        before = {(finding.check, finding.message) for finding in errors(case)}
        donor = chance.choice([other for other in cases if other is not case])
        for planter, check in PLANTERS.items():
            if ways := list(planter(case, donor, chance)):
                changes, note = chance.choice(ways)
                new = {error.check for error in errors(case | changes) if (error.check, error.message) not in before}
                counts.update(
                    {(planter, "planted"): 1, (planter, "caught"): bool(new), (planter, "named"): check in new}
                )
                if not new and planter.__name__ in show:
                    print(f"missed in {case['id']}: {note}")
    print(f"{'fault':22}{'planted':>8}{'caught %':>10}{'named %':>9}")
    for planter in PLANTERS:
        if planted := counts[planter, "planted"]:
            caught, named = (100 * counts[planter, name] / planted for name in ("caught", "named"))
            print(f"{planter.__name__:22}{planted:8}{caught:10.1f}{named:9.1f}")


def print_sample(cases: Sequence[Release], size: int, seed: int) -> None:
    found = [(case, finding) for case in cases for finding in errors(case)]
    print(f"{len(found)} errors in {len({case['id'] for case, _ in found})} of {len(cases)} untouched cases")
    for number, (case, finding) in enumerate(random.Random(seed).sample(found, min(size, len(found))), 1):
        related = [fact for fact in case["facts"] if terms(fact) - {"patie"} & terms(finding.source or "")]
        related = sorted(related, key=lambda fact: -len(terms(fact) & terms(finding.source or "")))[:3]
        print(f"{number}. case {case['id']}, {finding.check}: {finding.message}\n   source: {finding.source}")
        print(f"   facts: {finding.fact or ' '.join(related)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("release", type=Path, help="MediQ's all_dev_good.jsonl")
    parser.add_argument("--rows", default=":", metavar="START:STOP", help="the rows to use, counted from 0")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", nargs="+", default=(), metavar="FAULT", help="print the misses of these faults")
    parser.add_argument("--sample", type=int, metavar="N", help="plant nothing; print N reported errors, to be read")
    arguments = parser.parse_args()
    lines = arguments.release.read_text(encoding="utf-8").split("\n")
    rows = slice(*(int(bound) if bound else None for bound in arguments.rows.split(":")))
    cases = [json.loads(line) for line in lines[rows] if line]
    cases = [case | {"facts": [re.sub(r"^\d+\. ", "", fact) for fact in case["facts"]]} for case in cases]
    if arguments.sample:
        print_sample(cases, arguments.sample, arguments.seed)
    else:
        measure([case for case in cases if case["facts"]], arguments.seed, arguments.show)


if __name__ == "__main__":
    main()
