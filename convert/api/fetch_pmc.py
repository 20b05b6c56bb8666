"""Downloads articles from PubMed Central into a folder that the pmc source reads."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import httpx2

from convert.errors import ConvertError
from convert.files import replacing
from convert.sources.articles.eutils import MAX_RESULTS, OFFICIAL_URL, EUtilities
from convert.sources.files.text_files import open_text
from convert.web import proxy_options

_ARTICLES_PER_REQUEST = 20
_PMCID = re.compile(r"(?:https?://\S+/(?=PMC))?(?:PMC)?0*([1-9]\d{0,9})(?:\.\d+)?/?", re.IGNORECASE)


@dataclass(frozen=True)
class PmcSummary:
    out: str
    downloaded: int
    already_there: int
    # PubMed Central has no such article, or its publisher does not release the full text.
    unavailable: tuple[str, ...]
    # How many articles match the query, whatever the limit.
    matches: int | None


def fetch_pmc(
    pmcids: Sequence[str] = (),
    *,
    out: Path,
    ids_file: Path | None = None,
    query: str | None = None,
    limit: int | None = None,
    base_url: str | None = None,
    email: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> PmcSummary:
    """Save each article as PMCID.xml. One that is in the folder already is not asked for again."""
    wanted = [*_pmcids(" ".join(pmcids), "the command line"), *(_listed_in(ids_file) if ids_file else [])]
    if not wanted and not query:
        raise ConvertError("Nothing to fetch. Give PMCIDs, --ids-file or --query.")
    with httpx2.Client(**proxy_options(base_url or OFFICIAL_URL)) as client:
        service = EUtilities(client, base_url or OFFICIAL_URL, email)
        found, matches = service.search(query, min(limit or MAX_RESULTS, MAX_RESULTS)) if query else ([], None)
        if matches and min(matches, limit or matches) > MAX_RESULTS:
            raise ConvertError(
                f"The query matches {matches:,} articles, and PubMed Central lists at most {MAX_RESULTS:,}. "
                "Narrow it, by a range of dates for instance, or pass a lower --limit."
            )
        wanted = list(dict.fromkeys([*wanted, *found]))[:limit]
        out.mkdir(parents=True, exist_ok=True)
        missing = [pmcid for pmcid in wanted if not (out / f"{pmcid}.xml").exists()]
        for start in range(0, len(missing), _ARTICLES_PER_REQUEST):
            on_progress(start, len(missing))
            for pmcid, article in service.full_texts(missing[start : start + _ARTICLES_PER_REQUEST]):
                with replacing(out / f"{pmcid}.xml") as draft:
                    draft.write_bytes(article)
    unavailable = tuple(pmcid for pmcid in missing if not (out / f"{pmcid}.xml").exists())
    return PmcSummary(str(out), len(missing) - len(unavailable), len(wanted) - len(missing), unavailable, matches)


def _listed_in(path: Path) -> list[str]:
    with open_text(path, None) as file:
        return [pmcid for number, line in enumerate(file, 1) for pmcid in _pmcids(line, f"{path.name}, line {number}")]


def _pmcids(text: str, place: str) -> list[str]:
    words = re.findall(r"[^\s,;\"']+", re.sub(r"(?i)\bPMCIDs?\b:?|#.*|(?<=PMC) ", "", text))
    found = [_PMCID.fullmatch(word) for word in words]
    if None in found:
        raise ConvertError(f"{place}: {words[found.index(None)]!r} is not a PMCID. Write it as PMC1234567.")
    return [f"PMC{match[1]}" for match in found if match]
