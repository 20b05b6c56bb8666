"""Opens a data file as bytes, as text or as YAML."""

import gzip
import io
import re
from collections.abc import Callable
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, TextIO, TypeVar, cast
from zipfile import ZipFile

import yaml

from convert.errors import ConvertError

Parsed = TypeVar("Parsed")

# In order of preference. Left free, detection takes English with a few degree signs for any of a dozen code pages.
ENCODINGS = ("utf_8", "utf_32", "utf_16", "cp1252")
_FIRST_NON_ASCII = re.compile(rb"[\x80-\xff]+(?:\x00\x00)?")
_BLOCK = 1 << 18


def open_bytes(path: Path) -> IO[bytes]:
    """Unpacks a .gz, or a .zip of one file, as it is read."""
    if path.suffix.lower() == ".gz":
        return cast(IO[bytes], gzip.open(path))
    if path.suffix.lower() != ".zip":
        return path.open("rb")
    with ZipFile(path) as archive:
        members = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
        if len(members) != 1:
            raise ConvertError(f"{path.name} holds {len(members)} files. Unpack it, and name the files to read.")
        return archive.open(members[0])


def open_archive(path: Path) -> IO[bytes]:
    """For a format that is read back and forth, which is slow in a packed file."""
    if path.suffix.lower() not in (".gz", ".zip"):
        return path.open("rb")
    with open_bytes(path) as packed, ExitStack() as cleanup:
        unpacked = cleanup.enter_context(TemporaryFile())
        copyfileobj(packed, unpacked)
        unpacked.seek(0)
        cleanup.pop_all()
        return unpacked


def detect_encoding(path: Path) -> str:
    """Judged by the first bytes that are not ASCII, so that one damaged row cannot garble all the others."""
    with open_bytes(path) as file:
        blocks = iter(lambda: file.read(_BLOCK) + file.readline(_BLOCK), b"")
        sample = next((_FIRST_NON_ASCII.findall(block)[0] for block in blocks if not block.isascii()), b"")
    return _encoding_of(sample)


@lru_cache(maxsize=64)
def _encoding_of(sample: bytes) -> str:
    """The files of a folder mostly start with the same few signs."""
    from charset_normalizer import from_bytes

    matches = from_bytes(sample, cp_isolation=list(ENCODINGS), threshold=100, preemptive_behaviour=False)
    return min((match.encoding for match in matches), key=ENCODINGS.index, default="utf_8")


def open_text(path: Path, encoding: str | None) -> TextIO:
    """Line ends become "\\n", a byte-order mark is skipped, and undecodable bytes become surrogates."""
    name = encoding or detect_encoding(path)
    try:
        "".encode(name)
    except LookupError:
        raise ConvertError(f"--encoding {name} is not a text encoding. Try utf-8, utf-16 or cp1252.") from None
    file = io.TextIOWrapper(open_bytes(path), encoding=name, errors="surrogateescape")
    if file.read(1) != "\ufeff":
        file.seek(0)
    return file


def parse_yaml_file(path: Path, parse: Callable[[str], Parsed]) -> Parsed:
    """What `parse` makes of the text of a file that people write by hand. A syntax error is given with its line."""
    try:
        with open_text(path, None) as file:
            return parse(file.read())
    except yaml.MarkedYAMLError as error:
        place = f"{path.name}, line {error.problem_mark.line + 1}" if error.problem_mark else path.name
        remedy = 'Indent with spaces, and put quotes around a value that holds ": " or a backslash.'
        raise ConvertError(f"{place}: not valid YAML ({error.problem}). {remedy}") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise ConvertError(f"{path.name} can't be read: {error}. Correct it, and save it as UTF-8 text.") from error
