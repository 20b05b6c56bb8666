"""The records that every source becomes and every target is a view of."""

import re
import zlib
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, Self

Section = Literal[
    "demographics",
    "chief_complaint",
    "present_illness",
    "past_history",
    "medications",
    "allergies",
    "family_history",
    "social_history",
    "vital_signs",
    "physical_exam",
    "laboratory",
    "imaging",
    "other_tests",
    "diagnosis",
    "treatment",
    "outcome",
    "other",
]
Assertion = Literal["present", "absent", "possible", "mixed"]
Subject = Literal["patient", "other"]
Visibility = Literal["opening", "on_request", "withheld"]
Method = Literal["rule", "llm", "correction"]
QuestionType = Literal["diagnosis", "treatment", "next_step", "mechanism", "other"]
AnswerOrigin = Literal["source", "rule", "llm", "correction"]
Verdict = Literal["accepted", "corrected"]
Sex = Literal["female", "male"]
Flag = Literal[
    "missing_figure",
    "no_patient",
    "duplicate",
    "unverified_fact",
    "answer_in_facts",
    "question_needs_context",
    "no_complaint",
    "leak_unchecked",
    "diagnosis_unknown",
    "judge_unsupported_fact",
    "judge_uncovered_text",
    "judge_opening_leak",
    "judge_unchecked",
    "incomplete_text",
    "ambiguous_values",
    "no_work_up",
    "judge_unclear_fact",
    "judge_leak",
    "judge_hidden_evidence",
    "judge_bad_opening",
    "judge_unreachable",
    "llm_unreviewed",
]

TEST_SECTIONS: tuple[Section, ...] = ("laboratory", "imaging", "other_tests")
WORK_UP_SECTIONS: tuple[Section, ...] = ("vital_signs", "physical_exam", *TEST_SECTIONS)
# How a case report ends, which the doctor must not be told.
ENDING_SECTIONS: tuple[Section, ...] = ("diagnosis", "treatment", "outcome")
# What the patient had before the present illness.
BACKGROUND_SECTIONS: tuple[Section, ...] = ("past_history", "family_history", "medications", "allergies")

MAX_VIGNETTE_CHARACTERS = 100_000
_EXCERPT_CHARACTERS = 2_000
_FREE_LICENSE = re.compile(r"CC0|(?:LicenseRef-)?CC-BY(?:-\d|$)")
OPEN_DIAGNOSIS_QUESTION = "What is the most likely diagnosis?"


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """A range of code points in the vignette; `end` is exclusive."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Fact:
    """One self-contained statement, with the characters of the vignette that it came from."""

    id: int
    text: str
    spans: tuple[Span, ...]
    section: Section = "other"
    assertion: Assertion = "present"
    subject: Subject = "patient"
    visibility: Visibility = "on_request"
    method: Method = "rule"
    # When it held, and the test or specimen that it is a result of, in the source's words. `text` states both.
    time: str | None = None
    test: str | None = None


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence or table row of the patient's record: the unit that is split, verified and, if need be, kept whole."""

    span: Span
    # All that governs it ("Labs:", "Serum", "He denies:"), outermost first.
    headings: tuple[Span, ...] = ()
    is_row: bool = False
    # The one of the headings that names a part of the record: "PMH:".
    section_heading: Span | None = None
    # The one of the headings that a list item completes: "He denies:".
    lead_in: Span | None = None

    @property
    def spans(self) -> tuple[Span, ...]:
        return (*self.headings, self.span)

    def with_headings(self, vignette: str) -> str:
        return " ".join(span.of(vignette) for span in self.spans)


@dataclass(frozen=True, slots=True)
class Option:
    key: str
    text: str


@dataclass(frozen=True, slots=True)
class MetadataItem:
    key: str
    value: str


@dataclass(frozen=True, slots=True)
class Article:
    pmcid: str | None = None
    doi: str | None = None
    title: str | None = None
    published: str | None = None


@dataclass(frozen=True, slots=True)
class Demographics:
    age: str | None = None
    age_years: float | None = None
    sex: Sex | None = None


@dataclass(frozen=True, slots=True)
class RareDisease:
    orpha_code: int
    name: str
    matched_text: str
    level: Literal["group", "disorder", "subtype"] | None = None


@dataclass(frozen=True, slots=True)
class Quality:
    """This case's verification. The `llm_` and `judge` fields are null where no model ran."""

    coverage: float = 0.0
    grounding: float = 0.0
    sentences: int = 0
    sentences_kept_whole: int = 0
    llm_sentences: int | None = None
    llm_repaired: int | None = None
    llm_fallbacks: int | None = None
    judge: Literal["passed", "failed", "unchecked"] | None = None
    judge_unsupported_facts: tuple[int, ...] | None = None
    judge_uncovered: tuple[Span, ...] | None = None
    judge_opening_leaks: bool | None = None
    llm_improved: int | None = None
    # For each sentence among `llm_fallbacks`, why it was left to the rules.
    llm_refusals: tuple[str, ...] | None = None
    # What the model supplied besides facts, such as "opening" or "diagnosis".
    llm_fields: tuple[str, ...] | None = None
    judge_unclear_facts: tuple[int, ...] | None = None
    judge_leaking_facts: tuple[int, ...] | None = None
    judge_hidden_facts: tuple[int, ...] | None = None
    judge_opening_sound: bool | None = None
    judge_reachable: bool | None = None

    def objections(self) -> dict[Flag, bool]:
        """For each of the judge's flags, whether its verdicts call for it."""
        return {
            "judge_unsupported_fact": bool(self.judge_unsupported_facts),
            "judge_uncovered_text": bool(self.judge_uncovered),
            "judge_opening_leak": bool(self.judge_opening_leaks),
            "judge_unclear_fact": bool(self.judge_unclear_facts),
            "judge_leak": bool(self.judge_leaking_facts),
            "judge_hidden_evidence": bool(self.judge_hidden_facts),
            "judge_bad_opening": self.judge_opening_sound is False,
            "judge_unreachable": self.judge_reachable is False,
        }


@dataclass(frozen=True, slots=True)
class CitedStep:
    """A model's own words, and the article's sentences that they rest on."""

    text: str
    quotes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Alternative:
    """Another diagnosis, with the article's sentences for and against it."""

    name: str
    # Considered for this patient, as against only discussed.
    weighed: bool
    supporting: tuple[str, ...] = ()
    opposing: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Analysis:
    """How a case report was solved and treated, as a language model set it out."""

    generated_by: str
    differential: tuple[Alternative, ...] = ()
    reasoning: tuple[CitedStep, ...] = ()
    treatment_plan: tuple[CitedStep, ...] = ()
    treatment_rationale: tuple[CitedStep, ...] = ()


@dataclass(frozen=True, slots=True)
class Departure:
    """A way in which a correction leaves the source, as the audit's check of that name finds it."""

    check: str
    message: str


@dataclass(frozen=True, slots=True)
class Review:
    """What corrections files did to a case. `verdict` is null unless one of them says that the case was reviewed."""

    verdict: Verdict | None = None
    reviewers: tuple[str, ...] = ()
    note: str | None = None
    # The facts are no longer those that the reviewer read.
    outdated: bool = False
    # A sentence for each edit that could not be made.
    unapplied: tuple[str, ...] = ()
    departures: tuple[Departure, ...] = ()


@dataclass(frozen=True, slots=True)
class ReportContext:
    """What a case report says outside its narrative. It is evidence for the diagnosis and never becomes a fact."""

    abstract: str = ""
    keywords: tuple[str, ...] = ()
    discussion: str = ""
    # The narrative is a summary under headings, so its order says nothing of what came first.
    is_summary: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    """A source's reader fills the fields down to `report`; stages fill the rest."""

    id: str
    source: str
    source_id: str
    vignette: str
    split: str = "test"
    # File name and line, for messages. Never a full path: it is written to rejected.jsonl.
    place: str = ""
    license: str | None = None
    options: tuple[Option, ...] = ()
    answer_key: str | None = None
    answer: str | None = None
    answer_origin: AnswerOrigin | None = None
    reasoning: str | None = None
    article: Article | None = None
    metadata: tuple[MetadataItem, ...] = ()
    # Set for narratives that run on through diagnosis and treatment, which then have to be withheld.
    report: ReportContext | None = None

    # A reader that sets `question` says that the vignette holds none; one that sets `facts` has split it already.
    question: str = ""
    question_type: QuestionType = "other"
    # The parts of the vignette that need no fact: the question, and instructions to the examinee.
    question_spans: tuple[Span, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    facts: tuple[Fact, ...] = ()
    facts_given: bool = False
    patient: Demographics = Demographics()
    initial_presentation: str = ""

    diagnosis: str | None = None
    differential: tuple[str, ...] = ()
    treatment: str | None = None
    outcome: str | None = None
    body_systems: tuple[str, ...] = ()
    disorder_types: tuple[str, ...] = ()
    rare_diseases: tuple[RareDisease, ...] = ()
    flags: tuple[Flag, ...] = ()
    quality: Quality = Quality()
    # Other answers that a reviewer counts as right, beside `answer`.
    accepted_answers: tuple[str, ...] = ()
    review: Review | None = None
    analysis: Analysis | None = None

    @property
    def title(self) -> str:
        """Of the article; empty where there is none."""
        return (self.article and self.article.title) or ""

    @property
    def known_facts(self) -> tuple[Fact, ...]:
        """The only facts that a patient or a doctor may be given. The vignette may hold the withheld ones too."""
        return tuple(fact for fact in self.facts if fact.visibility != "withheld")

    @property
    def facts_digest(self) -> str:
        """Changes when the text of any fact does."""
        texts = "\n".join(fact.text for fact in self.facts)
        return f"{zlib.crc32(texts.encode(errors='replace')):08x}"

    def facts_by_sentence(self) -> list[list[Fact]]:
        """The facts of each sentence. A fact that also quotes an earlier sentence belongs with its last span."""
        starts = [sentence.span.start for sentence in self.sentences]
        groups: list[list[Fact]] = [[] for _ in starts]
        for fact in self.facts if starts else ():
            spans = fact.spans
            end = spans[0].end if len(spans) == 1 else max([span.end for span in spans], default=0)
            # The search starts at 1, so that a fact before every sentence goes with the first.
            groups[bisect_left(starts, end, 1) - 1].append(fact)
        return groups

    def flagged(self, *flags: Flag) -> Self:
        return replace(self, flags=tuple(sorted({*self.flags, *flags}))) if flags else self

    def unflagged(self, *flags: Flag) -> Self:
        return replace(self, flags=tuple(flag for flag in self.flags if flag not in flags))

    def rejected(self, stage: str, reason: str, message: str, *, broken: bool = False) -> "Rejected":
        located = f"{self.place}: {message}" if self.place else message
        return Rejected(self.id, self.split, stage, reason, located, broken, self._excerpt(stage))

    def _excerpt(self, stage: str) -> str:
        """Rejected rows are published too, so none quotes text that was left out by choice or isn't free to share."""
        if stage in ("filter", "corrections", "select"):
            return ""
        if self.article and not _FREE_LICENSE.match(self.license or ""):
            return self.title
        text = self.vignette or self.title
        return text if len(text) <= _EXCERPT_CHARACTERS else f"{text[:_EXCERPT_CHARACTERS]}…"


@dataclass(frozen=True, slots=True)
class Rejected:
    """A row that is not in the output, and why."""

    id: str
    split: str
    stage: str
    reason: str
    message: str
    # A fault in the input, as against a sound row that was filtered out. Too many of these fail the run.
    broken: bool = False
    # The start of the row's text, where it could be read.
    text: str = ""


@dataclass(frozen=True, slots=True)
class SourceInfo:
    """Whom to credit for a source, and on what terms it may be used."""

    name: str
    title: str
    license: str | None = None
    citation: str | None = None
    homepage: str | None = None
    hub_id: str | None = None
    hub_revision: str | None = None
    synthetic: bool = False
    # A sentence saying which parts of the source a model wrote.
    generated: str | None = None


@dataclass(frozen=True, slots=True)
class VocabularyInfo:
    """Which rare-disease vocabulary a run used, for the manifest, the card and the summary."""

    name: str
    release: str
    # A sentence that credits the vocabulary's makers.
    credit: str
    diseases: int
    # True for the small vocabulary that comes with the package, which has no synonyms and misses many diseases.
    embedded: bool
    # Of the nomenclature file; None for the embedded vocabulary.
    sha256: str | None = None


Stage = Callable[[Case], Case | Rejected]
