"""Measure the body systems of exam items against MedXpertQA's own labels.

python scripts/measure_body_systems.py medxpertqa.jsonl
"""

import argparse
import tempfile
from pathlib import Path

from convert.api.build import build_dataset
from convert.dataset.folder import read_rows

# MedXpertQA's systems, and those of ours that each takes in. It files the senses under the nerves.
SYSTEMS = {
    "Cardiovascular": {"Blood, Heart and Circulation"},
    "Digestive": {"Digestive System", "Mouth and Teeth"},
    "Endocrine": {"Endocrine System"},
    "Integumentary": {"Skin, Hair and Nails"},
    "Lymphatic": {"Immune System"},
    "Muscular": {"Bones, Joints and Muscles"},
    "Nervous": {"Brain and Nerves", "Eyes and Vision", "Ear, Nose and Throat"},
    "Reproductive": {"Female Reproductive System", "Male Reproductive System"},
    "Respiratory": {"Lungs and Breathing", "Ear, Nose and Throat"},
    "Skeletal": {"Bones, Joints and Muscles"},
    "Urinary": {"Kidneys and Urinary System"},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("questions", type=Path, help="MedXpertQA's text questions")
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out")
        build_dataset("medxpertqa", to=["structured"], inputs=[parser.parse_args().questions], out=out)
        rows = list(read_rows(out, "structured"))
    labels = [next((item["value"] for item in row["metadata"] if item["key"] == "body_system"), "") for row in rows]
    pairs = [(row["body_systems"], SYSTEMS[label]) for row, label in zip(rows, labels, strict=True) if label in SYSTEMS]
    given = [ours[0] in theirs for ours, theirs in pairs if ours]
    print(f"{len(given)} of {len(pairs)} labelled questions have a body system, and {sum(given)} of those agree")


if __name__ == "__main__":
    main()
