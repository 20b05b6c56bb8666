"""The model that judges, and the evidence that it may be shown."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

from convert.consultation.passages import Excerpt, PassageFolder
from convert.consultation.settings import Rubric
from convert.errors import ConvertError
from convert.llm.client import ChatClient
from convert.llm.tasks import Shape, read_items, read_object, task_request

# As many as the web pages that MedR-Bench reads.
_PASSAGES_A_SEARCH = 3


class Numbered(Shape):
    id: int


Verdict = TypeVar("Verdict", bound=Numbered)


@dataclass(frozen=True)
class EvidenceSource:
    name: str
    search: Callable[[str], Sequence[Excerpt]]

    @classmethod
    def of(cls, source: str | Path | Callable[[str], Sequence[str]]) -> Self:
        if not callable(source):
            folder = PassageFolder(source)
            return cls(folder.name, lambda query: folder.search(query, _PASSAGES_A_SEARCH))
        name = getattr(source, "__name__", type(source).__name__)

        def search(query: str) -> list[Excerpt]:
            texts = source(query)
            if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
                raise ConvertError(f"The evidence function {name} returned {texts!r:.80}. Return a list of strings.")
            return [Excerpt(name, text) for text in texts[:_PASSAGES_A_SEARCH]]

        return cls(name, search)


@dataclass(frozen=True)
class Judge:
    client: ChatClient
    model: str
    rubric: Rubric = "strict"
    evidence: EvidenceSource | None = None

    def ask(self, instructions: str, data: Mapping[str, Any], shape: type[Shape]) -> dict[str, Any]:
        """Empty if the request failed or its reply can't be read. A list that was cut off would pass for whole."""
        reply = self.client.complete(task_request(self.model, instructions, data, shape, 0))
        return {} if reply.truncated else read_object(reply)

    def passages(self, query: str) -> Sequence[Excerpt]:
        return self.evidence.search(query) if self.evidence else ()


def by_id(listed: object, shape: type[Verdict]) -> dict[int, Verdict]:
    return {verdict.id: verdict for verdict in read_items(listed, shape)}


def texts_in(listed: object) -> list[str]:
    return [text for text in listed if isinstance(text, str) and text.strip()] if isinstance(listed, list) else []
