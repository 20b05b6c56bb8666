"""One attempt at one request, through the `openai` client."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import aiohttp
import httpx2
import openai
from pydantic import BaseModel, Field, ValidationError

from convert.llm.endpoint import Endpoint
from convert.llm.exchange import EMPTY, OUT_OF_TOKENS, REFUSED, Message, Reply, Request, ScoredToken
from convert.llm.logprobs import Logprobs, no_logprobs
from convert.llm.setbacks import QUIRKS, Setback, SetbackKind, read_enclosed_error, read_error
from convert.web import proxy_for, proxy_options

CONNECT_SECONDS = 5.0


class _Part(BaseModel):
    type: str
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None
    logprobs: Logprobs | None = None
    error: object = None


class _Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    """The little that we need of a chat completion; compatible servers differ in the rest."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Tokens | None = None
    error: object = None

    @property
    def has_failed(self) -> bool:
        return bool(self.error or self.choices[0].error) or self.choices[0].finish_reason == "error"


class Connection:
    def __init__(self, endpoint: Endpoint, timeout: float, concurrency: int) -> None:
        self._endpoint = endpoint
        # By model, the parts of a request that the server has refused.
        self._quirks: dict[str, frozenset[SetbackKind]] = {}
        proxy = proxy_for(endpoint.url)
        # aiohttp is the faster of the two, but speaks no SOCKS.
        is_socks = proxy is not None and proxy.scheme.startswith("socks")
        http_client = openai.DefaultAsyncHttpxClient if is_socks else openai.DefaultAioHttpClient
        self._client = openai.AsyncOpenAI(
            base_url=endpoint.url,
            # The client insists on a key; a local server ignores it.
            api_key=endpoint.key or "none",
            timeout=httpx2.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
            # The client's own retries would escape our limits, and would retry an exhausted quota.
            max_retries=0,
            http_client=http_client(
                # A redirect would take the cases to a host that the user never named.
                follow_redirects=False,
                limits=httpx2.Limits(max_connections=concurrency, max_keepalive_connections=concurrency),
                **proxy_options(endpoint.url),
            ),
        )

    async def send(self, request: Request) -> Reply | Setback:
        quirks = self._quirks.get(request.model, frozenset())
        try:
            # `post` spares the CPU time that `chat.completions.create` spends on walking its parameter types.
            response = await self._client.post(
                "/chat/completions", body=self._body(request, quirks), cast_to=httpx2.Response
            )
        except (openai.APIError, aiohttp.ClientError) as error:
            return self._learn(read_error(error, self._endpoint, request.model), request, quirks)
        try:
            completion = _Completion.model_validate_json(response.content)
        except ValidationError:
            completion = None
        if completion is None or completion.has_failed:
            return self._learn(read_enclosed_error(response, self._endpoint, request.model), request, quirks)
        reply = self._read(completion)
        if request.top_logprobs and reply.text and not reply.tokens:
            return Setback("fatal", no_logprobs(self._endpoint.url, request.model))
        return reply

    async def close(self) -> None:
        await self._client.close()

    def _learn(self, setback: Setback, request: Request, quirks: frozenset[SetbackKind]) -> Reply | Setback:
        """Notes what later requests must do without. `quirks` are those that this one allowed for already."""
        if request.top_logprobs and setback.kind in ("rejected", "fatal") and "logprob" in setback.message.lower():
            return Setback("fatal", no_logprobs(self._endpoint.url, request.model, setback.message))
        if setback.kind == "out_of_tokens":
            return Reply(failure=OUT_OF_TOKENS, truncated=True)
        if setback.kind in quirks:
            return replace(setback, kind="rejected")
        if setback.kind in QUIRKS:
            self._quirks[request.model] = self._quirks.get(request.model, frozenset()) | {setback.kind}
        return setback

    def _body(self, request: Request, quirks: frozenset[SetbackKind]) -> dict[str, Any]:
        messages = _without_system_role(request.messages) if "no_system_role" in quirks else request.messages
        body: dict[str, Any] = {"model": request.model, "messages": list(messages), **self._endpoint.sampling}
        if request.top_logprobs:
            body |= {"logprobs": True, "top_logprobs": request.top_logprobs}
        if request.temperature is not None:
            body["temperature"] = request.temperature
        if "seed" in body:
            # With one seed, repeated draws would all be the same.
            body["seed"] += request.sample
        if "max_tokens" in body and "renamed_max_tokens" in quirks:
            body["max_completion_tokens"] = body.pop("max_tokens")
        if request.schema is not None and "no_schema" not in quirks:
            schema = {"name": request.schema.get("title", "reply"), "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return body

    def _read(self, completion: _Completion) -> Reply:
        choice, tokens = completion.choices[0], completion.usage or _Tokens()
        content = choice.message.content or ""
        text = content if isinstance(content, str) else "".join(part.text for part in content if part.type == "text")
        reply = Reply(
            truncated=choice.finish_reason == "length",
            prompt_tokens=tokens.prompt_tokens or 0,
            completion_tokens=tokens.completion_tokens or 0,
        )
        if choice.message.refusal or choice.finish_reason == "content_filter":
            return replace(reply, failure=REFUSED)
        if not text.strip():
            return replace(reply, failure=OUT_OF_TOKENS if reply.truncated else EMPTY)
        shown = self._endpoint.redact(text)
        pieces = choice.logprobs.tokens() if choice.logprobs else ()
        if shown != text:
            # The tokens would spell out the key that was taken out of the text.
            pieces = tuple(ScoredToken("", piece.logprob) for piece in pieces)
        return replace(reply, text=shown, tokens=pieces)


def _without_system_role(messages: Sequence[Message]) -> list[Message]:
    """The instructions open the user's first message."""
    turns: list[Message] = []
    for message in messages:
        turn = Message(role="assistant" if message["role"] == "assistant" else "user", content=message["content"])
        if turns and turns[-1]["role"] == turn["role"]:
            turns[-1]["content"] += f"\n\n{turn['content']}"
        else:
            turns.append(turn)
    return turns
