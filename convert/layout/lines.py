"""Reads a text's lines: their bullets, indentation and heading marks, and whether they are sentences."""

import re
from dataclasses import dataclass
from functools import cache

from convert.case import Span
from convert.grammar.word_classes import verb_forms
from convert.text.lexicon import cues

BULLET_SIGNS = "•·●○◦▪▫■□◆◇►▶▸‣⁃∙➢➤➔✓✔❖\uf0b7\uf0a7\uf0d8\uf076\uf0fc\uf0a8"
BULLET = re.compile(rf"( *)(?:[{BULLET_SIGNS}] ?|[-*+–—] (?=\S))")
NUMBER = re.compile(r"( *)(?:\d{1,2}[.)]|\(\d{1,2}\)) (?=\S)")
HEADING_MARK = re.compile(r"(#{1,6}) (?=\S)")
_RULE = re.compile(r"[-|:=+_*─ ]+")
_WORDS = re.compile(r"[\w'’-]+")
_BRACKETS = re.compile(r"\([^()]*\)")


@dataclass(frozen=True, slots=True)
class Line:
    # Without its bullet or heading mark.
    span: Span
    content: str
    # 0 without a bullet, and more the further its bullet is indented.
    depth: int = 0
    # The number of "#" before a heading.
    level: int = 0
    follows_blank: bool = False
    # A rule stands under it, as under a table's column headings.
    is_ruled: bool = False


def read_lines(text: str) -> list[Line]:
    """Without blank lines and rules."""
    lines: list[Line] = []
    written = text.split("\n")
    start, follows_blank = 0, False
    for number, whole in enumerate(written):
        mark = HEADING_MARK.match(whole)
        bullet = mark or BULLET.match(whole) or (NUMBER.match(whole) if len(written) > 1 else None)
        if bullet and bullet.re is NUMBER and _is_asked_about(written[number:]):
            bullet = None
        rest = whole[bullet.end() :] if bullet else whole
        content = rest.strip()
        if content and not _RULE.fullmatch(content):
            begin = start + len(whole) - len(rest.lstrip())
            depth = len(bullet[1]) + 1 if bullet and not mark else 0
            is_ruled = number + 1 < len(written) and is_rule(written[number + 1])
            level = len(mark[1]) if mark else 0
            lines.append(Line(Span(begin, begin + len(content)), content, depth, level, follows_blank, is_ruled))
        follows_blank = not content
        start += len(whole) + 1
    return lines


def _is_asked_about(lines: list[str]) -> bool:
    """Whether "Which of these ...?" follows a numbered list. The options then name its items by their numbers."""
    after = next((line for line in lines if line.strip() and not NUMBER.match(line)), "")
    return after.startswith(("Which of these", "Which of the above"))


def is_rule(line: str) -> bool:
    return len(line.strip()) > 2 and _RULE.fullmatch(line) is not None


def words_in(line: str) -> list[str]:
    """In lower case, and without those in brackets."""
    return _WORDS.findall(_BRACKETS.sub("", line).lower())


@cache
def sure_verbs() -> frozenset[str]:
    """Words that only a clause has. Many other verbs are nouns too, and so may be in a label."""
    forms = verb_forms("usual", "personal", "speech", "finding") - verb_forms("doubtful")
    told = {form for form in forms if form.endswith("s") and not form.endswith("ss")}
    told -= {"reports", "notes", "states", "measures", "drinks", "finds", "remarks", "comments", "displays"}
    pasts = {"showed", "revealed", "demonstrated", "presented", "denied", "came", "took", "underwent", "complained"}
    return (cues("text/words", "be", "have", "do", "subject pronouns") - {"am", "i", "do"}) | told | pasts


def is_clause(line: str) -> bool:
    return not sure_verbs().isdisjoint(words_in(line))


def has_subject(line: str) -> bool:
    """Whether it is a whole sentence, unlike "smokes daily" and "pain that is worse at night"."""
    words = words_in(line)
    verb = next((at for at, word in enumerate(words) if word in sure_verbs()), None)
    if verb is None:
        return False
    if verb == 0:
        return words[0] in cues("text/words", "subject pronouns")
    return cues("text/words", "relatives", "subordinators").isdisjoint(words[1 : verb + 1]) and words[verb - 1] not in (
        "not",
        "never",
    )
