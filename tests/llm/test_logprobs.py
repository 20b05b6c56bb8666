import math

import pytest

from convert import ConvertError
from convert.llm.client import Request
from convert.llm.logprobs import Logprobs
from tests.model_server import error, serving, with_logprobs

ASKED = [{"role": "user", "content": "Which?"}]


def test_log_probabilities_are_asked_for_only_when_needed_and_are_cached_apart(tmp_path):
    def script(call):
        return with_logprobs(("Go", 0.5, {"Flu": 0.25}), ("ut", 1)) if call.body.get("logprobs") else "Gout"

    with serving(script, tmp_path) as (server, client):
        plain, first, again = (client.complete(Request("m", ASKED, top_logprobs=count)) for count in (0, 5, 5))
    assert [call.body.get("top_logprobs") for call in server.calls] == [None, 5]
    assert (plain.tokens, again) == ((), first)
    assert first.tokens[0].alternatives == (("Go", math.log(0.5)), ("Flu", math.log(0.25)))


def test_a_request_may_have_its_own_temperature(tmp_path):
    with serving(lambda _: "Gout", tmp_path, temperature=0) as (server, client):
        for temperature in (None, 1.0):
            client.complete(Request("m", ASKED, temperature=temperature))
    assert [call.body["temperature"] for call in server.calls] == [0, 1]


@pytest.mark.parametrize("reply", ["Gout", error(400, "Unsupported parameter: 'logprobs'.")])
def test_a_server_without_them_stops_the_run_and_leaves_nothing_in_the_cache(tmp_path, reply):
    with (
        serving(lambda _: reply, tmp_path) as (_, client),
        pytest.raises(ConvertError, match="no log-probabilities for 'm'"),
    ):
        client.complete(Request("m", ASKED, top_logprobs=5))
    assert not list(tmp_path.rglob("*.json"))


def test_a_character_that_is_cut_across_tokens_is_whole_again():
    pieces = [{"token": "?", "bytes": piece, "logprob": None} for piece in ([114, 195], [169])]
    assert [token.text for token in Logprobs(content=pieces).tokens()] == ["r", "é"]
