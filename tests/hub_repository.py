"""What the Hub stand-in stores: a data set repository with one branch, its commits and its tags."""

import hashlib
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath


def is_large(path: str) -> bool:
    """Whether the file goes through LFS, as against inside the commit."""
    return path.endswith(".parquet")


def object_id(path: str, content: bytes) -> str:
    if is_large(path):
        return hashlib.sha256(content).hexdigest()
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()


@dataclass
class Repository:
    private: bool | None = False
    commits: dict[str, dict[str, bytes]] = field(default_factory=dict)
    tags: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.commits[_new_sha()] = {".gitattributes": b"*.parquet filter=lfs diff=lfs merge=lfs -text\n"}

    @property
    def head(self) -> str:
        return next(reversed(self.commits))

    def sha_of(self, revision: str) -> str | None:
        if revision == "main":
            return self.head
        return revision if revision in self.commits else self.tags.get(revision)

    def files(self, revision: str = "main") -> dict[str, bytes]:
        return self.commits[self.sha_of(revision)]

    def commit(self, added: Mapping[str, bytes], deleted: Iterable[str] = ()) -> str:
        files = {**self.files(), **added}
        for path in deleted:
            del files[path]
        self.commits[_new_sha()] = files
        return self.head

    def tree(self, revision: str) -> list[dict]:
        """Every file and folder, as the Hub lists them."""
        files = self.files(revision)
        folders = {str(parent) for path in files for parent in PurePosixPath(path).parents} - {"."}
        return [{"type": "directory", "path": path, "size": 0, "oid": "0" * 40} for path in sorted(folders)] + [
            _entry(path, content) for path, content in sorted(files.items())
        ]


def _entry(path: str, content: bytes) -> dict:
    entry = {"type": "file", "path": path, "size": len(content), "oid": object_id(path, content)}
    if is_large(path):
        # Git holds only a pointer to the file, and `oid` is the pointer's.
        pointer = f"oid sha256:{entry['oid']}".encode()
        entry["lfs"] = {"oid": entry["oid"], "size": len(content), "pointerSize": len(pointer)}
        entry["oid"] = object_id("pointer", pointer)
    return entry


def _new_sha() -> str:
    return hashlib.sha1(uuid.uuid4().bytes).hexdigest()
