"""Finds the articles in a file, a folder or an archive."""

import re
import tarfile
import zipfile
import zlib
from collections.abc import Generator, Iterable, Iterator
from functools import cache
from gzip import BadGzipFile
from pathlib import Path, PurePosixPath
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import IO

from lxml import etree

from convert.case import Case, Rejected
from convert.errors import ConvertError
from convert.settings import SourceSettings
from convert.sources.articles.bulk_text import read_bulk_text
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
    files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
    copies = _text_copies(file.as_posix() for file in files)
    for file in (file for file in files if file.as_posix() not in copies):
        is_hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
        for item in () if is_hidden else _read_file(file, settings):
            found = True
            yield item
    if not found:
        raise ConvertError(
            f"{path} holds no articles. Give JATS (.xml, .nxml) or text (.txt), or a folder or .tar.gz of them."
        )


def _text_copies(names: Iterable[str]) -> set[str]:
    """The .txt files that have an XML file of the same name beside them, as in PubMed Central's bulk download."""
    articles = {
        name: (PurePosixPath(name).parent, one)
        for name in names
        if (one := _ARTICLE.fullmatch(PurePosixPath(name).name))
    }
    as_xml = {(folder, one["stem"]) for folder, one in articles.values() if one["format"].lower() != "txt"}
    return {
        name
        for name, (folder, one) in articles.items()
        if one["format"].lower() == "txt" and (folder, one["stem"]) in as_xml
    }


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
            names = set(folder.namelist()) - _text_copies(folder.namelist())
            yield from ((name, folder.open(name)) for name in sorted(names))
    else:
        with tarfile.open(path) as archive:
            # Listing the names unpacks the whole archive once more, so it waits until a text file turns up.
            copies = cache(lambda: _text_copies(archive.getnames()))
            for one in archive:
                is_copy = ".txt" in one.name.lower() and one.name in copies()
                if one.isfile() and not is_copy and (stream := archive.extractfile(one)):
                    yield one.name, stream


def _read_article_file(path: Path, place: str, settings: SourceSettings) -> Iterator[Case | Rejected]:
    name = _ARTICLE.fullmatch(path.name)
    assert name is not None
    stem = name["stem"]

    def unreadable(reason: str, message: str) -> Rejected:
        return Rejected(f"{SOURCE_NAME}-{stem}", "test", "read", reason, f"{place}: {message}", broken=True)

    try:
        if name["format"].lower() == "txt":
            text = _text(path, settings)
            yield from cases_of(read_bulk_text(text) or read_plain_text(text), SOURCE_NAME, stem, place)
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
