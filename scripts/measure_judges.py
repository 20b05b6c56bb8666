"""Measures the reasoning scores and the judge's prompts against verdicts that were released for MedR-Bench.

    python scripts/measure_judges.py --reasoning STEPS.jsonl --cases diagnosis.json
    python scripts/measure_judges.py --reasoning STEPS.jsonl --cases diagnosis.json \
        --diagnoses VERDICTS.jsonl --plans PLANS.jsonl --judge MODEL [--base-url URL]

Without a judge it checks the formulas and the estimate of completeness. With one it takes three requests for each case
of reasoning and one for each diagnosis or plan. No request depends on another's reply.

Each file is JSON Lines. STEPS has `pmcid`, `steps` (`text`, `kind`, `factual`), `reference_steps` (`text`, `hit`) and
the three scores. VERDICTS has `gold`, `predicted` and `gpt`. PLANS has `case_summary`, `treatment_plan_results` and
`outputs` by model. `diagnosis.json` is MedR-Bench's own file.
"""

import argparse
import hashlib
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import correlation, fmean
from typing import Any, TypeVar

import numpy as np

from convert.consultation.doctor.parsing import read_plan
from convert.consultation.judging import reasoning, rubrics, steps
from convert.consultation.judging.judge import Judge
from convert.consultation.judging.verdicts import Item, ReasoningVerdicts, Step
from convert.consultation.scoring.estimates import auroc
from convert.consultation.scoring.judged_scores import reasoning_tallies, share_of
from convert.llm.client import ChatClient
from convert.settings import EndpointSettings
from convert.threads import map_in_threads

Row = dict[str, Any]
Result = TypeVar("Result")

SCORES = ("efficiency", "factuality", "completeness")


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def released(row: Row) -> ReasoningVerdicts:
    return ReasoningVerdicts(
        judge=row["judge"],
        steps=tuple(Step(step["text"], step["kind"].lower(), step["factual"]) for step in row["steps"]),
        reference_steps=tuple(Item(step["text"], step["hit"]) for step in row["reference_steps"]),
    )


def count_reproduced(rows: Sequence[Row]) -> int:
    """The cases whose three released scores follow from their released verdicts by our formulas."""
    ours = ({name: share_of(tally) for name, tally in reasoning_tallies(released(row)).items()} for row in rows)
    return sum(
        all((share := scores.get(name)) is not None and abs(share - row[name]) < 1e-3 for name in SCORES)
        for row, scores in zip(rows, ours, strict=True)
    )


def show_agreement(title: str, pairs: Sequence[tuple[bool | None, bool]]) -> None:
    """Ours and theirs. Most released labels are yes, so each kind is also counted apart."""
    given = [(ours, theirs) for ours, theirs in pairs if ours is not None]
    same = sum(ours == theirs for ours, theirs in given)
    parts = [f"{same} of {len(given)} agree" + (f" ({same / len(given):.1%})" if given else "")]
    for label, word in ((True, "yes"), (False, "no")):
        ours = [ours for ours, theirs in given if theirs == label]
        parts.append(f"{ours.count(label)} of their {len(ours)} {word}")
    print(f"{title}: {'; '.join(parts)}; {len(pairs) - len(given)} without a verdict")


def show_estimate(rows: Sequence[Row], cases: dict[str, Row]) -> None:
    texts = [[step["text"] for step in row["steps"]] for row in rows]
    wanted = [(step, said) for row, said in zip(rows, texts, strict=True) for step in row["reference_steps"]]
    show_agreement(
        "Shared words, on their steps", [(steps.seems_found(s["text"], said), s["hit"]) for s, said in wanted]
    )
    area = auroc(*np.array([(steps.overlap(step["text"], said), step["hit"]) for step, said in wanted]).T)
    print(f"  AUROC {area:.2f}" if area else "  No AUROC")
    ours = []
    for row, said in zip(rows, texts, strict=True):
        case = cases[row["pmcid"]]
        cut = steps.reference_steps_of(case["differential_diagnosis"], case["diagnosis_results"])
        ours.append(fmean(steps.seems_found(step, said) for step in cut))
    theirs = [row["completeness"] for row in rows]
    error = fmean(abs(one - other) for one, other in zip(ours, theirs, strict=True))
    print(f"Shared words, on our steps: completeness {fmean(ours):.1%} against {fmean(theirs):.1%}")
    if len(set(ours)) > 1 and len(set(theirs)) > 1:
        print(f"  over {len(rows)} cases: mean error {100 * error:.1f} points, Pearson {correlation(ours, theirs):.2f}")


def each(function: Callable[[Row], Result], rows: Sequence[Row]) -> list[Result]:
    return list(map_in_threads(function, rows, EndpointSettings().concurrency))


def show_reasoning(judge: Judge, rows: Sequence[Row], cases: dict[str, Row]) -> None:
    """Each task is given the released steps and kinds, so that every verdict has a released one to meet."""

    def judged(row: Row) -> dict[str, list[tuple[bool | None, bool]]]:
        case, theirs = cases[row["pmcid"]], released(row)
        record, texts = case["case_summary"], [step.text for step in theirs.steps]
        kinds = reasoning.classify_steps(judge, record, case["diagnosis_results"], texts)
        checks = reasoning.check_steps(judge, record, [Step(step.text, step.kind) for step in theirs.steps])
        found = reasoning.find_steps(judge, [step.text for step in theirs.reference_steps], texts)
        return {
            "Step is effective": [
                (a.kind and a.kind == "reasoning", b.kind == "reasoning")
                for a, b in zip(kinds, theirs.steps, strict=True)
            ],
            "Effective step is factual": [
                (a.factual, b.factual) for a, b in zip(checks, theirs.steps, strict=True) if b.factual is not None
            ],
            "Reference step is found": [
                (a.hit, bool(b.hit)) for a, b in zip(found, theirs.reference_steps, strict=True)
            ],
        }

    results = each(judged, rows)
    for title, name in zip(results[0], SCORES, strict=True):
        show_agreement(title, [pair for result in results for pair in result[title]])
        shares = [share_of([ours for ours, _ in result[title]]) for result in results]
        if both := [(ours, row[name]) for ours, row in zip(shares, rows, strict=True) if ours is not None]:
            mine, theirs = map(fmean, zip(*both, strict=True))
            print(f"  {name} {mine:.1%} against {theirs:.1%}, over {len(both)} cases")


def show_diagnoses(judge: Judge, rows: Sequence[Row], count: int) -> None:
    """On `count` answers that they passed and as many that they failed, no key twice among either."""
    shuffled = sorted(rows, key=lambda row: digest(row["gold"] + row["predicted"]))
    distinct = {(row["gold"], row["gpt"]): row for row in shuffled}.values()
    chosen = [row for label in (True, False) for row in [row for row in distinct if row["gpt"] == label][:count]]
    grades = each(lambda row: rubrics.mark_diagnosis(judge, row["gold"], row["predicted"]), chosen)
    verdicts = (None if grade == "ungraded" else grade == "correct" for grade in grades)
    show_agreement("Diagnosis is right", [(ours, row["gpt"]) for ours, row in zip(verdicts, chosen, strict=True)])


def show_plans(judge: Judge, rows: Sequence[Row], doctor: str) -> None:
    def marked(row: Row) -> str:
        plan = read_plan(row["outputs"][doctor]) or ""
        return rubrics.mark_plan(judge, row["case_summary"], row["treatment_plan_results"], plan)

    grades = each(marked, rows)
    right, unjudged = grades.count("correct"), grades.count("ungraded")
    print(f"Plans of {doctor}: {right} of {len(grades) - unjudged} right; {unjudged} without a verdict")
    print("  No verdict on a plan was released. The paper gives DeepSeek-R1 30.5% over all its cases.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("--reasoning", "--cases"):
        parser.add_argument(name, type=Path, required=True)
    for name in ("--diagnoses", "--plans"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--judge", metavar="MODEL")
    parser.add_argument("--base-url", metavar="URL", help="by default OPENAI_BASE_URL")
    parser.add_argument("--cache-dir", type=Path, help="for the replies")
    parser.add_argument("--count", type=int, default=14, help="cases for each prompt")
    parser.add_argument("--doctor", default="deepseek-r1", help="whose plans to mark")
    parser.add_argument("--part", choices=("development", "set-aside"), help="two thirds of the cases, or the rest")
    arguments = parser.parse_args()

    rows = read_rows(arguments.reasoning)
    if arguments.part:
        rows = [row for row in rows if (digest(row["pmcid"])[0] % 3 == 2) == (arguments.part == "set-aside")]
    cases = {key: case["generate_case"] for key, case in json.loads(arguments.cases.read_bytes()).items()}
    print(f"Released scores that our formulas reproduce: {count_reproduced(rows)} of {len(rows)} cases")
    # With no steps, every judge agrees that nothing was found.
    rows = [row for row in rows if row["steps"]]
    show_estimate(rows, cases)
    if not arguments.judge:
        return 0
    with ChatClient(EndpointSettings(base_url=arguments.base_url, cache_dir=arguments.cache_dir)) as client:
        judge = Judge(client, arguments.judge, "medrbench")
        show_reasoning(judge, rows[: arguments.count], cases)
        if arguments.diagnoses:
            show_diagnoses(judge, read_rows(arguments.diagnoses), arguments.count)
        if arguments.plans:
            plans = [row for row in read_rows(arguments.plans) if row["outputs"].get(arguments.doctor)]
            show_plans(judge, plans[: arguments.count], arguments.doctor)
        return int(client.usage.failed > 0)


if __name__ == "__main__":
    sys.exit(main())
