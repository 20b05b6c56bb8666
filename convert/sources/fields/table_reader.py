"""Turns the rows of a table into cases. Most sources are this reader with a few settings."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from convert.case import Case, MetadataItem, Option, Rejected
from convert.errors import ConvertError
from convert.licenses import normalise_license
from convert.settings import SourceSettings
from convert.sources.fields.answers import AnswerReader, GivenAnswer, is_letter, is_open_answer
from convert.sources.fields.columns import ColumnLayout, find_layout, is_usual_name
from convert.sources.fields.options import with_letters
from convert.sources.fields.questions import question_apart, read_question
from convert.sources.files.rows import BrokenRow, InputRow, RowError, cell_text, plain_name
from convert.sources.files.tables import read_table
from convert.sources.ids import case_id
from convert.text.demographics import has_patient

_HEAD_ROWS = 200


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
        lengths = _usual_lengths([row for row in head if isinstance(row, InputRow)])
        layout = None
        for row in chain(head, rows):
            if isinstance(row, InputRow) and (layout is None or not row.values.keys() <= lengths.keys()):
                lengths = {**_usual_lengths([row]), **lengths} if layout else lengths
                layout = find_layout(lengths, self._settings.columns, self._path.name)
                if "vignette" not in self._settings.columns:
                    _require_record(layout, [row for row in head if isinstance(row, InputRow)][:20], self._path.name)
            yield row, layout or ColumnLayout({})

    def _prepared(self, row: InputRow | BrokenRow) -> InputRow | BrokenRow:
        if isinstance(row, BrokenRow):
            return row
        whole = {plain_name(column) for column in self._settings.columns.values()}
        return InputRow(dict(_flattened(row.values, whole)), row.number, row.place)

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
            return Unkeyed(case.id, case.split, "read", error.reason, f"{row.place}: {error}", True, case=unkeyed)
        return self._reader.finish(case, row) if self._reader.finish else case


def _require_record(layout: ColumnLayout, rows: list[InputRow], file: str) -> None:
    """A column of bare questions must not pass for the vignettes while those go under a name that we don't know."""

    def patients(column: str) -> int:
        return sum(
            isinstance(text := row.values.get(column), str) and " " in text and has_patient(text) for row in rows
        )

    (vignette,) = layout.columns("vignette")
    others = (*layout.columns("metadata"), *layout.unused)
    if is_usual_name(vignette, "question") and others and patients(vignette) * 4 < len(rows):
        best = max(others, key=patients)
        if patients(best) * 2 > len(rows):
            raise ConvertError(
                f"{file}: {vignette!r} holds no patients, but {best!r} does. "
                f'Say which is the vignette, as in --map "vignette={best}".'
            )


def _flattened(values: Mapping[str, object], whole: set[str], prefix: str = "") -> Iterator[tuple[str, object]]:
    """{"data": {"Question": ...}} gives the column "data.Question". A dict of options stays whole."""
    for name, value in values.items():
        column = f"{prefix}{name}".strip()
        nested = isinstance(value, dict) and column.count(".") < 3 and not is_usual_name(name, "options")
        if nested and isinstance(value, dict) and not whole & {plain_name(name), plain_name(column)}:
            yield from _flattened(value, whole, f"{column}.")
        else:
            yield column, value


def _usual_lengths(rows: list[InputRow]) -> dict[str, float]:
    lengths: dict[str, float] = {}
    for row in rows:
        for column, value in row.values.items():
            lengths[column] = lengths.get(column, 0) + len(cell_text(value)) / len(rows)
    return lengths
