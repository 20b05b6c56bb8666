"""Hashes of files and folders."""

import hashlib
from pathlib import Path

from convert.dataset.manifest import FileHash, NamedFile
from convert.files import visible_files


def hash_file(path: Path) -> FileHash:
    with path.open("rb") as file:
        return FileHash(sha256=hashlib.file_digest(file, "sha256").hexdigest(), size=file.tell())


def hash_folder(folder: Path) -> FileHash:
    """Covers the names and contents of its visible files."""
    digest, size = hashlib.sha256(), 0
    for path in visible_files(folder):
        file = hash_file(path)
        digest.update(f"{file.sha256}  {path.relative_to(folder).as_posix()}\n".encode(errors="surrogateescape"))
        size += file.size
    return FileHash(sha256=digest.hexdigest(), size=size)


def named_hash(path: Path) -> NamedFile:
    return NamedFile(name=path.absolute().name, **dict(hash_folder(path) if path.is_dir() else hash_file(path)))
