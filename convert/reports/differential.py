"""Finds the diagnoses that a report says were weighed."""

import re
from collections.abc import Iterable

from convert.case import Case
from convert.diagnoses.disease_names import disease_names
from convert.diagnoses.mentions import SearchText, mentions_of, telling_stems
from convert.text.lexicon import cue_pattern

_PASSIVE = re.compile(
    r"\b(?:was|were) (?:\w+ly |also |then )?(?:considered|suspected|excluded|ruled out|entertained)\b"
)
_BEFORE_CLAUSE = re.compile(
    r"^(?:based on|given|because of|due to|considering|in view of|with)[^,]*,|;|, (?:and |so )(?=an? |the )", re.I
)
_REASON = re.compile(
    r"\b(?:because|due to|given|based on|owing to|since|but|however|as the|in view of)\b|[;:] (?=the )"
)


def differential_of(case: Case) -> tuple[str, ...]:
    """The wrong options of a diagnosis question, or the other diseases that a report's narrative considers."""
    if case.report is None:
        is_choice = case.question_type == "diagnosis" and case.diagnosis is not None
        return tuple(option.text for option in case.options if is_choice and option.key != case.answer_key)
    sentences = (sentence.span.of(case.vignette) for sentence in case.sentences)
    return alternatives((name for sentence in sentences for name in weighed_in(sentence)), case.diagnosis)


def weighed_in(sentence: str) -> list[str]:
    """The diseases after "the differential included" and the like, or before "was ruled out"."""
    lowered = sentence.lower()
    if passive := _PASSIVE.search(lowered):
        clause = _BEFORE_CLAUSE.split(sentence[: passive.start()])[-1]
    elif cue := cue_pattern("reports/diagnosis_statements", "differential").search(lowered):
        clause = _REASON.split(sentence[cue.end() :])[0]
    else:
        return []
    return [name.text for name in disease_names(clause)]


def alternatives(names: Iterable[str], diagnosis: str | None) -> tuple[str, ...]:
    """Each disease once, and without the one that it turned out to be."""
    final = mentions_of(diagnosis or "", {})
    distinct: dict[frozenset[str], str] = {}
    for name in names:
        if not final.names_fully(SearchText(name)) and not telling_stems(name) <= telling_stems(diagnosis or ""):
            distinct.setdefault(telling_stems(name), name)
    return tuple(distinct.values())


def listed_in(reasoning: str) -> list[str]:
    """The diseases that head the items of a list, or that its prose says were weighed."""
    names = []
    for line in reasoning.splitlines():
        item = re.sub(r"^[\s-]*(?:\d+\. )?", "", line)
        label = re.split(r"[:.]| [-–—] | \((?:e\.g|such as)", item)[0]
        is_label = len(label.split()) <= 8 and not re.search(
            r"\b(?:was|were|is|of the diagnosis|no|absence)\b", label.lower()
        )
        names += [name.text for name in disease_names(label)] if is_label else weighed_in(item)
    return names
