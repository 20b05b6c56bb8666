"""Refuses to convert our own rows again where that would undo what they say."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice

from convert.errors import ConvertError
from convert.sources.fields.table_reader import TableReader
from convert.sources.files.rows import InputRow
from convert.sources.files.tables import read_table
from convert.sources.stream import OpenedSource

# A table that has been through a spreadsheet or pandas holds its lists as text.
_WITHHELD = re.compile(r"""visibility['"]: ?['"]withheld""")
_ARTICLE = re.compile(r"""(?:pmcid|doi|title)['"]: ?['"]""")


def refuse_own_rows(source: OpenedSource) -> None:
    """A case report's vignette still holds its ending, and a table's reader knows nothing of articles."""
    for row in _rows(source):
        if loss := _loss(row.values):
            raise ConvertError(
                f"{row.place} is a row that medconvert wrote, and converting it again would {loss}. To join converted "
                "folders use `convert merge`, and for a subset `convert select`. To change how the cases are "
                "converted, start from their source."
            )


def _rows(source: OpenedSource) -> Iterator[InputRow]:
    for file in source.files if isinstance(source.source.read, TableReader) else ():
        # The source's own reader says what is wrong, if anything is.
        with suppress(ConvertError):
            rows = islice(read_table(file.path, source.settings), source.limit)
            yield from (row for row in rows if isinstance(row, InputRow))


def _loss(values: Mapping[str, object]) -> str | None:
    if "vignette" not in values or not values.keys() & {"facts", "withheld_facts", "initial_presentation"}:
        return None
    if _WITHHELD.search(f"{values.get('facts')}{values.get('withheld_facts')}"):
        return "let the doctor ask for its withheld facts"
    return "lose the credit of its article" if _ARTICLE.search(str(values.get("article"))) else None
