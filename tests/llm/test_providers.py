"""What particular providers and servers do, each played by a loopback server."""

import json

import pytest

from convert.errors import ConvertError
from convert.llm import dispatcher
from convert.llm.cache import request_key
from convert.llm.client import ChatClient, Request
from convert.llm.exchange import describe_usage
from convert.settings import EndpointSettings
from tests.llm.test_client import ask, ask_many, short_waits  # noqa: F401
from tests.model_server import Response, completion, error, serving


def failing_midway(content, **choice):
    response = completion(content, finish_reason="error")
    response.body["choices"][0] |= choice
    return response


def googles_limit(quota, delay):
    message = f"You are over your quota. {'See the pages on plans and limits. ' * 12}Limit: 5. Retry in {delay}."
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    return Response(429, [{"error": {"code": 429, "message": message, "details": details}}])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (failing_midway("", error={"code": 502, "message": "Upstream left."}), "HTTP 502: Upstream left."),
        (failing_midway("The prompt is too long to"), "HTTP 502: the provider failed in mid-reply"),
        (Response(200, {"error": {"code": "server_error", "message": "Oops."}}), "HTTP 502: Oops."),
        (
            Response(200, {"error": {"code": 503, "message": "Provider error", "metadata": {"raw": "No GPU."}}}),
            "HTTP 503: Provider error: No GPU.",
        ),
    ],
)
def test_an_error_inside_a_200_is_retried_named_and_not_cached(tmp_path, fault, cause):
    with serving(lambda call: fault if call.number < 3 else "No.", tmp_path) as (_, client):
        assert client.complete(ask()).failure == cause
        assert client.complete(ask()).text == "No."


@pytest.mark.parametrize(("code", "message"), [(429, r"limiting the rate \(HTTP 429: Not now"), (402, "exhausted")])
def test_an_error_inside_a_200_means_what_its_code_does(tmp_path, code, message):
    fault = Response(200, {"error": {"code": code, "message": "Not now."}})
    with serving(lambda call: fault, tmp_path) as (_, client), pytest.raises(ConvertError, match=message):
        client.complete(ask())


def test_an_empty_reply_in_an_old_cache_is_asked_for_again(tmp_path):
    with serving(lambda call: "No.", tmp_path) as (server, client):
        key = request_key(ask(), server.url, {})
        (tmp_path / key[:2]).mkdir()
        stored = {"format_version": 1, "model": "tiny", "reply": {"failure": "the reply is empty"}}
        (tmp_path / key[:2] / f"{key}.json").write_text(json.dumps(stored))
        assert client.complete(ask()).text == "No."


def test_googles_delay_is_read_from_the_body(tmp_path):
    limit = googles_limit("GenerateRequestsPerMinutePerProjectPerModel", "0.2s")
    with serving(lambda call: "No." if call.number else limit, tmp_path) as (server, client):
        assert client.complete(ask()).text == "No."
    assert server.calls[1].time - server.calls[0].time >= 0.2


def test_googles_daily_quota_stops_the_run_with_the_end_of_its_message(tmp_path):
    limit = googles_limit("GenerateRequestsPerDayPerProjectPerModel-FreeTier", "31s")
    with serving(lambda call: limit, tmp_path) as (server, client), pytest.raises(ConvertError, match=r"day's.*t: 5\."):
        client.complete(ask())
    assert len(server.calls) == 1


def test_a_limit_that_names_no_delay_is_waited_on_for_two_minutes(tmp_path, monkeypatch):
    pauses = []

    async def note(seconds):
        pauses.append(seconds)

    monkeypatch.setattr(dispatcher, "FIRST_BACKOFF_SECONDS", 0.5)
    monkeypatch.setattr(dispatcher.asyncio, "sleep", note)
    with serving(lambda call: error(429), tmp_path) as (_, client), pytest.raises(ConvertError, match="limiting"):
        client.complete(ask())
    assert sum(pauses) > 120


def test_a_400_for_running_out_of_tokens_costs_only_its_request(tmp_path):
    fault = error(400, "Could not finish the message because max_tokens or model output limit was reached.")
    with serving(lambda call: "No." if call.number else fault, tmp_path, max_tokens=9) as (_, client):
        assert client.complete(ask()).failure == "the model ran out of tokens"
        assert client.complete(ask("Any cough?")).text == "No."
    assert client.silent_models() == ()
    assert "Replies without an answer: 1." in describe_usage(client.usage)[-1]


@pytest.mark.parametrize("content", ["", "<think>First, the history"])
def test_a_model_that_always_thinks_past_its_limit_stops_the_run(tmp_path, content):
    with (
        serving(lambda call: completion(content, finish_reason="length"), tmp_path, concurrency=1) as (server, client),
        pytest.raises(ConvertError, match=r"ran out of tokens\)\. Raise --max-tokens"),
    ):
        ask_many(client, 60)
    assert len(server.calls) == dispatcher.FAILURES_IN_A_ROW


def test_a_rerun_from_cached_empty_replies_still_says_that_nothing_was_answered(tmp_path):
    with serving(lambda call: completion("", finish_reason="length"), tmp_path, max_tokens=9) as (server, first):
        ask_many(first, 3)
        with ChatClient(server.endpoint(tmp_path, max_tokens=9)) as second:
            ask_many(second, 3)
    assert len(server.calls) == 3
    assert (
        first.silent_models() == second.silent_models() == ("tiny answered no request (the model ran out of tokens).",)
    )
    assert "Raise --max-tokens" in describe_usage(second.usage)[-1]


def test_max_tokens_that_leave_no_room_for_the_prompt_are_named(tmp_path):
    said = (
        "The maximum context length is 4096 tokens. You asked for 4996 (900 in the messages, 4096 in the completion)."
    )
    fault = Response(400, {"object": "error", "message": said, "code": 400})
    with serving(lambda call: fault, tmp_path, max_tokens=4096) as (_, client):
        ask_many(client, 3)
    assert f"{said} Lower --max-tokens" in client.silent_models()[0]


@pytest.mark.parametrize(
    "fault",
    [
        error(400, "System role not supported"),
        error(400, "Conversation roles must alternate user/assistant/user/assistant/..."),
        error(500, "Only user and assistant roles are supported!"),
    ],
)
def test_a_template_without_a_system_role_gets_the_instructions_from_the_user(tmp_path, fault):
    def briefed(text):
        return Request("tiny", [{"role": "system", "content": "Be brief."}, {"role": "user", "content": text}])

    with serving(lambda call: fault if len(call.messages) > 1 else call.prompt, tmp_path) as (server, client):
        assert [client.complete(briefed(text)).text for text in "ab"] == ["Be brief.\n\na", "Be brief.\n\nb"]
    assert [call.messages[0]["role"] for call in server.calls] == ["system", "user", "user"]


def test_an_azure_deployments_address_is_answered_with_the_right_one():
    with pytest.raises(ConvertError, match=r"openai\.azure\.com/openai/v1.*deployment's name"):
        ChatClient(EndpointSettings(base_url="http://127.0.0.1:9/openai/deployments/tiny?api-version=2024-10-21"))


def test_reasoning_effort_is_sent_and_is_part_of_the_key(tmp_path):
    with serving(lambda call: call.body.get("reasoning_effort", "unset"), tmp_path) as (server, client):
        assert client.complete(ask()).text == "unset"
        with ChatClient(server.endpoint(tmp_path, reasoning_effort="low")) as hurried:
            assert hurried.complete(ask()).text == "low"
