"""Reads the text files of PubMed Central's bulk download, which open with a page of facts about the article."""

import re
from dataclasses import replace

from convert.case import Article
from convert.sources.articles.document import Document, earliest_date, iso_date
from convert.sources.articles.permissions import stated_license
from convert.sources.articles.plain_text import read_plain_text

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
_LONGEST_NAME = 5


def read_bulk_text(text: str) -> Document | None:
    """None for text in any other form."""
    front = _FRONT.match(text)
    if not front:
        return None
    facts = front["article"]
    _, title, *people = [*re.split(r"\n\s*\n", facts.strip()), ""]
    title = " ".join(title.split())
    document = read_plain_text(f"{title or 'Untitled'}\n\n{_CAPTION.sub('', text[front.end() :])}")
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
    )


def _field(name: str, facts: str) -> str:
    found = re.search(rf"^{name}: (.*)", facts, re.MULTILINE)
    return found[1].strip() if found else ""


def _author(block: str) -> str:
    """Surname first, as it is written. Empty where the name's end can't be told."""
    line = re.sub(r"^https?://\S+ ", "", block.partition("\n")[0])
    name = "" if _FIELD.match(line) else _AFTER_NAME.split(line, maxsplit=1)[0]
    return name if 1 < len(name.split()) <= _LONGEST_NAME and not name[0].isdigit() else ""
