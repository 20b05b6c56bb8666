"""Turns the Hugging Face Hub's errors into messages that give the cause and the remedy."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import httpx2
from huggingface_hub import constants, errors

from convert.errors import ConvertError
from convert.web import check_proxies

# The client has no time limit of its own, and the HF_HUB_*_TIMEOUT variables may be set to anything.
PROBE_SECONDS = 5
# Xet's library raises Python's own error types, so only its words tell its failures from a full disk.
_XET_FAILURE = re.compile(r"CAS Client|File reconstruction|^(Network|Authentication|Timeout)( error)?:", re.IGNORECASE)
_ADDRESS = re.compile(r"(https?://[^/\s]+)[^\s,)]*")


class HubUnreachableError(ConvertError):
    """The Hub gave no answer, so a cached copy is the next best thing."""


@contextmanager
def hub_errors(repo_id: str, revision: str | None, *, remedy: str) -> Iterator[None]:
    """`remedy` says what to do when the Hub cannot be reached."""
    check_proxies()
    try:
        yield
    except errors.HFValidationError as error:
        raise ConvertError(f"{repo_id!r} is not a Hub data set. Write it as OWNER/NAME.") from error
    except errors.GatedRepoError as error:
        raise ConvertError(
            f"{repo_id} is gated. Accept its terms on the Hub, then set HF_TOKEN or run `hf auth login`."
        ) from error
    except errors.RepositoryNotFoundError as error:
        raise ConvertError(
            f"The Hub has no data set {repo_id} that you may read. Check the name; if it is private, "
            "set HF_TOKEN or run `hf auth login`."
        ) from error
    except errors.RevisionNotFoundError as error:
        raise ConvertError(
            f"{repo_id} has no revision {revision!r}. Give a branch, tag or commit that it has."
        ) from error
    except errors.HfHubHTTPError as error:
        raise _refusal(repo_id, error.response.status_code, remedy) from error
    except errors.OfflineModeIsEnabled as error:
        raise HubUnreachableError(f"Cannot reach the Hub for {repo_id}: HF_HUB_OFFLINE is set. {remedy}") from error
    except (httpx2.HTTPError, errors.LocalEntryNotFoundError) as error:
        cause = "no answer in time" if isinstance(error, httpx2.TimeoutException) else str(error).partition("\n")[0]
        raise HubUnreachableError(
            f"Cannot reach the Hub at {constants.ENDPOINT} for {repo_id} ({cause.rstrip('.')}). {remedy}"
        ) from error
    except (RuntimeError, OSError) as error:
        if not is_xet_failure(error):
            raise
        # The rest of an address may be signed.
        cause = _ADDRESS.sub(r"\1", str(error).partition("\n")[0])
        raise HubUnreachableError(
            f"The large files of {repo_id} could not be moved through Xet, the Hub's storage ({cause}). Behind a "
            f"firewall, allow *.xethub.hf.co and the other hosts under hf.co, or try HF_HUB_DISABLE_XET=1. {remedy}"
        ) from error


def is_xet_failure(error: BaseException) -> bool:
    return bool(_XET_FAILURE.search(str(error)))


def _refusal(repo_id: str, status: int, remedy: str) -> ConvertError:
    if status == 401:
        return ConvertError(f"The Hub refused the token for {repo_id}. Set a valid HF_TOKEN or run `hf auth login`.")
    if status == 429:
        return ConvertError("The Hub is limiting your requests. Wait a few minutes; setting HF_TOKEN raises the limit.")
    return HubUnreachableError(f"Cannot reach {repo_id}: {constants.ENDPOINT} answered with status {status}. {remedy}")
