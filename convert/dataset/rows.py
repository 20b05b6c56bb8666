"""Each target: its columns, and how a case becomes its rows. The schemas and the card derive from these."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self, get_args

from pydantic import Field
from pydantic_core import to_json

from convert.case import (
    Analysis,
    AnswerOrigin,
    Article,
    Case,
    Demographics,
    Fact,
    MetadataItem,
    Option,
    Quality,
    QuestionType,
    RareDisease,
    Review,
    Section,
    Span,
)
from convert.dataset.gradient import levels_of
from convert.dataset.manifest import Stored
from convert.reports.findings import FindingGroup, finding_groups
from convert.reports.summary import case_summary
from convert.settings import CaseSettings, Target

Opening = Annotated[str, Field(description="What the doctor is told at the start.")]
AskableFacts = Annotated[
    tuple[Fact, ...], Field(description="The facts that a simulated patient may know, each with its source spans.")
]
WithheldFacts = Annotated[
    tuple[Fact, ...], Field(description="Facts that give a case report's diagnosis, its treatment or its outcome.")
]


class Row(Stored):
    # For the card: what the target holds, and what a doctor may see beside the question and its options.
    holds: ClassVar[str]
    doctor_sees: ClassVar[str] = "initial_presentation"
    case_column: ClassVar[str] = "id"
    # Cases are read back from the target that ranks highest: it keeps the most of a case in the fewest rows.
    rank: ClassVar[int] = 0

    id: str = Field(description="Unique within the target, and stable across rebuilds.")
    source: str = Field(description="The source's name.")
    source_id: str = Field(description="The source's own id for the case, else its 0-based row number.")
    license: str | None = Field(description="This case's licence, as an SPDX id or a LicenseRef.")
    vignette: str = Field(description="The cleaned source text. Spans index it by code point.")
    question: str = Field(description="The ask alone, with no patient data.")
    question_type: QuestionType = Field(description="diagnosis, treatment, next_step, mechanism or other.")
    question_spans: tuple[Span, ...] = Field(description="Where the vignette has the question and any instructions.")
    options: tuple[Option, ...] = Field(description="The answer options; empty for open-ended cases.")
    answer_key: str | None = Field(description="The key of the right option.")
    answer: str | None = Field(description="The right answer's text; for a case report, the diagnosis.")
    answer_origin: AnswerOrigin | None = Field(description="Who gave the answer: source, rule, llm or correction.")
    reasoning: str | None = Field(description="The source's explanation, or the report's diagnostic reasoning.")
    article: Article | None = Field(description="The article that the case comes from.")
    metadata: tuple[MetadataItem, ...] = Field(description="What else the source has, such as the specialty.")
    patient: Demographics = Field(description="The patient's age and sex.")
    rare_diseases: tuple[RareDisease, ...] = Field(description="Orphanet entries that the diagnosis names.")
    # Plain strings, so that a folder with a flag from a later release still reads.
    flags: tuple[str, ...] = Field(description="Reasons for caution, such as missing_figure or duplicate.")
    quality: Quality = Field(description="This case's verification.")
    accepted_answers: tuple[str, ...] = Field(default=(), description="Other answers that a reviewer counts as right.")
    review: Review | None = Field(default=None, description="Who reviewed or corrected the case, and with what result.")

    @classmethod
    def rows_of(cls, case: Case, settings: CaseSettings) -> Iterator[Self]:
        yield cls._row(case)

    @classmethod
    def _row(cls, case: Case, **columns: object) -> Self:
        """Columns that aren't given are the case's fields of the same name. Withheld facts go apart, if they can."""
        if "withheld_facts" in cls.model_fields:
            withheld = [fact for fact in case.facts if fact.visibility == "withheld"]
            columns |= {"facts": case.known_facts, "withheld_facts": withheld}
        copied = {name: getattr(case, name) for name in cls.model_fields if name not in columns}
        return cls.model_validate(copied | columns)


class InteractiveRow(Row):
    """A minimal opening, and facts that the doctor must ask for."""

    holds = "One row a case: a short opening, and facts that the doctor must ask for"
    rank = 1

    initial_presentation: Opening
    facts: AskableFacts
    withheld_facts: WithheldFacts


class SectionText(Stored):
    name: Section
    text: str


class StructuredRow(Row):
    """The facts by clinical section, with diagnosis and treatment."""

    holds = "One row a case: the facts by clinical section, with diagnosis and treatment"
    rank = 2

    initial_presentation: Opening
    facts: tuple[Fact, ...] = Field(description="Every fact, withheld ones included, each with its source spans.")
    sections: tuple[SectionText, ...] = Field(description="The text of the facts, by clinical section.")
    diagnosis: str | None = Field(description="The final diagnosis; null where it is not known.")
    differential: tuple[str, ...] = Field(description="Other diagnoses that were considered.")
    treatment: str | None = Field(description="The treatment given or called for.")
    outcome: str | None = Field(description="How the case ended.")
    body_systems: tuple[str, ...] = Field(description="MedR-Bench's body-system categories.")
    disorder_types: tuple[str, ...] = Field(description="MedR-Bench's disorder categories.")
    findings: tuple[FindingGroup, ...] = Field(
        default=(), description="What may be known before the diagnosis, grouped by section, test and time."
    )
    summary: str = Field(default="", description="Those findings as Markdown, under MedR-Bench's headings.")
    analysis: Analysis | None = Field(
        default=None, description="A model's differential, reasoning and treatment plan, each citing the article."
    )

    @classmethod
    def rows_of(cls, case: Case, settings: CaseSettings) -> Iterator[Self]:
        texts = {name: [fact.text for fact in case.facts if fact.section == name] for name in get_args(Section)}
        sections = [SectionText(name=name, text=" ".join(facts)) for name, facts in texts.items() if facts]
        findings = finding_groups(case)
        yield cls._row(case, sections=sections, findings=findings, summary=case_summary(case, findings))


class GradientRow(Row):
    """One case at one level of information."""

    holds = "One row for each case and level of information, each level adding to the one below"
    doctor_sees = "context"
    case_column = "case_id"

    case_id: str = Field(description="The case's id in the other targets; `id` adds @ and the level.")
    level: int = Field(description="The level of information, in per cent.")
    context: str = Field(description="What the doctor is told at this level: the opening, then the facts revealed.")
    fact_ids: tuple[int, ...] = Field(description="The facts that `context` states, in its order.")
    initial_presentation: Opening
    facts: tuple[Fact, ...] = Field(description="The case's opening and askable facts, whether revealed or not.")
    withheld_facts: WithheldFacts

    @classmethod
    def rows_of(cls, case: Case, settings: CaseSettings) -> Iterator[Self]:
        for level in levels_of(case, settings):
            shown = {"context": level.context, "fact_ids": level.fact_ids}
            yield cls._row(case, id=f"{case.id}@{level.percent}", case_id=case.id, level=level.percent, **shown)


ROW_TYPES: dict[Target, type[Row]] = {
    "interactive": InteractiveRow,
    "structured": StructuredRow,
    "gradient": GradientRow,
}


@dataclass(frozen=True, slots=True)
class Kept:
    """A finished case, as its rows in each target. JSON lines are quick to send between processes, hash and store."""

    split: str
    lines: Mapping[Target, bytes]

    def stored_case(self) -> Case:
        """The case as a reader of the folder will get it."""
        target = fullest_target(self.lines)
        return case_of(self.lines[target].partition(b"\n")[0], target, self.split)


def json_lines(rows: Iterable[Row | Mapping[str, Any]]) -> bytes:
    return b"".join(to_json(row) + b"\n" for row in rows)


def fullest_target(targets: Iterable[Target]) -> Target:
    return max(targets, key=lambda target: ROW_TYPES[target].rank)


def case_of(row: Mapping[str, Any] | bytes, target: Target, split: str) -> Case:
    """The case that a stored row, or its JSON, is a view of. No row stores `sentences`, `place` or `report`."""
    model = ROW_TYPES[target]
    values = dict(vars(model.model_validate_json(row) if isinstance(row, bytes) else model.model_validate(row)))
    values["id"] = values[model.case_column]
    values["facts"] = tuple(sorted((*values["facts"], *values.get("withheld_facts", ())), key=lambda fact: fact.id))
    return Case(split=split, **{name: value for name, value in values.items() if name in Case.__dataclass_fields__})
