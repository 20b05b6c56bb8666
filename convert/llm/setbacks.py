"""What an endpoint's error means: stop the run, wait, try again or give up this one request."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import aiohttp
import httpx2
import openai

from convert.llm.endpoint import Endpoint
from convert.llm.exchange import OUT_OF_TOKENS
from convert.web import proxy_for, retry_after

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
    "no_system_role",  # The model's chat template has none.
    "out_of_tokens",  # The model thought until it reached its limit.
]
# What a server refuses of every request, and a request can do without.
QUIRKS: tuple[SetbackKind, ...] = ("no_schema", "renamed_max_tokens", "no_system_role")

LONGEST_QUOTE = 300
_NO_SERVER = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientResponseError,
    aiohttp.InvalidURL,
    httpx2.ConnectError,
    httpx2.ConnectTimeout,
    httpx2.ProxyError,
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
_SYSTEM_ROLE = re.compile(
    r"system (role|messages?) (is |are )?not supported|roles must alternate|only user and assistant roles"
    r"|developer instruction is not enabled|does not support 'system'",
    re.I,
)
_OUTPUT_LIMIT = re.compile(r"max_tokens or model output limit was reached", re.I)
_COUNTS_THE_REPLY = re.compile(r"in the completion|max_(completion_|new_)?tokens|output tokens", re.I)
# Google's errors say in their details how long to wait, and which of its quotas was reached.
_RETRY_DELAY = re.compile(r'retryDelay\\?":\s*\\?"(\d+(?:\.\d+)?)s')
_DAILY_QUOTA = re.compile(r'quotaId":\s*"\w*PerDay')
_OPTIONS = {
    "temperature": "--temperature",
    "top_p": "--top-p",
    "max_tokens": "--max-tokens",
    "seed": "--sampling-seed",
    "reasoning_effort": "--reasoning-effort",
}


@dataclass(frozen=True)
class Setback:
    kind: SetbackKind
    message: str
    retry_after: float | None = None


def read_error(error: openai.APIError | aiohttp.ClientError, endpoint: Endpoint, model: str) -> Setback:
    if isinstance(error, openai.APIStatusError):
        return _read_status(error.status_code, error.response, endpoint, model)
    # The client reports a dropped connection as a timeout; aiohttp's own error, two wrappers down, tells them apart.
    causes = [cause for cause in _causes(error) if isinstance(cause, aiohttp.ClientError | httpx2.TransportError)]
    cause = causes[-1] if causes else error
    if isinstance(cause, _NO_SERVER):
        return Setback(
            "unreachable",
            f"Cannot reach {endpoint.url} ({_quote(str(cause), endpoint) or 'no answer'}){_by_proxy(endpoint)}. "
            "Start the server, or correct --base-url or OPENAI_BASE_URL.",
        )
    if isinstance(cause, aiohttp.SocketTimeoutError | httpx2.ReadTimeout):
        return Setback("timed_out", "no reply within --timeout")
    return Setback("transient", f"the connection broke{_by_proxy(endpoint)}")


def read_enclosed_error(response: httpx2.Response, endpoint: Endpoint, model: str) -> Setback:
    """A gateway such as OpenRouter has sent its 200 by the time that a provider fails, so the status is in the body."""
    error = _error_in(response.text)
    if not error:
        return Setback("transient", "the answer is not a chat completion")
    code = str(error.get("code"))
    return _read_status(int(code) if re.fullmatch(r"[45]\d\d", code) else 502, response, endpoint, model)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _error_in(body: str) -> dict[str, Any]:
    """The error object, at the top of the body or in its first choice. Google wraps the body in a list."""
    match _parsed(body):
        case {"error": dict(error)} | [{"error": dict(error)}, *_] | {"choices": [{"error": dict(error)}, *_]}:
            return error
        case {"error": str(message)} | {"message": str(message)}:
            return {"message": message}
        case {"choices": [{"finish_reason": "error"}, *_]}:
            return {"message": "the provider failed in mid-reply"}
    return {}


def _parsed(body: str) -> object:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def _by_proxy(endpoint: Endpoint) -> str:
    return f", through the proxy {proxy.host}, which NO_PROXY can bypass" if (proxy := proxy_for(endpoint.url)) else ""


def _read_status(status: int, response: httpx2.Response, endpoint: Endpoint, model: str) -> Setback:
    error = _error_in(response.text)
    # What the model wrote before a failure must not be taken for the server's words.
    body = (json.dumps(error) if response.is_success else response.text)[:10_000]
    told = error.get("message") or body
    match error:
        case {"metadata": {"raw": str(providers_words)}}:
            told = f"{told}: {providers_words}"
    said = f"HTTP {status}: {_quote(str(told), endpoint)}".rstrip(": ")
    delay = _RETRY_DELAY.search(body)
    # The delay is rounded down.
    wait = float(delay[1]) + 1 if delay else retry_after(response.headers)
    if status == 402 or _QUOTA.search(body):
        return Setback("fatal", f"The quota at {endpoint.url} is exhausted ({said}). Add credit, or use another key.")
    if _DAILY_QUOTA.search(body):
        return Setback("fatal", f"The day's quota at {endpoint.url} is used up ({said}). Go on tomorrow, or raise it.")
    if _OUTPUT_LIMIT.search(body):
        return Setback("out_of_tokens", OUT_OF_TOKENS)
    if _UNFIT.search(body) or status == 413:
        is_crowded = "max_tokens" in endpoint.sampling and _COUNTS_THE_REPLY.search(body)
        return Setback("unfit", f"{said} Lower --max-tokens, which counts against the context" if is_crowded else said)
    # llama.cpp reports its template's refusal as a server error.
    if _SYSTEM_ROLE.search(body):
        return Setback("no_system_role", said)
    if status == 429:
        return Setback("rate_limited", said, wait)
    if status in (408, 409) or status >= 500:
        return Setback("transient", said if error else f"{said}{_by_proxy(endpoint)}", wait)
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
    """A server's words, fit for one line of a terminal. A long message often ends with what matters."""
    printable = "".join(character if character.isprintable() else " " for character in endpoint.redact(text))
    line, half = " ".join(printable.split()), LONGEST_QUOTE // 2
    return line if len(line) <= LONGEST_QUOTE else f"{line[:half]}…{line[-half:]}"
