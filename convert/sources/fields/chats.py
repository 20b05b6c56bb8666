"""Rows in the chat formats that models are trained on: the user's turn is the case, the assistant's the answer."""

import json
import re

from convert.llm.thinking import after_thinking
from convert.sources.files.rows import RowError, cell_text, plain_name

_ROLES = {"user": "user", "human": "user", "assistant": "assistant", "gpt": "assistant", "model": "assistant"}
_STATED_ANSWER = re.compile(
    r"(?:^|(?<=\. ))[ *#]*(?:(?:so|therefore|thus),? )?(?:the )?(?:final |correct )?answer\b[ *]*(?:is\b:?|:)(.+)$",
    re.IGNORECASE | re.MULTILINE,
)
_CHOSEN_OPTION = re.compile(r"\(?[A-Z](?:[.):] [^\n]*|[.)]?)(?=\n\n)")


def chat_turns(value: object) -> list[tuple[str, str]]:
    """Each turn's role and text, without the system's. Empty if the value is no chat."""
    if isinstance(value, str) and re.match(r'\[\s*\{\s*"', value):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return []
    if not isinstance(value, list) or not all(isinstance(turn, dict) for turn in value):
        return []
    turns = [(_ROLES.get(plain_name(str(turn.get("role", turn.get("from"))))), turn) for turn in value]
    return [(role, _text(turn.get("content", turn.get("value", turn.get("parts"))))) for role, turn in turns if role]


def _text(content: object) -> str:
    parts = content if isinstance(content, list) else [content]
    return "\n".join(filter(None, (cell_text(part.get("text") if isinstance(part, dict) else part) for part in parts)))


def is_chat_reply(value: object) -> bool:
    return {role for role, _ in chat_turns(value)} == {"assistant"}


def chat_case(column: str, turns: list[tuple[str, str]]) -> str:
    roles = [role for role, _ in turns]
    if "assistant" in roles and "user" in roles[roles.index("assistant") :]:
        raise RowError(
            "several_turns",
            f"{column!r} is a dialogue with {roles.count('user')} turns of the user. Put the whole case in one turn.",
        )
    if "user" not in roles:
        raise RowError("no_vignette", f'{column!r} has no turn whose role is "user". Give the case in one.')
    return "\n\n".join(text for role, text in turns if role == "user")


def chat_answer(value: object) -> str:
    """The assistant's reply without its thinking or, where it sets an answer apart from its reasons, that answer."""
    replies = [text for role, text in chat_turns(value) if role == "assistant"]
    if not replies:
        return ""
    reply = after_thinking("\n".join(replies))
    stated = _STATED_ANSWER.findall(reply)
    chosen = _CHOSEN_OPTION.match(reply.strip())
    return (stated[-1].strip(" *.") if stated else chosen and chosen[0]) or reply.strip()
