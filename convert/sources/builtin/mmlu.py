"""MMLU's medical subjects: the authors' CSV files, which have no header, and the Hub's Parquet files."""

from convert.case import SourceInfo
from convert.settings import SourceSettings
from convert.sources.fields.table_reader import TableReader
from convert.sources.source import HubFiles, Source

SOURCE = Source(
    SourceInfo(
        name="mmlu",
        title="MMLU",
        license="MIT",
        citation=(
            "Hendrycks D, Burns C, Basart S, Zou A, Mazeika M, Song D, Steinhardt J. Measuring Massive Multitask "
            "Language Understanding. International Conference on Learning Representations, 2021."
        ),
        homepage="https://github.com/hendrycks/test",
        hub_id="cais/mmlu",
    ),
    TableReader("mmlu", multiple_choice=True, answer_base=0),
    # `dev` holds five examples for prompts, and is not a split to evaluate on.
    HubFiles({split: f"{{config}}/{split}-*.parquet" for split in ("validation", "test")}),
    defaults=SourceSettings(config="professional_medicine"),
)
