"""A client for NCBI's E-utilities, which search PubMed Central and serve its open full texts as JATS."""

import logging
import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from io import BytesIO

import httpx2
from lxml import etree

from convert.errors import ConvertError
from convert.sources.articles.jats import article_elements, pmcid_of
from convert.web import HEADERS, retry_after

OFFICIAL_URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
# ESearch lists no more of a query's results than this.
MAX_RESULTS = 9_999

# NCBI allows 3 requests a second, or 10 with a key. Each pause runs from the end of the last request.
_PAUSE_SECONDS, _PAUSE_SECONDS_WITH_KEY = 0.34, 0.11
_ATTEMPTS = 4
_TIMEOUT_SECONDS = 120
_LONGEST_WAIT_SECONDS = 60
_RESUME = "Run the command again later; it goes on where it stopped."
# NCBI reports some failures of its own as if the request were at fault: inside a 200, or as a 400.
_PASSING_FAULT = re.compile(rb'(?:"ERROR"\s*:\s*"|<ERROR>)[^"<]*?(Search Backend failed)|(External viewer error)', re.I)
_ERROR_BYTES = 2000

_log = logging.getLogger(__name__)


class EUtilities:
    def __init__(self, client: httpx2.Client, url: str, email: str | None) -> None:
        self._client, self._url = client, url.rstrip("/")
        key = os.environ.get("NCBI_API_KEY", "").strip()
        named = {"db": "pmc", "tool": "medconvert", "email": email, "api_key": key}
        self._identity = {name: value for name, value in named.items() if value}
        self._pause = _PAUSE_SECONDS_WITH_KEY if key else _PAUSE_SECONDS
        self._free_at = 0.0

    def search(self, query: str, limit: int) -> tuple[list[str], int]:
        """The PMCIDs of the first results, and the number of all of them."""
        response = self._post("esearch", term=query, retmax=str(limit), retmode="json")
        try:
            result = response.json(strict=False)["esearchresult"]
            if "ERROR" in result:
                raise ConvertError(f"PubMed Central refused the query: {result['ERROR']}. Correct it.")
            _check_understood(result.get("errorlist") or {}, result.get("warninglist") or {})
            return [f"PMC{int(number)}" for number in result["idlist"]][:limit], int(result["count"])
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ConvertError(f"{self._url} did not answer as ESearch does. Check --base-url. {_RESUME}") from error

    def full_texts(self, pmcids: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        """Each article that has a body, as an XML document of its own. Some publishers release the abstract only."""
        content = self._post("efetch", id=",".join(one.removeprefix("PMC") for one in pmcids), retmode="xml").content
        problem = f"{self._url} did not send a whole set of articles. {_RESUME}"
        if b"<pmc-articleset" not in content[:2000]:
            raise ConvertError(problem)
        try:
            for article in article_elements(BytesIO(content)):
                pmcid = pmcid_of(article)
                if pmcid and pmcid in pmcids and article.find("{*}body") is not None:
                    # Named characters such as &ndash; are well-formed only where a DTD is declared.
                    doctype = '<!DOCTYPE article SYSTEM "JATS-archivearticle1.dtd">'
                    yield pmcid, etree.tostring(article, encoding="utf-8", doctype=doctype, with_tail=False)
        except etree.XMLSyntaxError as error:
            raise ConvertError(problem) from error

    def _post(self, utility: str, **parameters: str) -> httpx2.Response:
        """POST keeps the key out of URLs, and so out of logs and messages."""
        url, form = f"{self._url}/{utility}.fcgi", self._identity | parameters
        for attempt in range(_ATTEMPTS):
            time.sleep(max(0.0, self._free_at - time.monotonic()))
            wait = self._pause * 3**attempt
            try:
                response = self._client.post(url, data=form, headers=HEADERS, timeout=_TIMEOUT_SECONDS)
            except (httpx2.InvalidURL, httpx2.UnsupportedProtocol) as error:
                raise ConvertError(f"{self._url} is not a web address. Correct --base-url.") from error
            except httpx2.HTTPError as error:
                fault = f"cannot be reached ({error or type(error).__name__})"
            else:
                fault = f"answered {response.status_code} {response.reason_phrase}"
                if passing := _passing_fault(response):
                    fault = f"failed on NCBI's side ({passing})"
                elif response.is_success:
                    self._free_at = time.monotonic() + self._pause
                    return response
                elif response.status_code != httpx2.codes.TOO_MANY_REQUESTS and not response.is_server_error:
                    raise ConvertError(f"{url} {fault}. Check the query, --base-url and NCBI_API_KEY.")
                wait = max(wait, retry_after(response.headers) or 0)
            if wait > _LONGEST_WAIT_SECONDS:
                break
            self._free_at = time.monotonic() + wait
        raise ConvertError(f"{url} {fault}. {_RESUME}")


def _passing_fault(response: httpx2.Response) -> str | None:
    opening = response.content[:_ERROR_BYTES]
    found = None if b"<article" in opening else _PASSING_FAULT.search(opening)
    return (found[1] or found[2]).decode() if found else None


def _check_understood(errors: Mapping[str, list[str]], warnings: Mapping[str, list[str]]) -> None:
    """ESearch leaves out what it doesn't know, and answers the rest of the query."""
    if fields := errors.get("fieldsnotfound"):
        raise ConvertError(f"PubMed Central has no search field {', '.join(map(repr, fields))}. Correct the query.")
    phrases = [*errors.get("phrasesnotfound", ()), *warnings.get("quotedphrasesnotfound", ())]
    if phrases:
        _log.warning(
            "PubMed Central does not know %s, so it searched for something else. Check the spelling.",
            ", ".join(map(repr, phrases)),
        )
