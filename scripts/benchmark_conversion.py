"""Time the commands on a MedQA file and on inputs of two sizes, and print the tables of docs/measurements.md.

    python scripts/benchmark_conversion.py phrases_no_exclude_dev.jsonl [--estimate pmc-patients=PMC-Patients.csv]

Each figure is of a whole process, start-up included. Run it on an idle Linux or macOS machine.
The floor needs spaCy and the converter doesn't. To time a plain install, run this with its Python, and name one that
has spaCy with --floor-python.
"""

import argparse
import json
import os
import platform
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

SCALE = 10
FULL_SIZES = {"pmc-patients": 167_000, "ddxplus": 1_300_000}
FLOOR = """
import json, sys
import pyarrow as pa, pyarrow.parquet as pq, spacy
rows = [json.loads(line) for line in open(sys.argv[1], encoding="utf-8")]
texts = [row["question"] for row in rows]
tokens = [[token.text for token in document] for document in spacy.blank("en").pipe(texts)]
pq.write_table(pa.table({"text": texts, "tokens": tokens}), sys.argv[2])
"""
CONSULT = """
import sys, convert
def doctor(visit):
    asked = ("Do you have a fever?", "What medicines do you take?", "What did the blood tests show?")
    return convert.Answer("A") if visit.must_answer else asked[len(visit.turns)]
convert.run_consultations(sys.argv[1], doctor=doctor, setting=("initial", "interactive"), max_turns=3, out=sys.argv[2])
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.cpu_seconds:.1f} s, {self.megabytes:.0f} MB"


def python(*arguments: object, executable: str = sys.executable) -> Cost:
    """CPU time covers the workers too. Memory is the peak of the largest process."""
    command = [executable, *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=output, stderr=errors) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        # Exit 1 is a verdict on the data, given after all the work.
        if os.waitstatus_to_exitcode(status) not in (0, 1) or "Traceback" in errors.read():
            errors.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{errors.read()}")
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes, output.read())


def convert(*arguments: object) -> Cost:
    return python("-m", "convert", *arguments)


def build(source: Path, out: Path, *options: object) -> Cost:
    return convert("medqa", "--to", "interactive", "--input", source, "--split", "test", "--out", out, *options)


def median(costs: list[Cost]) -> Cost:
    return sorted(costs)[len(costs) // 2]


def distinct_rows(source: Path) -> Iterator[dict[str, object]]:
    """The cases over and over, with other cases' sentences in the middle and new numbers, so that no text repeats."""
    draw = random.Random(0)
    rows = [json.loads(line) for line in source.read_text(encoding="utf-8").split("\n") if line.strip()]
    stems = [re.split(r"(?<=\.) (?=[A-Z])", row["question"]) for row in rows]
    middles = [sentence for stem in stems for sentence in stem[1:-1]]
    for row, stem in cycle(zip(rows, stems, strict=True)):
        text = " ".join([stem[0], *draw.choices(middles, k=max(1, len(stem) - 2)), *stem[1:][-1:]])
        yield row | {"question": re.sub(r"(?<=\d)\d", lambda _: str(draw.randrange(10)), text)}


def against_floor(source: Path, work: Path, repeats: int, floor_python: str) -> Iterator[str]:
    # In turns, so that both meet the same load.
    pairs = [
        (python("-c", FLOOR, source, work / "floor", executable=floor_python), build(source, work / "small"))
        for _ in range(repeats)
    ]
    floor, ours = (median(list(costs)) for costs in zip(*pairs, strict=True))
    yield "| | Wall time | CPU time | Target |\n|---|---|---|---|"
    yield f"| The floor | {floor.seconds:.1f} s | {floor.cpu_seconds:.1f} s | |"
    ratio = f"{ours.seconds / floor.seconds:.2f} × the floor"
    yield f"| `convert medqa --to interactive` | {ours.seconds:.1f} s, {ratio} | {ours.cpu_seconds:.1f} s | 2.5 × |"
    for name, arguments in {
        "convert --help": ("-m", "convert", "--help"),
        "import convert": ("-c", "import convert"),
    }.items():
        cost = median([python(*arguments) for _ in range(5)])
        yield f"| `{name}` | {cost.seconds:.2f} s | {cost.cpu_seconds:.2f} s | 0.4 s |"


def scaling(source: Path, work: Path, rows: int) -> Iterator[str]:
    small_costs, large_costs = (_commands(source, count, work) for count in (rows, SCALE * rows))
    yield f"| | {rows:,} rows | {SCALE * rows:,} rows | CPU time (target {SCALE} ×) | Memory (target 1.5 ×) |"
    yield "|---|---|---|---|---|"
    for name, small in small_costs.items():
        big = large_costs[name]
        growth = f"{big.cpu_seconds / small.cpu_seconds:.1f} × | {big.megabytes / small.megabytes:.2f} ×"
        yield f"| {name} | {small} | {big} | {growth} |"
    gain = large_costs["convert, `--jobs 1`"].seconds / large_costs["convert, `--jobs 2`"].seconds
    yield f"\nOn the larger input, two workers are {gain:.2f} times as fast as one (target 1.6), with the same rows."


def _commands(original: Path, rows: int, work: Path) -> dict[str, Cost]:
    source, out, other = work / f"{rows}.jsonl", work / f"{rows}-one", work / f"{rows}-two"
    with source.open("w", encoding="utf-8") as file:
        # Backwards, so that `show` gets the same last case at both sizes: only some cases make it load the lexicon.
        file.writelines(reversed([json.dumps(row) + "\n" for row in islice(distinct_rows(original), rows)]))
    costs = {
        "convert, `--jobs 1`": build(source, out, "--jobs", 1),
        "convert, `--jobs 2`": build(source, other, "--jobs", 2),
        "`validate`": convert("validate", "medqa", "--input", source),
        "`audit`": convert("audit", out),
        "`diff`": convert("diff", other, out),
        "`export --format mediq`": convert("export", out, "--format", "mediq", "--out", f"{out}-mediq.jsonl"),
    }
    costs |= _curating(out, work / f"{rows}-curated") | _consulting(out, work / f"{rows}-played")
    if (out / "manifest.json").read_bytes() != (other / "manifest.json").read_bytes():
        sys.exit(f"One worker and two gave different rows for {source.name}.")
    return costs


def _curating(converted: Path, work: Path) -> dict[str, Cost]:
    """Parts the cases in two and merges them again; then draws half of those that are not in the first part."""
    women, rest = work / "women", work / "rest"
    convert("select", converted, "--where", "patient.sex=female", "--out", women)
    convert("select", converted, "--where", "patient.sex!=female", "--out", rest)
    count = json.loads((rest / "manifest.json").read_bytes())["counts"]["kept"] // 2
    options = ("--against", women, "--drop", "near_duplicate", "--count", count, "--stratify", "question_type")
    return {
        "`merge`": convert("merge", women, rest, "--out", work / "merged"),
        "`select --against --count`": convert("select", work / "merged", *options, "--out", work / "selected"),
    }


def _consulting(converted: Path, work: Path) -> dict[str, Cost]:
    """A scripted doctor plays every case in two settings, and its questions are then put to the patient again."""
    consulted = python("-c", CONSULT, converted, work)
    questions = work / "interactive.jsonl"
    last = json.loads(questions.read_bytes().splitlines()[-1])["id"]
    return {
        "`show`": convert("show", converted, last),
        "`consult`, 2 settings": consulted,
        "`compare`": convert("compare", work, "--out", f"{work}-compared"),
        "`score-patient`": convert("score-patient", converted, "--questions", questions),
    }


def estimates(samples: list[str], work: Path, repeats: int) -> Iterator[str]:
    """A row's time on one core is the sample's time less that of its first rows, which pay for start-up."""
    yield "| Source | Rows timed | A row, one core | Full size | Estimate, one core |\n|---|---|---|---|---|"
    for name, _, path in (sample.partition("=") for sample in samples):
        job = (name, "--input", path, "--to", "interactive", "--out", work / name, "--jobs", 1, "--json")
        start = statistics.median(convert(*job, "--limit", 10).cpu_seconds for _ in range(repeats))
        whole = convert(*job, "--limit", 1000)
        rows = json.loads(whole.output)["counts"]["read"] - 10
        each = (whole.cpu_seconds - start) / rows
        size = FULL_SIZES[name]
        yield f"| `{name}` | {rows:,} | {each * 1000:.0f} ms | {size:,} | {each * size / 3600:.1f} h |"


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", type=Path, help="a JSON Lines file in MedQA's layout")
    parser.add_argument("--repeats", type=int, default=3, help="runs against the floor; the median counts")
    parser.add_argument("--rows", type=int, default=400, help="the smaller input of the test of scale")
    parser.add_argument("--floor-only", action="store_true", help="only the first table, for use while tuning")
    parser.add_argument("--floor-python", default=sys.executable, metavar="PATH", help="the Python that runs the floor")
    parser.add_argument(
        "--estimate", action="append", default=[], metavar="SOURCE=FILE", help=f"a sample of {' or '.join(FULL_SIZES)}"
    )
    options = parser.parse_args(arguments)
    if any(sample.partition("=")[0] not in FULL_SIZES for sample in options.estimate):
        parser.error(f"--estimate takes SOURCE=FILE, where SOURCE is {' or '.join(FULL_SIZES)}")
    print(f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        tables = [against_floor(options.source, work, options.repeats, options.floor_python)]
        if not options.floor_only:
            tables.append(scaling(options.source, work, options.rows))
        if options.estimate:
            tables.append(estimates(options.estimate, work, options.repeats))
        for table in tables:
            print("\n" + "\n".join(table), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
