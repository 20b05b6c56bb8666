"""Picks the sentences in which a report reasons towards its diagnosis."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice
from typing import NamedTuple

from convert.case import BACKGROUND_SECTIONS, TEST_SECTIONS, Case, Fact, Section
from convert.diagnoses.disease_names import disease_names, is_unspecific
from convert.diagnoses.mentions import Mentions, searchable
from convert.layout.sentences import sentences_of
from convert.reports.concision import without_apparatus, without_connective
from convert.reports.differential import COURSE, weighed_in
from convert.reports.filler import is_filler
from convert.reports.legwork import is_legwork
from convert.reports.prose import about_patient, defined_in, diagnosis_in, is_teaching
from convert.text.lexicon import cue_pattern, cues

# It rests on the sentence before.
_POINTS_BACK = re.compile(
    r"(?:(?:Based on|Given|With|All|Taken together,|Overall,) )?(?:[Tt]his|[Tt]hese|[Ss]uch)\b(?! (?:patient|case))"
)
_CONCLUDED = re.compile(
    r"\b(?:revealed|showed|confirmed|led to|proved|w(?:as|ere) (?:\w+ly )?(?:diagnosed|found|made|consistent))\b"
)
_ABSTRACT_HEADING = re.compile(r"^[A-Z][a-z]+(?: \w+){0,2}: (?=[A-Z])")
_VERDICT = re.compile(r"diagnos(?:ed|is)|patholog|histolog", re.IGNORECASE)
_FOUND = re.compile(r"\b(?:revealed|revealing|showed|demonstrated|confirmed|grew|positive|identified|diagnosed)\b")
_DIAGNOSED_BEFORE = re.compile(
    r"\bdiagnosed\b.*\b(?:ago|earlier|previously)\b|\b(?:sister|brother|mother|father)\b.*\bdiagnosed\b"
)
_ALL_NORMAL = re.compile(r"\b(?:normal(?: range| limits)?|unremarkable|no (?:growth|abnormalit\w+))\.$")
_ENOUGH_STEPS = 5
_MOST_FINDINGS = 3
_MOST_FROM_NARRATIVE = 8
_MOST_FROM_DISCUSSION = 4
# A finding counts as one that the authors repeat if they use this many of its telling words again.
_FEWEST_ECHOES = 3
_LETTERS_OF_A_STEM = 7
_LONGEST_FINDING = 50


class _Told(NamedTuple):
    """A sentence of the narrative."""

    text: str
    facts: Sequence[Fact]

    @property
    def sections(self) -> set[Section]:
        return {fact.section for fact in self.facts}


def reasoning_of(case: Case) -> str | None:
    """The narrative's sentences, then the discussion's. None unless one of them names the diagnosis."""
    if case.report is None or case.diagnosis is None:
        return None
    defined = defined_in(case.title, case.vignette, case.report)
    final = diagnosis_in(case, case.report)
    pairs = zip(case.sentences, case.facts_by_sentence(), strict=True)
    story = [_Told(sentence.span.of(case.vignette), facts) for sentence, facts in pairs if not sentence.is_row]
    # The last steps are those that reach the diagnosis.
    steps = sorted(set(_steps(story, final, defined)))[-_MOST_FROM_NARRATIVE:]
    remarks = about_patient(case.report.discussion)
    if (wanted := min(_ENOUGH_STEPS - len(steps), _MOST_FINDINGS)) > 0:
        repeated = _telling_words(" ".join([case.report.abstract, *remarks]))
        steps = sorted({*steps, *_key_findings(story, steps, repeated)[:wanted]})
    told = [story[at].text for at in steps]
    if not any(final.names(searchable(text)) for text in told):
        told += _summing_up(case.report.abstract, final)
    discussed = (text for text in remarks if not _POINTS_BACK.match(text) and _reasons(text, final, defined))
    chosen = list(dict.fromkeys([*told, *islice(discussed, _MOST_FROM_DISCUSSION)]))
    is_reached = any(final.names(searchable(text)) for text in chosen)
    return numbered(without_connective(without_apparatus(text)) for text in chosen) if is_reached else None


def _summing_up(abstract: str, final: Mentions) -> list[str]:
    """Some reports name the diagnosis only when they sum the case up."""
    verdicts = (text for text in sentences_of(abstract) if _CONCLUDED.search(text) and final.names(searchable(text)))
    return [_ABSTRACT_HEADING.sub("", text) for text in islice(verdicts, 1)]


def _steps(story: Sequence[_Told], final: Mentions, defined: Mapping[str, str]) -> Iterator[int]:
    """The places of the sentences that weigh, show or conclude a disease, and of those that they point back to."""
    is_reached = False
    for at, told in enumerate(story):
        text, sections = told.text, told.sections
        names_it = final.names(searchable(text))
        is_step = (names_it and _is_evidence(told, is_reached=is_reached)) or (
            _reasons(text, final, defined) and not is_teaching(text)
        )
        if is_step and not _is_aside(text, sections, names_it=names_it, is_reached=is_reached):
            if at and _POINTS_BACK.match(text) and not _ALL_NORMAL.search(story[at - 1].text):
                yield at - 1
            yield at
            is_reached = is_reached or (names_it and not weighed_in(text, defined))


def _is_evidence(naming: _Told, *, is_reached: bool) -> bool:
    """The first result that names the diagnosis counts, and later ones if they too tell what was found."""
    is_result = not naming.sections.isdisjoint({"diagnosis", *TEST_SECTIONS})
    if is_reached:
        return is_result and _tells_result(naming.text)
    return is_result or _tells_result(naming.text)


def _key_findings(story: Sequence[_Told], steps: Sequence[int], repeated: Set[str]) -> list[int]:
    """The findings before the last step, first those that the authors tell again. Failing any, the last test's."""
    findings = [at for at, told in enumerate(story[: max(steps, default=len(story))]) if _is_finding(told)]
    echoes = {at: len(_telling_words(story[at].text) & repeated) for at in findings if at not in steps}
    # A long sentence shares more words by chance.
    ranked = sorted(echoes, key=lambda at: -echoes[at] / len(story[at].text) ** 0.5)
    last_test = [at for at in findings if not story[at].sections.isdisjoint(TEST_SECTIONS)][-1:]
    return [at for at in ranked if echoes[at] >= _FEWEST_ECHOES] or last_test


def _telling_words(text: str) -> set[str]:
    """One article spells a word in one way, so its first letters will do for its stem."""
    idle = cues("text/words") | cues("diagnoses/disease_words", "qualifiers", "filler")
    return {word[:_LETTERS_OF_A_STEM] for word in set(re.findall(r"\w+", text.lower())) - idle}


def _is_finding(told: _Told) -> bool:
    sections = ("chief_complaint", "physical_exam", *TEST_SECTIONS)
    if not any(fact.assertion == "present" and fact.section in sections for fact in told.facts):
        return False
    text = told.text
    is_idle = _ALL_NORMAL.search(text) or is_legwork(text) or is_filler(text)
    # Out of its place, "It was firm" would be said of something else.
    return len(text.split()) <= _LONGEST_FINDING and not is_idle and not text.startswith(("It ", "They ", "This "))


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
