"""PMC-Patients: narratives cut from case reports, which run on through diagnosis and treatment."""

import re
from collections.abc import Iterator
from pathlib import Path

from convert.case import OPEN_DIAGNOSIS_QUESTION, Article, Case, MetadataItem, Rejected, ReportContext, SourceInfo
from convert.errors import ConvertError
from convert.layout.cleaning import clean_text
from convert.settings import SourceSettings
from convert.sources.articles.cases import article_case_id
from convert.sources.articles.document import Paragraph
from convert.sources.articles.patients import is_about_animal
from convert.sources.articles.vignette import with_narrative
from convert.sources.fields.table_reader import row_cases
from convert.sources.files.rows import InputRow
from convert.sources.files.tables import read_table
from convert.sources.ids import case_id
from convert.sources.source import HubFiles, Source

_NAME = "pmc-patients"
_LABEL = re.compile(r"^(?:Case|Patient) #?\d+ ?[:.] ")
# "Shown in Table." and "shown in ." get a number back, so that they are removed like any other pointer.
_UNNUMBERED = re.compile(r"\b((?:shown|seen|summari[sz]ed|presented|listed) in)(?: (?:Table|Figure)s? ?| )(?=[.,])")
# What is left of "(Figure 2A, B)" once the link is gone.
_PANEL = re.compile(r" \([A-F](?:[,–-] ?[A-F]){0,5}\)(?=[.,])")


def _read(path: Path, settings: SourceSettings) -> Iterator[Case | Rejected]:
    return row_cases(_NAME, read_table(path, settings), lambda row: _case(row, path))


def _case(row: InputRow, path: Path) -> Case | Rejected:
    if row.number == 0 and "patient" not in map(str.lower, map(str.strip, row.values)):
        raise ConvertError(f"{path.name} has no column `patient`. Is it PMC-Patients' PMC-Patients.csv?")
    text = row.text("patient").replace("\\n", "\n").lstrip(":. ")
    text = _UNNUMBERED.sub(r"\1 Table 1", _PANEL.sub("", _LABEL.sub("", text)))
    uid = re.fullmatch(r"(\d+)-(\d+)", row.text("patient_uid"))
    pmcid = f"PMC{uid[1]}" if uid else None
    case = Case(
        id=article_case_id(_NAME, f"PMC{uid[1]}", uid[2]) if uid else case_id(_NAME, text, ()),
        source=_NAME,
        source_id=pmcid or str(row.number),
        place=row.place,
        vignette="",
        question=OPEN_DIAGNOSIS_QUESTION,
        question_type="diagnosis",
        article=Article(pmcid, None, clean_text(row.text("title")) or None, row.text("pub_date")[:10] or None),
        metadata=tuple(MetadataItem(key.lower(), row.text(key)) for key in ("patient_uid", "PMID") if row.text(key)),
        report=ReportContext(),
    )
    case = with_narrative(case, [Paragraph((), line) for line in text.splitlines()])
    if is_about_animal(text, case.title):
        return case.rejected("read", "animal", "the report is about an animal.")
    return case


SOURCE = Source(
    SourceInfo(
        name=_NAME,
        title="PMC-Patients",
        license="CC-BY-NC-SA-4.0",
        citation="Zhao Z, Jin Q, et al. PMC-Patients. arXiv:2202.13876.",
        homepage="https://huggingface.co/datasets/zhengyun21/PMC-Patients",
        hub_id="zhengyun21/PMC-Patients",
    ),
    _read,
    HubFiles({"train": "PMC-Patients.csv"}),
)
