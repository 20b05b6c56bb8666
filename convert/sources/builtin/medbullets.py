"""Medbullets' USMLE Step 2 and 3 questions, with four or five options. Its authors state no licence."""

from convert.case import SourceInfo
from convert.sources.fields.table_reader import TableReader
from convert.sources.source import Source

SOURCE = Source(
    SourceInfo(
        name="medbullets",
        title="Medbullets",
        citation=(
            "Chen H, Fang Z, Singla Y, Dredze M. Benchmarking Large Language Models on Answering and Explaining "
            "Challenging Medical Questions. NAACL 2025. arXiv:2402.18060"
        ),
        homepage="https://github.com/HanjieChen/ChallengeClinicalQA",
    ),
    TableReader("medbullets", multiple_choice=True),
)
