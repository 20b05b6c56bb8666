"""Showing how a value changed, in a line or two."""

import json
from typing import Any

from rapidfuzz.distance import Prefix

from convert.reporting.markdown import one_line

_WIDTH = 200
_LEAD_IN = 40


def contrast(old: Any, new: Any) -> tuple[str, str]:
    """The two values as text, narrowed to where they differ."""
    if isinstance(old, dict) and isinstance(new, dict):
        keys = [key for key in old if old[key] != new.get(key)]
        sides = [(key, *contrast(old[key], new.get(key))) for key in keys]
        return (
            excerpt("; ".join(f"{key}: {before}" for key, before, _ in sides)),
            excerpt("; ".join(f"{key}: {after}" for key, _, after in sides)),
        )
    if isinstance(old, list) and isinstance(new, list):
        return _contrast_lists(old, new)
    before, after = _text(old), _text(new)
    if max(len(before), len(after)) > _WIDTH:
        start = before.rfind(" ", 0, max(Prefix.similarity(before, after) - _LEAD_IN, 0))
        if start > 0:
            before, after = f"…{before[start:]}", f"…{after[start:]}"
    return excerpt(before), excerpt(after)


def excerpt(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= _WIDTH else f"{line[: _WIDTH - 1]}…"


def _contrast_lists(old: list[Any], new: list[Any]) -> tuple[str, str]:
    gone, come = [item for item in old if item not in new], [item for item in new if item not in old]
    if not gone and not come:
        return contrast(_text(old), _text(new))
    if gone and come and isinstance(gone[0], dict) and gone[0].get("text", 0) == come[0].get("text"):
        # The same fact or option under other labels: name it, then only the labels that differ.
        name = excerpt(gone[0]["text"])[: 2 * _LEAD_IN]
        before, after = contrast(gone[0], come[0])
        return excerpt(f"{name} ({before})"), excerpt(f"{name} ({after})")
    return excerpt(_text(gone)), excerpt(_text(come))


def _text(value: Any) -> str:
    if value is None or value == []:
        return "(none)"
    if isinstance(value, list):
        return " | ".join(map(_text, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
