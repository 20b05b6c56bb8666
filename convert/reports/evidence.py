"""Collects what a report's title, keywords and statements say about its diagnosis."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from convert.case import ReportContext
from convert.diagnoses.disease_names import DiseaseName, disease_names
from convert.text.lexicon import cue_pattern, cues

_WINDOW = 160
_TITLE_BREAK = re.compile(r"[:?!;]|(?<![A-Z])\. | ?—|\s[–-]\s|–(?=[Aa] |[Cc]ase)")
_CAUSE = re.compile(
    r" (?:(?:caused|induced|triggered) by|(?:due|secondary|attributed) to) (?:an? |the )?", re.IGNORECASE
)
_COMPANION = re.compile(r"(?:,? and|,| (?:associated |co-?existing |in association )?with) (?:an? )?", re.IGNORECASE)
_SITE = re.compile(
    r" (?:in|(?:arising|originating) (?:from|in)|involving) the(?! (?:setting|context|first|second|third|elderly|era))"
    r"(?: (?!(?:of|in|with|and|after|a|an|as|\w+ing|\w+ed)\b)[\w-]+){1,3}(?= (?:of an?|in|with|after|\w+ing)\b|$)",
    re.IGNORECASE,
)
_SPECIES = re.compile(r"(?:[A-Z][a-z]+|[A-Z]\.) [a-z]{4,}\b")
_AFTERWARDS = re.compile(r" (?:was|were) (?:\w+ly |then |thus )?(?:diagnosed|confirmed|established)\b")
_LEAD_IN = re.compile(r"[ :]*(?:(?:an?|the|that of|having) )*[\"“‘']?")
_SET_ASIDE = re.compile(r"(?:excluded|ruled out|considered|suspected)\b")


@dataclass(frozen=True)
class Evidence:
    # A group of diagnosis_statements.txt, "title" for a title's subject, or "keyword".
    kind: str
    name: DiseaseName
    # The name with its cause and, in a title, the diseases that come with it.
    wording: str


def gather_evidence(title: str, narrative: str, context: ReportContext, defined: Mapping[str, str]) -> list[Evidence]:
    """`defined` spells out the article's abbreviations."""
    return [
        *_from_title(title, defined),
        *_from_statements(narrative, defined, "stated"),
        *_diagnosed_afterwards(narrative),
        *_from_statements(narrative, defined, "suggested"),
        *_from_statements(narrative, defined, "revealed"),
        *_from_statements(f"{context.abstract}\n{context.discussion}", defined, "announced"),
        *(one for keyword in context.keywords for one in _named_first("keyword", keyword, defined)),
    ]


def _from_title(title: str, defined: Mapping[str, str]) -> Iterator[Evidence]:
    has_subject = False
    for clause in _TITLE_BREAK.split(title):
        position = 0
        kind = None
        for name in disease_names(clause):
            kind = _title_role(clause[position : name.start].lower(), kind, has_subject)
            has_subject = has_subject or kind == "title"
            position = name.end
            yield _evidence(kind, name, clause)
        if kind is None:
            yield from _abbreviated("title_other" if has_subject else "title", clause, defined)


def _title_role(link: str, previous: str | None, has_subject: bool) -> str:
    """What the words before a disease make of it. `previous` is the role of the clause's last disease."""
    kinds = ["title_mimic", "title_setting", "title_cause", *(["title_other"] if previous else [])]
    links = [
        (cue.end(), kind) for kind in kinds for cue in cue_pattern("reports/diagnosis_statements", kind).finditer(link)
    ]
    kind = max(links, key=lambda pair: pair[0])[1] if links else "title_other" if previous else "title"
    if kind == "title_other" and previous in ("title_mimic", "title_setting"):
        return previous
    if kind == "title" and has_subject and link.strip() and "case of" not in link:
        return "title_other"
    return "title" if kind == "title_cause" and not has_subject else kind


def _from_statements(text: str, defined: Mapping[str, str], kind: str) -> Iterator[Evidence]:
    # Letter by letter where lower case would change the length, and so the offsets.
    lowered = text.lower() if len(text.lower()) == len(text) else "".join(letter.lower()[0] for letter in text)
    for cue in cue_pattern("reports/diagnosis_statements", kind).finditer(lowered):
        before = re.split(r"[.;] |\n", lowered[max(0, cue.start() - _WINDOW) : cue.start()])[-1]
        after = re.split(r"(?<![A-Z])[.;] |\n", text[cue.end() : cue.end() + _WINDOW])[0]
        qualified = kind if kind == "announced" else _qualified(kind, before, f"{cue[0]}{after.lower()}")
        yield from _named_first(qualified, after, defined)


def _diagnosed_afterwards(text: str) -> Iterator[Evidence]:
    for cue in _AFTERWARDS.finditer(text):
        before = re.split(r"[.;,] |\n", text[max(0, cue.start() - _WINDOW) : cue.start()])[-1]
        kind = _qualified("stated", before.lower(), text[cue.start() : cue.end() + 30].lower())
        yield from (_evidence(kind, name, before) for name in disease_names(before) if name.end == len(before))


def _qualified(kind: str, before: str, after: str) -> str:
    if cue_pattern("reports/diagnosis_statements", "history").search(f"{before} {after}"):
        return "history"
    is_doubted = cue_pattern("reports/diagnosis_statements", "doubted").search(f"{before[-45:]} {after[:12]}")
    return "doubted" if is_doubted or _SET_ASIDE.search(after) else kind


def _named_first(kind: str, text: str, defined: Mapping[str, str]) -> Iterator[Evidence]:
    """The disease with which the text begins."""
    text = _LEAD_IN.sub("", text, count=1)
    name = next(disease_names(text), None)
    skipped = text[: name.start if name else None].lower().split()
    if name and len(skipped) <= 2 and {"no", "not", "without", "in", "of", "with"}.isdisjoint(skipped):
        yield _evidence(kind, name, text)
    elif skipped[:1] not in (["no"], ["not"]):
        yield from _abbreviated(kind, " ".join(text.split()[:3]), defined)


def _abbreviated(kind: str, text: str, defined: Mapping[str, str]) -> Iterator[Evidence]:
    long_form = next(filter(None, (defined.get(word.removesuffix("s")) for word in re.findall(r"[\w-]+", text))), "")
    if name := next(disease_names(long_form), None):
        yield _evidence(kind, name, long_form)


def _evidence(kind: str, name: DiseaseName, text: str) -> Evidence:
    end = name.end
    links = (_CAUSE, _COMPANION) if kind.startswith("title") else (_CAUSE,)
    while link := next(filter(None, (pattern.match(text, end) for pattern in links)), None):
        rest = text[link.end() :]
        disease, species = next(disease_names(rest), None), _SPECIES.match(rest)
        if disease and disease.start == 0 and _ends_phrase(rest[disease.end :]):
            end = link.end() + disease.end
        elif species and link.re is _CAUSE and species[0].split()[1] not in cues("text/words"):
            end = link.end() + species.end()
        else:
            break
    if kind.startswith("title") and end == name.end and (site := _SITE.match(text, end)):
        end = site.end()
    return Evidence(kind, name, text[name.start : end])


def _ends_phrase(rest: str) -> bool:
    """False for the "neuroblastoma" of "neuroblastoma amplified sequence gene"."""
    word = re.match(r" ([A-Za-z]+)", rest)
    return (
        not word
        or word[1].lower() in cues("text/words") | cues("diagnoses/disease_words", "filler")
        or word[1].endswith("ing")
    )
