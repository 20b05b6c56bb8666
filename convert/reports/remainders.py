"""Whether what a cut leaves of a statement is still a finding, and a whole sentence."""

import re
from itertools import pairwise

from convert.grammar.clauses import is_sentence, parse_clause
from convert.grammar.tagging import tagged
from convert.grammar.tokens import Token, Tokens, has, index_of
from convert.reports.acts import read_statement, sentences_in
from convert.reports.joints import REASON, SHOWS, any_cue
from convert.reports.role_cues import FINDINGS

_SAYS_NOTHING = re.compile(
    rf"\b(?:(?<!was )(?<!well ){SHOWS}|(?:found|noted|observed|detected|had)(?= )"
    r"|confirmed|indicated|suggested|included|was|were|not|no(?! abnormalities))"
    rf"(?: (?:an?|the|\w+al|\w+ic|some|several|significant|multiple))*"
    rf"(?: {any_cue('empty findings', 'lead-up nouns')})?$"
)
_FALLS_ILL = re.compile(
    r"^(?:S?[Hh]e|The (?:patient|child)) (?:\w+ly )?had (?!\w+ed |been |to )|\b(?:deteriorated|worsened)\b"
)
_DESCRIBES = re.compile(
    r"\b(?:was|were|had|included)\b.*\d|^Findings included |\bincluding evidence of |\b[Tt]here (?:was|were) \w+ \w"
    r"|^[Tt]he (?:(?:\w+ ){1,2}(?:had|(?:was|is) (?:\w+ing|described as))|cells [\w-]+ed) [\w-]+ \w"
)
# What a cut leaves hanging: a reason, a score without its scale, an "adjacent" finding, or "two causes:" with one.
_INCOMPLETE = re.compile(
    rf"^(?i:{any_cue('reasons')})\b(?!.*, .*\b(?:was|were|had|{SHOWS})\b)|included a score of"
    rf"|\b{SHOWS} (?:an? )?(?:associated|adjacent|surrounding|lesser|greater|similar)\b"
    # With its one finding cut out, the test would read as normal.
    rf"|\b{SHOWS} no (?:[^,;]* )?(?:other|further|additional)\b"
    r"|\b(?i:[2-5]|two|three|four|five) (?:[a-z]+ ){0,2}[a-z]{3,}s\b[^:;,.]*:(?!.*(?:,| and | or ))"
)


def is_finding(text: str) -> bool:
    """ "MRI showed changes" is none, though it is left of "MRI showed changes typical of ..."."""
    *earlier, last = sentences_in(text)
    statement = read_statement(last)
    is_complaint = statement.names_trouble and (statement.role == "complaint" or _FALLS_ILL.search(last))
    # Whatever follows "On MRI," is its result.
    is_seen = statement.role == "finding" and (statement.cues - statement.matter) & FINDINGS
    has_result = "result" in statement.matter or is_seen or is_complaint or _DESCRIBES.search(last)
    is_comment = re.match(r"(?i)(?:\w+ ){0,3}(?:these|this|the above)\b", last) and not (
        earlier and re.match(rf"\w+ {SHOWS}", last)
    )
    is_closed = text.count("(") == text.count(")") and not re.search(
        r"\bthat (?!.*\b(?:was|were|is|are|had|\w+ed)\b)", last
    )
    is_closed &= text.count("“") == text.count("”") and not _INCOMPLETE.search(last)
    return bool(has_result) and is_closed and not is_comment and not _SAYS_NOTHING.search(last)


def is_whole(wording: str, text: str) -> bool:
    """Whichever cuts made it, a wording is a sentence, and each preposition and "showed" in it has its object."""
    last = sentences_in(wording)[-1]
    tokens = tagged(last)
    for at, (word, following) in enumerate(pairwise(tokens), start=1):
        if last[word.start : following.end] not in text and _lacks_object(word, tokens[at:]):
            return False
    clause = parse_clause(tokens)
    if clause is None:
        return parse_clause(tagged(sentences_in(text)[-1])) is None
    return is_sentence(tokens) and not (REASON.match(last) and not clause.lead)


def _lacks_object(word: Token, rest: Tokens) -> bool:
    if re.fullmatch(SHOWS, word.word):
        return not has(rest[: index_of(rest, "preposition")], "noun", "number", "gerund")
    return word.tag == "preposition" and has(rest[:1], ",", ";")
