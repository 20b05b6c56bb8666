"""Cases that are written as documents and not as rows: text, Markdown, HTML and Word files, or a folder of them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import yaml

from convert.errors import ConvertError
from convert.files import visible_files
from convert.sources.fields.contents import opens_case
from convert.sources.files.json_rows import PlacedValues
from convert.sources.files.rows import holds_broken_characters
from convert.sources.files.text_files import open_text

MAX_DOCUMENT_CHARACTERS = 50_000_000
TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown")
HTML_SUFFIXES = (".html", ".htm")
# These are listed so that each is rejected by name, and none is passed over unnoticed.
_UNREADABLE_SUFFIXES = (".doc", ".rtf", ".odt", ".pdf", ".pages")
_ABOUT_THE_FOLDER = ("readme", "license", "licence", "changelog", "citation", "notice")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.{1,20000}?)\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_CASE_LABEL = re.compile(r"[#* ]*(?:(?:case|question|vignette|q) ?#?\d{1,4}\b[.:)* ]*|\d{1,4}[.)] +)", re.IGNORECASE)
_NEW_PATIENT = re.compile(r"[#* ]*(?:An? (?:[\w-]+,? ){0,3}?)?\d{1,3}[ -]?(?:(?:year|month|week|day)s?[ -]old|y/?o)\b")
_ARRIVES = re.compile(r"\b(?:present(?:s|ed)|c[ao]mes?|brought|admitted|referred|attend(?:s|ed)|seen)\b")
_CASE_END = re.compile(r"\?[* \t]*$|^[* \t]*(?:correct )?(?:answer|diagnosis)\b[* ]*:", re.IGNORECASE | re.MULTILINE)
_RULE = re.compile(r"[-=*_ ]{3,}")


def documents_in(folder: Path) -> list[Path]:
    """Also those of the folders inside it, with case2 before case10."""
    found = [
        path
        for path in visible_files(folder)
        if path.suffix.lower() in (*TEXT_SUFFIXES, *HTML_SUFFIXES, ".docx", *_UNREADABLE_SUFFIXES)
        and path.stem.lower() not in _ABOUT_THE_FOLDER
        and not any(part.startswith(("~$", "__MACOSX")) for part in path.relative_to(folder).parts)
    ]
    return sorted(found, key=lambda path: (re.sub(r"\d+", lambda n: n[0].zfill(12), path.as_posix()), path))


def folder_records(folder: Path, encoding: str | None) -> Iterator[PlacedValues]:
    """A file that cannot be read is one broken row."""
    for path in documents_in(folder):
        name = path.relative_to(folder)
        try:
            yield from ((name.as_posix(), values) for _, values in document_records(path, encoding, name))
        except ConvertError as error:
            yield name.as_posix(), str(error)
        except (OSError, UnicodeError) as error:
            yield name.as_posix(), f"it cannot be read ({getattr(error, 'strerror', error)}). Check the file."


def document_records(path: Path, encoding: str | None, name: Path) -> Iterator[PlacedValues]:
    """`name`, without its suffix, becomes the source's id for the case."""
    text = _text(path, encoding).replace("\u00a0", " ")
    if not text.strip():
        raise ConvertError(f"{path.name} is empty, or has only pictures. Type the case in, or remove the file.")
    fields, text = _front_matter(text, path.name)
    cases = _cases(text)
    stem = name.with_suffix("").as_posix()
    if len(cases) > 1 and "answer" in {key.lower() for key in fields}:
        raise ConvertError(f"{path.name} has one answer in its front matter, but {len(cases)} cases. Give each a file.")
    for number, case in enumerate(cases, 1):
        if _has_several_patients(case):
            remedy = 'Give each case a file, or put a line such as "Case 2" above each.'
            yield f"record {number}", f"it introduces several patients, and where one's case ends is unclear. {remedy}"
        else:
            yield f"record {number}", {"id": f"{stem}-{number}" if cases[1:] else stem, **fields, "vignette": case}


def _text(path: Path, encoding: str | None) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in _UNREADABLE_SUFFIXES:
        raise ConvertError(f"{path.name} is a {suffix} file, which cannot be read. Save it as .docx or .txt.")
    # It loads lxml, which a table's conversion does without.
    from convert.sources.files.markup import html_text, word_text

    if suffix not in (*TEXT_SUFFIXES, *HTML_SUFFIXES):
        return word_text(path)
    with open_text(path, encoding) as file:
        text = file.read(MAX_DOCUMENT_CHARACTERS + 1)
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise ConvertError(
            f"{path.name} has over {MAX_DOCUMENT_CHARACTERS:,} characters. Divide it, or make it a table."
        )
    if "\0" in text:
        raise ConvertError(
            f"{path.name} is not text. If it is UTF-16 with no byte-order mark, pass --encoding utf-16-le."
        )
    if text.startswith("{\\rtf"):
        raise ConvertError(f"{path.name} is rich text (RTF). Save it as plain text or .docx.")
    return html_text(text) if suffix in HTML_SUFFIXES and not holds_broken_characters(text) else text


def _front_matter(text: str, name: str) -> tuple[dict[str, object], str]:
    """The YAML between two lines of dashes at the top, whose keys count as columns."""
    block = _FRONT_MATTER.match(text)
    if not block or not re.match(r"\s*[\w -]+:", block[1]):
        return {}, text
    try:
        # BaseLoader leaves every value as it was typed: "no" and "010" are text.
        fields = yaml.load(block[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise ConvertError(f'{name}: the front matter is not valid YAML. Quote a value that holds ": ".') from error
    return (fields, text[block.end() :]) if isinstance(fields, dict) else ({}, text)


def _cases(text: str) -> list[str]:
    """A case starts where a line introduces a patient, if a label, a rule or the last case's question sets it off."""
    lines = text.strip().split("\n")
    openers = [index for index, line in enumerate(lines) if _opens(line)]
    is_list = len(openers) == sum(bool(line.strip()) for line in lines) or all(
        not lines[end - 1].strip() and all(line.strip() for line in lines[start : end - 1])
        for start, end in pairwise(openers)
    )
    starts = [0]
    for previous, index in pairwise(openers):
        start = index
        while start - 1 > previous and _stands_above(lines[start - 1]):
            start -= 1
        is_labelled = any(_CASE_LABEL.match(line) or _RULE.fullmatch(line) for line in lines[start : index + 1])
        is_arrival = _ARRIVES.search(" ".join(lines[index : index + 2])[:200])
        if is_labelled or (is_list and is_arrival) or _CASE_END.search("\n".join(lines[previous:start])):
            starts.append(start)
    return [_without_label(lines[start:end]) for start, end in pairwise([*starts, len(lines)])]


def _opens(line: str) -> bool:
    label = _CASE_LABEL.match(line)
    opening = line[label.end() if label else 0 :].lstrip()
    return bool(_NEW_PATIENT.match(opening)) and not opening.startswith("#") and opens_case(opening)


def _stands_above(line: str) -> bool:
    """Whether a line goes with the text below it: an empty one, a rule, a heading or "Case 2"."""
    is_label = _CASE_LABEL.match(line) and not line[0].isdigit() and len(line) < 80
    is_title = line.rstrip().endswith(":") and len(line.split()) < 5
    return not line.strip() or line.startswith("#") or is_title or bool(is_label or _RULE.fullmatch(line))


def _without_label(lines: list[str]) -> str:
    """A case's number in its document is no part of it, or its id would change with its place."""
    kept = "\n".join(lines).strip().split("\n")
    while kept and (not kept[0].strip() or _RULE.fullmatch(kept[0]) or _CASE_LABEL.fullmatch(kept[0])):
        kept.pop(0)
    if kept and _opens(kept[0]) and (label := _CASE_LABEL.match(kept[0])):
        kept[0] = kept[0][label.end() :]
    return "\n".join(kept).strip()


def _has_several_patients(case: str) -> bool:
    """A summary above the case introduces its patient once more, with the same age."""
    arrivals = (line for line in case.split("\n") if _opens(line) and _ARRIVES.search(line[:200]))
    return len({age[1] for line in arrivals if (age := re.search(r"(\d+)[ -]?[ymwd]", line))}) > 1
