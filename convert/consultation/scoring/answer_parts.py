"""Reads a diagnosis as a doctor writes it: the name, and the causes, companions and guesses around it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

from convert.diagnoses.denial import denied_positions
from convert.text.acronyms import spelt_out
from convert.text.lexicon import cues
from convert.text.phrases import Phrasebook
from convert.text.spelling import spelt_cues
from convert.text.words import Word, name_spellings, read_words

CUES = "consultation/scoring/answer_names"
_SAME_NAMES = "consultation/scoring/same_names"

# An addition stands beside the main name as its equal ("gout and cellulitis"); an alternative in its place.
Role = Literal["main", "addition", "alternative", "cause", "companion"]
_LISTED_ROLES = ("addition", "alternative")
_LINKS = ("cause", "companion", "site", "addition", "alternative", "hedge", "past", "narrowing")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_LABEL = re.compile(r"(?im)(?:\bcase \d+|^[\W\d]{0,8}(?:(?:final |primary |most likely )?diagnos[ie]s|answer))\W{0,4}:")
_ITEM_NUMBER = re.compile(r"(?m)(?:^[ \t]{0,8}|(?<=[.;,:] ))\d{1,2}[.)](?=\s+\S)")
# How far a disease has gone, and at which vertebra, doesn't change which disease it is.
_STAGE = re.compile(r"\bp?T[0-4][a-c]?N[0-3]\w*|\b[CDTL]\d{1,2}[-–/][CDTLS]?\d{1,2}\b")
_PREAMBLE = re.compile(r"(?i)^\W*(?:the|this|both) patients? (?:was|is|were|are) diagnosed with\b")
_UNSPECIFIED = re.compile(r"(?i)\bnot (?:otherwise specified|elsewhere classified)")
# The full stop of "E. coli" ends no phrase.
_GENUS = re.compile(r"(?<!\w)([A-Z])\. (?=[a-z]{2,}(?:i|ae|is|um|us|a|ens|ans|es|ile)\b)")
# Where a bracket's words stood in the text.
_BRACKET_MARK = "zzbracket"
# With its number, each of these is one word: "grade 2".
EXTENTS = ("grade", "stage", "class")
# Words that would cut a listed name in two, or deny part of it.
_INSIDE_NAMES = frozenset({"with", "versus", "vs", "and", "of", "in", "induced", "related", "associated", "absence"})
_MADE_BY = ("induced", "related", "associated", "mediated")


@dataclass
class Part:
    role: Role
    # In one spelling, with synonyms replaced.
    name: list[str] = field(default_factory=list)
    # What follows "of" or "in", and the X of "X-induced".
    site: list[str] = field(default_factory=list)
    agent: list[str] = field(default_factory=list)
    brackets: list[list["Part"]] = field(default_factory=list)
    is_hedged: bool = False
    is_denied: bool = False
    # Whether it is a metastasis that the text named before its tumour, which makes it more than a companion.
    is_spread: bool = False
    # The link or the denial that it starts with, if any.
    opener: str = ""
    # Whether "or" came before it, though it is the first part.
    was_alternative: bool = False
    # Whether it says of itself that it only describes the name before it: "diffuse type", "of embolic origin".
    is_description: bool = False
    # Whether it doubts or denies and names nothing, so that it is said of what precedes: "gout, probably not".
    is_afterthought: bool = False

    @property
    def words(self) -> list[str]:
        return [*self.agent, *self.name, *self.site]

    @property
    def all_words(self) -> list[str]:
        return [*self.words, *(word for inner in self.brackets for word in affirmed_words(inner))]

    @property
    def settled_words(self) -> list[str]:
        """Without those of a bracket that holds a list, as in "meningitis (bacterial or viral)"."""
        single = [inner for inner in self.brackets if not any(part.role in _LISTED_ROLES for part in inner[1:])]
        return replace(self, brackets=single).all_words


def read_parts(text: str, acronyms: Mapping[str, str], *, literal: bool = False) -> list[Part]:
    """In order; the first that isn't denied is the main one. `acronyms` gives the long form of each.

    Read `literal`ly, a disease keeps its own words and is not given its usual name.
    """
    text = _without_clutter(text)
    asides = [read_parts(inner, acronyms, literal=literal) for inner in _BRACKETS.findall(text)]
    text = _BRACKETS.sub(f" {_BRACKET_MARK} ", text).replace(" - ", ", ")
    words = read_words(spelt_out(text, acronyms))
    parts = _cut(words, iter(asides), literal)
    parts = [part for part in parts if part.words or part.brackets or part.is_afterthought]
    for part in parts:
        part.is_description = not spelt_cues(CUES, "describing").isdisjoint(part.words)
        part.name, part.site, part.agent = (
            _usual_words(words, literal) for words in (part.name, part.site, part.agent)
        )
    if main := next((part for part in parts if not part.is_denied), None):
        main.was_alternative = main.role == "alternative"
        main.role = "main"
    return parts


def affirmed_words(parts: Sequence[Part]) -> list[str]:
    return [word for part in affirmed_parts(parts) for word in part.all_words]


def affirmed_parts(parts: Sequence[Part]) -> list[Part]:
    return [part for part in parts if not part.is_denied]


def main_part(parts: Sequence[Part]) -> Part:
    return next(part for part in parts if part.role == "main")


def _without_clutter(text: str) -> str:
    """Without emphasis, stages, lead-ins and the numbers of a list, and with each "not" as a word."""
    text = _UNSPECIFIED.sub(" ", _STAGE.sub(" ", text.replace("*", " ")))
    text = _ITEM_NUMBER.sub(";", _LABEL.sub(";", _PREAMBLE.sub("", text)))
    return re.sub("n['’]t", " not", _GENUS.sub(r"\1 ", text))


def _cut(words: list[Word], asides: Iterator[list[Part]], literal: bool) -> list[Part]:
    spellings = [word.spelling for word in words]
    denied = denied_positions(words, _not_denials(spellings))
    parts = [Part("main")]
    into = parts[0].name
    for start, end, links in _links(literal).segments(spellings):
        word, part = words[start], parts[-1]
        link = links[0] if links and word.gap != "-" and not _is_hyphenated(words, end) else None
        if word.spelling == "a" and _is_letter(words, start):
            link = None
        role = _role_after(link, word, words[start - 1] if start else None, part)
        is_denied = start in denied or link == "past"
        if role or (is_denied and not part.is_denied) or link == "hedge":
            is_hedged = link == "hedge" or _passes_hedge_on(part, link, role)
            parts.append(Part(role or _following(part), is_hedged=is_hedged, is_denied=is_denied))
            parts[-1].opener = " ".join(spellings[start:end])
            part, into = parts[-1], parts[-1].name
            part.is_afterthought = link in ("hedge", "past", "alternative") and _closes_phrase(words, end)
        if word.spelling == _BRACKET_MARK:
            part.brackets.append(next(asides, []))
        elif link == "site":
            into = part.site if part.name else into
        elif word.spelling in _MADE_BY and not link:
            part.agent += into
            into.clear()
        elif link in (None, "name"):
            into += ["A"] if word.spelling == "a" and _is_letter(words, start) else spellings[start:end]
    for part in parts:
        part.is_afterthought |= _only_denies(part)
    return parts


def _only_denies(part: Part) -> bool:
    """As "is not the diagnosis" and "ruled out" do."""
    if " ".join(part.words) in spelt_cues("diagnoses/context", "denied after"):
        return True
    return part.is_denied and bool(part.words) and _empty_words().issuperset(part.words)


@cache
def _empty_words() -> frozenset[str]:
    denials = spelt_cues("diagnoses/context", "denied before", "denied after")
    return spelt_cues("text/words") | spelt_cues(CUES, "ignored") | denials


def _closes_phrase(words: list[Word], end: int) -> bool:
    return end == len(words) or any(mark in words[end].gap for mark in ",;\n")


def _passes_hedge_on(part: Part, link: str | None, role: Role | None) -> bool:
    """In "it could be due to alcohol" the cause is a guess, and in "due to alcohol or gallstones" both are."""
    return part.is_hedged and (_empty_words().issuperset(part.words) or (link == "alternative" and role == part.role))


def _following(part: Part) -> Role:
    """The role of a part that a hedge or a denial starts in mid-phrase."""
    return part.role if _empty_words().issuperset(part.words) else "companion"


def _role_after(link: str | None, word: Word, before: Word | None, part: Part) -> Role | None:
    """The role of the part that starts at this word, if one does."""
    if link == "cause":
        return "cause"
    if link == "companion":
        return "companion"
    is_slash = "/" in word.gap and before is not None and not (word.is_designator or before.is_designator)
    if link == "alternative" or (is_slash and not part.site):
        # In "endocarditis, pending cultures, or lymphoma", the commas set the companion aside.
        is_aside = "," in word.gap and part.opener in spelt_cues(CUES, "companion")
        if part.role in ("cause", "companion") and not (_ends_phrase(word.gap) or is_aside):
            part.is_hedged = True
            return part.role
        return "alternative"
    if link == "addition" or _ends_phrase(word.gap) or "," in word.gap:
        # "With fever, rash and cough" are all companions.
        is_listed = part.role in ("cause", "companion") and not _ends_phrase(word.gap)
        return part.role if is_listed or not part.words else "addition"
    return None


def _ends_phrase(gap: str) -> bool:
    return any(mark in gap for mark in ";\n.:?|&+–—")


def _is_hyphenated(words: list[Word], end: int) -> bool:
    return end < len(words) and words[end].gap == "-"


def _is_letter(words: list[Word], at: int) -> bool:
    """The "A" of "hepatitis A" is no article."""
    return at > 0 and words[at].gap in (" ", "-", "") and (words[at].written == "A" or at == len(words) - 1)


def _not_denials(spellings: list[str]) -> set[int]:
    """The words of listed names, and of "presenting as": in a diagnosis, what follows that is present."""
    found = _links(False).find(spellings)
    spans = (range(start, end) for start, end, links in found if "name" in links or spellings[start] == "presenting")
    return {at for span in spans for at in span}


def _spelt_name(name: str) -> list[str]:
    """Cues are in lower case, but the last word of "hemophilia a" is no article."""
    return [*name_spellings(name)[:-1], "A"] if name.endswith(" a") else name_spellings(name)


@cache
def _links(literal: bool) -> Phrasebook[str]:
    linking = [(name_spellings(cue), group) for group in _LINKS for cue in cues(CUES, group)]
    whole = (name for name, _ in _same_names(literal) if not _INSIDE_NAMES.isdisjoint(name))
    return Phrasebook([*linking, *((name, "name") for name in whole)])


@cache
def _same_names(literal: bool) -> list[tuple[list[str], list[str]]]:
    groups = ("words",) if literal else ("words", "diseases")
    lines = [list(map(_spelt_name, line.split(" = "))) for line in sorted(cues(_SAME_NAMES, *groups))]
    return [(name, line[0]) for line in lines for name in line]


@cache
def _synonyms(literal: bool) -> tuple[Phrasebook[Sequence[str]], ...]:
    """To be applied in turn: single words, then names as those words leave them, then compounds."""
    words = Phrasebook[Sequence[str]](
        (name, usual) for name, usual in _same_names(literal) if len(name) == len(usual) == 1
    )
    names = Phrasebook[Sequence[str]](
        (_replaced(name, words), _replaced(usual, words)) for name, usual in _same_names(literal)
    )
    compounds = (_replaced(name_spellings(name), words) for name in sorted(cues(_SAME_NAMES, "compounds")))
    return words, names, Phrasebook((name, [" ".join(name)]) for name in compounds)


def _replaced(words: Sequence[str], book: Phrasebook[Sequence[str]]) -> list[str]:
    replaced = list(words)
    for start, end, usual in reversed(book.find(words)):
        replaced[start:end] = usual[0]
    return replaced


def _usual_words(words: list[str], literal: bool) -> list[str]:
    # Most parts have no site and no agent.
    if not words:
        return []
    for book in _synonyms(literal):
        words = _replaced(words, book)
    usual: list[str] = []
    for word in words:
        if usual and usual[-1].partition(" ")[0] in EXTENTS and (word[0].isdigit() or len(word) == 1):
            usual[-1] += f" {word}"
        elif word not in spelt_cues(CUES, "ignored", "describing"):
            usual.append(word)
    return usual


def usual_words(name: str) -> list[str]:
    """As a part's words would have it."""
    return _usual_words(name_spellings(name), literal=False)


def listed_words(group: str) -> list[list[str]]:
    return list(map(usual_words, sorted(cues(CUES, group))))


@cache
def listed_diseases() -> frozenset[str]:
    """The words that by themselves are a listed disease."""
    names = (line.partition(" = ")[0] for line in cues(_SAME_NAMES, "diseases", "compounds"))
    spelt = [*map(usual_words, names), *listed_words("diseases")]
    return frozenset(words[0] for words in spelt if len(words) == 1)
