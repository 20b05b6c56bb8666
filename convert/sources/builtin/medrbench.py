"""MedR-Bench's released cases: a model's summary of a case report, with its diagnosis or its treatment plan."""

import re
from collections.abc import Iterator
from pathlib import Path

from convert.case import OPEN_DIAGNOSIS_QUESTION, Article, Case, MetadataItem, Rejected, ReportContext, SourceInfo
from convert.errors import ConvertError
from convert.layout.cleaning import clean_text
from convert.reports.differential import alternatives, listed_in
from convert.settings import SourceSettings
from convert.sources.fields.table_reader import row_cases
from convert.sources.files.rows import InputRow, cell_text
from convert.sources.files.tables import read_table
from convert.sources.source import Source

_NAME = "medrbench"
_TREATMENT_QUESTION = "What is the most appropriate treatment?"
_EMPHASIS = re.compile(r"\*\*|(?<![\w*])\*(?=\S)|(?<=[^\s\d*])\*(?!\w)|^#+ |^-{3,} *$", re.MULTILINE)
_FIELD = re.compile(r"(?:- ?)?([A-Z][A-Za-z /]{3,40}): *(.*)")
_SERIES = re.compile(r"^\W*(?:Case|Patient) 2\b", re.MULTILINE)
_LEAD_IN = re.compile(r"^(?:- )?(?:[\w ]{0,40}?[Dd]iagnos(?:is of|ed with|ed as) |(?:Biopsy c|C)onfirmed )?")
_EVIDENCE = re.compile(r"(?<![A-Z])\. |,? \(?(?:was |as )?(?:confirmed|based on|supported by|diagnosed|evidenced by)\b")
# What the summarising model wrote where the article is silent. "None" alone says that there is none.
_SILENCE = re.compile(
    r"(?:- )?(?:[\w /]{1,40}: )?(?:N/A|Unknown|(?:None|Not|No(?: \w+){0,4}? (?:details|information|data)|\w+ not)"
    r"(?: \w+ly)? (?:mentioned|provided|specified|available|described|stated|detailed|documented|applicable|given)"
    r"(?: in the (?:case )?(?:report|case|text))?|Not (?:\w+ly )?reported)\.?",
    re.IGNORECASE,
)


def _read(path: Path, settings: SourceSettings) -> Iterator[Case | Rejected]:
    return row_cases(_NAME, read_table(path, settings), lambda row: _case(row, path))


def _case(row: InputRow, path: Path) -> Case | Rejected:
    generated = row.get("generate_case")
    if row.number == 0 and generated is None:
        raise ConvertError(f"{path.name} has no `generate_case`. Give MedR-Bench's diagnosis or treatment JSON file.")
    fields = {key: _plain(cell_text(value)) for key, value in generated.items()} if isinstance(generated, dict) else {}
    is_treatment = "treatment_plan_results" in fields
    task = "treatment" if is_treatment else "diagnosis"
    name = row.text("id", "pmcid") or str(row.number)
    vignette = _vignette(fields.get("case_summary", ""))
    answer = " ".join(fields.get("treatment_plan_results" if is_treatment else "diagnosis_results", "").split()) or None
    diagnosis = _stated_diagnosis(vignette) if is_treatment else answer
    reasoning = fields.get("treatment_planning_analysis" if is_treatment else "differential_diagnosis") or None
    title, _, article = clean_text(row.text("raw_case")).partition("\n")
    case = Case(
        id=f"{_NAME}-{name}-{task}",
        source=_NAME,
        source_id=name,
        place=row.place,
        vignette=vignette,
        question=_TREATMENT_QUESTION if is_treatment else OPEN_DIAGNOSIS_QUESTION,
        question_type="treatment" if is_treatment else "diagnosis",
        answer=answer,
        answer_origin="source" if answer else None,
        reasoning=reasoning,
        article=Article(pmcid=name if name.startswith("PMC") else None, title=title or None),
        metadata=tuple(_metadata(row, task, fields)),
        report=ReportContext(discussion=article, is_summary=True),
        diagnosis=diagnosis,
        differential=() if is_treatment else alternatives(listed_in(reasoning or ""), diagnosis),
        body_systems=_labels(row.get("body_category")),
        disorder_types=_labels(row.get("disorder_category")),
    )
    if _SERIES.search(vignette):
        return case.rejected("read", "multiple_patients", "the summary has several patients under one label.")
    return case


def _plain(markdown: str) -> str:
    return _EMPHASIS.sub("", markdown).strip()


def _vignette(summary: str) -> str:
    """Each field as a heading above its lines, without the prompt that some summaries begin with."""
    sections: list[list[str]] = [[]]
    for line in summary.splitlines():
        field = _FIELD.fullmatch(line.rstrip())
        if field:
            sections.append([f"{field[1]}:"])
        text = (field[2] if field else line).strip()
        if text and not text.startswith("Please provide") and not _SILENCE.fullmatch(text):
            # An item's indentation says what list it is in.
            sections[-1].append(line.rstrip() if text.startswith("- ") and not field else text)
    preamble, *fields = sections
    return "\n".join([*preamble, *(line for lines in fields if len(lines) > 1 for line in lines)])


def _stated_diagnosis(vignette: str) -> str | None:
    """A treatment case's summary ends with its diagnosis, and the evidence for it."""
    stated = vignette.partition("Final Diagnostic Results:\n")[2].partition("\n")[0]
    return _EVIDENCE.split(_LEAD_IN.sub("", stated))[0].strip(" .,") or None


def _labels(value: object) -> tuple[str, ...]:
    return tuple(map(cell_text, value)) if isinstance(value, list) else ()


def _metadata(row: InputRow, task: str, fields: dict[str, str]) -> Iterator[MetadataItem]:
    yield MetadataItem("task", task)
    if received := re.fullmatch(r"(\d{4})-(\d\d?)-(\d\d?)", row.text("receive_time")):
        yield MetadataItem("received", "-".join(part.zfill(2) for part in received.groups()))
    if fields.get("final_diagnosis"):
        yield MetadataItem("final_diagnosis", fields["final_diagnosis"])
    yield from (MetadataItem("checked_rare_disease", name) for name in _labels(row.get("checked_rare_disease")))


SOURCE = Source(
    SourceInfo(
        name=_NAME,
        title="MedR-Bench",
        license="LicenseRef-CC-BY-SA",
        citation="Qiu P, et al. MedR-Bench. arXiv:2503.04691, 2025.",
        generated="GPT-4o wrote the summaries, reasoning, diagnoses and treatment plans from the articles.",
        homepage="https://github.com/MAGIC-AI4Med/MedRBench",
    ),
    _read,
)
