import io
import zipfile

import pytest

from convert import validate_source
from convert.errors import ConvertError
from convert.sources.stream import open_source
from tests.source_files import as_csv, essentials, read, save

KNEE = "A 44-year-old woman presents with a hot, swollen knee. She has no rash, cough or chills. What is the diagnosis?"
EAR = "A 4-year-old boy is brought in with earache, fever, and a cold. His left eardrum bulges. What is the cause?"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, style="", listing=0, level=0):
    numbering = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{listing}"/></w:numPr>' if listing else ""
    styled = f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{styled}{numbering}</w:pPr>{content if content[0] == '<' else run(content)}</w:p>"


def word(*blocks, footnote=""):
    """List 1 has bullets and list 2 letters."""
    names = (
        'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
        'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
    )
    lists = "".join(
        f'<w:abstractNum w:abstractNumId="{number}">'
        + "".join(f'<w:lvl w:ilvl="{level}"><w:numFmt w:val="{form}"/></w:lvl>' for level in (0, 1))
        + f'</w:abstractNum><w:num w:numId="{number}"><w:abstractNumId w:val="{number}"/></w:num>'
        for number, form in ((1, "bullet"), (2, "upperLetter"))
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("word/document.xml", f"<w:document {names}><w:body>{''.join(blocks)}</w:body></w:document>")
        archive.writestr("word/numbering.xml", f"<w:numbering {names}>{lists}</w:numbering>")
        note = f'<w:footnote w:id="1">{paragraph(footnote)}</w:footnote>' if footnote else ""
        archive.writestr("word/footnotes.xml", f"<w:footnotes {names}>{note}</w:footnotes>")
    return buffer.getvalue()


def test_a_folder_gives_a_case_for_each_document(tmp_path):
    files = {
        "case10.txt": KNEE.replace("knee", "knée").encode("cp1252"),
        "case2.md": EAR,
        "more/page.html": f"<html><head><title>Gout</title></head><body><nav>Home</nav><p>{KNEE}</p></body></html>",
        "more/typed.DOCX": word(paragraph(EAR)),
        "more/~$typed.docx": b"\0",
        "README.md": "These are our cases.",
        "scan.png": b"\x89PNG",
    }
    for name, content in files.items():
        save(tmp_path / "ward" / name, content)
    assert [(case.source_id, case.vignette) for case in read(tmp_path / "ward")] == [
        ("case2", EAR),
        ("case10", KNEE.replace("knee", "knée")),
        ("more/page", KNEE),
        ("more/typed", EAR),
    ]
    assert validate_source(tmp_path / "ward").verdict == "ready"


def test_a_document_has_the_id_that_its_text_has_in_a_table(tmp_path):
    save(tmp_path / "ward" / "a.txt", KNEE)
    assert read(tmp_path / "ward")[0].id == read(save(tmp_path / "ward.csv", as_csv([["vignette"], [KNEE]])))[0].id


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("b.docx", word(paragraph(EAR))[:90], "not a readable Word file"),
        ("b.docx", word(paragraph("<m:oMath><m:r><m:t>9</m:t></m:r></m:oMath>")), "equation"),
        ("b.pdf", b"%PDF", "Save it as .docx or .txt"),
        ("b.txt", "", "empty"),
        ("b.txt", "{\\rtf1 A man}", "RTF"),
        ("b.html", b"<p>A man\xe2\x80\x99s foot has \xff pain.</p>", "--encoding"),
        ("b.md", "---\nanswer: a: b\n---\nA man has pain.", "front matter"),
        ("b.txt", "A 9-year-old boy comes in.\nHe limps.\nA 70-year-old man presents with gout.", "several patients"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_bad_document_is_rejected_by_name_and_the_rest_are_read(tmp_path, name, content, cause):
    save(tmp_path / "ward" / "a.txt", KNEE)
    save(tmp_path / "ward" / name, content)
    case, broken = read(tmp_path / "ward")
    assert case.vignette == KNEE and broken.broken
    assert broken.message.startswith(f"ward, {name}: ") and cause in broken.message


def test_folders_may_be_splits(tmp_path):
    save(tmp_path / "ward" / "train" / "a.txt", KNEE)
    save(tmp_path / "ward" / "dev" / "a.txt", EAR)
    assert [case.split for case in open_source(tmp_path / "ward").cases()] == ["validation", "train"]


def test_documents_beside_a_table_are_not_passed_over_in_silence(tmp_path, caplog):
    save(tmp_path / "a.txt", KNEE)
    save(tmp_path / "b.csv", as_csv([["vignette"], [EAR]]))
    assert [case.vignette for case in read(tmp_path)] == [EAR]
    assert "documents" in caplog.text


def test_front_matter_holds_the_other_fields(tmp_path):
    (case,) = read(save(tmp_path / "a.md", f"---\nid: 007\ndiagnosis: Gout\ntopic: Joints\n---\n{KNEE}\n"))
    assert (case.source_id, case.answer, case.vignette, case.metadata[0].value) == ("007", "Gout", KNEE, "Joints")


@pytest.mark.parametrize(
    "form",
    [
        "{}\n{}",
        "{}\n\n{}\n",
        "1. {}\n\n2. {}",
        "Case 1\n{}\n\nCase 2:\n\n{}",
        "## Case 1\n\n{}\n\n---\n\n## Case 2\n{}",
    ],
)
def test_one_file_may_hold_several_cases_and_their_commas_are_no_columns(tmp_path, form):
    for text in (form.format(KNEE, EAR), form.format(KNEE, EAR).replace(" ", "\u00a0")):
        assert [case.vignette for case in read(save(tmp_path / "a.txt", text))] == [KNEE, EAR]


def test_questions_typed_with_their_options_and_answers(tmp_path):
    text = f"{KNEE}\nA. Gout\nB. Lupus\nANSWER: A\n\n{EAR}\nA) Mumps\nB) Otitis\nANSWER: B\n"
    assert essentials(read(save(tmp_path / "a.txt", text))) == [
        (KNEE, ["Gout", "Lupus"], "A"),
        (EAR, ["Mumps", "Otitis"], "B"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Case presentation\nA 44-year-old woman presents with a rash, fever\nand a cough, worse at night.\nShe smokes.",
        "History\n\nA 44-year-old woman presents with a rash.\n\nA 9-year-old son has the same rash.\n\nShe smokes.",
        "A 44-year-old woman is tired.\n| Test | Result |\n|---|---|\n| Sodium | 121 |\n| Urea | 4 |\n| Glucose | 5 |",
        "A 44-year-old woman is tired.\nSodium\t121\nUrea\t4\nGlucose\t5",
    ],
)
def test_one_case_is_taken_neither_for_a_table_nor_for_several(tmp_path, text):
    assert [case.vignette for case in read(save(tmp_path / "a.txt", text))] == [text]


@pytest.mark.parametrize("rows", [[["vignette"], [KNEE], [EAR]], [["id", "text"], [1, KNEE], [2, EAR]]])
@pytest.mark.parametrize("separator", ",\t|")
def test_a_table_may_still_be_named_txt(tmp_path, rows, separator):
    path = save(tmp_path / "a.txt", as_csv(rows, delimiter=separator))
    assert [case.vignette for case in read(path)] == [KNEE, EAR]


def test_running_text_has_no_columns_to_map(tmp_path):
    with pytest.raises(ConvertError, match="no columns"):
        read(save(tmp_path / "a.txt", f"{KNEE}\n\n{EAR}"), columns={"vignette": "2"})


@pytest.mark.parametrize("columns", [{}, {"vignette": "3", "answer": "4"}])
def test_an_anki_export_is_read_by_its_notes(tmp_path, columns):
    notes = "#separator:tab\n#html:false\n#guid column:1\n#deck column:2\n#tags column:5\n"
    path = save(tmp_path / "deck.txt", f"{notes}k1\tJoints\t{KNEE}\tGout\t\nk2\tEars\t{EAR}\tOtitis\tchild\n")
    cases = [(case.source_id, case.vignette, case.answer, case.place) for case in read(path, columns=columns)]
    assert cases == [("k1", KNEE, "Gout", "deck.txt, line 6"), ("k2", EAR, "Otitis", "deck.txt, line 7")]


def test_a_word_file_keeps_its_structure_and_its_values(tmp_path):
    rows = (("Test", "Result"), ("Urate", "9.1 mg/dL"))
    table = "".join("<w:tr>" + "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) + "</w:tr>" for row in rows)
    power = run("9", '<w:vertAlign w:val="superscript"/>')
    changed = f"{run('She has ')}<w:del><w:r><w:delText>a </w:delText></w:r></w:del><w:ins>{run('no ')}</w:ins>"
    content = word(
        paragraph("History", style="Heading1"),
        paragraph("A 44-year-old woman presents with a swollen knee. She denies:"),
        *(paragraph(item, listing=1) for item in ("chills", "cough")),
        paragraph(changed + run("rash.")),
        paragraph(run("Her leukocyte count is 14 × 10") + power + run("/L.")),
        paragraph(run("Her glucose is 90 mg/dL") + '<w:r><w:footnoteReference w:id="1"/></w:r>' + run(".")),
        f"<w:tbl>{table}</w:tbl>",
        paragraph("What is the diagnosis?"),
        *(paragraph(item, listing=2) for item in ("Lupus", "Gout")),
        paragraph("Answer: B"),
        footnote="Fasting.",
    )
    (case,) = validate_source(save(tmp_path / "a.docx", content)).preview
    assert (case.options, case.answer) == ({"A": "Lupus", "B": "Gout"}, "Gout")
    assert case.facts == (
        *("She denies chills.", "She denies cough.", "She has no rash.", "Her leukocyte count is 14 × 10^9/L."),
        *("Her glucose is 90 mg/dL (Fasting).", "Urate is 9.1 mg/dL."),
    )


def test_questions_that_word_numbers_are_cases(tmp_path):
    blocks = [
        block
        for stem in (KNEE, EAR)
        for block in (paragraph(stem, listing=2), *(paragraph(one, listing=2, level=1) for one in ("Gout", "Otitis")))
    ]
    rows = essentials(read(save(tmp_path / "a.docx", word(*blocks))))
    assert rows == [(KNEE, ["Gout", "Otitis"], None), (EAR, ["Gout", "Otitis"], None)]
