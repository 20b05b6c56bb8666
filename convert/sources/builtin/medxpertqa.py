"""MedXpertQA. Its stems repeat the ten options, which the table reader cuts off."""

from convert.case import Case, SourceInfo
from convert.settings import SourceSettings
from convert.sources.fields.table_reader import TableReader
from convert.sources.files.rows import InputRow
from convert.sources.source import HubFiles, Source


def _flag_images(case: Case, row: InputRow) -> Case:
    """The multimodal questions need their images, whether or not the text mentions them."""
    return case.flagged("missing_figure") if row.get("images") else case


SOURCE = Source(
    SourceInfo(
        name="medxpertqa",
        title="MedXpertQA",
        license="MIT",
        citation=(
            "Zuo Y, Qu S, Li Y, Chen Z, Zhu X, Hua E, Zhang K, Ding N, Zhou B. MedXpertQA: Benchmarking "
            "Expert-Level Medical Reasoning and Understanding. 2025. arXiv:2501.18362"
        ),
        homepage="https://github.com/TsinghuaC3I/MedXpertQA",
        hub_id="TsinghuaC3I/MedXpertQA",
    ),
    TableReader("medxpertqa", multiple_choice=True, finish=_flag_images),
    HubFiles({"validation": "{config}/dev.jsonl", "test": "{config}/test.jsonl"}),
    defaults=SourceSettings(config="Text"),
)
