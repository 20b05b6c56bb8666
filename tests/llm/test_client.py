"""The client's limits and faults, through the real `openai` client and a loopback server."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from itertools import pairwise

import pytest

from convert.errors import ConvertError
from convert.llm import dispatcher
from convert.llm.client import ChatClient, Request, Usage
from convert.llm.exchange import describe_usage
from convert.settings import EndpointSettings
from tests.model_server import HANG_UP, ModelServer, Response, completion, error, serving

KEY = "sk-not-a-real-key-0123456789"


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(dispatcher, "FIRST_BACKOFF_SECONDS", 0.001)
    monkeypatch.setattr(dispatcher, "GRACE_SECONDS", 0.05)


def ask(text="Any fever?", **fields):
    return Request("tiny", [{"role": "user", "content": text}], **fields)


def ask_many(client, count):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(client.complete, [ask(f"Question {number}") for number in range(count)]))


def test_sends_only_what_the_user_set(tmp_path):
    with ModelServer(lambda call: "No.") as server:
        with ChatClient(server.endpoint(tmp_path)) as client:
            assert client.complete(ask()).text == "No."
        with ChatClient(server.endpoint(tmp_path, temperature=0, top_p=0.9, max_tokens=50, sampling_seed=7)) as client:
            client.complete(ask(sample=2))
    plain, tuned = (call.body for call in server.calls)
    assert set(plain) == {"model", "messages"}
    assert tuned == {**plain, "temperature": 0, "top_p": 0.9, "max_tokens": 50, "seed": 9}


def test_works_inside_a_running_event_loop(tmp_path):
    async def notebook_cell(client):
        return client.complete(ask()).text

    with serving(lambda call: "No.", tmp_path) as (_, client):
        assert asyncio.run(notebook_cell(client)) == "No."


def test_fills_its_slots_and_no_more(tmp_path):
    together = threading.Barrier(3, timeout=20)

    def script(call):
        together.wait()
        return call.prompt

    with serving(script, tmp_path, concurrency=3) as (server, client):
        assert [reply.text for reply in ask_many(client, 12)] == [f"Question {number}" for number in range(12)]
    assert server.most_in_flight == 3


def test_spaces_requests_to_the_rate(tmp_path):
    with serving(lambda call: "No.", tmp_path, requests_per_minute=600) as (server, client):
        start = time.monotonic()
        ask_many(client, 5)
    assert all(call.time - start >= 0.1 * call.number for call in server.calls)


def test_retry_after_holds_back_every_request(tmp_path):
    def script(call):
        return "No." if call.number else error(429, retry_after=0.3)

    with serving(script, tmp_path, concurrency=1) as (server, client):
        assert [reply.text for reply in ask_many(client, 2)] == ["No.", "No."]
    assert server.calls[1].time - server.calls[0].time >= 0.3
    assert client.usage == Usage(requests=3, retries=1, prompt_tokens=200, completion_tokens=20)


def test_a_shared_rate_limit_is_waited_out(tmp_path):
    def script(call):
        return error(429, retry_after=0.01) if call.number % 3 else "No."

    with serving(script, tmp_path, concurrency=2) as (_, client):
        assert {reply.text for reply in ask_many(client, 12)} == {"No."}


@pytest.mark.parametrize("fault", [error(500), error(503), error(408), HANG_UP, Response(200, "<h1>Welcome</h1>")])
def test_passing_faults_are_retried(tmp_path, fault):
    with serving(lambda call: "No." if call.number == 2 else fault, tmp_path) as (_, client):
        assert client.complete(ask()).text == "No."
    assert (client.usage.retries, client.usage.failed) == (2, 0)


@pytest.mark.parametrize(
    ("fault", "attempts", "cause"),
    [
        (error(500, "Out of memory."), 3, "HTTP 500: Out of memory."),
        (completion(" "), 1, "the reply is empty"),
        (completion("", finish_reason="length"), 1, "the model ran out of tokens"),
        (HANG_UP, 3, "the connection broke"),
        (Response(200, {"choices": []}), 3, "the answer is not a chat completion"),
        (error(400, "The prompt exceeds the context size."), 1, "HTTP 400: The prompt exceeds the context size."),
        (error(429, "Request too large for tiny."), 1, "HTTP 429: Request too large for tiny."),
        (error(400, "Odd\x1b[2J\ninput"), 1, "HTTP 400: Odd [2J input"),
    ],
)
def test_a_failed_request_costs_only_itself_and_is_not_cached(tmp_path, fault, attempts, cause):
    with serving(lambda call: fault if call.number < attempts else "No.", tmp_path) as (_, client):
        failed = client.complete(ask())
        assert (failed.text, failed.failure) == (None, cause)
        assert client.complete(ask()).text == "No."
    assert cause in describe_usage(client.usage)[-1]


def test_a_slow_reply_times_out(tmp_path):
    with serving(lambda call: time.sleep(2) or "Late.", tmp_path, timeout=0.3) as (_, client):
        assert client.complete(ask()).failure == "no reply within --timeout"


@pytest.mark.parametrize(
    ("response", "text", "failure", "truncated"),
    [
        (completion(None, refusal="I can't."), None, "the model refused", False),
        (completion("He", finish_reason="content_filter"), None, "the model refused", False),
        (completion("", finish_reason="length"), None, "the model ran out of tokens", True),
        (completion("He has", finish_reason="length"), "He has", None, True),
        (completion([{"type": "thinking"}, {"type": "text", "text": "No."}]), "No.", None, False),
    ],
)
def test_poor_replies_are_named_and_cached(tmp_path, response, text, failure, truncated):
    with serving(lambda call: response, tmp_path, max_tokens=9) as (server, client):
        reply = client.complete(ask())
        assert client.complete(ask()) == reply
    assert (reply.text, reply.failure, reply.truncated, len(server.calls)) == (text, failure, truncated, 1)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (error(401, f"Incorrect API key: {KEY[:12]}***"), "rejected the key"),
        (error(400, "API key not valid."), "rejected the key"),
        (error(403, f"Bearer {KEY} may not."), "denies access to 'tiny'"),
        (error(404, "The model `tiny` does not exist.", code="model_not_found"), "has no model 'tiny'"),
        (error(400, "Invalid model name passed in."), "has no model 'tiny'"),
        (error(404, "Not Found"), "ends in /v1"),
        (Response(307, "", {"Location": "/v1/chat/completions"}), "serves no chat completions"),
        (error(429, "No funds.", code="insufficient_quota"), "quota at .* is exhausted"),
        (error(402), "quota at .* is exhausted"),
        (error(429, retry_after=3600), "pause of 3600 s"),
        (error(429, retry_after=formatdate(time.time() + 86400, usegmt=True)), r"pause of 8\d{4} s"),
        (error(400, "Unsupported value: 'temperature'."), "drop --temperature"),
    ],
)
def test_a_fatal_fault_stops_everything_and_keeps_the_work(tmp_path, monkeypatch, fault, message):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with serving(lambda call: fault if call.number else "No.", tmp_path, concurrency=1, temperature=0.2) as (
        server,
        client,
    ):
        client.complete(ask())
        with pytest.raises(ConvertError, match=message) as raised:
            ask_many(client, 6)
        assert client.complete(ask()).text == "No."
    assert len(server.calls) == 2
    assert KEY[:12] not in str(raised.value)


def test_a_fatal_fault_does_not_wait_for_slow_requests(tmp_path):
    arrived, release = threading.Event(), threading.Event()

    def script(call):
        if call.prompt != "slow":
            return error(402)
        arrived.set()
        release.wait(30)
        return "Late."

    with serving(script, tmp_path) as (_, client), ThreadPoolExecutor() as pool:
        slow = pool.submit(client.complete, ask("slow"))
        arrived.wait(30)
        with pytest.raises(ConvertError):
            client.complete(ask())
        assert "quota" in str(slow.exception(timeout=10))
        release.set()


def test_closing_releases_waiting_threads(tmp_path):
    arrived, release = threading.Event(), threading.Event()
    with ModelServer(lambda call: arrived.set() or str(release.wait(30))) as server, ThreadPoolExecutor() as pool:
        with ChatClient(server.endpoint(tmp_path, concurrency=1)) as client:
            waiting = [pool.submit(client.complete, ask(text)) for text in "aab"]
            arrived.wait(30)
        assert all(isinstance(future.exception(timeout=10), ConvertError) for future in waiting)
        release.set()


def test_a_dead_server_stops_the_run(tmp_path):
    with ModelServer(lambda call: "No.") as server:
        endpoint = server.endpoint(tmp_path)
    with ChatClient(endpoint) as client, pytest.raises(ConvertError, match=f"Cannot reach {server.url}"):
        client.complete(ask())


@pytest.mark.parametrize(("fault", "message"), [(error(502), "in a row failed"), (error(429), "Lower --concurrency")])
def test_a_server_that_only_fails_stops_the_run(tmp_path, fault, message):
    with serving(lambda call: fault, tmp_path) as (_, client), pytest.raises(ConvertError, match=message):
        ask_many(client, dispatcher.FAILURES_IN_A_ROW)


def test_many_overlong_prompts_do_not_stop_the_run(tmp_path):
    with serving(lambda call: error(400, code="context_length_exceeded"), tmp_path) as (_, client):
        ask_many(client, dispatcher.FAILURES_IN_A_ROW + 1)
    assert client.usage.failed == dispatcher.FAILURES_IN_A_ROW + 1


def test_a_rerun_survives_the_few_requests_that_always_fail(tmp_path, monkeypatch):
    monkeypatch.setattr(dispatcher, "FAILURES_IN_A_ROW", 2)
    with serving(lambda call: error(500) if call.number else "No.", tmp_path) as (_, client):
        for _ in range(50):
            client.complete(ask())
        assert [reply.text for reply in ask_many(client, 3)] == [None] * 3


def test_the_cap_keeps_replies_in_flight_and_a_rerun_goes_on(tmp_path):
    with ModelServer(lambda call: time.sleep(0.2) or "No.") as server:
        with (
            ChatClient(server.endpoint(tmp_path, max_requests=3)) as client,
            pytest.raises(ConvertError, match="Reached --max-requests 3"),
        ):
            ask_many(client, 5)
        assert len(server.calls) == 3
        with ChatClient(server.endpoint(tmp_path, max_requests=2)) as client:
            ask_many(client, 5)
    assert (client.usage.requests, client.usage.cached_requests) == (2, 3)


def test_adapts_to_a_server_without_schemas_or_max_tokens(tmp_path):
    def script(call):
        if "response_format" in call.body:
            return error(400, "This response_format type is unavailable.")
        if "max_tokens" in call.body:
            return error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
        return str(call.body["max_completion_tokens"])

    with serving(script, tmp_path, max_tokens=9) as (server, client):
        assert [client.complete(ask(text, schema={"type": "object"})).text for text in "ab"] == ["9", "9"]
    assert [before.prompt == after.prompt for before, after in pairwise(server.calls)] == [True, True, False]


def test_the_key_is_sent_but_never_kept(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    caplog.set_level("DEBUG")
    with serving(lambda call: f"You sent {call.authorization}", tmp_path) as (server, client):
        assert client.complete(ask()).text == "You sent Bearer [key]"
    assert server.calls[0].authorization == f"Bearer {KEY}"
    assert KEY not in caplog.text + next(tmp_path.rglob("*.json")).read_text()


def test_a_dry_run_estimates_and_touches_nothing(tmp_path):
    with ModelServer(lambda call: "No.") as server, ChatClient(server.endpoint(tmp_path), dry_run=True) as client:
        assert client.complete(ask("word" * 50, reply_characters=80)).text is None
    assert client.usage == Usage(requests=1, prompt_tokens=50, completion_tokens=20)
    assert not server.calls
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"base_url": "127.0.0.1:9/v1"}, "not a web address"),
        ({"base_url": "http://127.0.0.1:port/v1"}, "not a web address"),
        ({"base_url": "http://me:hunter2@127.0.0.1:9/v1"}, "^The base URL must hold no user name"),
        ({"concurrency": 0}, "--concurrency is 0"),
        ({"requests_per_minute": -1}, "--requests-per-minute is -1"),
        ({"timeout": float("nan")}, "--timeout is nan"),
        ({"temperature": -0.5}, "--temperature is -0.5"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(ConvertError, match=message):
        ChatClient(EndpointSettings(**settings))


def test_the_default_endpoint_is_not_contacted_without_a_key(tmp_path, monkeypatch):
    with ModelServer(lambda call: "No.") as server:
        monkeypatch.delenv("OPENAI_BASE_URL")
        monkeypatch.setattr("convert.llm.endpoint.OPENAI_URL", server.url)
        with (
            ChatClient(EndpointSettings(cache_dir=tmp_path)) as client,
            pytest.raises(ConvertError, match="Set OPENAI_API_KEY"),
        ):
            client.complete(ask())
    assert not server.calls
