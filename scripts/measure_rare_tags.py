"""Measure rare-disease tags and categories against MedR-Bench's released labels.

    python scripts/measure_rare_tags.py diagnosis.json --orphanet en_product1.xml [--show]

Figures are also given for two halves of the articles, which shows how much they vary with the sample.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from convert.diagnoses.categories import body_system, disorder_type
from convert.diagnoses.rare.matching import find_rare_diseases
from convert.diagnoses.rare.orphanet import load_embedded_vocabulary, load_vocabulary
from convert.diagnoses.rare.vocabulary import Vocabulary

Record = dict[str, Any]


def scores(pairs: Sequence[tuple[set[str], set[str]]]) -> str:
    """Precision and recall over pairs of our labels and the released ones."""
    agreed = sum(len(ours & released) for ours, released in pairs)
    given = sum(len(ours) for ours, _ in pairs)
    wanted = sum(len(released) for _, released in pairs)
    return (
        f"precision {agreed / max(given, 1):.3f} ({agreed}/{given})  "
        f"recall {agreed / max(wanted, 1):.3f} ({agreed}/{wanted})"
    )


def diagnosis_of(record: Record) -> str:
    return str(record["generate_case"]["diagnosis_results"])


def rare_or_not(record: Record, vocabulary: Vocabulary) -> tuple[set[str], set[str]]:
    ours = find_rare_diseases(diagnosis_of(record), vocabulary)
    return {"rare"} if ours else set(), {"rare"} if record["checked_rare_disease"] else set()


def body_systems(record: Record) -> tuple[set[str], set[str]]:
    ours = body_system(diagnosis_of(record), record["generate_case"]["case_summary"])
    return {ours} if ours else set(), set(record["body_category"])


def disorder_types(record: Record) -> tuple[set[str], set[str]]:
    ours = disorder_type(diagnosis_of(record))
    return {ours} if ours else set(), set(record["disorder_category"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path, help="MedR-Bench's diagnosis cases")
    parser.add_argument("--orphanet", type=Path, required=True, help="a copy of en_product1.xml")
    parser.add_argument("--show", action="store_true", help="print every tag with its diagnosis, for reading")
    arguments = parser.parse_args()
    records: dict[str, Record] = json.loads(arguments.cases.read_bytes())
    full, _ = load_vocabulary(arguments.orphanet)
    embedded, _ = load_embedded_vocabulary()
    for half, parities in (("even PMCIDs", (0,)), ("odd PMCIDs", (1,)), ("all", (0, 1))):
        chosen = [record for pmcid, record in records.items() if int(pmcid.removeprefix("PMC")) % 2 in parities]
        print(f"{half} ({len(chosen)} cases)")
        print("  rare, full nomenclature ", scores([rare_or_not(record, full) for record in chosen]))
        print("  rare, embedded names    ", scores([rare_or_not(record, embedded) for record in chosen]))
        print("  body systems            ", scores([body_systems(record) for record in chosen]))
        print("  disorder types          ", scores([disorder_types(record) for record in chosen]))
    if arguments.show:
        for pmcid, record in records.items():
            for tag in find_rare_diseases(diagnosis_of(record), full):
                print(pmcid, tag.name, tag.matched_text, " ".join(diagnosis_of(record).split()), sep="\t")


if __name__ == "__main__":
    main()
