"""Weighs the clues to a report's diagnosis, and words the one that wins."""

import re
from dataclasses import dataclass
from itertools import takewhile

from convert.case import ReportContext
from convert.diagnoses.disease_names import (
    SPECIES,
    DiseaseName,
    disease_names,
    is_germ,
    is_kind,
    is_specific,
    is_tumor,
    is_unspecific,
    is_vague,
)
from convert.diagnoses.mentions import SearchText, is_site, mentions_of, searchable, stem, telling_stems
from convert.reports.clues import Clue, gather_clues
from convert.reports.particulars import OwnAccount, full_term, with_particulars
from convert.reports.prose import defined_in
from convert.reports.wording import finished
from convert.text.acronyms import BRACKETED
from convert.text.lexicon import cues
from convert.text.words import plain_words

# A disease counts each kind of clue once, and only its best place in the title.
_WEIGHTS = {
    "title": 3.5,
    "title_cause": 3.5,
    "title_other": 1.5,
    # "... in a patient with X": a comorbidity, unless the title names no other disease.
    "title_setting": -1.5,
    "title_only_setting": 2.0,
    # "Rehabilitation in a patient with X".
    "title_treated": 3.0,
    "title_mimic": -4.0,
    "keyword": 0.75,
    "announced": 1.5,
    # "X is a rare disease".
    "defined": 1.0,
    "stated": 2.0,
    "suggested": 1.0,
    "revealed": 1.0,
    "doubted": 0.0,
    "history": -1.5,
    "in_narrative": 1.0,
    "opens_discussion": 1.0,
    # "Splenic injury", under a title that speaks of the spleen and names no disease.
    "echoes_title": 1.5,
    # "Lipoma", under the title "An unusual hand tumor".
    "is_title_growth": 3.5,
    "unspecific": -2.0,
}
_SUBJECTS = ("title", "title_cause", "title_treated")
_GROWTHS = frozenset({"tumor", "metastasis", "malignancy"})
_LINKS = telling_stems("caused due")
_CAUSED = re.compile(r" (?:caused by|due to|secondary to) ", re.IGNORECASE)
_SURE = 4.5
_SUPPORTED = 3.5
_CLEAR_LEAD = 0.5
_OPENING_OF_DISCUSSION = 600
_MAX_CANDIDATES = 40


@dataclass(frozen=True)
class Verdict:
    diagnosis: str | None
    # The likeliest names, sure or not. Where the diagnosis is unknown, these are still worth withholding.
    suspects: tuple[str, ...]


def weigh_diagnosis(title: str, narrative: str, context: ReportContext) -> Verdict:
    defined = defined_in(title, narrative, context)
    clues = gather_clues(title, narrative, context, defined)
    article = OwnAccount(title, context.abstract, narrative, searchable(narrative), defined)
    ranked = _ranked(clues, article, searchable(context.discussion[:_OPENING_OF_DISCUSSION]))
    suspects = tuple(one.wording for score, one in ranked[:3] if score > 0)
    best = _sure_of(ranked, clues)
    if best is None:
        return Verdict(None, suspects)
    wording = full_term(_best_wording(best, clues, article), article)
    prose = f"{context.abstract} {narrative} {context.discussion}"
    return Verdict(with_particulars(finished(wording, title, prose, defined), article), suspects)


def _sure_of(ranked: list[tuple[float, Clue]], clues: list[Clue]) -> Clue | None:
    """The best, if it is the title's subject or has support and a clear lead. Failing that, the title's subject."""
    if not ranked:
        return None
    score, best = ranked[0]
    agreeing = [one for _, one in ranked if _agree(best.name, one.name)]
    rival = next((other for other, one in ranked if one not in agreeing), 0.0)
    if any(one.kind in _SUBJECTS for one in agreeing) and (score >= _SURE or _can_stand_alone(best)):
        return best
    # What a title gives as the setting may be no more than a second illness, unless the article explains it.
    is_introduced = any(one.kind == "defined" and _agree(best.name, one.name) for one in clues)
    needed = _SURE if any(map(_is_setting, agreeing)) and not is_introduced else _SUPPORTED
    if (score >= needed and score - rival >= _CLEAR_LEAD) or _is_only_verdict(best, clues):
        return best
    return next((one for _, one in ranked if one.kind == "title" and _can_stand_alone(one)), None)


def _can_stand_alone(clue: Clue) -> bool:
    return not is_vague(clue.name) or _has_agent(clue)


def _is_only_verdict(best: Clue, clues: list[Clue]) -> bool:
    """Whether the narrative states this diagnosis and no other, and the title is about no other."""
    claims = [one for one in clues if one.kind in ("stated", "title", "title_cause") and not is_unspecific(one.name)]
    is_germ_alone = SPECIES.fullmatch(best.wording) and is_germ(best.wording.split()[0].lower())
    return (
        not is_germ_alone
        and any(one.kind == "stated" for one in claims)
        and all(_agree(best.name, one.name) for one in claims)
    )


def _ranked(clues: list[Clue], article: OwnAccount, discussion: SearchText) -> list[tuple[float, Clue]]:
    narrative, defined = article.story, article.defined
    in_title = {word for word in telling_stems(article.title) if is_site(word)}
    has_subject = any(one.kind == "title" for one in clues)
    has_unnamed_growth = any(one.kind == "title" and _is_any_growth(one.name) for one in clues)
    distinct = {one.name.text.lower(): one for one in reversed(clues) if _WEIGHTS[one.kind] > 0 or _is_setting(one)}
    scored = []
    for candidate in sorted(distinct.values(), key=clues.index)[:_MAX_CANDIDATES]:
        mentions = mentions_of(candidate.name.core, defined)
        is_title_growth = has_unnamed_growth and any(map(is_tumor, plain_words(candidate.name.core)))
        # The abstract of a series also announces the other patients' diseases.
        is_of_others = candidate.kind in ("keyword", "announced", "defined") and not mentions.names_fully(narrative)
        if is_of_others and not is_title_growth:
            continue
        kinds = {one.kind for one in clues if _agree(candidate.name, one.name)}
        if "title_setting" in kinds and not has_subject:
            kinds.add("title_only_setting")
        places_in_title = sorted((kind for kind in kinds if kind.startswith("title")), key=_WEIGHTS.__getitem__)
        kinds -= set(places_in_title[:-1])
        if kinds & {"title", "title_treated"}:
            # A report may well be about a disease that was diagnosed long ago.
            kinds.discard("history")
        says_little = is_unspecific(candidate.name) or _is_any_growth(candidate.name)
        further = {
            "in_narrative": mentions.names(narrative),
            "opens_discussion": mentions.names(discussion),
            "echoes_title": not has_subject and not in_title.isdisjoint(telling_stems(candidate.name.text)),
            "is_title_growth": is_title_growth,
            "unspecific": says_little and not _has_agent(candidate),
        }
        kinds |= {kind for kind, holds in further.items() if holds}
        scored.append((sum(_WEIGHTS[kind] for kind in kinds), candidate))
    return sorted(scored, key=lambda pair: -pair[0])


def _is_any_growth(name: DiseaseName) -> bool:
    """Whether it only says where a growth lies, as "hand tumor" does, and not what it is."""
    stems = telling_stems(name.text)
    return not stems.isdisjoint(_GROWTHS) and all(map(is_site, stems - _GROWTHS))


def _has_agent(clue: Clue) -> bool:
    """A drug or a procedure makes a diagnosis of a sign: "bradycardia induced by ticagrelor"."""
    rest = clue.wording.removeprefix(clue.name.text)
    return bool(rest) and not any(disease_names(rest))


def _is_setting(clue: Clue) -> bool:
    return clue.kind == "title_setting"


def _agree(one: DiseaseName, other: DiseaseName) -> bool:
    """Whether two names can mean the same disease."""
    first, second = telling_stems(one.text), telling_stems(other.text)
    shared = first & second
    if not shared:
        return first == second
    if any(map(is_specific, shared)) or any(map(is_germ, shared)):
        return True
    is_within = (first <= second or second <= first) and not all(map(is_kind, shared))
    return first == second or is_within or (any(map(is_kind, shared)) and len(shared) > 1)


def _best_wording(best: Clue, clues: list[Clue], article: OwnAccount) -> str:
    """The title's words, which its authors chose with care, unless the article says the same and more."""
    agreeing = [one for one in clues if _WEIGHTS[one.kind] > 0 and _agree(best.name, one.name)]
    in_title = [one for one in clues if one.kind == "title" and best.name.core in one.wording]
    # What a disease has caused belongs to its name if it is an infection's site, or a diagnosis in its own right.
    if not any(map(is_germ, plain_words(best.name.text))):
        diagnosed = [one.name for one in clues if one.kind in ("stated", "suggested", "announced")]
        in_title = [
            one
            for one in in_title
            if best.name.core in _CAUSED.split(one.wording)[0] or any(_agree(one.name, name) for name in diagnosed)
        ]
    titled = [one for one in (*in_title, *agreeing) if one.kind.startswith("title")]
    # The introduction speaks of the disease at large, and often in the plural.
    told = [one for one in agreeing if one.kind == "stated" and _stems(one.wording) == _stems(best.wording)]
    chosen = [*titled, *told, best][0]
    return _fullest(chosen, agreeing, article)


def _fullest(chosen: Clue, agreeing: list[Clue], article: OwnAccount) -> str:
    """One statement may give the type ("mature teratoma") and another the site or cause ("of the ovary")."""
    said = _stems(chosen.wording)
    # A later statement may revise an earlier one.
    stated = [one for one in reversed(agreeing) if one.kind == "stated"]
    found = [one for one in reversed(agreeing) if one.kind in ("suggested", "revealed")]
    # The abstract and the discussion also announce other authors' cases.
    announced = [
        one for one in agreeing if one.kind == "announced" and _is_borne_out(_stems(one.wording) - said, article)
    ]
    if whole := next((one for one in (*stated, *found, *announced) if said < _stems(one.wording)), None):
        return whole.wording
    return next(filter(None, (_with_type(chosen, one.name.core) for one in (*stated, *found))), chosen.wording)


def _is_borne_out(added: set[str], article: OwnAccount) -> bool:
    """Whether these stems narrow the disease, and hold for this patient."""
    narrowing = {word for word in added - _LINKS if not is_kind(word)}
    return bool(narrowing) and narrowing <= article.story.stems | _stems(article.title)


def _with_type(chosen: Clue, other: str) -> str | None:
    """ "Giant teratoma of the ovary" and "mature teratoma" give "giant mature teratoma of the ovary"."""
    core = chosen.name.core
    before, _, after = chosen.wording.partition(core)
    news = _narrowing_stems(other, chosen.wording)
    is_site_again = after and any(map(is_site, news))
    if before or not news or is_site_again or not telling_stems(core) <= telling_stems(other):
        return None
    qualifiers = takewhile(lambda word: not telling_stems(word), core.split())
    return " ".join([*(word for word in qualifiers if not _stems(word) & _stems(other)), other]) + after


def _narrowing_stems(wording: str, other: str) -> set[str]:
    """What narrows a disease further than the other wording does. A grade is left out, since it is often revised."""
    stems = telling_stems(BRACKETED.sub("", wording)) - telling_stems(other)
    return {word for word in stems if not is_kind(word) and not re.fullmatch(r"[ivx]+|\d+", word)}


def _stems(wording: str) -> set[str]:
    return {stem(word) for word in plain_words(BRACKETED.sub("", wording)) if word not in cues("text/words")}
