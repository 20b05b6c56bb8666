"""CRAFT-MD's dermatology and USMLE vignettes. The answer is given as text, and dermatology rows have no question."""

from convert.case import SourceInfo
from convert.sources.fields.table_reader import TableReader
from convert.sources.source import Source

SOURCE = Source(
    SourceInfo(
        name="craft-md",
        title="CRAFT-MD",
        license="MIT",
        citation=(
            "Johri S, Jeong J, Tran BA, et al. An evaluation framework for clinical use of large language models "
            "in patient interaction tasks. Nature Medicine 31(1):77-86, 2025. doi:10.1038/s41591-024-03328-5"
        ),
        homepage="https://github.com/rajpurkarlab/craft-md",
    ),
    TableReader("craft-md", multiple_choice=True),
)
