"""Downloads Orphanet's nomenclature into the user's cache, where conversions then find it."""

from dataclasses import dataclass
from pathlib import Path

import httpx2

from convert.diagnoses.rare.orphanet import fetched_path, load_vocabulary
from convert.errors import ConvertError
from convert.files import replacing
from convert.web import HEADERS, proxy_options

OFFICIAL_URL = "https://www.orphadata.com/data/xml/en_product1.xml"
# Ten times the size of the 2025 releases.
_MOST_BYTES = 550_000_000
_TIMEOUT_SECONDS = 60
_REMEDY = "Try again, or download en_product1.xml yourself and name it with --orphanet."


@dataclass(frozen=True)
class OrphanetSummary:
    path: str
    release: str
    diseases: int
    credit: str


def fetch_orphanet(*, url: str | None = None) -> OrphanetSummary:
    """Fetch the nomenclature from Orphadata, or from the mirror at `url`. A failure leaves an earlier copy in place."""
    url = url or OFFICIAL_URL
    path = fetched_path()
    try:
        with replacing(path) as draft:
            _download(url, draft)
            try:
                _, info = load_vocabulary(draft)
            except ConvertError as error:
                raise ConvertError(f"{url} did not send Orphanet's whole English nomenclature. {_REMEDY}") from error
    except OSError as error:
        raise ConvertError(
            f"Cannot write to {path.parent}: {error.strerror}. Download en_product1.xml and name it with --orphanet."
        ) from error
    return OrphanetSummary(str(path), info.release, info.diseases, info.credit)


def _download(url: str, path: Path) -> None:
    try:
        with (
            httpx2.Client(follow_redirects=True, **proxy_options(url)) as client,
            client.stream("GET", url, headers=HEADERS, timeout=_TIMEOUT_SECONDS) as response,
        ):
            if not response.is_success:
                raise ConvertError(f"{url} answered {response.status_code} {response.reason_phrase}. {_REMEDY}")
            with path.open("wb") as file:
                for chunk in response.iter_bytes():
                    file.write(chunk)
                    if file.tell() > _MOST_BYTES:
                        raise ConvertError(f"{url} sends far more than the nomenclature's size. {_REMEDY}")
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise ConvertError(f"Cannot download {url}: {error or type(error).__name__}. {_REMEDY}") from error
