"""Finds the articles in a file, a folder or an archive."""

import re
import tarfile
import zipfile
import zlib
from collections.abc import Generator, Iterator
from gzip import BadGzipFile
from pathlib import Path, PurePosixPath
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import IO

from lxml import etree

from convert.case import Case, Rejected
from convert.errors import ConvertError
from convert.settings import SourceSettings
from convert.sources.articles.cases import cases_of
from convert.sources.articles.jats import article_elements, read_article
from convert.sources.articles.plain_text import read_plain_text
from convert.sources.files.rows import holds_broken_characters
from convert.sources.files.text_files import open_bytes, open_text

SOURCE_NAME = "pmc"
MAX_TEXT_CHARACTERS = 2_000_000

_ARTICLE = re.compile(r"(?P<stem>[^.].*)\.(?P<format>n?xml|txt)(?:\.gz)?", re.IGNORECASE)
_ARCHIVES = (".tar.gz", ".tgz", ".tar", ".zip")
_PACKING_FAULTS = (tarfile.TarError, zipfile.BadZipFile, BadGzipFile, EOFError, zlib.error)


def read_articles(path: Path, settings: SourceSettings) -> Iterator[Case | Rejected]:
    found = False
    for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
        is_hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
        for item in () if is_hidden else _read_file(file, settings):
            found = True
            yield item
    if not found:
        raise ConvertError(
            f"{path} holds no articles. Give JATS (.xml, .nxml) or text (.txt), or a folder or .tar.gz of them."
        )


def _read_file(path: Path, settings: SourceSettings) -> Iterator[Case | Rejected]:
    if _ARTICLE.fullmatch(path.name):
        yield from _read_article_file(path, path.name, settings)
    elif path.name.lower().endswith(_ARCHIVES):
        try:
            yield from _read_archive(path, settings)
        except _PACKING_FAULTS as error:
            raise ConvertError(f"{path.name} cannot be unpacked. Copy or download it again.") from error


def _read_archive(path: Path, settings: SourceSettings) -> Iterator[Case | Rejected]:
    """Unpacks one article at a time, and under its bare name, so that none can land outside the scratch folder."""
    with TemporaryDirectory() as scratch:
        for member, stream in _members(path):
            name = PurePosixPath(member.replace("\\", "/")).name
            if _ARTICLE.fullmatch(name):
                copy = Path(scratch, name)
                with copy.open("wb") as target:
                    copyfileobj(stream, target)
                yield from _read_article_file(copy, f"{path.name}, {name}", settings)
                copy.unlink()


def _members(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as folder:
            yield from ((name, folder.open(name)) for name in sorted(folder.namelist()))
    else:
        with tarfile.open(path) as archive:
            yield from ((one.name, stream) for one in archive if one.isfile() and (stream := archive.extractfile(one)))


def _read_article_file(path: Path, place: str, settings: SourceSettings) -> Iterator[Case | Rejected]:
    name = _ARTICLE.fullmatch(path.name)
    assert name is not None
    stem = name["stem"]

    def unreadable(reason: str, message: str) -> Rejected:
        return Rejected(f"{SOURCE_NAME}-{stem}", "test", "read", reason, f"{place}: {message}", broken=True)

    try:
        if name["format"].lower() == "txt":
            yield from cases_of(read_plain_text(_text(path, settings)), SOURCE_NAME, stem, place)
        elif not (yield from _read_xml(path, stem, place)):
            yield unreadable("not_jats", "there is no <article> element. Give the article as JATS XML.")
    except etree.XMLSyntaxError as error:
        yield unreadable("broken_xml", f"not well-formed XML ({error.msg}). Correct the file, or download it again.")
    except (UnicodeError, *_PACKING_FAULTS) as error:
        yield unreadable("unreadable", f"{error}. Check the file, or name its encoding with --encoding.")
    except _TooLongError:
        yield unreadable("too_long", f"the text is over {MAX_TEXT_CHARACTERS:,} characters. Give each article a file.")


class _TooLongError(Exception):
    pass


def _text(path: Path, settings: SourceSettings) -> str:
    with open_text(path, settings.encoding) as file:
        text = file.read(MAX_TEXT_CHARACTERS + 1)
    if len(text) > MAX_TEXT_CHARACTERS:
        raise _TooLongError
    if holds_broken_characters(text) or "\0" in text:
        raise UnicodeError("some bytes are not text")
    return text


def _read_xml(path: Path, stem: str, place: str) -> Generator[Case | Rejected, None, int]:
    """Returns the number of articles."""
    count = 0
    with open_bytes(path) as stream:
        for count, element in enumerate(article_elements(stream), 1):
            where = place if count == 1 else f"{place}, article {count}"
            yield from cases_of(read_article(element), SOURCE_NAME, stem, where)
    return count
