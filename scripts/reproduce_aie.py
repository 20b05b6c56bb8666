"""Recomputes a row of AIE's published scores from its transcripts, with the metrics of `convert consult`."""

import argparse
import csv
import sys
from pathlib import Path
from statistics import fmean

from aie_transcripts import Dialogue, read_dialogues

from convert.consultation.scoring.dialogue_metrics import dialogue_metrics
from convert.consultation.transcript import Turn

COLUMNS = {
    "DIAGNOSIS": "accuracy",
    "COVERAGE": "coverage",
    "INQUIRY_ACC": "inquiry_accuracy",
    "INQUIRY_SPECIFIC": "inquiry_specificity",
    "ADVICE_ACC": "advice_accuracy",
    "ADVICE_SPECIFIC": "advice_specificity",
    "INQUIRY_LOGIC": "inquiry_logic",
    "DISTINCT": "distinct_2",
}


def metrics_of(dialogue: Dialogue) -> dict[str, float]:
    # AIE's first turn is the doctor's greeting, which counts towards Distinct-2 alone.
    greeting = Turn(number=0, doctor=dialogue.greeting, patient="", state="other_topic", fact_ids=())
    metrics = dialogue_metrics(dialogue.record, dialogue.opening, (greeting, *dialogue.turns))
    return {"accuracy": dialogue.is_correct, **metrics}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcripts", type=Path)
    parser.add_argument("published_scores", type=Path)
    parser.add_argument("--model", default="chatgpt", help="the row to compare with")
    arguments = parser.parse_args()
    with arguments.published_scores.open(encoding="utf-8", newline="") as file:
        published = next(row for row in csv.DictReader(file) if row["MODEL"] == arguments.model)
    cases = [metrics_of(dialogue) for dialogue in read_dialogues(arguments.transcripts)]
    print(f"{len(cases)} cases\n{'metric':20} published    ours  difference")
    differences = {}
    for column, name in COLUMNS.items():
        theirs, ours = float(published[column].partition("$")[0]), 100 * fmean(case[name] for case in cases)
        differences[name] = abs(ours - theirs)
        print(f"{name:20} {theirs:9.2f} {ours:7.2f} {ours - theirs:+11.2f}")
    print(
        "AIE's Distinct-2 joins each doctor's last word to the patient's first, which makes rare pairs; ours doesn't."
    )
    return int(any(difference > 1 for name, difference in differences.items() if name != "distinct_2"))


if __name__ == "__main__":
    sys.exit(main())
