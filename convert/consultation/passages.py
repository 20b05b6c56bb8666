"""A folder of the user's reference texts, searched by BM25."""

import hashlib
import re
import sqlite3
import textwrap
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from convert.errors import ConvertError
from convert.files import visible_files
from convert.sources.files.text_files import open_text
from convert.text.words import plain_words

_SUFFIXES = (".txt", ".md")
_LONGEST_PASSAGE = 1500
# A paragraph this short is a heading, which says what the next one is about.
_LONGEST_HEADING = 80


@dataclass(frozen=True)
class Excerpt:
    source: str
    text: str


class PassageFolder:
    """Each paragraph of its text and Markdown files is a passage. A file's name is searched along with its text."""

    def __init__(self, folder: str | Path) -> None:
        folder = Path(folder).expanduser()
        if not folder.is_dir():
            raise ConvertError(f"{folder} is not a folder. Name a folder of .txt or .md files to search.")
        self._passages = list(_passages_in(folder))
        if not self._passages:
            raise ConvertError(f"{folder} has no .txt or .md file with text in it. Save the passages as such files.")
        # Tells two states of one folder apart, without giving its path away.
        self.name = f"{folder.resolve().name}@{hashlib.sha256(ascii(self._passages).encode()).hexdigest()[:8]}"
        self._lock = threading.Lock()
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        self._index.execute("CREATE VIRTUAL TABLE passages USING fts5(words, content='', tokenize=porter)")
        searched = (f"{Path(each.source).stem.replace('_', ' ')} {each.text}" for each in self._passages)
        rows = enumerate(" ".join(plain_words(text)) for text in searched)
        self._index.executemany("INSERT INTO passages(rowid, words) VALUES (?, ?)", rows)

    def __del__(self) -> None:
        if hasattr(self, "_index"):
            self._index.close()

    def search(self, query: str, count: int) -> list[Excerpt]:
        """The best first. A passage has at least one of the query's words."""
        terms = " OR ".join(f'"{word}"' for word in dict.fromkeys(plain_words(query)))
        if not terms:
            return []
        with self._lock:
            found = self._index.execute("SELECT rowid FROM passages(?) ORDER BY rank, rowid LIMIT ?", (terms, count))
            return [self._passages[row] for (row,) in found]


def _passages_in(folder: Path) -> Iterator[Excerpt]:
    for path in visible_files(folder):
        name = path.relative_to(folder)
        if path.suffix.lower() in _SUFFIXES:
            with open_text(path, None) as file:
                text = file.read().encode(errors="replace").decode()
            yield from (Excerpt(name.as_posix(), paragraph) for paragraph in _paragraphs(text))


def _paragraphs(text: str) -> Iterator[str]:
    pending = ""
    for paragraph in re.split(r"\n\s*\n", text):
        pending = " ".join([pending, *paragraph.split()]).strip()
        if len(pending) > _LONGEST_HEADING or pending.endswith("."):
            yield from textwrap.wrap(pending, _LONGEST_PASSAGE)
            pending = ""
    if pending:
        yield pending
