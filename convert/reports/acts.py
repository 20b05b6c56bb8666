"""Reads what one statement of a report does: it gives a finding, announces a test, or tells of care.

Its verb decides, and not its nouns: "CT showed the implantation site" gives a finding.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from convert.case import Section
from convert.labelling.findings import first_test, reporting_test
from convert.labelling.statements import CuedText
from convert.reports.role_cues import FINDINGS, INTERVENTIONS, Cues, cues_in
from convert.text.lexicon import any_of, cue_pattern, cues

_LEAD = re.compile(
    r"(?i)(?:(?:\w+ly |soon )?(?:on|upon|at|during|in|after|following|despite|before|prior to|since|over|within|by)\b"
    r"|(?:\S+ ){0,4}(?:hour|day|week|month|year)s? (?:later|after|following|post\S*)\b"
    r"|\S+ly(?=,)|the (?:next|following) )[^,:]{0,120}[,:] (?=\S+ )"
)
_SENTENCE_END = re.compile(r"(?<![A-Z\d])\. (?=[A-Za-z])|(?<=[A-Z\d])\. (?=[A-Z])")
_DONE = re.compile(
    r"\b(?:we|was|were|been) (?:\w+ly |then )?"
    rf"(?!{any_of(cues('reports/clinical_roles', 'described'))})\w{{2,}}ed\b"
)
_CLAUSE_END = re.compile(r"[,;] | (?:and|which|that|showing|revealing) ")
_PURPOSE = re.compile(r"(?<=performed) for | (?:before|prior to|after|following) ")
_ASSESSED = re.compile(r"evaluat|assess|screen|monitor|stud(?:y|ies)|check|consult|gra(?:m|phy)|scopy|aspirat|puncture")
_COPULA = re.compile(r"\b(?:was|were|is|are|had|has)\b|: ")
_PERSON = re.compile(
    r"(?i)(?:\w+,? )?(?:s?he|we|(?:the |our )?(?:patient|child|boy|girl|baby|infant|man|woman|family))\b(?!['’])"
)
_REMEDY = re.compile(
    r"(?i)treat|therap|\bdos(?:e|age)|(?:start|commenc|initiat|plac)ed on|given|administ|receiv|prescri"
    r"|(?:fus|inject|discontinu|stopp|taper|switch|intubat)ed\b"
)
_SINCE_CARE = re.compile(r"(?i)\b(?:after|following|throughout) ((?:[^\s,;]+ ?){1,7})")
_AFTER_CARE = re.compile(r"(?i)\b(?:after|following|post|despite|under|with)\b[ -]([^,:;.()]{3,60})")


@dataclass(frozen=True)
class Telling:
    text: str
    cues: Cues
    # Without the lead-in, which gives a time or a source and not the matter: "After surgery, ...".
    matter: Cues
    # The test that it names as the source of its finding, or else names at all.
    source: Section | None
    has_source_as_subject: bool
    names_drug: bool
    names_trouble: bool
    is_about_person: bool

    @property
    def gives_finding(self) -> bool:
        has_source = self.source is not None or bool(self.cues & (FINDINGS | {"operative"}))
        is_described = has_source and not self.matter & {"doing", "caring"} and bool(_COPULA.search(self.text))
        return "result" in self.matter or (is_described and not self.matter & INTERVENTIONS)

    @property
    def tells_complaint(self) -> bool:
        is_suffered = "suffering" in self.matter and self.names_trouble and not self.cues & {"negated", "response"}
        return "complaint" in self.cues or is_suffered

    @property
    def tests(self) -> set[str]:
        """The scans and tracings that it names, by their first letters: "echocardiogram" is "echocardiography"."""
        named = cue_pattern("labelling/sections", "imaging", "other_tests").findall(self.text.lower())
        return {name[:5] for name in named}

    @property
    def tells_of_act(self) -> bool:
        """Whether something was done, whatever it was: "the stem was cemented"."""
        return bool(_DONE.search(self.text))

    @property
    def announces_test(self) -> bool:
        return "doing" in self.matter and (self.source is not None or bool(self.matter & FINDINGS))

    @property
    def gives_care(self) -> bool:
        if "caring" in self.matter:
            return not self._starts_test and not self._is_only_circumstance
        if "devices" in self.matter and self.tells_of_act and "result" not in self.matter:
            return True
        subject = cues_in(" ".join(self.text[_matter_start(self.text) :].split()[:2]))
        if "treatment" in subject and not subject & FINDINGS:
            return True
        if "tissue" in subject and "operation" not in subject and " and " not in self.text:
            return False
        if "result" in self.matter:
            # "CT was done and showed the stent" has a doing verb too.
            return "doing" in self.matter and bool(self.matter & INTERVENTIONS) and self._does_intervention
        if self.is_about_person and "underwent" in self.text and not (self.source or self.cues & FINDINGS):
            # What is undergone and is no test is a treatment, whatever its name.
            return not _ASSESSED.search(self.text)
        is_measured = (
            "examination" in self.cues and not self.matter & {"doing", "response"} and any(map(str.isdigit, self.text))
        )
        return (bool(self.matter & INTERVENTIONS) and not is_measured) or (self.names_drug and "doing" in self.matter)

    @property
    def _starts_test(self) -> bool:
        """As "Holter monitoring was started" and "she was advised an MRI" do, or a finding's "are placed in rows"."""
        is_of_test = self.source is not None or bool(self.matter & FINDINGS)
        # Insulin is measured as well as given, so only the words around the verb count.
        caring = " ".join(part for part in _CLAUSE_END.split(self.text) if "caring" in cues_in(part))
        has_remedy = CuedText.read(caring).has("drugs") or "operation" in self.matter or _REMEDY.search(self.text)
        return is_of_test and not has_remedy

    @property
    def _is_only_circumstance(self) -> bool:
        """As in "There was no blanching when the slide was removed"."""
        main, *rest = re.split(r" (?:when|where|that|as) ", self.text, maxsplit=1)
        found = cues_in(main)
        return bool(rest) and "result" in found and "caring" not in found and not names_care(rest[0])

    @property
    def _does_intervention(self) -> bool:
        clauses = (cues_in(_PURPOSE.split(part)[0]) for part in _CLAUSE_END.split(self.text))
        return any("doing" in one and one & INTERVENTIONS for one in clauses)

    @property
    def mentions_earlier_care(self) -> bool:
        """As "angiography after stenting showed" does, wherever it says so."""
        spans = (found[1] for found in _SINCE_CARE.finditer(self.text))
        return any(names_care(words) or "traces" in cues_in(words) for words in spans)

    @property
    def follows_care(self) -> bool:
        """As "after two doses of furosemide" says."""
        lead = self.text[: _matter_start(self.text)]
        return any(names_care(found[1]) for found in _AFTER_CARE.finditer(lead))


@lru_cache(maxsize=2048)
def read_statement(text: str, test: str | None = None) -> Telling:
    """`test` is the one that the statement's context says it is a result of."""
    cued, matter = CuedText.read(text), text[_matter_start(text) :]
    return Telling(
        text,
        cues_in(text),
        cues_in(matter),
        reporting_test(cued, test) or first_test(cued),
        has_source_as_subject=reporting_test(cued, test) is not None,
        names_drug=cued.has("drugs"),
        names_trouble=cued.has("symptom", "conditions"),
        is_about_person=bool(_PERSON.match(matter)),
    )


def sentences_in(text: str) -> list[str]:
    """A fact holds two where the second points at the first."""
    return _SENTENCE_END.split(text) if ". " in text else [text]


def names_care(words: str) -> bool:
    found = cues_in(words)
    return "provocation" not in found and (bool(found & INTERVENTIONS) or CuedText.read(words).has("drugs"))


def _matter_start(text: str) -> int:
    start = 0
    while (lead := _LEAD.match(text, start)) and not _COPULA.search(lead[0][:-2]) and "result" not in cues_in(lead[0]):
        start = lead.end()
    return start
