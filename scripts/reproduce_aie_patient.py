"""Scores the human replies in AIE's patient test with medconvert's metrics, beside the paper's human row.

The test is in Chinese, so this needs `pip install jieba`. A line of the file is a case: `record`, and `items` with
`turn`, `state`, `reference`, `reply` and `reply_state`. The paper's row is of all 4,000 turns, so a sample
of them is held against it with an interval.
"""

import argparse
import json
import sys
from pathlib import Path

import jieba
from aie_transcripts import STATES

from convert.consultation.patient_scoring.aie import aie_metrics
from convert.consultation.patient_scoring.interview import ScoredReply, metrics_of

PUBLISHED = {
    "state": 95.7,
    "accuracy": 75.9,
    "passive": 79.7,
    "honest": 99.1,
    "cautious_ineffective": 67.3,
    "cautious_ambiguous": 89.9,
    "guidance": 100.0,
    "focus": 100.0,
}
# The paper reads these from Chinese keywords in the reply, and medconvert from the reply's state.
BY_KEYWORDS = ("honest", "guidance", "focus")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", type=Path)
    replies = []
    for line in parser.parse_args().test.read_text(encoding="utf-8").strip().split("\n"):
        case = json.loads(line)
        for item in case["items"]:
            state, given = STATES[item["state"]], STATES[item["reply_state"]]
            scores = aie_metrics(state, item["reply"], given, item["reference"], case["record"], jieba.cut)
            replies.append(
                ScoredReply(
                    case_id=str(case["case"]),
                    question=item["question"],
                    depth=item["turn"],
                    reply=item["reply"],
                    state=given,
                    statements=None,
                    scores=scores | {"state": float(state == given)},
                )
            )
    print(f"{len(replies)} replies\n{'Metric':22}Published  medconvert (95% interval)")
    is_reproduced = True
    for name, ours in metrics_of(replies).items():
        value, low, high = (round(100 * (figure or 0), 1) for figure in (ours.value, ours.low, ours.high))
        note = ", from the state" if name in BY_KEYWORDS else ""
        print(f"{name:22}{PUBLISHED[name]:9.1f}{value:12.1f} ({low} to {high}){note}")
        is_reproduced = is_reproduced and low <= PUBLISHED[name] <= high
    return int(not is_reproduced)


if __name__ == "__main__":
    sys.exit(main())
