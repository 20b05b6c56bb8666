"""Turns the rows of a table into cases. Most sources are this reader with a few settings."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from itertools import chain, islice
from pathlib import Path

from convert.case import Case, MetadataItem, Option, Rejected
from convert.licenses import normalise_license
from convert.settings import SourceSettings
from convert.sources.fields.answers import AnswerReader, GivenAnswer, is_letter, is_open_answer
from convert.sources.fields.columns import leaf, names_part, split_columns, usual_names
from convert.sources.fields.contents import Contents
from convert.sources.fields.layout import ColumnLayout, find_layout
from convert.sources.fields.options import with_letters
from convert.sources.fields.questions import has_typed_options, question_apart, read_question
from convert.sources.files.rows import BrokenRow, InputRow, RowError, cell_text, plain_name
from convert.sources.files.tables import read_table
from convert.sources.ids import case_id

_HEAD_ROWS = 200
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, kw_only=True)
class Unkeyed(Rejected):
    """A row that is sound but for its answer, so that a correction can still save it."""

    case: Case


def row_cases(
    source: str, rows: Iterable[InputRow | BrokenRow], case_of: Callable[[InputRow], Case | Rejected]
) -> Iterator[Case | Rejected]:
    """One item for each row. A row that is unreadable, or for which `case_of` raises RowError, is rejected."""
    for row in rows:
        try:
            if isinstance(row, BrokenRow):
                raise RowError("unreadable_row", row.message)
            yield case_of(row)
        except RowError as error:
            # There is no text to make an id from.
            yield Rejected(f"{source}-row-{row.number}", "test", "read", error.reason, f"{row.place}: {error}", True)


@dataclass(frozen=True)
class TableReader:
    name: str
    # Whether a row without options is broken.
    multiple_choice: bool = False
    # What numeric answers count from, where every copy of the source agrees.
    answer_base: int | None = None
    table: Callable[[Path, SourceSettings], Iterator[InputRow | BrokenRow]] = read_table
    # Adds what only this source knows.
    finish: Callable[[Case, InputRow], Case] | None = None
    # Whether the columns are unknown to us, so that the case may lie in several, or in another than its name suggests.
    own_data: bool = False

    def __call__(self, path: Path, settings: SourceSettings) -> Iterator[Case | Rejected]:
        return TableCases(self, path, settings)


class TableCases(Iterator[Case | Rejected]):
    """The cases of one file. As it is read, `layout` and `answers` tell how."""

    def __init__(self, reader: TableReader, path: Path, settings: SourceSettings) -> None:
        self._reader, self._path, self._settings = reader, path, settings
        base = reader.answer_base if settings.answer_base is None else settings.answer_base
        self.answers = AnswerReader(path.name, base, self._given_answers)
        self.layout = ColumnLayout({})
        self.is_plain_table = reader.table is read_table
        self._cases = row_cases(reader.name, self._rows_with_layout(), self._read)

    def __next__(self) -> Case | Rejected:
        return next(self._cases)

    def _rows(self) -> Iterator[tuple[InputRow | BrokenRow, ColumnLayout]]:
        """Rows of JSON need not share their keys, so the layout grows as new ones turn up."""
        rows = map(self._prepared, self._reader.table(self._path, self._settings))
        head = list(islice(rows, _HEAD_ROWS))
        contents = Contents([row.values for row in head if isinstance(row, InputRow)])
        layout = None
        for row in chain(head, rows):
            if isinstance(row, InputRow) and (contents.add_columns(row.values) or layout is None):
                layout = find_layout(contents, self._settings.columns, self._path.name, self._reader.own_data)
            yield row, layout or ColumnLayout({})

    def _prepared(self, row: InputRow | BrokenRow) -> InputRow | BrokenRow:
        if isinstance(row, BrokenRow):
            return row
        return InputRow(dict(_flattened(row.values, self._settings.columns)), row.number, row.place)

    def _question(self, row: InputRow, layout: ColumnLayout) -> tuple[str, GivenAnswer]:
        stem, given = read_question(row, layout)
        if self._settings.answer_base is not None:
            # The user says that numbers are positions, so they are not the options' own labels.
            given = replace(given, options=with_letters(given.options))
        return stem, given

    def _given_answers(self) -> Iterator[GivenAnswer]:
        for row, layout in self._rows():
            if isinstance(row, InputRow):
                try:
                    yield self._question(row, layout)[1]
                except RowError:
                    continue

    def _rows_with_layout(self) -> Iterator[InputRow | BrokenRow]:
        for row, layout in self._rows():
            if layout.doubt and not self.layout.doubt:
                _log.warning("%s: %s", self._path.name, layout.doubt)
            self.layout = layout
            yield row

    def _read(self, row: InputRow) -> Case | Rejected:
        stem, given = self._question(row, self.layout)
        return self._answered(self._case(row, stem, given.options), row, given)

    def _case(self, row: InputRow, stem: str, options: tuple[Option, ...]) -> Case:
        def text(field: str) -> str:
            return cell_text(self.layout.value(field, row.values))

        vignette, question = question_apart(stem, text("question"), bool(options))
        return Case(
            id=case_id(self._reader.name, stem, [option.text for option in options]),
            source=self._reader.name,
            source_id=text("id") or str(row.number),
            vignette=vignette,
            question=question,
            place=row.place,
            license=normalise_license(text("license")) if re.search("[A-Za-z]", text("license")) else None,
            options=with_letters(options),
            reasoning=text("reasoning") or None,
            metadata=tuple(
                MetadataItem(column, value)
                for column in self.layout.columns("metadata")
                if not isinstance(cell := row.values.get(column), list | dict | bytes) and (value := cell_text(cell))
            ),
        )

    def _answered(self, case: Case, row: InputRow, given: GivenAnswer) -> Case | Rejected:
        needs_options = self._reader.multiple_choice or given.key or is_letter(given.answer)
        if self.layout.columns("options") and not is_open_answer(given.answer):
            needs_options = True
        if needs_options and not given.options and has_typed_options(case.vignette):
            return replace(case, answer=given.key or given.answer or None)
        if len(given.options) == 1 or (needs_options and not given.options):
            remedy = "Correct the row." if self.layout.columns("options") else "Name them with --map options=COLUMNS."
            count = "only one option" if given.options else "no options"
            return case.rejected("read", "no_options", f"a multiple-choice row has {count}. {remedy}", broken=True)
        try:
            if not given.options:
                case = replace(case, answer=given.answer, answer_origin="source") if given.answer else case
            elif option := self.answers.option_for(given):
                key = case.options[given.options.index(option)].key
                case = replace(case, answer_key=key, answer=option.text, answer_origin="source")
        except RowError as error:
            unkeyed = self._reader.finish(case, row) if self._reader.finish else case
            rejected = replace(unkeyed, place=row.place).rejected("read", error.reason, str(error), broken=True)
            return Unkeyed(**asdict(replace(rejected, id=case.id)), case=unkeyed)
        return self._reader.finish(case, row) if self._reader.finish else case


def _flattened(
    values: Mapping[str, object], mapped: Mapping[str, str], prefix: str = ""
) -> Iterator[tuple[str, object]]:
    """{"data": {"Question": ...}} gives the column "data.Question"."""
    for name, value in values.items():
        column = f"{prefix}{name}".strip()
        if isinstance(value, dict) and not _stays_whole(column, value, mapped):
            yield from _flattened(value, mapped, f"{column}.")
        else:
            yield column, value


def _stays_whole(column: str, record: Mapping[str, object], mapped: Mapping[str, str]) -> bool:
    """Options do, and so does a case or a part of one, unless the record has other fields inside it."""
    names = {name: field for field, names in mapped.items() for name in (names, *split_columns(names))}
    fields = {field for name, field in names.items() if plain_name(name) in (leaf(column), plain_name(column))}
    if fields - {"vignette"} or column.count(".") >= 3 or leaf(column) in usual_names("options"):
        return True
    inner = {plain_name(str(key)) for key in record}
    is_entered = any(name.startswith(f"{column}.") or (plain_name(name) in inner and not fields) for name in names)
    if is_entered or not inner.isdisjoint(usual_names("vignette", "question", "options", "answer")):
        return False
    return bool(fields) or names_part(column) or leaf(column) in usual_names("vignette")
