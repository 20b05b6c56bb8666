"""Weighs the evidence for a report's diagnosis, and words the one that wins."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from convert.case import ReportContext
from convert.diagnoses.disease_names import DiseaseName, is_germ, is_kind, is_specific
from convert.diagnoses.mentions import SearchText, mentions_of, telling_stems
from convert.reports.evidence import Evidence, gather_evidence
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
    "title_mimic": -4.0,
    "keyword": 0.75,
    "announced": 1.5,
    "stated": 2.0,
    "suggested": 1.0,
    "revealed": 1.0,
    "doubted": 0.0,
    "history": -1.5,
    "in_narrative": 1.0,
    "opens_discussion": 1.0,
    "unspecific": -2.0,
}
_COMMON_WORD = re.compile(r"\w{3}(?:[^m]al|ic|ous|ar|ary|ive|oid|ated|uted|ced|tion|zing|eous)$")
_SPECIES = re.compile(r"\b([A-Z][a-z]+) ([a-z]{3,}(?:i|ae|is|um|us|a|ns|es))\b")
_SURE = 4.5
_CLEAR_LEAD = 0.5
_OPENING_OF_DISCUSSION = 600
_MAX_CANDIDATES = 40
_ENOUGH_PROSE = 1000


@dataclass(frozen=True)
class Verdict:
    diagnosis: str | None
    # The likeliest names, sure or not. Where the diagnosis is unknown, these are still worth withholding.
    suspects: tuple[str, ...]


def weigh_diagnosis(title: str, narrative: str, context: ReportContext) -> Verdict:
    defined = definitions("\n".join([title, context.abstract, narrative, context.discussion]))
    evidence = gather_evidence(title, narrative, context, defined)
    ranked = _ranked(evidence, SearchText(narrative), SearchText(context.discussion[:_OPENING_OF_DISCUSSION]), defined)
    suspects = tuple(one.wording for score, one in ranked[:3] if score > 0)
    if not ranked:
        return Verdict(None, suspects)
    score, best = ranked[0]
    agreeing = [one for _, one in ranked if _agree(best.name, one.name)]
    rival = next((other for other, one in ranked if one not in agreeing), 0.0)
    if not _is_sure(score, rival, is_in_title=any(one.kind in ("title", "title_cause") for one in agreeing)):
        return Verdict(None, suspects)
    prose = f"{context.abstract} {narrative} {context.discussion}"
    wording = _with_abbreviation(_tidied(_best_wording(best, evidence), prose), defined)
    return Verdict(_with_germ(wording, title), suspects)


def _is_sure(score: float, rival: float, *, is_in_title: bool) -> bool:
    """A title's subject needs either support or no rival to speak of. Anything else needs both."""
    if is_in_title:
        return score >= _SURE or (score >= _WEIGHTS["title"] and score - rival >= _CLEAR_LEAD)
    return score >= _SURE and score - rival >= _CLEAR_LEAD


def _ranked(
    evidence: list[Evidence], narrative: SearchText, discussion: SearchText, defined: Mapping[str, str]
) -> list[tuple[float, Evidence]]:
    has_subject = any(one.kind == "title" for one in evidence)
    distinct = {one.name.text.lower(): one for one in reversed(evidence) if _WEIGHTS[one.kind] > 0 or _is_setting(one)}
    scored = []
    for candidate in sorted(distinct.values(), key=evidence.index)[:_MAX_CANDIDATES]:
        mentions = mentions_of(candidate.name.core, defined)
        # The abstract of a series also announces the other patients' diseases.
        if candidate.kind in ("keyword", "announced") and not mentions.names_fully(narrative):
            continue
        kinds = {one.kind for one in evidence if _agree(candidate.name, one.name)}
        if "title_setting" in kinds and not has_subject:
            kinds.add("title_only_setting")
        kinds -= set(sorted((kind for kind in kinds if kind.startswith("title")), key=_WEIGHTS.__getitem__)[:-1])
        if "title" in kinds:
            # A report may well be about a disease that was diagnosed long ago.
            kinds.discard("history")
        further = {
            "in_narrative": mentions.names(narrative),
            "opens_discussion": mentions.names(discussion),
            "unspecific": _is_unspecific(candidate.name),
        }
        scored.append((sum(_WEIGHTS[kind] for kind in (*kinds, *filter(further.get, further))), candidate))
    return sorted(scored, key=lambda pair: -pair[0])


def _is_setting(evidence: Evidence) -> bool:
    return evidence.kind == "title_setting"


def _is_unspecific(name: DiseaseName) -> bool:
    heads = [word for word in plain_words(name.core) if is_kind(word) or is_specific(word)]
    narrowing = set(plain_words(name.text)) - {*heads} - cues("diagnoses/disease_words", "qualifiers")
    is_vague = all(map(is_kind, heads)) and cues("diagnoses/disease_words", "vague").issuperset(narrowing)
    return is_vague or cues("diagnoses/disease_words", "signs").issuperset(heads)


def _agree(one: DiseaseName, other: DiseaseName) -> bool:
    """Whether two names can mean the same disease."""
    first, second = telling_stems(one.text), telling_stems(other.text)
    shared = first & second
    if any(map(is_specific, shared)) or any(map(is_germ, shared)):
        return True
    is_within = (first <= second or second <= first) and not all(map(is_kind, shared))
    return is_within or (any(map(is_kind, shared)) and len(shared) > 1)


def _best_wording(best: Evidence, evidence: list[Evidence]) -> str:
    """The title's words, which its authors chose with care, unless the narrative says the same and more."""
    agreeing = [one for one in evidence if _WEIGHTS[one.kind] > 0 and _agree(best.name, one.name)]
    in_title = [one for one in evidence if one.kind == "title" and best.name.core in one.wording]
    chosen = next((one for one in (*in_title, *agreeing) if one.kind.startswith("title")), best)
    said = set(plain_words(chosen.wording)) - cues("text/words")
    fuller = [
        one
        for one in agreeing
        if one.kind in ("stated", "suggested", "revealed") and said < set(plain_words(one.wording))
    ]
    # A later statement may revise an earlier one.
    final = [one for one in fuller if one.kind == "stated"] or fuller or [chosen]
    return final[-1].wording


def _tidied(wording: str, prose: str) -> str:
    """Undo a title's capitals, where the article's own prose writes the word without them."""
    lower_case = (
        set(re.findall(r"\b[a-z]+\b", prose))
        | cues("text/words")
        | cues("diagnoses/disease_words", "kinds", "qualifiers")
    )

    def as_in_prose(word: re.Match[str]) -> str:
        lowered = word[0].lower()
        is_common = lowered in lower_case or is_specific(lowered) or _COMMON_WORD.search(lowered)
        return lowered if is_common and not is_germ(lowered) else word[0]

    first, _, rest = wording.partition(" ")
    # "Rethinking gout": a title's flourish, as against the "necrotizing" that the prose repeats.
    if first.endswith("ing") and len(prose) > _ENOUGH_PROSE and first.lower() not in prose.lower() and " " in rest:
        wording = rest
    tidy = re.sub(r"\b[A-Z](?:[a-z]+|[A-Z]{5,})\b", as_in_prose, wording)
    return tidy[0].upper() + tidy[1:] if tidy.split()[0].islower() else tidy


def _with_abbreviation(wording: str, defined: Mapping[str, str]) -> str:
    """Adds the article's own abbreviation, which is how a doctor may well give the answer."""
    for short, long_form in sorted(defined.items(), key=lambda pair: -len(pair[1])):
        found = re.search(rf"\b{re.escape(long_form.removesuffix('s'))}s?\b", wording, re.IGNORECASE)
        main = re.split(r" (?:with|and|by|to) ", wording)[0]
        if found and "(" not in wording and short not in wording and len(main) >= found.end() > len(main) / 2:
            return f"{wording[: found.end()]} ({short}){wording[found.end() :]}"
    return wording


def _with_germ(wording: str, title: str) -> str:
    """An infection is named with its germ, which a title may put in another clause."""
    words = plain_words(wording)
    if "caused by" in wording or not any(
        word.endswith(("itis", "infection", "abscess", "bacteremia")) for word in words
    ):
        return wording
    for found in _SPECIES.finditer(title):
        if is_germ(found[1].lower()) and found[2] not in cues("text/words") and plain_words(found[1])[0] not in words:
            return f"{wording} caused by {found[0]}"
    return wording
