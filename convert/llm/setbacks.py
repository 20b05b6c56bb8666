"""What an endpoint's error means: stop the run, wait, try again or give up this one request."""

import re
from dataclasses import dataclass
from typing import Literal

import aiohttp
import openai

from convert.llm.endpoint import Endpoint
from convert.web import retry_after

SetbackKind = Literal[
    "fatal",  # Every other request would fail alike.
    "unreachable",
    "rate_limited",
    "transient",
    "timed_out",
    "rejected",  # For a reason that we don't know.
    "unfit",  # This prompt is too long or was filtered; others may pass.
    "no_schema",  # The server has no structured output.
    "renamed_max_tokens",  # OpenAI's reasoning models know it as max_completion_tokens.
]

LONGEST_QUOTE = 300
_NO_SERVER = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientResponseError,
    aiohttp.InvalidURL,
)
_QUOTA = re.compile(r"insufficient_quota|credit[_ ]balance|billing_(not_active|hard_limit)|spend_limit_exceeded", re.I)
_UNKNOWN_MODEL = re.compile(
    r"model_not_found|(invalid|unknown|no such) model|not a valid model|model\b.{0,100}(not exist|not found)", re.I
)
_BAD_KEY = re.compile(r"(invalid|incorrect)[_ ]api[_ ]key|api[_ ]key[_ ](not valid|invalid)", re.I)
_UNFIT = re.compile(
    r"context[_ ](length|size|window)|(prompt|input|request)( is)? too (long|large)"
    r"|content[_ ](filter|policy)|moderation",
    re.I,
)
_SCHEMA = re.compile(r"response_format|json_schema|structured output", re.I)
_OPTIONS = {"temperature": "--temperature", "top_p": "--top-p", "max_tokens": "--max-tokens", "seed": "--sampling-seed"}


@dataclass(frozen=True)
class Setback:
    kind: SetbackKind
    message: str
    retry_after: float | None = None


def read_error(error: openai.APIError | aiohttp.ClientError, endpoint: Endpoint, model: str) -> Setback:
    if isinstance(error, openai.APIStatusError):
        return _read_status(error, endpoint, model)
    # The client reports a dropped connection as a timeout; aiohttp's own error, two wrappers down, tells them apart.
    cause = error.__cause__.__cause__ if isinstance(error, openai.APIError) and error.__cause__ else error
    if isinstance(cause, _NO_SERVER):
        return Setback(
            "unreachable",
            f"Cannot reach {endpoint.url} ({_quote(str(cause), endpoint) or 'no answer'}). "
            "Start the server, or correct --base-url or OPENAI_BASE_URL.",
        )
    if isinstance(cause, aiohttp.SocketTimeoutError):
        return Setback("timed_out", "no reply within --timeout")
    return Setback("transient", "the connection broke")


def _read_status(error: openai.APIStatusError, endpoint: Endpoint, model: str) -> Setback:
    status, body = error.status_code, error.response.text[:10_000]
    told = error.body.get("message") if isinstance(error.body, dict) else None
    said = f"HTTP {status}: {_quote(str(told or body), endpoint)}".rstrip(": ")
    wait = retry_after(error.response.headers)
    if status == 402 or _QUOTA.search(body):
        return Setback("fatal", f"The quota at {endpoint.url} is exhausted ({said}). Add credit, or use another key.")
    if _UNFIT.search(body) or status == 413:
        return Setback("unfit", said)
    if status == 429:
        return Setback("rate_limited", said, wait)
    if status in (408, 409) or status >= 500:
        return Setback("transient", said, wait)
    if cause := _wrong_setup(status, body, said, endpoint, model):
        return Setback("fatal", cause)
    return _read_rejection(body, said, endpoint, model)


def _wrong_setup(status: int, body: str, said: str, endpoint: Endpoint, model: str) -> str | None:
    if status == 401 or _BAD_KEY.search(body):
        # The server's words are left out, because they often hold part of the key.
        fault = "rejected the key" if endpoint.key else "needs a key"
        return f"{endpoint.url} {fault} (HTTP {status}). Set OPENAI_API_KEY to a valid key for it."
    if _UNKNOWN_MODEL.search(body):
        return f"{endpoint.url} has no model {model!r} ({said}). Check the name against {endpoint.url}/models."
    if status == 403:
        return f"{endpoint.url} denies access to {model!r} ({said}). Check what OPENAI_API_KEY is allowed to use."
    if status in (404, 405) or status < 400:
        return (
            f"{endpoint.url} serves no chat completions for the model {model!r} ({said}). "
            "Check the model's name and the base URL, which usually ends in /v1."
        )
    return None


def _read_rejection(body: str, said: str, endpoint: Endpoint, model: str) -> Setback:
    if _SCHEMA.search(body):
        return Setback("no_schema", said)
    if "max_tokens" in body and "max_completion_tokens" in body:
        return Setback("renamed_max_tokens", said)
    for name in endpoint.sampling:
        if name in body:
            return Setback("fatal", f"{model!r} does not take this {name} ({said}). Change or drop {_OPTIONS[name]}.")
    return Setback("rejected", said)


def _quote(text: str, endpoint: Endpoint) -> str:
    """A server's words, fit for one line of a terminal."""
    printable = "".join(character if character.isprintable() else " " for character in endpoint.redact(text))
    return " ".join(printable.split())[:LONGEST_QUOTE]
