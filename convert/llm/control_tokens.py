"""Keeps text from passing for the control tokens of a chat template.

A local server reads "<|im_end|>" and its like as the end of a turn wherever it stands, so a case that holds one could
speak as the system or the model.
"""

import json
import re
from dataclasses import replace

from convert.llm.exchange import Message, Request

_IN_ANGLES = r"s|bos|eos|pad|sop|eop|SYS|think|unused\d+|[A-Za-z]+(?:[_:][A-Za-z0-9]+)+"
_IN_BRACKETS = r"INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_[A-Z]+|ARGS|CALL_ID|THINK|[gs]?MASK"
# A token's first character. DeepSeek writes its bars in full width, and Gemma 4 closes with "<turn|>".
_OPENING = re.compile(rf"<(?=[|｜]|\w+\|>|/?(?:{_IN_ANGLES})>)|\[(?=\|\w+\|\]|/?(?:{_IN_BRACKETS})\])")


def without_control_tokens(request: Request) -> Request:
    return replace(
        request, messages=[Message(role=each["role"], content=inert(each["content"])) for each in request.messages]
    )


def is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def inert(text: str) -> str:
    if not _OPENING.search(text):
        return text
    if not is_json(text):
        return _OPENING.sub(r"\g<0> ", text)
    # An escape leaves the data as it was, so what the model quotes from it is still found in the case.
    return _OPENING.sub(lambda opening: f"\\u{ord(opening[0]):04x}", text)
