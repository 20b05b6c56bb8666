"""Turns the Hub's errors during publishing into messages. Those of any download are in hub/access.py."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from json import JSONDecodeError

import httpx2
from huggingface_hub import get_token
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import parse_ratelimit_headers  # type: ignore[attr-defined]

from convert.errors import ConvertError
from convert.hub.access import hub_errors, is_xet_failure
from convert.reporting.markdown import one_line
from convert.web import retry_after

RUN_AGAIN = "Published versions are untouched; run the same command again to finish."


def require_token() -> None:
    if not get_token():
        raise ConvertError(
            "Publishing needs a Hugging Face token with write access. Set HF_TOKEN or run `hf auth login`; "
            "--dry-run needs none."
        )


@contextmanager
def publishing_errors(repo_id: str) -> Iterator[None]:
    with hub_errors(repo_id, None, remedy=RUN_AGAIN):
        try:
            yield
        except HfHubHTTPError as error:
            if message := _explain(repo_id, error):
                raise ConvertError(message) from error
            raise
        except (RuntimeError, JSONDecodeError) as error:
            if is_xet_failure(error):
                raise
            # A failed file upload by LFS, and a card check that was answered with an error page.
            cause = error.__cause__ or error
            message = _explain(repo_id, cause) if isinstance(cause, HfHubHTTPError) else None
            raise ConvertError(message or f"The upload to {repo_id} failed ({_reason(cause)}). {RUN_AGAIN}") from error
        except ValueError as error:
            raise ConvertError(f"The Hub refused the upload to {repo_id}: {one_line(str(error))}") from error


def _explain(repo_id: str, error: HfHubHTTPError) -> str | None:
    match error.response.status_code:
        case HTTPStatus.UNAUTHORIZED:
            return "The Hub refused the token. Set HF_TOKEN to a valid one with write access, or run `hf auth login`."
        case HTTPStatus.FORBIDDEN:
            return (
                f"You have no permission to write to {repo_id} ({_reason(error)}). Use a token with write access, "
                "and as OWNER your user name or an organisation in which you may write."
            )
        case HTTPStatus.CONFLICT | HTTPStatus.PRECONDITION_FAILED:
            return (
                f"The main branch of {repo_id} moved while this version was being prepared, so it was not published. "
                "Look at the new commit, then run the same command again."
            )
        case HTTPStatus.TOO_MANY_REQUESTS:
            return f"The Hub's rate limit was reached. Wait {_wait(error.response)}. {RUN_AGAIN}"
        case status if 400 <= status < 500 and status != HTTPStatus.NOT_FOUND:
            return f"The Hub refused the upload to {repo_id}: {_reason(error)}. Published versions are untouched."
    return None


def _wait(response: httpx2.Response) -> str:
    limit = parse_ratelimit_headers(response.headers)
    seconds = limit.reset_in_seconds if limit else retry_after(response.headers)
    return "a few minutes" if seconds is None else f"{seconds:.0f} seconds"


def _reason(error: BaseException) -> str:
    if isinstance(error, HfHubHTTPError):
        # Its own text holds the address, which for an upload is signed.
        return one_line(error.server_message or f"status {error.response.status_code}").rstrip(".")
    return "the Hub's reply was not JSON" if isinstance(error, JSONDecodeError) else one_line(str(error)).rstrip(".")
