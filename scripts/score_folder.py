"""Count what the facts of a converted folder lose, add or leave joined, without using medconvert's own checks.

    python scripts/score_folder.py out/dev [--show MEASURE] [--json]
    python scripts/score_folder.py all_dev_good.jsonl --medqa phrases_no_exclude_dev.jsonl

The second form scores MediQ's release against the MedQA file that it was made from. Nothing is imported from `convert`,
so a fault in its reading of text can't hide here too. The measures compare words, and can't tell if a fact is true.
"""

import argparse
import json
import re
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pyarrow.parquet
import snowballstemmer
from spacy.lang.en.stop_words import STOP_WORDS

STEMMER = snowballstemmer.stemmer("english")
# A faithful rewording may drop these. Most only introduce a finding; sex and negation have their own measures.
FRAMING = (
    "patient present come came show shown reveal report state note say said include follow find result study "
    "laboratory lab test level value year old man woman male female boy girl deny"
)
SEX_WORDS = {
    "female": re.compile(r"\b(?:woman|female|girl|lady)\b", re.IGNORECASE),
    "male": re.compile(r"\b(?:man|male|boy|gentleman)\b", re.IGNORECASE),
}
DENIAL = r"no|not|never|without|den(?:y|ies|ied)"
DENIED_WORD = re.compile(rf"\b(?:{DENIAL}) (?:any )?([a-z]+)", re.IGNORECASE)
ANY_NEGATION = re.compile(rf"\b(?:{DENIAL}|none|nor|neither|negative|absent|unable|cannot)\b|n['’]t\b", re.IGNORECASE)
AGE = re.compile(r"\b(\d+)\W(?:year|month|week|day|hour)s?\Wold\b")
SENTENCE_BREAK = re.compile(r"(?<=[.?!])\s+(?=[A-Z])|\n| \| ")
BRACKETED = re.compile(r"\(.*?\)")


@dataclass(frozen=True)
class Case:
    id: str
    source: str
    opening: str
    question: str
    facts: Sequence[str]

    @property
    def kept(self) -> list[str]:
        return [*self.facts, self.question]


@dataclass(frozen=True)
class Tally:
    total: int
    faults: list[str]


@cache
def stem(word: str) -> str:
    return str(STEMMER.stemWord(word))


FRAMING_STEMS = frozenset(map(stem, FRAMING.split()))


def content_words(*texts: str) -> set[str]:
    words = re.findall(r"[^\W\d_]{3,}", " ".join(texts).lower())
    return {stem(word) for word in words if word not in STOP_WORDS} - FRAMING_STEMS


def numbers(*texts: str) -> set[str]:
    found = re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", " ".join(texts))
    return {number.replace(",", "") for number in found}


def first_sentence(case: Case) -> str:
    return SENTENCE_BREAK.split(case.source, maxsplit=1)[0]


def lost_numbers(case: Case) -> set[str]:
    return numbers(case.source) - numbers(*case.kept)


def added_numbers(case: Case) -> set[str]:
    return numbers(*case.facts) - numbers(case.source)


def lost_sex(case: Case) -> set[str]:
    """The sex that a noun of the first sentence gives, if no fact has such a noun."""
    stated = {sex for sex, nouns in SEX_WORDS.items() if nouns.search(first_sentence(case))}
    return set() if any(SEX_WORDS[sex].search(fact) for sex in stated for fact in case.facts) else stated


def lost_negations(case: Case) -> set[str]:
    """Words that the source denies, and that are kept only in statements without a negation."""
    denied = content_words(*DENIED_WORD.findall(case.source))
    still_denied = content_words(*filter(ANY_NEGATION.search, case.kept))
    return (denied & content_words(*case.kept)) - still_denied


def age_missing_from_opening(case: Case) -> set[str]:
    age = AGE.search(first_sentence(case))
    return {age[1]} - numbers(case.opening) if age else set()


def data_in_question(case: Case) -> set[str]:
    """Sentences and table rows that have a number and stand beside the one that asks."""
    parts = SENTENCE_BREAK.split(case.question.strip())
    return {part for part in parts if len(parts) > 1 and "?" not in part and numbers(part)}


def has_conjunction(fact: str) -> bool:
    return bool(re.search(r"\b(?:and|or|but)\b|; ", BRACKETED.sub("", fact)))


def has_list(fact: str) -> bool:
    return bool(re.search(r", .*\b(?:and|or)\b|; ", BRACKETED.sub("", fact)))


def is_fragment(fact: str) -> bool:
    words = fact.rstrip(".").split()
    return len(words) < 2 or words[0].lower() in {"and", "or"} or words[-1] in {"and", "or", "but", "the", "a", "of"}


CASE_MEASURES: dict[str, Callable[[Case], set[str]]] = {
    "lost_number": lost_numbers,
    "added_number": added_numbers,
    "lost_sex": lost_sex,
    "lost_negation": lost_negations,
    "opening_without_age": age_missing_from_opening,
    "data_in_question": data_in_question,
}
FACT_MEASURES: dict[str, Callable[[str], bool]] = {
    "conjunction": has_conjunction,
    "list": has_list,
    "fragment": is_fragment,
}


def tally(cases: Sequence[Case]) -> dict[str, Tally]:
    """`lost_word` counts each case's distinct content words; the other measures count cases or facts."""
    words = [(case, content_words(case.source)) for case in cases]
    lost = [f"{case.id}: {word}" for case, own in words for word in sorted(own - content_words(*case.kept))]
    tallies = {"lost_word": Tally(sum(len(own) for _, own in words), lost)}
    for name, find in CASE_MEASURES.items():
        tallies[name] = Tally(len(cases), [f"{case.id}: {sorted(found)}" for case in cases if (found := find(case))])
    facts = [(case.id, fact) for case in cases for fact in case.facts]
    for name, holds in FACT_MEASURES.items():
        tallies[name] = Tally(len(facts), [f"{case_id}: {fact}" for case_id, fact in facts if holds(fact)])
    return tallies


def folder_cases(folder: Path) -> Iterator[Case]:
    for shard in sorted((folder / "interactive").glob("*.parquet")):
        for row in pyarrow.parquet.read_table(shard).to_pylist():
            facts = [fact["text"] for fact in (*row["facts"], *row["withheld_facts"])]
            yield Case(row["id"], row["vignette"], row["initial_presentation"], row["question"], facts)


def mediq_cases(release: Path, medqa: Path) -> Iterator[Case]:
    """A row without facts is left out, as a rejected row is from a folder."""
    with release.open(encoding="utf-8") as rows, medqa.open(encoding="utf-8") as sources:
        for row, source in zip(map(json.loads, rows), map(json.loads, sources), strict=True):
            if facts := [re.sub(r"^\d+\. ", "", fact) for fact in row["facts"]]:
                yield Case(str(row["id"]), source["question"], row["context"][0], row["question"], facts)


def sizes(cases: Sequence[Case]) -> dict[str, float]:
    return {
        "cases": len(cases),
        "facts_per_case": round(statistics.mean(len(case.facts) for case in cases), 1),
        "median_opening_words": statistics.median(len(case.opening.split()) for case in cases),
    }


def table(cases: Sequence[Case], tallies: dict[str, Tally]) -> Iterable[str]:
    for name, size in sizes(cases).items():
        yield f"{name:22}{size:>7g}"
    for name, one in tallies.items():
        yield f"{name:22}{len(one.faults) / max(one.total, 1):7.2%}  ({len(one.faults)} of {one.total})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path, help="a folder converted with --to interactive, or MediQ's release")
    parser.add_argument("--medqa", type=Path, help="the MedQA file whose rows match the release's, line for line")
    parser.add_argument("--show", choices=["lost_word", *CASE_MEASURES, *FACT_MEASURES], help="list what it counts")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    try:
        cases = list(mediq_cases(arguments.path, arguments.medqa) if arguments.medqa else folder_cases(arguments.path))
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"can't score {arguments.path}: {type(error).__name__}: {error}")
    if not cases:
        parser.error(f"{arguments.path} has no interactive cases. Convert with --to interactive, or add --medqa FILE.")
    tallies = tally(cases)
    if arguments.show:
        print(*tallies[arguments.show].faults, sep="\n")
    elif arguments.json:
        counts = {name: {"count": len(one.faults), "of": one.total} for name, one in tallies.items()}
        print(json.dumps({**sizes(cases), **counts}))
    else:
        print(*table(cases, tallies), sep="\n")


if __name__ == "__main__":
    main()
