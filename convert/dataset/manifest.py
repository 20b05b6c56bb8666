"""manifest.json: what a converted folder holds and exactly how it was made.

Users store this format. Within one format version fields are only added, each with a default, and readers ignore
fields that they don't know. It holds no time, local path, host or key, so the same job gives the same manifest.
"""

import hashlib
from datetime import date
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from convert.case import SourceInfo, VocabularyInfo
from convert.settings import FactOrder, OpeningStyle, Target

FORMAT_VERSION = 1
UNKNOWN_LICENSE = "unknown"


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Counts(Stored):
    """Rows of the source. Every row read is either kept or rejected."""

    read: int
    kept: int
    rejected: int


class FileHash(Stored):
    sha256: str
    size: int = Field(description="In bytes.")


class NamedFile(FileHash):
    name: str = Field(description="The name of the file or folder, without its location.")


class InputFile(NamedFile):
    split: str


class Table(Stored):
    """One split of one target."""

    rows: int
    row_hash: str = Field(description="SHA-256 of the rows as compact JSON lines, whatever the Parquet files' bytes.")
    files: tuple[str, ...] = Field(description="The Parquet shards in row order, relative to the folder.")


class Settings(Stored):
    """Every setting that decides the rows. Each is named after its command-line flag."""

    sample: bool = False
    split: str | None = None
    limit: int | None = None
    columns: dict[str, str] = Field(default={}, description="From --map.")
    answer_base: int | None = None
    encoding: str | None = None
    license: str | None = None
    revision: str | None = None
    config: str | None = None
    opening: OpeningStyle = "minimal"
    drop: tuple[str, ...] = ()
    open_ended: bool = False
    allow_licenses: tuple[str, ...] = ()
    published_after: date | None = None
    levels: tuple[int, ...] = (1, 20, 40, 60, 80, 100)
    order: FactOrder = "source"
    seed: int = 0
    llm: str | None = None
    judge: str | None = None
    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    sampling_seed: int | None = None
    case_reports: bool = False
    reasoning_effort: str | None = None


class MeasuredQuality(Stored):
    """The verification of the kept cases."""

    coverage: float = Field(default=0.0, description="The mean share of a case's text that its facts cover.")
    grounding: float = Field(default=0.0, description="The mean share of a case's facts' words found in its text.")
    facts: int = 0
    withheld_facts: int = 0
    facts_by_method: dict[str, int] = {}
    facts_by_section: dict[str, int] = {}
    sentences: int = 0
    sentences_kept_whole: int = Field(default=0, description="Sentences whose facts failed verification.")


class LlmUse(Stored):
    """What the model named by --llm contributed."""

    model: str
    sentences: int = Field(description="Sentences given to the model.")
    repaired: int = Field(description="Sentences that passed verification after a repair request.")
    fallbacks: int = Field(description="Sentences that fell back to the rules' facts.")
    improved: int | None = Field(default=None, description="Sentences whose facts or labels the model changed.")
    refusals: dict[str, int] = Field(default={}, description="The fallbacks, by their reason.")
    fields: dict[str, int] = Field(default={}, description="Cases whose opening, diagnosis and so on it supplied.")


class JudgeUse(Stored):
    """The verdicts on the kept cases of the model named by --judge."""

    model: str
    passed: int
    failed: int
    unchecked: int


class CorrectedCase(Stored):
    reason: str | None = None
    changes: tuple[str, ...] = Field(default=(), description="The correction's keys that change something.")
    waivers: dict[str, str] = Field(default={}, description="An audit check's name, and why its finding is accepted.")
    reviewed: bool = False
    unapplied: tuple[str, ...] = Field(default=(), description="The edits that could not be made.")
    departures: tuple[str, ...] = Field(default=(), description="How it leaves the source, beyond what it waives.")


class CorrectionsUse(Stored):
    file: NamedFile
    cases: dict[str, CorrectedCase] = Field(description="The corrections that matched a case, by its id.")
    unmatched: tuple[str, ...] = Field(default=(), description="Ids in the file that the source doesn't have.")
    more_files: tuple[NamedFile, ...] = Field(default=(), description="The files that were combined with the first.")


class ReviewCounts(Stored):
    """The kept cases that somebody has reviewed."""

    accepted: int
    corrected: int
    outdated: int = Field(description="Those of them whose facts have changed since they were read.")
    reviewers: dict[str, int] = Field(description="Cases by reviewer, where the name is known.")


class SelectOptions(Stored):
    """The options of `convert select`."""

    where: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    against: tuple["Parent", ...] = ()
    count: int | None = None
    stratify: str | None = None
    seed: int = 0
    corrections: tuple[NamedFile, ...] = ()


class Parent(Stored):
    """A folder that `merge` or `select` read. From `tool_version` on, the fields are its manifest's."""

    name: str = Field(description="The folder's name without its location, or OWNER/NAME@VERSION.")
    is_release: bool = False
    rows: dict[Target, str] = Field(description="For each target, the digest of its rows that its card gives.")
    tool_version: str
    source: SourceInfo
    command: str
    settings: Settings = Settings()
    spec: NamedFile | None = None
    inputs: tuple[InputFile, ...] = ()
    counts: Counts
    corrections: CorrectionsUse | None = None
    orphanet: VocabularyInfo | None = None
    parents: tuple["Parent", ...] = ()
    selection: SelectOptions | None = None


class Manifest(Stored):
    """What a converted folder holds and how it was made."""

    format_version: Literal[1] = 1
    tool: Literal["medconvert"] = "medconvert"
    tool_version: str
    source: SourceInfo
    command: str = Field(description="Rebuilds these rows, in a folder that holds the files it names.")
    settings: Settings = Settings()
    spec: NamedFile | None = Field(default=None, description="The source spec, where one was used.")
    inputs: tuple[InputFile, ...] = ()
    counts: Counts
    splits: dict[str, Counts]
    broken: int = Field(default=0, description="Rejected rows that were faulty, as against filtered out.")
    rejections: dict[str, int] = Field(default={}, description="Rejected rows by reason.")
    flags: dict[str, int] = Field(default={}, description="Kept cases by flag.")
    licenses: dict[str, int] = Field(default={}, description=f"Kept cases by licence, or '{UNKNOWN_LICENSE}'.")
    question_types: dict[str, int] = {}
    answer_origins: dict[str, int] = Field(default={}, description="Kept cases that have an answer, by its origin.")
    rare_disease_cases: int = 0
    quality: MeasuredQuality = MeasuredQuality()
    llm: LlmUse | None = None
    judge: JudgeUse | None = None
    corrections: CorrectionsUse | None = None
    orphanet: VocabularyInfo | None = Field(default=None, description="The names that rare diseases were tagged with.")
    targets: dict[Target, dict[str, Table]] = Field(description="By target, then by split; no split is empty.")
    files: dict[str, FileHash] = Field(description="The shards and rejected.jsonl, by path relative to the folder.")
    review: ReviewCounts | None = None
    sources: dict[str, int] = Field(default={}, description="Kept cases by the name of their source.")
    parents: tuple[Parent, ...] = Field(default=(), description="The folders that `merge` or `select` took cases from.")
    selection: SelectOptions | None = Field(default=None, description="How `select` chose among its parent's cases.")

    def rows_digest(self, target: Target) -> str:
        """Changes whenever any row of the target does. In the card, it keeps `datasets` from loading stale rows."""
        hashes = sorted(f"{split}:{table.row_hash}" for split, table in self.targets[target].items())
        return hashlib.sha256(" ".join(hashes).encode()).hexdigest()

    def waivers(self, case_id: str) -> dict[str, str]:
        corrected = self.corrections.cases.get(case_id) if self.corrections else None
        return corrected.waivers if corrected else {}
