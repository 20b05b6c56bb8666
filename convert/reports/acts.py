"""Reads what one statement of a report does: it gives a finding, announces a test, or tells of care.

Its verb decides, and not its nouns: "CT showed the implantation site" gives a finding.
"""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from convert.case import Section
from convert.labelling.findings import first_test, reporting_test
from convert.labelling.statements import LEAD_IN, CuedText
from convert.reports.role_cues import FINDINGS, INTERVENTIONS, PAST, Cues, cues_in
from convert.text.durations import HOUR_OR_LONGER
from convert.text.lexicon import any_of, cue_pattern, cues

# A notice says that a test was done, and not what it found. The course is a response, a follow-up or the end.
Role = Literal["complaint", "finding", "notice", "care", "course", "other"]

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
_SOMEBODY = re.compile(r"(?i)\b(?:s?he|his|her|patient|child|boy|girl|baby|infant|(?:wo)?man|(?:fe)?male|mother)\b")
_WITHIN_HOURS = re.compile(r"(?:After|Within) \S+ (?:h|hours?),|\S+ hours later,")
# It dates something else by an admission that has been told already.
_LOOKS_BACK = re.compile(r"\b[Ww]hen (?:\w+ ){1,3}admitted\b")
_ANY_LABORATORY_WORK = re.compile(r"\b(?:lab|level|serum|plasma|blood|test|analysis|concentration)")
_CAPITALS = re.compile(r"\b[A-Z]{3,}\b")
_REMEDY = re.compile(
    r"(?i)treat|therap|\bdos(?:e|age)|(?:start|commenc|initiat|plac)ed on|given|administ|prescri"
    r"|(?:fus|inject|discontinu|stopp|taper|switch|intubat)ed\b"
)
_RECEIVED = re.compile(r"receiv\w+(?: \S+){0,4}")
_DOSE = re.compile(r"\d ?(?:mg|g) (?:once|twice|daily|every|\w+ times)\b")
# "Two days later", "within 6 weeks", "the next morning", "on day 3", "currently" or "In May 2019".
_DATED = re.compile(
    rf"(?i)\b(?:h|{HOUR_OR_LONGER})s? (?:later|after|subsequent|following|post)"
    rf"|\b(?:after|at|within|over) (?:\S+ ){{1,3}}(?:h|{HOUR_OR_LONGER})s?\b(?! of (?:incub|cultur|age|gest))"
    r"|\b(?:next|following) (?:\w+ )?(?:day|morning|week|month)|\b(?:on|by) (?:the )?(?:\S+ )?day\b|\bcurrently\b"
    r"|\blater in the (?:\w+ )?course\b|^(?:on|in) (?:\w+ ){0,2}20\d\d\b"
)
_PLANNED = re.compile(
    r"\b(?:will |should |would (?:be|do|undergo) |supposed to|was considered\.$|deemed (?:necessary|appropriate)"
    r"|need for|no (?:\w+ ){0,5}(?:indication|required|needed)|candidate for|(?:was|were) (?:postponed|deferred))"
)
_NOT_DONE = re.compile(r"^[^,;]*? (?:was|were) not \w+ed\b")
_REMARK = re.compile(r"(?i)\b(?:would|this (?:case|report|study|paper)|the literature|patients)\b")
_PROPOSED = re.compile(r"\b(?:was|were) (?:suggested|indicated)\b|\b(?:indication|need) for\b")
_UNDERGONE = re.compile(r"\b(?:[Ss]?[Hh]e|[Pp]atient) (?:\w+ )?underwent\b")
_DECIDED = re.compile(r"\b(?:decided|decision was (?:made|taken)|opted|elected) to\b")
_TO_CURE = re.compile(r"\bto (?:prevent|control|treat|relieve|correct|restore|preserve|minimi[sz]e|facilitate)\b")
_MOVES = re.compile(
    r"\b(?:(?:was|were) (?:\w+ )?(?:(?:re-?)?admitted|referred|transferred|consulted|involved|hospitali[sz]ed)"
    r"|team|consultation)\b"
)
# These words of an order deny and weigh nothing.
_NO_FINDING = re.compile(r"(?i)\bwith and without\b|\bto (?:rule out|exclude)\b")
_BY_MEANS = re.compile(r"ed (?:using|according to)\b|\b(?:was|were) used\b")
# "She was then examined", or "came to our clinic" with no complaint after it.
_LOOKED_INTO = re.compile(
    r"\b(?:was|were) (?:\w+ly |then |also )?(?:examined|evaluated|assessed|investigated|checked|reviewed|discussed"
    r"|analy[sz]ed|drawn|pursued|sought)\b|\bconsent\b"
    r"|\b(?:presented|came|reported|visited|taken|attention) (?:to |at )?(?:the|our) "
    r"(?!.* with )[^,.]*(?i:clinic|department|hospital|service|center)"
)
# A further clause may give a result in any words, and intensive care tells how ill the patient is.
_SAYS_MORE = re.compile(
    r"[:;]|\b(?:which|that|but|where|when|because)\b|\b(?:was|were|had|is|are)\b.*\b(?:was|were|had|is|are)\b"
    r"|\b(?:\w+ed|done|taken),? (?:and (?:it )?\w+ed|with|\w+ing (?<!using )(?<!following ))\b"
    r"|\b(?:obtained|taken|collected) .* (?:was|were) (?!\w+ed\b)\w+\.$|ICU\b|(?i:intensive care)"
)
# Whatever is started is a treatment, though no list has its name.
_STARTING = re.compile(r"(?:starting|initiating|commencing|(?:the )?(?:initiation|commencement) of) ")
_SINCE_CARE = re.compile(r"(?i)\b(?:after|following|throughout|since) ((?:[^\s,;]+ ?){1,7})")


@dataclass(frozen=True)
class Telling:
    """A sentence or a fact, as the rules read it."""

    text: str
    # The groups of clinical_roles.txt that it has a cue of.
    cues: Cues
    # Without the lead-in, which gives a time or a source and not the matter: "After surgery, ...".
    matter: Cues
    # The test that it names as the source of its finding, or else names at all.
    source: Section | None
    has_source_as_subject: bool
    names_drug: bool
    names_trouble: bool
    is_about_person: bool

    @cached_property
    def role(self) -> Role:
        if self.gives_care:
            is_effect = self.matter & {"response", "outcome"} and not self.matter & {"caring", "doing"}
            return "course" if is_effect else "care"
        if self.gives_finding and (self.source or self.cues & FINDINGS):
            return "finding"
        if self.matter & {"response", "end"}:
            return "course"
        if self.tells_complaint:
            return "complaint"
        return "finding" if self.gives_finding else "notice" if self.announces_test else "other"

    @cached_property
    def follows_care(self) -> bool:
        """As "angiography after stenting showed" does, wherever it says so."""
        since = (found[1] for found in _SINCE_CARE.finditer(self.text))
        return any(names_care(words) or "traces" in cues_in(words) or _STARTING.match(words) for words in since)

    @property
    def is_later(self) -> bool:
        """Whether its own words put it after a treatment."""
        return bool(self.cues & {"follow-up", "response", "end"}) or self.follows_care

    @property
    def is_dated(self) -> bool:
        return bool(_DATED.search(self.text))

    @property
    def shows_trouble(self) -> bool:
        is_result = self.role == "finding" and self.has_source_as_subject and not self.is_about_person
        return is_result and self.names_trouble and not self.cues & {"negated", "response", "outcome"}

    @property
    def is_long_past(self) -> bool:
        return {"earlier", "past"} <= self.cues

    @property
    def is_planned(self) -> bool:
        """Whether it says what is to be done, or need not be."""
        is_left_undone = self.role == "care" and _NOT_DONE.search(self.text)
        return bool(_PLANNED.search(self.text) or is_left_undone) or (
            "decision" in self.matter and "result" not in self.matter
        )

    @property
    def is_remark(self) -> bool:
        """Whether it is the authors' word to the reader."""
        return bool(_REMARK.search(self.text))

    @property
    def moves_patient(self) -> bool:
        """Whether it tells of the patient's way through the hospital: an admission, a referral or a consultation."""
        return bool(_MOVES.search(self.text))

    @property
    def is_routine(self) -> bool:
        """Whether it tells only that a test was done or advised, how it was done, or who saw the patient."""
        order = _NO_FINDING.sub("", self.text)
        own = cues_in(order)
        if own & {"result", "negated", "weighing", "diagnosing", "attempt", "response", *PAST} or self.gives_care:
            return False
        if "method" in own or (own & {"test", "specimen"} and _BY_MEANS.search(self.text)):
            return self.tells_of_act
        is_seen = self.moves_patient or bool(_LOOKED_INTO.search(self.text))
        is_assessed = "doing" in self.matter and bool(_ASSESSED.search(self.text))
        is_step = self.announces_test or is_assessed or (is_seen and not self.names_trouble)
        return is_step and not _SAYS_MORE.search(order)

    @property
    def is_description(self) -> bool:
        """Whether it can go on describing a finding, though it names none: "The wall was thin"."""
        return not (self.is_about_person or self.tells_of_act or self.is_remark or self.names_drug)

    @cached_property
    def gives_finding(self) -> bool:
        if "result" in self.matter:
            return True
        if self.matter & {"doing", "caring", *INTERVENTIONS}:
            return False
        if self.has_source_as_subject or "examination" in self.cues - self.matter:
            return True
        has_source = self.source is not None or bool(self.cues & {*FINDINGS, "operative"})
        return has_source and bool(_COPULA.search(self.text))

    @property
    def tells_complaint(self) -> bool:
        is_suffered = "suffering" in self.matter and self.names_trouble and not self.cues & {"negated", "response"}
        is_suffered &= not _LOOKS_BACK.search(self.text)
        # A value that swings within hours of a treatment is its effect.
        is_swing = bool(_WITHIN_HOURS.match(self.text)) and (self.source == "laboratory" or "result" in self.matter)
        return ("complaint" in self.cues or is_suffered) and not is_swing and bool(_SOMEBODY.search(self.text))

    @property
    def tests(self) -> set[str]:
        """The scans and tracings that it names, by their first letters: "echocardiogram" is "echocardiography"."""
        named = cue_pattern("labelling/sections", "imaging", "other_tests").findall(self.text.lower())
        is_at_bedside = "examination" in self.cues and not self.source
        return {name[:5] for name in named} | ({"examination"} if is_at_bedside else set())

    @property
    def analytes(self) -> set[str]:
        """What it names that a laboratory measures or grows."""
        named = cue_pattern("labelling/sections", "laboratory").findall(self.text.lower())
        named += _CAPITALS.findall(self.text) if self.source == "laboratory" else []
        return {name.lower() for name in named if not _ANY_LABORATORY_WORK.search(name)}

    @property
    def tells_of_act(self) -> bool:
        """Whether something was done, whatever it was: "the stem was cemented"."""
        return bool(_DONE.search(self.text)) and "result" not in self.matter

    @property
    def announces_test(self) -> bool:
        return "doing" in self.matter and self._is_of_test

    @property
    def _is_of_test(self) -> bool:
        return self.source is not None or bool(self.matter & FINDINGS)

    @cached_property
    def gives_care(self) -> bool:
        # What is done "to relieve" something is care, whatever its name. So is a decision, unless it is to test.
        is_decided = _DECIDED.search(self.text) and not (self._is_of_test or _ASSESSED.search(self.text))
        if is_decided or (_TO_CURE.search(self.text) and "result" not in self.matter):
            return True
        if "provocation" in self.matter and not self.names_drug:
            # Contrast is given, and DNA extracted, for a test.
            return False
        if "caring" in self.matter:
            return not self._starts_test and not self._is_only_circumstance
        if "devices" in self.matter and self.tells_of_act:
            return True
        subject = cues_in(" ".join(_without_lead_in(self.text).split()[:2]))
        if "treatment" in subject and not subject & FINDINGS:
            return True
        if "tissue" in subject and "operation" not in subject and " and " not in self.text:
            return False
        if _PROPOSED.search(self.text) and self.matter & INTERVENTIONS and not self.has_source_as_subject:
            return True
        if "result" in self.matter:
            # "CT was done and showed the stent" has a doing verb too.
            return "doing" in self.matter and bool(self.matter & INTERVENTIONS) and self._does_intervention
        if _UNDERGONE.search(self.text) and not (self._is_of_test or self.matter & INTERVENTIONS):
            # What is undergone and is no test is a treatment, whatever its name.
            return not _ASSESSED.search(self.text)
        is_measured = (
            "examination" in self.cues and not self.matter & {"doing", "response"} and any(map(str.isdigit, self.text))
        )
        is_named = bool(self.matter & INTERVENTIONS) and not (is_measured or self._is_only_dated_by_care)
        return is_named or (self.names_drug and "doing" in self.matter)

    @property
    def _is_only_dated_by_care(self) -> bool:
        """As "The rash appeared after a hernia repair" is."""
        main = _SINCE_CARE.sub("", _without_lead_in(self.text))
        return not cues_in(main) & {*INTERVENTIONS, "doing", "decision"} and not _DONE.search(main)

    @property
    def _starts_test(self) -> bool:
        """As "Holter monitoring was started" and "she was advised an MRI" do, or a finding's "are placed in rows"."""
        if not self._is_of_test or "operation" in self.matter or _REMEDY.search(self.text):
            return False
        if received := _RECEIVED.search(self.text):
            # "She received blood for a low hemoglobin level" names a test only as the reason.
            is_remedy = self.is_about_person and not cues_in(received[0]) & FINDINGS
            if is_remedy or "result" not in self.matter:
                return False
        # Insulin is measured as well as given, so only the words around the verb count.
        caring = " ".join(part for part in _CLAUSE_END.split(self.text) if "caring" in cues_in(part))
        return not (CuedText.read(caring).has("drugs") or _DOSE.search(caring))

    @property
    def _is_only_circumstance(self) -> bool:
        """As in "There was no blanching when the slide was removed", or "On examination, the nipple was retracted"."""
        if "examination" in self.cues - self.matter and not (
            self.cues & {*INTERVENTIONS, "specimen"} or self.names_drug
        ):
            return not self.is_about_person
        main, *rest = re.split(r" (?:when|where|that|as) ", self.text, maxsplit=1)
        found = cues_in(main)
        return bool(rest) and "result" in found and "caring" not in found

    @property
    def _does_intervention(self) -> bool:
        clauses = (cues_in(_PURPOSE.split(part)[0]) for part in _CLAUSE_END.split(self.text))
        return any("doing" in one and one & INTERVENTIONS for one in clauses)


def read_statement(text: str, test: str | None = None) -> Telling:
    """`test` is the one that the statement's context says it is a result of."""
    # The cache would keep a call that leaves `test` out apart from one that gives None.
    return _read(text, test)


@lru_cache(maxsize=2048)
def _read(text: str, test: str | None) -> Telling:
    cued, matter = CuedText.read(text), _without_lead_in(text)
    reporting = reporting_test(cued, test)
    return Telling(
        text,
        cues_in(text),
        cues_in(matter),
        reporting or first_test(cued),
        has_source_as_subject=reporting is not None,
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


def _without_lead_in(text: str) -> str:
    """A circumstance, or a lead-in with a statement of its own, may be all that tells of a finding or a treatment."""
    start = 0
    while lead := LEAD_IN.match(text, start):
        if lead["circumstance"] or _COPULA.search(lead[0]) or "result" in cues_in(lead[0]):
            break
        start = lead.end()
    return text[start:]
