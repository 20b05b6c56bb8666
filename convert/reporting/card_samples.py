"""What a card quotes from the rows: one example case, and the articles to credit. Both are bounded."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from convert.case import Article, Case
from convert.dataset.folder import read_shards
from convert.dataset.manifest import Manifest
from convert.dataset.rows import case_of, fullest_target

MAX_ARTICLES = 200

_EXAMPLE_CANDIDATES = 40
_IDEAL_FACTS = 10


@dataclass(frozen=True)
class CreditedArticle:
    article: Article
    license: str | None
    authors: str | None
    journal: str | None

    @property
    def url(self) -> str | None:
        if self.article.pmcid:
            return f"https://pmc.ncbi.nlm.nih.gov/articles/{self.article.pmcid}/"
        return f"https://doi.org/{self.article.doi}" if self.article.doi else None


def example_case(manifest: Manifest, folder: Path) -> Case | None:
    """A short, unflagged case from near the start. Cards get crawled, so the test split is the last resort."""
    target = fullest_target(manifest.targets)
    tables = manifest.targets[target]
    if not tables:
        return None
    split = min(tables, key=lambda name: name == "test")
    rows = islice(read_shards(folder / name for name in tables[split].files), _EXAMPLE_CANDIDATES)
    return min((case_of(row, target, split) for row in rows), key=_unsuitability)


def _unsuitability(case: Case) -> tuple[int, ...]:
    return len(case.flags), case.answer is None, case.question_type != "diagnosis", abs(len(case.facts) - _IDEAL_FACTS)


def credited_articles(manifest: Manifest, folder: Path) -> tuple[list[CreditedArticle], bool]:
    """The first articles that cases come from, and whether there are more."""
    found: dict[CreditedArticle, None] = {}
    for article in _articles(manifest, folder):
        if len(found) == MAX_ARTICLES and article not in found:
            return list(found), True
        found[article] = None
    return list(found), False


def _articles(manifest: Manifest, folder: Path) -> Iterator[CreditedArticle]:
    target = fullest_target(manifest.targets)
    for name in (name for table in manifest.targets[target].values() for name in table.files):
        with pq.ParquetFile(folder / name) as shard:
            for batch in shard.iter_batches(256, columns=["article", "license", "metadata"], use_threads=False):
                if batch["article"].null_count < len(batch):
                    yield from (_credit(row) for row in batch.to_pylist() if row["article"])


def _credit(row: dict[str, Any]) -> CreditedArticle:
    metadata = {item["key"]: item["value"] for item in row["metadata"]}
    return CreditedArticle(Article(**row["article"]), row["license"], metadata.get("authors"), metadata.get("journal"))
