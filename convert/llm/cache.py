"""Model replies on disk, one file for each request.

A file appears by an atomic rename, so processes can share the folder, on a network drive too, and a killed run leaves
no half-written reply.
"""

import hashlib
import json
import tempfile
from collections.abc import Mapping
from pathlib import Path

import platformdirs
from pydantic import BaseModel, ValidationError

from convert.errors import ConvertError, require_known_format
from convert.files import replacing
from convert.llm.exchange import OUT_OF_TOKENS, REFUSED, Reply, Request
from convert.llm.thinking import without_thinking

FORMAT_VERSION = 1


class _Versioned(BaseModel):
    format_version: int


class _Entry(_Versioned):
    model: str
    reply: Reply


def request_key(request: Request, url: str, sampling: Mapping[str, object]) -> str:
    """A hash of all that decides the reply, and of nothing else."""
    content: list[object] = [url, request.model, list(request.messages), request.schema, sampling, request.sample]
    # Only where they are set, so that every other request keeps the key that it was stored under.
    if request.top_logprobs or request.temperature is not None:
        content += [request.top_logprobs, request.temperature]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


class ReplyCache:
    def __init__(self, folder: Path | None, *, has_max_tokens: bool = False) -> None:
        self._has_max_tokens = has_max_tokens
        self.folder = Path(folder).expanduser() if folder else platformdirs.user_cache_path("medconvert") / "replies"

    def get(self, key: str) -> Reply | None:
        """Replies are stored as they came, and returned with their thinking set apart."""
        path = self._path(key)
        try:
            stored = path.read_bytes()
            version = _Versioned.model_validate_json(stored).format_version
            require_known_format(path, version, FORMAT_VERSION, "name another folder with --cache-dir")
            reply = without_thinking(_Entry.model_validate_json(stored).reply)
        except (FileNotFoundError, ValidationError):
            # A damaged file, as a power cut may leave, is asked for again and replaced.
            return None
        except OSError as error:
            raise self._unusable(error) from error
        return reply if self._is_settled(reply) else None

    def check_writable(self) -> None:
        """Fail before a reply is paid for that could not be kept."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.folder).close()
        except OSError as error:
            raise self._unusable(error) from error

    def put(self, key: str, model: str, reply: Reply) -> None:
        if not self._is_settled(without_thinking(reply)):
            return
        entry = _Entry(format_version=FORMAT_VERSION, model=model, reply=reply)
        try:
            with replacing(self._path(key)) as draft:
                draft.write_bytes(entry.model_dump_json(exclude={"reply": {"thinking"}}).encode())
        except OSError as error:
            raise self._unusable(error) from error

    def _is_settled(self, reply: Reply) -> bool:
        """An empty reply is often a provider's passing fault, and a server's own limit on tokens is not in the key."""
        return reply.failure in (None, REFUSED) or (reply.failure == OUT_OF_TOKENS and self._has_max_tokens)

    def _path(self, key: str) -> Path:
        return self.folder / key[:2] / f"{key}.json"

    def _unusable(self, error: OSError) -> ConvertError:
        return ConvertError(
            f"{self.folder}: cannot cache model replies here ({error.strerror}). Name another folder with --cache-dir."
        )
