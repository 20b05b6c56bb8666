import csv
import gzip
import io
import json
import zipfile
from datetime import datetime, time, timedelta

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from convert.case import Case
from convert.errors import ConvertError
from convert.settings import SourceSettings
from convert.sources.files import json_rows
from convert.sources.files.tables import read_table
from tests.source_files import EXPECTED, GRID, HEADER, RECORDS, as_csv, as_lines, as_parquet, essentials, read, save

TABLE = [HEADER, *GRID]
CSV = as_csv(TABLE)
LINES = as_lines(RECORDS)
COLUMNS = {name: [record[name] for record in RECORDS] for name in RECORDS[0]}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def zipped(**files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


SAME_CASES = {
    "plain.csv": CSV,
    "semicolons.csv": as_csv(TABLE, delimiter=";"),
    "tabs.txt": as_csv(TABLE, delimiter="\t"),
    "bars.csv": as_csv(TABLE, delimiter="|"),
    "quoted.csv": as_csv(TABLE, quoting=csv.QUOTE_ALL),
    "bom.csv": CSV.encode("utf-8-sig"),
    "windows.csv": CSV.replace("\n", "\r\n").encode("cp1252"),
    "old-mac.csv": CSV.replace("\n", "\r"),
    "excel-unicode.txt": as_csv(TABLE, delimiter="\t").encode("utf-16"),
    "big-endian.csv": ("\ufeff" + CSV).encode("utf-16-be"),
    "utf-32.csv": CSV.encode("utf-32"),
    "title.csv": "Questions for the spring exam, second draft\n\nExported by,the course office\n" + CSV,
    "sep.csv": "sep=;\n" + as_csv(TABLE, delimiter=";"),
    "two-row-header.csv": as_csv([["Case", "Options", "", "", "", "Key"], *TABLE]),
    "empty-rows.csv": as_csv([HEADER, GRID[0], [], [""] * 6, ["  "], *GRID[1:], [""] * 6]),
    "header-words.csv": as_csv(
        [[" Question ", "Option A", "OPTION B", "option c ", "Option-D", "Correct Answer"], *GRID]
    ),
    "letter-columns.csv": as_csv([["Stem", "A", "B", "C", "D", "Key"], *GRID]),
    "reversed.csv": as_csv([row[::-1] for row in TABLE]),
    "trailing-separator.csv": as_csv([[*row, ""] for row in TABLE]),
    "index.csv": as_csv([["", *HEADER], *([number, *row] for number, row in enumerate(GRID))]),
    "joined.csv": as_csv([*TABLE[:3], HEADER, *TABLE[3:]]),
    "no-header.csv": as_csv(GRID),
    "fenced.csv": f"```csv\n{CSV}```\n",
    "packed.csv.gz": gzip.compress(CSV.encode(), mtime=0),
    "packed.zip": zipped(cases=CSV),
    "lines.jsonl": LINES,
    "lines.json": LINES,
    "lines.txt": LINES,
    "lines.csv": LINES,
    "windows.jsonl": LINES.replace("\n", "\r\n\r\n").encode("cp1252"),
    "powershell.jsonl": LINES.encode("utf-16"),
    "commas.jsonl": LINES.replace("}\n", "},\n"),
    "fenced.jsonl": f"```json\n// draft\n{LINES}```",
    "array.jsonl": json.dumps(RECORDS),
    "indented.json": json.dumps(RECORDS, indent=2).encode("utf-8-sig"),
    "nan.json": json.dumps([{**record, "score": float("nan")} for record in RECORDS]),
    "objects.json": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "wrapped.json": json.dumps({"version": 2, "tags": ["a"], "data": RECORDS}, indent=1),
    "wrapped-lines.json": '{"data": [\n' + ",\n".join(map(json.dumps, RECORDS)) + "\n]}",
    "keyed.json": json.dumps({f"q{number}": record for number, record in enumerate(RECORDS)}),
    "columns.json": json.dumps(COLUMNS),
    "pandas.json": json.dumps({name: dict(enumerate(cells)) for name, cells in COLUMNS.items()}),
    "pandas-split.json": json.dumps({"columns": HEADER, "index": [0, 1, 2, 3], "data": GRID}),
    "table.parquet": as_parquet(RECORDS),
    "table.bin": as_parquet(RECORDS),
    "book.xlsx": workbook(Cases=TABLE),
    "book.xlsx.gz": gzip.compress(workbook(Cases=TABLE), mtime=0),
    "book.zip": zipped(**{"cases.xlsx": workbook(Cases=TABLE)}),
    "table.parquet.gz": gzip.compress(as_parquet(RECORDS), mtime=0),
    "no-header.txt": as_csv(GRID),
    "offset.xlsx": workbook(Cases=[["Spring exam"], [], *([None, *row] for row in TABLE)]),
    "second-sheet.xlsx": workbook(About=[["question", "the text"], ["answer", "a letter"]], Cases=TABLE, Empty=[]),
}


@pytest.mark.parametrize("name", SAME_CASES)
def test_a_file_as_people_save_it_gives_the_same_cases(tmp_path, name):
    assert essentials(read(save(tmp_path / name, SAME_CASES[name]))) == EXPECTED


def test_an_encoding_shows_however_late_its_first_sign_comes(tmp_path):
    text = "vignette\n" + "A man has a cough.\n" * 30_000 + "A woman has a fever of 39°C.\n"
    rows = list(read_table(save(tmp_path / "late.csv", text.encode("cp1252")), SourceSettings()))
    assert rows[-1].text("Vignette") == "A woman has a fever of 39°C."


def test_a_named_encoding_is_used(tmp_path):
    assert essentials(read(save(tmp_path / "mac.csv", CSV.encode("mac-roman")), encoding="mac-roman")) == EXPECTED
    with pytest.raises(ConvertError, match="not a text encoding"):
        read(tmp_path / "mac.csv", encoding="hex")


def test_an_array_is_read_across_blocks_and_knows_its_lines(tmp_path, monkeypatch):
    monkeypatch.setattr(json_rows, "_BLOCK", 7)
    rows = read(save(tmp_path / "a.json", json.dumps(RECORDS, indent=1)))
    assert essentials(rows) == EXPECTED
    assert [row.place for row in rows[:2]] == ["a.json, line 2", "a.json, line 12"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"question": "A man has', "not valid JSON"),
        (b"[1, 2]", "not an object"),
        (b"null", "not an object"),
        (b'{"question": "A man has \xff\xfe pain."}', "--encoding"),
        (b'{"question": "Half an emoji \\ud83d"}', "not text"),
        (b'{"question": null}', "'question' is empty"),
        (b'{"question": 12}', "not text"),
        (b'{"question": "Why?", "options": 4}', "not a list"),
        (b'{"question": "' + b"pain " * 20_001 + b'x"}', "the limit is 100,000"),
        (b'{"a":' * 5_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_line_is_rejected_with_its_place_and_the_rest_is_read(tmp_path, line, cause):
    lines = LINES.encode().splitlines()
    rows = read(save(tmp_path / "a.jsonl", b"\n".join([lines[0], line, *lines[1:]])))
    broken = rows.pop(1)
    assert broken.broken and broken.message.startswith("a.jsonl, line 2: ") and cause in broken.message
    assert essentials(rows) == EXPECTED


@pytest.mark.parametrize("first", ["oops", '{"question": "cut', "[1, 2]", "{", '{"question": ['])
def test_a_broken_first_line_does_not_hide_the_format(tmp_path, first):
    rows = essentials(read(save(tmp_path / "a.jsonl", f"{first}\n{LINES}")))
    assert rows[0].startswith("a.jsonl, line 1: ") and rows[1:] == EXPECTED


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('"A man has pain. Why?,a,b,c,d,A', "quote"),
        ("A man has pain, and a rash. Why?,a,b,c,d,A", "7 cells where the table has 6"),
        ("A man has pain. Why?,a,b", "3 cells"),
    ],
)
def test_a_broken_csv_row_takes_no_other_row_with_it(tmp_path, line, cause):
    text = as_csv([HEADER, GRID[0]]) + line + "\n" + as_csv([GRID[2], GRID[3], GRID[1]])
    rows = essentials(read(save(tmp_path / "a.csv", text)))
    assert rows[1].startswith("a.csv, line 3: ") and cause in rows[1]
    assert [rows[0], rows[4], rows[2], rows[3]] == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", json.dumps(RECORDS, indent=1)[:-40], r"a\.json, line \d+: not valid JSON"),
        ("a.json", json.dumps(RECORDS)[:-1], "ends before"),
        ("a.json", json.dumps({"train": RECORDS, "test": RECORDS}), r"several lists of rows \(train, test\)"),
        ("a.json", json.dumps({**COLUMNS, "answer": ["A"]}), "differ in length"),
        ("a.csv", as_csv([[*HEADER[:-2], "answer", "answer"], *GRID]), 'named "answer"'),
        ("a.csv", CSV.replace("question", "Fallbeschreibung", 1), "--map .vignette=Fallbeschreibung"),
        ("a.csv", CSV.encode("utf-16-le"), "utf-16-le"),
        ("a.csv", "<!DOCTYPE html><html></html>", "web page"),
        ("a.csv", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as .xlsx"),
        ("a.xlsx", workbook(Cases=TABLE)[:900], "not a readable"),
        ("a.xlsx", workbook(Spring=TABLE, Autumn=TABLE), r"\(Spring, Autumn\)"),
        ("a.parquet", as_parquet(RECORDS)[:-20], "not a readable Parquet"),
        ("a.csv.gz", gzip.compress(CSV.encode())[:-30], "cannot be unpacked"),
        ("a.ods", zipped(**{"content.xml": ""}), "OpenDocument"),
        ("a.pptx", zipped(**{"ppt/presentation.xml": ""}), "PowerPoint"),
        ("a.zip", zipped(a=CSV, b=CSV), "holds 2 files"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, content, cause):
    with pytest.raises(ConvertError, match=cause):
        read(save(tmp_path / name, content))


@pytest.mark.parametrize("content", ["", "\n\n", "[]", as_csv([HEADER])])
def test_a_file_without_rows_gives_none(tmp_path, content):
    assert read(save(tmp_path / "a.csv", content)) == []


def test_a_worksheet_cell_reads_as_it_is_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["question", "A", "B", "C", "answer"])
    book.active.append(["What is the risk?_x000D_\nChoose one.", 0.25, 0.5, 2.0, "B"])
    book.active["B2"].number_format, book.active["C2"].number_format = "0%", "0.0%"
    book.save(tmp_path / "a.xlsx")
    assert essentials(read(tmp_path / "a.xlsx")) == [("What is the risk?\nChoose one.", ["25%", "50.0%", "2"], "B")]


@pytest.mark.parametrize(
    ("value", "style", "shown"),
    [
        (2 / 3, "# ?/?", "2/3"),
        (2.5, "# ?/?", "2 1/2"),
        (0.25, '0.00 "mL"', "0.25 mL"),
        (12000, "#,##0", "12,000"),
        (7.3349, "0.00", "7.33"),
        (7.3, "0.00", "7.3"),
        (0.1 + 0.2, "General", "0.3"),
        (datetime(2025, 1, 4), "m/d", "1/4"),
        (datetime(2025, 1, 4), "mm-dd-yy", "2025-01-04"),
        (time(1, 40), "h:mm", "1:40"),
        (timedelta(minutes=1 * 60 + 160), "[h]:mm", "3:40"),
        ("#N/A", "General", ""),
        (CellRichText("4 × 10", TextBlock(InlineFont(vertAlign="superscript"), "9"), "/L"), "General", "4 × 10^9/L"),
        (CellRichText("the 2", TextBlock(InlineFont(vertAlign="superscript"), "nd")), "General", "the 2nd"),
    ],
)
def test_a_number_reads_as_its_format_shows_it(tmp_path, value, style, shown):
    book = openpyxl.Workbook()
    book.active.append(["question", "answer"])
    book.active.append(["How much?", value])
    book.active["B2"].number_format = style
    book.save(tmp_path / "a.xlsx")
    assert [row.text("answer") for row in read_table(tmp_path / "a.xlsx", SourceSettings())] == [shown]


def test_a_stray_quote_on_every_line_is_not_read_again_for_each(tmp_path, monkeypatch):
    lines_read, reader = [], csv.reader
    monkeypatch.setattr(csv, "reader", lambda lines, **form: reader((lines_read.append(1) or x for x in lines), **form))
    rows = list(read_table(save(tmp_path / "a.csv", "vignette,answer\n" + 'x","y\n' * 2000), SourceSettings()))
    assert len(rows) == 2000 and all("quote" in row.message for row in rows)
    assert len(lines_read) < 5 * len(rows)


def test_a_short_first_row_of_a_file_without_header_is_kept(tmp_path):
    rows = [["Taken first", "Diagnosis", "History", "Note", "Key", "B"], *GRID]
    assert [row.answer_key for row in read(save(tmp_path / "a.csv", as_csv(rows)))] == ["B", "A", "C", "D", "B"]


def test_a_mapped_header_may_be_a_sentence(tmp_path):
    prompt = "Please describe the case, in your own words."
    path = save(tmp_path / "form.csv", as_csv([[prompt, *HEADER[1:]], *GRID]))
    assert essentials(read(path, columns={"vignette": prompt})) == EXPECTED


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 5) | st.floats() | st.text("AB1 .)\n[]'?", max_size=12),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["A", "B", "1", "", "text"]), inner),
    max_leaves=6,
)


@given(st.lists(st.dictionaries(st.sampled_from(["question", "options", "answer", "key", "license"]), _VALUES)))
def test_every_row_is_kept_or_rejected(tmp_path_factory, records):
    path = save(tmp_path_factory.getbasetemp() / "any.jsonl", as_lines([*RECORDS, *records]))
    rows = read(path, answer_base=0)
    assert len({row.id for row in rows}) == len(RECORDS) + len(records)
    for case in rows:
        if isinstance(case, Case) and case.answer_key:
            assert {option.key: option.text for option in case.options}[case.answer_key] == case.answer
