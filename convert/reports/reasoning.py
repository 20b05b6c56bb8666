"""Picks the sentences in which a report reasons towards its diagnosis."""

import re
from collections.abc import Iterable, Iterator, Mapping

from convert.case import BACKGROUND_SECTIONS, TEST_SECTIONS, Case
from convert.diagnoses.disease_names import disease_names, is_unspecific
from convert.diagnoses.mentions import Mentions, SearchText, mentions_of
from convert.reports.differential import is_about_patient, is_teaching, sentences_of, weighed_in
from convert.text.acronyms import definitions
from convert.text.lexicon import cue_pattern

# It rests on the sentence before.
_POINTS_BACK = re.compile(
    r"(?:(?:Based on|Given|With|All|Taken together,|Overall,) )?(?:[Tt]his|[Tt]hese|[Ss]uch)\b(?! (?:patient|case))"
)
_PAST = re.compile(r"\b(?:was|were|revealed|showed|confirmed|led to)\b")
_BARE = 14
_MOST_FROM_NARRATIVE = 8
_MOST_FROM_DISCUSSION = 4


def reasoning_of(case: Case) -> str | None:
    """The narrative's sentences, then the discussion's. None unless one of them names the diagnosis."""
    if case.report is None or case.diagnosis is None:
        return None
    defined = definitions("\n".join([case.title, case.report.abstract, case.vignette, case.report.discussion]))
    final = mentions_of(case.diagnosis, defined)
    told = list(dict.fromkeys(_in_narrative(case, final, defined)))
    discussed = [
        text
        for text in sentences_of(case.report.discussion)
        if is_about_patient(text) and not _POINTS_BACK.match(text) and _reasons(text, final, defined)
    ]
    # The last steps are those that reach the diagnosis.
    steps = [*told[-_MOST_FROM_NARRATIVE:], *discussed[:_MOST_FROM_DISCUSSION]]
    if not final.names(SearchText(" ".join(steps))):
        # Some reports name the diagnosis only when they sum the case up.
        summing_up = (
            text for text in sentences_of(case.report.abstract) if _PAST.search(text) and not is_teaching(text)
        )
        verdict = next(
            (text for text in summing_up if final.names(SearchText(text)) and _reasons(text, final, defined)), None
        )
        return numbered([*steps, verdict]) if verdict else None
    return numbered(steps)


def _in_narrative(case: Case, final: Mentions, defined: Mapping[str, str]) -> Iterator[str]:
    before = ""
    is_reached = follows_test = False
    for sentence, facts in zip(case.sentences, case.facts_by_sentence(), strict=True):
        text = sentence.span.of(case.vignette)
        sections = {fact.section for fact in facts}
        names_it = final.names(SearchText(text))
        is_aside = sections <= {*BACKGROUND_SECTIONS, "outcome"} or (
            is_reached and "treatment" in sections and not names_it
        )
        is_verdict = names_it and not is_reached and not sections.isdisjoint({"diagnosis", *TEST_SECTIONS})
        if (
            not sentence.is_row
            and not is_aside
            and (is_verdict or (_reasons(text, final, defined) and not is_teaching(text)))
        ):
            # A bare verdict rests on the result before it.
            is_bare = is_verdict and len(text.split()) <= _BARE and follows_test
            if before and (is_bare or _POINTS_BACK.match(text)):
                yield before
            yield text
            is_reached = is_reached or names_it
        before = "" if sentence.is_row else text
        follows_test = not sections.isdisjoint(TEST_SECTIONS)


def _reasons(sentence: str, final: Mentions, defined: Mapping[str, str]) -> bool:
    """Whether it weighs a disease, or concludes one."""
    if weighed_in(sentence, defined):
        return True
    cue = cue_pattern("reports/weighing", "concluding").search(sentence.lower())
    if not cue:
        return False
    return final.names(SearchText(sentence)) or not all(map(is_unspecific, disease_names(sentence[cue.end() :])))


def numbered(steps: Iterable[str]) -> str | None:
    """The form in which `reasoning` holds an article's sentences: one a line, after "1. ", "2. " and so on."""
    return "\n".join(f"{number}. {' '.join(step.split())}" for number, step in enumerate(steps, 1)) or None
