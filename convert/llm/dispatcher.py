"""Sends requests within the user's limits, retries them, and caches each reply as it arrives.

Everything here runs on one event loop, so it needs no locks.
"""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Callable

from convert.errors import ConvertError
from convert.llm.cache import ReplyCache
from convert.llm.connection import Connection
from convert.llm.endpoint import Endpoint
from convert.llm.exchange import MORE_TOKENS, OUT_OF_TOKENS, REFUSED, Reply, Request, Usage, usage_of_new
from convert.llm.setbacks import QUIRKS, Setback, SetbackKind
from convert.llm.thinking import without_thinking
from convert.settings import EndpointSettings

ATTEMPTS: dict[SetbackKind, int] = {
    "unreachable": 3,
    # Over two minutes in all, which outlasts a limit by the minute.
    "rate_limited": 10,
    "transient": 3,
    "timed_out": 2,
    **dict.fromkeys(QUIRKS, 2),
}
FIRST_BACKOFF_SECONDS = 0.5
LONGEST_BACKOFF_SECONDS = 60.0
LONGEST_WAIT_SECONDS = 300.0
FAILURES_IN_A_ROW = 30
# How long replies that are under way, and paid for, may still arrive once the run has to stop.
GRACE_SECONDS = 1.0


class Dispatcher:
    def __init__(
        self, endpoint: Endpoint, settings: EndpointSettings, cache: ReplyCache, count: Callable[[Usage], Usage]
    ) -> None:
        self._url = endpoint.url
        self._settings = settings
        self._cache = cache
        self._count = count
        self._connection = Connection(endpoint, settings.timeout, settings.concurrency)
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._turn = asyncio.Lock()
        self._next_send = 0.0
        self._pending: dict[str, asyncio.Task[Reply]] = {}
        self._sent = 0
        self._in_flight = 0
        self._idle = asyncio.Event()
        self._answered = 0
        self._failures_in_a_row = 0
        self._stopped: str | None = None

    async def complete(self, key: str, request: Request) -> Reply:
        """Identical requests share one reply, so that a run gives the same rows as its rerun from the cache."""
        try:
            if key in self._pending:
                reply = await self._pending[key]
                self._count(Usage.of_cached(reply))
                return reply
            self._pending[key] = asyncio.create_task(self._fetch(key, request))
            try:
                return await self._pending[key]
            finally:
                del self._pending[key]
        except asyncio.CancelledError:
            raise ConvertError(self._stopped) from None

    async def close(self) -> None:
        self._stopped = self._stopped or "The model client is closed."
        self._cancel_pending()
        await asyncio.gather(*(asyncio.all_tasks() - {asyncio.current_task()}), return_exceptions=True)
        await self._connection.close()

    async def _fetch(self, key: str, request: Request) -> Reply:
        # The slot is held until the reply is on disk: a killed run loses at most one reply for each slot.
        async with self._slots:
            # While this request queued, an identical one or another process may have got the reply.
            if reply := self._cache.get(key):
                self._count(Usage.of_cached(reply))
                return reply
            outcome = await self._send_with_retries(request)
            if isinstance(outcome, Setback):
                return self._give_up(outcome)
            self._answered += 1
            self._cache.put(key, request.model, outcome)
            reply = without_thinking(outcome)
            usage = self._count(usage_of_new(reply))
            if reply.failure in (None, REFUSED):
                self._failures_in_a_row = 0
            else:
                self._note_failure(usage)
            return reply

    async def _send_with_retries(self, request: Request) -> Reply | Setback:
        setbacks: Counter[SetbackKind] = Counter()
        answered = self._answered
        while isinstance(outcome := await self._send(request, retry=bool(setbacks)), Setback):
            if self._answered > answered:
                # Other requests are being answered, so the server is only busy: count the rate limits from zero.
                answered, setbacks["rate_limited"] = self._answered, 0
            setbacks[outcome.kind] += 1
            if setbacks[outcome.kind] >= ATTEMPTS.get(outcome.kind, 1):
                break
            await self._back_off(outcome, setbacks[outcome.kind])
        return outcome

    async def _send(self, request: Request, *, retry: bool) -> Reply | Setback:
        await self._wait_for_turn()
        if self._sent == self._settings.max_requests:
            if self._in_flight:
                await self._idle.wait()
            raise self._stop(f"Reached --max-requests {self._sent} before the work was done.")
        if self._stopped:
            raise ConvertError(self._stopped)
        self._sent += 1
        self._count(Usage(requests=1, retries=int(retry)))
        self._in_flight += 1
        self._idle.clear()
        try:
            return await self._connection.send(request)
        finally:
            self._in_flight -= 1
            if not self._in_flight:
                self._idle.set()

    async def _wait_for_turn(self) -> None:
        async with self._turn:
            # A Retry-After may move the time while we sleep.
            while not self._stopped and (wait := self._next_send - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            if self._settings.requests_per_minute:
                self._next_send = time.monotonic() + 60 / self._settings.requests_per_minute

    async def _back_off(self, setback: Setback, times: int) -> None:
        if setback.retry_after is None:
            pause = min(FIRST_BACKOFF_SECONDS * 2 ** (times - 1), LONGEST_BACKOFF_SECONDS)
            await asyncio.sleep(pause * random.uniform(0.75, 1.0))
        elif setback.retry_after > LONGEST_WAIT_SECONDS:
            raise self._stop(f"{self._url} asks for a pause of {setback.retry_after:.0f} s ({setback.message}).")
        else:
            # The server means all our requests, not only this one.
            self._next_send = max(self._next_send, time.monotonic() + setback.retry_after)

    def _give_up(self, setback: Setback) -> Reply:
        if setback.kind in ("fatal", "unreachable"):
            raise self._stop(setback.message)
        if setback.kind == "rate_limited":
            raise self._stop(
                f"{self._url} keeps limiting the rate ({setback.message}). "
                "Lower --concurrency or set --requests-per-minute."
            )
        usage = self._count(Usage(failed=1, last_failure=setback.message))
        if setback.kind != "unfit":
            self._note_failure(usage)
        return Reply(failure=setback.message)

    def _note_failure(self, usage: Usage) -> None:
        self._failures_in_a_row += 1
        # A rerun sends just the requests that failed before, so with many cached replies more failures are allowed.
        if self._failures_in_a_row >= max(FAILURES_IN_A_ROW, usage.cached_requests // 10):
            remedy = MORE_TOKENS if usage.last_failure == OUT_OF_TOKENS else "Check the server."
            raise self._stop(
                f"{self._failures_in_a_row} requests in a row failed at {self._url} ({usage.last_failure}). {remedy}"
            )

    def _stop(self, cause: str) -> ConvertError:
        """The first cause is the one that every caller hears."""
        if not self._stopped:
            self._stopped = f"{cause}\nReplies so far are kept in {self._cache.folder}; a rerun goes on from there."
            asyncio.get_running_loop().call_later(GRACE_SECONDS, self._cancel_pending)
        return ConvertError(self._stopped)

    def _cancel_pending(self) -> None:
        for task in self._pending.values():
            task.cancel()
