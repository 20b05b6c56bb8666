import pytest

from convert.llm.thinking import after_thinking
from tests.llm.test_client import ask
from tests.model_server import serving, with_logprobs

THOUGHT = 'Question: any fever? Perhaps {"answer": "A"}.\n'


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("<think>", "</think>\n\n"),
        ("", "</think>"),
        ("<unused94>thought\n", "<unused95>"),
        ("<|channel>thought\n", "<channel|>"),
        ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
        ("[THINK]", "[/THINK]"),
        ("<thought>", "</thought>"),
        ("## Thinking\n\n", "\n## Final Response\n\n"),
    ],
)
def test_no_caller_sees_thinking_whether_the_reply_is_new_or_cached(tmp_path, opening, closing):
    with serving(lambda call: f"{opening}{THOUGHT}{closing}ANSWER: B", tmp_path) as (server, client):
        new, cached = client.complete(ask()), client.complete(ask())
    assert (new.text, new.thinking, len(server.calls)) == ("ANSWER: B", f"{opening}{THOUGHT}{closing}", 1)
    assert new == cached


@pytest.mark.parametrize("opening", ["<think>", "<unused94>thought\n", "## Thinking\n"])
def test_thinking_that_never_ends_is_no_answer(tmp_path, opening):
    with serving(lambda call: opening + THOUGHT, tmp_path) as (_, client):
        assert client.complete(ask()).text is None


@pytest.mark.parametrize("text", ["I think it is B.\n", '{"quote": "She typed </think> and <think>."}'])
def test_an_answer_without_thinking_is_left_alone(text):
    assert after_thinking(text) == text


@pytest.mark.parametrize("closing", ["<unused95>", ""])
def test_the_tokens_of_the_thinking_go_with_it(tmp_path, closing):
    response = with_logprobs(("<unused94>", 1), ("yes", 0.5), (closing, 1), ("no", 0.9))
    response.body["choices"][0]["message"]["content"] = "<unused94>yes<unused95>no"
    with serving(lambda call: response, tmp_path) as (_, client):
        assert [token.text for token in client.complete(ask(top_logprobs=2)).tokens] == ["no"]
