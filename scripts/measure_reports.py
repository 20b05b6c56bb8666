"""Measure how case reports convert: coverage, age, sex and licence, the diagnosis, and leaks.

    python scripts/measure_reports.py --articles FOLDER --index index.tsv --medrbench diagnosis.json [--show]

index.tsv has the columns `file`, `licence` and `flags`. The ages and sexes in report_patients.tsv are model-labelled.
Every third of MedR-Bench's articles, counting from the third, is set aside.
"""

import argparse
import csv
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from convert.api.build import build_dataset
from convert.dataset.folder import read_rows
from convert.licenses import normalise_license

Row = dict[str, Any]

FUNCTION_WORDS = frozenset({"a", "an", "the", "of", "in", "with", "and", "to", "by", "for", "as", "on", "at", "from"})
NOT_ONE_PERSON = frozenset({"not_a_patient_case", "veterinary", "multi_patient"})


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def agrees(ours: str | None, released: str, ignored: frozenset[str] = FUNCTION_WORDS) -> bool:
    """Word-level F1 of 0.5 or more."""
    first, second = set(words(ours or "")) - ignored, set(words(released)) - ignored
    return 4 * len(first & second) >= len(first) + len(second)


def shows(diagnosis: str | None, texts: Sequence[str]) -> bool:
    """Whether the diagnosis, less anything in brackets, stands in one of the texts."""
    phrase = " ".join(words(re.sub(r"\([^()]*\)", " ", diagnosis or "")))
    return bool(phrase) and any(f" {phrase} " in f" {' '.join(words(text))} " for text in texts)


def askable(row: Row) -> list[str]:
    return [row["initial_presentation"], *(fact["text"] for fact in row["facts"])]


def share(hits: Sequence[bool]) -> str:
    return f"{sum(hits)}/{len(hits)} ({sum(hits) / max(len(hits), 1):.1%})"


def converted(source: str, path: Path) -> dict[str, list[Row]]:
    """The interactive rows of each article, with the differential."""
    rows = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        build_dataset(source, to=["interactive", "structured"], inputs=[path], out=Path(scratch, "out"))
        weighed = {row["id"]: row["differential"] for row in read_rows(Path(scratch, "out"), "structured")}
        for row in read_rows(Path(scratch, "out"), "interactive"):
            rows[row["source_id"]].append(row | {"differential": weighed[row["id"]]})
    return rows


def table(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def has_right_patient(row: Row, label: Row) -> bool:
    years, sex = row["patient"]["age_years"], row["patient"]["sex"] or ""
    return years is not None and abs(years - float(label["age_years"])) < 0.02 and sex == label["sex"]


def measure_articles(folder: Path, index: Path, show: bool) -> None:
    rows = converted("pmc", folder)
    entries = {Path(one["file"]).stem: one for one in table(index) if Path(one["file"]).parent.name == folder.name}
    single = [name for name, entry in entries.items() if NOT_ONE_PERSON.isdisjoint(entry["flags"].split(","))]
    others = [name for name, entry in entries.items() if name not in single and "multi" not in entry["flags"]]
    labels = {one["pmcid"]: one for one in table(Path(__file__).with_name("report_patients.tsv"))}
    patients = {
        name: has_right_patient(rows[name][0], labels[name]) for name in single if rows[name] and name in labels
    }
    kept = [row for article in rows.values() for row in article]
    licences = {name: normalise_license(entry["licence"].partition("(")[0]) for name, entry in entries.items()}
    print("JATS articles")
    print("  reports on one person that convert       ", share([bool(rows[name]) for name in single]))
    print("  right age and sex                        ", share(list(patients.values())))
    print(
        "  right licence                            ",
        share([row["license"] == licences[row["source_id"]] for row in kept]),
    )
    print("  animals and other articles rejected      ", share([not rows[name] for name in others]))
    print("  our diagnosis in the opening or a fact   ", share([shows(row["answer"], askable(row)) for row in kept]))
    for name in single if show else ():
        if len(rows[name]) != 1 or not patients.get(name, True):
            print("   ", name, [row["patient"] for row in rows[name]])


def measure_diagnoses(path: Path, show: bool) -> None:
    records: dict[str, Row] = json.loads(path.read_bytes())
    released = {name: record["generate_case"]["diagnosis_results"] for name, record in records.items()}
    with tempfile.TemporaryDirectory() as scratch:
        for name, record in records.items():
            Path(scratch, f"{name}.txt").write_text(record["raw_case"], encoding="utf-8")
        rows = converted("pmc", Path(scratch))
    imported = converted("medrbench", path)
    # A series counts once, by its first patient. A rejected article counts as a miss.
    ours = {name: rows[name][0]["answer"] if rows[name] else None for name in records}
    for part, remainders in (("development", (0, 1)), ("set aside", (2,))):
        names = [name for number, name in enumerate(records) if number % 3 in remainders]
        given = [name for name in names if ours[name]]
        cases = [row for name in names for row in rows[name]]
        figures = {
            "diagnosis agrees, of all": [agrees(ours[name], released[name]) for name in names],
            "  counting function words": [agrees(ours[name], released[name], frozenset()) for name in names],
            "diagnosis agrees, of those given": [agrees(ours[name], released[name]) for name in given],
            "  counting function words ": [agrees(ours[name], released[name], frozenset()) for name in given],
            "the bare title agrees": [
                agrees(records[n]["raw_case"].strip().splitlines()[0], released[n]) for n in names
            ],
            "cases with a differential": [bool(row["differential"]) for row in cases],
            "cases with reasoning": [bool(row["reasoning"]) for row in cases],
            "our diagnosis in the opening or a fact": [shows(row["answer"], askable(row)) for row in cases],
            "released diagnosis there": [shows(released[row["source_id"]], askable(row)) for row in cases],
            "  in MedR-Bench's summary": [
                shows(released[n], [records[n]["generate_case"]["case_summary"]]) for n in names
            ],
            "  in that summary once imported": [shows(released[n], askable(row)) for n in names for row in imported[n]],
        }
        print(f"MedR-Bench's articles: {part}")
        for label, hits in figures.items():
            print(f"  {label:41}", share(hits))
    for name in records if show else ():
        if not agrees(ours[name], released[name]):
            print("   ", name, ours[name], "|", released[name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--articles", type=Path, help="a folder of JATS case reports")
    parser.add_argument("--index", type=Path, help="their licences and flags")
    parser.add_argument("--medrbench", type=Path, help="MedR-Bench's diagnosis cases")
    parser.add_argument("--show", action="store_true", help="list the misses")
    arguments = parser.parse_args()
    if bool(arguments.articles) != bool(arguments.index) or not (arguments.articles or arguments.medrbench):
        parser.error("give --articles with --index, or --medrbench, or both")
    if arguments.articles:
        measure_articles(arguments.articles, arguments.index, arguments.show)
    if arguments.medrbench:
        measure_diagnoses(arguments.medrbench, arguments.show)


if __name__ == "__main__":
    main()
