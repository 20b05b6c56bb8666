"""Reads the text files of PubMed Central's bulk download, which open with a page of facts about the article."""

import re
from dataclasses import replace

from convert.case import Article
from convert.sources.articles.document import LOSS, TABLE_END, TABLE_START, Document, earliest_date, iso_date
from convert.sources.articles.permissions import stated_license
from convert.sources.articles.plain_text import read_plain_text, with_powers
from convert.sources.articles.result_tables import result_lines

_FRONT = re.compile(
    r"\A\s*JOURNAL INFORMATION\s*\n=+\s*\n(?P<journal>.*?)\n"
    r"ARTICLE INFORMATION\s*\n=+\s*\n(?P<article>.*?)\n={5,}\s*\n",
    re.DOTALL,
)
_DATE = re.compile(r"^[A-Za-z ]{0,20}(?:[Pp]ublication|Collection) date: (\d{4})(?: (\w+))?(?: (\d\d?))?", re.MULTILINE)
_FIELD = re.compile(r"[A-Z][\w ]{1,30}: ")
# An author's line goes on, with no mark between, to degrees, roles and addresses.
_AFTER_NAME = re.compile(
    r" (?:[A-Z][a-z]?[A-Z]{1,3}[a-z]?\b|\S*[\d@]|Dep(?:artment|t)|Division|Universi|Institut|School|Faculty|Hospital"
    r"|Cent(?:er|re)|College|Conceptuali|Data |Formal |Investigation|Methodology|Supervision|Writing)|,|$"
)
_CAPTION = re.compile(r"^Fig(?:ure|\.) ?\d+[.:]? +[A-Z(].*$", re.MULTILINE)
_TABLE_CAPTION = re.compile(r"\s*(?i:table) ?\w{1,4}[.:]? +[A-Z(]")
_LONGEST_NAME = 5


def read_bulk_text(text: str) -> Document | None:
    """None for text in any other form."""
    front = _FRONT.match(text)
    if not front:
        return None
    facts = front["article"]
    _, title, *people = [*re.split(r"\n\s*\n", facts.strip()), ""]
    title = " ".join(title.split())
    body, tables = _without_tables(_CAPTION.sub("", text[front.end() :]))
    document = read_plain_text(f"{title or 'Untitled'}\n\n{body}")
    journal = [line for line in front["journal"].splitlines() if line.strip() and not _FIELD.match(line)]
    return replace(
        document,
        article=Article(
            pmcid=_field("PMCID", facts) or None,
            doi=_field("DOI", facts) or None,
            title=title or None,
            published=earliest_date(iso_date(*date) for date in _DATE.findall(facts)),
        ),
        keywords=tuple(filter(None, map(str.strip, _field("Keywords", facts).split(",")))) or document.keywords,
        license=stated_license(f"{_field('License URL', facts)} {_field('License', facts)}"),
        journal=journal[0].strip() if journal else _field("NLM Title Abbreviation", front["journal"]),
        authors=tuple(filter(None, map(_author, people))),
        tables=tables,
    )


def _without_tables(body: str) -> tuple[str, tuple[tuple[str, ...], ...]]:
    """The body with a mark in place of each table, and the tables' lines. A tab ends each cell."""
    blocks: list[str] = []
    tables: list[tuple[str, ...]] = []
    for block in with_powers(body).split("\n\n"):
        lines = block.split("\n")
        rows = [[cell.strip() for cell in line.removesuffix("\t").split("\t")] for line in lines if "\t" in line]
        if len(rows) > 1:
            caption = blocks.pop() if blocks and _TABLE_CAPTION.match(blocks[-1]) else lines[0].partition("\t")[0]
            width = max(map(len, rows))
            block = f"{TABLE_START}{len(tables)}{TABLE_END}"
            # Merged cells leave no trace, so in a row that is short nobody can tell which column a value is in.
            is_even = all(len(row) in (1, width) for row in rows)
            found = result_lines(caption, [row + [""] * (width - len(row)) for row in rows], 1)
            tables.append(found if is_even or not found else (LOSS,))
        blocks.append(block)
    return "\n\n".join(blocks), tuple(tables)


def _field(name: str, facts: str) -> str:
    found = re.search(rf"^{name}: (.*)", facts, re.MULTILINE)
    return found[1].strip() if found else ""


def _author(block: str) -> str:
    """Surname first, as it is written. Empty where the name's end can't be told."""
    line = re.sub(r"^https?://\S+ ", "", block.partition("\n")[0])
    name = "" if _FIELD.match(line) else _AFTER_NAME.split(line, maxsplit=1)[0]
    return name if 1 < len(name.split()) <= _LONGEST_NAME and not name[0].isdigit() else ""
