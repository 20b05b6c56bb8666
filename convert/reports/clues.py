"""Collects what a report's title, keywords and statements say about its diagnosis."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from convert.case import ReportContext
from convert.diagnoses.disease_names import DiseaseName, disease_names, is_kind, leading_phrase
from convert.diagnoses.mentions import telling_stems
from convert.text.acronyms import BRACKETED
from convert.text.lexicon import any_of, cue_pattern, cues
from convert.text.words import lower_case

_CUES = "reports/diagnosis_statements"
_WINDOW = 160
_TITLE_BREAK = re.compile(r"[:?!;]|(?<![A-Z])\. | ?—|\s[–-]\s|–(?=[Aa] |[Cc]ase)")
_CAUSE = re.compile(
    r" (?:(?:caused|induced|triggered) by|(?:due|secondary|attributed) to) (?:an? |the )?", re.IGNORECASE
)
_COMPANION = re.compile(r"(?:,? and|,| (?:associated |co-?existing |in association )?with) (?:an? )?", re.IGNORECASE)
# The " in the left thigh" of a title, as against " in the elderly" or " in the intensive care unit".
_SITE = re.compile(
    r" (?:in|(?:arising|originating) (?:from|in)|involving) the(?! (?:setting|context|first|second|third|elderly))"
    r"(?!(?: \S+){0,3} (?:era|pandemic|hospital|unit|department|room|clinic|population|period|absence|presence)\b)"
    r"(?: (?!(?:of|in|with|and|after|a|an|as|\w+ing|\w+ed)\b)[\w-]+){1,3}(?= (?:of an?|in|with|after|\w+ing)\b|$)",
    re.IGNORECASE,
)
_SPECIES = re.compile(r"(?:[A-Z][a-z]+|[A-Z]\.) [a-z]{4,}\b")
_WAS_DIAGNOSED = re.compile(r" (?:was|were) (?:\w+ly |then |thus )?(?:diagnosed|confirmed|established)\b")
_LEAD_IN = re.compile(r"[ :]*(?:(?:an?|the|that of|having) )*[\"“‘']?")
# "Gout, a crystal arthritis, is a common disease".
_DEFINITION = re.compile(
    r"(?:^|(?<=[.:] ))(?P<name>[A-Z][^.,;:\n]{2,90}?)(?:, [^.;\n]{3,100},)? (?:is|are|represents|remains) "
    rf"(?:[\w,-]+ ){{1,7}}?{any_of(cues(_CUES, 'defined'))}s?\b",
    re.MULTILINE,
)
_AGENT = re.compile(
    r" (?:(?:caused|induced|triggered) by|(?:due|secondary|related|attributed) to|after|following|post) (?:an? |the )?",
    re.IGNORECASE,
)
_FUNCTION_WORD = rf"(?:{any_of(cues('text/words') | cues(_CUES, 'after a phrase'))}|\w+ed by)(?![\w-])"
_CONTENT_WORD = rf"(?!{_FUNCTION_WORD})\w[\w.’'-]*(?<!\.)"
_NOUN_PHRASE = re.compile(
    rf"{_CONTENT_WORD}(?: {_CONTENT_WORD}){{0,4}}(?= {_FUNCTION_WORD}|[,.]?$|,| \()", re.IGNORECASE
)
_CASE_OF = re.compile(r"^.*\bcases? (?:report )?of (?:an? |the )?|^\W*(?:an?|the) ", re.IGNORECASE)
_END_OF_SUBJECT = re.compile(r" (?:in an?|with|as|after|\w+ly|presenting|causing|mimicking|\w+ed by)\b", re.IGNORECASE)
_FROM_PRIMARY = re.compile(r"(?<=metastas[ie]s) (?:from|of) (?:an? |the )?", re.IGNORECASE)
_SET_ASIDE = re.compile(r"(?:excluded|ruled out|considered|suspected)\b")


@dataclass(frozen=True)
class Clue:
    # A group of diagnosis_statements.txt, "title" for a title's subject, or "keyword".
    kind: str
    name: DiseaseName
    # The name with its cause and, in a title, the diseases that come with it.
    wording: str


def gather_clues(title: str, narrative: str, context: ReportContext, defined: Mapping[str, str]) -> list[Clue]:
    """`defined` spells out the article's abbreviations."""
    prose = f"{context.abstract}\n{context.discussion}"
    statements = [
        *_statements(narrative, "stated"),
        *_statements(narrative, "suggested"),
        *_statements(narrative, "revealed"),
        *_statements(prose, "announced"),
        *(("defined", found["name"]) for found in _DEFINITION.finditer(prose)),
        *(("keyword", keyword) for keyword in context.keywords),
    ]
    in_title = list(_from_title(title, defined))
    shapeless = [] if _has_subject(in_title) else _shapeless(title, statements, defined)
    return [
        *shapeless,
        *in_title,
        *(one for kind, text in statements for one in _named_first(kind, text, defined)),
        *_diagnosed_afterwards(narrative),
    ]


def mimicked_in(title: str) -> list[str]:
    return [one.name.text for one in _from_title(title, {}) if one.kind == "title_mimic"]


def _has_subject(clues: list[Clue]) -> bool:
    return any(one.kind == "title" for one in clues)


def _shapeless(title: str, statements: list[tuple[str, str]], defined: Mapping[str, str]) -> list[Clue]:
    """A title's subject that has no word of a disease, as "os trigonum", but that the article treats as one."""
    in_title = telling_stems(title)
    found = []
    for kind, text in statements:
        first, space, rest = _LEAD_IN.sub("", text, count=1).partition(" ")
        name = leading_phrase(f"{defined.get(first.strip('.,'), first)}{space}{rest}")
        if name and kind in ("stated", "suggested", "defined") and _can_be_diagnosis(name.core):
            stems = telling_stems(BRACKETED.sub("", name.core))
            if 2 * len(stems & in_title) >= len(stems) > 1 and not any(disease_names(name.core)):
                found.append(Clue(kind, name, name.text))
    return [replace(found[0], kind="title"), *found] if found else _described(title)


def _described(title: str) -> list[Clue]:
    """A part of the body with what is wrong with it, "wandering spleen", or a sign with its cause."""
    for clause in _TITLE_BREAK.split(title):
        subject = _CASE_OF.sub("", clause).strip()
        phrase = _END_OF_SUBJECT.split(subject)[0]
        name = leading_phrase(phrase)
        sign = leading_phrase(_AGENT.split(f"{phrase} ")[0])
        if sign and is_kind(sign.text.lower()) and (caused := _clue("title", sign, subject)).wording != sign.text:
            return [caused]
        if name and " " in name.core and cue_pattern(_CUES, "abnormal").search(name.core.lower()):
            can_be = _can_be_diagnosis(name.text) and _can_be_diagnosis(phrase)
            return [Clue("title", name, phrase)] if can_be else []
    return []


def _can_be_diagnosis(phrase: str) -> bool:
    return phrase.split()[-1].lower() not in cues(_CUES, "no diagnosis", "title_care")


def _from_title(title: str, defined: Mapping[str, str]) -> Iterator[Clue]:
    has_subject = False
    for clause in _TITLE_BREAK.split(title):
        position = 0
        kind = None
        for name in disease_names(clause):
            kind = _title_role(clause[position : name.start].lower(), kind, has_subject)
            if kind == "title_setting" and cue_pattern(_CUES, "title_care").search(clause[: name.start].lower()):
                kind = kind if has_subject else "title_treated"
            has_subject = has_subject or kind == "title"
            position = name.end
            yield _clue(kind, name, clause)
        if kind is None:
            yield from _abbreviated("title_other" if has_subject else "title", clause, defined)


def _title_role(link: str, previous: str | None, has_subject: bool) -> str:
    """What the words before a disease make of it. `previous` is the role of the clause's last disease."""
    kinds = ["title_mimic", "title_setting", "title_cause", *(["title_other"] if previous else [])]
    links = [(cue.end(), kind) for kind in kinds for cue in cue_pattern(_CUES, kind).finditer(link)]
    kind = max(links, key=lambda pair: pair[0])[1] if links else "title_other" if previous else "title"
    if kind == "title_other" and previous in ("title_mimic", "title_setting", "title_treated"):
        return previous
    if kind == "title" and has_subject and link.strip() and "case of" not in link:
        return "title_other"
    return "title" if kind == "title_cause" and not has_subject else kind


def _statements(text: str, kind: str) -> Iterator[tuple[str, str]]:
    """What follows each cue of the kind, with the kind that its sentence makes of it."""
    lowered = lower_case(text)
    for cue in cue_pattern(_CUES, kind).finditer(lowered):
        before = re.split(r"[.;] |\n", lowered[max(0, cue.start() - _WINDOW) : cue.start()])[-1]
        after = re.split(r"(?<![A-Z])[.;] |\n", text[cue.end() : cue.end() + _WINDOW])[0]
        qualified = kind if kind == "announced" else _qualified(kind, before, f"{cue[0]}{after.lower()}")
        yield qualified, after


def _diagnosed_afterwards(text: str) -> Iterator[Clue]:
    for cue in _WAS_DIAGNOSED.finditer(text):
        before = re.split(r"[.;,] |\n", text[max(0, cue.start() - _WINDOW) : cue.start()])[-1]
        kind = _qualified("stated", before.lower(), text[cue.start() : cue.end() + 30].lower())
        yield from (_clue(kind, name, before) for name in disease_names(before) if name.end == len(before))


def _qualified(kind: str, before: str, after: str) -> str:
    if cue_pattern(_CUES, "history").search(f"{before} {after}"):
        return "history"
    is_doubted = cue_pattern(_CUES, "doubted").search(f"{before[-45:]} {after[:12]}")
    return "doubted" if is_doubted or _SET_ASIDE.search(after) else kind


def _named_first(kind: str, text: str, defined: Mapping[str, str]) -> Iterator[Clue]:
    """The disease with which the text begins."""
    text = _LEAD_IN.sub("", text, count=1)
    name = next(disease_names(text), None)
    skipped = text[: name.start if name else None].lower().split()
    if name and len(skipped) <= 2 and {"no", "not", "without", "in", "of", "with"}.isdisjoint(skipped):
        yield _clue(kind, name, text)
    elif skipped[:1] not in (["no"], ["not"]):
        yield from _abbreviated(kind, " ".join(text.split()[:3]), defined)


def _abbreviated(kind: str, text: str, defined: Mapping[str, str]) -> Iterator[Clue]:
    long_form = next(filter(None, (defined.get(word.removesuffix("s")) for word in re.findall(r"[\w-]+", text))), "")
    if name := next(disease_names(long_form), None):
        yield _clue(kind, name, long_form)


def _clue(kind: str, name: DiseaseName, text: str) -> Clue:
    end = name.end
    links = (_CAUSE, _FROM_PRIMARY, _COMPANION) if kind.startswith("title") else (_CAUSE, _FROM_PRIMARY)
    while link := next(filter(None, (pattern.match(text, end) for pattern in links)), None):
        rest = text[link.end() :]
        disease, species = next(disease_names(rest), None), _SPECIES.match(rest)
        if disease and disease.start == 0 and _ends_phrase(rest[disease.end :]):
            end = link.end() + disease.end
        elif species and link.re is _CAUSE and species[0].split()[1] not in cues("text/words"):
            end = link.end() + species.end()
        else:
            break
    if end == name.end and kind != "keyword":
        end = _end_of_site_or_agent(text, end, is_title=kind.startswith("title"))
    return Clue(kind, name, text[name.start : end])


def _end_of_site_or_agent(text: str, end: int, *, is_title: bool) -> int:
    """Takes in "in the thigh" or "induced by amiodarone". Only a title means a cause by "after"."""
    if is_title and (site := _SITE.match(text, end)):
        return site.end()
    link = (_AGENT if is_title else _CAUSE).match(text, end)
    agent = _NOUN_PHRASE.match(text, link.end()) if link else None
    return agent.end() if agent and agent[0].split()[-1].lower() not in cues(_CUES, "no diagnosis") else end


def _ends_phrase(rest: str) -> bool:
    """False for the "neuroblastoma" of "neuroblastoma amplified sequence gene"."""
    word = re.match(r" ([A-Za-z]+)", rest)
    return (
        not word
        or word[1].lower() in cues("text/words") | cues("diagnoses/disease_words", "filler")
        or word[1].endswith("ing")
        or bool(_CAUSE.match(rest))
    )
