"""Parts a model's thinking from its answer, where the server sends both as one text."""

import re
from dataclasses import replace
from itertools import accumulate

from convert.llm.control_tokens import is_json
from convert.llm.exchange import EMPTY, OUT_OF_TOKENS, Reply

_MARKERS = (
    ("<think>", "</think>"),  # DeepSeek, Qwen, GLM
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),  # Gemini, EXAONE
    ("<unused94>", "<unused95>"),  # MedGemma
    ("<|channel>thought", "<channel|>"),  # Gemma 4
    ("<|channel|>analysis", "<|channel|>final<|message|>"),  # gpt-oss
    ("[THINK]", "[/THINK]"),  # Magistral
    ("◁think▷", "◁/think▷"),  # Kimi
    ("<seed:think>", "</seed:think>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
)
_OPENS = re.compile("|".join(re.escape(opening) for opening, _ in _MARKERS))
# HuatuoGPT-o1 writes headings.
_UNDER_HEADINGS = re.compile(r"\s*## Thinking\n.*?(?:\n## Final Response\s*|\Z)", re.DOTALL)
_CLOSES = re.compile("|".join(rf"{re.escape(closing)}\s*" for _, closing in _MARKERS))


def after_thinking(text: str) -> str:
    """Empty if the thinking never ends. It may have no opening marker, which some templates put in the prompt."""
    if is_json(text):
        # Any marker in it is quoted from the case.
        return text
    headed = _UNDER_HEADINGS.match(text)
    answer = _CLOSES.split(text[headed.end() :] if headed else text)[-1]
    return "" if _OPENS.search(answer) else answer


def without_thinking(reply: Reply) -> Reply:
    if reply.text is None or (answer := after_thinking(reply.text)) == reply.text:
        return reply
    thinking = reply.text.removesuffix(answer)
    if not answer.strip():
        return replace(reply, text=None, failure=OUT_OF_TOKENS if reply.truncated else EMPTY, tokens=())
    # The tokens are cut by their own text, since a server may leave the markers out of it or add to its end.
    spelt = "".join(token.text for token in reply.tokens)
    start = found if (found := spelt.rfind(answer.strip())) >= 0 else len(spelt) - len(after_thinking(spelt))
    ends = accumulate(len(token.text) for token in reply.tokens)
    tokens = tuple(token for token, end in zip(reply.tokens, ends, strict=True) if end > start)
    return replace(reply, text=answer, tokens=tokens, thinking=thinking)
