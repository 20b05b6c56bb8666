"""Measure what withholding hides and leaks, by holding MedR-Bench's articles against its own summaries and diagnoses.

    python scripts/measure_withholding.py diagnosis.json [--converted FOLDER] [--show]

Each article's plain text is converted as `convert pmc` does. FOLDER is such a conversion that was made beforehand,
perhaps by another release, of files named PMCID.txt. The checks use none of the product's own reading of words.
"""

import argparse
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from convert.api.build import build_dataset
from convert.dataset.folder import read_rows

Row = dict[str, Any]

FIGURE = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")
THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
END_OF_CORE = re.compile(
    r"(?i)[,;:]|\.(?: |$)| (?:with|due to|secondary to|caused by|in|of the|presenting|associated with|and|following"
    r"|complicated by|causing|involving|arising|from|after|leading to|resulting|confirmed|as) "
)
QUALIFIER = re.compile(
    r"^(?:(?:an?|the|acute|chronic|primary|secondary|left|right|bilateral|sided|severe|giant|benign|recurrent) )+"
)


def figures(text: str) -> set[float]:
    return set(map(float, FIGURE.findall(THOUSANDS.sub("", text))))


def plain(text: str) -> str:
    """Without letter case, punctuation, possessives, plurals and the commonest British spellings."""
    american = re.sub(r"[ao]e(?=[a-z]{2})", "e", text.lower()).replace("our", "or")
    return " ".join(word.removesuffix("s") for word in re.findall(r"[^\W_]+", re.sub(r"['’]s\b", "", american)))


def core(diagnosis: str) -> str:
    """The last two words of the disease's name: "renal abscess", of "Left subcapsular renal abscess due to Proteus"."""
    first = END_OF_CORE.split(re.sub(r"\([^()]*\)|\*", " ", diagnosis).strip())[0]
    name = plain(QUALIFIER.sub("", " ".join(first.lower().replace("-", " ").split())))
    return " ".join(name.split()[-2:])


def hidden_figures(summary: str, askable: Sequence[str], withheld: Sequence[str]) -> set[float]:
    return (figures(summary) & figures(" ".join(withheld))) - figures(" ".join(askable))


def leaks(diagnosis: str, askable: Sequence[str]) -> list[str]:
    return [text for text in askable if f" {core(diagnosis)} " in f" {plain(text)} "]


def rows_by_article(folder: Path) -> dict[str, list[Row]]:
    rows = defaultdict(list)
    for row in read_rows(folder, "interactive"):
        rows[row["source_id"]].append(row)
    return rows


def converted(records: dict[str, Row]) -> dict[str, list[Row]]:
    with tempfile.TemporaryDirectory() as scratch:
        articles, out = Path(scratch, "articles"), Path(scratch, "out")
        articles.mkdir()
        for name, record in records.items():
            (articles / f"{name}.txt").write_text(record["raw_case"], encoding="utf-8")
        build_dataset("pmc", to=["interactive"], inputs=[articles], out=out)
        return rows_by_article(out)


def measure(records: dict[str, Row], rows: dict[str, list[Row]], show: bool) -> None:
    # The summary of a series may be of any of its patients.
    names = [name for name in records if len(rows[name]) == 1]
    whole = leaking = 0
    for name in names:
        (row,), released = rows[name], records[name]["generate_case"]
        askable = [row["initial_presentation"], *(fact["text"] for fact in row["facts"])]
        hidden = hidden_figures(released["case_summary"], askable, [fact["text"] for fact in row["withheld_facts"]])
        leaked = leaks(released["diagnosis_results"], askable)
        whole += not hidden
        leaking += bool(leaked)
        if show and (hidden or leaked):
            print(name, sorted(hidden), leaked)
    print(f"Articles that give one case: {len(names)} of {len(records)}")
    for label, count in {
        "every figure of the summary that the narrative has can be asked for": whole,
        "the core of the released diagnosis can be asked for": leaking,
    }.items():
        print(f"  {label:68} {count}/{len(names)} ({count / max(len(names), 1):.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("medrbench", type=Path, help="MedR-Bench's diagnosis cases")
    parser.add_argument("--converted", type=Path, help="a conversion of their articles")
    parser.add_argument("--show", action="store_true", help="list the misses")
    arguments = parser.parse_args()
    records = json.loads(arguments.medrbench.read_bytes())
    rows = rows_by_article(arguments.converted) if arguments.converted else converted(records)
    measure(records, rows, arguments.show)


if __name__ == "__main__":
    main()
