"""Remembers what a function says of each word."""

from collections.abc import Callable
from typing import TypeVar

Answer = TypeVar("Answer")
_MOST_WORDS = 50_000


class _Answers(dict[str, Answer]):
    def __init__(self, function: Callable[[str], Answer]) -> None:
        self._function = function

    def __missing__(self, word: str) -> Answer:
        if len(self) >= _MOST_WORDS:
            self.clear()
        answer = self[word] = self._function(word)
        return answer


def word_cache(function: Callable[[str], Answer]) -> Callable[[str], Answer]:
    """Like `lru_cache`, but it forgets all words at once when it is full, and so needn't reorder them at every call."""
    return _Answers(function).__getitem__
