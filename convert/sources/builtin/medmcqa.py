"""MedMCQA. Its `cop` counts from 1 in the authors' release and from 0 on the Hub, so each file has to tell."""

from convert.case import SourceInfo
from convert.sources.fields.table_reader import TableReader
from convert.sources.source import HubFiles, Source

SOURCE = Source(
    SourceInfo(
        name="medmcqa",
        title="MedMCQA",
        license="MIT",
        citation=(
            "Pal A, Umapathi LK, Sankarasubbu M. MedMCQA: A Large-scale Multi-Subject Multi-Choice Dataset for "
            "Medical domain Question Answering. Conference on Health, Inference, and Learning, PMLR 174:248-260, 2022."
        ),
        homepage="https://github.com/medmcqa/medmcqa",
        hub_id="openlifescienceai/medmcqa",
    ),
    TableReader("medmcqa", multiple_choice=True),
    HubFiles({split: f"data/{split}-*.parquet" for split in ("train", "validation", "test")}),
)
