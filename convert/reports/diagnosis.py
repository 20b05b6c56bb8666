"""Weighs the evidence for a report's diagnosis, and words the one that wins."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from convert.case import ReportContext
from convert.diagnoses.disease_names import (
    DiseaseName,
    disease_names,
    is_germ,
    is_kind,
    is_specific,
    is_unspecific,
)
from convert.diagnoses.mentions import SearchText, mentions_of, telling_stems
from convert.reports.evidence import Evidence, gather_evidence
from convert.reports.wording import SPECIES, finished
from convert.text.acronyms import definitions
from convert.text.lexicon import cues
from convert.text.words import plain_words

# A disease counts each kind of evidence once, and only its best place in the title.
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
    "unspecific": -2.0,
}
_CAUSE_OR_SITE = re.compile(r"(?:-induced|-associated| caused by| due to| secondary to| of the) ")
_CAUSED = re.compile(r" (?:caused by|due to|secondary to) ", re.IGNORECASE)
_SURE = 4.5
_CLEAR_LEAD = 0.5
_OPENING_OF_DISCUSSION = 600
_MAX_CANDIDATES = 40


@dataclass(frozen=True)
class Verdict:
    diagnosis: str | None
    # The likeliest names, sure or not. Where the diagnosis is unknown, these are still worth withholding.
    suspects: tuple[str, ...]


def weigh_diagnosis(title: str, narrative: str, context: ReportContext) -> Verdict:
    defined = definitions("\n".join([title, context.abstract, narrative, context.discussion]))
    evidence = gather_evidence(title, narrative, context, defined)
    story = SearchText(narrative)
    ranked = _ranked(evidence, story, SearchText(context.discussion[:_OPENING_OF_DISCUSSION]), defined)
    suspects = tuple(one.wording for score, one in ranked[:3] if score > 0)
    if not ranked:
        return Verdict(None, suspects)
    score, best = ranked[0]
    agreeing = [one for _, one in ranked if _agree(best.name, one.name)]
    rival = next((other for other, one in ranked if one not in agreeing), 0.0)
    is_in_title = any(one.kind in ("title", "title_cause", "title_treated") for one in agreeing)
    if not _is_sure(score, rival, is_in_title=is_in_title) and not _is_only_verdict(best, evidence):
        return Verdict(None, suspects)
    prose = f"{context.abstract} {narrative} {context.discussion}"
    return Verdict(finished(_best_wording(best, evidence, story), title, prose, defined), suspects)


def _is_sure(score: float, rival: float, *, is_in_title: bool) -> bool:
    """A title's subject needs either support or no rival to speak of. Anything else needs both."""
    if is_in_title:
        return score >= _SURE or (score >= _WEIGHTS["title"] and score - rival >= _CLEAR_LEAD)
    return score >= _SURE and score - rival >= _CLEAR_LEAD


def _is_only_verdict(best: Evidence, evidence: list[Evidence]) -> bool:
    """Whether the narrative states this diagnosis and no other, and the title is about no other."""
    claims = [one for one in evidence if one.kind in ("stated", "title", "title_cause") and not is_unspecific(one.name)]
    is_germ_alone = SPECIES.fullmatch(best.wording) and is_germ(best.wording.split()[0].lower())
    return (
        not is_germ_alone
        and any(one.kind == "stated" for one in claims)
        and all(_agree(best.name, one.name) for one in claims)
    )


def _ranked(
    evidence: list[Evidence], narrative: SearchText, discussion: SearchText, defined: Mapping[str, str]
) -> list[tuple[float, Evidence]]:
    has_subject = any(one.kind == "title" for one in evidence)
    distinct = {one.name.text.lower(): one for one in reversed(evidence) if _WEIGHTS[one.kind] > 0 or _is_setting(one)}
    scored = []
    for candidate in sorted(distinct.values(), key=evidence.index)[:_MAX_CANDIDATES]:
        mentions = mentions_of(candidate.name.core, defined)
        # The abstract of a series also announces the other patients' diseases.
        if candidate.kind in ("keyword", "announced", "defined") and not mentions.names_fully(narrative):
            continue
        kinds = {one.kind for one in evidence if _agree(candidate.name, one.name)}
        if "title_setting" in kinds and not has_subject:
            kinds.add("title_only_setting")
        kinds -= set(sorted((kind for kind in kinds if kind.startswith("title")), key=_WEIGHTS.__getitem__)[:-1])
        if kinds & {"title", "title_treated"}:
            # A report may well be about a disease that was diagnosed long ago.
            kinds.discard("history")
        further = {
            "in_narrative": mentions.names(narrative),
            "opens_discussion": mentions.names(discussion),
            "unspecific": is_unspecific(candidate.name) and not _has_agent(candidate),
        }
        scored.append((sum(_WEIGHTS[kind] for kind in (*kinds, *filter(further.get, further))), candidate))
    return sorted(scored, key=lambda pair: -pair[0])


def _has_agent(evidence: Evidence) -> bool:
    """A drug or a procedure makes a diagnosis of a sign: "bradycardia induced by ticagrelor"."""
    rest = evidence.wording.removeprefix(evidence.name.text)
    return bool(rest) and not any(disease_names(rest))


def _is_setting(evidence: Evidence) -> bool:
    return evidence.kind == "title_setting"


def _agree(one: DiseaseName, other: DiseaseName) -> bool:
    """Whether two names can mean the same disease."""
    first, second = telling_stems(one.text), telling_stems(other.text)
    shared = first & second
    if any(map(is_specific, shared)) or any(map(is_germ, shared)):
        return True
    is_within = (first <= second or second <= first) and not all(map(is_kind, shared))
    return first == second or is_within or (any(map(is_kind, shared)) and len(shared) > 1)


def _best_wording(best: Evidence, evidence: list[Evidence], narrative: SearchText) -> str:
    """The title's words, which its authors chose with care, unless the article says the same and more."""
    agreeing = [one for one in evidence if _WEIGHTS[one.kind] > 0 and _agree(best.name, one.name)]
    in_title = [one for one in evidence if one.kind == "title" and best.name.core in one.wording]
    # What a disease has caused belongs to its name if it is an infection's site, or a diagnosis in its own right.
    if not any(map(is_germ, plain_words(best.name.text))):
        diagnosed = [one.name for one in evidence if one.kind in ("stated", "suggested", "announced")]
        in_title = [
            one
            for one in in_title
            if best.name.core in _CAUSED.split(one.wording)[0] or any(_agree(one.name, name) for name in diagnosed)
        ]
    chosen = next((one for one in (*in_title, *agreeing) if one.kind.startswith("title")), best)
    said = set(plain_words(chosen.wording)) - cues("text/words")
    fuller = [one for one in agreeing if said < set(plain_words(one.wording))]
    # A later statement may revise an earlier one.
    stated = [one for one in fuller if one.kind == "stated"]
    found = [one for one in fuller if one.kind in ("suggested", "revealed")]
    # The abstract and the discussion also announce other authors' cases.
    announced = [
        one
        for one in fuller
        if one.kind == "announced"
        and _CAUSE_OR_SITE.search(one.wording)
        and telling_stems(_CAUSE_OR_SITE.sub(" ", one.wording)) <= narrative.stems | telling_stems(chosen.wording)
    ]
    return (stated or found or announced[:1] or [chosen])[-1].wording
