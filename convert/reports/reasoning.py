"""Picks the sentences in which a report reasons towards its diagnosis."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set

from convert.case import BACKGROUND_SECTIONS, TEST_SECTIONS, Case, Section
from convert.diagnoses.disease_names import disease_names, is_unspecific
from convert.diagnoses.mentions import Mentions, mentions_of, searchable
from convert.layout.sentences import sentences_of
from convert.reports.concision import without_apparatus
from convert.reports.differential import COURSE, weighed_in
from convert.reports.prose import about_patient, defined_in, is_teaching
from convert.text.lexicon import cue_pattern

# It rests on the sentence before.
_POINTS_BACK = re.compile(
    r"(?:(?:Based on|Given|With|All|Taken together,|Overall,) )?(?:[Tt]his|[Tt]hese|[Ss]uch)\b(?! (?:patient|case))"
)
_PAST = re.compile(r"\b(?:was|were|revealed|showed|confirmed|led to)\b")
_VERDICT = re.compile(r"diagnos(?:ed|is)|patholog|histolog", re.IGNORECASE)
_FOUND = re.compile(r"\b(?:revealed|revealing|showed|demonstrated|confirmed|grew|positive|identified|diagnosed)\b")
_DIAGNOSED_BEFORE = re.compile(
    r"\bdiagnosed\b.*\b(?:ago|earlier|previously)\b|\b(?:sister|brother|mother|father)\b.*\bdiagnosed\b"
)
_ALL_NORMAL = re.compile(r"\b(?:normal(?: range| limits)?|unremarkable|no (?:growth|abnormalit\w+))\.$")
_WORDS_OF_BARE_VERDICT = 14
_MOST_FROM_NARRATIVE = 8
_MOST_FROM_DISCUSSION = 4


def reasoning_of(case: Case) -> str | None:
    """The narrative's sentences, then the discussion's. None unless one of them names the diagnosis."""
    if case.report is None or case.diagnosis is None:
        return None
    defined = defined_in(case.title, case.vignette, case.report)
    final = mentions_of(case.diagnosis, defined)
    told = list(dict.fromkeys(_in_narrative(case, final, defined)))
    discussed = [
        text
        for text in about_patient(case.report.discussion)
        if not _POINTS_BACK.match(text) and _reasons(text, final, defined)
    ]
    # The last steps are those that reach the diagnosis.
    chosen = (*told[-_MOST_FROM_NARRATIVE:], *discussed[:_MOST_FROM_DISCUSSION])
    steps = [without_apparatus(text) for text in chosen]
    if not final.names(searchable(" ".join(steps))):
        # Some reports name the diagnosis only when they sum the case up.
        summing_up = (
            text for text in sentences_of(case.report.abstract) if _PAST.search(text) and not is_teaching(text)
        )
        verdict = next(
            (text for text in summing_up if final.names(searchable(text)) and _reasons(text, final, defined)), None
        )
        return numbered([*steps, verdict]) if verdict else None
    return numbered(steps)


def _in_narrative(case: Case, final: Mentions, defined: Mapping[str, str]) -> Iterator[str]:
    before = ""
    is_reached = follows_test = False
    for sentence, facts in zip(case.sentences, case.facts_by_sentence(), strict=True):
        text = sentence.span.of(case.vignette)
        sections = {fact.section for fact in facts}
        names_it = final.names(searchable(text))
        is_result = names_it and not sections.isdisjoint({"diagnosis", *TEST_SECTIONS})
        # After the first result that names the diagnosis, others count if they too tell what was found.
        is_evidence = is_result and (not is_reached or _tells_result(text))
        is_step = is_evidence or (_reasons(text, final, defined) and not is_teaching(text))
        if is_step and not sentence.is_row and not _is_aside(text, sections, names_it=names_it, is_reached=is_reached):
            # A bare verdict rests on the result before it.
            is_bare = is_result and not is_reached and len(text.split()) <= _WORDS_OF_BARE_VERDICT and follows_test
            if before and (is_bare or _POINTS_BACK.match(text)):
                yield before
            yield text
            is_reached = is_reached or (names_it and not weighed_in(text, defined))
        if sentence.is_row or not _ALL_NORMAL.search(text):
            before = "" if sentence.is_row else text
            follows_test = not sections.isdisjoint(TEST_SECTIONS)


def _tells_result(text: str) -> bool:
    return bool(_FOUND.search(text)) and not is_teaching(text)


def _is_aside(text: str, sections: Set[Section], *, names_it: bool, is_reached: bool) -> bool:
    """Whether it belongs to the history or to the course, and so is no step on the way to the diagnosis."""
    if sections <= {*BACKGROUND_SECTIONS} or (_DIAGNOSED_BEFORE.search(text) and not names_it):
        return True
    is_course = sections == {"outcome"} or (is_reached and sections <= COURSE)
    return is_course and not (names_it and _VERDICT.search(text))


def _reasons(sentence: str, final: Mentions, defined: Mapping[str, str]) -> bool:
    """Whether it weighs a disease, or concludes one."""
    if weighed_in(sentence, defined):
        return True
    cue = cue_pattern("reports/weighing", "concluding").search(sentence.lower())
    if not cue:
        return False
    return final.names(searchable(sentence)) or not all(map(is_unspecific, disease_names(sentence[cue.end() :])))


def numbered(steps: Iterable[str]) -> str | None:
    """The form in which `reasoning` holds an article's sentences: one a line, after "1. ", "2. " and so on."""
    return "\n".join(f"{number}. {' '.join(step.split())}" for number, step in enumerate(steps, 1)) or None
