"""MedQA's USMLE questions: the authors' four- and five-option files, and the usual Hub copies."""

from convert.case import SourceInfo
from convert.sources.fields.table_reader import TableReader
from convert.sources.source import HubFiles, Source

SOURCE = Source(
    SourceInfo(
        name="medqa",
        title="MedQA (USMLE)",
        license="MIT",
        citation=(
            "Jin D, Pan E, Oufattole N, Weng WH, Fang H, Szolovits P. What Disease Does This Patient Have? "
            "A Large-Scale Open Domain Question Answering Dataset from Medical Exams. "
            "Applied Sciences 11(14):6421, 2021."
        ),
        homepage="https://github.com/jind11/MedQA",
        hub_id="GBaker/MedQA-USMLE-4-options-hf",
    ),
    TableReader("medqa", multiple_choice=True, answer_base=0),
    HubFiles({"train": "train.json", "validation": "dev.json", "test": "test.json"}),
)
