"""What is asked of a model, what comes back, and what it costs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    model: str
    messages: Sequence[Message]
    # The JSON Schema that the reply should follow. Not every server enforces it, so the prompt must describe it too.
    schema: Mapping[str, Any] | None = None
    # Tells repeated draws of one prompt apart; each is cached on its own.
    sample: int = 0
    # The likely length of the reply, for a dry run's estimate. It is neither sent nor part of the cache key.
    reply_characters: int = 0
    # Above 0, the reply has its tokens' log-probabilities, each with so many of the likeliest alternatives.
    top_logprobs: int = 0
    # In place of the endpoint's, for draws that have to differ.
    temperature: float | None = None


@dataclass(frozen=True)
class ScoredToken:
    text: str
    logprob: float
    # The likeliest tokens at this place, each with its log-probability.
    alternatives: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True)
class Reply:
    """The model's text, or else why there is none."""

    text: str | None = None
    failure: str | None = None
    # The model ran out of tokens: `text` is a beginning only.
    truncated: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0
    tokens: tuple[ScoredToken, ...] = ()
    # What the model wrote before `text`, with its markers.
    thinking: str = ""


REFUSED = "the model refused"
EMPTY = "the reply is empty"
OUT_OF_TOKENS = "the model ran out of tokens"
MORE_TOKENS = "Raise --max-tokens or the server's context length, or lower --reasoning-effort."
NOT_SENT = Reply(failure="a dry run sends nothing")


@dataclass(frozen=True)
class Usage:
    """Model requests and tokens, new and cached apart. In a dry run the new ones are estimates."""

    requests: int = 0
    """Requests sent, retries included."""
    retries: int = 0
    failed: int = 0
    """Requests that got no reply from the model, even after retries. The next run sends them again."""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_requests: int = 0
    cached_prompt_tokens: int = 0
    cached_completion_tokens: int = 0
    last_failure: str | None = None
    """Why the latest failed request failed, or the latest empty reply was empty."""
    empty: int = 0
    """Replies without an answer, cached ones included: the model refused, wrote nothing, or never finished thinking."""

    def __add__(self, other: "Usage") -> "Usage":
        counts = {name: count + getattr(other, name) for name, count in vars(self).items() if isinstance(count, int)}
        return Usage(**counts, last_failure=other.last_failure or self.last_failure)

    @classmethod
    def of_cached(cls, reply: Reply) -> "Usage":
        return cls(
            cached_requests=1,
            cached_prompt_tokens=reply.prompt_tokens,
            cached_completion_tokens=reply.completion_tokens,
            last_failure=reply.failure,
            empty=int(reply.text is None),
        )


def usage_of_new(reply: Reply) -> Usage:
    """The requests that it took were counted as they were sent."""
    return Usage(
        prompt_tokens=reply.prompt_tokens,
        completion_tokens=reply.completion_tokens,
        last_failure=reply.failure,
        empty=int(reply.text is None),
    )


def describe_usage(usage: Usage, *, dry_run: bool = False) -> list[str]:
    new = f"{usage.prompt_tokens:,} prompt and {usage.completion_tokens:,} completion tokens"
    cached = f"{usage.cached_prompt_tokens:,} prompt and {usage.cached_completion_tokens:,} completion tokens"
    if dry_run:
        lines = [f"Requests to send: {usage.requests:,} (about {new}; repairs and retries come on top)"]
    else:
        retries = f", {usage.retries:,} of them retries" if usage.retries else ""
        lines = [f"Requests sent: {usage.requests:,}{retries} ({new})"]
    lines.append(f"Replies from the cache: {usage.cached_requests:,} ({cached})")
    if usage.failed:
        lines.append(f"Requests that failed: {usage.failed:,}. A rerun repeats them.")
    if usage.empty:
        lines.append(f"Replies without an answer: {usage.empty:,}.")
    if usage.last_failure:
        remedy = f" {MORE_TOKENS}" if usage.last_failure == OUT_OF_TOKENS else ""
        lines[-1] += f" The last cause: {usage.last_failure.rstrip('.')}.{remedy}"
    return lines
