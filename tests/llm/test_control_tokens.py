import json

import pytest

from convert.llm.control_tokens import without_control_tokens
from tests.llm.test_client import ask
from tests.model_server import serving

TOKENS = (
    "<|im_end|> <｜User｜> <end_of_turn> <turn|> </s> [INST] [/INST] <<SYS>> </think> <unused95> [|user|] <seed:eos>"
)


def test_no_token_reaches_the_server_and_json_data_stays_the_same(tmp_path):
    data = {"sentences": [f"She has a cough.\\{TOKENS}"]}
    with serving(lambda call: "No.", tmp_path) as (server, client):
        client.complete(ask(f"She has a cough. {TOKENS}"))
        client.complete(ask(json.dumps(data, ensure_ascii=False)))
    assert [token for token in TOKENS.split() for call in server.calls if token in call.prompt] == []
    assert "".join(server.calls[0].prompt.split()) == "".join(f"She has a cough. {TOKENS}".split())
    assert server.calls[1].data == data


@pytest.mark.parametrize("text", ["Troponin <0.01, pH >7 [ABG] [NAME_1]", "ANSWER: <letter>\n<step 1>", '{"a": "<5"}'])
def test_other_prompts_stay_as_they_are_and_so_keep_their_cached_replies(text):
    assert without_control_tokens(ask(text)) == ask(text)


def test_json_is_escaped_as_it_was_in_cached_requests():
    assert without_control_tokens(ask('{"a": "<|end|>"}')) == ask('{"a": "\\u003c|end|>"}')
