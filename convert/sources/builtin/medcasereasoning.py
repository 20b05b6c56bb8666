"""MedCaseReasoning: open diagnosis questions, each written from one case report."""

import re
from dataclasses import replace

from convert.case import Article, Case, MetadataItem, SourceInfo
from convert.sources.fields.table_reader import TableReader
from convert.sources.files.rows import InputRow
from convert.sources.source import HubFiles, Source

_NAME = "medcasereasoning"
# Not after the capitalised prefixes of McArdle, MacLeod, DiGeorge, DeQuervain or IgA, nor inside mRNA.
_CAMEL_JOINT = re.compile(r"(?<=[a-z0-9])(?<!Mc|Di|De|La|Le|Ig)(?<!Mac)(?<!\b[a-z])(?=[A-Z])")
_ACRONYM_JOINT = re.compile(r"\b([A-Z]{2,}|Ig[A-Z]+)([a-z]{4,})")


def _spelt_out(diagnosis: str, context: str) -> str:
    """Some diagnoses are CamelCase or snake_case."""
    if " " in diagnosis or len(diagnosis) > 200:
        return diagnosis.replace("_", " ")
    words = {*re.findall(r"[a-z]+", context.lower()), "syndrome", "disease"}

    def after_acronym(match: re.Match[str]) -> str:
        # Only the report's own words can tell "MALT Lymphoma" from "MALTL ymphoma".
        capitals, rest = match.groups()
        if capitals[-1].lower() + rest in words:
            return f"{capitals[:-1]} {capitals[-1]}{rest}"
        return f"{capitals} {rest}" if rest in words else match[0]

    return _ACRONYM_JOINT.sub(after_acronym, _CAMEL_JOINT.sub(" ", diagnosis.replace("_", " ")))


def _as_report(case: Case, row: InputRow) -> Case:
    pmcid, title = row.text("pmcid"), row.text("title")
    answer = case.answer and _spelt_out(case.answer, f"{title} {case.vignette} {case.reasoning}")
    metadata = [item for item in case.metadata if item.key not in ("title", "publication_date")]
    if case.answer and answer != case.answer:
        metadata.append(MetadataItem("final_diagnosis", case.answer))
    return replace(
        case,
        id=f"{_NAME}-{pmcid}" if re.fullmatch(r"PMC\d+", pmcid) else case.id,
        source_id=pmcid or case.source_id,
        answer=answer,
        question_type="diagnosis",
        article=Article(pmcid=pmcid or None, title=title or None, published=row.text("publication_date")[:10] or None),
        metadata=tuple(metadata),
    )


SOURCE = Source(
    SourceInfo(
        name=_NAME,
        title="MedCaseReasoning",
        license="CC-BY-4.0",
        citation=(
            "Wu K, Wu E, Thapa R, et al. MedCaseReasoning: Evaluating and learning diagnostic reasoning from "
            "clinical case reports. 2025. arXiv:2505.11733"
        ),
        homepage="https://github.com/kevinwu23/Stanford-MedCaseReasoning",
        hub_id="zou-lab/MedCaseReasoning",
        generated="A language model wrote each vignette, diagnosis and reasoning from a published case report.",
    ),
    TableReader(_NAME, finish=_as_report),
    HubFiles({"train": "data/train-*.parquet", "validation": "data/val*.parquet", "test": "data/test-*.parquet"}),
)
