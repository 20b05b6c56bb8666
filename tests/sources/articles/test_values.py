"""No value of an article is lost or changed on its way into the vignette, unless the case is flagged."""

import pytest

from convert import validate_source
from convert.sources.articles import inline
from tests.articles import jats, read_as

OPENING = "A 58-year-old man presented with a swollen ankle."
CITE = '[<xref ref-type="bibr">7</xref>]'


def article(markup, **parts):
    return jats(f"<sec><title>Case report</title><p>{OPENING}</p>{markup}</sec>", **parts)


@pytest.fixture
def told(tmp_path):
    """The lines after the opening, and whether the case is flagged."""

    def read(markup, doctype="", **parts):
        (case,) = read_as(tmp_path, doctype + article(markup, **parts))
        return list(filter(None, case.vignette.split("\n")))[1:], "incomplete_text" in case.flags

    return read


def tex(formula):
    whole = f"\\documentclass[12pt]{{minimal}}\\begin{{document}}$${formula}$$\\end{{document}}"
    return (
        f"<inline-formula><alternatives><tex-math>{whole}</tex-math><inline-graphic/></alternatives></inline-formula>"
    )


def mathml(content):
    return f'<inline-formula><math xmlns="http://www.w3.org/1998/Math/MathML">{content}</math></inline-formula>'


HALF = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (tex(r"62 \times 10^{9}") + "/L", "62 × 10^9/L"),
        (tex(r"3\times10^{-4}"), "3×10^-4"),
        (tex("&lt;") + " 0.5", "< 0.5"),
        (tex(r"\ge 40\%"), "≥40%"),
        ("310 " + tex(r"\upmu") + "g/L", "310 μg/L"),
        (tex(r"12\,\mu \mathrm{mol}/\hbox{L}"), "12 μmol/L"),
        (tex(r"2\frac{1}{4}") + " cm", "2 1/4 cm"),
        (tex(r"39.1^{\circ}") + "C", "39.1°C"),
        (tex(r"{\mathrm{PaO}}_{2}") + " 61", "PaO2 61"),
        ("8 × 10" + tex("^{3}") + "/mm" + tex("^3"), "8 × 10^3/mm3"),
        (mathml("<mn>62</mn><mo>×</mo><msup><mn>10</mn><mrow><mn>12</mn></mrow></msup>"), "62×10^12"),
        (mathml(f"<mn>2</mn>{HALF}") + " cm", "2 1/2 cm"),
        ("2" + mathml(HALF) + " cm", "2 1/2 cm"),
        (mathml("<semantics><mi>𝜇</mi><annotation>\\mu 2</annotation></semantics>") + "g", "μg"),
        (mathml("<mfrac><mrow><mn>3</mn><mo>+</mo><mn>4</mn></mrow><mn>2</mn></mfrac>"), "(3+4)/2"),
        ("6 × 10 <sup>9</sup>/L", "6 × 10^9/L"),
        ('6 × 10<sup><xref ref-type="bibr">9</xref></sup>/L', "6 × 10^9/L"),
        ("2<sup>1</sup>/<sub>2</sub> cm", "2 1/2 cm"),
    ],
    ids=lambda value: "" if "</" in value else value,
)
def test_a_formula_keeps_its_value(told, markup, text):
    assert told(f"<p>The result was {markup}.</p>") == ([f"The result was {text}."], False)


@pytest.mark.parametrize(
    "markup", [tex(r"\micrograms"), tex(r"\frac"), mathml("<mtable><mn>4</mn></mtable>"), "<inline-graphic/>", "&own;"]
)
def test_what_cannot_be_written_leaves_a_gap_and_a_flag(told, markup):
    doctype = '<!DOCTYPE article SYSTEM "absent.dtd">'
    assert told(f"<p>Ferritin was 310 {markup}/L.</p>", doctype) == (["Ferritin was 310 […]/L."], True)


def test_an_entity_of_the_files_own_is_read(told):
    doctype = '<!DOCTYPE article [<!ENTITY dose "5 &#956;g">]>'
    assert told("<p>He took &dose; daily.</p>", doctype) == (["He took 5 μg daily."], False)


def test_a_number_that_is_rendered_wrongly_flags_the_case(told, monkeypatch):
    monkeypatch.setattr(inline, "mathml_text", lambda math: "".join(math.itertext()))
    assert told(f"<p>It was {mathml(f'<mn>2</mn>{HALF}')} cm wide.</p>") == (["It was 212 cm wide."], True)


def test_a_number_that_goes_with_a_pointer_flags_the_case_and_is_named(tmp_path):
    (case,) = read_as(tmp_path, article("<p>His ankle was red (Figure 2: a patch of 35 mm) [3]. See Table 1.</p>"))
    assert "35" not in case.vignette and case.flags == ("incomplete_text",)
    assert [(item.key, item.value) for item in case.metadata] == [("lost_numbers", "35")]


def items(*texts):
    return "<list>" + "".join(f"<list-item><label>•</label><p>{text}</p></list-item>" for text in texts) + "</list>"


@pytest.mark.parametrize("form", ["<p>He denied:</p>{}<p>He smoked.</p>", "<p>He denied:{} He smoked.</p>"])
def test_a_list_keeps_its_lead_in(tmp_path, form):
    (tmp_path / "a.xml").write_text(article(form.format(items("Chills", "Back pain"))))
    (case,) = validate_source("pmc", inputs=tmp_path / "a.xml").preview
    assert case.facts == ("He denied chills.", "He denied back pain.", "He smoked.")


def test_lists_nest(told):
    markup = "<p>Tests showed:</p>" + items("In the urine:" + items("protein", "casts"), "Anemia")
    assert told(markup)[0] == ["Tests showed:", "- In the urine:", "  - protein", "  - casts", "- Anemia"]


def test_definitions_stay_apart(told):
    pairs = (("Urate", "9.4 mg/dL"), ("Urea:", "31 mg/dL"))
    markup = "".join(f"<def-item><term>{term}</term><def><p>{value}</p></def></def-item>" for term, value in pairs)
    assert told(f"<def-list>{markup}</def-list>") == (["- Urate: 9.4 mg/dL", "- Urea: 31 mg/dL"], False)


def test_a_box_of_findings_is_kept_and_one_of_lessons_is_not(told):
    box = '<boxed-text id="{}"><caption><title>{}</title></caption><p>{}</p></boxed-text>'.format
    markup = box("a", "Examination", "The joint was hot.") + box("b", "Learning points", "Gout was the cause.")
    cited = '<p>He limped<xref rid="c"/>.</p>'
    floats = box("c", "Box 2", "A tophus was seen.")
    assert told(markup + cited, floats=floats)[0] == ["The joint was hot.", "He limped.", "A tophus was seen."]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (
            f"The joint was eroded, grade 3 by the score of Okafor et al. {CITE}. The toe was spared.",
            "The joint was eroded, grade 3 by the score of Okafor et al. The toe was spared.",
        ),
        (f"The joint was eroded. Okafor et al. {CITE} saw this in 12 men {CITE}.", "The joint was eroded."),
        (f"Okafor et al. {CITE} saw erosions in 12 men. Erosions are common {CITE}.", None),
    ],
)
def test_an_authors_name_costs_no_finding(told, text, kept):
    assert told(f"<p>{text}</p>") == ([kept] if kept else [], False)


def table(*rows, caption="Test results", foot=""):
    cells = ("".join(cell if cell.startswith("<td") else f"<td>{cell}</td>" for cell in row.split("|")) for row in rows)
    head, *body = (f"<tr>{row}</tr>" for row in cells)
    grid = f"<table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table>"
    return (
        f"<table-wrap><caption><p>{caption}</p></caption>{grid}<table-wrap-foot>{foot}</table-wrap-foot></table-wrap>"
    )


SPECIMENS = ["Serum Sodium: 128", "Serum Urea: 9", "Urine Sodium: 64"]


@pytest.mark.parametrize(
    ("markup", "lines"),
    [
        (table("Source|Test|Value", '<td rowspan="2">Serum</td>|Sodium|128', "Urea|9", "Urine|Sodium|64"), SPECIMENS),
        (table("||Value", "Serum|Sodium|128", "|Urea|9", "Urine|Sodium|64"), SPECIMENS),
        (table("Test|Value", "Urea<break/>Urate|<p>9</p><p>0.6</p>"), ["Urea: 9", "Urate: 0.6"]),
        (table("Test|Value", "Urine<break/>Urea<break/>pH|90<break/>6"), ["Urine, Urea: 90", "Urine, pH: 6"]),
        (table("Test|Value", "Urea<break/>(mmol/L)|9<break/>(3-7)"), ["Urea (mmol/L): 9 (3-7)"]),
        (table("Test|Value", "Urea<sup>b</sup>|9.2<sup>a,c</sup>", "Urate|0.6*"), ["Urea: 9.2", "Urate: 0.6"]),
        (
            table("Test|Value", "Urea|9<sup>2</sup>", "Cells|4 × 10<sup>2</sup>", foot="<p><sup>2</sup>Twice.</p>"),
            ["Urea: 9", "Cells: 4 × 10^2"],
        ),
        (
            table("Test|On arrival|After colchicine", "CRP|88|6"),
            ["CRP (On arrival): 88", "CRP (After colchicine): 6"],
        ),
        (
            table("Test|Value", "Day 1|", "CRP|88", "Day 9|", "CRP|6"),
            ["Day 1, CRP: 88", "Day 9, CRP: 6"],
        ),
        (table("Day|CRP|Urea", "1|88|9"), ["CRP (Day 1): 88", "Urea (Day 1): 9"]),
        (table("Test|Value", "Glucose|2.1", caption="Synovial fluid analysis"), ["Synovial fluid Glucose: 2.1"]),
        (table("Test|Value", "ANA|+", "RF|−"), ["ANA: +", "RF: negative"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_each_value_of_a_table_keeps_its_labels(told, markup, lines):
    assert told(markup) == (lines, False)


@pytest.mark.parametrize(
    "markup",
    [
        table("Test|Value", "Urea<break/>Urate|9<break/>0.6<break/>4"),
        table("Test|Value", "|17", "Urea|9"),
        "<table-wrap><caption><p>Blood tests</p></caption><graphic/></table-wrap>",
    ],
    ids=["uneven stacks", "no label", "a picture"],
)
def test_a_table_that_cannot_be_read_whole_flags_the_case(told, markup):
    assert told(markup)[1]


def test_a_scanned_body_is_rejected_as_such(tmp_path):
    (rejected,) = read_as(tmp_path, jats(f'<preformat preformat-type="pmc-ocr-text">{OPENING}</preformat>'))
    assert (rejected.reason, rejected.broken) == ("scanned_text", False)
