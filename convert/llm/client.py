"""A blocking, thread-safe client for any OpenAI-compatible endpoint, with a reply cache."""

import asyncio
import json
import math
import threading
from concurrent.futures import Future
from typing import TYPE_CHECKING, Self

from convert.errors import ConvertError
from convert.llm.cache import ReplyCache, request_key
from convert.llm.control_tokens import without_control_tokens
from convert.llm.endpoint import resolve_endpoint
from convert.llm.exchange import NOT_SENT, Message, Reply, Request, Usage
from convert.settings import EndpointSettings

if TYPE_CHECKING:
    from convert.llm.dispatcher import Dispatcher

__all__ = ["ChatClient", "Message", "Reply", "Request", "Usage"]

CHARACTERS_PER_TOKEN = 4


class ChatClient:
    """Call `complete` from as many threads as you like; the limits of `endpoint` hold for all of them together.

    With `dry_run`, nothing is sent or written: a request that isn't cached is added to `usage` as an estimate,
    and gets a reply without text.
    """

    def __init__(self, endpoint: EndpointSettings, *, dry_run: bool = False) -> None:
        self._settings = endpoint
        self._endpoint = resolve_endpoint(endpoint)
        self._cache = ReplyCache(endpoint.cache_dir, has_max_tokens=endpoint.max_tokens is not None)
        self._dry_run = dry_run
        self._estimated: set[str] = set()
        self._usage = Usage()
        # By model, why its latest request had no answer. Null once any has had one.
        self._silence: dict[str, str | None] = {}
        self._usage_lock = threading.Lock()
        self._lifecycle_lock = threading.Lock()
        self._background: _Background | None = None
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def usage(self) -> Usage:
        return self._usage

    def complete(self, request: Request) -> Reply:
        """A fault that every request would meet raises ConvertError; any other gives a reply without text.

        Callers need not guard against a chat template's control tokens in a prompt, nor thinking in a reply.
        """
        reply = self._complete(without_control_tokens(request))
        with self._usage_lock:
            if self._silence.get(request.model, "") is not None:
                self._silence[request.model] = reply.failure
        return reply

    def silent_models(self) -> tuple[str, ...]:
        """A message for each model that was asked and never answered, which is a reason for a command to fail."""
        with self._usage_lock:
            return tuple(f"{model} answered no request ({cause})." for model, cause in self._silence.items() if cause)

    def _complete(self, request: Request) -> Reply:
        key = request_key(request, self._endpoint.url, self._endpoint.sampling)
        if reply := self._cache.get(key):
            self._count(Usage.of_cached(reply))
            return reply
        if self._dry_run:
            self._estimate(key, request)
            return NOT_SENT
        with self._lifecycle_lock:
            if self._closed:
                raise ConvertError("The model client is closed.")
            self._background = self._background or self._start()
            pending = self._background.submit(key, request)
        return pending.result()

    def close(self) -> None:
        """Abandon the requests in flight. Threads that wait for one get a ConvertError."""
        with self._lifecycle_lock:
            background, self._background, self._closed = self._background, None, True
        if background:
            background.stop()

    def _start(self) -> "_Background":
        # A rerun from the cache needs no key, and spares the second that importing `openai` takes.
        from convert.llm.dispatcher import Dispatcher

        self._endpoint.check_key()
        self._cache.check_writable()
        return _Background(Dispatcher(self._endpoint, self._settings, self._cache, self._count))

    def _count(self, usage: Usage) -> Usage:
        with self._usage_lock:
            self._usage += usage
            return self._usage

    def _estimate(self, key: str, request: Request) -> None:
        prompt = sum(len(message["content"]) for message in request.messages)
        schema = len(json.dumps(request.schema)) if request.schema else 0
        reply_tokens = math.ceil(request.reply_characters / CHARACTERS_PER_TOKEN)
        estimate = Usage(
            requests=1,
            prompt_tokens=math.ceil((prompt + schema) / CHARACTERS_PER_TOKEN),
            completion_tokens=min(reply_tokens, self._settings.max_tokens or reply_tokens),
        )
        with self._usage_lock:
            self._usage += Usage(cached_requests=1) if key in self._estimated else estimate
            self._estimated.add(key)


class _Background:
    """The dispatcher, on an event loop in a thread of its own: callers may have a running loop, as notebooks do."""

    def __init__(self, dispatcher: "Dispatcher") -> None:
        self._dispatcher = dispatcher
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="model-requests", daemon=True)
        self._thread.start()

    def submit(self, key: str, request: Request) -> Future[Reply]:
        return asyncio.run_coroutine_threadsafe(self._dispatcher.complete(key, request), self._loop)

    def stop(self) -> None:
        asyncio.run_coroutine_threadsafe(self._dispatcher.close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
